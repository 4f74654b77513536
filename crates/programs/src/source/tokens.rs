//! Splits a source just finely enough to tell words from literals and comments.

use std::iter;

use crate::Language;

/// Each token of `text`: a word, a number, a quoted literal, or one other character.
pub(crate) fn words(text: &str, language: Language) -> Vec<&str> {
    split(text.as_bytes(), language).filter_map(|(_, token)| str::from_utf8(token).ok()).collect()
}

/// Each token of C or C++, with its offset.
pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    split(text, Language::Cpp)
}

/// What stands between the quotes of a literal.
pub(crate) fn unquoted(token: &str) -> Option<&str> {
    ['"', '\''].iter().find_map(|&quote| token.strip_prefix(quote)?.strip_suffix(quote))
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn split(text: &[u8], language: Language) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    iter::from_fn(move || {
        loop {
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            if let Some(length) = gap_length(rest, language) {
                start += length;
                continue;
            }
            let length = token_length(rest, language).min(rest.len());
            start += length;
            return Some((start - length, &rest[..length]));
        }
    })
}

/// The length of the white space or the comment with which `text` starts, if it does.
fn gap_length(text: &[u8], language: Language) -> Option<usize> {
    match (text, language == Language::Python) {
        ([byte, ..], _) if byte.is_ascii_whitespace() => Some(1),
        ([b'#', ..], true) | ([b'/', b'/', ..], false) => {
            Some(span(text, |byte| byte != b'\n' && byte != b'\r'))
        }
        ([b'/', b'*', ..], false) => Some(end_of(text, 2, b"*/")),
        _ => None,
    }
}

fn token_length(text: &[u8], language: Language) -> usize {
    match text {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] if language == Language::Python => {
            quoted_length(text, &text[..3])
        }
        // A text block of Java.
        [b'"', b'"', b'"', b' ' | b'\r' | b'\n', ..] => quoted_length(text, &text[..3]),
        // The quote of a Rust lifetime, such as `'a`, opens no literal.
        [b'\'', b'a'..=b'z' | b'_', next, ..] if language == Language::Rust && *next != b'\'' => 1,
        [b'"' | b'\'', ..] => quoted_length(text, &text[..1]),
        [b'0'..=b'9', ..] => number_length(text),
        _ => match text.split_at(span(text, is_word)) {
            (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', rest @ ..])
                if language == Language::Cpp =>
            {
                let delimiter = rest.split(|&byte| byte == b'(').next().unwrap_or_default();
                end_of(text, 0, &[b")", delimiter, b"\""].concat())
            }
            (word, _) => word.len().max(1),
        },
    }
}

/// The length of the number at the start of `text`. It includes a fraction, the sign of an
/// exponent, and C++'s digit separators, as in `1'000`.
fn number_length(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let mut length = 1;
    loop {
        match text[length - 1..] {
            [_, next, ..] if is_word(next) => {}
            [_, b'.', b'0'..=b'9', ..] => {}
            [_, b'\'', next, ..] if next.is_ascii_hexdigit() => {}
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] if !is_hexadecimal => {}
            _ => return length,
        }
        length += 1;
    }
}

fn span(text: &[u8], is_within: fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| is_within(byte)).count()
}

fn end_of(text: &[u8], from: usize, closing: &[u8]) -> usize {
    let found = text[from..].windows(closing.len()).position(|window| window == closing);
    found.map_or(text.len(), |at| from + at + closing.len())
}

fn quoted_length(text: &[u8], quote: &[u8]) -> usize {
    let mut at = quote.len();
    while let Some(&byte) = text.get(at) {
        if text[at..].starts_with(quote) {
            return at + quote.len();
        }
        // A stray quote must not swallow the rest of the file.
        if byte == b'\n' && quote.len() == 1 {
            break;
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at
}
