//! Gathering cases into one legal input.

use crate::{Case, Format, Int};

/// The most numbers and letters gathered into one input, where the format alone would allow more.
const MAX_VALUES: usize = 2_000_000;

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
        let values = self.values + case.value_count();
        if self.is_full()
            || (values > MAX_VALUES && !self.cases.is_empty())
            || caps.iter().zip(&self.sums).any(|(cap, sum)| sum + cap.amount(&case) > cap.limit)
        {
            return Err(case);
        }
        caps.iter().zip(&mut self.sums).for_each(|(cap, sum)| *sum += cap.amount(&case));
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
