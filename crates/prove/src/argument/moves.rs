//! Describes in words the winning or best moves that a proof found, such as "take `n % 4`".

use boyi_term::Term;

use super::names::FoldNames;
use super::readable;
use super::values::{python, sequence};
use crate::game::{Move, NextPart, TermKind};
use crate::setting::Setting;
use crate::strategy::{Strategy, Witness};
use crate::task::Play;
use crate::translate::{PyValue, Seq};

const MAX_MOVES_SHOWN: usize = 8;
/// A move whose description is longer than this many characters is given by its loop variables
/// instead, as in "the move with i = 0".
const MAX_MOVE_SHOWN: usize = 100;

pub(super) fn good_moves(setting: &Setting, strategy: &Strategy) -> String {
    let kind = &setting.game.kinds[strategy.kind];
    if let Some((old, new)) = strategy.summary {
        return change(old, new, kind.variables.numbers.len() > 1);
    }
    if strategy.is_any_move_good {
        return "any move; there is one, by induction on the length".to_owned();
    }
    let (mut texts, mut names) = (Vec::new(), FoldNames::default());
    let shown = |term| readable(kind, term);
    for witness in strategy.witnesses.useful() {
        let step = &kind.moves[witness.step];
        let is_good = step.end.is_none_or(|worth| worth.constant() != Some(-1));
        let values = witness.values.iter().map(|&(name, x)| (name, names.shorten(x, &shown)));
        let short = Witness { values: values.collect(), ..witness.clone() };
        let mut text = describe(setting, kind, step, &short);
        let is_unwieldy = text.len() > MAX_MOVE_SHOWN || text.contains(" in range(");
        if is_unwieldy && !short.values.is_empty() || kind.variables.lists.len() > 1 {
            text = by_loop_variables(kind, &short);
        }
        let picks = strategy.witnesses.picks.iter();
        for pick in
            picks.filter(|pick| witness.values.iter().any(|value| value.1.mentions(pick.index)))
        {
            text += &match shown(names.shorten(pick.meaning, &shown)).to_string() {
                meaning if meaning.len() <= MAX_MOVE_SHOWN => format!(", where {meaning}"),
                _ => format!(", where {} {}", pick.index, pick.gist),
            };
        }
        texts.extend((is_good && !texts.contains(&text)).then_some(text));
    }
    let more = texts.len().saturating_sub(MAX_MOVES_SHOWN);
    texts.truncate(MAX_MOVES_SHOWN);
    texts.extend((more > 0).then(|| format!("and {more} more")));
    let text = match &texts[..] {
        [] => "none is needed".to_owned(),
        [only] => only.clone(),
        _ if texts.concat().len() <= MAX_MOVE_SHOWN => format!("one of: {}", texts.join("; ")),
        _ => format!("one of:\n  {}", texts.join("\n  ")),
    };
    let explanations = names.explanations(&text);
    [vec![text], explanations].concat().join("\n")
}

/// Describes a move by the loop variables of `moves`, as in "the move with i = 0 and k = 2".
fn by_loop_variables(kind: &TermKind, witness: &Witness) -> String {
    let values = witness
        .values
        .iter()
        .map(|&(name, value)| (name.to_string(), readable(kind, value).to_string()));
    let values = values
        .filter(|(name, value)| name != value)
        .map(|(name, value)| format!("{name} = {value}"));
    match Vec::from_iter(values).join(" and ") {
        values if values.is_empty() => "a move".to_owned(),
        values => format!("the move with {values}"),
    }
}

fn describe(setting: &Setting, own: &TermKind, step: &Move, witness: &Witness) -> String {
    let kinds = &setting.game.kinds;
    let chosen = |term: Term| readable(own, term.substitute(&witness.values));
    let shown = |part: &NextPart| {
        let TermKind { variables, shape, .. } = &kinds[part.kind];
        if let ([list], []) = (&part.contents.lists[..], &part.contents.numbers[..]) {
            let is_word = shape.is_of_letters();
            return sequence(&list.map(&mut |term| chosen(term)), is_word);
        }
        let numbers = part.contents.numbers.iter().map(|&x| chosen(x));
        let pairs = Vec::from_iter(variables.numbers.iter().copied().zip(numbers));
        python(&variables.value.map(&mut |term| term.substitute(&pairs)))
    };
    let next = match (step.end.map(Term::constant), &step.parts[..]) {
        (Some(Some(0)), _) if setting.game.play != Play::Score => return "call a draw".to_owned(),
        (Some(_), _) if witness.values.is_empty() => return "end the game".to_owned(),
        (Some(_), _) => return format!("end the game by {}", by_loop_variables(own, witness)),
        (None, [next]) => next,
        (None, parts) => {
            return format!(
                "leave the parts {}",
                Vec::from_iter(parts.iter().map(shown)).join(" and ")
            );
        }
    };
    if let Some(text) = change_of_element(own, next, witness) {
        return text;
    }
    let pairs =
        own.variables.numbers.iter().copied().zip(next.contents.numbers.iter().map(|&x| chosen(x)));
    let changed = Vec::from_iter(pairs.filter(|(old, new)| old != new));
    match changed[..] {
        _ if kinds[next.kind].shape != own.shape || own.has_lists() => {
            format!("move to {}", shown(next))
        }
        [] => "pass".to_owned(),
        [(old, new)] => change(old, new, own.variables.numbers.len() > 1),
        _ => format!("move to {}", shown(next)),
    }
}

/// The move in words, if it changes or removes one element of a list, and keeps the others.
fn change_of_element(own: &TermKind, next: &NextPart, witness: &Witness) -> Option<String> {
    let ([list], &[(column, length)]) = (&next.contents.lists[..], &own.variables.lists[..]) else {
        return None;
    };
    let list = Seq { is_ordered: true, ..list.map(&mut |term| term.substitute(&witness.values)) };
    let [piece] = &list.pieces[..] else { return None };
    let (&[binder], &PyValue::Int(element)) = (&piece.binders[..], &piece.value) else {
        return None;
    };
    witness.values.iter().filter(|_| binder.to == length.greatest(0)).find_map(|&(_, index)| {
        let (is_here, old) = (binder.variable.equals(index), Term::at(column, index));
        let is_kept =
            element.replace(is_here, Term::truth(false)) == Term::at(column, binder.variable);
        match piece.guard {
            _ if !is_kept => None,
            guard if guard == !is_here => Some(format!("remove {}", readable(own, old))),
            guard if guard.is_true() => {
                let new = element.replace(binder.variable, index);
                Some(change(readable(own, old), readable(own, new), true))
            }
            _ => None,
        }
    })
}

/// Describes a change of one number as "take 2", "add 2" or "move to 5", whichever is shortest.
fn change(old: Term, new: Term, is_one_of_many: bool) -> String {
    let (taken, added, left) = ((old - new).to_string(), (new - old).to_string(), new.to_string());
    let (from, to) = if is_one_of_many {
        (format!(" from {old}"), format!(" to {old}"))
    } else {
        Default::default()
    };
    match taken.len().min(added.len()) {
        shortest if shortest > left.len() && is_one_of_many => format!("change {old} to {left}"),
        shortest if shortest > left.len() => format!("move to {left}"),
        _ if added.len() < taken.len() => format!("add {added}{to}"),
        _ => format!("take {taken}{from}"),
    }
}
