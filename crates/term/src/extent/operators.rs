//! Interval arithmetic for each operator: bounds on its result, from bounds on its operands.

use super::Extent;
use crate::operator::MAX_LENGTH;
use crate::{Interval, Op, Operator};

const ZERO: Interval = Interval { lo: 0, hi: 0 };

fn product(a: Interval, b: Interval) -> Interval {
    Interval::binary(Op::Multiply, a, b)
}

fn difference(a: Interval, b: Interval) -> Interval {
    a.plus(b.times(-1))
}

fn at_least(a: Interval, least: i128) -> Interval {
    Interval::binary(Op::Max, a, Interval::between(least, least))
}

fn power(base: Interval, exponent: Interval) -> Interval {
    let raised = |base: i128, exponent: i128| base.checked_pow(exponent.clamp(0, 128) as u32);
    let most = raised(base.magnitude().max(1), exponent.hi);
    match base.lo {
        1.. => Interval::new(raised(base.lo, exponent.lo).or(Some(1)), most),
        0 => Interval::new(Some(0), most),
        _ => Interval::new(most.map(|most| -most), most),
    }
}

/// Bounds on the length of `a[:bound]`, where `length` bounds the length of `a`.
fn taken(length: Interval, bound: Interval) -> Interval {
    if bound.lo >= 0 {
        Interval::binary(Op::Min, length, bound)
    } else if bound.hi < 0 {
        at_least(length.plus(bound), 0)
    } else {
        length.hull(ZERO)
    }
}

impl Operator {
    /// Bounds on the operator's result, given bounds on each operand.
    pub fn extent(self, operands: &[Extent]) -> Extent {
        let [a, b] = [0, 1].map(|place| operands.get(place).copied().unwrap_or(ZERO.into()));
        let result = match self {
            Self::Choose => operands.get(2).map_or(Extent::UNKNOWN, |&c| b.hull(c)),
            Self::List(_) => {
                let length = operands.len() as i128;
                operands.iter().copied().fold(a, Extent::hull).sequence(length, length)
            }
            // `==` and `!=` may compare sequences, which `of_numbers` would take for numbers.
            Self::Equal | Self::Unequal => Extent::TRUTH,
            _ => self.of_numbers(a.values, b.values).unwrap_or_else(|| self.of_sequences(a, b)),
        };
        result.after(operands)
    }

    fn of_numbers(self, a: Interval, b: Interval) -> Option<Extent> {
        let binary = |op| Extent::from(Interval::binary(op, a, b));
        if a.lo == a.hi
            && b.lo == b.hi
            && self != Self::ShiftLeft
            && let Some(exact) = self.on_integers(a.lo, b.lo)
        {
            return Some(Extent::number(exact, exact));
        }
        let two_to_the = |exponent| power(Interval::between(2, 2), exponent);
        Some(match self {
            Self::Add => binary(Op::Add),
            Self::Subtract => difference(a, b).into(),
            Self::Multiply => binary(Op::Multiply),
            Self::Divide => binary(Op::Divide).requiring(!b.contains(0)),
            Self::Remainder => binary(Op::Remainder).requiring(!b.contains(0)),
            Self::Power => {
                Extent::from(power(a, b)).requiring(b.lo >= 0 && b.hi <= u32::MAX.into())
            }
            Self::Min => binary(Op::Min),
            Self::Max => binary(Op::Max),
            Self::Gcd => {
                let is_positive = !a.contains(0) || !b.contains(0);
                Extent::number(is_positive.into(), a.hull(b).magnitude())
            }
            Self::ShiftLeft => {
                let factor = two_to_the(b);
                Extent::from(product(a, factor)).after(&[factor.into()]).requiring(b.lo >= 0)
            }
            Self::ShiftRight => {
                Extent::from(Interval::binary(Op::Divide, a, two_to_the(b))).requiring(b.lo >= 0)
            }
            Self::BitAnd => binary(Op::BitAnd),
            Self::BitOr | Self::BitXor => a.hull(b).bitwise().into(),
            Self::Negate => a.times(-1).into(),
            Self::Abs => Extent::number(a.lo.max(-a.hi).max(0), a.magnitude()),
            Self::Root => {
                let root = |side: i128| side.max(0).isqrt();
                Extent::number(root(a.lo), root(a.hi)).requiring(a.lo >= 0)
            }
            Self::BitLength | Self::OneBits => {
                let bits = i128::BITS - a.magnitude().leading_zeros();
                Extent::number((!a.contains(0)).into(), bits.into())
            }
            Self::Below | Self::AtMost | Self::Above => Extent::TRUTH,
            Self::AtLeast | Self::Not | Self::And | Self::Or => Extent::TRUTH,
            Self::Among | Self::Any | Self::All => Extent::TRUTH,
            _ => return None,
        })
    }

    fn of_sequences(self, a: Extent, b: Extent) -> Extent {
        let (length, x) = (a.length(), b.values);
        let resized = |length: Interval| a.item().repeated(length);
        let grown = |all: Extent| all.requiring(all.length().hi <= MAX_LENGTH as i128);
        let places = Extent::number(0, (length.hi - 1).max(0));
        match self {
            Self::Range => {
                let values = Extent::number(a.values.lo, x.hi.saturating_sub(1).max(a.values.lo));
                let values = if x.greatest().is_some() { values } else { a.hull(b) };
                grown(values.repeated(difference(x, a.values)))
            }
            Self::Length => length.into(),
            Self::Item => a.item().requiring(x.lo >= 0 && x.hi < length.lo),
            Self::Back => a.item().requiring(x.lo > 0 && x.hi <= length.lo),
            Self::Skip if x.lo >= 0 => resized(difference(length, x)),
            Self::Skip if x.hi < 0 => resized(Interval::binary(Op::Min, length, x.times(-1))),
            Self::Skip => resized(length.hull(ZERO)),
            Self::Take => resized(taken(length, x)),
            Self::Every => {
                let rounded_up = Interval::binary(Op::Divide, length.times(-1), at_least(x, 1));
                resized(rounded_up.times(-1)).requiring(x.lo > 0 && x.hi <= u32::MAX.into())
            }
            Self::Reversed | Self::Sorted => a,
            Self::Distinct => resized(Interval { lo: length.lo.min(1), ..length }),
            Self::Concat => grown(a.hull(b).item().repeated(length.plus(b.length()))),
            Self::Repeat => grown(resized(product(length, at_least(x, 0))))
                .requiring(x.hi <= MAX_LENGTH as i128),
            Self::Flatten => a.item().item().repeated(product(length, a.lengths[1])),
            Self::Zip => {
                let length = Interval::binary(Op::Min, length, b.length());
                a.hull(b).item().sequence(2, 2).repeated(length)
            }
            Self::Enumerate => a.item().hull(places).sequence(2, 2).repeated(length),
            Self::Count => length.hull(ZERO).into(),
            Self::Place => places.requiring(false),
            Self::Sum => product(a.values, length).into(),
            Self::XorAll => a.values.hull(ZERO).bitwise().into(),
            Self::Minimum | Self::Maximum => a.item().requiring(length.lo > 0),
            _ => Extent::UNKNOWN,
        }
    }
}
