//! The sparse space: a division of the heaps into a few rare ones and many common ones.
//!
//! Choose a bit mask. A Grundy value is *common* if `value & mask` has an odd number of ones, and
//! *rare* otherwise. An *alternating* mask swaps the two meanings at every other heap size. A heap
//! is common or rare as its own value is. Parities add under XOR, so a split reaches a common value
//! exactly when one part is rare and the other is common. Hence the splits with a rare part, which
//! are few, yield every common value that any split yields.
//!
//! That holds for any mask. A poor choice costs time, never correctness.

use crate::splits::SplitPart;
use crate::values::Cell;

/// The division into rare and common heaps is used only if at most one heap in this many is rare.
/// With more, it is faster to search the splits for every value.
const LEAST_SPARSITY: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mask {
    bits: usize,
    /// 1 if common and rare swap meanings from each heap to the next, else 0.
    alternates: usize,
}

pub(crate) struct SparseSpace {
    /// 0 if every splitting move takes an even number of counters, 1 if every one takes an odd
    /// number, and else `None`. An alternating mask needs this, because it must know from a heap's
    /// size whether the sizes of the two parts add up to an even number.
    taken_parity: Option<usize>,
    /// The mask that tells common Grundy values from rare ones (see the module's doc). `None` while
    /// no mask leaves few enough rare heaps; no value then counts as common.
    mask: Option<Mask>,
    /// Every rare heap above `ignored`, ascending.
    rare: Vec<SplitPart>,
    /// Heaps up to this size are left out of `rare`, since the solver evaluates every split with so
    /// small a part anyway.
    ignored: usize,
    /// For even heaps and for odd, a bit for each common value.
    common: [Vec<u64>; 2],
    /// For each value, how many even heaps and how many odd have it, among heaps `1..counted`.
    census: Vec<[i64; 2]>,
    counted: usize,
    /// The mask is chosen anew at heap `review_at_heaps`, or once `rare` has `review_at_rare`
    /// entries.
    review_at_heaps: usize,
    review_at_rare: usize,
}

impl SparseSpace {
    pub(crate) fn new(split_amounts: &[usize]) -> Self {
        let parity = split_amounts.first().map(|taken| taken % 2);
        Self {
            taken_parity: parity.filter(|&p| split_amounts.iter().all(|taken| taken % 2 == p)),
            mask: None,
            rare: Vec::new(),
            ignored: 0,
            common: [vec![0], vec![0]],
            census: Vec::new(),
            counted: 1,
            review_at_heaps: 32,
            review_at_rare: usize::MAX,
        }
    }

    /// The rare heaps above `ignored` that are a part of some split of `total`. They come as two
    /// slices, so that `total / 2` can be left out if equal parts are barred.
    #[inline(always)]
    pub(crate) fn rare_parts(&self, total: usize, equal_parts_allowed: bool) -> [&[SplitPart]; 2] {
        let beyond = self.rare.iter().rev().take_while(|part| part.heap >= total).count();
        let parts = &self.rare[..self.rare.len() - beyond];
        if !equal_parts_allowed
            && let Ok(half) = parts.binary_search_by_key(&total, |part| 2 * part.heap)
        {
            return [&parts[..half], &parts[half + 1..]];
        }
        [parts, &[]]
    }

    #[inline(always)]
    pub(crate) fn is_common(&self, heap: usize, value: usize) -> bool {
        self.common[heap % 2][value / 64] >> (value % 64) & 1 == 1
    }

    /// Whether the mask alternates, if there is one.
    #[cfg(test)]
    pub(crate) fn alternates(&self) -> Option<bool> {
        self.mask.map(|mask| mask.alternates == 1)
    }

    #[inline(always)]
    fn is_listed(&self, heap: usize, value: usize) -> bool {
        !self.is_common(heap, value) && heap > self.ignored
    }

    /// Adds a newly solved heap to `rare` if it belongs there. Returns whether it is time to call
    /// [`Self::review`].
    #[inline(always)]
    pub(crate) fn record(&mut self, heap: usize, value: usize) -> bool {
        if self.mask.is_some() && self.is_listed(heap, value) {
            self.rare.push(SplitPart { heap, value });
        }
        heap >= self.review_at_heaps || self.rare.len() >= self.review_at_rare
    }

    /// Chooses the best mask for `cells`, which are all below `bound`, a power of two from 64 on.
    /// Heaps up to `ignored` stay out of the list of rare ones.
    #[cold]
    pub(crate) fn review<T: Cell>(&mut self, cells: &[T], bound: usize, ignored: usize) {
        // When a value raises `bound`, the solver calls this instead of `record`. So `rare` may
        // lack the newest heap, and must be rebuilt.
        let bound_rose = bound != self.census.len();
        self.census.resize(bound, [0; 2]);
        for (heap, cell) in cells.iter().enumerate().skip(self.counted) {
            self.census[cell.index()][heap % 2] += 1;
        }
        self.counted = cells.len();

        let (best, rare_count) = self.best_mask();
        let mask = (rare_count <= cells.len() / LEAST_SPARSITY).then_some(best);
        self.common = [0, 1].map(|heap| self.common_values(mask, heap, bound));
        if bound_rose || (mask, ignored) != (self.mask, self.ignored) {
            (self.mask, self.ignored) = (mask, ignored);
            let parts = cells
                .iter()
                .enumerate()
                .map(|(heap, cell)| SplitPart { heap, value: cell.index() });
            let rare = parts.filter(|part| self.is_listed(part.heap, part.value));
            self.rare = if mask.is_some() { rare.collect() } else { Vec::new() };
        }
        self.review_at_heaps = cells.len() + cells.len() / 4;
        self.review_at_rare = self.rare.len() + self.rare.len() / 4 + 16;
    }

    fn common_values(&self, mask: Option<Mask>, heap: usize, bound: usize) -> Vec<u64> {
        let mut common = vec![0; bound / 64];
        if let Some(Mask { bits, alternates }) = mask {
            let flip = alternates * (heap + self.taken_parity.unwrap_or(0));
            for value in 0..bound {
                let parity = ((value & bits).count_ones() as usize + flip) % 2;
                common[value / 64] |= (parity as u64) << (value % 64);
            }
        }
        common
    }

    /// The mask that leaves the fewest rare heaps, and their number.
    fn best_mask(&self) -> (Mask, usize) {
        let best_of = |alternates: usize, signs: [i64; 2]| {
            let signed = self.census.iter().map(|[even, odd]| even * signs[0] + odd * signs[1]);
            let rare_less_common = walsh_hadamard(signed.collect());
            let bits = (0..self.census.len()).min_by_key(|&bits| rare_less_common[bits]);
            let bits = bits.unwrap_or(0);
            let rare = (self.counted as i64 - 1 + rare_less_common[bits]) / 2;
            (Mask { bits, alternates }, rare as usize)
        };
        let steady = best_of(0, [1, 1]);
        let alternating =
            self.taken_parity.map(|parity| best_of(1, if parity == 0 { [1, -1] } else { [-1, 1] }));
        alternating.filter(|&(_, rare)| rare < steady.1).unwrap_or(steady)
    }
}

/// The Walsh-Hadamard transform. Entry `mask` of the result is the sum of `counts[value]`, each
/// negated if `value & mask` has an odd number of ones. So it scores all masks at once.
fn walsh_hadamard(mut counts: Vec<i64>) -> Vec<i64> {
    for bit in 0..counts.len().ilog2() {
        for block in counts.chunks_exact_mut(2 << bit) {
            let (clear, set) = block.split_at_mut(1 << bit);
            for (a, b) in clear.iter_mut().zip(set) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values of Grundy's game come out the same even if `rare_parts` wrongly keeps
    /// `total / 2`, so the tests of that game would not catch this mistake.
    #[test]
    fn half_of_a_total_is_no_part_of_an_unequal_split() {
        let mut cells = [1_u8; 100];
        (cells[0], cells[10], cells[20], cells[30], cells[40]) = (0, 0, 0, 0, 0);
        let mut space = SparseSpace::new(&[0]);
        space.review(&cells, 64, 0);
        let parts = |total, equal_parts_allowed| -> Vec<usize> {
            space
                .rare_parts(total, equal_parts_allowed)
                .concat()
                .iter()
                .map(|part| part.heap)
                .collect()
        };
        assert_eq!(parts(40, true), [10, 20, 30]);
        assert_eq!(parts(40, false), [10, 30]);
        assert_eq!(parts(41, false), [10, 20, 30, 40]);
    }
}
