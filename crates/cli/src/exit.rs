//! Exit codes, and the errors that lead to them.

use std::io::{self, Write};
use std::process::ExitCode;

use boyi_engine::Failure;
use boyi_search::SearchError;

use crate::reports::advice;

/// How a command ended. If it checks several games, the greatest status decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done,
    NoAnswer,
    Counterexample,
}

/// An error that a larger budget might cure.
#[derive(Debug)]
pub(crate) struct OverBudget(pub(crate) String);

impl std::fmt::Display for OverBudget {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OverBudget {}

/// Writes results to standard output. A closed pipe, as after `| head`, is not an error and does
/// not change the exit code.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}

pub(crate) fn print_with(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot write the output: {error}")
        }
        _ => Ok(()),
    }
}

pub(crate) fn print_json(value: &serde_json::Value) -> anyhow::Result<()> {
    print(&format!("{value}\n"))
}

/// Whether standard output takes colour: it is a terminal, and `NO_COLOR` is not set.
pub(crate) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes a line to standard error, and ignores any failure.
pub(crate) fn remark(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(crate) fn code(result: anyhow::Result<Status>) -> ExitCode {
    ExitCode::from(match result {
        Ok(Status::Done) => 0,
        Ok(Status::Counterexample) => 1,
        Ok(Status::NoAnswer) => 3,
        Err(error) => {
            remark(format_args!("error: {error:#}"));
            if let Some(advice) = error.downcast_ref().and_then(advice::on_failure) {
                remark(advice);
            }
            if error.is::<OverBudget>()
                || matches!(error.downcast_ref(), Some(Failure::OverBudget(..)))
            {
                3
            } else {
                2
            }
        }
    })
}

/// The flag that raises the limit which a search ran into.
pub(crate) fn flag_for(error: SearchError) -> &'static str {
    if error == SearchError::OutOfMemory { "--budget-mib" } else { "--budget-secs" }
}
