//! The budget of a run. Decisions depend on counted steps alone, so that a seed always gives the
//! same formula. The clock ends a run only where steps prove far slower than they should be.

use std::cell::Cell;
use std::time::Duration;

use boyi_engine::Halt;

/// A step takes about 15 ns, so these steps fill 0.75 s. The rest is a margin for slow machines.
const STEPS_PER_SECOND: f64 = 50e6;
const OPERATIONS_PER_STEP: usize = 4;
/// A run with at least this much time is *ample*: each task gets its full number of steps. A
/// shorter run scales them down.
const AMPLE_SECONDS: f64 = 20.0;

pub(crate) struct Effort<'a> {
    spent: Cell<u64>,
    /// Work stops when this many steps are spent.
    ceiling: Cell<u64>,
    time: Duration,
    pub(crate) halt: &'a Halt,
    progress: &'a dyn Fn(&str),
}

impl<'a> Effort<'a> {
    pub(crate) fn new(time: Duration, halt: &'a Halt, progress: &'a dyn Fn(&str)) -> Self {
        let ceiling = Cell::new((time.as_secs_f64() * STEPS_PER_SECOND) as u64);
        Self { spent: Cell::new(0), ceiling, time, halt, progress }
    }

    /// Counts the steps of a search.
    pub(crate) fn pay(&self, steps: u64) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }

    /// Charges for work on fitting formulas, which is counted in operations, several to a step.
    pub(crate) fn spend(&self, operations: usize) {
        self.pay(operations.div_ceil(OPERATIONS_PER_STEP) as u64);
    }

    /// Spends `operations`, and says whether work may go on.
    pub(crate) fn affords(&self, operations: usize) -> bool {
        self.spend(operations);
        !self.is_over()
    }

    /// Refunds spent steps if need be, so that one more task can run. That task takes `full` steps
    /// in a run of `AMPLE_SECONDS` or more.
    pub(crate) fn make_room_for(&self, full: u64) {
        let allowed = self.ceiling.get();
        self.spent.set(self.spent.get().min(allowed.saturating_sub(self.scaled(full))));
    }

    /// Does `work` as if only `steps` were left, so that one method cannot starve the later ones.
    pub(crate) fn within<T>(&self, steps: u64, work: impl FnOnce() -> T) -> T {
        let outer = self.ceiling.get();
        self.ceiling.set(outer.min(self.spent().saturating_add(steps)));
        let result = work();
        self.ceiling.set(outer);
        result
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    fn scaled(&self, full: u64) -> u64 {
        (full as f64 * (self.time.as_secs_f64() / AMPLE_SECONDS).min(1.0)) as u64
    }

    pub(crate) fn left(&self) -> u64 {
        self.ceiling.get().saturating_sub(self.spent.get())
    }

    pub(crate) fn is_over(&self) -> bool {
        self.left() == 0 || self.halt.is_due()
    }

    /// The steps that a task may use: `full`, scaled down in a run shorter than `AMPLE_SECONDS`,
    /// and at most what is left.
    pub(crate) fn share(&self, full: u64) -> u64 {
        self.scaled(full).min(self.left())
    }

    pub(crate) fn tell(&self, activity: &str) {
        (self.progress)(activity);
    }
}
