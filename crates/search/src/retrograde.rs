//! Retrograde analysis: list the reachable positions, then work back from the ends of the game. It
//! handles cycles, and finds the length of best play.

use std::collections::BTreeMap;

use boyi_game::{Outcome, Turn};

use crate::graph::builder::GraphBuilder;
use crate::graph::{Destination, Graph, Node};
use crate::moves::{Attempt, Unfit};
use crate::{Convention, Keyed, Meter, Moves, SearchError};

/// The outcome of a position, and how long it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BestPlay {
    /// The outcome for the player to move.
    pub outcome: Outcome,
    /// The moves left if the winner hurries and the loser delays; 0 for a draw.
    pub length: u32,
}

impl BestPlay {
    const DRAW: Self = Self { outcome: Outcome::Draw, length: 0 };

    /// The solution of a position at which the game is over, with this worth.
    fn at_end(worth: i128) -> Self {
        Self { outcome: Outcome::of_worth(worth), length: 0 }
    }

    /// What a move to a position with this solution is worth to the mover.
    fn one_move_before(self, again: bool) -> Self {
        let outcome = if again { self.outcome } else { self.outcome.reversed() };
        Self { outcome, length: self.length + 1 }
    }
}

/// What is known of a node with one player to move.
#[derive(Clone, Copy)]
enum Status {
    Unmet,
    /// Its index in the frontier of the search that is on.
    Open(u32),
    Solved(BestPlay),
}

/// The status of each node, for each turn.
#[derive(Default)]
struct Statuses([Vec<Status>; 2]);

impl Statuses {
    #[inline]
    fn of(&mut self, (node, turn): (Node, Turn)) -> &mut Status {
        let statuses = &mut self.0[turn as usize];
        if statuses.len() <= node as usize {
            statuses.resize(node as usize + 1, Status::Unmet);
        }
        &mut statuses[node as usize]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[0][..]) + size_of_val(&self.0[1][..])
    }
}

/// A position that the present search has met.
struct Open {
    at: (Node, Turn),
    /// Its moves that are not yet known to lose. It never reaches 0 if one wins or draws.
    hopes: u32,
    /// The longest of the moves known to lose.
    longest_loss: u32,
    /// The last link in the list of the moves that lead here, counted from 1; or 0.
    last_link: u32,
    is_decided: bool,
}

/// A move between two open positions.
#[derive(Clone, Copy)]
struct Link {
    /// Twice the index of the position that it leaves, plus 1 if the same player moves again.
    origin: u32,
    /// The link before it among those that lead to the same position.
    earlier: u32,
}

/// The positions that one search adds.
#[derive(Default)]
struct Frontier {
    open: Vec<Open>,
    links: Vec<Link>,
    /// By the length of best play: the outcomes that wait to be passed back.
    decided: BTreeMap<u32, Vec<(u32, Outcome)>>,
}

impl Frontier {
    fn add(&mut self, at: (Node, Turn), statuses: &mut Statuses) -> u32 {
        let index = self.open.len() as u32;
        self.open.push(Open { at, hopes: 0, longest_loss: 0, last_link: 0, is_decided: false });
        *statuses.of(at) = Status::Open(index);
        index
    }

    /// Records the result of one move of the position `index`, and queues the position if that
    /// decides it.
    fn resolve(&mut self, index: u32, BestPlay { outcome, mut length }: BestPlay) {
        let open = &mut self.open[index as usize];
        if outcome == Outcome::Loss {
            open.longest_loss = open.longest_loss.max(length);
            open.hopes -= 1;
            length = open.longest_loss;
        }
        if outcome == Outcome::Win || open.hopes == 0 {
            self.decided.entry(length).or_default().push((index, outcome));
        }
    }

    /// Takes in the moves of an open position, which the graph has.
    fn link(
        &mut self,
        index: u32,
        graph: &Graph,
        convention: Convention,
        statuses: &mut Statuses,
    ) -> Result<(), Unfit> {
        let (node, turn) = self.open[index as usize].at;
        let edges = graph.edges(node, turn);
        self.open[index as usize].hopes = edges.len().max(1) as u32;
        if edges.len() == 0 {
            let worth = graph.ending(node, turn).map(|ending| ending.worth(turn));
            self.resolve(index, BestPlay::at_end(worth.unwrap_or(convention.without_moves)));
        }
        for edge in edges {
            let next = match &edge.target {
                Destination::End(ending) => {
                    self.resolve(index, BestPlay::at_end(ending.worth(turn)).one_move_before(true));
                    continue;
                }
                Destination::Parts(parts) if parts.is_empty() => {
                    let stuck = BestPlay::at_end(convention.without_moves);
                    self.resolve(index, stuck.one_move_before(edge.again));
                    continue;
                }
                Destination::Parts(parts) if parts.len() > 1 => return Err(Unfit::Splits),
                Destination::Parts(parts) => (parts[0], convention.filed(edge.perks().next(turn))),
            };
            let target = match *statuses.of(next) {
                Status::Solved(reply) => {
                    self.resolve(index, reply.one_move_before(edge.again));
                    continue;
                }
                Status::Open(target) => target,
                Status::Unmet => self.add(next, statuses),
            };
            let last_link = &mut self.open[target as usize].last_link;
            self.links
                .push(Link { origin: 2 * index + u32::from(edge.again), earlier: *last_link });
            *last_link = self.links.len() as u32;
        }
        Ok(())
    }

    /// Passes each solution back to the positions before it, the shortest first. What is never
    /// decided is a draw.
    fn work_back(mut self, statuses: &mut Statuses) {
        for open in &self.open {
            *statuses.of(open.at) = Status::Solved(BestPlay::DRAW);
        }
        while let Some((length, decided)) = self.decided.pop_first() {
            for (index, outcome) in decided {
                let open = &mut self.open[index as usize];
                if std::mem::replace(&mut open.is_decided, true) {
                    continue;
                }
                let (solution, mut link) = (BestPlay { outcome, length }, open.last_link);
                *statuses.of(open.at) = Status::Solved(solution);
                while link > 0 {
                    let Link { origin, earlier } = self.links[link as usize - 1];
                    if !self.open[origin as usize / 2].is_decided {
                        self.resolve(origin / 2, solution.one_move_before(origin % 2 == 1));
                    }
                    link = earlier;
                }
            }
        }
    }

    /// The memory held, plus the room that `decided` will need for each position.
    fn bytes(&self) -> usize {
        self.open.len() * (size_of::<Open>() + 8) + size_of_val(&self.links[..])
    }
}

/// Win, loss or draw, and the length of best play, for any game with few enough positions.
pub(crate) struct Backwards<P> {
    builder: GraphBuilder<P>,
    statuses: Statuses,
}

impl<P: Clone> Backwards<P> {
    pub(crate) fn new(convention: Convention) -> Self {
        Self { builder: GraphBuilder::new(convention), statuses: Statuses::default() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.builder.bytes() + self.statuses.bytes()
    }

    /// Solves `root`. After an error, the positions solved by earlier calls are still right.
    pub(crate) fn solve<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        root: &Keyed<P>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Attempt<BestPlay, M> {
        let root = (self.builder.node(moves, root.clone(), meter)?, moves.convention().filed(turn));
        if let Status::Unmet = self.statuses.of(root) {
            let mut frontier = Frontier::default();
            frontier.add(root, &mut self.statuses);
            let explored = self.explore(moves, &mut frontier, meter);
            if matches!(explored, Ok(Ok(()))) {
                frontier.work_back(&mut self.statuses);
            } else {
                frontier.open.iter().for_each(|open| *self.statuses.of(open.at) = Status::Unmet);
            }
            if let Err(unfit) = explored? {
                return Ok(Err(unfit));
            }
        }
        let Status::Solved(solution) = *self.statuses.of(root) else {
            unreachable!("working back solves every open position")
        };
        Ok(Ok(solution))
    }

    fn explore<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        frontier: &mut Frontier,
        meter: &mut Meter,
    ) -> Attempt<(), M> {
        let mut index = 0;
        while let Some(open) = frontier.open.get(index) {
            let other_bytes = self.statuses.bytes() + frontier.bytes();
            self.builder.expand(moves, open.at, other_bytes, meter)?;
            if frontier.links.len() > i32::MAX as usize {
                return Err(SearchError::OutOfMemory.into());
            }
            let (graph, convention) = (&self.builder.graph, moves.convention());
            if let Err(unfit) = frontier.link(index as u32, graph, convention, &mut self.statuses) {
                return Ok(Err(unfit));
            }
            index += 1;
        }
        Ok(Ok(()))
    }
}
