//! What an expression can come to at the judge's limits.
//!
//! A word is used only where its span shows it to be defined and free of overflow. So a formula
//! cannot fail on a legal input that was never tried.

use boyi_cases::Int;

/// Leaves room below 2^127 for what a helper computes on the way.
const GREATEST: Int = Int::pow(10, 37);

/// Bounds on a number, or on the items of a list and on its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) lo: Int,
    pub(crate) hi: Int,
    pub(crate) shortest: Int,
    pub(crate) longest: Int,
}

impl Span {
    pub(crate) const TRUTH: Self = Self::new(0, 1);

    pub(crate) const fn new(lo: Int, hi: Int) -> Self {
        Self { lo, hi, shortest: 0, longest: 0 }
    }

    pub(crate) fn of(values: &[Int]) -> Self {
        let (lo, hi) = (values.iter().min(), values.iter().max());
        Self::new(lo.copied().unwrap_or(0), hi.copied().unwrap_or(0))
    }

    pub(crate) fn with_lengths(self, shortest: Int, longest: Int) -> Self {
        Self { shortest, longest, ..self }
    }

    pub(crate) fn magnitude(self) -> Int {
        self.lo.saturating_abs().max(self.hi.saturating_abs())
    }

    /// Itself, unless 128 bits might not hold it.
    pub(crate) fn checked(self) -> Option<Self> {
        (self.magnitude() <= GREATEST).then_some(self)
    }

    /// `result`, for a word that takes only numbers from `lo` to `hi`.
    pub(crate) fn needing(self, lo: Int, hi: Int, result: Self) -> Option<Self> {
        (lo <= self.lo && self.hi <= hi).then_some(result)
    }

    pub(crate) fn either(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(self.lo.saturating_add(other.lo), self.hi.saturating_add(other.hi))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self::new(self.lo.saturating_sub(other.hi), self.hi.saturating_sub(other.lo))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let corners = [self.lo, self.hi].map(|a| [other.lo, other.hi].map(|b| a.saturating_mul(b)));
        Self::of(corners.as_flattened())
    }

    /// The bitwise combinations of numbers in this span, in two's complement.
    pub(crate) fn bitwise(self) -> Option<Self> {
        let most = self.magnitude().saturating_mul(2);
        Some(Self::new(if self.lo < 0 { -most } else { 0 }, most))
    }

    /// Whatever lies from 0 up to numbers that must not be negative.
    pub(crate) fn up_from_zero(self) -> Option<Self> {
        self.needing(0, Int::MAX, Self::new(0, self.hi))
    }

    /// One item of a list that is never empty.
    pub(crate) fn one_item(self) -> Option<Self> {
        (self.shortest > 0).then(|| Self::new(self.lo, self.hi))
    }

    /// A number of items of the list.
    pub(crate) fn count(self) -> Self {
        Self::new(0, self.longest)
    }
}
