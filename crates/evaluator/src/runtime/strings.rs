//! The methods of strings, which hold ASCII alone.

use std::ops::Range;

use super::heap::Heap;
use super::iteration::sequence;
use super::numbers::small;
use super::sequences::Steps;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

pub(crate) fn make(heap: &mut Heap, text: &str) -> Result<PyValue> {
    require(text.is_ascii())?;
    heap.reserve(text.len())?;
    let address = heap.begin();
    text.bytes().for_each(|byte| heap.push(PyValue::letter(byte)));
    Ok(heap.finish(address, ValueKind::STR))
}

fn span(heap: &Heap, string: PyValue) -> Result<Range<usize>> {
    require(heap.kind(string) == ValueKind::STR).map(|()| heap.span(string))
}

fn letters(heap: &Heap, string: PyValue) -> Result<&[PyValue]> {
    span(heap, string).map(|span| heap.words(span))
}

pub(crate) fn text(heap: &Heap, string: PyValue) -> Result<String> {
    let letters = letters(heap, string)?;
    heap.charge(16 + letters.len());
    Ok(letters.iter().map(|letter| char::from(letter.as_letter())).collect())
}

/// `int(string, base)`, for digits after an optional sign.
pub(crate) fn parse(heap: &Heap, string: PyValue, base: i64) -> Result<i128> {
    require((2..=36).contains(&base))?;
    let text = text(heap, string)?;
    let digits = if base == 2 { text.strip_prefix("0b") } else { None };
    require(digits.is_none_or(|digits| !digits.starts_with(['+', '-'])))?;
    i128::from_str_radix(digits.unwrap_or(&text), base as u32).map_err(|_| Stop::Uncovered)
}

/// Where `part` occurs in `whole`, overlaps included.
fn occurrences<'a>(
    heap: &Heap,
    whole: &'a [PyValue],
    part: &'a [PyValue],
) -> Result<impl DoubleEndedIterator<Item = usize> + 'a> {
    heap.descend(whole.len().saturating_mul(1 + part.len() / 4), 0)?;
    let starts = 0..(whole.len() + 1).saturating_sub(part.len());
    Ok(starts.filter(move |&at| part.iter().zip(&whole[at..]).all(|(a, b)| a == b)))
}

/// Where `part` occurs in `whole`, left to right and without overlaps, as `str.count` finds it.
fn separate<'a>(
    heap: &Heap,
    whole: &'a [PyValue],
    part: &'a [PyValue],
) -> Result<impl Iterator<Item = usize> + 'a> {
    let mut free = 0;
    Ok(occurrences(heap, whole, part)?.filter(move |&at| {
        let fits = at >= free;
        free = if fits { at + part.len() } else { free };
        fits
    }))
}

pub(crate) fn contains(heap: &Heap, whole: PyValue, part: PyValue) -> Result<bool> {
    Ok(occurrences(heap, letters(heap, whole)?, letters(heap, part)?)?.next().is_some())
}

/// Reads the arguments `whole, part, start, stop` of a method such as `find`. Returns the start
/// index, the letters of `whole[start:stop]`, and `part`.
#[inline]
fn stretch<'a>(heap: &'a Heap, arguments: &[PyValue]) -> Result<(usize, &'a [PyValue], PyValue)> {
    let &[whole, part, ref ends @ ..] = arguments else { return Err(Stop::Uncovered) };
    let whole = letters(heap, whole)?;
    match *ends {
        [] => return Ok((0, whole, part)),
        [start] if start.is_int() && start.as_index() < whole.len() => {
            return Ok((start.as_index(), &whole[start.as_index()..], part));
        }
        _ => {}
    }
    let end = |which: usize| ends.get(which).copied().unwrap_or(PyValue::NONE);
    let picked = Steps::of_slice(whole.len(), [end(0), end(1), PyValue::NONE])?;
    // Searching an empty slice for `""` has special rules in Python, so leave that to CPython.
    let is_plain = picked.len > 0 || !letters(heap, part)?.is_empty();
    require(ends.len() <= 2 && is_plain)?;
    Ok((picked.start as usize, &whole[picked.start as usize..][..picked.len], part))
}

pub(crate) fn find(
    heap: &Heap,
    arguments: &[PyValue],
    from_right: bool,
) -> Result<Option<PyValue>> {
    let (start, whole, part) = stretch(heap, arguments)?;
    let mut found = occurrences(heap, whole, letters(heap, part)?)?;
    Ok(if from_right { found.next_back() } else { found.next() }
        .map(|at| PyValue::count(start + at)))
}

pub(crate) fn count(heap: &Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let (_, whole, part) = stretch(heap, arguments)?;
    Ok(PyValue::count(separate(heap, whole, letters(heap, part)?)?.count()))
}

/// `startswith` or `endswith`, of one string or of any in a tuple.
pub(crate) fn has_end(
    heap: &Heap,
    arguments: &[PyValue],
    test: fn(&[PyValue], &[PyValue]) -> bool,
) -> Result<PyValue> {
    let (_, whole, part) = stretch(heap, arguments)?;
    let choices = if heap.kind(part) == ValueKind::TUPLE { heap.items(part) } else { &[part] };
    for &choice in choices {
        heap.charge(letters(heap, choice)?.len());
        if test(whole, heap.items(choice)) {
            return Ok(PyValue::TRUE);
        }
    }
    Ok(PyValue::FALSE)
}

pub(crate) fn join(heap: &mut Heap, separator: PyValue, pieces: PyValue) -> Result<PyValue> {
    let (separator, pieces) = (span(heap, separator)?, sequence(heap, pieces)?);
    let address = heap.begin();
    heap.charge(heap.span(pieces).len());
    for (index, piece) in heap.span(pieces).enumerate() {
        let piece = heap.word(piece);
        if index > 0 && !separator.is_empty() {
            heap.reserve(separator.len())?;
            heap.push_span(separator.clone());
        }
        if piece.is_letter() {
            heap.push(piece);
        } else {
            let piece = span(heap, piece)?;
            heap.reserve(piece.len())?;
            heap.push_span(piece);
        }
    }
    Ok(heap.finish(address, ValueKind::STR))
}

fn most_times(limit: Option<&PyValue>) -> Result<usize> {
    limit.map_or(Ok(usize::MAX), |&limit| Ok(usize::try_from(small(limit)?).unwrap_or(usize::MAX)))
}

pub(crate) fn replace(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let &[whole, old, new, ref limit @ ..] = arguments else { return Err(Stop::Uncovered) };
    require(limit.len() <= 1)?;
    let (whole, old, new) = (span(heap, whole)?, letters(heap, old)?, span(heap, new)?);
    let found = separate(heap, heap.words(whole.clone()), old)?.take(most_times(limit.first())?);
    let (found, old_len) = (found.collect::<smallvec::SmallVec<[usize; 8]>>(), old.len());
    heap.reserve(whole.len() + found.len() * new.len())?;
    let (address, mut next) = (heap.begin(), whole.start);
    for at in found {
        heap.push_span(next..whole.start + at);
        heap.push_span(new.clone());
        next = whole.start + at + old_len;
    }
    heap.push_span(next..whole.end);
    Ok(heap.finish(address, ValueKind::STR))
}

pub(crate) fn is_space(letter: u8) -> bool {
    matches!(letter, 9..=13 | 28..=32)
}

pub(crate) fn split(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let whole = span(heap, arguments[0])?;
    let letters_of_whole = heap.words(whole.clone());
    let (cuts, width): (Vec<_>, _) = match arguments[1..] {
        [] | [PyValue::NONE] => {
            let spaces = (0..whole.len()).filter(|&at| is_space(letters_of_whole[at].as_letter()));
            (spaces.collect(), None)
        }
        [separator, ref limit @ ..] => {
            let separator = letters(heap, separator)?;
            require(!separator.is_empty() && limit.len() <= 1)?;
            let found = separate(heap, letters_of_whole, separator)?;
            (found.take(most_times(limit.first())?).collect(), Some(separator.len()))
        }
    };
    let (mut pieces, mut next) = (Vec::new(), whole.start);
    for end in cuts.into_iter().map(|cut| whole.start + cut).chain([whole.end]) {
        if next < end || width.is_some() {
            pieces.push(heap.copy(ValueKind::STR, next..end)?);
        }
        next = end + width.unwrap_or(1);
    }
    Ok(heap.object(ValueKind::LIST, &pieces))
}

pub(crate) fn strip(
    heap: &mut Heap,
    arguments: &[PyValue],
    left: bool,
    right: bool,
) -> Result<PyValue> {
    let mut kept = span(heap, arguments[0])?;
    let unwanted = match arguments[1..] {
        [] | [PyValue::NONE] => None,
        [unwanted] => Some(letters(heap, unwanted)?),
        _ => return Err(Stop::Uncovered),
    };
    heap.descend(kept.len().saturating_mul(1 + unwanted.map_or(0, <[_]>::len) / 8), 0)?;
    let goes = |address| {
        let letter = heap.word(address);
        unwanted.map_or(is_space(letter.as_letter()), |unwanted| unwanted.contains(&letter))
    };
    while left && !kept.is_empty() && goes(kept.start) {
        kept.start += 1;
    }
    while right && !kept.is_empty() && goes(kept.end - 1) {
        kept.end -= 1;
    }
    heap.copy(ValueKind::STR, kept)
}

/// `upper` and the like.
pub(crate) fn convert(heap: &mut Heap, string: PyValue, change: fn(&u8) -> u8) -> Result<PyValue> {
    let span = span(heap, string)?;
    heap.reserve(span.len())?;
    let address = heap.begin();
    span.for_each(|at| heap.push(PyValue::letter(change(&heap.word(at).as_letter()))));
    Ok(heap.finish(address, ValueKind::STR))
}

/// `isdigit` and the like: whether some letter passes `counts`, and all such letters pass `test`.
pub(crate) fn consists_of(
    heap: &Heap,
    string: PyValue,
    counts: fn(&u8) -> bool,
    test: fn(&u8) -> bool,
) -> Result<PyValue> {
    let letters = letters(heap, string)?;
    heap.charge(letters.len());
    let mut counted = letters.iter().map(|letter| letter.as_letter()).filter(counts).peekable();
    Ok(PyValue::bool(counted.peek().is_some() && counted.all(|letter| test(&letter))))
}

/// `ljust`, or `rjust` if `on_left`.
pub(crate) fn pad(
    heap: &mut Heap,
    string: PyValue,
    width: PyValue,
    fill: PyValue,
    on_left: bool,
) -> Result<PyValue> {
    let span = span(heap, string)?;
    let lack = (small(width)? - span.len() as i64).max(0) as usize;
    require(fill.is_letter())?;
    heap.reserve(span.len() + lack)?;
    let address = heap.begin();
    (0..if on_left { lack } else { 0 }).for_each(|_| heap.push(fill));
    heap.push_span(span);
    (0..if on_left { 0 } else { lack }).for_each(|_| heap.push(fill));
    Ok(heap.finish(address, ValueKind::STR))
}

/// `zfill`, of a string with no sign.
pub(crate) fn zero_fill(heap: &mut Heap, string: PyValue, width: PyValue) -> Result<PyValue> {
    require(
        !letters(heap, string)?.first().is_some_and(|first| b"+-".contains(&first.as_letter())),
    )?;
    pad(heap, string, width, PyValue::letter(b'0'), true)
}
