//! `moves`, compiled to hand over one move at a time, so that the search can leave at a win.

use super::builder::{Builder, Emission};
use super::flow::{self, has_star, is_new_list};
use super::loops::Element;
use crate::code::{Op, Reg, Regs, Walk};
use crate::runtime::value::PyValue;
use crate::stop::Stop;
use boyi_syntax::tree::{BinaryOp, Builtin, Collection, Expr, ExprKind, StmtKind, Target};
use boyi_syntax::walk::Part;

/// The moment at which the Python worker would read a move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    /// As soon as the move is made, as with a generator.
    AtOnce,
    /// Only when the list of moves is complete. By then the code might have changed the move.
    Later,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn begin_emission(&mut self, streams: bool) {
        let function = self.function;
        let list = flow::returned_list(function)
            .filter(|&slot| streams && !function.is_generator && !self.local(slot).is_cell);
        let needs_flag =
            Part::Block(&function.body).statements().any(|statement| match statement {
                StmtKind::Return(value) if function.is_generator => !flow::says_nothing(value),
                StmtKind::Return(value) => list.is_some() && matches!(value.kind, ExprKind::Or(_)),
                _ => false,
            });
        self.emission = Some(Emission {
            streams,
            list,
            is_guarded: flow::may_change_objects(self.unit.program, self.job.function, list),
            flag: needs_flag.then(|| self.loaded(PyValue::FALSE)),
        });
    }

    fn emission(&self) -> Emission {
        self.emission.unwrap_or_default()
    }

    /// Compiles a statement of `moves` that yields, appends or returns moves. For any other
    /// statement it emits nothing, and returns `false`.
    pub(super) fn emitting_statement(&mut self, statement: &'a StmtKind) -> bool {
        let Some(Emission { list, .. }) = self.emission else { return false };
        let is_list =
            |target: &Target| matches!(target, Target::Local(slot) if list == Some(*slot));
        match (statement, flow::method_statement(statement)) {
            (StmtKind::Yield(value), _) => self.emit(value, Seen::AtOnce),
            (StmtKind::YieldFrom(source), _) => {
                self.emit_all(source, Seen::AtOnce, Walk::InAnyOrder)
            }
            (StmtKind::Return(value), _)
                if self.function.is_generator && flow::says_nothing(value) =>
            {
                self.return_none();
            }
            (StmtKind::Return(value), _) => self.result(value),
            (StmtKind::Assign(targets, source), _) if targets.iter().any(is_list) => {
                self.emit_all(source, Seen::Later, Walk::InAnyOrder);
            }
            (StmtKind::Update(target, _, source), _) if is_list(target) => {
                self.emit_all(source, Seen::Later, Walk::InAnyOrder);
            }
            (_, Some((slot, "append", value))) if list == Some(slot) => {
                self.emit(value, Seen::Later)
            }
            (_, Some((slot, _, source))) if list == Some(slot) => {
                self.emit_all(source, Seen::Later, Walk::InAnyOrder);
            }
            _ => return false,
        }
        true
    }

    /// Compiles `return value` in `moves`. The routine hands over the moves in `value` and returns
    /// `None`. If `value` is an ending instead of moves, the routine returns that ending.
    fn result(&mut self, value: &'a Expr) {
        let Emission { list, flag, streams, .. } = self.emission();
        let is_list = |x: &Expr| matches!(x.kind, ExprKind::Local(slot) if list == Some(slot));
        match (&value.kind, flag) {
            _ if is_list(value) => self.return_none(),
            (ExprKind::Conditional(test, yes, no), _) => {
                self.choose(test, [yes, no], &mut |builder, chosen| builder.result(chosen));
            }
            (ExprKind::Or(choices), Some(flag)) if choices.len() == 2 && is_list(&choices[0]) => {
                self.unless_emitted(flag, &choices[1]);
            }
            (ExprKind::Or(choices), None)
                if streams && choices.len() == 2 && is_new_list(&choices[0]) =>
            {
                let (before, flag) = (self.emission, self.loaded(PyValue::FALSE));
                self.emission = Some(Emission { flag: Some(flag), ..self.emission() });
                self.emit_all(&choices[0], Seen::AtOnce, Walk::Moves);
                self.emission = before;
                self.unless_emitted(flag, &choices[1]);
            }
            _ if is_new_list(value) || is_lazy(value) => {
                self.emit_all(value, Seen::AtOnce, Walk::Moves);
                self.return_none();
            }
            _ => {
                let (result, has_moves) = (self.value(value), self.label());
                self.op(Op::JumpUnlessEnding(result, has_moves));
                if let Some(flag) = flag {
                    // Returning an ending after yielding a move is an error: let CPython report it.
                    let is_first = self.label();
                    self.op(Op::JumpIf(flag, false, is_first));
                    self.op(Op::Stop(Stop::Uncovered));
                    self.mark(is_first);
                }
                self.op(Op::Return(result));
                self.mark(has_moves);
                self.each_of(result, Walk::Moves, &mut |builder, item| {
                    builder.hand_over(Op::Emit(item))
                });
                self.return_none();
            }
        }
    }

    fn unless_emitted(&mut self, flag: Reg, otherwise: &'a Expr) {
        let none_yet = self.label();
        self.op(Op::JumpIf(flag, false, none_yet));
        self.return_none();
        self.mark(none_yet);
        self.result(otherwise);
    }

    fn emit_all(&mut self, source: &'a Expr, seen: Seen, walk: Walk) {
        let streams = self.emission().streams;
        self.scoped(|builder| match (&source.kind, source.builtin_call()) {
            (ExprKind::Conditional(test, yes, no), _) => {
                builder.choose(test, [yes, no], &mut |builder, x| builder.emit_all(x, seen, walk));
            }
            (ExprKind::Binary(BinaryOp::Add, a, b), _) if streams && is_new_list(source) => {
                [a, b].into_iter().for_each(|x| builder.emit_all(x, Seen::Later, walk));
            }
            (ExprKind::List(items) | ExprKind::Tuple(items), _) if streams => {
                for item in items {
                    match &item.kind {
                        ExprKind::Starred(x) => builder.emit_all(x, Seen::Later, Walk::InAnyOrder),
                        _ => builder.emit(item, Seen::Later),
                    }
                }
            }
            (ExprKind::Comprehension(Collection::List, element, clauses), _) if streams => {
                builder.comprehension(element, clauses, Walk::InAnyOrder, &mut |builder| {
                    builder.emit(element, Seen::Later);
                });
            }
            (_, Some((Builtin::List, [inner]))) if streams => {
                builder.emit_all(inner, Seen::Later, Walk::InAnyOrder);
            }
            _ => builder.each(source, walk, &mut |builder, element| match element {
                Element::Expr(value) => builder.emit(value, seen),
                Element::Ready(item) => {
                    builder.guard(item, false, seen);
                    builder.hand_over(Op::Emit(item));
                }
            }),
        });
    }

    /// Compiles handing one move to the solver. For a literal such as `Gain(1, (a, b))`, neither
    /// the `Gain` nor the tuple is allocated.
    fn emit(&mut self, value: &'a Expr, seen: Seen) {
        let is_few = |items: &[Expr]| !has_star(items) && items.len() <= 2 * Regs::FEW;
        self.scoped(|builder| {
            builder.line = value.line;
            match (&value.kind, value.builtin_call()) {
                (ExprKind::Conditional(test, yes, no), _) => {
                    builder.choose(test, [yes, no], &mut |builder, x| builder.emit(x, seen));
                }
                (ExprKind::Tuple(items) | ExprKind::List(items), _) if is_few(items) => {
                    let items = builder.guarded_values(items, seen);
                    builder.hand_over(Op::EmitTuple(items));
                }
                (
                    _,
                    Some((
                        Builtin::SumOfParts,
                        [Expr { kind: ExprKind::Tuple(parts) | ExprKind::List(parts), .. }],
                    )),
                ) if is_few(parts) => {
                    let parts = builder.guarded_values(parts, seen);
                    builder.hand_over(Op::EmitSum(parts));
                }
                (_, Some((Builtin::Gain, [points, onward]))) => {
                    let points = builder.value(points);
                    builder.op(Op::EmitGain(points));
                    builder.emit(onward, seen);
                }
                (_, Some((Builtin::Again, [onward]))) => {
                    builder.op(Op::EmitAgain);
                    builder.emit(onward, seen);
                }
                // Search does not need the `words` of `Move(words, move)`, so they are evaluated
                // and dropped. `list_with_words` runs a copy of `moves` compiled without `streams`.
                (_, Some((Builtin::Move, [words, onward]))) if builder.emission().streams => {
                    match &words.kind {
                        ExprKind::Tuple(words) if !has_star(words) => drop(builder.values(words)),
                        _ => drop(builder.value(words)),
                    }
                    builder.emit(onward, seen);
                }
                _ => {
                    let item = builder.value(value);
                    builder.guard(item, is_new_list(value), seen);
                    builder.hand_over(Op::Emit(item));
                }
            }
        });
    }

    fn guarded_values(&mut self, items: &'a [Expr], seen: Seen) -> Regs {
        let regs = self.values(items);
        for (&reg, item) in regs.iter().zip(items) {
            // The result of an operator, as in `a + b`, is a new object, so no other code can
            // change it.
            self.guard(reg, is_new_list(item) || matches!(item.kind, ExprKind::Binary(..)), seen);
        }
        self.regs(&regs)
    }

    fn guard(&mut self, reg: Reg, is_new: bool, seen: Seen) {
        if seen == Seen::Later && self.emission().is_guarded {
            self.op(Op::Settled(reg, is_new));
        }
    }

    fn hand_over(&mut self, op: Op) {
        self.op(op);
        if let Some(flag) = self.emission().flag {
            self.load(flag, PyValue::TRUE);
        }
    }
}

fn is_lazy(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Comprehension(Collection::Generator, ..) | ExprKind::Tuple(_))
        || matches!(
            value.builtin_call(),
            Some((Builtin::Range | Builtin::Zip | Builtin::Reversed | Builtin::Map, _))
        )
}
