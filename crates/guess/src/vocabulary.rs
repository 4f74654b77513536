//! The functions that formulas are made of, beyond the operators of a term.
//!
//! Each is a [`Subroutine`], written once, which `boyi_term` can evaluate and print as Python or
//! C++. Where each is used, and at what cost, is in the tables of [`crate::fit`].

pub(crate) mod graphs;
pub(crate) mod lists;
pub(crate) mod numbers;
#[cfg(test)]
mod tests;

use boyi_cases::Int;
use boyi_term::{Extent, Sort, Written};

fn integer(name: &str) -> Written {
    Written::local(name, Sort::INTEGER)
}

/// The bounds `result` of a function, marked as possibly failing unless its `argument` always lies
/// from `lo` to `hi`.
fn needing(argument: Extent, lo: Int, hi: Int, result: Extent) -> Extent {
    result.requiring(lo <= argument.values.lo && argument.values.hi <= hi)
}

/// The greatest length of a sequence.
pub(crate) fn longest(sequence: Extent) -> Int {
    sequence.lengths[0].hi
}

pub(crate) fn shortest(sequence: Extent) -> Int {
    sequence.lengths[0].lo
}

/// The greatest absolute value of a number, or of the numbers in a sequence.
pub(crate) fn magnitude(extent: Extent) -> Int {
    extent.values.lo.saturating_abs().max(extent.values.hi.saturating_abs())
}

/// What writing `constant` adds to a formula's cost. Costs are in bits, roughly: the rarer
/// something is in real solutions, the more it costs.
pub(crate) fn constant_cost(constant: Int) -> u32 {
    let bits = Int::BITS - constant.unsigned_abs().leading_zeros();
    let size = if bits < 3 { constant.unsigned_abs() as u32 } else { 2 * bits - 1 };
    size + 2 * u32::from(constant < 0)
}
