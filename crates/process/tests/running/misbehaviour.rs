//! Programs that misbehave get the right verdict and leave nothing behind.

use std::hint::black_box;
use std::path::Path;
use std::sync::LazyLock;

use boyi_process::{Clock, Crash, Launch, MIB, RunEnd, Runner};

use crate::common::{assert_all_gone, brief_limits, limits, logged};
use crate::{compiled, expect, shell};

pub(crate) fn moods() -> Option<&'static Launch> {
    static PROGRAM: LazyLock<Option<Launch>> = LazyLock::new(|| compiled("moods"));
    PROGRAM.as_ref()
}

#[test]
fn crashes() {
    let Some(program) = moods() else { return };
    for (input, crash, shown) in [
        ("exit 3", Crash::ExitCode(3), "exit code 3"),
        ("abort", Crash::Signal(libc::SIGABRT), "signal SIGABRT"),
        ("segfault", Crash::Signal(libc::SIGSEGV), "signal SIGSEGV"),
    ] {
        expect(program, input, &limits(), RunEnd::Crashed(crash));
        assert_eq!(crash.to_string(), shown);
    }
}

#[test]
fn loops() {
    let Some(program) = moods() else { return };
    for input in ["spin", "spin-in-child"] {
        let run = expect(program, input, &brief_limits(), RunEnd::TimeLimit(Clock::Cpu));
        assert!(run.cpu_time > brief_limits().cpu_time);
    }
}

#[test]
fn sleeps() {
    let Some(program) = moods() else { return };
    std::thread::scope(|scope| {
        for input in ["sleep 60", "stop", "close-and-sleep"] {
            scope.spawn(move || {
                expect(program, input, &brief_limits(), RunEnd::TimeLimit(Clock::Wall))
            });
        }
    });
}

#[test]
fn leaves_children() {
    let Some(program) = moods() else { return };
    for (mood, ending) in [
        ("leave-children", RunEnd::Finished),
        ("leave-children-and-sleep", RunEnd::TimeLimit(Clock::Wall)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (log, mut runner) = (folder.path().join("log"), Runner::new());
        let input = format!("{mood} {}", log.display());
        assert_eq!(runner.run(program, input.as_bytes(), &brief_limits()).unwrap().ending, ending);
        assert_eq!(logged(&log).len(), 4);
        assert_all_gone(&log);
    }
}

#[test]
fn floods_stdout() {
    let Some(program) = moods() else { return };
    let mut limits = limits();
    limits.output = MIB;
    for (length, ending) in
        [(MIB, RunEnd::Finished), (MIB + 1, RunEnd::OutputLimit), (MIB << 20, RunEnd::OutputLimit)]
    {
        let run = expect(program, &format!("print {length}"), &limits, ending);
        assert_eq!(run.stdout.len() as u64, MIB);
    }
}

#[test]
fn floods_stderr() {
    let Some(program) = moods() else { return };
    let run = expect(program, "flood-stderr 2000", &limits(), RunEnd::Finished);
    assert!(run.stderr_tail.len() <= 64 << 10 && run.stderr_tail.ends_with("the end"));
}

#[test]
fn eats_memory() {
    let Some(program) = moods() else { return };
    // The program's table of 1000 MiB counts only as far as it is touched.
    let run = expect(program, "touch 50", &limits(), RunEnd::Finished);
    assert!((48 * MIB..64 * MIB).contains(&run.peak_memory), "{}", run.peak_memory);
    expect(program, "share 40", &limits(), RunEnd::Finished);
    for input in ["touch 66", "touch 1000", "recurse 1000000000000"] {
        expect(program, input, &limits(), RunEnd::MemoryLimit);
    }
    if cfg!(target_os = "linux") {
        expect(program, "touch-in-children 40", &limits(), RunEnd::MemoryLimit);
    }
}

/// A child's peak memory starts at its parent's.
#[test]
fn the_callers_memory_and_earlier_runs_are_not_counted() {
    let Some(program) = moods() else { return };
    let tables = black_box(vec![b' '; 80 * MIB as usize]);
    let mut runner = Runner::new();
    runner.run(program, &[b"print 20000000\n", &tables[..]].concat(), &limits()).unwrap();
    runner.run(program, b"touch 100", &limits()).unwrap();
    let run = runner.run(program, b"double 1", &limits()).unwrap();
    assert_eq!(run.ending, RunEnd::Finished);
    assert!(run.peak_memory < 19 * MIB, "{}", run.peak_memory);
}

#[test]
fn never_reads_its_input() {
    let run = Runner::new().run(&shell("true"), &b"1 ".repeat(4 << 20), &limits()).unwrap();
    assert_eq!((run.ending, run.left_input_unread), (RunEnd::Finished, true));
}

#[test]
fn prints_invalid_utf8() {
    let Some(program) = moods() else { return };
    let run = expect(program, "invalid-utf8", &limits(), RunEnd::Finished);
    assert_eq!((&run.stdout[..], &*run.stderr_tail), (&b"\xff\xfe\n"[..], "\u{fffd}!"));
}

#[test]
fn litters_its_folder_and_its_input() {
    let Some(program) = moods() else { return };
    let mut runner = Runner::new();
    let mut ask = |input: &str| {
        String::from_utf8(runner.run(program, input.as_bytes(), &limits()).unwrap().stdout).unwrap()
    };
    let scratch = ask("where");
    for _ in 0..2 {
        assert_eq!(ask("litter"), "-1 1 6\n");
    }
    drop(runner);
    assert!(!Path::new(scratch.trim_end()).parent().unwrap().exists());
}

#[test]
fn talk_of_memory_is_no_memory_fault() {
    for (code, ending) in [(0, RunEnd::Finished), (4, RunEnd::Crashed(Crash::ExitCode(4)))] {
        let script = format!("echo MemoryError: std::bad_alloc >&2; exit {code}");
        expect(&shell(&script), "", &limits(), ending);
    }
}
