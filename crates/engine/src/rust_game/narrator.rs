//! The moves of a game in Rust, rated and put into words for an explanation.

use boyi_game::{Game, Outcome, Step};

use crate::explain::{Guide, Options, Rated, value_of};
use crate::failure::Failure;
use crate::rust_game::definition::Definition;
use crate::tuning::{LISTED_MOVES_IF_LONG, LONG_BYTES};
use crate::verdict::Evidence;

/// The most moves of one position that an explanation by formula rates.
const EXPLAINED_MOVES: usize = 2000;

/// The outcome of a position and perhaps the length of best play, if they are known.
type Valuer<'a, G> =
    &'a mut dyn FnMut(&<G as Game>::Position) -> Result<Option<(Outcome, Option<u32>)>, Failure>;

pub(super) struct Narrator<'a, G: Game> {
    pub(super) definition: &'a Definition<G>,
    pub(super) game: &'a G,
    pub(super) evidence: Evidence,
    pub(super) value: Valuer<'a, G>,
}

impl<G: Game> Guide for Narrator<'_, G> {
    type Position = G::Position;
    type Move = G::Move;

    fn options(
        &mut self,
        position: &G::Position,
        last: Option<&G::Move>,
    ) -> Result<Options<Self>, Failure> {
        let (game, definition) = (self.game, self.definition);
        let limit = match self.evidence {
            Evidence::Formula if game.heap_bytes(position) > LONG_BYTES => LISTED_MOVES_IF_LONG,
            Evidence::Formula => EXPLAINED_MOVES,
            _ => 100 * EXPLAINED_MOVES,
        };
        let mut moves: Vec<_> = game.moves(position).take(limit + 1).collect();
        let mut complete = moves.len() <= limit;
        if !complete {
            // Repeating the last move is how a draw is often held.
            let best = definition.best_move.and_then(|best| best(game, position));
            moves.splice(0..0, best.into_iter().chain(last.cloned()));
        }
        let mut named = std::collections::HashSet::new();
        let mut options = Vec::new();
        for choice in
            moves.into_iter().filter(|choice| named.insert((definition.describe)(game, choice)))
        {
            match game.play(position, &choice) {
                Some(Step::End(outcome)) => {
                    options.push(Rated::new(choice, None, value_of(outcome), Some(1)))
                }
                Some(Step::To(next)) => match (self.value)(&next)? {
                    Some((reply, length)) => {
                        options.push(Rated::new(
                            choice,
                            Some(next),
                            -value_of(reply),
                            length.map(|n| n + 1),
                        ));
                    }
                    None => complete = false,
                },
                None => {}
            }
        }
        Ok((options, complete))
    }

    fn describe(&mut self, position: &G::Position, choice: &G::Move) -> Result<String, Failure> {
        let action = (self.definition.describe)(self.game, choice);
        Ok(match self.game.play(position, choice) {
            Some(Step::To(next)) => format!("{action}: {}", (self.definition.show)(&next)),
            Some(Step::End(Outcome::Win)) => format!("{action}, which wins at once"),
            Some(Step::End(Outcome::Loss)) => format!("{action}, which loses at once"),
            _ => format!("{action}, which ends the game in a draw"),
        })
    }
}
