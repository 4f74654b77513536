//! Catches panics in a game's own code, and tells those of the formula from those of the rules.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::failure::{Failure, FormulaFault};

/// What `work` returns, or the message of its panic.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
    })
}

/// Runs `work`, which calls a formula, and turns a panic into [`FormulaFault::Panicked`].
pub fn of_formula<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    caught(work).map_err(|message| FormulaFault::Panicked(message).into())
}
