//! Whether a subject's answer varies from run to run.

use std::time::{Duration, Instant};

use boyi_cases::Case;

use crate::examiner::{Examiner, Way};
use crate::failure::{Failure, within_budget};
use crate::finding::Finding;
use crate::oracle::SearchEffort;
use crate::subject::{Repeatability, Reply};
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// Reruns the input of `finding` up to `most` times. If the answer varies, the verdict becomes
/// `Unstable`.
pub(super) fn repeat(
    examiner: &mut Examiner,
    mut finding: Finding,
    most: usize,
) -> Result<Finding, Failure> {
    // A lost interactive game, or answers that contradict each other, prove a fault whatever
    // another run does.
    let needs_no_repeat = !finding.dialogue.is_empty() || !finding.contradiction.is_empty();
    // Under a checker, two outputs may differ from each other and both be right.
    let may_all_be_right =
        finding.evidence() == Some(Evidence::Guess) && !examiner.lineup.acceptor.is_equality();
    let can_vary = matches!(finding.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        && !needs_no_repeat
        && !may_all_be_right
        && examiner.subject.repeatability() != Repeatability::Certain;
    let started = Instant::now();
    for run in 0..if can_vary { most } else { 0 } {
        if run >= tuning::LEAST_RERUNS && started.elapsed() > tuning::RERUN_TIME {
            break;
        }
        let Reply { output, fault, .. } =
            examiner.subject.reply(examiner.lineup.statement, &finding.input)?;
        let other = match (fault, finding.verdict) {
            (None, Verdict::WrongAnswer)
                if examiner.lineup.comparison.accepts(&finding.got, &output) =>
            {
                continue;
            }
            (Some((Verdict::RuntimeError, _)), Verdict::RuntimeError)
            | (Some((Verdict::TimeLimit, _)), _) => continue,
            (Some((verdict, _)), _) => format!("ended in {}", verdict.name()),
            (None, Verdict::RuntimeError) => "ended well".to_owned(),
            (None, _) => "printed something else".to_owned(),
        };
        (finding.verdict, finding.got_again) = (Verdict::Unstable, Some(output));
        finding.details.push(format!("The answer varies: another run on this input {other}."));
        finding.details.push(
            "Look for an uninitialised variable, an index out of bounds, or randomness.".to_owned(),
        );
        break;
    }
    Ok(finding)
}

/// Runs `input` several times, while an unstable failure is being shrunk. The result has the verdict
/// `Unstable` if the answer varies. With any other verdict the caller discards it.
pub(super) fn try_again(
    examiner: &mut Examiner,
    input: &[Case],
    effort: SearchEffort,
) -> Result<Option<Finding>, Failure> {
    let runs = tuning::MOST_RERUNS / 2;
    let first = if examiner.lineup.acceptor.is_equality() {
        let Reply { output: got, fault, .. } =
            examiner.subject.reply(examiner.lineup.statement, input)?;
        let (verdict, detail) = fault.unzip();
        let first = Finding::new(input, verdict.unwrap_or(Verdict::WrongAnswer), None);
        Some(Finding { got, details: Vec::from_iter(detail), ..first })
    } else {
        // Under a checker two different outputs may both be right, so one run must really fail.
        let expected = match examiner.expect(input, effort) {
            Err(Failure::FormulaFailed(_)) => None,
            expected => expected?,
        };
        let attempts = (0..runs).map(|_| examiner.attempt(input, expected.as_ref(), Way::Fresh));
        within_budget(attempts.filter_map(Result::transpose).next().transpose())?.flatten()
    };
    first.map(|first| repeat(examiner, first, runs)).transpose()
}

/// Reruns a program that reads the clock, a second apart. If it seeds its random numbers with
/// `time(0)`, reruns within one second would all give the same answer.
pub(super) fn repeat_in_later_seconds(
    examiner: &mut Examiner,
    mut finding: Finding,
) -> Result<Finding, Failure> {
    let reads_clock = examiner.subject.repeatability() == Repeatability::ReadsClock;
    for _ in 0..if reads_clock { tuning::CLOCK_TICKS } else { 0 } {
        if finding.verdict == Verdict::WrongAnswer && finding.dialogue.is_empty() {
            std::thread::sleep(Duration::from_secs(1));
            finding = repeat(examiner, finding, 1)?;
        }
    }
    Ok(finding)
}
