//! Sources of cases. Each kind is a file in this folder; `plan/lanes.rs` says which run uses which.
//!
//! A source only proposes cases that the format allows, and hears what became of each. It never runs
//! the rules, so it needs no session and no clock.

pub(crate) mod constants;
pub(crate) mod drawn;
pub(crate) mod edges;
pub(crate) mod fuzzed;
pub mod growing;
pub(crate) mod periodic;
pub(crate) mod region;
pub(crate) mod small;
pub mod smallest;

use boyi_cases::{Case, Dice};

use crate::report::Coverage;

/// What a source proposes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Draft {
    /// A case that the format allows. The problem may yet refuse it.
    Case(Case),
    /// A case of this size from the problem's own generator.
    Generated(u64),
    /// This try led to no case.
    Miss,
    /// There are no more.
    End,
}

/// What became of a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It was taken.
    Used,
    /// It gave no legal case, or nothing new.
    Useless,
    /// Its answer was beyond the budget.
    TooHard,
}

/// Yields cases.
pub trait Source: Send {
    /// The next draft.
    fn draw(&mut self, dice: &mut Dice) -> Draft;

    /// Hears what became of the last draft, and that it took `steps` where `allowed` were.
    fn hear(&mut self, _fate: Fate, _steps: u64, _allowed: u64) {}

    /// Takes back the last case, to yield it again if the source promises every case.
    fn put_back(&mut self, _case: Case) {}

    /// Starts an input, and says how many of at most `most` cases it is to hold.
    fn begin_input(&mut self, _dice: &mut Dice, most: usize) -> usize {
        most
    }

    /// How far the source has come, for one that claims to leave nothing out.
    fn mark(&self) -> u128 {
        0
    }

    /// Hears that some case after `mark` was not compared after all.
    fn lose(&mut self, _mark: u128) {}

    /// Whether it has yielded every legal case, and none was lost.
    fn covers_everything(&self) -> bool {
        false
    }

    /// Says more of its `parts` of a report than their name does.
    fn describe(&self, _parts: &mut [Coverage]) {}
}
