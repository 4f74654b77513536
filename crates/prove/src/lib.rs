//! Proves that the `guess` of a rules file is right for every legal input, or finds an input of any
//! size on which it is wrong.
//!
//! The proof is an induction over positions. A *claim* gives each position a value. If no move is
//! worth more than the claim, some move is worth as much, and play ends, then the claim is the true
//! value; and if it prints what `guess` prints at every start, the guess is right. Each of these is
//! a question for an SMT solver. How the claim, the winning moves and the rest were found does not
//! matter to the result, so only the modules marked below have to be trusted.
//!
//! | Module | Its job | Trusted |
//! |---|---|---|
//! | `term` | Formulas, their exact value and their intervals | yes |
//! | `translate` | From Python to terms | yes; held against Python by `cross_check` |
//! | `input`, `game`, `output` | The legal inputs, the positions and moves, and what is printed | yes; likewise |
//! | `solver` | Lemmas, SMT-LIB, and the solver's process | yes |
//! | `domain`, `rank`, `relations`, `obligations`, `strategy` | The steps of the induction | their queries |
//! | `claims`, `witness`, `samples` | Suggestions | no |
//! | `attempt`, `refute`, `plan` | The order of the steps, and counterexamples | yes |
//!
//! This crate serves boyi's own crates, and may change from release to release. `docs/prove.md`
//! describes it for users.
#![doc(hidden)]

mod advice;
mod argument;
mod attempt;
mod checks;
mod claims;
mod cross_check;
mod digits;
mod domain;
mod game;
mod induction;
mod input;
mod lengths;
mod obligations;
mod output;
mod plan;
mod position;
mod proof;
mod rank;
mod refute;
mod relations;
mod samples;
mod setting;
mod solver;
mod strategy;
mod sweep;
mod symmetry;
mod task;
mod translate;
mod tuning;

pub use digits::{Solution, solve};
pub use plan::prove;
pub use proof::{Argument, Document, Method, Outcome, Proof, Query, Reason, Refutation, Unknown};
pub use solver::SmtSolvers as Solver;
pub use solver::{SmtSolvers, UnusableSolver};
pub use task::{Allowance, Answers, Choices, FUNCTIONS, Position, Python, Step, Task};
