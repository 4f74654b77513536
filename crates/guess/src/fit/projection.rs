//! Reduces each example of a task to a few values, and merges the examples that then look alike.

use boyi_term::Datum;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{Example, Task};

pub(super) struct Projection<'a> {
    /// One example for each different row of kept values.
    pub(super) examples: Vec<Example>,
    /// Pairs of the task's examples that have the same kept values but different answers. The first
    /// of a pair is the earliest example with those values.
    pub(super) conflicts: Vec<[&'a Example; 2]>,
}

impl<'a> Projection<'a> {
    /// `row` computes the kept values of an example. `terms` is the number of terms that it
    /// evaluates, and is used only to charge the budget.
    pub(super) fn of(
        task: &Task<'a>,
        terms: usize,
        row: impl Fn(&[Datum]) -> Option<Vec<Datum>>,
    ) -> Option<Self> {
        let (mut places, mut examples, mut conflicts) =
            (HashMap::<_, (usize, &Example)>::new(), Vec::new(), Vec::new());
        for &example in &task.examples {
            task.effort.spend(terms * (40 + 16 * example.size));
            match places.entry(row(&example.data)?) {
                Entry::Vacant(new) => {
                    let data = new.key().clone();
                    let size = data.iter().map(|datum| datum.length().unwrap_or(1)).sum();
                    new.insert((examples.len(), example));
                    examples.push(Example { data, size, ..example.clone() });
                }
                Entry::Occupied(old) if old.get().1.label != example.label => {
                    conflicts.push([old.get().1, example]);
                }
                Entry::Occupied(old) if example.is_hard.get() => {
                    examples[old.get().0].is_hard.set(true);
                }
                Entry::Occupied(_) => {}
            }
        }
        Some(Self { examples, conflicts })
    }
}
