//! A table as text that a person can read in a diff: which layout it gets, and its legend.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use boyi_cases::Int;
use boyi_game::Outcome;
use boyi_search::Nimber;

use super::{Cell, Table};
use crate::statement::word_for;
use crate::wording::grouped;

/// The summary of the features has at most this many lines, and this many cells in each.
const MAX_FEATURE_LINES: usize = 40;
const MAX_FEATURE_CELLS: usize = 6;

/// Gives a cell's text its colour.
pub(super) type Paint<'a> = Option<&'a dyn Fn(&Cell, &str) -> String>;

pub(super) fn painted<'t>(paint: Paint, cell: &Cell, text: &'t str) -> Cow<'t, str> {
    paint.map_or(text.into(), |paint| paint(cell, text).into())
}

fn symbol(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => ".",
        Outcome::Loss => "L",
        Outcome::Draw => "D",
    }
}

pub(super) fn width_of(text: &str) -> usize {
    text.chars().count()
}

impl Table<'_> {
    /// The table as text, with each cell passed through `paint`.
    pub fn painted(&self, paint: &dyn Fn(&Cell, &str) -> String) -> String {
        let mut out = String::new();
        self.write(&mut out, Some(paint)).expect("writing to a String cannot fail");
        out
    }

    fn write(&self, out: &mut impl Write, paint: Paint) -> fmt::Result {
        match self.grid() {
            Some(grid) => {
                self.write_legend(out)?;
                grid.write(out, paint)?;
            }
            None => self.write_list(out, paint)?,
        }
        self.write_features(out)
    }

    /// What a cell says in a grid.
    pub(super) fn short_text<'t>(&'t self, cell: &'t Cell) -> Cow<'t, str> {
        match cell.outcome().filter(|_| self.shows_outcomes()) {
            Some(outcome) => symbol(outcome).into(),
            None => self.text(cell),
        }
    }

    pub(super) fn write_legend(&self, out: &mut impl Write) -> fmt::Result {
        let mut cells = self.cells().distinct().iter();
        write!(out, "{}, by search: ", self.statement.name())?;
        if !self.shows_outcomes() {
            out.write_str(self.subject())?;
            for (nimber, meaning) in [
                (Nimber::InstantWin, "* is a position with a move that wins at once"),
                (Nimber::InstantLoss, "x is a position at which the whole game is lost"),
            ] {
                if cells.clone().any(|cell| *cell == Cell::Grundy(nimber)) {
                    write!(out, "; {meaning}")?;
                }
            }
            return writeln!(out);
        }
        let mut meanings = vec![(Outcome::Win, "first player wins"), (Outcome::Loss, "loses")];
        if cells.any(|cell| cell.outcome() == Some(Outcome::Draw)) {
            meanings.push((Outcome::Draw, "draw"));
        }
        let entries = meanings.into_iter().map(|(outcome, meaning)| {
            let word = word_for(self.statement.words(), outcome).map_or("", String::as_str);
            format!("{} {meaning} ({word})", symbol(outcome))
        });
        writeln!(out, "{}", Vec::from_iter(entries).join("   "))
    }

    /// `name=value` for each feature of the row at `index`.
    pub(super) fn features_text(&self, index: usize) -> String {
        Vec::from_iter(self.features(index).map(|(name, value)| format!("{name}={value}")))
            .join(" ")
    }

    /// For each combination of the features' values, how often each cell occurs with it.
    fn write_features(&self, out: &mut impl Write) -> fmt::Result {
        /// The first row with some values, and how often each cell occurs with them.
        type Group<'a> = (usize, BTreeMap<Cow<'a, str>, u64>);
        let mut groups: BTreeMap<&[Int], Group> = BTreeMap::new();
        for (index, values) in self.features.iter().enumerate() {
            let group = groups.entry(values).or_insert((index, BTreeMap::new()));
            *group.1.entry(self.text(self.cells().get(index))).or_default() += 1;
        }
        if groups.is_empty() {
            return Ok(());
        }
        let mixed = groups.values().filter(|group| group.1.len() > 1).count();
        let all = grouped(groups.len() as u64);
        match mixed {
            0 => writeln!(out, "\nThe features decide every case here, by {all} combinations:")?,
            _ => writeln!(
                out,
                "\nThe features leave {} of their {all} combinations undecided:",
                grouped(mixed as u64)
            )?,
        }
        let shown = Vec::from_iter(groups.values().take(MAX_FEATURE_LINES));
        let labels = Vec::from_iter(shown.iter().map(|group| self.features_text(group.0)));
        let width = labels.iter().map(|label| width_of(label)).max().unwrap_or(0);
        for (label, (_, counts)) in labels.iter().zip(shown) {
            let cells = counts.iter().take(MAX_FEATURE_CELLS);
            let cells =
                Vec::from_iter(cells.map(|(text, &count)| format!("{text} ({})", grouped(count))));
            let more = if counts.len() > MAX_FEATURE_CELLS { ", ..." } else { "" };
            writeln!(out, "{label:width$}  ->  {}{more}", cells.join(", "))?;
        }
        if groups.len() > MAX_FEATURE_LINES { writeln!(out, "...") } else { Ok(()) }
    }
}

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write(f, None)
    }
}
