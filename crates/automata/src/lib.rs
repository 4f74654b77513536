//! Solves games on a few numbers at any size, with automata that read their digits.
//!
//! A sentence about natural numbers with `+`, `<`, quantifiers and such automata can be decided
//! exactly (Büchi 1960; Bruyère and Hansel 1997 for weights such as the Fibonacci numbers). So
//! [`solve`] solves the small positions of a [`NumberGame`], learns an automaton from them, and then
//! decides whether it satisfies the rules of the game at every position.
//!
//! | Module | Its job | Trusted |
//! |---|---|---|
//! | `numeration`, `states`, `automaton` | Digits; product, projection and minimising | yes |
//! | `linear`, `operation`, `compile`, `surd`, `decide` | From terms to automata | yes |
//! | `game`, `induction` | That play ends, and that a claim follows from the moves | yes |
//! | `small`, `learn`, `solve` | Suggest an automaton | no |
//! | `certificate`, `subroutine` | The proof as text, and an automaton as a function to print | |
//! | `check` | Holds the trusted modules against plain arithmetic and search | |

mod automaton;
mod certificate;
mod check;
mod compile;
mod decide;
mod game;
mod induction;
mod learn;
mod linear;
mod numeration;
mod operation;
mod small;
mod solve;
mod states;
mod subroutine;
mod surd;
#[cfg(test)]
mod tests;
mod work;

pub use automaton::Automaton;
pub use check::check;
pub use compile::Compiler;
pub use decide::satisfy;
pub use game::{
    Convention, DRAWN, Destination, LOST, MoveFamily, NumberGame, OutcomeHint, PositionKind, WON,
};
pub use induction::Valuation;
pub use numeration::Numeration;
pub use operation::screen;
pub use solve::{SolvedGame, solve};
pub use work::{Error, Steps};
