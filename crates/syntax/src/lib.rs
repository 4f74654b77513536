//! A rules file as data: the tree of its functions, and the facts that follow from it.

pub mod builtin;
pub mod facts;
pub mod literal;
pub mod tree;
pub mod walk;
