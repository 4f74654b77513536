//! Warm reruns: a server starts the program once, and runs it on one small input after another.
//!
//! A warm run counts only if it exited with 0, well within the limits. Any other input is run again
//! in a fresh process. So is a sample of the warm runs that counted, and the two outputs must
//! match. `docs/judging.md` describes this for users, and the servers are in `servers/`.

mod reruns;
mod trust;
mod tuning;

use std::path::PathBuf;

use boyi_process::Launch;

pub use reruns::{Reruns, WarmRunner};

const PYTHON_SERVER: &str = include_str!("../servers/python.py");
/// A link in the scratch folder, because a class path cannot name a folder with a colon in it.
const JVM_CLASSES: &str = "boyi-server";

/// Which server can give a program warm reruns.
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

impl ServerKind {
    /// Turns a program's `launch` into that of its server. `None` if it is not of the usual shape.
    pub(crate) fn launch(&self, mut launch: Launch) -> Option<Launch> {
        match self {
            Self::Native => {}
            Self::Python => {
                let option = launch.args.iter().rposition(|arg| arg == "-c")?;
                *launch.args.get_mut(option + 1)? = PYTHON_SERVER.into();
            }
            Self::Jvm { classes } => {
                let option = launch.args.iter().rposition(|arg| arg == "-cp")?;
                launch.args.get_mut(option + 1)?.push(format!(":{JVM_CLASSES}"));
                launch.args.insert(option + 2, "boyi.Server".into());
                // Short runs never repay the optimising compiler.
                launch.args.insert(option, "-XX:TieredStopAtLevel=1".into());
                launch.links.push((JVM_CLASSES.into(), classes.into()));
            }
        }
        Some(launch)
    }
}
