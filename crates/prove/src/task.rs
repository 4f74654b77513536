//! What a proof starts from.

use std::time::Duration;

use boyi_cases::{Case, Format};
pub(crate) use boyi_game::Play;
use boyi_syntax::tree::{Constant, Program};

use crate::proof::Refutation;

/// The functions of a rules file that [`Task::program`] must hold, where the file has them.
pub const FUNCTIONS: [&str; 6] = ["moves", "start", "guess", "claim", "valid", "output"];

/// A rules file whose guess is to be proved.
pub struct Task<'a> {
    /// The tree of the file's [`FUNCTIONS`].
    pub program: &'a Program,
    /// The format of the input.
    pub format: &'a Format,
    /// What running out of moves means.
    pub play: Play,
    /// What is printed for a win, a loss and a draw. Without words, the score is printed.
    pub words: &'a [String],
    /// Whether two outputs count as the same.
    pub is_same_output: fn(&str, &str) -> bool,
    /// How the judge takes an answer.
    pub answers: Answers,
    /// An input at which the guess contradicts its own answers one move on, if the caller found
    /// one. The guess then cannot be right, so a proof of it is discarded.
    pub contradiction: Option<&'a str>,
}

impl Task<'_> {
    /// Whether `moves` asks for the field `name`, or for `turn`.
    pub(crate) fn moves_ask_for(&self, name: &str) -> bool {
        let parameters = self.program.entry("moves").map_or(&[][..], |moves| &moves.parameters);
        parameters.iter().skip(1).any(|parameter| parameter.name == name)
    }

    /// Whether some field is the length of a later one.
    pub(crate) fn has_lengths(&self) -> bool {
        self.format.fields().iter().any(|field| field.is_length())
    }
}

/// How the judge takes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answers {
    /// The judge compares the output with the right one.
    Compared,
    /// The judge plays against the program, and `moves` lists every move.
    Played,
    /// The judge plays against the program, and `moves` lists only some of the moves: the file has
    /// a `hear` function that reads the program's move.
    Heard,
    /// The judge runs a checker.
    Checked,
}

impl Answers {
    /// Why the rules do not say which outputs are right, if they do not.
    pub fn obstacle(self) -> Option<&'static str> {
        match self {
            Self::Compared | Self::Played => None,
            Self::Heard => Some("a game with `hear`, whose `moves` lists only some moves"),
            Self::Checked => Some("a checker"),
        }
    }
}

/// What a proof may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Time on the clock, after which the proof stops.
    pub time: Duration,
    /// The CPU time of one query.
    pub query_time: Duration,
    /// How many queries may be put to an SMT solver.
    pub queries: usize,
    /// How many queries may time out or be answered "unknown" before the proof stops.
    pub unanswered: usize,
    /// Whether to take the slow routes too: to search every legal input, and to prove list lengths
    /// one by one even if there are too many to finish.
    pub is_thorough: bool,
}

impl Allowance {
    /// For a proof that another command, such as `hack`, makes in passing. It is bounded by counted
    /// work, so its result does not depend on the machine's load. The time only stops an SMT solver
    /// that hangs.
    pub const BRIEF: Self = Self {
        time: Duration::from_secs(60),
        query_time: Duration::from_secs(1),
        queries: 160,
        unanswered: 3,
        is_thorough: false,
    };

    /// Any number of queries, within `time`.
    pub fn of_time(time: Duration) -> Self {
        let query_time = time / crate::tuning::QUERY_SHARE;
        Self { time, query_time, queries: usize::MAX, unanswered: usize::MAX, is_thorough: true }
    }
}

/// The rules file as Python runs it. An error is Python's own message.
pub trait Python: Send {
    /// What `valid` says.
    fn is_valid(&mut self, case: &Case) -> Result<bool, String>;

    /// What `guess` prints.
    fn guess(&mut self, case: &Case) -> Result<String, String>;

    /// What the `output` function prints when the start is worth `value`.
    fn output(&mut self, case: &Case, value: i128) -> Result<String, String>;

    /// The answer by search, if a fixed, small amount of work reaches it.
    fn search_briefly(&mut self, case: &Case) -> Option<String>;

    /// Each of `cases` that is valid, with its answer by search and what `guess` prints. `None` if
    /// some answer is not to be had within `time`.
    fn search(&mut self, cases: &[Case], time: Duration) -> Option<Vec<Refutation>>;

    /// The Grundy value of the start by search, if it has one and `time` is enough to find it. A
    /// start at which `moves` returns `LOSE` also gives 0.
    fn grundy(&mut self, case: &Case, time: Duration) -> Option<i128>;

    /// The position that `start` returns: each part if it is a `Sum`, and else the one position.
    fn start(&mut self, case: &Case) -> Result<Vec<Constant>, String>;

    /// What the player whose `turn` it is can do in one `part` of a position.
    fn choices(&mut self, case: &Case, part: &Constant, turn: u8) -> Result<Choices, String>;
}

/// What a player can do.
#[derive(Clone, Debug)]
pub enum Choices {
    /// Nothing: the game is over, and worth this much to that player.
    Over(i128),
    /// The player makes one of these moves.
    Moves(Vec<Step>),
}

/// One move.
#[derive(Clone, Debug)]
pub struct Step {
    /// The mover's points.
    pub gain: i128,
    /// What the end of the game is worth to the mover, if the move is an ending.
    pub end: Option<i128>,
    /// The next position: each part if it is a `Sum`, and else the one position.
    pub parts: Vec<Constant>,
}
