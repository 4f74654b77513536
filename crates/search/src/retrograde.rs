//! Retrograde analysis: list the reachable positions, then work back from the ends of the game. It
//! handles cycles, and finds the length of best play.

use std::collections::BTreeMap;

use boyi_game::{Outcome, Turn};

use crate::graph::builder::GraphBuilder;
use crate::graph::{Destination, Edge, Graph, Node};
use crate::moves::{Attempt, Unfit};
use crate::{Convention, Keyed, Meter, Moves, Perks, SearchError};

/// How many positions are expanded at a time.
const BATCH: usize = if cfg!(test) { 2 } else { 32 };

/// Reads `values` into the processor's cache. It fetches them all at once here, while code that
/// branches on each would wait for one after another.
#[inline(always)]
fn preload<T>(values: impl Iterator<Item = T>) {
    values.for_each(|value| _ = std::hint::black_box(value));
}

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
enum Standing {
    Unmet,
    /// The search under way has met it, at this index of `Frontier::open`.
    Open(u32),
    Solved(BestPlay),
}

/// The standing of each node, for each turn.
#[derive(Default)]
struct Standings([Vec<Standing>; 2]);

impl Standings {
    #[inline]
    fn of(&mut self, (node, turn): (Node, Turn)) -> &mut Standing {
        let standings = &mut self.0[turn as usize];
        if standings.len() <= node as usize {
            standings.resize(node as usize + 1, Standing::Unmet);
        }
        &mut standings[node as usize]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[0][..]) + size_of_val(&self.0[1][..])
    }
}

/// A position that the present search has met.
struct Open {
    at: (Node, Turn),
    /// The greatest length of best play among the losing moves that were known when it was met.
    longest_loss: u32,
}

/// The positions that one search has met and no earlier search has solved, with the moves between
/// them.
#[derive(Default)]
struct Frontier {
    open: Vec<Open>,
    /// For each of `open`, how many of its moves are not yet known to lose, or 0 once no other move
    /// can matter. Working back reads this at random, so it is kept small and apart.
    hopes: Vec<u32>,
    /// The moves between positions of `open`. Each is twice the index of its target, plus 1 if the
    /// same player moves again.
    links: Vec<u32>,
    /// For each run of `links` in turn, the index of the position that they leave, and their count.
    runs: Vec<(u32, u32)>,
    /// The positions whose outcome is found and not yet passed back to their predecessors, as
    /// (index in `open`, outcome). The key is the length of best play.
    decided: BTreeMap<u32, Vec<(u32, Outcome)>>,
}

impl Frontier {
    fn add(&mut self, at: (Node, Turn), standings: &mut Standings) -> u32 {
        let index = self.open.len() as u32;
        self.open.push(Open { at, longest_loss: 0 });
        self.hopes.push(0);
        *standings.of(at) = Standing::Open(index);
        index
    }

    /// Records a move of the position `index` whose result is known before working back begins.
    fn resolve(&mut self, index: u32, result: BestPlay) {
        if result.outcome == Outcome::Loss {
            let longest = &mut self.open[index as usize].longest_loss;
            *longest = result.length.max(*longest);
        }
        self.count(index, result);
    }

    /// Counts the result of one move of the position `index`, and queues the position if that
    /// decides it.
    #[inline]
    fn count(&mut self, index: u32, BestPlay { outcome, mut length }: BestPlay) {
        match outcome {
            Outcome::Win => {}
            Outcome::Draw => return,
            Outcome::Loss => {
                self.hopes[index as usize] -= 1;
                if self.hopes[index as usize] > 0 {
                    return;
                }
                length = length.max(self.open[index as usize].longest_loss);
            }
        }
        self.decided.entry(length).or_default().push((index, outcome));
    }

    /// Reads the moves of the position `index` from `graph`. A move whose result is known is
    /// resolved at once, and any other is added to `links`.
    fn link(
        &mut self,
        index: u32,
        graph: &Graph,
        convention: Convention,
        standings: &mut Standings,
    ) -> Result<(), Unfit> {
        let (node, turn) = self.open[index as usize].at;
        let (edges, earlier_links) = (graph.packed(node, turn), self.links.len());
        self.hopes[index as usize] = edges.len().max(1) as u32;
        if edges.is_empty() {
            let worth = graph.ending(node, turn).map(|ending| ending.worth(turn));
            self.resolve(index, BestPlay::at_end(worth.unwrap_or(convention.without_moves)));
        }
        for &packed in edges {
            let (next, again) = match graph.special(packed) {
                None => (packed, false),
                Some(Edge { target: Destination::End(ending), .. }) => {
                    self.resolve(index, BestPlay::at_end(ending.worth(turn)).one_move_before(true));
                    continue;
                }
                Some(Edge { target: Destination::Parts(parts), again, .. }) => match parts[..] {
                    [] => {
                        let stuck = BestPlay::at_end(convention.without_moves);
                        self.resolve(index, stuck.one_move_before(*again));
                        continue;
                    }
                    [next] => (next, *again),
                    _ => return Err(Unfit::Splits),
                },
            };
            let next = (next, convention.filed(Perks { gain: 0, again }.next(turn)));
            let target = match *standings.of(next) {
                Standing::Solved(reply) => {
                    self.resolve(index, reply.one_move_before(again));
                    continue;
                }
                Standing::Open(target) => target,
                Standing::Unmet => self.add(next, standings),
            };
            self.links.push(2 * target + u32::from(again));
        }
        self.runs.push((index, (self.links.len() - earlier_links) as u32));
        Ok(())
    }

    /// Empties `links`, and groups them by target. Returns `(origins, starts)`: the links into
    /// position `i` are `origins[starts[i]..starts[i + 1]]`, each with its origin in place of `i`.
    fn take_origins(&mut self) -> (Vec<u32>, Vec<u32>) {
        let links = std::mem::take(&mut self.links);
        let (mut origins, mut starts) = (vec![0; links.len()], vec![0u32; self.open.len() + 1]);
        links.iter().for_each(|link| starts[*link as usize / 2] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut links = links.into_iter();
        for (origin, count) in std::mem::take(&mut self.runs) {
            for link in links.by_ref().take(count as usize) {
                let start = &mut starts[link as usize / 2];
                *start -= 1;
                origins[*start as usize] = 2 * origin + link % 2;
            }
        }
        (origins, starts)
    }

    /// Passes each decided outcome back to the positions that move to it, in order of the length of
    /// best play. A position that is never decided is a draw.
    fn work_back(mut self, standings: &mut Standings) {
        let (origins, starts) = self.take_origins();
        let mut solutions = vec![BestPlay::DRAW; self.open.len()];
        while let Some((length, mut decided)) = self.decided.pop_first() {
            // In this order, the arrays are read from front to back.
            decided.sort_unstable_by_key(|&(index, _)| index);
            for (index, outcome) in decided {
                let (index, solution) = (index as usize, BestPlay { outcome, length });
                if solutions[index] != BestPlay::DRAW {
                    continue;
                }
                (solutions[index], self.hopes[index]) = (solution, 0);
                for &origin in &origins[starts[index] as usize..starts[index + 1] as usize] {
                    let (origin, result) = (origin / 2, solution.one_move_before(origin % 2 == 1));
                    if self.hopes[origin as usize] == 0 {
                        continue;
                    }
                    self.count(origin, result);
                    if result.outcome == Outcome::Win {
                        // Any win that is found later takes at least as long.
                        self.hopes[origin as usize] = 0;
                    }
                }
            }
        }
        for (open, solution) in self.open.iter().zip(solutions) {
            *standings.of(open.at) = Standing::Solved(solution);
        }
    }

    /// The memory held, plus the room that working back will need.
    fn bytes(&self) -> usize {
        self.open.len() * (size_of::<Open>() + 32) + self.links.len() * 8
    }
}

/// Win, loss or draw, and the length of best play, for any game with few enough positions.
pub(crate) struct Backwards<P> {
    builder: GraphBuilder<P>,
    standings: Standings,
}

impl<P: Clone> Backwards<P> {
    pub(crate) fn new(convention: Convention) -> Self {
        Self { builder: GraphBuilder::new(convention), standings: Standings::default() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.builder.bytes() + self.standings.bytes()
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
        if let Standing::Unmet = self.standings.of(root) {
            let mut frontier = Frontier::default();
            frontier.add(root, &mut self.standings);
            let explored = self.explore(moves, &mut frontier, meter);
            if matches!(explored, Ok(Ok(()))) {
                frontier.work_back(&mut self.standings);
            } else {
                frontier.open.iter().for_each(|open| *self.standings.of(open.at) = Standing::Unmet);
            }
            if let Err(unfit) = explored? {
                return Ok(Err(unfit));
            }
        }
        let Standing::Solved(solution) = *self.standings.of(root) else {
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
        let mut expanded = 0;
        while expanded < frontier.open.len() {
            // Expand the positions at one distance from the root in the order of their keys. A game
            // that looks its moves up by key, such as a stored graph, then reads its memory in
            // order.
            let waiting = frontier.open[expanded..].iter().zip(expanded as u32..);
            let mut wave = Vec::from_iter(
                waiting.map(|(open, index)| (self.builder.key(open.at.0), index, open.at)),
            );
            wave.sort_unstable_by_key(|&(key, ..)| key);
            expanded = frontier.open.len();
            for batch in wave.chunks(BATCH) {
                preload(batch.iter().map(|&(_, index, (node, turn))| {
                    let own = frontier.hopes[index as usize] | frontier.open[index as usize].at.0;
                    (self.builder.key(node), self.builder.graph.is_known(node, turn), own)
                }));
                for &(_, _, at) in batch {
                    let other_bytes =
                        self.standings.bytes() + frontier.bytes() + size_of_val(&wave[..]);
                    self.builder.expand(moves, at, other_bytes, meter)?;
                }
                let (graph, convention) = (&self.builder.graph, moves.convention());
                for &(_, _, (node, turn)) in batch {
                    let standings = &self.standings.0[convention.filed(turn.other()) as usize];
                    let first_moves = graph.packed(node, turn).iter().take(BATCH);
                    preload(first_moves.map(|&next| standings.get(next as usize).copied()));
                }
                for &(_, index, _) in batch {
                    if frontier.links.len() > i32::MAX as usize {
                        return Err(SearchError::OutOfMemory.into());
                    }
                    if let Err(unfit) = frontier.link(index, graph, convention, &mut self.standings)
                    {
                        return Ok(Err(unfit));
                    }
                }
            }
        }
        Ok(Ok(()))
    }
}
