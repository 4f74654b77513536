//! Tokitsukaze's stone game (Codeforces 1191D, 1190B).

use crate::{Piles, piles};
use boyi_game::{Game, Outcome, Step};

/// Take one stone from a pile. A player also loses if two piles are equal after their own move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoneGame;

impl Game for StoneGame {
    type Position = Piles;
    /// The index of the pile, from 0.
    type Move = usize;

    fn moves(&self, piles: &Piles) -> impl Iterator<Item = usize> {
        0..piles.len()
    }

    #[inline]
    fn play(&self, piles: &Piles, &pile: &usize) -> Option<Step<Piles>> {
        let left = piles.get(pile)?.checked_sub(1)?;
        // A shortcut that needs no copy: in sorted piles, a move usually loses by making the pile
        // equal to the one before it.
        if piles[..pile].last() == Some(&left) {
            return Some(Step::End(Outcome::Loss));
        }
        let mut next = Piles::from_slice(piles);
        next[pile] = left;
        Some(if has_equal_piles(&next) { Step::End(Outcome::Loss) } else { Step::To(next) })
    }

    #[inline]
    fn normalise(&self, piles: &mut Piles) {
        piles::sort(piles);
    }

    #[inline]
    fn number(&self, piles: &Piles) -> Option<u64> {
        piles::number(piles)
    }

    #[inline]
    fn heap_bytes(&self, piles: &Piles) -> usize {
        piles::heap_bytes(piles)
    }
}

#[inline]
fn has_equal_piles(piles: &[u64]) -> bool {
    !piles.is_sorted_by(|a, b| a < b) && {
        let mut sorted = Piles::from_slice(piles);
        piles::sort(&mut sorted);
        sorted.windows(2).any(|pair| pair[0] == pair[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_stores_piles, normalised, piles, steps, to};

    const LOSS: Step<Piles> = Step::End(Outcome::Loss);

    #[test]
    fn takes_one_stone_and_equal_piles_lose() {
        let from = |sizes| steps(&StoneGame, &piles(sizes));
        assert_eq!(from(&[0, 2, 3]), [to(&[0, 1, 3]), LOSS]);
        assert_eq!(from(&[3, 0, 2]), [LOSS, to(&[3, 0, 1])]);
        assert_eq!(from(&[2, 2, 5]), [to(&[1, 2, 5]), to(&[2, 1, 5]), LOSS]);
        assert_eq!(from(&[0, 0, 1]), [LOSS]);
        assert_eq!(from(&[2, 1]), [LOSS, to(&[2, 0])]);
    }

    #[test]
    fn refuses_an_empty_or_a_missing_pile() {
        assert_eq!(StoneGame.play(&piles(&[0, 3]), &0), None);
        assert_eq!(StoneGame.play(&piles(&[0, 3]), &2), None);
    }

    #[test]
    fn piles_have_no_order_and_empty_ones_count() {
        assert_eq!(normalised(&StoneGame, piles(&[3, 0, 1])), piles(&[0, 1, 3]));
        assert_stores_piles(&StoneGame);
    }
}
