//! The least and the greatest value that a term can take.

use hashbrown::HashMap;

use crate::{FoldOp, NO_MAXIMUM, Node, Op, Sort, Term};

const INFINITY: i128 = i128::MAX;
/// The most rounds in which one variable's bounds are used to narrow another's, as when `a <= b`
/// and `b <= 9` give `a <= 9`.
const PROPAGATION_ROUNDS: usize = 6;

/// The integers from `lo` to `hi`. An unbounded side is stored as `±i128::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    /// The least value.
    pub lo: i128,
    /// The greatest value.
    pub hi: i128,
}

impl Interval {
    /// Every integer.
    pub const EVERYTHING: Self = Self { lo: -INFINITY, hi: INFINITY };

    /// The interval from `lo` to `hi`. An end is unbounded if it is `None`, as after an overflow,
    /// or is at the limit of `i128`.
    pub(crate) fn new(lo: Option<i128>, hi: Option<i128>) -> Self {
        let known = |side: Option<i128>| side.filter(|x| (1 - INFINITY..INFINITY).contains(x));
        Self { lo: known(lo).unwrap_or(-INFINITY), hi: known(hi).unwrap_or(INFINITY) }
    }

    /// The integers from `lo` to `hi`.
    pub fn between(lo: i128, hi: i128) -> Self {
        Self::new(Some(lo), Some(hi))
    }

    /// The one integer `value`.
    pub fn point(value: i128) -> Self {
        Self::between(value, value)
    }

    /// The greatest distance from 0 of a value, or `i128::MAX` if that is not known.
    pub fn magnitude(self) -> i128 {
        self.lo.saturating_abs().max(self.hi.saturating_abs())
    }

    /// Whether `value` is in it.
    pub fn contains(self, value: i128) -> bool {
        (self.lo..=self.hi).contains(&value)
    }

    /// The least value, if it is known.
    pub fn least(self) -> Option<i128> {
        (self.lo != -INFINITY).then_some(self.lo)
    }

    /// The greatest value, if it is known.
    pub fn greatest(self) -> Option<i128> {
        (self.hi != INFINITY).then_some(self.hi)
    }

    /// The fewest bits that hold each value in two's complement.
    pub fn bits(self) -> Option<u32> {
        let magnitude = (!self.least()?).max(self.greatest()?).max(0);
        Some(i128::BITS + 1 - magnitude.leading_zeros())
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let add = |a: Option<i128>, b: Option<i128>| a?.checked_add(b?);
        Self::new(add(self.least(), other.least()), add(self.greatest(), other.greatest()))
    }

    pub(crate) fn times(self, factor: i128) -> Self {
        let [a, b] = [self.least(), self.greatest()].map(|side| side?.checked_mul(factor));
        if factor < 0 { Self::new(b, a) } else { Self::new(a, b) }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// An interval that holds `a & b`, `a | b` and `a ^ b` for all `a` and `b` in this one.
    pub(crate) fn bitwise(self) -> Self {
        let top = self.bits().and_then(|bits| 2i128.checked_pow(bits - 1));
        Self::new(if self.lo >= 0 { Some(0) } else { top.map(|top| -top) }, top.map(|top| top - 1))
    }

    pub(crate) fn binary(op: Op, a: Self, b: Self) -> Self {
        let zero = Self { lo: 0, hi: 0 };
        match op {
            Op::Add => a.plus(b),
            Op::Multiply => match (b.least(), b.greatest()) {
                (Some(lo), Some(hi)) => a.times(lo).hull(a.times(hi)),
                _ => Self::new((a.lo >= 0 && b.lo >= 0).then_some(0), None),
            },
            Op::Divide if b.lo > 0 => {
                let divided_by = |divisor: i128| {
                    let [lo, hi] = [a.least(), a.greatest()].map(|x| Some(x?.div_euclid(divisor)));
                    Self::new(lo, hi)
                };
                divided_by(b.lo).hull(divided_by(b.hi))
            }
            Op::Divide if b.lo >= 0 => a.hull(zero),
            Op::Divide => a.hull(a.times(-1)),
            Op::Remainder if b.lo > 0 => {
                let hi = b.greatest().map_or(INFINITY, |hi| hi - 1);
                Self { lo: 0, hi: if a.lo >= 0 { hi.min(a.hi) } else { hi } }
            }
            Op::Remainder => a.hull(b).hull(zero),
            Op::Min => Self { lo: a.lo.min(b.lo), hi: a.hi.min(b.hi) },
            Op::Max => Self { lo: a.lo.max(b.lo), hi: a.hi.max(b.hi) },
            Op::BitAnd => match (a.lo >= 0, b.lo >= 0) {
                (true, true) => Self { lo: 0, hi: a.hi.min(b.hi) },
                (true, false) => Self { lo: 0, hi: a.hi },
                (false, true) => Self { lo: 0, hi: b.hi },
                (false, false) => a.hull(b).bitwise(),
            },
        }
    }

    /// The interval of `node`. `below` gives the interval of each operand.
    pub(crate) fn of(node: &Node, below: &mut dyn FnMut(Term) -> Self) -> Self {
        match node {
            Node::Linear(constant, parts) => {
                let start = Self::new(Some(*constant), Some(*constant));
                parts.iter().fold(start, |total, part| total.plus(below(part.0).times(part.1)))
            }
            Node::Index | Node::OuterIndex(_) | Node::At(..) => Self::EVERYTHING,
            Node::Letter(code) => Self::between((*code).into(), (*code).into()),
            Node::Variable(..)
            | Node::Apply(..)
            | Node::Each(_)
            | Node::Reduce(_)
            | Node::Call(..) => {
                if node.sort() == Sort::TRUTH {
                    Self { lo: 0, hi: 1 }
                } else {
                    Self::EVERYTHING
                }
            }
            Node::IfElse(_, a, b) => below(*a).hull(below(*b)),
            Node::Binary(op, a, b) => Self::binary(*op, below(*a), below(*b)),
            Node::Root(x) => Self::new(Some(0), below(*x).greatest().map(|x| x.max(0).isqrt())),
            Node::Xor(operands) => {
                operands.iter().fold(Self { lo: 0, hi: 0 }, |all, &x| all.hull(below(x))).bitwise()
            }
            Node::Fold(fold) => {
                let body = fold.body.bounds();
                match fold.op {
                    FoldOp::Sum => {
                        Self::new((body.lo >= 0).then_some(0), (body.hi <= 0).then_some(0))
                    }
                    FoldOp::Xor => body.bitwise(),
                    FoldOp::Max => Self { lo: NO_MAXIMUM, hi: body.hi.max(NO_MAXIMUM) },
                }
            }
            Node::Truth(_) | Node::Not(_) | Node::All(_) | Node::Any(_) => Self { lo: 0, hi: 1 },
            Node::AtMostZero(_) | Node::IsZero(_) => Self { lo: 0, hi: 1 },
        }
    }
}

/// Bounds on terms, assuming that some condition holds. Given `0 <= x <= 9`, the term `2 * x` lies
/// from 0 to 18.
pub struct Ranges {
    /// The bounds that the condition puts on its unknowns. Other terms are bounded from these.
    unknowns: HashMap<Term, Interval>,
    computed: HashMap<Term, Interval>,
}

impl Ranges {
    /// Derives bounds on the variables of `condition` from the assumption that it holds.
    pub fn implied_by(condition: Term) -> Self {
        let mut ranges = Self { unknowns: HashMap::new(), computed: HashMap::new() };
        let at_most_zero = |conjunct: Term| match *conjunct.node() {
            Node::IsZero(x) => vec![x, -x],
            _ => Vec::from_iter(conjunct.excess()),
        };
        let facts: Vec<_> = condition.conjuncts().into_iter().flat_map(at_most_zero).collect();
        for _ in 0..PROPAGATION_ROUNDS {
            let before = ranges.unknowns.clone();
            facts.iter().for_each(|&fact| ranges.narrow(fact));
            ranges.computed.clear();
            if ranges.unknowns == before {
                break;
            }
        }
        ranges
    }

    /// Narrows the intervals of the unknowns in `fact`, given that `fact <= 0`.
    fn narrow(&mut self, fact: Term) {
        for (unknown, factor) in fact.linear().1.into_iter().filter(|part| part.0.is_unknown()) {
            let Some(rest) = self.of(fact - unknown * factor).least() else { continue };
            let (old, limit) = (self.of(unknown), (-rest).div_euclid(factor.abs()));
            let new = if factor > 0 {
                Interval { hi: old.hi.min(limit), ..old }
            } else {
                Interval { lo: old.lo.max(-limit), ..old }
            };
            // An empty interval means that the condition never holds. Then any interval is correct,
            // so keep the old one.
            if new.lo <= new.hi {
                self.unknowns.insert(unknown, new);
            }
        }
    }

    /// Whether these intervals show that the inequality `comparison` is false.
    pub fn refutes(&mut self, comparison: Term) -> bool {
        comparison.excess().is_some_and(|excess| self.of(excess).lo > 0)
    }

    /// The interval of `term`.
    pub fn of(&mut self, term: Term) -> Interval {
        if let Some(&known) = self.unknowns.get(&term).or_else(|| self.computed.get(&term)) {
            return known;
        }
        let interval = Interval::of(term.node(), &mut |below| self.of(below));
        self.computed.insert(term, interval);
        interval
    }
}
