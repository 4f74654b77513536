//! The Grundy values of one part, for a game that starts as a sum of parts of one or two numbers.
//!
//! The parts are taken from the starts of legal cases, so the rules are never asked about a position
//! that they do not expect.

use std::collections::BTreeMap;

use boyi_cases::{Case, Field, Format, Int, Kind};
use boyi_search::{Meter, Nimber};

use super::ranges::{narrow, span_among};
use super::searching::{about_grundy, every_case};
use super::{Cell, Range};
use crate::failure::Failure;
use crate::session::Session;
use crate::start::{Datum, StartPosition};

/// No table of parts is made if the shortest case has more free numbers than this, since each could
/// then take only a few values.
const MAX_NUMBERS: usize = 4;

pub(super) struct Parts {
    /// The fields that the values depend on, and then the numbers of the part.
    pub(super) names: Vec<String>,
    pub(super) rows: Vec<(Case, Cell)>,
}

/// The format of the cases with one item in each list, or as few as are allowed. `None` if longer
/// lists were asked for, or if there is more than numbers in it.
fn shortest_cases(format: &Format, ranges: &[Range]) -> Result<Option<Format>, Failure> {
    let (fields, extents) = (format.all_fields(), format.extents());
    let has_only_numbers = (fields.iter()).all(|field| {
        matches!(field.kind(), Kind::Int { .. } | Kind::Ints { .. } | Kind::Rows { .. })
    });
    if !format.has_sequences() || !has_only_numbers {
        return Ok(None);
    }
    let given = |field: &Field| ranges.iter().find(|range| range.0 == field.name());
    let nearest = |field: &Field, value: Int| {
        let values = extents[field.slot()].values;
        value.min(values.hi).max(values.lo)
    };
    let mut shortest = format.clone();
    for field in fields.iter().filter(|field| field.is_length()) {
        let length = nearest(field, 1);
        if given(field).is_some_and(|range| range.2 > length) {
            return Ok(None);
        }
        shortest = narrow(&shortest, field.name(), length, length)?;
    }
    let Some((_, least)) = shortest.bands().flat_map(|band| band.cases).next() else {
        return Ok(None);
    };
    let is_fixed = |field: &Field| field.is_length() || given(field).is_some_and(|x| x.1 == x.2);
    let count = least.value_count().saturating_sub(fields.iter().filter(|x| is_fixed(x)).count());
    if count > MAX_NUMBERS {
        return Ok(None);
    }
    for field in fields.iter().filter(|field| field.has_free_numbers() && given(field).is_none()) {
        let (origin, span) = (nearest(field, 0), span_among(count));
        shortest = narrow(&shortest, field.name(), origin - span, origin + span)?;
    }
    Ok(Some(shortest))
}

fn numbers_of(part: &Datum) -> Option<Vec<Int>> {
    match part {
        Datum::Int(x) => Some(vec![*x]),
        Datum::List(items) if (1..=2).contains(&items.len()) => items
            .iter()
            .map(|item| if let Datum::Int(x) = item { Some(*x) } else { None })
            .collect(),
        _ => None,
    }
}

/// One row for each distinct list of coordinates, with its Grundy value; `None` if the same
/// coordinates come with two different values.
fn consistent(values: impl Iterator<Item = (Vec<Int>, Nimber)>) -> Option<Vec<(Case, Cell)>> {
    let mut by_point = BTreeMap::new();
    for (point, value) in values {
        if *by_point.entry(point).or_insert(value) != value {
            return None;
        }
    }
    Some(by_point.into_iter().map(|(point, x)| (Case::of_ints(point), Cell::Grundy(x))).collect())
}

/// The table of parts, if the game has one.
pub(super) fn search(
    session: &mut dyn Session,
    format: &Format,
    ranges: &[Range],
    meter: &mut Meter,
) -> Result<Option<Parts>, Failure> {
    let Some(format) = shortest_cases(format, ranges)? else { return Ok(None) };
    let is_parameter =
        |field: &Field| matches!(field.kind(), Kind::Int { .. }) && !field.is_length();
    let fields = format.fields();
    let parameters =
        Vec::from_iter((0..fields.len()).filter(|&index| is_parameter(&fields[index])));

    // The parameters, the numbers of the part, and its value.
    let mut found: Vec<(Vec<Int>, Vec<Int>, Nimber)> = Vec::new();
    for case in every_case(&format, ranges)? {
        if !session.is_valid(&case, meter)? {
            continue;
        }
        let Some(StartPosition::Sum(parts)) = session.start(&case, meter)? else { return Ok(None) };
        for part in &parts {
            let is_alike =
                |numbers: &Vec<Int>| found.first().is_none_or(|x| x.1.len() == numbers.len());
            let Some(numbers) = numbers_of(part).filter(is_alike) else { return Ok(None) };
            let value = match parts.len() {
                1 => session.grundy(&case, meter),
                _ => session.part_grundy(&case, part, meter),
            };
            let own = parameters.iter().map(|&index| case.int(index)).collect();
            found.push((own, numbers, value.map_err(about_grundy)?));
        }
    }
    let part_names: &[&str] = match found.first() {
        None => return Ok(None),
        Some((_, numbers, _)) if numbers.len() == 1 => &["p"],
        Some(_) => &["p[0]", "p[1]"],
    };
    let table = |names: Vec<&str>, rows| {
        let names = names.iter().chain(part_names).map(|&name| name.to_owned()).collect();
        Parts { names, rows }
    };
    // If a part's value does not depend on the case's other fields, those are left out of the
    // table. They would only repeat the same values over many lines.
    if let Some(rows) = consistent(found.iter().map(|(_, part, value)| (part.clone(), *value))) {
        return Ok(Some(table(Vec::new(), rows)));
    }
    let rows =
        consistent(found.into_iter().map(|(own, part, value)| ([own, part].concat(), value)));
    Ok(rows.map(|rows| table(parameters.iter().map(|&index| fields[index].name()).collect(), rows)))
}
