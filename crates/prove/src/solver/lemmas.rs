//! What the SMT solver is told about the products, quotients, roots and bitwise operations that it
//! sees as fresh integers. Every lemma is linear in them, and true for all values of the variables.

use std::collections::BTreeSet;

use super::integers::{Arithmetic, visible};
use boyi_term::{Model, Node, Op, Ranges, Term};

/// Lemmas that relate two products, or two xors, pair each one with at most this many others.
const MAX_PAIRED: usize = 32;
/// A xor of numbers with at most this many bits gets a lemma that gives its exact value, bit by
/// bit.
const SMALL_BITS: u32 = 4;
/// If a query takes a remainder by a constant `m` up to this, it may get lemmas about its products
/// modulo `m`.
const MAX_RESIDUE: i128 = 12;

/// `value` is `quotient * divisor`.
#[derive(Clone, Copy, PartialEq)]
struct Multiple {
    value: Term,
    quotient: Term,
    divisor: Term,
}

/// The operations of one query that the SMT solver sees as fresh integers: products, quotients,
/// roots and bitwise operations.
pub(super) struct Hidden {
    terms: Vec<Term>,
    multiples: Vec<Multiple>,
    xors: Vec<Term>,
    /// The small constants that the query divides by.
    moduli: BTreeSet<i128>,
    /// Whether the query divides by a constant that is no power of two.
    has_long_division: bool,
}

impl Hidden {
    pub(super) fn of(condition: Term) -> Self {
        let mut hidden = Self {
            terms: Vec::new(),
            multiples: Vec::new(),
            xors: Vec::new(),
            moduli: BTreeSet::new(),
            has_long_division: false,
        };
        for term in visible(&[condition]) {
            if let Node::Binary(Op::Divide | Op::Remainder, _, divisor) = *term.node() {
                hidden.has_long_division |=
                    divisor.constant().is_some_and(|value| value.count_ones() != 1);
            }
            if Arithmetic::Linear.hides(term) && !term.is_unknown() {
                hidden.add(term);
            } else if let Node::Binary(Op::Divide | Op::Remainder, _, divisor) = *term.node() {
                hidden.moduli.extend(divisor.constant().filter(|&value| value <= MAX_RESIDUE));
            }
        }
        hidden
    }

    fn add(&mut self, term: Term) {
        self.terms.push(term);
        let multiple = |value, quotient, divisor| Multiple { value, quotient, divisor };
        let (multiples, xor) = match *term.node() {
            Node::Binary(Op::Multiply, a, b) => {
                (vec![multiple(term, a, b), multiple(term, b, a)], None)
            }
            Node::Binary(Op::BitAnd, a, b) => (Vec::new(), Some(a ^ b)),
            Node::Binary(_, x, m) => (vec![multiple(x - x.remainder(m), x.quotient(m), m)], None),
            Node::Root(_) => (vec![multiple(term * term, term, term)], None),
            _ => (Vec::new(), Some(term)),
        };
        for multiple in multiples {
            if !self.multiples.contains(&multiple) {
                self.multiples.push(multiple);
            }
        }
        self.xors
            .extend(xor.filter(|xor| xor.xor_operands().len() > 1 && !self.xors.contains(xor)));
    }

    pub(super) fn has_bits(&self) -> bool {
        !self.xors.is_empty()
    }

    /// Whether all of the query's arithmetic is cheap on bit-vectors.
    pub(super) fn suits_bits(&self) -> bool {
        !self.has_long_division && !self.is_nonlinear()
    }

    /// Whether some divisor or factor is not a constant.
    pub(super) fn is_nonlinear(&self) -> bool {
        self.multiples.iter().any(|multiple| multiple.divisor.constant().is_none())
    }

    /// The lemmas that every query starts with.
    pub(super) fn lemmas(&self, ranges: &mut Ranges) -> Term {
        let mut lemmas: Vec<_> = self.terms.iter().map(|&term| definition(term)).collect();
        for (index, this) in self.multiples.iter().enumerate() {
            let Multiple { value, quotient, divisor } = *this;
            lemmas.push(gap(value, quotient, divisor));
            lemmas.push(divisor.equals(1).implies(value.equals(quotient)));
            lemmas.push(
                (divisor.at_least(2) & quotient.at_least(0)).implies(value.at_least(quotient * 2)),
            );
            let others = self.multiples[..index].iter().filter(|other| other.divisor == divisor);
            lemmas.extend(
                others
                    .take(MAX_PAIRED)
                    .map(|other| gap(value - other.value, quotient - other.quotient, divisor)),
            );
        }
        for (index, &xor) in self.xors.iter().enumerate() {
            let operands = xor.xor_operands();
            let is_small = |&x: &Term| ranges.of(x).lo >= 0 && ranges.of(x).hi < 1 << SMALL_BITS;
            if operands.iter().all(is_small) {
                lemmas.push(spelt_out(xor));
                continue;
            }
            lemmas.extend(operands.iter().map(|&operand| triangle(operand, xor ^ operand, xor)));
            // If the xor is positive, some operand has its top bit, and is greater than the xor of
            // the other operands.
            lemmas.push(
                xor.above(0).implies(Term::any(operands.iter().map(|&x| (xor ^ x).below(x)))),
            );
            for &other in self.xors[..index].iter().take(MAX_PAIRED) {
                let difference = xor ^ other;
                match difference.xor_operands()[..] {
                    [_] => lemmas.push(triangle(xor, other, difference)),
                    [a, b] => lemmas.push(xor.equals(other).iff(a.equals(b))),
                    _ => {}
                }
            }
        }
        Term::all(lemmas)
    }

    /// True lemmas that `model` violates, because the SMT solver gave a product, quotient or xor a
    /// false value there. Adding them makes it look for other values.
    pub(super) fn corrections(&self, model: &Model) -> Term {
        let mut lemmas = Vec::new();
        for &Multiple { value, quotient, divisor } in &self.multiples {
            let (Some(q), Some(m)) = (model.value(quotient), model.value(divisor)) else {
                continue;
            };
            lemmas.push(divisor.equals(m).implies(value.equals(quotient * m)));
            lemmas.push(quotient.equals(q).implies(value.equals(divisor * q)));
            for &modulus in &self.moduli {
                let residue = m.rem_euclid(modulus);
                let is_congruent =
                    value.remainder(modulus).equals((quotient * residue).remainder(modulus));
                lemmas.push(divisor.remainder(modulus).equals(residue).implies(is_congruent));
            }
        }
        for &xor in &self.xors {
            let parity = Term::sum(xor.xor_operands()).remainder(2);
            lemmas.extend([xor.remainder(2).equals(parity), spelt_out(xor)]);
        }
        let mut evaluator = model.evaluator();
        Term::all(lemmas.into_iter().filter(|&lemma| !evaluator.holds(lemma)))
    }

    /// A restriction under which the products, quotients and xors become linear and exact: it fixes
    /// divisors to their values in `model`, and keeps the operands of xors small. It is not true in
    /// general, so a solution found under it is real, but finding none proves nothing.
    pub(super) fn exact_case(&self, model: &Model) -> Term {
        let size = |term| model.value(term).map(i128::unsigned_abs);
        // Of a product, only the smaller factor is fixed.
        let is_fixed = |this: &&Multiple| {
            !matches!(*this.value.node(), Node::Binary(Op::Multiply, ..))
                || size(this.divisor) <= size(this.quotient)
        };
        let products = self.multiples.iter().filter(is_fixed).filter_map(|this| {
            let m = model.value(this.divisor)?;
            Some(this.divisor.equals(m) & this.value.equals(this.quotient * m))
        });
        Term::all(products.chain(self.xors.iter().map(|&xor| is_small(xor) & spelt_out(xor))))
    }
}

/// The defining lemma of each integer square root in `condition`: `r * r <= x < (r + 1) * (r + 1)`.
pub(super) fn roots(condition: Term) -> Term {
    let terms = visible(&[condition]).into_iter();
    Term::all(terms.filter(|term| matches!(term.node(), Node::Root(_))).map(definition))
}

fn definition(term: Term) -> Term {
    match *term.node() {
        Node::Binary(Op::Divide | Op::Remainder, x, m) => {
            let r = x.remainder(m);
            m.above(0).implies(r.within(0, m))
                & m.below(0).implies((-r).within(0, -m))
                & m.equals(0).implies(r.equals(x) & x.quotient(m).equals(0))
        }
        Node::Binary(Op::BitAnd, a, b) => {
            let is_within = |x: Term| x.at_least(0).implies(term.within(0, x + 1));
            (a + b).equals((a ^ b) + term * 2) & is_within(a) & is_within(b)
        }
        Node::Root(x) => {
            let square = term * term;
            x.below(0).if_else(term.equals(0), x.within(square, square + term * 2 + 1))
        }
        _ => Term::truth(true),
    }
}

/// Linear consequences of `difference == steps * divisor`.
fn gap(difference: Term, steps: Term, divisor: Term) -> Term {
    let near = (-2..=2).map(|k| steps.equals(k).implies(difference.equals(divisor * k)));
    let far = [1, -1].map(|sign| {
        let excess = difference * sign - divisor * 3;
        let has_its_sign = divisor.at_least(0).implies(excess.at_least(0))
            & divisor.at_most(0).implies(excess.at_most(0));
        (steps * sign).at_least(3).implies(has_its_sign)
    });
    Term::all(near.chain(far)) & divisor.equals(0).implies(difference.equals(0))
}

/// Linear consequences of `a ^ b ^ c == 0`, such as `a <= b + c` for natural numbers.
fn triangle(a: Term, b: Term, c: Term) -> Term {
    let none_negative = Term::all([a, b, c].map(|x| x.at_least(0)));
    let sides = [(a, b, c), (b, c, a), (c, a, b)]
        .map(|(x, y, z)| x.equals(0).iff(y.equals(z)) & none_negative.implies(x.at_most(y + z)));
    Term::all(sides) & a.below(0).iff(!b.below(0).iff(c.below(0)))
}

fn is_small(xor: Term) -> Term {
    Term::all(xor.xor_operands().iter().map(|operand| operand.within(0, 1 << SMALL_BITS)))
}

/// The value of `xor`, bit by bit, wherever its operands are small.
fn spelt_out(xor: Term) -> Term {
    let has_bit = |x: Term, bit: u32| match x.choices() {
        0 => Term::any((0..1 << SMALL_BITS).filter(|v| v >> bit & 1 == 1).map(|v| x.equals(v))),
        _ => x.quotient(1 << bit).remainder(2).equals(1),
    };
    let bits = (0..SMALL_BITS).map(|bit| {
        let operands = xor.xor_operands().into_iter().map(|operand| has_bit(operand, bit));
        operands.fold(Term::truth(false), |odd, has| !odd.iff(has)).count() * (1 << bit)
    });
    is_small(xor).implies(xor.equals(Term::sum(bits)))
}
