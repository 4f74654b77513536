//! Compares every solver with the naive one, on small games decoded from arbitrary bytes.

mod sample;

use arbitrary::Unstructured;
use boyi_game::{Ending, Game, Outcome, Play};

pub use self::sample::SampleGame;
use self::sample::{SamplePosition, TURNS, below, pick};
use crate::graph::{Graph, Node, keyed};
use crate::{AutoSolver, Budget, GameSolver, Keyed, Meter, SearchError, Solver, naive};

/// What one run compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compared {
    /// Positions of any kind.
    pub positions: u32,
    /// Positions that are draws.
    pub draws: u32,
    /// Sums that have a Grundy value.
    pub sums_by_grundy: u32,
    /// Positions of score games.
    pub scores: u32,
    /// Positions that took retrograde analysis.
    pub cycles: u32,
    /// Positions of games in which a player may move again.
    pub extra_turns: u32,
}

/// The solvers under test for one game. They keep their tables from one position to the next, as in
/// real use.
struct SolverCheck<'a> {
    game: &'a SampleGame,
    graph: &'a Graph,
    of_graph: AutoSolver<()>,
    of_game: GameSolver<SampleGame>,
    meter: Meter,
    compared: Compared,
}

impl SolverCheck<'_> {
    fn compare(&mut self, at: &SamplePosition) {
        let (game, meter) = (self.game, &mut self.meter);
        let Some(truth) = game.worth(&at.parts, at.turn) else { return };
        let context = format_args!("{at:?} in {game:?}");
        let parts: Vec<_> = at.parts.iter().map(keyed).collect();
        let found = self.of_graph.value(&mut self.graph, &parts, at.turn, meter);
        assert_eq!(found.map(|found| found.value), Ok(truth), "the value of {context}");
        if game.over(at).is_some() {
            return;
        }
        let length = found.ok().and_then(|found| found.length);
        self.compared.positions += 1;
        self.compared.cycles += u32::from(length.is_some());
        self.compared.extra_turns += u32::from(game.has_extra_turns);
        if game.play == Play::Score {
            self.compared.scores += 1;
            assert_eq!(self.of_game.lead(game, at, meter), Ok(truth), "the score of {context}");
        } else {
            self.compared.draws += u32::from(truth == 0);
            self.compare_outcomes(at, Outcome::of_worth(truth), length);
            self.compare_grundy_values(at, &parts, Outcome::of_worth(truth));
        }
        self.compare_ratings(at, &parts);
    }

    fn compare_outcomes(&mut self, at: &SamplePosition, truth: Outcome, graph_length: Option<u32>) {
        let (game, meter) = (self.game, &mut self.meter);
        let context = format_args!("{at:?} in {game:?}");
        assert_eq!(self.of_game.outcome(game, at, meter), Ok(truth), "the outcome of {context}");
        let solution = self.of_game.solution(game, at, meter).expect("any game has a solution");
        assert_eq!(solution.outcome, truth, "retrograde analysis of {context}");
        if truth != Outcome::Draw && game.is_small(at, Some(solution.length)) {
            let decided =
                (0..=solution.length).find(|&n| naive::outcome_within(game, at, n) == truth);
            assert_eq!(decided, Some(solution.length), "the length of best play from {context}");
            // The naive search models an extra turn as a pass by the opponent, and counts the pass
            // as a move. So the lengths agree only without extra turns.
            if graph_length.is_some() && !game.has_extra_turns {
                assert_eq!(graph_length, decided, "the length in the graph from {context}");
            }
        }
    }

    fn compare_grundy_values(&mut self, at: &SamplePosition, parts: &[Keyed<()>], truth: Outcome) {
        let game = self.game;
        let must_exist = game.play == Play::Normal
            && !(game.is_sided || game.is_cyclic || game.has_extra_turns)
            && game.endings.iter().all(|ending| matches!(ending, Ending::Win | Ending::Lose));
        match self.of_graph.nimber(&mut self.graph, parts, &mut self.meter) {
            Err(SearchError::Cycle | SearchError::NotNormalPlay) if !must_exist => {}
            found => {
                let outcome = found.map(|nimber| nimber.outcome());
                assert_eq!(outcome, Ok(truth), "the Grundy value of {at:?} in {game:?}");
                self.compared.sums_by_grundy += u32::from(parts.len() > 1);
            }
        }
    }

    fn compare_ratings(&mut self, at: &SamplePosition, parts: &[Keyed<()>]) {
        let game = self.game;
        let moves: Vec<_> = game.moves(at).flatten().collect();
        let offers: Vec<_> = moves.iter().map(|(part, edge)| (*part, edge.map(keyed))).collect();
        let ratings =
            self.of_graph.rate(&mut self.graph, (parts, at.turn), &offers, None, &mut self.meter);
        for (choice, rating) in moves.into_iter().zip(ratings.expect("the position has a value")) {
            let (gain, rating) = (i128::from(choice.1.gain), rating.expect("every move is rated"));
            let (worth, ends_game) = match game.after(at, &Some(choice)) {
                Err(worth) => (Some(worth), true),
                Ok(next) if next.must_pass => {
                    (game.worth(&next.parts, at.turn), game.after(&next, &None).is_err())
                }
                Ok(next) => (game.worth(&next.parts, next.turn).map(|worth| -worth), false),
            };
            if let Some(worth) = worth {
                let found = (rating.value, rating.ends_game);
                assert_eq!(found, (gain + worth, ends_game), "a move of {at:?} in {game:?}");
            }
        }
    }
}

/// Panics if some solver disagrees with the naive one.
pub fn searchers_agree(bytes: &[u8]) -> Compared {
    let bytes = &mut Unstructured::new(bytes);
    let game = &SampleGame::new(bytes);
    let mut comparison = SolverCheck {
        game,
        graph: &game.graph(),
        of_graph: AutoSolver::default(),
        of_game: GameSolver::default(),
        meter: Budget::default().steps(10_000_000).meter(),
        compared: Compared::default(),
    };
    let count = game.nodes.len();
    for parts in [1, 1, 2, 2, 3] {
        let parts = (0..parts).map(|_| count as Node - 1 - below(bytes, count)).collect();
        comparison.compare(&SamplePosition { parts, turn: pick(bytes, &TURNS), must_pass: false });
    }
    comparison.compared
}
