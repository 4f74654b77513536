//! A hash table from the keys of `key.rs` to numbers.

mod cells;

use self::cells::Cells;
use crate::key::{Key, Probe};
use crate::runtime::heap::Heap;
use crate::stop::Result;

/// The value of a key that has none.
pub(crate) const ABSENT: i64 = 0;
/// Integer keys move to an array once they fill one place in this many.
const SPARSEST: usize = 12;
/// The same for other keys and their cells, which are bytes. A small table is quick as it is.
const SPARSEST_CELLS: usize = 48;
const FEWEST_FOR_CELLS: usize = 1000;

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    value: i64,
}

const VACANT: Entry = Entry { key: Key(0), value: ABSENT };

/// Open addressing, with an array for small integers. A key is never removed.
pub(crate) struct KeyMap {
    /// By the index of a key.
    dense: Vec<i64>,
    cells: Cells,
    /// How many cells have a value; `None` if a value may need more than a byte.
    filled_cells: Option<usize>,
    entries: Vec<Entry>,
    /// The words of the long keys.
    pool: Vec<u64>,
    hashed: usize,
    integers: usize,
    /// 0 if keys can differ in their turn, and else 1.
    index_shift: u32,
    hash_shift: u32,
}

impl KeyMap {
    pub(crate) fn new(has_turns: bool) -> Self {
        Self {
            dense: Vec::new(),
            cells: Cells::default(),
            filled_cells: None,
            entries: vec![VACANT; 8],
            pool: Vec::new(),
            hashed: 0,
            integers: 0,
            index_shift: u32::from(!has_turns),
            hash_shift: 61,
        }
    }

    /// A table whose values all fit a byte.
    pub(crate) fn of_bytes(has_turns: bool) -> Self {
        Self { filled_cells: Some(0), ..Self::new(has_turns) }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.cells.bytes.len()
            + size_of_val(&self.dense[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.pool[..])
    }

    /// The work of one look-up, which grows as the table outgrows the processor's caches.
    pub(crate) fn cost(&self) -> u64 {
        match self.entries.len() {
            ..65_536 => 4,
            65_536..1_048_576 => 12,
            _ => 40,
        }
    }

    /// The words of a long key that is in the table, and what follows them.
    pub(crate) fn words_of(&self, key: Key) -> &[u64] {
        if key.is_long() { &self.pool[key.offset()..] } else { &[] }
    }

    #[inline]
    fn index(&self, key: Key) -> usize {
        key.integer_index() >> self.index_shift
    }

    /// The slot that holds a key which passes `is_it`, or the vacant one where it would go.
    #[inline(always)]
    fn slot(&self, key: Key, is_it: impl Fn(Key) -> bool) -> usize {
        let mut slot = (key.hash() >> self.hash_shift) as usize;
        loop {
            let found = self.entries[slot].key;
            if is_it(found) || found == VACANT.key {
                return slot;
            }
            slot = (slot + 1) & (self.entries.len() - 1);
        }
    }

    #[inline(always)]
    fn find(&self, Probe { key, words }: Probe) -> usize {
        if !key.is_long() {
            return self.slot(key, |found| found == key);
        }
        self.slot(key, |found| {
            found.0 as u32 == key.0 as u32
                && words.iter().zip(&self.pool[found.offset()..]).all(|(a, b)| a == b)
        })
    }

    #[inline(always)]
    pub(crate) fn get(&self, probe: Probe) -> i64 {
        if let Some(&value) = self.dense.get(self.index(probe.key)) {
            return value;
        }
        match self.cells.index(probe.key) {
            Some(index) => self.cells.bytes[index].into(),
            None => self.entries[self.find(probe)].value,
        }
    }

    /// Sets a value, and gives the key in the form in which it is stored.
    #[inline]
    pub(crate) fn insert(&mut self, probe: Probe, value: i64, heap: &Heap) -> Result<Key> {
        let index = self.index(probe.key);
        if let Some(known) = self.dense.get_mut(index) {
            self.integers += usize::from(*known == ABSENT);
            *known = value;
            return Ok(probe.key);
        }
        if let Some(index) = self.cells.index(probe.key) {
            let is_new = std::mem::replace(&mut self.cells.bytes[index], value as i8) == 0;
            self.filled_cells = self.filled_cells.map(|filled| filled + usize::from(is_new));
            return Ok(probe.key);
        }
        let slot = self.find(probe);
        if self.entries[slot].key == VACANT.key {
            if 8 * (self.hashed + 1) > 5 * self.entries.len() {
                self.grow(heap)?;
                return self.insert(probe, value, heap);
            }
            self.hashed += 1;
            self.entries[slot].key = probe.key;
            if probe.key.is_long() {
                self.entries[slot].key = probe.key.stored_at(self.pool.len())?;
                self.pool.extend_from_slice(probe.words);
            }
        }
        self.entries[slot].value = value;
        Ok(self.entries[slot].key)
    }

    /// Changes the value of a key that `insert` gave.
    #[inline]
    pub(crate) fn update(&mut self, key: Key, value: i64) {
        let index = self.index(key);
        match (self.dense.get_mut(index), self.cells.index(key)) {
            (Some(known), _) => *known = value,
            (_, Some(index)) => self.cells.bytes[index] = value as i8,
            _ => {
                let slot = self.slot(key, |found| found == key);
                self.entries[slot].value = value;
            }
        }
    }

    /// Makes cells for the short keys in the hash table too, if they would be full enough. It gives
    /// how many those keys are.
    fn widen_cells(&mut self, heap: &Heap) -> Result<usize> {
        let short = || self.entries.iter().map(|entry| entry.key).filter(|key| key.is_short());
        let (Some(filled), Some(one)) = (self.filled_cells, short().next()) else { return Ok(0) };
        let start = (0, self.cells.varying_from(one));
        let (count, varying) =
            short().fold(start, |(n, bits), key| (n + 1, bits | (key.0 ^ one.0)));
        let all = filled + count;
        if all < FEWEST_FOR_CELLS || varying.count_ones() > (SPARSEST_CELLS * all).ilog2() {
            return Ok(0);
        }
        heap.reserve((1 << varying.count_ones()) / size_of::<u64>())?;
        let Some(mut wider) = Cells::new(one, varying) else { return Ok(0) };
        heap.charge(self.cells.bytes.len() / 2 + 4 * filled);
        for (key, value) in self.cells.entries() {
            wider.index(key).into_iter().for_each(|index| wider.bytes[index] = value);
        }
        // The entries are copied now, so that none is hidden if the table then has no room to grow.
        for entry in &self.entries {
            wider
                .index(entry.key)
                .into_iter()
                .for_each(|index| wider.bytes[index] = entry.value as i8);
        }
        (self.cells, self.filled_cells) = (wider, Some(all));
        Ok(count)
    }

    /// The heap is asked for the room, since it knows what is left of the budget.
    #[cold]
    fn grow(&mut self, heap: &Heap) -> Result<()> {
        let integers = self.entries.iter().map(|entry| entry.key).filter(|key| key.is_integer());
        let (count, most) =
            integers.fold((0, 0), |(n, most), key| (n + 1, self.index(key).max(most)));
        let is_dense = count > 0 && most < SPARSEST * (self.integers + count) + 64;
        let dense_len =
            if is_dense { (most + 1).max(self.dense.len() * 5 / 4) } else { self.dense.len() };
        let hashed = self.hashed - if is_dense { count } else { 0 } - self.widen_cells(heap)?;
        let slots = (hashed * 5 / 2).next_power_of_two().max(8);
        heap.reserve(2 * slots + dense_len - self.dense.len())?;
        heap.charge(2 * slots + (dense_len - self.dense.len()) / 2);
        self.dense.resize(dense_len, ABSENT);
        (self.hashed, self.hash_shift) = (hashed, 64 - slots.ilog2());
        for entry in std::mem::replace(&mut self.entries, vec![VACANT; slots]) {
            let index = self.index(entry.key);
            if let Some(known) = self.dense.get_mut(index) {
                *known = entry.value;
                self.integers += 1;
            } else if entry.key != VACANT.key && self.cells.index(entry.key).is_none() {
                let slot = self.slot(entry.key, |_| false);
                self.entries[slot] = entry;
            }
        }
        Ok(())
    }
}
