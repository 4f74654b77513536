//! A table as text that a person can read in a diff.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use boyi_cases::Int;
use boyi_game::Outcome;
use boyi_search::Nimber;

use super::{Cell, Table};
use crate::statement::word_for;
use crate::wording::{counted, grouped};

/// A table over one field is folded into lines of this many cells.
const FOLD: usize = 20;
/// Cells wider than this are listed, not laid out in a grid.
const WIDEST_CELL: usize = 8;

/// Gives a cell's text its colour.
type Paint<'a> = &'a dyn Fn(&Cell, &str) -> String;

fn symbol(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => ".",
        Outcome::Loss => "L",
        Outcome::Draw => "D",
    }
}

impl Table<'_> {
    /// The table as text, with each cell passed through `paint`.
    pub fn painted(&self, paint: &dyn Fn(&Cell, &str) -> String) -> String {
        let mut out = String::new();
        let fits =
            self.rows.iter().all(|(_, cell)| self.short_text(cell).chars().count() <= WIDEST_CELL);
        match self.axes() {
            Some(axes) if fits => self.write_grid(&mut out, &axes, paint),
            _ => self.write_list(&mut out, paint),
        }
        .expect("writing to a String cannot fail");
        out
    }

    fn short_text(&self, cell: &Cell) -> String {
        cell.outcome()
            .filter(|_| self.shows_outcomes())
            .map_or_else(|| self.text(cell), |outcome| symbol(outcome).to_owned())
    }

    fn write_legend(&self, out: &mut String) -> fmt::Result {
        let has = |wanted: &dyn Fn(&Cell) -> bool| self.rows.iter().any(|(_, cell)| wanted(cell));
        write!(out, "{}, by search: ", self.statement.name())?;
        if self.shows_outcomes() {
            let meanings = [
                (Outcome::Win, "first player wins"),
                (Outcome::Loss, "loses"),
                (Outcome::Draw, "draw"),
            ];
            let shown = meanings.iter().filter(|(outcome, _)| {
                *outcome != Outcome::Draw || has(&|cell| cell.outcome() == Some(*outcome))
            });
            let entries = shown.map(|&(outcome, meaning)| {
                format!(
                    "{} {meaning} ({})",
                    symbol(outcome),
                    word_for(self.statement.words(), outcome).map_or("", String::as_str)
                )
            });
            writeln!(out, "{}", entries.collect::<Vec<_>>().join("   "))
        } else if has(&|cell| *cell == Cell::Grundy(Nimber::InstantWin)) {
            writeln!(out, "Grundy values; * is a position with a move that wins at once")
        } else {
            writeln!(
                out,
                "{}",
                if has(&|cell| matches!(cell, Cell::Grundy(_))) {
                    "Grundy values"
                } else {
                    "answers"
                }
            )
        }
    }

    fn write_grid(
        &self,
        out: &mut String,
        axes: &[(usize, Vec<Int>)],
        paint: Paint,
    ) -> fmt::Result {
        let fields = self.statement.format().fields();
        let (across, values) = (axes[0].0, &axes[0].1);
        let folded = axes.len() == 1 && values.len() > FOLD;
        let step = values.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
        let others: Vec<usize> = (0..fields.len()).filter(|&field| field != across).collect();

        // Each line of the grid, by the values that label it.
        let mut lines: BTreeMap<Vec<Int>, BTreeMap<Int, &Cell>> = BTreeMap::new();
        for (case, cell) in &self.rows {
            let mut label: Vec<Int> = others.iter().map(|&field| case.int(field)).collect();
            let mut column = case.int(across);
            if folded {
                column = (column - values[0].rem_euclid(step)).rem_euclid(FOLD as Int * step);
                label.push(case.int(across) - column);
            }
            lines.entry(label).or_default().insert(column, cell);
        }
        let names: Vec<&str> = others
            .iter()
            .chain(folded.then_some(&across))
            .map(|&field| fields[field].name())
            .collect();
        let widths: Vec<usize> = (0..names.len())
            .map(|i| lines.keys().map(|label| label[i].to_string().len()).max().unwrap_or(0))
            .collect();
        let label = |values: &[Int]| {
            let parts = names
                .iter()
                .zip(values)
                .zip(&widths)
                .map(|((name, value), width)| format!("{name}={value:<width$} "));
            parts.collect::<String>()
        };
        let columns: Vec<Int> =
            if folded { (0..FOLD as Int).map(|i| i * step).collect() } else { values.clone() };
        let corner = if folded { "+" } else { fields[across].name() };
        let margin = lines
            .keys()
            .map(|values| label(values).chars().count())
            .max()
            .unwrap_or(0)
            .max(corner.len() + 1);
        let width = self
            .rows
            .iter()
            .map(|(_, cell)| self.short_text(cell).chars().count())
            .max()
            .unwrap_or(1);

        self.write_legend(out)?;
        // Headings wider than the cells are written downwards.
        let headings: Vec<String> = columns.iter().map(Int::to_string).collect();
        let depth = headings.iter().map(|heading| heading.len().div_ceil(width)).max().unwrap_or(1);
        let (depth, width) = if folded || (width > 1 && depth > 1) {
            (1, width.max(headings.iter().map(String::len).max().unwrap_or(1)))
        } else {
            (depth, width)
        };
        for level in 0..depth {
            let mut line =
                format!("{:>1$}", if level + 1 == depth { corner } else { "" }, margin - 1) + " ";
            for heading in &headings {
                write!(
                    line,
                    " {}",
                    &format!("{heading:>0$}", depth * width)[level * width..][..width]
                )?;
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        for (values, cells) in &lines {
            let mut line = format!("{:margin$}", label(values));
            for column in &columns {
                let text = cells.get(column).map_or(String::new(), |cell| self.short_text(cell));
                let padded = format!(" {text:>width$}");
                line.push_str(
                    &cells.get(column).map_or(padded.clone(), |cell| paint(cell, &padded)),
                );
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    /// The losing cases if the answers are words, and else every case with its cell.
    fn write_list(&self, out: &mut String, paint: Paint) -> fmt::Result {
        let format = self.statement.format();
        if !self.shows_outcomes() {
            self.write_legend(out)?;
            return self.rows.iter().try_for_each(|(case, cell)| {
                writeln!(out, "{}  ->  {}", format.inline(case), paint(cell, &self.text(cell)))
            });
        }
        let count =
            |outcome| self.rows.iter().filter(|(_, cell)| cell.outcome() == Some(outcome)).count();
        write!(
            out,
            "{}, by search: of {}, the first player wins {}",
            self.statement.name(),
            counted(self.rows.len() as u64, "case"),
            grouped(count(Outcome::Win) as u64)
        )?;
        if count(Outcome::Draw) > 0 {
            write!(out, ", draws {}", grouped(count(Outcome::Draw) as u64))?;
        }
        writeln!(
            out,
            " and loses {}{}",
            grouped(count(Outcome::Loss) as u64),
            if count(Outcome::Loss) > 0 { ":" } else { "" }
        )?;
        let mut losing = self.rows.iter().filter(|(_, cell)| cell.outcome() == Some(Outcome::Loss));
        losing.try_for_each(|(case, cell)| writeln!(out, "{}", paint(cell, &format.inline(case))))
    }
}

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.painted(&|_, text| text.to_owned()))
    }
}
