//! The program of `--checker`, as a judge of outputs.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Context;
use boyi_engine::{Failure, OutputChecker};
use boyi_programs::{BuildOptions, Checker, Ruling, RunError, Runner};

use crate::game::PythonArg;
use crate::progress::Progress;

pub(crate) struct CheckerProgram {
    name: String,
    checker: Checker,
    /// The runners that no thread is using.
    idle: Mutex<Vec<Runner>>,
}

impl CheckerProgram {
    pub(crate) fn build(source: &Path, python: &PythonArg) -> anyhow::Result<Self> {
        let (name, progress) = (source.display().to_string(), Progress::spinner());
        progress.say(|| format!("building {name}"));
        let mut options = BuildOptions::default();
        options.python.clone_from(&python.python);
        let checker = Checker::build(source, &options).context("--checker")?;
        Ok(Self { name, checker, idle: Mutex::default() })
    }

    fn rule(&self, input: &str, output: &str, answer: &str) -> Result<Ruling, RunError> {
        let idle = || self.idle.lock().expect("no panic holds this lock");
        let runner = idle().pop();
        let mut runner = runner.map_or_else(Runner::new, Ok)?;
        let ruling = self.checker.check(
            &mut runner,
            input.as_bytes(),
            output.as_bytes(),
            answer.as_bytes(),
        )?;
        idle().push(runner);
        Ok(ruling)
    }
}

impl OutputChecker for CheckerProgram {
    fn refusal(&self, input: &str, output: &str, answer: &str) -> Result<Option<String>, Failure> {
        let fault = match self.rule(input, output, answer) {
            Ok(Ruling::Accepted) => return Ok(None),
            Ok(Ruling::WrongAnswer(reason) | Ruling::Malformed(reason)) => {
                return Ok(Some(if reason.is_empty() {
                    "no reason is given".to_owned()
                } else {
                    reason
                }));
            }
            Ok(Ruling::Fault(reason)) => reason,
            Ok(other) => format!("{other:?}"),
            Err(error) => error.to_string(),
        };
        Err(Failure::Broken(format!("the checker {} failed: {fault}", self.name)))
    }
}
