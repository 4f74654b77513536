//! Positions as Python, for people to read.

use boyi_term::{Node, Term};

use crate::translate::{Piece, PyValue, Seq};

pub(super) fn python(value: &PyValue) -> String {
    match value {
        PyValue::Int(term) | PyValue::Bool(term) => term.to_string(),
        PyValue::Text(text) => format!("{text:?}"),
        PyValue::Word(codes) => sequence(codes, true),
        PyValue::Seq(seq) => seq
            .as_codes()
            .filter(|_| seq.is_long())
            .map_or_else(|| sequence(seq, false), |codes| sequence(&codes, true)),
        PyValue::Sum(seq) => format!("Sum({})", sequence(seq, false)),
        _ => "None".to_owned(),
    }
}

pub(super) fn sequence(seq: &Seq, is_word: bool) -> String {
    let element = |value: &PyValue| match (value, is_word) {
        (PyValue::Int(code), true) => {
            match code.constant().and_then(|code| char::from_u32(code.try_into().ok()?)) {
                Some(letter) => format!("\"{letter}\""),
                None => code.to_string(),
            }
        }
        _ => python(value),
    };
    let alone =
        |value: &PyValue| if is_word { element(value) } else { format!("({},)", element(value)) };
    match seq.items() {
        Some(items) if items.len() != 1 && !is_word => {
            format!("({})", Vec::from_iter(items.iter().map(element)).join(", "))
        }
        _ => {
            let mut texts = Vec::new();
            for piece in seq.pieces.iter() {
                let (&[binder], true) = (&piece.binders[..], piece.guard.is_true()) else {
                    texts.push(match piece.binders.is_empty() && piece.guard.is_true() {
                        true => alone(&piece.value),
                        false => comprehension(piece, &element(&piece.value)),
                    });
                    continue;
                };
                if binder.from == binder.to {
                    continue;
                }
                if let PyValue::Int(x) = piece.value
                    && let Node::At(list, index) = *x.node()
                    && index == binder.variable
                {
                    texts.push(slice(list.0, binder.from, binder.to));
                    continue;
                }
                texts.push(match piece.value {
                    ref value if !value.mentions_any(&[binder.variable]) => {
                        format!("{} * {}", alone(value), factor(binder.to - binder.from))
                    }
                    ref value => comprehension(piece, &element(value)),
                });
            }
            if texts.is_empty() { "()".to_owned() } else { texts.join(" + ") }
        }
    }
}

fn factor(term: Term) -> String {
    let text = term.to_string();
    if text.contains(' ') { format!("({text})") } else { text }
}

fn slice(list: Term, from: Term, to: Term) -> String {
    let is_end = to.to_string() == format!("len({list})");
    let from = if from.constant() == Some(0) { String::new() } else { from.to_string() };
    let to = if is_end { String::new() } else { to.to_string() };
    if from.is_empty() && to.is_empty() { list.to_string() } else { format!("{list}[{from}:{to}]") }
}

fn comprehension(piece: &Piece, element: &str) -> String {
    let mut text = format!("[{element}");
    for binder in &piece.binders {
        text += &format!(" for {} in range({}, {})", binder.variable, binder.from, binder.to);
    }
    if !piece.guard.is_true() {
        text += &format!(" if {}", piece.guard);
    }
    text + "]"
}
