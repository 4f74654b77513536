//! Keeps a server on the same processor core as the thread that feeds it.
//!
//! The two take turns, so one core is enough. Waking a process on another core costs more than a
//! small run does: on one core, a hunt compares about a third more cases.

use crate::connection::Connection;
use crate::system::{self, HeldOnCore};

/// For one run in this many the thread is left free, so that the system can move it to a core that
/// is idle. The server then follows it.
const RUNS_PER_FREE_RUN: u64 = 64;

/// The core to which a server is tied, if any.
#[derive(Debug, Default)]
pub(super) struct SharedCore(Option<usize>);

impl SharedCore {
    /// Brings the server behind `connection` to the calling thread's core, for its run number
    /// `run`. The thread stays there until the result is dropped. It must start no child meanwhile,
    /// since that would be tied to the core too.
    pub(super) fn join(&mut self, connection: &Connection, run: u64) -> Option<HeldOnCore> {
        let held = (!run.is_multiple_of(RUNS_PER_FREE_RUN)).then(HeldOnCore::here)??;
        if self.0.replace(held.core) != Some(held.core) {
            system::tie_descendants(connection.supervisor()?, held.core);
        }
        Some(held)
    }
}
