//! Runs one thread's subject on an input, and finds out whether it fails.

mod contradiction;

use std::slice;
use std::sync::Arc;

use boyi_cases::{Case, Size};

use crate::acceptor::Acceptor;
use crate::compare::Comparison;
use crate::failure::Failure;
use crate::finding::{Expected, Finding};
use crate::halt::Halt;
use crate::metered::MeteredSession;
use crate::oracle::{Oracles, SearchEffort};
use crate::problem::Problem;
use crate::statement::Statement;
use crate::subject::{Reply, Subject};
use crate::tuning;
use crate::verdict::Verdict;

/// What kind of thing the subject is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SubjectKind {
    /// It reads whole inputs, within the judge's limits on the number of cases.
    Program,
    /// The problem's own formula or guess.
    Formula,
    /// A known mistake, in place of the formula.
    Mistake,
}

/// All that is needed to judge one subject: the problem, its oracles and its acceptor.
#[derive(Clone)]
pub(crate) struct Lineup<'a> {
    pub(crate) problem: &'a dyn Problem,
    /// The problem's statement, perhaps adapted to another judge.
    pub(crate) statement: &'a Statement,
    pub(crate) comparison: Comparison,
    pub(crate) kind: SubjectKind,
    pub(crate) oracles: Oracles<'a>,
    pub(crate) acceptor: Arc<dyn Acceptor + 'a>,
}

/// How a subject is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Fresh,
    /// By a warm rerun, if the subject has those and the input is small.
    Warm,
}

/// One input to run. For a formula, the cases are independent and are batched only to save time.
pub(crate) struct Trial {
    pub(crate) cases: Vec<Case>,
    /// With `None`, the input is run only for crashes and time-outs.
    pub(crate) expected: Option<Expected>,
    pub(crate) way: Way,
}

/// What came of a trial.
pub(crate) struct Examined {
    pub(crate) cases: Vec<Case>,
    /// The right answers, if the subject's were compared with them.
    pub(crate) compared: Option<Expected>,
    pub(crate) finding: Option<Finding>,
    /// Whether it exceeded the time limit once, but not when it was run again.
    pub(crate) was_near_time_limit: bool,
}

pub(crate) struct Examiner<'a> {
    pub(crate) lineup: Lineup<'a>,
    pub(crate) subject: Box<dyn Subject + 'a>,
    pub(crate) session: MeteredSession<'a>,
    /// When the hunt, or the shrinking, ends. No input gets further runs after that.
    pub(crate) halt: Halt,
    /// What the subject did on its latest run.
    pub(crate) last_reply: Option<Reply>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(lineup: Lineup<'a>, subject: Box<dyn Subject + 'a>) -> Self {
        let session = MeteredSession::new(lineup.problem);
        Self { lineup, subject, session, halt: Halt::default(), last_reply: None }
    }

    /// The right answers to `input`, from the first oracle that knows them.
    pub(crate) fn expect(
        &mut self,
        input: &[Case],
        effort: SearchEffort,
    ) -> Result<Option<Expected>, Failure> {
        self.lineup.oracles.expect(input, &mut self.session, effort)
    }

    pub(crate) fn is_warm(&self, input: &[Case], way: Way) -> bool {
        way == Way::Warm
            && self.subject.has_warm_reruns()
            && Size::values_of(input) <= tuning::WARM_VALUES
    }

    /// Runs the subject once. Returns its output, or a finding if it crashed or exceeded a limit.
    pub(crate) fn run(
        &mut self,
        input: &[Case],
        way: Way,
    ) -> Result<Result<String, Box<Finding>>, Failure> {
        let (statement, was_warm) = (self.lineup.statement, self.is_warm(input, way));
        let reply = if was_warm {
            self.subject.warm_reply(statement, input)?
        } else {
            self.subject.reply(statement, input)?
        };
        let Reply { output: got, fault, .. } = self.last_reply.insert(reply).clone();
        let Some((verdict, detail)) = fault else { return Ok(Ok(got)) };
        let finding = Finding::new(input, verdict, None);
        Ok(Err(Box::new(Finding { got, details: vec![detail], was_warm, ..finding })))
    }

    /// Judges one run of the subject on `input`. Returns `None` if it passes.
    pub(crate) fn attempt(
        &mut self,
        input: &[Case],
        expected: Option<&Expected>,
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        if let Some(expected) = expected.filter(|expected| !expected.plies.is_empty()) {
            return Ok(self.hold_against_itself(&expected.plies, way)?.finding);
        }
        let acceptor = Arc::clone(&self.lineup.acceptor);
        let attempted = acceptor.attempt(self, input, expected, way);
        attempted.or_else(|failure| blame_formula(failure, input, expected).map(Some))
    }

    /// Runs a trial. A time-out, or a failure in a warm rerun, is run again before it is believed.
    pub(crate) fn examine(&mut self, trial: Trial) -> Result<Examined, Failure> {
        let Trial { cases, expected, way } = trial;
        let mut examined = match expected {
            Some(expected) if !expected.plies.is_empty() => {
                self.hold_against_itself(&expected.plies, way)?
            }
            compared => {
                let finding = self.attempt(&cases, compared.as_ref(), way)?;
                Examined { cases, compared, finding, was_near_time_limit: false }
            }
        };
        let Some(first) = examined.finding.take() else { return Ok(examined) };
        let timed_out = first.verdict == Verdict::TimeLimit;
        examined.finding = self.repeated(first)?;
        match &examined.finding {
            None => examined.was_near_time_limit = timed_out,
            // A run that ends in a crash has no answers to compare.
            Some(finding) if finding.verdict != Verdict::WrongAnswer => examined.compared = None,
            Some(_) => {}
        }
        Ok(examined)
    }

    /// Asks the oracles for the answer to `case`, and then [examines](Self::examine) the subject on it.
    pub(crate) fn examine_case(
        &mut self,
        case: &Case,
        effort: SearchEffort,
    ) -> Result<Examined, Failure> {
        let (input, cases) = (slice::from_ref(case), vec![case.clone()]);
        match self.expect(input, effort) {
            Ok(expected) => self.examine(Trial { cases, expected, way: Way::Fresh }),
            Err(failure) => {
                let finding = Some(blame_formula(failure, input, None)?);
                Ok(Examined { cases, compared: None, finding, was_near_time_limit: false })
            }
        }
    }

    /// Checks that the failure `first` happens again. A failure in a warm rerun counts only if a
    /// fresh run repeats it. A time-out must repeat too, since a busy machine can slow one run.
    fn repeated(&mut self, first: Finding) -> Result<Option<Finding>, Failure> {
        let timed_out = first.verdict == Verdict::TimeLimit;
        let runs = match (timed_out, first.was_warm) {
            (false, false) => return Ok(Some(first)),
            // This input has more cases than the judge is known to allow. It will be cut down and run
            // again in any case, so a rerun of the whole would only cost time.
            (true, _) if self.lineup.statement.may_be_too_many(&first.input) => {
                return Ok(Some(first));
            }
            (true, _) => 1,
            // One fresh pass does not show that the warm rerun was at fault: the answer may just vary.
            (false, true) => tuning::LEAST_RERUNS + 1,
        };
        for _ in 0..runs {
            match self.attempt(&first.input, first.expected.as_ref(), Way::Fresh)? {
                Some(again) if timed_out => return Ok(Some(again)),
                Some(again) => return self.repeated(again),
                None => {}
            }
        }
        if !timed_out {
            self.subject.distrust_warm();
        }
        Ok(None)
    }
}

/// A formula that panics or gives no answer has failed on `input`. Any other failure is passed on.
pub(crate) fn blame_formula(
    failure: Failure,
    input: &[Case],
    expected: Option<&Expected>,
) -> Result<Finding, Failure> {
    let Failure::FormulaFailed(fault) = failure else { return Err(failure) };
    Ok(Finding {
        details: vec![fault.to_string()],
        ..Finding::new(input, Verdict::RuntimeError, expected)
    })
}
