//! Periods: finding one that the values suggest, and deciding whether they prove it.
//!
//! Write G for the values, t for the most that a move takes, and suppose G(n + p) = G(n) for every
//! n from s on that has been computed. That goes on for ever in these cases:
//!
//! - **A subtraction game, if it holds for s <= n < s + t.** From heap t on every move is legal, so
//!   each value is one fixed function of the t before it.
//! - **An octal game, if s >= 1 and it holds for s <= n < 2s + p + t** (Guy and Smith). For a later
//!   n, a move from n + p leaves at least 2s + 2p counters, so its larger heap has at least s + p.
//!   Take p from that heap: by induction it keeps its value, and as s >= 1 it stays a heap, so this
//!   is a move of the same kind from n. Adding p to the larger heap maps the moves back. The argument
//!   allows moves that take nothing, so it covers a leading 4.

use std::fmt;

use crate::rule::{Rule, RuleKind};
use crate::values::{Cell, CellTable, with_cells};

/// How a period was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PeriodProof {
    /// The periodicity theorem of Guy and Smith, for octal games.
    GuySmith,
    /// In a subtraction game whose largest amount is t, some t consecutive values occurred twice.
    RepeatedWindow,
}

impl fmt::Display for PeriodProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GuySmith => "the Guy-Smith theorem",
            Self::RepeatedWindow => "a repeated window",
        })
    }
}

/// A proved period, and with it the value of every heap.
#[derive(Clone, Debug)]
pub struct Period {
    cycle: Cycle,
    computed: usize,
    /// The values up to the end of the first period.
    table: CellTable,
}

impl Period {
    pub(crate) fn new(cycle: Cycle, mut table: CellTable) -> Self {
        let computed = table.len();
        table.shrink_to(cycle.preperiod + cycle.period);
        Self { cycle, computed, table }
    }

    /// The first heap from which the values repeat, counted from heap 0.
    pub fn preperiod(&self) -> u64 {
        self.cycle.preperiod as u64
    }

    /// The least p such that G(n + p) = G(n) for every n from the preperiod on.
    pub fn period(&self) -> u64 {
        self.cycle.period as u64
    }

    /// What proves it.
    pub fn proof(&self) -> PeriodProof {
        self.cycle.proof
    }

    /// How many heaps were computed, from heap 0. It may be more than the proof needs.
    pub fn computed(&self) -> u64 {
        self.computed as u64
    }

    /// The Grundy value of any heap. O(1).
    pub fn value_at(&self, heap: u64) -> u32 {
        let first_like_it = match heap.checked_sub(self.preperiod()) {
            Some(beyond) => self.preperiod() + beyond % self.period(),
            None => heap,
        };
        self.table.at(first_like_it as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub(crate) preperiod: usize,
    pub(crate) period: usize,
    proof: PeriodProof,
}

/// The theorem that applies to a rule.
#[derive(Clone, Copy)]
pub(crate) struct Theorem {
    proof: PeriodProof,
    most_taken: usize,
}

/// What a table of values shows.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Sighting {
    Proved(Cycle),
    /// No proof yet. Look again when there are this many heaps, which is more than now.
    LookAgainAt(usize),
}

impl Theorem {
    pub(crate) fn for_rule(rule: &Rule) -> Option<Self> {
        match &rule.0 {
            RuleKind::Octal(digits) => {
                Some(Self { proof: PeriodProof::GuySmith, most_taken: digits.len() - 1 })
            }
            RuleKind::Subtraction(amounts) => {
                Some(Self { proof: PeriodProof::RepeatedWindow, most_taken: *amounts.last()? })
            }
            RuleKind::Grundy => None,
        }
    }

    /// How many heaps, from heap 0, must agree with a period to prove it.
    fn heaps_needed(self, preperiod: usize, period: usize) -> usize {
        match self.proof {
            PeriodProof::GuySmith => 2 * (preperiod.max(1) + period) + self.most_taken,
            PeriodProof::RepeatedWindow => preperiod + period + self.most_taken,
        }
    }

    /// Looks for a proved period in time linear in the table.
    ///
    /// The only candidate tried is the least shift at which the tail of the table occurred before.
    /// If it is proved, it is the least period: a smaller period would divide it and start at the
    /// same heap, so the tail would have occurred at that smaller shift too.
    pub(crate) fn examine(self, table: &CellTable) -> Sighting {
        let heaps = table.len();
        let later = (heaps + heaps / 2).max(self.most_taken + 32).max(heaps + 1);
        let tail = match self.proof {
            // A proof needs about the last half of the table to repeat. Matching only the last
            // quarter finds the candidate period early, so that no more heaps are computed than its
            // proof needs.
            PeriodProof::GuySmith => heaps / 4 + 1,
            PeriodProof::RepeatedWindow => self.most_taken,
        };
        let Some(period) = with_cells!(table, cells => least_recurrence(cells, tail)) else {
            return Sighting::LookAgainAt(later);
        };
        let preperiod = with_cells!(table, cells => repeats_from(cells, period));
        match self.heaps_needed(preperiod, period) {
            needed if needed <= heaps => {
                Sighting::Proved(Cycle { preperiod, period, proof: self.proof })
            }
            // Grow by at least 1/64, or a series of false candidates would cause many full scans.
            needed => Sighting::LookAgainAt(needed.max(heaps + heaps / 64).min(later)),
        }
    }
}

/// The least heap from which all of `cells` agree with `period`.
fn repeats_from<T: Cell>(cells: &[T], period: usize) -> usize {
    cells.iter().zip(&cells[period..]).rposition(|(a, b)| a != b).map_or(0, |last| last + 1)
}

/// The least shift at which the last `len` cells occur earlier. A rolling hash (Rabin and Karp)
/// picks the shifts to compare.
fn least_recurrence<T: Cell>(cells: &[T], len: usize) -> Option<usize> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let start = cells.len().checked_sub(len)?;
    let tail = &cells[start..];
    let number = |cell: T| cell.index() as u64;
    let (wanted, top) = tail.iter().rfold((0_u64, 1_u64), |(hash, power), &cell| {
        (hash.wrapping_mul(BASE).wrapping_add(number(cell)), power.wrapping_mul(BASE))
    });
    let mut hash = wanted;
    for at in (0..start).rev() {
        let change = number(cells[at]).wrapping_sub(number(cells[at + len]).wrapping_mul(top));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        if hash == wanted && cells[at..at + len] == *tail {
            return Some(start - at);
        }
    }
    None
}
