use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Context;
use boyi_engine::{Evidence, Failure};
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};
use crate::game::{GameArgs, NotesAtEnd, read_cases};
use crate::options::{BudgetArgs, JudgeArgs};
use crate::reports::explanation_json;

const EXAMPLES: &str = "\
Examples:
  printf '3\\n0 2 2\\n' | boyi explain stone-game
  boyi explain duel input.txt";

/// The heading of an explanation shows at most this many characters of the case.
const SHOWN_CASE: usize = 100;

/// Show who wins, the winning moves, and a line of best play
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    #[command(flatten)]
    game: GameArgs,
    /// The judge's input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    judge: JudgeArgs,
    /// Print one JSON object per case, a line each
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, statement) = self.game.load_for(&self.judge)?;
        let _notes = NotesAtEnd(&game);
        let mut session = game.open()?;
        let cases = read_cases(self.file.as_deref(), &statement, &mut *session, &self.budget)?;
        let (mut meter, mut text) = (self.budget.meter(), String::new());
        for (line, case) in cases {
            let mut explain = || {
                meter.check(0)?;
                let explanation = match session.explain(&case, &mut meter) {
                    Err(Failure::Unavailable(lack)) => Err(lack.to_string()),
                    other => Ok(other?),
                };
                let answer = match game.formula_evidence() {
                    Some(Evidence::Formula) => {
                        session.formula(std::slice::from_ref(&case), &mut meter)?.remove(0)
                    }
                    _ => session.search(&case, &mut meter)?,
                };
                Ok((explanation, answer))
            };
            let explained = explain().map_err(|failure| self.budget.explain(failure));
            let (explanation, answer) =
                explained.with_context(|| format!("the case on input line {line}"))?;
            let (case, answer) = (statement.format().inline(&case), statement.text(&answer));
            if self.json {
                let mut object = json!({"game": statement.name(), "case": case, "answer": answer});
                let details =
                    explanation.as_ref().map_or_else(|reason| no_line(reason), explanation_json);
                for (key, value) in details.as_object().into_iter().flatten() {
                    object[key] = value.clone();
                }
                writeln!(text, "{object}")?;
            } else {
                let shown: String = case.chars().take(SHOWN_CASE).collect();
                let (gap, cut) = (
                    if text.is_empty() { "" } else { "\n" },
                    if shown == case { "" } else { " ..." },
                );
                let explanation =
                    explanation.map_or_else(|reason| reason + "\n", |why| why.to_string());
                write!(
                    text,
                    "{gap}{shown}{cut}  ->  {}\n{explanation}",
                    answer.replace('\n', " / ")
                )?;
            }
        }
        exit::print(&text)?;
        Ok(Status::Done)
    }
}

/// The JSON fields of an explanation, left empty, for an answer that no single line of play
/// explains, as when the rules file's `output` solves several positions.
fn no_line(reason: &str) -> serde_json::Value {
    json!({
        "outcome": null,
        "score": null,
        "oracle": Evidence::Search.name(),
        "length": null,
        "best_moves": [],
        "best_move_count": null,
        "line": [],
        "movers": [],
        "end": null,
        "repeats_from": null,
        "note": reason,
    })
}
