//! A byte for each key of a family that differ in only a few bits, such as pairs of small numbers.
//!
//! A hash table of such keys is some forty times as large, and its look-ups miss the cache.

use crate::key::Key;

/// The bits that vary may stand in this many runs.
const RUNS: usize = 4;

#[derive(Default)]
pub(super) struct Cells {
    /// What all the keys have outside the bits that vary.
    common: u64,
    varying: u64,
    /// For each run: how far it moves down to its place in an index, and its bits there.
    runs: [(u32, u64); RUNS],
    pub(super) bytes: Vec<i8>,
}

impl Cells {
    /// Room for every key that differs from `one` only in `varying`; `None` if those bits are scattered.
    pub(super) fn new(one: Key, varying: u64) -> Option<Self> {
        let (mut runs, mut rest, mut placed) = ([(0, 0); RUNS], varying, 0);
        for run in &mut runs {
            if rest != 0 {
                let start = rest.trailing_zeros();
                let len = (rest >> start).trailing_ones();
                *run = (start - placed, ((1 << len) - 1) << placed);
                (rest, placed) = (rest ^ run.1 << run.0, placed + len);
            }
        }
        (rest == 0).then(|| Self {
            common: one.0 & !varying,
            varying,
            runs,
            bytes: vec![0; 1 << placed],
        })
    }

    /// Where `key` is kept, if it is of the family. No key is of the empty family, as none is 0.
    #[inline(always)]
    pub(super) fn index(&self, key: Key) -> Option<usize> {
        let place = |index, (shift, bits): (u32, u64)| index | key.0 >> shift & bits;
        (key.0 & !self.varying == self.common)
            .then(|| self.runs.into_iter().fold(0, place) as usize)
    }

    /// The bits in which the keys of the family differ from `one`.
    pub(super) fn varying_from(&self, one: Key) -> u64 {
        if self.bytes.is_empty() { 0 } else { self.varying | (self.common ^ one.0) }
    }

    /// Each key that has a value.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, i8)> {
        let key = |index: u64| {
            self.runs.iter().fold(self.common, |key, run| key | (index & run.1) << run.0)
        };
        (0..)
            .zip(&self.bytes)
            .filter(|(_, value)| **value != 0)
            .map(move |(index, value)| (Key(key(index)), *value))
    }
}
