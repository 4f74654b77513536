//! Warm reruns: a server starts the program once, and runs it on one small input after another.
//!
//! A warm run passes only if it ended well and far within the limits. Anything else is judged
//! by a fresh process, and so is a sample of the rest, which must print the same. `docs/warm.md`
//! has the whole picture, and the servers themselves are in `servers/`.

mod launch;
mod reruns;
mod scratch;
mod server;
mod trust;
mod tuning;

pub use reruns::{Reruns, WarmRunner};
pub use server::Way;
