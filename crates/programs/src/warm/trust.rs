//! Which [`Way`] of rerunning a program is still trusted, and why the faster ones were given up.

use boyi_process::Way;

use super::tuning::{FREE_MISSES, RUNS_PER_MISS};

/// Why a [`Way`] of rerunning the program is given up for a slower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    /// A fresh run printed something else, or ended differently.
    Differed,
    /// The program does something that cannot be undone within a process.
    Unsupported,
    /// Too many runs came near a limit, or left their server unable to go on.
    NoGain,
    NoServer,
}

#[derive(Debug)]
pub(super) struct Trust {
    pub(super) way: Way,
    /// Whether the server can fork, which the JVM cannot. If not, giving up [`Way::Rewind`] leads
    /// straight to fresh processes.
    can_fork: bool,
    /// How many warm runs there have been, and how many of them saved no time (see `count_miss`).
    /// Both go back to 0 whenever a way is given up.
    runs: u64,
    misses: u64,
    pub(super) notes: Vec<String>,
}

impl Trust {
    pub(super) fn new(way: Way, can_fork: bool) -> Self {
        Self { way, can_fork, runs: 0, misses: 0, notes: Vec::new() }
    }

    /// Gives the next run its number, from 1.
    pub(super) fn count_run(&mut self) -> u64 {
        self.runs += 1;
        self.runs
    }

    /// Counts a warm rerun that saved no time, although the program ended well: it had to be
    /// repeated in a fresh process, or its server had to be replaced. After too many of these,
    /// `way` is given up.
    pub(super) fn count_miss(&mut self, way: Way) {
        self.misses += 1;
        if self.misses > FREE_MISSES + self.runs / RUNS_PER_MISS {
            self.step_down(way, Doubt::NoGain);
        }
    }

    /// Gives up `way`, unless another thread has done so already.
    pub(super) fn step_down(&mut self, way: Way, doubt: Doubt) {
        if way == Way::Fresh || way > self.way {
            return;
        }
        let may_fork = self.can_fork && matches!(doubt, Doubt::Differed | Doubt::Unsupported);
        let slower = if way == Way::Rewind && may_fork { Way::Fork } else { Way::Fresh };
        let reason = match doubt {
            // The report needs no note: no result was wrong, and forked reruns are still fast.
            Doubt::Unsupported if slower == Way::Fork => None,
            Doubt::Unsupported => Some("the program does something that would outlast a run"),
            Doubt::Differed => Some("a fresh process gave another result"),
            Doubt::NoGain => Some("too many were slow, came near a limit or left a thread running"),
            Doubt::NoServer => Some("the program could not be kept started"),
        };
        let to = if slower == Way::Fork { "a forked" } else { "a fresh" };
        let number = self.runs.max(1);
        self.notes.extend(reason.map(|reason| {
            format!(
                "Warm reruns stepped down to {to} process for each input at rerun {number}: \
                 {reason}."
            )
        }));
        (self.way, self.runs, self.misses) = (slower, 0, 0);
    }
}
