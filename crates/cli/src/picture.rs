//! Draws tables as SVG pictures. Marks that differ in colour also differ in lightness or shape, so
//! that a colour-blind reader can tell them apart.

mod map;
mod plot;

use anyhow::{Context, bail};
use boyi_engine::table::{Cell, Range, Table};
use boyi_game::Outcome;
use boyi_search::Nimber;
use plotters::coord::Shift;
use plotters::prelude::*;

pub(crate) use plot::Plot;

const DARK: RGBColor = RGBColor(16, 32, 84);
const MIDDLE: RGBColor = RGBColor(222, 140, 40);
const LIGHT: RGBColor = RGBColor(234, 238, 244);
const FONT: &str = "sans-serif";
const LEGEND_WIDTH: u32 = 250;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// `text` without the characters that XML forbids, cut to `most` characters.
fn label(text: &str, most: usize) -> String {
    let is_allowed = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    boyi_engine::cut(&String::from_iter(text.chars().filter(is_allowed)), most)
}

/// A tick's label; only whole numbers get one.
fn tick(value: &f64) -> String {
    if value.fract() == 0.0 { format!("{:.0}", value + 0.0) } else { String::new() }
}

/// A picture with a title, a chart drawn by `chart`, and a legend of round or square swatches.
fn picture(
    size: (u32, u32),
    title: &str,
    legend: &[(RGBColor, bool, String)],
    chart: impl FnOnce(&Canvas) -> anyhow::Result<()>,
) -> anyhow::Result<String> {
    let mut svg = String::new();
    {
        let canvas =
            SVGBackend::with_string(&mut svg, (size.0 + LEGEND_WIDTH, size.1)).into_drawing_area();
        canvas.fill(&WHITE)?;
        canvas.draw(&Text::new(label(title, 80), (16, 12), (FONT, 22)))?;
        let (left, right) = canvas.margin(40, 0, 0, 0).split_horizontally(size.0);
        chart(&left)?;
        for (y, (colour, is_round, text)) in (14..).step_by(26).zip(legend) {
            if *is_round {
                right.draw(&Circle::new((16, y + 8), 4, colour.filled()))?;
            } else {
                right.draw(&Rectangle::new([(8, y), (24, y + 16)], colour.filled()))?;
                right.draw(&Rectangle::new([(8, y), (24, y + 16)], BLACK))?;
            }
            right.draw(&Text::new(label(text, 28), (32, y + 2), (FONT, 16)))?;
        }
        canvas.present()?;
    }
    Ok(svg)
}

/// The number to draw for a cell: its value, or -1, 0 or 1 for a loss, draw or win. `None` for a
/// position that has no Grundy value because a move wins at once.
fn number(table: &Table, cell: &Cell) -> anyhow::Result<Option<f64>> {
    Ok(match (cell, cell.outcome()) {
        (Cell::Grundy(Nimber::InstantWin | Nimber::InstantLoss), _) => None,
        (_, Some(outcome)) if table.shows_outcomes() => Some(f64::from(outcome as u8) - 1.0),
        _ => {
            let text = table.text(cell);
            let number = text.parse::<i128>().ok().with_context(|| {
                format!("a picture needs outcomes or numbers, not `{}`", label(&text, 40))
            })?;
            Some(number as f64)
        }
    })
}

fn outcome_label(table: &Table, outcome: Outcome) -> String {
    let meaning = match outcome {
        Outcome::Win => "first wins",
        Outcome::Loss => "first loses",
        Outcome::Draw => "draw",
    };
    boyi_engine::word_for(table.statement().words(), outcome)
        .map_or(meaning.to_owned(), |word| format!("{meaning} ({word})"))
}

/// A plot over one field, or a map over two. The first field in `ranges` runs across.
pub(crate) fn of_table(table: &Table, ranges: &[Range]) -> anyhow::Result<String> {
    let (names, mut axes) = table.coordinates().zip(table.axes()).context(
        "a picture needs a game whose fields are all integers, or --grundy for a sum of parts; \
         this one has a list or a word",
    )?;
    axes.sort_by_key(|&(field, _)| {
        (ranges.iter().position(|range| range.0 == names[field]).unwrap_or(usize::MAX), field)
    });
    let fixed = (0..names.len()).filter(|&field| axes.iter().all(|axis| axis.0 != field));
    let fixed: String =
        fixed.map(|field| format!(", {}={}", names[field], table.fields()[field].get(0))).collect();
    let title = format!("{}{fixed}: {}", table.statement().name(), table.subject());
    match &axes[..] {
        [(field, _)] => plot::of_table(table, *field, &names[*field], &title),
        [across, up] => map::draw(table, names, [across, up], &title),
        _ => {
            let (field, values) = &axes[0];
            bail!(
                "a picture shows one or two fields, but {} vary; fix the others, as in {}={}",
                axes.len(),
                names[*field],
                values[0]
            )
        }
    }
}
