//! Holds every solver against the naive one, on a game graph spelt out by arbitrary bytes.
//!
//! The naive search plays a sum as one position and knows nothing of Grundy values, so agreement on
//! sums is a check of the Sprague-Grundy theorem as it is used here, endings included.

use arbitrary::Unstructured;
use boyi_game::{Dense, Game, Outcome, Step};

use crate::graph::{Edge, Ending, Graph, GraphSolver, Node, Play, State, Turn};
use crate::sweep::sweep;
use crate::{Budget, Grundy, Memo, Meter, Nimber, Retrograde, SearchError, Solver, Sweep, naive};

/// The most positions that a naive search may visit; larger trees are passed over.
const MAX_TREE: u32 = 3000;

/// What one run compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compared {
    pub positions: u32,
    pub draws: u32,
    pub sums_by_grundy: u32,
    pub scores: u32,
    pub cycles: u32,
}

struct Recipe {
    nodes: Node,
    play: Play,
    sided: bool,
    /// Whether a move may lead anywhere. Else it leads to lower nodes, and may split.
    cyclic: bool,
    endings: &'static [Ending],
}

fn below(bytes: &mut Unstructured, count: u32) -> u32 {
    bytes.int_in_range(0..=count - 1).unwrap_or(0)
}

fn pick<T: Copy>(bytes: &mut Unstructured, items: &[T]) -> T {
    items[below(bytes, items.len() as u32) as usize]
}

impl Recipe {
    fn new(bytes: &mut Unstructured) -> Self {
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
        Self {
            nodes: 1 + below(bytes, 7),
            play,
            sided: below(bytes, 4) == 3,
            cyclic: play != Play::Score && below(bytes, 2) == 1,
            endings: pick(bytes, endings),
        }
    }

    fn graph(&self, bytes: &mut Unstructured) -> Graph {
        let mut graph = Graph::new(self.play, self.sided);
        let turns = &[Turn::First, Turn::Second][..if self.sided { 2 } else { 1 }];
        for (node, &turn) in
            (0..self.nodes).flat_map(|node| turns.iter().map(move |turn| (node, turn)))
        {
            if !self.endings.is_empty() && below(bytes, 10) == 9 {
                graph.set_over(node, turn, pick(bytes, self.endings));
            } else {
                let edges: Vec<_> =
                    (0..below(bytes, 4)).filter_map(|_| self.edge(bytes, node)).collect();
                graph.set_moves(node, turn, edges);
            }
        }
        graph
    }

    fn edge(&self, bytes: &mut Unstructured, from: Node) -> Option<Edge> {
        let edge = match below(bytes, 8) {
            7 if !self.endings.is_empty() => Edge::end(pick(bytes, self.endings)),
            _ if self.cyclic => Edge::to(&[below(bytes, self.nodes)]),
            _ if from == 0 => return None,
            6 => Edge::to(&[]),
            4 | 5 => Edge::to(&[below(bytes, from), below(bytes, from)]),
            _ => Edge::to(&[below(bytes, from)]),
        };
        Some(edge.gaining(if self.play == Play::Score {
            i64::from(below(bytes, 7)) - 2
        } else {
            0
        }))
    }
}

/// The single nodes of a graph that never splits.
struct Singles<'a>(&'a Graph, Node);

impl Game for Singles<'_> {
    type Position = State;
    type Move = <Graph as Game>::Move;

    fn moves(&self, state: &State) -> impl Iterator<Item = Self::Move> {
        self.0.moves(state)
    }

    fn play(&self, state: &State, choice: &Self::Move) -> Option<Step<State>> {
        self.0.play(state, choice)
    }

    fn without_moves(&self) -> Outcome {
        self.0.without_moves()
    }

    fn number(&self, state: &State) -> Option<u64> {
        self.0.number(state)
    }
}

impl Dense for Singles<'_> {
    fn positions(&self) -> u64 {
        2 * u64::from(self.1)
    }

    fn position(&self, number: u64) -> State {
        State::new(&[number as Node / 2], [Turn::First, Turn::Second][number as usize % 2])
    }
}

/// Whether the game tree, cut off at repeats or after `depth` moves, has at most `room` positions.
fn is_small(graph: &Graph, line: &mut Vec<State>, depth: Option<u32>, room: &mut u32) -> bool {
    let state = line[line.len() - 1].clone();
    graph.moves(&state).all(|choice| match graph.play(&state, &choice) {
        Some(Step::To(next)) if depth.map_or(!line.contains(&next), |depth| depth > 0) => {
            *room = room.saturating_sub(1);
            line.push(next);
            let small = *room > 0 && is_small(graph, line, depth.map(|depth| depth - 1), room);
            line.pop();
            small
        }
        _ => true,
    })
}

/// Tables that last across the positions of one graph, as they do in real use.
#[derive(Default)]
struct Solvers {
    chooser: GraphSolver,
    memo: Memo<Graph>,
    retrograde: Retrograde<Graph>,
    grundy: Grundy<Graph>,
    compared: Compared,
}

impl Solvers {
    fn compare(&mut self, recipe: &Recipe, graph: &Graph, state: &State, meter: &mut Meter) {
        let small = |depth| is_small(graph, &mut vec![state.clone()], depth, &mut { MAX_TREE });
        if graph.over(state).is_some() || !small(None) {
            return;
        }
        let context = format_args!("{state:?} in {graph:?}");
        let chosen = self.chooser.value(graph, state, meter).expect("a valid solver is chosen");
        let moves = graph
            .moves(state)
            .map(|choice| self.chooser.value_of_move(graph, state, &choice, meter));
        if let Some(best) = moves.map(|worth| worth.ok().flatten().map(|worth| worth.value)).max() {
            assert_eq!(best, Some(chosen.value), "the best move of {context}");
        }
        self.compared.positions += 1;
        if recipe.play == Play::Score {
            self.compared.scores += 1;
            return assert_eq!(chosen.value, naive::score(graph, state), "the score of {context}");
        }

        let truth = naive::outcome(graph, state);
        self.compared.draws += u32::from(truth == Outcome::Draw);
        assert_eq!(chosen.value, truth as i128 - 1, "the chosen solver on {context}");
        match self.memo.outcome(graph, state, meter) {
            Err(SearchError::Cycle) if recipe.cyclic => self.compared.cycles += 1,
            result => assert_eq!(result, Ok(truth), "memoised search on {context}"),
        }
        let solution = self.retrograde.solve(graph, state, meter).expect("any game has a solution");
        assert_eq!(solution.outcome, truth, "retrograde analysis of {context}");
        if truth != Outcome::Draw && small(Some(solution.length)) {
            let decided =
                (0..=solution.length).find(|&n| naive::outcome_within(graph, state, n) == truth);
            assert_eq!(decided, Some(solution.length), "the length of best play from {context}");
        }
        if !graph.depends_on_turn() {
            let must_exist = recipe.play == Play::Normal
                && !recipe.cyclic
                && !recipe.endings.contains(&Ending::Draw);
            match self.grundy.nimber(graph, state, meter).map(Nimber::outcome) {
                Err(SearchError::Cycle | SearchError::NotNormalPlay) if !must_exist => {}
                result => {
                    assert_eq!(result, Ok(truth), "Grundy values of {context}");
                    self.compared.sums_by_grundy += u32::from(state.parts().len() > 1);
                }
            }
        }
        if let (true, [_], Some(number)) = (recipe.cyclic, state.parts(), graph.number(state)) {
            let singles = Singles(graph, recipe.nodes);
            assert_eq!(
                sweep(&singles, meter).map(|all| all[number as usize]),
                Ok(truth),
                "a sweep of {context}"
            );
            assert_eq!(
                Sweep::default().outcome(&singles, state, meter),
                Ok(truth),
                "a sweep of {context}"
            );
        }
    }
}

/// Panics if some solver disagrees with the naive one.
pub fn searchers_agree(bytes: &[u8]) -> Compared {
    let bytes = &mut Unstructured::new(bytes);
    let recipe = Recipe::new(bytes);
    let graph = recipe.graph(bytes);
    let (mut solvers, mut meter) =
        (Solvers::default(), Budget::default().steps(10_000_000).meter());
    for parts in [1, 1, 2, 2, 3] {
        let parts: Vec<Node> =
            (0..parts).map(|_| recipe.nodes - 1 - below(bytes, recipe.nodes)).collect();
        let state = State::new(&parts, pick(bytes, &[Turn::First, Turn::Second]));
        solvers.compare(&recipe, &graph, &state, &mut meter);
    }
    solvers.compared
}
