//! Cases made from the numbers in the program and in the rules.
//!
//! A threshold that is off by one, a sentinel that is a legal value and a special case that was
//! patched in all fail on very few inputs. But the number at which they fail is written in the
//! source file.

use boyi_cases::{Case, Dice, Format, Int, NumberRole, Scale, Wish};

use crate::source::{CaseSize, Draft, Fate, Lane, Source};

/// Constants below this get no cases of their own, since ordinary small cases are full of them.
const LEAST_RARE: Int = 10;
/// Only the first so many numbers are used, since a program may hold a table of thousands.
const MAX_CONSTANTS: usize = 400;
/// The least numbers that overflow the usual types, or that a `double` rounds.
const OVERFLOWS: [Int; 5] = [1 << 31, 1 << 32, (1 << 53) + 1, 1 << 63, 1 << 64];
/// A case with a list or word longer than this is slow to run, so such cases have a lane of their
/// own with a smaller share.
const LONGEST_SHORT: Int = 2_000;
/// After each constant has been tried alone, this many random cases that combine up to three
/// constants are tried for each.
const MIXTURES_PER_NUMBER: usize = 2_000;
/// How many other cases with the same numbers are offered, to find one with another winner.
const VARIANTS: usize = 6;
/// [`PartSweep`] ends at this value, or when search has failed `MAX_SWEEP_FAILURES` times in a row.
const MAX_SWEPT: Int = 200_000;
const MAX_SWEEP_FAILURES: u32 = 8;

/// The lanes that put the constants of the `program` and of the `rules` into cases, and the lane of
/// [`PartSweep`].
pub(crate) fn lanes<'a>(format: &'a Format, program: &[Int], rules: &[Int]) -> Vec<Lane<'a>> {
    let mut constants = Vec::new();
    for &number in program.iter().chain(rules) {
        if constants.len() < MAX_CONSTANTS && !constants.contains(&number) {
            constants.push(number);
        }
    }
    if !program.is_empty() {
        constants.extend(OVERFLOWS);
    }
    let mut lanes = Vec::new();
    for (is_long, name, share) in [(false, "constants", 4), (true, "constant lengths", 1)] {
        let source = Constants::new(format, &constants, is_long);
        if !source.alone.is_empty() {
            lanes.push(Lane { name, share, case_size: CaseSize::Any, source: Box::new(source) });
        }
    }
    if let Some(source) = PartSweep::new(format) {
        lanes.push(Lane {
            name: "each value of a single item",
            share: 1,
            case_size: CaseSize::Small,
            source: Box::new(source),
        });
    }
    lanes
}

/// The rest of a case is mostly small, so that search can answer it and a report can show it.
fn random_scale(dice: &mut Dice) -> Scale {
    let lengths = dice.pick(&[0, 1, 1, 2, 3, 8]);
    Scale::lengths(lengths).values(dice.pick(&[1, 3, 8, 30, 100, u128::MAX]))
}

struct Constants<'a> {
    format: &'a Format,
    /// For each constant, in the order of the source file, the ways in which a legal case can hold
    /// it. Each is a [`Wish`], such as "the piles add up to 1000".
    numbers: Vec<Vec<Wish>>,
    /// Whether this source makes only the cases with a list longer than `LONGEST_SHORT`, or only
    /// the other cases.
    is_long: bool,
    /// The wishes that have yet to get a case of their own, in reverse order.
    alone: Vec<Wish>,
    mixtures_left: usize,
    /// The wishes that the last draft was made to meet.
    last: Vec<Wish>,
}

impl<'a> Constants<'a> {
    fn new(format: &'a Format, constants: &[Int], is_long: bool) -> Self {
        let (numbers, alone, last) = (Vec::new(), Vec::new(), Vec::new());
        let mut source = Self { format, numbers, is_long, alone, mixtures_left: 0, last };
        source.numbers = constants.iter().map(|&number| source.wishes_for(number)).collect();
        source.numbers.retain(|wishes| !wishes.is_empty());

        let rare = Vec::from_iter(constants.iter().filter(|x| x.saturating_abs() >= LEAST_RARE));
        for offset in [0, -1, 1] {
            let wishes = rare.iter().flat_map(|x| source.wishes_for(x.saturating_add(offset)));
            let mut wishes = Vec::from_iter(wishes.filter(|&wish| source.is_own(&[wish])));
            wishes.sort_by_key(|wish| !matches!(wish.role, NumberRole::One | NumberRole::Every));
            source.alone.extend(wishes);
        }
        source.alone.reverse();
        source.mixtures_left = MIXTURES_PER_NUMBER * rare.len();
        source
    }

    /// Each way in which a case may hold `number`.
    fn wishes_for(&self, number: Int) -> Vec<Wish> {
        let fields = self.format.all_fields();
        // The slot `None` means the numbers of all fields together, as in their sum. With only one
        // field of numbers, it would repeat that field's wishes.
        let has_several = fields.iter().filter(|field| field.has_free_numbers()).count() > 1;
        let slots =
            fields.iter().map(|field| Some(field.slot())).chain(has_several.then_some(None));
        let wishes = slots.flat_map(|slot| NumberRole::ALL.map(|role| Wish { number, role, slot }));
        wishes.filter(|&wish| self.format.may_grant(wish)).collect()
    }

    /// Whether `wishes` belong to this source. There are two: one for the cases that need a long
    /// list, and one for the rest.
    fn is_own(&self, wishes: &[Wish]) -> bool {
        let is_long = |wish: &Wish| self.format.length_needed(*wish) > LONGEST_SHORT;
        wishes.iter().any(is_long) == self.is_long
    }

    /// A random way for a case to hold the constant at `place`, or a number that a program might
    /// compute from it, such as its double or its square root.
    fn wish_near(&self, dice: &mut Dice, place: usize) -> Option<Wish> {
        let own = self.numbers[place][0].number;
        let other = self.numbers[dice.below(self.numbers.len())][0].number;
        let number = match dice.below(16) {
            0..10 => own,
            10 => own.checked_mul(other)?,
            11 => own.checked_mul(dice.pick(&[-1, 2, 2, 3, own]))?,
            12 => dice.pick(&[own / 2, own.max(0).isqrt(), own.checked_add(other)?]),
            _ => own.checked_add(dice.pick(&[-2, -1, -1, 1, 1, 2]))?,
        };
        let mut wishes =
            if number == own { self.numbers[place].clone() } else { self.wishes_for(number) };
        if dice.one_in(2) {
            wishes.retain(|wish| wish.role == NumberRole::One);
        }
        (!wishes.is_empty()).then(|| dice.pick(&wishes))
    }

    /// Up to three constants for one case to hold together, to meet a condition such as
    /// `if (n == 23 && k == 918273645)`. They are mostly neighbours in the source file, as the
    /// numbers of one condition are.
    fn mixture(&self, dice: &mut Dice) -> Option<Vec<Wish>> {
        let count = self.numbers.len();
        if count == 0 {
            return None;
        }
        let mut place = dice.below(count);
        let mut wishes: Vec<Wish> = Vec::new();
        for _ in 0..dice.pick(&[1, 2, 2, 2, 3]) {
            wishes.push(self.wish_near(dice, place)?);
            let step = if dice.one_in(3) { dice.below(count) } else { dice.pick(&[0, 1, 1, 2]) };
            place = (place + step) % count;
        }
        let is_rare = wishes.iter().any(|wish| wish.number.saturating_abs() >= LEAST_RARE);
        (is_rare && self.is_own(&wishes)).then_some(wishes)
    }
}

impl Source for Constants<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        let scale = if let Some(wish) = self.alone.pop() {
            self.last = vec![wish];
            Scale::lengths(dice.pick(&[0, 1])).values(8)
        } else {
            loop {
                let Some(left) = self.mixtures_left.checked_sub(1) else { return Draft::End };
                self.mixtures_left = left;
                if let Some(wishes) = self.mixture(dice) {
                    self.last = wishes;
                    break random_scale(dice);
                }
            }
        };
        self.format.grant(dice, scale, &self.last).map_or(Draft::Miss, Draft::Case)
    }

    fn variants(&mut self, dice: &mut Dice) -> Vec<Case> {
        let count = if self.is_long { 2 } else { VARIANTS };
        let variant = |_| {
            let scale = random_scale(dice);
            self.format.grant(dice, scale, &self.last)
        };
        (0..count).filter_map(variant).collect()
    }
}

/// Tries 10, 11, 12 and so on as the only item of a list. In a game of independent piles, that finds a
/// program whose Grundy value is wrong for a single size of pile.
struct PartSweep<'a> {
    format: &'a Format,
    /// The fields to sweep, by `Field::slot`. Each value is tried in each of them in turn.
    slots: Vec<usize>,
    drawn: usize,
    failures: u32,
    last: Wish,
}

impl<'a> PartSweep<'a> {
    fn new(format: &'a Format) -> Option<Self> {
        let wish =
            |slot| Wish { number: 2 * LEAST_RARE, role: NumberRole::Every, slot: Some(slot) };
        let is_swept =
            |&slot: &usize| format.may_grant(wish(slot)) && format.length_needed(wish(slot)) <= 1;
        let slots = Vec::from_iter((0..format.all_fields().len()).filter(is_swept));
        let last = wish(*slots.first()?);
        Some(Self { format, slots, drawn: 0, failures: 0, last })
    }
}

impl Source for PartSweep<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        let number = LEAST_RARE + (self.drawn / self.slots.len()) as Int;
        let wish = |slot| Wish { number, role: NumberRole::One, slot: Some(slot) };
        let is_legal = self.slots.iter().any(|&slot| self.format.may_grant(wish(slot)));
        if number > MAX_SWEPT
            || self.failures >= MAX_SWEEP_FAILURES
            || (!is_legal && number > 2 * LEAST_RARE)
        {
            return Draft::End;
        }
        self.last = wish(self.slots[self.drawn % self.slots.len()]);
        self.drawn += 1;
        let case = self.format.grant(dice, Scale::lengths(0).values(8), &[self.last]);
        case.map_or(Draft::Miss, Draft::Case)
    }

    fn hear(&mut self, fate: Fate, _: u64, _: u64) {
        self.failures = if fate == Fate::TooHard { self.failures + 1 } else { 0 };
    }

    /// Adds a second pile. One pile alone shows only whether its Grundy value is 0.
    fn variants(&mut self, dice: &mut Dice) -> Vec<Case> {
        let variant = |values: Int| {
            let scale = Scale::lengths(1).values(values as u128).longest();
            self.format.grant(dice, scale, &[self.last])
        };
        [30, self.last.number].into_iter().filter_map(variant).collect()
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Expr, Field, Tests};

    use super::*;

    /// Constants that are typical of the boilerplate in a contestant's program.
    const TEMPLATE: [Int; 12] =
        [0, 1, 2, 10, 31, 64, 100, 200_005, 1 << 20, 0x3f3f_3f3f, 1_000_000_007, 998_244_353];

    fn piles() -> Format {
        let piles = Field::ints("a", Expr::field("n"), 0, 1_000_000_000);
        Format::new(Tests::Single, vec![vec![Field::int("n", 1, 100_000)], vec![piles]]).unwrap()
    }

    /// Whether the lane `name` draws a case that `is_it` among its first `draws`, on each of five seeds.
    fn finds(
        format: &Format,
        numbers: &[Int],
        name: &str,
        draws: usize,
        is_it: fn(&Case) -> bool,
    ) -> bool {
        (0..5).all(|seed| {
            let mut all = lanes(format, &[&TEMPLATE, numbers].concat(), &[]);
            let (lane, mut dice) =
                (all.iter_mut().find(|x| x.name == name).unwrap(), Dice::seeded(seed, 0));
            (0..draws)
                .any(|_| matches!(lane.source.draw(&mut dice), Draft::Case(case) if is_it(&case)))
        })
    }

    #[test]
    fn a_number_and_its_neighbours_come_early_in_each_role() {
        let finds = |is_it| finds(&piles(), &[6_724], "constants", 300, is_it);
        assert!(finds(|case| case.ints(1).contains(&6_725)));
        assert!(finds(|case| case.ints(1).iter().fold(0, |all, x| all ^ x) == 998_244_353));
        assert!(finds(|case| case.ints(1).iter().sum::<Int>() == 1 << 31));
    }

    #[test]
    fn the_two_numbers_of_a_special_case_meet() {
        let is_it =
            |case: &Case| case.int(0) == 23 && case.ints(1).iter().max() == Some(&918_273_645);
        assert!(finds(&piles(), &[23, 918_273_645], "constants", 1_500, is_it));
    }

    #[test]
    fn one_number_fills_several_fields() {
        let line = vec![Field::int("n", 0, 1_000_000_000), Field::int("k", 3, 1_000_000_000)];
        let format = Format::new(Tests::Single, vec![line]).unwrap();
        assert!(finds(&format, &[54_321], "constants", 100, |x| x.int(0) == 54_321
            && x.int(1) == 54_321));
        assert!(finds(&format, &[1_234, 567], "constants", 20_000, |x| x.int(0) == 1_234 * 567));
    }

    #[test]
    fn a_long_list_has_a_lane_of_its_own() {
        assert!(finds(&piles(), &[4_097], "constant lengths", 10, |case| case.int(0) == 4_096));
        assert!(!finds(&piles(), &[4_097], "constants", 500, |case| case.int(0) > 2_100));
    }

    #[test]
    fn the_sweep_needs_no_constant() {
        assert!(finds(&piles(), &[], "each value of a single item", 1_000, |case| case.ints(1)
            == [777]));
    }
}
