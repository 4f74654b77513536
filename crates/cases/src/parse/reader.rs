//! The tokens and lines of an input.

use std::fmt;

use crate::domain::Domain;
use crate::{Expr, Field, Flaw, InputError, Int, Tests};

/// The most memory that the parsed rows may take. They are far larger than their text: 64 MiB of
/// one-digit rows would take 3 GiB.
const MAX_MIB_HELD: usize = 640;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    starts_line: bool,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown: String = self.text.chars().take(40).flat_map(char::escape_debug).collect();
        write!(f, "`{shown}{}`", if self.text.chars().nth(40).is_some() { "..." } else { "" })
    }
}

/// White space, the invisible characters that come with pasted text, and the DOS end-of-file mark.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{1a}')
}

/// What a blank line between two cases is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlankLines {
    MeanNothing,
    /// A case starts with a word that may be empty, so a blank line can be the start of a case.
    OpenCases,
    /// Every field is a word that may be empty, so blank lines at the end are cases too. `lines` is
    /// the number of lines in the input.
    AreCases {
        lines: usize,
    },
}

#[derive(Clone)]
pub(super) struct InputReader<'a> {
    rest: &'a str,
    pub(super) next: Option<Token<'a>>,
    /// The line of the last token read.
    pub(super) line: usize,
    /// The first token of the declared line being read. A declared line is a line of the format,
    /// which the text may wrap or join to another.
    opening: Option<Token<'a>>,
    /// The line of text on which the next declared line is expected. An empty word is recognised by
    /// there being no token on it.
    expected_line: usize,
    /// Whether the declared line being read has a field that may hold no token.
    pub(super) may_be_blank: bool,
    /// The full error, with its line number. The code that reads a field can only return a
    /// [`Flaw`], which has none, so [`Self::explain`] reports this error in its place.
    error: Option<InputError>,
    /// An estimate of the memory taken by the lines, integer fields and words parsed so far.
    bytes_held: usize,
}

impl<'a> InputReader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut reader = Self {
            rest: text,
            next: None,
            line: 1,
            opening: None,
            expected_line: 1,
            may_be_blank: false,
            error: None,
            bytes_held: 0,
        };
        reader.next = reader.scan().map(|token| Token { starts_line: true, ..token });
        reader
    }

    #[inline]
    fn scan(&mut self) -> Option<Token<'a>> {
        // Most tokens are ASCII between single spaces or line breaks, and need no decoding.
        if let [gap @ (b' ' | b'\n'), after @ ..] = self.rest.as_bytes()
            && let Some(length @ 1..) = after.iter().position(|byte| !byte.is_ascii_graphic())
            && matches!(after[length], b' ' | b'\n')
        {
            let text;
            (text, self.rest) = self.rest[1..].split_at(length);
            let starts_line = *gap == b'\n';
            return Some(Token { text, line: self.line + usize::from(starts_line), starts_line });
        }
        self.scan_any()
    }

    fn scan_any(&mut self) -> Option<Token<'a>> {
        let trimmed = self.rest.trim_start_matches(is_blank);
        let gap = &self.rest[..self.rest.len() - trimmed.len()];
        let breaks = gap.bytes().filter(|&byte| byte == b'\n').count();
        let text;
        (text, self.rest) = trimmed.split_at(trimmed.find(is_blank).unwrap_or(trimmed.len()));
        (!text.is_empty()).then_some(Token {
            text,
            line: self.line + breaks,
            starts_line: breaks > 0,
        })
    }

    #[inline]
    fn take(&mut self) -> Option<Token<'a>> {
        let token = self.next?;
        self.line = token.line;
        self.next = self.scan();
        self.opening.get_or_insert(token);
        Some(token)
    }

    /// Adds `bytes` to the memory used so far, and fails if that passes the limit.
    #[inline]
    pub(super) fn hold(&mut self, field: &Field, bytes: usize) -> Result<(), Flaw> {
        self.bytes_held += bytes;
        if self.bytes_held <= MAX_MIB_HELD << 20 {
            return Ok(());
        }
        let problem =
            format!("the lines up to here fill the limit of {MAX_MIB_HELD} MiB of memory");
        Err(self.fail(field, self.line, problem))
    }

    pub(super) fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// A value that changes whenever a token or a blank line is read. The parser compares it before
    /// and after a case, to detect a case that consumed no text.
    pub(super) fn progress(&self) -> (usize, usize) {
        (self.rest.len() + usize::from(self.next.is_some()), self.expected_line)
    }

    /// Whether no token is left on the line of text where the next value is due.
    pub(super) fn is_at_line_end(&self) -> bool {
        let line = if self.opening.is_some() { self.line } else { self.expected_line };
        self.next.is_none_or(|token| token.line > line)
    }

    #[inline]
    pub(super) fn finish_line(&mut self, last: &Field) -> Result<(), Flaw> {
        let may_be_blank = std::mem::take(&mut self.may_be_blank);
        if self.opening.is_some() {
            self.expected_line = self.line + 1;
        } else if may_be_blank && self.is_at_line_end() {
            self.expected_line += 1;
        }
        match (self.opening.take(), self.next) {
            (Some(opening), Some(next)) if opening.line < self.line && !next.starts_line => {
                let problem = format!(
                    "too few or too many values: those up to {} run on to line {} and leave {next} over",
                    last.name, self.line
                );
                Err(self.fail(last, opening.line, problem))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn fail(&mut self, field: &Field, line: usize, message: String) -> Flaw {
        self.error = Some(InputError::at(line, message));
        Flaw::new(field, "")
    }

    pub(super) fn explain(&mut self, flaw: &Flaw) -> InputError {
        self.error.take().unwrap_or_else(|| InputError::at(self.line, flaw.to_string()))
    }

    #[inline]
    pub(super) fn expect(
        &mut self,
        field: &Field,
        place: &dyn Fn() -> String,
    ) -> Result<Token<'a>, Flaw> {
        let token = self.take();
        let stray = self.opening.filter(|opening| !opening.starts_line);
        match token {
            Some(token) if !(token.starts_line && stray.is_some()) => Ok(token),
            _ => Err(self.miscount(field, token.and(stray), place)),
        }
    }

    /// The error for a wrong number of values. Without `stray`, the input ended too early. With it,
    /// a line of the format began at that token, in mid-line, and ran on to the next line of text.
    #[cold]
    fn miscount(
        &mut self,
        field: &Field,
        stray: Option<Token>,
        place: &dyn Fn() -> String,
    ) -> Flaw {
        let place = place();
        let problem = match stray {
            Some(stray) => {
                format!("too many or too few values: {stray} is left over, or {place} is missing")
            }
            None => format!("too few values: the input ends where {place} is expected"),
        };
        self.fail(field, stray.map_or(self.line, |stray| stray.line), problem)
    }

    #[inline(always)]
    pub(super) fn number(
        &mut self,
        field: &Field,
        domain: Domain,
        place: &dyn Fn() -> String,
    ) -> Result<Int, Flaw> {
        let token = self.expect(field, place)?;
        // Parsing and dividing 128-bit numbers is slow, and seldom needed.
        match token.text.parse::<i64>().map(Int::from) {
            Ok(x) if domain.step == 1 && (domain.lo..=domain.hi).contains(&x) => Ok(x),
            _ => self.any_number(token, field, domain, place),
        }
    }

    fn any_number(
        &mut self,
        token: Token,
        field: &Field,
        domain: Domain,
        place: &dyn Fn() -> String,
    ) -> Result<Int, Flaw> {
        let digits = token.text.strip_prefix(['-', '+']).unwrap_or(token.text);
        let problem = match token.text.parse() {
            Ok(x) if domain.contains(x) => return Ok(x),
            Ok(x) => format!("{} = {x} is out of range: {}", place(), constraint(field, domain)),
            Err(_) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("{} = {token} is out of range: {}", place(), constraint(field, domain))
            }
            Err(_) => {
                format!(
                    "{} must be an integer ({}), not {token}",
                    place(),
                    constraint(field, domain)
                )
            }
        };
        Err(self.fail(field, token.line, problem))
    }

    pub(super) fn count(&mut self, max: usize) -> Result<usize, InputError> {
        let field = Field::int("T", 1, max as Int);
        let domain = Domain { lo: 1, hi: max as Int, step: 1 };
        let count = self.number(&field, domain, &|| "the number of cases T".to_owned());
        (self.opening, self.expected_line) = (None, self.line + 1);
        count.map(|count| count as usize).map_err(|flaw| self.explain(&flaw))
    }

    pub(super) fn has_another_case(
        &mut self,
        tests: &Tests,
        read: usize,
        blanks: BlankLines,
    ) -> Result<bool, InputError> {
        let more = match tests {
            Tests::Until { line, .. } if self.next.is_none() && read > 0 => {
                let problem =
                    format!("too few values: the input ends without its closing line `{line}`");
                return Err(InputError::at(self.line, problem));
            }
            Tests::Until { line, .. } => {
                (blanks != BlankLines::MeanNothing && self.is_at_line_end())
                    || !self.take_closing_line(line)
            }
            Tests::Single | Tests::Count { .. } | Tests::Eof { .. } => {
                self.next.is_some()
                    || read == 0
                    || matches!(blanks, BlankLines::AreCases { lines } if self.expected_line <= lines)
            }
        };
        match self.next {
            _ if !more && read == 0 => {
                Err(InputError::at(self.line, "an input holds at least one case"))
            }
            next if more && read == tests.max() => {
                let line = next.map_or(self.expected_line, |next| next.line);
                Err(InputError::at(line, format!("too many cases: the limit is {read}")))
            }
            _ => Ok(more),
        }
    }

    fn take_closing_line(&mut self, line: &str) -> bool {
        let mut ahead = self.clone();
        let closes =
            line.split_whitespace().all(|word| ahead.take().is_some_and(|t| t.text == word))
                && ahead.next.is_none_or(|token| token.starts_line)
                && ahead.opening.is_some_and(|token| token.line == ahead.line);
        if closes {
            *self = ahead;
        }
        closes
    }
}

/// The constraint on a number, for an error message, as in `1 <= k <= n, which is 2`.
fn constraint(field: &Field, domain: Domain) -> String {
    let Some([lo, hi, _]) = field.bounds() else {
        return format!("vertices run from 1 to {}", domain.hi);
    };
    let range = format!("{lo} <= {} <= {hi}", field.name);
    let varies = |bound: &Expr| bound.constant().is_none();
    let here = match (varies(lo), varies(hi)) {
        (false, false) => String::new(),
        (false, true) if domain.step == 1 => format!(", which is {}", domain.hi),
        _ => format!(", here {} to {}", domain.lo, domain.hi),
    };
    let step =
        if domain.step > 1 { format!(", in steps of {}", domain.step) } else { String::new() };
    range + &here + &step
}
