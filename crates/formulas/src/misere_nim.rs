//! Nim in which whoever takes the last stone loses.

use crate::nim::{self, Take};

/// The rule of Nim, reversed when no pile exceeds 1.
///
/// With only single stones left, the parity of their number decides. Otherwise, the winner of
/// normal Nim is the player to move when one larger pile is left, and can reduce it to 0 or 1 to
/// leave either parity. O(n).
///
/// ```
/// use boyi_formulas::misere_nim::first_wins;
/// assert!(first_wins(&[3, 5, 1]));
/// assert!(!first_wins(&[1]));
/// ```
pub fn first_wins(piles: &[u64]) -> bool {
    nim::first_wins(piles) == piles.iter().any(|&size| size > 1)
}

/// A winning move, if the position is won and a stone is left. O(n).
///
/// ```
/// use boyi_formulas::{misere_nim::winning_move, nim::Take};
/// assert_eq!(winning_move(&[1, 5]), Some(Take { pile: 1, count: 5 }));
/// ```
pub fn winning_move(piles: &[u64]) -> Option<Take> {
    let odd_singles = piles.iter().filter(|&&size| size == 1).count() % 2 == 1;
    let mut larger = (0..piles.len()).filter(|&pile| piles[pile] > 1);
    match (larger.next(), larger.next()) {
        (None, _) if odd_singles => None,
        (None, _) => piles.iter().position(|&size| size == 1).map(|pile| Take { pile, count: 1 }),
        (Some(pile), None) => Some(Take { pile, count: piles[pile] - u64::from(!odd_singles) }),
        (Some(_), Some(_)) => nim::winning_move(piles),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::{Twin, lists, nim_moves, taken};

    #[test]
    fn agrees_with_search() {
        let mut twin = Twin::misere(|piles: &Vec<u64>| nim_moves(piles));
        for piles in lists(3, 7).chain(lists(5, 3)) {
            let after = winning_move(&piles).map(|take| taken(&piles, take.pile, take.count));
            twin.check(&piles, first_wins(&piles), after);
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        const MAX: u64 = u64::MAX;
        assert!(!first_wins(&[MAX, 1, MAX - 1]));
        assert_eq!(winning_move(&[MAX]), Some(Take { pile: 0, count: MAX - 1 }));
        assert_eq!(winning_move(&[1, MAX]), Some(Take { pile: 1, count: MAX }));
    }
}
