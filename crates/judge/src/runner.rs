//! Runs programs, one at a time.

use crate::connection::Connection;
use crate::protocol::Request;
use crate::{Cancel, Limits, Program, Run, RunError};

/// Runs programs one at a time, in a scratch folder of its own. Make one per thread and keep it:
/// making one costs a few runs. Dropping it removes the folder.
#[derive(Debug)]
pub struct Runner {
    /// Empty after a failure, until the next run opens another.
    connection: Option<Connection>,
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
        self.execute(&program.request(limits), input, None)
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
        self.execute(&program.request(limits), input, Some(cancel))
    }

    pub(crate) fn execute(
        &mut self,
        request: &Request,
        input: &[u8],
        cancel: Option<&Cancel>,
    ) -> Result<Run, RunError> {
        let mut connection = self.connection.take().map_or_else(Connection::open, Ok)?;
        let result = connection.run(request, input, cancel);
        // After a failure, a process could be left whose usage would be charged to the next run.
        if matches!(result, Ok(_) | Err(RunError::Cancelled)) {
            self.connection = Some(connection);
        }
        result
    }
}
