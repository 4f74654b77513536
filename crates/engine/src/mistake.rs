//! Wrong formulas that are kept to show that the check can fail.

use boyi_cases::Case;
use boyi_game::Outcome;

/// A plausible wrong formula. It is tested only on cases within the judge's limits, whereas the
/// right formula may be tested up to `u64::MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    name: &'static str,
    description: &'static str,
    pub(crate) answer: fn(&Case) -> Outcome,
}

impl Mistake {
    /// A mistake that gives `answer`.
    pub const fn new(
        name: &'static str,
        description: &'static str,
        answer: fn(&Case) -> Outcome,
    ) -> Self {
        Self { name, description, answer }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does wrong.
    pub fn description(&self) -> &'static str {
        self.description
    }
}
