//! Lambdas, inner functions, and generator expressions that are kept for later.

use super::builder::Builder;
use super::unit::{Role, RoutinePlan, ScopedSlot};
use crate::code::{Op, Reg, Regs};
use crate::runtime::value::{PyValue, ValueKind};
use boyi_syntax::tree::{Clause, Expr, ExprKind, FunctionId, Program, Target};
use boyi_syntax::walk::Part;

/// Adds to `found` every variable that `part` or a closure inside it reads or binds. `level` is how
/// many functions enclose the one that holds `part`.
fn mentioned(program: &Program, part: Part, level: usize, found: &mut Vec<ScopedSlot>) {
    for part in part.all() {
        match part {
            Part::Expr(Expr { kind: ExprKind::Outer(levels, slot), .. })
            | Part::Target(Target::Outer(levels, slot)) => found.push((level - levels, *slot)),
            Part::Expr(Expr { kind: ExprKind::Closure(id), .. }) => {
                mentioned(program, Part::Block(&program.functions[*id].body), level + 1, found);
            }
            _ => found.extend(part.slot().map(|slot| (level, slot))),
        }
    }
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn closure(&mut self, to: Reg, function: FunctionId) {
        let (program, level) = (self.unit.program, self.job.level + 1);
        let mut captured = Vec::new();
        mentioned(program, Part::Block(&program.functions[function].body), level, &mut captured);
        captured.retain(|variable| variable.0 < level);
        let plain = self.temporary();
        self.function_object(
            plain,
            RoutinePlan { function, role: Role::Function, level, captured },
        );
        let function = &program.functions[function];
        if function.is_cached && !function.is_generator {
            self.model(to, "functools.cache", vec![plain], &[]);
        } else {
            self.copy(to, plain);
        }
    }

    /// Compiles a generator expression. Python evaluates its first iterable at once, and the rest
    /// only as elements are asked for.
    pub(super) fn generator(&mut self, to: Reg, expression: &'a Expr, clauses: &'a [Clause]) {
        let (whole, level) = (Part::Expr(expression), self.job.level);
        let mut captured = Vec::new();
        for part in whole.children().into_iter().skip(1) {
            mentioned(self.unit.program, part, level, &mut captured);
        }
        let own: Vec<ScopedSlot> = whole.bound().map(|slot| (level, slot)).collect();
        captured.retain(|variable| variable.0 <= level && !own.contains(variable));
        let (source, function) = (self.value(&clauses[0].iterable), self.temporary());
        let role = Role::Generator(expression);
        self.function_object(
            function,
            RoutinePlan { function: self.job.function, role, level, captured },
        );
        self.op(Op::CallValue(to, function, Regs::of(&[source])));
    }

    fn function_object(&mut self, to: Reg, mut job: RoutinePlan<'a>) {
        job.captured.sort_unstable();
        job.captured.dedup();
        let mut items = vec![self.temporary()];
        for variable in &job.captured {
            let place = self.places[variable];
            if !place.is_cell && !self.cells.contains(variable) {
                self.cells.push(*variable);
            }
            items.push(place.reg);
        }
        let routine = self.unit.add(job);
        self.load(items[0], PyValue::int(routine.into()));
        let items = self.regs(&items);
        self.op(Op::Build(to, ValueKind::FUNCTION, items));
    }
}
