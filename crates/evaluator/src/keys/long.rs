//! The keys of objects whose items do not fit one word. Each such object is stored once, and its
//! key is its serial number.

use boyi_search::{Key, SearchError};
use hashbrown::HashTable;

use super::joined;
use crate::key::{Coding, LONG, header, read_header};
use crate::runtime::heap::Heap;
use crate::runtime::value::ValueKind;
use crate::stop::Result;

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub(super) struct LongKeys {
    /// For each object its key, a header with its width and its length, and then its packed codes.
    pool: Vec<u64>,
    /// Where each object begins in `pool`, by its serial number.
    starts: Vec<u32>,
    /// Pairs of a hash and a start in the pool, for finding an object by its contents.
    index: HashTable<(u32, u32)>,
}

/// A stored object.
pub(super) struct Packed<'a> {
    pub(super) kind: ValueKind,
    pub(super) coding: Coding,
    pub(super) len: usize,
    pub(super) width: u32,
    /// The codes, packed as many to a word as fit.
    pub(super) words: &'a [u64],
}

impl LongKeys {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.pool[..]) + size_of_val(&self.starts[..]) + self.index.allocation_size()
    }

    /// The key of an object whose codes each fit `width` bits.
    pub(super) fn key(
        &mut self,
        heap: &Heap,
        kind: ValueKind,
        coding: Coding,
        codes: &[u64],
        width: u32,
    ) -> Result<Key> {
        let start = self.pool.len();
        let offset = u32::try_from(start).map_err(|_| SearchError::OutOfMemory)?;
        if self.index.len() == self.index.capacity() {
            heap.reserve(2 * self.index.allocation_size() / size_of::<u64>())?;
        }
        heap.charge(if self.starts.len() < 1 << 16 { 8 } else { 30 });
        let key = LONG | self.starts.len() as u64;
        self.pool.extend([key, header(kind, coding, width as usize - 1) | codes.len() as u64]);
        self.pool.extend(codes.chunks((64 / width) as usize).map(|chunk| joined(chunk, width)));

        let words = &self.pool[start + 1..];
        let mix = |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(SPREAD);
        let hash = (words.iter().fold(0, mix) >> 32) as u32;
        let spread = |hash: u32| u64::from(hash).wrapping_mul(SPREAD);
        let is_it = |&(other_hash, other): &(u32, u32)| {
            let others = &self.pool[other as usize + 1..];
            other_hash == hash && words.iter().zip(others).all(|(a, b)| a == b)
        };
        if let Some(&(_, known)) = self.index.find(spread(hash), is_it) {
            self.pool.truncate(start);
            return Ok(self.pool[known as usize]);
        }
        self.index.insert_unique(spread(hash), (hash, offset), |&(hash, _)| spread(hash));
        self.starts.push(offset);
        Ok(key)
    }

    pub(super) fn packed(&self, key: Key) -> Packed<'_> {
        let stored = &self.pool[self.starts[(key ^ LONG) as usize] as usize + 1..];
        let (kind, coding, width) = read_header(stored[0]);
        Packed {
            kind,
            coding,
            len: stored[0] as u32 as usize,
            width: width as u32 + 1,
            words: &stored[1..],
        }
    }
}
