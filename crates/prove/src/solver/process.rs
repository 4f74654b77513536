//! Finding a solver, and running it on one query.

use std::ffi::OsStr;
use std::time::Duration;

use boyi_programs::{Cancel, Ending, Limits, Program, RunError, Runner};

use crate::proof::Reason;

/// The solvers that are looked for on the path, best first.
const NAMES: [&str; 2] = ["cvc5", "z3"];
/// Names the solver for the commands that have no flag for it.
const VARIABLE: &str = "BOYI_SOLVER";
/// The first z3 that is quick at remainders.
const CURRENT_Z3: (u32, u32) = (4, 12);
const VERSION_TIME: Duration = Duration::from_secs(1);
const MEMORY: u64 = 2 << 30;

/// An SMT solver: a program that reads SMT-LIB on its standard input.
#[derive(Clone, Debug)]
pub struct Solver {
    program: Program,
    name: String,
    warning: Option<String>,
}

/// Why there is no solver to run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolverError {
    /// The path has none.
    #[error(
        "a proof needs an SMT solver, and neither `cvc5` nor `z3` is on the path. Install one with \
         `sudo apt install cvc5` or `pip install z3-solver`, or name one with --solver."
    )]
    NotFound,
    /// The user wants none.
    #[error("a proof needs an SMT solver, but BOYI_SOLVER is `none`")]
    TurnedOff,
    /// The one that was named cannot be run.
    #[error("cannot run the solver: {0}")]
    Unusable(String),
}

impl Solver {
    /// The one that `BOYI_SOLVER` names; else `cvc5` from the path; else `z3`.
    pub fn find() -> Result<Self, SolverError> {
        match std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            Some(name) if name == "none" => Err(SolverError::TurnedOff),
            Some(name) => Self::at(&name),
            None => NAMES
                .iter()
                .find_map(|name| Self::at(name.as_ref()).ok())
                .ok_or(SolverError::NotFound),
        }
    }

    /// The solver with this name or path. One that is neither cvc5 nor z3 gets no arguments.
    pub fn at(path: &OsStr) -> Result<Self, SolverError> {
        let unusable = |error: &dyn std::fmt::Display| SolverError::Unusable(error.to_string());
        let with = |arguments: &[&str]| {
            Program::command([path].into_iter().chain(arguments.iter().map(OsStr::new)))
                .map_err(|error| unusable(&error))
        };
        let asking = with(&["--version"])?;
        let run =
            Runner::new().and_then(|mut runner| runner.run(&asking, b"", &limits(VERSION_TIME)));
        let run = run.map_err(|error| unusable(&error))?;
        let banner = String::from_utf8_lossy(&run.stdout).to_lowercase();
        let banner = banner.lines().next().unwrap_or_default();
        let version = banner.split_whitespace().find(|word| word.contains('.')).unwrap_or_default();
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        let is_old = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < CURRENT_Z3;
        let (name, arguments, warning): (_, &[_], _) = if banner.contains("cvc5") {
            (format!("cvc5 {version}"), &["--lang", "smt2"], None)
        } else if banner.contains("z3") {
            let warning = format!(
                "z3 {version} is slow at remainders. `sudo apt install cvc5` or `pip install \
                 z3-solver` gives a solver that proves more."
            );
            (format!("z3 {version}"), &["-smt2", "-in"], is_old.then_some(warning))
        } else {
            (path.to_string_lossy().into_owned(), &[], None)
        };
        Ok(Self { program: with(arguments)?, name, warning })
    }

    /// Its name and version, such as `cvc5 1.0.3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why another solver would do better, if that is known.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

fn limits(cpu_time: Duration) -> Limits {
    let mut limits = Limits::default();
    (limits.cpu_time, limits.memory) = (cpu_time, MEMORY);
    limits
}

/// Why no more queries can be made.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// The time or the number of queries is used up.
    Spent,
    /// Something that the proof relies on has failed.
    Broken(Reason),
}

impl Halt {
    /// Python has contradicted the translation, as `difference` says.
    pub(crate) fn differs(difference: String) -> Self {
        Self::Broken(Reason::DiffersFromPython(difference))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Unsatisfiable,
    /// With the values that were asked for. A bit-vector is read as unsigned.
    Satisfiable(Vec<i128>),
    Unknown,
}

pub(super) struct Process<'a> {
    pub(super) solver: &'a Solver,
    runner: Option<Runner>,
    cancel: Cancel,
}

impl<'a> Process<'a> {
    pub(super) fn new(solver: &'a Solver, cancel: Cancel) -> Self {
        Self { solver, runner: None, cancel }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Runs `script`, which ends in `(check-sat)`, and asks for the values of `names`.
    pub(super) fn check(
        &mut self,
        script: &str,
        names: &[String],
        cpu_time: Duration,
    ) -> Result<Reply, Halt> {
        let broken = |cause: &str| {
            Halt::Broken(Reason::SolverFailed(format!("the solver {} {cause}", self.solver.name)))
        };
        let stop = |error| match error {
            RunError::Cancelled => Halt::Spent,
            other => broken(&format!("could not be run: {other}")),
        };
        let runner = match &mut self.runner {
            Some(runner) => runner,
            empty => empty.insert(Runner::new().map_err(stop)?),
        };
        let mut input = format!("(set-option :produce-models true)\n{script}");
        if !names.is_empty() {
            input += &format!("(get-value ({}))\n", names.join(" "));
        }
        let run = runner
            .run_unless(&self.solver.program, input.as_bytes(), &limits(cpu_time), &self.cancel)
            .map_err(stop)?;
        let output = String::from_utf8_lossy(&run.stdout);
        let last_words = || {
            let mut lines = output.lines().chain(run.stderr_tail.lines());
            let line: String = lines.next().unwrap_or("nothing").chars().take(200).collect();
            format!("it printed {line:?}")
        };
        match run.ending {
            // Asking for values after `unsat` is an error, which some solvers exit 1 for.
            Ending::Finished | Ending::Crashed(boyi_programs::Crash::ExitCode(1)) => {
                read_reply(&output, names)
                    .ok_or_else(|| broken(&format!("gave no answer: {}", last_words())))
            }
            Ending::Crashed(crash) => {
                Err(broken(&format!("crashed with {crash}: {}", last_words())))
            }
            _ => Ok(Reply::Unknown),
        }
    }
}

/// The answer must come first: an error before it may mean that part of the query was left out.
fn read_reply(output: &str, names: &[String]) -> Option<Reply> {
    let (answer, rest) = output.split_once('\n').unwrap_or((output, ""));
    match answer.trim() {
        "unsat" => Some(Reply::Unsatisfiable),
        "unknown" | "timeout" => Some(Reply::Unknown),
        "sat" => {
            let mut words = rest
                .split(|c: char| c.is_whitespace() || "()".contains(c))
                .filter(|w| !w.is_empty());
            let mut values = Vec::new();
            for name in names {
                words.next().filter(|word| word == name)?;
                let word = words.next()?;
                let value = match word.split_at_checked(2) {
                    Some(("#b", digits)) => i128::from_str_radix(digits, 2),
                    Some(("#x", digits)) => i128::from_str_radix(digits, 16),
                    _ if word == "-" => words.next()?.parse::<i128>().map(|size| -size),
                    _ => word.parse(),
                };
                match value {
                    Ok(value) => values.push(value),
                    // A model beyond 128 bits cannot be checked.
                    Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
                        return Some(Reply::Unknown);
                    }
                    Err(_) => return None,
                }
            }
            Some(Reply::Satisfiable(values))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_answers_and_values() {
        let names = ["t1", "t2", "t3", "t4"].map(String::from);
        let read = |output| read_reply(output, &names);
        let model = "sat\n((t1 5) (t2 (- 7))\n (t3 #b101) (t4 #x1f))\n";
        assert_eq!(read(model), Some(Reply::Satisfiable(vec![5, -7, 5, 31])));
        assert_eq!(read("unsat\n(error \"no model\")\n"), Some(Reply::Unsatisfiable));
        assert_eq!(read("unknown\n"), Some(Reply::Unknown));
        assert_eq!(read(&format!("sat\n((t1 {}))", "9".repeat(50))), Some(Reply::Unknown));
    }

    #[test]
    fn believes_nothing_after_an_error() {
        let names = ["t1".to_owned()];
        for output in ["(error \"line 3\")\nunsat\n", "", "unsatisfied\n", "sat\n", "sat\n((t2 1))"]
        {
            assert_eq!(read_reply(output, &names), None, "{output}");
        }
    }
}
