//! One problem, with the cases solved so far. The answers come from the engine's [`Survey`], which
//! uses only search and the rules, and never a known formula.

use boyi_cases::{Case, Dice, Format, Int};
use boyi_engine::{Failure, Problem, Session, Survey};
use boyi_search::Meter;

use crate::effort::Effort;
use crate::fit::{Example, Memo, Task};
use crate::inputs::FormulaInput;

const FIRST_STEPS: u64 = 16_000_000;
const FIRST_CENSUS: usize = 700;
/// `Study::begin` stops adding cases once it has solved this many.
const FIRST_CASES: usize = 1_400;
const FIRST_ROUNDS: u64 = 8;

pub(crate) struct Study<'a> {
    pub(crate) problem: &'a dyn Problem,
    pub(crate) survey: Survey<'a>,
    pub(crate) effort: &'a Effort<'a>,
    /// The absolute values of the constants of the rules, in ascending order.
    pub(crate) constants: Vec<Int>,
    /// The constants whose effect the solved cases are known to show, or that play can never reach.
    /// See `crate::constants`.
    pub(crate) met_constants: Vec<Int>,
    /// The prover's counterexamples and the samples that have refuted a formula, with their
    /// outputs.
    pub(crate) refuting: Vec<(Case, String)>,
    memo: Memo,
    pub(crate) seed: u64,
    pub(crate) dice: Dice<'static>,
}

impl<'a> Study<'a> {
    /// Solves the first cases: the smallest, and some that are a little larger.
    pub(crate) fn begin(
        problem: &'a dyn Problem,
        seed: u64,
        effort: &'a Effort<'a>,
    ) -> Result<Self, Failure> {
        let mut constants =
            Vec::from_iter(problem.constants().into_iter().map(Int::saturating_abs));
        constants.sort_unstable();
        constants.dedup();
        let (survey, dice) =
            (Survey::new(problem, seed, effort.halt.clone()), Dice::seeded(seed, 0));
        let mut study = Self {
            problem,
            survey,
            effort,
            constants,
            met_constants: Vec::new(),
            refuting: Vec::new(),
            memo: Memo::default(),
            seed,
            dice,
        };
        effort.tell("solving small cases");
        let steps = effort.share(FIRST_STEPS) / 2;
        study.surveying(|survey| survey.extend_census(FIRST_CENSUS, steps))?;
        if study.survey.solved().is_empty() {
            // The simplest case may be the hardest, as when play runs towards a far goal.
            study.surveying(|survey| survey.extend_census(FIRST_CENSUS, effort.left() / 8))?;
        }
        for _ in 0..FIRST_ROUNDS {
            if study.survey.solved().len() < FIRST_CASES {
                study.surveying(|survey| survey.extend(steps / FIRST_ROUNDS))?;
            }
        }
        Ok(study)
    }

    pub(crate) fn format(&self) -> &'a Format {
        self.problem.statement().format()
    }

    /// A fitting problem on `examples`. It takes the answers to be words, so a caller with numeric
    /// answers must set `is_numeric`.
    pub(crate) fn task<'t>(
        &'t self,
        inputs: &'t [FormulaInput],
        examples: &'t [Example],
    ) -> Task<'t> {
        Task {
            inputs,
            examples: examples.iter().collect(),
            is_numeric: false,
            constants: &self.constants,
            hunches: &[],
            effort: self.effort,
            memo: &self.memo,
        }
    }

    /// Runs `task` on the survey, which solves and stores cases, and charges its steps to the
    /// budget.
    pub(crate) fn surveying<T>(&mut self, task: impl FnOnce(&mut Survey<'a>) -> T) -> T {
        let before = self.survey.spent();
        let result = task(&mut self.survey);
        self.effort.pay(self.survey.spent() - before);
        result
    }

    /// Runs `question` on a session of the rules. `None` if it takes more than `steps`, or needs an
    /// ability that the game lacks.
    pub(crate) fn ask<T>(
        &mut self,
        steps: u64,
        question: impl FnOnce(&mut dyn Session, &mut Meter) -> Result<T, Failure>,
    ) -> Result<Option<T>, Failure> {
        match self.surveying(|survey| survey.with_session(steps, question)) {
            Ok(answer) => Ok(Some(answer)),
            Err(failure) if failure.is_overrun() || matches!(failure, Failure::Unavailable(_)) => {
                Ok(None)
            }
            Err(failure) => Err(failure),
        }
    }

    /// Every case whose output is known.
    pub(crate) fn outputs(&self) -> Vec<(&Case, &str)> {
        let searched = self.survey.solved().iter().map(|one| (&one.case, &*one.answer.text));
        searched.chain(self.refuting.iter().map(|(case, output)| (case, &output[..]))).collect()
    }

    /// Whether every legal case has been solved.
    pub(crate) fn is_complete(&self) -> bool {
        self.survey.census().is_complete
    }
}
