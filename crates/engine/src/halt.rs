//! Deadlines for long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A deadline that another thread can bring forward. [`call`](Self::call) on one clone makes all
/// the clones due.
#[derive(Clone, Debug, Default)]
pub struct Halt {
    deadline: Option<Instant>,
    is_called: Arc<AtomicBool>,
}

impl Halt {
    /// Due at `deadline`. With no deadline, it is due only after [`call`](Self::call).
    pub fn at(deadline: Option<Instant>) -> Self {
        Self { deadline, is_called: Arc::default() }
    }

    /// Due once `time` has passed from now.
    pub fn after(time: Duration) -> Self {
        Self::at(Instant::now().checked_add(time))
    }

    /// A halt that is due when this one is, or once `time` has passed from now. Calling
    /// [`call`](Self::call) on either makes both due.
    pub fn or_after(&self, time: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        Self { deadline, is_called: Arc::clone(&self.is_called) }
    }

    /// Makes it due now.
    pub fn call(&self) {
        self.is_called.store(true, Relaxed);
    }

    /// Whether the work must end.
    pub fn is_due(&self) -> bool {
        self.time_left().is_some_and(|left| left.is_zero())
    }

    /// The time until it is due; `None` if it has no deadline and has not been called.
    pub fn time_left(&self) -> Option<Duration> {
        if self.is_called.load(Relaxed) {
            return Some(Duration::ZERO);
        }
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}
