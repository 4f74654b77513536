//! `boyi prove`.

mod certificate;
mod wording;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use boyi_prove::{Outcome, Reason, SmtSolvers};
use boyi_rules_file::RulesFile;
use clap::Args;

use self::certificate::Folder;
use crate::exit::{self, Status};
use crate::game::{ChosenGame, GameArgs, loading_flags};
use crate::options::seconds;
use crate::progress::Progress;
use crate::reports::{ReportArgs, command_line};

const EXAMPLES: &str = "\
Examples:
  boyi prove game.py                    the `guess` of a rules file, for every legal input
  boyi prove game.py --out proof        keep the certificate, for another tool to check
  boyi prove wythoff                    a catalog game, through its rules file

Exit code 0 is `proved`, 1 is `wrong-answer` and 3 is `unknown`. Most proofs need an SMT solver, and
some need both: `sudo apt install cvc5`, `pip install z3-solver`.";

/// Prove that a guess is right for every legal input
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Prove {
    #[command(flatten)]
    game: GameArgs,
    /// Give up after this long
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    time: Duration,
    /// The one SMT solver to use [default: cvc5 and z3, where they are installed]
    #[arg(long, value_name = "PATH")]
    solver: Option<OsString>,
    /// Save the certificate in this folder: SMT-LIB queries, an automaton, or the searched answers
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Prove {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, started) = (self.game.load()?, Instant::now());
        let name = game.statement().name();
        ensure!(
            game.formula_evidence().is_some(),
            "{name} has no `guess` function to prove. Write one, or try `boyi guess`."
        );
        let mut reporter = self.report.reporter("prove", None)?;
        let folder = self.out.as_deref().map(Folder::open).transpose()?;
        let solvers = self.solver.as_deref().map_or_else(SmtSolvers::find, SmtSolvers::at)?;
        if let Some(slow) = solvers.only_slow() {
            exit::remark(format_args!(
                "warning: {slow} is slow at remainders. `sudo apt install cvc5` or `pip install \
                 z3-solver` gives a solver that proves more."
            ));
        }
        let catalog_file;
        let file = match &game {
            ChosenGame::Rules(file) => file,
            ChosenGame::Catalog(entry) => {
                let python = &self.game.python.for_rules();
                catalog_file = RulesFile::from_text(name, entry.rules_file, python)?;
                &catalog_file
            }
        };
        let progress = Progress::spinner();
        progress.say(|| format!("proving {name}"));
        let settled = file.settle_guess(&solvers, self.time)?;
        drop(progress);
        let (proof, contradiction) = match settled {
            Ok(settled) => settled,
            Err(mut report) => {
                let mut words = vec!["verify".to_owned(), name.to_owned()];
                words.extend(loading_flags(&self.game.python, &self.game.samples));
                report.reproduce = Some(command_line(&words));
                reporter.add(&report, started.elapsed())?;
                return reporter.finish();
            }
        };
        let mut notes = Vec::new();
        if let ChosenGame::Catalog(_) = game {
            notes.extend(wording::catalog(name));
        }
        match (&proof.outcome, folder) {
            (Outcome::Unknown(Reason::NoSolver), _) => bail!(
                "this proof needs an SMT solver, and none was found. Install one with `sudo apt \
                 install cvc5` or `pip install z3-solver`, or name one with --solver."
            ),
            (Outcome::Unknown(_), folder) => {
                notes.extend(contradiction.map(|input| wording::contradiction(&input)));
                notes.extend(
                    folder.and_then(|folder| folder.save_part(&proof).transpose()).transpose()?,
                );
            }
            (_, Some(folder)) => folder.save(&proof)?,
            (_, None) => {}
        }
        reporter.add_entry(wording::entry(name, file, &proof, notes), started.elapsed())?;
        reporter.finish()
    }
}
