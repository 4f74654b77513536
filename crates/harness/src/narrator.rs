//! The moves of a game in Rust, rated and put into words.

use std::collections::HashSet;

use boyi_engine::{Choices, Evidence, Explanation, Failure, Guide, Options, Rated};
use boyi_game::{Game, Outcome, Step};
use boyi_search::{Budget, GameSolver, Meter, Perks};

use crate::definition::{Definition, Searchable};
use crate::one_ply::{LONG_BYTES, TRIED_MOVES_IF_LONG};
use crate::session::RustSession;

/// An explanation finds the values of at most this many moves of one position. The first limit
/// applies when the values come from the formula, and the second when they come from search.
const MOVES_BY_FORMULA: usize = 2000;
const MOVES_BY_SEARCH: usize = 200_000;
/// The steps that an explanation may spend on finding how many moves best play lasts.
const LENGTH_STEPS: u64 = 1_000_000;

/// The value of a position and perhaps the length of best play; `None` if the value is not known.
type Rating = Result<Option<(i128, Option<u32>)>, Failure>;

struct Narrator<'a, G: Game> {
    definition: &'a Definition<G>,
    game: &'a G,
    evidence: Evidence,
    rate: &'a mut dyn FnMut(&G::Position) -> Rating,
}

impl<G: Searchable> RustSession<'_, G> {
    pub(crate) fn explain_at(
        &mut self,
        game: &G,
        start: &G::Position,
        by_search: bool,
        meter: &mut Meter,
    ) -> Result<Explanation, Failure> {
        self.narrate(game, by_search, meter, |narrator| {
            let value = narrator.value_of(start)?;
            let (lead, evidence) =
                (narrator.definition.is_score().then_some(value), narrator.evidence);
            Explanation::of(narrator, start, Outcome::of_worth(value), lead, evidence)
        })
    }

    pub(crate) fn choices_at(
        &mut self,
        game: &G,
        start: &G::Position,
        path: &[usize],
        by_search: bool,
        meter: &mut Meter,
    ) -> Result<Choices, Failure> {
        self.narrate(game, by_search, meter, |narrator| {
            let value = (narrator.value_of(start)?, narrator.definition.is_score());
            Choices::after(narrator, start, value, path)
        })
    }

    /// Calls `tell` with the best way to rate moves that the budget allows: a search that also
    /// finds the length of best play, or else a plain search, or else the formula.
    fn narrate<T>(
        &mut self,
        game: &G,
        by_search: bool,
        meter: &mut Meter,
        tell: impl Fn(&mut Narrator<G>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let definition = self.definition;
        let tell = |evidence, rate: &mut dyn FnMut(&G::Position) -> Rating| {
            tell(&mut Narrator { definition, game, evidence, rate })
        };
        if !definition.is_score() {
            let mut lengths = GameSolver::default();
            let mut short = Budget::default().steps(LENGTH_STEPS).meter();
            let with_lengths = tell(Evidence::Search, &mut |position| {
                let solution = lengths.solution(game, position, &mut short)?;
                Ok(Some((solution.outcome.worth(), Some(solution.length))))
            });
            if with_lengths.is_ok() {
                return with_lengths;
            }
        }
        if by_search {
            tell(Evidence::Search, &mut |position| {
                Ok(Some(((self.search)(game, position, meter)?, None)))
            })
        } else {
            tell(Evidence::Formula, &mut |position| {
                Ok(self.by_formula(game, position)?.map(|value| (value, None)))
            })
        }
    }
}

impl<G: Game> Narrator<'_, G> {
    fn value_of(&mut self, start: &G::Position) -> Result<i128, Failure> {
        let no_answer = || Failure::from(boyi_engine::FormulaFault::NoAnswer);
        Ok((self.rate)(start)?.ok_or_else(no_answer)?.0)
    }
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
            Evidence::Formula if game.heap_bytes(position) > LONG_BYTES => TRIED_MOVES_IF_LONG,
            Evidence::Formula => MOVES_BY_FORMULA,
            _ => MOVES_BY_SEARCH,
        };
        let mut moves: Vec<_> = game.moves(position).take(limit + 1).collect();
        let mut is_complete = moves.len() <= limit;
        if !is_complete {
            // There are too many moves to list, so add the two likeliest to matter: the formula's
            // best move, and the opponent's last move, since repeating that often holds a draw.
            let best = definition.best_move.as_ref().and_then(|best| best(game, position));
            moves.splice(0..0, best.into_iter().chain(last.cloned()));
        }
        let mut named = HashSet::new();
        moves.retain(|choice| named.insert((definition.describe)(game, choice)));
        let mut options = Vec::new();
        for choice in moves {
            let Some(step) = game.play(position, &choice) else { continue };
            let gain = definition.gain(game, position, &choice);
            let perks = Perks { gain, again: false };
            match step {
                Step::End(outcome) => options.push(
                    Rated::new(choice, None, gain + definition.ending(outcome), Some(1))
                        .with(perks),
                ),
                Step::To(next) => match (self.rate)(&next)? {
                    Some((reply, length)) => {
                        let length = length.map(|moves| moves + 1);
                        options
                            .push(Rated::new(choice, Some(next), gain - reply, length).with(perks));
                    }
                    None => is_complete = false,
                },
            }
        }
        Ok((options, is_complete))
    }

    fn show(&mut self, position: &G::Position) -> Result<String, Failure> {
        Ok((self.definition.show)(position))
    }

    fn describe(&mut self, position: &G::Position, choice: &G::Move) -> Result<String, Failure> {
        let action = (self.definition.describe)(self.game, choice);
        Ok(match self.game.play(position, choice) {
            Some(Step::To(next)) => format!("{action}: {}", (self.definition.show)(&next)),
            _ if self.definition.is_score() => format!("{action}, which ends the game"),
            Some(Step::End(Outcome::Win)) => format!("{action}, which wins at once"),
            Some(Step::End(Outcome::Loss)) => format!("{action}, which loses at once"),
            _ => format!("{action}, which ends the game in a draw"),
        })
    }
}
