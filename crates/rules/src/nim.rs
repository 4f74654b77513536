//! Nim (CSES 1730).

use smallvec::smallvec;

use crate::{Piles, piles};
use boyi_game::{Game, Step};

/// Take any number of stones from one pile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nim;

/// Take `count` stones from the pile at index `pile`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    /// The index of the pile, from 0.
    pub pile: usize,
    /// The stones taken.
    pub count: u64,
}

impl Game for Nim {
    type Position = Piles;
    type Move = Take;

    fn moves(&self, piles: &Piles) -> impl Iterator<Item = Take> {
        (piles.iter().enumerate())
            .flat_map(|(pile, &size)| (1..=size).map(move |count| Take { pile, count }))
    }

    #[inline]
    fn play(&self, piles: &Piles, &Take { pile, count }: &Take) -> Option<Step<Piles>> {
        let left = piles.get(pile)?.checked_sub(count).filter(|_| count > 0)?;
        let mut next = Piles::from_slice(piles);
        next[pile] = left;
        Some(Step::To(next))
    }

    #[inline]
    fn normalise(&self, piles: &mut Piles) {
        piles::tidy(piles);
    }

    fn parts(&self, piles: &Piles) -> impl Iterator<Item = Piles> {
        piles.iter().map(|&size| smallvec![size])
    }

    #[inline]
    fn number(&self, piles: &Piles) -> Option<u64> {
        piles::number(piles)
    }

    fn heap_bytes(&self, piles: &Piles) -> usize {
        piles::heap_bytes(piles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_stores_piles, normalised, piles, steps, to};

    #[test]
    fn takes_any_number_from_one_pile() {
        assert_eq!(
            steps(&Nim, &piles(&[2, 0, 1])),
            [&[1, 0, 1][..], &[0, 0, 1], &[2, 0, 0]].map(to)
        );
        assert_eq!(steps(&Nim, &piles(&[])), []);
    }

    #[test]
    fn refuses_nothing_too_many_and_a_missing_pile() {
        for (pile, count) in [(0, 0), (0, 3), (1, 1)] {
            assert_eq!(Nim.play(&piles(&[2]), &Take { pile, count }), None);
        }
    }

    #[test]
    fn piles_are_independent_and_have_no_order() {
        assert_eq!(normalised(&Nim, piles(&[3, 0, 1, 3])), piles(&[1, 3, 3]));
        assert_eq!(Vec::from_iter(Nim.parts(&piles(&[3, 1]))), [piles(&[3]), piles(&[1])]);
        assert_stores_piles(&Nim);
    }
}
