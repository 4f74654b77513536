//! Builds the program of `--checker`.

use std::path::Path;

use boyi_engine::{Failure, OutputChecker};

use crate::game::PythonArg;

pub(crate) struct CheckerProgram(boyi_programs::CheckerProgram);

impl CheckerProgram {
    pub(crate) fn build(source: &Path, python: &PythonArg) -> anyhow::Result<Self> {
        crate::program::build_checker(source, python).map(Self)
    }
}

impl OutputChecker for CheckerProgram {
    fn refusal(&self, input: &str, output: &str, answer: &str) -> Result<Option<String>, Failure> {
        self.0.refusal(input, output, answer)
    }
}
