//! Growing random cases until search becomes too slow, with no tuning.
//!
//! What makes a search slow differs from game to game, so several ladders each grow one thing.

use boyi_cases::{Dice, Scale};

/// After an overrun, this many cases must succeed before the size grows again.
const CALM: u32 = 48;
/// A ladder that overruns this often at its first rung leads nowhere.
const HOPELESS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Growth {
    /// Large numbers in short sequences.
    Values,
    /// Long sequences of small numbers.
    Lengths,
    Both,
    /// Long sequences of any numbers, for games whose search does not depend on them.
    LengthsOfAnyValues,
    /// The size given to the game's own generator.
    Generator,
}

#[derive(Debug)]
pub(super) struct Ladder {
    pub(super) growth: Growth,
    pub(super) size: u64,
    /// The steps spent on this ladder; the one that has spent least goes next.
    pub(super) spent: u64,
    pub(super) successes: u64,
    has_overrun: bool,
    calm: u32,
    first_rung_overruns: u32,
}

impl Ladder {
    pub(super) fn new(growth: Growth) -> Self {
        Self {
            growth,
            size: 1,
            spent: 0,
            successes: 0,
            has_overrun: false,
            calm: 0,
            first_rung_overruns: 0,
        }
    }

    /// A new ladder in the place of this one.
    pub(super) fn turned_to(&self, growth: Growth) -> Self {
        Self { spent: self.spent, ..Self::new(growth) }
    }

    pub(super) fn scale(&self, dice: &mut Dice) -> Scale {
        let size = u128::from(self.size);
        let scale = match self.growth {
            Growth::Values => Scale::lengths(dice.pick(&[1, 2, 0])).values(size),
            Growth::Lengths => Scale::lengths(size).values(dice.pick(&[1, 2, 3])),
            Growth::Both | Growth::Generator => Scale::lengths(1 + size.isqrt()).values(size),
            Growth::LengthsOfAnyValues => Scale::lengths(size),
        };
        if dice.one_in(2) { scale.longest() } else { scale }
    }

    pub(super) fn succeeded(&mut self) {
        self.successes += 1;
        self.calm += 1;
        if !self.has_overrun && self.calm >= 3 {
            (self.size, self.calm) = (self.size.saturating_add(1 + self.size / 4), 0);
        } else if self.calm >= CALM {
            (self.size, self.calm) = (self.size.saturating_add(1 + self.size / 8), 0);
        }
        self.size = self.size.min(1 << 60);
    }

    /// Whether values have grown so far that search cannot depend on them.
    pub(super) fn has_outgrown_values(&self) -> bool {
        self.growth == Growth::Values && !self.has_overrun && self.size > 1 << 24
    }

    pub(super) fn overran(&mut self) {
        self.first_rung_overruns += u32::from(self.size <= 2);
        (self.size, self.calm, self.has_overrun) = ((self.size / 3 * 2).max(1), 0, true);
    }

    /// No legal case came of this size. Until one has, the size may be too small; after, too large.
    pub(super) fn missed(&mut self) {
        self.size =
            if self.successes == 0 { (self.size + 1).min(64) } else { self.size - self.size / 8 };
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.first_rung_overruns >= HOPELESS
    }
}
