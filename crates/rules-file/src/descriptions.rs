//! Asks the worker for the data in which `boyi guess` and `boyi table` look for a pattern: a case's
//! start position, the moves of a part, and the values of the file's `features` function.

use boyi_cases::{Case, Int};
use boyi_engine::{Datum, Failure, StartPosition};
use boyi_search::Meter;
use boyi_syntax::tree::Constant;
use serde::Serialize;

use crate::loaded::Loaded;
use crate::search::Searcher;
use crate::wire::{Number, SentCase};
use crate::worker::Request;

fn datum(position: &Constant) -> Option<Datum> {
    let all = |items: &[Constant]| items.iter().map(datum).collect::<Option<Vec<_>>>();
    Some(match position {
        Constant::Int(x) => Datum::Int(*x),
        Constant::Bool(truth) => Datum::Int((*truth).into()),
        Constant::Str(text) => Datum::Text(text.clone()),
        Constant::Tuple(items) => Datum::List(all(items)?),
        Constant::FrozenSet(items) => {
            let mut items = all(items)?;
            items.sort_unstable();
            Datum::Set(items)
        }
        _ => return None,
    })
}

pub(crate) fn position(datum: &Datum) -> Constant {
    match datum {
        Datum::Int(x) => Constant::Int(*x),
        Datum::Text(text) => Constant::Str(text.clone()),
        Datum::List(items) => Constant::Tuple(items.iter().map(position).collect()),
        Datum::Set(items) => Constant::FrozenSet(items.iter().map(position).collect()),
    }
}

#[derive(Serialize)]
pub(crate) struct CallStart<'a> {
    pub(crate) case: SentCase<'a>,
}

impl Request for CallStart<'_> {
    const OP: &'static str = "start_position";
    /// Whether the start position is a `Sum`, and its parts.
    type Reply = Option<(bool, Vec<Constant>)>;
}

pub(crate) fn start(
    searcher: &mut Searcher,
    case: &Case,
    meter: &mut Meter,
) -> Result<Option<StartPosition>, Failure> {
    if !searcher.file.declaration.has_start {
        return Ok(None);
    }
    Ok(searcher.call(&CallStart { case: searcher.file.sent(case) }, meter)?.and_then(
        |(is_sum, parts)| {
            let mut parts = parts.iter().map(datum).collect::<Option<Vec<_>>>()?;
            if is_sum {
                Some(StartPosition::Sum(parts))
            } else {
                parts.pop().map(StartPosition::Whole)
            }
        },
    ))
}

#[derive(Serialize)]
struct PartMoves<'a> {
    case: SentCase<'a>,
    /// The part, written as Python code.
    part: String,
    limit: usize,
}

impl Request for PartMoves<'_> {
    const OP: &'static str = "part_moves";
    type Reply = Option<Vec<Vec<Constant>>>;
}

/// The parts that each move of `part` leaves; `None` if there are more than `limit` moves, or one
/// ends the game.
pub(crate) fn part_moves(
    searcher: &mut Searcher,
    case: &Case,
    part: &Datum,
    limit: usize,
    meter: &mut Meter,
) -> Result<Option<Vec<Vec<Datum>>>, Failure> {
    let request =
        PartMoves { case: searcher.file.sent(case), part: position(part).to_string(), limit };
    let moves = searcher.call(&request, meter)?;
    Ok(moves.and_then(|all| all.iter().map(|parts| parts.iter().map(datum).collect()).collect()))
}

#[derive(Serialize)]
struct Features<'a> {
    case: SentCase<'a>,
}

impl Request for Features<'_> {
    const OP: &'static str = "features";
    /// An error says why the file's `features` cannot be used.
    type Reply = Result<Vec<(String, Number)>, String>;
}

pub(crate) fn features(
    searcher: &mut Searcher,
    case: &Case,
    meter: &mut Meter,
) -> Result<Vec<(String, Int)>, Failure> {
    let file = searcher.file;
    if !file.declaration.parameters.contains_key("features")
        || file.flaw_of_features.get().is_some()
    {
        return Ok(Vec::new());
    }
    let features = searcher
        .call(&Features { case: searcher.file.sent(case) }, meter)?
        .unwrap_or_else(|flaw| {
            file.flaw_of_features.get_or_init(|| format!("`features` is left out: {flaw}."));
            Vec::new()
        });
    Ok(features.into_iter().map(|(name, Number(value))| (name, value)).collect())
}

#[derive(Serialize)]
struct WithConstants<'a> {
    replacements: &'a [(Int, Int)],
}

impl Request for WithConstants<'_> {
    const OP: &'static str = "source_with_constants";
    type Reply = String;
}

/// The same file with constants replaced: each pair is an old and a new value. Only the rules
/// change, not the limits of the input.
pub(crate) fn with_constants(
    file: &Loaded,
    replacements: &[(Int, Int)],
) -> Result<Loaded, Failure> {
    file.with_source(file.ask_unused_worker(&WithConstants { replacements })?.into_bytes())
}
