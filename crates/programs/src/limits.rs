//! What a run may use.

use std::time::Duration;

pub(crate) const MIB: u64 = 1 << 20;

/// What a run may use, its child processes included. Start from the default and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time; 2 s by default. A program may also sleep or block for this long plus one second.
    pub cpu_time: Duration,
    /// Bytes of resident memory, and the size of the stack; 256 MiB by default.
    pub memory: u64,
    /// Bytes of standard output; 64 MiB by default.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu_time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB }
    }
}
