//! Does this formula agree with the rules of the game?
//!
//! This is the one crate of `boyi` that yours needs. Write the rules as a [`rules::Game`] and the input
//! as a [`cases::Format`]; [`Differential`] then gives a test, a fuzz target, a proptest strategy and a
//! table for a snapshot. The rest of this page is the engine behind it, for those who bring a
//! [`Problem`] or a [`Subject`] of their own.

mod any_game;
mod differential;
#[doc(hidden)]
pub mod fuzz;
mod strategy;
mod target;

pub use {
    arbitrary, boyi_cases as cases, boyi_catalog as catalog, boyi_game as rules,
    boyi_search as search,
};

// The engine's `verify` takes any problem; the one below shadows it.
pub use boyi_engine::*;
pub use differential::Differential;
pub use strategy::{Cases, ShrinkingCase};

/// A game of the catalog, or one declared like them by an [`Entry`].
pub type CatalogGame = RustGame;

/// Holds the formula of `game`, or `mistake` in its place, against the rules, on all cores.
///
/// Each stage is run to its end and the least failing case is taken, so the counterexample does not
/// depend on the threads.
pub fn verify(
    game: &RustGame,
    mistake: Option<&Mistake>,
    options: &VerifyOptions,
) -> Result<Report, Failure> {
    boyi_engine::verify(game, mistake, options)
}
