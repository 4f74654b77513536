//! Tables of small cases, taken from search.

mod text;

use std::collections::BTreeSet;

use boyi_cases::{Case, Format, Int, Kind};
use boyi_game::Outcome;
use boyi_search::{Meter, Nimber};

use crate::failure::Failure;
use crate::problem::Problem;
use crate::statement::{Answer, Statement};
use crate::wording::grouped;

/// The most cases in a table.
pub const MAX_CASES: usize = 1_000_000;
/// The cases looked through, for a format with sequences, when no range is given.
const LISTED_CASES: usize = 300;
/// How far an integer field runs unless told otherwise, by the number of fields.
const SPANS: [Int; 4] = [99, 30, 7, 3];

/// A field, and the least and greatest value to show of it.
pub type Range = (String, Int, Int);

/// What is known of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// The answer.
    Answer(Answer),
    /// The Grundy value.
    Grundy(Nimber),
}

impl Cell {
    /// The outcome for the first player, where it is known.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Answer(answer) => answer.outcome,
            Self::Grundy(nimber) => Some(nimber.outcome()),
        }
    }
}

/// Solved cases.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    statement: &'a Statement,
    rows: Vec<(Case, Cell)>,
    notes: Vec<String>,
}

impl<'a> Table<'a> {
    /// Searches every case in `ranges`, for its answer or its Grundy value. A field with no range gets a
    /// small one.
    pub fn new(
        problem: &'a dyn Problem,
        ranges: &[Range],
        grundy: bool,
        meter: &mut Meter,
    ) -> Result<Self, Failure> {
        let statement = problem.statement();
        let mut table = Self { statement, rows: Vec::new(), notes: Vec::new() };
        let format = table.narrow(problem, ranges)?;
        let mut cases: Vec<Case> = Vec::new();
        if format.has_sequences() && problem.usual_table().is_none() {
            // The fields left open may run far, so the order is from small to large, and is cut off.
            let most = if ranges.is_empty() { LISTED_CASES } else { MAX_CASES / 50 };
            let mut bands = format.bands();
            let mut is_complete = false;
            while cases.len() < most
                && let Some(band) = bands.next()
            {
                is_complete = band.is_last && cases.len() + band.cases.len() <= most;
                cases.extend(band.cases.into_iter().map(|(_, case)| case));
            }
            cases.truncate(most);
            if !is_complete {
                table.notes.push(format!("These are from the {} smallest cases. Give a range for each field to choose others.", grouped(cases.len() as u64)));
            }
        } else {
            let mut values = 0;
            for case in format.every_case() {
                values += case.size().values();
                cases.push(case);
                if cases.len() > MAX_CASES || values > 20 * MAX_CASES {
                    return Err(Failure::Broken(format!(
                        "a table holds at most {} cases; narrow the ranges",
                        grouped(MAX_CASES as u64)
                    )));
                }
            }
        }
        let mut session = problem.open()?;
        for case in cases {
            if session.is_valid(&case, meter)? {
                let cell = if grundy {
                    Cell::Grundy(session.grundy(&case, meter).map_err(|failure| match failure {
                        Failure::Unavailable(why) => {
                            Failure::Unavailable(format!("no Grundy values: {why}"))
                        }
                        other => other,
                    })?)
                } else {
                    Cell::Answer(session.search(&case, meter)?)
                };
                table.rows.push((case, cell));
            }
        }
        if table.rows.is_empty() {
            return Err(Failure::Broken("no legal case lies in these ranges".to_owned()));
        }
        if format.has_sequences() {
            table.rows.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Ok(table)
    }

    fn narrow(&mut self, problem: &dyn Problem, ranges: &[Range]) -> Result<Format, Failure> {
        let mut format = self.statement.format().clone();
        let narrowed = |format: &Format, name: &str, lo, hi| {
            format.narrowed(name, lo..=hi).map_err(|error| Failure::Broken(error.to_string()))
        };
        for (index, (name, lo, hi)) in ranges.iter().enumerate() {
            if ranges[..index].iter().any(|earlier| earlier.0 == *name) {
                return Err(Failure::Broken(format!("{name} is given two ranges")));
            }
            format = narrowed(&format, name, *lo, *hi)?;
            let field = format.fields().iter().find(|field| field.name() == name);
            if let Some(
                Kind::Int { lo: least, hi: most, .. } | Kind::Ints { lo: least, hi: most, .. },
            ) = field.map(|field| field.kind())
            {
                let limits = format!("{least} <= {name} <= {most}");
                let (least, most) =
                    (least.constant().unwrap_or(*lo), most.constant().unwrap_or(*hi));
                if *hi < least || *lo > most {
                    return Err(Failure::Broken(format!(
                        "{name}={lo}..{hi} is out of range: {limits}"
                    )));
                }
                self.notes.extend(
                    (*lo < least || *hi > most)
                        .then(|| format!("Only legal cases are shown: {limits}.")),
                );
            }
        }
        let is_open = |name: &str| ranges.iter().all(|range| range.0 != name);
        if let Some(usual) = problem.usual_table() {
            for &(name, lo, hi) in usual.iter().filter(|range| is_open(range.0)) {
                format = narrowed(&format, name, lo, hi)?;
            }
        } else if !format.has_sequences() {
            let span = SPANS[format.fields().len().min(SPANS.len()) - 1];
            let least = format.bands().flat_map(|band| band.cases).next();
            for (index, field) in self
                .statement
                .format()
                .fields()
                .iter()
                .enumerate()
                .filter(|(_, field)| is_open(field.name()))
            {
                let origin = least.as_ref().map_or(0, |(_, case)| case.int(index));
                format = narrowed(&format, field.name(), origin - span, origin + span)?;
            }
        }
        Ok(format)
    }

    /// The game that it is a table of.
    pub fn statement(&self) -> &'a Statement {
        self.statement
    }

    /// Each case with its cell.
    pub fn rows(&self) -> &[(Case, Cell)] {
        &self.rows
    }

    /// How the table differs from what was asked.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What a cell says, in full: the answer on one line, or the Grundy value.
    pub fn text(&self, cell: &Cell) -> String {
        match cell {
            Cell::Answer(answer) => self.statement.text(answer).replace('\n', " / "),
            Cell::Grundy(Nimber::Pile(size)) => size.to_string(),
            Cell::Grundy(Nimber::InstantWin) => "*".to_owned(),
        }
    }

    /// Whether the cells are best shown as wins, losses and draws.
    pub fn shows_outcomes(&self) -> bool {
        !self.statement.words().is_empty() && matches!(self.rows[0].1, Cell::Answer(_))
    }

    /// The fields that vary, by index, with their values: the one with the most first. `None` if the
    /// format has sequences.
    pub fn axes(&self) -> Option<Vec<(usize, Vec<Int>)>> {
        let format = Some(self.statement.format()).filter(|format| !format.has_sequences())?;
        let values = |field| {
            self.rows
                .iter()
                .map(|(case, _)| case.int(field))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        let mut axes: Vec<(usize, Vec<Int>)> =
            (0..format.fields().len()).map(|field| (field, values(field))).collect();
        axes.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
        axes.truncate(axes.iter().filter(|(_, values)| values.len() > 1).count().max(1));
        Some(axes)
    }
}
