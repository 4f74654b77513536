//! The choice of a solver for a game in Rust.

use boyi_game::{Game, Outcome, Scored};

use crate::{Grundy, Memo, Meter, Nimber, Retrograde, Score, SearchError, Solution, Solver};

/// Searches depth first, which is quicker and smaller, until the game shows a cycle.
pub struct GameSolver<G: Game> {
    memo: Option<Memo<G>>,
    retrograde: Retrograde<G>,
    grundy: Grundy<G>,
    score: Score<G>,
}

impl<G: Game> Default for GameSolver<G> {
    fn default() -> Self {
        Self {
            memo: Some(Memo::default()),
            retrograde: Retrograde::default(),
            grundy: Grundy::default(),
            score: Score::default(),
        }
    }
}

impl<G: Game> GameSolver<G> {
    /// The outcome for the player to move, and the length of best play.
    pub fn solution(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Solution, SearchError> {
        self.retrograde.solve(game, position, meter)
    }

    /// The Grundy value of a position, through its [parts](Game::parts).
    pub fn nimber(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Nimber, SearchError> {
        self.grundy.nimber(game, position, meter)
    }

    /// The lead that the player to move can force.
    pub fn lead(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<i128, SearchError>
    where
        G: Scored,
    {
        self.score.lead(game, position, meter)
    }
}

impl<G: Game> Solver<G> for GameSolver<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        match self.memo.as_mut().map(|memo| memo.outcome(game, position, meter)) {
            None | Some(Err(SearchError::Cycle)) => self.memo = None,
            Some(result) => return result,
        }
        self.retrograde.outcome(game, position, meter)
    }

    fn bytes(&self) -> usize {
        let memo = self.memo.as_ref().map_or(0, Memo::bytes);
        memo + self.retrograde.bytes() + self.grundy.bytes() + self.score.0.bytes()
    }
}
