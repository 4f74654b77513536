//! Decides whether a condition can hold, by asking an SMT solver in a process of its own.
//!
//! SMT solvers are quick at linear arithmetic and at bit-vectors, and slow at anything else. So a
//! product, a quotient, a xor or a fold is first replaced by a fresh integer variable, with true
//! lemmas about it. That can only add solutions. So "unsatisfiable" is reliable, but a *model*, the
//! values that the SMT solver returns, counts only once exact evaluation has confirmed it.

mod bit_vectors;
mod decide;
mod installed;
mod instances;
mod integers;
mod lemmas;
mod lists;
mod picks;
mod polynomials;
mod prefix_sums;
mod process;
mod residues;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use decide::{Decider, Decision, Effort};
pub use installed::{SmtSolvers, UnusableSolver};
pub(crate) use picks::{Pick, closed_folds, gap_pick, has_inner_fold, picks, step_pick};
