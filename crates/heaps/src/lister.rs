//! Gathers the values of many splits into a set, in the way that is fastest for its size.
//!
//! A set is a slice of `u64` words with a bit for each Grundy value. The number of words is a power
//! of two. [`crate::splitting`] explains *split*, *part* and *list*.

use std::ops::Range;

use crate::instructions::Instructions;
use crate::marks;
#[cfg(target_arch = "x86_64")]
use crate::sieve::Sieve;
use crate::splits::{SplitPart, Splits, Stretch};
use crate::values::Cell;

pub(crate) enum Lister {
    OneWord,
    TwoWords,
    #[cfg(target_arch = "x86_64")]
    Sieve(Sieve),
    /// For larger sets: a byte for each Grundy value, as in [`marks`]. All are 0 between uses.
    Marks(Vec<u8>),
}

impl Lister {
    /// For sets of `words` words.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn new(words: usize, instructions: Instructions) -> Self {
        match words {
            1 => Self::OneWord,
            2 => Self::TwoWords,
            #[cfg(target_arch = "x86_64")]
            _ if let Some(sieve) = Sieve::new(words, instructions) => Self::Sieve(sieve),
            _ => Self::Marks(vec![0; 64 * words]),
        }
    }

    /// How many splits of each heap the solver evaluates outright, per bit of a value set, smallest
    /// part first. The AVX-512 sieve is faster, so it does more: 8 * 256 = 2,048 for a set of 256
    /// bits.
    pub(crate) fn splits_per_value(&self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Sieve(_) => 8,
            _ => 1,
        }
    }

    /// Adds to `set` the values of the splits whose smaller part is in `parts`, and of those that have
    /// a part in `rare`.
    #[inline(always)]
    pub(crate) fn list<T: Cell>(
        &mut self,
        splits: Splits<'_, T>,
        parts: Range<usize>,
        rare: [&[SplitPart]; 2],
        set: &mut [u64],
    ) {
        let stretch = splits.stretch(parts);
        match self {
            Self::OneWord => list_in_registers::<T, 1>(splits, stretch, rare, set),
            Self::TwoWords => list_in_registers::<T, 2>(splits, stretch, rare, set),
            #[cfg(target_arch = "x86_64")]
            Self::Sieve(sieve) => sieve.list(splits, stretch, rare, set),
            Self::Marks(marks) => list_by_marks(splits, stretch, rare, marks, set),
        }
    }
}

#[inline(always)]
fn list_in_registers<T: Cell, const WORDS: usize>(
    splits: Splits<'_, T>,
    stretch: Stretch<'_, T>,
    rare: [&[SplitPart]; 2],
    set: &mut [u64],
) {
    let mut words = [0; WORDS];
    let mut insert = |value: usize| {
        for (word, bits) in words.iter_mut().enumerate() {
            *bits |= u64::from(value / 64 % WORDS == word) << (value % 64);
        }
    };
    for_each_value::<T, 64>(splits, stretch, rare, &mut insert);
    for (bits, new) in set.iter_mut().zip(words) {
        *bits |= new;
    }
}

#[inline(always)]
fn list_by_marks<T: Cell>(
    splits: Splits<'_, T>,
    stretch: Stretch<'_, T>,
    rare: [&[SplitPart]; 2],
    marks: &mut [u8],
    set: &mut [u64],
) {
    // The mask changes no value. It lets the compiler drop the bounds check.
    let mask = marks.len() - 1;
    let marks = &mut marks[..=mask];
    for_each_value::<T, 8>(splits, stretch, rare, |value| marks[value & mask] = 1);
    marks::drain(marks, set);
}

#[inline(always)]
fn for_each_value<T: Cell, const BLOCK: usize>(
    splits: Splits<'_, T>,
    stretch: Stretch<'_, T>,
    rare: [&[SplitPart]; 2],
    mut visit: impl FnMut(usize),
) {
    let (blocks, rest) = stretch.blocks::<BLOCK>();
    for (smaller, larger) in blocks {
        for i in 0..BLOCK {
            visit((smaller[i] ^ larger[BLOCK - 1 - i]).index());
        }
    }
    for value in rest.values() {
        visit(value.index());
    }
    splits.for_each_with(rare, visit);
}
