//! Solvers that know only the rules.
//!
//! [`naive`] is short enough to check by eye, and every other solver is tested against it. Those keep
//! their own stacks, so that only a [`Budget`] limits their depth, and each keeps a table that later
//! cases of the same game reuse.
//!
//! ```
//! use boyi_game::Outcome;
//! use boyi_rules::bash::Bash;
//! use boyi_search::{Budget, Memo, Solver};
//!
//! let outcome = Memo::default().outcome(&Bash { m: 3 }, &1_000_000, &mut Budget::default().meter());
//! assert_eq!(outcome, Ok(Outcome::Loss));
//! ```

mod budget;
#[doc(hidden)]
pub mod cross_check;
mod games;
pub mod graph;
mod grundy;
pub mod naive;
mod negamax;
mod packed;
mod retrograde;
mod solver;
mod stack;
mod sweep;
mod table;
#[cfg(test)]
mod testing;

pub use budget::{Budget, Meter};
pub use games::GameSolver;
pub use grundy::{Grundy, Nimber};
pub use negamax::{Memo, Score};
pub use retrograde::{Retrograde, Solution};
pub use solver::{SearchError, Solver, Tables};
pub use sweep::Sweep;
