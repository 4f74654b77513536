//! Sets of examples, and lists of such sets that are quick to scan.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashSet;

/// Detects duplicates. It keeps only a 64-bit hash of each value.
#[derive(Default)]
pub(super) struct Novelty(HashSet<u64>);

impl Novelty {
    pub(super) fn is_new(&mut self, thing: impl Hash) -> bool {
        let hash = self.0.hasher().hash_one(thing);
        self.0.insert(hash)
    }
}

/// A set of examples, with one bit for each.
pub(super) type Bits = Vec<u64>;

pub(super) fn bits_where<T>(items: &[T], holds: impl Fn(&T) -> bool) -> Bits {
    let word = |chunk: &[T]| chunk.iter().rfold(0, |word, item| word << 1 | u64::from(holds(item)));
    items.chunks(64).map(word).collect()
}

pub(super) fn bits_of_pairs(a: &[i64], b: &[i64], holds: impl Fn(i64, i64) -> bool) -> Bits {
    let word = |(a, b): (&[i64], &[i64])| {
        (0..a.len()).fold(0, |word, bit| word | u64::from(holds(a[bit], b[bit])) << bit)
    };
    a.chunks(64).zip(b.chunks(64)).map(word).collect()
}

pub(super) fn has(set: &[u64], example: usize) -> bool {
    set[example / 64] >> (example % 64) & 1 == 1
}

pub(super) fn everything(len: usize) -> Bits {
    bits_where(&vec![(); len], |_| true)
}

pub(super) fn both(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

pub(super) fn without(a: &[u64], b: &[u64]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a & !b).collect()
}

pub(super) fn count(a: &[u64]) -> u32 {
    a.iter().map(|word| word.count_ones()).sum()
}

pub(super) fn count_both(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

pub(super) fn are_disjoint(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a & b == 0)
}

/// Sets of examples, one in each row, in order of cost.
pub(super) struct BitMatrix {
    costs: Vec<u32>,
    rows: Vec<u64>,
    /// The same 64-bit words, transposed. Testing one word rules out nearly every row, and this
    /// layout lets that scan read memory in sequence.
    columns: Vec<Vec<u64>>,
}

impl BitMatrix {
    pub(super) fn new(examples: usize) -> Self {
        Self {
            costs: Vec::new(),
            rows: Vec::new(),
            columns: vec![Vec::new(); examples.div_ceil(64)],
        }
    }

    pub(super) fn push(&mut self, cost: u32, bits: &[u64]) {
        self.costs.push(cost);
        self.rows.extend(bits);
        self.columns.iter_mut().zip(bits).for_each(|(column, &word)| column.push(word));
    }

    pub(super) fn cost(&self, row: usize) -> u32 {
        self.costs[row]
    }

    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.rows[row * self.columns.len()..][..self.columns.len()]
    }

    /// How many rows cost at most `cost`.
    pub(super) fn affordable(&self, cost: u32) -> usize {
        self.costs.partition_point(|&own| own <= cost)
    }

    /// The rows of at most `cost` that share no example with `set`, cheapest first.
    pub(super) fn avoiding(&self, set: &[u64], cost: u32) -> impl Iterator<Item = usize> {
        let fullest = (0..set.len()).max_by_key(|&word| set[word].count_ones()).unwrap_or(0);
        let (column, probe) = (&self.columns[fullest][..self.affordable(cost)], set[fullest]);
        (0..column.len())
            .filter(move |&row| column[row] & probe == 0 && are_disjoint(self.row(row), set))
    }
}
