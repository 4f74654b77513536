//! Reading and validating a judge's input.
//!
//! Line breaks are read leniently: a declared line may be wrapped over several lines of text, and
//! several declared lines may share one. But a declared line may not both start in the middle of a
//! line of text and continue on the next, or both continue on a later line and end in the middle of
//! it. Either is reported as an error, since it suggests that a value is missing or extra.
//!
//! Blank lines are ignored, except where they stand for an empty word.

mod fields;
mod reader;

use self::reader::{BlankLines, InputReader};
use crate::caps::{Cap, CapMeasure};
use crate::{Case, Field, Format, InputError, Int, Kind, Tests};

impl Format {
    /// The cases of a whole input.
    pub fn parse(&self, text: &str) -> Result<Vec<Case>, InputError> {
        Ok(self.parse_located(text)?.into_iter().map(|(_, case)| case).collect())
    }

    /// The cases of a whole input, each with the line on which it starts.
    pub fn parse_located(&self, text: &str) -> Result<Vec<(usize, Case)>, InputError> {
        let mut reader = InputReader::new(text);
        let count = match self.tests {
            Tests::Single => Some(1),
            Tests::Count { max } => Some(reader.count(max)?),
            Tests::Eof { .. } | Tests::Until { .. } => None,
        };
        let blanks = self.blank_lines(text);
        let mut cases = Vec::new();
        let mut sums = vec![0; self.sum_caps.len()];
        while match count {
            Some(count) => cases.len() < count,
            None => reader.has_another_case(&self.tests, cases.len(), blanks)?,
        } {
            let line = reader.next.map_or(reader.line, |token| token.line);
            let before = reader.progress();
            let case = self.walk(&mut reader).map_err(|flaw| {
                let place = count.filter(|&count| count > 1);
                let place = place.map(|count| format!(" (case {} of {count})", cases.len() + 1));
                let mut error = reader.explain(&flaw);
                error.message.extend(place);
                error
            })?;
            if count.is_none() && before == reader.progress() {
                return Err(InputError::at(line, "a case of this format holds no values"));
            }
            for (cap, sum) in self.sum_caps.iter().zip(&mut sums) {
                *sum = cap.amount(&case).saturating_add(*sum);
                if !self.may_fall(cap) {
                    self.check_sum(cap, *sum, line)?;
                }
            }
            cases.push((line, case));
        }
        for (cap, &sum) in self.sum_caps.iter().zip(&sums) {
            self.check_sum(cap, sum, reader.line)?;
        }
        match reader.next {
            None => Ok(cases),
            Some(extra) => {
                let last = self.fields.last().map_or("", |field| field.name());
                let end = match &self.tests {
                    Tests::Until { line, .. } => format!("the closing line `{line}`"),
                    Tests::Count { .. } => format!("{last} of case {0}, as T = {0}", cases.len()),
                    Tests::Single | Tests::Eof { .. } => last.to_owned(),
                };
                let problem =
                    format!("too many values: the input ends with {end}, but {extra} follows");
                Err(InputError::at(extra.line, problem))
            }
        }
    }

    fn check_sum(&self, cap: &Cap, sum: Int, line: usize) -> Result<(), InputError> {
        let (name, limit) = (&self.fields[cap.field].name, cap.limit);
        if sum <= limit {
            return Ok(());
        }
        let what = match cap.measure {
            CapMeasure::Declared | CapMeasure::Vertices => "sum",
            CapMeasure::Values => "total size",
        };
        Err(InputError::at(
            line,
            format!("the {what} of {name} reaches {sum}; the limit is {limit}"),
        ))
    }

    fn blank_lines(&self, text: &str) -> BlankLines {
        let may_be_empty = |field: &Field| {
            matches!(field.kind, Kind::Str { .. }) && self.spans[field.slot].lo <= 0
        };
        if self.fields.iter().all(may_be_empty) {
            BlankLines::AreCases { lines: text.bytes().filter(|&byte| byte == b'\n').count() }
        } else if may_be_empty(&self.fields[0]) {
            BlankLines::OpenCases
        } else {
            BlankLines::MeanNothing
        }
    }
}
