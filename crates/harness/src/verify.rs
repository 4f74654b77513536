//! A catalog formula against its rules: every small case, drawn larger ones, and proofs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Int};
use boyi_heaps::Rule;
use boyi_rules::Outcome;
use rayon::prelude::*;

use crate::catalog_game::Region;
use crate::check::Finding;
use crate::checker::{Method, SHORT};
use crate::{CatalogGame, Checker, Coverage, Failure, Mistake, Periodic, Problem, Report, Verdict};

/// Cases drawn in each round: for each sampled box, at each scale, and at the greatest length.
const SAMPLED_CASES: u64 = 10_000;
const SCALED_CASES: u64 = 40_000;
const LONGEST_CASES: u64 = 32;
/// The pieces that a stage is cut into, for the threads to share.
const PIECES: u64 = 32;

/// One of several equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole run.
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// Part `nth` of `count`, from 1.
    pub fn new(nth: u64, count: u64) -> Option<Self> {
        (1..=count).contains(&nth).then(|| Self { index: nth - 1, count })
    }

    pub(crate) fn holds(self, case_index: u64) -> bool {
        case_index % self.count == self.index
    }

    pub(crate) fn index(self) -> u64 {
        self.index
    }

    /// The flag that selects it, after a space.
    pub(crate) fn flag(self) -> String {
        if self == Self::ALL {
            String::new()
        } else {
            format!(" --shard {}/{}", self.index + 1, self.count)
        }
    }

    /// What it covers of a set that the whole run covers completely.
    pub(crate) fn of_every(self) -> &'static str {
        if self == Self::ALL { "every case" } else { "this shard's share of the cases" }
    }
}

/// How to run [`verify`] or [`verify_guess`](crate::verify_guess).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The seed of the drawn cases.
    pub seed: u64,
    /// Stop after this long, and draw more cases until then. Without it, the plan is run once.
    pub time: Option<Duration>,
    /// The part of the plan to run.
    pub shard: Shard,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { seed: 1, time: None, shard: Shard::ALL }
    }
}

/// Holds the formula of `game`, or `mistake` in its place, against the rules, on all cores.
///
/// Each stage is run to its end and the least failing case is taken, so the counterexample does not
/// depend on the threads.
pub fn verify(
    game: &CatalogGame,
    mistake: Option<&Mistake>,
    options: &VerifyOptions,
) -> Result<Report, Failure> {
    let mut run = Run {
        game,
        mistake,
        shard: options.shard,
        deadline: options.time.and_then(|time| Instant::now().checked_add(time)),
        idle: Mutex::new(Vec::new()),
        report: Report::new(game.statement(), options.seed),
    };
    let finding = run.plan(options.time.is_some())?;
    let mut checker = Checker::new(game, mistake);
    let failure = finding.map(|finding| checker.minimise(finding)).transpose()?;
    let time =
        options.time.map(|time| format!(" --time {}", time.as_secs_f64())).unwrap_or_default();
    run.report.reproduce = Some(checker.reproduce(&run.report) + &options.shard.flag() + &time);
    Ok(run.report.conclude(failure))
}

/// Receives the cases of one piece of a stage, and says whether to go on.
type Sink<'a> = &'a mut dyn FnMut(Case, Method) -> bool;

struct Run<'a> {
    game: &'a CatalogGame,
    mistake: Option<&'a Mistake>,
    shard: Shard,
    deadline: Option<Instant>,
    /// Checkers between pieces, kept for their tables.
    idle: Mutex<Vec<Checker<'a>>>,
    report: Report,
}

impl<'a> Run<'a> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn plan(&mut self, until_deadline: bool) -> Result<Option<Finding>, Failure> {
        for region in &self.game.exhaustive {
            if let Some(finding) = self.enumerate(region)? {
                return Ok(Some(finding));
            }
        }
        for round in 0.. {
            if let Some(finding) = self.draw_round(round)? {
                return Ok(Some(finding));
            }
            if let (0, Some(periodic), None) = (round, self.game.periodic, self.mistake)
                && let Some(finding) = self.prove(periodic)?
            {
                return Ok(Some(finding));
            }
            if !until_deadline || self.is_late() {
                break;
            }
        }
        Ok(None)
    }

    /// Runs the pieces of a stage in parallel. Returns what they covered, and the least failing case.
    fn stage<P: Sync>(
        &self,
        pieces: &[P],
        produce: impl Fn(&P, Sink) -> Result<(), Failure> + Sync,
    ) -> Result<(Coverage, Option<Finding>), Failure> {
        let cut_short = AtomicBool::new(false);
        let run_piece = |piece| {
            let idle = self.idle.lock().expect("no panic holds this lock").pop();
            let mut checker = idle.unwrap_or_else(|| Checker::new(self.game, self.mistake));
            let (mut coverage, mut least, mut failure) =
                (Coverage::new("", None), None::<Finding>, None);
            let mut least_panic = None::<Case>;
            produce(piece, &mut |case, method| {
                // Each panic is printed, so after one only a lesser case is worth another.
                if least_panic.as_ref().is_some_and(|least| case >= *least) {
                    return true;
                }
                if coverage.cases % 64 == 0 && self.is_late() {
                    cut_short.store(true, Relaxed);
                    return false;
                }
                let (expected, finding) = checker.check(&case, method).unwrap_or_else(|error| {
                    failure = Some(error);
                    (None, None)
                });
                if let Some((answer, evidence)) = expected {
                    coverage.evidence = Some(evidence);
                    coverage.count(&answer);
                }
                if finding.as_ref().is_some_and(|found| found.verdict == Verdict::RuntimeError) {
                    least_panic = Some(case);
                }
                least = lesser(least.take(), finding);
                failure.is_none()
            })?;
            self.idle.lock().expect("no panic holds this lock").push(checker);
            failure.map_or(Ok((coverage, least)), Err)
        };
        let results: Vec<_> =
            pieces.par_iter().with_max_len(1).map(run_piece).collect::<Result<_, _>>()?;
        let (mut coverage, mut least) = (Coverage::new("", None), None);
        for (part, finding) in results {
            coverage.absorb(&part);
            least = lesser(least, finding);
        }
        coverage.exhaustive = !cut_short.into_inner();
        Ok((coverage, least))
    }

    fn record(&mut self, coverage: Coverage) {
        match self.report.coverage.iter_mut().find(|known| known.what == coverage.what) {
            Some(known) => known.absorb(&coverage),
            None => self.report.coverage.push(coverage),
        }
    }

    /// Records a stage that was meant to cover all of `what`.
    fn record_all(&mut self, what: String, mut coverage: Coverage) {
        let share = if coverage.exhaustive {
            self.shard.of_every()
        } else {
            "until the time ran out, cases"
        };
        coverage.what = format!("{share} with {what}");
        coverage.exhaustive &= self.shard == Shard::ALL;
        self.record(coverage);
    }

    fn enumerate(&mut self, region: &Region) -> Result<Option<Finding>, Failure> {
        let (name, lo, hi) = region.ranges[0];
        let width = ((hi - lo) as u128 / u128::from(PIECES) + 1) as usize;
        // A few slices of very different sizes would leave threads idle, so each is dealt out in lanes.
        let lanes = if hi - lo < 8 { rayon::current_num_threads() as u64 } else { 1 };
        let pieces: Vec<_> = (lo..=hi)
            .step_by(width)
            .flat_map(|from| (0..lanes).map(move |lane| (from, lane)))
            .collect();
        let (coverage, finding) = self.stage(&pieces, |&(from, lane), sink| {
            let slice = region
                .format
                .narrowed(name, from..=from + width as Int - 1)
                .expect("a range names a field");
            let shard = (from.unsigned_abs() as u64..)
                .zip(slice.every_case())
                .filter(|(index, _)| self.shard.holds(*index));
            shard
                .skip(lane as usize)
                .step_by(lanes as usize)
                .all(|(_, case)| sink(case, Method::Search));
            Ok(())
        })?;
        self.record_all(region.describe(), coverage);
        Ok(finding)
    }

    fn draw_round(&mut self, round: u64) -> Result<Option<Finding>, Failure> {
        let game = self.game;
        let sampled = game.sampled.iter().map(|region| {
            (
                format!("drawn from {}", region.describe()),
                region,
                Method::Search,
                SAMPLED_CASES,
                false,
            )
        });
        let mut stages: Vec<_> = sampled.collect();
        let mut scales = vec![(&game.judged, "the judge's limits")];
        scales.extend(
            (self.mistake.is_none() && game.widens()).then_some((&game.widest, "u64::MAX")),
        );
        for (region, limit) in scales {
            stages.push((
                format!("hard and random, up to {limit}"),
                region,
                Method::WithoutSearch,
                SCALED_CASES,
                false,
            ));
            if region.format.has_sequences() {
                let what = format!("of the greatest length, up to {limit}");
                stages.push((what, region, Method::WithoutSearch, LONGEST_CASES, true));
            }
        }
        for (stage, (what, region, method, count, longest)) in (0..).zip(stages) {
            let pieces: Vec<u64> = (0..PIECES).collect();
            let (coverage, finding) = self.stage(&pieces, |&piece, sink| {
                (piece..count)
                    .step_by(PIECES as usize)
                    .filter(|&index| self.shard.holds(index))
                    .all(|index| {
                        let mut dice =
                            Dice::seeded(self.report.seed, (round << 40) + (stage << 32) + index);
                        let length = if longest {
                            usize::MAX
                        } else {
                            dice.pick(&[SHORT / 2, SHORT, SHORT, 4 * SHORT])
                        };
                        sink(game.draw(region, &mut dice, length, longest), method)
                    });
                Ok(())
            })?;
            self.record(Coverage { what, exhaustive: false, ..coverage });
            if finding.is_some() {
                return Ok(finding);
            }
        }
        Ok(None)
    }

    /// From the preperiod on, the game and the formula both repeat with the product of their periods
    /// over the gcd. So if they agree up to one such stretch past it, they agree for every heap.
    fn prove(&mut self, periodic: Periodic) -> Result<Option<Finding>, Failure> {
        let (lo, hi) = periodic.parameters;
        let parameters: Vec<u64> =
            (lo as u64..=hi as u64).filter(|&parameter| self.shard.holds(parameter)).collect();
        let (coverage, finding) = self.stage(&parameters, |&parameter, sink| {
            let no_proof = |cause: &dyn std::fmt::Display| {
                Failure::Broken(format!("no period for {parameter}: {cause}"))
            };
            let rule =
                Rule::subtraction((periodic.steps)(parameter)).map_err(|error| no_proof(&error))?;
            let proved = boyi_heaps::period(&rule, &boyi_heaps::Options::new())
                .map_err(|error| no_proof(&error))?;
            let stated = (periodic.formula_period)(parameter)
                .ok_or_else(|| no_proof(&"the formula states none"))?;
            let common =
                (1..).map(|times| times * proved.period()).find(|length| length % stated == 0);
            // Heap 0 may not be a legal case, so the stretch runs one further. The far heaps try the stated period.
            let near = 1..=proved.preperiod() + common.unwrap_or(u64::MAX);
            near.chain((0..64).map(|bits| u64::MAX >> bits)).all(|heap| {
                sink(
                    Case::of_ints([heap.into(), parameter.into()]),
                    Method::Period(Outcome::from_win(proved.value_at(heap) != 0)),
                )
            });
            Ok(())
        })?;
        let [heap, parameter] = [0, 1].map(|field| self.game.judged.format.fields()[field].name());
        if coverage.exhaustive && finding.is_none() {
            let each = if self.shard == Shard::ALL { "each" } else { "this shard's share of" };
            self.report.notes.push(format!(
                "Established for every {heap}, for {each} {parameter} from {lo} to {hi}, by the proved period of the game and the stated period of the formula."
            ));
        }
        let extent = if coverage.exhaustive { "a whole" } else { "until the time ran out, a" };
        self.record(Coverage {
            what: format!("{extent} period for {parameter}={lo}..{hi}"),
            exhaustive: false,
            ..coverage
        });
        Ok(finding)
    }
}

fn lesser(a: Option<Finding>, b: Option<Finding>) -> Option<Finding> {
    a.into_iter().chain(b).min_by(|a, b| a.input.cmp(&b.input))
}
