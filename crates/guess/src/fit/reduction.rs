//! Finds a *view* of a sequence, such as `sorted(a)`, that still determines the label (the answer),
//! and fits a formula to that view in place of the sequence.
//!
//! Suppose that cases with the same runs of zeros, in any order, always have the same label. Then
//! the formula depends only on `sorted(runs_of(a, 0))`, and we can tell so without knowing the
//! formula. With that view as an input, terms such as its `max` are cheap, examples with equal
//! views merge, and thousands of irrelevant terms disappear. A reduced task may be reduced again.

use boyi_term::{Datum, Node, Operator, Sort, Written};
use hashbrown::HashMap;

use super::bench::{Bench, View};
use super::bits::Novelty;
use super::memo::{Handle, row_key};
use super::projection::Projection;
use super::{Example, STAGES, Stage, Task, direct, views};
use crate::formula::{Formula, substituted};
use crate::inputs::{FormulaInput, Shape, extents};

const MAX_VIEW_COST: u32 = 6;
/// Views are compared on the usual sample and on this many of the smallest examples, since those
/// are the likeliest to be merged.
const SMALLEST: usize = 600;
/// How many of the best views, such as `sorted(a)`, are checked to determine the answer on all the
/// examples.
const CHECKED: usize = 4;
const MAX_DEPTH: usize = 2;
/// A view such as `sorted(a)` replaces its list only if at most this percentage of the examples
/// then still differ.
const MAX_PERCENT_LEFT: usize = 80;
/// A view's score is the number of examples that still differ under it, lower being better. Each
/// bit of its cost raises that score by `1 / COST_PARTS`.
const COST_PARTS: usize = 16;

/// An input, or the sum of a list, that may be needed to determine the answer once a list is
/// replaced by a view such as `sorted(a)`.
struct Companion {
    term: Written,
    handles: Vec<Handle>,
}

struct Reduction {
    view: View,
    /// The inputs that are still needed, and perhaps the sum of the list that the view comes from.
    kept: Vec<Written>,
    /// How many of the examples still differ when only `view` and `kept` are compared.
    classes: usize,
}

/// How many different rows `columns` make; `None` if two examples with the same row have different
/// answers.
fn classes(task: &Task, columns: &[&[Handle]]) -> Option<usize> {
    let mut labels = HashMap::with_capacity(task.examples.len());
    let conflict = task.examples.iter().enumerate().position(|(place, example)| {
        *labels.entry(row_key(columns, place)).or_insert(example.label) != example.label
    });
    task.effort.spend(4 * conflict.unwrap_or(task.examples.len()));
    conflict.is_none().then_some(labels.len())
}

impl Reduction {
    /// A reduction to `view` and as few of `companions` as it needs. `None` if the view does not
    /// determine the answer even with all of them.
    fn of(task: &Task, view: View, mut companions: Vec<&Companion>) -> Option<Self> {
        let count = |companions: &[&Companion]| {
            let others = companions.iter().map(|one| &one.handles[..]);
            classes(task, &Vec::from_iter(others.chain([&view.handles[..]])))
        };
        let mut classes = count(&companions)?;
        for place in (0..companions.len()).rev() {
            let mut fewer = companions.clone();
            let dropped = fewer.remove(place).term;
            // Keep a scalar field if dropping it merges no more examples. The view then implies it,
            // as it may the length `n`, but the field is shorter to write.
            let is_field = dropped.as_variable().is_some() && !dropped.sort().is_sequence();
            if let Some(left) = count(&fewer).filter(|&left| left < classes || !is_field) {
                (companions, classes) = (fewer, left);
            }
        }
        Some(Self { view, kept: companions.iter().map(|one| one.term).collect(), classes })
    }

    /// The score of this reduction if it leaves `classes` different examples. Lower is better.
    fn burden(&self, classes: usize) -> usize {
        classes * (COST_PARTS + self.view.cost as usize + self.added().count())
    }

    /// The terms that become new inputs.
    fn added(&self) -> impl Iterator<Item = Written> {
        let sums = self.kept.iter().copied().filter(|term| term.as_variable().is_none());
        [self.view.term].into_iter().chain(sums)
    }

    /// The inputs of the reduced task: those of `task`, of which formulas may read only the `kept`
    /// ones, and then the terms of `added`.
    fn inputs(&self, task: &Task) -> Vec<FormulaInput> {
        let shown = |input: &FormulaInput| match self.kept.contains(&input.term) {
            true => input.clone(),
            false => input.hidden(),
        };
        let mut inputs = Vec::from_iter(task.inputs.iter().map(shown));
        for term in self.added() {
            let (place, extent) = (inputs.len(), term.extent(&extents(task.inputs)));
            inputs.push(FormulaInput::new(place, &format!("kept{place}"), term.sort(), extent));
        }
        let own = &mut inputs[task.inputs.len()];
        own.has_order = self.view.keeps_order;
        if !self.view.has_numbers() {
            own.alphabet.clone_from(&task.inputs[self.view.source].alphabet);
        }
        inputs
    }

    /// The examples of the reduced task; `None` if the view does not determine every answer after
    /// all.
    fn examples(&self, task: &Task) -> Option<Vec<Example>> {
        let projection = Projection::of(task, 2, |data| {
            let kept = task.inputs.iter().zip(data).map(|(input, datum)| {
                Some(if self.kept.contains(&input.term) { datum.clone() } else { Datum::Int(0) })
            });
            kept.chain(self.added().map(|term| term.evaluate(data))).collect()
        })?;
        projection.conflicts.is_empty().then_some(projection.examples)
    }
}

/// The ways to replace a list by a view, such as `sorted(a)`, that still determines the answers of
/// `sample`. The best come first.
fn reductions(sample: &Task) -> Vec<Reduction> {
    let mut bench = Bench::new(sample);
    let companion = |term: Written| {
        bench.safe_extent(term)?;
        Some(Companion { term, handles: bench.evaluate(term, 1)? })
    };
    let mut shown = Vec::from_iter(sample.inputs.iter().filter(|one| one.shape != Shape::Opaque));
    // `Reduction::of` drops unneeded inputs from the end of this list, so put plain numbers first,
    // as the ones most worth keeping.
    shown.sort_by_key(|input| (!input.is_number(), input.is_length));
    // A numeric answer is often `sum(a)` plus or minus a function of some view of `a`. So offer
    // each list's sum as an input to keep beside the view.
    let lists = shown.iter().filter(|input| sample.is_numeric && input.term.sort() == Sort::LIST);
    let terms = shown.iter().map(|input| input.term).chain(lists.map(|input| input.term.sum()));
    let companions = Vec::from_iter(terms.filter_map(companion));
    let every_column = Vec::from_iter(companions.iter().map(|one| &one.handles[..]));
    let most = classes(sample, &every_column).unwrap_or(0) * MAX_PERCENT_LEFT / 100;
    let mut all = Vec::new();
    for view in views::within(&mut bench, MAX_VIEW_COST) {
        let source = sample.inputs[view.source].term;
        let is_apt = |one: &&Companion| {
            let is_field = one.term.as_variable().is_some();
            if is_field { one.term != source } else { one.term.mentions(*source) }
        };
        let apt = Vec::from_iter(companions.iter().filter(is_apt));
        let held = bench.hold(&view);
        // Each change discards more information than the one before, so stop at the first that
        // fails to determine the answer.
        let changes: [fn(Written) -> Written; 3] = [|a| a, |a| a.sorted(), |a| a.distinct()];
        all.extend((0..).zip(changes).map_while(|(extra, change)| {
            let changed = bench.view(change(held), view.cost + extra, view.source)?;
            let keeps_order = view.keeps_order && extra == 0;
            let changed = View { term: change(view.term), keeps_order, ..changed };
            Reduction::of(sample, View { data: Vec::new(), ..changed }, apt.clone())
        }));
    }
    // A view that needs `sum(a)` beside it must merge more examples. Otherwise it may just have
    // dropped an item that the sum gives back.
    all.retain(|one| {
        one.classes * (1 + one.added().count()) <= 2 * most && one.view.term.as_variable().is_none()
    });
    all.sort_by_key(|one| one.burden(one.classes));
    let mut novelty = Novelty::default();
    all.retain(|one| novelty.is_new((one.classes, &one.kept)));
    all
}

/// `term` with one `sorted` or `set` left out, in each possible way.
fn plainer(term: Written) -> Vec<Written> {
    let mut all = match term.node() {
        Node::Apply(Operator::Sorted | Operator::Distinct, list) => vec![Written(list[0])],
        _ => Vec::new(),
    };
    for child in term.node().children() {
        let put =
            |new: Written| term.map_children(&mut |old| if old == child { *new } else { old });
        all.extend(plainer(Written(child)).into_iter().map(put).map(Written));
    }
    all
}

/// Removes each `sorted` or `set` that `formula` does not need to fit the examples. Substituting a
/// sorted view leaves one at every use, even in `max(sorted(a))`.
fn unsorted(mut formula: Formula, task: &Task) -> Formula {
    let sample = task.sample();
    loop {
        let changes =
            formula.terms().flat_map(|old| plainer(old).into_iter().map(move |x| (old, x)));
        let with = |(old, new)| formula.map(|term| if term == old { new } else { term });
        let fits = |other: &Formula| [&sample, task].iter().all(|on| on.mistakes(other).is_empty());
        let Some(plain) = changes.map(with).find(fits) else { return formula };
        formula = plain;
    }
}

/// Replaces a list of `task` by the best view that still determines the answer, such as
/// `sorted(a)`, and fits a formula within the limits of `stage`. `None` if there is no such view or
/// no formula.
pub(crate) fn fit(task: &Task, stage: &Stage) -> Option<Formula> {
    Some(unsorted(fit_within(task, MAX_DEPTH, stage)??, task))
}

/// Like `fit`, with at most `depth` reductions. `None` means that no view was found, and
/// `Some(None)` that a view was found but no formula.
fn fit_within(task: &Task, depth: usize, stage: &Stage) -> Option<Option<Formula>> {
    if depth == 0 || task.has_only_numbers() {
        return None;
    }
    let smallest = task.examples.iter().copied().take(SMALLEST);
    let sample = task.on(smallest.chain(task.sample().examples));
    let best = reductions(&sample).into_iter().take(CHECKED);
    let sound = best.filter_map(|one| one.examples(task).map(|own| (one, own)));
    let (reduction, examples) = sound.min_by_key(|(one, own)| one.burden(own.len()))?;
    let inputs = reduction.inputs(task);
    let reduced = Task { inputs: &inputs, hunches: &[], ..task.on(&examples) };
    let formula = direct(&reduced, &STAGES[0], None).or_else(|| {
        fit_within(&reduced, depth - 1, stage).unwrap_or_else(|| direct(&reduced, stage, None))
    });
    let added = inputs[task.inputs.len()..].iter().map(|input| input.term);
    let pairs = Vec::from_iter(added.zip(reduction.added()));
    Some(formula.map(|mut formula| {
        formula.rules[0].cost += reduction.view.cost;
        formula.map(|term| substituted(term, &pairs))
    }))
}
