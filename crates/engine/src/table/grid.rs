//! A table over integers as a grid: one field runs across, and the others label the lines.

use std::borrow::Cow;
use std::fmt::{self, Write};

use boyi_cases::Int;
use hashbrown::HashMap;

use super::Table;
use super::rows::{Rows, coordinate};
use super::text::{Paint, painted, width_of};

/// A table over one field is wrapped into lines of this many cells.
const LINE_CELLS: usize = 20;
/// Cells wider than this are listed, not laid out in a grid.
const WIDEST_CELL: usize = 8;
/// A table over one field is shown as one line for each run of equal cells, such as `n=5..40`, if
/// the runs are this long on average.
const LEAST_MEAN_RUN: usize = 8;
/// A run of at least this many equal lines is shown as one line.
const LEAST_EQUAL_LINES: usize = 4;

/// One or more lines with the same cells.
struct Line {
    /// The value of each labelling field in the first of the lines.
    label: Vec<Int>,
    /// Where the run ends: for lines labelled `k=3..7`, `label` ends in 3 and this is 7.
    last: Int,
    /// Each column's cell, as an index into the distinct cells.
    cells: Vec<Option<u32>>,
}

pub(super) struct Grid<'t> {
    rows: &'t Rows,
    /// The text of each distinct cell.
    texts: Vec<Cow<'t, str>>,
    /// The names of the fields that label the lines.
    names: Vec<&'t str>,
    /// The text in the top left corner, and the heading of each column. It is `None` if each line
    /// is one run of equal cells.
    headings: Option<(&'t str, Vec<Int>)>,
    is_wrapped: bool,
    lines: Vec<Line>,
}

impl Table<'_> {
    /// Its grid, if its values are integers and its cells are narrow or come in long runs.
    pub(super) fn grid(&self) -> Option<Grid<'_>> {
        let (names, axes) = (self.coordinates()?, self.axes()?);
        let (across, values) = (axes[0].0, &axes[0].1);
        let others = Vec::from_iter((0..names.len()).filter(|&field| field != across));
        let mut grid = Grid {
            rows: &self.rows,
            texts: self.cells().distinct().iter().map(|cell| self.short_text(cell)).collect(),
            names: others.iter().map(|&field| names[field].as_str()).collect(),
            headings: None,
            is_wrapped: axes.len() == 1 && values.len() > LINE_CELLS,
            lines: Vec::new(),
        };
        if grid.is_wrapped {
            grid.names.push(&names[across]);
        }
        if grid.is_wrapped && self.is_condensed {
            grid.place(&[&others[..], &[across]].concat(), 1, |_, _| 0);
            grid.fold_lines(1);
            if grid.lines.len() * LEAST_MEAN_RUN <= values.len() {
                return Some(grid);
            }
        }
        if grid.texts.iter().any(|text| width_of(text) > WIDEST_CELL) {
            return None;
        }
        if grid.is_wrapped {
            let mut gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
            let step = gaps.try_fold(0, boyi_term::gcd).unwrap_or(1);
            let (first, length) = (values[0].rem_euclid(step), LINE_CELLS as Int * step);
            grid.place(&[&others[..], &[across]].concat(), LINE_CELLS, |_, label| {
                let offset = (label[others.len()] - first).rem_euclid(length);
                label[others.len()] -= offset;
                (offset / step) as usize
            });
            grid.headings = Some(("+", (0..LINE_CELLS as Int).map(|nth| nth * step).collect()));
        } else {
            let field = &self.fields()[across];
            let place = |value| values.partition_point(|&other| other < coordinate(value));
            let places = Vec::from_iter(field.distinct().iter().map(place));
            grid.place(&others, values.len(), |row, _| places[field.index(row)]);
            grid.headings = Some((&names[across], values.clone()));
            if self.is_condensed {
                grid.fold_lines(LEAST_EQUAL_LINES);
            }
        }
        Some(grid)
    }
}

impl Grid<'_> {
    /// Makes the lines, each of `width` cells and labelled by the values of `fields`. `column` gives
    /// the place of a row in its line, and may change its label.
    fn place(
        &mut self,
        fields: &[usize],
        width: usize,
        column: impl Fn(usize, &mut [Int]) -> usize,
    ) {
        let (mut lines, mut label) = (HashMap::<Vec<Int>, Vec<_>>::new(), Vec::new());
        for row in 0..self.rows.len() {
            label.clear();
            label.extend(fields.iter().map(|&field| coordinate(self.rows.fields[field].get(row))));
            let column = column(row, &mut label);
            let cells = match lines.get_mut(&label) {
                Some(cells) => cells,
                None => lines.entry(label.clone()).or_insert(vec![None; width]),
            };
            cells[column] = Some(self.rows.cells.index(row) as u32);
        }
        let line = |(label, cells): (Vec<Int>, _)| Line {
            last: *label.last().unwrap_or(&0),
            label,
            cells,
        };
        self.lines = lines.into_iter().map(line).collect();
        self.lines.sort_unstable_by(|a, b| a.label.cmp(&b.label));
    }

    /// Joins each run of at least `least` lines that differ only in the last value of their label.
    fn fold_lines(&mut self, least: usize) {
        let text = |cell: &Option<u32>| cell.map(|cell| &self.texts[cell as usize]);
        let are_alike = |a: &Line, b: &Line| {
            let fixed = a.label.len().saturating_sub(1);
            a.label[..fixed] == b.label[..fixed]
                && a.cells.iter().map(text).eq(b.cells.iter().map(text))
        };
        let lengths = Vec::from_iter(self.lines.chunk_by(are_alike).map(<[Line]>::len));
        let mut lines = std::mem::take(&mut self.lines).into_iter();
        for length in lengths {
            let mut run = Vec::from_iter(lines.by_ref().take(length));
            if length >= least {
                run[0].last = run[length - 1].last;
                run.truncate(1);
            }
            self.lines.append(&mut run);
        }
    }

    /// The text before each line, all equally wide.
    fn labels(&self) -> Vec<String> {
        let mut labels = vec![String::new(); self.lines.len()];
        for (place, name) in self.names.iter().enumerate() {
            let values = Vec::from_iter(self.lines.iter().map(|line| match line.label[place] {
                first if place + 1 == self.names.len() && first != line.last => {
                    format!("{first}..{}", line.last)
                }
                value => value.to_string(),
            }));
            let width = values.iter().map(String::len).max().unwrap_or(0);
            for (label, value) in labels.iter_mut().zip(values) {
                *label += &format!("{name}={value:<width$} ");
            }
        }
        labels
    }

    pub(super) fn write(&self, out: &mut impl Write, paint: Paint) -> fmt::Result {
        let labels = self.labels();
        let mut margin = width_of(&labels[0]);
        let mut width = self.texts.iter().map(|text| width_of(text)).max().unwrap_or(0).max(1);
        if let Some((corner, columns)) = &self.headings {
            margin = margin.max(width_of(corner) + 1);
            let headings = Vec::from_iter(columns.iter().map(Int::to_string));
            let widest = headings.iter().map(String::len).max().unwrap_or(1);
            // Over cells of one character, the digits of a heading are written downwards.
            let depth = if width == 1 && !self.is_wrapped { widest } else { 1 };
            width = width.max(widest / depth);
            for level in 0..depth {
                let corner = if level + 1 == depth { corner } else { "" };
                let mut line = format!("{corner:>0$} ", margin - 1);
                for heading in &headings {
                    let padded = format!("{heading:>0$}", depth * width);
                    write!(line, " {}", &padded[level * width..][..width])?;
                }
                writeln!(out, "{}", line.trim_end())?;
            }
        }
        let padded = |text: &str| format!(" {text:>width$}");
        let cells = self.rows.cells.distinct().iter().zip(&self.texts);
        let shown = cells.map(|(cell, text)| painted(paint, cell, &padded(text)).into_owned());
        let (shown, blank) = (Vec::from_iter(shown), padded(""));
        for (label, own) in labels.iter().zip(&self.lines) {
            let mut line = format!("{label:margin$}");
            for cell in &own.cells {
                line += cell.map_or(&blank, |cell| &shown[cell as usize]);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
