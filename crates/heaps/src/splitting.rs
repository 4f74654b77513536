//! The solver for games in which a move may split a heap: octal games and Grundy's game.
//!
//! A splitting move takes some counters and divides the rest, the *total*, into two *parts*. The
//! value of that split is the XOR of the parts' Grundy values. To *list* splits is to add their
//! values to a bit set. Listing them all would take quadratic time, so the solver finds a heap's
//! value, the least that no move reaches, in two steps.
//!
//! The steps rely on a division of the values into two classes (see [`crate::sparse`]). Most heaps
//! have a *common* value, and the few others are *rare*. The classes are chosen so that a split can
//! reach a common value only if one of its parts is a rare heap.
//!
//! First the solver lists the moves that do not split, the splits with a small part, and the splits
//! with a rare part. Then it goes up through the values that are still missing. A missing common
//! value is the answer at once, since no other split can reach it. For a missing rare value it
//! searches the remaining splits, which seldom takes long; if none reaches the value, that is the
//! answer.

use std::ops::Range;

use crate::batch::Batch;
use crate::helper::{Help, Helper};
use crate::instructions::Instructions;
use crate::lister::Lister;
use crate::options::Options;
use crate::rule::{LEAVES_NOTHING, LEAVES_ONE_HEAP, LEAVES_TWO_HEAPS};
use crate::sparse::SparseSpace;
use crate::splits::{BLOCK, Splits};
use crate::values::Cell;

/// Rough costs in CPU cycles: of starting a search of the splits for one value, and of each block
/// of splits that it compares. Adding one split's value to a bit set takes about one cycle.
const SEARCH_COST: usize = 20;
const BLOCK_COST: usize = 6;

pub(crate) struct Splitting {
    /// The amounts that a move may take, ascending. Those in `clearing` leave no heap, those in
    /// `shrinking` leave one, and those in `splitting` leave two.
    clearing: Vec<usize>,
    shrinking: Vec<usize>,
    splitting: Vec<usize>,
    equal_parts_allowed: bool,
    space: SparseSpace,
    /// Values so far are below `64 * words`. That is a power of two, so their XORs are below it too.
    words: usize,
    /// A ring buffer that holds a bit set for each recent total (a number of counters to split in
    /// two). The set has the values that the total's splits are known to reach, including all the
    /// common ones. Each amount in `splitting` reaches that total from another heap, so the set is
    /// computed once and kept.
    by_total: Vec<u64>,
    ring_mask: usize,
    /// The first total that is not yet in the ring.
    next_total: usize,
    /// The values known to be reached from the current heap.
    reached: Vec<u64>,
    lister: Lister,
    /// Lists several totals at once, which is faster than `lister`. It is used only when `lister`
    /// is `Lister::Marks`.
    batch: Option<Batch>,
    help: Help,
    instructions: Instructions,
    most_listed: usize,
    /// The sets in `by_total` cover every split whose smaller part is at most this.
    listed: usize,
}

impl Splitting {
    pub(crate) fn octal(digits: &[u8], options: &Options<'_>) -> Self {
        let amounts = |bit| (0..digits.len()).filter(|&taken| digits[taken] & bit != 0).collect();
        let splitting: Vec<usize> = amounts(LEAVES_TWO_HEAPS);
        let ring = digits.len().next_power_of_two();
        Self {
            clearing: amounts(LEAVES_NOTHING),
            shrinking: amounts(LEAVES_ONE_HEAP),
            space: SparseSpace::new(&splitting),
            splitting,
            equal_parts_allowed: true,
            words: 1,
            by_total: vec![0; ring],
            ring_mask: ring - 1,
            next_total: 0,
            reached: vec![0],
            lister: Lister::new(1, options.instructions),
            batch: None,
            help: options.help,
            instructions: options.instructions,
            listed: options.most_listed.min(64),
            most_listed: options.most_listed,
        }
    }

    pub(crate) fn grundy(options: &Options<'_>) -> Self {
        Self { equal_parts_allowed: false, ..Self::octal(&[LEAVES_TWO_HEAPS], options) }
    }

    #[cfg(test)]
    pub(crate) fn space(&self) -> &SparseSpace {
        &self.space
    }

    /// The value of the heap after `cells`. Adds its rough cost in cycles to `work`.
    #[inline(always)]
    pub(crate) fn next_value<T: Cell>(&mut self, cells: &[T], work: &mut usize) -> usize {
        let heap = cells.len();
        while self.splitting.first().is_some_and(|taken| self.next_total + taken <= heap) {
            *work += self.enter_total(cells, self.next_total);
            self.next_total += 1;
        }
        *work += self.list_known_moves(cells);

        // Splits whose smaller part is below this have been listed in full.
        let mut unlisted = 1 + self.listed;
        let mut search_cost = 0;
        let mut from = 0;
        let value = loop {
            let Some(value) = first_missing(&self.reached, from) else { break 64 * self.words };
            if self.space.is_common(heap, value) {
                break value;
            }
            // If many values are missing, listing all splits once is cheaper than a search for each
            // value. We cannot know that in advance, so list more splits whenever the searches have
            // cost as much as that listing would.
            let batch = unlisted.max(8 * BLOCK);
            if search_cost > batch * self.splitting.len() && unlisted <= heap / 2 {
                self.list_splits(cells, unlisted..unlisted + batch);
                unlisted += batch;
                *work += 2 * std::mem::take(&mut search_cost);
            } else if self.search(cells, unlisted, value, &mut search_cost) {
                from = value + 1;
            } else {
                break value;
            }
        };
        *work += search_cost;
        value
    }

    /// Takes note of the value just added to `cells`.
    #[inline(always)]
    pub(crate) fn record<T: Cell>(&mut self, cells: &[T]) {
        let heap = cells.len() - 1;
        let value = cells[heap].index();
        if value == 64 * self.words {
            self.words *= 2;
            self.by_total.resize((self.ring_mask + 1) * self.words, 0);
            self.reached.resize(self.words, 0);
            self.lister = Lister::new(self.words, self.instructions);
            self.batch = match self.lister {
                Lister::Marks(_) => Batch::new(self.words, Helper::new(self.help)),
                _ => None,
            };
            self.listed = self.most_listed.min(64 * self.words * self.lister.splits_per_value());
            self.review(cells);
        } else if !self.splitting.is_empty() && self.space.record(heap, value) {
            self.review(cells);
        }
    }

    fn review<T: Cell>(&mut self, cells: &[T]) {
        self.space.review(cells, 64 * self.words, self.listed);
        // The sets in `by_total` were made for the old choice of rare heaps and the old `words`, so
        // compute them again.
        self.next_total = cells.len().saturating_sub(self.ring_mask);
        self.batch.iter_mut().for_each(Batch::forget);
    }

    #[inline(always)]
    fn ring_start(&self, total: usize) -> usize {
        (total & self.ring_mask) * self.words
    }

    /// Fills `total`'s set in `by_total` with the values of its splits that have a small or a rare
    /// part. Returns the rough cost in cycles.
    #[inline(always)]
    fn enter_total<T: Cell>(&mut self, cells: &[T], total: usize) -> usize {
        let start = self.ring_start(total);
        let set = &mut self.by_total[start..start + self.words];
        let rare = self.space.rare_parts(total, self.equal_parts_allowed);
        let splits = Splits::new(cells, total, self.equal_parts_allowed);
        set.fill(0);
        if let Some(batch) = &mut self.batch {
            // The batch also covers the next totals. The heap `total / 2` is a legal part of those
            // even if the game bars equal parts, so keep it among the rare heaps.
            let [all_rare, _] = self.space.rare_parts(total, true);
            batch.list(cells, total, self.listed, all_rare, self.equal_parts_allowed);
        }
        match &mut self.batch {
            Some(batch) if batch.holds(total) => batch.take(total, splits, set),
            _ => self.lister.list(splits, 1..1 + self.listed, rare, set),
        }
        self.listed + rare[0].len() + rare[1].len()
    }

    /// Sets `reached` to the values in `by_total` for this heap's splitting moves, plus those of
    /// the moves that do not split. Returns the rough cost in cycles.
    #[inline(always)]
    fn list_known_moves<T: Cell>(&mut self, cells: &[T]) -> usize {
        let heap = cells.len();
        for word in 0..self.words {
            let totals = self.splitting.iter().map_while(|&taken| heap.checked_sub(taken));
            self.reached[word] =
                totals.fold(0, |bits, total| bits | self.by_total[self.ring_start(total) + word]);
        }
        if self.clearing.last().is_some_and(|&most| heap <= most && self.clearing.contains(&heap)) {
            self.reached[0] |= 1;
        }
        for &taken in self.shrinking.iter().take_while(|&&taken| taken < heap) {
            let value = cells[heap - taken].index();
            self.reached[value / 64] |= 1 << (value % 64);
        }
        self.words * (16 + self.splitting.len()) + self.shrinking.len()
    }

    /// Adds to `reached` every split whose smaller part is in `parts`.
    #[inline(always)]
    fn list_splits<T: Cell>(&mut self, cells: &[T], parts: Range<usize>) {
        for total in self.splitting.iter().map_while(|&taken| cells.len().checked_sub(taken)) {
            let splits = Splits::new(cells, total, self.equal_parts_allowed);
            self.lister.list(splits, parts.clone(), [&[], &[]], &mut self.reached);
        }
    }

    /// Whether a split whose smaller part is at least `from` reaches `value`.
    #[inline(always)]
    fn search<T: Cell>(
        &mut self,
        cells: &[T],
        from: usize,
        value: usize,
        cost: &mut usize,
    ) -> bool {
        // A split's value is an XOR of two `T`s, so no split reaches a value that is too large for
        // `T`.
        let Ok(wanted) = T::try_from(value) else { return false };
        let heap = cells.len();
        let mut blocks = 0;
        // Each amount taken leaves another total to split. Search a little of each in turn, since
        // one may lack a value that another reaches at once. Start from the split into halves,
        // because splits with a small part reach few values.
        let (mut end, mut length) = (heap / 2 + 1, 4 * BLOCK);
        let found = 'search: loop {
            if end <= from {
                break false;
            }
            let parts = end.saturating_sub(length).max(from)..end;
            for total in self.splitting.iter().map_while(|&taken| heap.checked_sub(taken)) {
                let splits = Splits::new(cells, total, self.equal_parts_allowed);
                if splits.stretch(parts.clone()).reaches(wanted, &mut blocks) {
                    let word = self.ring_start(total) + value / 64;
                    self.by_total[word] |= 1 << (value % 64);
                    break 'search true;
                }
            }
            (end, length) = (parts.start, 4 * length);
        };
        *cost += SEARCH_COST + BLOCK_COST * blocks;
        found
    }
}

/// The first bit of `set`, from `from` on, that is clear.
#[inline(always)]
fn first_missing(set: &[u64], from: usize) -> Option<usize> {
    let mut word = from / 64;
    let mut missing = !*set.get(word)? & u64::MAX << (from % 64);
    while missing == 0 {
        word += 1;
        missing = !*set.get(word)?;
    }
    Some(64 * word + missing.trailing_zeros() as usize)
}
