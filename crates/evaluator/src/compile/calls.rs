//! Calls of the file's functions, of builtins and of methods.

use super::builder::Builder;
use super::flow::has_star;
use super::loops::Element;
use super::unit::Role;
use crate::code::{NO_REG, Op, Reg, Regs, Walk};
use crate::runtime::library::{self, LIBRARY};
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Stop;
use boyi_syntax::tree::{
    Builtin, Collection, Expr, ExprKind, FunctionId, ParameterKind, Stmt, StmtKind,
};
use boyi_syntax::walk::Part;

type NamedArgument = (String, Expr);

impl<'a> Builder<'_, 'a> {
    pub(super) fn call(
        &mut self,
        to: Reg,
        function: &'a Expr,
        arguments: &'a [Expr],
        named: &'a [NamedArgument],
    ) {
        let is_spread = has_star(arguments);
        match &function.kind {
            ExprKind::Attribute(object, name) => match (&object.kind, is_spread) {
                // A method called through its class, as in `str.lower(word)`.
                (ExprKind::Builtin(_), false)
                    if named.is_empty() && library::find(&format!(".{name}")).is_some() =>
                {
                    self.call_value(to, function, arguments);
                }
                (ExprKind::Builtin(class), false) => {
                    self.by_name(to, &format!("{class}.{name}"), arguments, named);
                }
                _ => self.method(to, object, name, arguments, named),
            },
            ExprKind::Builtin(builtin) if !is_spread => {
                self.builtin(to, *builtin, arguments, named)
            }
            ExprKind::Function(id) if !is_spread => {
                let arguments = self.values(arguments);
                self.direct(to, *id, arguments, named);
            }
            _ if !named.is_empty() => self.unsupported("a keyword argument in this call"),
            &ExprKind::Function(id) if let Some(len) = self.starred_len(id, arguments) => {
                let arguments = self.unpacked(arguments, len);
                self.direct(to, id, arguments, &[]);
            }
            ExprKind::Builtin(builtin) if let Some(index) = library::find(builtin.as_str()) => {
                let list = self.spread(arguments);
                self.op(Op::NativeSpread(to, index, list));
            }
            _ if is_spread => {
                let (function, list) = (self.value(function), self.spread(arguments));
                self.op(Op::CallSpread(to, function, list));
            }
            _ => self.call_value(to, function, arguments),
        }
    }

    fn call_value(&mut self, to: Reg, function: &'a Expr, arguments: &'a [Expr]) {
        let (function, arguments) = (self.value(function), self.values(arguments));
        let arguments = self.regs(&arguments);
        self.op(Op::CallValue(to, function, arguments));
    }

    /// How many items the starred argument of a call such as `f(*p, k)` must have. `None` if there
    /// are several such arguments, or if `function` takes more than one number of them.
    fn starred_len(&self, function: FunctionId, arguments: &[Expr]) -> Option<usize> {
        let parameters = &self.unit.program.functions[function].parameters;
        let is_fixed = parameters.iter().all(|parameter| {
            use ParameterKind::{Either, Positional};
            matches!(parameter.kind, Positional | Either) && parameter.default.is_none()
        });
        let plain = arguments.iter().filter(|x| !matches!(x.kind, ExprKind::Starred(_))).count();
        parameters.len().checked_sub(plain).filter(|_| is_fixed && plain + 1 == arguments.len())
    }

    /// A register for each of `arguments`, and `len` registers for the starred one.
    fn unpacked(&mut self, arguments: &'a [Expr], len: usize) -> Vec<Reg> {
        let mut regs = Vec::new();
        for argument in arguments {
            if let ExprKind::Starred(source) = &argument.kind {
                let source = self.stored_value(source);
                let items = Regs::run(self.temporaries(len), len);
                self.op(Op::Unpack(items, source, NO_REG));
                regs.extend(items.iter());
            } else {
                regs.push(self.own_value(argument));
            }
        }
        regs
    }

    fn spread(&mut self, arguments: &'a [Expr]) -> Reg {
        if let [Expr { kind: ExprKind::Starred(source), .. }] = arguments {
            return self.stored_value(source);
        }
        let list = self.temporary();
        self.display(list, ValueKind::LIST, arguments);
        list
    }

    /// Compiles a call of a function that is known at compile time. Arguments are matched to
    /// parameters here, and not on every call.
    fn direct(
        &mut self,
        to: Reg,
        function: FunctionId,
        mut given: Vec<Reg>,
        named: &'a [NamedArgument],
    ) {
        let mut named: Vec<_> = named.iter().map(|(name, x)| (name, self.value(x))).collect();
        let mut arguments = Vec::new();
        for parameter in &self.unit.program.functions[function].parameters {
            let by_name = named.iter().position(|(name, _)| **name == parameter.name);
            arguments.push(match (parameter.kind, by_name) {
                (ParameterKind::Rest, _) => {
                    let (rest, tuple) = (self.regs(&std::mem::take(&mut given)), self.temporary());
                    self.op(Op::Build(tuple, ValueKind::TUPLE, rest));
                    tuple
                }
                (ParameterKind::Positional | ParameterKind::Either, _) if !given.is_empty() => {
                    given.remove(0)
                }
                (ParameterKind::Either | ParameterKind::Keyword, Some(at)) => named.remove(at).1,
                _ => match parameter.default.as_ref().and_then(|x| self.unit.constant(x)) {
                    Some(default) => self.loaded(default),
                    None => return self.unsupported("a call with these arguments"),
                },
            });
        }
        if !given.is_empty() || !named.is_empty() {
            return self.unsupported("a call with these arguments");
        }
        let (routine, arguments) =
            (self.unit.routine(function, Role::Function), self.regs(&arguments));
        self.op(Op::Call(to, routine, arguments));
    }

    /// Compiles a call of a builtin. Some have special code: `len(x)` is one instruction, and
    /// `any(...)` is a loop that builds no list. The rest go to `by_name`.
    fn builtin(
        &mut self,
        to: Reg,
        builtin: Builtin,
        arguments: &'a [Expr],
        named: &'a [NamedArgument],
    ) {
        use Builtin::*;
        let keywords: Vec<_> = named.iter().map(|(name, _)| name.as_str()).collect();
        match (builtin, arguments, &keywords[..]) {
            (Len, [object], []) => {
                let object = self.value(object);
                self.op(Op::Len(to, object));
            }
            (Min | Max, [a, b], []) => {
                let (a, b) = (self.value(a), self.value(b));
                self.op(Op::Extreme(to, a, b, builtin == Max));
            }
            (Any | All, [source], []) => self.quantifier(to, source, builtin == Any),
            (Next, [source, default @ ..], []) if default.len() <= 1 => {
                self.next(to, source, default.first());
            }
            (
                Sum,
                [
                    source @ Expr {
                        kind: ExprKind::Comprehension(Collection::Generator, ..), ..
                    },
                ],
                [],
            ) => {
                let total = self.loaded(PyValue::ZERO);
                self.each(source, Walk::InAnyOrder, &mut |builder, element| {
                    let item = builder.element(element);
                    builder.op(Op::Add(total, total, item));
                });
                self.native(to, "<integer>", &[total]);
            }
            (List | Tuple | Sorted, [source], []) | (Sorted, [source], ["reverse"]) => {
                let list = self.listed(source).unwrap_or_else(|| {
                    let (source, copy) = (self.stored_value(source), self.temporary());
                    self.native(copy, "list", &[source]);
                    copy
                });
                let mut operands = vec![list];
                operands.extend(named.iter().map(|(_, flag)| self.value(flag)));
                match builtin {
                    Sorted => return self.native(to, library::SORT_NEW_LIST, &operands),
                    Tuple => self.op(Op::Seal(list)),
                    _ => {}
                }
                self.copy(to, list);
            }
            (Product, _, ["repeat"]) => {
                let mut operands: Vec<_> = arguments.iter().map(|x| self.stored_value(x)).collect();
                operands.insert(0, self.value(&named[0].1));
                self.native(to, "<product>", &operands);
            }
            (Combinations | Permutations, [first], ["r"])
            | (Int, [first], ["base"])
            | (Sum, [first], ["start"]) => {
                let operands = [self.stored_value(first), self.value(&named[0].1)];
                self.native(to, builtin.as_str(), &operands);
            }
            (DefaultDict, [factory], []) if let Some(default) = self.constant_result(factory) => {
                let default = self.value(default);
                self.native(to, "<default dict>", &[default]);
            }
            _ => self.by_name(to, builtin.as_str(), arguments, named),
        }
    }

    /// The `x` of `lambda: x`, if `x` is a constant, or `float` of one, as in `float("inf")`.
    fn constant_result(&mut self, function: &Expr) -> Option<&'a Expr> {
        let ExprKind::Closure(id) = function.kind else { return None };
        let function = &self.unit.program.functions[id];
        let [Stmt { kind: StmtKind::Return(result), .. }] = &function.body[..] else { return None };
        let constant = match result.builtin_call() {
            Some((Builtin::Float, [text])) => text,
            _ => result,
        };
        (function.parameters.is_empty() && self.unit.constant(constant).is_some()).then_some(result)
    }

    /// Calls the function of `library.rs` or of `models.py` that has this name.
    fn by_name(&mut self, to: Reg, name: &str, arguments: &'a [Expr], named: &'a [NamedArgument]) {
        if named.is_empty() && library::find(name).is_some() {
            return self.library(to, name, None, arguments);
        }
        let arguments = self.values(arguments);
        self.model(to, name, arguments, named);
    }

    /// Calls the function of `models.py` that stands for `name`.
    pub(super) fn model(
        &mut self,
        to: Reg,
        name: &str,
        given: Vec<Reg>,
        named: &'a [NamedArgument],
    ) {
        match (self.unit.model(name), named) {
            (Some(model), _) => self.direct(to, model, given, named),
            (None, []) => self.unsupported(&format!("`{name}`")),
            (None, [(keyword, _), ..]) => self.unsupported(&format!("`{name}` with `{keyword}=`")),
        }
    }

    /// `object.name` with no call: a field of a named tuple, or a method as in `key=weights.get`.
    pub(super) fn attribute(&mut self, to: Reg, object: &'a Expr, name: &str) {
        let operand = self.value(object);
        if let Some(places) = self.unit.field_places(name) {
            let places = self.loaded(places);
            return self.native(to, "<field>", &[operand, places]);
        }
        let Some(index) = library::find(&format!(".{name}")) else {
            return self.unsupported(&format!("the attribute `.{name}`"));
        };
        let method = self.unit.heap.object(ValueKind::NATIVE, &[PyValue::int(index.into())]);
        let (method, is_class) = (self.loaded(method), matches!(object.kind, ExprKind::Builtin(_)));
        let model = if is_class { "method.of_class" } else { "functools.partial" };
        self.model(to, model, vec![method, operand], &[]);
    }

    fn library(&mut self, to: Reg, name: &str, object: Option<Reg>, arguments: &'a [Expr]) {
        let native = library::find(name).map(|index| &LIBRARY[usize::from(index)]);
        let mut operands = Vec::from_iter(object);
        let count = operands.len() + arguments.len();
        for argument in arguments {
            let iterates = native.is_some_and(|native| native.iterates(operands.len(), count));
            operands.push(if iterates {
                self.stored_value(argument)
            } else {
                self.value(argument)
            });
        }
        self.native(to, name, &operands);
    }

    fn method(
        &mut self,
        to: Reg,
        object: &'a Expr,
        name: &str,
        arguments: &'a [Expr],
        named: &'a [NamedArgument],
    ) {
        if let ("get", [key, default @ ..], []) = (name, arguments, named)
            && self.is_memo(object)
            && default.len() <= 1
        {
            let key = self.value(key);
            let default = match default {
                [default] => self.value(default),
                _ => self.loaded(PyValue::NONE),
            };
            let entry = self.memo_entry(object, key);
            return self.memo_get(to, entry, default);
        }
        if let ("setdefault", [key, value], []) = (name, arguments, named)
            && self.is_memo(object)
            && !has_star(arguments)
        {
            let (key, value) = (self.own_value(key), self.value(value));
            let entry = self.memo_entry(object, key);
            return self.memo_set_default(to, entry, value);
        }
        // Compile `bin(x).count("1")` as `x.bit_count()`, which builds no string.
        if let ("count", [digit], []) = (name, arguments, named)
            && let Some((Builtin::Bin, [number])) = object.builtin_call()
            && self.unit.constant(digit) == Some(PyValue::letter(b'1'))
        {
            let number = self.value(number);
            return self.native(to, ".bit_count", &[number]);
        }
        let object = self.value(object);
        let keywords: Vec<_> = named.iter().map(|(name, _)| name.as_str()).collect();
        match (name, arguments, &keywords[..]) {
            (_, _, [])
                if has_star(arguments)
                    && let Some(index) = library::find(&format!(".{name}")) =>
            {
                let operands = self.new_list();
                self.op(Op::Append(operands, object));
                let (values, unused) = (self.spread(arguments), self.temporary());
                self.native(unused, "<extend>", &[operands, values]);
                self.op(Op::NativeSpread(to, index, operands));
            }
            _ if has_star(arguments) => self.unsupported(&format!("`.{name}` with `*`")),
            ("extend" | "update" | "difference_update", [source], []) => {
                let unused = self.temporary();
                self.feed(source, &mut |builder, items| {
                    builder.native(unused, &format!(".{name}"), &[object, items]);
                });
                self.load(to, PyValue::NONE);
            }
            ("sort", [], [] | ["reverse"]) => {
                let mut operands = vec![object];
                operands.extend(named.iter().map(|(_, flag)| self.value(flag)));
                self.native(to, "<sort>", &operands);
            }
            ("sort" | "most_common" | "elements" | "translate", ..) => {
                let given = [vec![object], self.values(arguments)].concat();
                self.model(to, &format!(".{name}"), given, named);
            }
            ("_replace", [], [_, ..]) => {
                let values: Vec<_> = named.iter().map(|(_, value)| self.value(value)).collect();
                let result = self.temporary();
                self.copy(result, object);
                for (field, value) in keywords.iter().zip(values) {
                    let Some(places) = self.unit.field_places(field) else {
                        return self.unsupported("`._replace` of an unknown field");
                    };
                    let places = self.loaded(places);
                    self.native(result, "<replace field>", &[result, places, value]);
                }
                self.copy(to, result);
            }
            (_, _, []) => self.library(to, &format!(".{name}"), Some(object), arguments),
            _ => self.unsupported(&format!("`.{name}` with `{}=`", keywords[0])),
        }
    }

    /// Compiles `any(source)` if `is_any`, and else `all(source)`.
    fn quantifier(&mut self, to: Reg, source: &'a Expr, is_any: bool) {
        // A loop over a set forbids changes to older objects until its end, by `Heap::fence`. The
        // jump to `decided` skips that end, so the fence is saved and restored here too.
        let (fence, decided, end) = (self.save_fence(), self.label(), self.label());
        self.each(source, Walk::InAnyOrder, &mut |builder, element| match element {
            Element::Expr(test) => builder.jump_if(test, is_any, decided),
            Element::Ready(item) => builder.op(Op::JumpIf(item, is_any, decided)),
        });
        self.load(to, PyValue::bool(!is_any));
        self.op(Op::Jump(end));
        self.mark(decided);
        self.restore_fence(Some(fence));
        self.load(to, PyValue::bool(is_any));
        self.mark(end);
    }

    fn next(&mut self, to: Reg, source: &'a Expr, default: Option<&'a Expr>) {
        // Python evaluates the default after the iterable and before its first element. Here it is
        // evaluated first, so refuse if either could affect the other.
        let iterable = match &source.kind {
            ExprKind::Comprehension(_, _, clauses) => &clauses[0].iterable,
            _ => source,
        };
        let any = |x, test: fn(&ExprKind) -> bool| Part::Expr(x).expressions().any(test);
        let is_variable = |x: &ExprKind| matches!(x, ExprKind::Local(_) | ExprKind::Outer(..));
        if default.is_some_and(|x| {
            any(x, has_effects) || any(x, is_variable) && any(iterable, has_effects)
        }) {
            return self.unsupported("a call that could affect the default of `next`");
        }
        let (default, end) = (default.map(|default| self.own_value(default)), self.label());
        self.each(source, Walk::Iterator, &mut |builder, element| {
            let item = builder.element(element);
            builder.copy(to, item);
            builder.op(Op::Jump(end));
        });
        match default {
            Some(default) => self.copy(to, default),
            None => self.op(Op::Stop(Stop::Uncovered)),
        }
        self.mark(end);
    }
}

fn has_effects(expression: &ExprKind) -> bool {
    match expression {
        ExprKind::Call(function, ..) => {
            use Builtin::{Enumerate, Iter, Len, Range, Reversed, Zip};
            !matches!(
                function.kind,
                ExprKind::Builtin(Enumerate | Iter | Len | Range | Reversed | Zip)
            )
        }
        // Both run an iterator, which may be a generator with side effects.
        ExprKind::Starred(_) | ExprKind::Comprehension(..) => true,
        other => matches!(other, ExprKind::Named(..)),
    }
}
