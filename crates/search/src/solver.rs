//! What the solvers have in common.

use std::hash::Hash;

use boyi_rules::{Game, Outcome};
use hashbrown::HashMap;

use crate::Meter;

/// Why a search gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The budget's steps are spent.
    #[error("the search ran out of steps")]
    OutOfSteps,
    /// The budget's time is spent.
    #[error("the search ran out of time")]
    OutOfTime,
    /// The budget's memory is spent.
    #[error("the search ran out of memory")]
    OutOfMemory,
    /// Play can return to a position, which this solver cannot value.
    #[error("play can return to an earlier position")]
    Cycle,
    /// Grundy values were asked of a game that has none.
    #[error(
        "only normal play with the same moves and aims for both players, and no draws, has Grundy values"
    )]
    NotNormalPlay,
}

impl SearchError {
    /// Whether a larger budget might help.
    pub fn is_over_budget(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::OutOfTime | Self::OutOfMemory)
    }
}

/// A way to find outcomes, with a table that serves one value of the game.
pub trait Solver<G: Game>: Default {
    /// The outcome for the player to move. After an error the table is still right.
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError>;

    /// The memory that the table holds.
    fn bytes(&self) -> usize;
}

/// A solver for each value of a game, so that cases with the same rules share one table.
pub struct Tables<G, S> {
    solvers: HashMap<G, S>,
    bytes: usize,
}

impl<G, S> Default for Tables<G, S> {
    fn default() -> Self {
        Self { solvers: HashMap::new(), bytes: 0 }
    }
}

impl<G: Game + Clone + Eq + Hash, S: Solver<G>> Tables<G, S> {
    /// Runs `work` on the solver for `game`. The other tables are dropped when they take over an
    /// eighth of the budget, and this one when it has used all of it.
    pub fn with<T>(
        &mut self,
        game: &G,
        meter: &mut Meter,
        work: impl FnOnce(&mut S, &mut Meter) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let held = |solver: &S| solver.bytes() + size_of::<(G, S)>();
        let mut others = self.bytes - self.solvers.get(game).map_or(0, held);
        if others > meter.max_bytes() / 8 {
            self.solvers.retain(|rules, _| rules == game);
            others = 0;
        }
        let solver = self.solvers.entry(game.clone()).or_default();
        let result = work(solver, meter);
        if matches!(result, Err(SearchError::OutOfMemory)) {
            *solver = S::default();
        }
        self.bytes = others + held(solver);
        result
    }
}

impl<G: Game + Clone + Eq + Hash, S: Solver<G>> Solver<G> for Tables<G, S> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        self.with(game, meter, |solver, meter| solver.outcome(game, position, meter))
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
