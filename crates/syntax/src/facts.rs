//! What a function can do, read from its tree and those of all the functions that it can reach.
//!
//! Code that the tree cannot express, such as a read of a global that `start` changes, is an
//! `Unsupported` node, and the facts ignore it. That is safe for the evaluator and the prover,
//! since they give up when they reach such a node.

use crate::builtin::Builtin;
use crate::tree::{Constant, Ending, Expr, ExprKind, Function, FunctionId, Program};
use crate::walk::Part;

/// The functions that a call of one function can reach, and what they refer to.
#[derive(Clone, Debug)]
pub struct Facts<'a> {
    program: &'a Program,
    functions: Vec<&'a Function>,
}

impl<'a> Facts<'a> {
    /// The facts about a call of `root`.
    pub fn of(program: &'a Program, root: FunctionId) -> Self {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            for expression in expressions(&program.functions[id]) {
                if let ExprKind::Function(id) | ExprKind::Closure(id) = expression
                    && !found.contains(id)
                {
                    found.push(*id);
                }
            }
            next += 1;
        }
        Self { program, functions: found.into_iter().map(|id| &program.functions[id]).collect() }
    }

    /// The function `root`, followed by every function that it can reach.
    pub fn functions(&self) -> &[&'a Function] {
        &self.functions
    }

    fn expressions(&self) -> impl Iterator<Item = &'a ExprKind> {
        self.functions.iter().flat_map(|function| expressions(function))
    }

    /// Whether the code names `builtin`, such as [`Builtin::Again`] or [`Builtin::SumOfParts`].
    pub fn uses(&self, builtin: Builtin) -> bool {
        self.expressions().any(|x| matches!(x, ExprKind::Builtin(named) if *named == builtin))
    }

    /// Whether the code names `ending`, or a constant that holds it.
    pub fn may_end_in(&self, ending: Ending) -> bool {
        self.expressions().any(|expression| match expression {
            ExprKind::Constant(constant) => holds(constant, ending),
            ExprKind::Global(id) => holds(&self.program.globals[*id].value, ending),
            _ => false,
        })
    }

    /// Whether the code may return `FIRST`, `SECOND` or a `Score`. What these endings are worth
    /// depends on who is to move.
    pub fn may_name_a_player(&self) -> bool {
        self.may_end_in(Ending::First)
            || self.may_end_in(Ending::Second)
            || self.uses(Builtin::Score)
    }
}

fn expressions(function: &Function) -> impl Iterator<Item = &ExprKind> {
    let defaults = function.parameters.iter().flat_map(|parameter| &parameter.default);
    Part::Block(&function.body).expressions().chain(defaults.map(|default: &Expr| &default.kind))
}

fn holds(constant: &Constant, ending: Ending) -> bool {
    *constant == Constant::Ending(ending) || constant.items().any(|item| holds(item, ending))
}
