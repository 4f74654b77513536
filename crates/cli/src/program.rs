//! The flags that say how a program is built and run.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use boyi_engine::JudgeLimits;
use boyi_process::{Limits, MIB, NamedFiles};
use boyi_programs::{BuildOptions, CheckerProgram, Contestant, Program};
use clap::Args;

use crate::game::PythonArg;
use crate::options::{mebibytes, seconds};
use crate::progress::Progress;

/// How programs are built and run.
#[derive(Args)]
pub(crate) struct ProgramArgs {
    /// The CPU time allowed for one input [default: the problem's, or 2]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The memory allowed [default: the problem's, or 256]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<u64>,
    /// Compiler flags, in place of the judge's usual ones
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The compiler or interpreter of the program, in place of the usual one
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<OsString>,
    /// The files from which the program reads and to which it writes, if the judge names them
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true)]
    pub(crate) files: Option<NamedFiles>,
    /// Make an access out of bounds or undefined behaviour in C or C++ a runtime error
    #[arg(long)]
    sanitize: bool,
    /// Start a new process for every input, in place of warm reruns of small ones
    #[arg(long)]
    fresh: bool,
}

impl ProgramArgs {
    /// The limits of the flags, else those of the problem, else the usual ones.
    pub(crate) fn limits(&self, stated: JudgeLimits) -> Limits {
        let usual = Limits::default();
        let stated_time = stated.seconds.and_then(|time| Duration::try_from_secs_f64(time).ok());
        let stated_memory = stated.mib.map(|mib| mib.saturating_mul(MIB));
        Limits {
            cpu_time: self.time_limit.or(stated_time).unwrap_or(usual.cpu_time),
            memory: self.memory_limit.or(stated_memory).unwrap_or(usual.memory),
            ..usual
        }
    }

    pub(crate) fn build(
        &self,
        source: &Path,
        python: &PythonArg,
        stated: JudgeLimits,
    ) -> anyhow::Result<Contestant> {
        let flags = self.flags.as_deref().map(shlex::split);
        let options = BuildOptions {
            flags: flags.map(|flags| flags.context("--flags has an unclosed quote")).transpose()?,
            compiler: self.compiler.clone(),
            sanitize: self.sanitize,
            warm: !self.fresh,
            ..usual_options(python)
        };
        let program = building(source, || Program::build(source, &options))?;
        Ok(self.contestant(source.display().to_string(), program, stated))
    }

    pub(crate) fn command(
        &self,
        words: &[OsString],
        stated: JudgeLimits,
    ) -> anyhow::Result<Contestant> {
        ensure!(!self.sanitize, "--sanitize needs a C or C++ source, not a command");
        let name = words.join(" ".as_ref()).to_string_lossy().into_owned();
        Ok(self.contestant(name, Program::command(words)?, stated))
    }

    fn contestant(&self, name: String, program: Program, stated: JudgeLimits) -> Contestant {
        let mut limits = self.limits(stated);
        // A judge that states a limit such as 32 MiB allows more if a runtime needs it to start.
        if self.memory_limit.is_none() {
            limits.memory = limits.memory.max(program.startup_memory().resident);
        }
        Contestant::new(name, program, &self.files.clone().unwrap_or_default(), limits)
    }

    /// Builds the program of `--against`. `--flags`, `--compiler` and `--sanitize` do not apply.
    pub(crate) fn reference(
        &self,
        source: &Path,
        python: &PythonArg,
        stated: JudgeLimits,
    ) -> anyhow::Result<Contestant> {
        let options = BuildOptions { warm: !self.fresh, ..usual_options(python) };
        let program = building(source, || Program::build(source, &options))?;
        let (name, files) = (source.display().to_string(), self.files.clone().unwrap_or_default());
        Ok(Contestant::reference(name, program, &files, self.limits(stated)))
    }
}

/// Builds the program of `--checker`, with the default compiler and flags.
pub(crate) fn build_checker(source: &Path, python: &PythonArg) -> anyhow::Result<CheckerProgram> {
    building(source, || CheckerProgram::build(source, &usual_options(python))).context("--checker")
}

fn usual_options(python: &PythonArg) -> BuildOptions {
    BuildOptions { python: python.for_programs(), ..BuildOptions::default() }
}

/// Shows a spinner for as long as `build` takes.
fn building<T>(source: &Path, build: impl FnOnce() -> T) -> T {
    let progress = Progress::spinner();
    progress.say(|| format!("building {}", source.display()));
    build()
}
