//! Take any number from one of two piles, or the same number from both.

/// The first player loses exactly when the smaller pile is ⌊dφ⌋, where d is the difference of the
/// piles and φ is the golden ratio.
///
/// The pairs (⌊dφ⌋, ⌊dφ⌋ + d) hold each difference once and, by Beatty's theorem, each positive
/// size once. So no move leads from one such pair to another, and every other position has a move
/// to one. O(1), in integers.
///
/// ```
/// use boyi_formulas::wythoff::first_wins;
/// assert!(first_wins(8, 4));
/// assert!(!first_wins(4, 7));
/// assert!(!first_wins(165_580_140, 267_914_295));
/// ```
pub fn first_wins(a: u64, b: u64) -> bool {
    let difference = a.abs_diff(b);
    a.min(b).checked_sub(difference) != Some(over_phi(difference))
}

/// How many stones to take from `a` and from `b`, if the position is won. O(1).
///
/// ```
/// assert_eq!(boyi_formulas::wythoff::winning_move(8, 4), Some((1, 0)));
/// ```
pub fn winning_move(a: u64, b: u64) -> Option<(u64, u64)> {
    let (small, large) = (a.min(b), a.max(b));
    let difference = large - small;
    let above = small.checked_sub(difference).and_then(|x| x.checked_sub(over_phi(difference)));
    if let Some(excess) = above {
        return (excess != 0).then_some((excess, excess));
    }
    // `small` belongs to exactly one losing pair, as its larger or its smaller pile. Reduce the
    // large pile to the other pile of that pair.
    let below = over_phi(small);
    let partner = if first_wins(below, small) { small + below + 1 } else { below };
    Some(if large == a { (a - partner, 0) } else { (0, b - partner) })
}

/// ⌊x / φ⌋, which is the largest y with y(y + x) <= x². Also ⌊xφ⌋ - x.
fn over_phi(x: u64) -> u64 {
    /// ⌊2⁶⁴ / φ⌋: the estimate it gives is right, or one too small.
    const INVERSE_PHI: u128 = 0x9E37_79B9_7F4A_7C15;
    let x = u128::from(x);
    let next = ((x * INVERSE_PHI) >> 64) + 1;
    let fits = next.checked_mul(next + x).is_some_and(|product| product <= x * x);
    (next - u128::from(!fits)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twin::Twin;

    #[test]
    fn agrees_with_search() {
        let mut twin = Twin::normal(|&(a, b): &(u64, u64)| {
            let from_both = (1..=a.min(b)).map(|take| (a - take, b - take));
            from_both.chain((0..a).map(|a| (a, b))).chain((0..b).map(|b| (a, b))).collect()
        });
        for (a, b) in (0..25).flat_map(|a| (0..25).map(move |b| (a, b))) {
            twin.check(&(a, b), first_wins(a, b), winning_move(a, b).map(|(x, y)| (a - x, b - y)));
        }
    }

    /// The Fibonacci numbers 1, 2, 3, 5, ..., to just past `u64::MAX`.
    fn fibonacci() -> Vec<u128> {
        let pairs = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
        pairs.map(|pair| pair.0).take(94).collect()
    }

    /// ⌊dφ⌋ with no φ: write d - 1 in Fibonacci numbers, move each term one up, and add 1.
    fn times_phi(d: u64, terms: &[u128]) -> u128 {
        let Some(mut rest) = u128::from(d).checked_sub(1) else { return 0 };
        let mut sum = 1;
        for pair in terms.windows(2).rev() {
            if pair[0] <= rest {
                rest -= pair[0];
                sum += pair[1];
            }
        }
        sum
    }

    /// Numbers that test the rounding: those near Fibonacci numbers, where dφ is closest to an
    /// integer; those at the top of `u64`; and some of every size.
    fn hard_numbers(terms: &[u128]) -> Vec<u64> {
        let near = terms.iter().flat_map(|&term| [term - 1, term, term + 1, 2 * term]);
        let spread = (0..200u64).map(|i| i.wrapping_mul(0xD134_2543_DE82_EF95) >> (i % 40));
        // The widest losing pair in `u64` has about this difference.
        let widest = 7_046_029_254_386_353_130;
        let edges = (u64::MAX - 20..=u64::MAX).chain(widest - 3..widest + 3);
        near.filter_map(|x| u64::try_from(x).ok()).chain(spread).chain(edges).collect()
    }

    #[test]
    fn division_by_phi_is_exact() {
        let terms = fibonacci();
        for x in hard_numbers(&terms) {
            assert_eq!(u128::from(over_phi(x)) + u128::from(x), times_phi(x, &terms), "{x}");
        }
    }

    #[test]
    fn is_exact_on_all_of_u64() {
        let terms = fibonacci();
        let is_lost = |a: u64, b: u64| u128::from(a.min(b)) == times_phi(a.abs_diff(b), &terms);
        for d in hard_numbers(&terms) {
            let mut pairs = vec![(d, u64::MAX), (u64::MAX, d)];
            if let Ok(large) = u64::try_from(times_phi(d, &terms) + u128::from(d)) {
                let small = large - d;
                pairs.extend([
                    (small, large),
                    (large, small + 1),
                    (small, large.saturating_add(1)),
                ]);
            }
            for (a, b) in pairs {
                assert_eq!(first_wins(a, b), !is_lost(a, b), "{a} {b}");
                let is_right = match winning_move(a, b) {
                    Some((x, y)) => {
                        (x == 0 || y == 0 || x == y) && x.max(y) > 0 && is_lost(a - x, b - y)
                    }
                    None => is_lost(a, b),
                };
                assert!(is_right, "the move from {a} {b}");
            }
        }
    }
}
