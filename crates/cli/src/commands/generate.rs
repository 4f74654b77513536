mod kattis;
mod layout;

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::ensure;
use boyi_engine::{HackOptions, Note, OpenSubject, Suite, counted, test_suite};
use clap::Args;
use serde_json::json;

use self::kattis::Sources;
use self::layout::{Folder, Layout, Written};
use crate::exit::{self, OverBudget, Status};
use crate::game::GameArgs;
use crate::progress::Progress;
use crate::reports::advice::worded;
use crate::setup::{HuntArgs, Setup};

const EXAMPLES: &str = "\
Examples:
  boyi gen stone-game --out tests
  boyi gen game.py --out problem --layout kattis --against right.cpp --kill greedy.cpp";

/// Write a test set that refutes the known mistakes and the programs given
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Generate {
    #[command(flatten)]
    game: GameArgs,
    /// The folder for the tests
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which files are written, and their names
    #[arg(long, default_value = "oj")]
    layout: Layout,
    /// A wrong program that some test must refute; may be repeated
    #[arg(long, value_name = "SOURCE")]
    kill: Vec<PathBuf>,
    /// Write among tests that are already there, over those of the same names
    #[arg(long)]
    force: bool,
    /// Write answers that rest on an unproved guess alone
    #[arg(long, conflicts_with = "against")]
    trust_guess: bool,
    #[command(flatten)]
    hunt: HuntArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl Generate {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        boyi_process::clean_up_on_signals()?;
        let setup = Setup::new(&self.game, &self.hunt)?;
        let (game, statement) = (&setup.game, &setup.statement);
        let folder = Folder::open(&self.out, self.layout, self.force)?;
        let contestants =
            self.kill.iter().map(|source| setup.build(source)).collect::<Result<Vec<_>, _>>()?;
        let reference = setup.reference()?;
        let names: Vec<_> = self.kill.iter().map(|source| source.display().to_string()).collect();
        let programs: Vec<_> = names
            .iter()
            .zip(&contestants)
            .map(|(name, program)| (name.as_str(), program as &dyn OpenSubject))
            .collect();
        let mut suite = {
            let progress = Progress::spinner();
            let tell = |doing: &str, _| progress.say(|| doing.to_owned());
            let options = HackOptions {
                trusts_guess: self.trust_guess,
                progress: &tell,
                ..setup.options(reference.as_ref())
            };
            test_suite(&**game, statement, &programs, &options)?
        };
        ensure!(!suite.tests.is_empty(), OverBudget(notes_of(&suite).join("\n")));
        let limits = self.hunt.program.limits(statement.limits());
        let accepted = reference.as_ref().map(|program| program as &dyn OpenSubject);
        let sources = Sources {
            game,
            statement,
            python: &self.game.python,
            accepted: self.hunt.against.as_deref().zip(accepted),
            wrong: self.kill.iter().zip(&programs).map(|(path, p)| (&**path, p.1)).collect(),
            comparison: setup.comparison(),
            checker: self.hunt.checker.as_deref(),
            time_limit: limits.cpu_time,
            memory_limit: limits.memory,
        };
        let Written { tests, others, notes } = folder.write(&mut suite, &sources)?;
        suite.notes.extend(notes.into_iter().map(Note::Text));
        exit::print(&if self.json {
            summary_json(statement.name(), &suite, &tests, &others)
        } else {
            self.summary(&suite, &tests, &others)?
        })?;
        Ok(Status::Done)
    }

    fn summary(
        &self,
        suite: &Suite,
        paths: &[[String; 2]],
        others: &[String],
    ) -> anyhow::Result<String> {
        let mut text = format!(
            "Wrote {} to {} (seed {}).\n",
            counted(suite.tests.len() as u64, "test"),
            self.out.display(),
            self.hunt.seed
        );
        let width = paths.iter().map(|[input, _]| input.len()).max().unwrap_or(0);
        for (test, [input, _]) in suite.tests.iter().zip(paths) {
            write!(
                text,
                "  {input:width$}  {}, by {}",
                counted(test.cases as u64, "case"),
                test.oracle.phrase()
            )?;
            if !test.refutes.is_empty() {
                write!(text, "; refutes {}", test.refutes.join(", "))?;
            }
            text.push('\n');
        }
        if !others.is_empty() {
            text.push_str("Wrote the rest of the package; the statement is for you to fill in.\n");
            others.iter().try_for_each(|path| writeln!(text, "  {path}"))?;
        }
        suite.survivors.iter().try_for_each(|name| {
            writeln!(text, "Could not refute {name}: it passes every test.")
        })?;
        notes_of(suite).iter().try_for_each(|note| writeln!(text, "{note}"))?;
        Ok(text)
    }
}

fn notes_of(suite: &Suite) -> Vec<String> {
    suite.notes.iter().map(worded).collect()
}

fn summary_json(game: &str, suite: &Suite, paths: &[[String; 2]], others: &[String]) -> String {
    let tests = suite.tests.iter().zip(paths).map(|(test, [input, output])| {
        json!({
            "input": input,
            "output": output,
            "kind": test.kind,
            "cases": test.cases,
            "oracle": test.oracle.name(),
            "refutes": test.refutes,
        })
    });
    let left_out = suite.notes.iter().flat_map(|note| match note {
        Note::UnprovedTestsLeftOut { kinds } => &kinds[..],
        _ => &[],
    });
    let summary = json!({
        "game": game,
        "tests": tests.collect::<Vec<_>>(),
        "left_out": left_out.collect::<Vec<_>>(),
        "files": others,
        "survivors": suite.survivors,
        "notes": notes_of(suite),
    });
    format!("{summary}\n")
}
