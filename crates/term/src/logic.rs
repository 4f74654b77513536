//! Builds normal forms of comparisons, of `and`, `or` and `not`, and of `a if c else b`.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};

use crate::{Node, Term, gcd};

fn common_divisor(parts: &[(Term, i128)]) -> i128 {
    parts.iter().try_fold(0, |divisor, part| gcd(divisor, part.1)).unwrap_or(1)
}

fn divided(constant: i128, parts: &[(Term, i128)], divisor: i128) -> Term {
    let parts: Vec<_> = parts.iter().map(|&(term, factor)| (term, factor / divisor)).collect();
    Term::combination(constant, &parts)
}

impl Term {
    /// `self <= other`.
    pub fn at_most(self, other: impl Into<Self>) -> Self {
        (self - other).at_most_zero()
    }

    /// `self >= other`.
    pub fn at_least(self, other: impl Into<Self>) -> Self {
        other.into().at_most(self)
    }

    /// `self < other`.
    pub fn below(self, other: impl Into<Self>) -> Self {
        !self.at_least(other)
    }

    /// `self > other`.
    pub fn above(self, other: impl Into<Self>) -> Self {
        !self.at_most(other)
    }

    /// `self == other`.
    pub fn equals(self, other: impl Into<Self>) -> Self {
        (self - other).is_zero()
    }

    /// `self != other`.
    pub fn differs(self, other: impl Into<Self>) -> Self {
        !self.equals(other)
    }

    /// `from <= self < to`.
    pub fn within(self, from: impl Into<Self>, to: impl Into<Self>) -> Self {
        self.at_least(from) & self.below(to)
    }

    /// Rewrites an inequality as `x <= 0`, and returns `x`: `a <= b` gives `a - b`. `None` for any
    /// other term.
    pub fn excess(self) -> Option<Self> {
        match (self.node(), (!self).node()) {
            (&Node::AtMostZero(x), _) => Some(x),
            (_, &Node::AtMostZero(x)) => Some(-x + 1),
            _ => None,
        }
    }

    pub(crate) fn at_most_zero(self) -> Self {
        if let Some(value) = self.constant() {
            return Self::truth(value <= 0);
        }
        let bounds = self.bounds();
        if bounds.hi <= 0 || bounds.lo > 0 {
            return Self::truth(bounds.hi <= 0);
        }
        let (constant, parts) = self.linear();
        if parts.len() > 1 && self.choices() > 0 {
            // If the least possible sum is 0, then `sum <= 0` means that every part is at its
            // minimum. Test each part separately.
            if bounds.lo == 0 {
                return Self::all(
                    parts.iter().map(|&(term, factor)| {
                        (term * factor).at_most((term * factor).bounds().lo)
                    }),
                );
            }
            if bounds.hi == 1 {
                return !(-self + 1).at_most_zero();
            }
        }
        if let Some((condition, a, b)) = self.as_choice() {
            return condition.if_else(a.at_most_zero(), b.at_most_zero());
        }
        // Make the first factor positive, by writing `x <= 0` as `not (1 - x <= 0)`. A comparison
        // and its negation then share one term.
        if parts[0].1 < 0 && constant.abs() < i128::MAX - 1 {
            return !(-self + 1).at_most_zero();
        }
        let divisor = common_divisor(&parts);
        Self::of(Node::AtMostZero(divided(-(-constant).div_euclid(divisor), &parts, divisor)))
    }

    pub(crate) fn is_zero(self) -> Self {
        if let Some(value) = self.constant() {
            return Self::truth(value == 0);
        }
        let bounds = self.bounds();
        if bounds.lo > 0 || bounds.hi < 0 || bounds.lo == bounds.hi {
            return Self::truth(bounds.lo == 0);
        }
        if self.choices() > 0 && (bounds.lo == 0 || bounds.hi == 0) {
            return (if bounds.lo == 0 { self } else { -self }).at_most_zero();
        }
        if let Some((condition, a, b)) = self.as_choice() {
            return condition.if_else(a.is_zero(), b.is_zero());
        }
        let (constant, parts) = self.linear();
        let divisor = common_divisor(&parts) * parts[0].1.signum();
        if constant % divisor != 0 {
            return Self::truth(false);
        }
        Self::of(Node::IsZero(divided(constant / divisor, &parts, divisor)))
    }

    /// Whether every one of `conditions` holds.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::connect(true, conditions)
    }

    /// Whether one of `conditions` holds.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::connect(false, conditions)
    }

    /// Splits `a and b and c` into `[a, b, c]`. True gives an empty list, and any other condition
    /// gives itself.
    pub fn conjuncts(self) -> Vec<Self> {
        self.operands(true)
    }

    fn operands(self, is_all: bool) -> Vec<Self> {
        match (self.node(), is_all) {
            (Node::All(inner), true) | (Node::Any(inner), false) => inner.clone(),
            (Node::Truth(value), _) if *value == is_all => Vec::new(),
            _ => vec![self],
        }
    }

    fn connect(is_all: bool, conditions: impl IntoIterator<Item = Self>) -> Self {
        let set: BTreeSet<_> = conditions.into_iter().flat_map(|c| c.operands(is_all)).collect();
        let decides = |condition: &Self| match *condition.node() {
            Node::Truth(_) => true,
            Node::Not(opposite) => set.contains(&opposite),
            _ => false,
        };
        if set.iter().any(decides) {
            return Self::truth(!is_all);
        }
        let operands = Vec::from_iter(set);
        match operands[..] {
            [] => Self::truth(is_all),
            [only] => only,
            _ => Self::of(if is_all { Node::All(operands) } else { Node::Any(operands) }),
        }
    }

    /// Whether `consequence` holds, or this condition does not.
    pub fn implies(self, consequence: Self) -> Self {
        !self | consequence
    }

    /// Whether the two conditions agree.
    pub fn iff(self, other: Self) -> Self {
        self.if_else(other, !other)
    }

    /// `a` where this condition holds, and else `b`. Both are integers, or both conditions.
    pub fn if_else(self, a: impl Into<Self>, b: impl Into<Self>) -> Self {
        let (a, b) = (a.into(), b.into());
        match *self.node() {
            Node::Truth(holds) => return if holds { a } else { b },
            Node::Not(opposite) => return opposite.if_else(b, a),
            _ if a == b => return a,
            // If the branches are equal whenever the test holds, the test is needless:
            // `0 if x == 0 else x` is `x`.
            Node::IsZero(gap) if !a.is_condition() && (a - b == gap || b - a == gap) => return b,
            _ => {}
        }
        match (a.node(), b.node()) {
            (Node::Truth(true), _) => self | b,
            (_, Node::Truth(true)) => !self | a,
            _ if a.is_condition() => (self & a) | (!self & b),
            (&Node::IfElse(inner, a, _), _) if inner == self => self.if_else(a, b),
            (_, &Node::IfElse(inner, _, b)) if inner == self => self.if_else(a, b),
            _ => Self::of(Node::IfElse(self, a, b)),
        }
    }

    /// 1 where this condition holds, and else 0.
    pub fn count(self) -> Self {
        self.if_else(1, 0)
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        let is_literal = |term: &Self| match *term.node() {
            Node::Not(inner) => !matches!(*inner.node(), Node::All(_) | Node::Any(_)),
            Node::All(_) | Node::Any(_) => false,
            _ => true,
        };
        match self.node() {
            Node::Truth(value) => Self::truth(!value),
            Node::Not(inner) => *inner,
            // Apply De Morgan's law, so that `not (x < 0 or x > 9)` gives two bounds that `Ranges`
            // can read.
            Node::Any(operands) if operands.iter().all(is_literal) => {
                Self::all(operands.iter().map(|&operand| !operand))
            }
            _ => Self::of(Node::Not(self)),
        }
    }
}

impl BitAnd for Term {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Term {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}
