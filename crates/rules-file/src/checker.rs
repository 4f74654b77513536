//! Judging an output with the file's `@checker`.

use boyi_cases::Case;
use boyi_engine::{Answer, Failure, Objection};
use boyi_search::Meter;
use serde::{Deserialize, Serialize};

use crate::search::Searcher;
use crate::worker::Request;

/// How many words of the output are first sent to the worker for a case. Each time that the checker
/// needs more, the total is doubled.
const FIRST_WORDS: usize = 16;

#[derive(Serialize)]
struct Check<'a> {
    words: &'a [&'a str],
    ignore_case: bool,
}

#[derive(Deserialize)]
struct Ruling {
    /// How many words the checker read.
    taken: usize,
    refusal: Option<String>,
}

impl Request for Check<'_> {
    const OP: &'static str = "check";
    type Reply = Ruling;
}

/// Runs the checker on each case. A refusal is the index of the case and the reason; the index is
/// `None` if words are left after the last case.
fn refusal(
    searcher: &mut Searcher,
    input: &[Case],
    output: &str,
    ignore_case: bool,
    meter: &mut Meter,
) -> Result<Option<(Option<usize>, String)>, Failure> {
    let words = Vec::from_iter(output.split_ascii_whitespace());
    let mut rest = &words[..];
    for (index, case) in input.iter().enumerate() {
        let up_to = |end: usize| &rest[..end.min(rest.len())];
        let request = Check { words: up_to(FIRST_WORDS), ignore_case };
        let more = |given: usize| Ok(&up_to(2 * given)[given..]);
        let Ruling { taken, refusal } = searcher.converse(case, &request, meter, more)?;
        if let Some(reason) = refusal {
            return Ok(Some((Some(index), reason)));
        }
        rest = &rest[taken..];
    }
    Ok(rest.first().map(|word| (None, format!("`{word:.60}` is left after the last case"))))
}

pub(crate) fn check(
    searcher: &mut Searcher,
    input: &[Case],
    output: &str,
    ignore_case: bool,
    meter: &mut Meter,
) -> Result<Option<Objection>, Failure> {
    Ok(refusal(searcher, input, output, ignore_case, meter)?.map(|(culprit, reason)| Objection {
        details: vec![format!("The checker refuses the output: {reason}")],
        culprit,
    }))
}

/// Fails if the checker refuses `answer`, which the rules file's own `output` gave for `case`.
pub(crate) fn vet(
    searcher: &mut Searcher,
    case: &Case,
    answer: &Answer,
    meter: &mut Meter,
) -> Result<(), Failure> {
    let statement = &searcher.file.statement;
    let Some((_, reason)) =
        refusal(searcher, std::slice::from_ref(case), &answer.text, false, meter)?
    else {
        return Ok(());
    };
    Err(Failure::Broken(format!(
        "{}: the checker refuses the answer of `output`, so one of them is wrong: {reason}\n  case: {:.200}\n  answer: {:.200}",
        statement.name(),
        statement.format().inline(case),
        answer.text.replace('\n', " / ")
    )))
}
