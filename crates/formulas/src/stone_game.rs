//! Take one stone; whoever cannot, or leaves two equal piles, loses.

/// The first player wins when some move leaves the piles distinct and an odd number of moves remain.
///
/// No such move exists with three equal piles, two equal pairs, two empty piles, or a pair x, x
/// beside x - 1. Otherwise the piles keep their order, so play ends at 0, 1, ..., n - 1 whatever is
/// done, and the parity of the stones above that decides. O(n log n).
///
/// ```
/// use boyi_formulas::stone_game::first_wins;
/// assert!(first_wins(&[2, 2]));
/// assert!(!first_wins(&[1, 0]));
/// assert!(!first_wins(&[1, 2, 2, 5]));
/// ```
pub fn first_wins(piles: &[u64]) -> bool {
    winning_move(piles).is_some()
}

/// The index of a pile to take from, if the position is won. O(n log n).
///
/// ```
/// assert_eq!(boyi_formulas::stone_game::winning_move(&[5, 2, 2, 0]), Some(1));
/// ```
pub fn winning_move(piles: &[u64]) -> Option<usize> {
    let mut sorted = piles.to_vec();
    sorted.sort_unstable();
    let mut pairs = sorted.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    let size = match (pairs.next(), pairs.next()) {
        (Some(_), Some(_)) | (Some(0), None) => return None,
        (Some(x), None) if sorted.contains(&(x - 1)) => return None,
        (Some(x), None) => x,
        (None, _) => *sorted.iter().zip(0..).find(|&(&size, floor)| size > floor)?.0,
    };
    let odd_gaps = sorted.iter().zip(0..).filter(|&(size, floor)| size % 2 != floor % 2).count();
    piles.iter().position(|&pile| pile == size).filter(|_| odd_gaps % 2 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::{Twin, lists, taken};

    #[test]
    fn agrees_with_search() {
        // A move that leaves two equal piles loses, so it is as good as none.
        let mut twin = Twin::normal(|piles: &Vec<u64>| {
            let moves = (0..piles.len()).filter(|&i| piles[i] > 0).map(|i| taken(piles, i, 1));
            moves.filter(|next| (0..next.len()).all(|i| !next[..i].contains(&next[i]))).collect()
        });
        for piles in lists(4, 7) {
            let after = winning_move(&piles).map(|pile| taken(&piles, pile, 1));
            twin.check(&piles, first_wins(&piles), after);
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        const MAX: u64 = u64::MAX;
        assert_eq!(winning_move(&[MAX, MAX]), Some(0));
        assert_eq!(winning_move(&[MAX, MAX - 2]), Some(1));
        assert_eq!(winning_move(&[MAX, MAX - 1]), None);
        assert_eq!(winning_move(&[MAX, MAX, MAX - 1]), None);
    }
}
