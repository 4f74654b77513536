//! The solver for subtraction games.
//!
//! Amounts such as 3, 4, 5 form a run. The heaps that a run reaches form a window, which slides by
//! one from each heap to the next. So each heap costs two updates per run, however long the runs
//! are.

use crate::values::Cell;

pub(crate) struct Subtraction {
    /// The first and last amount of each run.
    runs: Vec<(usize, usize)>,
    /// For each value, how many moves from the next heap reach it.
    moves_to: Vec<u32>,
    /// A bit for each value whose count is not 0.
    reached: Vec<u64>,
}

impl Subtraction {
    pub(crate) fn new(amounts: &[usize]) -> Self {
        let runs = amounts.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1]));
        // No value exceeds the number of moves.
        let values = amounts.len() + 1;
        Self {
            runs: runs.collect(),
            moves_to: vec![0; values],
            reached: vec![0; values.div_ceil(64)],
        }
    }

    /// The value of the next heap. Adds its rough cost in cycles to `work`.
    #[inline(always)]
    pub(crate) fn next_value(&self, work: &mut usize) -> usize {
        let full = self.reached.iter().take_while(|&&word| word == u64::MAX).count();
        *work += full + 8 * self.runs.len();
        64 * full + self.reached[full].trailing_ones() as usize
    }

    /// Takes note of the value just added to `cells`.
    #[inline(always)]
    pub(crate) fn record<T: Cell>(&mut self, cells: &[T]) {
        let heap = cells.len();
        for &(first, last) in &self.runs {
            let Some(entering) = heap.checked_sub(first) else { break };
            let value = cells[entering].index();
            self.moves_to[value] += 1;
            self.reached[value / 64] |= 1 << (value % 64);
            if let Some(leaving) = heap.checked_sub(last + 1) {
                let value = cells[leaving].index();
                self.moves_to[value] -= 1;
                self.reached[value / 64] ^= u64::from(self.moves_to[value] == 0) << (value % 64);
            }
        }
    }
}
