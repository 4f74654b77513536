//! Instructions and the definitions of subroutines, as lines in either language.

use std::mem::{replace, take};

use super::{Binding, Notation, Printer, cpp};
use crate::subroutine::{Instruction, split_place};
use crate::{Body, Node, Operator, Sort, Subroutine, Term};

/// A C++ block of one statement is printed on one line, as in `if (c) return 1;`, if that is
/// shorter than this.
const MAX_JOINED_LINE: usize = 88;

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

impl Printer {
    /// The name of `subroutine`. Its definition is printed when it is first called.
    pub(super) fn define(&mut self, subroutine: Subroutine) -> String {
        let (name, is_new) = self.names.of_subroutine(subroutine);
        let Some(body) = subroutine.body().filter(|_| is_new) else { return name };
        let caller = (
            take(&mut self.names.in_scope),
            replace(&mut self.names.is_in_subroutine, true),
            take(&mut self.extents),
            replace(&mut self.changed, body.changed()),
            replace(&mut self.edited, body.edited()),
        );
        self.open.push(name.clone());
        let parameters = subroutine.parameters();
        let names = Vec::from_iter(parameters.iter().map(|&parameter| self.bind(parameter)));
        let lines = [self.copies(parameters, &names), self.lines(body)].concat();
        let lines = match self.notation {
            Notation::Python => self.block(&format!("def {name}({})", names.join(", ")), lines),
            Notation::Cpp => {
                let declared =
                    parameters.iter().zip(&names).map(|(&x, name)| self.cpp_parameter(x, name));
                let (result, declared) =
                    (cpp::type_of(subroutine.result()), Vec::from_iter(declared));
                braced(&format!("{result} {name}({})", declared.join(", ")), lines)
            }
        };
        self.definitions.push(lines.join("\n"));
        self.open.pop();
        (
            self.names.in_scope,
            self.names.is_in_subroutine,
            self.extents,
            self.changed,
            self.edited,
        ) = caller;
        name
    }

    pub(super) fn lines(&mut self, body: &Body) -> Vec<String> {
        body.0.iter().flat_map(|instruction| self.instruction(instruction)).collect()
    }

    fn statement(&self, text: String) -> Vec<String> {
        vec![if self.notation == Notation::Cpp { text + ";" } else { text }]
    }

    fn block(&self, head: &str, mut lines: Vec<String>) -> Vec<String> {
        match (self.notation, &lines[..]) {
            (Notation::Python, _) => {
                if lines.is_empty() {
                    lines.push("pass".to_owned());
                }
                [format!("{head}:")].into_iter().chain(indented(lines)).collect()
            }
            (Notation::Cpp, [only]) if head.len() + only.len() < MAX_JOINED_LINE => {
                vec![format!("{head} {only}")]
            }
            (Notation::Cpp, _) => braced(head, lines),
        }
    }

    fn head(&mut self, keyword: &str, condition: Term) -> String {
        let condition = self.value(condition);
        match self.notation {
            Notation::Python => format!("{keyword} {condition}"),
            Notation::Cpp => format!("{keyword} ({condition})"),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Vec<String> {
        match *instruction {
            Instruction::Declare { variable, value } => self.declaration(variable, value),
            Instruction::Assign { place, value } => {
                let text = self.assignment(place, value);
                self.statement(text)
            }
            Instruction::Push { place, value } => {
                let method = if self.notation == Notation::Cpp { "push_back" } else { "append" };
                let text = format!("{}.{method}({})", self.value(place), self.stored(place, value));
                self.statement(text)
            }
            Instruction::Branch { condition, ref then, ref otherwise } => {
                self.branch(condition, then, otherwise)
            }
            Instruction::For { ref variables, items, ref body } => {
                self.for_loop(variables, items, body)
            }
            Instruction::While { condition, ref body } => {
                let head = self.head("while", condition);
                let lines = self.scoped(|printer| printer.lines(body));
                self.block(&head, lines)
            }
            Instruction::Give(value) => {
                let text = format!("return {}", self.value(value));
                self.statement(text)
            }
        }
    }

    /// The text of a `value` that is stored in `place`. Python's lists are references, so it is
    /// copied if either side is ever changed in place.
    fn stored(&mut self, place: Term, value: Term) -> String {
        let is_shared =
            self.edited.contains(&split_place(place).0) || value.mentions_any(&self.edited);
        match self.notation {
            Notation::Python if is_shared && value.sort().is_sequence() => self.python_copy(value),
            _ => self.value(value),
        }
    }

    /// Python lines that copy each of `variables` that is changed in place, so that the original
    /// list is not changed too. C++ needs none, since it takes such variables by value.
    fn copies(&mut self, variables: &[Term], names: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        for (&variable, name) in variables.iter().zip(names) {
            if self.notation == Notation::Python && self.edited.contains(&variable) {
                lines.push(format!("{name} = {}", self.python_copy(variable)));
            }
        }
        lines
    }

    fn declaration(&mut self, variable: Term, value: Term) -> Vec<String> {
        if let Some(lines) = self.fold_as_loop(variable, value) {
            return lines;
        }
        let text = self.stored(variable, value);
        if self.notation == Notation::Python {
            return vec![format!("{} = {text}", self.bind(variable))];
        }
        let extent = self.extents.of(value);
        self.extents.locals.push((variable, extent));
        let is_table = variable.sort().is_sequence() && value.symbols().is_empty();
        let kind = if is_table && !self.changed.contains(&variable) { "static const " } else { "" };
        vec![format!("{kind}{} {} = {text};", cpp::type_of(variable.sort()), self.bind(variable))]
    }

    /// Prints `variable = reduce(...)` as a `for` loop that updates `variable`. `None` unless
    /// `value` is a [`Node::Reduce`] whose accumulator is that variable.
    fn fold_as_loop(&mut self, variable: Term, value: Term) -> Option<Vec<String>> {
        let Node::Reduce(reduce) = value.node() else { return None };
        let is_hidden = reduce.variables.contains(&variable) || reduce.items.mentions(variable);
        if reduce.accumulator != variable || is_hidden {
            return None;
        }
        self.measure(value);
        let (peak, extent) = (self.peak, self.extents.of(value));
        let is_final = !self.changed.contains(&variable);
        let step = Body(vec![Instruction::Assign { place: variable, value: reduce.step }]);
        self.changed.push(variable);
        let mut lines = self.declaration(variable, reduce.start);
        if is_final {
            self.extents.locals.push((variable, extent));
        }
        lines.extend(self.for_loop(&reduce.variables, reduce.items, &step));
        // Restore the greatest magnitude measured on the whole `reduce`, which covers every round.
        // Measuring the loop's body alone would treat the accumulator as unbounded.
        self.peak = peak;
        Some(lines)
    }

    fn assignment(&mut self, place: Term, value: Term) -> String {
        let name = self.value(place);
        let is_integer = place.sort() == Sort::INTEGER;
        if let Node::Apply(operator, operands) = value.node()
            && let [first, second] = operands[..]
            && first == place
            && is_integer
            && second.sort() != Sort::LETTER
            && let Some(symbol) = match operator {
                Operator::Add => Some("+="),
                Operator::Subtract => Some("-="),
                Operator::Multiply => Some("*="),
                Operator::BitXor => Some("^="),
                Operator::Divide if self.notation == Notation::Python => Some("//="),
                _ => None,
            }
        {
            self.measure(value);
            return format!("{name} {symbol} {}", self.text(second).text);
        }
        format!("{name} = {}", self.stored(place, value))
    }

    fn branch(&mut self, condition: Term, then: &Body, otherwise: &Body) -> Vec<String> {
        let head = self.head("if", condition);
        let first = self.scoped(|printer| printer.lines(then));
        let mut second = self.scoped(|printer| printer.lines(otherwise));
        if second.is_empty() {
            return self.block(&head, first);
        }
        let is_chain = matches!(otherwise.0[..], [Instruction::Branch { .. }]);
        if self.notation == Notation::Python {
            if is_chain {
                second[0].insert_str(0, "el");
            } else {
                second = self.block("else", second);
            }
            return [self.block(&head, first), second].concat();
        }
        let mut lines = braced(&head, first);
        lines.pop();
        if is_chain {
            second[0].insert_str(0, "} else ");
        } else {
            second = braced("} else", second);
        }
        [lines, second].concat()
    }

    fn for_loop(&mut self, variables: &[Term], items: Term, body: &Body) -> Vec<String> {
        self.measure(items);
        let changed = body.changed();
        // Check whether the body changes the sequence. For a row such as `near[v]` only `near`
        // counts, since `v` is read once, before the loop.
        let is_steady = !split_place(items).0.mentions_any(&changed);
        let counted = match (items.node(), variables) {
            (Node::Apply(Operator::Range, ends), [counter])
                if self.notation == Notation::Cpp && is_steady && !changed.contains(counter) =>
            {
                Some([ends[0], ends[1]].map(|end| self.text(end).at_least(Binding::Sum)))
            }
            _ => None,
        };
        let source = if counted.is_some() {
            String::new()
        } else {
            self.source(variables, items, is_steady)
        };
        self.inside_loop(variables, items, |printer, names| {
            let (head, first) = match (printer.notation, counted) {
                (Notation::Python, _) => (
                    format!("for {} in {source}", names.join(", ")),
                    printer.copies(variables, names),
                ),
                (Notation::Cpp, Some([from, to])) => {
                    let i = &names[0];
                    (format!("for (Int {i} = {from}; {i} < {to}; {i}++)"), Vec::new())
                }
                (Notation::Cpp, None) => {
                    let (item, unpacking) = printer.cpp_item(variables, names, |_| true);
                    (format!("for ({item} : {source})"), Vec::from_iter(unpacking))
                }
            };
            let lines = [first, printer.lines(body)].concat();
            printer.block(&head, lines)
        })
    }

    /// The text of the `items` of a loop. `is_steady` says that the body does not change them;
    /// otherwise the loop runs over a copy.
    fn source(&mut self, variables: &[Term], items: Term, is_steady: bool) -> String {
        let is_range = matches!(items.node(), Node::Apply(Operator::Range, _));
        if self.notation == Notation::Cpp {
            // In `for (Int x : f()[0])`, C++ destroys the temporary table before the body runs, so
            // the row must be copied.
            let may_dangle = matches!(
                items.node(),
                Node::Apply(Operator::Item | Operator::Back | Operator::Choose, _)
            ) && split_place(items).0.as_variable().is_none();
            let text = self.text(items).text;
            let is_copied = may_dangle || !(is_steady || is_range);
            return if is_copied {
                format!("{}({text})", cpp::type_of(items.sort()))
            } else {
                text
            };
        }
        let has_shared_rows = variables[0].sort().is_sequence() && items.mentions_any(&self.edited);
        let is_pairs = matches!(items.node(), Node::Apply(Operator::Zip | Operator::Enumerate, _));
        if is_range || (is_steady && !has_shared_rows) {
            self.python_items(variables, items)
        } else if is_pairs {
            let pairs = self.python_items(variables, items);
            self.function("list", &[&pairs]).text
        } else {
            self.python_copy(items)
        }
    }
}

fn braced(head: &str, lines: Vec<String>) -> Vec<String> {
    [format!("{head} {{")].into_iter().chain(indented(lines)).chain(["}".to_owned()]).collect()
}
