//! Cancelling from another thread, and runs that get no ending.

use std::thread;

use boyi_process::{Cancel, Launch, RunError, Runner};

use crate::common::{assert_all_gone, limits, logged, sample, wait_until};
use crate::misbehaviour::moods;
use crate::shell;

#[test]
fn cancelling_stops_every_run_and_refuses_later_ones() {
    let Some(program) = moods() else { return };
    let (log, cancel) = (tempfile::NamedTempFile::new().unwrap(), Cancel::new());
    let input = format!("leave-children-and-sleep {}", log.path().display());
    thread::scope(|scope| {
        for _ in 0..2 {
            let (mut runner, input) = (Runner::cancelled_by(cancel.clone()), &input);
            scope.spawn(move || {
                for _ in 0..2 {
                    let result = runner.run(program, input.as_bytes(), &limits());
                    assert!(matches!(result, Err(RunError::Cancelled)), "{result:?}");
                }
            });
        }
        wait_until("both programs run", || logged(log.path()).len() == 8);
        cancel.cancel();
    });
    assert_all_gone(log.path());
}

#[test]
fn a_program_that_cannot_start_gets_no_ending() {
    let mut runner = Runner::new();
    let broken = Launch::new(sample("no_interpreter.sh"));
    assert!(matches!(runner.run(&broken, b"1", &limits()), Err(RunError::Start { .. })));
    let word = runner.converse(&broken, &limits()).unwrap().word();
    assert!(matches!(word, Err(RunError::Start { .. })));
    assert_eq!(runner.run(&shell("cat"), b"2", &limits()).unwrap().stdout, b"2");
}

#[test]
fn a_runner_recovers_from_losing_its_supervisor() {
    let mut runner = Runner::new();
    assert!(matches!(runner.run(&shell("kill -KILL $PPID"), b"", &limits()), Err(RunError::Io(_))));
    assert_eq!(runner.run(&shell("cat"), b"2", &limits()).unwrap().stdout, b"2");
}
