//! Choosing a solver for a graph.

use boyi_game::{Game, Outcome, Scored, Step};

use super::play::outcome_of;
use super::{Choice, Graph, Play, State};
use crate::budget::move_cost;
use crate::{Grundy, Memo, Meter, Nimber, Retrograde, Score, SearchError, Solver};

/// What a position or a move is worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Valuation {
    /// 1, 0 or -1; in a score game, the lead.
    pub value: i128,
    /// The length of best play, where the solver had to find it: in a game with cycles.
    pub length: Option<u32>,
}

impl Valuation {
    /// A value, with the length of best play if that is known.
    pub fn new(value: i128, length: Option<u32>) -> Self {
        Self { value, length }
    }

    fn of(value: i128) -> Self {
        Self::new(value, None)
    }

    /// The outcome, by the sign of the value.
    pub fn outcome(self) -> Outcome {
        outcome_of(self.value)
    }
}

fn value_of(outcome: Outcome) -> i128 {
    outcome as i128 - 1
}

/// The tables for one graph, which may grow between calls.
///
/// A sum is solved by Grundy values until they prove invalid, and else as one position. That is done
/// by memoised search until it meets a cycle, and then by retrograde analysis.
#[derive(Default)]
pub struct GraphSolver {
    grundy: Grundy<Graph>,
    memo: Memo<Graph>,
    retrograde: Retrograde<Graph>,
    score: Score<Graph>,
    has_no_grundy_values: bool,
    has_cycles: bool,
}

impl GraphSolver {
    /// What `state` is worth to the player to move. A cycle in a score game is an error.
    pub fn value(
        &mut self,
        graph: &Graph,
        state: &State,
        meter: &mut Meter,
    ) -> Result<Valuation, SearchError> {
        meter.spend(move_cost(graph.heap_bytes(state)), || self.bytes())?;
        if let Some(worth) = graph.over(state) {
            return Ok(Valuation { value: worth, length: Some(0) });
        }
        if graph.play == Play::Score {
            return self.score.lead(graph, state, meter).map(Valuation::of);
        }
        if (graph.splits || state.parts().len() > 1) && !self.has_no_grundy_values {
            match self.nimber(graph, state, meter) {
                Ok(nimber) => return Ok(Valuation::of(value_of(nimber.outcome()))),
                Err(error) if error.is_over_budget() => return Err(error),
                Err(_) => self.has_no_grundy_values = true,
            }
        }
        if !self.has_cycles {
            match self.memo.outcome(graph, state, meter) {
                Err(SearchError::Cycle) => self.has_cycles = true,
                result => return result.map(|outcome| Valuation::of(value_of(outcome))),
            }
        }
        let solution = self.retrograde.solve(graph, state, meter)?;
        Ok(Valuation { value: value_of(solution.outcome), length: Some(solution.length) })
    }

    /// What making `choice` is worth to the mover; `None` if it is no move.
    pub fn value_of_move(
        &mut self,
        graph: &Graph,
        state: &State,
        choice: &Choice,
        meter: &mut Meter,
    ) -> Result<Option<Valuation>, SearchError> {
        let points =
            if graph.play == Play::Score { Some(graph.points(state, choice)) } else { None };
        Ok(match graph.play(state, choice) {
            None => None,
            Some(Step::End(outcome)) => {
                Some(Valuation { value: points.unwrap_or(value_of(outcome)), length: Some(1) })
            }
            Some(Step::To(next)) => {
                let reply = self.value(graph, &next, meter)?;
                Some(Valuation {
                    value: points.unwrap_or(0) - reply.value,
                    length: reply.length.map(|n| n + 1),
                })
            }
        })
    }

    /// What each move of `state` is worth to the mover, in the order of [`Game::moves`].
    ///
    /// Where Grundy values hold, a move costs the same however many parts the sum has.
    pub fn values_of_moves(
        &mut self,
        graph: &Graph,
        state: &State,
        meter: &mut Meter,
    ) -> Result<Vec<Valuation>, SearchError> {
        if state.parts().len() > 1 && !self.has_no_grundy_values && graph.over(state).is_none() {
            match self.values_part_by_part(graph, state, meter) {
                Err(error) if !error.is_over_budget() => self.has_no_grundy_values = true,
                result => return result,
            }
        }
        let value = |choice| self.value_of_move(graph, state, &choice, meter).transpose();
        graph.moves(state).filter_map(value).collect()
    }

    fn values_part_by_part(
        &mut self,
        graph: &Graph,
        state: &State,
        meter: &mut Meter,
    ) -> Result<Vec<Valuation>, SearchError> {
        let nimbers = graph.parts(state).map(|part| self.nimber(graph, &part, meter));
        let nimbers = nimbers.collect::<Result<Vec<_>, _>>()?;
        // `later[i]` is the worth of the parts from `i` on.
        let mut later = vec![Nimber::Pile(0); nimbers.len() + 1];
        for (index, nimber) in nimbers.iter().enumerate().rev() {
            later[index] = nimber.plus(later[index + 1]);
        }
        let (mut earlier, mut values) = (Nimber::Pile(0), Vec::new());
        for (index, part) in graph.parts(state).enumerate() {
            let others = earlier.plus(later[index + 1]);
            for step in graph.moves(&part).filter_map(|choice| graph.play(&part, &choice)) {
                meter.spend(1, || self.bytes() + size_of_val(&values[..]))?;
                values.push(match step {
                    Step::End(outcome) => Valuation { value: value_of(outcome), length: Some(1) },
                    Step::To(next) => {
                        let left = others.plus(self.nimber(graph, &next, meter)?);
                        Valuation::of(-value_of(left.outcome()))
                    }
                });
            }
            earlier = earlier.plus(nimbers[index]);
        }
        Ok(values)
    }

    /// The Grundy value of `state`. It is an error if the game has none.
    pub fn nimber(
        &mut self,
        graph: &Graph,
        state: &State,
        meter: &mut Meter,
    ) -> Result<Nimber, SearchError> {
        if graph.play != Play::Normal || graph.depends_on_turn() {
            return Err(SearchError::NotNormalPlay);
        }
        match graph.over(state).map(outcome_of) {
            Some(Outcome::Win) => Ok(Nimber::InstantWin),
            Some(Outcome::Loss) => Ok(Nimber::Pile(0)),
            Some(Outcome::Draw) => Err(SearchError::NotNormalPlay),
            None => self.grundy.nimber(graph, state, meter),
        }
    }

    /// The memory that the tables hold.
    pub fn bytes(&self) -> usize {
        self.grundy.bytes() + self.memo.bytes() + self.retrograde.bytes() + self.score.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::tests::{first, impartial};
    use crate::graph::{Edge, Ending, Node, Turn};
    use crate::testing::{meter, steps};

    /// Nim piles of up to 3.
    fn nim(play: Play) -> Graph {
        let to = [0, 1, 2].map(|node| Edge::to(&[node]));
        impartial(play, &[&[], &to[..1], &to[..2], &to])
    }

    /// The value of a sum, and whether the Grundy, memoised and retrograde tables came into use.
    fn solve(graph: &Graph, parts: &[Node]) -> (i128, [bool; 3]) {
        let mut solver = GraphSolver::default();
        let value = solver.value(graph, &first(parts), &mut meter()).unwrap().value;
        let tables = [solver.grundy.bytes(), solver.memo.bytes(), solver.retrograde.bytes()];
        (value, tables.map(|bytes| bytes > 0))
    }

    const GRUNDY: [bool; 3] = [true, false, false];
    const MEMO: [bool; 3] = [false, true, false];
    const RETROGRADE: [bool; 3] = [false, false, true];

    #[test]
    fn picks_the_fastest_solver_that_is_valid() {
        assert_eq!(solve(&nim(Play::Normal), &[3]), (1, MEMO));
        assert_eq!(solve(&nim(Play::Normal), &[1, 2, 3]), (-1, GRUNDY));
        assert_eq!(solve(&nim(Play::Misere), &[1, 1]), (1, MEMO));
        assert_eq!(
            solve(&impartial(Play::Normal, &[&[], &[Edge::to(&[0, 0])]]), &[1]),
            (1, GRUNDY)
        );
        assert_eq!(
            solve(&impartial(Play::Normal, &[&[Edge::end(Ending::Draw)]]), &[0, 0]),
            (0, MEMO)
        );
        assert_eq!(solve(&impartial(Play::Normal, &[&[Edge::to(&[0])]]), &[0, 0]), (0, RETROGRADE));
    }

    #[test]
    fn running_out_of_steps_rules_no_solver_out() {
        let (graph, mut solver) = (nim(Play::Normal), GraphSolver::default());
        for parts in [&[3][..], &[3, 3]] {
            assert_eq!(
                solver.value(&graph, &first(parts), &mut steps(2)),
                Err(SearchError::OutOfSteps)
            );
        }
        assert!(!solver.has_no_grundy_values && !solver.has_cycles);
        let valuation = solver.value(&graph, &first(&[3, 3]), &mut meter());
        assert_eq!(valuation.map(Valuation::outcome), Ok(Outcome::Loss));
    }

    #[test]
    fn moves_in_a_game_with_cycles_have_lengths() {
        let to = |node| Edge::to(&[node]);
        let graph = impartial(
            Play::Normal,
            &[&[], &[to(0)], &[to(2), to(1), to(0), Edge::end(Ending::Draw)]],
        );
        let mut solver = GraphSolver::default();
        let worths = [0, 1, 2, 3, 4].map(|edge| {
            let worth =
                solver.value_of_move(&graph, &first(&[2]), &Choice { part: 0, edge }, &mut meter());
            worth.unwrap().map(|worth| (worth.value, worth.length.unwrap()))
        });
        assert_eq!(worths, [Some((-1, 2)), Some((-1, 2)), Some((1, 1)), Some((0, 1)), None]);
    }

    #[test]
    fn the_moves_of_a_sum_are_valued_together_as_they_are_one_by_one() {
        let to = Edge::to;
        for extra in [to(&[1, 2]), to(&[3]), Edge::end(Ending::Win), Edge::end(Ending::Draw)] {
            for play in [Play::Normal, Play::Misere] {
                let moves: [&[Edge]; 4] =
                    [&[], &[to(&[0])], &[to(&[0]), to(&[1])], &[to(&[2]), extra.clone()]];
                let graph = impartial(play, &moves);
                for state in (0..64).map(|n| first(&[n % 4, n / 4 % 4, n / 16])) {
                    let mut solver = GraphSolver::default();
                    let all = solver.values_of_moves(&graph, &state, &mut meter()).unwrap();
                    let each = graph.moves(&state).map(|choice| {
                        let alone = &mut GraphSolver::default();
                        alone.value_of_move(&graph, &state, &choice, &mut meter()).unwrap().unwrap()
                    });
                    assert!(all.iter().map(|v| v.value).eq(each.map(|v| v.value)), "{state:?}");
                }
            }
        }
    }

    #[test]
    fn the_moves_of_a_long_sum_cost_a_step_each() {
        let (graph, state) = (nim(Play::Normal), first(&[3; 1001]));
        let values = GraphSolver::default().values_of_moves(&graph, &state, &mut steps(3100));
        assert_eq!(values.unwrap().iter().filter(|worth| worth.value > 0).count(), 1001);
    }

    #[test]
    fn a_score_game_is_valued_in_points() {
        let end = Edge::end(Ending::Score(2));
        let graph = impartial(
            Play::Score,
            &[&[Edge::to(&[]).gaining(3)], &[Edge::to(&[0]).gaining(10), end]],
        );
        let (mut solver, start) = (GraphSolver::default(), first(&[1]));
        assert_eq!(solver.value(&graph, &start, &mut meter()), Ok(Valuation::of(7)));
        let worths = [0, 1].map(|edge| {
            solver.value_of_move(&graph, &start, &Choice { part: 0, edge }, &mut meter()).unwrap()
        });
        assert_eq!(worths.map(|worth| worth.unwrap().value), [7, 2]);
        let endless = impartial(Play::Score, &[&[Edge::to(&[0])]]);
        let result = GraphSolver::default().value(&endless, &first(&[0]), &mut meter());
        assert_eq!(result, Err(SearchError::Cycle));
    }

    #[test]
    fn a_game_that_is_over_needs_no_search() {
        for (ending, value, nimber) in [
            (Ending::Win, 1, Ok(Nimber::InstantWin)),
            (Ending::Lose, -1, Ok(Nimber::Pile(0))),
            (Ending::Draw, 0, Err(SearchError::NotNormalPlay)),
        ] {
            let (mut graph, mut solver, state) =
                (nim(Play::Normal), GraphSolver::default(), first(&[3, 4]));
            graph.set_over(4, Turn::First, ending);
            assert_eq!(
                solver.value(&graph, &state, &mut steps(1)),
                Ok(Valuation { value, length: Some(0) })
            );
            assert_eq!(solver.nimber(&graph, &state, &mut steps(0)), nimber);
        }
    }

    #[test]
    fn only_impartial_normal_play_has_grundy_values() {
        let nimber = |graph| GraphSolver::default().nimber(&graph, &first(&[1, 3]), &mut meter());
        assert_eq!(nimber(nim(Play::Normal)), Ok(Nimber::Pile(2)));
        for graph in [nim(Play::Misere), nim(Play::Score), Graph::new(Play::Normal, true)] {
            assert_eq!(nimber(graph), Err(SearchError::NotNormalPlay));
        }
    }

    #[test]
    fn every_table_counts_as_memory() {
        let (graph, state, mut solver) = (nim(Play::Normal), first(&[3]), GraphSolver::default());
        solver.grundy.outcome(&graph, &state, &mut meter()).unwrap();
        solver.memo.outcome(&graph, &state, &mut meter()).unwrap();
        solver.retrograde.outcome(&graph, &state, &mut meter()).unwrap();
        solver.score.lead(&graph, &state, &mut meter()).unwrap();
        let GraphSolver { grundy, memo, retrograde, score, .. } = &solver;
        assert_eq!(
            solver.bytes(),
            grundy.bytes() + memo.bytes() + retrograde.bytes() + score.bytes()
        );
    }
}
