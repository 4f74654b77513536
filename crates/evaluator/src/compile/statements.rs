//! Statements, and the targets that they bind.

use super::builder::{Builder, OpenLoop, Storage};
use super::flow::{self, has_star};
use super::loops::Binder;
use crate::code::{NO_REG, Op, Reg, Regs, Walk};
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Stop;
use boyi_syntax::tree::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, Target};

impl<'a> Builder<'_, 'a> {
    fn block(&mut self, statements: &'a [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        self.scoped(|builder| {
            builder.line = statement.line;
            if !builder.emitting_statement(&statement.kind) {
                builder.plain_statement(statement);
            }
        });
    }

    fn plain_statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Expr(expression) => {
                if !self.gather(&statement.kind) {
                    self.value(expression);
                }
            }
            StmtKind::Assign(targets, value) => self.assign(targets, value),
            StmtKind::Update(target, op, value) => self.update(target, *op, value),
            StmtKind::Delete(object, index) => {
                let (object, unused) = (self.value(object), self.temporary());
                match self.subscript(index)[..] {
                    [key] => self.native(unused, "<delete>", &[object, key]),
                    ref ends => self.native(unused, "<assign slice>", &[&[object], ends].concat()),
                }
            }
            StmtKind::If(test, body, other) => {
                let (otherwise, end) = (self.label(), self.label());
                self.jump_if(test, false, otherwise);
                self.block(body);
                if !other.is_empty() {
                    self.op(Op::Jump(end));
                }
                self.mark(otherwise);
                self.block(other);
                self.mark(end);
            }
            StmtKind::While(test, body, other) => {
                let [next, otherwise, exit] = [(); 3].map(|()| self.label());
                self.mark(next);
                self.jump_if(test, false, otherwise);
                self.loop_body(OpenLoop { next, exit, fence: None }, body);
                self.op(Op::Loop(next));
                self.mark(otherwise);
                self.block(other);
                self.mark(exit);
            }
            StmtKind::For(target, source, body, other) => {
                let may_yield = self.emission.is_some();
                let fence = (self.may_be_set(source)
                    && flow::is_order_free(self.function, statement, may_yield))
                .then(|| self.save_fence());
                let walk = if fence.is_some() { Walk::InAnyOrder } else { Walk::InOrder };
                let exit = self.label();
                self.repeat(source, walk, Binder::Target(target), &mut |builder, _, next| {
                    builder.loop_body(OpenLoop { next, exit, fence }, body);
                });
                self.restore_fence(fence);
                self.block(other);
                self.mark(exit);
            }
            StmtKind::Break | StmtKind::Continue => {
                let breaks = matches!(statement.kind, StmtKind::Break);
                if let Some(&open) = self.loops.last() {
                    self.op(if breaks { Op::Jump(open.exit) } else { Op::Loop(open.next) });
                }
            }
            StmtKind::Return(value) if self.function.is_generator => {
                if flow::says_nothing(value) {
                    self.op(Op::Exhaust);
                } else {
                    self.unsupported("a helper that both yields and returns a value");
                }
            }
            StmtKind::Return(value) => {
                let result = self.value(value);
                self.return_value(result);
            }
            StmtKind::Yield(value) => {
                let item = self.value(value);
                self.op(Op::Yield(item));
            }
            StmtKind::YieldFrom(source) => {
                self.each(source, Walk::InOrder, &mut |builder, element| {
                    let item = builder.element(element);
                    builder.op(Op::Yield(item));
                });
            }
            StmtKind::Assert(test) => {
                let holds = self.label();
                self.jump_if(test, true, holds);
                self.op(Op::Stop(Stop::Uncovered));
                self.mark(holds);
            }
            StmtKind::Raise => self.op(Op::Stop(Stop::Uncovered)),
            StmtKind::Unsupported(construct) => self.unsupported(construct),
        }
    }

    fn loop_body(&mut self, open: OpenLoop, body: &'a [Stmt]) {
        self.loops.push(open);
        self.block(body);
        self.loops.pop();
    }

    /// The register in which the outermost enclosing loop that may walk a set has saved
    /// `Heap::fence` (the limit on which objects may change). `None` if there is no such loop.
    fn outermost_fence(&self) -> Option<Reg> {
        self.loops.iter().find_map(|open| open.fence)
    }

    /// Compiles `found.append(x)` in a loop over a set, if no code can read `found` until the loop
    /// ends. Returns `false` for any other statement.
    fn gather(&mut self, statement: &'a StmtKind) -> bool {
        let Some((slot, method @ ("append" | "add"), item)) = flow::method_statement(statement)
        else {
            return false;
        };
        let is_safe = self.outermost_fence().is_some()
            && !self.local(slot).is_cell
            && flow::is_only_filled(self.function, slot, self.outermost);
        if is_safe {
            let (collection, item) = (self.read(self.local(slot)), self.value(item));
            self.op(Op::Gather(
                collection,
                item,
                if method == "add" { ValueKind::SET } else { ValueKind::LIST },
            ));
        }
        is_safe
    }

    fn variable(&self, target: &Target) -> Option<Storage> {
        match *target {
            Target::Local(slot) => Some(self.local(slot)),
            Target::Outer(levels, slot) => Some(self.outer(levels, slot)),
            _ => None,
        }
    }

    /// The register of a target that is a plain variable.
    pub(super) fn register_of(&self, target: &Target) -> Option<Reg> {
        self.variable(target).filter(|place| !place.is_cell).map(|place| place.reg)
    }

    fn assign(&mut self, targets: &'a [Target], value: &'a Expr) {
        match (targets, &value.kind) {
            ([target], _) if self.register_of(target).is_some() => {
                self.value_into(self.register_of(target).unwrap_or_default(), value);
            }
            ([Target::Unpack(targets)], ExprKind::Tuple(items))
                if targets.len() == items.len()
                    && !has_star(items)
                    && starred(targets).is_none() =>
            {
                let regs: Vec<_> = items.iter().map(|item| self.own_value(item)).collect();
                targets.iter().zip(regs).for_each(|(target, reg)| self.bind(target, reg));
            }
            ([target], _) => {
                let reg = self.value(value);
                self.bind(target, reg);
            }
            _ => {
                let reg = self.own_value(value);
                targets.iter().for_each(|target| self.bind(target, reg));
            }
        }
    }

    pub(super) fn bind(&mut self, target: &'a Target, from: Reg) {
        if let Some(place) = self.variable(target) {
            return self.write(place, from);
        }
        self.scoped(|builder| match target {
            Target::Unpack(targets) => builder.unpack(targets, from),
            Target::Starred(target) => builder.bind(target, from),
            Target::Index(memo, key) if builder.is_memo(memo) => {
                let key = builder.value(key);
                let entry = builder.memo_entry(memo, key);
                builder.memo_store(entry, from);
            }
            Target::Index(object, index) => {
                let object = builder.value(object);
                match builder.subscript(index)[..] {
                    [key] => builder.op(Op::Store(object, key, from)),
                    ref ends => {
                        let (items, unused) = (builder.stored(from), builder.temporary());
                        builder.native(
                            unused,
                            "<assign slice>",
                            &[&[object], ends, &[items]].concat(),
                        );
                    }
                }
            }
            Target::Local(_) | Target::Outer(..) => {}
        });
    }

    fn unpack(&mut self, targets: &'a [Target], from: Reg) {
        let starred = starred(targets).map_or(NO_REG, |index| index as u8);
        let direct: Option<Vec<_>> =
            targets.iter().map(|target| self.register_of(target)).collect();
        if let Some(regs) = direct.filter(|regs| regs.len() <= Regs::FEW) {
            return self.op(Op::Unpack(Regs::of(&regs), from, starred));
        }
        let first = self.temporaries(targets.len());
        self.op(Op::Unpack(Regs::run(first, targets.len()), from, starred));
        for (offset, target) in targets.iter().enumerate() {
            self.bind(target, first.wrapping_add(offset as Reg));
        }
    }

    /// The one register of an index, or the three of a slice.
    fn subscript(&mut self, index: &'a Expr) -> Vec<Reg> {
        let ExprKind::Slice(start, stop, step) = &index.kind else {
            return vec![self.value(index)];
        };
        let end = |end: &'a Option<Box<Expr>>| match end {
            Some(end) => self.value(end),
            None => self.loaded(PyValue::NONE),
        };
        [start, stop, step].map(end).to_vec()
    }

    fn update(&mut self, target: &'a Target, op: BinaryOp, value: &'a Expr) {
        if let Some(place) = self.variable(target) {
            let total = self.read(place);
            self.update_register(total, op, value);
            self.write(place, total);
            if let Some(fence) = self.outermost_fence() {
                self.op(Op::Commutes(total, fence));
            }
        } else if let Target::Index(object, index) = target {
            let (object, key, total) = (self.value(object), self.value(index), self.temporary());
            self.op(Op::Index(total, object, key));
            self.update_register(total, op, value);
            self.op(Op::Store(object, key, total));
        }
    }

    fn update_register(&mut self, total: Reg, op: BinaryOp, value: &'a Expr) {
        // With an integer on the right, only `*=` can change an object in place.
        if op != BinaryOp::Mult && self.unit.constant(value).is_some_and(PyValue::is_int) {
            return self.arithmetic(total, op, total, value);
        }
        if op == BinaryOp::Add {
            return self
                .feed(value, &mut |builder, items| builder.op(Op::Update(total, items, op)));
        }
        let operand = self.value(value);
        self.op(Op::Update(total, operand, op));
    }
}

fn starred(targets: &[Target]) -> Option<usize> {
    targets.iter().position(|target| matches!(target, Target::Starred(_)))
}
