//! Running an SMT solver on one query.

use std::time::Duration;

use boyi_process::{Cancel, Crash, Limits, RunEnd, RunError, Runner};

use super::installed::SmtSolver;
use crate::proof::Reason;
use crate::stop::{Stepped, Stop};

const MEMORY: u64 = 2 << 30;

pub(super) fn limits(cpu_time: Duration) -> Limits {
    Limits { cpu_time, memory: MEMORY, ..Limits::default() }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Unsatisfiable,
    /// With the values that were asked for. A bit-vector is read as unsigned.
    Satisfiable(Vec<i128>),
    Unknown,
}

pub(super) struct Process {
    runner: Runner,
    cancel: Cancel,
}

impl Process {
    pub(super) fn new(cancel: Cancel) -> Self {
        Self { runner: Runner::cancelled_by(cancel.clone()), cancel }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Runs `script`, which ends in `(check-sat)`, and asks for the values of `names`.
    pub(super) fn check(
        &mut self,
        solver: &SmtSolver,
        script: &str,
        names: &[String],
        cpu_time: Duration,
    ) -> Stepped<Reply> {
        let broken = |cause: &str| {
            Stop::Broken(Reason::SolverFailed(format!("the solver {} {cause}", solver.name)))
        };
        let stop = |error| match error {
            RunError::Cancelled => Stop::Spent,
            other => broken(&format!("could not be run: {other}")),
        };
        let mut input = format!("(set-option :produce-models true)\n{script}");
        if !names.is_empty() {
            input += &format!("(get-value ({}))\n", names.join(" "));
        }
        let run =
            self.runner.run(&solver.launch, input.as_bytes(), &limits(cpu_time)).map_err(stop)?;
        let output = String::from_utf8_lossy(&run.stdout);
        let last_words = || {
            let mut lines = output.lines().chain(run.stderr_tail.lines());
            let line: String = lines.next().unwrap_or("nothing").chars().take(200).collect();
            format!("it printed {line:?}")
        };
        match run.ending {
            // Asking for values after `unsat` is an error, for which some SMT solvers exit with 1.
            RunEnd::Finished | RunEnd::Crashed(Crash::ExitCode(1)) => read_reply(&output, names)
                .ok_or_else(|| broken(&format!("gave no answer: {}", last_words()))),
            RunEnd::Crashed(crash) => {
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
