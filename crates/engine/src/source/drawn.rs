//! Cases of any size up to the declared limits: the problem's hard ones, random ones, and the largest.

use boyi_cases::{Case, Dice, Format, Int, Scale};

use crate::problem::Problem;
use crate::source::{Draft, Fate, Source};

/// The greatest size that a generator is asked for.
const LARGEST_GENERATED: usize = 1 << 18;
/// A case of any size first picks one of these as the limit of its lengths.
const LENGTHS: [Int; 6] = [6, 6, 12, 12, 64, 3000];
/// How many times a case is drawn at full size before smaller ones are tried, when `valid` keeps
/// refusing it.
const FULL_SIZE_TRIES: u32 = 3;
/// In a format of single numbers, a "largest" case is the largest of this many random ones.
const BEST_OF: usize = 8;

fn any_length(dice: &mut Dice) -> usize {
    let longest = dice.pick(&LENGTHS);
    dice.between(1, longest) as usize
}

/// A hard case of `problem`, adjusted to `format`, which may have other limits than the problem's own.
pub(crate) fn hard_case(
    problem: &dyn Problem,
    format: &Format,
    dice: &mut Dice,
    length: usize,
) -> Option<Case> {
    let case = problem.hard_case(dice, length)?;
    if format.admits(&case) { Some(case) } else { format.fit(&case).ok() }
}

/// Whether `problem` can make hard cases. It is asked 8 times, since a single try may fail.
pub(crate) fn has_hard_cases(problem: &dyn Problem) -> bool {
    (0..8).any(|stream| problem.hard_case(&mut Dice::seeded(0, stream), 3).is_some())
}

/// The source of [`Problem::hard_case`]: cases on which the game's author expects solutions to
/// fail.
pub(crate) struct Hard<'a>(pub(crate) &'a dyn Problem, pub(crate) &'a Format);

impl Source for Hard<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        let length = any_length(dice);
        hard_case(self.0, self.1, dice, length).map_or(Draft::Miss, Draft::Case)
    }
}

/// Random cases of any size, or as large as the limits and `valid` allow.
pub(crate) struct Random<'a> {
    problem: &'a dyn Problem,
    format: &'a Format,
    is_largest: bool,
    /// How many inputs have been begun, which picks the shape of a largest one.
    inputs: u64,
    /// How many drafts in a row could not be used, and the length of the lists in the last draft.
    misses: u32,
    length: usize,
    /// The greatest length still drawn. It falls when a case proves too slow for `valid` or for
    /// search.
    affordable: usize,
}

impl<'a> Random<'a> {
    pub(crate) fn any_size(problem: &'a dyn Problem, format: &'a Format) -> Self {
        let affordable = usize::MAX;
        Self { problem, format, is_largest: false, inputs: 0, misses: 0, length: 0, affordable }
    }

    pub(crate) fn largest(problem: &'a dyn Problem, format: &'a Format) -> Self {
        Self { is_largest: true, ..Self::any_size(problem, format) }
    }

    fn draw_largest(&mut self, dice: &mut Dice) -> Option<Case> {
        let Self { problem, format, length, .. } = *self;
        let has_few = !format.has_sequences() && format.tests().max() <= 1000;
        let draws = 0..if has_few { BEST_OF } else { 1 };
        // The second input has every number at its limit. Every fifth input is random, and the
        // others are made of the problem's hard cases if it has any.
        let is_at_limits = self.inputs == 2 && self.misses == 0;
        if !is_at_limits
            && !self.inputs.is_multiple_of(5)
            && self.misses == 0
            && let Some(case) =
                draws.clone().filter_map(|_| hard_case(problem, format, dice, length)).max()
        {
            return Some(case);
        }
        let scale = Scale::lengths(length as u128 - 1).longest();
        let case = draws.filter_map(|_| format.generate(dice, scale).ok()).max()?;
        Some(if is_at_limits { format.maximised(&case).unwrap_or(case) } else { case })
    }
}

impl Source for Random<'_> {
    fn begin_input(&mut self, dice: &mut Dice, most: usize) -> usize {
        (self.inputs, self.misses) = (self.inputs + 1, 0);
        if !self.is_largest && dice.one_in(3) {
            dice.any_magnitude(1, most as Int) as usize
        } else {
            most
        }
    }

    fn draw(&mut self, dice: &mut Dice) -> Draft {
        // Every other retry asks the generator, which may be the only way to a valid case.
        let asks_generator = self.misses % 2 == 1;
        self.length = match self.misses {
            0 if !self.is_largest => any_length(dice),
            // Every fourth largest input has as many cases as possible, so each of them is short.
            0 if self.inputs.is_multiple_of(4) && self.format.tests().max() > 1 => 1,
            0 => usize::MAX,
            // `valid` keeps refusing cases of this length, so try a quarter of it.
            misses if misses >= 2 * FULL_SIZE_TRIES && !asks_generator => self.length.div_ceil(4),
            _ => self.length,
        }
        .clamp(1, self.affordable);
        if asks_generator {
            let most = self.length.min(LARGEST_GENERATED) as Int;
            let is_full = self.is_largest && self.misses < 2 * FULL_SIZE_TRIES;
            return Draft::Generated(
                if is_full { most } else { dice.any_magnitude(1, most) } as u64
            );
        }
        let case = if self.is_largest {
            self.draw_largest(dice)
        } else {
            self.format.generate(dice, Scale::lengths(self.length as u128 - 1)).ok()
        };
        if let Some(case) = &case {
            self.length = self.length.min(case.value_count());
        }
        case.map_or(Draft::Miss, Draft::Case)
    }

    fn hear(&mut self, fate: Fate, _: u64, _: u64) {
        self.misses = if fate == Fate::Used { 0 } else { self.misses + 1 };
        if fate == Fate::TooHard {
            self.affordable = self.length.div_ceil(16);
        }
    }
}
