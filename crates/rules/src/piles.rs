//! Piles of stones, for the games in which their order does not matter.

use smallvec::SmallVec;

/// The size of each pile. Up to eight need no allocation.
pub type Piles = SmallVec<[u64; 8]>;

/// How many low bits of a position's number hold the sizes of its piles. The bits above hold the
/// count of piles.
const PILE_BITS: u64 = 58;

/// Sorted piles in one word, if they fit.
///
/// The lowest bits of the word hold the lowest bit of each size, so that a small move in any pile
/// gives a nearby index in a table. The rest of the `PILE_BITS` are divided equally among the
/// piles. Each holds `size / 2` less that of the pile before.
#[inline]
pub(crate) fn number(sorted: &[u64]) -> Option<u64> {
    let count = sorted.len() as u64;
    let width = (PILE_BITS / count.max(1)).checked_sub(1)?;
    let (mut low_bits, mut gaps, mut gap_bits, mut below) = (0, 0u64, 0, 0);
    for &size in sorted {
        let gap = (size / 2).wrapping_sub(below);
        below = size / 2;
        low_bits = 2 * low_bits + size % 2;
        gaps = (gaps << width).wrapping_add(gap);
        gap_bits |= gap;
    }
    (gap_bits >> width == 0).then(|| (count << PILE_BITS) + (gaps << count) + low_bits)
}

#[inline]
pub(crate) fn sort(piles: &mut [u64]) {
    if !piles.is_sorted_by(|a, b| a <= b) {
        piles.sort_unstable();
    }
}

/// Sorts the piles and drops the empty ones.
#[inline]
pub(crate) fn tidy(piles: &mut Piles) {
    piles.retain(|size| *size > 0);
    sort(piles);
}

#[inline]
pub(crate) fn heap_bytes(piles: &Piles) -> usize {
    if piles.spilled() { piles.capacity() * size_of::<u64>() } else { 0 }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_lists_share_a_number() {
        let sizes = [0, 1, 2, 3, 4, 7, 8, (1 << 14) - 1, 1 << 14, 1 << 19, (1 << 29) - 1, 1 << 29];
        let mut lists = vec![vec![]];
        for start in 0.. {
            let Some(list) = lists.get(start).filter(|list| list.len() < 5).cloned() else { break };
            let larger = sizes.iter().filter(|&size| Some(size) >= list.last());
            lists.extend(larger.map(|&size| [&list[..], &[size]].concat()));
        }
        lists.extend(
            (6..=58).flat_map(|n| (0..=n).map(move |k| [vec![0; k], vec![1; n - k]].concat())),
        );
        let numbers: Vec<u64> = lists.iter().filter_map(|list| number(list)).collect();
        assert!(numbers.len() > 2500);
        assert_eq!(HashSet::<&u64>::from_iter(&numbers).len(), numbers.len());
    }

    #[test]
    fn the_lowest_bits_of_the_sizes_come_lowest() {
        assert_eq!(number(&[]), Some(0));
        assert_eq!(number(&[1234]), Some((1 << 58) + 1234));
        assert_eq!(number(&[5, 8]), Some((2 << 58) + (2 << 30) + (2 << 2) + 0b10));
    }

    #[test]
    fn piles_that_do_not_fit_have_no_number() {
        for (count, too_large) in [(1, 1 << 58), (2, 1 << 29), (7, 256), (29, 4), (58, 2)] {
            assert!(number(&vec![too_large - 1; count]).is_some());
            assert_eq!(number(&vec![too_large; count]), None);
        }
        assert_eq!(number(&[0; 59]), None);
        assert_eq!(number(&[1 << 29, 1 << 30]), None);
        assert_eq!(number(&[u64::MAX; 2]), None);
    }
}
