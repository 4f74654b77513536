//! The trial: one input, the subject's output, and the judges' word on it.

use std::time::Instant;

use boyi_cases::{Case, Size};

use crate::compare::Comparison;
use crate::failure::Failure;
use crate::finding::{Expected, Finding};
use crate::judge::Judge;
use crate::judge::checker::{OutsideChecker, OwnChecker};
use crate::judge::equal::Equal;
use crate::judge::formula::TrustedFormula;
use crate::judge::one_ply::OnePly;
use crate::judge::play::{Match, Opponent};
use crate::judge::reference::Reference;
use crate::judging::{Judging, Objection, OutputChecker};
use crate::oracle::Oracle;
use crate::problem::Problem;
use crate::statement::Statement;
use crate::subject::{OpenSubject, Reply, Subject};
use crate::tuning;
use crate::verdict::Verdict;

/// What judges the inputs that search does not reach.
pub(crate) enum Fallback<'a> {
    /// The subject is the problem's formula, and is held against itself.
    OnePly,
    Formula(TrustedFormula),
    Reference(Reference<'a>),
    Nothing,
}

impl Fallback<'_> {
    pub(crate) fn formula(&self) -> Option<&TrustedFormula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        match self {
            Self::Formula(formula) => formula.notes().collect(),
            Self::Reference(reference) => Vec::from_iter(reference.note()),
            Self::OnePly | Self::Nothing => Vec::new(),
        }
    }
}

/// What says whether the subject did right.
#[derive(Clone, Copy)]
pub(crate) enum Arbiter<'a> {
    Equal,
    OwnChecker,
    OutsideChecker(&'a dyn OutputChecker),
    Play(&'a Opponent),
}

impl<'a> Arbiter<'a> {
    /// For a subject that answers in one piece. A checker from outside comes before the problem's.
    pub(crate) fn of_outputs(
        problem: &dyn Problem,
        checker: Option<&'a dyn OutputChecker>,
    ) -> Self {
        match (checker, problem.judging()) {
            (Some(checker), _) => Self::OutsideChecker(checker),
            (None, Judging::Checker) => Self::OwnChecker,
            (None, _) => Self::Equal,
        }
    }

    pub(crate) fn opponent(self) -> Option<&'a Opponent> {
        if let Self::Play(opponent) = self { Some(opponent) } else { None }
    }
}

/// What a run plugs into the engine, apart from its sources of cases.
#[derive(Clone, Copy)]
pub(crate) struct Lineup<'a> {
    pub(crate) problem: &'a dyn Problem,
    /// The problem's statement, perhaps adapted to another judge.
    pub(crate) statement: &'a Statement,
    pub(crate) comparison: Comparison,
    pub(crate) fallback: &'a Fallback<'a>,
    pub(crate) arbiter: Arbiter<'a>,
}

impl<'a> Lineup<'a> {
    /// The judge that looks at every output.
    pub(crate) fn first_judge(self) -> Box<dyn Judge + 'a> {
        let Self { statement, comparison, .. } = self;
        match self.arbiter {
            Arbiter::Equal | Arbiter::Play(_) => Box::new(Equal { statement, comparison }),
            Arbiter::OwnChecker => Box::new(OwnChecker { statement, comparison }),
            Arbiter::OutsideChecker(checker) => Box::new(OutsideChecker { statement, checker }),
        }
    }

    /// The judges of one thread, in the order in which they are asked.
    pub(crate) fn judges(self) -> Result<Vec<Box<dyn Judge + 'a>>, Failure> {
        let mut judges = vec![self.first_judge()];
        match self.fallback {
            Fallback::OnePly => judges.push(Box::new(OnePly)),
            Fallback::Formula(formula) => judges.push(Box::new(formula)),
            Fallback::Reference(reference) => judges.push(reference.open()?),
            Fallback::Nothing => {}
        }
        Ok(judges)
    }

    pub(crate) fn examiner(self, subject: &'a dyn OpenSubject) -> Result<Examiner<'a>, Failure> {
        self.examiner_of(subject.open()?)
    }

    pub(crate) fn examiner_of(
        self,
        subject: Box<dyn Subject + 'a>,
    ) -> Result<Examiner<'a>, Failure> {
        Ok(Examiner {
            lineup: self,
            subject,
            judges: self.judges()?,
            oracle: Oracle::new(self.problem),
            deadline: None,
        })
    }
}

/// Where the right answers to a trial are to come from.
pub(crate) enum Truth {
    /// They came with the cases.
    Known(Expected),
    /// Search, if it reaches them in this many steps; else the judges.
    Search(u64),
    /// The judges alone.
    Judges,
    /// Nowhere: the input is run only for crashes and time-outs.
    Unknown,
}

/// One input to run.
pub(crate) struct Trial {
    pub(crate) cases: Vec<Case>,
    pub(crate) truth: Truth,
    /// Whether it is there to test the limits, which only a fresh process can do.
    pub(crate) needs_fresh_run: bool,
}

impl Trial {
    pub(crate) fn of(case: Case, truth: Truth) -> Self {
        Self { cases: vec![case], truth, needs_fresh_run: false }
    }
}

/// How a subject is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Fresh,
    /// By its quick path, if it has one and the input is small.
    Quick,
}

/// What came of a trial.
pub(crate) struct Examined {
    /// The right answers, if the subject's were compared with them.
    pub(crate) compared: Option<Expected>,
    pub(crate) finding: Option<Finding>,
    /// Whether it passed the time limit once, but not again.
    pub(crate) was_near_time_limit: bool,
}

/// One thread's subject, judges and session.
pub(crate) struct Examiner<'a> {
    pub(crate) lineup: Lineup<'a>,
    pub(crate) subject: Box<dyn Subject + 'a>,
    pub(crate) oracle: Oracle<'a>,
    /// When the hunt, or the shrinking, ends. No input is played again after that.
    pub(crate) deadline: Option<Instant>,
    judges: Vec<Box<dyn Judge + 'a>>,
}

impl<'a> Examiner<'a> {
    /// The subject and its opponent, if the problem is interactive.
    pub(crate) fn as_match(&mut self) -> Option<Match<'_, 'a>> {
        Some(Match {
            opponent: self.lineup.arbiter.opponent()?,
            statement: self.lineup.statement,
            subject: &mut *self.subject,
            oracle: &mut self.oracle,
            deadline: self.deadline,
        })
    }

    /// The right answers to `input`, if they can be had.
    pub(crate) fn expect(
        &mut self,
        input: &[Case],
        truth: Truth,
    ) -> Result<Option<Expected>, Failure> {
        let mut expected = match truth {
            Truth::Known(expected) => Some(expected),
            Truth::Search(steps) => self.oracle.search(input, steps)?,
            Truth::Judges => None,
            Truth::Unknown => return Ok(None),
        };
        for judge in &mut self.judges {
            if expected.is_none() {
                expected = judge.expect(input, &mut self.oracle)?;
            }
        }
        Ok(expected.or_else(|| self.lineup.arbiter.opponent().map(|_| Expected::by_play(input))))
    }

    pub(crate) fn is_quick(&self, input: &[Case], way: Way) -> bool {
        way == Way::Quick
            && self.lineup.arbiter.opponent().is_none()
            && self.subject.has_quick_path()
            && Size::of(input).values() <= tuning::QUICK_VALUES
    }

    /// Runs the subject once, and says how it fails. With nothing expected, only a fault can fail it.
    pub(crate) fn attempt(
        &mut self,
        input: &[Case],
        expected: Option<&Expected>,
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        if let Some(mut game) = self.as_match() {
            return game.attempt(input, expected);
        }
        let statement = self.lineup.statement;
        let reply = if self.is_quick(input, way) {
            self.subject.quick_reply(statement, input)
        } else {
            self.subject.reply(statement, input)
        };
        reply
            .and_then(|reply| self.rule_on(input, expected, reply))
            .or_else(|failure| blame_formula(failure, input, expected).map(Some))
    }

    fn rule_on(
        &mut self,
        input: &[Case],
        expected: Option<&Expected>,
        Reply { output: got, fault, .. }: Reply,
    ) -> Result<Option<Finding>, Failure> {
        if let Some((verdict, detail)) = fault {
            let details = vec![detail];
            return Ok(Some(Finding { got, details, ..Finding::new(input, verdict, expected) }));
        }
        let Some(right) = expected else { return Ok(None) };
        Ok(self.objection(input, right, &got)?.map(|Objection { details, culprit }| Finding {
            got,
            details,
            culprit,
            ..Finding::new(input, Verdict::WrongAnswer, expected)
        }))
    }

    /// What the first judge to object finds wrong with `output`.
    pub(crate) fn objection(
        &mut self,
        input: &[Case],
        right: &Expected,
        output: &str,
    ) -> Result<Option<Objection>, Failure> {
        let objections = self
            .judges
            .iter_mut()
            .map(|judge| judge.object(input, right, output, &mut self.oracle));
        objections.filter_map(Result::transpose).next().transpose()
    }

    /// Runs a trial, and runs it again where one run is not to be believed.
    pub(crate) fn examine(
        &mut self,
        input: &[Case],
        truth: Truth,
        way: Way,
    ) -> Result<Examined, Failure> {
        let expected = match self.expect(input, truth) {
            Ok(expected) => expected,
            Err(failure) => {
                let finding = Some(blame_formula(failure, input, None)?);
                return Ok(Examined { compared: None, finding, was_near_time_limit: false });
            }
        };
        let was_quick = self.is_quick(input, way);
        let mut finding =
            self.attempt(input, expected.as_ref(), if was_quick { way } else { Way::Fresh })?;
        let first = finding.as_ref().map(|finding| finding.verdict);
        if first.is_some() && was_quick {
            // A subject whose answer varies may pass once without the quick path being at fault.
            for _ in 0..if first == Some(Verdict::TimeLimit) { 1 } else { tuning::LEAST_RERUNS + 1 }
            {
                finding = self.attempt(input, expected.as_ref(), Way::Fresh)?;
                if finding.is_some() {
                    break;
                }
            }
            if finding.is_none() && first != Some(Verdict::TimeLimit) {
                self.subject.distrust_quick();
            }
        }
        // A busy machine can slow one run, so a time-out counts only when it repeats. One on more cases
        // than the statement allows counts for nothing, and is not worth repeating.
        let timed_out = finding.as_ref().is_some_and(|found| found.verdict == Verdict::TimeLimit);
        let has_repeated = was_quick && first == Some(Verdict::TimeLimit);
        if timed_out && !has_repeated && !self.lineup.statement.may_be_too_many(input) {
            finding = self.attempt(input, expected.as_ref(), Way::Fresh)?;
        }
        // A run that ends in a crash has no answers to compare.
        let has_answers =
            finding.as_ref().is_none_or(|found| found.verdict == Verdict::WrongAnswer);
        Ok(Examined {
            compared: expected.filter(|_| has_answers),
            was_near_time_limit: (timed_out || has_repeated) && finding.is_none(),
            finding,
        })
    }
}

/// A formula that panics or gives no answer has failed on `input`. Any other failure is passed on.
pub(crate) fn blame_formula(
    failure: Failure,
    input: &[Case],
    expected: Option<&Expected>,
) -> Result<Finding, Failure> {
    let Failure::FormulaFailed(detail) = failure else { return Err(failure) };
    Ok(Finding { details: vec![detail], ..Finding::new(input, Verdict::RuntimeError, expected) })
}
