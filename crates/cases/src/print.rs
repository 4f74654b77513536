//! Writing cases as the judge would.

use std::fmt::{Display, Write};

use crate::{Case, Format, Tests, Value};

impl Format {
    /// A whole input that holds `cases`.
    pub fn print(&self, cases: &[Case]) -> String {
        let mut page = Page::default();
        if let Tests::Count { .. } = self.tests {
            page.token(cases.len());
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
        page.text.trim_end().replace('\n', " / ")
    }

    pub(crate) fn reads_as_closing_line(&self, case: &Case) -> bool {
        let Tests::Until { line, .. } = &self.tests else { return false };
        let mut page = Page::default();
        page.case(self, case);
        page.text.lines().next().unwrap_or("").split_whitespace().eq(line.split_whitespace())
    }
}

#[derive(Default)]
struct Page {
    text: String,
    mid_line: bool,
}

impl Page {
    fn token(&mut self, token: impl Display) {
        let space = if self.mid_line { " " } else { "" };
        write!(self.text, "{space}{token}").expect("writing to a String cannot fail");
        self.mid_line = true;
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.mid_line = false;
    }

    fn case(&mut self, format: &Format, case: &Case) {
        for (value, &ends_line) in case.values.iter().zip(&format.ends_line) {
            self.value(value, ends_line);
        }
    }

    fn value(&mut self, value: &Value, ends_line: bool) {
        if self.mid_line && matches!(value, Value::Rows(_) | Value::Tree(_)) {
            self.end_line();
        }
        match value {
            Value::Int(x) => self.token(x),
            Value::Ints(list) => list.iter().for_each(|x| self.token(x)),
            Value::Str(word) => self.token(word),
            Value::Rows(rows) => {
                for row in rows {
                    (1..).zip(row).for_each(|(nth, value)| self.value(value, nth == row.len()));
                }
                return;
            }
            Value::Tree(edges) => {
                for (u, v) in edges {
                    self.token(u);
                    self.token(v);
                    self.end_line();
                }
                return;
            }
        }
        if ends_line {
            self.end_line();
        }
    }
}
