//! Formats numbers, inputs and programs' outputs for a report.

use boyi_cases::{Int, Reach};

/// The most characters of an input that a note shows.
const NOTE_WIDTH: usize = 200;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Says how near each field came to its upper limit, as in `n = 3 of 200,000; the limits of a, k`.
pub(crate) fn reached(reach: &[Reach]) -> String {
    let number = |x: Int| u64::try_from(x).map_or_else(|_| x.to_string(), grouped);
    let (full, short): (Vec<_>, Vec<_>) =
        reach.iter().partition(|field| field.reached >= field.limit);
    let short = short
        .iter()
        .map(|it| format!("{} = {} of {}", it.name, number(it.reached), number(it.limit)));
    let names = Vec::from_iter(full.iter().map(|field| field.name.as_str())).join(", ");
    let full = (!full.is_empty())
        .then(|| format!("the limit{} of {names}", if full.len() > 1 { "s" } else { "" }));
    Vec::from_iter(short.chain(full)).join("; ")
}

/// `3, 7-9` for the ascending numbers 3, 7, 8 and 9.
pub(crate) fn ranges(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|earlier, later| earlier + 1 == *later).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(", ")
}

/// The first `most` characters of `text`, and `...` if there are more.
pub fn cut(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// An input on one line, with ` / ` for each line break, and cut short if it is long.
pub(crate) fn one_line(input: &str) -> String {
    cut(&input.trim_end().replace('\n', " / "), NOTE_WIDTH)
}

/// `line` with an escape for each character that a terminal would hide or obey.
pub(crate) fn printable(line: &str) -> String {
    let mut shown = String::new();
    for letter in line.chars() {
        match letter {
            '\t' | ' '..='~' => shown.push(letter),
            _ => shown.extend(letter.escape_debug()),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_seen_is_escaped() {
        assert_eq!(printable("\u{feff}Yes\u{a0}\u{1b}\r"), "\\u{feff}Yes\\u{a0}\\u{1b}\\r");
        assert_eq!(printable("先手 'é' \"a\\b\"\t"), "先手 'é' \"a\\b\"\t");
    }

    #[test]
    fn neighbouring_lines_are_joined() {
        assert_eq!(ranges(&[3, 7, 8, 9, 11]), "3, 7-9, 11");
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!([cut("博弈论", 2), cut("博弈", 2)], ["博弈...", "博弈"]);
    }
}
