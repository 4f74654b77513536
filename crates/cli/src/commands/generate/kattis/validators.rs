//! The input validator of a package.

use std::ffi::OsStr;
use std::io::Write;

use boyi_engine::Suite;
use boyi_programs::{Crash, Ending, Limits, Program, Runner};

use super::{Package, Role, Sources, Version};
use crate::game::{Game, PythonArg};

/// The exit code by which a validator accepts an input.
const ACCEPTS: i32 = 42;

impl Package {
    pub(super) fn add_input_validator(
        &mut self,
        sources: &Sources,
        suite: &Suite,
    ) -> anyhow::Result<()> {
        let format = sources.statement.format();
        let is_valid =
            if let Game::Rules(file) = sources.game { file.stand_alone_valid() } else { None };
        let mut source = format.python_validator(is_valid.as_deref())?;
        if is_valid.is_some() && !accepts(&source, sources.python, &suite.tests[0].input)? {
            source = format.python_validator(None)?;
            self.notes.push(format!(
                "The input validator lacks the constraint in `valid`, since {} does not run apart from the files beside it. Add that check to `read_case`.",
                sources.statement.name()
            ));
        }
        self.add("input_validators/validate.py", source, Role::Generated);
        Ok(())
    }

    pub(super) fn add_output_validator(
        &mut self,
        _: Version,
        sources: &Sources,
        _: &Suite,
    ) -> anyhow::Result<()> {
        if sources.has_checker() {
            self.notes.push("The package lacks an output validator.".to_owned());
        }
        Ok(())
    }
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
