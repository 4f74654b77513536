//! How a routine begins and ends.

use super::builder::{Builder, Storage};
use super::expressions::position_item;
use super::flow;
use super::unit::{Role, ScopedSlot};
use crate::code::{Op, Reg, Regs};
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Stop;
use boyi_syntax::tree::{Expr, ExprKind, ParameterKind};
use boyi_syntax::walk::Part;

impl<'a> Builder<'_, 'a> {
    pub(super) fn routine(&mut self) {
        match self.job.role {
            Role::Generator(expression) => self.generator_routine(expression),
            Role::Function => self.function_routine(None),
            // Python completes a list of moves before it searches any of them. Rules that store
            // results in a global (a memo) could notice, so their moves are not handed over early.
            Role::Moves { streams } => {
                self.function_routine(Some(streams && self.unit.memos.is_empty()));
            }
            Role::Memo => self.memo_routine(),
        }
    }

    fn function_routine(&mut self, streams: Option<bool>) {
        let (function, level) = (self.function, self.job.level);
        let count = function.parameters.len();
        for parameter in &function.parameters {
            let default =
                parameter.default.as_ref().and_then(|default| self.unit.constant(default));
            self.signature.defaults.push(default.unwrap_or(PyValue::UNSET));
            match parameter.kind {
                ParameterKind::Positional | ParameterKind::Either => self.signature.positional += 1,
                ParameterKind::Rest => self.signature.has_rest = true,
                ParameterKind::Keyword => {}
            }
        }
        (0..count).for_each(|slot| self.declare((level, slot)));
        self.declare_captured();
        (count..function.locals.len()).for_each(|slot| self.declare((level, slot)));

        // Handle `@cache` on a top-level function. It is ignored on a generator, as the worker
        // ignores it. `Builder::closure` handles it on an inner function.
        if function.is_cached && level == 0 && streams.is_none() && !function.is_generator {
            self.recall(count);
        }
        for slot in 0..function.locals.len() {
            self.renew_cell(self.local(slot));
        }
        if streams.is_some() && count > 0 {
            self.reserve_position_items();
        }
        match streams {
            Some(streams) => self.begin_emission(streams),
            None if function.is_generator => self.op(Op::Suspend),
            None => {}
        }
        for (index, statement) in function.body.iter().enumerate() {
            self.outermost = index;
            self.statement(statement);
        }
        match (streams, function.is_generator) {
            (Some(_), false) => self.op(Op::Stop(Stop::Uncovered)),
            (None, true) => self.op(Op::Exhaust),
            _ => self.return_none(),
        }
    }

    /// Reserves registers for `p[0]`, `p[1]` and so on. The position `p` is immutable, so each item
    /// is read only once per call.
    fn reserve_position_items(&mut self) {
        let (body, place) = (Part::Block(&self.function.body), self.local(0));
        if place.is_cell || place.is_volatile || body.bound().any(|slot| slot == 0) {
            return;
        }
        let count = body.expressions().filter_map(position_item).max().map_or(0, |last| last + 1);
        self.position_items = (0..count).map(|_| self.temporary()).collect();
    }

    fn generator_routine(&mut self, expression: &'a Expr) {
        let ExprKind::Comprehension(_, element, clauses) = &expression.kind else { return };
        self.line = expression.line;
        self.signature.positional = 1;
        self.signature.defaults.push(PyValue::UNSET);
        let source = self.temporary();
        self.declare_captured();
        for slot in Part::Expr(expression).bound() {
            if !self.places.contains_key(&(self.job.level, slot)) {
                self.declare((self.job.level, slot));
            }
        }
        self.op(Op::Suspend);
        self.clauses_from(source, clauses, &mut |builder| {
            let item = builder.value(element);
            builder.op(Op::Yield(item));
        });
        self.op(Op::Exhaust);
    }

    fn declare(&mut self, variable: ScopedSlot) {
        let (function, slot) = (self.function, variable.1);
        let binds_it = |x: &ExprKind| matches!(x, ExprKind::Named(named, _) if *named == slot);
        let place = Storage {
            reg: self.temporary(),
            is_cell: self.cells.contains(&variable),
            may_be_unset: flow::may_read_unset(function, slot, None),
            is_volatile: Part::Block(&function.body).expressions().any(binds_it),
        };
        self.places.insert(variable, place);
    }

    fn declare_captured(&mut self) {
        for variable in self.job.captured.clone() {
            let reg = self.temporary();
            let place = Storage { reg, is_cell: true, may_be_unset: true, is_volatile: false };
            self.places.insert(variable, place);
        }
    }

    /// If closures capture the variable, wraps the value in its register in a new heap cell, which
    /// they then share.
    pub(super) fn renew_cell(&mut self, place: Storage) {
        if place.is_cell {
            self.op(Op::Build(place.reg, ValueKind::CELL, Regs::of(&[place.reg])));
        }
    }

    fn recall(&mut self, parameters: usize) {
        let key = self.loaded(PyValue::count(self.job.function));
        let regs: Vec<Reg> = (0..parameters).map(|slot| slot as Reg).chain([key]).collect();
        let regs = self.regs(&regs);
        self.op(Op::Build(key, ValueKind::TUPLE, regs));
        self.op(Op::Recall(key));
        self.cache_key = Some(key);
    }

    pub(super) fn return_value(&mut self, result: Reg) {
        if let Some(key) = self.cache_key {
            self.op(Op::Remember(result, key));
        }
        self.op(Op::Return(result));
    }

    pub(super) fn return_none(&mut self) {
        let none = self.loaded(PyValue::NONE);
        self.return_value(none);
    }
}
