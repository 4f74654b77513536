//! How a problem's outputs are judged, and the types used by checkers and interactive play.

use crate::failure::Failure;

/// How a problem tells a right output from a wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judging {
    /// There is one right output.
    Comparison,
    /// Several outputs may be right, and [`Session::check`](crate::Session::check) judges each.
    Checker,
    /// The subject plays against [`Session::play`](crate::Session::play).
    Play {
        /// Whether the subject moves first; `None` if it chooses.
        moves_first: Option<bool>,
        /// Whether every move is listed, so that the game can be searched.
        is_searched: bool,
    },
}

/// Why an output is wrong.
#[derive(Default)]
pub struct Objection {
    /// What to tell the reader.
    pub details: Vec<String>,
    /// The index of the first case whose answer is wrong.
    pub culprit: Option<usize>,
}

/// A checker of outputs from outside the problem, such as a testlib checker.
pub trait OutputChecker: Sync {
    /// Why `output` is wrong for `input`, if it is, given one right `answer`.
    fn refusal(&self, input: &str, output: &str, answer: &str) -> Result<Option<String>, Failure>;
}

/// One line of a dialogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Utterance {
    /// Whether the program said it, and not the judge.
    pub is_programs: bool,
    /// What was said.
    pub text: String,
    /// The line that the program should have printed, if this line threw away its win.
    pub better: Option<String>,
}

impl Utterance {
    /// A line of a dialogue, with `better` unset.
    pub fn new(is_programs: bool, text: String) -> Self {
        Self { is_programs, text, better: None }
    }
}

/// How boyi, as the subject's opponent, is to play one interactive game.
pub struct Tactics<'a> {
    /// Whether search reaches the case, and has found that the subject can win it.
    pub is_searched: bool,
    /// The opponent's first replies, each an index into its legal moves. One is used wherever the
    /// opponent has several moves and knows no winning one.
    pub line: &'a [usize],
    /// The seed for random replies once `line` is used up. Without it, the opponent then takes its
    /// first legal move.
    pub seed: Option<u64>,
    /// Whether a word may be in any letter case.
    pub ignore_case: bool,
    /// The most legal moves that may be generated in the whole game, which bounds its cost.
    pub most_listed: u64,
}

/// How a game ended for the subject.
pub enum GameEnd {
    /// The subject won.
    Won,
    /// The subject lost, drew, or broke a rule, as the text explains.
    Failed(String),
    /// The subject exited, or was stopped, when it was its turn to print.
    Silent,
    /// The game was abandoned, since it needs more moves generated than [`Tactics::most_listed`].
    TooLong,
}

/// One game that has been played.
pub struct Played {
    /// How it ended.
    pub end: GameEnd,
    /// What was said.
    pub lines: Vec<Utterance>,
    /// How many moves the opponent had at each of its choices.
    pub widths: Vec<usize>,
    /// How many legal moves were generated in the whole game.
    pub listed: u64,
}
