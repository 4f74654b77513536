//! The numbers that steer warm reruns.

use std::num::NonZero;
use std::thread;
use std::time::Duration;

use boyi_process::{Limits, Server};

use super::ServerKind;

/// How often a warm run is compared with a fresh one, and how often a server is replaced. Both need
/// a new process, so they are rarer for a language that starts slowly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// This many runs at the start are checked against fresh ones. Later, each run whose number is
    /// a power of 4 is checked.
    checked_first: u64,
    /// One run in this many is checked too, which costs about a tenth of a hunt's time.
    checked_every: u64,
    /// A server is replaced after this many runs, to get new random addresses and to free leaked
    /// memory.
    server_life: u64,
}

impl Pace {
    pub(super) fn of(kind: &ServerKind) -> Self {
        let (checked_first, checked_every, server_life) = match kind {
            ServerKind::Native => (16, 512, 1024),
            ServerKind::Python => (4, 2048, 8192),
            ServerKind::Jvm { .. } => (2, 16_384, 262_144),
        };
        Self { checked_first, checked_every, server_life }
    }

    /// Whether `server` is due to be replaced.
    pub(super) fn is_old(self, server: &Server) -> bool {
        server.runs() >= if server.sees_hash_seed() { SEEDED_SERVER_LIFE } else { self.server_life }
    }

    /// Whether the warm run with this `number`, counted from 1, is repeated in a fresh process.
    pub(super) fn is_checked(self, number: u64) -> bool {
        let is_power_of_four = number.is_power_of_two() && number.ilog2().is_multiple_of(2);
        number <= self.checked_first
            || is_power_of_four
            || number.is_multiple_of(self.checked_every)
    }
}

/// A server is replaced after this many runs if its program may depend on Python's hash seed, which
/// is fixed per server. A hunt then sees about a third as many seeds as with fresh processes alone.
const SEEDED_SERVER_LIFE: u64 = 256;

/// A miss is a warm run that had to be repeated in a fresh process, or that cost a new server. Warm
/// runs are given up once the misses exceed `FREE_MISSES + runs / RUNS_PER_MISS`.
pub(super) const FREE_MISSES: u64 = 3;
/// One miss in this many runs is tolerated. A miss costs a fresh run, and often a new server, which
/// takes as long as about ten fresh runs.
pub(super) const RUNS_PER_MISS: u64 = 16;

/// After a slow input, this many inputs go straight to a fresh process. Slow inputs come in groups,
/// as when a time-out is shrunk.
pub(super) const FRESH_AFTER_SLOW: u32 = 4;

/// After a warm interactive run has hung, this many go straight to a fresh process. Waiting for a
/// hung run costs far more than starting a process.
pub(super) const FRESH_DIALOGUES_AFTER_LOSS: u32 = 1000;

/// Once fresh runs have confirmed this many crashes of warm runs, later warm crashes are not run
/// again one by one. Shrinking a crash then needs no fresh process at each step.
pub(super) const CHECKED_CRASHES: u32 = 2;

/// How much of the limits a warm run may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    /// A warm run counts only if it ends within this wall-clock time. The time is short enough that
    /// the run met the CPU limit even if it used every core, and that a slower fresh run would meet
    /// the limit too.
    pub(super) time: Duration,
    /// A warm run is stopped after this time. It is longer than `time`, since stopping a run kills
    /// the server too.
    pub(super) patience: Duration,
    /// A warm run counts only below this much memory. There is a margin because a forked process is
    /// not charged for library pages until it touches them.
    pub(super) memory: u64,
}

impl Margins {
    pub(super) fn of(limits: &Limits) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get) as u32;
        Self {
            time: limits.cpu_time / cores.max(4),
            patience: limits.cpu_time / 2,
            memory: limits.memory / 4 * 3,
        }
    }
}
