//! Fibonacci Nim (HDU 2516).

use crate::{Game, Step};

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
