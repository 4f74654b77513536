//! Someone's program, as a subject of the check.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use boyi_cases::Case;
use boyi_harness::{
    Comparison, Failure, HackOptions, OpenSubject, Repeatability, Reply, Statement, Subject,
    Verdict,
};
use boyi_judge::{BuildOptions, Clock, Ending, Limits, Program, Runner};
use clap::Args;

use crate::game::PythonArg;
use crate::options::{JudgeArgs, mebibytes, seconds};
use crate::progress::Progress;

/// The lines of standard error that a report shows.
const STDERR_LINES: usize = 8;
/// The most of a failed run's output that is kept.
const KEPT_OUTPUT: usize = 4096;
/// How many times the limits a reference program gets: it may be a brute force.
const REFERENCE_ALLOWANCE: u32 = 2;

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
    memory_limit: u64,
    #[command(flatten)]
    pub(crate) judge: JudgeArgs,
    /// A second program, to give the answers where neither search nor a formula reaches
    #[arg(long, value_name = "SOURCE")]
    against: Option<std::path::PathBuf>,
    /// Compiler flags, in place of the judge's usual ones
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// The compiler, in place of the usual one
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<OsString>,
    /// Compare outputs byte for byte
    #[arg(long, conflicts_with = "ignore_case")]
    strict: bool,
    /// Compare outputs without regard to letter case
    #[arg(long)]
    ignore_case: bool,
}

/// A built program with its limits.
pub(crate) struct Contestant {
    program: Program,
    limits: Limits,
    repeatability: Repeatability,
}

impl HuntArgs {
    fn contestant(&self, program: Program, source: &[u8]) -> Contestant {
        let mut limits = Limits::default();
        (limits.cpu_time, limits.memory) = (self.time_limit, self.memory_limit);
        let source = String::from_utf8_lossy(source).replace(' ', "");
        let reads_clock = source.contains("rand")
            && ["time(0)", "time(NULL)", "time(nullptr)"].iter().any(|call| source.contains(call));
        Contestant {
            program,
            limits,
            repeatability: if reads_clock {
                Repeatability::ReadsClock
            } else {
                Repeatability::Unknown
            },
        }
    }

    fn build_with(
        &self,
        source: &Path,
        mut options: BuildOptions,
        python: &PythonArg,
    ) -> anyhow::Result<Contestant> {
        let progress = Progress::spinner();
        progress.say(|| format!("building {}", source.display()));
        options.python.clone_from(&python.python);
        let program = Program::build(source, &options)?;
        Ok(self.contestant(program, &std::fs::read(source).unwrap_or_default()))
    }

    pub(crate) fn build(&self, source: &Path, python: &PythonArg) -> anyhow::Result<Contestant> {
        let mut options = BuildOptions::default();
        options.flags = self
            .flags
            .as_deref()
            .map(|flags| shlex::split(flags).context("--flags has an unclosed quote"))
            .transpose()?;
        options.compiler.clone_from(&self.compiler);
        self.build_with(source, options, python)
    }

    pub(crate) fn command(&self, words: &[OsString]) -> anyhow::Result<Contestant> {
        Ok(self.contestant(Program::command(words)?, &[]))
    }

    /// The `--against` program, built in the usual way.
    pub(crate) fn reference(&self, python: &PythonArg) -> anyhow::Result<Option<Contestant>> {
        let Some(source) = &self.against else { return Ok(None) };
        let mut reference = self.build_with(source, BuildOptions::default(), python)?;
        reference.limits.cpu_time =
            reference.limits.cpu_time.max(Limits::default().cpu_time) * REFERENCE_ALLOWANCE;
        reference.limits.memory =
            reference.limits.memory.max(Limits::default().memory) * u64::from(REFERENCE_ALLOWANCE);
        Ok(Some(reference))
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

impl OpenSubject for Contestant {
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure> {
        let runner = Runner::new().map_err(|error| Failure::Broken(error.to_string()))?;
        Ok(Box::new(Running { contestant: self, runner, lenient: false }))
    }
}

struct Running<'a> {
    contestant: &'a Contestant,
    runner: Runner,
    lenient: bool,
}

impl Subject for Running<'_> {
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let stated = self.contestant.limits;
        let mut limits = stated;
        if self.lenient {
            (limits.cpu_time, limits.memory, limits.output) =
                (limits.cpu_time * 3 / 2, limits.memory / 2 * 3, limits.output / 2 * 3);
        }
        let run =
            self.runner.run(&self.contestant.program, statement.input(input).as_bytes(), &limits);
        let run = run.map_err(|error| Failure::Broken(error.to_string()))?;
        let seconds = stated.cpu_time.as_secs_f64();
        let (verdict, mut detail) = match run.ending {
            Ending::Finished => {
                return Ok(Reply::printed(String::from_utf8_lossy(&run.stdout).into_owned()));
            }
            Ending::Crashed(crash) => {
                (Verdict::RuntimeError, format!("The program ended with {crash}."))
            }
            Ending::TimeLimit(Clock::Cpu) => {
                (Verdict::TimeLimit, format!("The program used more than {seconds} s of CPU time."))
            }
            Ending::TimeLimit(_) => (
                Verdict::TimeLimit,
                format!("The program slept or waited beyond the limit of {seconds} s."),
            ),
            Ending::MemoryLimit => (
                Verdict::MemoryLimit,
                format!("The program needed more than {} MiB.", stated.memory >> 20),
            ),
            Ending::OutputLimit => (
                Verdict::OutputLimit,
                format!("The program printed more than {} MiB.", stated.output >> 20),
            ),
            other => {
                return Err(Failure::Broken(format!(
                    "the program ended in an unknown way: {other:?}"
                )));
            }
        };
        let lines: Vec<&str> = run.stderr_tail.lines().collect();
        if verdict == Verdict::RuntimeError && !lines.is_empty() {
            detail.push_str(" Its standard error ends:");
            for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
                detail.push_str("\n  ");
                detail.extend(line.chars().skip(line.chars().count().saturating_sub(300)));
            }
        }
        let kept = &run.stdout[..run.stdout.len().min(KEPT_OUTPUT)];
        Ok(Reply::printed(String::from_utf8_lossy(kept).into_owned()).failing(verdict, detail))
    }

    fn set_lenient(&mut self, lenient: bool) {
        self.lenient = lenient;
    }

    fn repeatability(&self) -> Repeatability {
        self.contestant.repeatability
    }
}
