//! A catalog formula, or a known mistake, put through the check one case at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use boyi_cases::{Case, Dice, Format, Tests};
use boyi_rules::Outcome;
use boyi_search::Budget;

use crate::check::{Expected, Finding, check};
use crate::minimise::{Minimiser, smallest_cases};
use crate::referee::Referee;
use crate::{
    Answer, CatalogGame, Comparison, Counterexample, Evidence, Failure, Mistake, Problem, Reply,
    Report, Verdict,
};

/// The longest sequence in an ordinary drawn case.
pub(crate) const SHORT: usize = 10;
/// The smallest cases that are tried first, since shrinking can stop short of them.
const SCANNED_CASES: usize = 2000;

/// Mostly short. But where the length is all that grows, those never leave the reach of search.
pub(crate) fn ordinary_length(dice: &mut Dice) -> usize {
    if dice.one_in(16) { 3 * SHORT } else { SHORT }
}

/// The oracle for a case.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Search,
    /// One-ply consistency or a second method for the formula, and the formula for a mistake.
    WithoutSearch,
    /// An outcome that a proved period gives.
    Period(Outcome),
}

/// The right answer and its source, unless the formula panicked first; and how the subject fails.
type Checked = (Option<(Answer, Evidence)>, Option<Finding>);

/// Holds a game's formula, or one of its known mistakes, against its rules.
///
/// The fuzz targets, the property tests, the regression cases and `verify` all go through this.
pub struct Checker<'a> {
    game: &'a CatalogGame,
    mistake: Option<&'a Mistake>,
    referee: Box<dyn Referee>,
}

impl<'a> Checker<'a> {
    /// A checker of `mistake`, or of the formula if there is none.
    pub fn new(game: &'a CatalogGame, mistake: Option<&'a Mistake>) -> Self {
        Self { game, mistake, referee: (game.new_referee)() }
    }

    /// The cases that the subject must get right: up to `u64::MAX`, but a mistake only to the judge's limits.
    pub fn format(&self) -> &'a Format {
        if self.mistake.is_some() { &self.game.judged.format } else { &self.game.widest.format }
    }

    /// A case within reach of search, within the judge's limits, or within those of `u64`. If `long`,
    /// its sequences are as long as the judge allows.
    pub fn draw(&self, dice: &mut Dice, long: bool) -> Case {
        let length = if long { usize::MAX } else { ordinary_length(dice) };
        self.draw_of_length(dice, length)
    }

    /// The same, with sequences of up to `length`; or as long as allowed, if that is `usize::MAX`.
    pub(crate) fn draw_of_length(&self, dice: &mut Dice, length: usize) -> Case {
        let long = length == usize::MAX;
        let game = self.game;
        let region = match dice.below(3) {
            0 if !long && !game.sampled.is_empty() => &game.sampled[dice.below(game.sampled.len())],
            2 if self.mistake.is_none() => &game.widest,
            _ => &game.judged,
        };
        game.draw(region, dice, length, long)
    }

    /// Whether the subject gets `case` right.
    pub fn agrees(&mut self, case: &Case) -> Result<bool, Failure> {
        Ok(self.find(case)?.is_none())
    }

    /// If the subject gets `case` wrong, a report on the smallest case that it leads to.
    pub fn refute(&mut self, case: &Case) -> Result<Option<Counterexample>, Failure> {
        self.find(case)?.map(|finding| Ok(self.minimise(finding)?.1)).transpose()
    }

    fn find(&mut self, case: &Case) -> Result<Option<Finding>, Failure> {
        let searchable = self.game.is_searchable(case) == Some(true);
        Ok(self.check(case, if searchable { Method::Search } else { Method::WithoutSearch })?.1)
    }

    pub(crate) fn check(&mut self, case: &Case, method: Method) -> Result<Checked, Failure> {
        let mut expected = None;
        let reply = catch_unwind(AssertUnwindSafe(|| self.run(case, method, &mut expected)))
            .unwrap_or_else(|panic| {
                let message = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                let detail = format!("The formula panicked: {}", message.unwrap_or("no message"));
                Ok(Reply::printed(String::new()).failing(Verdict::RuntimeError, detail))
            })?;
        let finding = check(
            self.game.statement(),
            Comparison::Strict,
            slice::from_ref(case),
            expected.as_ref(),
            reply,
        );
        Ok((
            expected.and_then(|mut expected| Some((expected.answers.pop()?, expected.evidence))),
            finding,
        ))
    }

    fn run(
        &mut self,
        case: &Case,
        method: Method,
        expected: &mut Option<Expected>,
    ) -> Result<Reply, Failure> {
        let mut meter = Budget::default().meter();
        let (truth, evidence) = match method {
            Method::Search => (self.referee.search(case, &mut meter)?, Evidence::Search),
            Method::Period(outcome) => (outcome, Evidence::Period),
            Method::WithoutSearch if self.mistake.is_some() => {
                (self.referee.formula(case), Evidence::Formula)
            }
            Method::WithoutSearch => self.referee.without_search(case),
        };
        *expected = Some(Expected { answers: vec![self.game.answer(truth)], evidence });
        let claim = self
            .mistake
            .map_or_else(|| self.referee.formula(case), |mistake| (mistake.answer)(case));
        let reply = Reply::printed(self.game.statement().output(&[self.game.answer(claim)]));
        if self.mistake.is_some() || claim != truth {
            return Ok(reply);
        }
        Ok(match self.referee.flaw(case, (evidence == Evidence::Search).then_some(&mut meter))? {
            Some(flaw) => reply.failing(Verdict::WrongAnswer, flaw),
            None => reply,
        })
    }

    pub(crate) fn minimise(
        &mut self,
        finding: Finding,
    ) -> Result<(Verdict, Counterexample), Failure> {
        let game = self.game;
        let format = &self.format().clone().with_tests(Tests::Single).expect("one case is allowed");
        let mut retry = |input: &[Case]| self.find(&input[0]);
        let mut minimiser = Minimiser { format, best: finding, deadline: None, retry: &mut retry };
        minimiser.scan(smallest_cases(format).take(SCANNED_CASES).collect(), SCANNED_CASES)?;
        minimiser.shrink()?;
        let mut best = minimiser.best;
        if best.expected.as_ref().is_some_and(|expected| expected.evidence == Evidence::OnePly) {
            best.details.push(
                "The formula contradicts itself: it is wrong here, or in its move, or one move on."
                    .to_owned(),
            );
        }
        let case = &best.input[0];
        if !game.judged.format.admits(case) {
            best.details.push(
                "This input is beyond the judge's limits, but the formula must hold on all of u64."
                    .to_owned(),
            );
        }
        let searchable = game.is_searchable(case) == Some(true);
        let explain =
            || self.referee.explain(case, searchable, &mut Budget::default().meter()).ok();
        // A formula in doubt must not be the one to explain.
        let is_sound =
            |why: &crate::Explanation| self.mistake.is_some() || why.evidence == Evidence::Search;
        let explanation = catch_unwind(AssertUnwindSafe(explain)).ok().flatten().filter(is_sound);
        Ok((best.verdict, Counterexample::new(game.statement(), best, explanation)))
    }

    /// The command that hunts this subject.
    pub(crate) fn reproduce(&self, report: &Report) -> String {
        let mistake = self.mistake.map(|mistake| format!(" --mistake {}", mistake.name()));
        format!("boyi verify {}{} --seed {}", report.game, mistake.unwrap_or_default(), report.seed)
    }
}
