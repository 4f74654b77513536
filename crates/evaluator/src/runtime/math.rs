//! The builtins on numbers, and `math`.

use std::cmp::Ordering;

use super::compare::{order, require_alike};
use super::heap::Heap;
use super::iteration::collection;
use super::numbers::{self, Number, integer, make_float, make_int, number, small};
use super::strings;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::BinaryOp;

/// `max` if `wanted` is `Greater`, and else `min`. Of equal items it gives the first.
pub(crate) fn extreme(heap: &mut Heap, arguments: &[PyValue], wanted: Ordering) -> Result<PyValue> {
    let (items, is_ordered) = match *arguments {
        [source] => {
            let source = collection(heap, source)?;
            (heap.items(source), heap.kind(source).is_sequence())
        }
        _ => (arguments, true),
    };
    heap.charge(items.len());
    let (&first, rest) = items.split_first().ok_or(Stop::Uncovered)?;
    rest.iter().try_fold(first, |best, &item| {
        if best.are_ints(item) {
            return Ok(if wanted.is_gt() { best.max(item) } else { best.min(item) });
        }
        let side = order(heap, item, best)?;
        if side.is_eq() && !is_ordered {
            require_alike(heap, item, best)?;
        }
        Ok(if side == wanted { item } else { best })
    })
}

/// `sum`, `prod` or `xor` of integers. Floats are refused, since CPython's sum of floats differs
/// from version to version.
pub(crate) fn fold(
    heap: &mut Heap,
    source: PyValue,
    start: i128,
    combine: impl Fn(i128, i128) -> Option<i128>,
) -> Result<PyValue> {
    let source = collection(heap, source)?;
    heap.charge(heap.span(source).len());
    let total = heap.items(source).iter().try_fold(start, |total, &item| {
        let item = if item.is_int() { item.as_int().into() } else { integer(heap, item)? };
        combine(total, item).ok_or(Stop::Overflow)
    })?;
    Ok(make_int(heap, total))
}

pub(crate) fn sum(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    match *arguments {
        [source] => fold(heap, source, 0, i128::checked_add),
        [source, start] if matches!(heap.kind(start), ValueKind::TUPLE | ValueKind::LIST) => {
            let pieces = super::iteration::sequence(heap, source)?;
            heap.span(pieces).try_fold(start, |total, address| {
                heap.descend(0, 0)?;
                super::sequences::concatenate(heap, total, heap.word(address))
            })
        }
        [source, start] if start.is_int() => {
            fold(heap, source, start.as_int().into(), i128::checked_add)
        }
        _ => Err(Stop::Uncovered),
    }
}

#[inline]
fn gcd_of_two(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 && a != 1 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

pub(crate) fn gcd(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let mut divisor = 0;
    for &argument in arguments {
        let x = small(argument)?.unsigned_abs();
        if divisor != 1 {
            heap.charge(6);
            divisor = gcd_of_two(divisor, x);
        }
    }
    Ok(make_int(heap, divisor.into()))
}

pub(crate) fn lcm(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    heap.charge(8 * arguments.len());
    let multiple = arguments.iter().try_fold(1, |multiple: u64, &argument| {
        let x = small(argument)?.unsigned_abs();
        (multiple / gcd_of_two(multiple, x).max(1)).checked_mul(x).ok_or(Stop::Overflow)
    })?;
    Ok(make_int(heap, multiple.into()))
}

/// `comb(n, k)` if `unordered`, and else `perm(n, k)`.
pub(crate) fn choices(heap: &mut Heap, n: PyValue, k: PyValue, unordered: bool) -> Result<PyValue> {
    let (n, k) = (i128::from(small(n)?), i128::from(small(k)?));
    require(n >= 0 && k >= 0)?;
    let mut ways = i128::from(k <= n);
    for taken in 0..if k > n {
        0
    } else if unordered {
        k.min(n - k)
    } else {
        k
    } {
        heap.charge(8);
        ways = ways.checked_mul(n - taken).ok_or(Stop::Overflow)?;
        ways /= if unordered { taken + 1 } else { 1 };
    }
    Ok(make_int(heap, ways))
}

pub(crate) fn pow(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let [base, exponent, modulus] = match *arguments {
        [base, exponent] => return numbers::binary(heap, BinaryOp::Pow, base, exponent),
        [base, exponent, modulus] => {
            [small(base)?, small(exponent)?, small(modulus)?].map(i128::from)
        }
        _ => return Err(Stop::Uncovered),
    };
    require(exponent >= 0 && modulus > 0)?;
    let (mut square, mut rest, mut result) = (base.rem_euclid(modulus), exponent, 1 % modulus);
    while rest > 0 {
        heap.charge(8);
        result = if rest % 2 == 1 { result * square % modulus } else { result };
        (square, rest) = (square * square % modulus, rest / 2);
    }
    Ok(make_int(heap, result))
}

/// `int`, `round`, `floor` and the like, which leave an integer as it is.
pub(crate) fn rounded(heap: &mut Heap, value: PyValue, round: fn(f64) -> f64) -> Result<PyValue> {
    match number(heap, value)? {
        Number::Int(x) => Ok(make_int(heap, x)),
        Number::Float(x) if x.abs() < 1e38 => Ok(make_int(heap, round(x) as i128)),
        Number::Float(_) => Err(Stop::Overflow),
    }
}

pub(crate) fn int(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let parsed = match *arguments {
        [] => 0,
        [digit] if digit.is_letter() && digit.as_letter().is_ascii_digit() => {
            return Ok(PyValue::int((digit.as_letter() - b'0').into()));
        }
        [value] if heap.kind(value) != ValueKind::STR => return rounded(heap, value, f64::trunc),
        [string] => strings::parse(heap, string, 10)?,
        [string, base] => strings::parse(heap, string, small(base)?)?,
        _ => return Err(Stop::Uncovered),
    };
    Ok(make_int(heap, parsed))
}

pub(crate) fn float(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    if heap.kind(value) != ValueKind::STR {
        return make_float(heap, number(heap, value)?.to_float());
    }
    match strings::text(heap, value)?.as_str() {
        "inf" => make_float(heap, f64::INFINITY),
        "-inf" => make_float(heap, f64::NEG_INFINITY),
        _ => Err(Stop::Uncovered),
    }
}

/// Applies a function on floats, such as `sqrt` or a logarithm. The result matches CPython's,
/// since both use the platform's math library.
pub(crate) fn real(heap: &mut Heap, value: PyValue, function: fn(f64) -> f64) -> Result<PyValue> {
    let result = function(number(heap, value)?.to_float());
    require(result.is_finite())?;
    make_float(heap, result)
}

/// `float.is_integer`. An integer is refused, since it has that method only from Python 3.12 on.
pub(crate) fn is_integer(heap: &Heap, value: PyValue) -> Result<PyValue> {
    let Number::Float(x) = number(heap, value)? else { return Err(Stop::Uncovered) };
    Ok(PyValue::bool(x.fract() == 0.0))
}

pub(crate) fn abs(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    match number(heap, value)? {
        Number::Int(x) => Ok(make_int(heap, x.checked_abs().ok_or(Stop::Overflow)?)),
        Number::Float(x) => make_float(heap, x.abs()),
    }
}

pub(crate) fn isqrt(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    heap.charge(8);
    let square = integer(heap, value)?;
    // Below 2^52 a float's root rounds down to the exact one, and is many times faster.
    let root = match square {
        0..0x10_0000_0000_0000 => ((square as i64 as f64).sqrt() as i64).into(),
        _ => square.checked_isqrt().ok_or(Stop::Uncovered)?,
    };
    Ok(make_int(heap, root))
}

pub(crate) fn bin(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    let x = integer(heap, value)?;
    let address = heap.begin();
    let prefix: &[u8] = if x < 0 { b"-0b" } else { b"0b" };
    prefix.iter().for_each(|&byte| heap.push(PyValue::letter(byte)));
    for bit in (0..=x.unsigned_abs().max(1).ilog2()).rev() {
        heap.push(PyValue::letter(b'0' + (x.unsigned_abs() >> bit & 1) as u8));
    }
    Ok(heap.finish(address, ValueKind::STR))
}

pub(crate) fn log(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let logarithm = real(heap, arguments[0], f64::ln)?;
    let Some(&base) = arguments.get(1) else { return Ok(logarithm) };
    let of_base = real(heap, base, f64::ln)?;
    numbers::binary(heap, BinaryOp::Div, logarithm, of_base)
}
