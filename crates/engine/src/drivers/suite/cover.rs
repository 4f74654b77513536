//! Chooses the tests that every set has, and checks once more the answers that did not come from search.

use std::collections::{HashMap, HashSet};
use std::slice;

use super::{Planned, SuiteBuilder};
use crate::drivers::lineups;
use crate::drivers::vetting::Standing;
use crate::examiner::Trial;
use crate::failure::Failure;
use crate::finding::Expected;
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::plan::lanes::{GROWN, HARD, LARGEST, Lanes, RANDOM, RARE, SAMPLES, SMALL, SMALLEST};
use crate::plan::strand::Strand;
use crate::plan::track::Asking;
use crate::statement::Answer;
use crate::tuning::{self, THOROUGH_STEPS};
use crate::verdict::Evidence;
use crate::wording::one_line;

/// The most cases in a test that is not meant to reach the limits.
const COMPACT_CASES: usize = 200;
/// How many of the cases that a guess has answered are checked by search. They are taken evenly
/// from all sizes.
const SEARCHED_GUESSES: usize = 500;

/// The tests to take from one lane.
struct Quota {
    lane: &'static str,
    kind: &'static str,
    /// `inputs` are drawn, and the first `passed_over` of them are discarded as too small.
    inputs: usize,
    passed_over: usize,
    /// How many tests are kept for each outcome, and how many in all.
    per_outcome: usize,
    most: usize,
}

/// A quota is skipped if an earlier one has already given tests of its kind.
const QUOTAS: [Quota; 7] = [
    Quota { lane: SMALLEST, kind: "small", inputs: 400, passed_over: 0, per_outcome: 1, most: 4 },
    Quota { lane: HARD, kind: "corner", inputs: 60, passed_over: 0, per_outcome: 2, most: 6 },
    // This lane's cases start small and grow, so the first half is discarded.
    Quota { lane: GROWN, kind: "corner", inputs: 480, passed_over: 240, per_outcome: 2, most: 6 },
    Quota { lane: RARE, kind: "rare", inputs: 40, passed_over: 20, per_outcome: 2, most: 2 },
    Quota { lane: RANDOM, kind: "random", inputs: 8, passed_over: 0, per_outcome: 1, most: 2 },
    Quota { lane: SMALL, kind: "random", inputs: 100, passed_over: 40, per_outcome: 2, most: 4 },
    Quota { lane: LARGEST, kind: "limit", inputs: 24, passed_over: 0, per_outcome: 1, most: 4 },
];

/// The next input of the lane called `name`, of at most `most` cases; `None` if it has none this turn.
fn next_input(strands: &mut [Strand], name: &str, most: usize) -> Result<Option<Trial>, Failure> {
    for Strand { tracks, session, filler, .. } in strands {
        if let Some(track) = tracks.iter_mut().find(|track| track.name == name && !track.has_ended)
            && let Some(session) = session
        {
            // A test needs an answer to every one of its cases.
            if track.asking == Asking::EachOrUnjudged {
                (track.asking, track.allowance) = (Asking::WholeOnCredit, tuning::WHOLE_SEARCH);
            }
            return Ok(filler
                .fill(track, session, most)?
                .trials
                .into_iter()
                .max_by_key(|it| it.cases.len()));
        }
    }
    Ok(None)
}

impl SuiteBuilder<'_, '_> {
    pub(super) fn cover(&mut self) -> Result<(), Failure> {
        let lanes = Lanes::new(self.lineup.clone(), self.options.seed, None);
        let samples = lineups::sample_inputs(self.lineup.problem, &self.options.samples);
        let mut strands = lanes.small(lanes.given(SAMPLES, &samples));
        strands.extend(lanes.large(None));
        let allowed = self.lineup.statement.format().tests().max();
        while let Some(Trial { cases, expected, .. }) = next_input(&mut strands, SAMPLES, allowed)?
        {
            if let Some(expected) = expected {
                self.add("sample", cases, expected);
            }
        }
        let mut unanswered = Vec::new();
        for quota in &QUOTAS {
            if self.planned.iter().all(|test| test.kind != quota.kind) {
                (self.options.progress)(quota.lane, 0);
                unanswered.extend((!self.take(quota, &mut strands)?).then_some(quota.kind));
            }
        }
        let is_judged = self.lineup.oracles.any(Evidence::reaches_limits);
        if self.conjecture.is_some() && !is_judged && !unanswered.is_empty() {
            self.notes.push(Note::UnprovedTestsLeftOut { kinds: unanswered });
        }
        self.notes.extend(strands.iter().flat_map(Strand::notes));
        if self.planned.is_empty() {
            self.notes.push(Note::NothingCompared(strands.iter().find_map(Strand::last_overrun)));
        }
        Ok(())
    }

    /// Adds the tests of `quota`. Returns false if it had to stop at an input with no known answer.
    fn take(&mut self, quota: &Quota, strands: &mut [Strand]) -> Result<bool, Failure> {
        let (statement, is_largest) = (self.lineup.statement, quota.lane == LARGEST);
        let allowed = statement.format().tests().max();
        let most_cases = if is_largest { allowed } else { allowed.min(COMPACT_CASES) };
        // An input of many cases is slow to make, and holds every outcome anyway. So few are drawn.
        let (inputs, passed_over) = if allowed > 1 {
            (4, quota.passed_over.min(2))
        } else {
            (quota.inputs, quota.passed_over)
        };
        let (mut kept, mut seen) = (0, HashMap::new());
        for nth in 0..inputs {
            let Some(trial) = next_input(strands, quota.lane, most_cases)? else { continue };
            let Some(expected) = trial.expected else { return Ok(false) };
            let kind_of = |answer: &Answer| {
                let outcome = answer.outcome.filter(|_| !statement.words().is_empty());
                outcome.ok_or_else(|| answer.text.to_string())
            };
            let mut kinds = HashSet::<_>::from_iter(expected.answers.iter().map(kind_of));
            kinds.extend(expected.verbatim.clone().filter(|_| kinds.is_empty()).map(Err));
            let has_rare_kind =
                kinds.iter().any(|kind| seen.get(kind).copied().unwrap_or(0) < quota.per_outcome);
            // The first largest inputs are kept whatever their outcomes, since each has another
            // shape: the second has every number at its limit, and the fourth has the most cases.
            let has_new_shape = is_largest && (nth < 2 || (allowed > 1 && nth == 3));
            if (has_rare_kind || has_new_shape) && nth >= passed_over {
                for kind in kinds {
                    *seen.entry(kind).or_insert(0) += 1;
                }
                self.add(quota.kind, trial.cases, expected);
                kept += 1;
            }
            if kept == quota.most {
                break;
            }
        }
        Ok(true)
    }

    /// Removes the cases on which an unproved guess differs from search or from the reference, since a
    /// wrong answer in a test set would go unnoticed. Returns whether any test has changed.
    pub(super) fn drop_doubtful(&mut self) -> Result<bool, Failure> {
        let size = |own: &Self| own.planned.iter().map(|test| test.cases.len()).sum::<usize>();
        let before = size(self);
        if let Some(problem) = self.conjecture.filter(|_| self.lineup.acceptor.is_equality()) {
            let session = &mut MeteredSession::new(problem);
            if self.lineup.oracles.has(Evidence::Guess) {
                self.search_guessed(session)?;
            } else {
                self.compare_with_guess(session);
            }
        }
        let oracles = &self.lineup.oracles;
        let is_guessed = |evidence| matches!(evidence, Evidence::Guess | Evidence::Proof);
        self.planned
            .retain(|it| !is_guessed(it.expected.evidence) || oracles.has(it.expected.evidence));
        Ok(size(self) != before)
    }

    /// Searches the cases that the guess has answered, smallest first, until one is beyond search.
    /// Drops the guess if search contradicts it.
    fn search_guessed(&mut self, session: &mut MeteredSession) -> Result<(), Failure> {
        let guessed = self.planned.iter().filter(|test| test.expected.evidence == Evidence::Guess);
        let mut cases =
            Vec::from_iter(guessed.flat_map(|it| it.cases.iter().zip(&it.expected.answers)));
        cases.sort_by_cached_key(|(case, _)| case.size());
        let stride = cases.len().div_ceil(SEARCHED_GUESSES).max(1);
        for (case, guessed) in cases.into_iter().step_by(stride) {
            let input = slice::from_ref(case);
            let may_go_on = session.spent < 3 * THOROUGH_STEPS;
            let searched = may_go_on.then(|| session.search(input, THOROUGH_STEPS));
            let Some(searched) = searched.transpose()?.flatten() else { break };
            if !self.lineup.comparison.of_words().accepts(&searched[0].text, &guessed.text) {
                let standing = Standing::refuted("search", &self.lineup.statement.input(input));
                self.drop_guess(Note::Guess(standing));
                break;
            }
        }
        Ok(())
    }

    /// Takes out the cases on which the reference and the unproved guess differ.
    fn compare_with_guess(&mut self, session: &mut MeteredSession) {
        let (statement, comparison) = (self.lineup.statement, self.lineup.comparison.of_words());
        let mut disputed = Vec::new();
        for Planned { cases, expected, .. } in &mut self.planned {
            let is_in_doubt = expected.evidence == Evidence::Reference;
            let Some(guessed) = is_in_doubt.then(|| session.formula(cases).ok()).flatten() else {
                continue;
            };
            if comparison.accepts(&expected.output(statement), &statement.output(&guessed)) {
                continue;
            }
            let mut agreed = Expected::new(Vec::new(), Evidence::Reference);
            for (index, case) in std::mem::take(cases).into_iter().enumerate() {
                match expected.answers.get(index) {
                    Some(answer) if comparison.accepts(&answer.text, &guessed[index].text) => {
                        cases.push(case);
                        agreed.answers.push(answer.clone());
                    }
                    _ => disputed.push(case),
                }
            }
            *expected = agreed;
        }
        self.planned.retain(|test| !test.cases.is_empty());
        if let Some(least) = disputed.iter().min() {
            let first = one_line(&statement.format().inline(least));
            self.notes.push(Note::DisputedCasesLeftOut { cases: disputed.len() as u64, first });
        }
    }
}
