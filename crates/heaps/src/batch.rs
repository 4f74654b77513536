//! Finds the Grundy values that splitting a heap in two can reach, for [`ROWS`] consecutive
//! *totals* (the two parts' sizes added) at once, partly on a second core. [`crate::splitting`]
//! explains the words *list* and *rare*.

use crate::helper::Helper;
use crate::marks::{self, ROWS, Rows};
use crate::splits::{SplitPart, Splits};
use crate::values::Cell;

pub(crate) struct Batch {
    rows: Rows,
    words: usize,
    /// The next total (a number of counters to split in two) whose values are ready for
    /// [`Self::take`].
    next: Option<usize>,
    helper: Helper,
    /// For each total of the batch, a bit set of the Grundy values that the second thread has found
    /// among its splits.
    helped: Vec<u64>,
}

impl Batch {
    /// A batch for bit sets of `words` words. `None` if that is more than [`Rows`] can hold.
    pub(crate) fn new(words: usize, helper: Helper) -> Option<Self> {
        let helped = vec![0; ROWS * words];
        (words <= marks::MOST_WORDS).then(|| Self {
            rows: Rows::new(),
            words,
            next: None,
            helper,
            helped,
        })
    }

    /// Drops the values gathered so far. Call it when the set of rare heaps has been chosen anew,
    /// since they were gathered for the old set.
    pub(crate) fn forget(&mut self) {
        (0..ROWS).for_each(|row| self.rows.row(row)[..64 * self.words].fill(0));
        self.next = None;
        self.helper.forget();
    }

    /// Lists splits for the [`ROWS`] totals from `total` on, if a batch starts there. A split is
    /// listed if one of its parts is a heap of size `ROWS` to `listed`, or is in `rare`, which
    /// holds every rare heap below `total`. No batch is started if it would include a split into
    /// equal parts and the game bars those.
    ///
    /// Heaps of size `total` or more are not solved yet, so `rare` lacks them. No split is missed:
    /// if one part is that large, the other is smaller than `ROWS`, and [`Self::take`] lists every
    /// split with so small a part.
    #[inline(always)]
    pub(crate) fn list<T: Cell>(
        &mut self,
        cells: &[T],
        total: usize,
        listed: usize,
        rare: &[SplitPart],
        equal_parts_allowed: bool,
    ) {
        let is_half = |part: &SplitPart| (total..total + ROWS).contains(&(2 * part.heap));
        if !total.is_multiple_of(ROWS)
            || total <= 2 * listed.max(ROWS)
            || !equal_parts_allowed && rare.iter().any(is_half)
        {
            return;
        }
        self.next = Some(total);
        self.helper.plan(cells, total, rare, self.words);
        let helped = self.helper.listed(total, &mut self.helped);
        for heap in ROWS..listed + 1 {
            self.rows.mark(cells[heap].index(), &cells[total - heap..]);
        }
        let place = |heap: usize| rare.partition_point(|part| part.heap < heap);
        for parts in [&rare[place(ROWS)..place(helped.start)], &rare[place(helped.end)..]] {
            for part in parts {
                self.rows.mark(part.value, &cells[total - part.heap..]);
            }
        }
    }

    /// Whether the batch has the values for the splits of `total`, and they are next for
    /// [`Self::take`].
    #[inline(always)]
    pub(crate) fn holds(&self, total: usize) -> bool {
        self.next == Some(total)
    }

    /// Adds to `set` the values listed for `total`, and those of the splits with a part below
    /// `ROWS`. These could not be listed ahead, since their larger parts were not yet solved.
    #[inline(always)]
    pub(crate) fn take<T: Cell>(&mut self, total: usize, splits: Splits<'_, T>, set: &mut [u64]) {
        let row = total % ROWS;
        let marks = self.rows.row(row);
        for value in splits.stretch(1..ROWS).values() {
            marks[value.index()] = 1;
        }
        marks::drain(marks, set);
        for (bits, helped) in set.iter_mut().zip(&self.helped[row * self.words..]) {
            *bits |= helped;
        }
        self.next = (row + 1 < ROWS).then_some(total + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::helper::Help;

    #[test]
    fn no_batch_holds_a_barred_split_in_halves() {
        let is_listed = |total: usize, equal_parts_allowed| {
            let mut batch = Batch::new(4, Helper::new(Help::None)).unwrap();
            let rare = [SplitPart { heap: 55, value: 1 }];
            batch.list(&vec![1_u8; total], total, 0, &rare, equal_parts_allowed);
            batch.holds(total)
        };
        assert_eq!([80, 96, 112].map(|total| is_listed(total, false)), [true, false, true]);
        assert!(is_listed(96, true));
    }
}
