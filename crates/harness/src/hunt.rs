//! A program, or the guess of a rules file, against the best oracle at hand, for a given time.

mod confirm;
mod guess;
mod ladder;
mod oracle;
mod supply;
mod vetting;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use boyi_cases::Case;

pub use guess::verify_guess;
pub(crate) use oracle::{Beyond, Oracle, by_reference};
pub(crate) use supply::{Stage, Supply, Trial};
pub(crate) use vetting::choose_beyond;

use crate::check::{Finding, check};
use crate::{
    Comparison, Coverage, Evidence, Failure, OpenSubject, Problem, Report, Shard, Statement,
    Subject, Verdict,
};

/// How long shrinking may take, and the most that it adds of the time the hunt has left.
const SHRINK_TIME: Duration = Duration::from_secs(5);
const MOST_SPARE: Duration = Duration::from_secs(10);
/// Subtle faults often survive fewer cases than this.
const FEW_CASES: u64 = 1000;

/// How to run [`hack`].
#[derive(Clone)]
#[non_exhaustive]
pub struct HackOptions<'a> {
    /// The seed of the drawn cases.
    pub seed: u64,
    /// How long to hunt. Shrinking takes five seconds more, and up to ten of what is left of this.
    pub time: Duration,
    /// How many inputs are run at once.
    pub jobs: usize,
    /// How outputs are compared.
    pub comparison: Comparison,
    /// Legal inputs to try first.
    pub saved: Vec<Vec<Case>>,
    /// A second program, to give answers where neither search nor a verified formula reaches.
    pub reference: Option<&'a dyn OpenSubject>,
    /// Told what is being done, and how many cases have been run.
    pub progress: &'a (dyn Fn(&str, u64) + Sync),
}

impl Default for HackOptions<'_> {
    fn default() -> Self {
        Self {
            seed: 1,
            time: Duration::from_secs(10),
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            comparison: Comparison::default(),
            saved: Vec::new(),
            reference: None,
            progress: &|_, _| {},
        }
    }
}

impl<'a> HackOptions<'a> {
    pub(crate) fn open_reference(
        &self,
        beyond: Beyond,
    ) -> Result<Option<Box<dyn Subject + 'a>>, Failure> {
        self.reference.filter(|_| beyond == Beyond::Reference).map(OpenSubject::open).transpose()
    }
}

/// Looks for the smallest legal input on which `subject` fails. `statement` is that of `problem`,
/// perhaps adapted to another judge.
pub fn hack<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    subject: &'a dyn OpenSubject,
    options: &HackOptions<'a>,
) -> Result<Report, Failure> {
    let started = Instant::now();
    let (beyond, mut notes) = choose_beyond(problem, statement, options)?;
    let mut hunt = Hunt { problem, statement, subject, options, beyond, scope: Scope::default() };
    loop {
        // Whatever vetting took, the program itself gets most of the time asked for.
        let time = options.time.saturating_sub(started.elapsed()).max(options.time / 2);
        match hunt.run(time)? {
            Ok(mut report) => {
                report.notes.splice(0..0, notes);
                return Ok(report);
            }
            Err(input) if hunt.beyond == Beyond::Reference => {
                return Err(Failure::Broken(format!(
                    "the --against program disagrees with search on this input:\n{input}"
                )));
            }
            Err(input) => {
                notes = vec![format!(
                    "The file's guess was not used: search refutes it on {}",
                    one_line(&input)
                )];
                hunt.beyond = Beyond::Nothing;
            }
        }
    }
}

fn one_line(input: &str) -> String {
    let line = input.trim_end().replace('\n', " / ");
    if line.len() > 200 {
        format!("{}...", line.chars().take(200).collect::<String>())
    } else {
        line
    }
}

/// Which inputs a hunt uses.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Only those that search can answer.
    search_only: bool,
    shard: Shard,
    /// Stop after this much work, in about milliseconds, counted the same way on every run.
    max_cost: Option<u64>,
}

impl Default for Scope {
    fn default() -> Self {
        Self { search_only: false, shard: Shard::ALL, max_cost: None }
    }
}

struct Hunt<'a, 'b> {
    problem: &'a dyn Problem,
    statement: &'a Statement,
    subject: &'a dyn OpenSubject,
    options: &'b HackOptions<'a>,
    beyond: Beyond,
    scope: Scope,
}

/// What the threads have found. Inputs are numbered as they are issued, and the first failure counts.
#[derive(Default)]
struct Results {
    runs: Vec<(usize, Stage, Coverage)>,
    cases: u64,
    failure: Option<(usize, Result<Finding, Failure>)>,
    near_time_limit: bool,
    /// The inputs that the subject gave no answer to: their stage, their cases, and why.
    unanswered: Vec<(Stage, u64, Failure)>,
}

impl<'a> Hunt<'a, '_> {
    /// The report; or an input on which search contradicts what was trusted beyond it.
    fn run(&self, time: Duration) -> Result<Result<Report, String>, Failure> {
        let oracle = Oracle::new(self.problem, self.beyond)?;
        let supply = Supply::new(self.statement, oracle, self.options.seed, self.scope)
            .with_inputs(&self.options.saved)
            .in_time(time)
            .with_edges()?;
        let (supply, results) = (Mutex::new(supply), Mutex::new(Results::default()));
        let started = Instant::now();
        std::thread::scope(|threads| {
            for _ in 0..self.options.jobs.max(1) {
                threads.spawn(|| {
                    self.work(&supply, &results, || started.elapsed().div_duration_f64(time))
                });
            }
        });
        let (mut supply, results) = (
            supply.into_inner().expect("a panic has been passed on"),
            results.into_inner().expect("likewise"),
        );

        let mut report = Report::new(self.statement, self.options.seed);
        for (stage, cases, overrun) in results.unanswered {
            supply.discount(stage, cases, overrun);
        }
        let last = results.failure.as_ref().map_or(usize::MAX, |failure| failure.0);
        supply.account(
            &mut report,
            results.runs.into_iter().filter(|run| run.0 <= last).map(|run| (run.1, run.2)),
        );
        if results.cases < FEW_CASES && started.elapsed() >= time {
            report.notes.push("These are few cases. A longer --time tries more.".to_owned());
        }
        if results.near_time_limit {
            report.notes.push(
                "One input exceeded the time limit once but not again: the program is close to it."
                    .to_owned(),
            );
        }
        let Some((_, finding)) = results.failure else { return Ok(Ok(report.conclude(None))) };
        if let Ok(Finding { expected: Some(expected), .. }) = &finding
            && expected.evidence == Evidence::Guess
            && let Some(input) = supply.guess_refuted_on()
        {
            return Ok(Err(input.clone()));
        }
        (self.options.progress)("shrinking", results.cases);
        report.notes.clear();
        let spare = time.saturating_sub(started.elapsed()).min(MOST_SPARE);
        let bench = confirm::Bench::new(self, supply.into_oracle())?;
        Ok(bench
            .conclude(finding?, SHRINK_TIME, spare)?
            .map(|failure| report.conclude(Some(failure))))
    }

    /// Runs inputs until one fails or `time_used`, a fraction, reaches 1.
    fn work(&self, supply: &Mutex<Supply>, results: &Mutex<Results>, time_used: impl Fn() -> f64) {
        let results = || results.lock().expect("no panic holds this lock");
        let mut number = 0;
        let mut run = || -> Result<Option<Finding>, Failure> {
            let mut subject = self.subject.open()?;
            let mut reference = self.options.open_reference(self.beyond)?;
            loop {
                let trial = {
                    let Ok(mut supply) = supply.lock() else { return Ok(None) };
                    number = supply.issued();
                    if results().failure.is_some() || (number > 0 && time_used() >= 1.0) {
                        return Ok(None);
                    }
                    supply.next(&time_used)?
                };
                let Some(Trial { stage, cases, expected }) = trial else { return Ok(None) };
                let expected = if expected.is_some() {
                    expected
                } else {
                    by_reference(&mut reference, self.statement, &cases)?
                };
                let mut attempt = || {
                    let reply = subject.reply(self.statement, &cases)?;
                    Ok::<_, Failure>(check(
                        self.statement,
                        self.options.comparison,
                        &cases,
                        expected.as_ref(),
                        reply,
                    ))
                };
                let mut finding = match attempt() {
                    // Only a guess can do this. A program that overruns gets a verdict.
                    Err(overrun) if overrun.is_overrun() => {
                        results().unanswered.push((stage, cases.len() as u64, overrun));
                        continue;
                    }
                    result => result?,
                };
                // A busy machine can slow one run, so a time-out counts only when it repeats.
                if finding.as_ref().is_some_and(|finding| finding.verdict == Verdict::TimeLimit) {
                    finding = attempt()?;
                    results().near_time_limit |= finding.is_none();
                }
                // A run that ends in a crash has no answers to compare.
                let compared = expected
                    .as_ref()
                    .filter(|_| finding.as_ref().is_none_or(|f| f.verdict == Verdict::WrongAnswer));
                let mut coverage = Coverage::new("", compared.map(|expected| expected.evidence));
                compared
                    .iter()
                    .flat_map(|expected| &expected.answers)
                    .for_each(|answer| coverage.count(answer));
                coverage.cases = cases.len() as u64;
                let mut results = results();
                results.cases += coverage.cases;
                results.runs.push((number, stage, coverage));
                (self.options.progress)(stage.describe(self.problem), results.cases);
                if finding.is_some() {
                    return Ok(finding);
                }
            }
        };
        if let Some(failure) = run().transpose() {
            let mut results = results();
            if results.failure.as_ref().is_none_or(|earlier| number < earlier.0) {
                results.failure = Some((number, failure));
            }
        }
    }
}
