//! One look at the processes of a run.

use std::time::Duration;

/// What the living processes of a run are using.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) cpu_time: Duration,
    pub(super) memory: u64,
    /// Whether any thread is on a processor or waiting for one.
    pub(super) runnable: bool,
}
