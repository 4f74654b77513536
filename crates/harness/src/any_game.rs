//! A solver for a game of which nothing is known.

use boyi_game::{Game, Outcome};
use boyi_search::{Memo, Meter, Retrograde, SearchError, Solver};

/// Searches depth first, which is quicker and smaller, until the game shows a cycle.
pub(crate) enum AnyGame<G: Game> {
    Acyclic(Memo<G>),
    Cyclic(Retrograde<G>),
}

impl<G: Game> Default for AnyGame<G> {
    fn default() -> Self {
        Self::Acyclic(Memo::default())
    }
}

impl<G: Game> Solver<G> for AnyGame<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        match self {
            Self::Cyclic(solver) => solver.outcome(game, position, meter),
            Self::Acyclic(solver) => match solver.outcome(game, position, meter) {
                Err(SearchError::Cycle) => {
                    *self = Self::Cyclic(Retrograde::default());
                    self.outcome(game, position, meter)
                }
                result => result,
            },
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Acyclic(solver) => solver.bytes(),
            Self::Cyclic(solver) => solver.bytes(),
        }
    }
}
