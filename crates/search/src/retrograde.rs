//! Retrograde analysis: list the reachable positions, then work back from the ends of the game.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use boyi_game::{Game, Outcome, Step};
use hashbrown::HashMap;

use crate::budget::{move_cost, table_bytes};
use crate::{Meter, SearchError, Solver};

/// The outcome of a position, and how long it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The outcome for the player to move.
    pub outcome: Outcome,
    /// The moves left if the winner hurries and the loser delays; 0 for a draw.
    pub length: u32,
}

const DRAW: Solution = Solution { outcome: Outcome::Draw, length: 0 };

/// Win, loss or draw, and the length of best play, for any game with few enough positions.
pub struct Retrograde<G: Game> {
    /// For each position, its index: in `solutions`, or just past it while a search is on.
    indices: HashMap<G::Position, u32>,
    solutions: Vec<Solution>,
    heap_bytes: usize,
}

impl<G: Game> Default for Retrograde<G> {
    fn default() -> Self {
        Self { indices: HashMap::new(), solutions: Vec::new(), heap_bytes: 0 }
    }
}

/// What is known of a new position.
#[derive(Clone, Default)]
struct Node {
    /// Moves not yet known to lose. It never reaches 0 if one wins or draws.
    hopes: u32,
    /// The longest of the moves known to lose.
    longest_loss: u32,
    /// The last link added to the list of moves that lead here.
    last_link: Option<u32>,
    solution: Option<Solution>,
}

/// The positions that one search adds.
#[derive(Default)]
struct Frontier {
    nodes: Vec<Node>,
    /// For each move between new positions: where it comes from, and the link before it.
    links: Vec<(u32, Option<u32>)>,
    /// Solutions waiting to be passed back, the shortest first.
    decided: BinaryHeap<Reverse<(u32, Outcome, u32)>>,
}

impl Frontier {
    /// Records that one of the hopes of `node` turns out as `outcome`, after `length` moves.
    fn resolve(&mut self, node: u32, outcome: Outcome, length: u32) {
        let Node { hopes, longest_loss, .. } = &mut self.nodes[node as usize];
        match outcome {
            Outcome::Win => self.decided.push(Reverse((length, Outcome::Win, node))),
            Outcome::Draw => {}
            Outcome::Loss => {
                *longest_loss = length.max(*longest_loss);
                *hopes -= 1;
                if *hopes == 0 {
                    self.decided.push(Reverse((*longest_loss, Outcome::Loss, node)));
                }
            }
        }
    }

    /// Passes each solution back to the positions before it. What is never decided is a draw.
    fn work_back(mut self) -> impl Iterator<Item = Solution> {
        while let Some(Reverse((length, outcome, node))) = self.decided.pop() {
            let Node { solution: solution @ None, last_link, .. } = &mut self.nodes[node as usize]
            else {
                continue;
            };
            *solution = Some(Solution { outcome, length });
            let mut link = *last_link;
            while let Some((before, earlier_link)) = link.map(|link| self.links[link as usize]) {
                if self.nodes[before as usize].solution.is_none() {
                    self.resolve(before, outcome.reversed(), length + 1);
                }
                link = earlier_link;
            }
        }
        self.nodes.into_iter().map(|node| node.solution.unwrap_or(DRAW))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.links[..])
            + size_of_val(self.decided.as_slice())
    }
}

fn index(len: usize) -> Result<u32, SearchError> {
    u32::try_from(len).map_err(|_| SearchError::OutOfMemory)
}

impl<G: Game> Retrograde<G> {
    /// The outcome for the player to move, and the length of best play.
    pub fn solve(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Solution, SearchError> {
        let mut start = position.clone();
        game.normalise(&mut start);
        if let Some(&known) = self.indices.get(&start) {
            return Ok(self.solutions[known as usize]);
        }
        let (base, heap_bytes) = (self.solutions.len(), self.heap_bytes);
        match self.explore(game, start, meter) {
            Ok(frontier) => {
                self.solutions.extend(frontier.work_back());
                Ok(self.solutions[base])
            }
            Err(error) => {
                self.indices.retain(|_, index| (*index as usize) < base);
                self.heap_bytes = heap_bytes;
                Err(error)
            }
        }
    }

    fn explore(
        &mut self,
        game: &G,
        start: G::Position,
        meter: &mut Meter,
    ) -> Result<Frontier, SearchError> {
        let base = index(self.solutions.len())?;
        let mut frontier = Frontier { nodes: vec![Node::default()], ..Frontier::default() };
        self.indices.insert(start.clone(), base);
        let mut waiting = VecDeque::from([start]);
        for node in 0.. {
            let Some(position) = waiting.pop_front() else { break };
            let cost = move_cost(game.heap_bytes(&position));
            // One hope is held back, so that the position is not called lost before its last move.
            frontier.nodes[node as usize].hopes = 1;
            let mut without_moves = Some(game.without_moves());
            for choice in game.moves(&position) {
                meter.spend(cost, || {
                    self.bytes() + frontier.bytes() + waiting.len() * size_of::<G::Position>()
                })?;
                let Some(step) = game.play(&position, &choice) else { continue };
                without_moves = None;
                frontier.nodes[node as usize].hopes += 1;
                let mut next = match step {
                    Step::To(next) => next,
                    Step::End(outcome) => {
                        frontier.resolve(node, outcome, 1);
                        if outcome == Outcome::Win { break } else { continue }
                    }
                };
                game.normalise(&mut next);
                let fresh = index(self.indices.len())?;
                let target = *self.indices.entry(next).or_insert_with_key(|next| {
                    self.heap_bytes += 2 * game.heap_bytes(next);
                    frontier.nodes.push(Node::default());
                    waiting.push_back(next.clone());
                    fresh
                });
                if let Some(reply) = self.solutions.get(target as usize) {
                    frontier.resolve(node, reply.outcome.reversed(), reply.length + 1);
                } else {
                    let link = index(frontier.links.len())?;
                    let earlier = frontier.nodes[(target - base) as usize].last_link.replace(link);
                    frontier.links.push((node, earlier));
                }
            }
            frontier.resolve(node, without_moves.unwrap_or(Outcome::Loss), 0);
        }
        Ok(frontier)
    }
}

impl<G: Game> Solver<G> for Retrograde<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        self.solve(game, position, meter).map(|solution| solution.outcome)
    }

    fn bytes(&self) -> usize {
        table_bytes(self.indices.allocation_size())
            + size_of_val(&self.solutions[..])
            + self.heap_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use crate::testing::Exit::{End, Illegal, To};
    use crate::testing::{HEAVY, Toy, assert_needs, bytes, meter, steps};

    #[test]
    fn outcomes_and_lengths_agree_with_naive_search() {
        for game in Toy::assorted(true).chain(Toy::assorted(false)) {
            let mut shared = Retrograde::default();
            for n in [1, 8, 4, 0, 2] {
                let outcome = naive::outcome(&game, &n);
                let length = (0..=5).find(|&moves| {
                    outcome == Outcome::Draw || naive::outcome_within(&game, &n, moves) == outcome
                });
                let truth =
                    Solution { outcome, length: length.expect("five positions take five moves") };
                assert_eq!(shared.solve(&game, &n, &mut meter()), Ok(truth), "{n} in {game:?}");
                assert_eq!(shared.outcome(&game, &n, &mut steps(0)), Ok(outcome));
            }
        }
    }

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        let game = Toy::new(&[&[], &[To(0)], &[To(1)], &[To(2)], &[To(2), To(0)], &[To(3), To(1)]]);
        let solve = |n| Retrograde::default().solve(&game, &n, &mut meter());
        assert_eq!(solve(4), Ok(Solution { outcome: Outcome::Win, length: 1 }));
        assert_eq!(solve(5), Ok(Solution { outcome: Outcome::Loss, length: 4 }));
    }

    #[test]
    fn stops_at_a_move_that_wins_at_once() {
        let game = Toy::new(&[&[End(Outcome::Loss), End(Outcome::Win), To(0)]]);
        assert_eq!(Retrograde::default().outcome(&game, &0, &mut steps(2)), Ok(Outcome::Win));
    }

    #[test]
    fn an_error_forgets_only_the_unfinished_search() {
        let game = Toy::subtraction(9, &[1]).heavy();
        let mut solver = Retrograde::default();
        solver.solve(&game, &2, &mut bytes(usize::MAX)).unwrap();
        let before = solver.bytes() / HEAVY;
        assert_eq!(solver.solve(&game, &9, &mut bytes(10 * HEAVY)), Err(SearchError::OutOfMemory));
        assert_eq!(solver.bytes() / HEAVY, before);
        assert_eq!(solver.outcome(&game, &2, &mut steps(0)), Ok(Outcome::Loss));
        let solution = solver.solve(&game, &9, &mut bytes(usize::MAX));
        assert_eq!(solution, Ok(Solution { outcome: Outcome::Win, length: 9 }));
    }

    #[test]
    fn everything_held_counts_as_memory() {
        // The most is held at the start's last move: four nodes, three links, three waiting.
        let game = Toy::new(&[&[To(1), To(2), To(3), Illegal], &[], &[], &[]]).heavy();
        let mut solver = Retrograde::default();
        solver.solve(&game, &0, &mut bytes(usize::MAX)).unwrap();
        let table = table_bytes(solver.indices.allocation_size()) + 3 * 2 * HEAVY;
        assert_eq!(solver.bytes(), table + 4 * size_of::<Solution>());
        let peak = table + 4 * size_of::<Node>() + 3 * 12 + 3 * size_of::<u64>();
        assert_needs(peak, peak, |meter| Retrograde::default().solve(&game, &0, meter));

        let mut frontier = Frontier { nodes: vec![Node::default()], ..Frontier::default() };
        frontier.resolve(0, Outcome::Win, 1);
        assert_eq!(frontier.bytes(), size_of::<Node>() + 12);
    }

    #[test]
    fn too_many_positions_to_index_are_an_error() {
        assert_eq!([7, usize::MAX].map(index), [Ok(7), Err(SearchError::OutOfMemory)]);
    }
}
