//! Fits a separate formula for each value of a small number, or for the even and the odd values of
//! a large one. The examples that share a value are a *slice*.

use boyi_cases::Int;
use boyi_term::Written;

use super::projection::Projection;
use super::{Example, Task, symmetry};
use crate::formula::{Formula, Rule, is_among, value};
use crate::inputs::FormulaInput;

/// A number gets a separate formula for each of its values only if it has at most this many.
const MAX_SLICES: Int = 10;
const SLICE_COST: u32 = 4;

/// The terms to split the examples by, the most promising first.
fn splitters(task: &Task) -> Vec<Written> {
    let numbers = task.varying_numbers();
    if numbers.len() < 2 && task.has_only_numbers() {
        return Vec::new();
    }
    let range = |&place: &usize| {
        let values = task.inputs[place].extent.values;
        values.hi.saturating_sub(values.lo)
    };
    let (mut small, large): (Vec<usize>, _) =
        numbers.iter().partition(|&place| range(place) < MAX_SLICES);
    small.sort_by_key(range);
    let term = |&place: &usize| task.inputs[place].term;
    let is_period = |&&place: &&usize| symmetry::can_be_raised(task, &[place], 2);
    let (periodic, mut others): (Vec<&usize>, Vec<_>) = large.iter().rev().partition(is_period);
    others.retain(|_| small.is_empty() && numbers.len() == 2 && task.has_only_numbers());
    let parities = periodic.into_iter().chain(others).map(|place| term(place) % 2);
    small.iter().take(1).map(term).chain(parities).collect()
}

pub(crate) fn applies(task: &Task) -> bool {
    !splitters(task).is_empty()
}

/// Splits the examples by some term, and joins the formulas that `fit_slice` gives for the slices.
/// `earlier` is a formula of this kind that has been refuted, whose other slices may still serve.
pub(crate) fn fit(
    task: &Task,
    earlier: Option<&Formula>,
    fit_slice: impl Fn(&Task) -> Option<Formula>,
) -> Option<Formula> {
    splitters(task).into_iter().find_map(|splitter| {
        let key = |example: &Example| value(splitter, &example.data);
        let mut keys: Vec<Int> = task.examples.iter().map(|one| key(one)).collect::<Option<_>>()?;
        keys.sort_unstable();
        keys.dedup();
        let mut groups: Vec<(Vec<Int>, Formula)> = Vec::new();
        // The last slice is usually the hardest, so a failure shows soonest there.
        for &own in keys.iter().rev() {
            let slice = task.on(task.examples.iter().copied().filter(|one| key(one) == Some(own)));
            let fits = |formula: &Formula| slice.mistakes(formula).is_empty();
            if let Some(group) = groups.iter_mut().find(|group| fits(&group.1)) {
                group.0.insert(0, own);
                continue;
            }
            let kept = earlier.into_iter().flat_map(slices_of).find(fits);
            groups.insert(0, (vec![own], kept.or_else(|| fit_one(&slice, splitter, &fit_slice))?));
        }
        Some(joined(splitter, groups))
    })
}

/// Fits one slice. If `splitter` is `k % 2` and the answer depends on `k` in no other way, `k` is
/// first removed from what the formula may read. Fits that need a single varying number, such as a
/// period, then apply.
fn fit_one(
    slice: &Task,
    splitter: Written,
    fit: impl Fn(&Task) -> Option<Formula>,
) -> Option<Formula> {
    let is_split =
        |input: &FormulaInput| input.is_number() && !input.is_length && input.term % 2 == splitter;
    let fixed = slice.inputs.iter().position(is_split).and_then(|place| {
        let first = &slice.examples.first()?.data[place];
        let projection = Projection::of(slice, 1, |data| {
            Some([&data[..place], std::slice::from_ref(first), &data[place + 1..]].concat())
        })?;
        let mut inputs = slice.inputs.to_vec();
        inputs[place] = inputs[place].hidden();
        projection.conflicts.is_empty().then_some((inputs, projection.examples))
    });
    match fixed {
        Some((inputs, examples)) => fit(&Task { inputs: &inputs, ..slice.on(&examples) }),
        None => fit(slice),
    }
}

fn slices_of(formula: &Formula) -> Vec<Formula> {
    let freed = |rule: &Rule| Rule { within: None, ..rule.clone() };
    formula.groups().map(|rules| Formula { rules: rules.iter().map(freed).collect() }).collect()
}

fn joined(splitter: Written, mut groups: Vec<(Vec<Int>, Formula)>) -> Formula {
    groups.sort_by_key(|group| (group.0.len(), group.0[0]));
    let (last, mut rules) = (groups.len() - 1, Vec::new());
    for (nth, (keys, formula)) in groups.into_iter().enumerate() {
        let within = (nth < last).then(|| is_among(splitter, &keys));
        rules.extend(formula.rules.into_iter().map(|rule| Rule { within, ..rule }));
    }
    rules[0].cost += SLICE_COST;
    Formula { rules }
}
