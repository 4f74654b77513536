//! Sequences in Python, which may be lists, tuples, strings, ranges or iterators.

use super::operands_of;
use crate::print::{Binding, Form, Printer, Text, constant_word};
use crate::{Node, Operator, Origin, Scalar, Sort, Term};

/// The sequence that `term` is a slice of. A slice has the Python type of that sequence.
fn sliced(term: Term) -> Term {
    use Operator::{Every, Reversed, Skip, Take};
    match term.node() {
        Node::Apply(Skip | Take | Every | Reversed, operands) => sliced(operands[0]),
        _ => term,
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
    /// The text of `term`, made into a list if it is a Python generator or iterator, so that it can
    /// be indexed and read twice. Any other text is unchanged.
    pub(in crate::print) fn indexable(&mut self, term: Term) -> Text {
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

    /// The text of a deep copy of the sequence `term`, as a list that can safely be changed in
    /// place.
    pub(in crate::print) fn python_copy(&mut self, term: Term) -> String {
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

    /// The text after `in`, for a loop with these `variables`. If the loop unpacks a `zip` or an
    /// `enumerate`, letters stay letters and are not converted to codes.
    pub(in crate::print) fn python_items(&mut self, variables: &[Term], items: Term) -> String {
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

    pub(super) fn python_on_sequences(&mut self, operator: Operator, operands: &[Term]) -> Text {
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

    /// Prints `a == b` or `a != b` for sequences. In Python `(1, 2) != [1, 2]`, so both sides are
    /// converted to lists, unless they are slices of one sequence and so have the same type.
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

    /// Prints a slice, and merges nested ones where Python can: `a[1:][::2]` becomes `a[1::2]`.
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
}
