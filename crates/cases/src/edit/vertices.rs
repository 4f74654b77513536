//! Edits that keep the size of a graph or a tree, and simplify its edges.

use super::places::{numbers_of, visit_values};
use crate::graph::tree::{edges_of, parents_of};
use crate::{Field, Int, Kind, Value};

/// Changes each vertex that an edge or a list of parents names, in the order of the text.
fn change_ends(field: &Field, value: &mut Value, change: &mut impl FnMut(usize) -> usize) {
    match value {
        Value::Graph { edges, .. } => {
            edges.iter_mut().for_each(|edge| (edge.u, edge.v) = (change(edge.u), change(edge.v)));
        }
        Value::Ints(parents) if field.vertices().is_some() => {
            parents.iter_mut().for_each(|parent| *parent = change(*parent as usize) as Int);
        }
        Value::Int(_) | Value::Ints(_) | Value::Str(_) | Value::Rows(_) => {}
    }
}

/// Each vertex that an edge or a list of parents names.
pub(super) fn ends(fields: &[Field], values: &mut [Value]) -> Vec<usize> {
    let mut all = Vec::new();
    visit_values(fields, values, &mut |field, value| {
        change_ends(field, value, &mut |vertex| {
            all.push(vertex);
            vertex
        });
    });
    all
}

/// Replaces one endpoint of an edge, or one parent, by `vertex`. `place` is its index in [`ends`].
pub(super) fn rewire(fields: &[Field], values: &mut [Value], place: usize, vertex: usize) {
    let mut places = 0..;
    visit_values(fields, values, &mut |field, value| {
        change_ends(field, value, &mut |old| {
            if places.next() == Some(place) { vertex } else { old }
        });
    });
}

/// Exchanges vertices `a` and `b`, where the field numbered `slot` is the count of vertices. This
/// changes the edges, the lists with one item per vertex, and the numbers whose upper limit is that
/// count.
pub(super) fn exchange(fields: &[Field], values: &mut [Value], slot: usize, a: usize, b: usize) {
    let mut rename =
        |vertex: usize| if vertex == a || vertex == b { a + b - vertex } else { vertex };
    visit_values(fields, values, &mut |field, value| {
        if !field.is_sized_by(slot) {
            return;
        }
        match value {
            Value::Ints(parents) if field.vertices().is_some() && b <= parents.len() + 1 => {
                let edges = edges_of(parents).into_iter().map(|(u, v)| (rename(u), rename(v)));
                *parents = parents_of(&edges.collect::<Vec<_>>());
            }
            Value::Ints(list) if b <= list.len() => list.swap(a - 1, b - 1),
            Value::Rows(rows) if b <= rows.len() => rows.swap(a - 1, b - 1),
            Value::Str(word) if b <= word.chars().count() => {
                let mut letters: Vec<char> = word.chars().collect();
                letters.swap(a - 1, b - 1);
                *word = letters.into_iter().collect();
            }
            Value::Graph { .. } => change_ends(field, value, &mut rename),
            Value::Int(_) | Value::Ints(_) | Value::Rows(_) | Value::Str(_) => {}
        }
    });
    for x in numbers_of(fields, values, |field| field.is_bounded_by(slot) && !field.is_length) {
        *x = usize::try_from(*x).map_or(*x, |vertex| rename(vertex) as Int);
    }
}

/// Sorts the edges, after writing the lesser vertex first where the direction means nothing.
pub(super) fn sort_edges(field: &Field, value: &mut Value) {
    if let (Kind::Graph { properties, .. }, Value::Graph { edges, .. }) = (&field.kind, value) {
        for edge in edges.iter_mut().filter(|edge| !properties.directed && edge.u > edge.v) {
            std::mem::swap(&mut edge.u, &mut edge.v);
        }
        edges.sort_unstable();
    }
}
