//! The loop of every check: each thread takes a turn from the plan, fills an input and runs the subject
//! on it, until the subject fails or the run ends.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use boyi_game::Outcome;

use crate::examiner::{Examined, Examiner, Lineup, SubjectKind, Trial, Way};
use crate::failure::Failure;
use crate::halt::Halt;
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::oracle::SearchEffort;
use crate::plan::filler::FilledTurn;
use crate::plan::strand::Strand;
use crate::plan::{Assignment, Bounds, Plan, TurnPlace};
use crate::report::{Peak, Peaks, Report};
use crate::subject::OpenSubject;
use crate::tally::{Measures, PeakRun, Tally, Ticket};
use crate::tuning;
use crate::verdict::{Evidence, Verdict};

/// A callback that hears what is being done, and how many cases have been run.
pub(crate) type TellProgress<'a> = &'a (dyn Fn(&str, u64) + Sync);

/// A plan being carried out. It can be stopped, changed and taken up again.
pub(crate) struct PlanRun<'a> {
    pub(crate) lineup: Lineup<'a>,
    pub(crate) subject: &'a dyn OpenSubject,
    pub(crate) plan: Plan<'a>,
    pub(crate) jobs: usize,
    pub(crate) measures: Measures,
    /// When the time is up. That ends any search, and no further input is run.
    pub(crate) halt: Halt,
    pub(crate) progress: TellProgress<'a>,
    /// The threads' examiners, kept between calls of `go` because a subject may be slow to start.
    examiners: Vec<Examiner<'a>>,
}

impl<'a> PlanRun<'a> {
    pub(crate) fn new(lineup: Lineup<'a>, subject: &'a dyn OpenSubject, jobs: usize) -> Self {
        Self {
            lineup,
            subject,
            plan: Plan::default(),
            jobs: jobs.max(1),
            measures: Measures::Reach,
            halt: Halt::default(),
            progress: &|_, _| {},
            examiners: Vec::new(),
        }
    }

    /// Goes on with the plan until it ends, a trial fails, `bounds` are reached or the time is up.
    /// It also stops once `pause` is due, but then lets the turns under way finish.
    pub(crate) fn go(&mut self, bounds: Bounds, pause: &Halt) -> Result<(), Failure> {
        self.plan.count(bounds, false);
        let crew = Crew {
            lineup: &self.lineup,
            subject: self.subject,
            plan: Mutex::new(&mut self.plan),
            strand_is_back: Condvar::new(),
            waiting: AtomicUsize::new(0),
            examiners: Mutex::new(&mut self.examiners),
            has_panicked: Halt::default(),
            halt: &self.halt,
            progress: self.progress,
            measures: self.measures,
            bounds,
            pause,
        };
        std::thread::scope(|threads| {
            for _ in 1..self.jobs {
                threads.spawn(|| crew.work());
            }
            crew.work();
        });
        self.plan.count(bounds, self.halt.is_due());
        self.plan.error.take().map_or(Ok(()), Err)
    }

    /// An examiner for the calling thread, with no deadline.
    pub(crate) fn examiner(&mut self) -> Result<&mut Examiner<'a>, Failure> {
        let mut examiner = ready(self.examiners.pop(), &self.lineup, self.subject)?;
        (examiner.halt, examiner.session.halt) = Default::default();
        self.examiners.push(examiner);
        Ok(self.examiners.last_mut().expect("one was just added"))
    }

    /// A report of what has been run so far. The caller sets its verdict with [`Report::conclude`].
    pub(crate) fn report(&mut self, seed: u64) -> Report {
        let (coverage, plan_notes) = (self.plan.coverage(), self.plan.notes());
        let (tally, format) = (&self.plan.tally, self.lineup.statement.format());
        let reach_of = |outcome| tally.reach(format, |by, own| by.is_some() && own == outcome);
        let mut reach_by_outcome = Vec::from_iter(
            [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|it| (it, reach_of(Some(it)))),
        );
        // The largest win, loss and draw are reported only if every compared case has a known
        // outcome, since a case without one might be larger.
        let are_all_known = reach_of(None).is_empty();
        reach_by_outcome.retain(|(_, reach)| are_all_known && !reach.is_empty());
        let peak = |run: &PeakRun| Peak {
            usage: run.usage,
            input: run.input.clone(),
            lane: self.plan.row_name(run.row).to_owned(),
        };
        let peaks = tally.slowest.as_ref().zip(tally.hungriest.as_ref());
        let unanswered = tally.last_overrun.clone().map(match self.lineup.kind {
            SubjectKind::Program => Note::NotJudged,
            SubjectKind::Formula | SubjectKind::Mistake => Note::GuessGaveNoAnswer,
        });
        Report {
            coverage,
            reach: tally.reach(format, |by, _| by.is_some()),
            reach_by_outcome,
            unjudged_reach: tally.reach(format, |by, _| by.is_none()),
            peaks: peaks.map(|(time, memory)| Peaks { time: peak(time), memory: peak(memory) }),
            skipped: tally.skipped,
            notes: (unanswered.into_iter().chain(self.lineup.oracles.notes()))
                .chain(plan_notes)
                .chain(self.lineup.acceptor.notes())
                .collect(),
            ..Report::new(self.lineup.statement, seed)
        }
    }
}

/// An examiner for `lineup`: one that is `open` already, or a new one.
fn ready<'a>(
    open: Option<Examiner<'a>>,
    lineup: &Lineup<'a>,
    subject: &'a dyn OpenSubject,
) -> Result<Examiner<'a>, Failure> {
    let Some(mut examiner) = open else {
        return Ok(Examiner::new(lineup.clone(), subject.open()?));
    };
    if !std::ptr::addr_eq(examiner.lineup.problem, lineup.problem) {
        examiner.session = MeteredSession::new(lineup.problem);
    }
    examiner.lineup = lineup.clone();
    Ok(examiner)
}

/// What the threads of a run share.
struct Crew<'r, 'a> {
    lineup: &'r Lineup<'a>,
    subject: &'a dyn OpenSubject,
    plan: Mutex<&'r mut Plan<'a>>,
    strand_is_back: Condvar,
    /// How many threads wait for `strand_is_back`. It changes only under the lock of `plan`.
    waiting: AtomicUsize,
    examiners: Mutex<&'r mut Vec<Examiner<'a>>>,
    has_panicked: Halt,
    halt: &'r Halt,
    progress: TellProgress<'a>,
    measures: Measures,
    bounds: Bounds,
    pause: &'r Halt,
}

/// Stops the other threads if this one panics, since they might wait for its strand for ever.
struct PanicAlarm<'h>(&'h Halt);

impl Drop for PanicAlarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.call();
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Crew<'_, 'a> {
    fn work(&self) {
        let _alarm = PanicAlarm(&self.has_panicked);
        let mut examiner = None;
        while let Some((place, strand, halt)) = self.next_turn() {
            let is_piece = strand.is_piece();
            let result = self.take_turn(&mut examiner, place, strand, &halt);
            let mut plan = locked(&self.plan);
            let row = result.as_ref().ok().and_then(|tally| tally.ticket).map(|it| it.row);
            plan.finish(place, is_piece, result);
            plan.count(self.bounds, false);
            (self.progress)(row.map_or("", |row| plan.row_name(row)), plan.tally.cases);
        }
        locked(&self.examiners).extend(examiner);
    }

    /// The next turn, with its strand and its deadline. The first turn of a run has no deadline, so that
    /// even a very short run compares something.
    fn next_turn(&self) -> Option<(TurnPlace, Box<Strand<'a>>, Halt)> {
        let mut plan = locked(&self.plan);
        loop {
            let halt = if plan.has_begun() { self.halt.clone() } else { Halt::default() };
            if halt.is_due() || self.pause.is_due() || self.has_panicked.is_due() {
                return None;
            }
            match plan.next_task(self.bounds) {
                Assignment::Turn(place, strand) if strand.is_piece() => {
                    return Some((place, strand, self.halt.clone()));
                }
                Assignment::Turn(place, strand) => return Some((place, strand, halt)),
                Assignment::Stop => return None,
                Assignment::Wait => {
                    self.waiting.fetch_add(1, Relaxed);
                    let woken = self.strand_is_back.wait_timeout(plan, tuning::WAIT_FOR_STRAND);
                    plan = woken.unwrap_or_else(PoisonError::into_inner).0;
                    self.waiting.fetch_sub(1, Relaxed);
                }
            }
        }
    }

    fn give_back(&self, place: TurnPlace, strand: Box<Strand<'a>>) {
        locked(&self.plan).give_back(place, strand);
        if self.waiting.load(Relaxed) > 0 {
            self.strand_is_back.notify_all();
        }
    }

    /// Fills an input and runs it. The strand is given back as soon as it is not needed, so that another
    /// thread can fill its next input while this one runs.
    fn take_turn(
        &self,
        examiner: &mut Option<Examiner<'a>>,
        place: TurnPlace,
        mut strand: Box<Strand<'a>>,
        halt: &Halt,
    ) -> Result<Tally, Failure> {
        let mut tally = Tally::default();
        let filled = self.examiner(examiner, halt).and_then(|examiner| {
            if let Some(session) = &mut strand.session {
                session.halt = halt.clone();
            }
            Ok((strand.turn(&mut examiner.session)?, examiner))
        });
        let result = match filled {
            Ok((turn, examiner)) if strand.is_piece() => {
                self.run_piece(examiner, place, &mut strand, turn, &mut tally)
            }
            Ok((turn, examiner)) if strand.listener(turn.ticket).is_some() => {
                self.run_turn(examiner, turn, Some(&mut strand), &mut tally)
            }
            Ok((turn, examiner)) => {
                self.give_back(place, strand);
                return self.run_turn(examiner, turn, None, &mut tally).map(|()| tally);
            }
            Err(failure) => Err(failure),
        };
        self.give_back(place, strand);
        result.map(|()| tally)
    }

    fn examiner<'e>(
        &self,
        own: &'e mut Option<Examiner<'a>>,
        halt: &Halt,
    ) -> Result<&'e mut Examiner<'a>, Failure> {
        let examiner = match own {
            Some(examiner) => examiner,
            None => {
                let open = locked(&self.examiners).pop();
                own.insert(ready(open, self.lineup, self.subject)?)
            }
        };
        (examiner.halt, examiner.session.halt) = (halt.clone(), halt.clone());
        Ok(examiner)
    }

    /// Runs every turn of a piece, starting with `first`. It stops early if the time is up, or if another
    /// thread has found a failure earlier in the plan.
    fn run_piece(
        &self,
        examiner: &mut Examiner<'a>,
        place: TurnPlace,
        strand: &mut Strand<'a>,
        first: FilledTurn,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        self.run_turn(examiner, first, None, tally)?;
        while strand.next_time().is_some()
            && !self.halt.is_due()
            && locked(&self.plan).counts(place)
        {
            let turn = strand.turn(&mut examiner.session)?;
            self.run_turn(examiner, turn, None, tally)?;
        }
        Ok(())
    }

    fn run_turn(
        &self,
        examiner: &mut Examiner<'a>,
        FilledTurn { ticket, trials, steps, skipped, is_complete }: FilledTurn,
        mut listening: Option<&mut Strand<'a>>,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        tally.ticket = Some(ticket);
        tally.steps += steps;
        tally.skipped += skipped.len() as u64;
        tally.is_complete |= is_complete;
        for trial in trials {
            if examiner.halt.is_due() {
                tally.lose(ticket);
            } else if self.lineup.kind != SubjectKind::Program {
                self.try_formula(examiner, ticket, trial, tally)?;
            } else if tally.finding.is_none() {
                self.try_program(examiner, ticket, trial, listening.as_deref_mut(), tally)?;
            }
        }
        Ok(())
    }

    /// Turns a budget that ran out into `None`, and counts the trial's `cases` as skipped.
    fn unless_overrun(
        &self,
        examined: Result<Examined, Failure>,
        (ticket, cases): (Ticket, usize),
        tally: &mut Tally,
    ) -> Result<Option<Examined>, Failure> {
        match examined {
            Err(overrun) if overrun.is_overrun() => {
                tally.lose(ticket);
                if !self.halt.is_due() {
                    tally.skipped += cases as u64;
                    tally.last_overrun = Some(overrun);
                }
                Ok(None)
            }
            examined => examined.map(Some),
        }
    }

    fn try_program(
        &self,
        examiner: &mut Examiner<'a>,
        ticket: Ticket,
        trial: Trial,
        listening: Option<&mut Strand<'a>>,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let (statement, count) = (self.lineup.statement, trial.cases.len());
        let is_one_input = trial.expected.as_ref().is_none_or(|it| it.plies.is_empty());
        tally.inputs += 1;
        examiner.last_reply = None;
        let examined = self.unless_overrun(examiner.examine(trial), (ticket, count), tally)?;
        let Some(examined) = examined else { return Ok(()) };
        if let Some(reply) = examiner.last_reply.take().filter(|_| is_one_input) {
            if let Some(source) = listening.and_then(|strand| strand.listener(ticket)) {
                source.hear_reply(&examined.cases, &reply);
            }
            if examined.finding.is_none() {
                if let Some(usage) = reply.usage {
                    tally.record_usage(ticket.row, usage, &examined.cases, statement.format());
                }
                // The subject may later rerun passed inputs under sanitizers. That is skipped for
                // an interactive game, which cannot be rerun from its input alone, and for a
                // reference that is being vetted (`Measures::Shape`).
                if self.measures == Measures::Reach && !self.lineup.oracles.has(Evidence::Play) {
                    examiner.subject.hear_passed(
                        statement,
                        &examined.cases,
                        examined.compared.is_some(),
                    );
                }
            }
        }
        tally.record(ticket, examined, statement, self.measures);
        Ok(())
    }

    /// Asks a formula about all the cases in one call, which is quicker. If that call finds a fault, the
    /// cases are tried one by one to find the smallest that fails.
    fn try_formula(
        &self,
        examiner: &mut Examiner<'a>,
        ticket: Ticket,
        Trial { cases, expected, .. }: Trial,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let statement = self.lineup.statement;
        tally.inputs += 1;
        if expected.is_some()
            && cases.len() > 1
            && matches!(examiner.attempt(&cases, expected.as_ref(), Way::Fresh), Ok(None))
        {
            let passed =
                Examined { cases, compared: expected, finding: None, was_near_time_limit: false };
            tally.record(ticket, passed, statement, self.measures);
            return Ok(());
        }
        for (index, case) in cases.into_iter().enumerate() {
            // Rust prints a message for every panic. After the first, only smaller cases are tried.
            let has_crashed_on_less = tally.finding.as_ref().is_some_and(|(_, least)| {
                least.verdict == Verdict::RuntimeError && least.input[0] <= case
            });
            if has_crashed_on_less || examiner.halt.is_due() {
                tally.lose(ticket);
                continue;
            }
            let examined = match expected.as_ref().and_then(|all| all.of_case(index)) {
                None => examiner.examine_case(&case, SearchEffort::NoSearch),
                expected => {
                    examiner.examine(Trial { cases: vec![case], expected, way: Way::Fresh })
                }
            };
            if let Some(examined) = self.unless_overrun(examined, (ticket, 1), tally)? {
                tally.record(ticket, examined, statement, self.measures);
            }
        }
        Ok(())
    }
}
