//! Fibonacci Nim (HDU 2516).

use boyi_game::{Game, Step};

/// First take any number of stones but not all; after that, at most twice what was last taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fibonacci;

/// The stones left, and how many the next move may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pile {
    /// The stones left.
    pub stones: u64,
    /// The most that may be taken.
    pub limit: u64,
}

impl Pile {
    /// The pile before the first move.
    pub fn start(stones: u64) -> Self {
        Self { stones, limit: stones.saturating_sub(1) }
    }
}

impl Game for Fibonacci {
    type Position = Pile;
    type Move = u64;

    fn moves(&self, pile: &Pile) -> impl Iterator<Item = u64> {
        1..=pile.limit
    }

    #[inline]
    fn play(&self, pile: &Pile, &take: &u64) -> Option<Step<Pile>> {
        let stones = pile.stones.checked_sub(take).filter(|_| (1..=pile.limit).contains(&take))?;
        Some(Step::To(Pile { stones, limit: take.saturating_mul(2).min(stones) }))
    }

    #[inline]
    fn number(&self, pile: &Pile) -> Option<u64> {
        let (stones, limit) = (u32::try_from(pile.stones).ok()?, u32::try_from(pile.limit).ok()?);
        Some((u64::from(stones) << 32) + u64::from(limit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_numbered, steps};

    fn pile((stones, limit): (u64, u64)) -> Pile {
        Pile { stones, limit }
    }

    #[test]
    fn the_first_move_may_not_take_all() {
        assert_eq!([0, 1, 5].map(Pile::start), [(0, 0), (1, 0), (5, 4)].map(pile));
    }

    #[test]
    fn the_limit_is_twice_the_last_move() {
        assert_eq!(
            steps(&Fibonacci, &pile((7, 3))),
            [(6, 2), (5, 4), (4, 4)].map(pile).map(Step::To)
        );
        assert_eq!(steps(&Fibonacci, &pile((1, 1))), [Step::To(pile((0, 0)))]);
        assert_eq!(
            Fibonacci.play(&Pile::start(u64::MAX), &(u64::MAX - 1)),
            Some(Step::To(pile((1, 1))))
        );
    }

    #[test]
    fn refuses_nothing_too_many_and_more_than_there_is() {
        for (from, take) in [((7, 3), 0), ((7, 3), 4), ((2, 3), 3)] {
            assert_eq!(Fibonacci.play(&pile(from), &take), None);
        }
    }

    #[test]
    fn numbers_the_piles_below_two_to_the_32() {
        let sizes = [0, 1, 2, 3, u64::from(u32::MAX)];
        assert_numbered(
            &Fibonacci,
            sizes.iter().flat_map(|&n| sizes.map(|limit| pile((n, limit)))),
        );
        assert_eq!(Fibonacci.number(&pile((1 << 32, 1))), None);
        assert_eq!(Fibonacci.number(&pile((1, 1 << 32))), None);
    }
}
