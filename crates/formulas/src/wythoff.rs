//! Take any number from one of two piles, or the same number from both.

/// The first player loses exactly when the smaller pile is ⌊dφ⌋, d being the difference.
///
/// The pairs (⌊dφ⌋, ⌊dφ⌋ + d) hold each difference once and, by Beatty's theorem, each positive size
/// once. So no move joins two of them, and every other position reaches one. O(1), in integers.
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
    // The small pile is the upper or the lower half of one losing pair: go to its other half.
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
