//! Why there is no answer.

use boyi_search::SearchError;

use crate::sample::SampleFault;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The budget ran out. The text says where, if that is known.
    #[error("{0}{1}")]
    OverBudget(SearchError, String),
    /// The game's own code recursed too deeply: on a large case, that is no fault of the rules.
    #[error("{0}")]
    TooDeep(String),
    /// The game has no such thing: no formula, say, or no Grundy values.
    #[error("{0}")]
    Unavailable(String),
    /// The formula panicked or gave no answer, which is a fault of the formula and not of the rules.
    #[error("{0}")]
    FormulaFailed(String),
    /// An output, such as this one, is right but for its letter case, and nobody has said if that counts.
    #[error(
        "`{0}` differs from the right output only in letter case, and the problem does not say \
         whether that counts"
    )]
    LetterCase(String),
    /// The program that was named as the reference is wrong or broken, as this shows.
    #[error("the reference program is not fit to give answers:\n{0}")]
    UnfitReference(String),
    /// The rules of `game` do not fit a sample of the statement.
    #[error(
        "{game}: the rules are wrong, unless {sample} is miscopied or of another problem: {fault}"
    )]
    #[allow(missing_docs)]
    WrongRules { game: String, sample: String, fault: Box<SampleFault> },
    /// The rules or a tool are at fault, and nothing more can be done.
    #[error("{0}")]
    Broken(String),
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Self {
        if error.is_over_budget() {
            Self::OverBudget(error, String::new())
        } else {
            Self::Unavailable(error.to_string())
        }
    }
}

impl Failure {
    /// Whether the case was too large, so that a smaller one may still be answered.
    pub fn is_overrun(&self) -> bool {
        matches!(self, Self::OverBudget(..) | Self::TooDeep(_))
    }
}

/// `None` if the case was too large; any other failure is passed on.
pub(crate) fn within_budget<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(failure) if failure.is_overrun() => Ok(None),
        other => other.map(Some),
    }
}
