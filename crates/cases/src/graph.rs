//! The properties that a format can require of a graph, such as being connected, and the checks for
//! them. Vertices are numbered from 1.

pub(crate) mod contract;
pub(crate) mod mend;
pub(crate) mod random;
pub(crate) mod tree;

use hashbrown::HashSet;

use crate::Int;

/// The two vertices of an edge.
pub(crate) type Ends = (usize, usize);

/// What the graphs of one field have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphProperties {
    /// An edge `u v` leads from `u` to `v` only.
    pub directed: bool,
    /// There is no cycle; in a directed graph, no directed one.
    pub acyclic: bool,
    /// There is one component, whatever the directions.
    pub connected: bool,
    /// There is no loop and no repeated edge.
    pub simple: bool,
    /// `u < v` in every edge.
    pub ordered: bool,
}

impl GraphProperties {
    pub(crate) const SIMPLE: Self =
        Self { directed: false, acyclic: false, connected: false, simple: true, ordered: false };

    pub(crate) fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether the graphs are trees.
    pub fn is_tree(self) -> bool {
        self.is_forest() && self.connected
    }

    pub(crate) fn allows_loops(self) -> bool {
        !self.simple && !self.ordered && !self.acyclic
    }

    /// Whether `u v` and `v u` can both occur, as different edges.
    pub(crate) fn has_two_way_edges(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// Whether cycles must be ruled out by a topological sort, and cannot be seen one edge at a
    /// time.
    pub(crate) fn needs_topological_order(self) -> bool {
        self.directed && self.acyclic && !self.ordered
    }

    pub(crate) fn fewest_edges(self, vertices: Int) -> Int {
        if self.connected { (vertices - 1).max(0) } else { 0 }
    }

    pub(crate) fn most_edges(self, vertices: Int) -> Int {
        let two_way = vertices.saturating_mul(vertices - 1);
        match vertices {
            ..=0 => 0,
            1 if !self.allows_loops() => 0,
            _ if self.is_forest() => vertices - 1,
            _ if !self.simple => Int::MAX,
            _ if self.has_two_way_edges() => two_way,
            _ => two_way / 2,
        }
    }

    /// Every possible edge, once: those at vertex 1, the rest with `u < v`, loops, and last those
    /// with `u > v`. So the first `vertices - 1` edges connect the graph, and no directed cycle
    /// appears until all edges with `u < v` are used.
    pub(crate) fn pairs(self, vertices: usize) -> impl Iterator<Item = Ends> + Clone {
        let upward = (1..=vertices).flat_map(move |u| (u + 1..=vertices).map(move |v| (u, v)));
        let loops = (1..=if self.allows_loops() { vertices } else { 0 }).map(|v| (v, v));
        let downward = if self.directed && !self.ordered { usize::MAX } else { 0 };
        upward.clone().chain(loops).chain(upward.map(|(u, v)| (v, u)).take(downward))
    }

    /// How many [`pairs`](Self::pairs) there are.
    pub(crate) fn pair_count(self, vertices: usize) -> u128 {
        let n = vertices as u128;
        let directions = if self.directed && !self.ordered { 2 } else { 1 };
        n * n.saturating_sub(1) / 2 * directions + if self.allows_loops() { n } else { 0 }
    }
}

/// The properties and the size of one graph.
#[derive(Clone, Copy)]
pub(crate) struct GraphShape {
    pub(crate) vertices: usize,
    pub(crate) edges: usize,
    pub(crate) properties: GraphProperties,
}

impl GraphShape {
    pub(crate) fn tree(vertices: usize) -> Self {
        let properties =
            GraphProperties { acyclic: true, connected: true, ..GraphProperties::SIMPLE };
        Self { vertices, edges: vertices - 1, properties }
    }

    /// An empty set for detecting repeated edges. It reserves no memory if it will not be used: a
    /// multigraph allows repeats, and in a forest a repeat is caught as a cycle.
    pub(crate) fn edge_set(self) -> EdgeSet {
        let may_meet_repeats = self.properties.simple && !self.properties.is_forest();
        EdgeSet::with_capacity(if may_meet_repeats { self.edges } else { 0 })
    }

    /// Whether any graph has these properties and these numbers of vertices and edges.
    pub(crate) fn exists(self) -> bool {
        let (properties, vertices) = (self.properties, self.vertices as Int);
        (properties.fewest_edges(vertices)..=properties.most_edges(vertices))
            .contains(&(self.edges as Int))
    }
}

/// A union-find structure: the connected components of the edges added so far.
pub(crate) struct Components {
    leader: Vec<usize>,
    count: usize,
}

impl Components {
    pub(crate) fn new(vertices: usize) -> Self {
        Self { leader: (0..=vertices).collect(), count: vertices }
    }

    /// Adds an edge. Returns whether it joined two components.
    pub(crate) fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.leader[u] = v;
        self.count -= usize::from(u != v);
        u != v
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The least vertex that is not connected to vertex 1.
    pub(crate) fn first_apart(&mut self) -> Option<usize> {
        (2..self.leader.len()).find(|&vertex| self.find(vertex) != self.find(1))
    }

    fn find(&mut self, mut vertex: usize) -> usize {
        while self.leader[vertex] != vertex {
            self.leader[vertex] = self.leader[self.leader[vertex]];
            vertex = self.leader[vertex];
        }
        vertex
    }
}

/// The property that an edge breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breach {
    Order,
    Cycle,
    Loop,
    Repeat,
}

/// A set of edges, each packed into 64 bits so that more of a large graph stays in the cache. No
/// case has room for 2^32 vertices.
pub(crate) struct EdgeSet(HashSet<(u32, u32)>);

impl EdgeSet {
    pub(crate) fn with_capacity(edges: usize) -> Self {
        Self(HashSet::with_capacity(edges))
    }

    /// Returns whether the edge is new.
    pub(crate) fn insert(&mut self, (u, v): Ends) -> bool {
        self.0.insert((u as u32, v as u32))
    }
}

/// A graph that checks each edge as it is added. Two checks are left to the caller: directed
/// cycles, with [`topological_ranks`], and connectedness, with `components`.
pub(crate) struct Growing {
    properties: GraphProperties,
    seen: EdgeSet,
    pub(crate) components: Components,
}

impl Growing {
    /// A graph with no edges yet, and with memory reserved for `shape.edges` of them.
    pub(crate) fn new(shape: GraphShape) -> Self {
        let GraphShape { vertices, properties, .. } = shape;
        Self { properties, seen: shape.edge_set(), components: Components::new(vertices) }
    }

    /// Adds an edge, unless it breaks a property.
    pub(crate) fn add(&mut self, u: usize, v: usize) -> Result<(), Breach> {
        let properties = self.properties;
        if properties.ordered && u >= v {
            return Err(Breach::Order);
        }
        if properties.is_forest() {
            return if self.components.join(u, v) { Ok(()) } else { Err(Breach::Cycle) };
        }
        if u == v && !properties.allows_loops() {
            return Err(if properties.simple { Breach::Loop } else { Breach::Cycle });
        }
        let key = if properties.directed { (u, v) } else { (u.min(v), u.max(v)) };
        if properties.simple && !self.seen.insert(key) {
            return Err(Breach::Repeat);
        }
        if properties.connected {
            self.components.join(u, v);
        }
        Ok(())
    }
}

/// For each vertex, the vertices that its edges lead to.
pub(crate) struct Successors {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Successors {
    pub(crate) fn new(vertices: usize, edges: impl Iterator<Item = Ends> + Clone) -> Self {
        let mut starts = vec![0; vertices + 2];
        edges.clone().for_each(|(u, _)| starts[u] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut targets = vec![0; starts[vertices]];
        for (u, v) in edges {
            starts[u] -= 1;
            targets[starts[u]] = v;
        }
        Self { starts, targets }
    }

    pub(crate) fn undirected(vertices: usize, edges: &[Ends]) -> Self {
        Self::new(vertices, edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]))
    }

    pub(crate) fn of(&self, vertex: usize) -> &[usize] {
        &self.targets[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

/// The index of each vertex in a topological order. When a cycle blocks the sort, the least vertex
/// not yet placed goes next. So a graph has a cycle exactly if some edge `u v` has
/// `ranks[u] >= ranks[v]`.
pub(crate) fn topological_ranks(vertices: usize, edges: &[Ends]) -> Vec<usize> {
    let successors = Successors::new(vertices, edges.iter().copied());
    let mut waiting = vec![0_usize; vertices + 1];
    edges.iter().for_each(|&(_, v)| waiting[v] += 1);
    let mut order: Vec<usize> = (1..=vertices).filter(|&v| waiting[v] == 0).collect();
    let mut ranks = vec![0; vertices + 1];
    let mut unplaced = 1..=vertices;
    for rank in 0..vertices {
        if rank == order.len() {
            let on_hold = unplaced.find(|&v| waiting[v] > 0).expect("a vertex is left");
            waiting[on_hold] = 0;
            order.push(on_hold);
        }
        ranks[order[rank]] = rank;
        for &next in successors.of(order[rank]) {
            if waiting[next] == 1 {
                order.push(next);
            }
            waiting[next] = waiting[next].saturating_sub(1);
        }
    }
    ranks
}

pub(crate) fn has_directed_cycle(vertices: usize, edges: &[Ends]) -> bool {
    let ranks = topological_ranks(vertices, edges);
    edges.iter().any(|&(u, v)| ranks[u] >= ranks[v])
}
