//! When two outputs count as the same.

use crate::note::Note;
use crate::statement::Statement;

/// If an output starts with an unknown word of up to this many bytes, such as `Alice` for `First`,
/// the report notes that it is not a word of this judge.
const LONGEST_WORD: usize = 30;

/// How outputs are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Comparison {
    /// The same words, however they are spaced. Letter case counts, unless the statement says not.
    #[default]
    Tokens,
    /// The same words, in any letter case.
    IgnoreCase,
    /// The same bytes.
    Strict,
}

impl Comparison {
    /// Whether `got` passes for `expected`.
    pub fn accepts(self, expected: &str, got: &str) -> bool {
        expected == got || (self != Self::Strict && self.first_difference(expected, got).is_none())
    }

    /// The index of the first token that differs or is missing on one side.
    pub(crate) fn first_difference(self, expected: &str, got: &str) -> Option<usize> {
        let (mut expected, mut got) =
            (expected.split_ascii_whitespace(), got.split_ascii_whitespace());
        let pairs = std::iter::from_fn(|| Some((expected.next(), got.next())));
        pairs.take_while(|pair| *pair != (None, None)).position(|pair| match pair {
            (Some(expected), Some(got)) => !self.same_token(expected, got),
            _ => true,
        })
    }

    fn same_token(self, expected: &str, got: &str) -> bool {
        expected == got
            || (self == Self::IgnoreCase && expected.to_lowercase() == got.to_lowercase())
    }

    /// This comparison, but ignoring letter case if the judge of `statement` does.
    pub fn under(self, statement: &Statement) -> Self {
        match (self, statement.ignores_case()) {
            (Self::Tokens, Some(true)) => Self::IgnoreCase,
            _ => self,
        }
    }

    /// Whether it refuses some output that `other` accepts.
    pub(crate) fn is_stricter_than(self, other: Self) -> bool {
        self != other && (self == Self::Strict || other == Self::IgnoreCase)
    }

    /// This comparison, but ignoring spacing.
    pub(crate) fn of_words(self) -> Self {
        if self == Self::Strict { Self::Tokens } else { self }
    }

    /// Whether neither the user nor the statement has said if letter case counts.
    pub(crate) fn leaves_case_open(self, statement: &Statement) -> bool {
        self == Self::Tokens && statement.ignores_case().is_none()
    }

    /// A note for the report if `got` is wrong only in spacing, letter case or a byte-order mark,
    /// or if it starts with a word that is not among the judge's `words`.
    pub(crate) fn hint(self, words: &[String], expected: &str, got: &str) -> Option<Note> {
        if self.accepts(expected, got) {
            return None;
        }
        if Self::Tokens.accepts(expected, got) {
            return Some(Note::OnlySpacingDiffers);
        }
        if got.strip_prefix('\u{feff}').is_some_and(|rest| self.accepts(expected, rest)) {
            return Some(Note::OnlyByteOrderMarkDiffers);
        }
        if Self::IgnoreCase.accepts(expected, got) {
            return Some(Note::OnlyLetterCaseDiffers);
        }
        let first = got.split_ascii_whitespace().next()?;
        let is_word = first.len() <= LONGEST_WORD
            && first
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter.is_ascii_punctuation());
        let mut known = words.iter().flat_map(|word| word.split_whitespace());
        let is_foreign = !words.is_empty() && !known.any(|known| known.eq_ignore_ascii_case(first));
        (is_word && is_foreign)
            .then(|| Note::ForeignWord { word: first.to_owned(), known: words.to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;
    use super::Note;

    #[test]
    fn spacing_counts_only_when_strict() {
        assert!(Tokens.accepts("a b\nc\n", "a  b \r\nc"));
        assert!(!Strict.accepts("a\n", "a"));
        assert!(Strict.accepts("a\n", "a\n"));
    }

    #[test]
    fn a_missing_or_extra_token_is_wrong() {
        assert_eq!(Tokens.first_difference("a b", "a"), Some(1));
        assert_eq!(Tokens.first_difference("a", "a a"), Some(1));
        assert!(!Tokens.accepts("a\n", ""));
    }

    #[test]
    fn letter_case_counts_unless_it_is_ignored() {
        assert!(!Tokens.accepts("YES", "Yes"));
        assert!(IgnoreCase.accepts("Alice", "ALICE"));
    }

    #[test]
    fn a_hint_names_what_is_wrong_in_form() {
        let hint = |got| Tokens.hint(&["Ervin".into(), "Joker".into()], "Ervin\n", got);
        assert_eq!(hint("ERVIN"), Some(Note::OnlyLetterCaseDiffers));
        assert!(matches!(hint("Adrien"), Some(Note::ForeignWord { word, .. }) if word == "Adrien"));
        assert_eq!(hint("\u{feff}Ervin"), Some(Note::OnlyByteOrderMarkDiffers));
        assert_eq!([hint("Joker"), hint("")], [None, None]);
    }
}
