//! Pieces that several entries share.

use std::fmt::Display;

use boyi_cases::{Case, Dice, Expr, Field, Int, Value};
use boyi_rules::Piles;

pub(crate) const BILLION: Int = 1_000_000_000;

/// The integer in a field of a legal case.
pub(crate) fn number(case: &Case, field: usize) -> u64 {
    case.int(field) as u64
}

/// A line `n`, then a line of `n` piles.
pub(crate) fn pile_lines(most: Int, lo: Int, hi: Int) -> Vec<Vec<Field>> {
    vec![vec![Field::int("n", 1, most)], vec![Field::ints("a", Expr::field("n"), lo, hi)]]
}

pub(crate) fn piles(case: &Case) -> Piles {
    // Collecting into a `SmallVec` is several times slower than filling one.
    let mut piles = Piles::from_elem(0, case.ints(1).len());
    for (pile, &size) in piles.iter_mut().zip(case.ints(1)) {
        *pile = size as u64;
    }
    piles
}

pub(crate) fn pile_case(piles: Vec<Int>) -> Case {
    Case::new(vec![Value::Int(piles.len() as Int), Value::Ints(piles)])
}

/// The items, or those at both ends if there are many.
pub(crate) fn abridged<T: Display>(items: &[T], separator: &str, most: usize) -> String {
    let join = |items: &[T]| items.iter().map(T::to_string).collect::<Vec<_>>().join(separator);
    if items.len() <= most {
        return join(items);
    }
    let (head, tail) = (&items[..most / 2], &items[items.len() - most / 2..]);
    format!("{} ... {} ({} in all)", join(head), join(tail), items.len())
}

pub(crate) fn show_piles(piles: &Piles) -> String {
    abridged(piles, " ", 12)
}

/// A small random offset, to get the neighbours of a special value. Half of the time it is 0.
pub(crate) fn nudge(dice: &mut Dice) -> Int {
    dice.pick(&[0, 0, 0, 1, -1, 0, 2, -2])
}

/// A random number from `lo` to `limit`: of any magnitude, or in the upper half, or close to the
/// limit or to a power of two.
pub(crate) fn hard_number(dice: &mut Dice, lo: Int, limit: Int) -> Int {
    let limit = limit.max(lo);
    match dice.below(6) {
        0..=2 => dice.any_magnitude(lo, limit),
        3 => dice.between(limit / 2, limit),
        4 => limit - nudge(dice).abs(),
        _ => (1 << dice.below(limit.max(1).ilog2() as usize + 1)) + nudge(dice),
    }
    .clamp(lo, limit)
}

/// A number up to `limit` that is `remainder` past a multiple of `period`.
pub(crate) fn in_period(dice: &mut Dice, period: Int, remainder: Int, limit: Int) -> Int {
    hard_number(dice, 0, (limit - remainder) / period) * period + remainder
}

/// Sorts, reverses or shuffles the items. Some faults, such as too short an array, show in only one
/// order.
pub(crate) fn arrange(dice: &mut Dice, piles: &mut [Int]) {
    match dice.below(4) {
        0 => piles.sort_unstable(),
        1 => piles.sort_unstable_by(|a, b| b.cmp(a)),
        _ => dice.shuffle(piles),
    }
}

/// Runs `draw`, which makes `length` random items. In a fuzz target, `dice` takes its randomness
/// from the fuzzer's bytes. A long list would use those up, so it gets a seeded generator instead.
pub(crate) fn for_length<T>(
    dice: &mut Dice,
    length: usize,
    draw: impl FnOnce(&mut Dice) -> T,
) -> T {
    if length > 24 { draw(&mut dice.fork()) } else { draw(dice) }
}
