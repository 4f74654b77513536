//! Someone's program, as a subject of the check.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, ensure};
use boyi_cases::Case;
use boyi_engine::{
    Comparison, Dialogue, Failure, HackOptions, OpenSubject, Repeatability, Reply, Statement,
    Subject, Verdict,
};
use boyi_programs::{
    BuildOptions, Clock, Crash, Ending, Limits, NamedFiles, Program, Reruns, Run, RunError, Runner,
    WarmRunner, Way,
};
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
/// An impatient run gets one part in this many of the time limit.
const IMPATIENCE: u32 = 8;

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

/// A built program with its limits.
pub(crate) struct Contestant {
    /// How messages call it.
    name: String,
    program: Program,
    limits: Limits,
    repeatability: Repeatability,
    /// Made at the first use, when the program and its limits are settled.
    reruns: OnceLock<Option<Reruns>>,
}

impl HuntArgs {
    fn contestant(&self, name: String, mut program: Program, source: &[u8]) -> Contestant {
        if let Some(files) = &self.files {
            program = program.with_files(files);
        }
        let mut limits = Limits::default();
        (limits.cpu_time, limits.memory) = (self.time_limit, self.memory_limit);
        let source = String::from_utf8_lossy(source).replace(' ', "");
        let reads_clock = source.contains("rand")
            && ["time(0)", "time(NULL)", "time(nullptr)"].iter().any(|call| source.contains(call));
        Contestant {
            name,
            program,
            limits,
            reruns: OnceLock::new(),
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
        options.warm = !self.fresh;
        let program = Program::build(source, &options)?;
        Ok(self.contestant(
            source.display().to_string(),
            program,
            &std::fs::read(source).unwrap_or_default(),
        ))
    }

    pub(crate) fn build(&self, source: &Path, python: &PythonArg) -> anyhow::Result<Contestant> {
        let mut options = BuildOptions::default();
        options.flags = self
            .flags
            .as_deref()
            .map(|flags| shlex::split(flags).context("--flags has an unclosed quote"))
            .transpose()?;
        options.compiler.clone_from(&self.compiler);
        options.sanitize = self.sanitize;
        self.build_with(source, options, python)
    }

    pub(crate) fn command(&self, words: &[OsString]) -> anyhow::Result<Contestant> {
        ensure!(!self.sanitize, "--sanitize needs a C or C++ source, not a command");
        let name = words.join(" ".as_ref()).to_string_lossy().into_owned();
        Ok(self.contestant(name, Program::command(words)?, &[]))
    }

    /// The `--against` program, built in the usual way.
    pub(crate) fn reference(&self, python: &PythonArg) -> anyhow::Result<Option<Contestant>> {
        let Some(source) = &self.against else { return Ok(None) };
        let mut reference = self.build_with(source, BuildOptions::default(), python)?;
        if let Some(files) = self.files.clone() {
            reference.program = reference.program.with_files(&files.optional());
        }
        reference.limits.cpu_time =
            reference.limits.cpu_time.max(Limits::default().cpu_time) * REFERENCE_ALLOWANCE;
        reference.limits.memory =
            reference.limits.memory.max(Limits::default().memory) * u64::from(REFERENCE_ALLOWANCE);
        Ok(Some(reference))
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

impl Contestant {
    /// The verdict that `run` earns whatever it printed, and the particulars. A fault of the set-up
    /// earns none, and is an error.
    pub(crate) fn fault(&self, run: &Run) -> Result<Option<(Verdict, String)>, Failure> {
        if let Some(cause) = self.program.setup_fault(run) {
            return Err(self.refusal(&cause));
        }
        let seconds = self.limits.cpu_time.as_secs_f64();
        Ok(Some(match run.ending {
            Ending::Finished => return Ok(None),
            Ending::Crashed(crash) => (Verdict::RuntimeError, crash_detail(crash, run)),
            Ending::TimeLimit(Clock::Cpu) => {
                (Verdict::TimeLimit, format!("The program used more than {seconds} s of CPU time."))
            }
            Ending::TimeLimit(Clock::Input) => (
                Verdict::TimeLimit,
                "The program was silent and waited for input when its own answer was due. It may \
                 not have flushed its output, or not have ended its line."
                    .to_owned(),
            ),
            Ending::TimeLimit(_) => (
                Verdict::TimeLimit,
                format!("The program slept or waited beyond the limit of {seconds} s."),
            ),
            Ending::MemoryLimit => (
                Verdict::MemoryLimit,
                format!("The program needed more than {} MiB.", self.limits.memory >> 20),
            ),
            Ending::OutputLimit => (
                Verdict::OutputLimit,
                format!("The program printed more than {} MiB.", self.limits.output >> 20),
            ),
            other => {
                return Err(Failure::Broken(format!(
                    "the program ended in an unknown way: {other:?}"
                )));
            }
        }))
    }

    fn reply(&self, run: &Run) -> Result<Reply, Failure> {
        let printed = |output| Reply::printed(String::from_utf8_lossy(output).into_owned());
        Ok(match self.fault(run)? {
            None => printed(&run.stdout),
            Some((verdict, detail)) => {
                printed(&run.stdout[..run.stdout.len().min(KEPT_OUTPUT)]).failing(verdict, detail)
            }
        })
    }

    fn refusal(&self, cause: &str) -> Failure {
        Failure::Broken(format!("cannot judge {}: {cause}", self.name))
    }
}

fn crash_detail(crash: Crash, run: &Run) -> String {
    if let Some(line) = &run.sanitizer_finding {
        return format!("The sanitizer stopped the program:\n  {line}");
    }
    let mut detail = format!("The program ended with {crash}.");
    let lines: Vec<&str> = run.stderr_tail.lines().collect();
    if !lines.is_empty() {
        detail.push_str(" Its standard error ends:");
    }
    for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
        detail.push_str("\n  ");
        detail.extend(line.chars().skip(line.chars().count().saturating_sub(300)));
    }
    detail
}

fn broken(error: RunError) -> Failure {
    Failure::Broken(error.to_string())
}

impl OpenSubject for Contestant {
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure> {
        let runner = Runner::new().map_err(broken)?;
        let reruns = self.reruns.get_or_init(|| Reruns::new(&self.program, &self.limits));
        let warm = reruns.as_ref().map(Reruns::runner);
        Ok(Box::new(Running { contestant: self, runner, warm, lenient: false, impatient: false }))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = self.program.notes(&self.limits);
        notes.extend(self.reruns.get().into_iter().flatten().flat_map(Reruns::notes));
        notes
    }
}

struct Running<'a> {
    contestant: &'a Contestant,
    runner: Runner,
    warm: Option<WarmRunner<'a>>,
    lenient: bool,
    impatient: bool,
}

impl Running<'_> {
    fn limits(&self) -> Limits {
        let mut limits = self.contestant.limits;
        if self.lenient {
            (limits.cpu_time, limits.memory, limits.output) =
                (limits.cpu_time * 3 / 2, limits.memory / 2 * 3, limits.output / 2 * 3);
        }
        if self.impatient {
            limits.cpu_time = self.contestant.limits.cpu_time / IMPATIENCE;
        }
        limits
    }

    /// What the fresh `run` that has just ended amounts to.
    fn conclude(&mut self, input: &[u8], run: &Run) -> Result<Reply, Failure> {
        let cause = self.runner.setup_fault(&self.contestant.program, input, &self.limits(), run);
        if let Some(cause) = cause.map_err(broken)? {
            return Err(self.contestant.refusal(&cause));
        }
        self.contestant.reply(run)
    }
}

impl Subject for Running<'_> {
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let (input, limits) = (statement.input(input).into_bytes(), self.limits());
        let run = self.runner.run(&self.contestant.program, &input, &limits).map_err(broken)?;
        self.conclude(&input, &run)
    }

    fn has_quick_path(&self) -> bool {
        self.warm.as_ref().is_some_and(WarmRunner::is_warm)
    }

    fn quick_reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let limits = self.limits();
        let Some(warm) = &mut self.warm else { return self.reply(statement, input) };
        let input = statement.input(input).into_bytes();
        let fresh = || self.runner.run(&self.contestant.program, &input, &limits);
        let run = warm.run(&input, fresh).map_err(broken)?;
        match warm.last_way() {
            Way::Fresh => self.conclude(&input, &run),
            Way::Fork | Way::Rewind => self.contestant.reply(&run),
        }
    }

    fn distrust_quick(&mut self) {
        if let Some(warm) = &mut self.warm {
            warm.distrust();
        }
    }

    fn set_impatient(&mut self, impatient: bool) {
        self.impatient = impatient;
    }

    fn converse(&mut self) -> Result<Box<dyn Dialogue + '_>, Failure> {
        let (contestant, limits) = (self.contestant, self.limits());
        let pipes = self.runner.converse(&contestant.program, &limits).map_err(broken)?;
        Ok(Box::new(Conversing { contestant, pipes }))
    }

    fn set_lenient(&mut self, lenient: bool) {
        self.lenient = lenient;
    }

    fn repeatability(&self) -> Repeatability {
        self.contestant.repeatability
    }
}

struct Conversing<'a> {
    contestant: &'a Contestant,
    pipes: boyi_programs::Dialogue<'a>,
}

impl Dialogue for Conversing<'_> {
    fn send(&mut self, lines: &str) {
        self.pipes.send(lines);
    }

    fn word(&mut self) -> Result<Option<String>, Failure> {
        self.pipes.word().map_err(broken)
    }

    fn finish(self: Box<Self>) -> Result<Reply, Failure> {
        let run = self.pipes.finish().map_err(broken)?;
        let mut reply = Reply::printed(String::from_utf8_lossy(&run.stdout).into_owned());
        reply.fault = self.contestant.fault(&run)?;
        Ok(reply)
    }
}
