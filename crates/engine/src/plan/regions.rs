//! The plan of `verify` for a game whose author has said which ranges of cases, or *boxes*, are quick
//! to search. Its stages run one after another: every case of each box, random cases of each size, and a
//! proof by period. Each stage is cut into pieces, which the threads share.

use boyi_cases::{Dice, Format, Int};

use super::Plan;
use super::lanes::Lanes;
use super::strand::Strand;
use super::track::Asking;
use crate::examiner::SubjectKind;
use crate::failure::Failure;
use crate::note::Note;
use crate::oracle::{ByPeriod, BySearch, Oracles};
use crate::report::Report;
use crate::shard::Shard;
use crate::source::periodic::Periodic;
use crate::source::region::{Region, Regions};
use crate::tuning::{LONGEST_CASES, PIECES, SAMPLED_CASES, SCALED_CASES, SHORT};
use crate::verdict::Evidence;

/// A box is cut into slices by the value of its first field. If that gives no more slices than
/// this, as with `n` from 4 to 6, the last holds most of the cases. So each slice is then divided
/// again, into this many pieces.
const FEW_SLICES: usize = 8;

/// A batch of `count` random cases from `region`, which is one stage of the plan.
struct Drawing<'a> {
    name: String,
    region: &'a Region,
    by_search: bool,
    count: u64,
    is_longest: bool,
}

/// The cases of a box whose first field lies in one range. Every one of them is searched.
pub(crate) struct Slice {
    /// The index of the box, and the least value of its first field in this part.
    stage: usize,
    from: Int,
    format: Format,
    pieces: usize,
}

/// Cuts each box by its first field. If that is a parameter of the rules, such as the `k` of "take up to
/// k", all cases with the same rules fall into one slice and share a search table.
pub(crate) fn slices(regions: &Regions) -> Vec<Slice> {
    let mut slices = Vec::new();
    for (stage, region) in regions.exhaustive.iter().enumerate() {
        let (field, lo, hi) = region.ranges[0];
        let width = (hi - lo) / Int::from(PIECES) + 1;
        let pieces = if hi - lo < FEW_SLICES as Int { FEW_SLICES } else { 1 };
        slices.extend((lo..=hi).step_by(width as usize).map(|from| {
            let format = region.format.narrowed(field, from..=from + width - 1);
            Slice { stage, from, format: format.expect("a range names a field"), pieces }
        }));
    }
    slices
}

pub(crate) struct Stages<'a> {
    pub(crate) lanes: Lanes<'a>,
    pub(crate) regions: &'a Regions,
    pub(crate) slices: &'a [Slice],
}

impl<'a> Stages<'a> {
    /// Whether the subject is the formula. A known mistake skips the `u64` limits and the proof by period.
    fn is_formula(&self) -> bool {
        self.lanes.lineup.kind == SubjectKind::Formula
    }

    fn periodic(&self) -> Option<&'a Periodic> {
        self.regions.periodic.as_ref().filter(|_| self.is_formula())
    }

    /// The pieces of the whole plan: every case of each box, one round of random cases, and the
    /// cases for the proof by period.
    pub(crate) fn all(&self) -> Result<Vec<Strand<'a>>, Failure> {
        let mut pieces = Vec::from_iter(self.slices.iter().flat_map(|it| self.every_case(it)));
        let time = self.regions.exhaustive.len() as u64;
        pieces.extend(self.drawn(0, time));
        if let Some(periodic) = self.periodic() {
            let time = time + self.drawings().len() as u64;
            for parameter in periodic.parameters().filter(|&it| self.lanes.shard.holds(it)) {
                pieces.push(self.period(periodic, parameter, time)?);
            }
        }
        Ok(pieces)
    }

    fn by_search() -> (Oracles<'a>, Asking) {
        (Oracles::of(BySearch { heeds_regions: false }), Asking::Whole)
    }

    fn every_case(&self, slice: &'a Slice) -> impl Iterator<Item = Strand<'a>> {
        let (name, shard) = (self.regions.exhaustive[slice.stage].describe(), self.lanes.shard);
        (0..slice.pieces).map(move |piece| {
            let cases = slice.format.part_of_cases(piece, slice.pieces);
            let numbered = (slice.from.unsigned_abs() as u64..).zip(cases);
            let cases =
                numbered.filter(move |(index, _)| shard.holds(*index)).map(|(_, case)| case);
            self.lanes.piece(&name, slice.stage as u64, cases, Self::by_search())
        })
    }

    fn drawings(&self) -> Vec<Drawing<'a>> {
        let mut drawings = Vec::from_iter(self.regions.sampled.iter().map(|region| Drawing {
            name: format!("drawn from {}", region.describe()),
            region,
            by_search: true,
            count: SAMPLED_CASES,
            is_longest: false,
        }));
        let widened = self.regions.widened.as_ref().filter(|_| self.is_formula());
        let scales = [(Some(&self.regions.judged), "the judge's limits"), (widened, "u64::MAX")];
        for (region, limit) in scales {
            let Some(region) = region else { continue };
            let drawing = |what: &str, count, is_longest| Drawing {
                name: format!("{what}, up to {limit}"),
                region,
                by_search: false,
                count,
                is_longest,
            };
            drawings.push(drawing("hard and random", SCALED_CASES, false));
            if region.format.has_sequences() {
                drawings.push(drawing("of the greatest length", LONGEST_CASES, true));
            }
        }
        drawings
    }

    /// The pieces of random cases, placed in the plan from `time` on. Each `round` draws different
    /// cases.
    pub(crate) fn drawn(&self, round: u64, time: u64) -> Vec<Strand<'a>> {
        let Lanes { seed, shard, ref lineup, .. } = self.lanes;
        let mut pieces = Vec::new();
        for (nth, drawing) in (0..).zip(self.drawings()) {
            let Drawing { region, count, is_longest, .. } = drawing;
            let draw = move |index| {
                let mut dice = Dice::seeded(seed, (round << 40) + (nth << 32) + index);
                let lengths = [SHORT / 2, SHORT, SHORT, 4 * SHORT];
                let length = if is_longest { usize::MAX } else { dice.pick(&lengths) };
                region.draw(&mut dice, length, is_longest)
            };
            let answering = if drawing.by_search {
                Self::by_search()
            } else {
                (lineup.oracles.without(Evidence::Search).without(Evidence::Sample), Asking::Each)
            };
            pieces.extend((0..PIECES).map(|first| {
                let own =
                    (first..count).step_by(PIECES as usize).filter(move |&it| shard.holds(it));
                self.lanes.piece(&drawing.name, time + nth, own.map(draw), answering.clone())
            }));
        }
        pieces
    }

    fn period_name(&self, periodic: &Periodic) -> String {
        let (lo, hi) = periodic.parameters().into_inner();
        format!("period for {}={lo}..{hi}", self.lanes.lineup.statement.format().fields()[1].name())
    }

    fn period(
        &self,
        periodic: &Periodic,
        parameter: u64,
        time: u64,
    ) -> Result<Strand<'a>, Failure> {
        let (period, cases) = periodic.cases(parameter)?;
        let answering = (Oracles::of(ByPeriod(period)), Asking::Whole);
        Ok(self.lanes.piece(&self.period_name(periodic), time, cases, answering))
    }

    /// Rewords the rows of `report` for the boxes and the proof by period, to say whether all their
    /// cases were run or the time ran out first.
    pub(crate) fn describe(&self, plan: &mut Plan, report: &mut Report) {
        let shard = self.lanes.shard;
        let mut rename = |name: &str, prefix: &str, is_exhaustive: bool| {
            let mut parts = Vec::from_iter(report.coverage.iter_mut().filter(|it| it.what == name));
            let is_exhaustive = is_exhaustive && parts.len() == 1;
            for part in &mut parts {
                part.what = format!("{prefix} {name}");
                part.exhaustive = is_exhaustive && part.evidence.is_some();
            }
            !parts.is_empty()
        };
        for name in self.regions.exhaustive.iter().map(Region::describe) {
            let is_whole = plan.is_whole(&name);
            let share = if is_whole { shard.of_every() } else { "until the time ran out, cases" };
            rename(&name, &format!("{share} with"), is_whole && shard == Shard::ALL);
        }
        let Some(periodic) = self.periodic() else { return };
        let name = self.period_name(periodic);
        let is_whole = plan.is_whole(&name);
        let extent = if is_whole { "a whole" } else { "until the time ran out, a" };
        if rename(&name, extent, false) && is_whole {
            let fields = self.lanes.lineup.statement.format().fields();
            let [heap, parameter] = [0, 1].map(|at| fields[at].name().to_owned());
            let (lo, hi) = periodic.parameters().into_inner();
            let is_whole = shard == Shard::ALL;
            report.notes.push(Note::EstablishedByPeriod { heap, parameter, lo, hi, is_whole });
        }
    }
}
