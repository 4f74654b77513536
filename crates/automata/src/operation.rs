//! The operations in a term that are not linear, as the compiler sees them.

use boyi_term::{Node, Op, Term, gcd};
use hashbrown::HashSet;

use crate::work::{Error, Result};

/// An integer term that is neither a variable nor a sum of multiples.
pub(crate) enum Operation {
    /// The first term where the condition holds, and else the second.
    Choice(Term, Term, Term),
    /// Floor division by a positive constant.
    Quotient(Term, i128),
    Remainder(Term, i128),
    And(Term, Term),
    Xor(Term, Term),
    /// `isqrt(radicand * x * x)`.
    Surd {
        radicand: i128,
        x: Term,
    },
    /// An operation that has no automaton, with its description for the user.
    Other(&'static str),
}

impl Operation {
    /// `None` for a variable, a sum of multiples or a condition.
    pub(crate) fn of(term: Term) -> Option<Self> {
        let positive = |divisor: Term| divisor.constant().filter(|&divisor| divisor > 0);
        let by_unknown = Self::Other("a division by an unknown");
        Some(match *term.node() {
            Node::Linear(..) | Node::Variable(..) => return None,
            _ if term.is_condition() => return None,
            Node::IfElse(condition, a, b) => Self::Choice(condition, a, b),
            Node::Binary(Op::Min, a, b) => Self::Choice(a.at_most(b), a, b),
            Node::Binary(Op::Max, a, b) => Self::Choice(a.at_most(b), b, a),
            Node::Binary(Op::Divide, a, b) => {
                positive(b).map_or(by_unknown, |b| Self::Quotient(a, b))
            }
            Node::Binary(Op::Remainder, a, b) => {
                positive(b).map_or(by_unknown, |b| Self::Remainder(a, b))
            }
            Node::Binary(Op::BitAnd, a, b) => Self::And(a, b),
            Node::Binary(..) => Self::Other("a product of unknowns"),
            Node::Xor(ref operands) => Self::Xor(operands[0], Term::xor(operands[1..].to_vec())),
            Node::Root(square) => match as_square(square) {
                Some((radicand @ 1.., x)) => Self::Surd { radicand, x },
                _ => Self::Other("this square root"),
            },
            _ => Self::Other("a list, or a loop of unknown length"),
        })
    }
}

/// The subterms that the compiler needs in order to compute `term`. For `isqrt(d * x * x)` that is
/// only `x`.
pub(crate) fn operands(term: Term) -> Vec<Term> {
    match Operation::of(term) {
        Some(Operation::Surd { x, .. }) => vec![x],
        _ if term.is_unknown() => Vec::new(),
        _ => term.node().children(),
    }
}

/// Factors out the greatest common divisor: `4 * x + 6` gives `(2, 2 * x + 3)`.
fn content(term: Term) -> (i128, Term) {
    let (constant, mut parts) = term.linear();
    let divisor = parts.iter().try_fold(constant.abs(), |divisor, part| gcd(divisor, part.1));
    let divisor = divisor.unwrap_or(1).max(1);
    parts.iter_mut().for_each(|part| part.1 /= divisor);
    (divisor, Term::combination(constant / divisor, &parts))
}

/// `term` as `factor * x * x`, if it is a multiple of a square.
fn as_square(term: Term) -> Option<(i128, Term)> {
    let (0, parts) = term.linear() else { return None };
    let [(product, factor)] = parts[..] else { return None };
    let Node::Binary(Op::Multiply, a, b) = *product.node() else { return None };
    let ((first, x), (second, y)) = (content(a), content(b));
    let sign = [1, -1].into_iter().find(|&sign| x * sign == y)?;
    Some((factor.checked_mul(first)?.checked_mul(second)?.checked_mul(sign)?, x))
}

/// Rewrites a comparison of a square with a constant as a linear one: `x * x <= 10` becomes
/// `-3 <= x <= 3`. `None` for any other test.
pub(crate) fn without_square(test: Term) -> Option<Term> {
    let Node::AtMostZero(sum) = *test.node() else { return None };
    let constant = sum.linear().0;
    let (factor, x) = as_square(sum - constant)?;
    let is_at_most = |limit: i128| {
        let root = if limit < 0 { -1 } else { (limit / factor.abs()).isqrt() };
        x.within(-root, root + 1)
    };
    Some(if factor > 0 { is_at_most(-constant) } else { !is_at_most(constant - 1) })
}

/// Fails if `term` has an operation for which no numeration has an automaton. It builds no
/// automaton, so it is a cheap check to run first.
pub fn screen(term: Term) -> Result<()> {
    let mut stack = vec![term];
    let mut seen = HashSet::new();
    while let Some(term) = stack.pop() {
        match Operation::of(term) {
            Some(Operation::Other(what)) if !becomes_linear(term) => {
                return Err(Error::Unsupported(what));
            }
            _ => stack.extend(operands(term).into_iter().filter(|&operand| seen.insert(operand))),
        }
    }
    Ok(())
}

/// Whether a binary operation such as `a * b` has an operand with so few values (4 bits) that
/// taking each value as a case may leave an operation by a constant.
fn becomes_linear(term: Term) -> bool {
    let has_few_values = |x: Term| x.bounds().bits().is_some_and(|bits| bits <= 4);
    matches!(*term.node(), Node::Binary(_, a, b) if has_few_values(a) || has_few_values(b))
}
