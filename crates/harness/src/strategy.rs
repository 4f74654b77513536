//! Cases for proptest, shrunk by the declared format.

use std::fmt::{self, Debug, Formatter};

use boyi_cases::{Case, Dice, Shrinker};
use boyi_engine::{CaseTester, Problem, Regions};
use proptest::prelude::Rng as _;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

/// One case in this many has sequences as long as the format allows.
const LONG_ODDS: usize = 256;

/// A proptest [`Strategy`] of the legal cases of a game, of every size up to its limits.
#[derive(Clone, Copy)]
pub struct Cases<'a> {
    problem: &'a dyn Problem,
    regions: &'a Regions,
    long_odds: usize,
}

impl<'a> Cases<'a> {
    /// The cases that the formula of `problem` must get right, drawn from its `regions`.
    pub fn new(problem: &'a dyn Problem, regions: &'a Regions) -> Self {
        Self { problem, regions, long_odds: LONG_ODDS }
    }

    /// Restricts the strategy to cases whose sequences are as long as the format allows.
    pub fn longest(self) -> Self {
        Self { long_odds: 1, ..self }
    }
}

impl Debug for Cases<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_tuple("Cases").field(&self.problem.statement().name()).finish()
    }
}

impl<'a> Strategy for Cases<'a> {
    type Tree = ShrinkingCase<'a>;
    type Value = Case;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let tester = CaseTester::new(self.problem, self.regions, None);
        let mut dice = Dice::seeded(runner.rng().next_u64(), 0);
        let long = dice.one_in(self.long_odds);
        let shrinker = Shrinker::new(tester.format(), vec![tester.draw(&mut dice, long)]);
        Ok(ShrinkingCase { shrinker, proposal: None })
    }
}

/// The [`ValueTree`] of [`Cases`]. Every case that it offers is legal.
pub struct ShrinkingCase<'a> {
    shrinker: Shrinker<'a>,
    proposal: Option<Vec<Case>>,
}

impl ValueTree for ShrinkingCase<'_> {
    type Value = Case;

    fn current(&self) -> Case {
        self.proposal.as_deref().unwrap_or(self.shrinker.best())[0].clone()
    }

    /// proptest calls this when the current case failed the test. Keep it, and shrink on from it.
    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.proposal.take() {
            self.shrinker.accept(failing);
        }
        self.complicate()
    }

    /// proptest calls this when the current case passed the test. Go back to the smallest failing
    /// case so far, and try another way to shrink it.
    fn complicate(&mut self) -> bool {
        self.proposal = self.shrinker.propose();
        self.proposal.is_some()
    }
}
