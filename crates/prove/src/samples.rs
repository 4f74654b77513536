//! Sample inputs, and positions that play reaches from them. They rule out false candidates for a
//! claim, a rank or a bound without a query to the SMT solver, and the translation is compared with
//! Python on them.

use std::collections::BTreeSet;

use boyi_cases::{Case, Dice, Scale};
use boyi_term::{Model, Term};

use crate::game::{Move, TermGame};
use crate::input::Input;
use crate::position::choices;
use crate::setting::Setting;
use crate::solver::has_inner_fold;
use crate::translate::Binder;
use crate::tuning;

/// Inputs are drawn with their numbers up to each of these, in turn.
const SCALES: [u128; 6] = [3, 8, 20, 60, 5_000, u128::MAX];
const LONGEST_LIST: u128 = 5;
/// Random choices tried before a position is taken to have no move.
const TRIES: usize = 24;

/// Draws `count` cases, and returns the distinct ones that are short. `valid` may yet refuse them.
fn draw(input: &Input, seed: u64, count: u64, scale: impl Fn(u64) -> Scale) -> Vec<Case> {
    let draw = |nth| input.format.generate(&mut Dice::seeded(seed, nth), scale(nth)).ok();
    let cases = (0..count).filter_map(draw);
    let short = cases.filter(|case| case.value_count() <= tuning::MAX_LISTED_MOVES);
    Vec::from_iter(BTreeSet::from_iter(short))
}

/// Cases with numbers of all sizes.
pub(crate) fn cases(input: &Input) -> Vec<Case> {
    let scale = |nth| Scale::lengths(LONGEST_LIST).values(SCALES[nth as usize % SCALES.len()]);
    draw(input, 1, tuning::SAMPLE_INPUTS, scale)
}

/// Many starts of `kind` from short inputs with small numbers, shortest first.
pub(crate) fn short_starts(setting: &Setting, kind: usize) -> Vec<Model> {
    let Setting { input, ref game, .. } = *setting;
    // A nested fold is slow to evaluate, and short lists are enough to exercise it. So draw fewer
    // and shorter inputs for one.
    let mut folds = game.kinds[kind].move_terms().into_iter().flat_map(Term::folds);
    let (longest, count) = match folds.any(|fold| has_inner_fold(&fold)) {
        true => (tuning::SHORT_START_LENGTH / 2, tuning::SHORT_STARTS / 8),
        false => (tuning::SHORT_START_LENGTH, tuning::SHORT_STARTS),
    };
    let mut cases = draw(input, 4, count, |nth| {
        let length = 1 + u128::from(nth % longest);
        Scale::lengths(length).values(length + 1).longest()
    });
    cases.sort_by_key(Case::size);
    let models = cases.iter().map(|case| input.model(case)).filter(|own| own.holds(input.legal));
    let parts = models.flat_map(|model| start_of(game, &model).unwrap_or_default());
    parts.filter(|part| part.0 == kind).map(|part| part.1).collect()
}

/// The parts of the start, as [`successors`] gives them, for the input in `model`.
pub(crate) fn start_of(game: &TermGame, model: &Model) -> Option<Vec<(usize, Model)>> {
    let start = game.starts.iter().find(|start| model.holds(start.guard))?;
    successors(game, start, model, model)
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
    /// The sample moves: the index of a kind, the index of one of its moves, and a model of the
    /// position and the move's loop variables.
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
                let is_new = !known.iter().any(|old| old.model == state);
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

/// The position that the move `step` leads to, or each part if that is a sum. `made` has the old
/// position and the move's loop variables. Each result is a kind of position, and `base` with the
/// new position's values added.
pub(crate) fn successors(
    game: &TermGame,
    step: &Move,
    made: &Model,
    base: &Model,
) -> Option<Vec<(usize, Model)>> {
    let mut parts = Vec::new();
    for part in &step.parts {
        for model in choices(&part.binders, part.guard, made)? {
            let variables = &game.kinds[part.kind].variables;
            parts.push((part.kind, variables.assign(&part.contents, &model, base)?));
        }
    }
    Some(parts)
}

fn random_move(moves: &[Move], model: &Model, dice: &mut Dice) -> Option<(usize, Model)> {
    (0..TRIES + moves.len()).take_while(|_| !moves.is_empty()).find_map(|_| {
        let (nth, mut made) = (dice.below(moves.len()), model.clone());
        for Binder { variable, from, to, .. } in &moves[nth].binders {
            let (first, last) = (made.value(*from)?, made.value(*to)?.checked_sub(1)?);
            let span = last.checked_sub(first).filter(|span| (0..1 << 125).contains(span))?;
            let offset = dice.any_magnitude(0, span);
            let value = if dice.one_in(2) { first + offset } else { last - offset };
            made.values.insert(*variable, value);
        }
        made.holds(moves[nth].guard).then_some((nth, made))
    })
}

/// Every move that can be made at the position in `model`, as an index into `moves` and `model`
/// with that move's loop variables set. `None` if there are too many.
pub(crate) fn listed_moves(moves: &[Move], model: &Model) -> Option<Vec<(usize, Model)>> {
    let mut all = Vec::new();
    for (nth, step) in moves.iter().enumerate() {
        all.extend(choices(&step.binders, step.guard, model)?.into_iter().map(|made| (nth, made)));
    }
    (all.len() <= tuning::MAX_LISTED_MOVES).then_some(all)
}
