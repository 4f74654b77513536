use std::hash::Hash;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::bail;
use boyi_cases::{Edge, Value};
use boyi_engine::table::{Cell, Column, Range, Table};
use boyi_game::Outcome;
use boyi_search::Nimber;
use clap::Args;
use serde_json::{Map, json};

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
    /// Show Grundy values; for a sum over a list, those of one part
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
        let search = match form {
            Form::Text | Form::Svg => Table::condensed,
            Form::Csv | Form::Json => Table::new,
        };
        let table = search(&*game, &self.ranges, self.grundy, &mut self.budget.meter());
        let table = table.map_err(|failure| self.budget.explain(failure))?;
        drop(progress);
        let text = match form {
            Form::Text if self.out.is_none() && exit::has_colour() => table.painted(&paint),
            Form::Text => table.to_string(),
            Form::Csv => as_csv(&table)?,
            Form::Json => as_json(&table),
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

/// Colours a cell. Losses differ in lightness too, so they stand out without colour vision.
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
        Value::Graph { edges, .. } => {
            let line = |Edge { u, v, weight }: &Edge| -> serde_json::Value {
                [json!(u), json!(v)].into_iter().chain(weight.as_deref().map(value_json)).collect()
            };
            edges.iter().map(line).collect()
        }
        other => other.to_string().into(),
    }
}

/// A spreadsheet would run text that starts like a formula; a leading quote keeps it text.
fn inert(text: String) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.split(' ').all(|word| word.parse::<i128>().is_ok());
    if is_formula { format!("'{text}") } else { text }
}

/// The text of each cell of one column. A value is formatted once, however many rows hold it.
struct Texts<'a, T> {
    column: &'a Column<T>,
    texts: Vec<String>,
}

impl<'a, T: Clone + Eq + Hash> Texts<'a, T> {
    fn new(column: &'a Column<T>, text: impl Fn(&'a T) -> String) -> Self {
        Self { column, texts: column.distinct().iter().map(text).collect() }
    }

    fn get(&self, row: usize) -> &str {
        &self.texts[self.column.index(row)]
    }
}

fn as_csv(table: &Table) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let fields = table.statement().format().fields().iter().map(|field| field.name());
    let results = ["outcome", if table.shows_grundy_values() { "grundy" } else { "answer" }];
    let names = fields.chain(results).chain(table.features(0).map(|(name, _)| name));
    writer.write_record(names.map(|name| inert(name.to_owned())))?;
    let value_texts = |column| Texts::new(column, |value: &Value| inert(value.to_string()));
    let values = Vec::from_iter(table.fields().iter().map(value_texts));
    let results = Texts::new(table.cells(), |cell| inert(table.text(cell).into()));
    for row in 0..table.rows().len() {
        let outcome = table.cells().get(row).outcome().map_or("", outcome_name);
        for text in values.iter().map(|texts| texts.get(row)).chain([outcome, results.get(row)]) {
            writer.write_field(text)?;
        }
        writer.write_record(table.features(row).map(|(_, value)| value.to_string()))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// The part of a row's JSON object that gives the result, such as `"outcome":"win","grundy":3`.
fn cell_members(cell: &Cell) -> String {
    let (name, value) = match cell {
        Cell::Answer(answer) => ("answer", json!(answer.text)),
        Cell::Grundy(Nimber::Pile(size)) => ("grundy", json!(size)),
        Cell::Grundy(Nimber::InstantWin | Nimber::InstantLoss) => ("grundy", json!(null)),
    };
    format!("\"outcome\":{},\"{name}\":{value}", json!(cell.outcome().map(outcome_name)))
}

/// Builds the JSON as a string, since a million rows as `serde_json::Value`s would take a gigabyte.
fn as_json(table: &Table) -> String {
    let fields = table.statement().format().fields().iter().zip(table.fields());
    let values = Vec::from_iter(fields.enumerate().map(|(nth, (field, column))| {
        let (comma, name) = (if nth == 0 { "" } else { "," }, json!(field.name()).to_string());
        Texts::new(column, |value| format!("{comma}{name}:{}", value_json(value)))
    }));
    let cells = Texts::new(table.cells(), cell_members);
    let game = json!(table.statement().name());
    let mut out = format!("{{\"game\":{game},\"oracle\":\"search\",\"rows\":[");
    for row in 0..table.rows().len() {
        out += if row == 0 { "{\"case\":{" } else { "},{\"case\":{" };
        out.extend(values.iter().map(|texts| texts.get(row)).chain(["},", cells.get(row)]));
        if table.features(row).next().is_some() {
            let member = |(name, value): (&str, _)| (name.to_owned(), integer_json(value));
            out += &format!(
                ",\"features\":{}",
                json!(Map::from_iter(table.features(row).map(member)))
            );
        }
    }
    out + &format!("}}],\"notes\":{}}}\n", json!(table.notes()))
}
