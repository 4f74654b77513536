//! Inputs that the rules file computes: its `features`, and the *pieces* of its start position. If
//! `start` returns `(odd, even)`, those two numbers are pieces.
//!
//! A formula that reads such an input calls the file's Python for it, so it cannot be printed as
//! C++.

use boyi_cases::{Case, Int};
use boyi_engine::{Datum as Position, Failure, StartPosition};
use boyi_term::{Datum, Extent, Printer, Sort};

use crate::fit::{Example, views};
use crate::inputs::{FormulaInput, Shape};
use crate::study::Study;

/// How many cases are sampled to learn the features, and the pieces that every start position has.
const SHOWN: usize = 300;
const CALL_STEPS: u64 = 2_000_000;
/// A tuple in a position is split into separate inputs only if it has at most this many items. A
/// longer one is treated as a list, even if its length never changes.
const MAX_PIECES: usize = 6;
/// The format gives no limits for values that the rules file computes, so generous ones are assumed
/// for their numbers and their lengths.
const LARGEST: Int = Int::pow(10, 18);
const LONGEST: Int = 2_000_000;
/// An item of the start position costs a formula this many bits more than a field, so that it is
/// used only where it helps.
const PIECE_COST: u32 = 1;
/// An item of the start position is not made an input if an expression in the fields, such as
/// `sorted(a)`, gives the same value for at most this many bits.
const KNOWN_VIEW_COST: u32 = 3;

/// The indices that lead from a position to one number or sequence in it, as in `start[1][0]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Path {
    pub(crate) places: Vec<usize>,
    /// Whether the value is the length of the sequence there, rather than the sequence.
    pub(crate) is_length: bool,
}

impl Path {
    pub(crate) fn follow<'a>(&self, position: &'a Position) -> Option<&'a Position> {
        self.places.iter().try_fold(position, |whole, &place| match whole {
            Position::List(items) => items.get(place),
            _ => None,
        })
    }

    pub(crate) fn read(&self, position: &Position) -> Option<Datum> {
        let number = |item: &Position| if let Position::Int(x) = item { Some(*x) } else { None };
        let datum: Datum = match self.follow(position)? {
            Position::Int(x) => (*x).into(),
            Position::Text(text) if text.is_ascii() => text.as_str().into(),
            Position::List(items) => items.iter().map(number).collect::<Option<Vec<Int>>>()?.into(),
            Position::Text(_) | Position::Set(_) => return None,
        };
        if self.is_length { Some((datum.length()? as Int).into()) } else { Some(datum) }
    }

    fn python(&self, whole: &str) -> String {
        let places: String = self.places.iter().map(|place| format!("[{place}]")).collect();
        if self.is_length { format!("len({whole}{places})") } else { format!("{whole}{places}") }
    }

    /// The paths to the numbers and sequences that all of `positions` have at or below `places`. A
    /// tuple is split into its items if it is short and has the same length in every position.
    pub(crate) fn through(positions: &[&Position], places: Vec<usize>) -> Vec<Self> {
        let path = Self { places, is_length: false };
        let length = |position: &&Position| match path.follow(position) {
            Some(Position::List(items)) => Some(items.len()),
            _ => None,
        };
        match positions.first().and_then(length) {
            Some(count @ ..=MAX_PIECES)
                if positions.iter().all(|one| length(one) == Some(count)) =>
            {
                let inner = |place| Self::through(positions, [&path.places[..], &[place]].concat());
                (0..count).flat_map(inner).collect()
            }
            _ => vec![path],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Derived {
    Feature(String),
    Piece(Path),
    /// A list with an entry for each part of a sum: the numbers at these paths in that part.
    Parts(Vec<Path>),
}

impl Derived {
    /// The Python expression for this input. `start` and `features` are the text of the calls to
    /// those functions, such as `start(n, k)`.
    pub(crate) fn python(&self, start: &str, features: &str) -> String {
        match self {
            Self::Feature(name) => format!("{features}[{}]", Printer::quoted(name)),
            Self::Piece(path) => path.python(start),
            Self::Parts(paths) => {
                let numbers = Vec::from_iter(paths.iter().map(|path| path.python("part")));
                match &numbers[..] {
                    [only] if only == "part" => format!("list({start})"),
                    [only] => format!("[{only} for part in {start}]"),
                    _ => format!("[({}) for part in {start}]", numbers.join(", ")),
                }
            }
        }
    }
}

/// The numbers at `paths` in each of `parts`: a list if there is one path, and else rows.
pub(crate) fn numbers_of_parts(paths: &[Path], parts: &[Position]) -> Option<Datum> {
    let row = |part| paths.iter().map(|path| path.read(part)?.int()).collect::<Option<Vec<Int>>>();
    let rows: Vec<Vec<Int>> = parts.iter().map(row).collect::<Option<_>>()?;
    Some(match paths {
        [_] => rows.concat().into(),
        _ => Vec::from_iter(rows.into_iter().map(Datum::from)).into(),
    })
}

pub(crate) fn start_of(study: &mut Study, case: &Case) -> Result<Option<StartPosition>, Failure> {
    Ok(study.ask(CALL_STEPS, |session, meter| session.start(case, meter))?.flatten())
}

fn features_of(study: &mut Study, case: &Case) -> Result<Vec<(String, Int)>, Failure> {
    Ok(study.ask(CALL_STEPS, |session, meter| session.features(case, meter))?.unwrap_or_default())
}

/// The value of each of `all` on `case`; `None` if one of them has none.
pub(crate) fn values(
    all: &[Derived],
    study: &mut Study,
    case: &Case,
) -> Result<Option<Vec<Datum>>, Failure> {
    let is_feature = |one: &Derived| matches!(one, Derived::Feature(_));
    let features = if all.iter().any(is_feature) { features_of(study, case)? } else { Vec::new() };
    let start = if all.iter().all(is_feature) { None } else { start_of(study, case)? };
    let value = |one: &Derived| match (one, &start) {
        (Derived::Feature(name), _) => Some(features.iter().find(|own| own.0 == *name)?.1.into()),
        (Derived::Piece(path), Some(StartPosition::Whole(position))) => path.read(position),
        (Derived::Parts(paths), Some(StartPosition::Sum(parts))) => numbers_of_parts(paths, parts),
        _ => None,
    };
    Ok(all.iter().map(value).collect())
}

/// At most `SHOWN` of the solved cases, evenly spaced.
pub(crate) fn shown_cases(study: &Study) -> Vec<Case> {
    let solved = study.survey.solved();
    solved.iter().step_by(solved.len().div_ceil(SHOWN).max(1)).map(|one| one.case.clone()).collect()
}

/// An input whose bounds are guessed from its observed values, `data`. If none of those is
/// negative, it is assumed never to be negative, and likewise for being empty.
fn input_like(place: usize, name: &str, sort: Sort, data: &[Datum]) -> FormulaInput {
    let is_negative =
        |datum: &Datum| datum.int().iter().chain(datum.list().unwrap_or(&[])).any(|&x| x < 0);
    let values = Extent::number(if data.iter().any(is_negative) { -LARGEST } else { 0 }, LARGEST);
    let shortest = data.iter().filter_map(Datum::length).min().unwrap_or(0).min(1);
    let extent =
        if sort.is_sequence() { values.sequence(shortest as Int, LONGEST) } else { values };
    let letters = data.iter().filter(|_| sort == Sort::WORD).filter_map(Datum::list).flatten();
    let alphabet = std::collections::BTreeSet::from_iter(letters.map(|&code| code as u8));
    FormulaInput {
        alphabet: Vec::from_iter(alphabet),
        ..FormulaInput::new(place, name, sort, extent)
    }
}

/// An input for each value that the rules file's `features` returns, numbered from `first_place`.
pub(crate) fn features(
    study: &mut Study,
    first_place: usize,
) -> Result<Vec<(Derived, FormulaInput)>, Failure> {
    let mut rows = Vec::new();
    for case in shown_cases(study) {
        rows.push(features_of(study, &case)?);
        if rows[0].is_empty() {
            break;
        }
    }
    let mut found = Vec::new();
    for (name, _) in rows.first().into_iter().flatten() {
        let own =
            |row: &Vec<(String, Int)>| Some(Datum::from(row.iter().find(|own| own.0 == *name)?.1));
        let Some(data) = rows.iter().map(own).collect::<Option<Vec<Datum>>>() else { continue };
        let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let variable = if is_identifier { name } else { "feature" };
        let input = input_like(first_place + found.len(), variable, Sort::INTEGER, &data);
        found.push((Derived::Feature(name.clone()), input));
    }
    Ok(found)
}

/// An input for each number or sequence in the start position, numbered from `first_place`. Those
/// that equal a field, or a simple function of one such as `sorted(a)`, are left out.
pub(crate) fn pieces(
    study: &mut Study,
    fields: &[FormulaInput],
    first_place: usize,
) -> Result<Vec<(Derived, FormulaInput)>, Failure> {
    let (cases, mut starts) = (shown_cases(study), Vec::new());
    for case in &cases {
        let Some(start) = start_of(study, case)? else { return Ok(Vec::new()) };
        starts.push(start);
    }
    let is_sum = starts.iter().all(|start| matches!(start, StartPosition::Sum(_)));
    let whole = |start: StartPosition| match start {
        StartPosition::Whole(position) => position,
        StartPosition::Sum(parts) => Position::List(parts),
    };
    let positions: Vec<Position> = starts.into_iter().map(whole).collect();
    let itself = Path { places: Vec::new(), is_length: false };
    let paths =
        if is_sum { vec![itself] } else { Path::through(&Vec::from_iter(&positions), Vec::new()) };
    let examples =
        Vec::from_iter(cases.iter().map(|case| Example::unlabelled(study.format(), case)));
    let views = views::of_task(&study.task(fields, &examples), KNOWN_VIEW_COST);
    let mut found = Vec::new();
    for path in paths {
        let Some(data) = positions.iter().map(|one| path.read(one)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let sort = match path.follow(&positions[0]) {
            Some(Position::Int(_)) => Sort::INTEGER,
            Some(Position::Text(_)) => Sort::WORD,
            _ => Sort::LIST,
        };
        let is_field = |place: usize| examples.iter().map(|one| &one.data[place]).eq(&data);
        let is_known =
            (0..fields.len()).any(is_field) || views.iter().any(|view| view.data == data);
        let is_uniform = data.iter().all(|datum| datum.int().is_some() == (sort == Sort::INTEGER));
        if is_uniform && data.iter().any(|datum| *datum != data[0]) && !is_known {
            let name: String = path.places.iter().map(usize::to_string).collect();
            let mut input = input_like(first_place + found.len(), &format!("p{name}"), sort, &data);
            input.cost += PIECE_COST;
            found.push((
                if is_sum { Derived::Parts(vec![path]) } else { Derived::Piece(path) },
                input,
            ));
        }
    }
    Ok(found)
}

/// An input that lists the parts of a sum. Each part has `columns` numbers, which lie within
/// `values`.
pub(crate) fn input_for_parts(place: usize, columns: usize, values: Extent) -> FormulaInput {
    let (sort, item) = match columns {
        1 => (Sort::LIST, values),
        _ => (Sort::TABLE, values.sequence(columns as Int, columns as Int)),
    };
    FormulaInput {
        shape: Shape::Opaque,
        ..FormulaInput::new(place, "pieces", sort, item.sequence(0, LONGEST))
    }
}
