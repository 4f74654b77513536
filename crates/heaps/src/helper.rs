//! A second thread that works ahead of the solver. It finds the Grundy values of the splits in
//! which one part is a large rare heap. [`crate::splitting`] explains *total*, *list* and *rare*.
//!
//! If the rare part of a split is large, the other part is well below the total, and was solved
//! long ago. So such splits can be listed for totals that the solver has not reached. The solver
//! never waits for the thread: it lists by itself whatever is not ready.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::marks::{self, ROWS, Rows};
use crate::splits::SplitPart;
use crate::values::Cell;

/// How many consecutive totals (numbers of counters to split in two) one job of the thread covers.
/// A job is sent when the solver reaches the totals of the job before it.
const TOTALS: usize = 256;
/// The sizes of the rare parts that a job may cover. With a smaller part, the other part of the
/// split might not be solved yet when the job is sent. The upper limit keeps the job's copy of the
/// values short.
const PARTS: Range<usize> = 2 * TOTALS..1 << 16;
/// A job with fewer rare parts is not sent. Listing them takes less time than waking a thread.
const FEWEST_PARTS: usize = 128;

/// Whether a second thread is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Help {
    None,
    IfReady,
    /// The solver waits for each job. Tests use this, so that what they cover does not depend on
    /// timing.
    Awaited,
}

struct Job {
    /// Its place among the jobs sent.
    number: usize,
    first_total: usize,
    /// Every rare heap in `heaps`.
    parts: Vec<SplitPart>,
    heaps: Range<usize>,
    /// A copy of the Grundy values from heap `first_total - heaps.end` on, for the other part of
    /// each split.
    others: Vec<u16>,
    /// The result: for each total from `first_total` on, a bit set of the values that its splits
    /// reach.
    sets: Vec<u64>,
}

impl Job {
    fn run(&mut self, rows: &mut Rows) {
        let words = self.sets.len() / TOTALS;
        for (batch, sets) in self.sets.chunks_mut(ROWS * words).enumerate() {
            for part in &self.parts {
                rows.mark(part.value, &self.others[self.heaps.end + batch * ROWS - part.heap..]);
            }
            for (row, set) in sets.chunks_mut(words).enumerate() {
                marks::drain(rows.row(row), set);
            }
        }
    }
}

pub(crate) struct Helper {
    help: Help,
    /// The thread starts with the first job, and ends when these are dropped.
    thread: Option<(Sender<Job>, Receiver<Job>)>,
    sent: usize,
    received: usize,
    /// The number of the first job that is still valid. Earlier ones were made for another set of
    /// rare parts.
    first_valid: usize,
    done: Option<Job>,
}

impl Helper {
    pub(crate) fn new(help: Help) -> Self {
        // Counting the cores reads files, so it is done only here, once a game needs a `Helper`.
        let is_alone = || !std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        let help = if help == Help::IfReady && is_alone() { Help::None } else { help };
        Self { help, thread: None, sent: 0, received: 0, first_valid: 0, done: None }
    }

    pub(crate) fn forget(&mut self) {
        (self.first_valid, self.done) = (self.sent, None);
    }

    /// Sends the thread its next job, if one is due when the solver reaches `total`. `rare` must
    /// hold every rare heap below `total / 2`.
    pub(crate) fn plan<T: Cell>(
        &mut self,
        cells: &[T],
        total: usize,
        rare: &[SplitPart],
        words: usize,
    ) {
        // A thread that has fallen behind would only finish more jobs too late.
        if !total.is_multiple_of(TOTALS) || self.help == Help::None || self.sent > self.received + 1
        {
            return;
        }
        let place = |heap: usize| rare.partition_point(|part| part.heap < heap);
        let parts = rare.get(place(PARTS.start)..place(PARTS.end.min(total / 2))).unwrap_or(&[]);
        let Some(last) = parts.last().filter(|_| parts.len() >= FEWEST_PARTS) else { return };
        let (first_total, heaps) = (total + TOTALS, PARTS.start..last.heap + 1);
        let others = &cells[first_total - heaps.end..total];
        let job = Job {
            number: self.sent,
            first_total,
            parts: parts.to_vec(),
            heaps,
            others: others.iter().map(|cell| cell.index() as u16).collect(),
            sets: vec![0; TOTALS * words],
        };
        if self.thread.get_or_insert_with(start).0.send(job).is_ok() {
            self.sent += 1;
        } else {
            self.help = Help::None;
        }
    }

    /// Copies into `sets` what the thread has listed for the [`ROWS`] totals from `total` on.
    /// Returns the range of rare parts that the thread has covered, so that the caller can skip
    /// them. The range is empty if no job is ready.
    pub(crate) fn listed(&mut self, total: usize, sets: &mut [u64]) -> Range<usize> {
        while self.done.as_ref().is_none_or(|job| job.first_total + TOTALS <= total) {
            let Some(job) = self.receive() else { break };
            self.done = (job.number >= self.first_valid).then_some(job);
        }
        match &self.done {
            Some(job) if (job.first_total..job.first_total + TOTALS).contains(&total) => {
                let start = (total - job.first_total) / ROWS * sets.len();
                sets.copy_from_slice(&job.sets[start..start + sets.len()]);
                job.heaps.clone()
            }
            _ => {
                sets.fill(0);
                PARTS.start..PARTS.start
            }
        }
    }

    fn receive(&mut self) -> Option<Job> {
        let (_, replies) = self.thread.as_ref().filter(|_| self.received < self.sent)?;
        let job = match self.help {
            Help::Awaited => replies.recv().ok()?,
            _ => replies.try_recv().ok()?,
        };
        self.received += 1;
        Some(job)
    }
}

fn start() -> (Sender<Job>, Receiver<Job>) {
    let ((jobs, inbox), (outbox, replies)) = (channel::<Job>(), channel());
    // If no thread can be had, the first job cannot be sent and the solver goes on alone.
    let _ = std::thread::Builder::new().spawn(move || {
        let mut rows = Rows::new();
        for mut job in inbox {
            job.run(&mut rows);
            let _ = outbox.send(job);
        }
    });
    (jobs, replies)
}
