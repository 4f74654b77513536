//! A checker that follows testlib's protocol: `check INPUT OUTPUT ANSWER`, and an exit code.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs};

use boyi_engine::{Failure, OutputChecker};
use boyi_process::{Crash, Limits, MIB, Run, RunEnd, RunError, Runner, TempFolder};

use crate::{BuildError, BuildOptions, Program, locked};

/// A checker may solve the problem again, and is not what is being judged.
const LIMITS: Limits =
    Limits { cpu_time: Duration::from_secs(30), memory: 2048 * MIB, output: 64 * MIB };
/// The most bytes of a reason that are shown.
const LONGEST_REASON: usize = 4096;

/// How testlib starts a message that gives a score, up to the score.
const SCORE_LEADS: [&str; 2] = ["partially correct (", "points "];
/// How it starts one that refuses an output or the jury's answer.
const REFUSAL_LEADS: [&str; 4] =
    ["wrong answer ", "wrong output format ", "unexpected eof ", "FAIL "];

/// A problem setter's program that says whether an output is right, as at Polygon and Codeforces.
#[derive(Debug)]
pub struct CheckerProgram {
    name: String,
    program: Program,
    /// The runners that no thread is using.
    idle: Mutex<Vec<Runner>>,
}

impl CheckerProgram {
    /// Builds it as [`Program::build`] does. `testlib.h` is looked for beside the source, whether
    /// it is included in quotes or in angle brackets.
    pub fn build(source: &Path, options: &BuildOptions) -> Result<Self, BuildError> {
        let program = Program::build(source, options)?;
        Ok(Self { name: source.display().to_string(), program, idle: Mutex::default() })
    }

    fn run(&self, texts: [&str; 3]) -> Result<Run, RunError> {
        let folder = TempFolder::new_in(&env::temp_dir(), "boyi-check-")?;
        let (mut launch, limits) = self.program.under(&LIMITS);
        for (name, text) in ["input", "output", "answer"].into_iter().zip(texts) {
            let path = folder.path().join(name);
            fs::write(&path, text)?;
            launch = launch.arg(path);
        }
        let mut runner = locked(&self.idle).pop().unwrap_or_default();
        let run = runner.run(&launch, &[], &limits);
        locked(&self.idle).push(runner);
        run
    }
}

impl OutputChecker for CheckerProgram {
    fn refusal(&self, input: &str, output: &str, answer: &str) -> Result<Option<String>, Failure> {
        let run = self.run([input, output, answer]).map_err(|error| error.to_string());
        run.and_then(|run| ruling(&run))
            .map_err(|fault| Failure::Broken(format!("the checker {} failed: {fault}", self.name)))
    }
}

/// The reason for which `run` refuses the output, if it does. An error is the checker's own fault.
fn ruling(run: &Run) -> Result<Option<String>, String> {
    let printed = String::from_utf8_lossy(&run.stdout);
    let reason = [run.stderr_tail.trim(), printed.trim()].into_iter().find(|text| !text.is_empty());
    let reason = reason.unwrap_or("no reason is given");
    let reason = &reason[reason.ceil_char_boundary(reason.len().saturating_sub(LONGEST_REASON))..];
    let has_refused = || {
        let mut lines = run.stderr_tail.lines();
        lines.any(|line| REFUSAL_LEADS.iter().any(|lead| line.starts_with(lead)))
    };
    // The exit code of testlib's `_pc(n)` is n, so only its words tell it from a ruling.
    let fault = match (run.ending, score(&run.stderr_tail)) {
        (RunEnd::Finished | RunEnd::Crashed(Crash::ExitCode(_)), Some(0.0)) => {
            return Ok(Some(reason.to_owned()));
        }
        (_, Some(_)) | (RunEnd::Crashed(Crash::ExitCode(7)), _) => {
            "it gave points, and only right or wrong can be used".to_owned()
        }
        (RunEnd::Finished, _) if has_refused() => "it refused the output, yet exited with 0".into(),
        (RunEnd::Finished, _) => return Ok(None),
        (RunEnd::Crashed(Crash::ExitCode(1 | 2)), _) if is_uncaught_error(&run.stderr_tail) => {
            "it ended with an uncaught error".into()
        }
        // Beside 1 and 2, testlib has 4 for text after the end and 8 for an early end.
        (RunEnd::Crashed(Crash::ExitCode(1 | 2 | 4 | 8)), _) => return Ok(Some(reason.to_owned())),
        (RunEnd::Crashed(Crash::ExitCode(3)), _) => return Err(reason.to_owned()),
        (RunEnd::Crashed(crash), _) => format!("it ended with {crash}"),
        (RunEnd::TimeLimit(_), _) => format!("it took more than {} s", LIMITS.cpu_time.as_secs()),
        (RunEnd::MemoryLimit, _) => format!("it needed more than {} MiB", LIMITS.memory / MIB),
        (RunEnd::OutputLimit, _) => "it printed too much".into(),
    };
    Err(format!("{fault}\n{reason}"))
}

/// The score in a message of testlib, such as `partially correct (0) ...` or `points 2.5 ...`.
fn score(stderr: &str) -> Option<f64> {
    let last_line = stderr.trim_end().lines().next_back();
    [stderr.lines().next()?, last_line?].iter().find_map(|line| {
        let rest = SCORE_LEADS.iter().find_map(|lead| line.strip_prefix(lead))?;
        rest.split([' ', ')']).next()?.parse().ok()
    })
}

/// Python, the JVM, Node.js and Go exit with 1 or 2 when they crash, which would pass for a ruling.
fn is_uncaught_error(stderr: &str) -> bool {
    let signs =
        ["Traceback (most recent call last):", "Exception in thread \"", "Node.js v", "goroutine "];
    stderr.lines().any(|line| signs.iter().any(|sign| line.starts_with(sign)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ruling_of(code: i32, stdout: &str, stderr: &str) -> Result<Option<String>, String> {
        ruling(&Run {
            ending: if code == 0 {
                RunEnd::Finished
            } else {
                RunEnd::Crashed(Crash::ExitCode(code))
            },
            stdout: stdout.into(),
            stderr_tail: stderr.into(),
            cpu_time: Duration::ZERO,
            peak_memory: 0,
            left_input_unread: false,
        })
    }

    #[test]
    fn a_refusal_has_the_reason_from_either_stream() {
        assert_eq!(ruling_of(0, "", "ok 3 numbers"), Ok(None));
        for (code, stdout, stderr, reason) in [
            (1, "log", "wrong answer 1st\n", "wrong answer 1st"),
            (1, "the other player wins\n", "", "the other player wins"),
            (8, "", "", "no reason is given"),
            (0, "", "partially correct (0) none", "partially correct (0) none"),
            (7, "", "points 0.0 none", "points 0.0 none"),
        ] {
            assert_eq!(ruling_of(code, stdout, stderr), Ok(Some(reason.to_owned())));
        }
    }

    #[test]
    fn what_is_neither_right_nor_wrong_is_the_checkers_fault() {
        for (code, stderr, words) in [
            (1, "partially correct (1) some", "gave points"),
            (7, "points 2.5", "gave points"),
            (0, "wrong answer 1st", "yet exited with 0"),
            (1, "Traceback (most recent call last):\nZeroDivisionError", "ZeroDivisionError"),
            (3, "FAIL the jury is wrong", "the jury is wrong"),
            (42, "", "exit code 42"),
        ] {
            assert!(ruling_of(code, "", stderr).unwrap_err().contains(words), "{stderr}");
        }
    }
}
