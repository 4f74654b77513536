//! Integers as polynomials in `t`, the distance of a loop's item from its present value, and the
//! range of `t` over which a round takes the same branches.
//!
//! In the trace of a whole call, an integer also depends on `N` unknowns: how far each number of
//! the position lies from that of the traced position. In the trace of one round, `N` is 0.

use crate::code::Test;
use crate::runtime::value::PyValue;

// These limits keep every value of a polynomial within 63 bits.
pub(super) const FARTHEST: i64 = 1 << 30;
pub(super) const FARTHEST_SHIFT: i64 = 1 << 28;
const FARTHEST_WITH_SQUARE: i64 = 1 << 20;
const LARGEST_CONSTANT: u64 = 1 << 60;
const LARGEST_SLOPE: u64 = 1 << 30;
const LARGEST_SQUARE: u64 = 1 << 20;

/// `constant + slope * t + square * t * t`, plus each unknown times its weight.
#[derive(Clone, Copy)]
pub(super) struct Polynomial<const N: usize = 0> {
    pub(super) constant: i64,
    pub(super) slope: i64,
    pub(super) square: i64,
    pub(super) weights: [i64; N],
}

impl<const N: usize> Polynomial<N> {
    #[inline(always)]
    pub(super) fn of(constant: i64) -> Self {
        Self { constant, slope: 0, square: 0, weights: [0; N] }
    }

    /// The value at `t`. The arithmetic wraps, since a key uses all 64 bits.
    #[inline(always)]
    pub(super) fn at(&self, t: i64) -> i64 {
        self.constant
            .wrapping_add(self.slope.wrapping_add(self.square.wrapping_mul(t)).wrapping_mul(t))
    }

    #[inline(always)]
    pub(super) fn is_constant(self) -> bool {
        self.slope | self.square == 0 && !self.has_unknowns()
    }

    #[inline(always)]
    fn has_unknowns(self) -> bool {
        self.weights.iter().any(|&weight| weight != 0)
    }

    /// `self + sign * other`, where both are small integers.
    #[inline(always)]
    pub(super) fn plus(self, sign: i64, other: Self) -> Self {
        Self {
            constant: self.constant + sign * other.constant,
            slope: self.slope + sign * other.slope,
            square: self.square + sign * other.square,
            weights: std::array::from_fn(|index| self.weights[index] + sign * other.weights[index]),
        }
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Option<Self> {
        let (a, b) = if self.is_constant() { (other, self) } else { (self, other) };
        if !b.is_constant() && (a.square | b.square != 0 || a.has_unknowns() || b.has_unknowns()) {
            return None;
        }
        let slope =
            a.slope.checked_mul(b.constant)?.checked_add(a.constant.checked_mul(b.slope)?)?;
        let square = a.square.checked_mul(b.constant)?.checked_add(a.slope * b.slope)?;
        let mut weights = a.weights;
        for weight in &mut weights {
            *weight = weight.checked_mul(b.constant)?;
        }
        Some(Self { constant: a.constant.checked_mul(b.constant)?, slope, square, weights })
    }
}

/// The key of the move that one `yield` makes in each round of a loop, as a polynomial in `t`.
pub(super) enum MoveKey<const N: usize = 0> {
    To(Polynomial<N>),
    /// The two parts of a sum.
    Pair(Polynomial<N>, Polynomial<N>),
}

/// The moves of one round of a loop, valid for every `t` in `least..=most`. That range includes 0.
#[derive(Default)]
pub(super) struct Round<const N: usize = 0> {
    pub(super) keys: Vec<MoveKey<N>>,
    /// In the trace of a whole call these take the place of the range: none may be negative.
    pub(super) conditions: Vec<Polynomial<N>>,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl<const N: usize> Round<N> {
    /// Begins a new round, with no moves and the widest range.
    #[inline(always)]
    pub(super) fn reset(&mut self) {
        self.keys.clear();
        (self.least, self.most) = (-FARTHEST, FARTHEST);
    }

    /// Shrinks the range of `t` so that `value` fits 63 bits throughout. `None` if a coefficient of
    /// `value` is too large for that.
    #[inline(always)]
    pub(super) fn require_small(&mut self, value: Polynomial<N>) -> Option<()> {
        if value.square != 0 {
            (self.least, self.most) = (0, self.most.min(FARTHEST_WITH_SQUARE));
        }
        let fits = value.constant.unsigned_abs() <= LARGEST_CONSTANT
            && value.slope.unsigned_abs() <= LARGEST_SLOPE
            && value.square.unsigned_abs() <= LARGEST_SQUARE
            && value.weights.iter().all(|weight| weight.unsigned_abs() <= LARGEST_SLOPE);
        fits.then_some(())
    }

    /// `a` and `b`, the smaller at `t = 0` first. Shrinks the range of `t` to keep that order.
    #[inline(always)]
    pub(super) fn ordered(
        &mut self,
        a: Polynomial<N>,
        b: Polynomial<N>,
    ) -> Option<[Polynomial<N>; 2]> {
        let [smaller, larger] = if a.constant <= b.constant { [a, b] } else { [b, a] };
        self.require(larger.plus(-1, smaller)).map(|()| [smaller, larger])
    }

    /// Shrinks the range of `t` to where `value >= 0`. `None` if that does not hold at `t = 0`.
    #[inline(always)]
    pub(super) fn require(&mut self, value: Polynomial<N>) -> Option<()> {
        let Polynomial { constant, slope, square, .. } = value;
        if constant < 0 {
            return None;
        }
        if N > 0 {
            self.conditions.extend((!value.is_constant()).then_some(value));
        } else if square != 0 {
            self.require_of_curve(value);
        } else if slope != 0 {
            let room = if slope.abs() == 1 { constant } else { constant / slope.abs() };
            if slope < 0 {
                self.most = self.most.min(room);
            } else {
                self.least = self.least.max(-room);
            }
        }
        Some(())
    }

    /// Like `require`, for a parabola. It keeps only `t >= 0`, and for a curve that falls and then
    /// rises, only the falling part.
    #[inline(never)]
    fn require_of_curve(&mut self, value: Polynomial<N>) {
        let (slope, square) = (value.slope, value.square);
        (self.least, self.most) = (0, self.most.min(FARTHEST_WITH_SQUARE));
        if slope < 0 && square > 0 {
            self.most = self.most.min(-slope / (2 * square));
        }
        // The curve now turns negative at most once in the range, so binary search finds where.
        let mut beyond = self.most + 1;
        if value.at(self.most) < 0 {
            (self.most, beyond) = (0, self.most);
        }
        while self.most + 1 < beyond {
            let middle = (self.most + beyond) / 2;
            if value.at(middle) < 0 { beyond = middle } else { self.most = middle }
        }
    }

    /// Returns whether the branch `test` on `a` and `b` jumps at `t = 0`, and shrinks the range of
    /// `t` to where it goes the same way.
    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        test: Test,
        a: Polynomial<N>,
        b: Polynomial<N>,
    ) -> Option<bool> {
        let (gap, sign) = (a.plus(-1, b), (a.constant - b.constant).signum());
        let jumps_for = |sign: i64| test.jumps_for(PyValue::int(sign), PyValue::ZERO);
        if !gap.is_constant() {
            for side in [-1, 1] {
                // Going down or up from the present sign of `a - b`, find the first sign at which
                // the branch goes the other way, and keep `a - b` short of it.
                let signs =
                    [sign + side, sign + 2 * side].into_iter().filter(|sign| sign.abs() <= 1);
                if let Some(other) =
                    signs.into_iter().find(|&other| jumps_for(other) != jumps_for(sign))
                {
                    self.require(Polynomial::of(side * other - 1).plus(-side, gap))?;
                }
            }
        }
        Some(jumps_for(sign))
    }
}
