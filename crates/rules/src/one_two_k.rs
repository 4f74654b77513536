//! The 1-2-K game (Codeforces 1194D).

use crate::{Game, Step};

/// Move a chip left by 1, 2 or `k` cells, never below cell 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OneTwoK {
    /// The long step.
    pub k: u64,
}

impl Game for OneTwoK {
    type Position = u64;
    type Move = u64;

    fn moves(&self, _cell: &u64) -> impl Iterator<Item = u64> {
        [1, 2, self.k].into_iter()
    }

    #[inline]
    fn play(&self, &cell: &u64, &step: &u64) -> Option<Step<u64>> {
        cell.checked_sub(step).filter(|_| [1, 2, self.k].contains(&step)).map(Step::To)
    }

    #[inline]
    fn number(&self, &cell: &u64) -> Option<u64> {
        Some(cell)
    }
}
