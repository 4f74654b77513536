//! Finds changes to a case that keep its answer (its *label*), such as swapping two piles. They
//! show which terms are likely to matter.

use boyi_cases::Int;
use boyi_term::{Datum, Operator};
use hashbrown::HashMap;

use super::Task;

/// Whether `change` often turns one example into another, and never into one with a different
/// answer.
fn is_symmetry(task: &Task, change: impl Fn(&mut [Datum])) -> bool {
    let labels: HashMap<&[Datum], Int> =
        task.examples.iter().map(|example| (&example.data[..], example.label)).collect();
    let mirrored = task.examples.iter().filter_map(|example| {
        let mut data = example.data.clone();
        change(&mut data);
        Some(*labels.get(&data[..]).filter(|_| data != example.data)? == example.label)
    });
    let agreements: Vec<bool> = mirrored.collect();
    agreements.len() * 20 > task.examples.len() && !agreements.contains(&false)
}

/// Every pair of indices of numeric inputs that vary.
fn pairs(task: &Task) -> Vec<[usize; 2]> {
    let numbers = task.varying_numbers();
    let all = numbers.iter().flat_map(|&b| numbers.iter().map(move |&a| [a, b]));
    all.filter(|[a, b]| a < b).collect()
}

/// The indices of a group of numeric inputs that can be swapped without changing any answer, such
/// as the piles `a`, `b` and `c`. Only the first such group is returned.
pub(super) fn interchangeable(task: &Task) -> Vec<usize> {
    let mut pairs = pairs(task);
    pairs.retain(|&[a, b]| is_symmetry(task, |data| data.swap(a, b)));
    let Some(&[first, _]) = pairs.first() else { return Vec::new() };
    let others = pairs.iter().filter(|pair| pair[0] == first).map(|pair| pair[1]);
    [first].into_iter().chain(others).collect()
}

/// Whether the numbers at `places` can all be raised by `step` without changing any answer.
pub(super) fn can_be_raised(task: &Task, places: &[usize], step: Int) -> bool {
    is_symmetry(task, |data| {
        for &place in places {
            data[place] = (data[place].int().unwrap_or(0) + step).into();
        }
    })
}

/// The pairs of numeric inputs that affect the answer only through their difference, as `l` and `r`
/// do in `r - l`.
pub(super) fn offsets(task: &Task) -> Vec<[usize; 2]> {
    let mut pairs = pairs(task);
    pairs.retain(|pair| can_be_raised(task, pair, 1) && !can_be_raised(task, &pair[..1], 1));
    pairs
}

/// Whether the sequence at `place` can be reversed without changing any answer.
pub(super) fn is_reversible(task: &Task, place: usize) -> bool {
    is_symmetry(task, |data| {
        if let Some(reversed) = Operator::Reversed.compute(&data[place..=place]) {
            data[place] = reversed;
        }
    })
}
