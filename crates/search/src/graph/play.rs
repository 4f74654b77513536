//! How play goes on a graph.

use boyi_game::{Game, Outcome, Scored, Step};
use smallvec::{SmallVec, smallvec};

use super::{Edge, Exits, Graph, Node, Play, SPECIAL, Target, Turn};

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

pub(super) fn outcome_of(worth: i128) -> Outcome {
    match worth {
        ..0 => Outcome::Loss,
        0 => Outcome::Draw,
        1.. => Outcome::Win,
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Ending;
    use crate::graph::tests::{first, impartial};

    fn second(parts: &[Node]) -> State {
        State::new(parts, Turn::Second)
    }

    fn steps(graph: &Graph, state: &State) -> Vec<Step<State>> {
        graph.moves(state).map(|choice| graph.play(state, &choice).unwrap()).collect()
    }

    fn normalised(graph: &Graph, mut state: State) -> State {
        graph.normalise(&mut state);
        state
    }

    #[test]
    fn a_move_replaces_one_part_and_passes_the_turn() {
        let graph = impartial(Play::Normal, &[&[], &[Edge::to(&[])], &[Edge::to(&[0, 1])]]);
        let next = [&[0, 1, 0, 1][..], &[2, 0]];
        assert_eq!(steps(&graph, &first(&[2, 0, 1])), next.map(second).map(Step::To));
        assert_eq!(steps(&graph, &second(&[2, 0, 1])), next.map(first).map(Step::To));
        assert_eq!((second(&[2, 0]).parts(), second(&[]).turn()), (&[2, 0][..], Turn::Second));
        assert_eq!(Vec::from_iter(graph.parts(&second(&[2, 0]))), [second(&[2]), second(&[0])]);
    }

    #[test]
    fn refuses_a_missing_part_or_move() {
        let graph = impartial(Play::Score, &[&[Edge::to(&[]).gaining(5)]]);
        for choice in [Choice { part: 1, edge: 0 }, Choice { part: 0, edge: 1 }] {
            assert_eq!(
                (graph.play(&first(&[0]), &choice), graph.points(&first(&[0]), &choice)),
                (None, 0)
            );
        }
    }

    #[test]
    fn an_ending_has_a_worth_for_each_player() {
        use Ending::*;
        let endings = [Win, Lose, Draw, Winner(Turn::First), Winner(Turn::Second), Score(i64::MIN)];
        assert_eq!(endings.map(|end| end.worth(Turn::First)), [1, -1, 0, 1, -1, -1 << 63]);
        assert_eq!(endings.map(|end| end.worth(Turn::Second)), [1, -1, 0, -1, 1, 1 << 63]);
        assert_eq!([-5, 0, 5].map(outcome_of), [Outcome::Loss, Outcome::Draw, Outcome::Win]);
    }

    #[test]
    fn a_move_may_end_the_game_or_enter_a_node_that_does() {
        let mut graph =
            impartial(Play::Normal, &[&[Edge::end(Ending::Win), Edge::to(&[1]), Edge::to(&[2])]]);
        graph.set_over(1, Turn::First, Ending::Win);
        graph.set_over(2, Turn::First, Ending::Lose);
        assert_eq!(
            steps(&graph, &first(&[0])),
            [Outcome::Win, Outcome::Loss, Outcome::Win].map(Step::End)
        );
        let over = [&[0][..], &[0, 2], &[2, 1]].map(|parts| graph.over(&first(parts)));
        assert_eq!(over, [None, Some(-1), Some(1)]);
        assert_eq!(steps(&graph, &first(&[1])), []);
    }

    #[test]
    fn points_are_the_gain_and_the_worth_of_the_end() {
        let moves =
            [Edge::to(&[]).gaining(3), Edge::end(Ending::Score(10)).gaining(3), Edge::to(&[1])];
        let mut graph = impartial(Play::Score, &[&moves]);
        graph.set_over(1, Turn::First, Ending::Score(20));
        let points = |state| [0, 1, 2].map(|edge| graph.points(&state, &Choice { part: 0, edge }));
        assert_eq!([first(&[0]), second(&[0])].map(points), [[3, 13, 20], [3, -7, -20]]);
    }

    #[test]
    fn only_misere_play_wins_without_moves() {
        let outcomes =
            [Play::Normal, Play::Misere].map(|play| Graph::new(play, false).without_moves());
        assert_eq!(outcomes, [Outcome::Loss, Outcome::Win]);
    }

    #[test]
    fn normalising_sorts_a_sum_and_drops_what_cannot_matter() {
        let graph = impartial(Play::Normal, &[&[], &[Edge::to(&[0])], &[Edge::to(&[0])]]);
        assert_eq!(normalised(&graph, second(&[2, 0, 1])), first(&[1, 2]));
        // A single part stays, and so keeps its number.
        assert_eq!(normalised(&graph, first(&[0])), first(&[0]));

        let mut sided = Graph::new(Play::Normal, true);
        for (node, turn) in (0..3).flat_map(|node| [(node, Turn::First), (node, Turn::Second)]) {
            sided.set_moves(node, turn, (node == turn as Node).then(|| Edge::to(&[])));
        }
        assert_eq!(normalised(&sided, second(&[2, 1, 0])), second(&[0, 1]));
    }

    #[test]
    fn single_nodes_have_numbers_and_long_sums_own_memory() {
        let graph = Graph::new(Play::Normal, true);
        let states = [first(&[3]), second(&[3]), first(&[]), first(&[1, 2])];
        assert_eq!(states.map(|state| graph.number(&state)), [Some(6), Some(7), None, None]);
        assert_eq!([4, 5].map(|parts| graph.heap_bytes(&first(&vec![1; parts]))), [0, 20]);
    }
}
