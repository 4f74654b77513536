//! Outcomes at two bits each, in blocks of consecutive numbers.
//!
//! Only the blocks in use exist, so the table is dense where the numbers are, and needs no bound on
//! them. A large search mostly waits for this table's memory. So it probes the blocks themselves, at
//! one cache miss a look-up, where a general hash map has a second for its control bytes.

use std::hash::BuildHasher;

use boyi_game::Outcome;
use hashbrown::DefaultHashBuilder;

use crate::table::Numbered;

const PER_BLOCK: u64 = 32;
const CODES: [Option<Outcome>; 4] =
    [None, Some(Outcome::Loss), Some(Outcome::Draw), Some(Outcome::Win)];

/// The outcomes of the numbers from `key * PER_BLOCK` on. A block without codes is free.
#[derive(Clone, Copy, Default)]
struct Block {
    key: u64,
    codes: u64,
}

/// A hash table with linear probing. Its length is 0 or a power of two, and some block is free.
#[derive(Default)]
pub(crate) struct PackedOutcomes {
    blocks: Vec<Block>,
    used: usize,
    hasher: DefaultHashBuilder,
}

impl PackedOutcomes {
    /// Where the block of `key` is, or would go; `None` before anything is allocated.
    #[inline]
    fn slot(&self, key: u64) -> Option<usize> {
        let mask = self.blocks.len().checked_sub(1)?;
        let mut slot = self.hasher.hash_one(key) as usize & mask;
        while self.blocks[slot].key != key && self.blocks[slot].codes != 0 {
            slot = (slot + 1) & mask;
        }
        Some(slot)
    }

    #[inline]
    fn add(&mut self, key: u64, codes: u64) {
        let slot = self.slot(key).expect("room is made first");
        let block = &mut self.blocks[slot];
        self.used += usize::from(block.codes == 0);
        *block = Block { key, codes: block.codes | codes };
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Block::default(); (2 * self.blocks.len()).max(4)];
        self.used = 0;
        for block in std::mem::replace(&mut self.blocks, larger) {
            if block.codes != 0 {
                self.add(block.key, block.codes);
            }
        }
    }
}

/// The key of a number's block, and the shift of its code.
#[inline]
fn locate(number: u64) -> (u64, u64) {
    (number / PER_BLOCK, number % PER_BLOCK * 2)
}

impl Numbered for PackedOutcomes {
    type Value = Outcome;

    #[inline]
    fn get(&self, number: u64) -> Option<Outcome> {
        let (key, shift) = locate(number);
        CODES[(self.blocks[self.slot(key)?].codes >> shift & 3) as usize]
    }

    #[inline]
    fn insert(&mut self, number: u64, outcome: Outcome) {
        if self.used >= self.blocks.len() / 2 {
            self.grow();
        }
        let (key, shift) = locate(number);
        self.add(key, (outcome as u64 + 1) << shift);
    }

    fn allocation(&self) -> usize {
        size_of_val(&self.blocks[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(number: u64) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][(number % 3) as usize]
    }

    #[test]
    fn holds_what_was_put_in_and_nothing_else() {
        // Many tables, since each has its own hash, and some probe must run past the end.
        for stride in (2..100).step_by(2).chain([1 << 32, 1 << 58]) {
            let mut table = PackedOutcomes::default();
            assert_eq!(table.get(0), None);
            let numbers = (0..32).flat_map(|i| [i * stride, u64::MAX - i * stride]);
            numbers.clone().for_each(|number| table.insert(number, outcome(number)));
            for number in numbers {
                assert_eq!(
                    (table.get(number), table.get(number ^ 1).is_some()),
                    (Some(outcome(number)), false)
                );
            }
        }
    }

    #[test]
    fn a_second_insertion_changes_nothing() {
        let mut table = PackedOutcomes::default();
        table.insert(7, Outcome::Win);
        table.insert(7, Outcome::Win);
        assert_eq!(table.get(7), Some(Outcome::Win));
    }

    #[test]
    fn consecutive_numbers_take_about_a_byte_each() {
        let mut table = PackedOutcomes::default();
        assert_eq!(table.allocation(), 0);
        (0..990).for_each(|number| table.insert(number, outcome(number)));
        assert_eq!(table.allocation(), 1024);
        assert!((0..990).all(|number| table.get(number) == Some(outcome(number))));
    }
}
