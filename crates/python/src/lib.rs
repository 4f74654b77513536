//! A game written in a Python rules file, as one more [`Problem`](boyi_harness::Problem).
//!
//! A child process evaluates the user's functions and numbers the positions. The input format, the
//! search and the check are the Rust ones that the catalog uses. `docs/rules-files.md` specifies the file.

mod batch;
mod declaration;
mod narrator;
mod rules_file;
mod session;
mod wire;
mod worker;

pub use rules_file::RulesFile;

/// The source of the module `boyi` that rules files import, for an editor to complete names from.
pub const API_MODULE: &str = include_str!("../worker/boyi.py");
