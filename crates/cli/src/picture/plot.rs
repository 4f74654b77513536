//! Draws outcomes or values as a scatter plot, with one input field on the x axis.

use std::collections::BTreeMap;

use boyi_engine::table::Table;
use boyi_game::Outcome;
use plotters::prelude::*;

use super::{DARK, FONT, MIDDLE, label, number, outcome_label, picture, tick};

const SIZE: (u32, u32) = (960, 480);
/// Points that fall in one cell of this grid are drawn once, which bounds the size of the file.
const GRID: (f64, f64) = (400.0, 160.0);

pub(crate) struct Plot {
    title: String,
    across: String,
    up: &'static str,
    /// The legend's text for the points that are marked as losses, and for all other points.
    legend: [String; 2],
    /// Whether the y axis labels -1, 0 and 1 as "loss", "draw" and "win".
    names_heights: bool,
}

impl Plot {
    pub(crate) fn of_grundy_values(title: &str, across: &str) -> Self {
        let legend =
            ["0: the player to move loses".to_owned(), "the player to move wins".to_owned()];
        Self {
            title: title.to_owned(),
            across: across.to_owned(),
            up: "Grundy value",
            legend,
            names_heights: false,
        }
    }

    /// `points` are x, y and whether to mark the point as a loss.
    pub(crate) fn draw(
        &self,
        points: impl Iterator<Item = (f64, f64, bool)> + Clone,
    ) -> anyhow::Result<String> {
        let extent = |values: &mut dyn Iterator<Item = f64>| {
            values.fold((f64::MAX, f64::MIN), |(lo, hi), x| (lo.min(x), hi.max(x)))
        };
        let pad = |(lo, hi): (f64, f64), share: f64| {
            if lo > hi {
                0.0..1.0
            } else {
                lo - ((hi - lo) * share).max(0.5)..hi + ((hi - lo) * share).max(0.5)
            }
        };
        let across = pad(extent(&mut points.clone().map(|point| point.0)), 0.01);
        let up = pad(extent(&mut points.clone().map(|point| point.1)), 0.03);
        let mut shown = BTreeMap::new();
        for (x, y, is_loss) in points {
            let cell = |value: f64, range: &std::ops::Range<f64>, cells: f64| {
                ((value - range.start) / (range.end - range.start) * cells) as u32
            };
            shown
                .entry((is_loss, cell(x, &across, GRID.0), cell(y, &up, GRID.1)))
                .or_insert((x, y));
        }
        let radius = if shown.len() > 1500 { 1 } else { 3 };
        let mut legend =
            vec![(DARK, false, self.legend[0].clone()), (MIDDLE, true, self.legend[1].clone())];
        legend.retain(|entry| !entry.2.is_empty());
        picture(SIZE, &self.title, &legend, |canvas| {
            let mut chart = ChartBuilder::on(canvas)
                .margin(12)
                .x_label_area_size(46)
                .y_label_area_size(70)
                .build_cartesian_2d(across, up)?;
            let height = |y: &f64| match (self.names_heights, tick(y).as_str()) {
                (true, "-1") => "loss".to_owned(),
                (true, "0") => "draw".to_owned(),
                (true, "1") => "win".to_owned(),
                _ => tick(y),
            };
            let mut mesh = chart.configure_mesh();
            mesh.max_light_lines(0)
                .bold_line_style(BLACK.mix(0.1))
                .label_style((FONT, 15))
                .x_label_formatter(&tick)
                .y_label_formatter(&height);
            mesh.x_desc(label(&self.across, 40)).y_desc(self.up).draw()?;
            let of_kind = |wanted: bool| {
                shown.iter().filter(move |(key, _)| key.0 == wanted).map(|(_, point)| *point)
            };
            chart.draw_series(
                of_kind(false).map(|point| Circle::new(point, radius, MIDDLE.filled())),
            )?;
            let half = radius + 1;
            chart.draw_series(of_kind(true).map(|point| {
                EmptyElement::at(point)
                    + Rectangle::new([(-half, -half), (half, half)], DARK.filled())
            }))?;
            Ok(())
        })
    }
}

pub(super) fn of_table(
    table: &Table,
    field: usize,
    name: &str,
    title: &str,
) -> anyhow::Result<String> {
    let mut plot = Plot::of_grundy_values(title, name);
    let is_grundy = table.shows_grundy_values();
    if table.shows_outcomes() {
        let draws =
            table.cells().distinct().iter().any(|cell| cell.outcome() == Some(Outcome::Draw));
        let other = if draws {
            "first wins or draws".to_owned()
        } else {
            outcome_label(table, Outcome::Win)
        };
        plot = Plot {
            up: "outcome",
            legend: [outcome_label(table, Outcome::Loss), other],
            names_heights: true,
            ..plot
        };
    } else if !is_grundy {
        plot = Plot { up: "answer", legend: [String::new(), "the answer".to_owned()], ..plot };
    }
    let mut points = Vec::new();
    for (case, cell) in table.rows() {
        let is_loss =
            (is_grundy || table.shows_outcomes()) && cell.outcome() == Some(Outcome::Loss);
        points.extend(number(table, cell)?.map(|y| (case.int(field) as f64, y, is_loss)));
    }
    plot.draw(points.into_iter())
}
