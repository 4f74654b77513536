//! Turns normal forms into readable written terms, for printing: `a - b <= 0` becomes `a <= b`. The
//! value is the same, except where Python would raise, as on `x // 0`.

use crate::{Fold, FoldOp, NO_MAXIMUM, Node, Op, Operator, Sort, Term, Written};

/// The most operands of one operation that a message shows.
const MAX_OPERANDS_SHOWN: usize = 24;

/// Converts only the outermost operation of `term` to a written one. A constant, a variable or a
/// list's element is returned as it is. If `is_message`, a long chain of operands is cut short.
pub(super) fn written(term: Term, is_message: bool) -> Term {
    Rewriter { most: if is_message { MAX_OPERANDS_SHOWN } else { usize::MAX } }.top(term).0
}

struct Rewriter {
    /// The most operands of one chain.
    most: usize,
}

impl Rewriter {
    fn top(&self, term: Term) -> Written {
        match *term.node() {
            Node::Linear(constant, ref parts) if !parts.is_empty() => self.linear(constant, parts),
            Node::Index | Node::OuterIndex(_) => {
                let primes = "'".repeat(term.folds_needed() as usize - 1);
                Written::local(&format!("i{primes}"), Sort::INTEGER)
            }
            Node::IfElse(condition, a, b) => Written(condition).if_else(a, b),
            Node::Binary(Op::Max, a, b) if a == -b => Written(a).abs(),
            Node::Binary(op, a, b) => Written::apply(op.operator(), &[a.into(), b.into()]),
            Node::Root(x) => Written(x).root(),
            Node::Xor(ref operands) => self.chain(Operator::BitXor, operands.iter().copied()),
            Node::Fold(ref fold) => folded(fold, false),
            Node::Not(inner) => self.condition(inner, true),
            Node::All(_) | Node::Any(_) | Node::AtMostZero(_) | Node::IsZero(_) => {
                self.condition(term, false)
            }
            _ => Written(term),
        }
    }

    fn chain(&self, operator: Operator, operands: impl Iterator<Item = Term>) -> Written {
        let mut operands = Vec::from_iter(operands.map(Written));
        if operands.len() > self.most {
            operands.truncate(self.most);
            operands.push(Written::local("...", operands[0].sort()));
        }
        operands[1..].iter().fold(operands[0], |all, &next| Written::apply(operator, &[all, next]))
    }

    fn condition(&self, term: Term, is_negated: bool) -> Written {
        let operator = match term.node() {
            Node::All(operands) | Node::Any(operands) => {
                let is_all = matches!(term.node(), Node::All(_)) != is_negated;
                let operands = operands.iter().map(|&x| if is_negated { !x } else { x });
                return self.chain(if is_all { Operator::And } else { Operator::Or }, operands);
            }
            Node::AtMostZero(_) if is_negated => Operator::Above,
            Node::AtMostZero(_) => Operator::AtMost,
            Node::IsZero(_) if is_negated => Operator::Unequal,
            Node::IsZero(_) => Operator::Equal,
            _ => return !Written(term),
        };
        comparison(operator, term.node().children()[0])
    }

    fn linear(&self, constant: i128, parts: &[(Term, i128)]) -> Written {
        if let (0, [(only, -1)]) = (constant, parts)
            && let Node::Fold(fold @ Fold { op: FoldOp::Max, .. }) = only.node()
        {
            return folded(fold, true);
        }
        let multiple = |&(term, factor): &(Term, i128)| match factor.abs() {
            1 => (factor < 0, Written(term)),
            size => (factor < 0, Written::int(size) * term),
        };
        let mut signed = Vec::from_iter(parts.iter().take(self.most).map(multiple));
        if parts.len() > self.most {
            signed.push((false, Written::local("...", Sort::INTEGER)));
        }
        if constant != 0 {
            signed.push((constant < 0, Written::int(constant.abs())));
        }
        signed.sort_by_key(|&(is_negative, _)| is_negative);
        let first = if signed[0].0 { -signed[0].1 } else { signed[0].1 };
        let add = |all, &(is_negative, next)| if is_negative { all - next } else { all + next };
        signed[1..].iter().fold(first, add)
    }
}

/// Compares `difference` with 0 by `operator`, and moves the subtracted terms to the right side:
/// `a - b <= 0` becomes `a <= b`.
fn comparison(mut operator: Operator, difference: Term) -> Written {
    let (mut constant, parts) = difference.linear();
    if let [(only, 1)] = parts[..]
        && let Node::Fold(fold @ Fold { op: FoldOp::Max, body, .. }) = only.node()
        && body.linear().1.iter().all(|part| part.1 < 0)
    {
        let mirrored = match operator {
            Operator::Above => Operator::Below,
            Operator::AtMost => Operator::AtLeast,
            equality => equality,
        };
        return Written::apply(mirrored, &[folded(fold, true), constant.into()]);
    }
    match (constant, operator) {
        (1, Operator::AtMost) => (constant, operator) = (0, Operator::Below),
        (1, Operator::Above) => (constant, operator) = (0, Operator::AtLeast),
        _ => {}
    }
    let added = Vec::from_iter(parts.iter().copied().filter(|part| part.1 > 0));
    let left = Term::combination(0, &added);
    Written::apply(operator, &[left.into(), (left - Term::combination(constant, &parts)).into()])
}

/// A local variable named by the first letter of `names` that is not a variable's name in `term`.
fn unused(names: &str, term: Term) -> Written {
    let taken = Vec::from_iter(term.symbols().iter().filter_map(|symbol| symbol.as_variable()));
    let numbered = (2..).map(|number| format!("{}{number}", &names[..1]));
    let mut wishes = names.chars().map(String::from).chain(numbered);
    let name = wishes.find(|name| taken.iter().all(|variable| variable.name != *name));
    Written::local(&name.unwrap_or_default(), Sort::INTEGER)
}

/// The fold as a written term, such as `sum(x % 2 for x in a)`. If `is_negated`, the fold is a
/// maximum, and its negation `-max(e)` is written as `min(-e)`.
fn folded(fold: &Fold, is_negated: bool) -> Written {
    let whole = Term::of(Node::Fold(fold.clone()));
    let (index, x) = (unused("ijk", whole), unused("xyz", whole));
    let element = fold.element(index.0);
    let (mut body, mut condition) = match *element.node() {
        Node::IfElse(test, a, b) if b.constant() == Some(NO_MAXIMUM) => (a, test),
        Node::IfElse(test, a, b) if a.constant() == Some(NO_MAXIMUM) => (b, !test),
        _ => (element, Term::truth(true)),
    };
    if is_negated {
        body = -body;
    }
    if let (FoldOp::Sum, &Node::IfElse(test, a, b)) = (fold.op, body.node()) {
        body = match (a.constant(), b.constant()) {
            (Some(1), Some(0)) => test,
            (Some(0), Some(1)) => !test,
            _ => body,
        };
    }
    condition = condition & Term::all(fold.holes.iter().map(|&hole| index.0.differs(hole)));

    // If the index is used only to read one list, loop over that list: `for x in a`.
    let list = element.parts().into_iter().find_map(|part| match *part.node() {
        Node::At(column, place) if place == index.0 => Some((part, column.0.as_variable()?)),
        _ => None,
    });
    let is_enough =
        |item| [body, condition].iter().all(|part| !part.replace(item, x.0).mentions(index.0));
    let items = match list.filter(|&(item, _)| is_enough(item)) {
        Some((item, list)) => {
            let mut items = Written::local(&list.name, Sort::LIST);
            // The variable for a list's length is recognised by its name, such as `len(a)`.
            if fold.to.as_variable().is_none_or(|to| to.name != format!("len({})", list.name)) {
                items = items.take(fold.to);
            }
            if fold.from.constant() != Some(0) {
                items = items.skip(fold.from);
            }
            let (body, condition) = (body.replace(item, x.0), condition.replace(item, x.0));
            let is_plain = body == x.0 && condition.is_true();
            if is_plain { items } else { items.each_if(&[x], condition.into(), body) }
        }
        None => Written::range(fold.from, fold.to).each_if(&[index], condition.into(), body),
    };
    match fold.op {
        FoldOp::Sum => items.sum(),
        FoldOp::Xor => items.xor_all(),
        FoldOp::Max if is_negated => items.minimum(),
        FoldOp::Max => items.maximum(),
    }
}
