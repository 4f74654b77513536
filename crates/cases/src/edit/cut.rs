//! The edit that removes items: elements, letters, rows, columns, edges or vertices.

use std::ops::Range;

use super::places::numbers_of;
use crate::graph::contract::{Removal, parents_without, without_vertices};
use crate::graph::mend::legal_edges;
use crate::{Edge, Field, Int, Kind, Value};

/// Lowers a length field, and removes the items in `range` from every sequence of that length. If
/// the field is a word, removes those letters from it.
#[derive(Clone, Debug)]
pub(crate) struct RangeCut {
    /// The index of the field.
    pub(super) field: usize,
    pub(super) range: Range<usize>,
    pub(super) link: Link,
    pub(super) removal: Removal,
}

/// What happens to the other numbers of a case when items are removed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    /// Every integer field that is not a length is lowered by this much. A fault may depend on `n -
    /// k`.
    Lower(Int),
    /// Numbers whose upper limit is the length are read as indices, and are changed to point at the
    /// same items as before.
    Renumber,
}

impl RangeCut {
    pub(super) fn apply(&self, fields: &[Field], values: &mut [Value]) -> Option<()> {
        let (range, slot) = (&self.range, fields[self.field].slot);
        if let Value::Str(word) = &mut values[self.field] {
            remove_letters(word, range);
        } else if let Value::Int(len) = &mut values[self.field]
            && *len >= range.end as Int
        {
            *len -= range.len() as Int;
        } else {
            return None;
        }
        self.remove_sized(fields, values, slot);
        match self.link {
            Link::Lower(amount) => {
                for (field, value) in fields.iter().zip(values) {
                    if let (false, Value::Int(x)) = (field.is_length, value) {
                        *x -= amount;
                    }
                }
            }
            Link::Renumber => {
                let is_position = |field: &Field| {
                    field.is_bounded_by(slot) && !field.is_length && !is_like_permutation(field)
                };
                for x in numbers_of(fields, values, is_position) {
                    *x -= (*x - range.start as Int).clamp(0, range.len() as Int);
                }
            }
        }
        Some(())
    }

    fn remove_sized(&self, fields: &[Field], values: &mut [Value], slot: usize) {
        for (index, field) in fields.iter().enumerate() {
            let value = &mut values[index];
            let ranked = is_like_permutation(field).then(|| sorted_cells(value));
            if field.is_sized_by(slot) {
                self.remove(field, value, slot);
            }
            field.visit_lines_mut(value, |fields, values| self.remove_sized(fields, values, slot));
            if let Some(before) = ranked {
                close_gaps(before, value);
            }
            // Removing vertices also removes edges, so update the field that counts the edges.
            if let (Kind::Graph { edges: count, .. }, Value::Graph { edges, .. }) =
                (&field.kind, &*value)
                && let Some(counter) = count.slot().filter(|&counter| counter != slot)
                && let Some(counter) = fields.iter().position(|field| field.slot == counter)
            {
                values[counter] = Value::Int(edges.len() as Int);
            }
        }
    }

    fn remove(&self, field: &Field, value: &mut Value, slot: usize) {
        let range = &self.range;
        let within = |len: usize| range.start.min(len)..range.end.min(len);
        let vertices_in = |count: usize| within(count).start + 1..within(count).end + 1;
        let counts_vertices = field.vertices().is_some_and(|vertices| vertices.mentions(slot));
        match value {
            Value::Int(_) => {}
            Value::Ints(parents) if counts_vertices => {
                *parents = parents_without(parents, &vertices_in(parents.len() + 1));
            }
            Value::Ints(list) => drop(list.drain(within(list.len()))),
            Value::Str(word) => remove_letters(word, range),
            Value::Rows(rows) => drop(rows.drain(within(rows.len()))),
            Value::Graph { vertices, edges } if counts_vertices => {
                let Kind::Graph { properties, .. } = field.kind else { return };
                let (ends, gone): (Vec<_>, _) =
                    (edges.iter().map(Edge::ends).collect(), vertices_in(*vertices));
                let left = without_vertices(&ends, *vertices, &gone, self.removal);
                *vertices -= gone.len();
                // A removed edge becomes `0 0`, which `legal_edges` drops.
                let left = left.into_iter().map(Option::unwrap_or_default);
                let edge = |((u, v), index): (_, Option<usize>)| Edge {
                    u,
                    v,
                    weight: index.and_then(|index| edges[index].weight.take()),
                };
                *edges = legal_edges(left, *vertices, properties).into_iter().map(edge).collect();
            }
            Value::Graph { edges, .. } => drop(edges.drain(within(edges.len()))),
        }
    }
}

fn remove_letters(word: &mut String, range: &Range<usize>) {
    let mut places = 0..;
    word.retain(|_| places.next().is_some_and(|place| !range.contains(&place)));
}

/// Whether the field holds distinct numbers up to a variable limit, as a permutation of 1 to `n`
/// does. When some are removed, the rest must be lowered, or they would exceed the new `n`.
fn is_like_permutation(field: &Field) -> bool {
    let numbers = if let Kind::Grid { row, .. } = &field.kind { row } else { field };
    matches!(field.kind, Kind::Ints { distinct: true, .. } | Kind::Grid { distinct: true, .. })
        && numbers.bounds().is_some_and(|[_, hi, _]| hi.constant().is_none())
}

fn cells_mut(value: &mut Value) -> Vec<&mut Int> {
    match value {
        Value::Ints(list) => list.iter_mut().collect(),
        Value::Rows(rows) => rows.iter_mut().flatten().flat_map(cells_mut).collect(),
        Value::Int(_) | Value::Str(_) | Value::Graph { .. } => Vec::new(),
    }
}

fn sorted_cells(value: &mut Value) -> Vec<Int> {
    let mut sorted_cells: Vec<Int> = cells_mut(value).into_iter().map(|x| *x).collect();
    sorted_cells.sort_unstable();
    sorted_cells
}

/// Closes the gaps that a cut leaves in a permutation: without its 2, the list 3 1 2 becomes 2 1.
/// `before` holds the sorted numbers from before the cut.
fn close_gaps(mut before: Vec<Int>, value: &mut Value) {
    let left = sorted_cells(value);
    before.retain(|x| left.binary_search(x).is_err());
    for x in cells_mut(value) {
        *x -= before.partition_point(|gone| gone < x) as Int;
    }
}
