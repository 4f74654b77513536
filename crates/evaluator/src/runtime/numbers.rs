//! Arithmetic on integers of up to 128 bits, booleans and floats.

use std::cmp::Ordering;

use super::heap::Heap;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::{BinaryOp, UnaryOp};

/// A float holds every integer up to this one exactly.
const EXACT_IN_FLOAT: u128 = 1 << 53;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Int(i128),
    /// Never NaN, so that a value always equals itself.
    Float(f64),
}

impl Number {
    pub(crate) fn to_float(self) -> f64 {
        match self {
            Self::Int(x) => x as f64,
            Self::Float(x) => x,
        }
    }

    pub(crate) fn order(self, other: Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a.cmp(&b)),
            (Self::Int(a), Self::Float(b)) => {
                // Casting a huge float saturates to `i128::MAX` or `MIN`, so those two cannot be
                // compared.
                require(a != i128::MAX && a != i128::MIN)?;
                let fraction = if b.is_finite() { b.fract() } else { 0.0 };
                Ok(a.cmp(&(b as i128)).then(0f64.partial_cmp(&fraction).ok_or(Stop::Uncovered)?))
            }
            (Self::Float(_), Self::Int(_)) => other.order(self).map(Ordering::reverse),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(&b).ok_or(Stop::Uncovered),
        }
    }
}

fn joined(pieces: &[PyValue]) -> u128 {
    pieces.iter().fold(0, |bits, piece| bits << 32 | piece.as_int() as u128)
}

fn split<const N: usize>(bits: u128) -> [PyValue; N] {
    std::array::from_fn(|piece| PyValue::int(i64::from((bits >> (32 * (N - 1 - piece))) as u32)))
}

pub(crate) fn number(heap: &Heap, value: PyValue) -> Result<Number> {
    Ok(match heap.kind(value) {
        ValueKind::INT => Number::Int(value.as_int().into()),
        ValueKind::BOOL => Number::Int((value == PyValue::TRUE).into()),
        ValueKind::BIG => Number::Int(joined(heap.items(value)) as i128),
        ValueKind::FLOAT => Number::Float(f64::from_bits(joined(heap.items(value)) as u64)),
        _ => return Err(Stop::Uncovered),
    })
}

pub(crate) fn integer(heap: &Heap, value: PyValue) -> Result<i128> {
    match number(heap, value)? {
        Number::Int(x) => Ok(x),
        Number::Float(_) => Err(Stop::Uncovered),
    }
}

/// An integer of 63 bits or a boolean, as an index or a count must be.
#[inline]
pub(crate) fn small(value: PyValue) -> Result<i64> {
    match value {
        _ if value.is_int() => Ok(value.as_int()),
        PyValue::FALSE => Ok(0),
        PyValue::TRUE => Ok(1),
        _ => Err(Stop::Uncovered),
    }
}

#[inline(always)]
pub(crate) fn make_int(heap: &mut Heap, x: i128) -> PyValue {
    if (-1 << 62..1 << 62).contains(&x) {
        PyValue::int(x as i64)
    } else {
        heap.object(ValueKind::BIG, &split::<4>(x as u128))
    }
}

pub(crate) fn make_float(heap: &mut Heap, x: f64) -> Result<PyValue> {
    require(!x.is_nan())?;
    Ok(heap.object(ValueKind::FLOAT, &split::<2>(x.to_bits().into())))
}

pub(crate) fn power(base: i128, exponent: i128) -> Result<i128> {
    // Cap the exponent, keeping its parity. That is all that matters for a base of 0, 1 or -1, and
    // any other base overflows anyway.
    let exponent = if exponent > 256 { 256 + exponent % 2 } else { exponent };
    base.checked_pow(exponent as u32).ok_or(Stop::Overflow)
}

fn integer_result(op: BinaryOp, a: i128, b: i128) -> Result<i128> {
    use BinaryOp::*;
    match op {
        FloorDiv | Mod => require(b != 0)?,
        LShift | RShift => require(b >= 0)?,
        _ => {}
    }
    // Rust rounds a quotient towards zero, and Python rounds it down.
    let rounded_up = |rest: i128| rest != 0 && (rest < 0) != (b < 0);
    match op {
        Add => a.checked_add(b),
        Sub => a.checked_sub(b),
        Mult => a.checked_mul(b),
        FloorDiv => a.checked_rem(b).map(|rest| a / b - i128::from(rounded_up(rest))),
        Mod => a.checked_rem(b).map(|rest| if rounded_up(rest) { rest + b } else { rest }),
        Pow => return power(a, b),
        LShift => (b < 127).then(|| a.checked_mul(1 << b)).flatten(),
        RShift => Some(a >> b.min(127)),
        BitAnd => Some(a & b),
        BitOr => Some(a | b),
        BitXor => Some(a ^ b),
        Div => None,
    }
    .ok_or(Stop::Overflow)
}

fn float_result(op: BinaryOp, a: f64, b: f64) -> Result<f64> {
    use BinaryOp::*;
    match op {
        Add => Ok(a + b),
        Sub => Ok(a - b),
        Mult => Ok(a * b),
        Div if b != 0.0 => Ok(a / b),
        // CPython calls the same `pow` of the platform, but raises where a finite power overflows
        // and may give a complex number for a negative base. Those cases are left to it.
        Pow if a >= 0.0 && a.powf(b).is_finite() => Ok(a.powf(b)),
        Mod if a > 0.0 && b > 0.0 => Ok(a % b),
        FloorDiv if a > 0.0 && b > 0.0 && a / b < u32::MAX.into() => Ok(((a - a % b) / b).round()),
        _ => Err(Stop::Uncovered),
    }
}

pub(crate) fn binary(
    heap: &mut Heap,
    op: BinaryOp,
    left: PyValue,
    right: PyValue,
) -> Result<PyValue> {
    use BinaryOp::*;
    heap.charge(4);
    let (a, b) = (number(heap, left)?, number(heap, right)?);
    if let (Number::Int(a), Number::Int(b)) = (a, b) {
        if op == Div || (op == Pow && b < 0) {
            require(a.unsigned_abs().max(b.unsigned_abs()) <= EXACT_IN_FLOAT)?;
        } else {
            let result = integer_result(op, a, b)?;
            let stays_bool = matches!(op, BitAnd | BitOr | BitXor)
                && [left, right].iter().all(|&side| heap.kind(side) == ValueKind::BOOL);
            return Ok(if stays_bool {
                PyValue::bool(result != 0)
            } else {
                make_int(heap, result)
            });
        }
    }
    make_float(heap, float_result(op, a.to_float(), b.to_float())?)
}

/// `-x`, `+x` and `~x`.
pub(crate) fn unary(heap: &mut Heap, op: UnaryOp, operand: PyValue) -> Result<PyValue> {
    match (op, number(heap, operand)?) {
        (UnaryOp::USub, Number::Int(x)) => {
            Ok(make_int(heap, x.checked_neg().ok_or(Stop::Overflow)?))
        }
        (UnaryOp::UAdd, Number::Int(x)) => Ok(make_int(heap, x)),
        (UnaryOp::Invert, Number::Int(x)) => Ok(make_int(heap, !x)),
        (UnaryOp::USub, Number::Float(x)) => make_float(heap, -x),
        (UnaryOp::UAdd, Number::Float(_)) => Ok(operand),
        _ => Err(Stop::Uncovered),
    }
}
