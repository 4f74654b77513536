//! The flags that say how a program is built and run.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use boyi_engine::{Comparison, HackOptions, JudgeLimits, OpenSubject};
pub(crate) use boyi_programs::Contestant;
use boyi_programs::{BuildOptions, CheckerProgram, Limits, MIB, NamedFiles, Program};
use clap::Args;

use crate::game::PythonArg;
use crate::options::{JudgeArgs, mebibytes, seconds};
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
        // A judge with a limit such as 32 MiB allows more to a runtime that needs as much to start.
        if self.memory_limit.is_none() && program.may_have_runtime() {
            limits.memory = limits.memory.max(Limits::default().memory);
        }
        Contestant::new(name, program, &self.files.clone().unwrap_or_default(), limits)
    }

    /// The program of `--against`, built in the usual way.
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

/// The program of `--checker`, built in the usual way.
pub(crate) fn build_checker(source: &Path, python: &PythonArg) -> anyhow::Result<CheckerProgram> {
    building(source, || CheckerProgram::build(source, &usual_options(python))).context("--checker")
}

fn usual_options(python: &PythonArg) -> BuildOptions {
    BuildOptions { python: python.python.clone(), ..BuildOptions::default() }
}

/// Shows a spinner for as long as `build` takes.
fn building<T>(source: &Path, build: impl FnOnce() -> T) -> T {
    let progress = Progress::spinner();
    progress.say(|| format!("building {}", source.display()));
    build()
}

/// How programs are built, run and judged.
#[derive(Args)]
pub(crate) struct HuntArgs {
    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// How long to hunt
    #[arg(long, value_name = "SECS", default_value = "10", value_parser = seconds)]
    pub(crate) time: Duration,
    /// How many inputs to run at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// The CPU time allowed for one input
    #[arg(long, value_name = "SECS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    /// The memory allowed
    #[arg(long, value_name = "MIB", default_value = "256", value_parser = mebibytes)]
    pub(crate) memory_limit: u64,
    #[command(flatten)]
    pub(crate) judge: JudgeArgs,
    /// A second program, to give the answers where neither search nor a formula reaches
    #[arg(long, value_name = "SOURCE")]
    pub(crate) against: Option<std::path::PathBuf>,
    /// A testlib checker, to judge the output where several are right
    #[arg(long, value_name = "SOURCE")]
    pub(crate) checker: Option<std::path::PathBuf>,
    /// Compiler flags, in place of the judge's usual ones
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The compiler, in place of the usual one
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<OsString>,
    /// The files from which the program reads and to which it writes, if the judge names them
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true)]
    files: Option<NamedFiles>,
    /// Make an access out of bounds or undefined behaviour in C or C++ a runtime error
    #[arg(long)]
    sanitize: bool,
    /// Start a new process for every input, in place of warm reruns of small ones
    #[arg(long)]
    fresh: bool,
    /// Compare outputs byte for byte
    #[arg(long, conflicts_with = "ignore_case")]
    strict: bool,
    /// Compare outputs without regard to letter case
    #[arg(long)]
    ignore_case: bool,
}

impl HuntArgs {
    fn program(&self) -> ProgramArgs {
        ProgramArgs {
            time_limit: Some(self.time_limit),
            memory_limit: Some(self.memory_limit),
            flags: self.flags.clone(),
            compiler: self.compiler.clone(),
            files: self.files.clone(),
            sanitize: self.sanitize,
            fresh: self.fresh,
        }
    }

    pub(crate) fn build(&self, source: &Path, python: &PythonArg) -> anyhow::Result<Contestant> {
        self.program().build(source, python, JudgeLimits::default())
    }

    pub(crate) fn command(&self, words: &[OsString]) -> anyhow::Result<Contestant> {
        self.program().command(words, JudgeLimits::default())
    }

    pub(crate) fn reference(&self, python: &PythonArg) -> anyhow::Result<Option<Contestant>> {
        let build = |source| self.program().reference(source, python, JudgeLimits::default());
        self.against.as_deref().map(build).transpose()
    }

    /// Those of the given flags that say how an output is had or compared.
    pub(crate) fn flags_on_outputs(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--against", self.against.is_some()),
            ("--checker", self.checker.is_some()),
            ("--files", self.files.is_some()),
            ("--ignore-case", self.ignore_case),
            ("--strict", self.strict),
            ("--words", self.judge.words.is_some()),
        ];
        flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0)
    }

    pub(crate) fn options<'a>(&self, reference: Option<&'a Contestant>) -> HackOptions<'a> {
        let mut options = HackOptions::default();
        options.reference = reference.map(|program| program as &dyn OpenSubject);
        (options.seed, options.time) = (self.seed, self.time);
        options.jobs = self.jobs.map_or(options.jobs, usize::from);
        options.comparison = match (self.strict, self.ignore_case) {
            (true, _) => Comparison::Strict,
            (_, true) => Comparison::IgnoreCase,
            _ => Comparison::Tokens,
        };
        options
    }
}
