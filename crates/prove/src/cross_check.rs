//! Compares the terms translated from a rules file with what Python computes, on sample inputs and
//! positions.
//!
//! The comparison runs after the functions are proved not to raise, so an exception in Python also
//! counts as a difference.

use std::collections::BTreeSet;

use boyi_cases::Case;
use boyi_syntax::tree::Constant;
use boyi_term::{Model, Term};

use crate::checks::Subject;
use crate::game::Move;
use crate::position::written;
use crate::samples::{listed_moves, successors};
use crate::setting::Setting;
use crate::stop::{Stepped, Stop};
use crate::task::{Choices, Python, Step, Task};

/// How many positions of each kind have their moves compared.
const CHECKED_POSITIONS: usize = 40;

fn compare(what: &str, place: &str, ours: String, theirs: Result<String, String>) -> Stepped<()> {
    if theirs.as_ref() == Ok(&ours) {
        return Ok(());
    }
    let texts = [ours, theirs.unwrap_or_else(|error| error)];
    let [ours, theirs] = texts.map(|text| text.chars().take(300).collect::<String>());
    Err(Stop::differs(format!(
        "the translation of `{what}` differs from Python at {place}: it gives {ours}, and Python gives {theirs}"
    )))
}

/// Checks that the translations of `valid`, `guess` and `output` agree with Python on `cases`, and
/// returns the legal cases.
pub(crate) fn legal_cases(
    task: &Task,
    subject: &Subject,
    python: &mut dyn Python,
    cases: Vec<Case>,
) -> Stepped<Vec<Case>> {
    let tokens = |text: String| Vec::from_iter(text.split_ascii_whitespace()).join(" ");
    let mut legal = Vec::new();
    for case in cases {
        let (model, place) = (subject.input.model(&case), task.format.inline(&case));
        let Some(is_legal) = model.value(subject.input.legal) else { continue };
        let verdict = python.is_valid(&case).map(|is_valid| is_valid.to_string());
        compare("valid", &place, (is_legal == 1).to_string(), verdict)?;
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

/// Compares `start` on the sample inputs, and `moves` on the sample positions whose moves are few
/// enough.
pub(crate) fn check_play(setting: &Setting, python: &mut dyn Python) -> Stepped<()> {
    let game = &setting.game;
    let mut lists = game.arrivals().flat_map(|(_, _, part)| &part.contents.lists);
    let ignores_order = lists.any(|list| !list.is_ordered);
    let text = |choices| text(choices, ignores_order);
    for case in &setting.subject.cases {
        if let Some(ours) = steps(setting, &game.starts, &setting.input.model(case)) {
            let as_move = |parts| text(Choices::Moves(vec![Step { gain: 0, end: None, parts }]));
            let place = setting.task.format.inline(case);
            compare("start", &place, text(Choices::Moves(ours)), python.start(case).map(as_move))?;
        }
    }
    for (kind, states) in game.kinds.iter().zip(&setting.samples.states) {
        let listed = Vec::from_iter(states.iter().filter_map(|state| {
            let ours = match state.model.value(kind.is_over)? {
                1 => Choices::Over(state.model.value(kind.final_worth)?),
                _ => Choices::Moves(steps(setting, &kind.moves, &state.model)?),
            };
            Some((&state.case, kind.variables.parts(&state.model)?, ours))
        }));
        let stride = listed.len().div_ceil(CHECKED_POSITIONS).max(1);
        for (case, parts, ours) in listed.into_iter().step_by(stride) {
            let theirs = choices_in_sum(python, case, &parts, kind.turn.unwrap_or(0));
            let place =
                format!("{} in the case {}", written(&parts), setting.task.format.inline(case));
            compare("moves", &place, text(ours), theirs.map(text))?;
        }
    }
    Ok(())
}

/// What Python lets a player do at the sum of `parts`.
fn choices_in_sum(
    python: &mut dyn Python,
    case: &Case,
    parts: &[Constant],
    turn: u8,
) -> Result<Choices, String> {
    let (mut best_ending, mut all) = (None, Vec::new());
    for (nth, part) in parts.iter().enumerate() {
        match python.choices(case, part, turn)? {
            Choices::Over(worth) => best_ending = best_ending.max(Some(worth)),
            Choices::Moves(steps) => all.extend(steps.into_iter().map(|step| Step {
                parts: [&parts[..nth], &step.parts, &parts[nth + 1..]].concat(),
                ..step
            })),
        }
    }
    Ok(best_ending.map_or(Choices::Moves(all), Choices::Over))
}

/// A canonical text for `choices`, so that two can be compared: the moves are sorted and repeats
/// dropped. With `ignores_order`, the elements of each position are sorted too.
fn text(choices: Choices, ignores_order: bool) -> String {
    let written = |Step { gain, end, mut parts }| {
        parts.iter_mut().filter(|_| ignores_order).for_each(sort_deeply);
        let next = end.map_or_else(|| written(&parts), |worth| format!("an ending worth {worth}"));
        if gain == 0 { next } else { format!("Gain({gain}, {next})") }
    };
    match choices {
        Choices::Over(worth) => format!("an ending worth {worth}"),
        Choices::Moves(steps) => {
            let texts = BTreeSet::from_iter(steps.into_iter().map(written));
            format!("[{}]", Vec::from_iter(texts).join(", "))
        }
    }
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

fn sort_deeply(position: &mut Constant) {
    match position {
        Constant::Tuple(items) => {
            items.iter_mut().for_each(sort_deeply);
            items.sort_by_cached_key(Constant::to_string);
        }
        Constant::Str(text) => {
            let mut letters = Vec::from_iter(text.chars());
            letters.sort_unstable();
            *text = String::from_iter(letters);
        }
        _ => {}
    }
}
