//! The functions that a [`Differential`](crate::Differential) is given.
//!
//! Within this crate the *value* of a position is what it is worth to the player to move: the lead
//! in a game for points, and otherwise 1, 0 or -1.

use std::hash::Hash;

use boyi_cases::{Case, Dice};
use boyi_game::{Game, Outcome, Scored};
use boyi_search::{GameSolver, Meter, SearchError, Solver, Tables};

/// What a formula may return. For who wins, that is a `bool` or an [`Outcome`]; for a lead, a
/// signed integer. An `Option` of either is `None` for a position that the formula does not cover.
pub trait Claim<Question> {
    /// The lead in a game for points. Otherwise 1 for a win, 0 for a draw and -1 for a loss.
    fn value(self) -> Option<i128>;
}

impl Claim<Outcome> for Outcome {
    fn value(self) -> Option<i128> {
        Some(self.worth())
    }
}

impl Claim<Outcome> for bool {
    fn value(self) -> Option<i128> {
        Outcome::from_win(self).value()
    }
}

macro_rules! lead_claim {
    ($($integer:ty),*) => {
        $(impl Claim<i128> for $integer {
            fn value(self) -> Option<i128> {
                Some(self.into())
            }
        })*
    };
}

lead_claim!(i32, i64, i128);

impl<Question, C: Claim<Question>> Claim<Question> for Option<C> {
    fn value(self) -> Option<i128> {
        self?.value()
    }
}

/// What the engine's threads and tables need of a game.
pub trait Searchable: Game<Position: Send> + Clone + Eq + Hash + Send + 'static {}

impl<G: Game<Position: Send> + Clone + Eq + Hash + Send + 'static> Searchable for G {}

type Position<G> = <G as Game>::Position;
type Move<G> = <G as Game>::Move;
/// A function of the rules and a position.
type AtPosition<G, T> = Box<dyn Fn(&G, &Position<G>) -> T + Send + Sync>;
type Function<A, T> = Box<dyn Fn(&A) -> T + Send + Sync>;
type AnyMove<G> = Box<dyn Fn(&G, &Position<G>, &mut Dice) -> Option<Move<G>> + Send + Sync>;
type Describe<G> = Box<dyn Fn(&G, &Move<G>) -> String + Send + Sync>;
type Points<G> = fn(&G, &Position<G>, &Move<G>) -> i128;
/// Finds values by search, and keeps its tables from one call to the next.
pub(crate) type Search<G> =
    Box<dyn FnMut(&G, &Position<G>, &mut Meter) -> Result<i128, SearchError> + Send>;

/// The user's functions for one game. Most fields are documented at the argument or the method of
/// [`Differential`](crate::Differential) that has the same name.
pub(crate) struct Definition<G: Game> {
    pub(crate) start: Function<Case, (G, Position<G>)>,
    pub(crate) formula: AtPosition<G, Option<i128>>,
    pub(crate) new_search: fn() -> Search<G>,
    /// The points of a move, in a game for points.
    pub(crate) points: Option<Points<G>>,
    pub(crate) best_move: Option<AtPosition<G, Option<Move<G>>>>,
    pub(crate) any_move: AnyMove<G>,
    pub(crate) second_method: Option<AtPosition<G, Outcome>>,
    pub(crate) symmetric: Function<Position<G>, Vec<Position<G>>>,
    pub(crate) case_of: Option<AtPosition<G, Case>>,
    pub(crate) describe: Describe<G>,
    pub(crate) show: Function<Position<G>, String>,
}

impl<G: Game> Definition<G> {
    pub(crate) fn is_score(&self) -> bool {
        self.points.is_some()
    }

    pub(crate) fn gain(&self, game: &G, position: &Position<G>, choice: &Move<G>) -> i128 {
        self.points.map_or(0, |points| points(game, position, choice))
    }

    /// The value of ending the game with `outcome`, which counts for nothing in a game for points.
    pub(crate) fn ending(&self, outcome: Outcome) -> i128 {
        if self.is_score() { 0 } else { outcome.worth() }
    }
}

pub(crate) fn search_outcomes<G: Searchable, S: Solver<G> + Send + 'static>() -> Search<G> {
    let mut tables = Tables::<G, S>::default();
    Box::new(move |game, position, meter| Ok(tables.outcome(game, position, meter)?.worth()))
}

pub(crate) fn search_leads<G: Searchable + Scored>() -> Search<G> {
    let mut tables = Tables::<G, GameSolver<G>>::default();
    Box::new(move |game, position, meter| {
        tables.with(game, meter, |solver, meter| solver.lead(game, position, meter))
    })
}
