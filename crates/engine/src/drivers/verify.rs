//! Checks a formula, a guess or a known mistake against the rules.

use std::time::Duration;

use boyi_cases::{Format, Tests};

use crate::confirm::{Confirmed, Confirmer, ShrinkTime};
use crate::drivers::lineups;
use crate::examiner::{Examiner, SubjectKind};
use crate::failure::{Failure, Lack};
use crate::finding::Finding;
use crate::halt::Halt;
use crate::judging::Judging;
use crate::mistake::Mistake;
use crate::note::Note;
use crate::plan::Bounds;
use crate::plan::lanes::{Lanes, SAMPLES};
use crate::plan::regions::{Stages, slices};
use crate::problem::Problem;
use crate::report::{Counterexample, Report};
use crate::run::PlanRun;
use crate::shard::Shard;
use crate::subject::OpenSubject;
use crate::subject::formula::FormulaOf;
use crate::tally::Measures;
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// How to run [`verify`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The seed of the drawn cases.
    pub seed: u64,
    /// Stop after this long, and draw more cases until then. Without it, a fixed amount of work is done.
    pub time: Option<Duration>,
    /// Stop after about this many cases, which are the same on every machine.
    pub max_cases: Option<u64>,
    /// The part of the plan to run.
    pub shard: Shard,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { seed: 1, time: None, max_cases: None, shard: Shard::ALL }
    }
}

/// Holds the formula of `problem`, or `mistake` in its place, against the rules: by search where that
/// reaches, and by one ply beyond. The counterexample does not depend on the threads, of which there are
/// as many as the current pool of rayon has.
pub fn verify(
    problem: &dyn Problem,
    mistake: Option<&Mistake>,
    options: &VerifyOptions,
) -> Result<Report, Failure> {
    let is_bounded = options.time.is_some() || problem.regions().is_some();
    let steps = if is_bounded { u64::MAX } else { tuning::VERIFY_STEPS };
    let halt = options.time.map_or_else(Halt::default, Halt::after);
    verify_within(problem, mistake, options, steps, halt)
}

pub(super) fn kind_of(mistake: Option<&Mistake>) -> SubjectKind {
    if mistake.is_some() { SubjectKind::Mistake } else { SubjectKind::Formula }
}

/// The cases that the subject must get right. A mistake is held to the judge's limits only.
pub(super) fn domain(problem: &dyn Problem, kind: SubjectKind) -> &Format {
    let widest = problem
        .regions()
        .filter(|_| kind == SubjectKind::Formula)
        .map(|regions| &regions.widest().format);
    widest.unwrap_or(problem.statement().format())
}

/// Confirms `finding` and shrinks it to a counterexample within `domain`.
pub(super) fn confirm(
    examiner: &mut Examiner,
    domain: &Format,
    finding: Finding,
) -> Result<(Verdict, Counterexample), Failure> {
    let format = &domain.clone().with_tests(Tests::Single).expect("one case is allowed");
    // Only a guess can be so slow that shrinking needs a limit.
    let is_guess = examiner.lineup.problem.formula_evidence() == Some(Evidence::Guess);
    let time =
        is_guess.then_some(ShrinkTime { usual: tuning::SHRINK_TIME, spare: tuning::SHRINK_TIME });
    // The seed is fixed, so that a fault gives the same report however it was first met.
    match Confirmer::new(examiner, format, 0, time).conclude(finding)? {
        Confirmed::Counterexample(verdict, example) => Ok((verdict, *example)),
        Confirmed::OracleRefuted { evidence, input, .. } => {
            Err(Failure::WrongOracle { oracle: evidence, input })
        }
        Confirmed::TooManyCases(..) | Confirmed::Void => unreachable!("only a program is excused"),
    }
}

/// The same as [`verify`], ending after `steps` of work or at `halt`.
pub(crate) fn verify_within(
    problem: &dyn Problem,
    mistake: Option<&Mistake>,
    &VerifyOptions { seed, time, max_cases, shard }: &VerifyOptions,
    steps: u64,
    halt: Halt,
) -> Result<Report, Failure> {
    let name = problem.statement().name().to_owned();
    if problem.formula_evidence().is_none() {
        return Err(Lack::Guess(name).into());
    }
    if let Judging::Play { is_searched: false, .. } = problem.judging() {
        return Err(Lack::EveryMove(name).into());
    }
    let (formula, kind, jobs) =
        (FormulaOf(problem), kind_of(mistake), rayon::current_num_threads());
    let subject: &dyn OpenSubject = mistake.map_or(&formula, |mistake| mistake);
    let slices = problem.regions().map(slices).unwrap_or_default();
    let lanes = Lanes { shard, ..Lanes::new(lineups::of_formula(problem, kind), seed, time) };
    let bounds = Bounds { steps, cases: max_cases.unwrap_or(u64::MAX), ..Bounds::NONE };
    let mut run = PlanRun::new(lanes.lineup.clone(), subject, jobs);
    run.halt = halt;
    let mut report = match problem.regions() {
        Some(regions) => {
            let stages = Stages { lanes, regions, slices: &slices };
            run_stages(&mut run, &stages, bounds, time.is_some())?
        }
        None => {
            let samples = lanes.given(SAMPLES, &lineups::sample_inputs(problem, &[]));
            run.plan.add(lanes.small(samples).into_iter().chain([lanes.beyond_search()]));
            run.go(bounds, &Halt::default())?;
            let mut report = run.report(seed);
            // Once every legal case has been searched, the other lanes have only repeated some of them.
            if report.coverage.iter().any(|part| part.exhaustive) {
                report.coverage.retain(|part| part.exhaustive);
                report.skipped = 0;
            } else if report.cases() > 0 && !went_beyond_search(&report, &run, problem) {
                report.notes.push(Note::GuessNotTestedBeyondSearch);
            }
            report
        }
    };
    let mut failure = None;
    if let Some((_, finding)) = run.plan.tally.finding.take() {
        failure = Some(confirm(run.examiner()?, domain(problem, kind), finding)?);
        report.notes.clear();
    }
    report.notes.extend(problem.notes().into_iter().map(Note::Text));
    Ok(report.conclude(failure))
}

/// Whether an oracle other than search has tested the guess on larger cases than search did. The
/// one-ply check often judges only a few tiny cases, such as those with no move. That counts only
/// if search itself has reached the limits.
fn went_beyond_search(report: &Report, run: &PlanRun, problem: &dyn Problem) -> bool {
    let is_search = |evidence| evidence == Some(Evidence::Search);
    let searched = run.plan.tally.reach(problem.statement().format(), |by, _| is_search(by));
    let is_at_limits = searched.iter().all(|field| field.reached >= field.limit);
    let has_other_evidence = report.coverage.iter().any(|part| !is_search(part.evidence));
    has_other_evidence && (is_at_limits || searched != report.reach)
}

/// Runs the plan of a game with boxes once. With `repeats`, it then runs new random cases until the
/// time is up.
fn run_stages<'a>(
    run: &mut PlanRun<'a>,
    stages: &Stages<'a>,
    bounds: Bounds,
    repeats: bool,
) -> Result<Report, Failure> {
    run.measures = Measures::Nothing;
    run.plan.add(stages.all()?);
    for round in 1.. {
        run.go(bounds, &Halt::default())?;
        let tally = &run.plan.tally;
        if !repeats || run.halt.is_due() || tally.finding.is_some() || tally.cases >= bounds.cases {
            break;
        }
        run.plan.add(stages.drawn(round, 1));
    }
    let mut report = run.report(stages.lanes.seed);
    stages.describe(&mut run.plan, &mut report);
    Ok(report)
}
