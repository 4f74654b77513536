//! Gathering cases into one legal input.

use crate::expr::MAX_BOUND;
use crate::{Case, Format, Int, Value};

/// The most numbers and letters gathered into one input, where the format alone would allow more.
const MAX_VALUES: usize = 2_000_000;

/// What `case` adds to the capped sum of the field at `index`.
pub(crate) fn amount(case: &Case, index: usize) -> Int {
    match &case.values[index] {
        Value::Int(x) => *x,
        Value::Ints(list) => {
            list.iter().fold(0, |sum: Int, &x| sum.saturating_add(x)).clamp(-MAX_BOUND, MAX_BOUND)
        }
        Value::Str(word) => word.chars().count() as Int,
        Value::Rows(rows) => rows.len() as Int,
        Value::Tree(edges) => edges.len() as Int + 1,
    }
}

/// An input being filled with legal cases, within the limits on their number and their sums.
#[derive(Debug)]
pub struct Pack<'a> {
    format: &'a Format,
    cases: Vec<Case>,
    sums: Vec<Int>,
    values: usize,
}

impl<'a> Pack<'a> {
    /// An empty input.
    pub fn new(format: &'a Format) -> Self {
        Self { format, cases: Vec::new(), sums: vec![0; format.sum_caps.len()], values: 0 }
    }

    /// Adds `case`, or gives it back if the input has no room for it.
    pub fn push(&mut self, case: Case) -> Result<(), Case> {
        let caps = &self.format.sum_caps;
        let values = self.values + case.size().values();
        if self.is_full()
            || (values > MAX_VALUES && !self.cases.is_empty())
            || caps.iter().zip(&self.sums).any(|(&(i, cap), sum)| sum + amount(&case, i) > cap)
        {
            return Err(case);
        }
        caps.iter().zip(&mut self.sums).for_each(|(&(index, _), sum)| *sum += amount(&case, index));
        self.values = values;
        self.cases.push(case);
        Ok(())
    }

    /// Whether it holds as many cases as the format allows.
    pub fn is_full(&self) -> bool {
        self.cases.len() >= self.format.tests.max()
    }

    /// The cases so far.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The finished input.
    pub fn into_cases(self) -> Vec<Case> {
        self.cases
    }
}
