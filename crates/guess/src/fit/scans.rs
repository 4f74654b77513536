//! Loops with one accumulator, such as `d = max(d, x - d)` or `if x > d: d += 1`.
//!
//! There are a million ways to run such a loop over some list, too many to store with their values.
//! So each is tried on *contrasts*: pairs of examples that have different answers, but agree in
//! every number, length and sum. A useful loop must tell the two examples of each pair apart,
//! always in the same way. Nearly all loops fail on the first contrast. The few that pass become
//! cheap terms (`Task::hunches`) for an ordinary fit, which finds the rest of the formula.

mod steps;

use std::collections::BTreeMap;

use boyi_cases::{Dice, Int};
use boyi_term::{Datum, Written};

use super::bench::{Bench, View};
use super::bits::Novelty;
use super::{Example, STAGES, Task, direct, views};
use crate::formula::Formula;
use crate::inputs::{Shape, greatest_number};
use steps::{Loop, RESULTS, STEPS, Start, StepCache};

const MAX_VIEW_COST: u32 = 4;
const MAX_VIEWS: usize = 48;
/// A loop may read one of this many numbers of the input, other than lengths.
const PARAMETERS: usize = 2;
const LOOP_COST: u32 = 4;
const CONTRASTS: usize = 120;
/// Loops are tested on *contrasts*: pairs of similar examples with different answers. With fewer
/// pairs than this, many loops would pass by chance.
const FEWEST_CONTRASTS: usize = 24;
/// Only examples that hold this many numbers are used. The very smallest are often exceptions.
const SIZES: std::ops::RangeInclusive<usize> = 4..=24;
const MAX_NUMBER: Int = 1 << 20;
const HUNCHES: usize = 6;

/// The *contrasts*: pairs of examples that agree in every number, length and sum, but have
/// different answers. The list is flat, and the first of each pair has the greater answer.
fn contrasts<'a>(task: &Task<'a>) -> Vec<&'a Example> {
    let summary = |(input, datum): (&crate::inputs::FormulaInput, &Datum)| match datum.list() {
        _ if input.shape == Shape::Opaque => (0, 0),
        Some(items) => (items.len(), items.iter().sum()),
        None => (datum.length().unwrap_or(0), datum.int().unwrap_or(0)),
    };
    let mut groups: BTreeMap<Vec<(usize, Int)>, Vec<&Example>> = BTreeMap::new();
    for &example in task.examples.iter().filter(|one| SIZES.contains(&one.size)) {
        if example.data.iter().all(|datum| greatest_number(datum) < MAX_NUMBER) {
            let key = task.inputs.iter().zip(&example.data).map(summary).collect();
            groups.entry(key).or_default().push(example);
        }
    }
    task.effort.spend(60 * task.examples.len());
    let (mut dice, mut pairs) = (Dice::seeded(0, 0), Vec::new());
    for mut group in groups.into_values() {
        dice.shuffle(&mut group);
        group.dedup_by_key(|example| example.label);
        pairs.extend(group.chunks_exact(2).enumerate().map(|(nth, two)| (nth, [two[0], two[1]])));
    }
    // Interleave the groups, so that one large group does not supply all the pairs.
    dice.shuffle(&mut pairs);
    pairs.sort_by_key(|pair| pair.0);
    let ordered = |(_, [a, b]): (usize, [&'a Example; 2])| match a.label > b.label {
        true => [a, b],
        false => [b, a],
    };
    pairs.into_iter().take(CONTRASTS).flat_map(ordered).collect()
}

/// A loop gave `a` and `b` on two similar examples whose answers differ by `gap`. This returns a
/// bit for each relation that holds, such as `a - b == gap`, or `a > b` if the answers are words. A
/// loop passes if one relation holds on every such pair.
fn explanations(a: i64, b: i64, gap: i64, is_numeric: bool) -> u8 {
    let rise = a - b;
    let ways = if is_numeric {
        [
            rise == gap,
            rise == -gap,
            rise == 2 * gap,
            rise == -2 * gap,
            2 * rise == gap,
            2 * rise == -gap,
        ]
    } else {
        let is_odd = rise % 2 != 0;
        [rise > 0, rise < 0, is_odd, a == 0 && b != 0, a != 0 && b == 0, rise % 4 != 0 && !is_odd]
    };
    ways.into_iter().fold(0, |bits, holds| 2 * bits + u8::from(holds))
}

/// A list to loop over, such as `sorted(a)`, with its items on each example that tests the loops.
struct Course {
    term: Written,
    cost: u32,
    lists: Vec<Vec<i64>>,
}

/// The lists to loop over: each cheap list of numbers made from the inputs, forwards or backwards,
/// and with or without the item that would come last.
fn courses(contrasts: &Task) -> Vec<Course> {
    let mut bench = Bench::new(contrasts);
    type Way = fn(Written) -> Written;
    let ways: [(u32, Way); 4] =
        [(0, |a| a), (1, |a| a.reversed()), (3, |a| a.skip(1).reversed()), (3, |a| a.take(-1))];
    let (mut all, mut novelty) = (Vec::new(), Novelty::default());
    let views = views::within(&mut bench, MAX_VIEW_COST);
    for view in views.iter().filter(|view| view.has_numbers()).take(MAX_VIEWS) {
        for (cost, way) in ways {
            let course = |view: View| {
                let narrow = |list: &[Int]| list.iter().map(|&x| x as i64).collect();
                Course {
                    term: view.term,
                    cost: view.cost,
                    lists: view.lists().map(narrow).collect(),
                }
            };
            all.extend(bench.view(way(view.term), view.cost + cost, view.source).map(course));
        }
    }
    all.sort_by_key(|course| course.cost);
    all.retain(|course| novelty.is_new(&course.lists));
    all
}

/// Runs `scan` over `course`, and returns the results that tell each pair of `contrasts` apart in
/// the same way. Each is an index in [`RESULTS`] with its value on each example. `ks` has the
/// loop's parameter on each example.
fn passing(
    contrasts: &Task,
    scan: Loop,
    course: &Course,
    ks: &[i64],
    cache: &mut StepCache,
) -> Vec<(usize, Vec<i64>)> {
    let (examples, mut open) = (&contrasts.examples, [u8::MAX; RESULTS.len()]);
    let mut run = |place: usize| scan.run(&course.lists[place], ks[place], cache);
    for first in (0..examples.len()).step_by(2) {
        contrasts.effort.spend(16 + 6 * course.lists[first].len());
        let gap = (examples[first].label - examples[first + 1].label) as i64;
        for ((open, a), b) in open.iter_mut().zip(run(first)).zip(run(first + 1)) {
            *open &= explanations(a, b, gap, contrasts.is_numeric);
        }
        if open == [0; RESULTS.len()] {
            return Vec::new();
        }
    }
    let mut values = |result: usize| (0..examples.len()).map(|place| run(place)[result]).collect();
    (0..open.len()).filter(|&result| open[result] != 0).map(|one| (one, values(one))).collect()
}

/// The cheapest loops whose result tracks the answer on every pair from `contrasts`, each with its
/// cost.
fn hunches(task: &Task) -> Vec<(u32, Written)> {
    let contrasts = task.on(contrasts(task));
    if contrasts.examples.len() < 2 * FEWEST_CONTRASTS {
        return Vec::new();
    }
    let numbers = (0..task.inputs.len())
        .filter(|&place| task.inputs[place].is_number() && !task.inputs[place].is_length);
    let parameters = [None].into_iter().chain(numbers.take(PARAMETERS).map(Some));
    let (courses, mut found) = (courses(&contrasts), Vec::new());
    for parameter in parameters {
        let k_of = |one: &&Example| parameter.and_then(|k| one.data[k].int()).unwrap_or(0) as i64;
        let ks = Vec::from_iter(contrasts.examples.iter().map(k_of));
        let k = parameter.map(|place| task.inputs[place].term);
        let loops = STEPS.iter().flat_map(|step| Start::ALL.map(|start| Loop { step, start }));
        let apt = loops.filter(|scan| scan.reads_parameter() == k.is_some());
        for scan in apt.take_while(|_| !task.effort.is_over()) {
            let mut cache = StepCache::new();
            for course in courses.iter().take_while(|course| scan.can_afford(course.cost)) {
                for (result, values) in passing(&contrasts, scan, course, &ks, &mut cache) {
                    let cost = LOOP_COST + scan.cost() + course.cost + RESULTS[result].0;
                    found.push((cost, values, scan, result, course.term, k));
                }
            }
        }
    }
    found.sort_by_key(|one| one.0);
    let mut novelty = Novelty::default();
    let distinct = found.into_iter().filter(|one| novelty.is_new(&one.1)).take(HUNCHES);
    distinct.map(|(cost, _, scan, result, items, k)| (cost, scan.call(result, items, k))).collect()
}

/// Finds loops whose result tracks the answer, and fits a formula that may use them.
pub(crate) fn fit(task: &Task) -> Option<Formula> {
    let hunches = if task.has_only_numbers() { Vec::new() } else { hunches(task) };
    if hunches.is_empty() {
        return None;
    }
    let terms = Vec::from_iter(task.hunches.iter().copied().chain(hunches.iter().map(|one| one.1)));
    let mut formula = direct(&Task { hunches: &terms, ..task.clone() }, &STAGES[0], None)?;
    let used = hunches.iter().filter(|one| formula.mentions(one.1));
    formula.rules[0].cost += used.map(|one| one.0).sum::<u32>();
    Some(formula)
}
