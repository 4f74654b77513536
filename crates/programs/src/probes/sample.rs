//! A sample of the inputs that a program has passed, with some of every size.

use boyi_cases::{Case, Dice, Size};

/// Starting a warm run takes about as long as reading this many numbers.
const VALUES_PER_START: usize = 300;
/// A hunt that has found no fault after inputs with this many numbers in all is likely to go on for
/// long. Running that many takes about a third of a second.
const VALUES_OF_A_LASTING_HUNT: usize = 3_000_000;

/// Of the inputs with at most `TINY` numbers, the first `FIRST_TINY` of each `SizeClass` are all
/// kept. So if a problem has only a few small inputs, the sample holds every one that was run.
const TINY: usize = 16;
const FIRST_TINY: u64 = 1024;
/// Of inputs with more numbers than this, only the first few of each size are kept.
const LARGE: usize = 1 << 14;
const FIRST_LARGE: u64 = 3;

#[derive(Debug)]
pub(super) struct PassedInput {
    pub(super) cases: Vec<Case>,
    pub(super) was_compared: bool,
}

#[derive(Debug, Default)]
pub(super) struct PassedInputs {
    /// An input with `v` numbers is in the class at index `log2(v)`.
    sizes: Vec<SizeClass>,
    values: usize,
}

#[derive(Debug, Default)]
struct SizeClass {
    seen: u64,
    kept: Vec<PassedInput>,
}

impl PassedInputs {
    pub(super) fn add(&mut self, input: &[Case], was_compared: bool) -> &Self {
        let values = Size::values_of(input);
        self.values += VALUES_PER_START + values;
        let index = values.max(1).ilog2() as usize;
        self.sizes.resize_with(self.sizes.len().max(index + 1), SizeClass::default);
        let class = &mut self.sizes[index];
        class.seen += 1;
        // Keep inputs 1 to 16, then every 2nd up to 32, every 4th up to 64, and so on.
        let is_spaced = class.seen >> class.seen.trailing_zeros() < 16;
        let is_kept = match values {
            ..=TINY => is_spaced || class.seen <= FIRST_TINY,
            LARGE.. => class.seen <= FIRST_LARGE,
            _ => is_spaced,
        };
        if is_kept {
            class.kept.push(PassedInput { cases: input.to_vec(), was_compared });
        }
        self
    }

    pub(super) fn is_hunt_likely_to_last(&self) -> bool {
        self.values >= VALUES_OF_A_LASTING_HUNT
    }

    /// Whether every input was kept.
    pub(super) fn is_whole(&self) -> bool {
        self.sizes.iter().all(|class| class.kept.len() as u64 == class.seen)
    }

    /// Yields one input of each size from the smallest up, then another of each size, and so on. So
    /// a caller that stops early has still seen a mix of sizes.
    pub(super) fn in_turns(&self) -> impl Iterator<Item = &PassedInput> {
        let mut dice = Dice::seeded(0, 0);
        let mut turns = Vec::new();
        for class in &self.sizes {
            let mut inputs: Vec<_> = class.kept.iter().collect();
            dice.shuffle(&mut inputs);
            turns.extend(inputs.into_iter().enumerate());
        }
        turns.sort_by_key(|&(turn, _)| turn);
        turns.into_iter().map(|(_, input)| input)
    }
}
