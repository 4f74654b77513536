//! Runs programs, one at a time.

use crate::connection::Connection;
use crate::protocol::Request;
use crate::{Cancel, Ending, Limits, Program, Run, RunError, sanitizer};

/// Runs programs one at a time, in a scratch folder of its own. Make one per thread and keep it:
/// making one costs a few runs. Dropping it removes the folder.
#[derive(Debug)]
pub struct Runner {
    /// Empty after a failure, until the next run opens another.
    pub(crate) connection: Option<Connection>,
}

impl Runner {
    /// Makes the scratch folder and starts the process that supervises the runs.
    pub fn new() -> Result<Self, RunError> {
        Ok(Self { connection: Some(Connection::open()?) })
    }

    /// Runs `program` on `input`. When this returns, none of the program's processes is left.
    pub fn run(
        &mut self,
        program: &Program,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Run, RunError> {
        self.judge(program, input, limits, None)
    }

    /// Like [`run`](Self::run), but ends at once with [`RunError::Cancelled`] if `cancel` is
    /// cancelled before the program ends.
    pub fn run_unless(
        &mut self,
        program: &Program,
        input: &[u8],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Run, RunError> {
        if cancel.is_cancelled() {
            return Err(RunError::Cancelled);
        }
        self.judge(program, input, limits, Some(cancel))
    }

    fn judge(
        &mut self,
        program: &Program,
        input: &[u8],
        limits: &Limits,
        cancel: Option<&Cancel>,
    ) -> Result<Run, RunError> {
        let run = self.execute(&program.request(limits), input, cancel)?;
        let Some(plain) = &program.unsanitized else { return Ok(run) };
        if let Some(line) = sanitizer::failure_to_start(&run.stderr_tail) {
            let program = program.launch.executable.clone().into();
            return Err(RunError::Start { program, reason: line.to_owned() });
        }
        let is_within_limits = run.cpu_time <= limits.cpu_time && run.peak_memory <= limits.memory;
        if run.sanitizer_finding.is_some() || run.ending == Ending::Finished && is_within_limits {
            return Ok(run);
        }
        self.execute(&plain.request(limits), input, cancel)
    }

    pub(crate) fn take_connection(&mut self) -> Result<Connection, RunError> {
        Ok(self.connection.take().map_or_else(Connection::open, Ok)?)
    }

    pub(crate) fn execute(
        &mut self,
        request: &Request,
        input: &[u8],
        cancel: Option<&Cancel>,
    ) -> Result<Run, RunError> {
        let mut connection = self.take_connection()?;
        let result = connection.run(request, input, cancel);
        // After a failure, a process could be left whose usage would be charged to the next run.
        if matches!(result, Ok(_) | Err(RunError::Cancelled)) {
            self.connection = Some(connection);
        }
        result
    }
}
