//! `while` loops. One that steps through a range or along a list may run any number of rounds. Any
//! other is unrolled, and the proof must show that the unrolled rounds are enough.

use std::mem::replace;

use boyi_syntax::tree::{BinaryOp, Constant, Expr, ExprKind, Stmt, StmtKind, Target};
use boyi_term::{Node, Term};

use super::loops::Changes;
use super::machine::State;
use super::{Binder, Fault, Machine, PyValue, Seq, Translated};
use crate::tuning;

impl Machine<'_> {
    pub(super) fn while_loop(
        &mut self,
        test: &Expr,
        body: &[Stmt],
        other: &[Stmt],
    ) -> Translated<()> {
        if self.counting_loop(test, body)? {
            return self.block(other);
        }
        let mut trial = self.clone();
        if let Ok(true) = trial.stepping_loop(test, body, other) {
            *self = trial;
            return Ok(());
        }
        self.steps = trial.steps;
        self.in_loop(other, |machine| {
            let (mut finished, mut open_rounds) = (Vec::new(), 0);
            let mut path = machine.frame().state.path;
            while !machine.frame().state.path.is_false() {
                machine.step(test.line)?;
                let condition = machine.condition(test)?;
                let state = &mut machine.frame().state;
                finished.push(State { path: state.path & !condition, ..state.clone() });
                state.path = state.path & condition;
                // Only rounds whose test depends on the input count towards `MAX_WHILE_ROUNDS`.
                open_rounds += usize::from(replace(&mut path, state.path) != state.path);
                if open_rounds > tuning::MAX_WHILE_ROUNDS {
                    let rounds = tuning::MAX_WHILE_ROUNDS;
                    machine.limit(
                        Term::truth(true),
                        &format!("a `while` that may run more than {rounds} times"),
                    );
                    machine.frame().state.path = Term::truth(false);
                }
                machine.round(body)?;
            }
            let state = &mut machine.frame().state;
            *state = state.clone().joined_with(finished);
            Ok(())
        })
    }

    /// Runs `while x <= limit: ...; x += step`, or the same downwards, as a `for` over a range.
    /// Returns `false` if it is no such loop, or is better unrolled. `self` may then be half
    /// changed, so call this on a clone.
    fn stepping_loop(&mut self, test: &Expr, body: &[Stmt], other: &[Stmt]) -> Translated<bool> {
        let [work @ .., Stmt { kind: StmtKind::Update(target, op, step), .. }] = body else {
            return Ok(false);
        };
        let (&Target::Local(slot), BinaryOp::Add | BinaryOp::Sub) = (target, op) else {
            return Ok(false);
        };
        let before = self.frame().state.variables.clone();
        let PyValue::Int(start) = before[slot].value else { return Ok(false) };
        let x = Term::variable("x");
        self.frame().state.variables[slot].value = PyValue::Int(x);
        let (faults, reads, named) =
            (self.faults.len(), self.frame().reads.len(), self.frame().named.len());
        let holds = self.condition(test)?;
        let PyValue::Int(step) = self.evaluate(step)? else { return Ok(false) };

        // The limit and the step must be the same in every round, and no round may skip the step.
        let changes = Changes::of(work);
        let is_changed = |read: &usize| changes.all().contains(read);
        let varies = self.frame().reads[reads..].iter().any(is_changed) || step.mentions(x);
        let has_effects = self.faults.len() > faults || self.frame().named.len() > named;
        if varies || has_effects || changes.has_continue {
            return Ok(false);
        }
        let Some(excess) = holds.excess() else { return Ok(false) };
        let Some(direction) = [1, -1].into_iter().find(|&sign| !(excess - x * sign).mentions(x))
        else {
            return Ok(false);
        };
        let step = if *op == BinaryOp::Add { step } else { -step };
        let (room, stride) = (-excess.replace(x, start), step * direction);
        self.limit(room.at_least(0) & stride.at_most(0), "a `while` that may never end");
        let rounds = room.below(0).if_else(0, room.quotient(stride) + 1);
        let values = if step.constant().is_some_and(|step| step * direction > 0) {
            self.range(start, start + (room + 1) * direction, step)
        } else {
            let counter = self.range(Term::int(0), room.quotient(stride) + 1, Term::int(1));
            // If the step is 0 and the loop is not entered, the division above still gives one
            // round. This guard removes that round.
            let is_entered = room.at_least(0);
            self.flat_map(&counter, &mut |machine, k| {
                let value = PyValue::Int(start + step * machine.integer(k)?);
                Ok(Seq::of_places(counter.kind, [(is_entered, value)]))
            })?
        };
        if !values.is_long() {
            return Ok(false);
        }
        let named = self.frame().named.len();
        self.in_loop(other, |machine| {
            machine.rounds(target, &values, work)?;
            machine.frame().state.variables[slot].value = PyValue::Int(start + step * rounds);
            Ok(())
        })?;
        // If a variable has become unreadable because each round depends on its last value, return
        // `false`. The caller then unrolls the loop, which keeps the variable known.
        let is_known = |value: &PyValue| {
            value.alternatives().iter().all(|case| !matches!(case.1, PyValue::Unreadable(_)))
        };
        let frame = self.frame();
        let mut changed = changes.all().into_iter();
        let is_lost = |slot: usize| {
            is_known(&before[slot].value) && !is_known(&frame.state.variables[slot].value)
        };
        Ok(!changed.any(is_lost) && frame.named.len() == named)
    }

    /// Runs `while test: i += 1`, or `i -= 1`, in one step, if `test` reads a list and also bounds
    /// `i`. `false` if it is no such loop.
    fn counting_loop(&mut self, test: &Expr, body: &[Stmt]) -> Translated<bool> {
        let [Stmt { kind: StmtKind::Update(Target::Local(slot), op, by), .. }] = body else {
            return Ok(false);
        };
        let sign = match (op, &by.kind) {
            (BinaryOp::Add, ExprKind::Constant(Constant::Int(1))) => 1,
            (BinaryOp::Sub, ExprKind::Constant(Constant::Int(1))) => -1,
            _ => return Ok(false),
        };
        let PyValue::Int(start) = self.frame().state.variables[*slot].value else {
            return Ok(false);
        };
        let (before, faults, named) =
            (self.frame().state.clone(), self.faults.len(), self.frame().named.len());
        let i = Term::variable("i");
        self.frame().state.variables[*slot].value = PyValue::Int(i);
        let holds = self.condition(test);
        let sets_a_variable = !self.frame().named.split_off(named).is_empty();
        let is_owned =
            Vec::from_iter(self.frame().state.variables.iter().map(|variable| variable.is_owned));
        self.frame().state = before;
        let met = self.faults.split_off(faults);
        let Ok(holds) = holds else { return Ok(false) };
        let reads_a_list = holds
            .parts()
            .iter()
            .any(|part| matches!(*part.node(), Node::At(..)) && part.mentions(i));
        // If `fact` is a bound on `i`, the last value of `i` that satisfies it.
        let limit = |fact: Term| Some(i - fact.excess()? * sign).filter(|limit| !limit.mentions(i));
        let (Some(limit), true) =
            (holds.conjuncts().into_iter().find_map(limit), reads_a_list && !sets_a_variable)
        else {
            return Ok(false);
        };
        let (from, to) = if sign == 1 {
            (start, (limit + 1).greatest(start))
        } else {
            (limit.least(start + 1), start + 1)
        };
        let binder = Binder { variable: i, from, to, is_proper: true };
        self.limit_range(binder);
        let end = if sign == 1 { binder.first(!holds) } else { binder.last(!holds) };
        let is_tested = (i * sign).within(start * sign, end * sign + 1);
        self.faults
            .extend(met.into_iter().map(|fault| Fault { when: fault.when & is_tested, ..fault }));
        for (variable, is_owned) in self.frame().state.variables.iter_mut().zip(is_owned) {
            variable.is_owned = is_owned;
        }
        self.bind(&Target::Local(*slot), PyValue::Int(end))?;
        Ok(true)
    }
}
