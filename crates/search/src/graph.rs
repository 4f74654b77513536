//! Games given at run time, as a graph that is filled in batches and then solved.
//!
//! A node is one independent part of a position. A move may split it, give points or end the whole
//! game, and the two players may have different moves. [`Graph`] is a [`Game`](boyi_game::Game), so
//! the solvers of the catalog serve it, and [`GraphSolver`] picks the fastest that is valid.

mod play;
mod solve;

use std::ops::Range;

use smallvec::SmallVec;

pub use boyi_game::{Ending, Play, Turn};
pub use play::{Choice, State};
pub use solve::{GraphSolver, Valuation};

/// The number of a node. Numbers should run from 0 without large gaps, and must be below 2³¹.
pub type Node = u32;

/// Where a move leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The node is replaced by these.
    Parts(SmallVec<[Node; 4]>),
    /// The game ends.
    End(Ending),
}

/// A move out of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// Where it leads.
    pub target: Target,
    /// The points that the mover gets.
    pub gain: i64,
}

impl Edge {
    /// A move that replaces the node by `parts`.
    #[inline]
    pub fn to(parts: &[Node]) -> Self {
        Self { target: Target::Parts(SmallVec::from_slice(parts)), gain: 0 }
    }

    /// A move that ends the game.
    pub fn end(ending: Ending) -> Self {
        Self { target: Target::End(ending), gain: 0 }
    }

    /// The same move, giving the mover `gain` points.
    pub fn gaining(self, gain: i64) -> Self {
        Self { gain, ..self }
    }
}

#[derive(Clone, Debug)]
enum Exits {
    Unknown,
    Moves(Range<u32>),
    Over(Box<Ending>),
}

/// A packed edge at or above this is an index into the special edges; below, it is the one target.
const SPECIAL: u32 = 1 << 31;

/// The nodes of a game and their moves. Every node that play can reach must be set before solving.
#[derive(Clone, Debug)]
pub struct Graph {
    play: Play,
    /// Whether each player has their own moves.
    sided: bool,
    exits: Vec<Exits>,
    edges: Vec<u32>,
    special: Vec<Edge>,
    spilled_bytes: usize,
    /// Whether some ending names a player, so that a value depends on the turn.
    names_a_player: bool,
    has_bare_endings: bool,
    splits: bool,
}

impl Graph {
    /// An empty graph. If it is not `sided`, both players have the moves given for either.
    pub fn new(play: Play, sided: bool) -> Self {
        Self {
            play,
            sided,
            exits: Vec::new(),
            edges: Vec::new(),
            special: Vec::new(),
            spilled_bytes: 0,
            names_a_player: false,
            has_bare_endings: false,
            splits: false,
        }
    }

    /// Gives the moves that `turn` has at `node`. Panics past 2³¹ moves in all.
    pub fn set_moves(&mut self, node: Node, turn: Turn, moves: impl IntoIterator<Item = Edge>) {
        let first = self.edges.len() as u32;
        for edge in moves {
            let packed = match &edge.target {
                Target::Parts(parts) if parts.len() == 1 && edge.gain == 0 => parts[0],
                target => {
                    match target {
                        Target::Parts(parts) => {
                            self.splits |= parts.len() > 1;
                            self.spilled_bytes +=
                                if parts.spilled() { size_of_val(&parts[..]) } else { 0 };
                        }
                        Target::End(ending) => self.note(*ending),
                    }
                    self.special.push(edge);
                    SPECIAL + (self.special.len() - 1) as u32
                }
            };
            self.edges.push(packed);
        }
        assert!(self.edges.len() < SPECIAL as usize, "a graph holds fewer than 2^31 moves");
        self.set(node, turn, Exits::Moves(first..self.edges.len() as u32));
    }

    /// Declares the whole game over as soon as `node` is one of its parts and `turn` is to move.
    pub fn set_over(&mut self, node: Node, turn: Turn, ending: Ending) {
        self.note(ending);
        self.has_bare_endings = true;
        self.set(node, turn, Exits::Over(Box::new(ending)));
    }

    /// The memory held.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.exits[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.special[..])
            + self.spilled_bytes
    }

    /// Whether the value of a position can depend on who is to move.
    pub fn depends_on_turn(&self) -> bool {
        self.sided || self.names_a_player
    }

    fn note(&mut self, ending: Ending) {
        self.names_a_player |= matches!(ending, Ending::Winner(_) | Ending::Score(_));
    }

    #[inline]
    fn slot(&self, node: Node, turn: Turn) -> usize {
        if self.sided { 2 * node as usize + turn as usize } else { node as usize }
    }

    fn set(&mut self, node: Node, turn: Turn, exits: Exits) {
        let slot = self.slot(node, turn);
        if self.exits.len() <= slot {
            self.exits.resize(slot + 1, Exits::Unknown);
        }
        self.exits[slot] = exits;
    }

    #[inline]
    fn exits(&self, node: Node, turn: Turn) -> &Exits {
        self.exits.get(self.slot(node, turn)).unwrap_or(&Exits::Unknown)
    }

    #[inline]
    fn packed_edges(&self, node: Node, turn: Turn) -> &[u32] {
        match self.exits(node, turn) {
            Exits::Moves(range) => &self.edges[range.start as usize..range.end as usize],
            Exits::Over(_) => &[],
            Exits::Unknown => panic!("play reached node {node}, whose moves were never given"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A graph in which both players have `moves[node]` at each node.
    pub(super) fn impartial(play: Play, moves: &[&[Edge]]) -> Graph {
        let mut graph = Graph::new(play, false);
        for (node, &edges) in (0..).zip(moves) {
            graph.set_moves(node, Turn::First, edges.to_vec());
        }
        graph
    }

    pub(super) fn first(parts: &[Node]) -> State {
        State::new(parts, Turn::First)
    }

    fn edges(graph: &Graph, node: Node, turn: Turn) -> Vec<Edge> {
        let state = State::new(&[node], turn);
        (0..9).map_while(|edge| graph.edge(&state, &Choice { part: 0, edge })).collect()
    }

    fn every_kind_of_edge() -> [Edge; 6] {
        let gaining = Edge { target: Target::Parts([3][..].into()), gain: -2 };
        assert_eq!(Edge::to(&[3]).gaining(-2), gaining);
        let to = Edge::to;
        [to(&[SPECIAL - 1]), to(&[]), to(&[1, 2]), to(&[1; 5]), gaining, Edge::end(Ending::Draw)]
    }

    #[test]
    fn gives_back_the_moves_it_was_given() {
        let graph = impartial(Play::Score, &[&[Edge::to(&[1])], &every_kind_of_edge(), &[]]);
        for turn in [Turn::First, Turn::Second] {
            assert_eq!(edges(&graph, 0, turn), [Edge::to(&[1])]);
            assert_eq!(edges(&graph, 1, turn), every_kind_of_edge());
            assert_eq!(edges(&graph, 2, turn), []);
        }
    }

    #[test]
    fn a_sided_graph_keeps_moves_for_each_player_in_any_order() {
        let mut graph = Graph::new(Play::Normal, true);
        let slots = [2, 0, 3, 1].into_iter().flat_map(|n| [(n, Turn::Second), (n, Turn::First)]);
        for (target, (node, turn)) in (0..).zip(slots.clone()) {
            graph.set_moves(node, turn, [Edge::to(&[target])]);
        }
        for (target, (node, turn)) in (0..).zip(slots) {
            assert_eq!(edges(&graph, node, turn), [Edge::to(&[target])]);
        }
    }

    #[test]
    #[should_panic = "node 1, whose moves were never given"]
    fn a_node_that_was_never_set_is_not_taken_for_an_end() {
        edges(&impartial(Play::Normal, &[&[]]), 1, Turn::First);
    }

    #[test]
    fn a_plain_move_takes_four_bytes() {
        let graph = impartial(Play::Score, &[&every_kind_of_edge(), &[]]);
        assert_eq!(graph.bytes(), 2 * size_of::<Exits>() + 6 * 4 + 5 * size_of::<Edge>() + 5 * 4);
    }

    #[test]
    fn only_a_move_to_several_parts_splits() {
        let splits = every_kind_of_edge().map(|edge| impartial(Play::Normal, &[&[edge]]).splits);
        assert_eq!(splits, [false, false, true, true, false, false]);
        assert!(impartial(Play::Normal, &[&[Edge::to(&[1, 1]), Edge::to(&[])]]).splits);
    }

    #[test]
    fn the_turn_matters_with_sides_or_an_ending_that_names_a_player() {
        assert!(Graph::new(Play::Normal, true).depends_on_turn());
        use Ending::*;
        for (ending, matters) in
            [(Win, false), (Draw, false), (Winner(Turn::Second), true), (Score(1), true)]
        {
            let by_move = impartial(Play::Normal, &[&[Edge::end(ending), Edge::end(Lose)]]);
            let mut by_node = Graph::new(Play::Normal, false);
            by_node.set_over(0, Turn::First, ending);
            assert_eq!([by_move.depends_on_turn(), by_node.depends_on_turn()], [matters; 2]);
        }
    }
}
