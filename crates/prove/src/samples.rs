//! Sample inputs, and positions that play reaches from them. They rule out false suggestions
//! without a query to the SMT solver, and the translation is compared with Python on them.

use boyi_cases::{Case, Dice, Scale};

use crate::domain::move_terms;
use crate::game::{Move, TermGame};
use crate::input::Input;
use crate::position::choices;
use crate::setting::Setting;
use crate::solver::has_inner_fold;
use crate::translate::Binder;
use crate::tuning;
use boyi_term::Model;

/// Inputs are drawn with their numbers up to each of these, in turn.
const SCALES: [u128; 6] = [3, 8, 20, 60, 5_000, u128::MAX];
const LONGEST_LIST: u128 = 5;
/// Random choices tried before a position is taken to have no move.
const TRIES: usize = 24;

/// Cases that the format admits. `valid` may yet refuse them.
pub(crate) fn cases(input: &Input) -> Vec<Case> {
    let draw = |nth: u64| {
        let scale = Scale::lengths(LONGEST_LIST).values(SCALES[nth as usize % SCALES.len()]);
        input.format.generate(&mut Dice::seeded(1, nth), scale).ok()
    };
    let mut cases: Vec<_> = (0..tuning::SAMPLE_INPUTS).filter_map(draw).collect();
    cases.retain(|case| case.size().values() <= tuning::MAX_LISTED_MOVES);
    cases.sort();
    cases.dedup();
    cases
}

/// Many starts of `kind` from short inputs with small numbers, shortest first.
pub(crate) fn short_starts(setting: &Setting, kind: usize) -> Vec<Model> {
    let Setting { input, ref game, .. } = *setting;
    // A fold over pairs is slow to evaluate, and few elements show what it does.
    let has_pairs = move_terms(&game.kinds[kind])
        .iter()
        .flat_map(|term| term.folds())
        .any(|fold| has_inner_fold(&fold));
    let (longest, count) = match has_pairs {
        true => (tuning::SHORT_START_LENGTH / 2, tuning::SHORT_STARTS / 8),
        false => (tuning::SHORT_START_LENGTH, tuning::SHORT_STARTS),
    };
    let draw = |nth: u64| {
        let length = 1 + u128::from(nth % longest);
        input
            .format
            .generate(
                &mut Dice::seeded(4, nth),
                Scale::lengths(length).values(length + 1).longest(),
            )
            .ok()
    };
    let mut cases = Vec::from_iter((0..count).filter_map(draw));
    cases.retain(|case| case.size().values() <= tuning::MAX_LISTED_MOVES);
    cases.sort();
    cases.dedup();
    cases.sort_by_key(Case::size);
    let mut starts = Vec::new();
    for model in cases.iter().map(|case| input.model(case)).filter(|model| model.holds(input.legal))
    {
        for (nth, made) in listed_moves(&game.starts, &model).unwrap_or_default() {
            let parts = successors(game, &game.starts[nth], &made, &model).unwrap_or_default();
            starts.extend(parts.into_iter().filter(|part| part.0 == kind).map(|part| part.1));
        }
    }
    starts
}

#[derive(Clone)]
pub(crate) struct State {
    /// The input that play began from, and the position.
    pub(crate) model: Model,
    pub(crate) case: Case,
}

pub(crate) struct Samples {
    /// The sample positions of each kind.
    pub(crate) states: Vec<Vec<State>>,
    /// A kind, a move of it, and a model in which that move is made.
    pub(crate) moves: Vec<(usize, usize, Model)>,
}

impl Samples {
    /// Plays at random from each of `cases`, which are legal.
    pub(crate) fn by_play(game: &TermGame, input: &Input, cases: &[Case]) -> Self {
        let mut samples = Self { states: vec![Vec::new(); game.kinds.len()], moves: Vec::new() };
        let mut dice = Dice::seeded(2, 0);
        let mut walks: Vec<_> =
            cases.iter().map(|case| (case, None::<usize>, input.model(case))).collect();
        // The walks advance together, so that large inputs contribute as many positions as small
        // ones.
        for _ in 0..tuning::WALK_LENGTH {
            walks.retain_mut(|(case, kind, model)| {
                let moves = kind.map_or(&game.starts, |kind| &game.kinds[kind].moves);
                let Some((nth, made)) = random_move(moves, model, &mut dice) else { return false };
                samples.moves.extend(kind.map(|kind| (kind, nth, made.clone())));
                let parts =
                    successors(game, &moves[nth], &made, &input.model(case)).unwrap_or_default();
                if parts.is_empty() {
                    return true;
                }
                let (next, state) = parts[dice.below(parts.len())].clone();
                let known = &mut samples.states[next];
                let is_new = known.iter().all(|old| {
                    (&old.model.values, &old.model.lists) != (&state.values, &state.lists)
                });
                if is_new && known.len() < tuning::SAMPLE_POSITIONS {
                    known.push(State { model: state.clone(), case: (*case).clone() });
                }
                (*kind, *model) = (Some(next), state);
                true
            });
        }
        samples
    }
}

/// The parts that `step` leaves when its binders have their values in `made`. Each is a kind, and
/// `base` extended by that part's values.
pub(crate) fn successors(
    game: &TermGame,
    step: &Move,
    made: &Model,
    base: &Model,
) -> Option<Vec<(usize, Model)>> {
    let mut parts = Vec::new();
    for part in &step.parts {
        for model in choices(&part.binders, part.guard, made)? {
            parts.push((
                part.kind,
                game.kinds[part.kind].variables.assign(&part.contents, &model, base)?,
            ));
        }
    }
    Some(parts)
}

fn random_move(moves: &[Move], model: &Model, dice: &mut Dice) -> Option<(usize, Model)> {
    (0..TRIES + moves.len()).take_while(|_| !moves.is_empty()).find_map(|_| {
        let (nth, mut made) = (dice.below(moves.len()), model.clone());
        for Binder { variable, from, to, .. } in &moves[nth].binders {
            let (first, last) = (made.value(*from)?, made.value(*to)?.checked_sub(1)?);
            let offset = dice.any_magnitude(
                0,
                last.checked_sub(first).filter(|span| (0..1 << 125).contains(span))?,
            );
            made.values
                .insert(*variable, if dice.one_in(2) { first + offset } else { last - offset });
        }
        made.holds(moves[nth].guard).then_some((nth, made))
    })
}

/// Every move of `moves` that can be made in `model`. `None` if there are too many.
pub(crate) fn listed_moves(moves: &[Move], model: &Model) -> Option<Vec<(usize, Model)>> {
    let mut all = Vec::new();
    for (nth, step) in moves.iter().enumerate() {
        all.extend(choices(&step.binders, step.guard, model)?.into_iter().map(|made| (nth, made)));
    }
    (all.len() <= tuning::MAX_LISTED_MOVES).then_some(all)
}
