//! The `guess` that a rules file already has, as a C++ program.
//!
//! The Python becomes subroutines of `boyi_term`, which can be printed as C++. Each variable must
//! keep one *sort* (type), and a function is translated once for each list of argument sorts. A
//! construct with no exact counterpart is refused.

mod calls;
mod check;
mod expressions;
mod statements;

use std::collections::BTreeMap;

use boyi_cases::{Case, Format, Int};
use boyi_engine::Statement;
use boyi_syntax::tree::{FunctionId, Program, Slot, Unsupported};
use boyi_term::{Body, Datum, Sort, Subroutine, Written};

use crate::inputs::{Shape, inputs_of};
use crate::layout::place_of;
use crate::print::cpp;

pub use check::Mismatch;

type Translated<T> = Result<T, Unsupported>;

/// The types that a function may return, in the order in which they are tried.
const RESULTS: [Sort; 6] =
    [Sort::TRUTH, Sort::INTEGER, Sort::LIST, Sort::LETTER, Sort::WORD, Sort::TABLE];

fn refused<T>(construct: impl Into<String>, line: u32) -> Translated<T> {
    Err(Unsupported { construct: construct.into(), line })
}

#[derive(Clone, Copy)]
enum Binding {
    Variable(Written),
    /// A function that is defined inside this one.
    Inner(FunctionId),
}

type Bindings = BTreeMap<Slot, Binding>;

/// A function, and the outer variables that it is passed after its arguments.
type Defined = (Subroutine, Vec<Written>);

/// The state that the translations of all the functions share.
struct Translator<'a> {
    program: &'a Program,
    /// The functions translated so far, keyed by the function and the types of its arguments.
    done: Vec<((FunctionId, Vec<Sort>), Defined)>,
    /// The functions that are being translated.
    open: Vec<FunctionId>,
    /// The output words, which the translated `guess` returns as numeric codes. Empty if `guess`
    /// returns numbers.
    words: Vec<String>,
    has_own_words: bool,
}

/// One function, while its statements are translated.
struct OpenFunction<'t, 'a> {
    translator: &'t mut Translator<'a>,
    id: FunctionId,
    this: Subroutine,
    /// Whether this is `guess` itself, whose output words are translated to numeric codes.
    is_guess: bool,
    own: Bindings,
    /// For an inner function, `outer` has the variables of the enclosing function, and `captured`
    /// those that this one reads.
    outer: Bindings,
    captured: Vec<Written>,
    /// The variables that are first assigned within a block. They are declared at the top.
    hoisted: BTreeMap<Slot, Sort>,
    /// `shared` has the lists that may have another name, and `edited` those that are changed in
    /// place. A list in both is refused, since Python would change it under both names, and C++
    /// under only one.
    shared: Vec<Written>,
    edited: Vec<Written>,
    /// The variables of the open loops that are never negative, and so need no care as an index.
    counters: Vec<Written>,
    depth: usize,
}

impl Translator<'_> {
    /// The call of the function `id`. `outer` holds the variables around it, if it is an inner one.
    fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Written],
        outer: &Bindings,
        line: u32,
    ) -> Translated<Written> {
        let function = &self.program.functions[id];
        if function.parameters.len() != arguments.len()
            || function.is_generator
            || function.is_cached
        {
            return refused(format!("this call of `{}`", function.name), line);
        } else if self.open.contains(&id) {
            return refused("functions that call each other", line);
        }
        let key = (id, Vec::from_iter(arguments.iter().map(|argument| argument.sort())));
        let known = self.done.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone());
        let (subroutine, captured) = match known {
            Some(known) => known,
            None => {
                self.open.push(id);
                let defined = self.define(id, &key.1, outer);
                self.open.pop();
                self.done.push((key, defined.clone()?));
                defined?
            }
        };
        Ok(subroutine.call(&[arguments, &captured].concat()))
    }

    fn define(&mut self, id: FunctionId, sorts: &[Sort], outer: &Bindings) -> Translated<Defined> {
        let mut furthest: Option<Unsupported> = None;
        for result in RESULTS {
            // The body is translated twice. The first pass only finds the outer variables that it
            // reads, and its own variables that must be declared at its top.
            let first = self.attempt(id, sorts, result, outer, Default::default());
            match first.and_then(|(_, found)| self.attempt(id, sorts, result, outer, Some(found))) {
                Ok((subroutine, (captured, _))) => return Ok((subroutine, captured)),
                Err(error)
                    if furthest
                        .as_ref()
                        .is_none_or(|old| old.construct == statements::WRONG_RESULT) =>
                {
                    furthest = Some(error)
                }
                Err(_) => {}
            }
        }
        furthest.map_or_else(|| refused("this function", self.program.functions[id].line), Err)
    }

    fn attempt(
        &mut self,
        id: FunctionId,
        sorts: &[Sort],
        result: Sort,
        outer: &Bindings,
        found: Option<Discovered>,
    ) -> Translated<(Subroutine, Discovered)> {
        let (function, is_guess) = (&self.program.functions[id], self.open.len() == 1);
        let (passed, hoisted) = found.unwrap_or_default();
        let own = Vec::from_iter(
            sorts
                .iter()
                .enumerate()
                .map(|(slot, &sort)| variable(&function.locals[slot], sort, outer)),
        );
        let name = if is_guess {
            "answer"
        } else if function.name.starts_with('<') {
            "helper"
        } else {
            &function.name
        };
        let mut outcome = refused("this function", function.line);
        let subroutine =
            Subroutine::new(name, &[&own[..], &passed].concat(), result, |body, this| {
                let mut frame = OpenFunction {
                    translator: self,
                    id,
                    this,
                    is_guess,
                    own: own
                        .iter()
                        .map(|&parameter| Binding::Variable(parameter))
                        .enumerate()
                        .collect(),
                    outer: outer.clone(),
                    captured: passed.clone(),
                    hoisted,
                    shared: own.clone(),
                    edited: Vec::new(),
                    counters: Vec::new(),
                    depth: 0,
                };
                outcome = frame.function_body(body).map(|()| (frame.captured, frame.hoisted));
            });
        Ok((subroutine, outcome?))
    }
}

/// The outer variables that a function reads, and its own that must be declared at its top.
type Discovered = (Vec<Written>, BTreeMap<Slot, Sort>);

/// A variable called `name`. Underscores are added if an `outer` variable has the same name and
/// type.
fn variable(name: &str, sort: Sort, outer: &Bindings) -> Written {
    let plain = Written::local(name, sort);
    let is_taken =
        outer.values().any(|other| matches!(other, Binding::Variable(own) if *own == plain));
    if is_taken { variable(&format!("{name}_"), sort, outer) } else { plain }
}

/// A rules file's `guess`, translated so that it can be printed as C++.
pub struct Translation<'a> {
    format: &'a Format,
    call: Written,
    words: Vec<String>,
}

impl<'a> Translation<'a> {
    /// Translates the entry `guess` of `program`. The error names the first construct that stops
    /// it.
    pub fn of(program: &Program, statement: &'a Statement) -> Result<Self, Unsupported> {
        let Some(&id) = program.entries.get("guess") else {
            return refused("a file without `guess`", 1);
        };
        let (function, inputs) = (&program.functions[id], inputs_of(statement.format()));
        let field = |name: &str| match inputs
            .iter()
            .find(|input| input.name == name && input.shape != Shape::Opaque)
        {
            Some(input) => Ok(input.term),
            None => refused(format!("the parameter `{name}`"), function.line),
        };
        let arguments: Vec<Written> =
            function.parameters.iter().map(|one| field(&one.name)).collect::<Translated<_>>()?;
        let words = statement.words().to_vec();
        let mut translator = Translator {
            program,
            done: Vec::new(),
            open: Vec::new(),
            has_own_words: !words.is_empty(),
            words,
        };
        let call = translator.call(id, &arguments, &Bindings::new(), function.line)?;
        Ok(Self { format: statement.format(), call, words: translator.words })
    }

    /// The words and numbers that the C++ prints for `case`; `None` if it would fail or overflow,
    /// or takes too long to evaluate.
    fn output(&self, case: &Case) -> Option<String> {
        let text = |&label: &Int| {
            self.words.get(place_of(label)).cloned().unwrap_or_else(|| label.to_string())
        };
        match self.call.evaluate(&self.format.data(case))? {
            Datum::Int(label) => Some(text(&label)),
            labels => Some(Vec::from_iter(labels.list()?.iter().map(text)).join(" ")),
        }
    }

    /// The whole program, under `comment`; `None` if the input cannot be read token by token.
    pub fn program(&self, comment: &str) -> Option<String> {
        let mut body = Body::default();
        body.give(self.call);
        let is_read = |input: Written| self.call.mentions(*input);
        cpp::CppSolution::new(self.format).of_body(
            &body,
            self.call.sort(),
            &self.words,
            " ",
            is_read,
            comment,
        )
    }
}
