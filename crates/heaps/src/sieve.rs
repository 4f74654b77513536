//! Gathers the Grundy values of a heap's splits with AVX-512, in a bit set that stays in registers.
//!
//! Most splits reach a value that is already known. So 32 of them are looked up in the set at once,
//! and only the few that miss are inserted. The compiler does not find this by itself.

// Vector loads and stores take pointers, and the instructions are detected at run time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use crate::instructions::Instructions;
use crate::splits::{SplitPart, Splits, Stretch};
use crate::values::Cell;

const LANES: usize = 32;
const WORDS_PER_VECTOR: usize = 8;
/// The most vectors of splits that are looked up between updates of the set.
const LONGEST_ROUND: usize = 128;

/// A value of this type exists only if the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieve(());

impl Sieve {
    /// `None` without the instructions, or if a set of `words` words does not fit in two registers.
    pub(crate) fn new(words: usize, instructions: Instructions) -> Option<Self> {
        (instructions.has_avx512() && words <= 2 * WORDS_PER_VECTOR).then_some(Self(()))
    }

    /// Adds to `set` the values of `stretch`, and of the splits that have a part in `rare`.
    #[inline(always)]
    pub(crate) fn list<T: Cell>(
        self,
        splits: Splits<'_, T>,
        stretch: Stretch<'_, T>,
        rare: [&[SplitPart]; 2],
        set: &mut [u64],
    ) {
        // SAFETY: `new` made `self`, so the features were detected.
        unsafe {
            if set.len() <= WORDS_PER_VECTOR {
                list::<T, 1>(splits, stretch, rare, set);
            } else {
                list::<T, 2>(splits, stretch, rare, set);
            }
        }
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
fn list<T: Cell, const VECTORS: usize>(
    splits: Splits<'_, T>,
    stretch: Stretch<'_, T>,
    rare: [&[SplitPart]; 2],
    words: &mut [u64],
) {
    let mut set = Set::<VECTORS>::load(words);
    splits.for_each_with(rare, |value| set.insert(value as u16));
    let (mut blocks, rest) = stretch.blocks::<LANES>();
    for value in rest.values() {
        set.insert(value.index() as u16);
    }

    let reverse = vector(|lane| LANES - 1 - lane);
    // The buffer is left uninitialised: zeroing it for each heap would cost more than a round of
    // look-ups.
    let mut missed = [MaybeUninit::<u16>::uninit(); LONGEST_ROUND * LANES];
    // At first most values are missing from the set. Short early rounds insert them soon, so that
    // later look-ups find them.
    let mut round = 4;
    while blocks.len() > 0 {
        let mut count = 0;
        for (a, b) in blocks.by_ref().take(round) {
            let (a, b) = (vector(|lane| a[lane].index()), vector(|lane| b[lane].index()));
            let values = _mm512_xor_si512(a, _mm512_permutexvar_epi16(reverse, b));
            let absent = set.lacks(values);
            let packed = _mm512_maskz_compress_epi16(absent, values);
            let slot = &mut missed[count..count + LANES];
            // SAFETY: `slot` is as long as a vector.
            unsafe { _mm512_storeu_epi16(slot.as_mut_ptr().cast(), packed) };
            count += absent.count_ones() as usize;
        }
        // SAFETY: each store above began at `count`, and `count` then grew by no more lanes than
        // were stored. So all of `missed[..count]` is initialised.
        for &value in unsafe { missed[..count].assume_init_ref() } {
            set.insert(value);
        }
        round = LONGEST_ROUND.min(3 * round);
    }
    set.store(words);
}

/// A set of Grundy values in vector registers: value `v` is bit `v % 16` of the 16-bit lane
/// `v / 16`.
struct Set<const VECTORS: usize>([__m512i; VECTORS]);

impl<const VECTORS: usize> Set<VECTORS> {
    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn load(words: &[u64]) -> Self {
        let mut set = [_mm512_setzero_si512(); VECTORS];
        for (bits, words) in set.iter_mut().zip(words.chunks(WORDS_PER_VECTOR)) {
            // SAFETY: the mask keeps the load within `words`.
            *bits = unsafe { _mm512_maskz_loadu_epi64(first(words.len()), words.as_ptr().cast()) };
        }
        Self(set)
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn store(self, words: &mut [u64]) {
        for (bits, words) in self.0.into_iter().zip(words.chunks_mut(WORDS_PER_VECTOR)) {
            // SAFETY: the mask keeps the store within `words`.
            unsafe {
                _mm512_mask_storeu_epi64(words.as_mut_ptr().cast(), first(words.len()), bits)
            };
        }
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn insert(&mut self, value: u16) {
        for (index, bits) in self.0.iter_mut().enumerate() {
            // Each lane shifts a 1 left by `count`. That is below 16 only in the lane that holds
            // the value's bit, so all other lanes get 0.
            let lane_starts = vector(|lane| 16 * (LANES * index + lane));
            let count = _mm512_xor_si512(_mm512_set1_epi16(value as i16), lane_starts);
            *bits = _mm512_or_si512(*bits, _mm512_sllv_epi16(_mm512_set1_epi16(1), count));
        }
    }

    /// The lanes of `values` that are not in the set.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2")]
    fn lacks(&self, values: __m512i) -> __mmask32 {
        let lanes = _mm512_srli_epi16::<4>(values);
        let bits = _mm512_permutex2var_epi16(self.0[0], lanes, self.0[VECTORS - 1]);
        // `shrdv` takes its count modulo 16, so it moves each value's bit to the bottom of its
        // lane.
        _mm512_testn_epi16_mask(_mm512_shrdv_epi16(bits, bits, values), _mm512_set1_epi16(1))
    }
}

/// A mask of the first `count` words of a vector.
fn first(count: usize) -> __mmask8 {
    ((1_u32 << count) - 1) as __mmask8
}

#[inline(always)]
fn vector(lane: impl Fn(usize) -> usize) -> __m512i {
    let lanes: [u16; LANES] = std::array::from_fn(|index| lane(index) as u16);
    // SAFETY: the sizes are equal, and any bits make a vector.
    unsafe { std::mem::transmute(lanes) }
}
