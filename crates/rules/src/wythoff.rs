//! Wythoff's game (POJ 1067, HDU 1527).

use crate::piles;
use boyi_game::{Game, Step};

/// Take any number from one of two piles, or the same number from both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wythoff;

impl Game for Wythoff {
    type Position = [u64; 2];
    /// How many stones to take from each pile.
    type Move = [u64; 2];

    fn moves(&self, &[a, b]: &[u64; 2]) -> impl Iterator<Item = [u64; 2]> {
        let from_both = (1..=a.min(b)).map(|take| [take, take]);
        from_both.chain((1..=a).map(|take| [take, 0])).chain((1..=b).map(|take| [0, take]))
    }

    #[inline]
    fn play(&self, &[a, b]: &[u64; 2], &[x, y]: &[u64; 2]) -> Option<Step<[u64; 2]>> {
        let next = [a.checked_sub(x)?, b.checked_sub(y)?];
        ((x == 0 || y == 0 || x == y) && [x, y] != [0, 0]).then_some(Step::To(next))
    }

    #[inline]
    fn normalise(&self, piles: &mut [u64; 2]) {
        piles::sort(piles);
    }

    #[inline]
    fn number(&self, piles: &[u64; 2]) -> Option<u64> {
        piles::number(piles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_numbered, normalised, steps};

    #[test]
    fn takes_from_one_pile_or_equally_from_both() {
        assert_eq!(steps(&Wythoff, &[1, 2]), [[0, 1], [0, 2], [1, 1], [1, 0]].map(Step::To));
        assert_eq!(steps(&Wythoff, &[0, 0]), []);
    }

    #[test]
    fn refuses_nothing_unequal_amounts_and_too_many() {
        for take in [[0, 0], [1, 2], [2, 1], [4, 0], [0, 6], [4, 4]] {
            assert_eq!(Wythoff.play(&[3, 5], &take), None);
        }
    }

    #[test]
    fn piles_have_no_order() {
        assert_eq!(normalised(&Wythoff, [5, 0]), [0, 5]);
        assert_numbered(&Wythoff, (0..9).flat_map(|b| (0..=b).map(move |a| [a, b])));
        assert_eq!(Wythoff.number(&[0, u64::MAX]), None);
    }
}
