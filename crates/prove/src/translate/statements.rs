//! Statements other than loops, and changes to variables.

use std::mem::replace;

use boyi_syntax::tree::{
    BinaryOp, Builtin, Collection, Expr, ExprKind, Slot, Stmt, StmtKind, Target,
};

use super::machine::{Machine, State, Translated, Variable};
use super::{Binder, PyValue, Seq, SeqKind};
use boyi_term::Term;

const CHANGING_METHODS: [&str; 7] = ["add", "append", "extend", "sort", "reverse", "pop", "remove"];

/// The list and the method, if `expr` is a call that changes a variable's list in place.
pub(super) fn changing_call(expr: &Expr) -> Option<(Slot, &str)> {
    let ExprKind::Call(callee, ..) = &expr.kind else { return None };
    let ExprKind::Attribute(object, method) = &callee.kind else { return None };
    let ExprKind::Local(slot) = object.kind else { return None };
    CHANGING_METHODS.contains(&method.as_str()).then_some((slot, method))
}

/// Whether a list that `expr` gives is new, so that nothing else refers to it.
fn is_fresh(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::List(_)
        | ExprKind::Comprehension(Collection::List, ..)
        | ExprKind::Binary(..) => true,
        ExprKind::Index(_, index) => matches!(index.kind, ExprKind::Slice(..)),
        ExprKind::Conditional(_, a, b) => is_fresh(a) && is_fresh(b),
        ExprKind::Call(callee, ..) => match &callee.kind {
            ExprKind::Builtin(Builtin::List | Builtin::Sorted) => true,
            ExprKind::Attribute(_, method) => method == "copy",
            _ => false,
        },
        _ => false,
    }
}

/// Whether `expr` gives a new, mutable set. `a | b` does not count, since it is frozen if `a` is.
fn is_fresh_set(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Set(_) | ExprKind::Comprehension(Collection::Set, ..) => true,
        ExprKind::Call(callee, ..) => matches!(callee.kind, ExprKind::Builtin(Builtin::Set)),
        _ => false,
    }
}

impl Machine<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Translated<()> {
        for statement in statements {
            if self.frame().state.path.is_false() {
                break;
            }
            self.step(statement.line)?;
            self.statement(&statement.kind)?;
        }
        Ok(())
    }

    /// Returns the current state, and marks the code that follows as unreachable, as after a
    /// `break`.
    pub(super) fn leave(&mut self) -> State {
        let state = self.frame().state.clone();
        self.frame().state.path = Term::truth(false);
        state
    }

    pub(super) fn statement(&mut self, statement: &StmtKind) -> Translated<()> {
        let frame = self.frame();
        frame.earlier_reads = frame.reads.len();
        match statement {
            StmtKind::Expr(expr) => drop(self.with_effects(expr)?),
            StmtKind::Assign(targets, expr) => {
                let value = self.with_effects(expr)?;
                for target in targets {
                    self.bind(target, value.clone())?;
                }
                if let [Target::Local(slot)] = targets[..] {
                    let is_set = matches!(&value, PyValue::Seq(seq) if seq.kind == SeqKind::Set);
                    self.frame().state.variables[slot].is_owned =
                        if is_set { is_fresh_set(expr) } else { is_fresh(expr) };
                }
            }
            StmtKind::Update(target, op, expr) => self.update(target, *op, expr)?,
            StmtKind::Delete(object, index) => {
                let index = self.evaluate(index)?;
                self.change(object, |machine, list| machine.without_element(list, &index))?;
            }
            StmtKind::If(test, body, other) => {
                let condition = self.condition(test)?;
                self.branch(
                    condition,
                    |machine| machine.block(body),
                    |machine| machine.block(other),
                )?;
            }
            StmtKind::While(test, body, other) => self.while_loop(test, body, other)?,
            StmtKind::For(target, iterable, body, other) => {
                self.for_loop(target, iterable, body, other)?
            }
            StmtKind::Break => {
                let state = self.leave();
                self.frame().breaks.push(state);
            }
            StmtKind::Continue => {
                let state = self.leave();
                self.frame().continues.push(state);
            }
            StmtKind::Return(expr) => {
                let value = self.evaluate(expr)?;
                let value =
                    if self.frame().function.is_generator { self.returned(value)? } else { value };
                let path = replace(&mut self.frame().state.path, Term::truth(false));
                self.frame().returns.push((path, value));
            }
            StmtKind::Yield(expr) => {
                let value = self.evaluate(expr)?;
                self.emit(&Seq::of(SeqKind::List, [self.storable(value)?]));
            }
            StmtKind::YieldFrom(expr) => {
                let value = self.evaluate(expr)?;
                let elements = self.elements(&value)?;
                self.emit(&elements);
            }
            StmtKind::Assert(test) => {
                let holds = self.condition(test)?;
                self.raises_if(!holds, "an `assert` that fails");
            }
            StmtKind::Raise => {
                self.raises_if(Term::truth(true), "a `raise`");
                self.frame().state.path = Term::truth(false);
            }
            StmtKind::Unsupported(construct) => return self.refuse(construct),
        }
        Ok(())
    }

    /// The value of a `return` in a generator. `moves` may return an ending, if it has not yielded
    /// yet.
    fn returned(&mut self, value: PyValue) -> Translated<PyValue> {
        match value {
            PyValue::Seq(seq) if seq.pieces.is_empty() && seq.kind == SeqKind::List => {
                Ok(PyValue::None)
            }
            PyValue::None => Ok(value),
            _ if self.frames.len() == 1 && self.frame().open_loops == 0 => {
                let is_ending =
                    |value: &PyValue| matches!(value, PyValue::Ending(_) | PyValue::Score(_));
                if !value.alternatives().iter().all(|alternative| is_ending(&alternative.1)) {
                    return self.refuse("a generator that returns a value");
                }
                let yielded = self.frame().yielded.clone();
                let has_yielded =
                    yielded.pieces.iter().map(|piece| Binder::ranges(&piece.binders) & piece.guard);
                self.raises_if(
                    Term::any(has_yielded),
                    "an ending that is returned after a `yield`",
                );
                Ok(value)
            }
            _ => self.refuse("a generator that returns a value"),
        }
    }

    /// Adds `elements` to what the generator yields, under the condition that execution reaches
    /// this point.
    pub(super) fn emit(&mut self, elements: &Seq) {
        let frame = self.frame();
        let pieces = elements.pieces.iter().map(|piece| piece.clone().guarded(frame.state.path));
        let more = Seq::new(elements.kind, pieces.collect(), elements.is_ordered);
        frame.yielded = frame.yielded.followed_by(&more);
    }

    /// Runs `taken` where `condition` holds and `other` elsewhere, and joins the two states.
    pub(super) fn branch(
        &mut self,
        condition: Term,
        taken: impl FnOnce(&mut Self) -> Translated<()>,
        other: impl FnOnce(&mut Self) -> Translated<()>,
    ) -> Translated<()> {
        if condition.is_true() || condition.is_false() {
            return if condition.is_true() { taken(self) } else { other(self) };
        }
        let mut before = self.frame().state.clone();
        let whole = before.path;
        let paths = (whole & condition, whole & !condition);
        (self.frame().state.path, before.path) = paths;
        if !paths.0.is_false() {
            taken(self)?;
        }
        let first = replace(&mut self.frame().state, before);
        if !paths.1.is_false() {
            other(self)?;
        }
        let second = self.frame().state.clone();
        let none_left = (first.path, second.path) == paths;
        let state = &mut self.frame().state;
        *state = first.or_else(condition, second);
        if none_left {
            state.path = whole;
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, target: &Target, value: PyValue) -> Translated<()> {
        match target {
            Target::Local(slot) => {
                let value = self.storable(value)?;
                self.set(*slot, Variable { value, is_owned: false })
            }
            Target::Unpack(targets) => {
                let elements = self.elements(&value)?;
                let is_starred = |target: &Target| matches!(target, Target::Starred(_));
                let (count, star) = (targets.len() as i128, targets.iter().position(is_starred));
                let length = elements.length();
                let misfit =
                    if star.is_some() { length.below(count - 1) } else { length.differs(count) };
                self.raises_if(misfit, "an unpacking of the wrong length");
                for (nth, target) in targets.iter().enumerate() {
                    let (from_start, from_end) =
                        (Term::int(nth as i128), length - count + nth as i128);
                    if let Target::Starred(rest) = target {
                        let slice =
                            self.slice(&elements, Some(from_start), Some(from_end + 1), 1)?;
                        self.bind(rest, PyValue::Seq(slice))?;
                    } else {
                        let index =
                            if star.is_some_and(|star| nth > star) { from_end } else { from_start };
                        self.bind(target, self.element(&elements, index)?)?;
                    }
                }
                Ok(())
            }
            Target::Index(object, index) => {
                let (index, value) = (self.evaluate(index)?, self.storable(value)?);
                self.change(object, |machine, list| machine.with_element(list, &index, &value))
            }
            Target::Outer(..) | Target::Starred(_) => {
                self.refuse("a change to a `nonlocal` variable")
            }
        }
    }

    fn set(&mut self, slot: Slot, variable: Variable) -> Translated<()> {
        if self.frame().pinned.contains(&slot) {
            return self.refuse("a change to a variable that the loop's iterator reads");
        }
        self.frame().state.variables[slot] = variable;
        Ok(())
    }

    fn update(&mut self, target: &Target, op: BinaryOp, expr: &Expr) -> Translated<()> {
        let old = match target {
            Target::Local(slot) => match self.frame().state.variables[*slot].value {
                PyValue::Seq(Seq { kind: SeqKind::List, .. }) | PyValue::Additions(_)
                    if op == BinaryOp::Add =>
                {
                    let more = self.consumed(*slot, expr)?;
                    return self.extend(*slot, &more);
                }
                _ => self.read(0, *slot, false)?,
            },
            Target::Index(object, index) => self.index(object, index)?,
            _ => return self.refuse("a change to a `nonlocal` variable"),
        };
        // `+=` and the like change a list or a set in place, which every alias of it would see. The
        // translation does not follow aliases.
        let is_mutable =
            |value: &PyValue| matches!(value, PyValue::Seq(seq) if seq.kind != SeqKind::Tuple);
        if old.alternatives().iter().any(|alternative| is_mutable(&alternative.1)) {
            return self.refuse("a change to a list that may have other names");
        }
        let named = self.frame().named.len();
        let operand = self.evaluate(expr)?;
        if self.frame().named.len() > named {
            return self.refuse("`:=` inside an update");
        }
        let new = self.binary(op, &old, &operand)?;
        self.bind(target, new)
    }

    /// The elements of `expr`, for `a += expr` or `a.extend(expr)`, where `a` is in `slot`. Refuses
    /// an iterator that reads `a`, since in Python it would see `a` grow.
    fn consumed(&mut self, slot: Slot, expr: &Expr) -> Translated<Seq> {
        let mark = self.frame().reads.len();
        let value = self.inspect(expr)?;
        if value.is_lazy() && self.frame().reads[mark..].contains(&slot) {
            return self.refuse("a list that grows by an iterator over itself");
        }
        self.elements(&value)
    }

    /// The value of `expr`, which may be a call that changes a list in place.
    fn with_effects(&mut self, expr: &Expr) -> Translated<PyValue> {
        let (Some((slot, method)), ExprKind::Call(_, positional, named)) =
            (changing_call(expr), &expr.kind)
        else {
            return self.evaluate(expr);
        };
        if let ("extend", [more], []) = (method, &positional[..], &named[..]) {
            let more = self.consumed(slot, more)?;
            return self.extend(slot, &more).map(|()| PyValue::None);
        }
        let mut result = PyValue::None;
        let mut arguments = self.arguments(positional, named, false)?;
        let list = Expr { line: expr.line, kind: ExprKind::Local(slot) };
        match (method, &arguments.positional.clone()[..], named.is_empty()) {
            ("append", [value], true) => {
                self.extend(slot, &Seq::of(SeqKind::List, [self.storable(value.clone())?]))
            }
            ("add", [value], true) => self.add_to_set(slot, value),
            ("reverse", [], true) => self.change(&list, |machine, list| machine.reversed(list)),
            // `key=` is refused: Python empties the list while it sorts, which a key function could
            // see.
            ("sort", [], _) if named.iter().all(|argument| argument.0 == "reverse") => {
                self.change(&list, |machine, list| machine.sorted(list, &mut arguments))
            }
            ("pop", index @ ([] | [_]), true) => {
                let index = index.first().cloned().unwrap_or(PyValue::Int(Term::int(-1)));
                self.change(&list, |machine, list| {
                    result = machine.subscript(&PyValue::Seq(list.clone()), &index)?;
                    machine.without_element(list, &index)
                })
            }
            ("remove", [_], true) => self.change(&list, |machine, list| {
                let index = machine.method(&PyValue::Seq(list.clone()), "index", &arguments)?;
                machine.without_element(list, &index)
            }),
            _ => self.refuse(format!("this call of `{method}`")),
        }?;
        Ok(result)
    }

    fn extend(&mut self, slot: Slot, more: &Seq) -> Translated<()> {
        if let PyValue::Additions(added) = &self.frame().state.variables[slot].value
            && added.kind == SeqKind::List
        {
            let value = PyValue::Additions(added.followed_by(more));
            return self.set(slot, Variable { value, is_owned: true });
        }
        let list = Expr { line: self.line, kind: ExprKind::Local(slot) };
        self.change(&list, |_, list| Ok(list.followed_by(more)))
    }

    fn add_to_set(&mut self, slot: Slot, value: &PyValue) -> Translated<()> {
        let more = self.as_new_members(&Seq::of(SeqKind::List, [value.clone()]))?;
        let Variable { value, is_owned } = self.frame().state.variables[slot].clone();
        let value = match value {
            PyValue::Additions(added) if added.kind == SeqKind::Set => {
                PyValue::Additions(added.followed_by(&more))
            }
            PyValue::Seq(set) if set.kind == SeqKind::Set && is_owned => {
                PyValue::Seq(self.as_new_members(&set)?.followed_by(&more))
            }
            _ => return self.refuse("a change to something that may have other names"),
        };
        self.set(slot, Variable { value, is_owned: true })
    }

    /// Changes a list in place. Refuses unless `object` is a local variable and the list's only
    /// name.
    fn change(
        &mut self,
        object: &Expr,
        change: impl FnOnce(&mut Self, &Seq) -> Translated<Seq>,
    ) -> Translated<()> {
        if let (&ExprKind::Local(slot), 0) = (&object.kind, self.frame().open_conditions)
            && let PyValue::Seq(list @ Seq { kind: SeqKind::List, .. }) =
                self.read(0, slot, false)?
            && self.frame().state.variables[slot].is_owned
        {
            let value = PyValue::Seq(change(self, &list)?.as_kind(SeqKind::List));
            return self.set(slot, Variable { value, is_owned: true });
        }
        self.refuse("a change to something that may have other names")
    }
}
