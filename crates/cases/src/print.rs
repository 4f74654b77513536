//! Writing cases as the judge would.

use std::fmt::{self, Display};

use crate::{Case, Edge, Format, Int, Tests, Value};

impl Format {
    /// A whole input that holds `cases`.
    pub fn print(&self, cases: &[Case]) -> String {
        let mut page = Page::default();
        if let Tests::Count { .. } = self.tests {
            page.number(cases.len() as Int);
            page.end_line();
        }
        cases.iter().for_each(|case| page.case(self, case));
        if let Tests::Until { line, .. } = &self.tests {
            page.token(line.trim());
            page.end_line();
        }
        page.text
    }

    /// One case on one line, with ` / ` for each line break.
    pub fn inline(&self, case: &Case) -> String {
        let mut page = Page::default();
        page.case(self, case);
        page.into_line()
    }

    pub(crate) fn reads_as_closing_line(&self, case: &Case) -> bool {
        let Tests::Until { line, .. } = &self.tests else { return false };
        let mut page = Page::default();
        page.case(self, case);
        page.text.lines().next().unwrap_or("").split_whitespace().eq(line.split_whitespace())
    }
}

/// The value as it stands in an input, with ` / ` for each line break.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut page = Page::default();
        page.value(self, false);
        f.write_str(&page.into_line())
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// Whether the line has a token.
    mid_line: bool,
    /// Whether a field has been printed on this line, even an empty word or list.
    line_begun: bool,
}

impl Page {
    fn into_line(self) -> String {
        self.text.trim_end().replace('\n', " / ")
    }

    fn token(&mut self, token: &str) {
        if self.mid_line {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.mid_line = true;
    }

    fn number(&mut self, number: Int) {
        let mut digits = itoa::Buffer::new();
        match i64::try_from(number) {
            Ok(narrow) => self.token(digits.format(narrow)),
            Err(_) => self.token(digits.format(number)),
        }
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        (self.mid_line, self.line_begun) = (false, false);
    }

    fn case(&mut self, format: &Format, case: &Case) {
        for (value, field) in case.values.iter().zip(&format.fields) {
            self.value(value, field.ends_line);
        }
    }

    fn value(&mut self, value: &Value, ends_line: bool) {
        match value {
            Value::Int(x) => self.number(*x),
            Value::Ints(list) => list.iter().for_each(|&x| self.number(x)),
            Value::Str(word) if word.is_empty() => {}
            Value::Str(word) => self.token(word),
            Value::Rows(rows) => {
                return self.lines(rows, |page, row| {
                    (1..).zip(row).for_each(|(nth, value)| page.value(value, nth == row.len()));
                });
            }
            Value::Graph { edges, .. } => {
                return self.lines(edges, |page, Edge { u, v, weight }| {
                    page.edge(*u, *v, weight.as_deref())
                });
            }
        }
        self.line_begun = true;
        if ends_line {
            self.end_line();
        }
    }

    /// Prints items that each end their own line.
    fn lines<T>(&mut self, items: &[T], print: impl Fn(&mut Self, &T)) {
        if self.line_begun {
            self.end_line();
        }
        items.iter().for_each(|item| print(self, item));
    }

    fn edge(&mut self, u: usize, v: usize, weight: Option<&Value>) {
        self.number(u as Int);
        self.number(v as Int);
        if let Some(weight) = weight {
            self.value(weight, false);
        }
        self.end_line();
    }
}
