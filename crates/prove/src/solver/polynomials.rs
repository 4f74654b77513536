//! Lemmas that come from multiplying out: that a product of sums is a sum of products, that a xor
//! of choices is a choice of xors, and that some quadratic forms are never zero.

use std::collections::BTreeMap;

use boyi_term::{Node, Op, Term};

use super::integers::visible;

/// A product with more monomials than this is left as it is.
const MAX_MONOMIALS: usize = 24;
/// The most operands of one xor that get a case split.
const MAX_XOR_CASES: usize = 4;

/// The coefficient of each monomial, which is a sorted list of factors.
#[derive(Default)]
struct Polynomial(BTreeMap<Vec<Term>, i128>);

impl Polynomial {
    /// `None` if it is too large.
    fn of(term: Term) -> Option<Self> {
        let mut sum = Self::default();
        match *term.node() {
            Node::Linear(constant, ref parts) => {
                sum.add(Vec::new(), constant)?;
                for &(part, factor) in parts {
                    for (monomial, coefficient) in Self::of(part)?.0 {
                        sum.add(monomial, coefficient.checked_mul(factor)?)?;
                    }
                }
            }
            Node::Binary(Op::Multiply, a, b) => {
                let (a, b) = (Self::of(a)?, Self::of(b)?);
                for (left, right) in
                    a.0.iter().flat_map(|left| b.0.iter().map(move |right| (left, right)))
                {
                    let mut monomial = [&left.0[..], right.0].concat();
                    monomial.sort_unstable();
                    sum.add(monomial, left.1.checked_mul(*right.1)?)?;
                }
            }
            _ => sum.add(vec![term], 1)?,
        }
        sum.0.retain(|_, coefficient| *coefficient != 0);
        (sum.0.len() <= MAX_MONOMIALS).then_some(sum)
    }

    fn add(&mut self, monomial: Vec<Term>, coefficient: i128) -> Option<()> {
        let total = self.0.entry(monomial).or_default();
        *total = total.checked_add(coefficient)?;
        Some(())
    }

    fn term(&self) -> Term {
        let product =
            |factors: &[Term]| factors.iter().fold(Term::int(1), |product, &x| product * x);
        Term::sum(self.0.iter().map(|(factors, &coefficient)| product(factors) * coefficient))
    }

    /// The lemma that this polynomial's part of degree two, `a·x² + b·xy + c·y²`, is zero only at
    /// `x = y = 0`. It holds if the discriminant `b² − 4ac` is not a square, since `x / y` would
    /// otherwise have to be irrational.
    fn irrationality(&self) -> Option<Term> {
        let quadratic = self.0.iter().filter(|part| part.0.len() == 2);
        let form =
            Self(quadratic.map(|(factors, &coefficient)| (factors.clone(), coefficient)).collect());
        let mut factors = Vec::from_iter(form.0.keys().flatten().copied());
        factors.sort_unstable();
        factors.dedup();
        let [x, y] = factors[..] else { return None };
        let [a, b, c] =
            [[x, x], [x, y], [y, y]].map(|key| form.0.get(&key[..]).copied().unwrap_or(0));
        let discriminant = b.checked_mul(b)?.checked_sub(a.checked_mul(c)?.checked_mul(4)?)?;
        let is_square = discriminant >= 0 && discriminant.isqrt().pow(2) == discriminant;
        (!is_square).then(|| form.term().equals(0).implies(x.equals(0) & y.equals(0)))
    }
}

/// The lemma that each product in `condition` equals itself multiplied out.
pub(super) fn expansions(condition: Term) -> Term {
    let terms = visible(&[condition]).into_iter();
    let products = terms.filter(|term| matches!(*term.node(), Node::Binary(Op::Multiply, ..)));
    Term::all(products.filter_map(|product| Some(product.equals(Polynomial::of(product)?.term()))))
}

/// Lemmas that split a xor by cases on each operand that may be absent, such as an element that a
/// fold skips. Within a case, equal operands cancel.
pub(super) fn xor_cases(condition: Term) -> Term {
    fn distributed(xor: Term, depth: usize) -> Term {
        let optional = xor.xor_operands().into_iter().find_map(|operand| match *operand.node() {
            Node::IfElse(test, a, b)
                if operand.choices() == 0 && [a, b].contains(&Term::int(0)) =>
            {
                Some((operand, test, a, b))
            }
            _ => None,
        });
        match optional.filter(|_| depth > 0) {
            Some((operand, test, a, b)) => {
                let [a, b] = [a, b].map(|branch| distributed(xor ^ operand ^ branch, depth - 1));
                test.if_else(a, b)
            }
            None => xor,
        }
    }
    let terms = visible(&[condition]);
    let has_folds =
        |xor: &Term| xor.xor_operands().iter().any(|operand| operand.as_fold().is_some());
    let xors =
        terms.into_iter().filter(|term| matches!(*term.node(), Node::Xor(_))).filter(has_folds);
    Term::all(xors.map(|xor| xor.equals(distributed(xor, MAX_XOR_CASES))))
}

/// Rewrites each `(a + b) * c` in `term` as `min(a, b) * c + max(a, b) * c`, if `term` contains
/// `min(a, b)`. The normal form simplifies `min(a, b) + max(a, b)` to `a + b`, which can hide a
/// quadratic form in the minimum and the maximum. This undoes that.
fn in_sorted_terms(term: Term) -> Term {
    let pair = visible(&[term]).into_iter().rev().find_map(|part| match *part.node() {
        Node::Binary(Op::Min, a, b) => Some((a, b)),
        _ => None,
    });
    let Some((a, b)) = pair else { return term };
    term.rewrite(&mut |part| {
        let Node::Binary(Op::Multiply, x, y) = *part.node() else { return None };
        let other = if x == a + b { y } else { Some(x).filter(|_| y == a + b)? };
        Some(a.least(b) * other + a.greatest(b) * other)
    })
}

/// For each quadratic form that `condition` compares, such as `x*x - 2*y*y`, the lemma that it is
/// zero only at `x = y = 0`, where that is true.
pub(super) fn irrationalities(condition: Term) -> Term {
    let lemma = |term: Term| match *term.node() {
        Node::AtMostZero(x) | Node::IsZero(x) => {
            let forms = [x, in_sorted_terms(x)].into_iter();
            forms.filter_map(Polynomial::of).find_map(|form| form.irrationality())
        }
        _ => None,
    };
    Term::all(visible(&[condition]).into_iter().filter_map(lemma))
}
