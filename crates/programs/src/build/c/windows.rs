//! Translates `__int64`, `%I64d` and `system("pause")`, which are correct at a Windows judge.
//!
//! This edits the preprocessed text, so macros, conditions and local headers need no handling. A
//! flag such as `-D__int64=...` would not do: it breaks a source's own `typedef`, and glibc would
//! still read `%I64d` as an `int` padded to 64 columns.

use super::code::{Edit, OwnCode, Rewrite};
use crate::Language;
use crate::source::tokens::tokens;

const INT64: &[u8] = b"__int64";

pub(super) fn may_be_needed(source: &str) -> bool {
    ["__int64", "I64", "I32", "system"].iter().any(|idiom| source.contains(idiom))
}

/// Commands for the console of Windows. Here each would start a shell, only for it to fail.
const CONSOLE_COMMANDS: &[&str] = &["pause", "cls", "color", "title", "mode", "chcp"];

pub(super) fn drop_pauses(code: &OwnCode) -> Vec<Edit> {
    let mut edits = Vec::new();
    for index in (0..code.len()).filter(|&index| code.at(index) == b"system") {
        let literal = String::from_utf8_lossy(code.at(index + 2)).to_ascii_lowercase();
        let command = literal.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        if [code.at(index + 1), code.at(index + 3)] == [b"(", b")"]
            && literal.starts_with('"')
            && command.is_some_and(|command| CONSOLE_COMMANDS.contains(&command))
        {
            // `system("pause")` becomes the harmless `__builtin_abs(0)`. Remove any `std::` or `::`
            // before it too, but not the single colon of a label.
            let qualifier = match [3, 2, 1].map(|steps| code.before(index, steps)) {
                [b"std", b":", b":"] => 3,
                [_, b":", b":"] => 2,
                _ => 0,
            };
            edits.extend((1..=qualifier).map(|steps| code.replace(index - steps, "")));
            edits.extend([code.replace(index, "__builtin_abs"), code.replace(index + 2, "0")]);
        }
    }
    edits
}

/// A note for the report, if `translate` changes the user's own code.
pub(super) fn rewrites(code: &OwnCode) -> Option<Rewrite> {
    let own = code.own_text();
    // Either language will do: it affects how `translate` spells a cast, not whether it edits one.
    (translate(own.as_bytes(), Language::C) != own.as_bytes())
        .then(|| Rewrite { habit: "`__int64` or `%I64d`".to_owned(), is_from_windows: true })
}

pub(super) fn translate(text: &[u8], language: Language) -> Vec<u8> {
    let tokens: Vec<_> = tokens(text).collect();
    let token = |index: usize| tokens.get(index).map_or(&[][..], |&(_, token)| token);
    let is_sign = |token: &[u8]| matches!(token, b"signed" | b"unsigned");
    let mut translated = Vec::with_capacity(text.len());
    let (mut copied, mut declared, mut format) = (0, false, Format::Text);
    for (index, &(start, current)) in tokens.iter().enumerate() {
        let (before, after) = (token(index.wrapping_sub(1)), token(index + 1));
        if !current.ends_with(b"\"") {
            // Adjacent literals are one format, as in `"%" PRId64`; anything else ends it.
            format = Format::Text;
            if current != INT64 {
                continue;
            }
        }
        translated.extend_from_slice(&text[copied..start]);
        copied = start + current.len();
        if current != INT64 {
            translate_literal(current, &mut format, &mut translated);
            continue;
        }
        // The source may define the name itself, with `typedef long long __int64;` or
        // `using __int64 = long long;`.
        declared |= before == b"using"
            || matches!(before, b"long" | b"int")
            || after == b";" && before != b"=" && !is_sign(before);
        translated.extend_from_slice(if is_sign(before) || is_sign(after) {
            b"long long"
        } else if declared {
            INT64
        } else if after == b"(" && language == Language::Cpp {
            // A cast such as `__int64(x)` needs a type of one word.
            b"decltype(0LL)"
        } else {
            b"long long"
        });
    }
    translated.extend_from_slice(&text[copied..]);
    translated
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    /// After a `%` and any flags, width and precision.
    Conversion,
}

fn translate_literal(mut rest: &[u8], format: &mut Format, translated: &mut Vec<u8>) {
    while let [byte, tail @ ..] = rest {
        if let (Format::Conversion, Some((size, tail))) = (*format, size_prefix(rest)) {
            translated.extend_from_slice(size);
            (*format, rest) = (Format::Text, tail);
            continue;
        }
        *format = match (*format, byte) {
            (Format::Text, b'%') => Format::Conversion,
            (_, b'0'..=b'9' | b'-' | b'+' | b' ' | b'#' | b'.' | b'*' | b'"') => *format,
            _ => Format::Text,
        };
        translated.push(*byte);
        rest = tail;
    }
}

/// If `text` starts with `I64` or `I32`, returns the standard length modifier and the rest of
/// `text`.
fn size_prefix(text: &[u8]) -> Option<(&'static [u8], &[u8])> {
    match text.split_at_checked(3)? {
        (b"I64", tail) => Some((b"ll", tail)),
        (b"I32", tail) => Some((b"", tail)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Language, translate};

    #[track_caller]
    fn check(source: &str, expected: &str) {
        assert_eq!(String::from_utf8_lossy(&translate(source.as_bytes(), Language::Cpp)), expected);
    }

    #[test]
    fn formats() {
        check(r#"f("%I64d %-20I64u %*I64x %I32d")"#, r#"f("%lld %-20llu %*llx %d")"#);
        check(r#"f("%" "I64d", "%I64" "d", "%%%I64d")"#, r#"f("%" "lld", "%ll" "d", "%%%lld")"#);
        check(r#"f('"', 1'000, R"(")", "%I64d")"#, r#"f('"', 1'000, R"(")", "%lld")"#);
    }

    #[test]
    fn lookalikes_stay() {
        for text in [r#"f("%%I64d", "I64d", "%", "I64d", "__int64", n %I64d)"#, "__int64_t x;"] {
            check(text, text);
        }
    }

    #[test]
    fn types() {
        check("typedef unsigned __int64 U;", "typedef unsigned long long U;");
        check("using L = __int64; __int64 x;", "using L = long long; long long x;");
        check("x = __int64(y);", "x = decltype(0LL)(y);");
    }

    #[test]
    fn a_declaration_in_the_source_stands() {
        for own in ["typedef long long __int64;", "typedef L __int64;", "using __int64 = L;"] {
            check(
                &format!("{own} __int64 x; unsigned __int64 y;"),
                &format!("{own} __int64 x; unsigned long long y;"),
            );
        }
    }
}
