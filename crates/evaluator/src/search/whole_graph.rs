//! Every position that play can reach, with all its moves, for the graph solver.

use std::collections::VecDeque;

use boyi_search::SearchError;
use boyi_search::graph::{Edge, Graph, GraphSolver, Node, State, Turn};
use smallvec::SmallVec;

use super::listing::{self, Leads, Recorder};
use super::{Context, Game};
use crate::key::Key;
use crate::key_map::{ABSENT, KeyMap};
use crate::keys::Keys;
use crate::runtime::heap::Heap;
use crate::runtime::value::Value;
use crate::stop::Result;

/// Who may be to move at a node: a bit for each player, and one for being a part of a sum, where
/// either may be, and so at all that follows it.
type Lane = u8;
const IN_SUM: Lane = 4;

pub(crate) struct WholeGraph {
    pub(crate) graph: Graph,
    pub(crate) solver: GraphSolver,
    /// One more than the node of each key.
    numbers: KeyMap,
    /// The key of each node, and the lanes in which it has been queued.
    nodes: Vec<(Key, Lane)>,
    waiting: VecDeque<(Node, Turn, Lane)>,
    is_sided: bool,
    /// The moves of the node being expanded, and the lane of what they lead to.
    edges: Vec<Edge>,
    onward: Lane,
}

impl WholeGraph {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            graph: Graph::new(game.play, game.is_sided),
            solver: GraphSolver::default(),
            numbers: KeyMap::new(false),
            nodes: Vec::new(),
            waiting: VecDeque::new(),
            is_sided: game.is_sided,
            edges: Vec::new(),
            onward: 0,
        }
    }

    #[inline]
    fn node(
        &mut self,
        heap: &mut Heap,
        keys: &mut Keys,
        position: Value,
        lane: Lane,
    ) -> Result<Node> {
        let key = keys.of_position(heap, position)?;
        heap.charge(4 + self.numbers.cost() as usize);
        let mut number = self.numbers.get(keys.probe(key));
        if number == ABSENT {
            number =
                i32::try_from(self.nodes.len() + 1).map_err(|_| SearchError::OutOfMemory)?.into();
            self.nodes.push((self.numbers.insert(keys.probe(key), number, heap)?, 0));
        } else if !self.is_sided {
            return Ok(number as Node - 1);
        }
        let node = number as Node - 1;
        let (lane, queued) =
            (if self.is_sided { lane } else { 1 }, &mut self.nodes[node as usize].1);
        if *queued & (lane | IN_SUM) == 0 {
            *queued |= lane;
            match lane {
                IN_SUM => {
                    self.waiting.extend([Turn::First, Turn::Second].map(|turn| (node, turn, lane)))
                }
                1 => self.waiting.push_back((node, Turn::First, 2)),
                _ => self.waiting.push_back((node, Turn::Second, 1)),
            }
        }
        Ok(node)
    }

    /// The state of `parts`, once all that it can reach is in the graph. After a stop the graph is
    /// incomplete, and must be dropped.
    pub(crate) fn explore(
        &mut self,
        context: &mut Context,
        parts: &[Value],
        turn: Turn,
    ) -> Result<State> {
        let machine = &mut *context.machine;
        let lane = if parts.len() == 1 { 1 << turn as u8 } else { IN_SUM };
        let nodes =
            parts.iter().map(|&part| self.node(&mut machine.heap, &mut machine.keys, part, lane));
        let state = State::new(&nodes.collect::<Result<Vec<_>>>()?, turn);
        let floor = machine.heap.top();
        while let Some((node, turn, onward)) = self.waiting.pop_front() {
            let machine = &mut *context.machine;
            let key = self.nodes[node as usize].0;
            let position = machine.keys.value_of(&mut machine.heap, key, &self.numbers)?;
            self.onward = onward;
            let listed = listing::list(context, position, turn, self);
            match listed.inspect_err(|_| context.stopped_at(key, &self.numbers))? {
                Some(ending) => self.graph.set_over(node, turn, ending),
                None => self.graph.set_moves(node, turn, self.edges.drain(..)),
            }
            context.machine.heap.release(floor);
        }
        Ok(state)
    }
}

impl Recorder for WholeGraph {
    #[inline]
    fn record(&mut self, heap: &mut Heap, keys: &mut Keys, gain: i64, leads: Leads) -> Result<()> {
        let edge = match leads {
            Leads::End(ending) => Edge::end(ending),
            Leads::To(position) => Edge::to(&[self.node(heap, keys, position, self.onward)?]),
            Leads::Parts(parts) => {
                let nodes = parts.iter().map(|&part| self.node(heap, keys, part, IN_SUM));
                Edge::to(&nodes.collect::<Result<SmallVec<[Node; 4]>>>()?)
            }
        };
        self.edges.push(edge.gaining(gain));
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.graph.bytes()
            + self.solver.bytes()
            + self.numbers.bytes()
            + size_of_val(&self.nodes[..])
            + self.waiting.capacity() * size_of::<(Node, Turn, Lane)>()
            + self.edges.capacity() * size_of::<Edge>()
    }
}
