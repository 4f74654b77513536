//! A formula in Rust, held against its own answers one move on and against its own best move.

use std::hash::{DefaultHasher, Hash, Hasher};

use boyi_cases::Dice;
use boyi_engine::Failure;
use boyi_engine::ply::implied;
use boyi_engine::unwind::of_formula;
use boyi_game::{Outcome, Step};
use boyi_search::Meter;

use crate::definition::Searchable;
use crate::session::RustSession;

/// How many moves of a position are tried.
const TRIED_MOVES: usize = 256;
/// How many are tried if the formula names its best move, which then need not be found by luck.
const TRIED_MOVES_WITH_BEST: usize = 12;
/// How many moves are tried in a position of more than [`LONG_BYTES`] bytes. They are few because
/// each move copies the position.
pub(crate) const TRIED_MOVES_IF_LONG: usize = 3;
pub(crate) const LONG_BYTES: usize = 1024;

impl<G: Searchable> RustSession<'_, G> {
    /// The value, by the formula, of a move with the result `step`, for the player who made it. Any
    /// points scored by the move itself are left out.
    fn worth(&self, game: &G, step: &Step<G::Position>) -> Result<Option<i128>, Failure> {
        Ok(match step {
            Step::To(next) => self.by_formula(game, next)?.map(|value| -value),
            Step::End(outcome) => Some(self.definition.ending(*outcome)),
        })
    }

    fn best_move(&self, game: &G, position: &G::Position) -> Result<Option<G::Move>, Failure> {
        of_formula(|| self.definition.best_move.as_ref().and_then(|best| best(game, position)))
    }

    /// The moves to try, and whether they are all that `position` has.
    fn tried_moves(&self, game: &G, position: &G::Position) -> (Vec<G::Move>, bool) {
        let count = match game.heap_bytes(position) > LONG_BYTES {
            true => TRIED_MOVES_IF_LONG,
            false if self.definition.best_move.is_some() => TRIED_MOVES_WITH_BEST,
            false => TRIED_MOVES,
        };
        // Reserve room for the best move too, which the caller appends. Growing the list would make
        // threads wait for the allocator.
        let mut moves = Vec::with_capacity(count + 2);
        moves.extend(game.moves(position).take(count + 1));
        if moves.len() <= count {
            return (moves, true);
        }
        // There are too many moves, so try random ones. The position is the seed, so that a case
        // always gets the same verdict.
        let mut hasher = DefaultHasher::new();
        position.hash(&mut hasher);
        let mut dice = Dice::seeded(hasher.finish(), 0);
        for choice in &mut moves[1..] {
            if let Some(random) = (self.definition.any_move)(game, position, &mut dice) {
                *choice = random;
            }
        }
        (moves, false)
    }

    /// The value that the formula's own answers one move on imply, if they imply one. A formula in
    /// Rust takes any position, so unlike [`Ply`](boyi_engine::Ply) this needs no legal case after
    /// each move.
    pub(crate) fn one_ply(
        &self,
        game: &G,
        mut position: G::Position,
        copy_steps: u64,
        meter: &mut Meter,
    ) -> Result<Option<i128>, Failure> {
        let definition = self.definition;
        // Normalise once, which sorts piles, say. A formula that sorts its piles then finds them
        // almost in order after each move, and is faster.
        game.normalise(&mut position);
        let (mut moves, is_complete) = self.tried_moves(game, &position);
        moves.extend(self.best_move(game, &position)?);
        // The work is counted but not limited: the moves are few.
        _ = meter.spend(moves.len() as u64 * copy_steps, || 0);
        let mut worths = Vec::with_capacity(moves.len() + 1);
        for choice in &moves {
            let Some(step) = game.play(&position, choice) else { continue };
            let gain = definition.gain(game, &position, choice);
            worths.push(self.worth(game, &step)?.map(|worth| worth + gain));
        }
        if worths.is_empty() {
            return Ok(is_complete.then(|| definition.ending(game.without_moves())));
        }
        if !is_complete {
            // Add one move of unknown value, to stand for all the moves that were not tried.
            worths.push(None);
        }
        let (claim, loss) = (self.claim(game, &position)?, Outcome::Loss.worth());
        // A formula that claims a win or a draw and names its best move must achieve the claim by a
        // move of known value. So count each move of unknown value as a loss.
        if definition.best_move.is_some() && !definition.is_score() && claim > loss {
            for worth in &mut worths {
                worth.get_or_insert(loss);
            }
        }
        Ok(implied(claim, worths))
    }

    /// What is wrong with the formula's best move, if anything. With a `meter` the move is judged
    /// by search. Without one it is judged by the formula, which must also agree on symmetric
    /// positions.
    pub(crate) fn flaw_at(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: Option<&mut Meter>,
    ) -> Result<Option<String>, Failure> {
        let definition = self.definition;
        let claim = self.claim(game, position)?;
        for twin in if meter.is_none() { (definition.symmetric)(position) } else { Vec::new() } {
            if self.by_formula(game, &twin)?.is_some_and(|other| other != claim) {
                return Ok(Some(format!(
                    "The formula answers otherwise for {}, which is the same by symmetry.",
                    (definition.show)(&twin)
                )));
            }
        }
        let is_lost = !definition.is_score() && claim == Outcome::Loss.worth();
        let Some(choice) = self.best_move(game, position)? else {
            let is_legal = |choice| game.play(position, &choice).is_some();
            let needs_move = !is_lost && game.moves(position).any(is_legal);
            return Ok(needs_move
                .then(|| "The formula gives no move that achieves its answer.".to_owned()));
        };
        let worth = match (game.play(position, &choice), meter) {
            (Some(Step::To(next)), Some(meter)) => Some(-(self.search)(game, &next, meter)?),
            (Some(step), _) => self.worth(game, &step)?,
            (None, _) => None,
        };
        let achieved = worth.map(|worth| worth + definition.gain(game, position, &choice));
        Ok((achieved != Some(claim) || is_lost).then(|| {
            format!(
                "The formula's move ({}) is not legal, or does not achieve its answer.",
                (definition.describe)(game, &choice)
            )
        }))
    }
}
