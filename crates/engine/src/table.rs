//! Tables of small cases, taken from search.

mod grid;
mod list;
mod parts;
mod ranges;
mod rows;
mod searching;
mod text;
mod twins;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use boyi_cases::{Case, Int, Value};
use boyi_game::Outcome;
use boyi_search::{Meter, Nimber};

use crate::failure::Failure;
use crate::problem::Problem;
use crate::statement::{Answer, Statement};
pub use rows::Column;
use rows::{Rows, coordinate};

/// The most cases in a table.
pub const MAX_CASES: usize = 1_000_000;

/// A field, and the least and greatest value to show of it.
pub type Range = (String, Int, Int);

/// What is known of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Answer(answer) => answer.text.hash(state),
            Self::Grundy(Nimber::Pile(size)) => size.hash(state),
            Self::Grundy(instant) => discriminant(instant).hash(state),
        }
    }
}

/// Solved cases. There is at least one.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    statement: &'a Statement,
    rows: Rows,
    /// The name of each value of a row, if they are all integers.
    coordinates: Option<Vec<String>>,
    /// Whether the rows are parts of a sum, and not cases.
    shows_parts: bool,
    /// Whether repeats are shown once: cases that are the same game, and runs of equal lines or
    /// cells.
    is_condensed: bool,
    feature_names: Vec<String>,
    /// For each row, the values of the rules' features (see
    /// [`Session::features`](crate::Session::features)). It is empty if the rules have none.
    features: Vec<Vec<Int>>,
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
        Self::empty(problem, false).filled(problem, ranges, grundy, meter)
    }

    /// As [`new`](Self::new), but shortened for a person to find a pattern in. Cases that are the
    /// same game share one row, and a run of equal lines is printed once. If the game is a sum,
    /// such as of piles, the Grundy values shown are those of a single part.
    pub fn condensed(
        problem: &'a dyn Problem,
        ranges: &[Range],
        grundy: bool,
        meter: &mut Meter,
    ) -> Result<Self, Failure> {
        Self::empty(problem, true).filled(problem, ranges, grundy, meter)
    }

    fn empty(problem: &'a dyn Problem, is_condensed: bool) -> Self {
        let statement = problem.statement();
        let names = statement.format().fields().iter().map(|field| field.name().to_owned());
        Self {
            statement,
            rows: Rows::new(),
            coordinates: (!statement.format().has_sequences()).then(|| names.collect()),
            shows_parts: false,
            is_condensed,
            feature_names: Vec::new(),
            features: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The game that it is a table of.
    pub fn statement(&self) -> &'a Statement {
        self.statement
    }

    /// Each case with its cell. If the rows are single parts of a sum, each "case" only holds the
    /// values that [`coordinates`](Self::coordinates) names.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (Case, &Cell)> {
        (0..self.rows.len()).map(|row| (self.rows.case(row), self.rows.cells.get(row)))
    }

    /// The cases of the [`rows`](Self::rows), a column for each value.
    pub fn fields(&self) -> &[Column<Value>] {
        &self.rows.fields
    }

    /// The cells of the [`rows`](Self::rows).
    pub fn cells(&self) -> &Column<Cell> {
        &self.rows.cells
    }

    /// The name of each value of a row, if they are all integers.
    pub fn coordinates(&self) -> Option<&[String]> {
        self.coordinates.as_deref()
    }

    /// The name and the value of each of the rules' features, for the row at `index`.
    pub fn features(&self, index: usize) -> impl Iterator<Item = (&str, Int)> {
        let values = self.features.get(index).into_iter().flatten().copied();
        self.feature_names.iter().map(String::as_str).zip(values)
    }

    /// How the table differs from what was asked.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What a cell says, in full: the answer on one line, or the Grundy value.
    pub fn text<'t>(&'t self, cell: &'t Cell) -> Cow<'t, str> {
        match cell {
            Cell::Answer(answer) => match self.statement.text(answer) {
                lines if lines.contains('\n') => lines.replace('\n', " / ").into(),
                line => line.into(),
            },
            Cell::Grundy(Nimber::Pile(size)) => size.to_string().into(),
            Cell::Grundy(Nimber::InstantWin) => "*".into(),
            Cell::Grundy(Nimber::InstantLoss) => "x".into(),
        }
    }

    /// Whether the cells are Grundy values.
    pub fn shows_grundy_values(&self) -> bool {
        matches!(self.cells().get(0), Cell::Grundy(_))
    }

    /// Whether the cells are best shown as wins, losses and draws.
    pub fn shows_outcomes(&self) -> bool {
        !self.statement.words().is_empty() && !self.shows_grundy_values()
    }

    /// What the cells are, in a few words.
    pub fn subject(&self) -> &'static str {
        match (self.shows_grundy_values(), self.shows_parts) {
            (true, true) => "Grundy values of one part p",
            (true, false) => "Grundy values",
            _ if self.shows_outcomes() => "outcomes",
            _ => "answers",
        }
    }

    /// The index of each [coordinate](Self::coordinates) that varies, with its values in ascending
    /// order. The coordinate with the most values comes first. If none varies, one is still given.
    pub fn axes(&self) -> Option<Vec<(usize, Vec<Int>)>> {
        let values = |field: usize| {
            let mut values = Vec::from_iter(self.fields()[field].distinct().iter().map(coordinate));
            values.sort_unstable();
            (field, values)
        };
        let mut axes = Vec::from_iter((0..self.coordinates()?.len()).map(values));
        axes.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
        axes.truncate(axes.iter().filter(|(_, values)| values.len() > 1).count().max(1));
        Some(axes)
    }
}
