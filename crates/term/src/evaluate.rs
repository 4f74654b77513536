//! The exact value of a term.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::node::{Column, Fold, FoldOp, Node, Term};

/// A fold over more indices than this is not evaluated.
const MAX_FOLD_LENGTH: i128 = 2_000;

/// Values for the unknowns of a term.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// A value given here is taken as it is, even that of a fold or a product.
    pub values: BTreeMap<Term, i128>,
    pub lists: BTreeMap<Column, Vec<i128>>,
}

impl Model {
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { model: self, known: HashMap::new(), index: None, at_index: HashMap::new() }
    }

    pub fn value(&self, term: Term) -> Option<i128> {
        self.evaluator().value(term)
    }

    pub fn holds(&self, condition: Term) -> bool {
        self.value(condition) == Some(1)
    }

    /// With only its variables given, so that every fold is computed.
    pub fn exact(&self) -> Self {
        let mut model = self.clone();
        model.values.retain(|term, _| matches!(*term.node(), Node::Variable(..)));
        model
    }

    pub fn with(&self, values: impl IntoIterator<Item = (Term, i128)>) -> Self {
        let mut model = self.clone();
        model.values.extend(values);
        model
    }
}

/// Evaluates many terms in one model, each once.
pub struct Evaluator<'a> {
    model: &'a Model,
    known: HashMap<Term, Option<i128>>,
    index: Option<i128>,
    /// Values that hold only for the present index.
    at_index: HashMap<Term, Option<i128>>,
}

impl Evaluator<'_> {
    pub fn holds(&mut self, condition: Term) -> bool {
        self.value(condition) == Some(1)
    }

    /// A condition is 1 or 0. `None` on overflow, or if the model lacks a value.
    pub fn value(&mut self, term: Term) -> Option<i128> {
        let has_index = term.has_index();
        if let Some(&known) = (if has_index { &self.at_index } else { &self.known }).get(&term) {
            return known;
        }
        let value = self.model.values.get(&term).copied().or_else(|| self.compute(term));
        (if has_index { &mut self.at_index } else { &mut self.known }).insert(term, value);
        value
    }

    fn compute(&mut self, term: Term) -> Option<i128> {
        match &*term.node() {
            Node::Linear(constant, parts) => parts.iter().try_fold(*constant, |total, part| {
                total.checked_add(self.value(part.0)?.checked_mul(part.1)?)
            }),
            Node::Variable(..) => None,
            Node::Index => self.index,
            Node::At(column, index) => {
                let index = usize::try_from(self.value(*index)?).ok();
                let list = self.model.lists.get(column)?;
                Some(index.and_then(|index| list.get(index)).copied().unwrap_or(0))
            }
            Node::IfElse(condition, a, b) => {
                let holds = self.value(*condition)? == 1;
                self.value(if holds { *a } else { *b })
            }
            Node::Binary(op, a, b) => op.apply(self.value(*a)?, self.value(*b)?),
            Node::Root(x) => Some(self.value(*x)?.max(0).isqrt()),
            Node::Xor(operands) => operands.iter().try_fold(0, |x, &y| Some(x ^ self.value(y)?)),
            Node::Fold(fold) => {
                let outer = (self.index, std::mem::take(&mut self.at_index));
                let value = self.fold(fold);
                (self.index, self.at_index) = outer;
                value
            }
            Node::Truth(value) => Some((*value).into()),
            Node::Not(condition) => Some(1 - self.value(*condition)?),
            Node::All(conditions) => self.decided_by(0, conditions),
            Node::Any(conditions) => self.decided_by(1, conditions),
            Node::AtMostZero(x) => Some((self.value(*x)? <= 0).into()),
            Node::IsZero(x) => Some((self.value(*x)? == 0).into()),
        }
    }

    fn decided_by(&mut self, decisive: i128, conditions: &[Term]) -> Option<i128> {
        let mut result = Some(1 - decisive);
        for &condition in conditions {
            match self.value(condition) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    fn fold(&mut self, fold: &Fold) -> Option<i128> {
        let (from, to) = (self.value(fold.from)?, self.value(fold.to)?);
        let holes = fold.holes.iter().map(|&hole| self.value(hole)).collect::<Option<Vec<_>>>()?;
        if to.checked_sub(from)? > MAX_FOLD_LENGTH {
            return None;
        }
        (from..to).filter(|i| !holes.contains(i)).try_fold(fold.op.identity(), |total, index| {
            self.index = Some(index);
            self.at_index.clear();
            let element = self.value(fold.body)?;
            match fold.op {
                FoldOp::Sum => total.checked_add(element),
                FoldOp::Xor => Some(total ^ element),
                FoldOp::Max => Some(total.max(element)),
            }
        })
    }
}
