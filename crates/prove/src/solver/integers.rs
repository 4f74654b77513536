//! A condition as an SMT-LIB query over the integers.

use std::collections::BTreeSet;
use std::fmt::Write;

use boyi_term::{Node, Op, Term, subterms};

/// The greatest constant divisor that the SMT solver is given as it is. SMT solvers are slow at
/// larger ones, so such a quotient or remainder becomes a fresh variable with lemmas.
const MAX_DIRECT_DIVISOR: i128 = 10_000;

/// A query, and the terms whose values the SMT solver chooses.
pub(super) struct Script {
    pub(super) text: String,
    pub(super) unknowns: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Linear,
    /// Products and quotients are given to the SMT solver as they are.
    Nonlinear,
}

impl Arithmetic {
    /// Whether the SMT solver sees `term` as a fresh integer.
    pub(super) fn hides(self, term: Term) -> bool {
        let is_direct = |divisor: Term| {
            divisor.constant().is_some_and(|value| (1..=MAX_DIRECT_DIVISOR).contains(&value))
        };
        match *term.node() {
            Node::Binary(Op::Multiply, a, b) => {
                self == Self::Linear && a.constant().or(b.constant()).is_none()
            }
            Node::Binary(Op::Divide | Op::Remainder, _, b) => self == Self::Linear && !is_direct(b),
            Node::Binary(Op::BitAnd, ..) | Node::Xor(_) | Node::Root(_) => true,
            _ => term.is_unknown(),
        }
    }
}

/// The subterms of `roots` that can appear in a query, each after its operands. That is all but
/// those inside a fold.
pub(super) fn visible(roots: &[Term]) -> Vec<Term> {
    subterms(roots, |term| !matches!(*term.node(), Node::Fold(_)))
}

pub(super) fn symbol(term: Term) -> String {
    format!("t{}", term.number())
}

fn numeral(value: i128) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

fn name(term: Term) -> String {
    term.constant().map_or_else(|| symbol(term), numeral)
}

/// The text of a node that means the same over integers and over bit-vectors.
pub(super) fn connective(node: &Node, name: &dyn Fn(Term) -> String) -> Option<String> {
    let operator = match node {
        Node::Truth(value) => return Some(value.to_string()),
        Node::IfElse(..) => "ite",
        Node::Not(_) => "not",
        Node::All(_) => "and",
        Node::Any(_) => "or",
        _ => return None,
    };
    let operands: Vec<_> = node.children().into_iter().map(name).collect();
    Some(format!("({operator} {})", operands.join(" ")))
}

/// The query whether `condition` can hold. The variables, list elements and folds in `wanted` get
/// values too.
pub(super) fn script(condition: Term, wanted: &[Term], arithmetic: Arithmetic) -> Script {
    let terms = visible(&[&[condition], wanted].concat());
    let lists = BTreeSet::from_iter(terms.iter().filter_map(|term| match *term.node() {
        Node::At(column, _) => Some(column.0),
        _ => None,
    }));
    let functions = if lists.is_empty() { "" } else { "UF" };
    let numbers = if arithmetic == Arithmetic::Linear { "LIA" } else { "NIA" };
    let mut script =
        Script { text: format!("(set-logic QF_{functions}{numbers})\n"), unknowns: Vec::new() };
    for list in lists {
        let _ = writeln!(script.text, "(declare-fun list_{} (Int) Int)", symbol(list));
    }
    for term in terms {
        let (own, text) = (symbol(term), &mut script.text);
        if let Node::At(column, index) = *term.node() {
            script.unknowns.push(term);
            let _ = writeln!(
                text,
                "(define-fun {own} () Int (list_{} {}))",
                symbol(column.0),
                name(index)
            );
        } else if arithmetic.hides(term) {
            script.unknowns.push(term);
            let _ = writeln!(text, "(declare-const {own} Int)");
            if let Some(lo) = term.bounds().least() {
                let _ = writeln!(text, "(assert (<= {} {own}))", numeral(lo));
            }
            if let Some(hi) = term.bounds().greatest() {
                let _ = writeln!(text, "(assert (<= {own} {}))", numeral(hi));
            }
        } else if term.constant().is_none() {
            let sort = if term.is_condition() { "Bool" } else { "Int" };
            let _ = writeln!(text, "(define-fun {own} () {sort} {})", definition(term.node()));
        }
    }
    let _ = writeln!(script.text, "(assert {})\n(check-sat)", symbol(condition));
    script
}

fn definition(node: &Node) -> String {
    match *node {
        Node::Linear(constant, ref parts) => {
            let multiples = parts.iter().map(|&(term, factor)| match factor {
                1 => name(term),
                _ => format!("(* {} {})", numeral(factor), name(term)),
            });
            format!("(+ {} {})", Vec::from_iter(multiples).join(" "), numeral(constant))
        }
        Node::Binary(op, a, b) => {
            let is_positive = b.bounds().lo > 0;
            let (a, b) = (name(a), name(b));
            // SMT-LIB rounds as Python does only where the divisor is positive.
            let by_sign = |positive: String, negative: String, zero: &str| match is_positive {
                true => positive,
                false => format!("(ite (> {b} 0) {positive} (ite (< {b} 0) {negative} {zero}))"),
            };
            match op {
                Op::Add => format!("(+ {a} {b})"),
                Op::Multiply => format!("(* {a} {b})"),
                Op::Divide => {
                    by_sign(format!("(div {a} {b})"), format!("(div (- {a}) (- {b}))"), "0")
                }
                Op::Remainder => {
                    by_sign(format!("(mod {a} {b})"), format!("(- (mod (- {a}) (- {b})))"), &a)
                }
                Op::Min => format!("(ite (<= {a} {b}) {a} {b})"),
                Op::Max => format!("(ite (<= {a} {b}) {b} {a})"),
                Op::BitAnd => unreachable!("it is hidden"),
            }
        }
        Node::AtMostZero(x) => format!("(<= {} 0)", name(x)),
        Node::IsZero(x) => format!("(= {} 0)", name(x)),
        _ => connective(node, &name).expect("every other node is hidden, or inside a fold"),
    }
}
