//! Which Python runs rules files, and which runs programs.

use std::ffi::OsString;

use crate::game::PythonArg;

const ON_PATH: &str = "python3";

/// The Python of the virtual environment that holds this command, as `pip`, `pipx` and `uv tool`
/// install it. Such an environment need not be on the path.
fn own() -> Option<OsString> {
    let command = std::env::current_exe().ok()?.canonicalize().ok()?;
    let python = command.with_file_name(ON_PATH);
    let is_environment = command.parent()?.with_file_name("pyvenv.cfg").is_file();
    (is_environment && python.is_file()).then(|| python.into())
}

impl PythonArg {
    pub(crate) fn for_rules(&self) -> OsString {
        self.python.clone().or_else(own).unwrap_or_else(|| ON_PATH.into())
    }

    /// The Python for a contestant's program. `None` means `python3` on the path, which is
    /// preferred to boyi's own because it has the libraries that the program was written with.
    pub(crate) fn for_programs(&self) -> Option<OsString> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_on_path = std::env::split_paths(&path).any(|folder| folder.join(ON_PATH).is_file());
        self.python.clone().or_else(|| own().filter(|_| !is_on_path))
    }
}
