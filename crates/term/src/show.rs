//! A term as Python, for people to read.

use std::fmt::{self, Display, Formatter};

use super::node::{Fold, FoldOp, NO_MAXIMUM, Node, Op, Term};

/// Shared parts are written out each time, so the text can be far longer than the term.
const MAX_PARTS_SHOWN: usize = 120;

/// How tightly an operator binds, as in Python.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Atom,
}

struct Writer {
    parts_left: usize,
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Writer { parts_left: MAX_PARTS_SHOWN }.text(*self, Binding::Choice))
    }
}

impl Writer {
    /// The text of `term`, in brackets if it binds less tightly than `least`.
    fn text(&mut self, term: Term, least: Binding) -> String {
        if self.parts_left == 0 {
            return "...".to_owned();
        }
        self.parts_left -= 1;
        let (text, binding) = self.bare(term, false);
        if binding < least { format!("({text})") } else { text }
    }

    fn joined(&mut self, terms: &[Term], between: &str, least: Binding) -> String {
        let mut texts: Vec<_> = terms.iter().map(|&term| self.text(term, least)).collect();
        texts.dedup_by(|a, b| a == b && a == "...");
        texts.join(between)
    }

    fn bare(&mut self, term: Term, is_negated: bool) -> (String, Binding) {
        use Binding::{And, Atom, Bits, Choice, Comparison, Or, Product, Sum};
        match &*term.node() {
            Node::Linear(constant, parts) => self.linear(*constant, parts),
            Node::Variable(_, name) => (name.clone(), Atom),
            Node::Index => ("i".to_owned(), Atom),
            Node::At(column, index) => {
                (format!("{}[{}]", column.0, self.text(*index, Choice)), Atom)
            }
            Node::IfElse(condition, a, b) => {
                let (a, condition) = (self.text(*a, Or), self.text(*condition, Or));
                (format!("{a} if {condition} else {}", self.text(*b, Choice)), Choice)
            }
            Node::Binary(Op::Max, a, b) if *a == -*b => {
                (format!("abs({})", self.text(*a, Choice)), Atom)
            }
            Node::Binary(op, a, b) => {
                let pair = [*a, *b];
                match op {
                    Op::Add => (self.joined(&pair, " + ", Sum), Sum),
                    Op::Multiply => (self.joined(&pair, " * ", Atom), Product),
                    Op::Divide => (self.joined(&pair, " // ", Atom), Product),
                    Op::Remainder => (self.joined(&pair, " % ", Atom), Product),
                    Op::BitAnd => (self.joined(&pair, " & ", Product), Bits),
                    Op::Min => (format!("min({})", self.joined(&pair, ", ", Choice)), Atom),
                    Op::Max => (format!("max({})", self.joined(&pair, ", ", Choice)), Atom),
                }
            }
            Node::Root(x) => (format!("isqrt({})", self.text(*x, Choice)), Atom),
            Node::Xor(operands) => (self.joined(operands, " ^ ", Product), Bits),
            Node::Fold(fold) => (self.fold(fold, false), Atom),
            Node::Truth(value) => ((if *value { "True" } else { "False" }).to_owned(), Atom),
            Node::Not(inner) => self.bare(*inner, true),
            Node::All(terms) | Node::Any(terms) => {
                let terms: Vec<_> =
                    terms.iter().map(|&t| if is_negated { !t } else { t }).collect();
                if matches!(*term.node(), Node::All(_)) != is_negated {
                    (self.joined(&terms, " and ", Comparison), And)
                } else {
                    (self.joined(&terms, " or ", And), Or)
                }
            }
            Node::AtMostZero(x) => {
                (self.comparison(*x, if is_negated { ">" } else { "<=" }), Comparison)
            }
            Node::IsZero(x) => {
                (self.comparison(*x, if is_negated { "!=" } else { "==" }), Comparison)
            }
        }
    }

    fn linear(&mut self, constant: i128, parts: &[(Term, i128)]) -> (String, Binding) {
        if let (0, [(only, -1)]) = (constant, parts)
            && let Node::Fold(fold @ Fold { op: FoldOp::Max, .. }) = &*only.node()
        {
            return (self.fold(fold, true), Binding::Atom);
        }
        let mut signed: Vec<_> = (parts.iter())
            .map(|&(term, factor)| match factor.abs() {
                1 => (factor < 0, self.text(term, Binding::Product)),
                size => (factor < 0, format!("{size} * {}", self.text(term, Binding::Atom))),
            })
            .collect();
        if constant != 0 || parts.is_empty() {
            signed.push((constant < 0, constant.unsigned_abs().to_string()));
        }
        signed.sort_by_key(|part| part.0);
        let mut text = String::new();
        for (is_negative, part) in &signed {
            text += match (text.is_empty(), is_negative) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            text += part;
        }
        let binding = match signed[..] {
            [(false, _)] if parts.is_empty() => Binding::Atom,
            [_] => Binding::Product,
            _ => Binding::Sum,
        };
        (text, binding)
    }

    /// `difference sign 0`, with what is subtracted moved to the right.
    fn comparison(&mut self, difference: Term, mut sign: &str) -> String {
        let (mut constant, parts) = difference.linear();
        if let [(only, 1)] = parts[..]
            && let Node::Fold(fold @ Fold { op: FoldOp::Max, body, .. }) = &*only.node()
            && body.linear().1.iter().all(|part| part.1 < 0)
        {
            let sign = sign.replace('>', "<").replace("<=", ">=");
            return format!("{} {sign} {constant}", self.fold(fold, true));
        }
        if constant == 1 && matches!(sign, "<=" | ">") {
            (constant, sign) = (0, if sign == ">" { ">=" } else { "<" });
        }
        let left = Term::combination(0, &Vec::from_iter(parts.iter().copied().filter(|p| p.1 > 0)));
        let right = left - Term::combination(constant, &parts);
        format!("{} {sign} {}", self.text(left, Binding::Sum), self.text(right, Binding::Sum))
    }

    /// `is_negated` shows the negation of a maximum, which is a minimum.
    fn fold(&mut self, fold: &Fold, is_negated: bool) -> String {
        let name = match fold.op {
            FoldOp::Sum => "sum",
            FoldOp::Xor => "xor",
            FoldOp::Max if is_negated => "min",
            FoldOp::Max => "max",
        };
        let (mut body, mut condition) = (fold.body, Term::truth(true));
        match *body.node() {
            Node::IfElse(test, a, b) if b.constant() == Some(NO_MAXIMUM) => {
                (body, condition) = (a, test)
            }
            Node::IfElse(test, a, b) if a.constant() == Some(NO_MAXIMUM) => {
                (body, condition) = (b, !test)
            }
            _ => {}
        }
        body = if is_negated { -body } else { body };
        let list = fold.body.parts().into_iter().find_map(|part| match *part.node() {
            Node::At(column, index) if index == Term::index() => Some((part, column.0)),
            _ => None,
        });
        let x = Term::variable("x");
        let (variable, source) = match list {
            Some((element, list))
                if ![body, condition].iter().any(|part| part.replace(element, x).has_index()) =>
            {
                let list = match fold.holes[..] {
                    [] => list.to_string(),
                    _ => {
                        format!("drop({list}, {})", self.joined(&fold.holes, ", ", Binding::Choice))
                    }
                };
                if body == element && condition.is_true() {
                    return format!("{name}({list})");
                }
                (body, condition) = (body.replace(element, x), condition.replace(element, x));
                ("x", list)
            }
            _ => {
                let others = fold.holes.iter().map(|&hole| Term::index().differs(hole));
                condition = condition & Term::all(others);
                (
                    "i",
                    format!("range({})", self.joined(&[fold.from, fold.to], ", ", Binding::Choice)),
                )
            }
        };
        let filter = match condition.is_true() {
            true => String::new(),
            false => format!(" if {}", self.text(condition, Binding::Or)),
        };
        format!("{name}({} for {variable} in {source}{filter})", self.text(body, Binding::Choice))
    }
}
