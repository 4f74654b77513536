use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::bail;
use boyi_cases::{Edge, Value};
use boyi_engine::table::{Cell, Range, Table};
use boyi_game::Outcome;
use boyi_search::Nimber;
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::game::{GameArgs, NotesAtEnd};
use crate::options::{BudgetArgs, integer};
use crate::picture;
use crate::progress::Progress;
use crate::reports::{integer_json, outcome_name};

const EXAMPLES: &str = "\
Examples:
  boyi table one-two-k n=0..30 k=3..9
  boyi table ervin-joker k=2 n=0..99 --grundy
  boyi table wythoff a=0..60 b=0..60 --out wythoff.svg
  boyi table stone-game n=3 a=0..5 --csv";

/// Search the small cases, and show them as a table or a picture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Tabulate {
    #[command(flatten)]
    game: GameArgs,
    /// The values of a field, both ends included. For a list these are its elements; for a word, its length
    #[arg(value_name = "FIELD=LO..HI", value_parser = range)]
    ranges: Vec<Range>,
    /// Show Grundy values
    #[arg(long)]
    grundy: bool,
    /// Write to a .csv, .svg, .json or .txt file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print CSV, a row per case
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Clone, Copy)]
enum Form {
    Text,
    Csv,
    Json,
    Svg,
}

fn range(text: &str) -> Result<Range, String> {
    let parse = || {
        let (name, values) = text.split_once('=')?;
        let (lo, hi) =
            values.split_once("..=").or(values.split_once("..")).unwrap_or((values, values));
        Some((name.to_owned(), integer(lo)?, integer(hi)?))
    };
    match parse() {
        Some((_, lo, hi)) if lo > hi => Err("the range is empty".to_owned()),
        range => {
            range.ok_or_else(|| "expected a field and a range, as in n=0..30 or k=3".to_owned())
        }
    }
}

impl Tabulate {
    fn form(&self) -> anyhow::Result<Form> {
        let Some(out) = &self.out else {
            return Ok(if self.csv {
                Form::Csv
            } else if self.json {
                Form::Json
            } else {
                Form::Text
            });
        };
        files::check_writable(out)?;
        Ok(match out.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Form::Csv,
            Some("json") => Form::Json,
            Some("svg") => Form::Svg,
            Some("txt") => Form::Text,
            _ => {
                bail!("--out must name a .csv, .svg, .json or .txt file, unlike {}", out.display())
            }
        })
    }

    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, form) = (self.game.load()?, self.form()?);
        let _notes = NotesAtEnd(&game);
        let progress = Progress::spinner();
        progress.say(|| "searching".to_owned());
        let table = Table::new(&*game, &self.ranges, self.grundy, &mut self.budget.meter());
        let table = table.map_err(|failure| self.budget.explain(failure))?;
        drop(progress);
        let text = match form {
            Form::Text if self.out.is_none() && exit::has_colour() => table.painted(&paint),
            Form::Text => table.to_string(),
            Form::Csv => as_csv(&table)?,
            Form::Json => format!("{}\n", as_json(&table)),
            Form::Svg => picture::of_table(&table, &self.ranges)?,
        };
        match &self.out {
            Some(out) => files::write(out, text.as_bytes(), Existing::Replace)?,
            None => exit::print(&text)?,
        }
        table.notes().iter().for_each(exit::remark);
        Ok(Status::Done)
    }
}

/// Losses stand out by lightness, so that no colour has to be told from another.
fn paint(cell: &Cell, text: &str) -> String {
    const VALUE_COLOURS: [AnsiColor; 5] =
        [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Red];
    let style = match (cell, cell.outcome()) {
        (_, Some(Outcome::Loss)) => AnsiColor::BrightWhite.on(AnsiColor::Blue).bold(),
        (Cell::Grundy(Nimber::Pile(size)), _) => {
            VALUE_COLOURS[*size as usize % VALUE_COLOURS.len()].on_default()
        }
        (_, Some(Outcome::Draw)) => AnsiColor::Black.on(AnsiColor::Yellow),
        _ => Style::new(),
    };
    format!("{style}{text}{style:#}")
}

fn value_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Int(x) => integer_json(*x),
        Value::Ints(list) => list.iter().copied().map(integer_json).collect(),
        Value::Rows(rows) => rows
            .iter()
            .map(|row| row.iter().map(value_json).collect::<serde_json::Value>())
            .collect(),
        Value::Tree(edges) => json!(edges),
        Value::Graph { edges, .. } => {
            let line = |Edge { u, v, weight }: &Edge| -> serde_json::Value {
                [json!(u), json!(v)].into_iter().chain(weight.as_ref().map(value_json)).collect()
            };
            edges.iter().map(line).collect()
        }
        other => other.to_string().into(),
    }
}

fn is_grundy(table: &Table) -> bool {
    matches!(table.rows()[0].1, Cell::Grundy(_))
}

/// A spreadsheet would run text that starts like a formula; a leading quote keeps it text.
fn inert(text: String) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.split(' ').all(|word| word.parse::<i128>().is_ok());
    if is_formula { format!("'{text}") } else { text }
}

fn as_csv(table: &Table) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = table.statement().format().fields().iter().map(|field| field.name());
    writer.write_record(
        names
            .chain(["outcome", if is_grundy(table) { "grundy" } else { "answer" }])
            .map(|name| inert(name.to_owned())),
    )?;
    for (case, cell) in table.rows() {
        let outcome = cell.outcome().map_or("", outcome_name).to_owned();
        writer.write_record(
            case.values()
                .iter()
                .map(Value::to_string)
                .chain([outcome, table.text(cell)])
                .map(inert),
        )?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn as_json(table: &Table) -> serde_json::Value {
    let fields = table.statement().format().fields();
    let rows = table.rows().iter().map(|(case, cell)| {
        let values = fields.iter().zip(case.values()).map(|(field, value)| (field.name().to_owned(), value_json(value)));
        let mut row = json!({"case": values.collect::<serde_json::Map<_, _>>(), "outcome": cell.outcome().map(outcome_name)});
        match cell {
            Cell::Answer(answer) => row["answer"] = json!(answer.text),
            Cell::Grundy(Nimber::Pile(size)) => row["grundy"] = json!(size),
            _ => row["grundy"] = json!(null),
        }
        row
    });
    json!({"game": table.statement().name(), "oracle": "search", "rows": rows.collect::<Vec<_>>(), "notes": table.notes()})
}
