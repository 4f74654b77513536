//! Positive integers that collide in each kind of hash table.

use std::iter;

use boyi_cases::Int;

/// The bucket counts through which an `unordered_map` grows, as measured with GCC 12 and Clang 14.
/// It takes the next when it has more keys than buckets.
const LIBSTDCXX_BUCKETS: &[Int] =
    &[2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697, 1_447_153];
const LIBCXX_BUCKETS: &[Int] =
    &[3203, 6421, 12_853, 25_717, 51_437, 102_877, 205_759, 411_527, 823_117, 1_646_237];
/// The bucket counts that libstdc++ chooses after `reserve(n)`, for usual limits such as
/// `n = 200000`.
const RESERVED_BUCKETS: &[Int] =
    &[53_201, 107_897, 202_409, 324_503, 410_857, 520_241, 608_903, 1_056_323];

/// On a collision, a CPython set tries this many following slots before it jumps elsewhere.
const SET_RUN: usize = 9;
/// The most numbers that `chain_of_probes` tries when it looks for distinct colliding keys.
const MOST_CANDIDATES: usize = 30_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HashTable {
    Libstdcxx,
    /// The same table after `reserve(k * n)`, where `k` is this number and `n` is the number of
    /// keys.
    LibstdcxxReserved(Int),
    Libcxx,
    /// `gp_hash_table` and `cc_hash_table`, which take the low bits of a key.
    PolicyBased,
    CpythonDict,
    CpythonSet,
    /// Both the dicts and the sets of PyPy.
    Pypy,
}

impl HashTable {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Libstdcxx | Self::LibstdcxxReserved(_) | Self::Libcxx => {
                "`unordered_map` and `unordered_set`"
            }
            Self::PolicyBased => "`gp_hash_table` and `cc_hash_table`",
            Self::CpythonDict => "`dict`, `Counter` and `defaultdict`",
            Self::CpythonSet => "`set`",
            Self::Pypy => "`dict`, `Counter` and `set`",
        }
    }

    /// At most `count` keys from 1 to `greatest` that are slow to insert in this order.
    pub(super) fn keys(self, count: usize, greatest: Int, may_repeat: bool) -> Option<Vec<Int>> {
        let wanted = count as Int;
        let (step, distinct) = match self {
            Self::Libstdcxx => worst_buckets(LIBSTDCXX_BUCKETS, wanted, greatest)?,
            Self::Libcxx => worst_buckets(LIBCXX_BUCKETS, wanted, greatest)?,
            Self::LibstdcxxReserved(times) => {
                let buckets = *RESERVED_BUCKETS.iter().find(|&&it| it >= times * wanted)?;
                (buckets, wanted.min(greatest / buckets))
            }
            Self::PolicyBased => {
                // The table grows so as to stay less than half full. Find the first size that holds
                // all the keys, when the keys are multiples of that size.
                let mut sizes = (1..40).map(|bits| (1 << bits, wanted.min(greatest >> bits)));
                sizes.find(|&(size, distinct)| 2 * distinct < size)?
            }
            Self::CpythonDict | Self::CpythonSet | Self::Pypy => {
                return self.chain_of_probes(count, greatest, may_repeat);
            }
        };
        let multiples = (1..=distinct).map(|factor| factor * step);
        // In a table with open addressing, the last keys inserted take longest to find, so repeat
        // those.
        let repeats =
            multiples.clone().rev().take(if self == Self::PolicyBased { 64 } else { count });
        let repeats = repeats.cycle().take(if may_repeat { count } else { 0 });
        (distinct > 1).then(|| multiples.chain(repeats).take(count).collect())
    }

    /// Keys for Python's tables, which use open addressing: after a collision, a lookup tries a
    /// sequence of slots that depends on the key. So choose one key, and first fill its sequence of
    /// slots with keys that hash straight to them. Every lookup of the chosen key must then pass
    /// all those keys.
    fn chain_of_probes(self, count: usize, greatest: Int, may_repeat: bool) -> Option<Vec<Int>> {
        let mut distinct = if may_repeat { count / 2 } else { count };
        while self.slots_for(distinct) as Int >= greatest {
            distinct = distinct.checked_sub(distinct / 8 + 1)?;
        }
        let slots = self.slots_for(distinct);
        let length = if may_repeat { distinct.checked_sub(1)? } else { distinct / 4 * 3 };
        let (mut keys, mut is_full, mut is_on_chain) =
            (Vec::new(), vec![false; slots], vec![false; slots]);
        let last = slots + 1;
        for (jump, _) in self.jumps(last, slots) {
            if keys.len() == length {
                break;
            }
            is_on_chain[jump] = true;
            for slot in self.run_from(jump, slots) {
                if !is_full[slot] && keys.len() < length {
                    is_full[slot] = true;
                    keys.push(if slot == 0 { slots } else { slot });
                }
            }
        }
        if may_repeat {
            keys.resize(count, last);
        } else {
            // Keys must be distinct, so find other keys whose sequence of slots joins that of
            // `last`. Once a key's bits are all shifted out, the next slot depends only on the
            // current slot.
            let joins_the_chain = |&key: &usize| {
                let mut jumps = self.jumps(key, slots);
                let end = jumps.find(|&(jump, is_spent)| is_spent || !is_on_chain[jump]);
                end.is_some_and(|(jump, _)| is_on_chain[jump])
            };
            let candidates =
                (last..).take(MOST_CANDIDATES).take_while(|&key| key as Int <= greatest);
            keys.extend(candidates.filter(joins_the_chain).take(distinct - length));
        }
        Some(keys.into_iter().map(|key| key as Int).collect())
    }

    /// The number of slots in a table after `keys` keys have been inserted one by one.
    fn slots_for(self, keys: usize) -> usize {
        let mut slots: usize = if self == Self::Pypy { 16 } else { 8 };
        loop {
            // `room` is how many keys this table holds before it grows. The next table is the least
            // power of two above `wanted`.
            let (room, wanted) = match self {
                Self::CpythonSet => {
                    let used = ((slots - 1) * 3).div_ceil(5);
                    (used - 1, if used > 50_000 { 2 * used } else { 4 * used })
                }
                Self::Pypy => {
                    let used = (2 * slots - 1) / 3;
                    (used, 2 * (used + (used + 1).min(30_000)))
                }
                _ => (2 * slots / 3, slots),
            };
            if keys <= room {
                return slots;
            }
            slots = (wanted + 1).next_power_of_two();
        }
    }

    /// The slots to which a lookup of `key` jumps in a Python table. Each jump mixes in the key,
    /// shifted five more bits to the right. The flag says whether that has left no bits of the key.
    fn jumps(self, key: usize, slots: usize) -> impl Iterator<Item = (usize, bool)> {
        // CPython drops five bits of the key before it first mixes them in, and PyPy afterwards.
        let bits = if self == Self::Pypy { key } else { key >> 5 };
        let next = move |&(slot, bits): &(usize, usize)| {
            Some(((5 * slot + bits + 1) & (slots - 1), bits >> 5))
        };
        iter::successors(Some((key & (slots - 1), bits)), next)
            .map(|(slot, bits)| (slot, bits == 0))
    }

    /// The slots that a lookup tries after a jump to `slot`, that one included.
    fn run_from(self, slot: usize, slots: usize) -> std::ops::RangeInclusive<usize> {
        let has_run = self == Self::CpythonSet && slot + SET_RUN < slots;
        slot..=slot + if has_run { SET_RUN } else { 0 }
    }
}

/// Chooses the bucket count whose multiples slow the table most, and how many distinct multiples to
/// use. The multiples collide only while the table has exactly that many buckets.
fn worst_buckets(counts: &[Int], wanted: Int, greatest: Int) -> Option<(Int, Int)> {
    let choices = counts
        .windows(2)
        .map(|pair| (pair[0], pair[1], wanted.min(pair[1]).min(greatest / pair[1])));
    let (_, buckets, distinct) = choices
        .filter(|&(before, _, distinct)| distinct > before)
        .max_by_key(|&(before, _, distinct)| (wanted - before) * distinct)?;
    Some((buckets, distinct))
}
