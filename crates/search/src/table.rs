//! A few bits for each key, packed so that neighbouring keys share a word.

mod slots;
mod words;

use self::words::WordMap;
use crate::{Coded, Key, Known, Meter, Ray, SearchError};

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
        // A code that fills half a word is loaded by itself, which spares the shifts.
        let halves: &[u32] = bytemuck::cast_slice(words);
        Some(move |key| match BITS {
            32 if cfg!(target_endian = "little") => {
                halves.get(key as usize).map_or(0, |&x| x.into())
            }
            _ => Self::code_in(word(key), key),
        })
    }

    /// The codes of the keys of `ray`, if they lie at one place in evenly spaced words. That is so
    /// when a move changes one number of a tuple, other than the last.
    #[inline(always)]
    pub(crate) fn along(&self, ray: Ray) -> Option<impl Iterator<Item = u64>> {
        let per_word = Self::PER_WORD as i64;
        let length = ray.step.checked_mul(ray.len.checked_sub(1)? as i64)?;
        let ends =
            [ray.first, ray.first.checked_add_signed(length)?].map(|key| key / Self::PER_WORD);
        let step = (ray.step != 0 && ray.step % per_word == 0).then_some(ray.step / per_word)?;
        let word = self.0.evenly_spaced(ends, step)?;
        Some((0..ray.len).map(move |index| Self::code_in(word(index), ray.first)))
    }

    /// Writes the codes of the keys of `ray` to the start of `codes`. They must fit 32 bits.
    #[inline(never)]
    pub(crate) fn read(&self, ray: Ray, codes: &mut [u32]) {
        let codes = &mut codes[..ray.len];
        if let Some(along) = self.along(ray) {
            return codes.iter_mut().zip(along).for_each(|(place, code)| *place = code as u32);
        }
        let mut word = self.0.neighbours_getter();
        for (index, place) in codes.iter_mut().enumerate() {
            let key = ray.key(index);
            *place = Self::code_in(word(key / Self::PER_WORD), key) as u32;
        }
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
    fn a_ray_is_read_by_strides_only_while_it_stays_in_one_field_of_the_box() {
        let key = |a: u64, b: u64, c: u64| 1 << 63 | a << 24 | b << 12 | c;
        let codes = filled::<2>((0..1 << 15).map(|n| key(n % 32, n / 32 % 32, n / 1024)));
        let mut read = 0;
        for first in [key(0, 0, 0), key(31, 31, 31), key(9, 20, 5), key(40, 3, 3)] {
            for step in [1, 32, 1 << 12, 3 << 12, 1 << 24, (1 << 24) - (1 << 12), 1 << 62] {
                for (step, len) in
                    [step, -step].into_iter().flat_map(|s| (0..40).map(move |n| (s, n)))
                {
                    let ray = Ray { first, step, len };
                    let Some(along) = codes.along(ray) else { continue };
                    assert!(along.eq((0..len).map(|index| codes.get(ray.key(index)))), "{ray:?}");
                    read += 1;
                }
            }
        }
        assert!(read > 200, "{read}");
    }

    #[test]
    fn a_ray_is_read_alike_from_pages_and_from_the_flat_array() {
        let key = |a: u64, b: u64| 1 << 63 | a << 25 | b;
        let codes = filled::<32>(square(200).chain(0..90));
        for first in [0, 70, key(0, 0), key(199, 199), key(100, 33), key(250, 7), key(7, 250)] {
            for step in [0, 1, 2, 32, 1 << 25, 2 << 25, (1 << 25) - 1] {
                for ray in [step, -step].map(|step| Ray { first, step, len: 70 }) {
                    let mut read = [0; 70];
                    codes.read(ray, &mut read);
                    let expected = std::array::from_fn(|index| codes.get(ray.key(index)) as u32);
                    assert_eq!(read, expected, "{ray:?}");
                }
            }
        }
        assert!(codes.along(Ray { first: key(9, 9), step: 1 << 25, len: 70 }).is_some());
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
