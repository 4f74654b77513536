//! The 1-2-K game (Codeforces 1194D).

use boyi_game::{Game, Step};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_numbered, steps};

    const GAME: OneTwoK = OneTwoK { k: 5 };

    #[test]
    fn steps_by_one_two_or_k_and_never_below_zero() {
        assert_eq!(steps(&GAME, &5), [4, 3, 0].map(Step::To));
        assert_eq!(steps(&GAME, &4), [3, 2].map(Step::To));
        assert_eq!(steps(&GAME, &0), []);
    }

    #[test]
    fn refuses_other_steps() {
        for step in [0, 3, 4, 6] {
            assert_eq!(GAME.play(&10, &step), None);
        }
    }

    #[test]
    fn numbers_every_cell() {
        assert_numbered(&GAME, [0, 1, 2, u64::MAX]);
    }
}
