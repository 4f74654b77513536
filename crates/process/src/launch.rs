//! What to start, and what it may use.

use std::ffi::{OsStr, OsString};
use std::path;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use crate::NamedFiles;

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;

/// What a run may use, its child processes included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time; 2 s by default. A program may also sleep or block for this long plus one second.
    pub cpu_time: Duration,
    /// Bytes of resident memory; 256 MiB by default.
    pub memory: u64,
    /// Bytes of standard output; 64 MiB by default.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu_time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB }
    }
}

impl Limits {
    /// The bytes of stack that a program gets: the memory limit, kept between 1 MiB and 2 GiB.
    pub fn stack(&self) -> u64 {
        // Every thread reserves a stack of this size, and the system refuses absurd reservations.
        self.memory.clamp(MIB, 2048 * MIB)
    }

    /// As much of [`stack`](Self::stack) as `ulimit -Hs` allows.
    pub fn granted_stack(&self) -> u64 {
        self.stack().min(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
    }
}

/// How to start a process. Paths are `OsString`s because serde refuses a path that is not UTF-8.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The file to execute.
    pub executable: OsString,
    /// Its arguments.
    pub args: Vec<OsString>,
    /// Variables that are added to our own environment.
    pub env: Vec<(OsString, OsString)>,
    /// Symbolic links to make in the scratch folder: each name with its target.
    pub links: Vec<(OsString, OsString)>,
    /// Where to run, if not in the scratch folder.
    pub folder: Option<OsString>,
    /// Whether standard error is merged into standard output.
    pub stderr_to_stdout: bool,
    /// The files that carry the input and the output.
    pub files: NamedFiles,
    /// Bytes of stack, in place of [`Limits::stack`].
    pub stack: Option<u64>,
}

impl Launch {
    /// Starts `executable` with no arguments.
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self { executable: executable.into(), ..Self::default() }
    }

    /// Starts what a shell would start for `name`, if there is such an executable.
    pub fn find(name: impl AsRef<OsStr>) -> Option<Self> {
        Some(Self::new(path::absolute(which::which(name).ok()?).ok()?))
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Sets a variable of the environment.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Runs in `folder`, not in the scratch folder.
    pub fn in_folder(mut self, folder: impl Into<OsString>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.args).envs(self.env.iter().map(|(name, value)| (name, value)));
        command
    }
}
