//! The budget of a run. Decisions depend on steps alone, so that a seed always gives the same
//! formula; the clock counts only where steps prove far slower than they should be.

use std::time::{Duration, Instant};

use boyi_search::{Budget, Meter};

/// A step is some 15 ns. This leaves a quarter of the time for a slow machine.
const STEPS_PER_SECOND: f64 = 50e6;
/// With this much time or more, each task has its full number of steps.
const AMPLE_SECONDS: f64 = 20.0;
/// Steps may be this many times slower than planned, after a start of this part of the time.
const SLACK: f64 = 3.0;
const GRACE: f64 = 0.1;
/// The same for one search.
const CALL_SLACK: f64 = 6.0;
const CALL_GRACE: f64 = 0.002;
/// The part of the time that is left for the report.
const RESERVE: f64 = 0.05;
const LONGEST: Duration = Duration::from_secs(1 << 30);
const MAX_BYTES: usize = 512 << 20;

pub(crate) struct Work<'a> {
    spent: u64,
    allowed: u64,
    time: Duration,
    started: Instant,
    progress: &'a mut dyn FnMut(&str),
}

impl<'a> Work<'a> {
    pub(crate) fn new(time: Duration, progress: &'a mut dyn FnMut(&str)) -> Self {
        let time = time.min(LONGEST);
        let allowed = (time.as_secs_f64() * STEPS_PER_SECOND) as u64;
        Self { spent: 0, allowed, time, started: Instant::now(), progress }
    }

    pub(crate) fn spend(&mut self, steps: usize) {
        self.spent = self.spent.saturating_add(steps as u64);
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.left() == 0 || self.time_left().is_zero()
    }

    fn time_left(&self) -> Duration {
        self.time.mul_f64(1.0 - RESERVE).saturating_sub(self.started.elapsed())
    }

    /// The least that `elapsed` counts for. Rules can be slow in ways that no meter sees, and
    /// without this the first task would take the time of all.
    fn steps_in(&self, elapsed: Duration, grace: f64, slack: f64) -> u64 {
        let time = self.time.as_secs_f64();
        let seconds = (elapsed.as_secs_f64() - grace * time).max(0.0);
        (seconds * STEPS_PER_SECOND / slack / (time / AMPLE_SECONDS).max(1.0)) as u64
    }

    /// The steps for a task that takes `full` when time is ample.
    pub(crate) fn share(&self, full: u64) -> u64 {
        (full as f64 * (self.time.as_secs_f64() / AMPLE_SECONDS).min(1.0)) as u64
    }

    /// Runs `task` on a meter of at most `steps`, and pays for it.
    pub(crate) fn metered<T>(&mut self, steps: u64, task: impl FnOnce(&mut Meter) -> T) -> T {
        let time = self.time_left().min(self.time / 8);
        let steps = steps.min(self.left());
        let mut meter = Budget::default().steps(steps).bytes(MAX_BYTES).time(time).meter();
        let (start, result) = (self.started.elapsed(), task(&mut meter));
        let by_clock = self.steps_in(self.started.elapsed() - start, CALL_GRACE, CALL_SLACK);
        self.spent = self.spent.saturating_add(meter.spent().max(by_clock));
        self.spent = self.spent.max(self.steps_in(self.started.elapsed(), GRACE, SLACK));
        result
    }

    pub(crate) fn tell(&mut self, activity: &str) {
        (self.progress)(activity);
    }
}
