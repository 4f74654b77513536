//! Runs children, one at a time.

use std::io;
use std::path::PathBuf;

use crate::connection::Connection;
use crate::protocol::{Mode, Request};
use crate::{Cancel, Launch, Limits, Run, RunError};

/// Runs children one at a time, in a scratch folder of its own. Make one per thread and keep it:
/// its first run starts a supervisor, which takes as long as a few runs. Dropping it removes the
/// folder.
#[derive(Debug, Default)]
pub struct Runner {
    /// Empty before the first run and after a failure.
    pub(crate) connection: Option<Connection>,
    cancel: Option<Cancel>,
}

impl Runner {
    /// A runner that has started nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A runner whose [`run`](Self::run) ends at once with [`RunError::Cancelled`] when `cancel` is
    /// cancelled.
    pub fn cancelled_by(cancel: Cancel) -> Self {
        Self { connection: None, cancel: Some(cancel) }
    }

    /// Runs `launch` on `input`. When this returns, none of the child's processes is left.
    pub fn run(&mut self, launch: &Launch, input: &[u8], limits: &Limits) -> Result<Run, RunError> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(RunError::Cancelled);
        }
        let mut connection = self.take_connection()?;
        let request = Request { launch: launch.clone(), limits: *limits, mode: Mode::Batch };
        let result = connection.run(&request, input, self.cancel.as_ref());
        // After an error, drop the supervisor. It may still have a process of this run, whose time
        // and memory would be charged to the next run.
        if matches!(result, Ok(_) | Err(RunError::Cancelled)) {
            self.connection = Some(connection);
        }
        result
    }

    /// The scratch folder, as the last run left it.
    pub fn scratch(&self) -> Option<PathBuf> {
        self.connection.as_ref().map(Connection::scratch)
    }

    pub(crate) fn take_connection(&mut self) -> io::Result<Connection> {
        self.connection.take().map_or_else(Connection::open, Ok)
    }
}
