//! The best answer to be had for an input: by search if it reaches, and else by what is trusted beyond.

use std::time::Duration;

use boyi_cases::Case;
use boyi_search::{Budget, Meter};

use crate::check::Expected;
use crate::problem::within_budget;
use crate::{
    Answer, Comparison, Evidence, Explanation, Failure, Problem, Session, Statement, Subject,
};

/// The steps that one search may take: an eighth of all taken so far, within these bounds.
const FIRST_STEPS: u64 = 6_000_000;
const THOROUGH_STEPS: u64 = 60_000_000;
/// Only the time that these stand for limits a call of `valid`.
const VALID_STEPS: u64 = 15_000_000;
const MOST_STEPS: u64 = 400_000_000;
/// Steps do not see slow or endless user code, so time is limited too.
const PATIENCE: Duration = Duration::from_secs(3);
const SLOWEST_STEP_NANOS: u64 = 100;

/// What gives the answers that search cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Formula,
    Guess,
    /// Another program, which the caller runs.
    Reference,
    Nothing,
}

pub(crate) struct Oracle<'a> {
    pub(crate) problem: &'a dyn Problem,
    pub(crate) beyond: Beyond,
    session: Box<dyn Session + 'a>,
    /// The steps taken so far.
    pub(crate) spent: u64,
    /// Why the last answer was over budget.
    pub(crate) last_overrun: Option<Failure>,
    /// Why the guess last failed to answer.
    pub(crate) guess_failure: Option<Failure>,
    /// An input on which search has refuted the guess since it was vetted.
    pub(crate) guess_refuted_on: Option<String>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(problem: &'a dyn Problem, beyond: Beyond) -> Result<Self, Failure> {
        Ok(Self {
            problem,
            beyond,
            session: problem.open()?,
            spent: 0,
            last_overrun: None,
            guess_failure: None,
            guess_refuted_on: None,
        })
    }

    pub(crate) fn steps(&self) -> u64 {
        (self.spent / 8).clamp(FIRST_STEPS, MOST_STEPS)
    }

    /// Runs `work` within `steps`; `None` if they do not suffice.
    fn metered<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut dyn Session, &mut Meter) -> Result<T, Failure>,
    ) -> Result<Option<T>, Failure> {
        let time = PATIENCE.min(Duration::from_nanos(steps.saturating_mul(SLOWEST_STEP_NANOS)));
        let mut meter = Budget::default().steps(steps).time(time).meter();
        let result = work(&mut *self.session, &mut meter);
        self.spent += meter.spent();
        if let Err(overrun) = &result
            && overrun.is_overrun()
        {
            // A time-out has taken few steps, but must count as the work it was.
            self.spent += steps.min(THOROUGH_STEPS.max(self.steps())).saturating_sub(meter.spent());
            self.last_overrun = Some(overrun.clone());
        }
        within_budget(result)
    }

    pub(crate) fn search(&mut self, case: &Case) -> Result<Option<Answer>, Failure> {
        self.metered(self.steps(), |session, meter| session.search(case, meter))
    }

    /// All the answers by search, if it reaches them; with more patience if `thorough`.
    pub(crate) fn by_search(
        &mut self,
        cases: &[Case],
        thorough: bool,
    ) -> Result<Option<Expected>, Failure> {
        let reach = cases
            .iter()
            .map(|case| self.problem.is_searchable(case))
            .collect::<Option<Vec<bool>>>();
        let steps = match reach {
            Some(reach) if reach.contains(&false) && thorough => FIRST_STEPS,
            Some(reach) if reach.contains(&false) => return Ok(None),
            Some(_) => u64::MAX,
            None if thorough => self.steps().max(THOROUGH_STEPS),
            None => self.steps(),
        };
        let answers = self.metered(steps, |session, meter| {
            cases.iter().map(|case| session.search(case, meter)).collect()
        })?;
        Ok(answers.map(|answers| Expected { answers, evidence: Evidence::Search }))
    }

    pub(crate) fn beyond_search(&mut self, cases: &[Case]) -> Result<Option<Expected>, Failure> {
        let evidence = match self.beyond {
            Beyond::Formula => Evidence::Formula,
            Beyond::Guess => Evidence::Guess,
            Beyond::Reference | Beyond::Nothing => return Ok(None),
        };
        match self.metered(u64::MAX, |session, meter| session.formula(cases, meter)) {
            Ok(Some(answers)) => return Ok(Some(Expected { answers, evidence })),
            // A guess that is right on small cases may be too slow, or too deep, for large ones.
            Ok(None) => self.guess_failure = self.last_overrun.take(),
            Err(failure) => self.guess_failure = Some(failure),
        }
        Ok(None)
    }

    /// Keeps holding a trusted guess against search, and stops trusting it if they differ.
    pub(crate) fn test_guess(
        &mut self,
        statement: &Statement,
        cases: &[Case],
        searched: &Expected,
    ) -> Result<(), Failure> {
        if self.beyond == Beyond::Guess
            && let Some(guessed) = self.beyond_search(cases)?
            && let Some(((case, _), _)) =
                cases.iter().zip(&guessed.answers).zip(&searched.answers).find(
                    |((_, guessed), searched)| {
                        !Comparison::Tokens.accepts(&searched.text, &guessed.text)
                    },
                )
        {
            self.guess_refuted_on = Some(statement.input(std::slice::from_ref(case)));
            self.beyond = Beyond::Nothing;
        }
        Ok(())
    }

    pub(crate) fn expect(&mut self, cases: &[Case]) -> Result<Option<Expected>, Failure> {
        match self.by_search(cases, false)? {
            None => self.beyond_search(cases),
            found => Ok(found),
        }
    }

    /// `None` if `valid` is too slow to say.
    pub(crate) fn is_valid(&mut self, case: &Case) -> Result<Option<bool>, Failure> {
        self.metered(VALID_STEPS, |session, meter| session.is_valid(case, meter))
    }

    /// A case from the game's own generator, or why it is not legal; `None` if there is no generator.
    pub(crate) fn generate(
        &mut self,
        seed: u64,
        size: u64,
    ) -> Result<Option<Result<Case, String>>, Failure> {
        let generated =
            self.metered(u64::MAX, |session, meter| session.generate(seed, size, meter))?;
        Ok(generated.unwrap_or_else(|| Some(Err("it ran out of time or memory".to_owned()))))
    }

    pub(crate) fn explain(&mut self, case: &Case) -> Option<Explanation> {
        self.metered(u64::MAX, |session, meter| session.explain(case, meter)).ok().flatten()
    }
}

/// The output of the reference program, if there is one and it runs to its end.
pub(crate) fn by_reference(
    reference: &mut Option<Box<dyn Subject + '_>>,
    statement: &Statement,
    cases: &[Case],
) -> Result<Option<Expected>, Failure> {
    let reply =
        reference.as_mut().map(|reference| reference.reply(statement, cases)).transpose()?;
    let output = reply.filter(|reply| reply.fault.is_none()).map(|reply| reply.output);
    Ok(output.map(|output| Expected {
        answers: vec![Answer::new(output, None)],
        evidence: Evidence::Reference,
    }))
}
