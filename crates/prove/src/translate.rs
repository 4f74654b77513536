//! From Python to terms: a function is run once, on unknown arguments.
//!
//! Both branches of an `if` are run and their results merged. A loop over a range of unknown length
//! is run once, for an unknown element. A case in which Python raises, or the translation is not
//! exact, is recorded as a [`Fault`]. In every other case the result is exactly what Python
//! computes, so the proof must show that no fault can occur.

mod accumulators;
mod binder;
mod builtins;
mod calls;
mod expressions;
mod floats;
mod loops;
mod machine;
mod methods;
mod operators;
mod searches;
mod seq;
mod sequences;
mod sets;
mod statements;
#[cfg(test)]
mod tests;
mod value;
mod while_loops;
mod words;

pub(crate) use binder::Binder;
pub(crate) use machine::{Fault, Machine, Translated};
pub(crate) use seq::{Piece, Seq, SeqKind};
pub(crate) use value::PyValue;
pub(crate) use words::code_of;
