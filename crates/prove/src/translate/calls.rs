//! Calls: their arguments, and the file's own functions.

use boyi_syntax::tree::{
    Builtin, Collection, Constant, Expr, ExprKind, Function, FunctionId, ParameterKind,
};

use super::machine::{Frame, Machine, State, Translated, UNSET, Variable};
use super::{PyValue, Seq, SeqKind};
use crate::tuning;
use boyi_term::Term;

/// Builtins that keep no reference to their first argument. A list passed to one gains no alias, so
/// a later change to it in place can still be translated.
const ONLY_READING: [Builtin; 14] = {
    use Builtin::{
        All, Any, Drop, Enumerate, Len, List, Put, Reversed, Set, Sorted, Sum, SumOfParts, Tuple,
        Xor,
    };
    [All, Any, Drop, Enumerate, Len, List, Put, Reversed, Set, Sorted, Sum, SumOfParts, Tuple, Xor]
};

/// `x`, if a call is `bin(x).count("1")`.
fn ones_counted_in<'a>(callee: &'a Expr, arguments: &[Expr]) -> Option<&'a Expr> {
    let ExprKind::Attribute(object, method) = &callee.kind else { return None };
    let ExprKind::Call(function, given, named) = &object.kind else { return None };
    match (&function.kind, &given[..], &named[..], method.as_str(), arguments) {
        (ExprKind::Builtin(Builtin::Bin), [x], [], "count", [digit]) => {
            matches!(&digit.kind, ExprKind::Constant(Constant::Str(text)) if text == "1")
                .then_some(x)
        }
        _ => None,
    }
}

/// The arguments of a call.
#[derive(Clone, Default)]
pub(super) struct Arguments {
    pub(super) positional: Vec<PyValue>,
    pub(super) named: Vec<(String, PyValue)>,
}

impl Arguments {
    pub(super) fn take(&mut self, name: &str) -> Option<PyValue> {
        let index = self.named.iter().position(|argument| argument.0 == name)?;
        Some(self.named.remove(index).1)
    }
}

impl Machine<'_> {
    /// Calls a function as the worker does: with `given` first, and other parameters filled by name
    /// from `available`. An error that is found afterwards, in its result, is reported at the
    /// function's first line.
    pub(crate) fn call_entry(
        &mut self,
        id: FunctionId,
        given: &[PyValue],
        available: &[(String, PyValue)],
    ) -> Translated<PyValue> {
        let function = &self.program.functions[id];
        self.line = function.line;
        let named = function.parameters.iter().skip(given.len()).filter_map(|parameter| {
            available.iter().find(|(name, _)| *name == parameter.name).cloned()
        });
        let arguments = Arguments { positional: given.to_vec(), named: named.collect() };
        self.call_function(id, None, arguments)
    }

    pub(super) fn call_expression(
        &mut self,
        callee: &Expr,
        positional: &[Expr],
        named: &[(String, Expr)],
    ) -> Translated<PyValue> {
        if let Some(x) = ones_counted_in(callee, positional).filter(|_| named.is_empty()) {
            let x = self.evaluate(x)?;
            let x = self.integer(&x)?;
            return Ok(PyValue::Int(self.bit_count(x)));
        }
        if let ExprKind::Attribute(object, method) = &callee.kind {
            let (object, arguments) =
                (self.inspect(object)?, self.arguments(positional, named, false)?);
            return self
                .split(&object, &mut |machine, object| machine.method(object, method, &arguments));
        }
        if let (ExprKind::Builtin(Builtin::Next), [items, default @ ..], []) =
            (&callee.kind, positional, named)
            && matches!(items.kind, ExprKind::Comprehension(Collection::Generator, ..))
            && default.len() <= 1
        {
            return self.next_of(items, default.first());
        }
        let only_reads = match callee.kind {
            ExprKind::Builtin(Builtin::Min | Builtin::Max) => positional.len() == 1,
            ExprKind::Builtin(builtin) => ONLY_READING.contains(&builtin),
            _ => false,
        };
        let (callee, arguments) =
            (self.evaluate(callee)?, self.arguments(positional, named, only_reads)?);
        self.call(&callee, arguments)
    }

    /// Translates `next(x for ...)`, where the generator expression is the argument itself.
    fn next_of(&mut self, items: &Expr, default: Option<&Expr>) -> Translated<PyValue> {
        let named = self.frame().named.len();
        let items = self.evaluate(items)?;
        let items = self.elements(&items)?;
        let (is_found, first) = self.first_element(&items)?;
        let Some(default) = default else {
            self.raises_if(!is_found, "a `next` of nothing");
            return Ok(first);
        };
        let default = self.evaluate(default)?;
        // Python computes the default before it runs the generator, but here the order is the
        // reverse. A `:=` in either could show the difference.
        if self.frame().named.len() > named {
            return self.refuse("`:=` inside `next`");
        }
        Ok(first.or_else(is_found, self.storable(default)?))
    }

    pub(super) fn arguments(
        &mut self,
        positional: &[Expr],
        named: &[(String, Expr)],
        only_reads_first: bool,
    ) -> Translated<Arguments> {
        let mut arguments = Arguments::default();
        for (nth, expr) in positional.iter().enumerate() {
            if let ExprKind::Starred(_) = expr.kind {
                let spread = self.display(std::slice::from_ref(expr), SeqKind::List)?;
                let items = spread.items().filter(|_| spread.is_ordered);
                let items = self.need(items, "`*` on a sequence of unknown length")?;
                arguments.positional.extend(items);
            } else if nth == 0 && only_reads_first {
                arguments.positional.push(self.inspect(expr)?);
            } else {
                arguments.positional.push(self.evaluate(expr)?);
            }
        }
        for (name, expr) in named {
            arguments.named.push((name.clone(), self.evaluate(expr)?));
        }
        Ok(arguments)
    }

    fn call(&mut self, callee: &PyValue, arguments: Arguments) -> Translated<PyValue> {
        self.split(callee, &mut |machine, callee| match callee {
            PyValue::Function(id, outer) => machine.call_function(*id, *outer, arguments.clone()),
            PyValue::Builtin(name) => machine.builtin(*name, arguments.clone()),
            other => machine.refuse(format!("a call of {}", other.description())),
        })
    }

    pub(super) fn apply(
        &mut self,
        callee: &PyValue,
        positional: &[PyValue],
    ) -> Translated<PyValue> {
        self.call(callee, Arguments { positional: positional.to_vec(), named: Vec::new() })
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        outer: Option<usize>,
        arguments: Arguments,
    ) -> Translated<PyValue> {
        let (function, line, assumed) = (&self.program.functions[id], self.line, self.assumed);
        if self.frames.len() > tuning::MAX_CALL_DEPTH {
            let depth = tuning::MAX_CALL_DEPTH;
            let construct = format!("recursion that may go more than {depth} calls deep");
            self.limit(Term::truth(true), &construct);
            return Ok(PyValue::Never);
        }
        let values = self.parameters(function, arguments)?;
        // `functools.cache` raises on a list, and treats `True` as 1. Other arguments are safe
        // keys.
        let is_key = |value: &PyValue| {
            matches!(value, PyValue::Int(_) | PyValue::Text(_) | PyValue::Word(_) | PyValue::None)
        };
        let is_exact_key = values.iter().all(|value| value.is_tuple_of(is_key));
        let mut variables: Vec<_> =
            values.into_iter().map(|value| Variable { value, is_owned: false }).collect();
        variables.resize(function.locals.len(), Variable { value: UNSET, is_owned: false });
        self.step(line)?;
        self.assumed = self.context();
        self.frames.push(Frame {
            number: self.steps,
            function,
            outer,
            state: State { path: Term::truth(true), variables },
            returns: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            yielded: Seq::of(SeqKind::Iterator, []),
            reads: Vec::new(),
            earlier_reads: 0,
            pinned: Vec::new(),
            named: Vec::new(),
            open_conditions: 0,
            open_loops: 0,
        });
        let ran = self.block(&function.body);
        let frame = self.frames.pop().expect("it was pushed above");
        (self.line, self.assumed) = (line, assumed);
        ran?;
        let mut returns = frame.returns;
        let otherwise = if function.is_generator {
            returns.retain(|exit| exit.1 != PyValue::None);
            PyValue::Seq(frame.yielded)
        } else if frame.state.path.is_false() {
            PyValue::Never
        } else {
            PyValue::None
        };
        // Each `return` is reached only if the earlier ones were not, so its path need not say
        // that.
        let mut passed = Vec::new();
        for (path, _) in &mut returns {
            *path = Term::all(path.conjuncts().into_iter().filter(|fact| !passed.contains(fact)));
            passed.extend((!*path).conjuncts());
        }
        let result = returns
            .into_iter()
            .rev()
            .fold(otherwise, |rest, (path, value)| value.or_else(path, rest));
        if function.is_cached && (!is_exact_key || outer.is_some() || result.is_lazy()) {
            return self.refuse(format!("this use of a cache on `{}`", function.name));
        }
        Ok(result)
    }

    fn parameters(
        &mut self,
        function: &Function,
        mut arguments: Arguments,
    ) -> Translated<Vec<PyValue>> {
        let mismatch = format!("a call of `{}` whose arguments do not fit", function.name);
        let mut positional = std::mem::take(&mut arguments.positional).into_iter();
        let mut values = Vec::new();
        for parameter in &function.parameters {
            let given = match parameter.kind {
                ParameterKind::Positional => positional.next(),
                ParameterKind::Either => {
                    positional.next().or_else(|| arguments.take(&parameter.name))
                }
                ParameterKind::Keyword => arguments.take(&parameter.name),
                ParameterKind::Rest => {
                    let rest = positional.by_ref().map(|value| self.storable(value));
                    Some(PyValue::tuple(rest.collect::<Translated<Vec<_>>>()?))
                }
            };
            values.push(match (given, &parameter.default) {
                (Some(value), _) => self.storable(value)?,
                (None, Some(default)) => self.evaluate(default)?,
                (None, None) => return self.refuse(mismatch),
            });
        }
        // A function that the worker could not turn into a tree has no parameters. Its body will
        // report why.
        let is_unread =
            function.parameters.is_empty() && function.locals.is_empty() && self.frames.is_empty();
        if !is_unread && (positional.next().is_some() || !arguments.named.is_empty()) {
            return self.refuse(mismatch);
        }
        Ok(values)
    }
}
