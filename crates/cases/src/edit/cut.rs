//! The edit that removes items: elements, letters, rows, columns, edges or vertices.

use std::ops::Range;

use super::places::numbers_of;
use crate::graph::contract::{Removal, parents_without, without_vertices};
use crate::graph::mend::legal_edges;
use crate::{Edge, Field, Int, Kind, Value};

/// Removes a range from the sequences that one field sizes, or from that word itself.
#[derive(Clone, Debug)]
pub(crate) struct RangeCut {
    /// The index of the field.
    pub(super) field: usize,
    pub(super) range: Range<usize>,
    pub(super) link: Link,
    pub(super) removal: Removal,
}

/// How the other numbers of a case follow a cut.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    /// The integer fields that are not lengths fall by this much.
    Lower(Int),
    /// The numbers that run up to the length are taken as positions, and keep to their items.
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
                    field.is_bounded_by(slot) && !field.is_length && !closes_ranks(field)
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
            let ranked = closes_ranks(field).then(|| cells(value));
            if field.is_sized_by(slot) {
                self.remove(field, value, slot);
            }
            field.visit_lines_mut(value, |fields, values| self.remove_sized(fields, values, slot));
            if let Some(before) = ranked {
                close_ranks(before, value);
            }
            // A graph that has lost vertices has lost edges too, so their count must follow.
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
                // No vertex is 0, so such an edge is not legal.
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

/// Whether the field is like a permutation. After a cut, its other numbers must be lowered to fill
/// the gaps, or they would exceed the new length.
fn closes_ranks(field: &Field) -> bool {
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

fn cells(value: &mut Value) -> Vec<Int> {
    let mut cells: Vec<Int> = cells_mut(value).into_iter().map(|x| *x).collect();
    cells.sort_unstable();
    cells
}

/// Lowers each number of `value` by how many lesser ones it has lost since it held `before`.
fn close_ranks(mut before: Vec<Int>, value: &mut Value) {
    let left = cells(value);
    before.retain(|x| left.binary_search(x).is_err());
    for x in cells_mut(value) {
        *x -= before.partition_point(|gone| gone < x) as Int;
    }
}
