//! What the drivers need of a game, whether it comes from the catalog or from a rules file.

use boyi_cases::{Case, Dice};
use boyi_rules::Outcome;
use boyi_search::{Meter, Nimber, SearchError};

use crate::{Answer, CatalogGame, Evidence, Explanation, Statement};

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

/// A game with a judge's input and output.
pub trait Problem: Sync {
    /// The input format and the output words.
    fn statement(&self) -> &Statement;

    /// What its formula is: [`Evidence::Formula`] if it is verified, else [`Evidence::Guess`].
    fn formula_evidence(&self) -> Option<Evidence>;

    /// The inputs of the statement's samples.
    fn samples(&self) -> Vec<Vec<Case>> {
        Vec::new()
    }

    /// Whether `case` is sure to be quick to search; `None` if only trying can tell.
    fn is_searchable(&self, _case: &Case) -> Option<bool> {
        None
    }

    /// A legal case drawn from the structure of the game, with sequences of `length` where it can.
    fn hard_case(&self, _dice: &mut Dice, _length: usize) -> Option<Case> {
        None
    }

    /// The game itself, if it is written in Rust and so has known mistakes.
    fn as_catalog_game(&self) -> Option<&CatalogGame> {
        None
    }

    /// Fresh tables, for one thread.
    fn open(&self) -> Result<Box<dyn Session + '_>, Failure>;
}

/// Where one move from a case leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// To the start of this legal case, with the opponent as its first player.
    Case(Case),
    /// To the end of the game, with this outcome for the mover.
    End(Outcome),
    /// To a position that no legal case starts from.
    Other,
}

/// A [`Problem`] at work. A step of a [`Meter`] stands for some 15 ns, whatever the game is written in.
pub trait Session: Send {
    /// The answer by search alone.
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure>;

    /// The answers by the formula or the guess.
    fn formula(&mut self, cases: &[Case], meter: &mut Meter) -> Result<Vec<Answer>, Failure>;

    /// The Grundy value of the start.
    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure>;

    /// Who wins, and how.
    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure>;

    /// Where each first move leads, or `None` if there are more than `limit` or it cannot be told.
    /// With no move at all, there is one [`Next::End`].
    fn successors(
        &mut self,
        _case: &Case,
        _limit: usize,
        _meter: &mut Meter,
    ) -> Result<Option<Vec<Next>>, Failure> {
        Ok(None)
    }

    /// Whether `case` meets the constraints that the format cannot state.
    fn is_valid(&mut self, _case: &Case, _meter: &mut Meter) -> Result<bool, Failure> {
        Ok(true)
    }

    /// A case from the game's own generator, or why it is not legal; `None` if there is no generator.
    fn generate(
        &mut self,
        _seed: u64,
        _size: u64,
        _meter: &mut Meter,
    ) -> Result<Option<Result<Case, String>>, Failure> {
        Ok(None)
    }
}
