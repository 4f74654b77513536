//! Choosing a solver for a graph.

use boyi_rules::{Game, Outcome, Scored, Step};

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
    fn of(value: i128) -> Self {
        Self { value, length: None }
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
