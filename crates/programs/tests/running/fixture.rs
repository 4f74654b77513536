//! What the tests share.

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use boyi_process::MIB;
use boyi_process::{Limits, Run, RunEnd, Runner};
use boyi_programs::{BuildOptions, Program};

pub(crate) use crate::common::*;

/// Builds into Cargo's folder for tests, so that what many tests need is compiled once.
pub(crate) fn shared_options() -> BuildOptions {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("boyi-programs");
    BuildOptions { cache_dir: Some(cache), ..BuildOptions::default() }
}

/// A cache of the test's own, so that every test really builds.
pub(crate) struct Workshop {
    pub(crate) options: BuildOptions,
    pub(crate) folder: tempfile::TempDir,
}

impl Workshop {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let cache_dir = Some(folder.path().join("cache: 缓存"));
        Self { options: BuildOptions { cache_dir, ..BuildOptions::default() }, folder }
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

pub(crate) fn run(program: &Program, input: &str, limits: &Limits) -> Run {
    program.run(&mut Runner::new(), input.as_bytes(), limits).unwrap()
}

#[track_caller]
pub(crate) fn expect(program: &Program, input: &str, limits: &Limits, ending: RunEnd) -> Run {
    ended(run(program, input, limits), ending, input)
}

#[track_caller]
pub(crate) fn answer(program: &Program, input: &str) -> String {
    let run = expect(program, input, &limits(), RunEnd::Finished);
    String::from_utf8(run.stdout).unwrap().trim_end().to_owned()
}

pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}
