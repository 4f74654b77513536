//! Draws outcomes or values as a grid of coloured cells, with one input field on each axis.

use boyi_cases::Int;
use boyi_engine::table::Table;
use boyi_game::Outcome;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{DARK, FONT, LIGHT, MIDDLE, label, number, outcome_label, picture, tick};

/// The length in pixels that the longer side of the grid aims for.
const SIDE: usize = 620;
const LARGEST_CELL: usize = 40;
/// The pixels added to the width and the height, for the axes and the title.
const MARGINS: (u32, u32) = (94, 110);
/// A cell at least this many pixels wide has its value written in it.
const NUMBERED_CELL: usize = 18;
const SHADES: usize = 8;

/// A field's index, and its values.
type Axis = (usize, Vec<Int>);

/// From a middle blue to a pale yellow as `share` goes from 0 to 1: ever lighter, and all far from `DARK`.
fn shade(share: f64) -> RGBColor {
    let mix = |from: f64, to: f64| (from + (to - from) * share) as u8;
    RGBColor(mix(96.0, 253.0), mix(140.0, 245.0), mix(200.0, 190.0))
}

/// What the colours of a map mean.
struct ColourKey {
    /// For each range of values that share a colour: the least value, and the colour.
    bands: Vec<(f64, RGBColor)>,
    legend: Vec<(RGBColor, bool, String)>,
}

impl ColourKey {
    fn new(table: &Table, numbers: &[Option<f64>]) -> Self {
        let mut key = Self { bands: Vec::new(), legend: Vec::new() };
        let mut add = |least: f64, colour: RGBColor, text: String| {
            key.bands.push((least, colour));
            key.legend.push((colour, false, text));
        };
        if table.shows_outcomes() {
            let outcomes = [
                (-1.0, DARK, Outcome::Loss),
                (0.0, MIDDLE, Outcome::Draw),
                (1.0, LIGHT, Outcome::Win),
            ];
            for (value, colour, outcome) in
                outcomes.into_iter().filter(|entry| entry.0 != 0.0 || numbers.contains(&Some(0.0)))
            {
                add(value, colour, outcome_label(table, outcome));
            }
            return key;
        }
        let (mut lo, hi) = numbers
            .iter()
            .flatten()
            .fold((f64::MAX, f64::MIN), |(lo, hi), &x| (lo.min(x), hi.max(x)));
        if table.shows_grundy_values() {
            add(0.0, DARK, "0: the player to move loses".to_owned());
            lo = 1.0;
        }
        let width = ((hi - lo + 1.0) / SHADES as f64).ceil().max(1.0);
        let starts: Vec<f64> =
            (0..SHADES).map(|band| lo + band as f64 * width).filter(|&start| start <= hi).collect();
        for (band, &start) in starts.iter().enumerate() {
            let end = hi.min(start + width - 1.0);
            let text = if end > start { format!("{start} to {end}") } else { start.to_string() };
            add(start, shade(band as f64 / (starts.len() - 1).max(1) as f64), text);
        }
        key.legend.extend(
            numbers.contains(&None).then(|| (WHITE, false, "*: a move wins at once".to_owned())),
        );
        key
    }

    fn colour(&self, number: Option<f64>) -> RGBColor {
        self.bands
            .iter()
            .rfind(|band| number.is_some_and(|number| number >= band.0))
            .map_or(WHITE, |band| band.1)
    }
}

/// The distance between neighbouring values, and how many cells the axis spans.
fn spacing(values: &[Int]) -> (f64, usize) {
    let step = values.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
    (step as f64, ((values[values.len() - 1] - values[0]) / step + 1) as usize)
}

pub(super) fn draw(
    table: &Table,
    names: &[String],
    [across, up]: [&Axis; 2],
    title: &str,
) -> anyhow::Result<String> {
    let cells = table.cells();
    let numbers = cells.distinct().iter().map(|cell| number(table, cell));
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    let key = ColourKey::new(table, &numbers);
    let ((step_x, columns), (step_y, lines)) = (spacing(&across.1), spacing(&up.1));
    let cell = (SIDE / columns.max(lines)).clamp(1, LARGEST_CELL);
    let side = |cells: usize| (cells * cell).clamp(120, 4 * SIDE) as u32;
    let size = (
        side(columns).max(300) + MARGINS.0,
        side(lines).max(26 * key.legend.len() as u32) + MARGINS.1,
    );
    let span = |values: &[Int], step: f64| {
        values[0] as f64 - step / 2.0..values[values.len() - 1] as f64 + step / 2.0
    };

    // Adjacent cells of one colour in a row are drawn as one rectangle. Each item of `runs` is
    // (first x, last x, y, colour).
    let colours = Vec::from_iter(numbers.iter().map(|&number| key.colour(number)));
    let points = || {
        let rows = table.rows().enumerate();
        rows.map(|(row, (case, _))| ((case.int(up.0), case.int(across.0)), cells.index(row)))
    };
    let mut placed = Vec::from_iter(points());
    placed.sort_unstable();
    let mut runs: Vec<(f64, f64, f64, RGBColor)> = Vec::new();
    for ((y, x), index) in placed {
        let (x, y, colour) = (x as f64, y as f64, colours[index]);
        match runs.last_mut() {
            Some(run) if (run.1 + step_x, run.2, run.3) == (x, y, colour) => run.1 = x,
            _ => runs.push((x, x, y, colour)),
        }
    }
    picture(size, title, &key.legend, |canvas| {
        let mut builder = ChartBuilder::on(canvas);
        builder.margin(12).x_label_area_size(46).y_label_area_size(70);
        let mut chart = builder.build_cartesian_2d(span(&across.1, step_x), span(&up.1, step_y))?;
        chart.draw_series(runs.iter().map(|&(from, to, y, colour)| {
            Rectangle::new(
                [(from - step_x / 2.0, y + step_y / 2.0), (to + step_x / 2.0, y - step_y / 2.0)],
                colour.filled(),
            )
        }))?;
        let name = |axis: &Axis| label(&names[axis.0], 40);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 15))
            .x_label_formatter(&tick)
            .y_label_formatter(&tick);
        mesh.x_desc(name(across)).y_desc(name(up)).draw()?;
        if table.shows_outcomes() || cell < NUMBERED_CELL {
            return Ok(());
        }
        chart.draw_series(points().filter_map(|((y, x), index)| {
            let text = table.text(&cells.distinct()[index]).into_owned();
            let ink = if colours[index] == DARK { &WHITE } else { &BLACK };
            let style = (FONT, 13).into_font().color(ink).pos(Pos::new(HPos::Center, VPos::Center));
            (text.len() * 8 <= cell).then(|| Text::new(text, (x as f64, y as f64), style))
        }))?;
        Ok(())
    })
}
