//! From a failing run to a counterexample that can be believed: repeated, shrunk, and judged again.

mod minimise;
mod settle;
mod shrink;
mod stability;

use std::time::Duration;

use boyi_cases::Format;

use crate::examiner::{Examiner, SubjectKind};
use crate::failure::Failure;
use crate::finding::Finding;
use crate::note::Note;
use crate::report::Counterexample;
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// What a failing run turns out to be, once it has been repeated and shrunk.
pub(crate) enum Confirmed {
    Counterexample(Verdict, Box<Counterexample>),
    /// The oracle with this `evidence` is itself wrong on `input`. `by` names what showed that.
    OracleRefuted {
        evidence: Evidence,
        by: &'static str,
        input: String,
    },
    /// The failure needs this many cases in one input, more than the judge is known to allow.
    TooManyCases(Verdict, usize),
    /// The failure is no fault of the subject's, as when it lost an interactive game that its side
    /// may be unable to win.
    Void,
}

/// How long shrinking may take.
#[derive(Clone, Copy)]
pub(crate) struct ShrinkTime {
    pub(crate) usual: Duration,
    /// Extra time, which is used only if the input is still getting smaller when `usual` is up.
    pub(crate) spare: Duration,
}

pub(crate) struct Confirmer<'a, 'e> {
    examiner: &'e mut Examiner<'a>,
    /// The format that a shrunk input must fit.
    format: &'e Format,
    seed: u64,
    time: Option<ShrinkTime>,
    /// Whether the latest shrinking ran out of time.
    was_cut_short: bool,
}

impl<'a, 'e> Confirmer<'a, 'e> {
    pub(crate) fn new(
        examiner: &'e mut Examiner<'a>,
        format: &'e Format,
        seed: u64,
        time: Option<ShrinkTime>,
    ) -> Self {
        Self { examiner, format, seed, time, was_cut_short: false }
    }

    pub(crate) fn conclude(mut self, mut finding: Finding) -> Result<Confirmed, Failure> {
        let statement = self.examiner.lineup.statement;
        if statement.may_be_too_many(&finding.input) {
            let verdict = finding.verdict;
            finding = match self.fewest_cases(finding)? {
                Ok(finding) => finding,
                Err(cases) => return Ok(Confirmed::TooManyCases(verdict, cases)),
            };
        }
        finding = stability::repeat(self.examiner, finding, tuning::LEAST_RERUNS)?;
        // A program with random output can give the same wrong answer a few times by chance. If the
        // reruns after shrinking show that it is unstable, the input is shrunk again for that verdict.
        for _ in 0..2 {
            let verdict = finding.verdict;
            finding = self.shrink(finding)?;
            finding = stability::repeat(self.examiner, finding, tuning::MOST_RERUNS)?;
            if finding.verdict == verdict {
                break;
            }
            self.time = self.time.map(|time| ShrinkTime { spare: Duration::ZERO, ..time });
        }
        finding = stability::repeat_in_later_seconds(self.examiner, finding)?;
        Ok(match self.settle(finding)? {
            Ok(finding) => {
                Confirmed::Counterexample(finding.verdict, Box::new(self.explain(finding)))
            }
            Err(otherwise) => otherwise,
        })
    }

    fn explain(&mut self, finding: Finding) -> Counterexample {
        let Examiner { lineup, session, .. } = &mut *self.examiner;
        let (statement, evidence) = (lineup.statement, finding.evidence());
        let is_sure = matches!(evidence, Some(Evidence::Search | Evidence::Formula));
        let culprit = finding.wrong_case().filter(|_| is_sure && finding.dialogue.is_empty());
        let explanation = culprit.and_then(|index| {
            let case = &finding.input[index];
            session.metered(tuning::MOST_SEARCH_STEPS, |it, meter| it.explain(case, meter)).ok()
        });

        let differs = matches!(finding.verdict, Verdict::WrongAnswer | Verdict::Disputed);
        let expected = finding.expected.as_ref().filter(|it| differs && it.has_output());
        let hint = expected.filter(|_| lineup.acceptor.is_equality()).and_then(|expected| {
            lineup.comparison.hint(statement.words(), &expected.output(statement), &finding.got)
        });
        let is_beyond = !finding.input.iter().all(|case| statement.format().admits(case));
        let left_over = culprit.filter(|_| finding.input.len() > 1);
        let notes = [
            hint,
            self.was_cut_short.then_some(Note::ShrinkingCutShort),
            (finding.verdict == Verdict::Disputed).then_some(Note::Disputed),
            (differs && evidence == Some(Evidence::Reference)).then_some(Note::RestsOnReference),
            is_beyond.then_some(Note::BeyondJudgesLimits),
            left_over.map(|index| Note::StateLeftOver { case: index + 1 }),
        ];
        let mut example = Counterexample::new(statement, finding);
        example.notes = notes.into_iter().flatten().collect();
        // Beyond search the explanation would come from the very formula that has just failed.
        example.explanation = explanation
            .filter(|why| lineup.kind != SubjectKind::Formula || why.evidence == Evidence::Search);
        example
    }
}
