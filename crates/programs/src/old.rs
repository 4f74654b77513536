//! The runner for callers that have yet to move to `boyi-process`.

use boyi_process::{Cancel, Limits, Run, RunError};

use crate::Program;

/// Runs programs one at a time.
#[derive(Debug)]
pub struct Runner(boyi_process::Runner);

impl Runner {
    /// Never fails.
    pub fn new() -> Result<Self, RunError> {
        Ok(Self(boyi_process::Runner::new()))
    }

    /// Runs `program` on `input`.
    pub fn run(
        &mut self,
        program: &Program,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Run, RunError> {
        program.run(&mut self.0, input, limits)
    }

    /// The same, unless cancelled.
    pub fn run_unless(
        &mut self,
        program: &Program,
        input: &[u8],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Run, RunError> {
        program.run(&mut boyi_process::Runner::cancelled_by(cancel.clone()), input, limits)
    }
}
