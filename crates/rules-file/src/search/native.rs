//! A session's evaluator, and when it is used.

use std::sync::Arc;

use boyi_cases::{Case, Int, Value};
use boyi_engine::Failure;
use boyi_evaluator::{Evaluator, Halt, Obstacle, Place, Reach, Rules};
use boyi_game::Play;
use boyi_search::{Meter, SearchError};
use boyi_syntax::tree::{Constant, Program};

use super::audit::Audit;
use super::{Searcher, fields};
use crate::loaded::Loaded;
use crate::program;

/// How many stack frames, and how many letters of a position, an error shows. `errors.py` has the
/// same limits.
const SHOWN_FRAMES: usize = 6;
const SHOWN_LETTERS: usize = 157;
/// Python searches this many steps in about the time that it takes to send the tree and compile it.
const STEPS_BEFORE_COMPILING: u64 = 150_000;
pub(super) const TOO_MANY_POSITIONS: &str =
    " with positions still to expand: there are too many, or no end of them";

pub(super) struct Native {
    evaluator: Option<Box<Evaluator>>,
    pub(super) audit: Audit,
    /// Why the present case goes to CPython, if it does.
    pub(super) obstacle: Option<Obstacle>,
    /// Why every case goes to CPython, if the evaluator cannot be used at all.
    lasting_obstacle: Option<Obstacle>,
    /// Whether the evaluator has been given the present case.
    has_case: bool,
    /// The memory of the present case itself, which the caller holds.
    case_bytes: usize,
    rules_of_memo: Vec<Value>,
}

fn compile(file: &Loaded, program: &Arc<Program>) -> Result<Evaluator, Halt> {
    let fields = file.declaration.fields().map(|field| field.name.clone()).collect();
    let rules = Rules { play: file.declaration.play(), fields };
    let mut evaluator = Evaluator::new(Arc::clone(program), rules)?;
    if let Some(&when) = file.evaluation.machine_code.get() {
        evaluator.set_machine_code(when);
    }
    Ok(evaluator)
}

/// Gets the tree from `lower`, whose argument says whether to include `MODELS`: the evaluator's
/// Python versions of some library functions. They cost some milliseconds, so `lower` is called a
/// second time, with them, only if the rules need them.
fn lowered(
    file: &Loaded,
    mut lower: impl FnMut(bool) -> Result<Program, Failure>,
) -> Result<Arc<Program>, Failure> {
    let program = Arc::new(lower(false)?);
    match compile(file, &program) {
        Ok(evaluator) if evaluator.lacks_models() => lower(true).map(Arc::new),
        _ => Ok(program),
    }
}

impl Searcher<'_> {
    /// Runs `task`, a search of `case`. If `start` sets globals that `moves` reads, the evaluator
    /// needs a new tree for each case. That is slow, so Python searches first, and the tree is made
    /// only if that search turns out long.
    pub(crate) fn with_globals_of<T>(
        &mut self,
        case: &Case,
        meter: &mut Meter,
        mut task: impl FnMut(&mut Self, &mut Meter) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let file = self.file;
        if !file.declaration.is_fixed_by_start || file.evaluation.is_off() {
            return task(self, meter);
        }
        match meter.lend(STEPS_BEFORE_COMPILING, |meter| task(self, meter)) {
            Err(Failure::OverBudget(SearchError::OutOfSteps, _)) if meter.check(0).is_ok() => {}
            result => return result,
        }
        let program =
            lowered(file, |with_models| program::after_start(self, case, with_models, meter))?;
        let mut own = Native::running(file, Some(&program));
        own.audit = std::mem::take(&mut self.native.audit);
        let usual = std::mem::replace(&mut self.native, own);
        let result = task(self, meter);
        self.native.audit = std::mem::replace(&mut self.native, usual).audit;
        result
    }
}

impl Native {
    pub(super) fn new(file: &Loaded) -> Self {
        let lower = || lowered(file, |with_models| program::for_evaluator(file, with_models)).ok();
        let evaluation = &file.evaluation;
        let program =
            (!evaluation.is_off()).then(|| evaluation.program.get_or_init(lower).as_ref());
        Self::running(file, program.flatten())
    }

    fn running(file: &Loaded, program: Option<&Arc<Program>>) -> Self {
        let (evaluator, lasting_obstacle) = match program.map(|program| compile(file, program)) {
            Some(Ok(evaluator)) => (Some(Box::new(evaluator)), None),
            Some(Err(Halt::Declined(obstacle))) => (None, Some(obstacle)),
            _ => (None, None),
        };
        Self {
            evaluator,
            audit: Audit::default(),
            obstacle: None,
            lasting_obstacle,
            has_case: false,
            case_bytes: 0,
            rules_of_memo: Vec::new(),
        }
    }

    pub(super) fn begin_case(&mut self, file: &Loaded) {
        if file.evaluation.is_off() {
            self.evaluator = None;
        }
        (self.obstacle, self.has_case) = (self.lasting_obstacle.clone(), false);
    }

    /// Whether the evaluator may still be asked about the present case.
    pub(super) fn is_on(&self) -> bool {
        self.evaluator.is_some() && self.obstacle.is_none()
    }

    /// The evaluator, set to work on `case`. `None` if this case must go to CPython.
    pub(super) fn evaluator(
        &mut self,
        file: &Loaded,
        case: &Case,
        outside_bytes: usize,
        meter: &Meter,
    ) -> Option<&mut Evaluator> {
        if !self.has_case {
            self.case_bytes = case.value_count() * size_of::<Int>();
        }
        let evaluator = self.evaluator.as_deref_mut().filter(|_| self.obstacle.is_none())?;
        if !std::mem::replace(&mut self.has_case, true) {
            if file.declaration.has_memo {
                // `moves` keeps a memo, such as a global dict. It may hold results for the previous
                // case's fields, so clear it when those fields change.
                let rules = file.declaration.rule_fields.iter().map(|&field| &case.values()[field]);
                if !rules.clone().eq(&self.rules_of_memo) {
                    self.rules_of_memo = rules.cloned().collect();
                    evaluator.forget();
                }
            }
            let fields = fields::of_case(&file.declaration, case);
            evaluator.select(&fields, outside_bytes + self.case_bytes, meter);
        }
        Some(evaluator)
    }

    /// Records `obstacle`, the reason why the evaluator cannot go on, so that CPython takes over
    /// the present case. If its reach is the whole session, CPython takes all later cases too.
    pub(super) fn decline(&mut self, obstacle: Obstacle) {
        if obstacle.reach == Reach::Session {
            (self.evaluator, self.lasting_obstacle) = (None, Some(obstacle.clone()));
        }
        self.obstacle = Some(obstacle);
    }

    /// Lets the evaluator search again, if it declined only a call of `start`, `valid` or `output`.
    /// CPython makes that call instead.
    pub(super) fn try_again(&mut self) {
        self.obstacle.take_if(|obstacle| obstacle.reach == Reach::Call);
    }

    pub(super) fn differs(&mut self, file: &Loaded, difference: String) {
        file.evaluation.record_difference(difference);
        self.evaluator = None;
    }

    pub(super) fn steps(&self) -> u64 {
        self.evaluator.as_ref().map_or(0, |evaluator| evaluator.steps())
    }

    pub(super) fn bytes(&self) -> usize {
        self.case_bytes + self.evaluator.as_ref().map_or(0, |evaluator| evaluator.bytes())
    }

    pub(super) fn forget(&mut self) {
        if let Some(evaluator) = &mut self.evaluator {
            evaluator.forget();
        }
    }
}

/// Turns a search's error into a message for the user, whether the evaluator or the worker listed
/// the moves.
pub(super) fn search_failure(error: SearchError) -> Failure {
    match error {
        SearchError::Cycle => Failure::Broken(
            "play can return to an earlier position; a cycle in a score game is an error"
                .to_owned(),
        ),
        other => other.into(),
    }
}

/// The failure of a search in the evaluator, with a Python-style traceback made from `places`,
/// which are innermost first.
pub(super) fn failure_at(
    file: &Loaded,
    case: &Case,
    error: SearchError,
    mut places: Vec<Place>,
    position: Option<Constant>,
) -> Failure {
    if !error.is_over_budget() {
        let is_score = file.declaration.play() == Play::Score;
        return if is_score { search_failure(error) } else { error.into() };
    }
    if places.is_empty() {
        return Failure::OverBudget(error, TOO_MANY_POSITIONS.to_owned());
    }
    places.dedup();
    let source = String::from_utf8_lossy(file.source());
    let frame = |Place { file: path, function, line }: &Place| {
        let text = source.lines().nth(*line as usize - 1).filter(|_| path == file.statement.name());
        let text = text.map_or(String::new(), |text| format!("\n    {}", text.trim()));
        format!("\n  File \"{path}\", line {line}, in {function}{text}")
    };
    let mut frames: String = places.iter().take(SHOWN_FRAMES).rev().map(frame).collect();
    if let Some(position) = position {
        let shown = boyi_engine::cut(&position.to_string(), SHOWN_LETTERS);
        frames += &format!("\n  while expanding the position {shown}");
    }
    Failure::OverBudget(
        error,
        format!("{frames}\n  in the case {}", file.statement.format().inline(case)),
    )
}
