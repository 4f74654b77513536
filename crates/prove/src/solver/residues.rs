//! An equal form of a condition, in which remainders are taken only of small numbers.
//!
//! Given `x % 4` and `(x - 1) % 4`, cvc5 gives each a quotient of its own, and may then try their
//! values one by one for ever. Here `x` is split once, as `4 * q + r`, and both become a
//! choice among the few values of `r`.

use hashbrown::HashMap;

use super::integers::Arithmetic;
use boyi_term::{Node, Op, Term, subterms};

/// If the divisors of a query have a common multiple `m` up to this, each dividend is written once
/// as `m * q + r`, and not once for each divisor.
const MAX_COMMON_MULTIPLE: i128 = 1_000;

/// For a remainder `r` with at most this many values, the query also says
/// `r == 0 or r == 1 or ...`.
const MAX_CASES: i128 = 64;
/// A quotient with at most this many values is found by comparisons.
const MAX_QUOTIENTS: i128 = 8;

fn is_seen(term: Term) -> bool {
    !Arithmetic::Linear.hides(term)
}

/// The operation, the dividend and the divisor, if the SMT solver is given `term` as a division.
fn division(term: Term) -> Option<(Op, Term, i128)> {
    match *term.node() {
        Node::Binary(op @ (Op::Divide | Op::Remainder), x, divisor) if is_seen(term) => {
            Some((op, x, divisor.constant()?))
        }
        _ => None,
    }
}

pub(super) fn split(condition: Term) -> Term {
    let terms = subterms(&[condition], is_seen);
    let divisors: Vec<_> = terms.iter().filter_map(|&term| Some(division(term)?.2)).collect();
    if divisors.len() < 2 {
        return condition;
    }
    let common =
        (1..=MAX_COMMON_MULTIPLE).find(|size| divisors.iter().all(|divisor| size % divisor == 0));
    let (mut done, mut cases) = (HashMap::<Term, Term>::new(), Vec::new());
    for term in terms {
        let new = match division(term) {
            Some((op, x, divisor)) => {
                let (size, (constant, mut parts)) = (common.unwrap_or(divisor), done[&x].linear());
                for (part, _) in &mut parts {
                    if part.bounds().lo < -size || part.bounds().hi > size {
                        let residue = part.remainder(size);
                        cases.extend(
                            (size <= MAX_CASES)
                                .then(|| Term::any((0..size).map(|value| residue.equals(value)))),
                        );
                        *part = part.quotient(size) * size + residue;
                    }
                }
                divided(op, Term::combination(constant, &parts), divisor)
            }
            None if is_seen(term) => term.map_children(&mut |child| done[&child]),
            None => term,
        };
        done.insert(term, new);
    }
    done[&condition] & Term::all(cases)
}

/// `x // divisor` or `x % divisor`. If few quotients are possible, it becomes a chain of
/// comparisons.
fn divided(op: Op, x: Term, divisor: i128) -> Term {
    let (constant, mut parts) = x.linear();
    parts.iter_mut().for_each(|part| part.1 %= divisor);
    let rest = Term::combination(constant % divisor, &parts);
    let range = rest.quotient(divisor).bounds();
    if range.hi.saturating_sub(range.lo) > MAX_QUOTIENTS {
        return Term::binary(op, x, Term::int(divisor));
    }
    let by_quotient = |value: &dyn Fn(i128) -> Term| {
        (range.lo..range.hi).rev().fold(value(range.hi), |above, q| {
            rest.below((q + 1) * divisor).if_else(value(q), above)
        })
    };
    if op == Op::Remainder {
        return by_quotient(&|q| rest - q * divisor);
    }
    let whole: Vec<_> =
        x.linear().1.into_iter().map(|(part, factor)| (part, factor / divisor)).collect();
    Term::combination(constant / divisor, &whole) + by_quotient(&Term::int)
}
