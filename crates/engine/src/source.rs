//! Sources of cases. Each kind is a file in this folder; `plan/lanes.rs` says which run uses which.
//!
//! A source only proposes cases that the format allows, and hears what became of each. It never runs
//! the rules, so it needs no session and no clock. A subject may bring sources of its own.

pub(crate) mod constants;
pub(crate) mod drawn;
pub(crate) mod edges;
pub(crate) mod fuzzed;
pub(crate) mod given;
pub(crate) mod growing;
pub(crate) mod periodic;
pub(crate) mod rare;
pub(crate) mod region;
pub(crate) mod small;
pub(crate) mod smallest;

use boyi_cases::{Case, Dice};
use boyi_game::Outcome;

use crate::report::Coverage;
use crate::subject::Reply;
use crate::verdict::Verdict;

/// What a source proposes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Draft {
    /// A case that the format allows. The problem may yet refuse it.
    Case(Case),
    /// A request for a case of this size from the problem's own generator.
    Generated(u64),
    /// This try led to no case.
    Miss,
    /// There are no more.
    End,
}

/// What became of a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The case went into an input.
    Used,
    /// The draft gave no legal case, or a case that is repeated or not wanted.
    Useless,
    /// Its answer was beyond the budget.
    TooHard,
}

/// How large the cases of a source are, which decides how they are answered and run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseSize {
    /// Search should reach each case. One that it does not reach is left out.
    Small,
    /// Each case gets the best answer to be had. One without an answer is still run.
    Any,
    /// The input is there to test the limits, so it gets as many cases as fit, and is run in a
    /// fresh process.
    Largest,
}

/// A source, and its place in a plan.
pub struct Lane<'a> {
    /// How a report calls its cases.
    pub name: &'static str,
    /// Its share of the work, relative to the other lanes. The shares of the engine's own lanes add
    /// up to about 30.
    pub share: u64,
    /// How large its cases are.
    pub case_size: CaseSize,
    /// Where they come from.
    pub source: Box<dyn Source + 'a>,
}

/// Yields cases.
pub trait Source: Send {
    /// The next draft.
    fn draw(&mut self, dice: &mut Dice) -> Draft;

    /// Hears the right outcome of the last draft, and says whether the subject is to be run on it.
    /// It is asked only where the cases of its lane are answered one by one.
    fn wants(&mut self, _case: &Case, _outcome: Option<Outcome>) -> bool {
        true
    }

    /// Hears what became of the last draft, how many `steps` it took, and how many were `allowed`.
    fn hear(&mut self, _fate: Fate, _steps: u64, _allowed: u64) {}

    /// More cases that keep the special feature of the last draft, such as a constant from the
    /// program's text. The first of them with a different outcome is run too, since a fault may
    /// show in only one outcome.
    fn variants(&mut self, _dice: &mut Dice) -> Vec<Case> {
        Vec::new()
    }

    /// The steps that the source itself has spent since the last call, such as on runs of an
    /// instrumented build. They count against its lane's share. A step is about 15 ns, but the
    /// count must not come from a clock, or a seed would not fix the order of inputs.
    fn take_own_work(&mut self) -> u64 {
        0
    }

    /// Whether it needs [`hear_reply`](Self::hear_reply) for each input before it begins the next.
    fn listens(&self) -> bool {
        false
    }

    /// Hears what the subject did with an input of its cases.
    fn hear_reply(&mut self, _input: &[Case], _reply: &Reply) {}

    /// Why the subject ends in `verdict` on an input from this source, and how to fix that, if the
    /// source knows. For example, it may have built the input to cause hash collisions.
    fn cause(&self, _input: &[Case], _verdict: Verdict) -> Option<String> {
        None
    }

    /// Takes back the last case, which did not fit into the input. A source that promises every case must
    /// yield it again.
    fn put_back(&mut self, _case: Case) {}

    /// Starts an input, and says how many of at most `most` cases it is to hold.
    fn begin_input(&mut self, _dice: &mut Dice, most: usize) -> usize {
        most
    }

    /// How far the source has come in its order of cases. This method and the next three are only
    /// for a source that lists every case in order, so that a report can say how far none was left
    /// out.
    fn mark(&self) -> u128 {
        0
    }

    /// Tells the source that a case which it yielded after [`mark`](Self::mark) returned this value
    /// was never compared.
    fn lose(&mut self, _mark: u128) {}

    /// Whether the source has yielded every legal case, and [`lose`](Self::lose) was never called.
    fn covers_everything(&self) -> bool {
        false
    }

    /// Adds detail to its rows of the report, such as how far its cases were complete.
    fn describe(&self, _parts: &mut [Coverage]) {}
}
