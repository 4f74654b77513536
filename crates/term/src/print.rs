//! Prints terms as source text. On every input where a written term is defined, the printed code
//! computes the same value.

mod cpp;
mod cpp_library;
mod instructions;
mod names;
mod normal_forms;
mod python;

use std::collections::BTreeSet;
use std::fmt;

use crate::extent::Extents;
use crate::{Body, Extent, Node, Operator, Origin, Sort, Subroutine, Term};
use names::Names;

/// The most nodes that a message shows. Shared parts are printed each time they occur, so a small
/// term can have a huge text.
const MAX_PARTS_SHOWN: usize = 240;

/// A language to print in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Python 3.8. A sequence that is an input may be a tuple, a list or a string.
    Python,
    /// C++11, in which each number is an `Int` and each sequence, even a word, a `std::vector`.
    Cpp,
}

/// The precedence of a text's outermost operator, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    /// Shifts, `&`, `|` and `^`. Python and C++ rank these differently, so they are always
    /// bracketed when mixed with arithmetic or comparisons: `(a + 1) & b`, `(a & b) == 0`.
    Bitwise,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

/// What a printed expression evaluates to in Python or C++, in more detail than the term's type. It
/// decides whether the text needs a cast, a copy or `list(...)` around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// In Python any sequence that can be indexed, and in C++ a number of the type `Int`.
    Plain,
    /// A C++ literal or `bool`, whose arithmetic would overflow at 32 bits.
    Narrow,
    /// A Python list that nothing else refers to.
    NewList,
    /// A Python iterator, which can only be read once.
    Iterator,
    /// Python's `x for x in a`, with no brackets around it yet.
    Generator,
}

struct Text {
    text: String,
    binding: Binding,
    form: Form,
}

impl Text {
    fn new(text: String, binding: Binding) -> Self {
        Self { text, binding, form: Form::Plain }
    }

    fn atom(text: String) -> Self {
        Self::new(text, Binding::Atom)
    }

    fn of_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// The text, in brackets if it binds less tightly than `least`.
    fn at_least(self, least: Binding) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text }
    }

    /// `left symbol right`, with the brackets that either language or a reader needs.
    fn infix(left: Self, symbol: &str, right: Self, binding: Binding, is_chain: bool) -> Self {
        let (least_left, least_right) = match binding {
            Binding::Or | Binding::And => (Binding::Not, Binding::Not),
            Binding::Comparison => (Binding::Sum, Binding::Sum),
            Binding::Bitwise => (Binding::Sign, Binding::Sign),
            Binding::Sum => (Binding::Sum, Binding::Product),
            Binding::Product => (Binding::Product, Binding::Sign),
            _ => (Binding::Atom, Binding::Sign),
        };
        let left = if is_chain { left.text } else { left.at_least(least_left) };
        Self::new(format!("{left} {symbol} {}", right.at_least(least_right)), binding)
    }
}

/// The symbol of an operator that stands between its operands in both languages, as C++ spells it.
fn infix_symbol(operator: Operator) -> Option<(&'static str, Binding)> {
    Some(match operator {
        Operator::Add => ("+", Binding::Sum),
        Operator::Subtract => ("-", Binding::Sum),
        Operator::Multiply => ("*", Binding::Product),
        Operator::Divide => ("/", Binding::Product),
        Operator::Remainder => ("%", Binding::Product),
        Operator::ShiftLeft => ("<<", Binding::Bitwise),
        Operator::ShiftRight => (">>", Binding::Bitwise),
        Operator::BitAnd => ("&", Binding::Bitwise),
        Operator::BitOr => ("|", Binding::Bitwise),
        Operator::BitXor => ("^", Binding::Bitwise),
        Operator::Equal => ("==", Binding::Comparison),
        Operator::Unequal => ("!=", Binding::Comparison),
        Operator::Below => ("<", Binding::Comparison),
        Operator::AtMost => ("<=", Binding::Comparison),
        Operator::Above => (">", Binding::Comparison),
        Operator::AtLeast => (">=", Binding::Comparison),
        Operator::And => ("&&", Binding::And),
        Operator::Or => ("||", Binding::Or),
        _ => return None,
    })
}

/// Whether `operator` on `left` continues a chain such as `a ^ b ^ c`, which needs no brackets.
fn is_chain(operator: Operator, left: Term) -> bool {
    use Operator::{And, BitAnd, BitOr, BitXor, Or};
    matches!(operator, And | Or | BitAnd | BitOr | BitXor)
        && matches!(left.node(), Node::Apply(inner, _) if *inner == operator)
}

/// The letters of a sequence that is a constant word.
fn constant_word(items: &[Term]) -> Option<String> {
    let letter = |item: &Term| match item.node() {
        Node::Letter(code) => Some(char::from(*code)),
        _ => None,
    };
    items.iter().map(letter).collect::<Option<String>>().filter(|word| !word.is_empty())
}

/// Prints the terms of one function, and gathers the definitions that they need.
///
/// ```
/// use boyi_term::{Extent, Notation, Printer, Sort, Written};
///
/// let n = Written::input(0, "n", Sort::INTEGER);
/// let mut printer = Printer::new(Notation::Cpp, &[Extent::number(0, 100)]);
/// assert_eq!(printer.expression((n / 2 % 3).equals(1) & ((n - 7) % 3).equals(1)),
///     "n / 2 % 3 == 1 && floor_mod(n - 7, 3) == 1");
/// assert!(printer.definitions().contains("Int floor_mod(Int a, Int b)"));
/// ```
pub struct Printer {
    notation: Notation,
    names: Names,
    extents: Extents,
    /// The greatest magnitude that the printed code can compute. It decides the width of C++'s
    /// `Int`.
    peak: i128,
    /// The definition of each subroutine that was called, after those that it calls.
    definitions: Vec<String>,
    /// The names from the language's library that were used.
    library: BTreeSet<&'static str>,
    /// The names of the subroutines whose definitions are being printed, the innermost last.
    open: Vec<String>,
    /// `changed` has every variable that the instructions being printed modify. `edited` has only
    /// those that they modify in place, as `a[i] = x` or `a.append(x)` does.
    changed: Vec<Term>,
    edited: Vec<Term>,
    /// How many more nodes are printed before the text is cut short with `...`. `None` for real
    /// code, which is never cut.
    parts_left: Option<usize>,
}

impl Printer {
    /// A printer for terms whose inputs lie within these bounds. The C++ uses a plain `/` and `%`
    /// where the bounds rule out negative operands, and `long long` if every number fits in it.
    pub fn new(notation: Notation, inputs: &[Extent]) -> Self {
        Self {
            notation,
            names: Names::new(notation),
            extents: Extents::new(inputs),
            peak: inputs.iter().map(|input| input.values.magnitude()).fold(0, i128::max),
            definitions: Vec::new(),
            library: BTreeSet::new(),
            open: Vec::new(),
            changed: Vec::new(),
            edited: Vec::new(),
            parts_left: None,
        }
    }

    /// The text of `term`.
    pub fn expression(&mut self, term: impl Into<Term>) -> String {
        let term = term.into();
        // Name the inputs first, so that on a clash it is the loop variable that is renamed.
        for symbol in term.symbols() {
            if symbol.as_variable().is_some_and(|variable| variable.origin != Origin::Local) {
                self.name(symbol);
            }
        }
        self.value(term)
    }

    /// The lines of `body`, each indented by `level` times four spaces. Its variables stay in
    /// scope.
    pub fn instructions(&mut self, body: &Body, level: usize) -> String {
        (self.changed, self.edited) = (body.changed(), body.edited());
        let indent = "    ".repeat(level);
        self.lines(body).iter().map(|line| format!("{indent}{line}\n")).collect()
    }

    /// The name under which `variable` is printed: its own name, with underscores added if that is
    /// taken or reserved.
    pub fn name(&mut self, variable: impl Into<Term>) -> String {
        self.names.of(variable.into())
    }

    /// Reserves and returns an unused name: `wish`, with underscores added if need be.
    pub fn fresh(&mut self, wish: &str) -> String {
        self.names.fresh(wish)
    }

    /// The C++ type for a term of type `sort`, such as `Int` or `List`.
    pub fn type_of(&self, sort: Sort) -> String {
        cpp::type_of(sort)
    }

    /// The definitions that the printed code needs above it. In Python these are imports and
    /// functions, which may be indented into the calling function. In C++ they begin with the
    /// `#include` lines, and define `Int`, `List` and `Table`.
    pub fn definitions(&self) -> String {
        let library = match self.notation {
            Notation::Python => python::imports(&self.library),
            Notation::Cpp => cpp_library::definitions(&self.library, self.peak),
        };
        library.iter().chain(&self.definitions).map(|block| format!("{block}\n\n")).collect()
    }

    /// The built-in functions of Python that the text calls.
    pub fn builtins(&self) -> Vec<&'static str> {
        self.library.iter().copied().filter(|name| python::BUILTINS.contains(name)).collect()
    }

    /// A string literal that means `text` in both languages.
    pub fn quoted(text: &str) -> String {
        let escape = |c: char| match c {
            '"' | '\\' => format!("\\{c}"),
            _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
            _ => c.to_string(),
        };
        // Break up `??`, which can start a trigraph in C++, even inside a string.
        format!("\"{}\"", text.chars().map(escape).collect::<String>().replace("??", "?\\077"))
    }

    /// The text of a whole expression, such as what follows `return`, rather than of an operand.
    fn value(&mut self, term: Term) -> String {
        self.measure(term);
        self.indexable(term).text
    }

    /// Records how large the numbers in `term` get, which decides the width of C++'s `Int`. Terms
    /// inside a subroutine are skipped, since the bounds computed for the call cover them.
    fn measure(&mut self, term: Term) {
        if self.notation == Notation::Cpp && self.open.is_empty() {
            self.peak = self.peak.max(self.extents.of(term).peak);
        }
    }

    fn text(&mut self, term: Term) -> Text {
        match &mut self.parts_left {
            Some(0) => return Text::atom("...".to_owned()),
            Some(left) => *left -= 1,
            None => {}
        }
        let term = normal_forms::written(term, self.parts_left.is_some());
        match (term.node(), self.notation) {
            (Node::Variable(_), _) => Text::atom(self.name(term)),
            (Node::At(column, index), _) => {
                Text::atom(format!("{}[{}]", self.name(column.0), self.text(*index).text))
            }
            (Node::Call(subroutine, arguments), _) => self.call(*subroutine, arguments),
            (_, Notation::Python) => self.python(term),
            (_, Notation::Cpp) => self.cpp(term),
        }
    }

    fn call(&mut self, subroutine: Subroutine, arguments: &[Term]) -> Text {
        let arguments = Vec::from_iter(arguments.iter().map(|&x| self.indexable(x).text));
        let name = match self.open.last() {
            Some(own) if subroutine.is_recursion() => own.clone(),
            _ if self.parts_left.is_some() => subroutine.name().to_owned(),
            _ => self.define(subroutine),
        };
        let form = if subroutine.result() == Sort::TRUTH { Form::Narrow } else { Form::Plain };
        Text::atom(format!("{name}({})", arguments.join(", "))).of_form(form)
    }

    /// `function(arguments)`, for a function of the language or of its library.
    fn function(&mut self, function: &'static str, arguments: &[&str]) -> Text {
        self.library.insert(function);
        Text::atom(format!("{function}({})", arguments.join(", ")))
    }

    /// Calls `print` with the `variables` of a loop over `items` in scope, and passes it their
    /// names.
    fn inside_loop<T>(
        &mut self,
        variables: &[Term],
        items: Term,
        print: impl FnOnce(&mut Self, &[String]) -> T,
    ) -> T {
        self.scoped(|printer| {
            // Only C++ needs bounds on the loop variables, to choose integer widths and operators.
            if printer.notation == Notation::Cpp {
                printer.extents.enter(variables, items);
            }
            let names = Vec::from_iter(variables.iter().map(|&variable| printer.bind(variable)));
            print(printer, &names)
        })
    }

    /// Runs `print`, and then drops the variables that it brought into scope.
    fn scoped<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        let (names, extents) = (self.names.in_scope.len(), self.extents.locals.len());
        let result = print(self);
        self.names.in_scope.truncate(names);
        self.extents.locals.truncate(extents);
        result
    }

    /// Brings `variable` into scope, and gives its name.
    fn bind(&mut self, variable: Term) -> String {
        if self.changed.contains(&variable) {
            self.extents.locals.push((variable, Extent::UNKNOWN));
        }
        self.names.bind(variable)
    }
}

/// Shows the term as Python, for a message. A very long term is cut short, and clashing names of
/// inputs are not changed.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer::new(Notation::Python, &[]);
        printer.parts_left = Some(MAX_PARTS_SHOWN);
        printer.names.keeps_own_names = true;
        f.write_str(&printer.value(*self))
    }
}
