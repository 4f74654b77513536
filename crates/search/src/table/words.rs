//! A map from integers to words, which lays itself out to suit its keys.
//!
//! Small keys index a flat array. The others are hashed: one by one if they are scattered, and in pages
//! of neighbours if they come in runs, as the rows of a table of `(l, r)` do. The layout is chosen
//! anew whenever the hash table fills up, so no bounds need be known.

use crate::{Meter, SearchError};

const PAGE_BITS: u32 = 4;
const PAGE: usize = 1 << PAGE_BITS;
/// The flat array takes keys below this at once.
const ALWAYS_FLAT: u64 = 64;
/// Beyond that, it grows to any length at which one word in this many is in use.
const SPARSEST_FLAT: usize = 16;
/// Pages are begun when they would hold this many words on average, and given up at half as many.
const WORDS_PER_PAGE: usize = 4;
/// How many words are looked at, to tell how full pages would be.
const SAMPLES: usize = 64;

/// A word or the start of a page, under its key. A slot is free if its value is 0.
#[derive(Clone, Copy, Default)]
struct HashSlot {
    key: u64,
    value: u64,
}

/// A word for each key, which is 0 until bits are added to it.
#[derive(Default)]
pub(super) struct WordMap {
    flat: Vec<u64>,
    /// A hash table with linear probing. Its length is 0 or a power of two, and half of it is free.
    slots: Vec<HashSlot>,
    used_slots: usize,
    /// Empty unless the slots point to pages. The first page stays blank, for the free slots.
    pages: Vec<u64>,
}

impl WordMap {
    /// Where `key` is or would go; beyond the slots if there are none.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        let mask = self.slots.len().wrapping_sub(1);
        let mut index = (product as u64 ^ (product >> 64) as u64) as usize & mask;
        while self.slots.get(index).is_some_and(|slot| slot.key != key && slot.value != 0) {
            index = (index + 1) & mask;
        }
        index
    }

    #[inline(always)]
    fn slot_value(&self, key: u64) -> u64 {
        self.slots.get(self.find(key)).map_or(0, |slot| slot.value)
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> u64 {
        match self.flat.get(key as usize) {
            Some(&word) => word,
            None if self.pages.is_empty() => self.slot_value(key),
            None => self.pages[self.slot_value(key >> PAGE_BITS) as usize + key as usize % PAGE],
        }
    }

    /// Sets `bits`, which are not 0, in the word of `key`.
    #[inline(always)]
    pub(super) fn add(&mut self, key: u64, bits: u64, meter: &Meter) -> Result<(), SearchError> {
        if key >= self.flat.len() as u64 && (key < ALWAYS_FLAT || self.is_full()) {
            self.make_room(key, meter)?;
        }
        self.put(key, bits);
        Ok(())
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        2 * self.used_slots >= self.slots.len()
    }

    #[inline(always)]
    fn put(&mut self, key: u64, bits: u64) {
        if let Some(word) = self.flat.get_mut(key as usize) {
            *word |= bits;
            return;
        }
        let slot_key = if self.pages.is_empty() { key } else { key >> PAGE_BITS };
        let index = self.find(slot_key);
        let slot = &mut self.slots[index];
        self.used_slots += usize::from(slot.value == 0);
        slot.key = slot_key;
        if self.pages.is_empty() {
            slot.value |= bits;
            return;
        }
        if slot.value == 0 {
            slot.value = self.pages.len() as u64;
            self.pages.extend_from_slice(&[0; PAGE]);
        }
        self.pages[slot.value as usize + key as usize % PAGE] |= bits;
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.flat[..]) + size_of_val(&self.slots[..]) + size_of_val(&self.pages[..])
    }

    /// The keys and the words that one slot stands for.
    fn words_of(&self, slot: HashSlot) -> impl Iterator<Item = (u64, u64)> {
        let is_paged = !self.pages.is_empty();
        let word = move |offset: usize| match is_paged {
            true => {
                (slot.key << PAGE_BITS | offset as u64, self.pages[slot.value as usize + offset])
            }
            false => (slot.key, slot.value),
        };
        (0..if is_paged { PAGE } else { 1 }).map(word).filter(|&(_, word)| word != 0)
    }

    fn used(&self) -> impl Iterator<Item = HashSlot> {
        self.slots.iter().copied().filter(|slot| slot.value != 0)
    }

    /// The longest flat array that would be full enough. A page counts as half full.
    fn best_flat_len(&self) -> usize {
        let (shift, words) = if self.pages.is_empty() { (0, 1) } else { (PAGE_BITS, PAGE / 2) };
        let mut by_bits = [0; 65];
        for slot in self.used() {
            by_bits[(64 - (slot.key << shift).leading_zeros()) as usize] += words;
        }
        let mut best = self.flat.len();
        let mut count = self.flat.iter().filter(|&&word| word != 0).count();
        for (bits, &more) in by_bits.iter().enumerate().take(40) {
            count += more;
            if more > 0 && 1 << bits <= SPARSEST_FLAT * count {
                best = 1 << bits;
            }
        }
        best
    }

    /// Whether the hashed words lie close enough for pages. Slots are in the order of their hashes, so
    /// the first ones are a fair sample.
    fn suits_pages(&self) -> bool {
        let sample = || self.used().take(SAMPLES);
        if !self.pages.is_empty() {
            let words = sample().flat_map(|slot| self.words_of(slot)).count();
            return 2 * words >= WORDS_PER_PAGE * sample().count();
        }
        // A word with n - 1 neighbours accounts for 1/n of a page.
        let share = |slot: HashSlot| {
            let first = slot.key >> PAGE_BITS << PAGE_BITS;
            let neighbours = (0..PAGE as u64).filter(|offset| self.get(first + offset) != 0);
            1.0 / neighbours.count() as f64
        };
        self.used_slots >= SAMPLES
            && sample().map(share).sum::<f64>() * WORDS_PER_PAGE as f64 <= SAMPLES as f64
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
            return self.double_slots(meter);
        }
        let words = || self.used().flat_map(|slot| self.words_of(slot));
        let hashed = words().filter(|&(key, _)| key >= flat_len as u64).count();
        let expected_slots = if is_paged { 0 } else { (2 * hashed + 2).next_power_of_two() };
        meter.reserve(8 * flat_len + 16 * expected_slots + usize::from(is_paged) * 32 * hashed)?;
        // Zeroed memory from the system costs nothing until it is touched.
        let mut flat = vec![0; flat_len];
        flat[..self.flat.len()].copy_from_slice(&self.flat);
        let mut new = Self {
            flat,
            slots: vec![HashSlot::default(); expected_slots.max(8)],
            used_slots: 0,
            pages: vec![0; if is_paged { PAGE } else { 0 }],
        };
        for (key, word) in words() {
            new.put(key, word);
            if new.is_full() {
                new.double_slots(meter)?;
            }
        }
        *self = new;
        Ok(())
    }

    fn double_slots(&mut self, meter: &Meter) -> Result<(), SearchError> {
        let len = (2 * self.slots.len()).max(8);
        meter.reserve(len * size_of::<HashSlot>())?;
        for slot in std::mem::replace(&mut self.slots, vec![HashSlot::default(); len]) {
            if slot.value != 0 {
                let index = self.find(slot.key);
                self.slots[index] = slot;
            }
        }
        Ok(())
    }
}
