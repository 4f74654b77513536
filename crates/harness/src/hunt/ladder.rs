//! Growing random cases until search becomes too slow, with no tuning.
//!
//! What makes a search slow differs from game to game, so several ladders each grow one thing. Each
//! comes twice: once for many quick cases, and once for a few at the edge of the budget.

use boyi_cases::{Dice, Scale};

/// The steps of a case that is still quick.
const QUICK_STEPS: u64 = 150_000;
/// The cases in a row that must be comfortable before the size grows: at first, and once it has been too much.
const EAGER: u32 = 3;
const WARY: u32 = 12;
/// A ladder that overruns this often at its first rungs leads nowhere.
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
    pub(super) has_succeeded: bool,
    keeps_quick: bool,
    has_been_slow: bool,
    comfortable: u32,
    first_rung_overruns: u32,
}

impl Ladder {
    /// The quick ladder and the far one.
    pub(super) fn pair(growth: Growth) -> [Self; 2] {
        [true, false].map(|keeps_quick| Self {
            growth,
            size: 1,
            spent: 0,
            has_succeeded: false,
            keeps_quick,
            has_been_slow: false,
            comfortable: 0,
            first_rung_overruns: 0,
        })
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

    /// A search took `steps` of the `budget` allowed. Stepping back early spares most overruns.
    pub(super) fn succeeded(&mut self, steps: u64, budget: u64) {
        self.has_succeeded = true;
        self.comfortable += 1;
        if steps > if self.keeps_quick { QUICK_STEPS } else { budget / 4 } {
            self.step_back(self.size.div_ceil(8));
        } else if self.comfortable >= if self.has_been_slow { WARY } else { EAGER } {
            let rise = match (self.has_been_slow, self.growth) {
                (true, _) => 1 + self.size / 8,
                (false, Growth::Values) if steps < QUICK_STEPS / 8 => self.size,
                (false, _) => 1 + self.size / 4,
            };
            (self.size, self.comfortable) = ((self.size + rise).min(1 << 62), 0);
        }
    }

    pub(super) fn overran(&mut self) {
        self.first_rung_overruns += u32::from(self.size <= 2);
        self.step_back(self.size.div_ceil(3));
    }

    fn step_back(&mut self, by: u64) {
        (self.size, self.comfortable, self.has_been_slow) = ((self.size - by).max(1), 0, true);
    }

    /// No legal case came of this size. Until one has, the size may be too small; after, too large.
    pub(super) fn missed(&mut self) {
        self.size =
            if self.has_succeeded { self.size - self.size / 8 } else { (self.size + 1).min(64) };
    }

    /// Once values have grown so far that search cannot depend on them, starts again on the lengths.
    pub(super) fn turn_to_lengths(&mut self) {
        if self.growth == Growth::Values && !self.has_been_slow && self.size > 1 << 24 {
            (self.growth, self.size) = (Growth::LengthsOfAnyValues, 1);
        }
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.first_rung_overruns >= HOPELESS
    }
}
