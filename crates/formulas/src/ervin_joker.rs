//! Take 1 to `k` adjacent cards from a row of `n`; gaps do not close.

/// Take `take` cards, leaving `left` cards of the row before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The cards left before the gap.
    pub left: u64,
    /// The cards taken.
    pub take: u64,
}

/// The first player loses when there is no move, or when `k = 1` and `n` is even.
///
/// With `k = 1` the game lasts exactly `n` moves. Otherwise the first player takes the middle one or
/// two cards, and then mirrors each move in the other half. O(1).
///
/// ```
/// use boyi_formulas::ervin_joker::first_wins;
/// assert!(first_wins(9, 3));
/// assert!(!first_wins(2, 1));
/// assert!(!first_wins(0, 2));
/// ```
pub fn first_wins(n: u64, k: u64) -> bool {
    winning_move(n, k).is_some()
}

/// The cut that leaves two equal rows, if there is one. O(1).
///
/// ```
/// use boyi_formulas::ervin_joker::{Cut, winning_move};
/// assert_eq!(winning_move(10, 3), Some(Cut { left: 4, take: 2 }));
/// ```
pub fn winning_move(n: u64, k: u64) -> Option<Cut> {
    let take = 2 - n % 2;
    (take <= n.min(k)).then(|| Cut { left: (n - take) / 2, take })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::Twin;

    fn cut(rows: &[u64], row: usize, Cut { left, take }: Cut) -> Vec<u64> {
        let mut next = rows.to_vec();
        next[row] -= left + take;
        next.push(left);
        next.retain(|&cards| cards > 0);
        next.sort_unstable();
        next
    }

    #[test]
    fn agrees_with_search() {
        for k in 0..6 {
            let mut twin = Twin::normal(|rows: &Vec<u64>| {
                let mut moves = Vec::new();
                for (row, &cards) in rows.iter().enumerate() {
                    for take in 1..=cards.min(k) {
                        moves.extend(
                            (0..=cards - take).map(|left| cut(rows, row, Cut { left, take })),
                        );
                    }
                }
                moves
            });
            for n in 0..12 {
                twin.check(&vec![n], first_wins(n, k), winning_move(n, k).map(|c| cut(&[n], 0, c)));
            }
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        const MAX: u64 = u64::MAX;
        assert_eq!(winning_move(MAX, 1), Some(Cut { left: MAX / 2, take: 1 }));
        assert_eq!(winning_move(MAX - 1, 1), None);
        assert_eq!(winning_move(MAX - 1, MAX), Some(Cut { left: MAX / 2 - 1, take: 2 }));
    }
}
