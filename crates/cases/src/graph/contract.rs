//! Taking a range of vertices out of a graph.

use std::ops::Range;

use super::{Ends, Successors};
use crate::Int;

/// What becomes of the edges at a vertex that is taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    /// The vertex merges into a neighbour, which inherits its edges, so no path is broken.
    Contract,
    /// The edges at the vertex are removed too.
    Delete,
}

fn renumbered(vertex: usize, gone: &Range<usize>) -> usize {
    if vertex >= gone.end { vertex - gone.len() } else { vertex }
}

/// What each edge becomes without the vertices in `gone`, the rest being numbered again from 1.
pub(crate) fn without_vertices(
    edges: &[Ends],
    vertices: usize,
    gone: &Range<usize>,
    removal: Removal,
) -> Vec<Option<Ends>> {
    let mut labels: Vec<_> =
        (0..=vertices).map(|v| (!gone.contains(&v)).then(|| renumbered(v, gone))).collect();
    if removal == Removal::Contract {
        let neighbours = Successors::undirected(vertices, edges);
        let mut reached: Vec<usize> = (1..=vertices).filter(|v| !gone.contains(v)).collect();
        while let Some(vertex) = reached.pop() {
            for &next in neighbours.of(vertex) {
                if labels[next].is_none() {
                    labels[next] = labels[vertex];
                    reached.push(next);
                }
            }
        }
    }
    let edge = |&(u, v): &Ends| labels[u].zip(labels[v]).filter(|(a, b)| a != b || u == v);
    edges.iter().map(edge).collect()
}

/// The parents of a rooted tree without the vertices in `gone`. The parent of each remaining vertex
/// is its nearest remaining ancestor, or the new vertex 1 if it has none.
pub(crate) fn parents_without(parents: &[Int], gone: &Range<usize>) -> Vec<Int> {
    let vertices = parents.len() + 1;
    let children = Successors::new(vertices, parents.iter().map(|&p| p as usize).zip(2..));
    let mut ancestors = vec![1; vertices + 1];
    let mut stack = vec![1];
    while let Some(vertex) = stack.pop() {
        let heir =
            if gone.contains(&vertex) { ancestors[vertex] } else { renumbered(vertex, gone) };
        for &child in children.of(vertex) {
            ancestors[child] = heir;
            stack.push(child);
        }
    }
    (1..=vertices).filter(|v| !gone.contains(v)).skip(1).map(|v| ancestors[v] as Int).collect()
}
