//! From a failing input to the smallest that fails in the same way.

use boyi_cases::{Case, Format, Pack, Shrinker, Size};

use crate::failure::Failure;
use crate::finding::Finding;
use crate::halt::Halt;

/// Checks one input; `None` if it passes, is not valid, or cannot be judged.
pub(crate) type Retry<'a> = &'a mut dyn FnMut(&[Case]) -> Result<Option<Finding>, Failure>;

/// The search for a smaller finding with the same verdict.
pub(crate) struct Minimiser<'a> {
    pub(crate) format: &'a Format,
    pub(crate) best: Finding,
    pub(crate) halt: Halt,
    pub(crate) retry: Retry<'a>,
}

impl Minimiser<'_> {
    fn attempt(&mut self, input: &[Case]) -> Result<Option<Finding>, Failure> {
        if self.halt.is_due() {
            return Ok(None);
        }
        Ok((self.retry)(input)?.filter(|finding| finding.verdict == self.best.verdict))
    }

    /// Makes `input` the new `best` if it is smaller and fails with the same verdict. Returns
    /// whether it did.
    pub(crate) fn offer(&mut self, input: &[Case]) -> Result<bool, Failure> {
        let smaller = (Size::of(input), input) < (Size::of(&self.best.input), &self.best.input);
        let finding = if smaller { self.attempt(input)? } else { None };
        Ok(finding.map(|finding| self.best = finding).is_some())
    }

    /// Drops the cases around the first one with a wrong answer.
    pub(crate) fn isolate(&mut self) -> Result<(), Failure> {
        if let Some(culprit) = self.best.culprit {
            // The case may fail alone, or only because of state left by earlier cases. So try it
            // alone, then with the previous case, then with all the earlier ones.
            let input = self.best.input.clone();
            for first in [culprit, culprit.saturating_sub(1), 0] {
                if self.offer(&input[first..=culprit])? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Keeps half of the cases, for as long as one of the halves, or the middle half, fails alone.
    pub(crate) fn halve(&mut self) -> Result<(), Failure> {
        loop {
            let input = self.best.input.clone();
            let half = input.len().div_ceil(2);
            let starts = [0, input.len() - half, half / 2];
            let mut offers = starts.iter().map(|&start| self.offer(&input[start..start + half]));
            if offers.find(|kept| kept != &Ok(false)).transpose()?.is_none() {
                return Ok(());
            }
        }
    }

    /// Shrinks until nothing more is gained, or the time is up.
    pub(crate) fn shrink(&mut self) -> Result<(), Failure> {
        let mut shrinker = Shrinker::new(self.format, self.best.input.clone());
        while !self.halt.is_due()
            && let Some(input) = shrinker.propose()
        {
            if self.offer(&input)? {
                shrinker.accept(input);
            }
        }
        Ok(())
    }

    /// Shrinking only tries neighbours of the failing case, so it misses a smaller failure far away. This
    /// looks for one among `cases`, smallest first, in at most `runs` inputs. Returns whether it found one.
    pub(crate) fn scan(&mut self, mut cases: Vec<Case>, runs: usize) -> Result<bool, Failure> {
        let [best] = &self.best.input[..] else { return Ok(false) };
        cases.retain(|case| case < best);
        cases.sort_by_cached_key(Case::size);
        cases.dedup();
        let mut cases = cases.into_iter().peekable();
        for _ in 0..runs {
            let mut pack = Pack::new(self.format);
            while cases.peek().is_some_and(|case| pack.push(case.clone()).is_ok()) {
                cases.next();
            }
            if pack.cases().is_empty() || self.halt.is_due() {
                break;
            }
            if let Some(Finding { input, culprit, .. }) = self.attempt(pack.cases())?
                && self.offer(&input[culprit.unwrap_or(0).min(input.len() - 1)..][..1])?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
