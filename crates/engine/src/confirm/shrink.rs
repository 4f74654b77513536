//! Which smaller inputs are tried after a failure, in what order, and for how long.

use std::time::Duration;

use boyi_cases::{Case, Dice, Size};

use super::minimise::Minimiser;
use super::{Confirmer, stability};
use crate::examiner::{SubjectKind, Way, blame_formula};
use crate::failure::{Failure, within_budget};
use crate::finding::Finding;
use crate::halt::Halt;
use crate::oracle::SearchEffort;
use crate::source::drawn::hard_case;
use crate::source::smallest::smallest_cases;
use crate::tuning::{self, SCAN_RUNS, SHORT};
use crate::verdict::{Evidence, Verdict};

impl Confirmer<'_, '_> {
    /// Shrinks with warm reruns. If a fresh process does not fail on the result, it starts again with
    /// fresh processes only.
    pub(super) fn shrink(&mut self, finding: Finding) -> Result<Finding, Failure> {
        // Warm reruns cannot measure time or memory, and hide faults that depend on random addresses.
        // Nor do they suit interactive play: a program that moves at random may not lose again in the
        // fresh run that confirms the failure.
        let may_be_warm = matches!(finding.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && finding.dialogue.is_empty();
        if may_be_warm && self.examiner.subject.has_warm_reruns() {
            let small = self.minimise(finding.clone(), Way::Warm)?;
            if !small.was_warm {
                return Ok(small);
            }
            self.examiner.halt = Halt::default();
            let fresh = self.examiner.attempt(&small.input, small.expected.as_ref(), Way::Fresh)?;
            if let Some(fresh) = fresh.filter(|fresh| fresh.verdict == finding.verdict) {
                return Ok(fresh);
            }
            self.examiner.subject.distrust_warm();
        }
        self.minimise(finding, Way::Fresh)
    }

    /// Runs a smaller `input` to see whether it ends in `verdict` too. Returns `None` if it passes,
    /// is not valid, or needs a right answer that is not known.
    pub(super) fn retry(
        &mut self,
        input: &[Case],
        verdict: Verdict,
        effort: SearchEffort,
        way: Way,
    ) -> Result<Option<Finding>, Failure> {
        for case in input {
            if self.examiner.session.is_valid(case)? != Some(true) {
                return Ok(None);
            }
        }
        if verdict == Verdict::Unstable {
            return stability::try_again(self.examiner, input, effort);
        }
        let mut expected = None;
        if verdict == Verdict::WrongAnswer || self.examiner.lineup.kind == SubjectKind::Formula {
            expected = match self.examiner.expect(input, effort) {
                Ok(None) if verdict == Verdict::WrongAnswer => return Ok(None),
                Ok(expected) => expected,
                Err(failure) => return blame_formula(failure, input, None).map(Some),
            };
        }
        Ok(within_budget(self.examiner.attempt(input, expected.as_ref(), way))?.flatten())
    }

    /// What a search may cost on an input that is smaller than that of `finding`.
    fn effort(finding: &Finding) -> SearchEffort {
        let was_searched = matches!(finding.evidence(), Some(Evidence::Search | Evidence::Sample));
        SearchEffort::Steps(if was_searched { tuning::USUAL_STEPS } else { tuning::BRIEF_STEPS })
    }

    /// Drops cases until the input has no more than the judge is known to allow. If the failure needs
    /// more, the error is the least number of cases with which it was seen.
    pub(super) fn fewest_cases(
        &mut self,
        best: Finding,
    ) -> Result<Result<Finding, usize>, Failure> {
        let (format, statement) = (self.format, self.examiner.lineup.statement);
        let (verdict, effort, whole) = (best.verdict, Self::effort(&best), best.input.len());
        let fewest = if verdict == Verdict::TimeLimit {
            self.slow_part(&best.input)?
        } else {
            let mut retry = |input: &[Case]| self.retry(input, verdict, effort, Way::Fresh);
            let mut minimiser =
                Minimiser { format, best, halt: Halt::default(), retry: &mut retry };
            minimiser.isolate()?;
            minimiser.halve()?;
            Some(minimiser.best)
        };
        Ok(match fewest {
            Some(finding) if !statement.may_be_too_many(&finding.input) => Ok(finding),
            too_many => Err(too_many.map_or(whole, |finding| finding.input.len())),
        })
    }

    /// Halves an input that times out, for as long as one half is slow alone. To save time these runs get
    /// a fraction of the limit, so the result is then checked under the full limit.
    fn slow_part(&mut self, mut input: &[Case]) -> Result<Option<Finding>, Failure> {
        let (whole, statement) = (input.len(), self.examiner.lineup.statement);
        let times_out = |finding: &Finding| finding.verdict == Verdict::TimeLimit;
        self.examiner.subject.set_impatient(true);
        let mut is_slow = |part: &[Case]| {
            let finding = within_budget(self.examiner.attempt(part, None, Way::Fresh))?.flatten();
            Ok::<_, Failure>(finding.as_ref().is_some_and(times_out))
        };
        while input.len() > 1 {
            let (front, back) = input.split_at(input.len() / 2);
            // If both halves of the whole input are slow, no single case is to blame. Halving then
            // stops and leaves the input to ordinary shrinking, unless it has more cases than the
            // judge is known to allow.
            let must_halve = input.len() < whole || statement.may_be_too_many(input);
            input = match is_slow(front)? {
                true if must_halve || !is_slow(back)? => front,
                false if is_slow(back)? => back,
                _ => break,
            };
        }
        self.examiner.subject.set_impatient(false);
        if input.len() == whole {
            return Ok(None);
        }
        Ok(within_budget(self.examiner.attempt(input, None, Way::Fresh))?
            .flatten()
            .filter(times_out))
    }

    fn minimise(&mut self, mut best: Finding, way: Way) -> Result<Finding, Failure> {
        let (format, problem) = (self.format, self.examiner.lineup.problem);
        let (verdict, effort) = (best.verdict, Self::effort(&best));
        self.examiner.subject.set_lenient(verdict.is_limit());
        if verdict == Verdict::TimeLimit {
            best = self.slow_part(&best.input)?.unwrap_or(best);
        }
        // A run that exceeds a limit takes seconds, so shrinking such an input gets no extra time.
        let usual = self.time.map(|time| time.usual);
        let longest =
            if verdict.is_limit() { usual } else { self.time.map(|it| it.usual + it.spare) };
        let after = |time: Option<Duration>| time.map_or_else(Halt::default, Halt::after);
        let (end, end_of_scan) = (after(longest), after(usual));
        let end_of_short_cases = after(longest.map(|time| time / 3));
        self.examiner.halt = end.clone();

        let mut dice = Dice::seeded(self.seed, u64::MAX);
        let mut hard_cases = |count: usize| -> Vec<Case> {
            let lengths = (1..=SHORT).cycle().take(count);
            lengths.filter_map(|length| hard_case(problem, format, &mut dice, length)).collect()
        };
        let per_run = format.tests().max();
        let hard_count = tuning::SCAN_CASES.min(SCAN_RUNS.saturating_mul(per_run)) / 2;
        let small_cases =
            |hard: Vec<_>| smallest_cases(format).take(SCAN_RUNS / 2).chain(hard).collect();

        let mut retry = |input: &[Case]| self.retry(input, verdict, effort, way);
        let mut minimiser = Minimiser { format, best, halt: end.clone(), retry: &mut retry };
        minimiser.isolate()?;
        // If one input holds many cases, trying all the small ones first is quicker than shrinking.
        let are_cheap = per_run >= SCAN_RUNS / 2 || usual.is_none();
        if verdict.is_limit() {
            minimiser.shrink()?;
        } else if are_cheap && minimiser.best.input.len() == 1 {
            minimiser.scan(small_cases(hard_cases(hard_count)), SCAN_RUNS)?;
            minimiser.shrink()?;
        } else {
            // Shrinking cannot turn many small numbers into a few large ones, so an input that
            // overflows a sum would stay long. So short cases from `Problem::hard_case` are tried
            // first.
            minimiser.halt = end_of_short_cases;
            for _ in 0..tuning::SHORT_ROUNDS {
                if Size::values_of(&minimiser.best.input) > 2 * SHORT {
                    minimiser.scan(hard_cases(SHORT * per_run.min(SCAN_RUNS)), SCAN_RUNS)?;
                }
            }
            minimiser.halt = end.clone();
            minimiser.shrink()?;
            minimiser.halt = end_of_scan;
            if minimiser.scan(small_cases(hard_cases(hard_count)), SCAN_RUNS)? {
                minimiser.halt = end;
                minimiser.shrink()?;
            }
        }
        let Minimiser { best, halt, .. } = minimiser;
        let is_least = format.fit(&Case::new(Vec::new())).is_ok_and(|least| best.input == [least]);
        self.was_cut_short = halt.is_due() && !is_least;
        self.examiner.subject.set_lenient(false);
        Ok(best)
    }
}
