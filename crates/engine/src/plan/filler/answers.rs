//! How the cases of a turn get their right answers from the lane's oracles.

use std::slice;

use boyi_cases::{Case, Dice};

use super::{Drawn, Filler};
use crate::examiner::{Trial, Way};
use crate::failure::Failure;
use crate::finding::Expected;
use crate::metered::MeteredSession;
use crate::oracle::SearchEffort;
use crate::plan::track::{Asking, Track};
use crate::session::Probe;
use crate::source::CaseSize;
use crate::statement::Answer;
use crate::tuning;
use crate::verdict::Evidence;

impl Filler<'_> {
    /// Gets the right answer to one case. In a lane whose inputs are answered whole, it returns the
    /// case with no answer.
    pub(super) fn answer(
        &mut self,
        case: Case,
        track: &mut Track,
        session: &mut MeteredSession,
        steps: u64,
        skipped: &mut Vec<Case>,
    ) -> Result<Probe<Drawn>, Failure> {
        // If another oracle can answer, search skips cases as large as one that it has failed on.
        let needs_search = !track.oracles.any(|evidence| evidence != Evidence::Search);
        let effort = match track.asking {
            Asking::Whole | Asking::WholeOnCredit => return Ok(Probe::Found((case, None))),
            Asking::Each if needs_search => SearchEffort::Steps(steps),
            Asking::Each | Asking::EachOrUnjudged => SearchEffort::Wary(steps),
        };
        let overruns = session.overruns;
        let expected = match track.oracles.probe(slice::from_ref(&case), session, effort) {
            // The formula panicked or gave no answer. The case is kept, so that running the formula
            // on it fails again and is reported as a finding.
            Err(Failure::FormulaFailed(_)) => return Ok(Probe::Found((case, None))),
            expected => expected?,
        };
        Ok(match expected {
            Probe::Found(expected) => {
                self.has_answered = true;
                let is_fair = expected.answers.iter().all(|it| self.lineup.acceptor.is_fair(it));
                let outcome = expected.answers.first().and_then(Answer::result);
                if is_fair && track.source.wants(&case, outcome) {
                    Probe::Found((case, Some(expected)))
                } else {
                    Probe::Inapplicable
                }
            }
            _ if track.asking == Asking::EachOrUnjudged => Probe::Found((case, None)),
            Probe::Inapplicable => Probe::Inapplicable,
            Probe::TooHard => {
                let has_overrun = session.overruns > overruns && !session.halt.is_due();
                if has_overrun && track.case_size == CaseSize::Small {
                    skipped.push(case);
                }
                Probe::TooHard
            }
        })
    }

    /// Asks the source for cases like `case` (see `Source::variants`), and returns the first legal
    /// one with a different answer.
    pub(super) fn other_outcome(
        &mut self,
        case: &Case,
        expected: &Option<Expected>,
        track: &mut Track,
        session: &mut MeteredSession,
        dice: &mut Dice,
    ) -> Result<Option<Case>, Failure> {
        let variants = track.source.variants(dice);
        if variants.is_empty() {
            return Ok(None);
        }
        let oracles = match expected {
            Some(_) => track.oracles.without(Evidence::OnePly),
            None => track.oracles.only(Evidence::is_formula),
        };
        let effort = SearchEffort::Wary(self.steps(track.allowance));
        let answer = |case: &Case, session: &mut MeteredSession| {
            let expected = oracles.expect(slice::from_ref(case), session, effort)?;
            Ok::<_, Failure>(expected.map(|expected| expected.answers))
        };
        let own = answer(case, session)?;
        for variant in variants {
            // If the answer to `case` is unknown, the first legal variant is taken.
            if session.is_valid(&variant)? == Some(true)
                && (own.is_none() || answer(&variant, session)?.is_some_and(|it| Some(it) != own))
            {
                return Ok(Some(variant));
            }
        }
        Ok(None)
    }

    /// Groups the gathered cases into trials, one for each oracle that answered some of them.
    pub(super) fn trials(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        (cases, answers): (Vec<Case>, Vec<Option<Expected>>),
    ) -> Result<Vec<Trial>, Failure> {
        let way = if track.case_size == CaseSize::Largest { Way::Fresh } else { Way::Warm };
        if matches!(track.asking, Asking::Whole | Asking::WholeOnCredit) && !cases.is_empty() {
            let expected = self.answer_whole(&cases, track, session)?;
            return Ok(Vec::from_iter(self.fair_part(Trial { cases, expected, way })));
        }
        let mut trials = Vec::<Trial>::new();
        let evidence = |expected: &Option<Expected>| expected.as_ref().map(|it| it.evidence);
        for (case, expected) in cases.into_iter().zip(answers) {
            let alike = trials.iter_mut().find(|it| evidence(&it.expected) == evidence(&expected));
            let Some(trial) = alike else {
                trials.push(Trial { cases: vec![case], expected, way });
                continue;
            };
            trial.cases.push(case);
            if let Some((all, own)) = trial.expected.as_mut().zip(expected) {
                all.answers.extend(own.answers);
                all.plies.extend(own.plies);
            }
        }
        Ok(trials)
    }

    /// `trial` without the cases that the subject cannot be expected to pass, such as interactive
    /// games that its side cannot win. Those are not run, and so must not count as compared.
    fn fair_part(&self, mut trial: Trial) -> Option<Trial> {
        if let Some(Expected { answers, .. }) = &mut trial.expected {
            let is_fair = |answer: &Answer| self.lineup.acceptor.is_fair(answer);
            let mut own = answers.iter();
            trial.cases.retain(|_| own.next().is_none_or(is_fair));
            answers.retain(is_fair);
        }
        (!trial.cases.is_empty()).then_some(trial)
    }

    /// The answers to a whole input. Some games can be searched at full size, so search is tried for as
    /// long as it mostly succeeds.
    fn answer_whole(
        &mut self,
        cases: &[Case],
        track: &mut Track,
        session: &mut MeteredSession,
    ) -> Result<Option<Expected>, Failure> {
        let is_on_credit = track.asking == Asking::WholeOnCredit;
        let searches =
            track.oracles.has(Evidence::Search) && (self.search_credit > 0 || !is_on_credit);
        let steps = self.steps(track.allowance);
        let effort = if searches { SearchEffort::Steps(steps) } else { SearchEffort::NoSearch };
        let (before, overruns) = (session.spent, session.overruns);
        let expected = track.oracles.expect(cases, session, effort)?;
        let evidence = expected.as_ref().map(|expected| expected.evidence);
        let mut spent = session.spent - before;
        if searches && is_on_credit {
            if evidence == Some(Evidence::Search) {
                self.search_credit += 1;
            } else {
                // The failed search is not charged to the lane, or a short hunt would get no more large
                // inputs. `search_credit` already limits how often this can happen.
                self.search_credit -= tuning::OVERRUN_DEBIT;
                self.charge(track, steps.min(spent), 0);
                spent -= steps.min(spent);
            }
        }
        if expected.is_none() && session.overruns > overruns + u64::from(searches) {
            // Something other than search ran out of budget, so the formula is too slow for this
            // input. It would be for the lane's later inputs too, so the lane stops asking it.
            track.oracles = track.oracles.only(|evidence| !evidence.is_formula());
        }
        self.charge(track, spent, 1);
        Ok(expected)
    }
}
