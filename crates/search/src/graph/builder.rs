//! Fills a graph with the moves of a game, one node at a time, for the solvers that must see a move
//! more than once.

use boyi_game::{Ending, Turn};

use super::{Destination, Edge, Graph, Node, SPECIAL};
use crate::table::Codes;
use crate::{Convention, Flow, Key, Keyed, Meter, Moves, Perks, SearchError, Sink};

pub(crate) struct GraphBuilder<P> {
    pub(crate) graph: Graph,
    /// For each key, its node plus one. 0 means that it has none yet.
    numbers: Codes<32>,
    positions: Vec<Keyed<P>>,
    heap_bytes: usize,
    recorder: Recorder<P>,
    /// The node of each position in `recorder.parts`, in the same order.
    nodes: Vec<Node>,
}

/// Collects the moves of one position. They are packed as in a [`Graph`], but their targets are
/// indices into `parts`, because those positions have no nodes yet.
struct Recorder<P> {
    edges: Vec<u32>,
    special: Vec<Edge>,
    parts: Vec<Keyed<P>>,
    /// For the memory budget: `other_bytes` is held outside the recorder, and each of `parts` is
    /// assumed to own `part_bytes` on the heap.
    other_bytes: usize,
    part_bytes: usize,
}

impl<P> Recorder<P> {
    #[inline]
    fn record(&mut self, target: Destination, perks: Perks) -> Flow {
        let gain =
            perks.gain.try_into().expect("only games in Rust have wider points, and no sums");
        self.edges.push(SPECIAL | self.special.len() as u32);
        self.special.push(Edge { target, gain, again: perks.again });
        Flow::Go
    }
}

impl<P: Clone> Sink<P> for Recorder<P> {
    #[inline]
    fn to(&mut self, next: Keyed<P>, perks: Perks) -> Flow {
        let index = self.parts.len() as Node;
        self.parts.push(next);
        if perks != Perks::default() {
            return self.record(Destination::Parts([index][..].into()), perks);
        }
        self.edges.push(index);
        Flow::Go
    }

    fn split(&mut self, parts: &[Keyed<P>], perks: Perks) -> Flow {
        let first = self.parts.len() as Node;
        self.parts.extend_from_slice(parts);
        self.record(Destination::Parts((first..self.parts.len() as Node).collect()), perks)
    }

    fn end(&mut self, ending: Ending, gain: i128) -> Flow {
        self.record(Destination::End(ending), Perks { gain, again: false });
        // After a move that wins at once, the other moves cannot matter, even in a sum.
        if ending == Ending::Win { Flow::Enough } else { Flow::Go }
    }

    fn bytes(&self) -> usize {
        let parts = self.parts.len() * (size_of::<Keyed<P>>() + self.part_bytes);
        self.other_bytes + size_of_val(&self.edges[..]) + size_of_val(&self.special[..]) + parts
    }
}

impl<P: Clone> GraphBuilder<P> {
    pub(crate) fn new(convention: Convention) -> Self {
        Self {
            graph: Graph::with_convention(convention),
            numbers: Codes::default(),
            positions: Vec::new(),
            heap_bytes: 0,
            nodes: Vec::new(),
            recorder: Recorder {
                edges: Vec::new(),
                special: Vec::new(),
                parts: Vec::new(),
                other_bytes: 0,
                part_bytes: 0,
            },
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.graph.bytes()
            + self.numbers.bytes()
            + size_of_val(&self.positions[..])
            + self.heap_bytes
    }

    /// The node of a position. A position that has not been seen before gets the next free node.
    #[inline(always)]
    pub(crate) fn node(
        &mut self,
        moves: &impl Moves<Position = P>,
        at: Keyed<P>,
        meter: &Meter,
    ) -> Result<Node, SearchError> {
        if let Some(node) = self.numbers.get(at.key).checked_sub(1) {
            return Ok(node as Node);
        }
        if self.positions.len() == SPECIAL as usize / 2 {
            return Err(SearchError::OutOfMemory);
        }
        self.numbers.set(at.key, self.positions.len() as u64 + 1, meter)?;
        self.heap_bytes += moves.heap_bytes(&at.position);
        self.positions.push(at);
        Ok(self.positions.len() as Node - 1)
    }

    /// Adds the moves of `turn` at `node` to the graph, unless it has them. `other_bytes` is the
    /// memory that the caller holds, which counts against the budget too.
    pub(crate) fn expand<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        (node, turn): (Node, Turn),
        other_bytes: usize,
        meter: &mut Meter,
    ) -> Result<(), M::Error> {
        if self.graph.is_known(node, turn) {
            return Ok(());
        }
        self.recorder.other_bytes = other_bytes + self.bytes();
        let (at, recorder) = (&self.positions[node as usize], &mut self.recorder);
        recorder.part_bytes = moves.heap_bytes(&at.position);
        recorder.edges.clear();
        recorder.special.clear();
        recorder.parts.clear();
        if let Some(ending) = moves.list(at, turn, recorder, meter)? {
            self.graph.set_over(node, turn, ending);
            return Ok(());
        }
        let mut parts = std::mem::take(&mut self.recorder.parts);
        self.nodes.clear();
        for part in parts.drain(..) {
            let node = self.node(moves, part, meter)?;
            self.nodes.push(node);
        }
        self.recorder.parts = parts;
        let Self { graph, recorder, nodes, .. } = self;
        let first = graph.edges.len();
        for &packed in &recorder.edges {
            match packed.checked_sub(SPECIAL) {
                None => graph.edges.push(nodes[packed as usize]),
                Some(index) => {
                    graph.push(recorder.special[index as usize].map(|&part| nodes[part as usize]));
                }
            }
        }
        Ok(graph.set_pushed(node, turn, first)?)
    }

    #[inline]
    pub(crate) fn key(&self, node: Node) -> Key {
        self.positions[node as usize].key
    }
}
