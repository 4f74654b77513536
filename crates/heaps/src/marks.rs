//! A set of Grundy values as a byte for each, its *mark*, which is 1 if some split of a heap
//! reaches the value.
//!
//! Bytes are faster than bits here: setting a bit in memory must wait for the previous change to
//! its word, and storing a byte need not.

use crate::values::Cell;

/// How many consecutive totals (numbers of counters to split in two) are handled together, each in
/// its own row of marks.
pub(crate) const ROWS: usize = 16;
/// The most words in a set that [`Rows`] can fill.
pub(crate) const MOST_WORDS: usize = 64;
/// The length of a row. It has one spare cache line, so that the rows fall in different cache sets.
const ROW: usize = 64 * MOST_WORDS + 64;
/// The length of all rows, with enough padding that any 16-bit value is in bounds. The compiler
/// then drops the bounds check.
const MARKS: usize = ROWS * ROW + (1 << 16);

/// A row of marks for each of [`ROWS`] consecutive totals.
pub(crate) struct Rows(Box<[u8; MARKS]>);

impl Rows {
    pub(crate) fn new() -> Self {
        Self(vec![0; MARKS].try_into().expect("the lengths are equal"))
    }

    /// For each row `r`, marks `value ^ others[r]`. These are the splits of consecutive totals that
    /// share one part: their other parts are consecutive heaps, so the loads are cheap.
    #[inline(always)]
    pub(crate) fn mark<T: Cell>(&mut self, value: usize, others: &[T]) {
        // Loading a group before storing it keeps the loads from waiting on the stores.
        const GROUP: usize = 8;
        for (group, others) in others[..ROWS].as_chunks::<GROUP>().0.iter().enumerate() {
            let values = others.map(|other| other.index() as u16 as u32 ^ value as u16 as u32);
            for (row, value) in values.into_iter().enumerate() {
                self.0[(group * GROUP + row) * ROW + value as usize] = 1;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn row(&mut self, row: usize) -> &mut [u8] {
        &mut self.0[row * ROW..][..ROW]
    }
}

/// Adds to `set` the values that are marked, and clears their marks.
#[inline(always)]
pub(crate) fn drain(marks: &mut [u8], set: &mut [u64]) {
    // Multiplying eight bytes of 0 or 1 by this constant packs them into the top byte, as eight
    // bits.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    for (bits, marks) in set.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
        for (i, &eight) in marks.as_chunks::<8>().0.iter().enumerate() {
            *bits |= u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56 << (8 * i);
        }
        *marks = [0; 64];
    }
}
