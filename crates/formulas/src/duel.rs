//! Set `k` adjacent cards to one face; whoever leaves the row uniform wins.
//!
//! Every function needs `1 <= k <= cards.len()`; outside that there is no move, and the game is lost.

/// How the duel ends under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The first player, with the first move.
    First,
    /// The second player, with the second move.
    Second,
    /// Play goes on for ever.
    Nobody,
}

/// Set the `k` cards from index `at` to `face`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The index of the first card set, from 0.
    pub at: usize,
    /// What the cards then show.
    pub face: bool,
}

/// Who wins under best play. A player wins on their own first move, or never.
///
/// A player who is about to lose can repeat the other's move, which changes nothing and hands the
/// position back. So the first player wins at once, or loses if every move lets the second win at
/// once, or else draws. O(n).
///
/// ```
/// use boyi_formulas::duel::{Winner, winner};
/// assert_eq!(winner(&[false, true, false, true], 2), Winner::Second);
/// assert_eq!(winner(&[false, false, true, true], 1), Winner::Nobody);
/// assert_eq!(winner(&[false, false, true, true], 0), Winner::Second);
/// ```
pub fn winner(cards: &[bool], k: usize) -> Winner {
    if winning_move(cards, k).is_some() {
        Winner::First
    } else if drawing_move(cards, k).is_some() {
        Winner::Nobody
    } else {
        Winner::Second
    }
}

/// A move that leaves the row uniform: one that covers every card of the other face. O(n).
///
/// ```
/// use boyi_formulas::duel::{Window, winning_move};
/// assert_eq!(winning_move(&[true, false, true], 1), Some(Window { at: 1, face: true }));
/// ```
pub fn winning_move(cards: &[bool], k: usize) -> Option<Window> {
    let last_start = last_start(cards, k)?;
    [false, true].into_iter().find_map(|face| {
        let (first, last) = span(cards, !face).unwrap_or((0, 0));
        (last - first < k).then_some(Window { at: first.min(last_start), face })
    })
}

/// Where there is no winning move, a move after which the opponent has none either. O(n).
///
/// The opponent wins if one window covers all cards of either face. That cannot be the face just
/// set, or the mover could have won already. So the move must leave the other face spread over more
/// than `k` cards: on both sides of the window, or on one side, for which a window at either end of
/// the row leaves the most room.
///
/// ```
/// use boyi_formulas::duel::drawing_move;
/// assert!(drawing_move(&[false, false, true, true], 1).is_some());
/// assert!(drawing_move(&[false, true, false, true], 2).is_none());
/// ```
pub fn drawing_move(cards: &[bool], k: usize) -> Option<Window> {
    let last_start = last_start(cards, k)?;
    [false, true].into_iter().find_map(|face| {
        let spread = |part| span(part, !face).is_some_and(|(first, last)| last - first >= k);
        let (first, last) = span(cards, !face)?;
        let at = if last - first > k {
            first + 1
        } else if spread(&cards[k..]) {
            0
        } else if spread(&cards[..last_start]) {
            last_start
        } else {
            return None;
        };
        Some(Window { at, face })
    })
}

fn last_start(cards: &[bool], k: usize) -> Option<usize> {
    cards.len().checked_sub(k).filter(|_| k > 0)
}

/// The first and the last index that show `face`.
fn span(cards: &[bool], face: bool) -> Option<(usize, usize)> {
    cards.iter().position(|&card| card == face).zip(cards.iter().rposition(|&card| card == face))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows of `n` cards as words, solved by sweeping until nothing changes.
    struct Solved {
        n: usize,
        k: usize,
        winners: Vec<Winner>,
    }

    impl Solved {
        fn new(n: usize, k: usize) -> Self {
            let mut solved = Self { n, k, winners: vec![Winner::Nobody; 1 << n] };
            loop {
                let winners: Vec<_> = (0..1 << n).map(|row| solved.best(row)).collect();
                if winners == solved.winners {
                    return solved;
                }
                solved.winners = winners;
            }
        }

        fn best(&self, row: usize) -> Winner {
            let windows =
                (0..=self.n - self.k).flat_map(|at| [false, true].map(|face| Window { at, face }));
            let results: Vec<_> = windows.map(|window| self.after(row, window)).collect();
            let best = [Winner::First, Winner::Nobody].into_iter().find(|w| results.contains(w));
            best.unwrap_or(Winner::Second)
        }

        /// Who wins if the first player sets `window`.
        fn after(&self, row: usize, Window { at, face }: Window) -> Winner {
            assert!(at + self.k <= self.n, "the window lies in the row");
            let cards = ((1 << self.k) - 1) << at;
            let next = if face { row | cards } else { row & !cards };
            match self.winners[next] {
                _ if next == 0 || next == (1 << self.n) - 1 => Winner::First,
                Winner::First => Winner::Second,
                Winner::Second => Winner::First,
                Winner::Nobody => Winner::Nobody,
            }
        }
    }

    #[test]
    fn agrees_with_search() {
        for (n, k) in (1..=9).flat_map(|n| (1..=n).map(move |k| (n, k))) {
            let solved = Solved::new(n, k);
            for (row, &truth) in solved.winners.iter().enumerate() {
                let cards: Vec<bool> = (0..n).map(|i| row >> i & 1 == 1).collect();
                assert_eq!(winner(&cards, k), truth, "{cards:?}, k = {k}");
                let chosen = winning_move(&cards, k).or_else(|| drawing_move(&cards, k));
                assert_eq!(
                    chosen.map(|window| solved.after(row, window)),
                    Some(truth).filter(|&truth| truth != Winner::Second),
                    "the move in {cards:?}, k = {k}"
                );
            }
        }
    }

    #[test]
    fn is_lost_when_no_window_fits() {
        for k in [0, 4, usize::MAX] {
            assert_eq!(winner(&[true, false, true], k), Winner::Second);
        }
        assert_eq!(winner(&[], 1), Winner::Second);
    }
}
