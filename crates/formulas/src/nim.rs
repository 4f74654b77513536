//! Take any number of stones from one pile.

/// Take `count` stones from the pile at index `pile`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    /// The index of the pile, from 0.
    pub pile: usize,
    /// The stones taken.
    pub count: u64,
}

/// The first player loses exactly when the xor of the piles is 0 (Bouton's theorem).
///
/// Every move changes the xor. If the xor is not 0, a pile that has its highest bit set can be
/// lowered to make it 0. O(n).
///
/// ```
/// use boyi_formulas::nim::first_wins;
/// assert!(first_wins(&[5, 7, 2, 5]));
/// assert!(!first_wins(&[3, 5, 6]));
/// ```
pub fn first_wins(piles: &[u64]) -> bool {
    xor(piles) != 0
}

/// A move that makes the xor 0, if the position is won. O(n).
///
/// ```
/// use boyi_formulas::nim::{Take, winning_move};
/// assert_eq!(winning_move(&[4, 1]), Some(Take { pile: 0, count: 3 }));
/// ```
pub fn winning_move(piles: &[u64]) -> Option<Take> {
    let sum = xor(piles);
    let pile = piles.iter().position(|&size| size ^ sum < size)?;
    Some(Take { pile, count: piles[pile] - (piles[pile] ^ sum) })
}

fn xor(piles: &[u64]) -> u64 {
    piles.iter().fold(0, |sum, size| sum ^ size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::{Twin, lists, nim_moves, taken};

    #[test]
    fn agrees_with_search() {
        let mut twin = Twin::normal(|piles: &Vec<u64>| nim_moves(piles));
        for piles in lists(3, 8).chain(lists(4, 3)) {
            let after = winning_move(&piles).map(|take| taken(&piles, take.pile, take.count));
            twin.check(&piles, first_wins(&piles), after);
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        const MAX: u64 = u64::MAX;
        assert!(!first_wins(&[MAX, 1 << 63, MAX / 2]));
        assert_eq!(winning_move(&[1, MAX]), Some(Take { pile: 1, count: MAX - 1 }));
    }
}
