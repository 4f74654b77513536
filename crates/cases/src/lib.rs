//! A declared input format, and everything that follows from it.
//!
//! A [`Format`] is a value. One declaration parses, validates, prints, enumerates, generates and
//! shrinks its [`Case`]s, and every case it hands out is legal. This crate knows no game.
//!
//! ```
//! use boyi_cases::{Expr, Field, Format, Tests};
//!
//! let line = vec![Field::int("n", 1, 3), Field::int("k", 1, Expr::field("n"))];
//! let format = Format::new(Tests::Count { max: 10 }, vec![line])?;
//! assert_eq!(format.every_case().count(), 6);
//! let error = format.parse("1\n2 3\n").unwrap_err();
//! assert_eq!(error.to_string(), "line 2: k = 3 is out of range: 1 <= k <= n, which is 2");
//! # Ok::<(), boyi_cases::FormatError>(())
//! ```

// With no `_` arms, the compiler lists every place that a new kind of field must handle.
#![warn(clippy::wildcard_enum_match_arm)]

mod bytes;
mod caps;
mod case;
mod data;
mod declare;
mod describe;
mod dice;
mod domain;
mod edit;
mod enumerate;
mod error;
mod expr;
mod field;
mod filler;
mod fit;
mod format;
mod generate;
mod graph;
pub mod laws;
mod pack;
mod parse;
mod patterns;
mod plant;
mod print;
mod reach;
mod resolve;
mod shrink;
mod sizes;
mod text;
mod validator;
mod walk;

pub use boyi_term::Operator;
pub use bytes::ByteLayout;
pub use case::{Case, Edge, Int, Size, Value};
pub use dice::Dice;
pub use enumerate::{Band, Bands};
pub use error::{Flaw, FormatError, InputError};
pub use expr::Expr;
pub use field::{Field, Kind};
pub use format::{Format, Tests};
pub use generate::Scale;
pub use graph::GraphProperties;
pub use pack::Pack;
pub use plant::{NumberRole, Wish};
pub use reach::{Maxima, Reach};
pub use shrink::Shrinker;
pub use text::{MAX_INPUT_BYTES, decode};
pub use validator::python_string;
