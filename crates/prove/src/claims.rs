//! Suggests what the value of each position is. Nothing here has to be right: a claim counts only
//! once it is proved, and then it is compared with the guess.

use boyi_syntax::tree::Ending;

use crate::domain::{constants, move_terms};
use crate::game::{Move, NextPart, TermKind, View};
use crate::obligations::Claim;
use crate::output::Output;
use crate::position::Shape;
use crate::samples::listed_moves;
use crate::setting::Setting;
use crate::task::Play;
use crate::translate::{Machine, PyValue, Seq, SeqKind, Translated};
use crate::tuning;
use boyi_term::{Model, Node, Op, Term};

/// How many sample positions of each kind are used to compare claims.
const SCREENED_POSITIONS: usize = 30;
/// The most moves that a claim may look ahead through.
const MAX_LOOKED_AHEAD: usize = 12;
/// The parts of a guess that are tried as a Grundy value.
const MAX_GRUNDY_TERMS: usize = 40;
/// The least constant that search may not have passed. The codes of letters lie below it.
const MIN_THRESHOLD: u128 = 200;

/// Claims, those that fail at the fewest sample positions first, each with that number.
pub(crate) fn suggestions(setting: &Setting, stated: Option<Claim>) -> Vec<(Claim, usize)> {
    let Some(guess) = &setting.subject.guess else { return Vec::new() };
    let value = setting.subject.value_of(setting.task, guess);
    let derived = if setting.game.view == View::Parts {
        grundy_values(setting, value)
    } else if setting.is_concrete() {
        values(setting, value)
    } else {
        // A failure on a long list cannot be corrected, so the right claim must be there at once.
        let mut all = values(setting, value);
        all.splice(..0, Vec::from_iter(all.iter().map(|claim| without_thresholds(setting, claim))));
        all
    };
    let mut claims: Vec<Claim> = Vec::new();
    for claim in stated.into_iter().chain(derived) {
        if !claims.contains(&claim) && claim.is_a_function_of_the_position(setting) {
            claims.push(claim);
        }
    }
    let listed = |(kind, own): (usize, &TermKind)| {
        let states = setting.samples.states[kind].iter();
        let all: Vec<_> = states
            .filter_map(|state| Some((&state.model, listed_moves(&own.moves, &state.model)?)))
            .collect();
        let stride = all.len().div_ceil(SCREENED_POSITIONS).max(1);
        // Positions with few moves are where a claim most often needs mending.
        all.into_iter()
            .enumerate()
            .filter(|(nth, state)| nth % stride == 0 || state.1.len() < 2)
            .map(|state| state.1)
            .collect()
    };
    let positions: Vec<Vec<_>> = setting.game.kinds.iter().enumerate().map(listed).collect();
    let count = |claim: &Claim| {
        positions
            .iter()
            .enumerate()
            .map(|(kind, own)| failures(setting, claim, kind, own))
            .sum::<Translated<usize>>()
    };
    let mut scored: Vec<(Claim, usize)> = Vec::new();
    for claim in claims {
        if scored.iter().filter(|known| known.1 == 0).count() == tuning::MAX_CLAIMS {
            break;
        }
        scored.extend(count(&claim).ok().map(|count| (claim, count)));
    }
    scored.sort_by_key(|claim| claim.1);
    scored
}

/// At how many of `positions`, each with its moves, the claim is not what the moves make it.
fn failures(
    setting: &Setting,
    claim: &Claim,
    kind: usize,
    positions: &[(&Model, Vec<(usize, Model)>)],
) -> Translated<usize> {
    let (game, own) = (&setting.game, &setting.game.kinds[kind]);
    let worth = |step| match game.view {
        View::Whole => claim.worth(game, step),
        View::Parts => {
            claim.grundy(game, step).map(|(is_final, value)| is_final.if_else(-1, value))
        }
    };
    let worths = own.moves.iter().map(worth).collect::<Translated<Vec<_>>>()?;
    let is_exempt = if game.view == View::Parts { own.is_won_at_once() } else { own.is_over };
    let fails = |(model, moves): &&(&Model, Vec<(usize, Model)>)| {
        let values: Vec<_> =
            moves.iter().filter_map(|(nth, made)| made.value(worths[*nth])).collect();
        let truth = match game.view {
            View::Whole => values.iter().copied().max().or(Some(game.value_when_stuck())),
            View::Parts => (0..).find(|value| !values.contains(value)),
        };
        !model.holds(is_exempt) && model.value(claim.0[kind]) != truth
    };
    Ok(positions.iter().filter(fails).count())
}

/// The file's own `claim`, if it has one.
pub(crate) fn stated(setting: &Setting) -> Translated<Option<Claim>> {
    let task = setting.task;
    let Some(&function) = task.program.entries.get("claim") else { return Ok(None) };
    let value = |kind: &TermKind| {
        let (mut machine, mut available) =
            (Machine::new(task.program), setting.input.fields.clone());
        available.push(("turn".to_owned(), PyValue::Int(Term::int(kind.turn.unwrap_or(0).into()))));
        let result = machine.call_entry(
            function,
            std::slice::from_ref(&kind.variables.value),
            &available,
        )?;
        if setting.game.view == View::Parts || task.play == Play::Score {
            return machine.integer(&result);
        }
        let value = machine.split(&result, &mut |machine, result| {
            Ok(PyValue::Int(match *result {
                PyValue::Int(x) => x.above(0).if_else(1, x.equals(0).if_else(0, -1)),
                PyValue::Ending(Ending::Win) => Term::int(1),
                PyValue::Ending(Ending::Draw) => Term::int(0),
                PyValue::Ending(Ending::Lose) => Term::int(-1),
                PyValue::Bool(wins) => wins.if_else(1, -1),
                _ => setting.subject.value_of(task, &Output::of_guess(task, machine, result)?),
            }))
        })?;
        machine.integer(&value)
    };
    setting
        .game
        .kinds
        .iter()
        .map(value)
        .collect::<Translated<_>>()
        .map(|values| Some(Claim(values)))
}

/// `claim` as it is for small numbers: without each comparison with a large constant of which the
/// rules know nothing. Search has checked only that side, so a guess is often wrong on the other.
fn without_thresholds(setting: &Setting, claim: &Claim) -> Claim {
    let rules = constants(&Vec::from_iter(setting.game.kinds.iter().flat_map(move_terms)));
    let is_threshold = |c: i128| {
        let is_known =
            rules.iter().any(|known| known.abs().abs_diff(c.abs()) <= MIN_THRESHOLD / 10);
        (MIN_THRESHOLD..1 << 100).contains(&c.unsigned_abs()) && !is_known
    };
    fn lowered(term: Term, is_threshold: &dyn Fn(i128) -> bool) -> Term {
        term.rewrite(&mut |part| match *part.node() {
            Node::AtMostZero(x) if is_threshold(x.linear().0) => {
                Some(Term::truth(x.linear().0 < 0))
            }
            Node::IsZero(x) if is_threshold(x.linear().0) => Some(Term::truth(false)),
            Node::Binary(op @ (Op::Min | Op::Max), a, b) if is_threshold((a - b).linear().0) => {
                let is_a_less = (a - b).linear().0 < 0;
                Some(lowered(if is_a_less == (op == Op::Min) { a } else { b }, is_threshold))
            }
            _ => None,
        })
    }
    Claim(claim.0.iter().map(|&value| lowered(value, &is_threshold)).collect())
}

/// The fields as terms of a position of `kind`, found by undoing what `start` does to them.
fn undo_start(setting: &Setting, kind: &TermKind, start: &NextPart) -> Vec<Vec<(Term, Term)>> {
    let is_for_rules = |field: &Term| {
        let parameters =
            setting.task.program.entry("moves").map_or(&[][..], |moves| &moves.parameters);
        parameters.iter().skip(1).any(|parameter| parameter.name == field.to_string())
    };
    let fields = setting.input.variables();
    let mut left: Vec<_> = start
        .contents
        .numbers
        .iter()
        .copied()
        .zip(kind.variables.numbers.iter().copied())
        .collect();
    let mut steps: Vec<Vec<(Term, Term)>> = Vec::new();
    let mut solved = Vec::new();
    for may_change_rules in [false, true] {
        let is_free = |field: &Term, solved: &[Term]| {
            fields.contains(field)
                && !solved.contains(field)
                && (may_change_rules || !is_for_rules(field))
        };
        left.retain(|&(made, variable)| {
            let made = steps.iter().fold(made, |term, step| term.substitute(step));
            let parts = made.linear().1;
            let solving = |(part, factor): (Term, i128)| {
                (part, (variable - made + part * factor).quotient(factor))
            };
            let is_solvable = |part: &&(Term, i128)| {
                is_free(&part.0, &solved) && !(made - part.0 * part.1).mentions(part.0)
            };
            let mut unsolved = if made.constant().is_some() {
                Vec::new()
            } else {
                [made.symbols(), fields.clone()].concat()
            };
            unsolved.retain(|field| {
                is_free(field, &solved)
                    && start.contents.numbers.iter().any(|number| number.mentions(*field))
            });
            let step = match (parts.iter().find(is_solvable), unsolved.first()) {
                (Some(&part), _) => vec![solving(part)],
                // Such as a sorted tuple: the numbers are taken for the fields, in order.
                (None, Some(&field)) if kind.variables.numbers.len() > 1 => vec![(field, variable)],
                // Such as `n * m - 1`: the guess may hold the same product.
                (None, Some(&field)) => parts
                    .iter()
                    .take(1)
                    .map(|&part| solving(part))
                    .chain([(field, variable)])
                    .collect(),
                (None, None) => return true,
            };
            solved.extend(step.last().map(|pair| pair.0));
            steps.push(step);
            false
        });
    }
    // A counter that starts from a constant and runs up to a field leaves a shorter game to play.
    if let ([(made, variable)], true) = (&left[..], steps.is_empty())
        && let Some(&limit) = fields.iter().find(|field| is_for_rules(field))
    {
        steps.push(vec![(limit, limit - *variable + *made)]);
    }
    steps
}

/// The value that `guess` gives when it is called with a position in place of its list, or of the
/// fields that `start` takes. With `without_zeros`, empty piles are left out.
fn by_calling(setting: &Setting, kind: &TermKind, without_zeros: bool) -> Option<Term> {
    let (task, mut fields) = (setting.task, setting.input.fields.clone());
    let mut machine = Machine::new(task.program);
    let is_length = |name: &str| {
        task.format.fields().iter().any(|field| field.name() == name && field.is_length())
    };
    let parameters = task
        .program
        .entry("start")?
        .parameters
        .iter()
        .filter(|parameter| !is_length(&parameter.name));
    let places: Vec<_> = parameters
        .filter_map(|parameter| fields.iter().position(|field| field.0 == parameter.name))
        .collect();
    let whole = match (&kind.variables.value, &fields[*places.first()?].1) {
        (PyValue::Sum(parts), _) => PyValue::Seq(parts.clone()),
        (only @ PyValue::Int(_), PyValue::Seq(_)) => PyValue::tuple([only.clone()]),
        (other, _) => other.clone(),
    };
    let components =
        if places.len() == 1 { vec![whole] } else { machine.elements(&whole).ok()?.items()? };
    for (place, mut component) in places.into_iter().zip(components) {
        if let (PyValue::Word(_), PyValue::Seq(letters)) = (&fields[place].1, &component) {
            component = PyValue::word(letters.as_codes()?);
        }
        if let (PyValue::Seq(old) | PyValue::Word(old), PyValue::Seq(new) | PyValue::Word(new)) =
            (fields[place].1.clone(), &mut component)
        {
            if without_zeros {
                let keep = &mut |machine: &mut Machine, item: &PyValue| {
                    Ok(Seq::of_places(SeqKind::Tuple, [(machine.truth(item)?, item.clone())]))
                };
                *new = machine.flat_map(new, keep).ok()?;
            }
            let (was, is) = (old.length(), new.length());
            for (name, value) in &mut fields {
                if matches!(value, PyValue::Int(length) if is_length(name) && length.greatest(0) == was)
                {
                    *value = PyValue::Int(is);
                }
            }
        }
        fields[place].1 = component;
    }
    let result = machine.call_entry(*task.program.entries.get("guess")?, &[], &fields).ok()?;
    Some(setting.subject.value_of(task, &Output::of_guess(task, &mut machine, &result).ok()?))
}

/// Roughly, whether `step` can be made.
fn seems_possible(step: &Move) -> Term {
    let at_ends = [false, true].map(|is_last| {
        step.binders.iter().rev().fold(step.is_allowed(), |allowed, binder| {
            allowed.replace(binder.variable, if is_last { binder.to - 1 } else { binder.from })
        })
    });
    Term::any(at_ends)
}

/// The value of a position by its best move, where the moves are few and can be written out.
fn by_looking_ahead(setting: &Setting, claim: &Claim, kind: &TermKind) -> Option<Term> {
    if kind.moves.len() > MAX_LOOKED_AHEAD || kind.moves.iter().any(|step| !step.binders.is_empty())
    {
        return None;
    }
    let worths =
        kind.moves.iter().map(|step| Some((step.guard, claim.worth(&setting.game, step).ok()?)));
    let worths = worths.collect::<Option<Vec<_>>>()?;
    let stuck = Term::int(setting.game.value_when_stuck());
    if setting.game.play == Play::Score {
        let mut has_move = Term::truth(false);
        return Some(worths.into_iter().fold(stuck, |best, (guard, worth)| {
            let best = guard.if_else(has_move.if_else(worth.greatest(best), worth), best);
            has_move = has_move | guard;
            best
        }));
    }
    let reaches =
        |least| Term::any(worths.iter().map(|&(guard, worth)| guard & worth.at_least(least)));
    Some(reaches(1).if_else(1, reaches(0).if_else(0, reaches(-1).if_else(-1, stuck))))
}

/// Claims for whole positions: the guess, read backwards through `start`, in several ways.
fn values(setting: &Setting, guessed: Term) -> Vec<Claim> {
    let game = &setting.game;
    let undone = |kind: &TermKind, term: Term| {
        let mut starts = game.starts.iter().flat_map(|start| &start.parts);
        let start = starts.find(|start| {
            game.kinds[start.kind].shape == kind.shape && start.contents.lists.is_empty()
        })?;
        Some(undo_start(setting, kind, start).iter().fold(term, |term, step| term.substitute(step)))
    };
    type Reading<'a> = &'a dyn Fn(&TermKind) -> Option<Term>;
    let readings: [Reading; 3] = [
        &|kind| undone(kind, guessed).or_else(|| by_calling(setting, kind, false)),
        &|kind| by_calling(setting, kind, false),
        &|kind| by_calling(setting, kind, true),
    ];
    let (mut claims, stuck) = (Vec::new(), Term::int(game.value_when_stuck()));
    for reading in readings {
        let read: Vec<_> = game.kinds.iter().map(reading).collect();
        if read.iter().all(Option::is_none) {
            continue;
        }
        let changed = |claim: &Claim, change: &dyn Fn(usize, &TermKind, Term) -> Term| {
            Claim(
                game.kinds
                    .iter()
                    .zip(&claim.0)
                    .enumerate()
                    .map(|(nth, (kind, &value))| change(nth, kind, value))
                    .collect(),
            )
        };
        let is_no_input = |kind: &TermKind| {
            !undone(kind, setting.input.legal)
                .filter(|_| !setting.input.is_long())
                .unwrap_or(Term::truth(false))
        };
        let plain = Claim(read.iter().map(|value| value.unwrap_or(stuck)).collect());
        let mirrored =
            changed(&plain, &|_, kind, value| if kind.turn == Some(1) { -value } else { value });
        // Where each player has a number of their own, the second is the first with the two exchanged.
        let exchanged = changed(&plain, &|_, kind, value| match kind.variables.numbers[..] {
            [a, b] if kind.turn == Some(1) => value.substitute(&[(a, b), (b, a)]),
            _ => value,
        });
        let is_new = exchanged != plain;
        for claim in [plain, mirrored].into_iter().chain(is_new.then_some(exchanged)) {
            let mended = changed(&claim, &|_, kind, value| {
                (is_no_input(kind) & !Term::any(kind.moves.iter().map(seems_possible)))
                    .if_else(stuck, value)
            });
            let ahead = |claim: &Claim| {
                changed(claim, &|nth, kind, value| match by_looking_ahead(setting, claim, kind) {
                    Some(best) if kind.turn == Some(1) || read[nth].is_none() => best,
                    _ => value,
                })
            };
            let ahead_outside = changed(&mended, &|_, kind, value| {
                is_no_input(kind)
                    .if_else(by_looking_ahead(setting, &mended, kind).unwrap_or(value), value)
            });
            claims.extend([
                claim.clone(),
                mended.clone(),
                ahead(&claim),
                ahead(&mended),
                ahead_outside,
            ]);
        }
    }
    claims
}

/// Claims for the parts of a sum: each term of the guess that speaks of one part alone.
fn grundy_values(setting: &Setting, guessed: Term) -> Vec<Claim> {
    let game = &setting.game;
    let of_kind = |kind: &TermKind| {
        let numbers = &kind.variables.numbers;
        let mut terms = Vec::new();
        for start in game
            .starts
            .iter()
            .flat_map(|start| &start.parts)
            .filter(|start| game.kinds[start.kind].shape == kind.shape)
        {
            let index = start.binders.first().map(|binder| (binder.variable, Term::index()));
            let mut part = start.clone();
            part.contents
                .numbers
                .iter_mut()
                .for_each(|number| *number = number.substitute(index.as_slice()));
            let elements: Vec<_> = part
                .contents
                .numbers
                .iter()
                .flat_map(|number| number.parts())
                .filter(|part| matches!(*part.node(), Node::At(..)))
                .collect();
            let steps = match index {
                Some(_) => vec![
                    part.contents
                        .numbers
                        .iter()
                        .copied()
                        .zip(numbers.iter().copied())
                        .chain(elements.into_iter().zip(numbers.iter().copied()))
                        .collect(),
                ],
                None => undo_start(setting, kind, &part),
            };
            let read_back =
                |term: Term| steps.iter().fold(term, |term, step: &Vec<_>| term.substitute(step));
            let rules = move_terms(kind);
            let is_own = |term: &Term| {
                let is_known = |symbol: &Term| {
                    numbers.contains(symbol) || rules.iter().any(|rule| rule.mentions(*symbol))
                };
                term.mentions_any(numbers)
                    && !term.has_index()
                    && term.symbols().iter().all(is_known)
            };
            let parts = guessed.parts().into_iter().rev().map(read_back).filter(is_own);
            terms.extend(parts.take(MAX_GRUNDY_TERMS).flat_map(|term| match term.is_condition() {
                true => vec![term.count(), (!term).count()],
                false if term.bounds().lo == -1 && term.choices() > 0 => {
                    vec![term.above(0).count()]
                }
                false => vec![term],
            }));
        }
        if kind.shape == Shape::Int {
            terms.push(numbers[0]);
            terms.extend(
                [0, 1]
                    .into_iter()
                    .flat_map(|less| [numbers[0] - less, (numbers[0] - less).remainder(2)])
                    .map(|term| term.greatest(0)),
            );
        }
        // The guess need not be right for an empty pile, which is no input.
        let has_move = Term::any(kind.moves.iter().map(seems_possible));
        terms.into_iter().flat_map(|term| [term, has_move.if_else(term, 0)]).collect::<Vec<_>>()
    };
    let terms: Vec<_> = game.kinds.iter().map(of_kind).collect();
    let most = terms.iter().map(Vec::len).max().unwrap_or(0);
    let claim = |nth: usize| {
        Claim(
            terms
                .iter()
                .map(|own| own.get(nth).or(own.last()).copied().unwrap_or(Term::int(0)))
                .collect(),
        )
    };
    (0..most).map(claim).collect()
}
