//! Signals to the whole process, in the middle of a build and a run.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs, thread};

use boyi_process::clean_up_on_signals;
use boyi_programs::{BuildOptions, Program};
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{
    Workshop, assert_all_gone, has, limits, logged, names_in, run, sample, shared_options,
    wait_until,
};

fn moods() -> Option<Program> {
    has("gcc").then(|| Program::build(sample("moods.c"), &shared_options()).unwrap())
}

/// Not a test: the process that the next one sends signals to. It compiles and runs at once.
#[test]
#[ignore = "started by `signals_leave_nothing_behind`"]
fn interruptible() {
    let (Ok(log), Some(program)) = (env::var("BOYI_TEST_LOG"), moods()) else { return };
    clean_up_on_signals().unwrap();
    let compiler = Some(sample("slow_compiler.sh").into());
    let options = BuildOptions { compiler, ..BuildOptions::default() };
    thread::spawn(move || Program::build(sample("moods.c"), &options));
    let input = format!("leave-children-and-sleep {log}");
    run(&program, &input, &limits());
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
            // This path is inside a file and cannot be created, so the cache falls back to the
            // temporary folder.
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
