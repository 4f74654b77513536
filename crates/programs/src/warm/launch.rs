//! How a server is started: as the program itself would be, with the least change.

use std::ffi::OsString;

use crate::protocol::Launch;
use crate::server_kind::ServerKind;

const PYTHON_SERVER: &str = include_str!("../../servers/python.py");
/// A link in the scratch folder, because a class path cannot name a folder with a colon in it.
const JVM_CLASSES: &str = "boyi-server";

/// Turns a program's `launch` into that of its server. `None` if it is not of the usual shape.
pub(super) fn of_server(mut launch: Launch, kind: &ServerKind) -> Option<Launch> {
    match kind {
        ServerKind::Native => {}
        ServerKind::Python => {
            let option = launch.args.iter().rposition(|arg| arg == "-c")?;
            *launch.args.get_mut(option + 1)? = PYTHON_SERVER.into();
        }
        ServerKind::Jvm { classes } => {
            let option = launch.args.iter().rposition(|arg| arg == "-cp")?;
            launch.args.get_mut(option + 1)?.push(format!(":{JVM_CLASSES}"));
            launch.args.insert(option + 2, "boyi.Server".into());
            // Short runs never repay the optimising compiler.
            launch.args.insert(option, OsString::from("-XX:TieredStopAtLevel=1"));
            launch.links.push((JVM_CLASSES.into(), classes.into()));
        }
    }
    Some(launch)
}
