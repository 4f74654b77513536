//! A warm run hides no fault, invents none, and leaves nothing behind.
#![cfg(target_os = "linux")]

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use boyi_process::{Clock, Crash, RunEnd, Way, clean_up_on_signals};
use boyi_programs::Program;
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{
    MIB, Workshop, assert_all_gone, brief_limits, has, logged, names_in, sample, wait_until,
};
use crate::warm_habits::{Both, NATIVE, RUNS, roomy_limits, warm_options};

fn faults() -> Option<&'static Program> {
    static PROGRAM: LazyLock<Program> =
        LazyLock::new(|| Program::build(sample("warm/faults.c"), &warm_options()).unwrap());
    has("gcc").then(|| &*PROGRAM)
}

#[test]
fn a_crash_or_a_passed_limit_gets_its_verdict_and_reruns_go_on() {
    let Some(program) = faults() else { return };
    let mut limits = roomy_limits();
    (limits.memory, limits.output) = (32 * MIB, MIB);
    Both::of(program, &limits, |both| {
        both.doubles("at first", "none ", NATIVE);
        for (input, ending) in [
            ("exit 1", RunEnd::Crashed(Crash::ExitCode(3))),
            ("abort 1", RunEnd::Crashed(Crash::Signal(libc::SIGABRT))),
            ("segfault 1", RunEnd::Crashed(Crash::Signal(libc::SIGSEGV))),
            ("flood 1", RunEnd::OutputLimit),
            ("hoard 40", RunEnd::MemoryLimit),
            ("hoard 28", RunEnd::Finished),
        ] {
            assert_eq!((both.run(input).ending, both.warm.last_way()), (ending, Way::Fresh));
            both.doubles(input, "none ", NATIVE);
        }
        assert_eq!(both.reruns.notes(), [""; 0]);
        // Fresh runs have confirmed enough crashes by now, so this one is not repeated.
        assert!(matches!(both.run("exit 1").ending, RunEnd::Crashed(_)));
        assert_eq!(both.warm.last_way(), NATIVE);
    });
}

#[test]
fn a_hang_is_a_time_out() {
    let Some(program) = faults() else { return };
    Both::of(program, &brief_limits(), |both| {
        assert_eq!(both.run("spin 1").ending, RunEnd::TimeLimit(Clock::Cpu));
        assert_eq!(both.run("none 1").stdout, b"2\n");
    });
}

#[test]
fn a_sanitizer_is_heard_through_the_fork_server() {
    if !has("gcc") {
        return;
    }
    let mut options = warm_options();
    options.sanitize = true;
    let program = Program::build(sample("warm/faults.c"), &options).unwrap();
    Both::of(&program, &roomy_limits(), |both| {
        both.doubles("sanitized", "none ", Way::Fork);
        let finding = program.sanitizer_finding(&both.run("overflow 9"));
        assert!(finding.unwrap().contains("out of bounds"));
        assert_eq!(both.reruns.notes(), [""; 0]);
    });
}

#[test]
fn a_difference_steps_down_and_is_answered_fresh() {
    let Some(program) = faults() else { return };
    for (fault, printed) in [("wrong-when-fresh 1", "4\n"), ("crash-when-warm 1", "2\n")] {
        Both::of(program, &roomy_limits(), |both| {
            for _ in 0..RUNS {
                assert_eq!(both.run(fault).stdout, printed.as_bytes());
            }
            assert_eq!(
                both.reruns.notes().last().unwrap(),
                "Warm reruns stepped down to a fresh process for each input at rerun 1: a fresh \
                 process gave another result."
            );
        });
    }
}

#[test]
fn a_difference_that_starts_late_is_caught_by_the_sample() {
    let Some(program) = faults() else { return };
    Both::of(program, &roomy_limits(), |both| {
        (0..1100).for_each(|_| drop(both.run("none 1")));
        assert!((0..512).any(|_| both.run("wrong-when-fresh 1").stdout == b"4\n"));
        assert!(both.reruns.notes()[0].contains("at rerun 1536"), "{:?}", both.reruns.notes());
    });
}

#[test]
#[cfg(target_arch = "x86_64")]
fn distrust_steps_down_once_for_all_runners() {
    let Some(program) = faults() else { return };
    Both::of(program, &roomy_limits(), |both| {
        both.doubles("trusted", "none ", Way::Rewind);
        // Two threads may report the same way, and it must be given up only once.
        both.warm.distrust();
        both.warm.distrust();
        both.warm = both.reruns.runner();
        both.doubles("doubted", "none ", Way::Fork);
        both.warm.distrust();
        both.doubles("doubted twice", "none ", Way::Fresh);
        assert_eq!(both.reruns.notes().len(), 2);
    });
}

#[test]
fn children_do_not_outlive_the_reruns() {
    let Some(program) = faults() else { return };
    let workshop = Workshop::new();
    let log = workshop.path("log");
    Both::of(program, &roomy_limits(), |both| {
        for _ in 0..RUNS {
            assert_eq!(both.run(&format!("leave-children 1 {}", log.display())).stdout, b"2\n");
        }
        assert_eq!(both.warm.last_way(), Way::Fork);
    });
    assert_all_gone(&log);
}

/// Not a test: the process that the next one sends signals to, in the middle of a warm run.
#[test]
#[ignore = "started by `signals_leave_nothing_behind`"]
fn interruptible() {
    let (Ok(log), Some(program)) = (env::var("BOYI_TEST_LOG"), faults()) else { return };
    clean_up_on_signals().unwrap();
    Both::of(program, &roomy_limits(), |both| {
        both.run("leave-children 1 /dev/null");
        both.run(&format!("leave-children 0 {log}"));
    });
}

#[test]
fn signals_leave_nothing_behind() {
    if faults().is_none() {
        return;
    }
    for signal in [Signal::INT, Signal::KILL] {
        let workshop = Workshop::new();
        let (log, temporary) = (workshop.path("log"), workshop.path("tmp"));
        fs::create_dir(&temporary).unwrap();
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--exact", "warm_faults::interruptible"])
            .env("BOYI_TEST_LOG", &log)
            .env("TMPDIR", &temporary)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the program runs", || logged(&log).len() == 3);
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until("the scratch folders are gone", || names_in(&temporary).is_empty());
        assert_all_gone(&log);
    }
}
