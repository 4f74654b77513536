//! The translated rules as a game on natural numbers.

use boyi_automata::{
    Convention, DRAWN, Destination, Error, LOST, MoveFamily, NumberGame, OutcomeHint, PositionKind,
    Valuation, WON,
};
use boyi_term::Term;

use super::decide::ByAutomata;
use crate::checks::Decide;

use crate::game::{Move, NextPart, TermGame, TermKind, View};
use crate::input::Input;
use crate::setting::Setting;

use crate::stop::Stepped;
use crate::task::{Play, Task};

/// Loss, draw and win, each as an automaton outputs it and as the prover's value for it.
pub(super) const OUTCOMES: [(u64, i128); 3] = [(LOST, -1), (DRAWN, 0), (WON, 1)];
/// A move may leave a sum in which some parts exist only under a condition. Each such part doubles
/// the cases, so at most this many are allowed.
const MAX_OPTIONAL_PARTS: usize = 4;
/// The most moves that one kind of position may list separately. Each must be compiled to several
/// automata before learning can start.
const MAX_MOVES: usize = 500;
/// A declared bound on a field, such as `k <= 5`, is passed to the learner of automata only if its
/// constant is at most this. To learn a larger bound, the learner would have to search positions
/// beyond it.
const MAX_KEPT_BOUND: i128 = 16;

/// Translates the rules to terms. Fails early on what no automaton can express, such as a score.
pub(super) fn translate(task: &Task, input: &Input) -> Stepped<TermGame> {
    if let Some(obstacle) = task.answers.obstacle() {
        return Err(Error::Unsupported(obstacle).into());
    }
    if task.play == Play::Score {
        return Err(Error::Unsupported("a score").into());
    }
    // Grundy values work only if every ending is a loss for the mover, which is the same as having
    // no move.
    let is_plain = |kind: &TermKind| {
        kind.is_over.is_false()
            && kind.moves.iter().all(|step| step.end.is_none_or(|end| end.constant() == Some(-1)))
    };
    let game = match TermGame::translate(task, input, View::Parts) {
        Ok(game) if game.has_sums && game.kinds.iter().all(is_plain) => game,
        _ => TermGame::translate(task, input, View::Whole)?,
    };
    if game.has_lists() {
        return Err(Error::Unsupported("the value of a list").into());
    }
    if game.kinds.iter().any(|kind| kind.moves.len() > MAX_MOVES) {
        return Err(Error::TooLarge.into());
    }
    game.move_terms().into_iter().try_for_each(boyi_automata::screen)?;
    Ok(game)
}

/// The *parameters* of the game: the input fields that `moves` reads, such as a limit `k` on a
/// move.
fn parameters(setting: &Setting) -> Vec<Term> {
    setting.input.variables_in(&setting.game.move_terms())
}

/// The conditions of the format that involve only `fields` and small constants, such as `k >= 1`.
fn small_facts(setting: &Setting, fields: &[Term]) -> Term {
    let is_small = |part: &Term| part.linear().0.abs() <= MAX_KEPT_BOUND;
    let is_kept = |fact: &Term| {
        fact.symbols().iter().all(|symbol| fields.contains(symbol))
            && fact.parts().iter().all(is_small)
            && boyi_automata::screen(*fact).is_ok()
    };
    Term::all(setting.input.legal.conjuncts().into_iter().filter(is_kept))
}

/// For each kind of position, simple facts such as `x >= 0` that hold throughout play. Large bounds
/// are left out, so that the automata do not depend on the limits of the input.
pub(super) fn domain(setting: &Setting, decide: &mut ByAutomata) -> Stepped<Vec<Term>> {
    let (game, parameters) = (&setting.game, parameters(setting));
    let mut facts = Vec::new();
    for (kind, states) in game.kinds.iter().zip(&setting.samples.states) {
        let (numbers, mut own) = (&kind.variables.numbers, vec![Term::truth(false)]);
        for &x in numbers {
            own.extend([x.at_least(0), x.at_least(1), x.at_least(2), x.at_most(1), x.at_most(3)]);
            own.extend(
                numbers.iter().chain(&parameters).filter(|&&y| y != x).map(|&y| x.at_most(y)),
            );
        }
        own.retain(|&fact| states.iter().all(|state| state.model.value(fact) != Some(0)));
        facts.push(own);
    }
    let given = small_facts(setting, &parameters);
    // A round that drops nothing has proved that each start and each move keeps all the facts.
    let mut has_dropped = true;
    while std::mem::take(&mut has_dropped) {
        for (source, step, part) in game.arrivals() {
            let before =
                source.map_or(setting.input.legal, |kind| Term::all(facts[kind].clone()) & given);
            let is_reached = before & step.is_allowed() & part.is_present();
            for fact in std::mem::take(&mut facts[part.kind]) {
                match decide.can_hold(is_reached & !game.at(part, fact)?, &[])?.is_never() {
                    true => facts[part.kind].push(fact),
                    false => has_dropped = true,
                }
            }
        }
    }
    Ok(facts.into_iter().map(Term::all).collect())
}

/// If `part` stands for `k` equal parts, as in `Sum([x] * k)`, reduces them to one for odd `k` and
/// two for even `k > 0`, since equal parts cancel in pairs. Any other part is unchanged.
fn without_equal_pairs(part: &NextPart) -> Vec<NextPart> {
    let terms = [&part.contents.numbers[..], &[part.guard]].concat();
    match part.binders[..] {
        [binder] if terms.iter().all(|term| !term.mentions(binder.variable)) => {
            let (count, once) =
                (binder.to - binder.from, part.guard & binder.from.below(binder.to));
            let guards = [once, once & count.remainder(2).equals(0)];
            guards.map(|guard| NextPart { binders: Vec::new(), guard, ..part.clone() }).into()
        }
        _ => vec![part.clone()],
    }
}

/// Splits the move `step`, which may leave some parts of a sum only under a condition, into one
/// case for each subset of those parts.
pub(super) fn families(step: &Move) -> Stepped<Vec<MoveFamily>> {
    let choices = step.binders.iter().map(|binder| binder.variable).collect();
    let mut all =
        vec![MoveFamily { choices, allowed: step.is_allowed(), ending: None, parts: Vec::new() }];
    for part in &step.parts.iter().flat_map(without_equal_pairs).collect::<Vec<_>>() {
        if !part.binders.is_empty() || all.len() > 1 << MAX_OPTIONAL_PARTS {
            return Err(Error::Unsupported("a sum of any number of parts").into());
        }
        let without = |family: &MoveFamily| MoveFamily {
            allowed: family.allowed & !part.guard,
            ..family.clone()
        };
        let absent: Vec<_> = all.iter().map(without).collect();
        for family in &mut all {
            family.allowed = family.allowed & part.guard;
            let numbers = part.contents.numbers.clone();
            family.parts.push(Destination { kind: part.kind, numbers });
        }
        all.extend(absent);
        all.retain(|family| !family.allowed.is_false());
    }
    Ok(all)
}

/// Splits a move that ends the game by its outcome. `worth` is its value for the mover.
fn endings(family: MoveFamily, worth: Term) -> impl Iterator<Item = MoveFamily> {
    let ending = move |(outcome, value)| MoveFamily {
        allowed: family.allowed & worth.equals(value),
        ending: Some(outcome),
        ..family.clone()
    };
    OUTCOMES.into_iter().map(ending).filter(|family| !family.allowed.is_false())
}

/// A hint for the learner of automata: who wins, according to the guess, at the start positions of
/// `kind`. `None` if that depends on more than the position and the fields in `parameters`.
fn hint(setting: &Setting, kind: usize, parameters: &[Term]) -> Option<OutcomeHint> {
    let start = setting.game.start_parts().find(|part| part.kind == kind)?;
    let (fields, own) = (setting.input.variables(), &setting.game.kinds[kind].variables.numbers);
    let pairs = start.contents.paired_with(own);
    let is_start = Term::all(pairs.iter().map(|&(number, x)| x.equals(number)));
    let renaming = Vec::from_iter(
        pairs.into_iter().filter(|pair| fields.contains(&pair.0) && !parameters.contains(&pair.0)),
    );
    let hint = OutcomeHint {
        applies: (is_start & small_facts(setting, &fields)).substitute(&renaming),
        is_won: !setting.subject.is_wrong_if(setting.task, Term::int(1)).substitute(&renaming),
    };
    let is_own = |symbol: &Term| own.contains(symbol) || parameters.contains(symbol);
    let is_of_the_position =
        [hint.applies, hint.is_won].iter().all(|term| term.symbols().iter().all(is_own));
    (setting.subject.guess.is_some() && is_of_the_position).then_some(hint)
}

/// The game in the form that `boyi_automata` takes, and what an automaton could compute for each
/// position to decide who wins, such as its outcome or its Grundy value.
pub(super) fn number_game(setting: &Setting) -> Stepped<(NumberGame, &'static [Valuation])> {
    let (game, parameters) = (&setting.game, parameters(setting));
    let mut kinds = Vec::new();
    for (nth, (kind, &domain)) in game.kinds.iter().zip(&setting.domain).enumerate() {
        let (choices, parts) = (Vec::new(), Vec::new());
        let over = MoveFamily { choices, allowed: kind.is_over, ending: None, parts };
        let mut moves = Vec::from_iter(endings(over, kind.final_worth));
        for step in &kind.moves {
            match step.end {
                None => moves.extend(families(step)?),
                Some(_) if game.view == View::Parts => {}
                Some(worth) => {
                    moves.extend(families(step)?.into_iter().flat_map(|own| endings(own, worth)))
                }
            }
        }
        let domain = domain & small_facts(setting, &parameters);
        let hint = hint(setting, nth, &parameters);
        kinds.push(PositionKind { numbers: kind.variables.numbers.clone(), domain, moves, hint });
    }
    let is_one_part = |start: &Move| matches!(&start.parts[..], [part] if part.binders.is_empty());
    let (convention, valuations): (_, &[_]) = match (game.view, game.play) {
        (View::Whole, Play::Misere) => (Convention::Stuck(WON), &[Valuation::Outcome]),
        (View::Whole, _) => (Convention::Stuck(LOST), &[Valuation::Outcome]),
        _ if game.starts.iter().all(is_one_part) => {
            (Convention::Sums, &[Valuation::Mirror, Valuation::Grundy])
        }
        _ => (Convention::Sums, &[Valuation::Grundy]),
    };
    Ok((NumberGame { parameters, kinds, convention }, valuations))
}
