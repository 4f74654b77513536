//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use boyi_programs::{BuildOptions, Ending, Limits, Program, Run, Runner};
use rustix::process::{Pid, test_kill_process};

pub(crate) const MIB: u64 = 1 << 20;

/// Whether `tool` is installed. If not, the test is skipped, except in CI.
pub(crate) fn has(tool: &str) -> bool {
    let found = which::which(tool).is_ok();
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

/// A cache of the test's own, so that every test really builds.
pub(crate) struct Workshop {
    pub(crate) options: BuildOptions,
    pub(crate) folder: tempfile::TempDir,
}

impl Workshop {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = BuildOptions::default();
        options.cache_dir = Some(folder.path().join("cache: 缓存"));
        Self { options, folder }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    #[track_caller]
    pub(crate) fn build(&self, source: &Path) -> Program {
        Program::build(source, &self.options).unwrap_or_else(|error| panic!("{error}"))
    }
}

/// Time enough for a loaded machine, and memory that is quick to fill.
pub(crate) fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.cpu_time = Duration::from_secs(20);
    limits.memory = 64 * MIB;
    limits
}

pub(crate) fn brief_limits() -> Limits {
    let mut limits = limits();
    limits.cpu_time = Duration::from_millis(100);
    limits.memory = 256 * MIB;
    limits
}

pub(crate) fn run(program: &Program, input: &str, limits: &Limits) -> Run {
    Runner::new().unwrap().run(program, input.as_bytes(), limits).unwrap()
}

#[track_caller]
pub(crate) fn expect(program: &Program, input: &str, limits: &Limits, ending: Ending) -> Run {
    let run = run(program, input, limits);
    let Run { stderr_tail, peak_memory, .. } = &run;
    assert_eq!(run.ending, ending, "on `{input}`, at {peak_memory} bytes: {stderr_tail}");
    run
}

#[track_caller]
pub(crate) fn answer(program: &Program, input: &str) -> String {
    let run = expect(program, input, &limits(), Ending::Finished);
    String::from_utf8(run.stdout).unwrap().trim_end().to_owned()
}

pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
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
