//! What the tests of this crate share with those of `boyi-programs`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use boyi_process::{Launch, Limits, MIB, Run, RunEnd};
use rustix::process::{Pid, test_kill_process};

/// Whether `tool` is installed. If not, the test is skipped, except in CI.
pub(crate) fn has(tool: &str) -> bool {
    let found = Launch::find(tool).is_some();
    if !found {
        assert!(env::var_os("CI").is_none(), "{tool} is not installed");
        // Not `eprintln!`, which the test harness would swallow.
        let test = thread::current();
        let _ = writeln!(io::stderr(), "skipped {}: no {tool}", test.name().unwrap_or("a test"));
    }
    found
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/running").join(name)
}

/// Time enough for a loaded machine, and memory that is quick to fill.
pub(crate) fn limits() -> Limits {
    Limits { cpu_time: Duration::from_secs(20), memory: 64 * MIB, ..Limits::default() }
}

pub(crate) fn brief_limits() -> Limits {
    Limits { cpu_time: Duration::from_millis(100), ..Limits::default() }
}

#[track_caller]
pub(crate) fn ended(run: Run, ending: RunEnd, input: &str) -> Run {
    let Run { stderr_tail, peak_memory, .. } = &run;
    assert_eq!(run.ending, ending, "on `{input}`, at {peak_memory} bytes: {stderr_tail}");
    run
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(45), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// The processes that have written their ids to `log`.
pub(crate) fn logged(log: &Path) -> Vec<Pid> {
    let text = fs::read_to_string(log).unwrap_or_default();
    text.lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

#[track_caller]
pub(crate) fn assert_all_gone(log: &Path) {
    let processes = logged(log);
    assert!(!processes.is_empty());
    let gone = || processes.iter().all(|&process| test_kill_process(process).is_err());
    if !cfg!(target_os = "linux") {
        // Orphans go to the system, which collects them in its own time.
        wait_until("the processes are gone", gone);
    }
    assert!(gone(), "some of {processes:?} live on");
}
