//! Does this formula, or this program, agree with the rules of the game?
//!
//! One differential check answers that, and several drivers feed it: [`verify`] for a catalog formula,
//! [`Checker`] for fuzzers and property tests, [`hack`] for a program, and [`assert_agrees`] for a game
//! in your own crate. This crate starts no process and writes to no terminal.

pub mod catalog;
mod catalog_game;
mod check;
mod checker;
mod compare;
mod entry;
mod explain;
#[doc(hidden)]
pub mod fuzz;
mod hunt;
mod minimise;
mod outside;
mod problem;
mod referee;
mod report;
mod statement;
mod suite;
pub mod table;
mod verify;

pub use boyi_cases as cases;
pub use boyi_rules as rules;
pub use boyi_search as search;

pub use catalog_game::CatalogGame;
pub use check::{Evidence, OpenSubject, Repeatability, Reply, Subject, Verdict};
pub use checker::Checker;
pub use compare::Comparison;
pub use entry::{Entry, Mistake, Move, Periodic, Position, Ranges};
pub use explain::{Explanation, Guide, LineEnd, Options, Rated};
pub use hunt::{HackOptions, hack, verify_guess};
pub use outside::assert_agrees;
pub use problem::{Failure, Next, Problem, Session};
pub use report::{Counterexample, Coverage, Report, counted, grouped};
pub use statement::{Answer, Statement, word_for};
pub use suite::{Suite, Test, test_suite};
pub use verify::{Shard, VerifyOptions, verify};
