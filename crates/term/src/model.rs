//! Models: assignments of values to the variables and lists of a term, as an SMT solver returns.

use std::collections::BTreeMap;

use crate::evaluate::Interpreter;
use crate::{Column, Node, Term};

/// How many elements of folds one evaluation may visit by default. An SMT solver may propose a list
/// of any length, and most callers would rather skip that model than wait.
const DEFAULT_STEPS: u64 = 20_000;

/// Values for the unknowns of a term.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// The values assigned to terms. These are usually variables, but a fold or a product may have
    /// an entry too, and evaluation then uses the entry in place of computing it.
    pub values: BTreeMap<Term, i128>,
    /// The elements of each list.
    pub lists: BTreeMap<Column, Vec<i128>>,
}

impl Model {
    /// An evaluator for many terms, which computes their shared parts only once.
    pub fn evaluator(&self) -> ModelValues<'_> {
        ModelValues { interpreter: Interpreter::in_model(self), steps: DEFAULT_STEPS }
    }

    /// See [`ModelValues::value`].
    pub fn value(&self, term: Term) -> Option<i128> {
        self.evaluator().value(term)
    }

    /// Whether `condition` has a value, and is true.
    pub fn holds(&self, condition: Term) -> bool {
        self.value(condition) == Some(1)
    }

    /// A copy that keeps only the values of variables. Folds and products are then computed, even
    /// if this model gave values for them.
    pub fn exact(&self) -> Self {
        let mut model = self.clone();
        model.values.retain(|term, _| matches!(term.node(), Node::Variable(..)));
        model
    }

    /// The model with these values too.
    pub fn with(&self, values: impl IntoIterator<Item = (Term, i128)>) -> Self {
        let mut model = self.clone();
        model.values.extend(values);
        model
    }
}

/// Evaluates many terms in one model, and a part that they share only once.
pub struct ModelValues<'a> {
    interpreter: Interpreter<'a, [i128]>,
    steps: u64,
}

impl ModelValues<'_> {
    /// Lets the evaluation of each term visit `steps` elements of folds, in place of 20,000.
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Whether `condition` has a value, and is true.
    pub fn holds(&mut self, condition: Term) -> bool {
        self.value(condition) == Some(1)
    }

    /// The value of `term`, which is 1 or 0 for a condition. `None` on overflow, if the model lacks
    /// a value, or if the folds are too long.
    pub fn value(&mut self, term: Term) -> Option<i128> {
        self.interpreter.steps = self.steps;
        self.interpreter.integer(term)
    }
}
