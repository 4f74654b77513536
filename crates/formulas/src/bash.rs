//! Take 1 to `m` stones from a pile of `n`.

/// The first player loses exactly when `m + 1` divides `n`.
///
/// No move leads from one multiple of `m + 1` to another, and from any other pile, taking the
/// remainder leaves a multiple. O(1).
///
/// ```
/// use boyi_formulas::bash::first_wins;
/// assert!(first_wins(23, 2));
/// assert!(!first_wins(4, 3));
/// assert!(first_wins(u64::MAX, u64::MAX));
/// ```
pub fn first_wins(n: u64, m: u64) -> bool {
    winning_move(n, m).is_some()
}

/// How many stones to take, if the position is won. O(1).
///
/// ```
/// assert_eq!(boyi_formulas::bash::winning_move(23, 2), Some(2));
/// ```
pub fn winning_move(n: u64, m: u64) -> Option<u64> {
    let remainder = period(m).map_or(n, |period| n % period);
    (remainder != 0).then_some(remainder)
}

/// The period of [`first_wins`] in `n`, from `n = 0` on, if it fits in `u64`.
///
/// ```
/// assert_eq!(boyi_formulas::bash::period(3), Some(4));
/// ```
pub fn period(m: u64) -> Option<u64> {
    m.checked_add(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::Twin;

    #[test]
    fn agrees_with_search() {
        for m in 0..12 {
            let mut twin = Twin::normal(|&n: &u64| (1..=n.min(m)).map(|take| n - take).collect());
            for n in 0..50 {
                twin.check(&n, first_wins(n, m), winning_move(n, m).map(|take| n - take));
            }
            let least = (1..).find(|p| (0..50).all(|n| first_wins(n, m) == first_wins(n + p, m)));
            assert_eq!(period(m), least);
        }
    }

    #[test]
    fn is_exact_at_the_top_of_u64() {
        const MAX: u64 = u64::MAX;
        assert_eq!((period(MAX - 1), period(MAX)), (Some(MAX), None));
        assert_eq!(winning_move(MAX, MAX), Some(MAX));
        assert_eq!(winning_move(MAX, MAX - 1), None);
        assert_eq!(winning_move(MAX, MAX - 2), Some(1));
        assert_eq!(winning_move(0, MAX), None);
    }
}
