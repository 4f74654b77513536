//! Why there is no answer.

use boyi_cases::{FormatError, Int};
use boyi_search::SearchError;

use crate::sample::SampleFault;
use crate::table::MAX_CASES;
use crate::verdict::Evidence;
use crate::wording::{grouped, one_line};

/// Why there is no answer. The fields of a variant are those that its message shows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Failure {
    /// The budget ran out. The text says where, if that is known.
    #[error("{0}{1}")]
    OverBudget(SearchError, String),
    /// The game's own code recursed too deeply. That counts as a case that is too large, and not as
    /// a fault of the rules.
    #[error("{0}")]
    TooDeep(String),
    /// The question does not apply to this game.
    #[error(transparent)]
    Unavailable(#[from] Lack),
    /// A fault of the formula, and not of the rules.
    #[error(transparent)]
    FormulaFailed(#[from] FormulaFault),
    /// The output that this holds is right but for its letter case, and neither the problem nor the
    /// user has said whether letter case counts.
    #[error(
        "`{0}` differs from the right output only in letter case, and the problem does not say \
         whether that counts"
    )]
    LetterCase(String),
    /// The program that was named as the reference is wrong or broken, as this report shows.
    #[error("the reference program is not fit to give answers:\n{0}")]
    UnfitReference(String),
    /// The checker program that the user named has crashed, or has refused the right answer.
    #[error(
        "{problem}\n  input: {}\n  output: {}\n  answer, by {}: {}",
        one_line(.input), one_line(.output), .by.phrase(), one_line(.answer)
    )]
    UnfitChecker { problem: String, input: String, output: String, by: Evidence, answer: String },
    /// Search has refuted an oracle that the run cannot do without.
    #[error("{} disagrees with search on this input:\n{input}", .oracle.phrase())]
    WrongOracle { oracle: Evidence, input: String },
    /// The rules do not fit a sample of the statement.
    #[error(
        "{game}: the rules are wrong, unless {sample} is miscopied or of another problem: {fault}"
    )]
    WrongRules { game: String, sample: String, fault: Box<SampleFault> },
    /// The rules keep state from one case to the next.
    #[error(
        "the rules answer the case {case} differently alone and after other cases. `moves` must give \
         the same moves whenever it is asked about one position of one case."
    )]
    HiddenState { case: String },
    /// The game's generator gives only illegal cases.
    #[error("`generate` gives no legal case: {first}")]
    UselessGenerator { first: String },
    /// The ranges of a table are wrong.
    #[error(transparent)]
    Table(#[from] TableError),
    /// An error that the rules, a tool or the system has worded itself, such as a Python exception.
    #[error("{0}")]
    Broken(String),
}

/// What a game lacks, so that a question about it has no answer. Each text is the name of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Lack {
    #[error("{0} has no `guess` function")]
    Guess(String),
    #[error("{0} has no `start` to give the value of")]
    Start(String),
    #[error("{0} has a `hear`, so `moves` lists only some moves, and it cannot be searched")]
    EveryMove(String),
    #[error(
        "{0} is interactive, so its tests are no pairs of an input and an output: a judge needs an \
         interactor as its output validator, which boyi does not write"
    )]
    FixedOutput(String),
    #[error("`output` does not ask who wins from a start, so no one line of play explains this.")]
    LineOfPlay,
    #[error("no Grundy values: {0}")]
    GrundyValues(Box<Self>),
    /// The game is of a kind that this solver cannot value.
    #[error(transparent)]
    Solver(SearchError),
    /// A method of [`Session`](crate::Session) or [`Subject`](crate::Subject), with this name, that the
    /// problem or the subject leaves at its default.
    #[error("`{0}` does not apply here")]
    Method(&'static str),
}

/// Why some ranges give no table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TableError {
    /// The format cannot be narrowed so, as when it has no such field.
    #[error(transparent)]
    Narrowing(#[from] FormatError),
    #[error("{field} is given two ranges")]
    TwoRanges { field: String },
    #[error("{field}={lo}..{hi} is out of range: {limits}")]
    OutOfRange { field: String, lo: Int, hi: Int, limits: String },
    #[error("no legal case lies in these ranges")]
    NoLegalCase,
    #[error("a table holds at most {} cases; narrow the ranges", grouped(MAX_CASES as u64))]
    TooManyCases,
}

/// How a formula in Rust fails, other than by a wrong answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum FormulaFault {
    #[error("The formula panicked: {0}")]
    Panicked(String),
    #[error("The formula gives no answer.")]
    NoAnswer,
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Self {
        if error.is_over_budget() {
            Self::OverBudget(error, String::new())
        } else {
            Lack::Solver(error).into()
        }
    }
}

impl Failure {
    /// Whether the case was too large, so that a smaller one may still be answered.
    pub fn is_overrun(&self) -> bool {
        matches!(self, Self::OverBudget(..) | Self::TooDeep(_))
    }

    /// Whether the rules or a tool are at fault, so that no other question should be asked of them.
    pub fn is_fatal(&self) -> bool {
        let is_about_one_question =
            matches!(self, Self::Unavailable(_) | Self::FormulaFailed(_) | Self::LetterCase(_));
        !self.is_overrun() && !is_about_one_question
    }
}

/// `None` if the case was too large; any other failure is passed on.
pub(crate) fn within_budget<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(failure) if failure.is_overrun() => Ok(None),
        other => other.map(Some),
    }
}
