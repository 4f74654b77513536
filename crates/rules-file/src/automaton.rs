//! Answers cases of any size with a finite automaton, which reads the digits of a position and is
//! proved to say who wins.

use boyi_cases::Case;
use boyi_engine::Formula;
use boyi_game::Outcome;
use boyi_prove::Solution;
use boyi_search::Meter;

use crate::loaded::Loaded;
use crate::proving::with_task;

/// A step of search costs about as much time as this many steps of an automaton.
const STEPS_PER_SEARCH_STEP: u64 = 10;

/// The proved solution of the game, if an automaton is found within `meter`.
pub(crate) fn solution(file: &Loaded, meter: &mut Meter) -> Option<Solution> {
    // An automaton gives only the outcome, which is not enough for an `output` function.
    if file.declaration.has_output {
        return None;
    }
    let steps = meter.steps_left().saturating_mul(STEPS_PER_SEARCH_STEP);
    let is_late = || meter.time_left().is_some_and(|left| left.is_zero());
    let solved = with_task(file, |task, python| boyi_prove::solve(task, python, steps, &is_late));
    let (solution, used) = file.evaluation.vouch_for(solved).ok()?;
    // Keep the solution even if the budget ran out just as it was found.
    let _ = meter.spend(used / STEPS_PER_SEARCH_STEP, || 0);
    solution
}

/// The [`solution`] as a formula that gives the problem's output words, such as `Alice` or `Bob`.
pub(crate) fn formula(file: &Loaded, meter: &mut Meter) -> Option<Box<dyn Formula>> {
    let (solution, statement) = (solution(file, meter)?, file.statement.clone());
    Some(Box::new(move |case: &Case| {
        statement.answer_for(match solution.value(case)? {
            1 => Outcome::Win,
            0 => Outcome::Draw,
            _ => Outcome::Loss,
        })
    }))
}
