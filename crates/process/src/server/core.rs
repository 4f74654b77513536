//! Keeps a server on the same processor core as the thread that feeds it.
//!
//! The two take turns, so one core is enough. Waking a process on another core costs more than a
//! small run does: on one core, a hunt compares about a third more cases.

use crate::connection::Connection;
use crate::system::{self, HeldOnCore};

/// While another core is idle, the system moves the thread there after every run. So a thread that
/// has been moved is held on its new core for this many runs. Holding it costs about 4 µs a run.
const HELD_RUNS: u32 = 128;

#[derive(Debug, Default)]
pub(super) struct SharedCore {
    /// The core to which the server is tied.
    core: Option<usize>,
    held_runs_left: u32,
}

impl SharedCore {
    /// Brings the server behind `connection` to the calling thread's core, for one run. The thread
    /// may be held there until the result is dropped. It must start no child meanwhile, since that
    /// would be tied to the core too.
    pub(super) fn join(&mut self, connection: &Connection) -> Option<HeldOnCore> {
        let core = system::present_core()?;
        if self.core.replace(core) != Some(core) {
            system::tie_descendants(connection.supervisor()?, core);
            self.held_runs_left = HELD_RUNS;
        }
        self.held_runs_left = self.held_runs_left.checked_sub(1)?;
        HeldOnCore::new(core)
    }
}
