//! A checker that follows testlib's protocol: `check INPUT OUTPUT ANSWER`, and an exit code.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use crate::folder::TempFolder;
use crate::limits::MIB;
use crate::{BuildError, BuildOptions, Crash, Ending, Limits, Program, RunError, Runner};

/// A checker may solve the problem again, and is not what is being judged.
const LIMITS: Limits =
    Limits { cpu_time: Duration::from_secs(30), memory: 2048 * MIB, output: 64 * MIB };

/// A problem setter's program that says whether an output is right, as at Polygon and Codeforces.
#[derive(Clone, Debug)]
pub struct Checker(Program);

/// What a checker says of an output. Each text is its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// The output is right.
    Accepted,
    /// The output is wrong.
    WrongAnswer(String),
    /// The output has the wrong shape.
    Malformed(String),
    /// The checker failed, or found fault with the answer. That says nothing of the output.
    Fault(String),
}

impl Checker {
    /// Builds it as [`Program::build`] does. `testlib.h` is looked for beside the source, whether
    /// it is included in quotes or in angle brackets.
    pub fn build(source: impl AsRef<Path>, options: &BuildOptions) -> Result<Self, BuildError> {
        Program::build(source, options).map(Self)
    }

    /// Asks whether `output` is right for `input`, given one right `answer`.
    pub fn check(
        &self,
        runner: &mut Runner,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
    ) -> Result<Ruling, RunError> {
        let folder = TempFolder::new_in(&env::temp_dir(), "boyi-check-")?;
        let mut request = self.0.request(&LIMITS);
        for (name, text) in [("input", input), ("output", output), ("answer", answer)] {
            let path = folder.path().join(name);
            fs::write(&path, text)?;
            request.launch.args.push(path.into());
        }
        let run = runner.execute(&request, &[], None)?;
        let reason = run.stderr_tail.trim().to_owned();
        let fault = |what: String| Ruling::Fault(format!("{what}\n{reason}").trim_end().to_owned());
        Ok(match run.ending {
            Ending::Finished => Ruling::Accepted,
            Ending::Crashed(Crash::ExitCode(1 | 2)) if is_uncaught_error(&reason) => {
                fault("it ended with an uncaught error".into())
            }
            Ending::Crashed(Crash::ExitCode(1)) => Ruling::WrongAnswer(reason),
            // Beside 2, testlib has 4 for text after the end and 8 for an early end.
            Ending::Crashed(Crash::ExitCode(2 | 4 | 8)) => Ruling::Malformed(reason),
            Ending::Crashed(Crash::ExitCode(3)) if !reason.is_empty() => Ruling::Fault(reason),
            Ending::Crashed(Crash::ExitCode(7)) => {
                fault("it gave points, and only right or wrong can be used".into())
            }
            Ending::Crashed(crash) => fault(format!("it ended with {crash}")),
            Ending::TimeLimit(_) => {
                fault(format!("it took more than {} s", LIMITS.cpu_time.as_secs()))
            }
            Ending::MemoryLimit => {
                fault(format!("it needed more than {} MiB", LIMITS.memory / MIB))
            }
            Ending::OutputLimit => fault("it printed too much".into()),
        })
    }
}

/// Python, the JVM, Node.js and Go exit with 1 or 2 when they crash, which would pass for a ruling.
fn is_uncaught_error(stderr: &str) -> bool {
    let signs =
        ["Traceback (most recent call last):", "Exception in thread \"", "Node.js v", "goroutine "];
    stderr.lines().any(|line| signs.iter().any(|sign| line.starts_with(sign)))
}
