//! Tests a program against the best available oracles, for a given time.
//!
//! The smallest cases come first, since most faults show there. Only then does another thread vet,
//! prove or look for a guess. The lanes of large cases start with the formula that this gives, if
//! any, as their oracle.

use std::time::{Duration, Instant};

use boyi_cases::Dice;

use crate::confirm::{Confirmed, Confirmer, ShrinkTime};
use crate::drivers::lineups;
use crate::drivers::options::HackOptions;
use crate::drivers::vetting::{Formulas, Standing, join_reference};
use crate::examiner::Lineup;
use crate::failure::Failure;
use crate::finding::Finding;
use crate::halt::Halt;
use crate::note::Note;
use crate::oracle::{Oracles, ProgramOneMoveOn, SearchEffort};
use crate::plan::Bounds;
use crate::plan::lanes::{Lanes, SAMPLES, SAVED};
use crate::problem::Problem;
use crate::report::{Counterexample, Report};
use crate::run::PlanRun;
use crate::source::small::Small;
use crate::source::{Draft, Fate, Source};
use crate::statement::Statement;
use crate::subject::OpenSubject;
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// How many small cases are tried to see whether moves lead to legal cases at all.
const PLY_PROBES: usize = 40;

/// Looks for the smallest legal input on which `subject` fails. `statement` is that of `problem`,
/// perhaps adapted to another judge.
pub fn hack<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    subject: &'a dyn OpenSubject,
    options: &HackOptions<'a>,
) -> Result<Report, Failure> {
    let started = Instant::now();
    let mut lineup = lineups::of_program(problem, statement, options);
    let uses_outside_answers = lineup.acceptor.uses_outside_answers();
    let mut notes = Vec::new();
    match options.reference {
        Some(program) if uses_outside_answers => {
            notes.push(join_reference(&mut lineup, program, options)?)
        }
        Some(_) => notes.push(Note::ReferenceUnused),
        None => {}
    }
    let wants_formula = uses_outside_answers && !lineup.oracles.any(Evidence::reaches_limits);
    let mut hunt = Hunt::new(lineup, subject, options, started, notes);
    hunt.run(wants_formula)?;
    Ok(hunt.into_report(true))
}

pub(super) struct Hunt<'a, 'o> {
    run: PlanRun<'a>,
    options: &'o HackOptions<'a>,
    deadline: Option<Instant>,
    /// Remarks on the guess and the reference, which the report shows whatever the verdict.
    notes: Vec<Note>,
    /// A note on the latest failure that was not counted, because it needs more cases in one input than
    /// the judge is known to allow.
    excused: Option<Note>,
    /// The most cases in one input.
    cap: usize,
    failure: Option<(Verdict, Counterexample)>,
}

impl<'a, 'o> Hunt<'a, 'o> {
    pub(super) fn new(
        lineup: Lineup<'a>,
        subject: &'a dyn OpenSubject,
        options: &'o HackOptions<'a>,
        started: Instant,
        notes: Vec<Note>,
    ) -> Self {
        let cap = lineup.statement.format().tests().max();
        let mut run = PlanRun::new(lineup, subject, options.jobs);
        let deadline = started.checked_add(options.time);
        (run.halt, run.progress) = (Halt::at(deadline), options.progress);
        Self { run, options, deadline, notes, excused: None, cap, failure: None }
    }

    /// The note that says why the guess cannot be used, if the hunt has found that out.
    pub(super) fn unfit_guess(&self) -> Option<&Note> {
        self.notes.iter().find(|note| matches!(note, Note::Guess(Standing::Unfit(_))))
    }

    fn lanes(&self) -> Lanes<'a> {
        Lanes::new(self.run.lineup.clone(), self.options.seed, Some(self.options.time))
    }

    fn bounds(&self, inputs: u64) -> Bounds {
        Bounds { inputs: inputs.min(self.options.max_inputs.unwrap_or(u64::MAX)), ..Bounds::NONE }
    }

    fn time_left(&self) -> Duration {
        self.run.halt.time_left().unwrap_or(self.options.time)
    }

    fn is_over(&self) -> bool {
        let tally = &self.run.plan.tally;
        let has_inputs_left = tally.inputs < self.bounds(u64::MAX).inputs && !tally.is_complete;
        self.failure.is_some() || self.run.halt.is_due() || !has_inputs_left
    }

    /// Runs the whole hunt. With `wants_formula`, it tries to get a guess or a derived formula to
    /// answer the inputs beyond search.
    pub(super) fn run(&mut self, wants_formula: bool) -> Result<(), Failure> {
        let (lanes, never) = (self.lanes(), Halt::default());
        let samples = lineups::sample_inputs(lanes.lineup.problem, &self.options.samples);
        let given = [lanes.given(SAVED, &self.options.saved), lanes.given(SAMPLES, &samples)];
        let given_inputs = (self.options.saved.len() + samples.len()) as u64;
        self.run.plan.add(lanes.small(given.into_iter().flatten()));
        self.go(self.bounds(given_inputs + tuning::LEAST_SMALL_INPUTS), &never)?;
        let steps = self.run.plan.tally.steps + tuning::SMALL_INPUTS_STEPS;
        self.go(Bounds { steps, ..self.bounds(given_inputs + tuning::MOST_SMALL_INPUTS) }, &never)?;
        if self.is_over() {
            return Ok(());
        }
        if wants_formula {
            self.get_formula()?;
        } else {
            self.start_large_lanes()?;
        }
        self.go(self.bounds(u64::MAX), &never)
    }

    /// Starts the large lanes with the best formula to be had.
    fn get_formula(&mut self) -> Result<(), Failure> {
        let (problem, store) = (self.run.lineup.problem, self.options.guesses);
        let halt = Halt::after(self.time_left().mul_f64(tuning::GUESSING_PART));
        // The small lanes keep running while the guess is vetted. Their results wait, and are counted in
        // the plan's order once the large lanes have started. So the result does not depend on how long
        // vetting takes.
        let waiting = Bounds { runs_ahead: self.options.max_inputs.is_none(), ..self.bounds(0) };
        let formulas = beside(
            || Formulas::establish(problem, store, &halt),
            |done| self.run.go(waiting, done).inspect_err(|_| halt.call()),
        )?;
        let is_lacking = formulas.is_empty();
        self.adopt(formulas)?;
        if let Some(store) = store.filter(|_| is_lacking) {
            let end = self.run.halt.clone();
            let formulas = beside(
                || Formulas::find(store, &halt, &end),
                |done| {
                    // The search for a guess gets one of the cores.
                    self.run.jobs = self.options.jobs.max(2) - 1;
                    let went = self.go(self.bounds(u64::MAX), done);
                    self.run.jobs = self.options.jobs.max(1);
                    halt.call();
                    went
                },
            )?;
            if !formulas.is_empty() && !self.is_over() {
                self.adopt(formulas)?;
            }
        }
        Ok(())
    }

    fn adopt(&mut self, formulas: Formulas<'a>) -> Result<(), Failure> {
        let lineup = &mut self.run.lineup;
        lineup.oracles = lineup.oracles.without(Evidence::OnePly);
        self.notes.extend(formulas.join(lineup, self.options, true)?);
        self.start_large_lanes()
    }

    /// Starts the lanes beyond search afresh, with the lineup's current oracles.
    fn start_large_lanes(&mut self) -> Result<(), Failure> {
        let lineup = &self.run.lineup;
        let is_judged = lineup.oracles.any(|it| it.reaches_limits() || it == Evidence::OnePly);
        if !is_judged && lineup.acceptor.is_equality() && self.moves_lead_to_cases()? {
            let lineup = &mut self.run.lineup;
            lineup.oracles = lineup.oracles.clone().then(ProgramOneMoveOn::under(lineup.statement));
        }
        let lanes = self.lanes();
        let mut strands = lanes.large(Some(self.run.subject));
        let plan = &mut self.run.plan;
        // If a saved input went unjudged, the saved inputs are run again: the current oracles may
        // know its answer.
        if let Some(row) = plan.row(SAVED).filter(|&row| plan.tally.has_unjudged(row)) {
            plan.tally.forget(row);
            strands[0].tracks.splice(0..0, lanes.given(SAVED, &self.options.saved));
        }
        plan.retire(|strand| strand.is_large);
        plan.add(strands);
        plan.strands().for_each(|strand| strand.filler.cap = self.cap);
        Ok(())
    }

    /// Whether the one-ply check can apply to the program. It can if, in some small random case, a
    /// move leads to the first position of another legal case.
    fn moves_lead_to_cases(&mut self) -> Result<bool, Failure> {
        let (statement, halt) = (self.run.lineup.statement, self.run.halt.clone());
        let oracle = Oracles::of(ProgramOneMoveOn::under(statement));
        let (mut source, mut dice) = (Small::new(statement.format()), Dice::seeded(0, 0));
        let session = &mut self.run.examiner()?.session;
        session.halt = halt;
        for _ in 0..PLY_PROBES {
            let draft = source.draw(&mut dice);
            source.hear(Fate::Used, 1, 1);
            if let Draft::Case(case) = draft
                && session.is_valid(&case)? == Some(true)
                && let Some(expected) = oracle.expect(&[case], session, SearchEffort::NoSearch)?
                && expected.plies[0].cases().count() > 1
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the plan until it reaches `bounds`, `pause` is due, or a counterexample is found.
    fn go(&mut self, bounds: Bounds, pause: &Halt) -> Result<(), Failure> {
        while self.failure.is_none() {
            self.run.go(bounds, pause)?;
            let Some((ticket, finding)) = self.run.plan.tally.finding.take() else { break };
            (self.options.progress)("shrinking", self.run.plan.tally.cases);
            let (cause, first_verdict) = (self.run.plan.cause(ticket, &finding), finding.verdict);
            let started = Instant::now();
            self.confirm(finding)?;
            if let Some((_, example)) = self.failure.as_mut().filter(|it| it.0 == first_verdict) {
                example.details.extend(cause);
            }
            // The time of a hunt does not include that of shrinking.
            self.deadline = self.deadline.and_then(|end| end.checked_add(started.elapsed()));
            self.run.halt = Halt::at(self.deadline);
        }
        Ok(())
    }

    /// Makes `finding` the counterexample, or changes the hunt so that it is not found again.
    fn confirm(&mut self, finding: Finding) -> Result<(), Failure> {
        let statement = self.run.lineup.statement;
        let spare = self.time_left().min(tuning::MOST_SPARE.max(self.options.time / 4));
        let time = Some(ShrinkTime { usual: tuning::SHRINK_TIME, spare });
        let examiner = self.run.examiner()?;
        let confirmer = Confirmer::new(examiner, statement.format(), self.options.seed, time);
        match confirmer.conclude(finding)? {
            Confirmed::Counterexample(verdict, example) => {
                // The reference may have answered in a warm rerun. A fresh run must give the same answer.
                let is_doubtful = example.oracle == Some(Evidence::Reference)
                    && examiner.lineup.oracles.become_careful()
                    && examiner
                        .expect(&example.cases, SearchEffort::NoSearch)?
                        .map(|it| it.output(statement))
                        != example.expected;
                if is_doubtful {
                    self.run.plan.resume(|it| it.evidence() == Some(Evidence::Reference));
                } else {
                    self.failure = Some((verdict, *example));
                }
            }
            Confirmed::TooManyCases(verdict, cases) => {
                // Later inputs get half as many cases as the one that failed. After an exceeded
                // limit they get a tenth, since each further time-out would cost seconds.
                let cap = (cases / if verdict.is_limit() { 10 } else { 2 }).max(tuning::FAIR_CASES);
                self.cap = cap;
                self.excused = Some(Note::TooManyCases { verdict, cases, cap });
                self.run.plan.strands().for_each(|strand| strand.filler.cap = cap);
                self.run.plan.resume(|finding| finding.input.len() > cap);
            }
            Confirmed::OracleRefuted {
                evidence: evidence @ (Evidence::Guess | Evidence::Proof),
                by,
                input,
            } => {
                let standing = Standing::refuted(by, &input);
                if let Some(store) = self.options.guesses {
                    store.keep(&standing);
                }
                self.notes.retain(|note| !matches!(note, Note::Guess(_)));
                self.notes.push(Note::Guess(standing));
                self.run.lineup.oracles = self.run.lineup.oracles.without(evidence);
                self.run.plan.discredit(evidence);
                self.start_large_lanes()?;
            }
            Confirmed::OracleRefuted { evidence, input, .. } => {
                return Err(Failure::WrongOracle { oracle: evidence, input });
            }
            Confirmed::Void => self.run.plan.resume(|_| false),
        }
        Ok(())
    }

    /// The report of the hunt. With `inspects`, a subject that has passed is also run under
    /// sanitizers and line coverage.
    pub(super) fn into_report(mut self, inspects: bool) -> Report {
        let mut report = self.run.report(self.options.seed);
        let mut notes = self.notes;
        if self.failure.is_none() {
            notes.append(&mut report.notes);
            notes.extend((report.cases() < tuning::FEW_CASES).then_some(Note::FewCases));
            notes.extend(self.run.plan.tally.was_near_time_limit.then_some(Note::NearTimeLimit));
            notes.extend(self.excused);
            if inspects && !self.run.lineup.oracles.has(Evidence::Play) {
                notes.extend(self.run.subject.inspect());
            }
        }
        notes.extend(self.run.subject.remarks());
        notes.extend(self.run.lineup.problem.notes().into_iter().map(Note::Text));
        report.notes = notes;
        report.conclude(self.failure)
    }
}

/// Runs `side` on another thread, and `main` on this one with a halt that is due once `side` has ended.
fn beside<T: Send>(
    side: impl FnOnce() -> T + Send,
    main: impl FnOnce(&Halt) -> Result<(), Failure>,
) -> Result<T, Failure> {
    let done = Halt::default();
    std::thread::scope(|threads| {
        let side = threads.spawn(|| {
            let result = side();
            done.call();
            result
        });
        let went = main(&done);
        let result = side.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        went.map(|()| result)
    })
}
