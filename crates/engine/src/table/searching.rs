//! Fills a table: which cases are searched, in what order, and when that stops.

use std::collections::{BTreeSet, HashMap};

use boyi_cases::{Case, Format, Int};
use boyi_search::Meter;

use super::twins::Twins;
use super::{Cell, MAX_CASES, Range, Table, parts, ranges};
use crate::failure::{Failure, TableError, within_budget};
use crate::problem::Problem;
use crate::session::Session;
use crate::wording::grouped;

/// For a format with lists or words: how many rows to aim for when no range is given, and the most
/// cases that are searched.
const LISTED_ROWS: usize = 300;
const MAX_LISTED_CASES: usize = 20_000;
/// The steps, about two seconds, that may go into cases that the user has not asked for: those of a
/// table with no range, and the extra ones that refill a table once cases that are the same game
/// have been merged.
const STEPS_UNASKED: u64 = 130_000_000;

impl Table<'_> {
    pub(super) fn filled(
        mut self,
        problem: &dyn Problem,
        ranges: &[Range],
        grundy: bool,
        meter: &mut Meter,
    ) -> Result<Self, Failure> {
        let format = ranges::narrowed(problem, ranges, &mut self.notes)?;
        let session = &mut *problem.open()?;
        if self.is_condensed
            && grundy
            && let Some(parts) = parts::search(session, &format, ranges, meter)?
        {
            self.rows.extend(parts.rows);
            return Ok(Self { coordinates: Some(parts.names), shows_parts: true, ..self });
        }
        let is_unasked = ranges.is_empty() && problem.usual_table().is_none();
        if format.has_sequences() {
            let mut rows = Vec::new();
            if problem.usual_table().is_some() {
                search(session, every_case(&format, ranges)?, grundy, &mut rows, meter)?;
            } else {
                rows = self.search_smallest(session, &format, is_unasked, grundy, meter)?;
            }
            rows.sort_by_cached_key(|(case, _)| (case.size(), case.values().to_vec()));
            self.rows.extend(rows);
        } else if is_unasked {
            self.search_while_quick(session, every_case(&format, ranges)?, grundy, meter)?;
        } else {
            search(session, every_case(&format, ranges)?, grundy, &mut self.rows, meter)?;
        }
        if self.rows.len() == 0 {
            return Err(TableError::NoLegalCase.into());
        }
        self.add_features(session, meter)?;
        Ok(self)
    }

    /// Searches `cases` from small to large until that gets slow, and adds them in their own order.
    fn search_while_quick(
        &mut self,
        session: &mut dyn Session,
        cases: impl Iterator<Item = Case>,
        grundy: bool,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        let (cases, mut rows) = (Vec::from_iter(cases), Vec::new());
        let last_step = meter.spent().saturating_add(STEPS_UNASKED);
        let ascending = BTreeSet::from_iter(&cases).into_iter().cloned();
        let taken = search_until(last_step, session, ascending, grundy, &mut rows, meter)?;
        if taken < cases.len() {
            self.note_smallest(taken);
        }
        let mut cells = HashMap::<_, _>::from_iter(rows);
        self.rows.extend(cases.iter().filter_map(|case| cells.remove_entry(case)));
        Ok(())
    }

    /// Searches cases from small to large. The fields that were given no range may run far, so the
    /// cases cannot all be listed.
    fn search_smallest(
        &mut self,
        session: &mut dyn Session,
        format: &Format,
        is_unasked: bool,
        grundy: bool,
        meter: &mut Meter,
    ) -> Result<Vec<(Case, Cell)>, Failure> {
        let (mut rows, mut is_last_band) = (Vec::new(), false);
        let bands = format.bands().inspect(|band| is_last_band = band.is_last);
        let mut cases = bands.flat_map(|band| band.cases).map(|(_, case)| case).peekable();
        let (mut listed, mut taken) = (0, 0);
        if !is_unasked {
            let asked = cases.by_ref().take(MAX_LISTED_CASES).inspect(|_| listed += 1);
            search(session, asked, grundy, &mut rows, meter)?;
            taken = listed;
        }
        let last_step = meter.spent().saturating_add(STEPS_UNASKED);
        let (mut twins, mut batch) = (Twins::new(format), if is_unasked { LISTED_ROWS } else { 0 });
        let kept = loop {
            let more = Vec::from_iter(cases.by_ref().take(batch));
            listed += more.len();
            taken += search_until(last_step, session, more, grundy, &mut rows, meter)?;
            let kept = if self.is_condensed { twins.kept(session, &rows, meter)? } else { None };
            batch = (taken / 2).min(MAX_LISTED_CASES - taken);
            let wants_more = kept.as_ref().is_some_and(|kept| kept.rows.len() < LISTED_ROWS);
            if !wants_more || taken < listed || batch == 0 || cases.peek().is_none() {
                break kept;
            }
        };
        if let Some(kept) = kept {
            rows = kept.rows.iter().map(|&row| rows[row].clone()).collect();
            self.notes.push(kept.note.to_owned());
        }
        let has_more = taken < listed || cases.next().is_some();
        drop(cases);
        if has_more || !is_last_band {
            self.note_smallest(taken);
        }
        Ok(rows)
    }

    fn note_smallest(&mut self, count: usize) {
        self.notes.push(format!(
            "These are from the {} smallest cases. Give a range for each field to choose others.",
            grouped(count as u64)
        ));
    }

    fn add_features(
        &mut self,
        session: &mut dyn Session,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        for row in 0..self.rows.len() {
            let (names, values): (Vec<_>, Vec<_>) =
                session.features(&self.rows.case(row), meter)?.into_iter().unzip();
            if names.is_empty() {
                self.features.clear();
                break;
            }
            self.feature_names = names;
            self.features.push(values);
        }
        Ok(())
    }
}

/// Adds a row for each of `cases` that the problem allows.
fn search(
    session: &mut dyn Session,
    cases: impl IntoIterator<Item = Case>,
    grundy: bool,
    rows: &mut impl Extend<(Case, Cell)>,
    meter: &mut Meter,
) -> Result<(), Failure> {
    for case in cases {
        if session.is_valid(&case, meter)? {
            let cell = match grundy {
                true => Cell::Grundy(session.grundy(&case, meter).map_err(about_grundy)?),
                false => Cell::Answer(session.search(&case, meter)?),
            };
            rows.extend([(case, cell)]);
        }
    }
    Ok(())
}

/// Like `search`, but it stops at a case that takes the meter past `last_step` or is too large, once
/// there is a row to show. Returns how many cases it has finished.
fn search_until(
    last_step: u64,
    session: &mut dyn Session,
    cases: impl IntoIterator<Item = Case>,
    grundy: bool,
    rows: &mut Vec<(Case, Cell)>,
    meter: &mut Meter,
) -> Result<usize, Failure> {
    let mut finished = 0;
    for case in cases {
        if rows.is_empty() {
            search(session, [case], grundy, rows, meter)?;
        } else {
            let steps = last_step.saturating_sub(meter.spent());
            let searched = meter.lend(steps, |meter| search(session, [case], grundy, rows, meter));
            if within_budget(searched)?.is_none() {
                break;
            }
        }
        finished += 1;
    }
    Ok(finished)
}

pub(super) fn about_grundy(failure: Failure) -> Failure {
    match failure {
        Failure::Unavailable(why) => crate::Lack::GrundyValues(Box::new(why)).into(),
        other => other,
    }
}

/// Every case of `format`, which is narrowed to `ranges`, unless there are too many for a table.
pub(super) fn every_case<'a>(
    format: &'a Format,
    ranges: &[Range],
) -> Result<impl Iterator<Item = Case> + use<'a>, TableError> {
    // Counting the cases means listing them all an extra time. That is skipped if every field has a
    // range, and the product of their widths is small enough.
    let width = |(_, lo, hi): &Range| hi.saturating_sub(*lo).saturating_add(1);
    let is_surely_small = !format.has_sequences()
        && ranges.len() == format.fields().len()
        && ranges.iter().map(width).fold(1, Int::saturating_mul) <= MAX_CASES as Int;
    if !is_surely_small {
        let mut values = 0;
        for (index, case) in format.every_case().enumerate() {
            values += case.value_count();
            if index == MAX_CASES || values > 20 * MAX_CASES {
                return Err(TableError::TooManyCases);
            }
        }
    }
    Ok(format.every_case())
}
