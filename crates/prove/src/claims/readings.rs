//! The guess is a function of the input, but a claim must give a value to every position. This
//! module restates the guess for positions in several ways, called *readings*.

use boyi_term::Term;

use crate::domain::said_of_list;
use crate::game::{Move, NextPart, TermKind};
use crate::obligations::Claim;
use crate::output::Output;
use crate::setting::Setting;
use crate::task::Play;
use crate::translate::{Machine, PyValue, Seq, SeqKind};

/// A claim is written as "the value of the best move" only for positions with at most this many
/// moves. That allows for a game in which a move writes one of 10 digits in one of 2 places.
const MAX_LOOKED_AHEAD: usize = 20;

/// Substitutions that express the input fields in the variables of a position of `kind`, by
/// inverting `start`. If `start` returns `p = n - 1`, then `n` becomes `p + 1`.
pub(super) fn undo_start(
    setting: &Setting,
    kind: &TermKind,
    start: &NextPart,
) -> Vec<Vec<(Term, Term)>> {
    let is_for_rules = |field: &Term| setting.task.moves_ask_for(&field.to_string());
    // A count or a sum that `start` takes of a list is solved for like a field.
    let summands = start.contents.numbers.iter().flat_map(|number| number.linear().1);
    let totals = summands.map(|part| part.0).filter(|part| part.as_fold().is_some());
    let fields = Vec::from_iter(setting.input.variables().into_iter().chain(totals));
    let mut left = start.contents.paired_with(&kind.variables.numbers);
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
                // No field can be solved for, as in a sorted tuple. Match the numbers with the
                // fields in order.
                (None, Some(&field)) if kind.variables.numbers.len() > 1 => vec![(field, variable)],
                // For a start such as `n * m - 1`, solve for the product, which the guess may
                // contain too.
                (None, Some(&field)) => {
                    let product = parts.first().copied().map(solving);
                    product.into_iter().chain([(field, variable)]).collect()
                }
                (None, None) => return true,
            };
            solved.extend(step.last().map(|pair| pair.0));
            steps.push(step);
            false
        });
    }
    // If a counter runs from 0 up to the field `n`, then position `p` plays like the start for `n -
    // p`.
    if let ([(made, variable)], true) = (&left[..], steps.is_empty())
        && let Some(&limit) = fields.iter().find(|field| is_for_rules(field))
    {
        steps.push(vec![(limit, limit - *variable + *made)]);
    }
    steps
}

/// The value that `guess` gives when it is called with a position in place of the input fields that
/// `start` takes. With `without_zeros`, empty piles are left out of the position's lists.
fn by_calling(setting: &Setting, kind: &TermKind, without_zeros: bool) -> Option<Term> {
    let (task, mut fields) = (setting.task, setting.input.fields.clone());
    let mut machine = Machine::new(task.program);
    let is_length = |name: &str| {
        task.format.fields().iter().any(|field| field.name() == name && field.is_length())
    };
    let names = task.program.entry("start")?.parameters.iter().map(|parameter| &parameter.name);
    let place = |name: &String| fields.iter().position(|field| field.0 == *name);
    let places = Vec::from_iter(names.filter(|name| !is_length(name)).filter_map(place));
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

/// Roughly whether `step` can be made: its loop variables are tried only at their first and last
/// values.
pub(super) fn seems_possible(step: &Move) -> Term {
    let at_ends = [false, true].map(|is_last| {
        step.binders.iter().rev().fold(step.is_allowed(), |allowed, binder| {
            allowed.replace(binder.variable, if is_last { binder.to - 1 } else { binder.from })
        })
    });
    Term::any(at_ends)
}

/// The value of a position as that of its best move, where `claim` values the next positions.
/// `None` if the moves are many or have loop variables.
fn by_looking_ahead(setting: &Setting, claim: &Claim, kind: &TermKind) -> Option<Term> {
    if kind.moves.len() > MAX_LOOKED_AHEAD || kind.moves.iter().any(|step| !step.binders.is_empty())
    {
        return None;
    }
    let worths =
        kind.moves.iter().map(|step| Some((step.guard, claim.worth(&setting.game, step).ok()?)));
    let worths = worths.collect::<Option<Vec<_>>>()?;
    let stuck = Term::int(setting.game.play.without_moves());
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

/// Candidate claims for the value of a position, from `guessed`, the value that the guess gives an
/// input. It is restated for positions by inverting `start`, and by calling `guess` on the
/// position.
pub(super) fn values(setting: &Setting, guessed: Term) -> Vec<Claim> {
    let game = &setting.game;
    let undone = |kind: &TermKind, term: Term| {
        let start = game.starts_like(kind).next()?;
        let steps = undo_start(setting, kind, start);
        let term = steps.iter().fold(term, |term, step| term.substitute(step));
        let mut lists = start.contents.lists.iter().zip(&kind.variables.lists);
        lists.try_fold(term, |term, (list, &own)| said_of_list(term, list, own))
    };
    type Reading<'a> = &'a dyn Fn(&TermKind) -> Option<Term>;
    let readings: [Reading; 4] = [
        &|kind| {
            let undone = undone(kind, guessed).filter(|_| kind.variables.lists.is_empty());
            undone.or_else(|| by_calling(setting, kind, false))
        },
        &|kind| by_calling(setting, kind, false),
        &|kind| undone(kind, guessed),
        &|kind| by_calling(setting, kind, true),
    ];
    let (mut claims, stuck) = (Vec::new(), Term::int(game.play.without_moves()));
    let mut seen = Vec::new();
    for reading in readings {
        let read: Vec<_> = game.kinds.iter().map(reading).collect();
        if read.iter().all(Option::is_none) || seen.contains(&read) {
            continue;
        }
        seen.push(read.clone());
        let changed = |claim: &Claim, change: &dyn Fn(usize, &TermKind, Term) -> Term| {
            let values = game.kinds.iter().zip(&claim.0).enumerate();
            Claim(values.map(|(nth, (kind, &value))| change(nth, kind, value)).collect())
        };
        let is_no_input = |kind: &TermKind| {
            !undone(kind, setting.input.legal)
                .filter(|_| !setting.input.is_long())
                .unwrap_or(Term::truth(false))
        };
        let plain = Claim(read.iter().map(|value| value.unwrap_or(stuck)).collect());
        let mirrored =
            changed(&plain, &|_, kind, value| if kind.turn == Some(1) { -value } else { value });
        for claim in [plain, mirrored] {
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
            claims.extend([claim.clone(), mended.clone(), ahead(&claim), ahead(&mended)]);
        }
    }
    claims
}
