//! First take any number of stones but not all; after that, at most twice what was last taken.

use std::hint::select_unpredictable;

/// The first player loses exactly when `n` is a Fibonacci number.
///
/// Write `n` as a sum of Fibonacci numbers, no two adjacent. A player wins exactly if they may take
/// the smallest term; see [`winning_move`]. The first move may take up to `n - 1`, so it can unless
/// that term is `n` itself. At most 92 steps.
///
/// ```
/// use boyi_formulas::fibonacci::first_wins;
/// assert!(!first_wins(13));
/// assert!(first_wins(10_000));
/// assert!(!first_wins(12_200_160_415_121_876_738));
/// ```
pub fn first_wins(n: u64) -> bool {
    winning_move(n, n.saturating_sub(1)).is_some()
}

/// How many of `n` stones to take, if the position is won when at most `limit` may be taken.
///
/// Write `n` as a sum of Fibonacci numbers, no two adjacent. Taking the smallest term wins: the
/// next term is more than twice as large, so the opponent cannot take it. Taking less leaves a
/// smallest term that the opponent can take. At most 92 steps.
///
/// ```
/// use boyi_formulas::fibonacci::winning_move;
/// assert_eq!(winning_move(20, 19), Some(2)); // 20 = 13 + 5 + 2
/// assert_eq!(winning_move(20, 1), None);
/// ```
pub fn winning_move(n: u64, limit: u64) -> Option<u64> {
    let (mut rest, mut smallest) = (n, 0);
    for &term in FIBONACCI[..FIBONACCI.partition_point(|&term| term <= n)].iter().rev() {
        // A branch here would go either way at random, and cost more than all the arithmetic.
        (rest, smallest) =
            select_unpredictable(term <= rest, (rest.wrapping_sub(term), term), (rest, smallest));
    }
    (1..=limit).contains(&smallest).then_some(smallest)
}

/// 1, 2, 3, 5, ...: all that fit in `u64`.
const FIBONACCI: [u64; 92] = {
    let mut terms = [1; 92];
    terms[1] = 2;
    let mut i = 2;
    while i < terms.len() {
        terms[i] = terms[i - 1] + terms[i - 2];
        i += 1;
    }
    terms
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::Twin;

    fn after(n: u64, take: u64) -> (u64, u64) {
        (n - take, 2 * take)
    }

    #[test]
    fn agrees_with_search() {
        let mut twin = Twin::normal(|&(n, limit): &(u64, u64)| {
            (1..=limit.min(n)).map(|take| after(n, take)).collect()
        });
        for n in 0..40 {
            for limit in 0..=n + 1 {
                let take = winning_move(n, limit);
                let wins =
                    if limit == n.saturating_sub(1) { first_wins(n) } else { take.is_some() };
                twin.check(&(n, limit), wins, take.map(|take| after(n, take)));
            }
        }
    }

    #[test]
    fn every_fibonacci_number_in_u64_loses_and_its_neighbours_win() {
        let (mut before, mut term) = (5u64, 8u64);
        loop {
            assert_eq!([term - 1, term, term + 1].map(first_wins), [true, false, true], "{term}");
            let Some(next) = term.checked_add(before) else { break };
            (before, term) = (term, next);
        }
        assert_eq!(winning_move(term, u64::MAX), Some(term));
        assert!(first_wins(u64::MAX));
    }
}
