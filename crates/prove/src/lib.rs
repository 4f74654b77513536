//! Proves that the `guess` of a rules file is right for every legal input, or finds an input of any
//! size on which it is wrong.
//!
//! There are four routes: an induction over positions by SMT solvers, automata over digits, a
//! search of every part of a sum, and a search of every input. In the induction, a *claim* gives
//! each position a value. If no move is worth more than the claim, some move is worth as much, and
//! play ends, then the claim is the true value; and if it prints what `guess` prints at every
//! start, the guess is right. How the claim and the winning moves were found does not matter to the
//! result, so only some modules are trusted.
//!
//! | Module | Its job | Trusted |
//! |---|---|---|
//! | `plan`, `attempt`, `lengths` | The order of the routes, and their shares of the time | yes |
//! | `checks`, `cross_check` | What every route must pass, with the comparison against Python | yes |
//! | `translate`, `input`, `game`, `position`, `symmetry`, `output` | From Python to terms | yes |
//! | `solver`, `simplify` | Lemmas, SMT-LIB, and the SMT solvers' processes | yes |
//! | `induction`, `domain`, `rank`, `relations`, `obligations`, `strategy`, `refute` | The steps of the induction | their queries |
//! | `claims`, `strategy::{witnesses, openings, finder}`, `samples` | Suggestions | no |
//! | `digits` | The route through automata | yes |
//! | `sweep`, `part_sweep` | The search of every input, or of every part of a sum | yes |
//! | `argument`, `advice` | Words for people | no |
//!
//! This crate serves boyi's own crates, and may change from release to release. `docs/prove.md`
//! describes it for users.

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
mod part_sweep;
mod plan;
mod position;
mod proof;
mod rank;
mod refute;
mod relations;
mod samples;
mod setting;
mod simplify;
mod solver;
mod stop;
mod strategy;
mod sweep;
mod symmetry;
mod task;
mod translate;
mod tuning;

pub use digits::{Solution, solve};
pub use plan::prove;
pub use proof::{Argument, Document, Method, Outcome, Proof, Query, Reason, Refutation};
pub use solver::{SmtSolvers, UnusableSolver};
pub use task::{Allowance, Answers, Choices, FUNCTIONS, Python, Step, Task};
