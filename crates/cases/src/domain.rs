//! The legal values of one number in a case, such as an integer field or an element of a list.

use crate::Int;

/// `lo, lo + step, ..., hi`. Never empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Domain {
    pub(crate) lo: Int,
    pub(crate) hi: Int,
    pub(crate) step: Int,
}

impl Domain {
    pub(crate) fn new(lo: Int, hi: Int, step: Int) -> Option<Self> {
        (lo <= hi && step > 0).then(|| Self { lo, hi: Self { lo, hi, step }.round_down(hi), step })
    }

    /// The part that lies between `lo` and `hi`.
    pub(crate) fn within(self, lo: Int, hi: Int) -> Option<Self> {
        let lo = if lo > self.lo { self.round_down(lo + self.step - 1) } else { self.lo };
        Self::new(lo, hi.min(self.hi), self.step)
    }

    pub(crate) fn count(self) -> u128 {
        self.steps_to(self.hi) + 1
    }

    pub(crate) fn contains(self, x: Int) -> bool {
        self.clamp(x) == x
    }

    /// The greatest member that is at most `x`, or `lo` if there is none.
    pub(crate) fn clamp(self, x: Int) -> Int {
        self.round_down(x.clamp(self.lo, self.hi))
    }

    /// The member at `rank` in the order of simplicity, which runs outward from zero: 0, 1, -1, 2,
    /// and so on. If zero is not in the range, the order starts at the end nearest to it.
    #[inline]
    pub(crate) fn nth(self, rank: u128) -> Int {
        if self.lo >= 0 && self.step == 1 {
            self.lo + rank as Int
        } else {
            self.nth_around_zero(rank)
        }
    }

    fn nth_around_zero(self, rank: u128) -> Int {
        let origin = self.clamp(0);
        let below = self.steps_to(origin);
        let above = self.count() - 1 - below;
        let both_sides = below.min(above);
        let steps = match rank {
            _ if rank > 2 * both_sides && above > below => (rank - both_sides) as Int,
            _ if rank > 2 * both_sides => -((rank - both_sides) as Int),
            _ if rank % 2 == 1 => rank.div_ceil(2) as Int,
            _ => -((rank / 2) as Int),
        };
        origin + steps * self.step
    }

    /// The sub-range of the `rank + 1` members nearest to zero, as [`nth`](Self::nth) orders them.
    pub(crate) fn simplest(self, rank: u128) -> Self {
        if rank >= self.count() - 1 {
            return self;
        }
        let ends = [self.nth(0), self.nth(rank.saturating_sub(1)), self.nth(rank)];
        let (lo, hi) = ends.iter().fold((self.hi, self.lo), |(lo, hi), &x| (lo.min(x), hi.max(x)));
        Self { lo, hi, step: self.step }
    }

    // Dividing and multiplying 128-bit numbers is slow, and the step is nearly always 1.
    fn steps_to(self, x: Int) -> u128 {
        (if self.step == 1 { x - self.lo } else { (x - self.lo) / self.step }) as u128
    }

    fn round_down(self, x: Int) -> Int {
        if self.step == 1 { x } else { self.lo + self.steps_to(x) as Int * self.step }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(lo: Int, hi: Int, step: Int) -> Vec<Int> {
        let domain = Domain::new(lo, hi, step).unwrap();
        (0..domain.count()).map(|rank| domain.nth(rank)).collect()
    }

    #[test]
    fn ranks_run_outward_from_zero() {
        assert_eq!(members(3, 8, 2), [3, 5, 7]);
        assert_eq!(members(-1, 3, 1), [0, 1, -1, 2, 3]);
        assert_eq!(members(-3, 1, 1), [0, 1, -1, -2, -3]);
        assert_eq!(members(-9, -4, 2), [-5, -7, -9]);
    }

    #[test]
    fn a_window_keeps_the_step() {
        let part = Domain::new(1, 20, 3).unwrap().within(5, 15).unwrap();
        assert_eq!((part.lo, part.hi), (7, 13));
        assert!(Domain::new(1, 20, 3).unwrap().within(5, 6).is_none());
    }
}
