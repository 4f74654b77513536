//! Does this formula agree with the rules of the game?
//!
//! Write the rules as a [`rules::Game`], and tie them to an [`input`] and a formula with a
//! [`Differential`]. It gives a test, a fuzz target, a proptest strategy and a table for a
//! snapshot.

mod checks;
mod definition;
mod differential;
pub mod input;
mod narrator;
mod one_ply;
mod problem;
mod session;
mod strategy;
mod target;

pub use arbitrary;
pub use boyi_engine::{
    Counterexample, Evidence, Failure, Mistake, Periodic, Ranges, Report, Shard, Verdict,
    VerifyOptions,
};
pub use definition::Claim;
pub use differential::Differential;
pub use strategy::Cases;
pub use target::fuzz_with;

/// Any input that a judge may declare, for what the typed fields of [`input`] cannot say.
pub mod cases {
    pub use boyi_cases::{Case, Dice, Expr, Field, Format, FormatError, Int, Tests, Value};
}

/// What a game is. A crate of rules needs only `boyi-game`, which these come from.
pub mod rules {
    pub use boyi_game::{Game, Outcome, Scored, Step};
}
