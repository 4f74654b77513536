use std::path::PathBuf;

use anyhow::Context;
use boyi_engine::{Evidence, HackOptions, check_derived};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::exit::{self, Status};
use crate::game::{GameArgs, NotesAtEnd, read_cases};
use crate::options::{BudgetArgs, JudgeArgs};

const EXAMPLES: &str = "\
Examples:
  echo '4 7' | boyi solve wythoff
  boyi solve stone-game input.txt --by search
  boyi solve game.py input.txt";

/// The steps that `--by formula` may spend on deriving a formula from rules that have no `guess`.
const DERIVING_STEPS: u64 = 200_000_000;

/// Read the judge's input and print the judge's output
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Solve {
    #[command(flatten)]
    game: GameArgs,
    /// The input, of at most 64 MiB [default: standard input]
    file: Option<PathBuf>,
    /// How to find the answers [default: formula for a catalog game, else search]
    #[arg(long, value_name = "METHOD")]
    by: Option<Method>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    judge: JudgeArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Search the rules
    Search,
    /// Use the catalog's formula, the `guess` of a rules file, or one derived from its rules
    Formula,
}

impl Solve {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, statement) = self.game.load_for(&self.judge)?;
        let _notes = NotesAtEnd(&game);
        let oracle = match (self.by, game.formula_evidence()) {
            (Some(Method::Formula), formula) => formula.unwrap_or(Evidence::Derived),
            (None, Some(Evidence::Formula)) => Evidence::Formula,
            _ => Evidence::Search,
        };
        let mut session = game.open()?;
        let cases = read_cases(self.file.as_deref(), &statement, &mut *session, &self.budget)?;
        let mut meter = self.budget.meter();
        let on_line = |line: &usize| format!("the case on input line {line}");
        let answers = match oracle {
            Evidence::Search => {
                let search = |(line, case): &(usize, _)| {
                    let answer = session.search(case, &mut meter);
                    answer
                        .map_err(|failure| self.budget.explain(failure))
                        .with_context(|| on_line(line))
                };
                cases.iter().map(search).collect::<Result<_, _>>()?
            }
            Evidence::Derived => {
                let derive = |meter: &mut _| game.derive_formula(meter);
                let formula = meter.lend(DERIVING_STEPS, derive).with_context(|| {
                    let name = statement.name();
                    format!("{name} has no `guess` function to use as a formula, and no automaton solves it")
                })?;
                let samples = self.game.samples.read(&statement)?;
                let options = HackOptions { samples, ..HackOptions::default() };
                check_derived(&*formula, &*game, &statement, &options)?;
                let answer = |(line, case): &(usize, _)| {
                    formula
                        .answer(case)
                        .context("the automaton has no answer")
                        .with_context(|| on_line(line))
                };
                cases.iter().map(answer).collect::<Result<_, _>>()?
            }
            _ => {
                let cases: Vec<_> = cases.into_iter().map(|(_, case)| case).collect();
                session
                    .formula(&cases, &mut meter)
                    .map_err(|failure| self.budget.explain(failure))?
            }
        };
        let output = statement.output(&answers);
        if self.json {
            let answers: Vec<_> = answers.iter().map(|answer| statement.text(answer)).collect();
            exit::print_json(
                &json!({"game": statement.name(), "oracle": oracle.name(), "answers": answers, "output": output}),
            )?;
        } else {
            exit::print(&output)?;
        }
        Ok(Status::Done)
    }
}
