//! How much a search may spend.

use std::time::{Duration, Instant};

use crate::SearchError;

/// The clock and the memory are read once in this many steps.
const STEPS_PER_CHECK: u64 = 4096;
/// [`Meter::reserve`] allows any allocation smaller than this. The next regular check of the memory
/// will count it.
const SMALL_BYTES: usize = 1 << 20;

/// Limits on a search. The default allows 1 GiB, and any time and number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    steps: u64,
    bytes: usize,
    time: Option<Duration>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: u64::MAX, bytes: 1 << 30, time: None }
    }
}

impl Budget {
    /// Limits the steps, each about one move tried. Unlike time, they are the same on every run.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Limits the memory of tables and stacks.
    pub fn bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Limits the wall-clock time.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// A meter that counts work against these limits. The clock starts at this call.
    pub fn meter(self) -> Meter {
        Meter {
            spent: 0,
            next_check: STEPS_PER_CHECK.min(self.steps),
            max_steps: self.steps,
            max_bytes: self.bytes,
            held_back: 0,
            last_held: 0,
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
        }
    }
}

/// A [`Budget`] being spent.
#[derive(Clone, Debug)]
pub struct Meter {
    spent: u64,
    next_check: u64,
    max_steps: u64,
    max_bytes: usize,
    /// Memory that other tables hold, and that counts against `max_bytes` too.
    held_back: usize,
    /// All the memory that was held at the last check that passed.
    last_held: usize,
    deadline: Option<Instant>,
}

impl Meter {
    /// Spends `steps`. Now and then it asks `bytes_held` for the memory in use.
    #[inline]
    pub fn spend(
        &mut self,
        steps: u64,
        bytes_held: impl FnOnce() -> usize,
    ) -> Result<(), SearchError> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent <= self.next_check { Ok(()) } else { self.check(bytes_held()) }
    }

    /// Checks every limit now.
    #[cold]
    pub fn check(&mut self, bytes_held: usize) -> Result<(), SearchError> {
        if self.spent > self.max_steps {
            Err(SearchError::OutOfSteps)
        } else if bytes_held.saturating_add(self.held_back) > self.max_bytes {
            Err(SearchError::OutOfMemory)
        } else if self.time_left().is_some_and(|left| left.is_zero()) {
            Err(SearchError::OutOfTime)
        } else {
            self.next_check = self.spent.saturating_add(STEPS_PER_CHECK).min(self.max_steps);
            self.last_held = bytes_held + self.held_back;
            Ok(())
        }
    }

    /// Fails unless `bytes` more would fit the budget. A table calls this before it allocates.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<(), SearchError> {
        let fits = bytes < SMALL_BYTES || self.last_held.saturating_add(bytes) <= self.max_bytes;
        if fits { Ok(()) } else { Err(SearchError::OutOfMemory) }
    }

    /// The steps spent so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The steps that remain.
    pub fn steps_left(&self) -> u64 {
        self.max_steps.saturating_sub(self.spent)
    }

    /// The limit on memory.
    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    /// Counts `bytes` as in use at every check from now on, for memory that other tables hold under
    /// the same budget. Returns the previous figure.
    pub fn hold_back(&mut self, bytes: usize) -> usize {
        std::mem::replace(&mut self.held_back, bytes)
    }

    /// Runs `work` while `bytes` more count as in use elsewhere: see [`Self::hold_back`].
    #[inline]
    pub fn beside<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.hold_back(self.held_back + bytes);
        let result = work(self);
        self.held_back = before;
        result
    }

    /// The limit on memory, less what is [held back](Self::hold_back).
    pub fn bytes_left(&self) -> usize {
        self.max_bytes.saturating_sub(self.held_back)
    }

    /// The time that remains, if it is limited.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Moves the deadline on by `time`, which went to something other than the search.
    pub fn extend(&mut self, time: Duration) {
        self.deadline = self.deadline.and_then(|deadline| deadline.checked_add(time));
    }

    /// Runs `work` with at most `steps` of the steps that remain.
    pub fn lend<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let max_steps = self.max_steps;
        self.max_steps = max_steps.min(self.spent.saturating_add(steps));
        self.next_check = self.next_check.min(self.max_steps);
        let result = work(self);
        self.max_steps = max_steps;
        result
    }
}

/// The steps that one move costs. A move copies its position, so it costs more if the position owns
/// many `heap_bytes`.
#[inline]
pub(crate) fn move_cost(heap_bytes: usize) -> u64 {
    1 + heap_bytes as u64 / 32
}

/// The memory charged for a hash table: twice its allocation, since growing needs a second array.
pub(crate) fn table_bytes(allocation: usize) -> usize {
    2 * allocation
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_limited_exactly() {
        for limit in [0, 10, 10_000] {
            let mut meter = Budget::default().steps(limit).meter();
            assert!((0..limit).all(|_| meter.spend(1, || 0).is_ok()));
            assert_eq!((meter.spent(), meter.check(0)), (limit, Ok(())));
            assert_eq!(meter.spend(1, || 0), Err(SearchError::OutOfSteps));
        }
    }

    #[test]
    fn memory_is_limited_exactly() {
        let mut meter = Budget::default().bytes(100).meter();
        assert_eq!(meter.max_bytes(), 100);
        assert_eq!(
            [100, 101].map(|held| meter.check(held)),
            [Ok(()), Err(SearchError::OutOfMemory)]
        );
    }

    #[test]
    fn memory_held_by_others_counts_too() {
        let mut meter = Budget::default().bytes(100).meter();
        assert_eq!((meter.hold_back(60), meter.bytes_left()), (0, 40));
        assert_eq!([40, 41].map(|held| meter.check(held)), [Ok(()), Err(SearchError::OutOfMemory)]);
        assert_eq!((meter.hold_back(0), meter.check(100)), (60, Ok(())));
    }

    #[test]
    fn memory_is_read_only_now_and_then() {
        let (mut meter, mut reads) = (Budget::default().meter(), 0);
        for _ in 0..3 * STEPS_PER_CHECK {
            let read = || {
                reads += 1;
                0
            };
            meter.spend(1, read).unwrap();
        }
        assert_eq!(reads, 2);
    }

    #[test]
    fn the_default_limits_only_memory() {
        let mut meter = Budget::default().meter();
        assert_eq!((meter.max_bytes(), meter.time_left()), (1024 * 1024 * 1024, None));
        assert_eq!([u64::MAX; 2].map(|steps| meter.spend(steps, || 0)), [Ok(()); 2]);
    }

    #[test]
    fn time_is_limited() {
        let check = |time| Budget::default().time(time).meter().check(0);
        assert_eq!(check(Duration::ZERO), Err(SearchError::OutOfTime));
        assert_eq!(check(Duration::from_secs(1 << 20)), Ok(()));
        assert_eq!(check(Duration::MAX), Ok(()));
        let mut extended = Budget::default().time(Duration::ZERO).meter();
        extended.extend(Duration::from_secs(1 << 20));
        assert_eq!(extended.check(0), Ok(()));
    }

    #[test]
    fn lent_steps_come_out_of_the_whole() {
        let spend_all =
            |meter: &mut Meter| (0..99).take_while(|_| meter.spend(1, || 0).is_ok()).count();
        let mut meter = Budget::default().steps(10).meter();
        assert_eq!(meter.lend(3, spend_all), 3);
        // The step that was refused counts too.
        assert_eq!(meter.lend(50, spend_all), 6);
    }

    #[test]
    fn large_positions_and_hash_tables_cost_more() {
        assert_eq!([0, 31, 32, 320].map(move_cost), [1, 1, 2, 11]);
        assert_eq!(table_bytes(100), 200);
    }
}
