//! How play goes on a graph.

use boyi_rules::{Game, Outcome, Scored, Step};
use smallvec::{SmallVec, smallvec};

use super::{Edge, Ending, Exits, Graph, Node, Play, SPECIAL, Target, Turn};

/// A whole position: its parts, and who is to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    parts: SmallVec<[Node; 4]>,
    turn: Turn,
}

impl State {
    /// The sum of `parts`, with `turn` to move.
    pub fn new(parts: &[Node], turn: Turn) -> Self {
        Self { parts: SmallVec::from_slice(parts), turn }
    }

    /// The parts, in the order that play left them.
    pub fn parts(&self) -> &[Node] {
        &self.parts
    }

    /// Who is to move.
    pub fn turn(&self) -> Turn {
        self.turn
    }
}

/// A move of a whole position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The index of the part that changes.
    pub part: usize,
    /// The index of the move among those of that part.
    pub edge: usize,
}

impl Ending {
    /// What the ending is worth to `mover`: 1, 0 or -1, or points.
    pub(super) fn worth(self, mover: Turn) -> i128 {
        let for_first = |worth: i128| if mover == Turn::First { worth } else { -worth };
        match self {
            Self::Win => 1,
            Self::Lose => -1,
            Self::Draw => 0,
            Self::Winner(Turn::First) => for_first(1),
            Self::Winner(Turn::Second) => for_first(-1),
            Self::Score(points) => for_first(points.into()),
        }
    }
}

pub(super) fn outcome_of(worth: i128) -> Outcome {
    if worth == 0 { Outcome::Draw } else { Outcome::from_win(worth > 0) }
}

impl Graph {
    /// The move that `choice` stands for, if there is one.
    #[inline]
    pub fn edge(&self, state: &State, choice: &Choice) -> Option<Edge> {
        let packed =
            *self.packed_edges(*state.parts.get(choice.part)?, state.turn).get(choice.edge)?;
        Some(match packed.checked_sub(SPECIAL) {
            Some(index) => self.special[index as usize].clone(),
            None => Edge::to(&[packed]),
        })
    }

    /// What the game is worth to the player to move, if it is already over. Where several parts say
    /// so, the player takes the best.
    #[inline]
    pub fn over(&self, state: &State) -> Option<i128> {
        let parts = if self.has_bare_endings { &state.parts[..] } else { &[] };
        let endings = parts.iter().filter_map(|&part| match self.exits(part, state.turn) {
            Exits::Over(ending) => Some(ending.worth(state.turn)),
            _ => None,
        });
        endings.max()
    }

    /// The next position, or else the worth of the game's end to the mover.
    #[inline]
    fn after(&self, state: &State, choice: &Choice, edge: &Edge) -> Result<State, i128> {
        match &edge.target {
            Target::End(ending) => Err(ending.worth(state.turn)),
            Target::Parts(parts) => {
                let mut next = State::new(&state.parts[..choice.part], state.turn.other());
                next.parts.extend_from_slice(parts);
                next.parts.extend_from_slice(&state.parts[choice.part + 1..]);
                self.over(&next).map_or(Ok(next), |worth| Err(-worth))
            }
        }
    }

    fn is_spent(&self, part: Node) -> bool {
        let has_no_moves =
            |turn| matches!(self.exits(part, turn), Exits::Moves(range) if range.is_empty());
        has_no_moves(Turn::First) && has_no_moves(Turn::Second)
    }
}

/// Play never enters a position that is [over](Graph::over): the move into it ends the game.
impl Game for Graph {
    type Position = State;
    type Move = Choice;

    fn moves(&self, state: &State) -> impl Iterator<Item = Choice> {
        state.parts.iter().enumerate().flat_map(|(part, &node)| {
            (0..self.packed_edges(node, state.turn).len()).map(move |edge| Choice { part, edge })
        })
    }

    #[inline]
    fn play(&self, state: &State, choice: &Choice) -> Option<Step<State>> {
        let next = self.after(state, choice, &self.edge(state, choice)?);
        Some(next.map_or_else(|worth| Step::End(outcome_of(worth)), Step::To))
    }

    fn without_moves(&self) -> Outcome {
        Outcome::from_win(self.play == Play::Misere)
    }

    #[inline]
    fn normalise(&self, state: &mut State) {
        if state.parts.len() > 1 {
            state.parts.retain(|part| !self.is_spent(*part));
            state.parts.sort_unstable();
        }
        if !self.depends_on_turn() {
            state.turn = Turn::First;
        }
    }

    fn parts(&self, state: &State) -> impl Iterator<Item = State> {
        state.parts.iter().map(|&part| State { parts: smallvec![part], turn: state.turn })
    }

    #[inline]
    fn number(&self, state: &State) -> Option<u64> {
        let &[part] = &state.parts[..] else { return None };
        Some(2 * u64::from(part) + state.turn as u64)
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        if state.parts.spilled() { state.parts.capacity() * size_of::<Node>() } else { 0 }
    }
}

impl Scored for Graph {
    fn points(&self, state: &State, choice: &Choice) -> i128 {
        self.edge(state, choice).map_or(0, |edge| {
            i128::from(edge.gain) + self.after(state, choice, &edge).err().unwrap_or(0)
        })
    }
}
