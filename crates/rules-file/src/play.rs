//! One game against a program. The worker plays it, and this carries the words both ways.

use boyi_cases::Case;
use boyi_engine::{Dialogue, Failure, GameEnd, Played, Tactics, Utterance};
use boyi_search::Meter;
use serde::{Deserialize, Serialize};

use crate::search::Searcher;
use crate::worker::Request;

#[derive(Serialize)]
struct Play<'a> {
    searched: bool,
    line: &'a [usize],
    seed: Option<u64>,
    ignore_case: bool,
    most_listed: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum End {
    Won,
    Failed(String),
    Silent,
    TooLong,
}

#[derive(Deserialize)]
struct Record {
    end: End,
    /// Whether the program said it, and the text.
    lines: Vec<(bool, String)>,
    /// What the judge has said since the program's last word.
    unsent: Vec<String>,
    /// The line that gave up the win, and a better one.
    blunder: Option<(usize, String)>,
    widths: Vec<usize>,
    listed: u64,
}

impl Request for Play<'_> {
    const OP: &'static str = "play";
    type Reply = Record;
}

fn sentence(reason: &str) -> String {
    let mut letters = reason.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub(crate) fn play(
    searcher: &mut Searcher,
    case: &Case,
    tactics: &Tactics,
    dialogue: &mut dyn Dialogue,
    meter: &mut Meter,
) -> Result<Played, Failure> {
    let &Tactics { is_searched, line, seed, ignore_case, most_listed } = tactics;
    let request = Play { searched: is_searched, line, seed, ignore_case, most_listed };
    let record = searcher.converse(case, &request, meter, |unsent: Vec<String>| {
        unsent.iter().for_each(|line| dialogue.send(line));
        dialogue.word()
    })?;
    record.unsent.iter().for_each(|line| dialogue.send(line));
    let mut lines: Vec<_> = record
        .lines
        .into_iter()
        .map(|(is_programs, text)| Utterance::new(is_programs, text))
        .collect();
    if let Some((index, better)) = record.blunder {
        lines[index].better = Some(better);
    }
    let end = match record.end {
        End::Won => GameEnd::Won,
        End::Failed(reason) => GameEnd::Failed(sentence(&reason)),
        End::Silent => GameEnd::Silent,
        End::TooLong => GameEnd::TooLong,
    };
    Ok(Played { end, lines, widths: record.widths, listed: record.listed })
}
