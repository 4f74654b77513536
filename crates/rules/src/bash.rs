//! The Bash game (HDU 1846).

use boyi_game::{Game, Step};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_numbered, steps};

    const GAME: Bash = Bash { m: 3 };

    #[test]
    fn takes_one_to_m_stones() {
        assert_eq!(steps(&GAME, &10), [9, 8, 7].map(Step::To));
        assert_eq!(steps(&GAME, &2), [1, 0].map(Step::To));
        assert_eq!(steps(&GAME, &0), []);
    }

    #[test]
    fn refuses_nothing_too_many_and_more_than_there_is() {
        for (pile, take) in [(10, 0), (10, 4), (2, 3)] {
            assert_eq!(GAME.play(&pile, &take), None);
        }
    }

    #[test]
    fn numbers_every_pile() {
        assert_numbered(&GAME, [0, 1, 2, u64::MAX]);
    }
}
