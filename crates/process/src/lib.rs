//! Runs a child process under limits of time and memory, on Linux and macOS.
//!
//! ```
//! use boyi_process::{RunEnd, Launch, Limits, Runner};
//!
//! let launch = Launch::find("tr").expect("it is installed").args(["a-z", "A-Z"]);
//! let run = Runner::new().run(&launch, b"first\n", &Limits::default())?;
//! assert_eq!(run.ending, RunEnd::Finished);
//! assert_eq!(run.stdout, b"FIRST\n");
//! # Ok::<(), boyi_process::RunError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Give a child its whole input and collect its output | [`Runner::run`] |
//! | Exchange lines and words with it | [`Runner::converse`] |
//! | Start it once and run it on many inputs | [`Server`] |
//! | Keep a helper of our own beside this process | [`Companion`] |
//!
//! Children run with the user's rights: this is no sandbox.
//!
//! Each [`Runner`] starts a second copy of the current executable, which this crate takes over
//! before `main` to start and watch children. So the crate must be linked into an executable, not
//! into a shared library.

mod cancel;
mod cleanup;
mod companion;
mod connection;
mod dialogue;
mod drop_box;
mod folder;
mod idleness;
mod launch;
mod named_files;
mod protocol;
mod run;
mod runner;
mod server;
mod supervisor;
#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(target_os = "macos", path = "system/macos.rs")]
mod system;
mod words;

pub use cancel::Cancel;
pub use cleanup::clean_up_on_signals;
pub use companion::Companion;
pub use dialogue::Conversation;
pub use drop_box::DropBox;
pub use folder::{TempFolder, private_temporary_folder, remove_all, users_cache_folder};
pub use launch::{Launch, Limits, MIB};
pub use named_files::{NamedFiles, ParseNamedFilesError};
pub use run::{Clock, Crash, Run, RunEnd, RunError};
pub use runner::Runner;
pub use server::{Feed, Rerun, Server, Transcript, WarmConversation, Way};
pub use system::prefer_huge_pages;
