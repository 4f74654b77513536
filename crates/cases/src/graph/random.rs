//! Random legal graphs, in shapes that often expose bugs in programs, such as paths and stars.
//!
//! A graph is built on vertices 0 and up: first a tree, then further edges of one style. Where it
//! must have no cycle, every edge leads to a greater vertex. Only then is it labelled and shuffled.

use super::tree::parents_of;
use super::{EdgeSet, Ends, GraphProperties, GraphShape};
use crate::{Dice, Int};

/// How many random pairs of vertices are drawn, at most, per edge of the graph. If too many draws
/// were illegal, the remaining edges are the first unused ones of [`GraphProperties::pairs`].
const DRAWS_PER_EDGE: usize = 4;

/// The edges of a random graph with the size and properties in `shape`. Some graph must have those.
pub(crate) fn random_graph(dice: &mut Dice, shape: GraphShape) -> Vec<Ends> {
    let GraphShape { vertices, edges, properties } = shape;
    if edges == 0 {
        return Vec::new();
    }
    let mut graph = GraphSketch { shape, edges: Vec::with_capacity(edges), seen: shape.edge_set() };
    if properties.connected || properties.is_forest() || dice.one_in(2) {
        graph.add_forest(dice);
    }
    let most = properties.most_edges(vertices as Int);
    if !graph.is_full() && edges as Int > most - most / 4 {
        graph.add_most_pairs(dice, most as usize);
    } else if !graph.is_full() {
        graph.add_further_edges(dice);
    }
    let mut free = properties.pairs(vertices).cycle();
    while !graph.is_full() {
        let (u, v) = free.next().expect("a graph with edges has a pair of vertices");
        graph.add(u - 1, v - 1);
    }
    disguise(dice, graph.edges, vertices, properties)
}

/// The parents of vertices 2 and up in a random tree with root 1.
pub(crate) fn random_parents(dice: &mut Dice, vertices: usize, ordered: bool) -> Vec<Int> {
    if ordered {
        plain_tree(dice, vertices).into_iter().map(|(parent, _)| parent as Int + 1).collect()
    } else {
        parents_of(&random_graph(dice, GraphShape::tree(vertices)))
    }
}

#[derive(Clone, Copy)]
enum TreeStyle {
    Path,
    Star,
    Binary,
    /// Each vertex hangs from one of the last few.
    Deep,
    /// A path, with a leaf or several at each vertex.
    Caterpillar,
    /// A path that ends in a star.
    Broom,
    /// Paths of equal length from one centre.
    Spider,
    Uniform,
}

/// A random tree on vertices 0 and up, as edges `(parent, child)` for child 1, 2, 3 and so on. Each
/// parent is less than its child.
fn plain_tree(dice: &mut Dice, vertices: usize) -> Vec<Ends> {
    use TreeStyle::*;
    // Only `Uniform` can give every tree, so it is chosen often. That matters most for small trees.
    let style = if dice.one_in(3) {
        Uniform
    } else {
        dice.pick(&[Path, Path, Star, Binary, Deep, Caterpillar, Broom, Spider])
    };
    let half = vertices.div_ceil(2);
    let legs = 1 + dice.any_magnitude(1, vertices.isqrt() as Int) as usize;
    let parent = |child: usize| match style {
        Path => child - 1,
        Star => 0,
        Binary => (child - 1) / 2,
        Deep => child - 1 - dice.below(child.min(3)),
        Caterpillar | Broom if child < half => child - 1,
        Caterpillar if legs == 2 => child - half,
        Caterpillar => dice.below(half),
        Broom => half - 1,
        Spider => child.saturating_sub(legs),
        Uniform => dice.below(child),
    };
    (1..vertices).map(parent).zip(1..).collect()
}

#[derive(Clone, Copy)]
enum EdgeStyle {
    Uniform,
    /// Edges join vertices with nearby numbers, so they add no shortcut across a long path.
    Near,
    /// All edges lie among as few vertices as possible.
    Clique,
    /// Each edge joins one of the first few vertices to any vertex.
    Hubs,
    Bipartite,
    /// The vertices form layers, and edges lead from each to the next. That makes very many paths.
    Layers,
}

struct GraphSketch {
    shape: GraphShape,
    edges: Vec<Ends>,
    seen: EdgeSet,
}

impl GraphSketch {
    fn is_full(&self) -> bool {
        self.edges.len() == self.shape.edges
    }

    /// Adds the edge if it is legal and there is room.
    fn add(&mut self, u: usize, v: usize) {
        let properties = self.shape.properties;
        let ends = if properties.has_two_way_edges() { (u, v) } else { (u.min(v), u.max(v)) };
        let may_repeat = !properties.simple || properties.is_forest();
        if !self.is_full()
            && (u != v || properties.allows_loops())
            && (may_repeat || self.seen.insert(ends))
        {
            self.edges.push(ends);
        }
    }

    /// Adds a spanning tree. With too few edges for that, it is a smaller tree or parts of one.
    fn add_forest(&mut self, dice: &mut Dice) {
        let GraphShape { vertices, edges, properties } = self.shape;
        let size = if dice.one_in(2) { vertices } else { vertices.min(edges + 1) };
        let mut tree = plain_tree(dice, size);
        if tree.len() > edges {
            dice.shuffle(&mut tree);
        }
        let mut places: Vec<usize> = (0..size).collect();
        // Sometimes mix the directions, so that not every edge leads away from the root.
        let is_mixed = properties.directed && dice.one_in(3);
        if is_mixed {
            dice.shuffle(&mut places);
        }
        for (parent, child) in tree {
            let (u, v) = (places[parent], places[child]);
            if is_mixed && u > v { self.add(v, u) } else { self.add(u, v) }
        }
    }

    /// Fills a graph that is nearly complete, where most random pairs would be repeats.
    fn add_most_pairs(&mut self, dice: &mut Dice, most: usize) {
        let GraphShape { vertices, edges, properties } = self.shape;
        for (left, (u, v)) in (1..=most).rev().zip(properties.pairs(vertices)) {
            if dice.below(left) < edges - self.edges.len() {
                self.add(u - 1, v - 1);
            }
        }
    }

    fn add_further_edges(&mut self, dice: &mut Dice) {
        use EdgeStyle::*;
        let GraphShape { vertices, edges, properties } = self.shape;
        let style = dice.pick(&[Uniform, Uniform, Uniform, Near, Clique, Hubs, Bipartite, Layers]);
        let degree = (2 * edges / vertices + 1).min(vertices);
        let clique = ((2 * edges).isqrt() + 2).min(vertices);
        let repeat_odds = dice.pick(&[2, 8, edges + 1]);
        if dice.one_in(4) {
            // If the tree added earlier is a path, this edge closes a cycle through every vertex.
            self.add(vertices - 1, 0);
        }
        for _ in 0..DRAWS_PER_EDGE * edges {
            if self.is_full() {
                break;
            }
            let u = dice.below(vertices);
            let (u, v) = match style {
                _ if !properties.simple && dice.one_in(repeat_odds) => {
                    if self.edges.is_empty() || dice.one_in(3) {
                        (u, u)
                    } else {
                        dice.pick(&self.edges)
                    }
                }
                Uniform => (u, dice.below(vertices)),
                Near => (u, (u + 1 + dice.below(degree)).min(vertices - 1)),
                Clique => (dice.below(clique), dice.below(clique)),
                Hubs => (dice.below(degree), u),
                Bipartite => (u, ((dice.below(vertices) & !1) + 1 - u % 2).min(vertices - 1)),
                Layers => (u, ((u / degree + 1) * degree + dice.below(degree)).min(vertices - 1)),
            };
            self.add(u, v);
        }
    }
}

/// Numbers the vertices from 1. It often also permutes the labels, reverses edges and shuffles
/// their order, so that a program cannot rely on the order in which the graph was built.
fn disguise(
    dice: &mut Dice,
    mut edges: Vec<Ends>,
    vertices: usize,
    properties: GraphProperties,
) -> Vec<Ends> {
    let mut labels: Vec<usize> = (1..=vertices).collect();
    match dice.below(6) {
        0 | 1 => {}
        2 => labels.reverse(),
        // Keep the root as vertex 1, since many problems start play there.
        3 => dice.shuffle(&mut labels[1..]),
        _ => dice.shuffle(&mut labels),
    }
    let all_reversed = dice.one_in(4);
    let some_reversed = !properties.directed && dice.one_in(2);
    for edge in &mut edges {
        let (u, v) = (labels[edge.0], labels[edge.1]);
        let reversed = if properties.ordered {
            u > v
        } else {
            all_reversed != (some_reversed && dice.one_in(2))
        };
        *edge = if reversed { (v, u) } else { (u, v) };
    }
    match dice.below(6) {
        0 | 1 => {}
        2 => edges.reverse(),
        _ => dice.shuffle(&mut edges),
    }
    edges
}
