//! Limits on a sum over all the cases of one input.

use crate::expr::MAX_BOUND;
use crate::{Case, Format, Int, Size, Value};

/// A limit such as "the sum of n over all cases is at most 200000".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap {
    /// The index of the field.
    pub(crate) field: usize,
    pub(crate) measure: CapMeasure,
    pub(crate) limit: Int,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CapMeasure {
    /// What a statement means by "the sum of" a field: its numbers, a word's length, or the count
    /// of its rows or vertices.
    Declared,
    /// The vertices of a list of parents.
    Vertices,
    /// How many numbers and letters the field holds.
    Values,
}

impl Format {
    /// Whether a case can add a negative amount to the sum that `cap` limits. If so, a running sum
    /// above the limit proves nothing: with a limit of 10, the cases 15 and -7 are a legal input.
    pub(crate) fn may_fall(&self, cap: &Cap) -> bool {
        let field = &self.fields[cap.field];
        let is_signed = field.bounds().is_some() && self.spans[field.slot].lo < 0;
        cap.measure == CapMeasure::Declared && is_signed && self.tests.max() > 1
    }
}

impl Cap {
    /// What `case` adds to the sum.
    pub(crate) fn amount(&self, case: &Case) -> Int {
        let value = &case.values[self.field];
        match self.measure {
            CapMeasure::Declared => {}
            CapMeasure::Vertices => return Size::of_value(value).values() as Int + 1,
            CapMeasure::Values => return Size::of_value(value).values() as Int,
        }
        match value {
            Value::Int(x) => *x,
            Value::Ints(list) => (list.iter().fold(0, |sum: Int, &x| sum.saturating_add(x)))
                .clamp(-MAX_BOUND, MAX_BOUND),
            Value::Str(word) => word.chars().count() as Int,
            Value::Rows(rows) => rows.len() as Int,
            Value::Graph { vertices, .. } => *vertices as Int,
        }
    }
}
