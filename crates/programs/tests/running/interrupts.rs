//! Cancelling from another thread, and signals to the whole process.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use boyi_programs::{BuildOptions, Cancel, Ending, Program, RunError, Runner, clean_up_on_signals};
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{Workshop, assert_all_gone, limits, logged, names_in, sample, wait_until};
use crate::misbehaviour::moods;

#[test]
fn cancelling_stops_every_run_and_spares_the_runners() {
    let Some(program) = moods() else { return };
    let (workshop, cancel) = (Workshop::new(), Cancel::new());
    let log = workshop.path("log");
    let input = format!("leave-children-and-sleep {}", log.display());
    thread::scope(|scope| {
        for _ in 0..2 {
            let (mut runner, input, cancel) = (Runner::new().unwrap(), &input, &cancel);
            scope.spawn(move || {
                for _ in 0..2 {
                    let result = runner.run_unless(program, input.as_bytes(), &limits(), cancel);
                    assert!(matches!(result, Err(RunError::Cancelled)), "{result:?}");
                }
                assert_eq!(runner.run(program, b"double 1", &limits()).unwrap().stdout, b"2\n");
            });
        }
        wait_until("both programs run", || logged(&log).len() == 8);
        cancel.cancel();
    });
    assert_all_gone(&log);
}

#[test]
fn a_late_cancel_does_not_hit_the_next_run() {
    let Some(program) = moods() else { return };
    let mut runner = Runner::new().unwrap();
    for round in 0..100 {
        let cancel = Cancel::new();
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_micros(round * 10));
                cancel.cancel();
            });
            match runner.run_unless(program, b"double 1", &limits(), &cancel) {
                Ok(run) => {
                    assert_eq!((run.ending, &run.stdout[..]), (Ending::Finished, &b"2\n"[..]))
                }
                Err(error) => assert!(matches!(error, RunError::Cancelled), "{error}"),
            }
            assert_eq!(runner.run(program, b"double 2", &limits()).unwrap().stdout, b"4\n");
        });
    }
}

/// Not a test: the process that the next one sends signals to. It compiles and runs at once.
#[test]
#[ignore = "started by `signals_leave_nothing_behind`"]
fn interruptible() {
    let (Ok(log), Some(program)) = (env::var("BOYI_TEST_LOG"), moods()) else { return };
    clean_up_on_signals().unwrap();
    let mut options = BuildOptions::default();
    options.compiler = Some(sample("slow_compiler.sh").into());
    thread::spawn(move || Program::build(sample("moods.c"), &options));
    let input = format!("leave-children-and-sleep {log}");
    let _ = Runner::new().unwrap().run(program, input.as_bytes(), &limits());
}

#[test]
fn signals_leave_nothing_behind() {
    if moods().is_none() {
        return;
    }
    // Under `nohup`, this turns an ignored SIGHUP into one that children do not ignore.
    signal_hook::flag::register_conditional_default(libc::SIGHUP, Arc::new(true.into())).unwrap();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let workshop = Workshop::new();
        let (log, temporary) = (workshop.path("log"), workshop.path("tmp"));
        fs::create_dir(&temporary).unwrap();
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--exact", "interrupts::interruptible"])
            .env("BOYI_TEST_LOG", &log)
            .env("TMPDIR", &temporary)
            // Below a file, so the cache has to fall back to the temporary folder.
            .env("BOYI_CACHE_DIR", workshop.write("file", "").join("cache"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the compiler and the program run", || logged(&log).len() == 5);
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        if signal == Signal::KILL {
            // Only the supervisors are left to clean up, and they do not know the cache.
            wait_until("the scratch folders are gone", || names_in(&temporary).len() == 1);
        } else {
            let [cache] = &names_in(&temporary)[..] else { panic!("{:?}", names_in(&temporary)) };
            assert_eq!(names_in(&temporary.join(cache)), [""; 0]);
        }
        assert_all_gone(&log);
    }
}
