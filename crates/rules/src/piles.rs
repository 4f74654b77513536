//! Piles of stones, for the games in which their order does not matter.

use smallvec::SmallVec;

/// The size of each pile. Up to eight need no allocation.
pub type Piles = SmallVec<[u64; 8]>;

const MAX_PILES: usize = 12;
const MAX_SIZE: usize = 1024;
/// The number of piles stands above this bit of a position's number.
const RANK_BITS: u32 = 58;

/// `SMALLER[i][size]` counts the ways to have `i + 1` sorted piles that are all below `size`.
static SMALLER: [[u64; MAX_SIZE]; MAX_PILES] = {
    let mut ways = [[0u64; MAX_SIZE]; MAX_PILES];
    let mut cell = 0;
    while cell < MAX_PILES * MAX_SIZE {
        let (i, size) = (cell / MAX_SIZE, cell % MAX_SIZE);
        if size > 0 {
            ways[i][size] =
                ways[i][size - 1].saturating_add(if i == 0 { 1 } else { ways[i - 1][size] });
        }
        cell += 1;
    }
    ways
};

/// The place of sorted piles among all lists of as many, if it fits in a word.
#[inline]
pub(crate) fn number(sorted: &[u64]) -> Option<u64> {
    let mut rank = 0u64;
    for (i, &size) in sorted.iter().enumerate() {
        rank = rank.saturating_add(*SMALLER.get(i)?.get(usize::try_from(size).ok()?)?);
    }
    (rank < 1 << RANK_BITS).then(|| rank + ((sorted.len() as u64) << RANK_BITS))
}

#[inline]
pub(crate) fn sort(piles: &mut [u64]) {
    if !piles.is_sorted() {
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
    use super::*;

    #[test]
    fn sorted_piles_are_numbered_without_gaps() {
        let triples =
            (0..9).flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
        for (rank, piles) in (0..).zip(triples) {
            assert_eq!(number(&piles), Some(3 * (1 << RANK_BITS) + rank));
        }
    }

    #[test]
    fn piles_that_do_not_fit_have_no_number() {
        assert_eq!(number(&[1024]), None);
        assert_eq!(number(&[0; 13]), None);
        assert_eq!(number(&[1023; 12]), None);
        assert_eq!(number(&[1023; 8]), None);
        assert!(number(&[1023; 7]).is_some());
    }
}
