//! Misère Nim (HDU 1907, POJ 3480).

use crate::nim::{Nim, Take};
use crate::{Game, Outcome, Piles, Step};

/// Nim, but whoever takes the last stone loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MisereNim;

impl Game for MisereNim {
    type Position = Piles;
    type Move = Take;

    fn moves(&self, piles: &Piles) -> impl Iterator<Item = Take> {
        Nim.moves(piles)
    }

    #[inline]
    fn play(&self, piles: &Piles, take: &Take) -> Option<Step<Piles>> {
        Nim.play(piles, take)
    }

    fn without_moves(&self) -> Outcome {
        Outcome::Win
    }

    #[inline]
    fn normalise(&self, piles: &mut Piles) {
        Nim.normalise(piles);
    }

    #[inline]
    fn number(&self, piles: &Piles) -> Option<u64> {
        Nim.number(piles)
    }

    fn heap_bytes(&self, piles: &Piles) -> usize {
        Nim.heap_bytes(piles)
    }
}
