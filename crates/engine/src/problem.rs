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
    /// The guess is wrong on this whole input.
    Refuted(String),
    /// Neither, or nothing was tried.
    Unknown,
}

/// A game with a judge's input and output.
///
/// Each method with a default is an ability. The engine uses those that a problem has, and never asks
/// what kind of problem it is.
pub trait Problem: Sync {
    /// The input format and the output words.
    fn statement(&self) -> &Statement;

    /// What its formula is: [`Evidence::Formula`] if it is verified, else [`Evidence::Guess`].
    fn formula_evidence(&self) -> Option<Evidence> {
        None
    }

    /// Fresh tables, for one thread.
    fn open(&self) -> Result<Box<dyn Session + '_>, Failure>;

    /// The statement's samples, for the rules to be held against.
    fn stated_samples(&self) -> &[Sample] {
        &[]
    }

    /// How a right output is told from a wrong one.
    fn judging(&self) -> Judging {
        Judging::Comparison
    }

    /// Whether `case` is sure to be quick to search; `None` if only trying can tell.
    fn is_searchable(&self, _case: &Case) -> Option<bool> {
        None
    }

    /// A legal case drawn from the structure of the game, with sequences of `length` where it can.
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

    /// The integers that stand in the rules, apart from the limits of the input.
    fn constants(&self) -> Vec<Int> {
        Vec::new()
    }

    /// The same rules with the second integer of each pair in place of the first.
    fn with_constants(&self, _replacements: &[(Int, Int)]) -> Option<Box<dyn Problem>> {
        None
    }

    /// A formula that is derived from the rules and proved for every legal case, if one can be had
    /// within `meter`. It needs no guess.
    fn derive_formula(&self, _meter: &mut Meter) -> Option<Box<dyn Formula>> {
        None
    }

    /// What a reader must know about how the rules were run. Asked when a run is over.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// The boxes of cases that are known to be quick to search, which give `verify` a fixed plan.
    fn regions(&self) -> Option<&Regions> {
        None
    }
}
