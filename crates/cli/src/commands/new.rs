//! `boyi new`: a rules file to start from.

mod companion;
mod starter;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::options::seconds;
use crate::reports::command_line;

const EXAMPLES: &str = "\
Examples:
  boyi new game.py
  boyi new game.py --listen     take the name, limits and samples from Competitive Companion";

/// Start a rules file for a game of your own
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The file to write. `boyi.pyi` goes beside it, so that an editor can complete names
    #[arg(value_name = "FILE.py")]
    file: PathBuf,
    /// Wait for a problem from the browser extension Competitive Companion
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "10043")]
    listen: Option<u16>,
    /// How long to listen
    #[arg(long, value_name = "SECS", default_value = "300", value_parser = seconds, requires = "listen")]
    time: Duration,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl New {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (file, stub) = (&self.file, self.file.with_file_name("boyi.pyi"));
        ensure!(
            file.extension().is_some_and(|extension| extension == "py"),
            "the name of a rules file ends in .py, unlike {}",
            file.display()
        );
        ensure!(
            file.file_stem().is_some_and(|stem| stem != "boyi"),
            "a rules file imports `boyi`, so it needs another name"
        );
        ensure!(
            file.symlink_metadata().is_err(),
            "{} already exists, and is left as it is",
            file.display()
        );
        files::check_writable(file)?;
        let problem = self.listen.map(|port| companion::receive(port, self.time)).transpose()?;
        let text = problem.as_ref().map_or(starter::EXAMPLE.to_owned(), starter::of_problem);
        ensure!(text.len() <= 1 << 20, "the samples do not fit in the 1 MiB of a rules file");
        files::write(file, text.as_bytes(), Existing::Keep)?;
        let mut written = vec![file.display().to_string()];
        if stub.symlink_metadata().is_err() {
            files::write(&stub, boyi_rules_file::API_MODULE.as_bytes(), Existing::Keep)?;
            written.push(stub.display().to_string());
        }
        if self.json {
            exit::print_json(&json!({"written": written}))?;
        } else {
            let next = command_line(&["table".to_owned(), written[0].clone()]);
            let advice =
                if problem.is_some() { "Fill in its input and rules, then try" } else { "Try" };
            exit::print(&format!(
                "Wrote {}. {advice}: {next}\n",
                written.join(" and, for your editor, ")
            ))?;
        }
        Ok(Status::Done)
    }
}
