//! What the engine needs of a game, whether it is written in Rust or in a rules file.

use boyi_cases::{Case, Dice, Int};
use boyi_search::Meter;

use crate::failure::Failure;
use crate::formula::Formula;
use crate::halt::Halt;
use crate::judging::Judging;
use crate::mistake::Mistake;
use crate::sample::Sample;
use crate::session::Session;
use crate::source::region::{Ranges, Regions};
use crate::statement::Statement;
use crate::verdict::Evidence;

/// What came of a short try at proving a guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The guess is right for every legal input.
    Proved,
    /// The guess is wrong on this case, whose right output is this.
    Refuted(Case, String),
    /// The guess was neither proved nor refuted, or no proof was tried.
    Unknown,
}

/// A game with a judge's input and output.
///
/// Each method with a default is optional. The engine uses the ones that a problem implements, and
/// never asks what kind of problem it is.
pub trait Problem: Sync {
    /// The input format and the output words.
    fn statement(&self) -> &Statement;

    /// [`Evidence::Formula`] if the problem has a formula in Rust, [`Evidence::Guess`] if it has a
    /// guess, and `None` if it has neither.
    fn formula_evidence(&self) -> Option<Evidence> {
        None
    }

    /// A new session with empty search tables. Each thread opens its own.
    fn open(&self) -> Result<Box<dyn Session + '_>, Failure>;

    /// The statement's samples, for the rules to be held against.
    fn stated_samples(&self) -> &[Sample] {
        &[]
    }

    /// How a right output is told from a wrong one.
    fn judging(&self) -> Judging {
        Judging::Comparison
    }

    /// Whether the format alone says which cases are legal, so that [`Session::is_valid`] need not be asked.
    fn accepts_every_case(&self) -> bool {
        false
    }

    /// Whether search will answer `case` quickly; `None` if the problem cannot know without trying.
    fn is_searchable(&self, _case: &Case) -> Option<bool> {
        None
    }

    /// A random legal case of a kind on which solutions often fail, such as a large lost position. Its
    /// lists have `length` items if the limits allow that.
    fn hard_case(&self, _dice: &mut Dice, _length: usize) -> Option<Case> {
        None
    }

    /// Wrong formulas that a test set must refute.
    fn known_mistakes(&self) -> &[Mistake] {
        &[]
    }

    /// The ranges that a table shows unless told otherwise.
    fn usual_table(&self) -> Option<Ranges> {
        None
    }

    /// Tries to prove the guess, and gives up soon after `halt` is due.
    fn prove_guess(&self, _halt: &Halt) -> Proof {
        Proof::Unknown
    }

    /// The integer constants in the text of the rules, apart from the limits of the input.
    fn constants(&self) -> Vec<Int> {
        Vec::new()
    }

    /// A copy of the problem in whose rules the constant `old` is replaced by `new`, for each
    /// `(old, new)` pair.
    fn with_constants(&self, _replacements: &[(Int, Int)]) -> Option<Box<dyn Problem>> {
        None
    }

    /// A formula that is derived from the rules and proved for every legal case, if one can be had
    /// within `meter`. It needs no guess.
    fn derive_formula(&self, _meter: &mut Meter) -> Option<Box<dyn Formula>> {
        None
    }

    /// Remarks for the report on how the rules were run, such as that they fell back to Python.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The ranges of cases that the game's author knows to be quick to search. If there are any,
    /// `verify` searches those, instead of trying ever larger cases until search gets slow.
    fn regions(&self) -> Option<&Regions> {
        None
    }
}
