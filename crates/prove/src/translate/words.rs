//! Strings whose letters are not known. A letter is its code, as `ord` gives it.

use boyi_term::{FoldOp, Term};

use super::machine::{Machine, Translated};
use super::{PyValue, Seq, SeqKind};

impl PyValue {
    /// The string with these `codes`, as a constant if all of them are known.
    pub(crate) fn word(codes: Seq) -> Self {
        let letter = |code: PyValue| match code {
            Self::Int(code) => char::from_u32(code.constant()?.try_into().ok()?),
            _ => None,
        };
        let items = codes.items().filter(|_| codes.is_ordered);
        match items.and_then(|items| items.into_iter().map(letter).collect::<Option<String>>()) {
            Some(text) => Self::Text(text.into()),
            None => Self::Word(codes.as_kind(SeqKind::Tuple)),
        }
    }

    /// The codes of its letters, if it is a string.
    pub(crate) fn codes(&self) -> Option<Seq> {
        match self {
            Self::Word(codes) => Some(codes.clone()),
            Self::Text(text) => {
                Some(Seq::of(SeqKind::Tuple, text.chars().map(|c| Self::Int(code_of(c)))))
            }
            _ => None,
        }
    }

    /// Its code, if it is surely a string of one letter.
    pub(crate) fn letter(&self) -> Option<Term> {
        if let Self::Either(condition, a, b) = self {
            return Some(condition.if_else(a.letter()?, b.letter()?));
        }
        match self.codes()?.items()?[..] {
            [Self::Int(code)] => Some(code),
            _ => None,
        }
    }
}

pub(crate) fn code_of(letter: char) -> Term {
    Term::int(u32::from(letter).into())
}

impl Seq {
    /// These codes as strings of one letter each.
    pub(crate) fn as_letters(&self) -> Self {
        let letter = |code: &PyValue| Some(PyValue::word(Seq::of(SeqKind::Tuple, [code.clone()])));
        self.with_values(letter).expect("every code has a letter")
    }

    /// The codes of its elements, if each is a string of one letter.
    pub(crate) fn as_codes(&self) -> Option<Self> {
        self.with_values(|letter| letter.letter().map(PyValue::Int))
    }
}

/// Whether two places at which `text` occurs can overlap, as in `"aba"` within `"ababa"`.
fn can_overlap(text: &str) -> bool {
    text.char_indices().skip(1).any(|(at, _)| text.starts_with(&text[at..]))
}

impl Machine<'_> {
    /// The codes of a string, or of whichever of several strings `value` is.
    fn codes_of(&mut self, value: &PyValue) -> Translated<Seq> {
        let codes = self.split(value, &mut |machine, value| match value.codes() {
            Some(codes) => Ok(PyValue::Seq(codes)),
            None => machine.refuse(format!("{} in place of a string", value.description())),
        })?;
        self.elements(&codes)
    }

    /// For each index of `whole` at which `part` would fit, whether `part` occurs there.
    fn occurrences(&mut self, whole: &Seq, part: &PyValue) -> Translated<Seq> {
        let part = self.codes_of(part)?;
        let items = part.items().filter(|_| part.is_ordered);
        let letters = self.need(items, "a search for a word of unknown length")?;
        if let [letter] = &letters[..] {
            return self
                .map(whole, &mut |machine, code| machine.equal(code, letter).map(PyValue::Bool));
        }
        let room = whole.length() - letters.len() as i128 + 1;
        let starts = self.range(Term::int(0), room, Term::int(1));
        self.map(&starts, &mut |machine, start| {
            let (start, mut occurs) = (machine.integer(start)?, Term::truth(true));
            for (letter, offset) in letters.iter().zip(0..) {
                occurs =
                    occurs & machine.equal(&machine.element(whole, start + offset)?, letter)?;
            }
            Ok(PyValue::Bool(occurs))
        })
    }

    /// `part in whole`.
    pub(crate) fn has_part(&mut self, whole: &Seq, part: &PyValue) -> Translated<Term> {
        self.test(part, &mut |machine, part| {
            let places = machine.occurrences(whole, part)?;
            machine.exists(&places, &mut |machine, occurs| machine.truth(occurs))
        })
    }

    /// `word` without the `letters` at its start, or at its end.
    fn stripped(&mut self, word: &Seq, letters: &PyValue, is_at_end: bool) -> Translated<Seq> {
        let letters = PyValue::Seq(self.codes_of(letters)?);
        let is_kept = self.map(word, &mut |machine, code| {
            Ok(PyValue::Bool(!machine.contains(&letters, code)?))
        })?;
        let (from, to) = match is_at_end {
            true => (Term::int(0), self.true_place(&is_kept, true)? + 1),
            false => (self.true_place(&is_kept, false)?, word.length()),
        };
        self.stretch(word, from, to)
    }

    /// A method of the string `word`. `None` if it is not translated.
    pub(super) fn word_method(
        &mut self,
        word: &Seq,
        name: &str,
        arguments: &[PyValue],
    ) -> Translated<Option<PyValue>> {
        let is_countable = |part: &PyValue| match part {
            PyValue::Text(text) => !text.is_empty() && !can_overlap(text),
            other => other.letter().is_some(),
        };
        Ok(Some(match (name, arguments) {
            ("count", [part]) if is_countable(part) => {
                let places = self.occurrences(word, part)?;
                PyValue::Int(self.fold(&places, FoldOp::Sum)?)
            }
            ("find" | "index" | "rfind" | "rindex", [part]) => {
                let places = self.occurrences(word, part)?;
                let place = if name.starts_with('r') {
                    self.true_place(&places, true)?
                } else {
                    let first = self.true_place(&places, false)?;
                    first.below(places.length()).if_else(first, -1)
                };
                if name.ends_with("index") {
                    self.raises_if(place.below(0), "an `index` of what is not there");
                }
                PyValue::Int(place)
            }
            ("startswith" | "endswith", [part]) => {
                let places = self.occurrences(word, part)?;
                let count = places.length();
                let place = if name == "startswith" { Term::int(0) } else { count - 1 };
                let occurs = self.element(&places, place)?;
                PyValue::Bool(count.above(0) & self.truth(&occurs)?)
            }
            ("lstrip", [letters]) => PyValue::word(self.stripped(word, letters, false)?),
            ("rstrip", [letters]) => PyValue::word(self.stripped(word, letters, true)?),
            ("strip", [letters]) => {
                let rest = self.stripped(word, letters, false)?;
                PyValue::word(self.stripped(&rest, letters, true)?)
            }
            ("replace", [old, new])
                if let Some(old) = old.letter()
                    && word.is_ordered =>
            {
                let (old, new) = (PyValue::Int(old), self.codes_of(new)?);
                PyValue::word(self.flat_map(word, &mut |machine, code| {
                    let kept = Seq::of(new.kind, [code.clone()]);
                    Ok(new.or_else(machine.equal(code, &old)?, &kept))
                })?)
            }
            ("join", [parts]) if word.pieces.is_empty() => {
                let parts = self.elements(parts)?;
                match parts.as_codes() {
                    Some(codes) => PyValue::word(codes),
                    // In an unknown order, the letters of longer parts would be mixed up.
                    None if !parts.is_ordered => return Ok(None),
                    None => PyValue::word(self.flat_map(&parts, &mut Self::codes_of)?),
                }
            }
            _ => return Ok(None),
        }))
    }
}
