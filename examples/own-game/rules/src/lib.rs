//! How play goes, and nothing about who wins.

use boyi_game::{Game, Step};

/// Take one, three or four coins from a pile. Whoever cannot move loses.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Coins;

impl Game for Coins {
    type Position = u64;
    type Move = u64;

    fn moves(&self, _: &u64) -> impl Iterator<Item = u64> {
        [1, 3, 4].into_iter()
    }

    fn play(&self, pile: &u64, take: &u64) -> Option<Step<u64>> {
        pile.checked_sub(*take).map(Step::To)
    }
}
