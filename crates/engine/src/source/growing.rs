//! Random cases that get larger for as long as they stay within the budget. A *dimension* is one
//! thing that can grow: the values of a field, or a length.
//!
//! Each *direction* grows some dimensions and keeps the rest small. So a huge k is tried with a small n,
//! and a long list with small items, although search could never afford both large at once.

use boyi_cases::{Case, Dice, Field, Format, Int, Kind, Scale, Value};

use crate::source::{Draft, Fate, Source};

const FIRST_SIZE: Int = 4;
const MAX_LENGTH: Int = 3000;
const MAX_VALUE: Int = Int::pow(10, 19);
/// How many cases are drawn at one size. The size then grows, unless they have cost more steps together
/// than a single case is allowed. A [hasty](Growing::hasty) source draws fewer.
const CASES_PER_SIZE: u32 = 6;
const HASTY_CASES_PER_SIZE: u32 = 2;
const SMALL_VALUES: [Int; 8] = [1, 2, 2, 3, 4, 6, 9, 14];
const SMALL_LENGTHS: [Int; 6] = [0, 1, 1, 2, 2, 3];

/// One thing that can grow in a case: the numbers of one field, or the length of a word.
#[derive(Clone)]
struct Dimension {
    name: String,
    is_length: bool,
    /// Its value in the simplest case, and the distance between its values.
    origin: Int,
    step: Int,
    /// How many times `step` it can get from `origin`, if its limits are constant.
    extent: Option<Int>,
}

#[derive(Clone)]
struct Direction {
    /// The dimensions that grow; with none, the game's own generator is asked.
    growing: Vec<usize>,
    size: Int,
    max_size: Int,
    spent: u64,
    /// How many cases have been drawn at this size, and the steps that they took.
    recent: (u32, u64),
}

/// The source of growing cases. The direction that has had the least work goes next.
#[derive(Clone)]
pub(crate) struct Growing<'a> {
    format: &'a Format,
    dimensions: Vec<Dimension>,
    directions: Vec<Direction>,
    current: usize,
    is_hasty: bool,
}

fn dimensions(fields: &[Field], simplest: &[Value]) -> Vec<Dimension> {
    let of_field = |(place, field): (usize, &Field)| {
        let (lo, hi, step, is_length) = match (field.kind(), simplest.get(place)) {
            (Kind::Int { lo, hi, step, .. } | Kind::Ints { lo, hi, step, .. }, _) => {
                (lo.constant(), hi.constant(), step.constant(), field.is_length())
            }
            (Kind::Str { shortest, longest, .. }, _)
                if longest.constant().is_some_and(|most| shortest.constant() != Some(most)) =>
            {
                (shortest.constant(), longest.constant(), None, true)
            }
            (_, value) => return inner_dimensions(field, value),
        };
        let origin = match simplest.get(place) {
            Some(Value::Int(x)) => *x,
            Some(Value::Ints(list)) if !list.is_empty() => list[0],
            _ => lo.unwrap_or(0).max(0),
        };
        let step = step.unwrap_or(1);
        let extent = hi.map(|hi| (hi - origin).max(origin - lo.unwrap_or(origin)) / step);
        vec![Dimension { name: field.name().to_owned(), is_length, origin, step, extent }]
    };
    fields.iter().enumerate().flat_map(of_field).collect()
}

/// The dimensions of the fields inside `field`: its rows, cells or edge weights. Rows of different
/// kinds often share a field name. That name gets one dimension, since narrowing a name narrows
/// every field that has it.
fn inner_dimensions(field: &Field, simplest: Option<&Value>) -> Vec<Dimension> {
    let mut all = Vec::new();
    if let Some(value) = simplest {
        field.visit_lines(value, |fields, values| {
            if all.is_empty() {
                all = dimensions(fields, values);
            }
        });
    }
    for other in field.groups().into_iter().flat_map(|fields| dimensions(fields, &[])) {
        if all.iter().all(|known| known.name != other.name) {
            all.push(other);
        }
    }
    all
}

impl<'a> Growing<'a> {
    /// Has a direction for each dimension alone, for all lengths, for all values, and for everything.
    pub(crate) fn new(format: &'a Format) -> Self {
        let simplest = format.fit(&Case::new(Vec::new()));
        let dimensions = dimensions(format.fields(), simplest.as_ref().map_or(&[], Case::values));
        let all: Vec<usize> = (0..dimensions.len()).collect();
        let (lengths, values) = all.iter().partition(|&&one| dimensions[one].is_length);
        let mut groups: Vec<Vec<usize>> = all.iter().map(|&one| vec![one]).collect();
        groups.extend([lengths, values, all, Vec::new()]);
        groups.sort();
        groups.dedup();
        let most = |dimension: &Dimension| {
            let cap = if dimension.is_length { MAX_LENGTH } else { MAX_VALUE };
            dimension.extent.unwrap_or(cap).clamp(1, cap)
        };
        let direction = |growing: Vec<usize>| {
            let max_size = growing.iter().map(|&one| most(&dimensions[one])).max();
            let max_size = max_size.unwrap_or(MAX_LENGTH);
            Direction { growing, size: FIRST_SIZE, max_size, spent: 0, recent: (0, 0) }
        };
        let directions = groups.into_iter().map(direction).collect();
        Self { format, directions, dimensions, current: 0, is_hasty: false }
    }

    /// Makes the sizes grow faster, for cases whose cost need not rise with their size.
    pub(crate) fn hasty(self) -> Self {
        Self { is_hasty: true, ..self }
    }

    fn draw_on(&self, direction: usize, dice: &mut Dice) -> Draft {
        let Direction { growing, size, .. } = &self.directions[direction];
        let size = if dice.one_in(3) { dice.any_magnitude(1, *size) } else { *size };
        if growing.is_empty() {
            return Draft::Generated(size as u64);
        }
        let mut narrow = self.format.clone();
        let mut longest = 0;
        for (index, dimension) in self.dimensions.iter().enumerate() {
            let size = match (growing.contains(&index), dimension.is_length) {
                (true, true) => size.min(MAX_LENGTH),
                (true, false) => size,
                (false, true) => dice.pick(&SMALL_LENGTHS),
                (false, false) => dice.pick(&SMALL_VALUES),
            };
            longest = longest.max(if dimension.is_length { size } else { 0 });
            let reach = size.saturating_mul(dimension.step);
            let window =
                dimension.origin.saturating_sub(reach)..=dimension.origin.saturating_add(reach);
            narrow = narrow.narrowed(&dimension.name, window).unwrap_or(narrow);
        }
        // The narrowed ranges may allow no case, as when a list of 5 distinct numbers gets only 3
        // values. The case is then drawn from the whole format.
        let lengths = Scale::lengths(longest as u128);
        let case = narrow.generate(dice, lengths);
        let case = case.or_else(|_| self.format.generate(dice, lengths.values(size as u128)));
        case.map_or(Draft::Miss, Draft::Case)
    }
}

impl Source for Growing<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        self.current = (0..self.directions.len())
            .min_by_key(|&direction| self.directions[direction].spent)
            .unwrap_or(0);
        self.draw_on(self.current, dice)
    }

    fn hear(&mut self, fate: Fate, steps: u64, allowed: u64) {
        let direction = &mut self.directions[self.current];
        direction.spent = direction.spent.saturating_add(steps);
        // A repeated or illegal case counts as free, so that a direction grows past sizes that are used up.
        let cost = if fate == Fate::Useless { 0 } else { steps };
        direction.recent = (direction.recent.0 + 1, direction.recent.1.saturating_add(cost));
        if fate == Fate::TooHard {
            (direction.size, direction.recent) = ((direction.size * 3 / 4).max(1), (0, 0));
        } else if direction.recent.0
            == if self.is_hasty { HASTY_CASES_PER_SIZE } else { CASES_PER_SIZE }
        {
            let growth = match allowed / direction.recent.1.max(1) {
                0 => 0,
                1..8 => 1 + direction.size / 8,
                _ if self.is_hasty => 2 * direction.size,
                _ => 1 + direction.size / 2,
            };
            (direction.size, direction.recent) =
                ((direction.size + growth).min(direction.max_size), (0, 0));
        }
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::Tests;

    use super::*;

    #[test]
    fn directions_grow_while_their_cases_are_cheap_and_turn_back_at_one_that_is_too_hard() {
        let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 1 << 40)]]).unwrap();
        let (mut source, mut dice) = (Growing::new(&format), Dice::seeded(0, 0));
        let mut largest = 0;
        for _ in 0..2000 {
            let n = if let Draft::Case(case) = source.draw(&mut dice) { case.int(0) } else { 0 };
            source.hear(if n > 5000 { Fate::TooHard } else { Fate::Used }, 1, 1000);
            largest = largest.max(n);
        }
        assert!((5000..100_000).contains(&largest), "{largest}");
    }
}
