//! Expressions in Python, where a letter is a string of one character.

use std::collections::BTreeSet;

use super::{Binding, Form, Printer, Text, constant_word, infix_symbol, is_chain};
use crate::{Each, Node, Operator, Origin, Reduce, Scalar, Sort, Term, Written};

pub(super) const BUILTINS: &[&str] = &[
    "abs",
    "all",
    "any",
    "bin",
    "enumerate",
    "int",
    "len",
    "list",
    "map",
    "max",
    "min",
    "ord",
    "range",
    "set",
    "sorted",
    "sum",
    "zip",
];
/// Each imported name, with its module.
const IMPORTS: &[(&str, &str)] =
    &[("reduce", "functools"), ("gcd", "math"), ("isqrt", "math"), ("xor", "operator")];
const KEYWORDS: &str = "False None True _ and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

pub(super) fn is_reserved(name: &str) -> bool {
    BUILTINS.contains(&name)
        || IMPORTS.iter().any(|import| import.0 == name)
        || KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

/// The imports of the `used` names as one block, if there are any.
pub(super) fn imports(used: &BTreeSet<&str>) -> Vec<String> {
    let needed = Vec::from_iter(IMPORTS.iter().filter(|import| used.contains(import.0)));
    let lines = Vec::from_iter(needed.chunk_by(|a, b| a.1 == b.1).map(|imports| {
        let names = Vec::from_iter(imports.iter().map(|import| import.0));
        format!("from {} import {}", imports[0].1, names.join(", "))
    }));
    if lines.is_empty() { Vec::new() } else { vec![lines.join("\n")] }
}

/// The sequence that `term` is a slice of. A slice has the Python type of that sequence.
fn sliced(term: Term) -> Term {
    use Operator::{Every, Reversed, Skip, Take};
    match term.node() {
        Node::Apply(Skip | Take | Every | Reversed, operands) => sliced(operands[0]),
        _ => term,
    }
}

fn operands_of(term: Term, operator: Operator) -> Option<&'static [Term]> {
    match term.node() {
        Node::Apply(own, operands) if *own == operator => Some(operands),
        _ => None,
    }
}

fn is_input(term: Term) -> bool {
    term.as_variable().is_some_and(|variable| matches!(variable.origin, Origin::Input(_)))
}

/// Whether the Python value of `term` is a list that nothing else refers to.
fn is_new_list(term: Term) -> bool {
    use Operator::{Concat, Distinct, List, Repeat, Sorted};
    match term.node() {
        Node::Apply(List(_), items) => constant_word(items).is_none(),
        Node::Apply(Concat | Distinct | Repeat | Sorted, _) | Node::Each(_) => true,
        _ => false,
    }
}

impl Printer {
    pub(super) fn python(&mut self, term: Term) -> Text {
        match term.node() {
            &Node::Linear(value, _) => {
                Text::new(value.to_string(), if value < 0 { Binding::Sign } else { Binding::Atom })
            }
            Node::Truth(value) => Text::atom(if *value { "True" } else { "False" }.to_owned()),
            Node::Letter(code) => Text::atom(Self::quoted(&char::from(*code).to_string())),
            Node::Each(each) => self.generator(each),
            Node::Reduce(reduce) => self.python_reduce(reduce),
            Node::Apply(operator, operands) => self
                .python_on_numbers(*operator, operands, term.sort())
                .unwrap_or_else(|| self.python_on_sequences(*operator, operands)),
            _ => unreachable!("a normal form is written before it is printed"),
        }
    }

    /// `term` as something that can be indexed and read twice. Any number or C++ value is that.
    pub(super) fn indexable(&mut self, term: Term) -> Text {
        let text = self.text(term);
        match text.form {
            Form::Generator | Form::Iterator => self.new_list(text),
            _ => text,
        }
    }

    fn new_list(&mut self, text: Text) -> Text {
        let list = match text.form {
            Form::NewList => text,
            Form::Generator => Text::atom(format!("[{}]", text.text)),
            _ => self.function("list", &[&text.text]),
        };
        list.of_form(Form::NewList)
    }

    fn listed(&mut self, term: Term) -> Text {
        let text = self.text(term);
        self.new_list(text)
    }

    /// `term` as a list of lists that shares nothing with any other value.
    pub(super) fn python_copy(&mut self, term: Term) -> String {
        let has_new_rows = match term.node() {
            _ if term.sort().depth < 2 => true,
            Node::Each(each) => is_new_list(each.body),
            Node::Apply(Operator::List(_), rows) => rows.iter().all(|&row| is_new_list(row)),
            _ => false,
        };
        if has_new_rows {
            return self.listed(term).text;
        }
        if let Some(&[rows, count]) = operands_of(term, Operator::Repeat)
            && let Node::Apply(Operator::List(_), rows) = rows.node()
            && let [row] = rows[..]
        {
            let count = self.text(count).text;
            let places = self.function("range", &[&count]).text;
            return format!("[{} for _ in {places}]", self.listed(row).text);
        }
        self.library.insert("list");
        format!("[list(row) for row in {}]", self.iterable(term))
    }

    /// `term` as something to loop over, or to pass beside other arguments.
    fn iterable(&mut self, term: Term) -> String {
        let text = self.text(term);
        if text.form == Form::Generator {
            format!("({})", text.text)
        } else {
            text.at_least(Binding::Or)
        }
    }

    /// The items of a loop with these `variables`. Pairs that it unpacks keep their letters.
    pub(super) fn python_items(&mut self, variables: &[Term], items: Term) -> String {
        match items.node() {
            Node::Apply(operator @ (Operator::Zip | Operator::Enumerate), lists)
                if variables.len() == 2 =>
            {
                let lists = Vec::from_iter(lists.iter().map(|&list| self.iterable(list)));
                let name = if *operator == Operator::Zip { "zip" } else { "enumerate" };
                self.function(name, &[&lists.join(", ")]).text
            }
            _ => self.iterable(items),
        }
    }

    /// `term` as something to do arithmetic on.
    fn number(&mut self, term: Term) -> Text {
        let text = self.text(term);
        if term.sort() == Sort::LETTER { self.function("ord", &[&text.text]) } else { text }
    }

    /// `term` as a value of `sort`, for an operation that may return it unchanged.
    fn converted(&mut self, term: Term, sort: Sort) -> Text {
        if term.sort() == sort {
            return self.indexable(term);
        }
        let text = self.number(term);
        if term.is_condition() { self.function("int", &[&text.text]) } else { text }
    }

    fn python_on_numbers(
        &mut self,
        operator: Operator,
        operands: &[Term],
        sort: Sort,
    ) -> Option<Text> {
        use Operator::*;
        let (a, b) = (*operands.first()?, *operands.last()?);
        if a.sort().is_sequence() {
            return None;
        }
        if let Some((symbol, binding)) = infix_symbol(operator) {
            let symbol = match operator {
                Divide => "//",
                And => "and",
                Or => "or",
                _ => symbol,
            };
            let [left, right] = [a, b].map(|side| match binding {
                Binding::Comparison if a.sort() == b.sort() => self.text(side),
                Binding::Bitwise if a.is_condition() => self.converted(side, sort),
                _ => self.number(side),
            });
            return Some(Text::infix(left, symbol, right, binding, is_chain(operator, a)));
        }
        Some(match operator {
            Power => Text::infix(self.number(a), "**", self.number(b), Binding::Power, false),
            Min | Max => {
                let [a, b] = [a, b].map(|side| self.converted(side, sort).text);
                self.function(if operator == Min { "min" } else { "max" }, &[&a, &b])
            }
            Gcd => {
                let [a, b] = [a, b].map(|side| self.number(side).text);
                self.function("gcd", &[&a, &b])
            }
            Negate => {
                Text::new(format!("-{}", self.number(a).at_least(Binding::Atom)), Binding::Sign)
            }
            Abs | Root => {
                let a = self.number(a).text;
                self.function(if operator == Abs { "abs" } else { "isqrt" }, &[&a])
            }
            BitLength if a.constant().is_some() => Text::atom(format!("({a}).bit_length()")),
            BitLength => {
                Text::atom(format!("{}.bit_length()", self.number(a).at_least(Binding::Atom)))
            }
            OneBits => {
                let a = self.number(a).text;
                Text::atom(format!("{}.count(\"1\")", self.function("bin", &[&a]).text))
            }
            Not => match operands_of(a, Among) {
                Some(&[item, list]) => self.membership(item, "not in", list),
                _ => {
                    Text::new(format!("not {}", self.text(a).at_least(Binding::Atom)), Binding::Not)
                }
            },
            Among => self.membership(a, "in", b),
            Choose => {
                let then = self.converted(operands[1], sort).at_least(Binding::Or);
                let condition = self.text(a).at_least(Binding::Or);
                let otherwise = self.converted(b, sort).text;
                Text::new(format!("{then} if {condition} else {otherwise}"), Binding::Choice)
            }
            Range => {
                let ends = if a.constant() == Some(0) { &operands[1..] } else { operands };
                let ends = Vec::from_iter(ends.iter().map(|&end| self.text(end).text));
                self.function("range", &[&ends.join(", ")])
            }
            _ => return None,
        })
    }

    fn membership(&mut self, item: Term, symbol: &str, list: Term) -> Text {
        let item = self.text(item);
        let list = match operands_of(list, Operator::List(Sort::INTEGER)) {
            Some(items @ [_, _, ..]) => Text::atom(format!("({})", self.commas(items))),
            _ => self.indexable(list),
        };
        Text::infix(item, symbol, list, Binding::Comparison, false)
    }

    pub(super) fn commas(&mut self, items: &[Term]) -> String {
        Vec::from_iter(items.iter().map(|&item| self.indexable(item).text)).join(", ")
    }

    fn python_on_sequences(&mut self, operator: Operator, operands: &[Term]) -> Text {
        use Operator::*;
        if let List(_) = operator {
            return match constant_word(operands) {
                Some(word) => Text::atom(Self::quoted(&word)),
                None => Text::atom(format!("[{}]", self.commas(operands))).of_form(Form::NewList),
            };
        }
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let mut of_all = |name: &'static str| {
            let items = self.text(a).text;
            self.function(name, &[&items])
        };
        match operator {
            Sum => of_all("sum"),
            Minimum => of_all("min"),
            Maximum => of_all("max"),
            Any => of_all("any"),
            All => of_all("all"),
            Sorted if a.sort().depth == 1 || is_input(a) => of_all("sorted").of_form(Form::NewList),
            Sorted => {
                let rows = self.mapped("list", a);
                self.function("sorted", &[&rows]).of_form(Form::NewList)
            }
            Distinct => {
                let set = of_all("set").text;
                self.function("sorted", &[&set]).of_form(Form::NewList)
            }
            XorAll => {
                let items = self.iterable(a);
                self.library.insert("xor");
                self.function("reduce", &["xor", &items, "0"])
            }
            Length => {
                let items = match operands_of(a, Distinct) {
                    Some(&[items]) => {
                        let items = self.text(items).text;
                        self.function("set", &[&items])
                    }
                    _ => self.indexable(a),
                };
                self.function("len", &[&items.text])
            }
            Item | Back | Count | Place => {
                let (items, x) = (self.indexable(a).at_least(Binding::Atom), self.text(b));
                Text::atom(match operator {
                    Item => format!("{items}[{}]", x.text),
                    Back => format!("{items}[-{}]", x.at_least(Binding::Atom)),
                    Count => format!("{items}.count({})", x.text),
                    _ => format!("{items}.index({})", x.text),
                })
            }
            Skip | Take | Every | Reversed => self.slice(operator, a, b),
            Concat => Text::infix(self.listed(a), "+", self.listed(b), Binding::Sum, false)
                .of_form(Form::NewList),
            Repeat => Text::infix(self.listed(a), "*", self.text(b), Binding::Product, false)
                .of_form(Form::NewList),
            Flatten if a.sort() == Sort::GRID && is_input(a) => {
                Text::atom(format!("\"\".join({})", self.text(a).text))
            }
            Flatten => Text::atom(format!("x for row in {} for x in row", self.iterable(a)))
                .of_form(Form::Generator),
            Zip | Enumerate => {
                let lists = operands.iter().map(|&list| match list.sort().scalar {
                    Scalar::Integer => self.iterable(list),
                    Scalar::Truth => self.mapped("int", list),
                    Scalar::Letter => self.mapped("ord", list),
                });
                let lists = Vec::from_iter(lists).join(", ");
                self.function(if operator == Zip { "zip" } else { "enumerate" }, &[&lists])
                    .of_form(Form::Iterator)
            }
            _ => self.sequence_equality(operator, a, b),
        }
    }

    fn mapped(&mut self, function: &'static str, items: Term) -> String {
        let items = self.iterable(items);
        self.library.insert(function);
        self.function("map", &[function, &items]).text
    }

    /// A tuple, a string and a list are never equal, so two sides that may differ become lists.
    fn sequence_equality(&mut self, operator: Operator, a: Term, b: Term) -> Text {
        let [left, right] = [a, b].map(|side| match side.sort().depth {
            _ if sliced(a) == sliced(b) => self.indexable(side),
            1 => self.listed(side),
            _ => {
                let rows = self.mapped("list", side);
                self.function("list", &[&rows])
            }
        });
        let symbol = if operator == Operator::Equal { "==" } else { "!=" };
        Text::infix(left, symbol, right, Binding::Comparison, false)
    }

    /// One slice for as many of the operators at the top as Python can say in one.
    fn slice(&mut self, operator: Operator, mut items: Term, bound: Term) -> Text {
        let is_natural = |bound: Term| bound.bounds().lo >= 0;
        let [mut start, mut stop, mut step] = [const { String::new() }; 3];
        match operator {
            Operator::Take => stop = self.text(bound).text,
            Operator::Reversed => step = ":-1".to_owned(),
            Operator::Skip => {
                start = self.text(bound).text;
                if let Some(&[inner, end]) = operands_of(items, Operator::Take)
                    && is_natural(bound)
                {
                    (items, stop) = (inner, self.text(end).text);
                }
            }
            _ => {
                step = self.text(bound).at_least(Binding::Atom);
                let mut skipped = 0;
                if let Some(&[inner, first]) = operands_of(items, Operator::Skip)
                    && let Some(first @ 0..) = first.constant()
                {
                    (items, skipped) = (inner, first);
                }
                if let Some(&[inner]) = operands_of(items, Operator::Reversed) {
                    (items, step) = (inner, format!("-{step}"));
                    start = if skipped > 0 { (-1 - skipped).to_string() } else { start };
                } else if skipped > 0 {
                    start = skipped.to_string();
                }
                step.insert(0, ':');
            }
        }
        let items = self.indexable(items);
        let form = items.form;
        Text::atom(format!("{}[{start}:{stop}{step}]", items.at_least(Binding::Atom))).of_form(form)
    }

    fn generator(&mut self, each: &Each) -> Text {
        let items = self.python_items(&each.variables, each.items);
        let text = self.inside_loop(&each.variables, each.items, |printer, names| {
            let is_used = |x: Term| each.body.mentions(x) || each.condition.mentions(x);
            let names = names.iter().zip(&each.variables);
            let names = Vec::from_iter(names.map(|(name, &x)| if is_used(x) { name } else { "_" }));
            let body = printer.indexable(each.body).text;
            let filter = match each.condition.is_true() {
                true => String::new(),
                false => format!(" if {}", printer.text(each.condition).at_least(Binding::Or)),
            };
            format!("{body} for {} in {items}{filter}", names.join(", "))
        });
        Text::atom(text).of_form(Form::Generator)
    }

    fn python_reduce(&mut self, reduce: &Reduce) -> Text {
        let items = self.python_items(&reduce.variables, reduce.items);
        let start = self.indexable(reduce.start).text;
        let function = self.inside_loop(&reduce.variables, reduce.items, |printer, names| {
            let accumulator = printer.bind(reduce.accumulator);
            let step = printer.indexable(reduce.step).text;
            if let [item] = names {
                return format!("lambda {accumulator}, {item}: {step}");
            }
            let row = printer.bind(Written::local("row", Sort::LIST).0);
            format!("lambda {accumulator}, {row}: (lambda {}: {step})(*{row})", names.join(", "))
        });
        self.function("reduce", &[&function, &items, &start])
    }
}
