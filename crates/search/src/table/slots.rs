//! A map from integers to words other than 0. Keys in one *box*, a set of keys that differ only in
//! a few bits, index an array. All other keys go in a hash table.
//!
//! The keys of pairs such as `(l, r)` differ only in the low bits of each of their two fields.
//! Those bits, pushed together, index an array. So a lookup needs no hash and no probing, and no
//! bounds need be known.

use crate::{BitRun, BoxShape, Meter, SearchError};

/// The array for a box of keys may have at most this many entries per key in use. A hash table
/// would take about as much room.
const SPARSEST_BOX: usize = 8;
/// How many keys of the hash table are sampled to choose the bits that index the next array. A
/// small sample seldom includes a stray key, which would make that array too sparse.
const SAMPLES: usize = 32;

/// An array with a word for each key of a box: the keys that agree with `shape.base` in the bits
/// `shape.fixed`.
#[derive(Default)]
struct KeyBox {
    shape: BoxShape,
    /// The runs of varying bits after the first [`BoxShape::RUNS`], which `shape` has no room for.
    other_runs: Vec<BitRun>,
    /// The array. It is empty until a box has been chosen.
    words: Vec<u64>,
}

impl KeyBox {
    fn new(key: u64, free: u64) -> Self {
        let (mut runs, mut left) = (Vec::new(), free);
        while left != 0 {
            let mask = left & !left.wrapping_add(1 << left.trailing_zeros());
            let shift = mask.trailing_zeros() - (free ^ left).count_ones();
            runs.push(BitRun { mask, shift: shift.into() });
            left ^= mask;
        }
        let shape = BoxShape {
            fixed: !free,
            base: key & !free,
            run_count: runs.len() as u64,
            runs: std::array::from_fn(|index| runs.get(index).copied().unwrap_or_default()),
        };
        let other_runs = runs.split_off(runs.len().min(BoxShape::RUNS));
        Self { shape, other_runs, words: vec![0; 1 << free.count_ones()] }
    }

    /// The index of `key` in `words`. It is out of bounds if `key` is not in the box.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        let BoxShape { fixed, base, run_count, runs } = &self.shape;
        if key & fixed != *base {
            return usize::MAX;
        }
        let bits = |run: &BitRun| (key & run.mask) >> run.shift;
        let mut index = bits(&runs[0]) | bits(&runs[1]);
        if *run_count > 2 {
            index |= bits(&runs[2]) | bits(&runs[3]);
            for run in &self.other_runs {
                // `black_box` keeps the compiler from vectorising this loop, which has only a round
                // or two.
                index = std::hint::black_box(index | bits(run));
            }
        }
        index as usize
    }

    fn key(&self, index: usize) -> u64 {
        let runs = self.shape.runs.iter().chain(&self.other_runs);
        runs.fold(self.shape.base, |key, run| key | (index as u64) << run.shift & run.mask)
    }
}

#[derive(Default)]
pub(super) struct Slots {
    boxed: KeyBox,
    /// A hash table of (key, word), with linear probing. Its length is 0 or a power of two, and it
    /// is at most half full.
    hashed: Vec<(u64, u64)>,
    hashed_len: usize,
    len: usize,
}

impl Slots {
    /// The index at which `key` is or would go in the hash table. It is out of bounds if the table
    /// is empty.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        let mask = self.hashed.len().wrapping_sub(1);
        let mut index = (product as u64 ^ (product >> 64) as u64) as usize & mask;
        while self.hashed.get(index).is_some_and(|&(other, word)| other != key && word != 0) {
            index = (index + 1) & mask;
        }
        index
    }

    /// The word of `key`, or 0.
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> u64 {
        match self.boxed.words.get(self.boxed.index(key)) {
            Some(&word) => word,
            None => self.hashed_word(key),
        }
    }

    /// This is not inlined, so that it takes no registers from the loops that look keys up in the
    /// box.
    #[inline(never)]
    fn hashed_word(&self, key: u64) -> u64 {
        self.hashed.get(self.find(key)).map_or(0, |&(_, word)| word)
    }

    /// The word of `key`, which the caller must not leave at 0. The map must not be full.
    #[inline(always)]
    pub(super) fn entry(&mut self, key: u64) -> &mut u64 {
        let index = self.boxed.index(key);
        let word = if index < self.boxed.words.len() {
            &mut self.boxed.words[index]
        } else {
            let index = self.find(key);
            let slot = &mut self.hashed[index];
            self.hashed_len += usize::from(slot.1 == 0);
            slot.0 = key;
            &mut slot.1
        };
        self.len += usize::from(*word == 0);
        word
    }

    #[inline(always)]
    pub(super) fn boxed(&self) -> (&BoxShape, &[u64]) {
        (&self.boxed.shape, &self.boxed.words)
    }

    /// The words of the box, and the indices in them of the keys `first` and `first + step`. `None`
    /// unless all the keys from `first` to `last` that lie `step` apart have evenly spaced indices.
    /// They have if they differ only within one run of the bits that vary in the box.
    #[inline(always)]
    pub(super) fn evenly_spaced(
        &self,
        [first, last]: [u64; 2],
        step: i64,
    ) -> Option<(&[u64], [usize; 2])> {
        let highest = (first ^ last).checked_ilog2().unwrap_or(0);
        // From 0x120 to 0x720 in steps of 0x100, the bits that change are 0x700.
        let changing = (u64::MAX >> (63 - highest)) & (u64::MAX << step.trailing_zeros());
        let indices = [first, first.wrapping_add_signed(step)].map(|key| self.boxed.index(key));
        let is_inside = indices.iter().all(|&index| index < self.boxed.words.len());
        (is_inside && changing & self.boxed.shape.fixed == 0)
            .then_some((&self.boxed.words, indices))
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        2 * self.hashed_len >= self.hashed.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.boxed.words[..]) + size_of_val(&self.hashed[..])
    }

    /// The entries of the hash table. They come in hash order, so the first ones are a fair sample.
    fn hashed_entries(&self) -> impl Iterator<Item = (u64, u64)> {
        self.hashed.iter().copied().filter(|&(_, word)| word != 0)
    }

    /// Every key with its word.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        let boxed = self.boxed.words.iter().enumerate().filter(|&(_, &word)| word != 0);
        boxed.map(|(index, &word)| (self.boxed.key(index), word)).chain(self.hashed_entries())
    }

    /// Proposes a larger box that also covers a sample of the hashed keys. Returns a key in it, the
    /// bits that vary, and how many keys stay outside. `None` if the box would be too sparse.
    fn wider_box(&self) -> Option<(u64, u64, usize)> {
        let keys = || self.hashed_entries().map(|(key, _)| key);
        let (base, free) = match self.boxed.words.is_empty() {
            true => (keys().next()?, 0),
            false => (self.boxed.shape.base, !self.boxed.shape.fixed),
        };
        let free = keys().take(SAMPLES).fold(free, |free, key| free | key ^ base);
        let places = 1usize.checked_shl(free.count_ones())?;
        if places > SPARSEST_BOX * self.len {
            return None;
        }
        let left_out = keys().filter(|key| (key ^ base) & !free != 0).count();
        (places <= SPARSEST_BOX * (self.len - left_out)).then_some((base, free, left_out))
    }

    /// Makes room for more keys. After an error nothing has changed.
    pub(super) fn grow(&mut self, meter: &Meter) -> Result<(), SearchError> {
        let Some((base, free, left_out)) = self.wider_box() else {
            let capacity = (2 * self.hashed.len()).max(8);
            meter.reserve(capacity * size_of::<(u64, u64)>())?;
            for (key, word) in std::mem::replace(&mut self.hashed, vec![(0, 0); capacity]) {
                if word != 0 {
                    let index = self.find(key);
                    self.hashed[index] = (key, word);
                }
            }
            return Ok(());
        };
        // Growing reads every key. Leave free room in proportion to their number, so that the cost
        // per new key stays constant.
        let capacity = (2 * left_out + self.len / 16 + 8).next_power_of_two();
        meter.reserve((8 << free.count_ones()) + capacity * size_of::<(u64, u64)>())?;
        let boxed = KeyBox::new(base, free);
        let mut new = Self { boxed, hashed: vec![(0, 0); capacity], hashed_len: 0, len: 0 };
        self.entries().for_each(|(key, word)| *new.entry(key) = word);
        *self = new;
        Ok(())
    }
}
