//! A map from integers to words, which lays itself out to suit its keys.
//!
//! Small keys index a flat array. The others go to [`Slots`]: one by one if they are scattered, and
//! in pages of neighbours if they come in runs, as the rows of a table of `(l, r)` do. The layout
//! is chosen anew whenever the slots fill up.

use super::slots::Slots;
use crate::{Coded, Known, Meter, SearchError};

const PAGE_BITS: u32 = Known::PAGE_BITS;
const PAGE: usize = 1 << PAGE_BITS;
/// Keys below this always go in the flat array.
const ALWAYS_FLAT: u64 = 64;
/// Beyond `ALWAYS_FLAT`, the flat array grows only if one word in this many would be in use.
const SPARSEST_FLAT: usize = 16;
/// An array of up to 2^21 words (16 MiB) may be sparser: it takes little of the memory budget, and
/// it saves rebuilding the hash table again and again.
const SMALL_FLAT_BITS: usize = 21;
const SPARSEST_SMALL_FLAT: usize = 128;
/// A page is a block of `PAGE` neighbouring words. The map switches to pages when they would have
/// this many words in use on average, and back at half as many.
const WORDS_PER_PAGE: usize = 4;
/// About how many words are looked at, to tell how full pages would be.
const SAMPLES: usize = 64;

/// A word for each key, which is 0 until bits are added to it.
#[derive(Default)]
pub(super) struct WordMap {
    flat: Vec<u64>,
    /// The words whose keys lie beyond `flat`. If `pages` is in use, it maps `key >> PAGE_BITS` to
    /// the start of that key's page instead.
    slots: Slots,
    /// Empty unless the slots point to pages. The first page stays blank, for keys that have none.
    pages: Vec<u64>,
}

impl WordMap {
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> u64 {
        match self.flat.get(key as usize) {
            Some(&word) => word,
            None if self.pages.is_empty() => self.slots.get(key),
            None => self.pages[self.slots.get(key >> PAGE_BITS) as usize + key as usize % PAGE],
        }
    }

    #[inline(always)]
    pub(super) fn known(&self, coded: Coded) -> Known<'_> {
        let (shape, boxed) = self.slots.boxed();
        Known { coded, flat: &self.flat, shape, boxed, pages: &self.pages }
    }

    /// The flat array, if it holds every word.
    #[inline(always)]
    pub(super) fn as_flat(&self) -> Option<&[u64]> {
        (self.slots.len() == 0).then_some(&self.flat)
    }

    /// The words of the keys from `ends[0]` to `ends[1]` that lie `step` apart, by their index.
    /// `None` unless the box holds them, or their pages, at evenly spaced places.
    #[inline(always)]
    pub(super) fn evenly_spaced(&self, ends: [u64; 2], step: i64) -> Option<impl Fn(usize) -> u64> {
        let shift = if self.pages.is_empty() { 0 } else { PAGE_BITS };
        if ends[0].min(ends[1]) < self.flat.len() as u64 || step.trailing_zeros() < shift {
            return None;
        }
        let (slots, [first, second]) =
            self.slots.evenly_spaced(ends.map(|key| key >> shift), step >> shift)?;
        let (stride, offset) = (second.wrapping_sub(first), ends[0] as usize % PAGE);
        Some(move |index: usize| {
            let slot = slots[first.wrapping_add(stride.wrapping_mul(index))];
            if shift == 0 { slot } else { self.pages[slot as usize + offset] }
        })
    }

    /// A quicker `get` for keys that often lie in the same page as the one before.
    #[inline(always)]
    pub(super) fn neighbours_getter(&self) -> impl FnMut(u64) -> u64 {
        let (mut last_page, mut words) = (u64::MAX, &[0; PAGE][..]);
        move |key| {
            if key >> PAGE_BITS != last_page {
                if self.pages.is_empty() || key < self.flat.len() as u64 {
                    return self.get(key);
                }
                last_page = key >> PAGE_BITS;
                words = &self.pages[self.slots.get(last_page) as usize..][..PAGE];
            }
            words[key as usize % PAGE]
        }
    }

    /// Sets `bits`, which are not 0, in the word of `key`.
    #[inline(always)]
    pub(super) fn add(&mut self, key: u64, bits: u64, meter: &Meter) -> Result<(), SearchError> {
        if key >= self.flat.len() as u64 && (key < ALWAYS_FLAT || self.slots.is_full()) {
            self.make_room(key, meter)?;
        }
        self.put(key, bits);
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, key: u64, bits: u64) {
        if let Some(word) = self.flat.get_mut(key as usize) {
            *word |= bits;
        } else if self.pages.is_empty() {
            *self.slots.entry(key) |= bits;
        } else {
            let start = self.slots.entry(key >> PAGE_BITS);
            if *start == 0 {
                *start = self.pages.len() as u64;
                self.pages.extend_from_slice(&[0; PAGE]);
            }
            self.pages[*start as usize + key as usize % PAGE] |= bits;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.flat[..]) + self.slots.bytes() + size_of_val(&self.pages[..])
    }

    /// The keys and the words that one entry of `slots` stands for: one word, or those of a page.
    fn words_of(&self, (key, value): (u64, u64)) -> impl Iterator<Item = (u64, u64)> {
        let is_paged = !self.pages.is_empty();
        let word = move |offset: usize| match is_paged {
            true => (key << PAGE_BITS | offset as u64, self.pages[value as usize + offset]),
            false => (key, value),
        };
        (0..if is_paged { PAGE } else { 1 }).map(word).filter(|&(_, word)| word != 0)
    }

    /// Every key with its word.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        let others = self.slots.entries().flat_map(|slot| self.words_of(slot));
        (0..).zip(self.flat.iter().copied()).chain(others)
    }

    /// The greatest length at which the flat array would have one word in `SPARSEST_FLAT` in use.
    /// Each page is assumed to be half full.
    fn best_flat_len(&self) -> usize {
        let (shift, words) = if self.pages.is_empty() { (0, 1) } else { (PAGE_BITS, PAGE / 2) };
        let mut by_bits = [0; 65];
        for (key, _) in self.slots.entries() {
            by_bits[(64 - (key << shift).leading_zeros()) as usize] += words;
        }
        let mut best = self.flat.len();
        let mut count = self.flat.iter().filter(|&&word| word != 0).count();
        for (bits, &more) in by_bits.iter().enumerate().take(40) {
            count += more;
            let sparsest =
                if bits <= SMALL_FLAT_BITS { SPARSEST_SMALL_FLAT } else { SPARSEST_FLAT };
            if more > 0 && 1 << bits <= sparsest * count {
                best = 1 << bits;
            }
        }
        best
    }

    /// Whether the words outside the flat array lie close enough for pages.
    fn suits_pages(&self) -> bool {
        let sample = Vec::from_iter(self.slots.entries().step_by(self.slots.len() / SAMPLES + 1));
        if !self.pages.is_empty() {
            let words = sample.iter().flat_map(|&slot| self.words_of(slot)).count();
            return 2 * words >= WORDS_PER_PAGE * sample.len();
        }
        // Estimate how many pages the sampled words would need: a word whose page would hold `n`
        // words counts as `1/n` of a page.
        let share = |&(key, _): &(u64, u64)| {
            let first = key >> PAGE_BITS << PAGE_BITS;
            let neighbours = (0..PAGE as u64).filter(|offset| self.get(first + offset) != 0);
            1.0 / neighbours.count() as f64
        };
        self.slots.len() >= SAMPLES
            && sample.iter().map(share).sum::<f64>() * WORDS_PER_PAGE as f64 <= sample.len() as f64
    }

    /// Makes room for `key`. After an error nothing has changed.
    #[cold]
    fn make_room(&mut self, key: u64, meter: &Meter) -> Result<(), SearchError> {
        if key < ALWAYS_FLAT {
            self.flat.resize((key as usize + 1).next_multiple_of(PAGE), 0);
            return Ok(());
        }
        let (flat_len, is_paged) = (self.best_flat_len(), self.suits_pages());
        if flat_len == self.flat.len() && is_paged != self.pages.is_empty() {
            return self.slots.grow(meter);
        }
        let words = || self.slots.entries().flat_map(|slot| self.words_of(slot));
        let outside = words().filter(|&(key, _)| key >= flat_len as u64).count();
        meter.reserve(8 * flat_len + 32 * outside)?;
        // Zeroed memory from the system costs nothing until it is touched.
        let mut flat = vec![0; flat_len];
        flat[..self.flat.len()].copy_from_slice(&self.flat);
        let pages = vec![0; if is_paged { PAGE } else { 0 }];
        let mut new = Self { flat, slots: Slots::default(), pages };
        new.slots.grow(meter)?;
        for (key, word) in words() {
            new.put(key, word);
            if new.slots.is_full() {
                new.slots.grow(meter)?;
            }
        }
        *self = new;
        Ok(())
    }
}
