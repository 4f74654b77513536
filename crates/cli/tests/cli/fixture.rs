//! A scratch folder to run `boyi` in.

mod bounds;

use std::fmt;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Fixture(TempDir);

/// How a run ended. It displays as a transcript, for a snapshot.
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A path within the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Whether `program` is installed. If not, the test says that it is skipped; in CI that is a failure.
pub(crate) fn has(program: &str) -> bool {
    let is_installed = Command::new(program).arg("--version").output().is_ok();
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "{program} must be installed in CI");
        // Past the test harness, which would hide it.
        let _ = writeln!(std::io::stderr(), "skipped: {program} is not installed");
    }
    is_installed
}

impl Fixture {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies in a sample program or rules file.
    pub(crate) fn with(&self, name: &str) -> &Self {
        let folders = ["corpus/programs", "corpus/solve", "corpus/evidence"];
        let source =
            folders.iter().map(|folder| repository(folder).join(name)).find(|path| path.exists());
        self.write(name, std::fs::read(source.unwrap()).unwrap())
    }

    /// `program`, set to run in the folder.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("BOYI_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
        command
    }

    /// `boyi` with `arguments`, split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_boyi"));
        // So that a result is the same with or without a solver on the machine.
        command.args(shlex::split(arguments).unwrap()).env("BOYI_SOLVER", "none");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        let (command, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let added = bounds::added_flags(command, rest);
        let output = self.command(&format!("{command}{added} {rest}")).stdin(file).output();
        let run = Run::from(output.unwrap());
        Run { stdout: bounds::steady(&run.stdout, &added), ..run }
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// Standard output, if the exit code is `code`.
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> String {
        assert_eq!(self.code, code, "{self}");
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self, code: i32) -> Value {
        serde_json::from_str(&self.exits(code)).unwrap()
    }

    /// Asserts an error with this exit code that mentions each of `words`, and no results.
    #[track_caller]
    pub(crate) fn fails(self, code: i32, words: &[&str]) {
        assert!(self.code == code && self.stdout.is_empty(), "{self}");
        words.iter().for_each(|word| assert!(self.stderr.contains(word), "no `{word}` in {self}"));
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.stdout)?;
        self.stderr.lines().try_for_each(|line| writeln!(f, "stderr: {line}"))?;
        writeln!(f, "exit code {}", self.code)
    }
}
