//! The solvers for a [`Game`] in Rust.

use boyi_game::{Ending, Game, Outcome, Scored, Step, Turn};
use smallvec::SmallVec;

use crate::budget::move_cost;
use crate::numbering::{FIRST_GIVEN, Numbering};
use crate::{
    AutoSolver, BestPlay, Convention, Key, Keyed, Meter, Moves, Nimber, Perks, Progress,
    SearchError, Sink, Solver,
};

/// A game as [`Moves`]. If it is played `BY_PARTS`, each position is split into its
/// [`Game::parts`].
struct Played<'a, G: Game, const BY_PARTS: bool> {
    game: &'a G,
    numbering: &'a mut Numbering<G::Position>,
    /// The points of a move, in a game that is played for them.
    points: Option<Points<G>>,
}

type Points<G> = fn(&G, &<G as Game>::Position, &<G as Game>::Move) -> i128;

impl<G: Game, const BY_PARTS: bool> Played<'_, G, BY_PARTS> {
    /// Normalises `position`, and gives its key.
    #[inline(always)]
    fn key(&mut self, position: &mut G::Position) -> Key {
        self.game.normalise(position);
        match self.game.number(position) {
            Some(number @ ..FIRST_GIVEN) => number,
            _ => self.numbering.key(position, self.game.heap_bytes(position)),
        }
    }

    fn keyed(&mut self, mut position: G::Position) -> Keyed<G::Position> {
        Keyed { key: self.key(&mut position), position }
    }

    fn parts(&mut self, position: &G::Position) -> SmallVec<[Keyed<G::Position>; 2]> {
        self.game.parts(position).map(|part| self.keyed(part)).collect()
    }
}

impl<G: Game, const BY_PARTS: bool> Moves for Played<'_, G, BY_PARTS> {
    type Position = G::Position;
    type Error = SearchError;

    fn convention(&self) -> Convention {
        let is_score = self.points.is_some();
        let without_moves = if is_score { 0 } else { self.game.without_moves().worth() };
        Convention { is_score, without_moves, is_sided: false, has_turns: false }
    }

    #[inline(always)]
    fn resume(
        &mut self,
        at: &Keyed<G::Position>,
        _: Turn,
        tried: &mut u64,
        sink: &mut impl Sink<G::Position>,
        meter: &mut Meter,
    ) -> Result<Progress, SearchError> {
        let (game, position) = (self.game, &at.position);
        let cost = move_cost(game.heap_bytes(position));
        for choice in game.moves(position).skip(*tried as usize) {
            meter.spend(cost, || sink.bytes() + self.numbering.bytes())?;
            // Find the key where the next position lies. To copy a value that has just been
            // changed makes the processor wait.
            let mut step = game.play(position, &choice);
            let key = match &mut step {
                Some(Step::To(next)) if !BY_PARTS => self.key(next),
                _ => 0,
            };
            let Some(step) = step else {
                *tried += 1;
                continue;
            };
            let gain = self.points.map_or(0, |points| points(game, position, &choice));
            let perks = Perks { gain, again: false };
            let flow = match step {
                Step::To(next) if BY_PARTS => sink.split(&self.parts(&next), perks),
                Step::To(position) => sink.to(Keyed { key, position }, perks),
                Step::End(_) if self.points.is_some() => sink.end(Ending::Draw, gain),
                Step::End(outcome) => sink.end(outcome.into(), gain),
            };
            if let Some(progress) = flow.count(tried) {
                return Ok(progress);
            }
        }
        Ok(Progress::Done)
    }

    #[inline(always)]
    fn heap_bytes(&self, position: &G::Position) -> usize {
        self.game.heap_bytes(position)
    }
}

/// The search tables for one value of `G`, such as `Bash { m: 3 }`. As a [`Solver`] it searches
/// depth first, and switches to retrograde analysis if it meets a cycle.
pub struct GameSolver<G: Game> {
    solver: AutoSolver<G::Position>,
    numbering: Numbering<G::Position>,
}

impl<G: Game> Default for GameSolver<G> {
    fn default() -> Self {
        Self { solver: AutoSolver::default(), numbering: Numbering::default() }
    }
}

impl<G: Game> GameSolver<G> {
    /// The outcome for the player to move and the length of best play, by retrograde analysis.
    pub fn solution(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<BestPlay, SearchError> {
        let mut played = Played::<G, false> { game, numbering: &mut self.numbering, points: None };
        let root = played.keyed(position.clone());
        Ok(self.solver.whole.solution(&mut played, &root, Turn::First, meter)??)
    }

    /// The Grundy value of a position, from those of its [parts](Game::parts).
    pub fn nimber(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Nimber, SearchError> {
        let mut played = Played::<G, true> { game, numbering: &mut self.numbering, points: None };
        let parts = played.parts(position);
        self.solver.nimber(&mut played, &parts, meter)
    }

    /// The lead that the player to move can force. A cycle is an error.
    pub fn lead(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<i128, SearchError>
    where
        G: Scored,
    {
        let points = Some(G::points as Points<G>);
        let mut played = Played::<G, false> { game, numbering: &mut self.numbering, points };
        let root = played.keyed(position.clone());
        Ok(self.solver.whole.lead(&mut played, &root, Turn::First, meter)??)
    }
}

impl<G: Game> Solver<G> for GameSolver<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        let mut played = Played::<G, false> { game, numbering: &mut self.numbering, points: None };
        let root = played.keyed(position.clone());
        Ok(self.solver.whole.outcome(&mut played, &root, Turn::First, meter)??.outcome())
    }

    fn bytes(&self) -> usize {
        self.solver.bytes() + self.numbering.bytes()
    }
}

/// Outcomes by Grundy values, for a game in normal play whose positions fall into
/// [parts](Game::parts).
pub struct Grundy<G: Game>(GameSolver<G>);

impl<G: Game> Default for Grundy<G> {
    fn default() -> Self {
        Self(GameSolver::default())
    }
}

impl<G: Game> Solver<G> for Grundy<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        self.0.nimber(game, position, meter).map(Nimber::outcome)
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[cfg(test)]
mod tests;
