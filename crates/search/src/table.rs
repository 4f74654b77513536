//! A few bits for each key, packed so that neighbouring keys share a word.

mod slots;
mod words;

use self::words::WordMap;
use crate::{Coded, Key, Known, Meter, SearchError};

/// A code of `BITS` bits for each key. It is 0 until it is set, and is set to one value only.
#[derive(Default)]
pub(crate) struct Codes<const BITS: u32>(WordMap);

impl<const BITS: u32> Codes<BITS> {
    const PER_WORD: u64 = (64 / BITS) as u64;

    #[inline(always)]
    fn shift(key: Key) -> u32 {
        (key % Self::PER_WORD) as u32 * BITS
    }

    #[inline(always)]
    fn code_in(word: u64, key: Key) -> u64 {
        word >> Self::shift(key) & u64::MAX >> (64 - BITS)
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: Key) -> u64 {
        Self::code_in(self.0.get(key / Self::PER_WORD), key)
    }

    #[inline(always)]
    pub(crate) fn known(&self, coded: Coded) -> Known<'_> {
        debug_assert_eq!(coded.bits(), BITS);
        self.0.known(coded)
    }

    /// A quicker `get` for a long scan. `None` unless every key that is set lies in the flat array.
    #[inline(always)]
    pub(crate) fn flat_getter(&self) -> Option<impl Fn(Key) -> u64> {
        let words = self.0.as_flat()?;
        let word = move |key: Key| words.get((key / Self::PER_WORD) as usize).copied().unwrap_or(0);
        Some(move |key| Self::code_in(word(key), key))
    }

    /// Stores the code of `key`. It must not be 0, which means "not set".
    #[inline(always)]
    pub(crate) fn set(&mut self, key: Key, code: u64, meter: &Meter) -> Result<(), SearchError> {
        self.0.add(key / Self::PER_WORD, code << Self::shift(key), meter)
    }

    /// Every key that is set, with its code.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, u64)> {
        let codes = |(number, word): (u64, u64)| {
            let keys = (0..Self::PER_WORD).map(move |place| number * Self::PER_WORD + place);
            keys.map(move |key| (key, Self::code_in(word, key)))
        };
        self.0.entries().flat_map(codes).filter(|&(_, code)| code != 0)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::testing::{bytes, meter};

    fn filled<const BITS: u32>(keys: impl Iterator<Item = Key>) -> Codes<BITS> {
        let (mut codes, mut twin, meter) = (Codes::default(), HashMap::new(), meter());
        for key in keys {
            let code = key % (u64::MAX >> (64 - BITS)) + 1;
            codes.set(key, code, &meter).unwrap();
            twin.insert(key, code);
        }
        for key in twin.keys().flat_map(|key| [*key, key ^ 1, key ^ 64, key ^ 1 << 40]) {
            assert_eq!(codes.get(key), twin.get(&key).copied().unwrap_or(0), "{key}");
        }
        codes
    }

    fn scattered(count: u64) -> impl Iterator<Item = Key> {
        (0..count).map(|index| index.wrapping_mul(0x2545_f491_4f6c_dd1d))
    }

    fn square(side: u64) -> impl Iterator<Item = Key> {
        (0..side * side).map(move |index| 1 << 63 | (index % side) << 25 | (index / side))
    }

    #[test]
    fn holds_what_was_set_through_every_change_of_layout() {
        let keys = || {
            let dense = (0..20_000).rev();
            square(100).chain(scattered(9000)).chain(dense).chain(square(250)).chain([u64::MAX])
        };
        filled::<2>(keys());
        filled::<32>(keys());
        filled::<64>(keys());
    }

    #[test]
    fn keys_that_lie_together_take_little_more_than_their_codes() {
        assert!(filled::<2>((0..100_000).rev()).bytes() < 2 * 100_000 / 4);
        assert!(filled::<64>(square(300)).bytes() < 2 * 300 * 300 * 8);
    }

    #[test]
    fn a_box_of_three_fields_holds_its_keys_beside_stray_ones() {
        let cube = |side: u64| {
            let key = move |n: u64| {
                1 << 63 | (n % side) << 40 | (n / side % side) << 20 | (n / side / side)
            };
            (0..side.pow(3)).map(key)
        };
        let keys = || cube(20).chain([7 << 60]).chain(cube(40).rev()).chain(scattered(100));
        filled::<2>(keys());
        assert!(filled::<64>(keys()).bytes() < 3 * 40 * 40 * 40 * 8);
    }

    #[test]
    fn scattered_keys_get_no_pages() {
        assert!(filled::<64>(scattered(20_000)).bytes() <= 20_000 * 64);
    }

    #[test]
    fn a_table_does_not_grow_beyond_the_budget() {
        let (mut codes, meter) = (Codes::<64>::default(), bytes(3 << 20));
        let result = scattered(1 << 20).try_for_each(|key| codes.set(key, 1, &meter));
        assert_eq!(result, Err(SearchError::OutOfMemory));
        assert!(codes.bytes() <= 3 << 20 && codes.get(0) == 1);
    }
}
