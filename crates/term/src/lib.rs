//! One language of expressions, for the bounds of an input, for guessed formulas and for proofs.
//!
//! A [`Term`] stands for an integer, a truth value, a letter or a sequence of them. Terms are
//! interned, so one is as cheap to copy and compare as a pointer. There are two ways to build one:
//!
//! - [`Written`] builds exactly what it is told, and so prints as its author would write it. It has
//!   Python's meaning, and no value where Python would raise. A [`Subroutine`] gives a name to
//!   instructions on such terms, with loops or recursion.
//! - The operators of [`Term`] itself build normal forms, in which equal things tend to be the same
//!   term. They simplify only by rules that hold for every value of every variable, so any term may
//!   be put in place of a variable. They are total: `x // 0` is 0, `x % 0` is `x`, and the root of
//!   a negative number is 0.
//!
//! Either kind is evaluated by [`Term::evaluate`], bounded by [`Term::extent`] and printed as
//! Python or C++ by a [`Printer`]. [`Written::simplified`] turns the first kind into the second.
//!
//! ```
//! use boyi_term::{Extent, Sort, Written};
//!
//! let (piles, x) = (Written::input(0, "piles", Sort::LIST), Written::local("x", Sort::INTEGER));
//! let wins = piles.each(&[x], x % 3).xor_all().differs(0);
//! assert_eq!(wins.to_string(), "reduce(xor, (x % 3 for x in piles), 0) != 0");
//! assert_eq!(wins.evaluate(&[vec![4, 7].into()]), Some(false.into()));
//! assert!(wins.extent(&[Extent::number(0, 1 << 60).sequence(1, 100_000)]).is_safe());
//! ```

mod arithmetic;
mod datum;
mod evaluate;
mod extent;
mod fold;
mod interval;
mod logic;
mod model;
mod node;
mod operator;
mod print;
pub mod random;
mod rewrite;
mod simplify;
mod subroutine;
pub mod synthesis;
mod table;
#[cfg(test)]
mod tests;
mod written;

pub use datum::{Datum, Scalar, Sort};
pub use evaluate::Inputs;
pub use extent::Extent;
pub use interval::{Interval, Ranges};
pub use model::{Model, ModelValues};
pub use node::{Column, Each, Fold, FoldOp, NO_MAXIMUM, Node, Op, Origin, Reduce, Variable};
pub use operator::{Operator, gcd};
pub use print::{Notation, Printer};
pub use rewrite::subterms;
pub use subroutine::{Body, Subroutine};
pub use table::Term;
pub use written::Written;
