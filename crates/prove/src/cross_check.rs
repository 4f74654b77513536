//! Holds the translation against Python itself, on sample inputs and positions.
//!
//! It runs once the solver has shown that nothing raises, so an error from Python is a difference too.

use boyi_cases::Case;

use crate::checks::Subject;
use crate::game::Move;
use crate::samples::{listed_moves, successors};
use crate::setting::{Setting, literal};
use crate::solver::Abort;
use crate::task::{Choices, Position, Python, Step, Task};
use boyi_term::{Model, Term};

/// How many positions of each kind have their moves compared.
const CHECKED_POSITIONS: usize = 40;

fn compare<T: PartialEq + std::fmt::Debug>(
    what: &str,
    place: &str,
    ours: T,
    theirs: Result<T, String>,
) -> Result<(), Abort> {
    let theirs = match theirs {
        Ok(theirs) if theirs == ours => return Ok(()),
        Ok(theirs) => format!("{theirs:?}"),
        Err(error) => error,
    };
    let cut = |text: String| text.chars().take(300).collect::<String>();
    Err(Abort::differs(format!(
        "the translation of `{what}` differs from Python at {place}: it gives {}, and Python gives {}",
        cut(format!("{ours:?}")),
        cut(theirs),
    )))
}

/// Checks that the translations of `valid`, `guess` and `output` agree with Python on `cases`, and
/// returns the legal cases.
pub(crate) fn legal_cases(
    task: &Task,
    subject: &Subject,
    python: &mut dyn Python,
    cases: Vec<Case>,
) -> Result<Vec<Case>, Abort> {
    let tokens = |text: String| Vec::from_iter(text.split_ascii_whitespace().map(str::to_owned));
    let mut legal = Vec::new();
    for case in cases {
        let (model, place) = (subject.input.model(&case), task.format.inline(&case));
        let Some(is_legal) = model.value(subject.input.legal) else { continue };
        compare("valid", &place, is_legal == 1, python.is_valid(&case))?;
        if is_legal == 0 {
            continue;
        }
        if let Some(text) = subject.guess.as_ref().and_then(|guess| guess.text(&model)) {
            compare("guess", &place, tokens(text), python.guess(&case).map(tokens))?;
        }
        for value in [1, 0, -1].into_iter().filter(|_| task.program.entry("output").is_some()) {
            if model.value(subject.has_no_output(Term::int(value))) == Some(0)
                && let Some(text) = subject.printed(Term::int(value)).text(&model)
            {
                compare("output", &place, tokens(text), python.output(&case, value).map(tokens))?;
            }
        }
        legal.push(case);
    }
    Ok(legal)
}

/// Compares `start` on the sample inputs, and `moves` on the sample positions whose moves are few enough.
pub(crate) fn check_play(setting: &Setting, python: &mut dyn Python) -> Result<(), Abort> {
    let game = &setting.game;
    let all_moves = game.starts.iter().chain(game.kinds.iter().flat_map(|kind| &kind.moves));
    let mut lists = all_moves.flat_map(|step| &step.parts).flat_map(|part| &part.contents.lists);
    let ignores_order = lists.any(|list| !list.is_ordered);
    let tidy = |mut steps: Vec<Step>| {
        for step in &mut steps {
            step.parts.iter_mut().filter(|_| ignores_order).for_each(sort_deeply);
            step.parts.sort();
        }
        steps.sort();
        steps.dedup();
        steps
    };
    for case in &setting.subject.cases {
        if let Some(ours) = steps(setting, &game.starts, &setting.input.model(case)) {
            let theirs =
                python.start(case).map(|parts| tidy(vec![Step { gain: 0, end: None, parts }]));
            compare("start", &setting.task.format.inline(case), tidy(ours), theirs)?;
        }
    }
    for (kind, states) in game.kinds.iter().zip(&setting.samples.states) {
        let listed = states.iter().filter_map(|state| {
            let moves = steps(setting, &kind.moves, &state.model)?;
            let ours = match state.model.value(kind.is_over)? {
                1 => Choices::Over(state.model.value(kind.final_worth)?),
                _ => Choices::Moves(tidy(moves)),
            };
            Some((state, kind.variables.parts(&state.model)?, ours))
        });
        let listed: Vec<_> = listed.collect();
        for (state, parts, ours) in
            listed.iter().step_by(listed.len().div_ceil(CHECKED_POSITIONS).max(1))
        {
            let theirs =
                python.choices(&state.case, parts, kind.turn.unwrap_or(0)).map(|choices| {
                    match choices {
                        Choices::Moves(steps) => Choices::Moves(tidy(steps)),
                        over => over,
                    }
                });
            let place = format!(
                "{} in the case {}",
                literal(parts),
                setting.task.format.inline(&state.case)
            );
            compare("moves", &place, ours.clone(), theirs)?;
        }
    }
    Ok(())
}

fn steps(setting: &Setting, moves: &[Move], model: &Model) -> Option<Vec<Step>> {
    let step = |(nth, made): (usize, Model)| {
        let (step, mut parts): (&Move, _) = (&moves[nth], Vec::new());
        for (kind, next) in successors(&setting.game, step, &made, &Model::default())? {
            parts.extend(setting.game.kinds[kind].variables.parts(&next)?);
        }
        let end = step.end.map_or(Some(None), |worth| made.value(worth).map(Some))?;
        Some(Step { gain: made.value(step.gain)?, end, parts })
    };
    listed_moves(moves, model)?.into_iter().map(step).collect()
}

fn sort_deeply(position: &mut Position) {
    match position {
        Position::Tuple(items) => {
            items.iter_mut().for_each(sort_deeply);
            items.sort();
        }
        Position::Text(text) => {
            let mut letters = Vec::from_iter(text.chars());
            letters.sort_unstable();
            *text = String::from_iter(letters);
        }
        _ => {}
    }
}
