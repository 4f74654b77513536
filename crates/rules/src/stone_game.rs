//! Tokitsukaze's stone game (Codeforces 1191D, 1190B).

use crate::{Game, Outcome, Piles, Step, piles};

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
        // The usual way for sorted piles to become equal, seen without copying them.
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
