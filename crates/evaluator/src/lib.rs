//! The functions of a rules file as one small tree, and an [`Evaluator`] that runs them and
//! yields their game's moves at native speed.
//!
//! A rules file means whatever CPython does with it. Where the evaluator cannot be sure of giving
//! CPython's result, it declines, and its caller hands the case to CPython.
//!
//! | Module | Its job |
//! |---|---|
//! | `compile` | From the tree to the instructions of `code` |
//! | `machine` | Runs those, on stacks of its own, and turns hot ones into machine code |
//! | `runtime` | Python's values, operators and library; `models.py` has the lazy part |
//! | `key`, `keys` | Packs each position into a 64-bit key, and unpacks it |
//! | `search` | Hands the machine's moves to the solvers of `boyi-search`, one at a time |

#![cfg_attr(not(feature = "machine-code"), allow(dead_code, reason = "only Cranelift uses it"))]

mod code;
mod compile;
mod evaluator;
mod halt;
mod key;
mod keys;
mod listed;
mod machine;
mod runtime;
mod search;
mod stop;

pub use evaluator::{BestMove, BestMoves, Evaluator, ListedPosition, Root, Rules};
pub use halt::{Halt, Obstacle, Place, Reach};
pub use listed::{Became, ListedMove, Listing, WordedListing};
pub use machine::MachineCode;
pub use runtime::transfer::FieldValue;

/// Python source for the library functions that return an iterator or call the user's code, such as
/// `zip` and `sorted(key=...)`. The worker adds each function `f` of it to a program's tree as the
/// entry `models.f`, with the file name [`MODELS_PATH`].
pub const MODELS: &str = include_str!("models.py");
/// The file name of [`MODELS`].
pub const MODELS_PATH: &str = "<models>";
