//! Finds real lists that satisfy a condition. An SMT solver gives only the values of the folds and
//! of a few elements, and there may be no list that has those values.

use std::collections::BTreeMap;

use boyi_term::{Column, Model, Node, Term};

use super::decide::{Decider, Decision, Effort};
use super::instances::Instances;
use super::picks::{closed_folds, has_inner_fold};
use crate::stop::Stepped;
use crate::tuning;

/// Gaps between known elements are filled by repeating the last one (step 0), or by counting up
/// from it (step 1).
const FILLING_STEPS: [i128; 2] = [0, 1];

impl Decider<'_> {
    /// A model of `condition` with whole lists, in which it holds by exact evaluation.
    pub(crate) fn example(&mut self, condition: Term, wanted: &[Term]) -> Stepped<Option<Model>> {
        match self.short_example(condition, wanted)? {
            Some(model) => Ok(Some(model)),
            None => self.long_example(condition, wanted),
        }
    }

    /// An example with short lists, for which the folds can be written out.
    pub(crate) fn short_example(
        &mut self,
        condition: Term,
        wanted: &[Term],
    ) -> Stepped<Option<Model>> {
        let folds = closed_folds(condition);
        let is_nested = folds.iter().any(has_inner_fold);
        for longest in if is_nested { &tuning::SHORT_LENGTHS[..1] } else { &tuning::SHORT_LENGTHS }
        {
            let sizes = folds.iter().map(|fold| (fold.to - fold.from).at_most(*longest));
            let short = written_out(condition & Term::all(sizes), *longest);
            let wanted = [wanted, &variables(condition)].concat();
            let answer = self.aside(|own| own.decide(short, &wanted, Effort::Brief))?;
            if let Decision::Example(model) = answer
                && let Some(model) = filled(&model, condition, 0, tuning::MAX_SHORT_INDEX)
            {
                return Ok(Some(model));
            }
        }
        Ok(None)
    }

    /// An example with lists of any length. The SMT solver chooses a few elements, and the gaps
    /// between them are filled.
    fn long_example(&mut self, condition: Term, wanted: &[Term]) -> Stepped<Option<Model>> {
        // A fold over the pairs of a long list would take minutes to evaluate.
        if closed_folds(condition).iter().any(has_inner_fold) {
            return Ok(None);
        }
        let mut instances = Instances::of(condition, &[]);
        instances.add_neighbours();
        instances.deepen();
        let wanted = [wanted, &variables(condition), &instances.elements()].concat();
        let (question, rounds) = (condition & instances.lemmas(), tuning::LEMMA_ROUNDS);
        let answer = self.aside(|own| own.decide_with(question, &wanted, Effort::Brief, rounds))?;
        let Some(model) = answer.hint() else { return Ok(None) };
        let fill = |step| filled(&model, condition, step, tuning::MAX_FILLED_INDEX);
        Ok(FILLING_STEPS.into_iter().find_map(fill))
    }
}

fn variables(condition: Term) -> Vec<Term> {
    let parts = condition.parts().into_iter();
    parts.filter(|part| matches!(*part.node(), Node::Variable(..))).collect()
}

/// `term` with each fold written out for its first `longest` indices.
fn written_out(term: Term, longest: i128) -> Term {
    term.rewrite(&mut |part| {
        let fold = part.as_fold()?;
        let shares = (0..longest).map(|nth| written_out(fold.share(fold.from + nth), longest));
        shares.reduce(|total, share| fold.op.combine(total, share))
    })
}

/// `model` with whole lists, if `condition` then holds. An element that the model lacks is `step`
/// more than the one before it.
fn filled(model: &Model, condition: Term, step: i128, last_index: i128) -> Option<Model> {
    let mut known = BTreeMap::<Column, BTreeMap<i128, i128>>::new();
    for (term, &value) in &model.values {
        if let Node::At(column, index) = *term.node() {
            let index = model.value(index).filter(|index| (0..=last_index).contains(index));
            known.entry(column).or_default().extend(index.map(|index| (index, value)));
        }
    }
    let ends = closed_folds(condition).into_iter().filter_map(|fold| model.value(fold.to));
    let least_length = ends.max().unwrap_or(0).min(last_index + 1);
    let mut real = model.exact();
    for (column, known) in known {
        let length = known.last_key_value().map_or(0, |last| last.0 + 1).max(least_length);
        let mut element = known.values().next().copied().unwrap_or(0);
        let elements = (0..length).map(|index| {
            element = known.get(&index).copied().unwrap_or(element.saturating_add(step));
            element
        });
        real.lists.insert(column, elements.collect());
    }
    real.evaluator().with_steps(tuning::EXAMPLE_STEPS).holds(condition).then_some(real)
}
