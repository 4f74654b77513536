//! Detects faults of the set-up: runs that failed only because of this machine or these options,
//! such as a missing Python module. The program might pass at its own judge, so such a run is no
//! evidence against it.

mod files;
mod literals;
pub(crate) mod python;

use boyi_process::{Crash, Limits, Run, RunEnd, RunError, Runner};

use crate::Program;

/// Lines with which a runtime or the system's loader says that something is not installed.
const NOT_INSTALLED: &[&str] = &[
    "Error: Cannot find module ",
    "Error [ERR_MODULE_NOT_FOUND]: ",
    "Error [ERR_REQUIRE_ESM]: ",
    "ReferenceError: require is not defined",
    "Error: Could not find or load main class ",
    "Error: Main method not found ",
    "Error: LinkageError occurred while loading main class ",
    "Error: Unable to access jarfile ",
    "Error: Could not create the Java Virtual Machine",
    "Error occurred during initialization of VM",
    "Caused by: java.lang.ClassNotFoundException: ",
];

impl Program {
    /// The cause and its cure, if the standard error of `run` shows a fault of the set-up. Examples
    /// are a missing module, and a Python 2 program under Python 3.
    pub(crate) fn setup_fault_in_stderr(&self, run: &Run) -> Option<String> {
        let stderr = &run.stderr_tail;
        match run.ending {
            RunEnd::Crashed(Crash::ExitCode(code)) => python::fault(stderr, self)
                .or_else(|| stderr.lines().find_map(|line| fault_in(line, code))),
            // An exception in a second thread of Python does not end the program.
            _ if stderr.contains("Exception in thread ") => python::fault(stderr, self),
            _ => None,
        }
    }

    /// If the set-up is at fault for `run`, returns the cause and what to do. `run` must be the
    /// latest run of `runner`, whose folder is inspected. The program may be run a few more times,
    /// to find out whether it expects a file such as `input.txt`.
    pub fn setup_fault(
        &self,
        runner: &mut Runner,
        input: &[u8],
        limits: &Limits,
        run: &Run,
    ) -> Result<Option<String>, RunError> {
        let is_silent = run.ending == RunEnd::Finished && run.stdout.is_empty();
        match self.setup_fault_in_stderr(run) {
            Some(fault) => Ok(Some(fault)),
            // A loop such as `try: raw_input() except: break` swallows the `NameError`, and prints
            // nothing.
            None if self.needs_python_2 && is_silent => Ok(Some(python::PYTHON_2.to_owned())),
            None => files::fault(runner, self, input, limits, run),
        }
    }
}

fn fault_in(line: &str, exit_code: i32) -> Option<String> {
    let undefined =
        line.strip_prefix("ReferenceError: ").and_then(|rest| rest.strip_suffix(" is not defined"));
    if matches!(undefined, Some("readline" | "print")) {
        return Some(format!(
            "the program is written for V8's own shell, not for Node.js. Give the command, as in \
             `-- d8 sol.js`.\n  {line}"
        ));
    }
    // The shell exits with 127 for a missing command, and the loader for a missing library. Python
    // exits with 2 for a missing script.
    let is_missing = NOT_INSTALLED.iter().any(|start| line.starts_with(start))
        || exit_code == 127 && (line.contains("shared libraries") || line.ends_with("not found"))
        || exit_code == 2 && line.contains(": can't open file ");
    is_missing.then(|| format!("the program needs something that is not here.\n  {line}"))
}
