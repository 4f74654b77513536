//! What the tests share. They all use one game type, since each new one compiles every solver
//! again.

use boyi_game::{Dense, Game, Outcome, Play, Scored, Step, Turn};

use crate::graph::{Edge, Graph};
use crate::{Budget, Meter, SearchError};

/// A size in bytes for a test's positions. A move from so large a position costs enough steps that
/// the meter checks its memory limit at every move.
pub(crate) const HEAVY: usize = 1 << 20;

/// Where a move of a [`Toy`] leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    To(u64),
    End(Outcome),
    Illegal,
}

/// A game given as a list of moves for each position. Position numbers wrap round past the last,
/// which gives the tests a symmetry to normalise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Toy {
    pub(crate) exits: Vec<Vec<Exit>>,
    pub(crate) misere: bool,
    pub(crate) unnumbered: bool,
    pub(crate) heap_bytes: usize,
}

impl Toy {
    pub(crate) fn new(exits: &[&[Exit]]) -> Self {
        Self { exits: exits.iter().map(|exits| exits.to_vec()).collect(), ..Self::default() }
    }

    /// From each position up to `last`, take one of `takes`.
    pub(crate) fn subtraction(last: u64, takes: &[u64]) -> Self {
        let from = |n: u64| takes.iter().filter_map(move |&take| n.checked_sub(take).map(Exit::To));
        Self { exits: (0..=last).map(|n| from(n).collect()).collect(), ..Self::default() }
    }

    /// The same game, with positions that have no number and are [`HEAVY`].
    pub(crate) fn heavy(self) -> Self {
        Self { unnumbered: true, heap_bytes: HEAVY, ..self }
    }

    /// The same 60 games of five positions on every call. Without `cycles`, moves lead downwards.
    pub(crate) fn assorted(cycles: bool) -> impl Iterator<Item = Self> {
        let mut state = 1u64;
        let mut below = move |bound: u64| {
            state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
            (state >> 33) % bound
        };
        (0..60).map(move |index| {
            let mut exits = vec![Vec::new(); 5];
            for (from, exits) in (0..).zip(&mut exits) {
                for _ in 0..below(4) {
                    exits.push(match below(12) {
                        0 => Exit::End(Outcome::Win),
                        1 => Exit::End(Outcome::Loss),
                        2 if index % 3 == 0 => Exit::End(Outcome::Draw),
                        3 => Exit::Illegal,
                        _ if cycles => Exit::To(below(10)),
                        _ if from == 0 => Exit::Illegal,
                        _ => Exit::To(below(from) + 5 * below(2)),
                    });
                }
            }
            Self { exits, misere: index % 4 == 1, ..Self::default() }
        })
    }

    fn exits(&self, position: u64) -> &[Exit] {
        &self.exits[position as usize % self.exits.len()]
    }
}

impl Game for Toy {
    type Position = u64;
    type Move = usize;

    fn moves(&self, &position: &u64) -> impl Iterator<Item = usize> {
        0..self.exits(position).len()
    }

    fn play(&self, &position: &u64, &choice: &usize) -> Option<Step<u64>> {
        match self.exits(position)[choice] {
            Exit::To(next) => Some(Step::To(next)),
            Exit::End(outcome) => Some(Step::End(outcome)),
            Exit::Illegal => None,
        }
    }

    fn without_moves(&self) -> Outcome {
        Outcome::from_win(self.misere)
    }

    fn normalise(&self, position: &mut u64) {
        *position %= self.positions();
    }

    fn number(&self, &position: &u64) -> Option<u64> {
        (!self.unnumbered).then_some(position)
    }

    fn heap_bytes(&self, _: &u64) -> usize {
        self.heap_bytes
    }
}

impl Dense for Toy {
    fn positions(&self) -> u64 {
        self.exits.len() as u64
    }

    fn position(&self, number: u64) -> u64 {
        number
    }
}

impl Scored for Toy {
    fn points(&self, &position: &u64, &choice: &usize) -> i128 {
        i128::from(position % self.positions()) - 2 * choice as i128
    }
}

/// A graph in which both players have `moves[node]` at each node.
pub(crate) fn impartial(play: Play, moves: &[&[Edge]]) -> Graph {
    let mut graph = Graph::new(play, false);
    for (node, &edges) in (0..).zip(moves) {
        graph.set_moves(node, Turn::First, edges.to_vec()).unwrap();
    }
    graph
}

/// Enough steps for a small game, and few enough to stop a faulty search soon.
pub(crate) fn meter() -> Meter {
    steps(20_000)
}

pub(crate) fn steps(steps: u64) -> Meter {
    Budget::default().steps(steps).meter()
}

/// A meter with steps for some hundreds of [`HEAVY`] moves.
pub(crate) fn bytes(bytes: usize) -> Meter {
    Budget::default().steps(20_000_000).bytes(bytes).meter()
}

/// Asserts that `search` runs out of memory with less than `least` bytes, and not with `most`.
#[track_caller]
pub(crate) fn assert_needs<T>(
    least: usize,
    most: usize,
    search: impl Fn(&mut Meter) -> Result<T, SearchError>,
) {
    assert_eq!(search(&mut bytes(least - 1)).err(), Some(SearchError::OutOfMemory));
    assert_eq!(search(&mut bytes(most)).err(), None);
}
