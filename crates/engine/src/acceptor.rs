//! Acceptors say whether a subject did right on an input: by equality, by a checker, or in play.

pub(crate) mod checker;
pub(crate) mod equal;
mod lines;
pub(crate) mod play;

use std::sync::Arc;

use boyi_cases::Case;

use self::checker::{OutsideChecker, OwnChecker};
use self::equal::Equal;
use crate::compare::Comparison;
use crate::examiner::{Examiner, Way};
use crate::failure::Failure;
use crate::finding::{Expected, Finding};
use crate::judging::{Judging, Objection, OutputChecker};
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::problem::Problem;
use crate::source::CaseSize;
use crate::statement::{Answer, Statement};
use crate::tuning;
use crate::verdict::Verdict;

pub(crate) trait Acceptor: Send + Sync {
    /// What is wrong with `output`, given the right answers.
    fn object(
        &self,
        input: &[Case],
        expected: &Expected,
        output: &str,
        session: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure>;

    /// Runs the subject on `input`, and returns a finding if it fails. If `expected` is `None`, it
    /// fails only by a crash or by exceeding a limit.
    fn attempt(
        &self,
        examiner: &mut Examiner,
        input: &[Case],
        expected: Option<&Expected>,
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        let got = match examiner.run(input, way)? {
            Ok(got) => got,
            Err(fault) => return Ok(Some(Finding { expected: expected.cloned(), ..*fault })),
        };
        let Some(right) = expected else { return Ok(None) };
        let objection = self.object(input, right, &got, &mut examiner.session)?;
        Ok(objection.map(|Objection { details, culprit }| Finding {
            got,
            details,
            culprit,
            was_warm: examiner.is_warm(input, way),
            ..Finding::new(input, Verdict::WrongAnswer, expected)
        }))
    }

    /// The clearest form of a finding whose input has been shrunk; `None` if it turns out to be no
    /// fault of the subject's.
    fn clarify(&self, _: &mut Examiner, finding: Finding) -> Result<Option<Finding>, Failure> {
        Ok(Some(finding))
    }

    /// Whether every case has exactly one right output.
    fn is_equality(&self) -> bool {
        false
    }

    /// Whether this acceptor can use the answers of a formula or a reference to judge an input
    /// beyond search.
    fn uses_outside_answers(&self) -> bool {
        true
    }

    /// Whether the subject can be expected to pass a case with this answer. In interactive play it
    /// cannot if its side has no win.
    fn is_fair(&self, _answer: &Answer) -> bool {
        true
    }

    /// Whether an input that has passed once need never be tried again.
    fn exhausts_an_input(&self) -> bool {
        false
    }

    /// The steps that a lane is charged for one [`attempt`](Self::attempt) on a program.
    fn steps(&self, case_size: CaseSize) -> u64 {
        if case_size == CaseSize::Largest {
            tuning::FRESH_RUN_STEPS
        } else {
            tuning::WARM_RUN_STEPS
        }
    }

    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }
}

/// The acceptor for a problem that is not interactive. The user's `checker` overrides the problem's own.
pub(crate) fn of_outputs<'a>(
    problem: &dyn Problem,
    statement: &'a Statement,
    comparison: Comparison,
    checker: Option<&'a dyn OutputChecker>,
) -> Arc<dyn Acceptor + 'a> {
    match (checker, problem.judging()) {
        (Some(checker), _) => Arc::new(OutsideChecker { statement, checker }),
        (None, Judging::Checker) => Arc::new(OwnChecker { statement, comparison }),
        (None, _) => Arc::new(Equal { statement, comparison }),
    }
}
