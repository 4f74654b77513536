//! Reading and validating a judge's input.
//!
//! A declared line may be wrapped over several lines, or several joined into one. A line of text that
//! ends halfway through a declared line that it did not start is refused: a value is missing or extra.

use std::fmt;

use crate::domain::Domain;
use crate::pack::amount;
use crate::tree::Components;
use crate::walk::{Filler, List, Word};
use crate::{Case, Expr, Field, Flaw, Format, Int, Kind, MAX_INPUT_BYTES, Tests};

/// Why an input is not legal: the line, the field and the constraint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    line: Option<usize>,
    message: String,
}

impl InputError {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(crate) fn general(message: &str) -> Self {
        Self { line: None, message: message.to_owned() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl Format {
    /// The cases of a whole input.
    pub fn parse(&self, text: &str) -> Result<Vec<Case>, InputError> {
        Ok(self.parse_located(text)?.into_iter().map(|(_, case)| case).collect())
    }

    /// The cases of a whole input, each with the line on which it starts.
    pub fn parse_located(&self, text: &str) -> Result<Vec<(usize, Case)>, InputError> {
        let mut reader = Reader::new(text);
        let count = match self.tests {
            Tests::Single => Some(1),
            Tests::Count { max } => Some(reader.count(max)?),
            Tests::Eof { .. } | Tests::Until { .. } => None,
        };
        let mut cases = Vec::new();
        let mut sums = vec![0; self.sum_caps.len()];
        while match count {
            Some(count) => cases.len() < count,
            None => reader.has_another_case(&self.tests, cases.len())?,
        } {
            let line = reader.next.map_or(reader.line, |token| token.line);
            let before = reader.rest.len() + usize::from(reader.next.is_some());
            let case = self.walk(&mut reader).map_err(|flaw| {
                let place = count.filter(|&count| count > 1);
                let place = place.map(|count| format!(" (case {} of {count})", cases.len() + 1));
                let InputError { line, message } = reader.explain(&flaw);
                InputError { line, message: message + &place.unwrap_or_default() }
            })?;
            if count.is_none() && before == reader.rest.len() + usize::from(reader.next.is_some()) {
                return Err(InputError::at(line, "a case of this format holds no values"));
            }
            for (&(index, cap), sum) in self.sum_caps.iter().zip(&mut sums) {
                *sum += amount(&case, index);
                if *sum > cap {
                    let name = &self.fields[index].name;
                    let problem = format!("the sum of {name} reaches {sum}; the limit is {cap}");
                    return Err(InputError::at(line, problem));
                }
            }
            cases.push((line, case));
        }
        match reader.next {
            None => Ok(cases),
            Some(extra) => {
                let last = self.fields.last().map_or("", |field| field.name());
                let end = match &self.tests {
                    Tests::Until { line, .. } => format!("the closing line `{line}`"),
                    Tests::Count { .. } => format!("{last} of case {0}, as T = {0}", cases.len()),
                    _ => last.to_owned(),
                };
                let problem =
                    format!("too many values: the input ends with {end}, but {extra} follows");
                Err(InputError::at(extra.line, problem))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    line: usize,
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

#[derive(Clone)]
struct Reader<'a> {
    rest: &'a str,
    next: Option<Token<'a>>,
    /// The line of the last token read.
    line: usize,
    /// The first token of the declared line being read.
    opening: Option<Token<'a>>,
    /// An error that says more than the [`Flaw`] that carried it out of the walk.
    error: Option<InputError>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Self { rest: text, next: None, line: 1, opening: None, error: None };
        reader.next = reader.scan().map(|token| Token { starts_line: true, ..token });
        reader
    }

    fn scan(&mut self) -> Option<Token<'a>> {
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

    fn take(&mut self) -> Option<Token<'a>> {
        let token = self.next?;
        self.line = token.line;
        self.next = self.scan();
        self.opening.get_or_insert(token);
        Some(token)
    }

    fn fail(&mut self, field: &Field, line: usize, message: String) -> Flaw {
        self.error = Some(InputError::at(line, message));
        Flaw::new(field, "")
    }

    fn explain(&mut self, flaw: &Flaw) -> InputError {
        self.error.take().unwrap_or_else(|| InputError::at(self.line, flaw.to_string()))
    }

    fn expect(&mut self, field: &Field, place: &dyn Fn() -> String) -> Result<Token<'a>, Flaw> {
        let Some(token) = self.take() else {
            let problem = format!("too few values: the input ends where {} is expected", place());
            return Err(self.fail(field, self.line, problem));
        };
        match self.opening {
            Some(opening) if !opening.starts_line && token.starts_line => {
                let problem = format!(
                    "too many or too few values: {opening} is left over, or {} is missing",
                    place()
                );
                Err(self.fail(field, opening.line, problem))
            }
            _ => Ok(token),
        }
    }

    fn number(
        &mut self,
        field: &Field,
        domain: Domain,
        place: &dyn Fn() -> String,
    ) -> Result<Int, Flaw> {
        let token = self.expect(field, place)?;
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

    fn count(&mut self, max: usize) -> Result<usize, InputError> {
        let field = Field::int("T", 1, max as Int);
        let domain = Domain { lo: 1, hi: max as Int, step: 1 };
        let count = self.number(&field, domain, &|| "the number of cases T".to_owned());
        self.opening = None;
        count.map(|count| count as usize).map_err(|flaw| self.explain(&flaw))
    }

    fn has_another_case(&mut self, tests: &Tests, read: usize) -> Result<bool, InputError> {
        let more = match tests {
            Tests::Until { line, .. } if self.next.is_none() && read > 0 => {
                let problem =
                    format!("too few values: the input ends without its closing line `{line}`");
                return Err(InputError::at(self.line, problem));
            }
            Tests::Until { line, .. } => !self.take_closing_line(line),
            _ => self.next.is_some() || read == 0,
        };
        match self.next {
            _ if !more && read == 0 => {
                Err(InputError::at(self.line, "an input holds at least one case"))
            }
            Some(next) if more && read == tests.max() => {
                Err(InputError::at(next.line, format!("too many cases: the limit is {read}")))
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

/// The limits of a number as declared, and what they come to here.
fn constraint(field: &Field, domain: Domain) -> String {
    let (Kind::Int { lo, hi, .. } | Kind::Ints { lo, hi, .. }) = &field.kind else {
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

impl Filler for Reader<'_> {
    const MAX_VALUES: usize = MAX_INPUT_BYTES;

    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        self.number(field, domain, &|| field.name.clone())
    }

    fn list(&mut self, list: &List) -> Result<Vec<Int>, Flaw> {
        let name = &list.field.name;
        let element = |index| {
            let place = || format!("{name}[{}] of {}", index + 1, list.len);
            self.number(list.field, list.domain(index)?, &place)
        };
        (0..list.len).map(element).collect()
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let Domain { lo, hi, .. } = word.lengths;
        if hi == 0 || (lo == 0 && self.next.is_none()) {
            return Ok(String::new());
        }
        let token = self.expect(word.field, &|| word.field.name.clone())?;
        let stray =
            (1..).zip(token.text.chars()).find(|(_, letter)| !word.alphabet.contains(letter));
        let len = token.text.chars().count();
        let problem = match stray {
            Some((nth, letter)) => {
                let alphabet: String = word.alphabet.iter().collect();
                format!("letter {nth} is {letter:?}, but must be one of `{alphabet}`")
            }
            None if word.lengths.contains(len as Int) => return Ok(token.text.to_owned()),
            None if lo == hi => format!("the length is {len}, but must be {lo}"),
            None => format!("the length is {len}, but must be {lo} to {hi}"),
        };
        Err(Flaw::new(word.field, problem))
    }

    fn tree(&mut self, field: &Field, vertices: usize) -> Result<Vec<(usize, usize)>, Flaw> {
        let domain = Domain { lo: 1, hi: vertices as Int, step: 1 };
        let mut components = Components::new(vertices);
        let mut edges = Vec::new();
        for nth in 1..vertices {
            let place = || format!("a vertex of edge {nth} of {}", field.name);
            let u = self.number(field, domain, &place)? as usize;
            let v = self.number(field, domain, &place)? as usize;
            if !components.join(u, v) {
                return Err(Flaw::new(field, format!("the edge {u} {v} closes a cycle in a tree")));
            }
            self.end_line(field)?;
            edges.push((u, v));
        }
        Ok(edges)
    }

    fn end_line(&mut self, last: &Field) -> Result<(), Flaw> {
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
}
