//! Small games of every kind that a rules file can describe, spelt out by arbitrary bytes.

use arbitrary::Unstructured;
use boyi_game::{Ending, Game, Outcome, Play, Scored, Step, Turn};

use crate::graph::{Destination, Edge, Graph, Node};
use crate::naive;

/// The most positions that a naive search may visit; larger trees are passed over.
const MAX_TREE: u32 = 3000;
pub(super) const TURNS: [Turn; 2] = [Turn::First, Turn::Second];

/// A game as a table, and as a [`Game`] for the naive search.
///
/// The naive search plays a sum as one position, and knows nothing of Grundy values or extra turns.
/// So after a move that keeps the turn, the opponent has one move, which is to pass.
#[derive(Debug)]
pub struct SampleGame {
    /// What happens to a player with no move.
    pub play: Play,
    /// Whether the players have different moves.
    pub is_sided: bool,
    /// Whether a move may lead to any node. If not, moves lead only to lower-numbered nodes, and
    /// may split a part in two.
    pub is_cyclic: bool,
    /// For each node and each player, the moves there, or how the game has ended.
    pub nodes: Vec<[Result<Vec<Edge>, Ending>; 2]>,
    pub(super) endings: &'static [Ending],
    pub(super) has_extra_turns: bool,
}

/// A whole position of a [`SampleGame`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SamplePosition {
    pub(super) parts: Vec<Node>,
    pub(super) turn: Turn,
    pub(super) must_pass: bool,
}

pub(super) fn below(bytes: &mut Unstructured, count: usize) -> u32 {
    bytes.int_in_range(0..=count as u32 - 1).unwrap_or(0)
}

pub(super) fn pick<T: Copy>(bytes: &mut Unstructured, items: &[T]) -> T {
    items[below(bytes, items.len()) as usize]
}

impl SampleGame {
    /// The game that `bytes` spell.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::new(&mut Unstructured::new(bytes))
    }

    pub(super) fn new(bytes: &mut Unstructured) -> Self {
        use Ending::{Draw, Lose, Score, Win, Winner};
        let play = pick(bytes, &[Play::Normal, Play::Normal, Play::Misere, Play::Score]);
        let endings: &[&[Ending]] = match play {
            Play::Score => &[&[], &[Score(3), Score(-2), Score(0)]],
            _ => &[
                &[],
                &[Win, Lose],
                &[Win, Lose, Draw],
                &[Winner(Turn::First), Winner(Turn::Second)],
            ],
        };
        let count = 1 + below(bytes, 7);
        let mut game = Self {
            play,
            is_sided: below(bytes, 4) == 3,
            is_cyclic: play != Play::Score && below(bytes, 2) == 1,
            nodes: Vec::new(),
            endings: pick(bytes, endings),
            has_extra_turns: below(bytes, 4) == 3,
        };
        for node in 0..count {
            let first = game.exits(bytes, node, count);
            let second = if game.is_sided { game.exits(bytes, node, count) } else { first.clone() };
            game.nodes.push([first, second]);
        }
        game
    }

    fn exits(
        &self,
        bytes: &mut Unstructured,
        node: Node,
        count: Node,
    ) -> Result<Vec<Edge>, Ending> {
        if !self.endings.is_empty() && below(bytes, 10) == 9 {
            return Err(pick(bytes, self.endings));
        }
        Ok((0..below(bytes, 4)).filter_map(|_| self.edge(bytes, node, count)).collect())
    }

    fn edge(&self, bytes: &mut Unstructured, from: Node, count: Node) -> Option<Edge> {
        let lower = from as usize;
        let edge = match below(bytes, 8) {
            7 if !self.endings.is_empty() => Edge::end(pick(bytes, self.endings)),
            6 => Edge::to(&[]),
            _ if self.is_cyclic => Edge::to(&[below(bytes, count as usize)]),
            _ if from == 0 => return None,
            4 | 5 => Edge::to(&[below(bytes, lower), below(bytes, lower)]),
            _ => Edge::to(&[below(bytes, lower)]),
        };
        let gain = if self.play == Play::Score { i64::from(below(bytes, 7)) - 2 } else { 0 };
        Some(Edge { gain, again: self.has_extra_turns && below(bytes, 3) == 2, ..edge })
    }

    /// This game as a [`Graph`], the form that the fast solvers read.
    pub(super) fn graph(&self) -> Graph {
        let mut graph = Graph::new(self.play, self.is_sided);
        for (node, exits) in (0..).zip(&self.nodes) {
            for (turn, exits) in TURNS.into_iter().zip(exits) {
                match exits {
                    Ok(edges) => graph.set_moves(node, turn, edges.clone()).expect("it is small"),
                    Err(ending) => graph.set_over(node, turn, *ending),
                }
            }
        }
        graph
    }

    /// What the sum of `parts` is worth to `turn` by the naive search, unless that would take long.
    pub fn worth(&self, parts: &[Node], turn: Turn) -> Option<i128> {
        let standing = SamplePosition { parts: parts.to_vec(), turn, must_pass: false };
        self.over(&standing).or_else(|| {
            self.is_small(&standing, None).then(|| match self.play {
                Play::Score => naive::score(self, &standing),
                _ => naive::outcome(self, &standing).worth(),
            })
        })
    }

    /// Whether the game tree is small, when it is cut off at repeats or after `depth` moves.
    pub(super) fn is_small(&self, standing: &SamplePosition, depth: Option<u32>) -> bool {
        self.fits(&mut vec![standing.clone()], depth, &mut { MAX_TREE })
    }

    fn fits(&self, line: &mut Vec<SamplePosition>, depth: Option<u32>, room: &mut u32) -> bool {
        let standing = line[line.len() - 1].clone();
        self.moves(&standing).all(|choice| match self.play(&standing, &choice) {
            Some(Step::To(next)) if depth.map_or(!line.contains(&next), |depth| depth > 0) => {
                *room = room.saturating_sub(1);
                line.push(next);
                let fits = *room > 0 && self.fits(line, depth.map(|depth| depth - 1), room);
                line.pop();
                fits
            }
            _ => true,
        })
    }

    /// What the game is worth to the player to move, if it is over.
    pub(super) fn over(&self, standing: &SamplePosition) -> Option<i128> {
        let exits =
            standing.parts.iter().map(|&part| &self.nodes[part as usize][standing.turn as usize]);
        let worths = exits.filter_map(|exits| Some(exits.as_ref().err()?.worth(standing.turn)));
        worths.max().filter(|_| !standing.must_pass)
    }

    /// The next position, or else the worth of the game's end to the mover.
    pub(super) fn after(
        &self,
        standing: &SamplePosition,
        choice: &Option<(usize, Edge)>,
    ) -> Result<SamplePosition, i128> {
        let mut next =
            SamplePosition { turn: standing.turn.other(), must_pass: false, ..standing.clone() };
        if let Some((part, edge)) = choice {
            match &edge.target {
                Destination::End(ending) => return Err(ending.worth(standing.turn)),
                Destination::Parts(parts) => drop(next.parts.splice(*part..=*part, parts.clone())),
            }
            next.must_pass = edge.again;
        }
        self.over(&next).map_or(Ok(next), |worth| Err(-worth))
    }
}

/// `play` never returns a position at which the game is over: it returns `Step::End` for that move.
impl Game for SampleGame {
    type Position = SamplePosition;
    /// A part and a move in it, or a pass.
    type Move = Option<(usize, Edge)>;

    fn moves(&self, standing: &SamplePosition) -> impl Iterator<Item = Self::Move> {
        let parts = standing.parts.iter().enumerate().filter(|_| !standing.must_pass);
        let moves = parts.flat_map(|(part, &node)| {
            let edges = self.nodes[node as usize][standing.turn as usize].iter().flatten();
            edges.map(move |edge| Some((part, edge.clone())))
        });
        moves.chain(standing.must_pass.then_some(None))
    }

    fn play(&self, standing: &SamplePosition, choice: &Self::Move) -> Option<Step<SamplePosition>> {
        let end = |worth| Step::End(Outcome::of_worth(worth));
        Some(self.after(standing, choice).map_or_else(end, Step::To))
    }

    fn without_moves(&self) -> Outcome {
        Outcome::from_win(self.play == Play::Misere)
    }
}

impl Scored for SampleGame {
    fn points(&self, standing: &SamplePosition, choice: &Self::Move) -> i128 {
        let gain = choice.as_ref().map_or(0, |(_, edge)| edge.gain);
        i128::from(gain) + self.after(standing, choice).err().unwrap_or(0)
    }
}
