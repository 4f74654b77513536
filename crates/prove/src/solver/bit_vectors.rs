//! A condition as an exact SMT-LIB query over bit-vectors.
//!
//! The condition itself must bound each of its variables. One bit width is then chosen that is
//! large enough for every subterm, so no arithmetic overflows.

use std::fmt::Write;

use super::integers::{Script, connective, symbol};
use boyi_term::{Interval, Node, Op, Ranges, Term, subterms};

const MAX_WIDTH: u32 = 126;

pub(super) struct BitVectors {
    pub(super) script: Script,
    /// Variables whose values the caller wants, but which the condition does not mention. Any value
    /// will do for them.
    pub(super) free: Vec<Term>,
    width: u32,
}

/// Splits `difference` into `left - right`, neither with a negative coefficient: `a - b + 1` gives
/// `a + 1` and `b`.
fn sides(difference: Term) -> (Term, Term) {
    let (constant, mut parts) = difference.linear();
    parts.retain(|part| part.1 > 0);
    let left = Term::combination(constant.max(0), &parts);
    (left, left - difference)
}

impl BitVectors {
    /// `None` if some term has no bounds, or no form over bit-vectors.
    pub(super) fn encode(condition: Term, wanted: &[Term]) -> Option<Self> {
        let is_free = |term: &&Term| term.as_variable().is_some() && !condition.mentions(**term);
        let (free, bound): (Vec<Term>, Vec<Term>) = wanted.iter().partition(is_free);
        let mut roots = [vec![condition], bound].concat();
        let compared = subterms(&roots, |_| true).into_iter().flat_map(|term| match *term.node() {
            Node::AtMostZero(x) | Node::IsZero(x) => <[_; 2]>::from(sides(x)).to_vec(),
            _ => Vec::new(),
        });
        roots.splice(..0, compared.collect::<Vec<_>>());
        let (terms, mut ranges) = (subterms(&roots, |_| true), Ranges::implied_by(condition));
        let mut width = 2;
        for &term in &terms {
            if matches!(*term.node(), Node::At(..) | Node::Fold(_) | Node::Index | Node::Root(_)) {
                return None;
            }
            // Add one bit, because a quotient is computed from `x - x % m`, which can exceed `x` in
            // size.
            width = width.max(ranges.of(term).bits()? + 1);
        }
        let script = Script { text: "(set-logic QF_BV)\n".to_owned(), unknowns: Vec::new() };
        let mut encoded = (width <= MAX_WIDTH).then_some(Self { script, free, width })?;
        for term in terms.into_iter().filter(|term| term.constant().is_none()) {
            encoded.introduce(term, ranges.of(term));
        }
        let _ = writeln!(encoded.script.text, "(assert {})\n(check-sat)", symbol(condition));
        Some(encoded)
    }

    /// The integer that the SMT solver's bits stand for.
    pub(super) fn signed(&self, bits: i128) -> i128 {
        (bits << (i128::BITS - self.width)) >> (i128::BITS - self.width)
    }

    fn numeral(&self, value: i128) -> String {
        format!("(_ bv{} {})", value & ((1 << self.width) - 1), self.width)
    }

    fn name(&self, term: Term) -> String {
        term.constant().map_or_else(|| symbol(term), |value| self.numeral(value))
    }

    fn introduce(&mut self, term: Term, range: Interval) {
        let (own, width) = (symbol(term), self.width);
        let text = if term.is_unknown() {
            self.script.unknowns.push(term);
            let is_signed = range.lo < 0;
            let bits = (range.bits().unwrap_or(width) - u32::from(!is_signed)).max(1);
            let extend = if is_signed { "sign_extend" } else { "zero_extend" };
            format!(
                "(declare-const v{own} (_ BitVec {bits}))\n\
                 (define-fun {own} () (_ BitVec {width}) ((_ {extend} {}) v{own}))\n\
                 (assert (and (bvsle {} {own}) (bvsle {own} {})))\n",
                width - bits,
                self.numeral(range.lo),
                self.numeral(range.hi),
            )
        } else {
            let sort =
                if term.is_condition() { "Bool".to_owned() } else { format!("(_ BitVec {width})") };
            format!("(define-fun {own} () {sort} {})\n", self.definition(term.node()))
        };
        self.script.text += &text;
    }

    fn definition(&self, node: &Node) -> String {
        match *node {
            Node::Linear(constant, ref parts) => {
                parts.iter().fold(self.numeral(constant), |total, &(term, factor)| {
                    let operator = if factor < 0 { "bvsub" } else { "bvadd" };
                    let multiple = match factor.abs() {
                        1 => self.name(term),
                        size => format!("(bvmul {} {})", self.numeral(size), self.name(term)),
                    };
                    format!("({operator} {total} {multiple})")
                })
            }
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Xor(ref operands) => {
                let names = operands.iter().map(|&operand| self.name(operand));
                names.reduce(|a, b| format!("(bvxor {a} {b})")).unwrap_or_else(|| self.numeral(0))
            }
            Node::AtMostZero(x) | Node::IsZero(x) => {
                let (left, right) = sides(x);
                let operator = if matches!(node, Node::IsZero(_)) { "=" } else { "bvsle" };
                format!("({operator} {} {})", self.name(left), self.name(right))
            }
            _ => connective(node, &|term| self.name(term)).expect("`encode` refuses all else"),
        }
    }

    fn binary(&self, op: Op, a: Term, b: Term) -> String {
        let power = b.constant().filter(|&value| value > 0 && value.count_ones() == 1);
        let (a, b, zero) = (self.name(a), self.name(b), self.numeral(0));
        match (op, power) {
            (Op::Add, _) => format!("(bvadd {a} {b})"),
            (Op::Multiply, _) => format!("(bvmul {a} {b})"),
            (Op::Divide, Some(power)) => {
                format!("(bvashr {a} {})", self.numeral(power.trailing_zeros().into()))
            }
            (Op::Remainder, Some(power)) => format!("(bvand {a} {})", self.numeral(power - 1)),
            (Op::Divide, None) => {
                format!("(ite (= {b} {zero}) {zero} (bvsdiv (bvsub {a} (bvsmod {a} {b})) {b}))")
            }
            (Op::Remainder, None) => format!("(ite (= {b} {zero}) {a} (bvsmod {a} {b}))"),
            (Op::Min, _) => format!("(ite (bvsle {a} {b}) {a} {b})"),
            (Op::Max, _) => format!("(ite (bvsle {a} {b}) {b} {a})"),
            (Op::BitAnd, _) => format!("(bvand {a} {b})"),
        }
    }
}
