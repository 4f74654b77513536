//! A game written in a Python rules file, as one more [`Problem`](boyi_engine::Problem).
//!
//! A Python child, the worker, loads the file and hands over its functions as a tree for the
//! evaluator. It runs whatever the evaluator declines. The input format, the search and the check are
//! the Rust ones that the catalog uses. `docs/rules-files.md` specifies the file.

mod automaton;
mod checker;
pub mod cross_check;
mod declaration;
mod descriptions;
mod evaluation;
mod field;
mod inputs;
mod loaded;
mod modules;
mod output;
mod play;
mod program;
mod proving;
mod rules_file;
mod search;
mod session;
mod stand_alone;
mod wire;
mod worker;

pub use evaluation::{EvaluatorUse, evaluator_has_differed};
pub use modules::API_MODULE;
pub use rules_file::RulesFile;
