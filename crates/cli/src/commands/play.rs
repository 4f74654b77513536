//! `boyi play`: one case against perfect play, at the terminal.

mod bout;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use boyi_game::Turn;
use clap::Args;

use self::bout::Bout;
use crate::exit::Status;
use crate::game::{GameArgs, NotesAtEnd, read_cases};
use crate::options::{BudgetArgs, JudgeArgs};

const EXAMPLES: &str = "\
Examples:
  echo 9 3 | boyi play ervin-joker
  boyi play game.py input.txt --second

At the prompt, type a move's number, or: hint, undo, all (list every move), quit.";

/// Play an input against perfect play
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// The judge's input [default: standard input]
    file: Option<PathBuf>,
    /// Let boyi move first
    #[arg(long)]
    second: bool,
    /// Which case of the input to play
    #[arg(long, value_name = "N", default_value = "1")]
    case: std::num::NonZeroUsize,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl Play {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, statement) = self.game.load_for(&self.judge)?;
        let _notes = NotesAtEnd(&game);
        let mut session = game.open()?;
        let cases = read_cases(self.file.as_deref(), &statement, &mut *session, &self.budget)?;
        let (_, case) = cases.get(self.case.get() - 1).with_context(|| {
            format!("there is no case {}: the input holds {}", self.case, cases.len())
        })?;
        let mut choices = |path: &[usize]| {
            let choices = session.choices(case, path, &mut self.budget.meter());
            choices.map_err(|failure| self.budget.explain(failure))
        };
        let human = if self.second { Turn::Second } else { Turn::First };
        Bout::new(&mut choices, human)?.play(&mut *self.keyboard()?)?;
        Ok(Status::Done)
    }

    /// Where the moves come from: standard input, unless that was a pipe with the judge's input.
    fn keyboard(&self) -> anyhow::Result<Box<dyn BufRead>> {
        let has_file = self.file.as_deref().is_some_and(|file| file != Path::new("-"));
        if has_file || io::stdin().is_terminal() {
            return Ok(Box::new(io::stdin().lock()));
        }
        let terminal = File::open("/dev/tty").context(
            "there is no terminal to read moves from; give the input as FILE, and the moves on standard input",
        )?;
        Ok(Box::new(BufReader::new(terminal)))
    }
}
