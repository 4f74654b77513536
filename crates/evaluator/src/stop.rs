//! Why the evaluator gives no result.

use boyi_search::SearchError;

pub(crate) type Result<T> = std::result::Result<T, Stop>;

/// The evaluator never raises or guesses: it stops, and CPython takes the case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Python raises here, or the evaluator does not cover the operation for these values.
    Uncovered,
    Overflow,
    /// The points of a `Gain` or a `Score` are not an integer of at most 63 bits.
    UnusualPoints,
    /// The result would depend on the order in which CPython walks a set.
    SetOrder,
    /// A change to an object that other calls can see.
    SharedChange,
    TooDeep,
    /// Python that the evaluator does not support, by its index in `Code::constructs`.
    Construct(u16),
    /// A move that was handed over before `moves` had returned might still change.
    UnsettledMove,
    /// The search has failed, as it would in CPython.
    OverBudget(SearchError),
}

impl From<SearchError> for Stop {
    fn from(error: SearchError) -> Self {
        Self::OverBudget(error)
    }
}

/// Leaves the case to CPython unless `condition` holds.
#[inline]
pub(crate) fn require(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(Stop::Uncovered) }
}
