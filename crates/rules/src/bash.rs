//! The Bash game (HDU 1846).

use crate::{Game, Step};

/// Take 1 to `m` stones from a pile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bash {
    /// The most stones in one move.
    pub m: u64,
}

impl Game for Bash {
    type Position = u64;
    type Move = u64;

    fn moves(&self, &pile: &u64) -> impl Iterator<Item = u64> {
        1..=pile.min(self.m)
    }

    #[inline]
    fn play(&self, &pile: &u64, &take: &u64) -> Option<Step<u64>> {
        pile.checked_sub(take).filter(|_| (1..=self.m).contains(&take)).map(Step::To)
    }

    #[inline]
    fn number(&self, &pile: &u64) -> Option<u64> {
        Some(pile)
    }
}
