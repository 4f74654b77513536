//! Values as text: `str`, `format`, `str.format` and `%`, for integers, strings and sequences.

use super::heap::Heap;
use super::numbers::integer;
use super::strings::{make, text};
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

const WIDEST: usize = 1 << 16;

fn repr(heap: &Heap, value: PyValue, depth: u32) -> Result<String> {
    heap.charge(16);
    match (heap.kind(value), value) {
        (_, PyValue::TRUE) => Ok("True".to_owned()),
        (_, PyValue::FALSE) => Ok("False".to_owned()),
        (_, PyValue::NONE) => Ok("None".to_owned()),
        (ValueKind::STR, _) => {
            let text = text(heap, value)?;
            let needs_no_escape = |byte| matches!(byte, b' '..=b'~') && !b"'\\".contains(&byte);
            require(text.bytes().all(needs_no_escape)).map(|()| format!("'{text}'"))
        }
        (kind @ (ValueKind::TUPLE | ValueKind::LIST), _) => {
            let items = heap.items(value);
            let depth = heap.descend(items.len(), depth)?;
            let texts = items.iter().map(|&item| repr(heap, item, depth));
            let joined = texts.collect::<Result<Vec<_>>>()?.join(", ");
            Ok(match (kind, items.len()) {
                (ValueKind::LIST, _) => format!("[{joined}]"),
                (_, 1) => format!("({joined},)"),
                _ => format!("({joined})"),
            })
        }
        _ => Ok(integer(heap, value)?.to_string()),
    }
}

/// Python's `str`.
pub(crate) fn string_of(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    match value {
        _ if heap.kind(value) == ValueKind::STR => Ok(value),
        _ if value.is_int() && value.0 >= 0 => Ok(digits_of(heap, value.as_index())),
        _ => make(heap, &repr(heap, value, 0)?),
    }
}

/// The number of digits of the greatest small integer.
pub(crate) const MOST_DIGITS: usize = 19;

/// `str(number)`. Division gives the last digit first, so it fills a block of words backwards.
#[inline]
fn digits_of(heap: &mut Heap, mut number: usize) -> PyValue {
    let letter = |digit: usize| PyValue::letter(b'0' + digit as u8);
    if number < 10 {
        return letter(number);
    }
    let (room, mut len) = (heap.push_blanks(MOST_DIGITS), 0);
    while number > 0 {
        len += 1;
        (room[MOST_DIGITS - len], number) = (letter(number % 10), number / 10);
    }
    heap.view(ValueKind::STR, heap.top() - len..heap.top())
}

fn text_of(heap: &Heap, value: PyValue) -> Result<String> {
    if heap.kind(value) == ValueKind::STR { text(heap, value) } else { repr(heap, value, 0) }
}

/// Takes `letter` off the front of `rest`, if it is there.
fn eat(rest: &mut &str, letter: char) -> bool {
    rest.strip_prefix(letter).map(|shorter| *rest = shorter).is_some()
}

fn eat_width(rest: &mut &str) -> Result<usize> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    let width = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
    width.filter(|width| *width <= WIDEST).ok_or(Stop::Uncovered)
}

/// `format(value, spec)`, where `spec` is `[[fill]align][+][0][width][type]`.
fn formatted(heap: &Heap, value: PyValue, spec: &str) -> Result<String> {
    let (fill, align, mut rest) = match *spec.as_bytes() {
        [] => return text_of(heap, value),
        [fill, align @ (b'<' | b'>' | b'^'), ..] => (fill, Some(align), &spec[2..]),
        [align @ (b'<' | b'>' | b'^'), ..] => (b' ', Some(align), &spec[1..]),
        _ => (b' ', None, spec),
    };
    let (has_plus, has_zeros) = (eat(&mut rest, '+'), eat(&mut rest, '0'));
    let width = eat_width(&mut rest)?;
    require(!has_zeros || align.is_none())?;
    let (body, usual_align) = if heap.kind(value) == ValueKind::STR {
        require(!has_plus && !has_zeros && matches!(rest, "" | "s"))?;
        (text(heap, value)?, b'<')
    } else {
        let number = integer(heap, value)?;
        let magnitude = number.unsigned_abs();
        let digits = match rest {
            "" | "d" => magnitude.to_string(),
            "b" => format!("{magnitude:b}"),
            "o" => format!("{magnitude:o}"),
            "x" => format!("{magnitude:x}"),
            "X" => format!("{magnitude:X}"),
            _ => return Err(Stop::Uncovered),
        };
        let sign = if number < 0 {
            "-"
        } else if has_plus {
            "+"
        } else {
            ""
        };
        let least = if has_zeros { width.saturating_sub(sign.len()) } else { 0 };
        (format!("{sign}{}{digits}", "0".repeat(least.saturating_sub(digits.len()))), b'>')
    };
    heap.charge(16 + width);
    let lack = width.saturating_sub(body.len());
    let before = match align.unwrap_or(usual_align) {
        b'<' => 0,
        b'^' => lack / 2,
        _ => lack,
    };
    let filling = |count| char::from(fill).to_string().repeat(count);
    Ok(filling(before) + &body + &filling(lack - before))
}

/// `format(value)` or `format(value, spec)`.
pub(crate) fn format(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let spec = arguments.get(1).map(|&spec| text(heap, spec)).transpose()?;
    make(heap, &formatted(heap, arguments[0], &spec.unwrap_or_default())?)
}

/// `template.format(*values)`, with fields such as `{}`, `{0}` and `{:02d}`.
pub(crate) fn fill_in(heap: &mut Heap, template: PyValue, values: &[PyValue]) -> Result<PyValue> {
    let template = text(heap, template)?;
    let (mut result, mut rest) = (String::new(), &template[..]);
    // Python raises if a template mixes `{}` with `{0}`, so count both kinds.
    let (mut unnumbered, mut numbered) = (0, 0);
    while let Some(at) = rest.find(['{', '}']) {
        let brace = char::from(rest.as_bytes()[at]);
        result += &rest[..at];
        rest = &rest[at + 1..];
        if eat(&mut rest, brace) {
            result.push(brace);
            continue;
        }
        let (field, after) = rest.split_once('}').ok_or(Stop::Uncovered)?;
        let (mut name, spec) = field.split_once(':').unwrap_or((field, ""));
        let index = if name.is_empty() {
            unnumbered += 1;
            unnumbered - 1
        } else {
            numbered += 1;
            eat_width(&mut name)?
        };
        require(brace == '{' && name.is_empty() && !spec.contains('{'))?;
        require(numbered == 0 || unnumbered == 0)?;
        result += &formatted(heap, *values.get(index).ok_or(Stop::Uncovered)?, spec)?;
        rest = after;
    }
    make(heap, &(result + rest))
}

/// `template % values`, with fields such as `%s`, `%d` and `%02x`.
pub(crate) fn percent(heap: &mut Heap, template: PyValue, values: PyValue) -> Result<PyValue> {
    let template = text(heap, template)?;
    let (mut result, mut rest) = (String::new(), &template[..]);
    let mut values =
        if heap.kind(values) == ValueKind::TUPLE { heap.items(values) } else { &[values] };
    while let Some((before, after)) = rest.split_once('%') {
        result += before;
        rest = after;
        if eat(&mut rest, '%') {
            result.push('%');
            continue;
        }
        let zero = if eat(&mut rest, '0') { "0" } else { "" };
        let width = eat_width(&mut rest)?;
        let value = *values.split_off_first().ok_or(Stop::Uncovered)?;
        let (letter, after) = rest.split_at_checked(1).ok_or(Stop::Uncovered)?;
        result += &match letter {
            "s" => {
                let text = text_of(heap, value)?;
                " ".repeat(width.saturating_sub(text.len())) + &text
            }
            "d" | "o" | "x" | "X" => formatted(heap, value, &format!("{zero}{width}{letter}"))?,
            _ => return Err(Stop::Uncovered),
        };
        rest = after;
    }
    require(values.is_empty())?;
    make(heap, &(result + rest))
}
