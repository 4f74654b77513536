//! Repairs ("mends") any list of edges into a legal graph, keeping as many of the edges as it can.

use super::tree::{edges_of, parents_of};
use super::{Components, Ends, GraphProperties, GraphShape, Growing, topological_ranks};
use crate::Int;

/// An edge of a repaired graph, with its index in the original list, or `None` if it was added.
pub(crate) type Mended = (Ends, Option<usize>);

/// The edges of `draft`, without each that would break one of `properties` when added to the edges
/// kept before it, as a repeated edge does in a simple graph.
pub(crate) fn legal_edges(
    draft: impl Iterator<Item = Ends>,
    vertices: usize,
    properties: GraphProperties,
) -> Vec<Mended> {
    let mut graph = Growing::new(GraphShape { vertices, edges: draft.size_hint().0, properties });
    let exists = |vertex| (1..=vertices).contains(&vertex);
    let mut kept: Vec<Mended> = (draft.enumerate())
        .map(|(index, (u, v))| (if properties.ordered && u > v { (v, u) } else { (u, v) }, index))
        .filter(|&((u, v), _)| exists(u) && exists(v) && graph.add(u, v).is_ok())
        .map(|(ends, index)| (ends, Some(index)))
        .collect();
    if let Some(ranks) = required_ranks(&kept, vertices, properties) {
        kept.retain(|&((u, v), _)| ranks[u] < ranks[v]);
    }
    kept
}

fn required_ranks(
    edges: &[Mended],
    vertices: usize,
    properties: GraphProperties,
) -> Option<Vec<usize>> {
    properties.needs_topological_order().then(|| topological_ranks(vertices, &ends(edges)))
}

fn ends(edges: &[Mended]) -> Vec<Ends> {
    edges.iter().map(|&(ends, _)| ends).collect()
}

/// A graph that is close to `draft`, with the size and properties in `shape`. Some graph must have
/// those. A legal draft comes back unchanged. If the graph must be connected, each stray part is
/// joined to vertex 1. Further missing edges are taken in the order of [`GraphProperties::pairs`].
pub(crate) fn mend(draft: impl Iterator<Item = Ends>, shape: GraphShape) -> Vec<Mended> {
    let GraphShape { vertices, edges, properties } = shape;
    let mut kept = legal_edges(draft, vertices, properties);
    let mut loose = Vec::new();
    if properties.connected && vertices > 0 {
        let mut components = Components::new(vertices);
        let mut spare = vertices - 1..edges;
        kept.retain(|&((u, v), _)| components.join(u, v) || spare.next().is_some());
        loose.extend((2..=vertices).filter(|&vertex| components.join(1, vertex)));
    }
    kept.truncate(edges);
    if kept.len() < edges {
        let ranks = required_ranks(&kept, vertices, properties);
        let downhill = |(u, v): Ends| ranks.as_ref().is_some_and(|ranks| ranks[u] > ranks[v]);
        let mut graph = Growing::new(shape);
        kept.retain(|&((u, v), _)| graph.add(u, v).is_ok());
        let added = (loose.into_iter().map(|vertex| (1, vertex)))
            .chain(properties.pairs(vertices).cycle())
            .map(|(u, v)| if downhill((u, v)) { (v, u) } else { (u, v) })
            .filter(|&(u, v)| graph.add(u, v).is_ok())
            .take(edges - kept.len());
        kept.extend(added.map(|ends| (ends, None)));
    }
    kept
}

/// The parents of a rooted tree that is close to `draft`.
pub(crate) fn mend_parents(draft: &[Int], vertices: usize, ordered: bool) -> Vec<Int> {
    if ordered {
        let parent = |index: usize| draft.get(index).map_or(1, |&x| x.clamp(1, index as Int + 1));
        return (0..vertices - 1).map(parent).collect();
    }
    parents_of(&ends(&mend(edges_of(draft).into_iter(), GraphShape::tree(vertices))))
}
