//! Asks the rules file about an interactive game: which moves are legal, and which is best. The
//! evaluator answers if it can, and otherwise `worker/boyi_worker/play.py` does.

use boyi_cases::Case;
use boyi_engine::{Failure, GameEnd};
use boyi_evaluator::{Became, ListedMove, Listing};
use boyi_game::{Ending, Play, Turn};
use boyi_search::{Budget, Meter};
use boyi_syntax::tree::{self, Constant};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Interruption;
use super::board::Board;
use crate::declaration::Interactive;
use crate::descriptions::CallStart;
use crate::search::Searcher;
use crate::wire::SentCase;
use crate::worker::Request;

/// The evaluator cannot stop after a given number of moves, so it is limited in steps: this many
/// per move allowed, and about 50 ms at most. If it runs out, Python takes over.
const STEPS_PER_MOVE: u64 = 30;
const MOST_LISTING_STEPS: u64 = 3_000_000;

/// A position, or one part of a sum. All parts are `Evaluated` while the evaluator lists the moves,
/// and all are `Held` while the Python worker does.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "(usize, u64)")]
pub(super) enum LivePart {
    Evaluated(Constant),
    /// The worker stores the part, and this process refers to it by `number`.
    Held {
        number: usize,
        letters: u64,
    },
}

impl From<(usize, u64)> for LivePart {
    fn from((number, letters): (usize, u64)) -> Self {
        Self::Held { number, letters }
    }
}

impl LivePart {
    /// The length of the part when written as Python code.
    pub(super) fn letters(&self) -> u64 {
        match self {
            Self::Evaluated(position) => position.to_string().len() as u64,
            Self::Held { letters, .. } => *letters,
        }
    }
}

/// The result of a move: the parts that replace the one moved in, or the end of the game.
#[derive(Clone, Deserialize)]
pub(super) enum Leads {
    /// The parts, and whether they are written as a `Sum`.
    Parts(Vec<LivePart>, bool),
    End(#[serde(deserialize_with = "named_ending")] Ending),
}

fn named_ending<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Ending, D::Error> {
    tree::Ending::deserialize(reader).map(Ending::from)
}

#[derive(Clone, Deserialize)]
pub(super) struct WordedMove {
    /// The move as a program prints it, with single spaces between its words.
    pub(super) words: String,
    pub(super) leads: Leads,
    pub(super) again: bool,
}

impl WordedMove {
    pub(super) fn does_the_same(&self, other: &Self) -> bool {
        match (&self.leads, &other.leads) {
            (Leads::End(own), Leads::End(others)) => own == others,
            (Leads::Parts(own, _), Leads::Parts(others, _)) => {
                own == others && self.again == other.again
            }
            _ => false,
        }
    }

    /// Converts a move that the evaluator listed. `None` if Python would refuse the move, or might
    /// format its words differently.
    fn evaluated(listed: ListedMove, words: Option<Constant>) -> Option<Self> {
        let word = |word: &Constant| match word {
            Constant::Int(number) => Some(number.to_string()),
            Constant::Str(text) if text.split(' ').all(is_word) => Some(text.clone()),
            _ => None,
        };
        let words = match words? {
            Constant::Tuple(words) | Constant::List(words) if !words.is_empty() => {
                words.iter().map(word).collect::<Option<Vec<_>>>()?.join(" ")
            }
            one => word(&one)?,
        };
        let leads = match listed.became {
            Became::Parts(parts) => {
                Leads::Parts(parts.into_iter().map(LivePart::Evaluated).collect(), false)
            }
            Became::Ending(ending) => Leads::End(ending.into()),
            Became::Score(_) => return None,
        };
        Some(Self { words, leads, again: listed.again })
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// What `moves` gives for one part.
#[derive(Deserialize)]
pub(super) enum Offer {
    Moves(Vec<WordedMove>),
    Over(#[serde(deserialize_with = "named_ending")] Ending),
}

#[derive(Serialize)]
struct BeginGame<'a> {
    case: SentCase<'a>,
}

impl Request for BeginGame<'_> {
    const OP: &'static str = "begin_game";
    type Reply = (Vec<LivePart>, bool);
}

/// A question about the game that the worker has begun, with a reply of type `T`.
#[derive(Serialize)]
struct AboutGame<T> {
    question: Question,
    parts: Vec<usize>,
    turn: u8,
    #[serde(skip)]
    reply: std::marker::PhantomData<T>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Offer { most: u64 },
    BestMove {},
    Hear { is_sum: bool, ignore_case: bool },
    Fault { is_sum: bool, problem: String },
}

impl<T: DeserializeOwned> Request for AboutGame<T> {
    const OP: &'static str = "about_game";
    /// `None` if the worker was restarted during the game, and so has lost its positions.
    type Reply = Option<T>;
}

#[derive(Deserialize)]
enum Heard {
    Move(WordedMove),
    /// The rules file's `hear` function read no word of the program's, so the move is looked up
    /// among those that `moves` lists.
    Nothing,
    Refused(String),
    Silent,
}

pub(super) struct Referee<'a, 's> {
    searcher: &'a mut Searcher<'s>,
    case: &'a Case,
    meter: &'a mut Meter,
    pub(super) is_native: bool,
}

impl<'a, 's> Referee<'a, 's> {
    pub(super) fn new(
        searcher: &'a mut Searcher<'s>,
        case: &'a Case,
        meter: &'a mut Meter,
    ) -> Self {
        let mut referee = Self { searcher, case, meter, is_native: false };
        referee.is_native = !referee.searcher.file.evaluation.is_off() && !referee.terms().hears;
        referee
    }

    pub(super) fn terms(&self) -> &'s Interactive {
        self.searcher.file.declaration.interactive.as_ref().expect("the file is interactive")
    }

    pub(super) fn is_sided(&self) -> bool {
        self.searcher.file.declaration.sided
    }

    pub(super) fn play(&self) -> Play {
        self.searcher.file.declaration.play()
    }

    pub(super) fn need_python(&self) -> Result<(), Interruption> {
        if self.is_native { Err(Interruption::NeedsPython) } else { Ok(()) }
    }

    /// The numbers under which the worker stores `parts`. A part that it does not store is skipped.
    pub(super) fn numbers(parts: &[LivePart]) -> Vec<usize> {
        let number = |part: &LivePart| match part {
            LivePart::Held { number, .. } => Some(*number),
            LivePart::Evaluated(_) => None,
        };
        parts.iter().filter_map(number).collect()
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        question: Question,
        (parts, turn): (&[LivePart], Turn),
        mut next_word: impl FnMut() -> Result<Option<String>, Failure>,
    ) -> Result<T, Interruption> {
        self.need_python()?;
        let (parts, reply) = (Self::numbers(parts), std::marker::PhantomData);
        let request = AboutGame::<T> { question, parts, turn: turn as u8, reply };
        let reply =
            self.searcher.converse(self.case, &request, self.meter, |(): ()| next_word())?;
        reply.ok_or(Interruption::Ended(GameEnd::TooLong))
    }

    /// The parts of the start position, and whether it is a `Sum`. `None` if the evaluator is in
    /// use and cannot represent the position.
    pub(super) fn start(&mut self) -> Result<Option<(Vec<LivePart>, bool)>, Failure> {
        let case = self.searcher.file.sent(self.case);
        if !self.is_native {
            return self.searcher.call(&BeginGame { case }, self.meter).map(Some);
        }
        let start = self.searcher.call(&CallStart { case }, self.meter)?;
        Ok(start
            .map(|(is_sum, parts)| (parts.into_iter().map(LivePart::Evaluated).collect(), is_sum)))
    }

    /// The moves of `part`, or the first `most` of them if there are more.
    pub(super) fn offer(
        &mut self,
        part: &LivePart,
        turn: Turn,
        most: u64,
    ) -> Result<Offer, Interruption> {
        let LivePart::Evaluated(position) = part else {
            return self.ask(Question::Offer { most }, (std::slice::from_ref(part), turn), no_word);
        };
        self.meter.check(0).map_err(Failure::from)?;
        let steps = most.saturating_mul(STEPS_PER_MOVE).min(MOST_LISTING_STEPS);
        let mut meter = Budget::default().steps(steps).bytes(self.meter.max_bytes()).meter();
        let offer = match self.searcher.list_with_words(self.case, position, turn, &mut meter) {
            Ok(Some((Listing::Over(Became::Ending(ending)), ..))) => {
                Some(Offer::Over(ending.into()))
            }
            // The judge picks a move by its index. If the moves came from a set, only Python knows
            // their order.
            Ok(Some((Listing::Moves(moves), words, false))) => {
                let moves = moves.into_iter().zip(words);
                let moves = moves.map(|(listed, words)| WordedMove::evaluated(listed, words));
                moves.collect::<Option<_>>().map(Offer::Moves)
            }
            _ => None,
        };
        offer.ok_or(Interruption::NeedsPython)
    }

    /// What a game that is not over is worth to `turn`.
    pub(super) fn value(&mut self, parts: &[LivePart], turn: Turn) -> Result<i128, Interruption> {
        if !self.is_native {
            return Ok(self.rate(parts, turn)?.0);
        }
        let position = |part: &LivePart| match part {
            LivePart::Evaluated(position) => Some(position.clone()),
            LivePart::Held { .. } => None,
        };
        let parts = Vec::from_iter(parts.iter().filter_map(position));
        let worth = self.searcher.value_at(self.case, &parts, turn, self.meter)?;
        worth.map(|worth| worth.value).ok_or(Interruption::NeedsPython)
    }

    /// The index of a part, and the move in it that wins soonest, or else does best.
    pub(super) fn best_move(
        &mut self,
        parts: &[LivePart],
        turn: Turn,
    ) -> Result<(usize, WordedMove), Interruption> {
        Ok(self.rate(parts, turn)?.1.expect("the game is not over"))
    }

    fn rate(
        &mut self,
        parts: &[LivePart],
        turn: Turn,
    ) -> Result<(i128, Option<(usize, WordedMove)>), Interruption> {
        self.ask(Question::BestMove {}, (parts, turn), no_word)
    }

    /// Calls the file's `hear` function, which parses the program's move. `None` if `hear` reads
    /// nothing, in which case the move must be looked up in the list of legal moves.
    pub(super) fn hear(
        &mut self,
        board: &Board,
        ignore_case: bool,
        next_word: impl FnMut() -> Result<Option<String>, Failure>,
    ) -> Result<Option<WordedMove>, Interruption> {
        let question = Question::Hear { is_sum: board.is_sum, ignore_case };
        match self.ask(question, (&board.parts, board.turn), next_word)? {
            Heard::Move(heard) => Ok(Some(heard)),
            Heard::Nothing => Ok(None),
            Heard::Refused(reason) => Err(Interruption::Ended(GameEnd::Failed(reason))),
            Heard::Silent => Err(Interruption::Ended(GameEnd::Silent)),
        }
    }

    /// An error in the rules file. The worker adds the position and the location of `moves` to
    /// `problem`.
    pub(super) fn fault_at(&mut self, board: &Board, problem: &str) -> Interruption {
        let question = Question::Fault { is_sum: board.is_sum, problem: problem.to_owned() };
        match self.ask::<Never>(question, (&board.parts, board.turn), no_word) {
            Err(interruption) => interruption,
        }
    }
}

#[derive(Deserialize)]
enum Never {}

fn no_word() -> Result<Option<String>, Failure> {
    Ok(None)
}
