//! The ways to split one heap in two, and the search among them for a value.

use std::ops::Range;

use crate::values::Cell;

/// A search for a value compares this many splits at a time with no branch, so that the compiler
/// can vectorise it.
pub(crate) const BLOCK: usize = 128;

/// One of the two heaps of a split.
#[derive(Clone, Copy)]
pub(crate) struct SplitPart {
    pub(crate) heap: usize,
    pub(crate) value: usize,
}

/// The ways to split one *total* of counters into two heaps, each named by its smaller part. The
/// value of a split is the XOR of the Grundy values of its parts.
#[derive(Clone, Copy)]
pub(crate) struct Splits<'a, T> {
    /// The values of the heaps below the total. So the length of this slice is the total.
    cells: &'a [T],
    /// One more than the largest that the smaller part can be.
    end: usize,
}

impl<'a, T: Cell> Splits<'a, T> {
    #[inline(always)]
    pub(crate) fn new(cells: &'a [T], total: usize, equal_parts_allowed: bool) -> Self {
        Self { cells: &cells[..total], end: (total + 1 + usize::from(equal_parts_allowed)) / 2 }
    }

    /// For each of `parts`, visits the value of the split into that heap and the rest of the total.
    #[inline(always)]
    pub(crate) fn for_each_with(self, parts: [&[SplitPart]; 2], mut visit: impl FnMut(usize)) {
        let value =
            |part: &SplitPart| part.value ^ self.cells[self.cells.len() - part.heap].index();
        for run in parts {
            // The compiler does not unroll a loop that has a bounds check.
            let (unrolled, rest) = run.as_chunks::<4>();
            for [a, b, c, d] in unrolled {
                visit(value(a));
                visit(value(b));
                visit(value(c));
                visit(value(d));
            }
            for part in rest {
                visit(value(part));
            }
        }
    }

    /// The splits whose smaller part is in `parts`, which must start at 1 or later.
    #[inline(always)]
    pub(crate) fn stretch(self, parts: Range<usize>) -> Stretch<'a, T> {
        let (start, end) = (parts.start, parts.end.min(self.end));
        if start >= end {
            return Stretch { smaller: &[], larger: &[] };
        }
        let total = self.cells.len();
        let larger = &self.cells[total + 1 - end..total + 1 - start];
        Stretch { smaller: &self.cells[start..end], larger }
    }
}

/// A range of consecutive splits of one total, as the Grundy values of their parts. The first of
/// `smaller` pairs with the last of `larger`, and so on.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a, T> {
    smaller: &'a [T],
    larger: &'a [T],
}

impl<'a, T: Cell> Stretch<'a, T> {
    /// Whole blocks of `N` splits, in order, and the remainder. In a block too the first of one side
    /// goes with the last of the other. A length known to the compiler lets it use vectors.
    #[inline(always)]
    pub(crate) fn blocks<const N: usize>(
        self,
    ) -> (impl ExactSizeIterator<Item = (&'a [T; N], &'a [T; N])>, Self) {
        let (smaller_blocks, smaller) = self.smaller.as_chunks();
        let (larger, larger_blocks) = self.larger.as_rchunks();
        (smaller_blocks.iter().zip(larger_blocks.iter().rev()), Self { smaller, larger })
    }

    #[inline(always)]
    pub(crate) fn values(self) -> impl Iterator<Item = T> {
        self.smaller.iter().zip(self.larger.iter().rev()).map(|(&a, &b)| a ^ b)
    }

    /// Whether one of these splits has `value`. Adds the number of blocks compared to `compared`.
    #[inline(always)]
    pub(crate) fn reaches(self, value: T, compared: &mut usize) -> bool {
        let (blocks, rest) = self.blocks::<BLOCK>();
        for (smaller, larger) in blocks {
            *compared += 1;
            let mut found = false;
            for i in 0..BLOCK {
                found |= smaller[i] ^ larger[BLOCK - 1 - i] == value;
            }
            if found {
                return true;
            }
        }
        *compared += rest.smaller.len().div_ceil(BLOCK);
        rest.values().fold(false, |found, other| found | (other == value))
    }
}
