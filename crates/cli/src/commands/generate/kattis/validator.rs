//! The input validator of a package.

use std::ffi::OsStr;
use std::io::Write;

use boyi_engine::{Statement, Suite};
use boyi_programs::{Crash, Ending, Limits, Program, Runner};

use crate::game::{Game, PythonArg};

/// The exit code by which a validator accepts an input.
const ACCEPTS: i32 = 42;

/// The validator's source, and a note if it checks less than the rules do.
pub(super) fn write(
    game: &Game,
    statement: &Statement,
    python: &PythonArg,
    suite: &Suite,
) -> anyhow::Result<(String, Option<String>)> {
    let format = statement.format();
    let is_valid = if let Game::Rules(file) = game { file.stand_alone_valid() } else { None };
    let source = format.python_validator(is_valid.as_deref())?;
    if is_valid.is_none() || accepts(&source, python, &suite.tests[0].input)? {
        return Ok((source, None));
    }
    let note = format!(
        "The input validator lacks the constraint in `valid`, since {} does not run apart from the files beside it. Add that check to `read_case`.",
        statement.name()
    );
    Ok((format.python_validator(None)?, Some(note)))
}

/// Whether the validator accepts `input` when it stands alone in a folder.
fn accepts(source: &str, python: &PythonArg, input: &str) -> anyhow::Result<bool> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(source.as_bytes())?;
    let python = python.python.as_deref().unwrap_or(OsStr::new("python3"));
    let command = [python, OsStr::new("-I"), file.path().as_os_str()].map(OsStr::to_owned);
    let mut limits = Limits::default();
    (limits.cpu_time, limits.memory) = (std::time::Duration::from_secs(60), 1 << 30);
    let run = Runner::new()?.run(&Program::command(&command)?, input.as_bytes(), &limits)?;
    Ok(matches!(run.ending, Ending::Crashed(Crash::ExitCode(ACCEPTS))))
}
