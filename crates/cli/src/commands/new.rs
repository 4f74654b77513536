use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::reports::command_line;

const TEMPLATE: &str = include_str!("../../templates/game.py");

/// Start a rules file for a game of your own
#[derive(Args)]
#[command(after_help = "Examples:\n  boyi new game.py\n  boyi table game.py")]
pub(crate) struct New {
    /// The file to write. `boyi.pyi` goes beside it, so that an editor can complete names
    #[arg(value_name = "FILE.py")]
    file: PathBuf,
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
        files::write(file, TEMPLATE.as_bytes(), Existing::Keep)?;
        let mut written = vec![file.display().to_string()];
        if stub.symlink_metadata().is_err() {
            files::write(&stub, boyi_rules_file::API_MODULE.as_bytes(), Existing::Keep)?;
            written.push(stub.display().to_string());
        }
        if self.json {
            exit::print_json(&json!({"written": written}))?;
        } else {
            let next = command_line(&["table".to_owned(), written[0].clone()]);
            exit::print(&format!(
                "Wrote {}. Try: {next}\n",
                written.join(" and, for your editor, ")
            ))?;
        }
        Ok(Status::Done)
    }
}
