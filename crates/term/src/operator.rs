//! The operators of written terms: the operand types that each takes, and what it computes.

use crate::{Datum, Scalar, Sort};

/// The longest sequence that a range, a concatenation or a repetition may make. Beyond it,
/// evaluation fails.
pub(crate) const MAX_LENGTH: usize = 1 << 24;

/// An operation with Python's meaning. In arithmetic a truth value counts as 0 or 1, and a letter
/// as its ASCII code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operator {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a // b`
    Divide,
    /// `a % b`
    Remainder,
    /// `a ** b`, for `b` that is not negative.
    Power,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// `gcd(a, b)`
    Gcd,
    /// `a << b`
    ShiftLeft,
    /// `a >> b`
    ShiftRight,
    /// `a & b`
    BitAnd,
    /// `a | b`
    BitOr,
    /// `a ^ b`
    BitXor,
    /// `-a`
    Negate,
    /// `abs(a)`
    Abs,
    /// `isqrt(a)`
    Root,
    /// `a.bit_length()`
    BitLength,
    /// `bin(a).count("1")`
    OneBits,
    /// `a == b`, for numbers or sequences.
    Equal,
    /// `a != b`, for numbers or sequences.
    Unequal,
    /// `a < b`
    Below,
    /// `a <= b`
    AtMost,
    /// `a > b`
    Above,
    /// `a >= b`
    AtLeast,
    /// `not a`
    Not,
    /// `a and b`
    And,
    /// `a or b`
    Or,
    /// `b if a else c`
    Choose,
    /// `[a, b, ...]`, with items of this type.
    List(Sort),
    /// `range(a, b)`
    Range,
    /// `len(a)`
    Length,
    /// `a[b]`, for `b` that is not negative.
    Item,
    /// `a[-b]`, for positive `b`.
    Back,
    /// `a[b:]`
    Skip,
    /// `a[:b]`
    Take,
    /// `a[::b]`, for positive `b`.
    Every,
    /// `a[::-1]`
    Reversed,
    /// `sorted(a)`
    Sorted,
    /// `sorted(set(a))`
    Distinct,
    /// `a + b`, for sequences.
    Concat,
    /// `a * b`, for a sequence `a`.
    Repeat,
    /// `[x for row in a for x in row]`
    Flatten,
    /// `zip(a, b)`, for flat sequences. Letters become their codes, unless a loop unpacks the pairs
    /// directly, as in `for x, y in zip(a, b)`.
    Zip,
    /// `enumerate(a)`, which is like `zip(range(len(a)), a)`.
    Enumerate,
    /// `a in b`
    Among,
    /// `a.count(b)`
    Count,
    /// `a.index(b)`
    Place,
    /// `sum(a)`
    Sum,
    /// `reduce(xor, a, 0)`
    XorAll,
    /// `min(a)`
    Minimum,
    /// `max(a)`
    Maximum,
    /// `any(a)`
    Any,
    /// `all(a)`
    All,
}

/// Python's `divmod`.
fn floor_division(a: i128, b: i128) -> Option<(i128, i128)> {
    // Dividing in 128 bits is several times slower.
    if let (Ok(a), Ok(b @ 1..)) = (u64::try_from(a), u64::try_from(b)) {
        return Some(((a / b).into(), (a % b).into()));
    }
    let (quotient, remainder) = (a.checked_div(b)?, a.checked_rem(b)?);
    let was_rounded_up = remainder != 0 && (a < 0) != (b < 0);
    Some(if was_rounded_up { (quotient - 1, remainder + b) } else { (quotient, remainder) })
}

/// The greatest common divisor, as Python's `math.gcd` gives it. `None` on overflow.
pub fn gcd(mut a: i128, mut b: i128) -> Option<i128> {
    while b != 0 {
        (a, b) = (b, floor_division(a, b)?.1);
    }
    a.checked_abs()
}

/// The place at which Python's slice bound `bound` cuts a sequence of `length` items.
fn cut(bound: i128, length: usize) -> usize {
    let length = length as i128;
    (if bound < 0 { bound + length } else { bound }).clamp(0, length) as usize
}

fn sorted<T: Clone + Ord>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

fn pairs(firsts: impl Iterator<Item = i128>, seconds: &[i128]) -> Datum {
    Vec::from_iter(firsts.zip(seconds).map(|(a, &b)| Datum::from(vec![a, b]))).into()
}

impl Operator {
    /// The type of the result, or `None` if the operator does not take operands of these types.
    pub fn sort(self, operands: &[Sort]) -> Option<Sort> {
        use Operator::*;
        let are_numbers = operands.iter().all(|sort| !sort.is_sequence());
        let is_integer = |sort: Sort| sort == Sort::INTEGER;
        let is_numeric_list = |sort: Sort| sort.depth == 1 && sort.scalar != Scalar::Letter;
        let holds = |list: Sort, item: Sort| list.depth == 1 && list.item() == Some(item);
        let truths = Sort::TRUTH.sequence();
        Some(match (self, operands) {
            (Min | Max, &[a, b]) if are_numbers && a == b => a,
            (Add | Subtract | Multiply | Divide | Remainder | Power | Min | Max | Gcd, [_, _])
            | (ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor, [_, _])
            | (Negate | Abs | Root | BitLength | OneBits, [_])
                if are_numbers =>
            {
                Sort::INTEGER
            }
            (Equal | Unequal, [a, b]) if are_numbers || a == b => Sort::TRUTH,
            (Below | AtMost | Above | AtLeast, [_, _]) if are_numbers => Sort::TRUTH,
            (Not, [Sort::TRUTH]) | (And | Or, [Sort::TRUTH, Sort::TRUTH]) => Sort::TRUTH,
            (Choose, &[Sort::TRUTH, a, b]) if a == b => a,
            (Choose, [Sort::TRUTH, _, _]) if are_numbers => Sort::INTEGER,
            (List(item), _) if operands.iter().all(|&sort| sort == item) => item.sequence(),
            (Range, [Sort::INTEGER, Sort::INTEGER]) => Sort::LIST,
            (Length, [a]) if a.is_sequence() => Sort::INTEGER,
            (Item | Back, &[a, b]) if is_integer(b) => a.item()?,
            (Skip | Take | Every | Repeat, &[a, b]) if a.is_sequence() && is_integer(b) => a,
            (Reversed | Sorted, &[a]) if a.is_sequence() => a,
            (Distinct, &[a]) if a.depth == 1 => a,
            (Concat, &[a, b]) if a.is_sequence() && a == b => a,
            (Flatten, &[a]) if a.depth == 2 => a.item()?,
            (Zip, [a, b]) if a.depth == 1 && b.depth == 1 => Sort::TABLE,
            (Enumerate, [a]) if a.depth == 1 => Sort::TABLE,
            (Among, &[item, list]) if holds(list, item) => Sort::TRUTH,
            (Count | Place, &[list, item]) if holds(list, item) => Sort::INTEGER,
            (Sum | XorAll, &[a]) if is_numeric_list(a) => Sort::INTEGER,
            (Minimum | Maximum, [a]) if a.depth == 1 => a.item()?,
            (Any | All, &[a]) if a == truths => Sort::TRUTH,
            _ => return None,
        })
    }

    /// Its value on two numbers; an operator of one operand ignores `b`. `None` on overflow, where
    /// Python would raise, and for an operator on sequences.
    #[inline]
    pub fn on_integers(self, a: i128, b: i128) -> Option<i128> {
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Divide => floor_division(a, b)?.0,
            Self::Remainder => floor_division(a, b)?.1,
            Self::Power => a.checked_pow(b.try_into().ok()?)?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => gcd(a, b)?,
            Self::ShiftLeft => a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?)?,
            Self::ShiftRight if b >= 0 => a >> b.min(127),
            Self::BitAnd | Self::And => a & b,
            Self::BitOr | Self::Or => a | b,
            Self::BitXor => a ^ b,
            Self::Negate => a.checked_neg()?,
            Self::Abs => a.checked_abs()?,
            Self::Root => match u64::try_from(a) {
                Ok(small) => small.isqrt().into(),
                Err(_) => a.checked_isqrt()?,
            },
            Self::BitLength => (i128::BITS - a.unsigned_abs().leading_zeros()).into(),
            Self::OneBits => a.unsigned_abs().count_ones().into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Below => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Above => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Not => (a == 0).into(),
            _ => return None,
        })
    }

    /// Its value. `None` on overflow, where Python would raise, and for a sequence of more than
    /// 2^24 items.
    pub fn compute(self, operands: &[Datum]) -> Option<Datum> {
        use Datum::Int;
        match (self, operands) {
            (Self::List(item), _) => Datum::sequence(item, operands.iter().cloned().map(Some)),
            (Self::Choose, [condition, a, b]) => {
                Some(if condition.int()? != 0 { a.clone() } else { b.clone() })
            }
            (Self::Range, &[Int(from), Int(to)]) => {
                let is_short = to.checked_sub(from)? <= MAX_LENGTH as i128;
                is_short.then(|| Vec::from_iter(from..to).into())
            }
            (_, &[Int(a)]) => self.on_integers(a, 0).map(Int),
            (_, &[Int(a), Int(b)]) => self.on_integers(a, b).map(Int),
            (Self::Among, [Int(x), list]) => Some(list.list()?.contains(x).into()),
            (_, [sequence]) => self.on_sequence(sequence),
            (_, [sequence, Int(x)]) => self.on_sequence_and_number(sequence, *x),
            (_, [a, b]) => self.on_sequences(a, b),
            _ => None,
        }
    }

    fn on_sequence(self, sequence: &Datum) -> Option<Datum> {
        let items = || sequence.list().map(|list| list.iter().copied());
        Some(match self {
            Self::Length => (sequence.length()? as i128).into(),
            Self::Reversed => sequence.picked((0..sequence.length()?).rev())?,
            Self::Sorted => match sequence.rows() {
                Some(rows) => sorted(rows).into(),
                None => sorted(sequence.list()?).into(),
            },
            Self::Distinct => {
                let mut items = sorted(sequence.list()?);
                items.dedup();
                items.into()
            }
            Self::Flatten => {
                let rows: Option<Vec<_>> = sequence.rows()?.iter().map(Datum::list).collect();
                rows?.concat().into()
            }
            Self::Enumerate => pairs(0.., sequence.list()?),
            Self::Sum => items()?.try_fold(0, i128::checked_add)?.into(),
            Self::XorAll => items()?.fold(0, |all, x| all ^ x).into(),
            Self::Minimum => items()?.min()?.into(),
            Self::Maximum => items()?.max()?.into(),
            Self::Any => items()?.any(|x| x != 0).into(),
            Self::All => items()?.all(|x| x != 0).into(),
            _ => return None,
        })
    }

    fn on_sequence_and_number(self, sequence: &Datum, x: i128) -> Option<Datum> {
        let length = sequence.length()?;
        match self {
            Self::Item => sequence.item(x.try_into().ok()?),
            Self::Back => sequence.item(length.checked_sub(x.try_into().ok()?)?),
            Self::Skip => sequence.picked(cut(x, length)..length),
            Self::Take => sequence.picked(0..cut(x, length)),
            Self::Every if x > 0 => sequence.picked((0..length).step_by(x.try_into().ok()?)),
            Self::Repeat => {
                let total = length.checked_mul(x.max(0).try_into().ok()?)?;
                (total <= MAX_LENGTH).then(|| sequence.picked((0..length).cycle().take(total)))?
            }
            Self::Count => {
                Some((sequence.list()?.iter().filter(|&&item| item == x).count() as i128).into())
            }
            Self::Place => {
                Some((sequence.list()?.iter().position(|&item| item == x)? as i128).into())
            }
            _ => None,
        }
    }

    fn on_sequences(self, a: &Datum, b: &Datum) -> Option<Datum> {
        Some(match self {
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Zip => pairs(a.list()?.iter().copied(), b.list()?),
            Self::Concat if a.length()? + b.length()? <= MAX_LENGTH => match a.rows() {
                Some(rows) => [rows, b.rows()?].concat().into(),
                None => [a.list()?, b.list()?].concat().into(),
            },
            _ => return None,
        })
    }

    /// The comparison that holds exactly where this one does not.
    pub(crate) fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Equal, Self::Unequal),
            (Self::Below, Self::AtLeast),
            (Self::Above, Self::AtMost),
        ];
        let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.find(|pair| pair.0 == self).map(|pair| pair.1)
    }
}
