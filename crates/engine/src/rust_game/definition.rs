//! What is said of a game in Rust, by an `Entry` or by a builder.

use boyi_cases::{Case, Dice, Int};
use boyi_game::{Game, Outcome};

use crate::mistake::Mistake;
use crate::source::region::Ranges;

/// A function of the rules and a position.
type At<G, T> = fn(&G, &<G as Game>::Position) -> T;
type AnyMove<G> = fn(&G, &<G as Game>::Position, &mut Dice) -> Option<<G as Game>::Move>;

/// The functions of a game. [`Entry`](crate::Entry) says what each is for.
#[allow(missing_docs)]
pub struct Definition<G: Game> {
    pub start: fn(&Case) -> (G, G::Position),
    pub formula: At<G, Option<Outcome>>,
    pub best_move: Option<At<G, Option<G::Move>>>,
    pub any_move: AnyMove<G>,
    pub second_method: At<G, Option<Outcome>>,
    pub symmetric: fn(&G::Position) -> Vec<G::Position>,
    pub case_of: At<G, Option<Case>>,
    pub describe: fn(&G, &G::Move) -> String,
    pub show: fn(&G::Position) -> String,
}

impl<G: Game> Clone for Definition<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Definition<G> {}

/// The rest, which does not depend on the game's types.
#[allow(missing_docs)]
#[derive(Clone, Copy, Default)]
pub struct About {
    pub name: &'static str,
    pub source: &'static str,
    pub rules: &'static str,
    pub words: &'static [&'static str],
    pub samples: &'static [(&'static str, &'static str)],
    pub mistakes: &'static [Mistake],
    pub needles: &'static [Mistake],
    pub table: Option<Ranges>,
    pub hard_case: Option<fn(&mut Dice, Int, usize) -> Case>,
}
