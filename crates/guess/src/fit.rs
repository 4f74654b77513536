//! From a sample of solved cases to the cheapest formula that fits all of them.
//!
//! [`terms`] lists numbers that can be made of the fields, [`conditions`] lists what can be asked of
//! those, and [`rules`] joins both into a formula. [`period`] is a separate way for one number.

mod bits;
mod conditions;
mod folds;
pub(crate) mod period;
mod rules;
mod terms;

use boyi_cases::{Case, Int};

use crate::expr::Expr;
use crate::formula::{Formula, Rule};
use crate::inputs::Input;
use crate::work::Work;

/// How much of the vocabulary is tried, and how long a formula may be.
pub(crate) struct Stage {
    terms: usize,
    conditions: usize,
    /// The most that a term made from a list may cost, and how many things are made of each item.
    fold_cost: u32,
    item_terms: usize,
    formula_cost: u32,
}

/// A small vocabulary may build only short formulas: a larger one may know a better.
pub(crate) static STAGES: [Stage; 3] = [
    Stage { terms: 300, conditions: 2_000, fold_cost: 7, item_terms: 30, formula_cost: 24 },
    Stage { terms: 2_000, conditions: 15_000, fold_cost: 9, item_terms: 120, formula_cost: 56 },
    Stage { terms: 6_000, conditions: 45_000, fold_cost: 11, item_terms: 400, formula_cost: 96 },
];

/// Solved cases, and what a formula may say about them.
pub(crate) struct Sample<'a> {
    pub(crate) cases: Vec<&'a Case>,
    pub(crate) labels: Vec<Int>,
    pub(crate) inputs: &'a [Input],
    /// The numbers that terms start from.
    pub(crate) numbers: &'a [Expr],
    /// Whether lists are looked into.
    pub(crate) uses_lists: bool,
    /// Whether labels are numbers, rather than codes of words.
    pub(crate) is_numeric: bool,
}

#[derive(Default)]
pub(crate) struct Fit {
    pub(crate) formula: Option<Formula>,
    /// Rules that are each right about a part of the sample, the best first.
    pub(crate) partial: Vec<Rule>,
}

pub(crate) fn fit(sample: &Sample, stage: &Stage, work: &mut Work) -> Fit {
    let mut seeds: Vec<_> = (sample.numbers.iter())
        .filter_map(|number| {
            let values = sample.cases.iter().map(|case| number.value(case));
            terms::Term::number(
                number,
                terms::FIELD_COST,
                number.span(sample.inputs, None)?,
                values,
            )
        })
        .collect();
    if sample.uses_lists {
        seeds.extend(folds::of_lists(sample, &seeds, stage, work));
    }
    let mut terms = terms::grow(seeds, u32::MAX, stage.terms, work);
    let mut conditions = conditions::Conditions::new(sample.cases.len());
    conditions.add_cheapest(&terms, u32::MAX, stage.conditions, work);
    conditions.add_constants(&terms);
    if sample.is_numeric {
        terms.extend(terms::matching(&terms, &sample.labels, work));
    } else {
        conditions.add_coincidences(&terms, &sample.labels, work);
    }
    let mut fit =
        rules::search(sample, &terms, &conditions.into_sorted(), stage.formula_cost, work);
    fit.formula = fit.formula.map(|formula| pruned(formula, sample));
    fit
}

/// `formula` without the rules that later ones have made needless.
fn pruned(mut formula: Formula, sample: &Sample) -> Formula {
    for place in (0..formula.rules.len() - 1).rev() {
        let mut shorter = formula.clone();
        shorter.rules.remove(place);
        let mut labelled = sample.cases.iter().zip(&sample.labels);
        if labelled.all(|(case, &label)| shorter.answer(case) == Some(label)) {
            formula = shorter;
        }
    }
    formula
}
