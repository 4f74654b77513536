//! Arithmetic on integer terms. Results are normal forms, so `a + b` and `b + a` are one term.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, BitXor, Mul, Neg, Sub};

use crate::{Node, Op, Term};

/// An operation on a choice among at most this many constants is applied to each of them. So `(2 if
/// c else 3) * x` becomes `2 * x if c else 3 * x`.
pub(crate) const MAX_CHOICES: u32 = 256;
/// `x & mask` is rewritten with `//` and `%` if the constant mask has at most this many runs of
/// ones.
const MAX_MASK_RUNS: u32 = 4;

impl Term {
    /// `constant` plus each term times its factor.
    pub fn combination(constant: i128, parts: &[(Self, i128)]) -> Self {
        Self::normal_form(constant, parts).unwrap_or_else(|| {
            parts.iter().fold(Self::int(constant), |total, &(term, factor)| {
                let multiple = Self::of(Node::Binary(Op::Multiply, Self::int(factor), term));
                Self::of(Node::Binary(Op::Add, total, multiple))
            })
        })
    }

    /// The sum with like terms collected and sorted. `None` if a coefficient overflows.
    fn normal_form(mut constant: i128, parts: &[(Self, i128)]) -> Option<Self> {
        let mut factors = BTreeMap::<Self, i128>::new();
        for &(term, factor) in parts {
            let (offset, inner) = term.linear();
            constant = constant.checked_add(offset.checked_mul(factor)?)?;
            for (atom, inner_factor) in inner {
                let total = factors.entry(atom).or_default();
                *total = total.checked_add(inner_factor.checked_mul(factor)?)?;
            }
        }
        let mut parts: Vec<_> = factors.into_iter().filter(|part| part.1 != 0).collect();
        // Negating a coefficient must never overflow.
        if constant == i128::MIN || parts.iter().any(|part| part.1 == i128::MIN) {
            return None;
        }
        if let Some((i, j, a, b)) = sorted_pair(parts.iter().copied()) {
            (parts[i].0, parts[j].0) = (a, b);
            return Self::normal_form(constant, &parts);
        }
        Some(match parts[..] {
            [(atom, 1)] if constant == 0 => atom,
            _ => Self::of(Node::Linear(constant, parts)),
        })
    }

    /// The sum of `terms`.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::combination(0, &terms.into_iter().map(|term| (term, 1)).collect::<Vec<_>>())
    }

    /// Splits a term that chooses among a few constants into its condition and two branches. For
    /// example, `1 + (2 if c else 3)` gives `(c, 3, 4)`.
    pub(crate) fn as_choice(self) -> Option<(Self, Self, Self)> {
        if !(2..=MAX_CHOICES).contains(&self.choices()) {
            return None;
        }
        let (constant, mut parts) = self.linear();
        let Node::IfElse(condition, a, b) = *parts[0].0.node() else { return None };
        let mut with = |branch| {
            parts[0].0 = branch;
            Self::combination(constant, &parts)
        };
        Some((condition, with(a), with(b)))
    }

    /// `op` on two integers.
    pub fn binary(op: Op, a: Self, b: Self) -> Self {
        if let (Some(x), Some(y)) = (a.constant(), b.constant())
            && let Some(value) = op.apply(x, y)
        {
            return Self::int(value);
        }
        let simpler = match op {
            Op::Add => Some(a + b),
            Op::Multiply => Self::product(a, b).or_else(|| Self::product(b, a)),
            Op::Divide | Op::Remainder => Self::division(op, a, b),
            Op::Min | Op::Max => {
                let (gap, is_min) = ((a - b).bounds(), op == Op::Min);
                (gap.hi <= 0 || gap.lo >= 0).then_some(if (gap.hi <= 0) == is_min { a } else { b })
            }
            Op::BitAnd if a == b => Some(a),
            Op::BitAnd => Self::masked(a, b).or_else(|| Self::masked(b, a)),
        };
        let is_swapped = b < a && !matches!(op, Op::Divide | Op::Remainder);
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        simpler.unwrap_or_else(|| Self::of(Node::Binary(op, a, b)))
    }

    fn product(a: Self, b: Self) -> Option<Self> {
        if let Some(factor) = a.constant() {
            return Some(Self::combination(0, &[(b, factor)]));
        }
        let (condition, x, y) = a.as_choice()?;
        Some(condition.if_else(x * b, y * b))
    }

    fn division(op: Op, a: Self, b: Self) -> Option<Self> {
        if let Some((condition, x, y)) = b.as_choice() {
            return Some(condition.if_else(Self::binary(op, a, x), Self::binary(op, a, y)));
        }
        let is_quotient = op == Op::Divide;
        let divisor = b.constant()?;
        if divisor == 0 {
            return Some(if is_quotient { Self::int(0) } else { a });
        }
        if divisor < 0 {
            let mirrored = Self::binary(op, -a, Self::int(divisor.checked_neg()?));
            return Some(if is_quotient { mirrored } else { -mirrored });
        }
        if let Some((condition, x, y)) = a.as_choice() {
            return Some(condition.if_else(Self::binary(op, x, b), Self::binary(op, y, b)));
        }
        if a.bounds().lo >= 0 && a.bounds().hi < divisor {
            return Some(if is_quotient { Self::int(0) } else { a });
        }
        // Take out the multiples of the divisor: `(6 * x + y) // 3` is `2 * x + y // 3`.
        let (constant, parts) = a.linear();
        let (whole, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.1 % divisor == 0);
        if whole.is_empty() {
            return None;
        }
        let reduced = Self::binary(op, Self::combination(constant, &rest), b);
        let whole: Vec<_> = whole.iter().map(|&(term, factor)| (term, factor / divisor)).collect();
        Some(if is_quotient { reduced + Self::combination(0, &whole) } else { reduced })
    }

    /// Rewrites `a & mask` with `//` and `%`, so that `a & 6` becomes `a // 2 % 4 * 2`. `None`
    /// unless the mask is a constant with few runs of ones.
    fn masked(a: Self, mask: Self) -> Option<Self> {
        let mut mask = mask.constant()?;
        if mask < 0 {
            return Some(a - Self::masked(a, Self::int(!mask))?);
        }
        if (mask & !(mask << 1)).count_ones() > MAX_MASK_RUNS || mask >= 1 << 125 {
            return None;
        }
        let mut total = Self::int(0);
        while mask != 0 {
            let low = mask.trailing_zeros();
            let length = (mask >> low).trailing_ones();
            total = total + a.quotient(1 << low).remainder(1 << length) * (1 << low);
            mask &= -1 << (low + length);
        }
        Some(total)
    }

    /// Python's `//`.
    pub fn quotient(self, divisor: impl Into<Self>) -> Self {
        Self::binary(Op::Divide, self, divisor.into())
    }

    /// Python's `%`.
    pub fn remainder(self, divisor: impl Into<Self>) -> Self {
        Self::binary(Op::Remainder, self, divisor.into())
    }

    /// The lesser of the two.
    pub fn least(self, other: impl Into<Self>) -> Self {
        Self::binary(Op::Min, self, other.into())
    }

    /// The greater of the two.
    pub fn greatest(self, other: impl Into<Self>) -> Self {
        Self::binary(Op::Max, self, other.into())
    }

    /// Its distance from 0.
    pub fn abs(self) -> Self {
        self.greatest(-self)
    }

    /// Python's `&`.
    pub fn bit_and(self, other: Self) -> Self {
        Self::binary(Op::BitAnd, self, other)
    }

    /// Python's `|`.
    pub fn bit_or(self, other: Self) -> Self {
        self + other - self.bit_and(other)
    }

    /// Python's `math.isqrt`.
    pub fn root(self) -> Self {
        self.constant().map_or_else(|| Self::of(Node::Root(self)), |x| Self::int(x.max(0).isqrt()))
    }

    /// Its operands if it is a xor, none if it is 0, and otherwise itself alone.
    pub fn xor_operands(self) -> Vec<Self> {
        match self.node() {
            Node::Xor(operands) => operands.clone(),
            _ if self.constant() == Some(0) => Vec::new(),
            _ => vec![self],
        }
    }

    /// The xor of `terms`.
    pub fn xor(terms: impl IntoIterator<Item = Self>) -> Self {
        let (mut constant, mut set) = (0, BTreeSet::new());
        for operand in terms.into_iter().flat_map(Self::xor_operands) {
            match operand.constant() {
                Some(value) => constant ^= value,
                None if set.remove(&operand) => {}
                None => drop(set.insert(operand)),
            }
        }
        set.extend((constant != 0).then(|| Self::int(constant)));
        let mut operands = Vec::from_iter(set);
        if let Some((i, j, a, b)) = sorted_pair(operands.iter().map(|&operand| (operand, 1))) {
            (operands[i], operands[j]) = (a, b);
            return Self::xor(operands);
        }
        match operands[..] {
            [] => Self::int(0),
            [only] => only,
            _ => Self::of(Node::Xor(operands)),
        }
    }
}

/// Finds `min(a, b)` and `max(a, b)` with one coefficient among `parts`, and gives their indices,
/// `a` and `b`. In a sum or a xor, the pair can be replaced by `a` and `b`. Repeating that shows
/// that sorting a list does not change its sum.
fn sorted_pair(
    parts: impl Iterator<Item = (Term, i128)> + Clone,
) -> Option<(usize, usize, Term, Term)> {
    parts.clone().enumerate().find_map(|(i, (term, factor))| {
        let Node::Binary(Op::Min, a, b) = *term.node() else { return None };
        let partner = Node::Binary(Op::Max, a, b);
        let j = parts.clone().position(|part| part.1 == factor && *part.0.node() == partner)?;
        Some((i, j, a, b))
    })
}

impl<T: Into<Self>> Add<T> for Term {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self::combination(0, &[(self, 1), (other.into(), 1)])
    }
}

impl<T: Into<Self>> Sub<T> for Term {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self::combination(0, &[(self, 1), (other.into(), -1)])
    }
}

impl<T: Into<Self>> Mul<T> for Term {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self::binary(Op::Multiply, self, other.into())
    }
}

impl BitXor for Term {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self::xor([self, other])
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self::combination(0, &[(self, -1)])
    }
}
