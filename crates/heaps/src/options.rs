//! Budgets, progress reports and the choice of instructions.

use std::time::Duration;

use crate::helper::Help;
use crate::instructions::Instructions;

/// How a computation runs. By default it has no time limit and 2 GiB of memory.
///
/// ```
/// use std::time::Duration;
/// let report = |heaps| eprintln!("{heaps} heaps");
/// let options = boyi_heaps::Options::new().time(Duration::from_secs(10)).progress(&report);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Options<'a> {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(crate) progress: Option<&'a (dyn Fn(u64) + Sync)>,
    pub(crate) instructions: Instructions,
    /// The solver evaluates every split whose smaller part is below some size, and this caps that
    /// size. Only tests lower it, so that small heaps exercise the shortcuts that large heaps need.
    pub(crate) most_listed: usize,
    pub(crate) help: Help,
}

impl<'a> Options<'a> {
    /// The defaults.
    pub fn new() -> Self {
        let instructions = Instructions::widest();
        Self {
            time: Duration::MAX,
            memory: 2 << 30,
            progress: None,
            instructions,
            most_listed: usize::MAX,
            help: Help::IfReady,
        }
    }

    /// Gives up after about this long. Many octal games have no known period, so set this before
    /// asking for one.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Limits the table of values, which takes 1, 2 or 4 bytes a heap as its largest value demands.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Calls `report` with the number of heaps computed so far, at most ten times a second.
    pub fn progress(self, report: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Uses no AVX2 or AVX-512, even where the processor has them. The values are the same.
    pub fn portable(self) -> Self {
        Self { instructions: Instructions::PORTABLE, ..self }
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}
