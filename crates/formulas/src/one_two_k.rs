//! Move a chip from cell `n` left by 1, 2 or `k`. With `k = 0` there is no third move.

/// Multiples of 3 lose, but when 3 divides `k` the pattern restarts every `k + 1` cells, and the last
/// cell of each period wins.
///
/// Steps of 1 and 2 make the multiples of 3 lose. A step of `k` leads from one multiple to another
/// only if 3 divides `k`, and then cell `k` wins. All three moves from cell `k + 1` lead to wins,
/// so it loses as cell 0 does, and the pattern restarts. O(1).
///
/// ```
/// use boyi_formulas::one_two_k::first_wins;
/// assert!(!first_wins(3, 4));
/// assert!(first_wins(3, 3));
/// assert!(!first_wins(4, 3));
/// assert!(!first_wins(3, 0));
/// ```
pub fn first_wins(n: u64, k: u64) -> bool {
    winning_move(n, k).is_some()
}

/// How far to move, if the position is won. O(1).
///
/// ```
/// assert_eq!(boyi_formulas::one_two_k::winning_move(13, 6), Some(6));
/// ```
pub fn winning_move(n: u64, k: u64) -> Option<u64> {
    let cell = period(k).map_or(n, |period| n % period);
    if restarts(k) && cell == k { Some(k) } else { Some(cell % 3).filter(|&step| step != 0) }
}

/// The period of [`first_wins`] in `n`, from `n = 0` on, if it fits in `u64`.
///
/// ```
/// use boyi_formulas::one_two_k::period;
/// assert_eq!((period(6), period(7)), (Some(7), Some(3)));
/// ```
pub fn period(k: u64) -> Option<u64> {
    if restarts(k) { k.checked_add(1) } else { Some(3) }
}

fn restarts(k: u64) -> bool {
    k != 0 && k.is_multiple_of(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::Twin;

    #[test]
    fn agrees_with_search() {
        for k in 0..20 {
            let mut twin = Twin::normal(|&n: &u64| {
                [1, 2, k]
                    .into_iter()
                    .filter(|step| (1..=n).contains(step))
                    .map(|step| n - step)
                    .collect()
            });
            for n in 0..70 {
                twin.check(&n, first_wins(n, k), winning_move(n, k).map(|step| n - step));
            }
            let least = (1..).find(|p| (0..70).all(|n| first_wins(n, k) == first_wins(n + p, k)));
            assert_eq!(period(k), least);
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        // `u64::MAX` is a multiple of 3.
        const MAX: u64 = u64::MAX;
        assert_eq!((period(MAX - 3), period(MAX - 1), period(MAX)), (Some(MAX - 2), Some(3), None));
        assert_eq!(winning_move(MAX, MAX), Some(MAX));
        assert_eq!(winning_move(MAX - 3, MAX), None);
        assert_eq!(winning_move(MAX, MAX - 1), None);
        assert_eq!(winning_move(MAX, MAX - 3), Some(2));
    }
}
