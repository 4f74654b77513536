//! Dialogues with programs that behave, and with those that do not.

use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use boyi_process::{Clock, Conversation, Crash, Launch, Limits, MIB, Run, RunEnd, Runner};

use crate::common::{assert_all_gone, brief_limits, has, limits};
use crate::{compiled, shell};

fn talker() -> Option<&'static Launch> {
    static PROGRAM: LazyLock<Option<Launch>> = LazyLock::new(|| compiled("talker"));
    PROGRAM.as_ref()
}

fn ask(dialogue: &mut Conversation, line: &str) -> Option<String> {
    dialogue.send(line);
    dialogue.word().unwrap()
}

/// Sends the word that chooses the program's behaviour, and a number. Then reads one word, and
/// finishes.
fn exchange(program: &Launch, mood: &str, limits: &Limits) -> (Option<String>, Run) {
    let mut runner = Runner::new();
    let mut dialogue = runner.converse(program, limits).unwrap();
    (ask(&mut dialogue, &format!("{mood} 21")), dialogue.finish().unwrap())
}

#[test]
fn a_runner_holds_many_long_dialogues_and_still_runs() {
    let Some(program) = talker() else { return };
    let mut runner = Runner::new();
    for _ in 0..3 {
        let mut dialogue = runner.converse(program, &limits()).unwrap();
        dialogue.send("double");
        for number in 0..300 {
            assert_eq!(ask(&mut dialogue, &number.to_string()), Some((2 * number).to_string()));
        }
        let run = dialogue.finish().unwrap();
        assert_eq!((run.ending, run.stdout.trim_ascii()), (RunEnd::Finished, &b""[..]));
        assert_eq!(runner.run(program, b"double 4", &limits()).unwrap().stdout, b"8\n");
    }
}

#[test]
fn neither_side_blocks_on_a_full_pipe() {
    let Some(program) = talker() else { return };
    let mut runner = Runner::new();
    let mut dialogue = runner.converse(program, &limits()).unwrap();
    dialogue.send(&format!("forget-to-flush {}", "11111 ".repeat(100_000)));
    assert_eq!(dialogue.finish().unwrap().stdout, "22222\n".repeat(100_000).as_bytes());

    let mut dialogue = runner.converse(program, &brief_limits()).unwrap();
    dialogue.send(&format!("sleep {}", "1 ".repeat(1 << 20)));
    assert_eq!(dialogue.finish().unwrap().ending, RunEnd::TimeLimit(Clock::Wall));
}

#[test]
fn each_way_to_fail_has_its_ending() {
    let Some(program) = talker() else { return };
    let mut small_output = limits();
    small_output.output = MIB;
    let asleep = if cfg!(target_os = "linux") { Clock::Wall } else { Clock::Input };
    thread::scope(|scope| {
        for (mood, limits, word, ending) in [
            ("dawdle", limits(), Some("42"), RunEnd::Finished),
            ("no-line-break", limits(), Some("12"), RunEnd::Finished),
            ("crash", limits(), None, RunEnd::Crashed(Crash::Signal(libc::SIGABRT))),
            ("forget-to-flush", brief_limits(), None, RunEnd::TimeLimit(Clock::Input)),
            ("sleep", brief_limits(), None, RunEnd::TimeLimit(asleep)),
            ("spin", brief_limits(), None, RunEnd::TimeLimit(Clock::Cpu)),
            ("never-end", brief_limits(), Some("42"), RunEnd::TimeLimit(Clock::Cpu)),
            ("flood", small_output, Some("1"), RunEnd::OutputLimit),
            ("flood-one-word", small_output, None, RunEnd::OutputLimit),
        ] {
            scope.spawn(move || {
                let (got, run) = exchange(program, mood, &limits);
                assert_eq!((got.as_deref(), run.ending), (word, ending), "{mood}");
            });
        }
        let (word, run) = exchange(program, "trickle", &brief_limits());
        assert!(word.is_none() && matches!(run.ending, RunEnd::TimeLimit(_)), "{run:?}");
    });
}

#[test]
fn output_after_the_last_word_is_kept() {
    let Some(program) = talker() else { return };
    assert_eq!(exchange(program, "say-goodbye", &limits()).1.stdout, b"\ngoodbye\n");
}

/// The time limit is a day, so these end only if boyi sees that the program is stuck.
#[test]
#[cfg(target_os = "linux")]
fn a_certain_deadlock_is_not_waited_out() {
    let mut limits = limits();
    limits.cpu_time = Duration::from_secs(86_400);
    let behind_a_shell = shell("cat >/dev/null; true");
    for program in talker().into_iter().chain([&behind_a_shell]) {
        let (word, run) = exchange(program, "forget-to-flush", &limits);
        assert_eq!((word, run.ending), (None, RunEnd::TimeLimit(Clock::Input)));
    }
}

#[test]
fn a_thread_that_reads_does_not_condemn_one_that_will_answer() {
    if has("python3") {
        let script = "import sys, threading, time\n\
            threading.Thread(target=sys.stdin.read).start()\n\
            time.sleep(0.2)\n\
            print('late', flush=True)";
        let program = Launch::new("python3").args(["-c", script]);
        let (word, run) = exchange(&program, "", &limits());
        assert_eq!((word.as_deref(), run.ending), (Some("late"), RunEnd::Finished));
    }
}

#[test]
fn the_callers_own_thinking_is_not_counted() {
    let Some(program) = talker() else { return };
    let mut runner = Runner::new();
    let mut dialogue = runner.converse(program, &brief_limits()).unwrap();
    assert_eq!(ask(&mut dialogue, "double 1").as_deref(), Some("2"));
    thread::sleep(Duration::from_millis(1500));
    assert_eq!(ask(&mut dialogue, "2").as_deref(), Some("4"));
    assert_eq!(dialogue.finish().unwrap().ending, RunEnd::Finished);
}

#[test]
fn dropping_a_dialogue_leaves_nothing_behind() {
    let Some(program) = talker().filter(|_| cfg!(target_os = "linux")) else { return };
    let (folder, mut runner) = (tempfile::tempdir().unwrap(), Runner::new());
    let log = folder.path().join("log");
    let mut dialogue = runner.converse(program, &limits()).unwrap();
    let answer = ask(&mut dialogue, &format!("leave-a-child {}", log.display()));
    assert_eq!(answer.as_deref(), Some("ready"));
    drop(dialogue);
    assert_all_gone(&log);
    assert_eq!(runner.run(program, b"double 4", &limits()).unwrap().stdout, b"8\n");
}
