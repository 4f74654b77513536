//! Splits C and its kin just finely enough to tell words from literals and comments.

use std::iter;

/// Each token with its offset: a word, a number, a quoted literal, or one other byte.
pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = token_length(rest).min(rest.len());
        next += length;
        Some((start, &rest[..length]))
    })
    .filter(|(_, token)| {
        !(token[0].is_ascii_whitespace() || token.starts_with(b"//") || token.starts_with(b"/*"))
    })
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn token_length(text: &[u8]) -> usize {
    let span = |within: fn(u8) -> bool| text.iter().take_while(|&&byte| within(byte)).count();
    match text {
        [b'/', b'/', ..] => span(|byte| byte != b'\n' && byte != b'\r'),
        [b'/', b'*', ..] => end_of(text, 2, b"*/"),
        // A Java text block.
        [b'"', b'"', b'"', b' ' | b'\r' | b'\n', ..] => quoted_length(text, b"\"\"\""),
        [b'"' | b'\'', ..] => quoted_length(text, &text[..1]),
        // C++ separates digits with apostrophes.
        [b'0'..=b'9', ..] => span(|byte| is_word(byte) || byte == b'\''),
        _ => match text.split_at(span(is_word)) {
            (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', rest @ ..]) => {
                let delimiter = rest.split(|&byte| byte == b'(').next().unwrap_or_default();
                end_of(text, 0, &[b")", delimiter, b"\""].concat())
            }
            (word, _) => word.len().max(1),
        },
    }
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
