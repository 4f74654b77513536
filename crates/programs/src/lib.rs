//! Builds a contest program and runs it under a judge's limits, on Linux and macOS.
//!
//! ```
//! use boyi_programs::{Ending, Limits, Program, Runner};
//!
//! let program = Program::command(["tr", "a-z", "A-Z"])?;
//! let run = Runner::new()?.run(&program, b"first\n", &Limits::default())?;
//! assert_eq!(run.ending, Ending::Finished);
//! assert_eq!(run.stdout, b"FIRST\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Programs run with the user's rights: this is no sandbox.
//!
//! Each [`Runner`] starts a second copy of the current executable, which this crate takes over
//! before `main` to start and watch programs. So the crate must be linked into an executable, not
//! into a shared library.

mod advice;
mod build;
mod cancel;
mod checker;
mod cleanup;
mod command;
mod connection;
mod dialogue;
mod error;
mod folder;
mod language;
mod limits;
mod named_files;
mod program;
mod protocol;
mod removal;
mod run;
mod runner;
mod runtime;
mod sanitizer;
mod server_kind;
mod setup;
mod supervisor;
mod tokens;
mod warm;

pub use build::BuildOptions;
pub use cancel::Cancel;
pub use checker::{Checker, Ruling};
pub use cleanup::clean_up_on_signals;
pub use dialogue::Dialogue;
pub use error::{BuildError, RunError};
pub use language::Language;
pub use limits::Limits;
pub use named_files::{NamedFiles, ParseNamedFilesError};
pub use program::Program;
pub use run::{Clock, Crash, Ending, Run};
pub use runner::Runner;
#[doc(hidden)]
pub use warm::{Reruns, WarmRunner, Way};
