//! An [`Entry`] with its tables, behind a trait that hides the game's types.

use std::hash::{DefaultHasher, Hash, Hasher};

use boyi_cases::{Case, Dice};
use boyi_rules::{Game, Outcome, Step};
use boyi_search::{Budget, Grundy, Meter, Nimber, Retrograde, SearchError, Solver, Tables};

use crate::entry::{Move, Position};
use crate::explain::{Options, value_of};
use crate::{Entry, Evidence, Explanation, Failure, Guide, Next, Rated};

/// A position with at most this many moves has them all tried. Otherwise this many are drawn.
const LISTED_MOVES: usize = 12;
/// The same, for a position so long that each move is costly.
const LISTED_MOVES_IF_LONG: usize = 3;
const LONG_BYTES: usize = 1024;
/// The most moves of one position that an explanation by formula rates.
const EXPLAINED_MOVES: usize = 2000;
/// What an explanation may spend on finding the length of best play.
const LENGTH_STEPS: u64 = 1_000_000;

pub(crate) trait Referee: Send {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Outcome, SearchError>;
    fn formula(&self, case: &Case) -> Outcome;
    /// The outcome that the formula must give, where search cannot say.
    fn without_search(&self, case: &Case) -> (Outcome, Evidence);
    /// What is wrong with the formula besides its answer. Its move is judged by search if `meter` is given.
    fn flaw(
        &mut self,
        case: &Case,
        meter: Option<&mut Meter>,
    ) -> Result<Option<String>, SearchError>;
    fn nimber(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, SearchError>;
    fn explain(
        &mut self,
        case: &Case,
        searchable: bool,
        meter: &mut Meter,
    ) -> Result<Explanation, Failure>;
    fn successors(&self, case: &Case, limit: usize) -> Option<Vec<Next>>;
}

pub(crate) struct EntryReferee<E: Entry> {
    outcomes: Tables<E::Game, E::Solver>,
    nimbers: Tables<E::Game, Grundy<E::Game>>,
}

impl<E: Entry> EntryReferee<E> {
    pub(crate) fn boxed() -> Box<dyn Referee> {
        Box::new(Self { outcomes: Tables::default(), nimbers: Tables::default() })
    }
}

/// What a step is worth to the mover, by the formula.
fn by_formula<E: Entry>(game: &E::Game, step: &Step<Position<E>>) -> Option<Outcome> {
    match step {
        Step::To(next) => E::formula(game, next).map(Outcome::reversed),
        Step::End(outcome) => Some(*outcome),
    }
}

fn is_long<E: Entry>(game: &E::Game, position: &Position<E>) -> bool {
    game.heap_bytes(position) > LONG_BYTES
}

/// The outcome that the formula's own answers one move on imply.
fn one_ply<E: Entry>(game: &E::Game, mut start: Position<E>) -> Outcome {
    // Piles that are in order already need not be sorted again after each move.
    game.normalise(&mut start);
    let position = &start;
    let count = if is_long::<E>(game, position) { LISTED_MOVES_IF_LONG } else { LISTED_MOVES };
    let mut moves: Vec<Move<E>> = game.moves(position).take(count + 1).collect();
    if moves.len() > count {
        // Seeded by the position, so that a case always gets the same verdict.
        let mut hasher = DefaultHasher::new();
        position.hash(&mut hasher);
        let mut dice = Dice::seeded(hasher.finish(), 0);
        for choice in &mut moves[1..] {
            if let Some(random) = E::any_move(game, position, &mut dice) {
                *choice = random;
            }
        }
    }
    moves.extend(E::best_move(game, position));
    let steps = moves.iter().filter_map(|choice| game.play(position, choice));
    steps
        .map(|step| by_formula::<E>(game, &step).unwrap_or(Outcome::Loss))
        .max()
        .unwrap_or(game.without_moves())
}

impl<E: Entry> Referee for EntryReferee<E> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Outcome, SearchError> {
        let (game, position) = E::start(case);
        self.outcomes.outcome(&game, &position, meter)
    }

    fn formula(&self, case: &Case) -> Outcome {
        let (game, position) = E::start(case);
        E::formula(&game, &position).expect("a formula answers for every start")
    }

    fn without_search(&self, case: &Case) -> (Outcome, Evidence) {
        let (game, position) = E::start(case);
        match E::second_method(&game, &position) {
            Some(outcome) => (outcome, Evidence::SecondMethod),
            None => (one_ply::<E>(&game, position), Evidence::OnePly),
        }
    }

    fn flaw(
        &mut self,
        case: &Case,
        meter: Option<&mut Meter>,
    ) -> Result<Option<String>, SearchError> {
        let (game, position) = E::start(case);
        let claim = E::formula(&game, &position);
        if meter.is_none()
            && let Some(twin) =
                E::symmetric(&position).iter().find(|twin| E::formula(&game, twin) != claim)
        {
            return Ok(Some(format!(
                "The formula answers otherwise for {}, which is the same by symmetry.",
                E::show(twin)
            )));
        }
        let Some(choice) = E::best_move(&game, &position) else {
            let has_move =
                || game.moves(&position).any(|choice| game.play(&position, &choice).is_some());
            let needs_move = claim != Some(Outcome::Loss) && has_move();
            return Ok(needs_move
                .then(|| "The formula gives no move that achieves its answer.".to_owned()));
        };
        let achieved = match (game.play(&position, &choice), meter) {
            (Some(Step::To(next)), Some(meter)) => {
                Some(self.outcomes.outcome(&game, &next, meter)?.reversed())
            }
            (step, _) => step.and_then(|step| by_formula::<E>(&game, &step)),
        };
        Ok((achieved != claim || claim == Some(Outcome::Loss)).then(|| {
            format!(
                "The formula's move ({}) is not legal, or does not achieve its answer.",
                E::describe(&game, &choice)
            )
        }))
    }

    fn nimber(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, SearchError> {
        let (game, position) = E::start(case);
        self.nimbers.with(&game, meter, |grundy, meter| grundy.nimber(&game, &position, meter))
    }

    fn explain(
        &mut self,
        case: &Case,
        searchable: bool,
        meter: &mut Meter,
    ) -> Result<Explanation, Failure> {
        let (game, start) = E::start(case);
        let mut lengths = Retrograde::default();
        let mut short = Budget::default().steps(LENGTH_STEPS).meter();
        let attempt = Narrator::<E>::tell(&game, &start, Evidence::Search, &mut |position| {
            let solution = lengths.solve(&game, position, &mut short)?;
            Ok(Some((solution.outcome, Some(solution.length))))
        });
        if attempt.is_ok() {
            return attempt;
        }
        let evidence = if searchable { Evidence::Search } else { Evidence::Formula };
        Narrator::<E>::tell(&game, &start, evidence, &mut |position| {
            let outcome = if searchable {
                Some(self.outcomes.outcome(&game, position, meter)?)
            } else {
                E::formula(&game, position)
            };
            Ok(outcome.map(|outcome| (outcome, None)))
        })
    }

    fn successors(&self, case: &Case, limit: usize) -> Option<Vec<Next>> {
        let (game, position) = E::start(case);
        let moves: Vec<_> = game.moves(&position).take(limit.saturating_add(1)).collect();
        if moves.len() > limit {
            return None;
        }
        let next =
            moves.iter().filter_map(|choice| game.play(&position, choice)).map(|step| match step {
                Step::To(next) => E::case_of(&game, &next).map_or(Next::Other, Next::Case),
                Step::End(outcome) => Next::End(outcome),
            });
        let next: Vec<_> = next.collect();
        Some(if next.is_empty() { vec![Next::End(game.without_moves())] } else { next })
    }
}

/// The outcome of a position and perhaps the length of best play, if they are known.
type Valuer<'a, E> =
    &'a mut dyn FnMut(&Position<E>) -> Result<Option<(Outcome, Option<u32>)>, SearchError>;

struct Narrator<'a, E: Entry> {
    game: &'a E::Game,
    evidence: Evidence,
    value: Valuer<'a, E>,
}

impl<'a, E: Entry> Narrator<'a, E> {
    fn tell(
        game: &'a E::Game,
        start: &Position<E>,
        evidence: Evidence,
        value: Valuer<'a, E>,
    ) -> Result<Explanation, Failure> {
        let (outcome, _) = value(start)?.expect("a formula answers for every start");
        Explanation::of(&mut Self { game, evidence, value }, start, outcome, None, evidence)
    }
}

impl<E: Entry> Guide for Narrator<'_, E> {
    type Position = Position<E>;
    type Move = Move<E>;

    fn options(
        &mut self,
        position: &Position<E>,
        last: Option<&Move<E>>,
    ) -> Result<Options<Self>, Failure> {
        let game = self.game;
        let limit = match self.evidence {
            Evidence::Formula if is_long::<E>(game, position) => LISTED_MOVES_IF_LONG,
            Evidence::Formula => EXPLAINED_MOVES,
            _ => 100 * EXPLAINED_MOVES,
        };
        let mut moves: Vec<_> = game.moves(position).take(limit + 1).collect();
        let mut complete = moves.len() <= limit;
        if !complete {
            // Repeating the last move is how a draw is often held.
            moves.splice(0..0, E::best_move(game, position).into_iter().chain(last.cloned()));
        }
        let mut named = std::collections::HashSet::new();
        let mut options = Vec::new();
        for choice in moves.into_iter().filter(|choice| named.insert(E::describe(game, choice))) {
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

    fn describe(&mut self, position: &Position<E>, choice: &Move<E>) -> Result<String, Failure> {
        let action = E::describe(self.game, choice);
        Ok(match self.game.play(position, choice) {
            Some(Step::To(next)) => format!("{action}: {}", E::show(&next)),
            Some(Step::End(Outcome::Win)) => format!("{action}, which wins at once"),
            Some(Step::End(Outcome::Loss)) => format!("{action}, which loses at once"),
            _ => format!("{action}, which ends the game in a draw"),
        })
    }
}
