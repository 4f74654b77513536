//! The moves of a game, stored.
//!
//! A node is one independent part of a position. A move may split it, give points, keep the turn or
//! end the whole game, and the two players may have different moves. A graph is filled by a builder
//! from any [`Moves`], or from outside; it is a [`Moves`] itself, whose keys are its nodes.

pub(crate) mod builder;

use boyi_game::{Ending, Play, Turn};
use smallvec::SmallVec;

use crate::{Convention, Flow, Keyed, Meter, Moves, Perks, Progress, SearchError, Sink};

/// The number of a node. Numbers should run from 0 without large gaps, and must be below 2³¹.
pub type Node = u32;

/// Where a move leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination<N = Node> {
    /// The part that is moved in is replaced by these.
    Parts(SmallVec<[N; 4]>),
    /// The game ends.
    End(Ending),
}

/// A move out of a node, or out of any other kind `N` of part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge<N = Node> {
    /// Where it leads.
    pub target: Destination<N>,
    /// The points that the mover gets.
    pub gain: i64,
    /// Whether the same player moves again.
    pub again: bool,
}

impl<N: Clone> Edge<N> {
    /// A plain move that replaces the part by `parts`.
    #[inline]
    pub fn to(parts: &[N]) -> Self {
        Self { target: Destination::Parts(parts.into()), gain: 0, again: false }
    }

    /// A plain move that ends the game.
    pub fn end(ending: Ending) -> Self {
        Self { target: Destination::End(ending), gain: 0, again: false }
    }

    /// Its points, and whether it keeps the turn.
    #[inline]
    pub fn perks(&self) -> Perks {
        Perks { gain: self.gain.into(), again: self.again }
    }

    /// The same move, with each part in another form.
    pub fn map<T>(&self, form: impl FnMut(&N) -> T) -> Edge<T> {
        let target = match &self.target {
            Destination::Parts(parts) => Destination::Parts(parts.iter().map(form).collect()),
            Destination::End(ending) => Destination::End(*ending),
        };
        Edge { target, gain: self.gain, again: self.again }
    }
}

/// What a player can do at a node.
#[derive(Clone, Copy, Debug)]
enum Exits {
    Unknown,
    /// Where the moves begin and end in `Graph::edges`.
    Moves(u32, u32),
    /// The game is over here. The ending is in the edge at this index of `Graph::special`.
    Over(u32),
}

/// An edge is packed in a `u32`. Below this value, it is the node that a plain move leads to. Any
/// other move, such as one that splits or gives points, is `SPECIAL` plus its index in
/// `Graph::special`.
const SPECIAL: u32 = 1 << 31;

/// The nodes of a game and their moves.
#[derive(Clone, Debug)]
pub struct Graph {
    convention: Convention,
    exits: Vec<Exits>,
    edges: Vec<u32>,
    special: Vec<Edge>,
    spilled_bytes: usize,
}

impl Graph {
    /// An empty graph. Unless it `is_sided`, both players have the moves given for either. Every
    /// node that play can reach from a position must be set before that position is solved.
    pub fn new(play: Play, is_sided: bool) -> Self {
        Self::with_convention(Convention::new(play, is_sided, false))
    }

    fn with_convention(convention: Convention) -> Self {
        let (exits, edges, special) = (Vec::new(), Vec::new(), Vec::new());
        Self { convention, exits, edges, special, spilled_bytes: 0 }
    }

    /// Gives the moves that `turn` has at `node`. It fails past 2³¹ moves in all.
    #[inline]
    pub fn set_moves(
        &mut self,
        node: Node,
        turn: Turn,
        moves: impl IntoIterator<Item = Edge>,
    ) -> Result<(), SearchError> {
        let first = self.edges.len();
        moves.into_iter().for_each(|edge| self.push(edge));
        self.set_pushed(node, turn, first)
    }

    #[inline]
    fn push(&mut self, edge: Edge) {
        let packed = match &edge.target {
            Destination::Parts(parts) if parts.len() == 1 && edge.perks() == Perks::default() => {
                parts[0]
            }
            _ => SPECIAL | self.add_special(edge),
        };
        self.edges.push(packed);
    }

    /// Records that the moves of `turn` at `node` are the edges pushed from index `first` on.
    #[inline]
    fn set_pushed(&mut self, node: Node, turn: Turn, first: usize) -> Result<(), SearchError> {
        if self.edges.len().max(self.special.len()) >= SPECIAL as usize {
            return Err(SearchError::OutOfMemory);
        }
        self.set(node, turn, Exits::Moves(first as u32, self.edges.len() as u32));
        Ok(())
    }

    /// Declares the whole game over as soon as `node` is one of its parts and `turn` is to move.
    pub fn set_over(&mut self, node: Node, turn: Turn, ending: Ending) {
        let index = self.add_special(Edge::end(ending));
        self.set(node, turn, Exits::Over(index));
    }

    /// The moves that `turn` has at `node`, which must have been set.
    #[inline]
    pub fn edges(&self, node: Node, turn: Turn) -> impl ExactSizeIterator<Item = Edge> {
        self.edges_from(node, turn, 0)
    }

    /// The memory held.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.exits[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.special[..])
            + self.spilled_bytes
    }

    /// Like `edges`, without the first `skipped` moves.
    #[inline]
    pub(crate) fn edges_from(
        &self,
        node: Node,
        turn: Turn,
        skipped: usize,
    ) -> impl ExactSizeIterator<Item = Edge> {
        self.packed(node, turn)[skipped..].iter().map(|&packed| match self.special(packed) {
            Some(edge) => edge.clone(),
            None => {
                let parts = SmallVec::from_buf_and_len([packed; 4], 1);
                Edge { target: Destination::Parts(parts), gain: 0, again: false }
            }
        })
    }

    /// The moves that `turn` has at `node`, packed: each is the node that it leads to, unless
    /// [`Self::special`] gives an edge for it.
    #[inline]
    pub(crate) fn packed(&self, node: Node, turn: Turn) -> &[u32] {
        match self.exits(node, turn) {
            Exits::Moves(first, end) => &self.edges[first as usize..end as usize],
            Exits::Over(_) => &[],
            Exits::Unknown => panic!("play reached node {node}, whose moves were never given"),
        }
    }

    /// The edge that `packed` stands for. `None` for a plain move to one node, where `packed` is
    /// that node.
    #[inline]
    pub(crate) fn special(&self, packed: u32) -> Option<&Edge> {
        packed.checked_sub(SPECIAL).map(|index| &self.special[index as usize])
    }

    /// How the game has ended, if it is over at `node`.
    #[inline]
    pub(crate) fn ending(&self, node: Node, turn: Turn) -> Option<Ending> {
        let Exits::Over(index) = self.exits(node, turn) else { return None };
        let Destination::End(ending) = self.special[index as usize].target else { return None };
        Some(ending)
    }

    #[inline]
    pub(crate) fn is_known(&self, node: Node, turn: Turn) -> bool {
        !matches!(self.exits(node, turn), Exits::Unknown)
    }

    fn add_special(&mut self, edge: Edge) -> u32 {
        match &edge.target {
            Destination::Parts(parts) if parts.spilled() => {
                self.spilled_bytes += size_of_val(&parts[..])
            }
            Destination::Parts(_) => {}
            // If the ending names a player, values depend on the turn from here on. The values that
            // a solver has stored stay right, since their positions cannot reach this ending.
            Destination::End(ending) => self.convention.has_turns |= ending.names_a_player(),
        }
        self.special.push(edge);
        (self.special.len() - 1) as u32
    }

    #[inline]
    fn slot(&self, node: Node, turn: Turn) -> usize {
        if self.convention.is_sided { 2 * node as usize + turn as usize } else { node as usize }
    }

    #[inline]
    fn set(&mut self, node: Node, turn: Turn, exits: Exits) {
        let slot = self.slot(node, turn);
        if self.exits.len() <= slot {
            self.exits.resize(slot + 1, Exits::Unknown);
        }
        self.exits[slot] = exits;
    }

    #[inline]
    fn exits(&self, node: Node, turn: Turn) -> Exits {
        self.exits.get(self.slot(node, turn)).copied().unwrap_or(Exits::Unknown)
    }
}

/// `node` as a position for the solvers: its key is its number.
pub fn keyed(node: &Node) -> Keyed<()> {
    u64::from(*node).into()
}

impl Moves for &Graph {
    type Position = ();
    type Error = SearchError;

    fn convention(&self) -> Convention {
        self.convention
    }

    fn resume(
        &mut self,
        at: &Keyed<()>,
        turn: Turn,
        tried: &mut u64,
        sink: &mut impl Sink<()>,
        meter: &mut Meter,
    ) -> Result<Progress, SearchError> {
        let node = at.key as Node;
        for edge in self.edges_from(node, turn, *tried as usize) {
            meter.spend(1, || sink.bytes())?;
            let flow: Flow = match edge.map(keyed).target {
                Destination::End(ending) => sink.end(ending, edge.gain.into()),
                Destination::Parts(parts) if parts.len() == 1 => {
                    sink.to(parts[0].clone(), edge.perks())
                }
                Destination::Parts(parts) => sink.split(&parts, edge.perks()),
            };
            if let Some(progress) = flow.count(tried) {
                return Ok(progress);
            }
        }
        Ok(self.ending(node, turn).map_or(Progress::Done, Progress::Over))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::impartial;

    fn every_kind_of_edge() -> [Edge; 7] {
        let to = Edge::to;
        let (gaining, again) = (Edge { gain: -2, ..to(&[3]) }, Edge { again: true, ..to(&[3]) });
        let draw = Edge::end(Ending::Draw);
        [to(&[SPECIAL - 1]), to(&[]), to(&[1, 2]), to(&[1; 5]), gaining, again, draw]
    }

    #[test]
    fn gives_back_the_moves_it_was_given() {
        let graph = impartial(Play::Score, &[&[Edge::to(&[1])], &every_kind_of_edge(), &[]]);
        for turn in [Turn::First, Turn::Second] {
            assert!(graph.edges(0, turn).eq([Edge::to(&[1])]));
            assert!(graph.edges(1, turn).eq(every_kind_of_edge()));
            assert_eq!(graph.edges(2, turn).len(), 0);
        }
    }

    #[test]
    #[should_panic = "node 1, whose moves were never given"]
    fn a_node_that_was_never_set_is_not_taken_for_an_end() {
        _ = impartial(Play::Normal, &[&[]]).edges(1, Turn::First);
    }

    #[test]
    fn a_plain_move_takes_four_bytes() {
        let graph = impartial(Play::Score, &[&every_kind_of_edge(), &[]]);
        assert_eq!(graph.bytes(), 2 * size_of::<Exits>() + 7 * 4 + 6 * size_of::<Edge>() + 5 * 4);
    }
}
