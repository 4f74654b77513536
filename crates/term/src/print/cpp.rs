//! Expressions in C++.

use super::{Binding, Form, Printer, Text, constant_word, infix_symbol, is_chain};
use crate::{Each, Extent, Node, Operator, Reduce, Sort, Term, Written};

/// A constant too large for a 64-bit literal is printed as `Int(high) * LITERAL_BASE + low`.
const LITERAL_BASE: i128 = i128::pow(10, 18);

pub(super) fn type_of(sort: Sort) -> String {
    match sort.depth {
        0 if sort == Sort::TRUTH => "bool".to_owned(),
        0 => "Int".to_owned(),
        1 => "List".to_owned(),
        2 => "Table".to_owned(),
        depth => format!("std::vector<{}>", type_of(Sort { depth: depth - 1, ..sort })),
    }
}

fn literal(value: i128) -> Text {
    if value.unsigned_abs() <= i64::MAX as u128 {
        let binding = if value < 0 { Binding::Sign } else { Binding::Atom };
        return Text::new(value.to_string(), binding).of_form(Form::Narrow);
    }
    let (high, low) = (value.div_euclid(LITERAL_BASE), value.rem_euclid(LITERAL_BASE));
    Text::new(format!("Int({}) * {LITERAL_BASE} + {low}", literal(high).text), Binding::Sum)
}

/// The function of the library that computes `operator`.
fn library_name(operator: Operator) -> &'static str {
    use Operator::*;
    match operator {
        Divide => "floor_div",
        Remainder => "floor_mod",
        ShiftRight => "shift_right",
        Power => "power",
        Min => "std::min<Int>",
        Max => "std::max<Int>",
        Gcd => "gcd",
        Abs => "absolute",
        Root => "isqrt",
        BitLength => "bit_length",
        OneBits => "one_bits",
        Range => "range",
        Back => "from_end",
        Skip => "skip",
        Take => "take",
        Every => "every",
        Reversed => "reversed",
        Sorted => "sorted",
        Distinct => "distinct",
        Concat => "concat",
        Repeat => "repeat",
        Flatten => "flatten",
        Zip => "zip",
        Enumerate => "enumerate",
        Among => "among",
        Count => "count_of",
        Place => "place_of",
        Sum => "sum",
        XorAll => "xor_all",
        Minimum => "least",
        Maximum => "greatest",
        Any => "any",
        All => "all",
        _ => unreachable!("C++ has its own syntax for {operator:?}"),
    }
}

impl Printer {
    pub(super) fn cpp(&mut self, term: Term) -> Text {
        let text = match term.node() {
            Node::Linear(value, _) => literal(*value),
            Node::Truth(value) => Text::atom(value.to_string()),
            Node::Letter(code) if code.is_ascii_graphic() => {
                Text::atom(format!("'{}'", code.escape_ascii())).of_form(Form::Narrow)
            }
            Node::Letter(code) => literal((*code).into()),
            Node::Each(each) => self.cpp_each(each),
            Node::Reduce(reduce) => self.cpp_reduce(reduce),
            Node::Apply(operator, operands) => self.cpp_operator(*operator, operands, term.sort()),
            _ => unreachable!("a normal form is written before it is printed"),
        };
        if term.is_condition() { text.of_form(Form::Narrow) } else { text }
    }

    /// The text of `term`. It is cast to `Int` if both it and the `other` operand are literals or
    /// `bool`s, since C++ would then compute in 32 bits.
    fn widened(&mut self, term: Term, other: Form) -> Text {
        let text = self.text(term);
        let is_narrow = text.form == Form::Narrow || term.is_condition();
        if is_narrow && other == Form::Narrow {
            Text::atom(format!("Int({})", text.text))
        } else {
            text
        }
    }

    /// Whether C++'s own operator means the same as Python's on these operands.
    fn is_native(&mut self, operator: Operator, a: Term, b: Term) -> bool {
        let mut values = |term| self.extents.of(term).values;
        match operator {
            Operator::Divide | Operator::Remainder => values(a).lo >= 0 && values(b).lo >= 0,
            Operator::ShiftRight => values(b).hi < 64,
            _ => true,
        }
    }

    fn cpp_infix(&mut self, operator: Operator, a: Term, b: Term) -> Option<Text> {
        let (symbol, binding) = infix_symbol(operator)?;
        let mut right = self.text(b);
        if b.is_condition() {
            right.form = Form::Narrow;
        }
        let left = match (operator, a.node()) {
            // Whether a remainder is 0 does not depend on how the quotient is rounded.
            (Operator::Equal | Operator::Unequal, Node::Apply(Operator::Remainder, operands))
                if b.constant() == Some(0) =>
            {
                self.cpp_infix(Operator::Remainder, operands[0], operands[1])?
            }
            _ if binding <= Binding::Comparison => self.text(a),
            (Operator::ShiftLeft | Operator::ShiftRight, _) => self.widened(a, Form::Narrow),
            _ => self.widened(a, right.form),
        };
        Some(Text::infix(left, symbol, right, binding, is_chain(operator, a)))
    }

    fn cpp_operator(&mut self, operator: Operator, operands: &[Term], sort: Sort) -> Text {
        if let [a, b] = *operands
            && self.is_native(operator, a, b)
            && let Some(text) = self.cpp_infix(operator, a, b)
        {
            return text;
        }
        let mut atom = |term: Term| self.text(term).at_least(Binding::Atom);
        match (operator, operands) {
            (Operator::Not, &[a]) => Text::new(format!("!{}", atom(a)), Binding::Sign),
            (Operator::Length, &[a]) => Text::atom(format!("Int({}.size())", atom(a))),
            (Operator::Back, &[a, b]) if b.constant() == Some(1) => {
                Text::atom(format!("{}.back()", atom(a)))
            }
            (Operator::Item, &[a, b]) => Text::atom(format!("{}[{}]", atom(a), self.text(b).text)),
            (Operator::Negate, &[a]) => {
                let a = self.widened(a, Form::Narrow).at_least(Binding::Atom);
                Text::new(format!("-{a}"), Binding::Sign)
            }
            (Operator::Choose, &[condition, a, b]) => {
                let condition = self.text(condition).at_least(Binding::Or);
                let is_wide =
                    |term: Term, text: &Text| !term.is_condition() && text.form == Form::Plain;
                let (then, otherwise) = (self.text(a), self.text(b));
                let is_wide = is_wide(a, &then) || is_wide(b, &otherwise);
                let text =
                    format!("{condition} ? {} : {}", then.at_least(Binding::Or), otherwise.text);
                Text::new(text, Binding::Choice).of_form(if is_wide {
                    Form::Plain
                } else {
                    Form::Narrow
                })
            }
            (Operator::List(_), items) => match constant_word(items) {
                Some(word) if !word.contains('\0') => {
                    self.function("word", &[&Self::quoted(&word)])
                }
                _ => Text::atom(format!("{}{{{}}}", type_of(sort), self.commas(items))),
            },
            _ => {
                let operands = self.commas(operands);
                self.function(library_name(operator), &[&operands])
            }
        }
    }

    /// Declares the item of a loop, whose `variables` are printed as `names`. With several
    /// variables the item is a row, and the second result unpacks the columns that `is_used`
    /// accepts: `Int x = row[0], y = row[1];`.
    pub(super) fn cpp_item(
        &mut self,
        variables: &[Term],
        names: &[String],
        is_used: impl Fn(Term) -> bool,
    ) -> (String, Option<String>) {
        if let ([variable], [name]) = (variables, names) {
            return (self.cpp_parameter(*variable, name), None);
        }
        let row = self.bind(Written::local("row", Sort::LIST).0);
        let used = names.iter().enumerate().filter(|&(column, _)| is_used(variables[column]));
        let columns =
            Vec::from_iter(used.map(|(column, name)| format!("{name} = {row}[{column}]")));
        let unpacking = (!columns.is_empty()).then(|| format!("Int {};", columns.join(", ")));
        (format!("const List& {row}"), unpacking)
    }

    pub(super) fn cpp_parameter(&self, variable: Term, name: &str) -> String {
        let type_name = type_of(variable.sort());
        let is_borrowed = variable.sort().is_sequence() && !self.changed.contains(&variable);
        if is_borrowed {
            format!("const {type_name}& {name}")
        } else {
            format!("{type_name} {name}")
        }
    }

    /// A C++ lambda that takes an item of `items` and returns `result`. For a `reduce`, `first` is
    /// the accumulator, which becomes an extra first parameter.
    fn lambda(
        &mut self,
        first: Option<Term>,
        variables: &[Term],
        items: Term,
        result: Term,
    ) -> String {
        self.inside_loop(variables, items, |printer, names| {
            let (mut parameters, unpacking) =
                printer.cpp_item(variables, names, |variable| result.mentions(variable));
            if let Some(first) = first {
                let name = printer.bind(first);
                printer.extents.locals.push((first, Extent::UNKNOWN));
                parameters = format!("{}, {parameters}", printer.cpp_parameter(first, &name));
            }
            let value = printer.text(result).text;
            match unpacking {
                None => format!("[&]({parameters}) {{ return {value}; }}"),
                Some(unpacking) => format!(
                    "[&]({parameters}) -> {} {{ {unpacking} return {value}; }}",
                    type_of(result.sort())
                ),
            }
        })
    }

    fn cpp_each(&mut self, each: &Each) -> Text {
        let mut items = self.text(each.items);
        if !each.condition.is_true() {
            let test = self.lambda(None, &each.variables, each.items, each.condition);
            items = self.function("filter", &[&items.text, &test]);
        }
        if each.variables == [each.body] {
            return items;
        }
        let body = self.lambda(None, &each.variables, each.items, each.body);
        self.library.insert("each");
        Text::atom(match each.body.sort().is_sequence() {
            true => format!("each<{}>({}, {body})", type_of(each.body.sort()), items.text),
            false => format!("each({}, {body})", items.text),
        })
    }

    fn cpp_reduce(&mut self, reduce: &Reduce) -> Text {
        let (items, start) =
            (self.text(reduce.items).text, self.widened(reduce.start, Form::Narrow));
        let step =
            self.lambda(Some(reduce.accumulator), &reduce.variables, reduce.items, reduce.step);
        self.function("fold", &[&items, &start.text, &step])
    }
}
