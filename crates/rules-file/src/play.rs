//! Plays one game, as the judge, against an interactive program.
//!
//! At first the evaluator lists the moves. If it meets code that it cannot run, or the program does
//! not win, the recorded game is replayed with Python listing the moves. So a report of a lost game
//! never depends on the evaluator.

mod board;
mod contest;
mod referee;

use boyi_cases::Case;
use boyi_engine::{Dialogue, Failure, GameEnd, Played, Tactics};
use boyi_search::Meter;

use self::referee::Referee;
use crate::search::Searcher;

/// Why a game has stopped before the program won it.
enum Interruption {
    Ended(GameEnd),
    /// The evaluator cannot continue, so the game must be replayed with Python.
    NeedsPython,
    Failed(Failure),
}

impl From<Failure> for Interruption {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// A dialogue that is recorded, so that it can be replayed from the start without the program
/// taking part again.
struct Recording<'a> {
    dialogue: &'a mut dyn Dialogue,
    sent: Vec<String>,
    heard: Vec<Option<String>>,
    /// How many items of `sent`, and below of `heard`, the first game or its replay has gone past.
    sent_again: usize,
    heard_again: usize,
    /// The first line that differs between the first pass and the replay: what was sent, and what
    /// the replay would send.
    difference: Option<(String, String)>,
}

impl Recording<'_> {
    fn send(&mut self, line: &str) {
        match self.sent.get(self.sent_again) {
            Some(sent) if sent == line => {}
            Some(sent) => _ = self.difference.get_or_insert((sent.clone(), line.to_owned())),
            None => {
                self.dialogue.send(line);
                self.sent.push(line.to_owned());
            }
        }
        self.sent_again += 1;
    }

    /// The program's next word; `None` if it has ended or has been stopped.
    fn word(&mut self) -> Result<Option<String>, Failure> {
        if self.heard_again == self.heard.len() {
            self.heard.push(self.dialogue.word()?);
        }
        self.heard_again += 1;
        Ok(self.heard[self.heard_again - 1].clone())
    }
}

pub(crate) fn play(
    searcher: &mut Searcher,
    case: &Case,
    tactics: &Tactics,
    dialogue: &mut dyn Dialogue,
    meter: &mut Meter,
) -> Result<Played, Failure> {
    let (sent, heard) = (Vec::new(), Vec::new());
    let mut recording =
        Recording { dialogue, sent, heard, sent_again: 0, heard_again: 0, difference: None };
    let file = searcher.file;
    let mut referee = Referee::new(searcher, case, meter);
    if referee.is_native {
        match contest::run(&mut referee, tactics, &mut recording)? {
            Some(played @ Played { end: GameEnd::Won | GameEnd::TooLong, .. }) => {
                return Ok(played);
            }
            _ => (recording.sent_again, recording.heard_again) = (0, 0),
        }
        referee.is_native = false;
    }
    let played = contest::run(&mut referee, tactics, &mut recording)?;
    let played = played.expect("Python plays every game to an end");
    let is_cut_short = matches!(played.end, GameEnd::TooLong);
    let unsent = recording.sent.get(recording.sent_again).filter(|_| !is_cut_short);
    let unsent = unsent.map(|line| (line.clone(), "nothing".to_owned()));
    if let Some((ours, theirs)) = recording.difference.or(unsent) {
        let case = file.statement.format().inline(case);
        file.evaluation.record_difference(format!(
            "in the case {case}, the judge says {ours} in the evaluator, and {theirs} in Python"
        ));
    }
    Ok(played)
}
