//! From a failing run to a counterexample that can be believed: repeated, shrunk, and searched again.

use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Size};

use super::oracle::by_reference;
use super::{Hunt, Oracle};
use crate::check::{Expected, Finding, check};
use crate::minimise::{Minimiser, smallest_cases};
use crate::problem::within_budget;
use crate::{
    Comparison, Counterexample, Evidence, Failure, Repeatability, Reply, Statement, Subject,
    Verdict,
};

/// Reruns of an input to see whether the answer varies: at least, and at most while they are quick.
const LEAST_RERUNS: usize = 2;
const MOST_RERUNS: usize = 16;
const QUICK: Duration = Duration::from_millis(400);
/// The seconds in which a program that may read the clock is rerun.
const CLOCK_TICKS: usize = 5;
/// The inputs, and the cases, spent on looking for a smaller fault that lies alone.
const SCAN_RUNS: usize = 2000;
const SCAN_CASES: usize = 80_000;
/// The greatest length of the hard cases among them.
const SHORT: usize = 10;
/// How often one of each such length is tried before a long input is shrunk.
const SHORT_ROUNDS: usize = 30;

pub(super) struct Bench<'a> {
    statement: &'a Statement,
    comparison: Comparison,
    seed: u64,
    oracle: Oracle<'a>,
    subject: Box<dyn Subject + 'a>,
    reference: Option<Box<dyn Subject + 'a>>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(hunt: &Hunt<'a, '_>, oracle: Oracle<'a>) -> Result<Self, Failure> {
        let (subject, reference) =
            (hunt.subject.open()?, hunt.options.open_reference(hunt.beyond)?);
        Ok(Self {
            statement: hunt.statement,
            comparison: hunt.options.comparison,
            seed: hunt.options.seed,
            oracle,
            subject,
            reference,
        })
    }

    /// The counterexample; or an input on which search contradicts the answer that was expected.
    /// Shrinking has `time`, and `spare` too while it is still cutting the input down.
    pub(super) fn conclude(
        mut self,
        first: Finding,
        time: Duration,
        mut spare: Duration,
    ) -> Result<Result<(Verdict, Counterexample), String>, Failure> {
        let mut finding = self.repeat(first, LEAST_RERUNS)?;
        // A program that varies may repeat itself a few times, and is then shrunk as the wrong kind.
        for _ in 0..2 {
            let verdict = finding.verdict;
            finding = self.minimise(finding, time, std::mem::take(&mut spare))?;
            finding = self.repeat(finding, MOST_RERUNS)?;
            if finding.verdict == verdict {
                break;
            }
        }
        finding = self.repeat_in_later_seconds(finding)?;

        if finding.expected.as_ref().is_none_or(|expected| expected.evidence != Evidence::Search) {
            let trusted = if finding.expected.is_some() {
                finding.expected.take()
            } else {
                self.beyond_search(&finding.input)?
            };
            let searched = self.oracle.by_search(&finding.input, true)?;
            if let (Some(trusted), Some(searched)) = (&trusted, &searched)
                && !self
                    .comparison
                    .accepts(&searched.output(self.statement), &trusted.output(self.statement))
            {
                return Ok(Err(self.statement.input(&finding.input)));
            }
            finding.expected = searched.or(trusted);
        }
        let evidence = finding.expected.as_ref().map(|expected| expected.evidence);
        if let Some(doubted @ (Evidence::Guess | Evidence::Reference)) = evidence
            && finding.verdict == Verdict::WrongAnswer
        {
            finding.details.push(format!(
                "Search does not reach this input: either the program or {} is wrong.",
                doubted.phrase()
            ));
        }
        let culprit = finding.culprit.or((finding.input.len() == 1).then_some(0));
        let culprit =
            culprit.filter(|_| matches!(evidence, Some(Evidence::Search | Evidence::Formula)));
        if let Some(index) = culprit.filter(|_| finding.input.len() > 1) {
            finding.details.push(format!(
                "The first wrong answer is that of case {}. State may be left over between cases.",
                index + 1
            ));
        }
        let explanation = culprit.and_then(|index| self.oracle.explain(&finding.input[index]));
        Ok(Ok((finding.verdict, Counterexample::new(self.statement, finding, explanation))))
    }

    fn beyond_search(&mut self, input: &[Case]) -> Result<Option<Expected>, Failure> {
        match self.oracle.beyond_search(input)? {
            None => by_reference(&mut self.reference, self.statement, input),
            found => Ok(found),
        }
    }

    /// How `input` fails, if it is valid and may fail with `verdict`. Search is tried first if `searches`.
    fn retry(
        &mut self,
        input: &[Case],
        verdict: Verdict,
        searches: bool,
    ) -> Result<Option<Finding>, Failure> {
        for case in input {
            if self.oracle.is_valid(case)? != Some(true) {
                return Ok(None);
            }
        }
        let mut expected = None;
        if verdict == Verdict::WrongAnswer {
            expected = if searches { self.oracle.by_search(input, false)? } else { None };
            expected = if expected.is_some() { expected } else { self.beyond_search(input)? };
            if expected.is_none() {
                return Ok(None);
            }
        }
        let Some(reply) = within_budget(self.subject.reply(self.statement, input))? else {
            return Ok(None);
        };
        if verdict == Verdict::Unstable {
            let verdict = reply.fault.as_ref().map_or(Verdict::WrongAnswer, |fault| fault.0);
            let first = Finding {
                input: input.to_vec(),
                verdict,
                expected,
                got: reply.output,
                details: Vec::new(),
                culprit: None,
            };
            return self.repeat(first, MOST_RERUNS / 2).map(Some);
        }
        Ok(check(self.statement, self.comparison, input, expected.as_ref(), reply))
    }

    fn minimise(
        &mut self,
        best: Finding,
        time: Duration,
        spare: Duration,
    ) -> Result<Finding, Failure> {
        let (format, problem, verdict, seed) =
            (self.statement.format(), self.oracle.problem, best.verdict, self.seed);
        let is_limit =
            matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit);
        self.subject.set_lenient(is_limit);
        // Trying to search each large input would use up the time; the last one is searched in the end.
        let searches =
            best.expected.as_ref().is_some_and(|expected| expected.evidence == Evidence::Search);
        let mut retry = |input: &[Case]| self.retry(input, verdict, searches);
        let started = Instant::now();
        // A run that passes a limit takes seconds, and a somewhat smaller input is no clearer.
        let spare = if is_limit { Duration::ZERO } else { spare };
        let deadline = Some(started + time + spare);
        let mut minimiser = Minimiser { format, best, deadline, retry: &mut retry };
        let mut dice = Dice::seeded(seed, u64::MAX);
        let mut short_hard_cases = |count: usize| -> Vec<Case> {
            (0..count).filter_map(|nth| problem.hard_case(&mut dice, 1 + nth % SHORT)).collect()
        };
        let per_run = format.tests().max();
        let small_cases = |hard: Vec<Case>| -> Vec<Case> {
            smallest_cases(format).take(SCAN_RUNS / 2).chain(hard).collect()
        };
        let hard_count = SCAN_CASES.min(SCAN_RUNS.saturating_mul(per_run)) / 2;

        minimiser.isolate()?;
        // Where a few runs hold them all, the small cases are a quicker start than any slope.
        let scans_first = per_run >= SCAN_RUNS / 2 && minimiser.best.input.len() == 1;
        if !is_limit && scans_first {
            minimiser.scan(small_cases(short_hard_cases(hard_count)), SCAN_RUNS)?;
        } else if !is_limit {
            // A fault that needs a large sum cannot be cut down from many small numbers to a few large ones.
            minimiser.deadline = Some(started + (time + spare) / 3);
            for _ in 0..SHORT_ROUNDS {
                if Size::of(&minimiser.best.input).values() > 2 * SHORT {
                    minimiser.scan(short_hard_cases(SHORT * per_run.min(SCAN_RUNS)), SCAN_RUNS)?;
                }
            }
            minimiser.deadline = deadline;
        }
        minimiser.shrink()?;
        if !is_limit && !scans_first {
            minimiser.deadline = Some(started + time);
            if minimiser.scan(small_cases(short_hard_cases(hard_count)), SCAN_RUNS)? {
                minimiser.deadline = deadline;
                minimiser.shrink()?;
            }
        }
        let was_cut_short = minimiser.is_late();
        let mut best = minimiser.best;
        if was_cut_short
            && !format.fit(&Case::new(Vec::new())).is_ok_and(|least| best.input == [least])
        {
            best.details.push(
                "Shrinking stopped at its time limit, so a smaller input may fail too.".to_owned(),
            );
        }
        self.subject.set_lenient(false);
        Ok(best)
    }

    /// Runs the input of `finding` again, up to `most` times, and makes it unstable if it varies.
    fn repeat(&mut self, mut finding: Finding, most: usize) -> Result<Finding, Failure> {
        let can_vary = matches!(finding.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        let started = Instant::now();
        for run in 0..if can_vary && self.subject.repeatability() != Repeatability::Certain {
            most
        } else {
            0
        } {
            if run >= LEAST_RERUNS && started.elapsed() > QUICK {
                break;
            }
            let Reply { output, fault } = self.subject.reply(self.statement, &finding.input)?;
            let other = match (fault, finding.verdict) {
                (None, Verdict::WrongAnswer) if self.comparison.accepts(&finding.got, &output) => {
                    continue;
                }
                (Some((Verdict::RuntimeError, _)), Verdict::RuntimeError)
                | (Some((Verdict::TimeLimit, _)), _) => continue,
                (Some((verdict, _)), _) => format!("ended in {}", verdict.name()),
                (None, _) => format!("printed {:?}", differing_part(&finding.got, &output)),
            };
            finding.verdict = Verdict::Unstable;
            finding.details.push(format!("The answer varies: another run on this input {other}."));
            finding.details.push(
                "Look for an uninitialised variable, an index out of bounds, or randomness."
                    .to_owned(),
            );
            break;
        }
        Ok(finding)
    }

    fn repeat_in_later_seconds(&mut self, mut finding: Finding) -> Result<Finding, Failure> {
        for _ in 0..if self.subject.repeatability() == Repeatability::ReadsClock {
            CLOCK_TICKS
        } else {
            0
        } {
            if finding.verdict == Verdict::WrongAnswer {
                std::thread::sleep(Duration::from_secs(1));
                finding = self.repeat(finding, 1)?;
            }
        }
        Ok(finding)
    }
}

/// The start of `other`, from the first line that `first` does not share.
fn differing_part(first: &str, other: &str) -> String {
    let shared = first.lines().zip(other.lines()).take_while(|(a, b)| a == b).count();
    other.lines().nth(shared).unwrap_or("").chars().take(80).collect()
}
