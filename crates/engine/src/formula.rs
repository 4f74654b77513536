//! Formulas that are plain functions of a case.

use boyi_cases::Case;

use crate::statement::Answer;

/// A function from a case to its answer, which needs no search and no session.
pub trait Formula: Send + Sync {
    /// The answer, in the problem's own words; `None` if the formula has none for this case.
    fn answer(&self, case: &Case) -> Option<Answer>;
}

impl<F: Fn(&Case) -> Option<Answer> + Send + Sync> Formula for F {
    fn answer(&self, case: &Case) -> Option<Answer> {
        self(case)
    }
}
