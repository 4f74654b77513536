//! Misère Nim (HDU 1907, POJ 3480).

use crate::Piles;
use crate::nim::{Nim, Take};
use boyi_game::{Game, Outcome, Step};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_stores_piles, normalised, piles, steps, to};

    #[test]
    fn has_the_moves_of_nim_and_the_opposite_end() {
        assert_eq!(steps(&MisereNim, &piles(&[2, 1])), [&[1, 1][..], &[0, 1], &[2, 0]].map(to));
        assert_eq!(MisereNim.play(&piles(&[2]), &Take { pile: 0, count: 3 }), None);
        assert_eq!(MisereNim.without_moves(), Outcome::Win);
    }

    #[test]
    fn piles_have_no_order_but_are_not_a_sum() {
        assert_eq!(normalised(&MisereNim, piles(&[3, 0, 1])), piles(&[1, 3]));
        assert_eq!(Vec::from_iter(MisereNim.parts(&piles(&[3, 1]))), [piles(&[3, 1])]);
        assert_stores_piles(&MisereNim);
    }
}
