//! Formulas over unbounded integers, with Python's meaning.
//!
//! Equal terms are one term, so a [`Term`] is a number and compares in one step. Terms live in a
//! table of their thread; each proof has a thread of its own, and the table ends with it.
//!
//! Constructors simplify, but only by rules that hold for every value of every variable. So any
//! term may be put in place of a variable. Every operation is total: `x // 0` is 0, `x % 0` is `x`,
//! and the root of a negative number is 0. Where Python would raise, the translator records a fault.

mod arithmetic;
mod evaluate;
mod fold;
mod interval;
mod logic;
mod node;
pub mod random;
mod rewrite;
mod show;
pub mod synthesis;
#[cfg(test)]
mod tests;

pub use evaluate::Model;
pub use interval::{Interval, Ranges};
pub use node::{Column, Fold, FoldOp, NO_MAXIMUM, Node, Op, Term};
pub use rewrite::subterms;
