//! Which server can give a program warm reruns.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) enum ServerKind {
    /// It is linked into the program.
    Native,
    Python,
    Jvm {
        /// The folder of the server's own classes.
        classes: PathBuf,
    },
}
