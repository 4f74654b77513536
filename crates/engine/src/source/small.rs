//! Random cases with every length and value small, which is where most faults show.
//!
//! Their sizes are counted from the least that the format allows, so a large declared limit makes them
//! no rarer. Each size gets the same amount of work, so one that is slow to search is drawn less often.

use boyi_cases::{Dice, Format, Scale};

use crate::source::{Draft, Fate, Source};

/// How far lengths, and other numbers, may be above their least.
const LENGTHS: [u128; 6] = [2, 3, 4, 6, 9, 14];
const VALUES: [u128; 6] = [1, 2, 4, 7, 12, 30];
/// Used in place of `VALUES` for a format without lists. There the lane of the smallest cases
/// already covers such small numbers.
const VALUES_ALONE: [u128; 5] = [12, 30, 100, 300, 1000];
const GENERATED: [u64; 5] = [1, 2, 3, 5, 8];

#[derive(Clone, Copy)]
enum Size {
    Scaled(Scale),
    Generated(u64),
}

/// The source of small random cases.
pub(crate) struct Small<'a> {
    format: &'a Format,
    /// The steps spent on each size so far, and that size.
    sizes: Vec<(u64, Size)>,
    current: usize,
}

impl<'a> Small<'a> {
    /// The small cases of `format`.
    pub(crate) fn new(format: &'a Format) -> Self {
        let (lengths, values): (&[u128], &[u128]) =
            if format.has_sequences() { (&LENGTHS, &VALUES) } else { (&[0], &VALUES_ALONE) };
        let scaled = lengths.iter().flat_map(|&length| {
            values.iter().map(move |&value| Size::Scaled(Scale::lengths(length).values(value)))
        });
        let sizes = scaled.chain(GENERATED.map(Size::Generated)).map(|size| (0, size)).collect();
        Self { format, sizes, current: 0 }
    }
}

impl Source for Small<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        self.current = (0..self.sizes.len()).min_by_key(|&index| self.sizes[index].0).unwrap_or(0);
        match self.sizes[self.current].1 {
            Size::Generated(size) => Draft::Generated(size),
            Size::Scaled(scale) => {
                let scale = if dice.one_in(3) { scale.longest() } else { scale };
                self.format.generate(dice, scale).map_or(Draft::Miss, Draft::Case)
            }
        }
    }

    fn hear(&mut self, _: Fate, steps: u64, _: u64) {
        let work = &mut self.sizes[self.current].0;
        *work = work.saturating_add(steps);
    }
}
