//! A sum that has no Grundy value, played as one position: a move in any part is a move of the
//! whole.

use boyi_game::Turn;
use smallvec::SmallVec;

use crate::budget::move_cost;
use crate::graph::builder::GraphBuilder;
use crate::graph::{Destination, Node};
use crate::numbering::Numbering;
use crate::{Convention, Keyed, Meter, Moves, Progress, Sink};

/// The parts of a sum, in order.
pub(crate) type Nodes = SmallVec<[Node; 4]>;

fn heap_bytes(nodes: &Nodes) -> usize {
    if nodes.spilled() { nodes.capacity() * size_of::<Node>() } else { 0 }
}

/// The parts and the sums that have been met.
pub(crate) struct Sums<P> {
    parts: GraphBuilder<P>,
    numbering: Numbering<Nodes>,
}

impl<P: Clone> Sums<P> {
    pub(crate) fn new(convention: Convention) -> Self {
        Self { parts: GraphBuilder::new(convention), numbering: Numbering::default() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.parts.bytes() + self.numbering.bytes()
    }
}

/// The game `moves`, with a whole sum of its parts as one position. A move that splits a part only
/// makes the sum longer, so solvers that cannot handle splits can solve this game.
pub(crate) struct Summed<'a, M: Moves> {
    pub(crate) moves: &'a mut M,
    pub(crate) sums: &'a mut Sums<M::Position>,
}

impl<M: Moves> Summed<'_, M> {
    /// The sum of `parts`, as one position. `other_bytes` is the memory that the caller holds,
    /// which counts against the budget too.
    pub(crate) fn sum_of(
        &mut self,
        parts: &[Keyed<M::Position>],
        other_bytes: usize,
        meter: &mut Meter,
    ) -> Result<Keyed<Nodes>, M::Error> {
        let nodes = parts.iter().map(|part| self.sums.parts.node(self.moves, part.clone(), meter));
        let nodes = nodes.collect::<Result<Nodes, _>>()?;
        self.normalised(nodes, other_bytes, meter)
    }

    fn expand(
        &mut self,
        at: (Node, Turn),
        others: usize,
        meter: &mut Meter,
    ) -> Result<(), M::Error> {
        self.sums.parts.expand(self.moves, at, others + self.sums.numbering.bytes(), meter)
    }

    /// Sorts the parts, and drops those in which neither player can ever do anything.
    fn normalised(
        &mut self,
        mut nodes: Nodes,
        other_bytes: usize,
        meter: &mut Meter,
    ) -> Result<Keyed<Nodes>, M::Error> {
        const TURNS: [Turn; 2] = [Turn::First, Turn::Second];
        // A lone part is left as it is. Only one player may ever face it, so the other's moves
        // there must not be listed.
        if nodes.len() > 1 {
            for at in nodes.iter().flat_map(|&node| TURNS.map(|turn| (node, turn))) {
                self.expand(at, other_bytes, meter)?;
            }
            let graph = &self.sums.parts.graph;
            let matters = |node, turn| {
                graph.edges(node, turn).len() > 0 || graph.ending(node, turn).is_some()
            };
            nodes.retain(|node| TURNS.into_iter().any(|turn| matters(*node, turn)));
            nodes.sort_unstable();
        }
        let key = match nodes[..] {
            [node] => node.into(),
            _ => self.sums.numbering.key(&nodes, heap_bytes(&nodes)),
        };
        Ok(Keyed { key, position: nodes })
    }
}

impl<M: Moves> Moves for Summed<'_, M> {
    type Position = Nodes;
    type Error = M::Error;

    fn convention(&self) -> Convention {
        self.moves.convention()
    }

    /// The high 32 bits of `tried` are the index of a part, and the low 32 count the moves tried in
    /// it.
    fn resume(
        &mut self,
        at: &Keyed<Nodes>,
        turn: Turn,
        tried: &mut u64,
        sink: &mut impl Sink<Nodes>,
        meter: &mut Meter,
    ) -> Result<Progress, M::Error> {
        let (nodes, other_bytes) = (&at.position, sink.bytes());
        if *tried == 0 {
            nodes.iter().try_for_each(|&node| self.expand((node, turn), other_bytes, meter))?;
            let endings = nodes.iter().filter_map(|&node| self.sums.parts.graph.ending(node, turn));
            // Where several parts say that the game is over, the player to move takes the best.
            if let Some(ending) = endings.max_by_key(|ending| ending.worth(turn)) {
                return Ok(Progress::Over(ending));
            }
        }
        loop {
            let (part, skipped) = ((*tried >> 32) as usize, *tried as u32 as usize);
            let Some(&node) = nodes.get(part) else { return Ok(Progress::Done) };
            let is_repeat = part > 0 && nodes[part - 1] == node;
            let edge = self.sums.parts.graph.edges_from(node, turn, skipped).next();
            let Some(edge) = edge.filter(|_| !is_repeat) else {
                *tried = (part as u64 + 1) << 32;
                continue;
            };
            let cost = 2 * move_cost(heap_bytes(nodes));
            meter.spend(cost, || sink.bytes() + self.sums.bytes())?;
            let flow = match &edge.target {
                Destination::End(ending) => sink.end(*ending, edge.gain.into()),
                Destination::Parts(became) => {
                    let mut next = Nodes::from_slice(&nodes[..part]);
                    next.extend_from_slice(became);
                    next.extend_from_slice(&nodes[part + 1..]);
                    sink.to(self.normalised(next, other_bytes, meter)?, edge.perks())
                }
            };
            if let Some(progress) = flow.count(tried) {
                return Ok(progress);
            }
        }
    }

    fn close_all(&mut self) {
        self.moves.close_all();
    }

    fn heap_bytes(&self, nodes: &Nodes) -> usize {
        heap_bytes(nodes)
    }
}
