//! A session with a budget on every question, and a count of the work done.

use std::time::Duration;

use boyi_cases::{Case, Size};
use boyi_search::{Budget, Meter, SearchError};
use hashbrown::HashMap;

use crate::failure::{Failure, within_budget};
use crate::halt::Halt;
use crate::problem::Problem;
use crate::session::Session;
use crate::statement::Answer;
use crate::tuning;

/// For each class of length, the size of a case that ran out of budget, and that budget in steps.
/// Larger cases need not be tried with a similar budget.
#[derive(Default)]
pub(crate) struct Frontier(HashMap<usize, (Size, u64)>);

impl Frontier {
    /// Sizes are compared only within a class of about equal length: a long list of small numbers may be
    /// easy although a short list of large ones is hard.
    fn class(size: Size) -> usize {
        match size.values() {
            short @ 0..16 => short,
            long => long.next_power_of_two(),
        }
    }

    /// Whether trying `size` is pointless: an input no larger has failed with over half of `steps`.
    pub(crate) fn excludes(&self, size: Size, steps: u64) -> bool {
        let failed = self.0.get(&Self::class(size));
        failed.is_some_and(|&(least, allowed)| size >= least && steps / 2 < allowed)
    }

    pub(crate) fn record(&mut self, size: Size, steps: u64) {
        self.0.insert(Self::class(size), (size, steps));
    }
}

pub(crate) struct MeteredSession<'a> {
    pub(crate) problem: &'a dyn Problem,
    /// Opened when first needed, since for a rules file it is a process.
    session: Option<Box<dyn Session + 'a>>,
    /// How much longer a call may take on the clock than its steps explain. It is `None`, for no
    /// time limit, in a game with boxes, which searches only cases that are known to be quick.
    pub(crate) patience: Option<Duration>,
    /// The halt's deadline interrupts a running call. If another thread triggers the halt early,
    /// the running call finishes and only later calls are stopped.
    pub(crate) halt: Halt,
    /// The steps taken so far.
    pub(crate) spent: u64,
    /// How many calls were over budget, and why the last was.
    pub(crate) overruns: u64,
    pub(crate) last_overrun: Option<Failure>,
    /// Whether the clock has stopped a call before the end of the run.
    pub(crate) has_lost_patience: bool,
    pub(crate) search_frontier: Frontier,
    pub(crate) ply_frontier: Frontier,
}

impl<'a> MeteredSession<'a> {
    pub(crate) fn new(problem: &'a dyn Problem) -> Self {
        Self {
            problem,
            session: None,
            patience: problem.regions().is_none().then_some(tuning::MOST_PATIENCE),
            halt: Halt::default(),
            spent: 0,
            overruns: 0,
            last_overrun: None,
            has_lost_patience: false,
            search_frontier: Frontier::default(),
            ply_frontier: Frontier::default(),
        }
    }

    /// Frees the tables and the worker. The counts stay.
    pub(crate) fn close(&mut self) {
        self.session = None;
    }

    /// Runs `work` within `steps`.
    pub(crate) fn metered<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut dyn Session, &mut Meter) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let session = match &mut self.session {
            Some(session) => session,
            unopened => unopened.insert(self.problem.open()?),
        };
        let counted = steps.min(tuning::MOST_SEARCH_STEPS);
        let allowed_time = self.patience.map(|patience| {
            patience + Duration::from_nanos(counted * tuning::SLOWEST_STEP_NANOS).min(patience)
        });
        let mut budget = Budget::default().steps(steps);
        if let Some(time) = allowed_time.into_iter().chain(self.halt.time_left()).min() {
            budget = budget.time(time);
        }
        let mut meter = budget.meter();
        let result = work(&mut **session, &mut meter);
        match &result {
            Err(overrun) if overrun.is_overrun() => {
                // Whatever stopped the call, it counts as all the steps that it was allowed.
                self.spent += counted;
                self.overruns += 1;
                let by_clock = matches!(overrun, Failure::OverBudget(SearchError::OutOfTime, _));
                self.has_lost_patience |= by_clock && !self.halt.is_due();
                self.last_overrun = Some(overrun.clone());
            }
            _ => self.spent += meter.spent(),
        }
        result
    }

    /// The answers by search, if `steps` suffice for them all.
    pub(crate) fn search(
        &mut self,
        cases: &[Case],
        steps: u64,
    ) -> Result<Option<Vec<Answer>>, Failure> {
        within_budget(self.metered(steps, |session, meter| {
            cases.iter().map(|case| session.search(case, meter)).collect()
        }))
    }

    /// The answers by the problem's formula or guess.
    pub(crate) fn formula(&mut self, cases: &[Case]) -> Result<Vec<Answer>, Failure> {
        self.metered(tuning::THOROUGH_STEPS, |session, meter| session.formula(cases, meter))
    }

    /// Whether the problem accepts `case`; `None` if the rules file's `valid` is too slow to say.
    pub(crate) fn is_valid(&mut self, case: &Case) -> Result<Option<bool>, Failure> {
        if self.problem.accepts_every_case() {
            return Ok(Some(true));
        }
        let steps = tuning::THOROUGH_STEPS;
        within_budget(self.metered(steps, |session, meter| session.is_valid(case, meter)))
    }
}
