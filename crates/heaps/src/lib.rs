//! Grundy values of games played on heaps, and proofs of their periods.
//!
//! A [`Rule`] is an octal game, a subtraction game or Grundy's game. [`values`] lists its Grundy
//! values, [`period`] proves that they repeat, and [`value_at`] answers for one heap of any size.
//!
//! ```
//! use boyi_heaps::{Options, Rule, period};
//!
//! let kayles: Rule = "0.77".parse()?;
//! let proved = period(&kayles, &Options::new())?;
//! assert_eq!((proved.preperiod(), proved.period()), (71, 12));
//! assert_eq!(proved.value_at(u64::MAX), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
pub mod check;
mod error;
mod helper;
mod instructions;
mod lister;
mod marks;
mod options;
mod parse;
mod period;
mod query;
mod rule;
mod sequence;
#[cfg(target_arch = "x86_64")]
mod sieve;
mod sparse;
mod splits;
mod splitting;
mod subtraction;
mod values;

pub use error::Error;
pub use options::Options;
pub use period::{Period, PeriodProof};
pub use query::{QueryAnswer, period, value_at, values};
pub use rule::{Rule, RuleError};
pub use values::Values;
