//! Building and mending trees. Vertices are numbered from 1.

/// Which vertices the edges so far have joined.
pub(crate) struct Components {
    leader: Vec<usize>,
}

impl Components {
    pub(crate) fn new(vertices: usize) -> Self {
        Self { leader: (0..=vertices).collect() }
    }

    /// Adds an edge, unless it would close a cycle.
    pub(crate) fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.leader[u] = v;
        u != v
    }

    fn find(&mut self, mut vertex: usize) -> usize {
        while self.leader[vertex] != vertex {
            self.leader[vertex] = self.leader[self.leader[vertex]];
            vertex = self.leader[vertex];
        }
        vertex
    }
}

/// A tree that keeps as many of `edges` as it can, and hangs what is left from vertex 1.
pub(crate) fn mend(edges: &[(usize, usize)], vertices: usize) -> Vec<(usize, usize)> {
    let mut components = Components::new(vertices);
    let exists = |vertex| (1..=vertices).contains(&vertex);
    (edges.iter().copied())
        .chain((2..=vertices).map(|vertex| (1, vertex)))
        .filter(|&(u, v)| exists(u) && exists(v) && components.join(u, v))
        .collect()
}

/// The tree with this Prüfer code. Each labelled tree has exactly one.
pub(crate) fn from_pruefer(code: &[usize], vertices: usize) -> Vec<(usize, usize)> {
    let mut degree = vec![1; vertices + 1];
    code.iter().for_each(|&vertex| degree[vertex] += 1);
    let mut leaves: std::collections::BTreeSet<_> =
        (1..=vertices).filter(|&v| degree[v] == 1).collect();
    let mut edges = Vec::new();
    for &parent in code {
        edges.extend(leaves.pop_first().map(|leaf| (leaf.min(parent), leaf.max(parent))));
        degree[parent] -= 1;
        if degree[parent] == 1 {
            leaves.insert(parent);
        }
    }
    edges.extend(leaves.pop_first().zip(leaves.pop_first()));
    edges.sort_unstable();
    edges
}
