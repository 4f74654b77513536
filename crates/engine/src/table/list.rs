//! A table as a list of cases: one a line, or side by side where a case holds a grid.

use std::fmt::{self, Write};

use boyi_cases::{Field, Format, Kind, Tests};
use boyi_game::Outcome;

use super::Table;
use super::text::{Paint, painted, width_of};
use crate::wording::{counted, grouped};

/// Grids stand side by side up to this width, with so many spaces between them.
const PAGE_WIDTH: usize = 100;
const GAP: usize = 3;

fn is_grid(field: &Field) -> bool {
    match field.kind() {
        Kind::Grid { .. } => true,
        Kind::Rows { fields, .. } => {
            matches!(&fields[..], [row] if matches!(row.kind(), Kind::Str { .. } | Kind::Ints { .. }))
        }
        _ => false,
    }
}

impl Table<'_> {
    /// Writes the table as a list. If the answers are wins and losses, it lists only the lost
    /// cases, or the drawn ones if none is lost. Otherwise it lists every case with its cell.
    pub(super) fn write_list(&self, out: &mut impl Write, paint: Paint) -> fmt::Result {
        let mut shown = Vec::from_iter(0..self.rows.len());
        if self.shows_outcomes() {
            let listed = self.write_tally(out)?;
            shown.retain(|&row| self.cells().get(row).outcome() == Some(listed));
        } else {
            self.write_legend(out)?;
        }
        let format = self.statement.format();
        if self.is_condensed && format.fields().iter().any(is_grid) {
            let single = format.clone().with_tests(Tests::Single).map_err(|_| fmt::Error)?;
            return self.write_side_by_side(out, &single, &shown, paint);
        }
        for row in shown {
            let (case, cell) = (&self.rows.case(row), self.cells().get(row));
            let mut line = match self.shows_outcomes() {
                true => painted(paint, cell, &format.inline(case)).into_owned(),
                false => format!(
                    "{}  ->  {}",
                    format.inline(case),
                    painted(paint, cell, &self.text(cell))
                ),
            };
            if !self.features.is_empty() {
                write!(line, "   {}", self.features_text(row))?;
            }
            writeln!(out, "{line}")?;
        }
        Ok(())
    }

    /// Writes how many cases have each outcome, and returns the outcome whose cases are to be
    /// listed.
    fn write_tally(&self, out: &mut impl Write) -> Result<Outcome, fmt::Error> {
        let [wins, draws, losses] = [Outcome::Win, Outcome::Draw, Outcome::Loss].map(|outcome| {
            (0..self.rows.len())
                .filter(|&row| self.cells().get(row).outcome() == Some(outcome))
                .count() as u64
        });
        let (name, cases) = (self.statement.name(), counted(self.rows.len() as u64, "case"));
        write!(out, "{name}, by search: of {cases}, the first player wins {}", grouped(wins))?;
        if draws > 0 {
            write!(out, ", draws {}", grouped(draws))?;
        }
        let (ending, listed) = match (losses, draws) {
            (0, 0) => ("", Outcome::Loss),
            (0, _) => ("; the draws:", Outcome::Draw),
            _ => (":", Outcome::Loss),
        };
        writeln!(out, " and loses {}{ending}", grouped(losses))?;
        Ok(listed)
    }

    /// Writes the cases of the rows `shown` side by side, each laid out as in an input of `format`.
    fn write_side_by_side(
        &self,
        out: &mut impl Write,
        format: &Format,
        shown: &[usize],
        paint: Paint,
    ) -> fmt::Result {
        // The lines of the blocks that stand side by side, and how wide those are together.
        let (mut band, mut used): (Vec<String>, usize) = (Vec::new(), 0);
        let mut flush = |band: &mut Vec<String>| {
            writeln!(out)?;
            band.drain(..).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
        };
        for &row in shown {
            let (case, cell) = (&self.rows.case(row), self.cells().get(row));
            let text = format.print(std::slice::from_ref(case));
            let mut block = Vec::from_iter(text.lines().map(str::to_owned));
            block.extend(self.features(row).map(|(name, value)| format!("{name}={value}")));
            if !self.shows_outcomes() {
                block.push(format!("-> {}", self.text(cell)));
            }
            let width = block.iter().map(|line| width_of(line)).max().unwrap_or(0);
            if used > 0 && used + width > PAGE_WIDTH {
                flush(&mut band)?;
                used = 0;
            }
            band.resize(band.len().max(block.len()), " ".repeat(used));
            for (place, line) in band.iter_mut().enumerate() {
                let own = block.get(place).map_or("", String::as_str);
                *line += &painted(paint.filter(|_| !own.is_empty()), cell, own);
                *line += &" ".repeat(width + GAP - width_of(own));
            }
            used += width + GAP;
        }
        if used > 0 { flush(&mut band) } else { Ok(()) }
    }
}
