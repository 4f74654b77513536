//! Does this formula, or this program, agree with the rules of the game?
//!
//! ```text
//! sources of cases ──► trial ──► confirm ──► shrink ──► report
//!                        │
//!     subject's output ──┴── judged by search, a proof, one ply, a reference or a checker
//! ```
//!
//! Four things plug into one loop: a [`Problem`], sources of cases, a [`Subject`], and judges of an
//! answer. The drivers ([`verify`], [`hack`], [`test_suite`] and [`Checker`]) only choose among them.
//! This crate knows no game, starts no process and writes to no terminal.

mod compare;
mod confirm;
mod drivers;
mod examiner;
mod explain;
mod failure;
mod finding;
mod formula;
mod halt;
mod judge;
mod judging;
mod mistake;
mod note;
mod oracle;
mod plan;
#[doc(hidden)]
pub mod ply;
mod problem;
mod report;
mod run;
mod sample;
mod session;
mod shard;
pub mod source;
mod start;
mod statement;
mod subject;
pub mod table;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;
pub mod unwind;
mod verdict;
mod wording;

pub use compare::Comparison;
pub use drivers::checker::Checker;
pub use drivers::hack::hack;
pub use drivers::options::HackOptions;
pub use drivers::samples::check_samples;
pub use drivers::suite::{Suite, Test, test_suite};
pub use drivers::verify::{VerifyOptions, verify, verify_guess};
pub use explain::{Explanation, Guide, LineEnd, Options, Rated};
pub use failure::Failure;
pub use formula::Formula;
pub use halt::Halt;
#[doc(hidden)]
pub use judging::{GameEnd, Objection, Played, Tactics};
pub use judging::{Judging, OutputChecker, Utterance};
pub use mistake::Mistake;
pub use note::Note;
pub use ply::Next;
pub use problem::{Problem, Proof};
pub use report::{Counterexample, Coverage, Report};
pub use sample::Sample;
#[doc(hidden)]
pub use session::Probe;
pub use session::Session;
pub use shard::Shard;
pub use source::periodic::Periodic;
pub use source::region::{Boxes, Ranges, Regions};
pub use start::{Datum, StartPosition};
pub use statement::{Answer, JudgeLimits, Statement, word_for};
pub use subject::{Dialogue, OpenSubject, Repeatability, Reply, Subject, Usage};
pub use verdict::{Evidence, Verdict};
pub use wording::{counted, grouped};
