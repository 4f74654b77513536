//! Changes one number of a case. The results are drafts, which the format has yet to make legal.
//!
//! A case is treated as a flat list of numbers, called spots: its integers, the code of each
//! letter, and the length of each word.

use boyi_cases::{Case, Dice, Format, Int, Value};

/// A number resembles an operand if they agree in at least this many of their lowest bits. The
/// program may have masked the other bits off.
const SHARED_BITS: u32 = 4;

#[derive(Clone, Copy)]
struct Spot {
    number: Int,
    is_length: bool,
}

/// `case` with one number changed, in the hope of changing an operand of a comparison. Each of the
/// two `moves` is a value that an operand had and the value wanted. A number that resembles the old
/// value is preferred. A length is not changed if the value wanted is above `longest`.
pub(super) fn moved(
    format: &Format,
    case: &Case,
    moves: [(Int, Int); 2],
    longest: Int,
    dice: &mut Dice,
) -> Case {
    let spots = spots(format, case);
    let likeness = |spot: Spot, from: Int, to: Int| match (spot.number ^ from).trailing_zeros() {
        // Change a length only if it equals the operand exactly, since long cases are costly.
        bits if spot.is_length && (bits < Int::BITS || to > longest) => None,
        bits => Some(if bits >= SHARED_BITS { bits } else { 0 }),
    };
    let mut choices = Vec::new();
    for (index, &spot) in spots.iter().enumerate() {
        choices.extend(
            moves
                .iter()
                .filter_map(|&(from, to)| Some((likeness(spot, from, to)?, index, from, to))),
        );
    }
    if !dice.one_in(3) {
        let best = choices.iter().map(|choice| choice.0).max();
        choices.retain(|choice| Some(choice.0) == best);
    }
    if choices.is_empty() {
        return case.clone();
    }
    let (_, index, from, to) = dice.pick(&choices);
    let old = spots[index].number;
    let new = match dice.below(8) {
        0 => old ^ from ^ to,
        // The operand may be a multiple of the number, perhaps a negative one, so guess a factor. A
        // wrong guess is still useful, since a case that brings the operands closer is kept.
        1 => old - (to - from) / dice.between(1, 4),
        2 | 3 => old + (to - from) / dice.between(2, 10),
        _ => old + (to - from),
    };
    let new = if spots[index].is_length { new.min(longest.max(old)) } else { new };
    with_number(format, case, index, new, dice)
}

/// `case` with one number changed at random.
pub(super) fn mutated(format: &Format, case: &Case, dice: &mut Dice) -> Case {
    let spots = spots(format, case);
    let index = dice.below(spots.len());
    let Some(&Spot { number, is_length }) = spots.get(index) else { return case.clone() };
    let new = match dice.below(4) {
        _ if is_length => number + dice.between(-2, 2),
        0 => dice.pick(&spots).number + dice.between(-1, 1),
        1 => number ^ (1 << dice.below(64)),
        2 => dice.any_magnitude(0, number.abs().saturating_mul(4).min(i64::MAX.into())),
        _ => number + dice.between(-4, 4),
    };
    with_number(format, case, index, new, dice)
}

/// `case` with a small change to one number. A length is never changed.
pub(super) fn nudged(format: &Format, case: &Case, dice: &mut Dice) -> Case {
    let spots = spots(format, case);
    let index = dice.below(spots.len());
    match spots.get(index).filter(|spot| !spot.is_length) {
        Some(spot) => with_number(format, case, index, spot.number + dice.pick(&[-1, 1, 2]), dice),
        None => case.clone(),
    }
}

fn spots(format: &Format, case: &Case) -> Vec<Spot> {
    let mut spots = Vec::new();
    edit(format, &mut case.values().to_vec(), &mut |spot| {
        spots.push(spot);
        spot.number
    });
    spots
}

fn with_number(format: &Format, case: &Case, index: usize, new: Int, dice: &mut Dice) -> Case {
    let (mut values, mut count, mut old_length) = (case.values().to_vec(), 0, None);
    edit(format, &mut values, &mut |spot| {
        count += 1;
        if count != index + 1 {
            return spot.number;
        }
        old_length = spot.is_length.then_some(spot.number as usize);
        new
    });
    if let Some(old) = old_length {
        for value in &mut values {
            lengthen(value, old, new.max(0) as usize, &mut dice.fork());
        }
    }
    Case::new(values)
}

/// Replaces the number at each spot with what `change` gives for it.
fn edit(format: &Format, values: &mut [Value], change: &mut dyn FnMut(Spot) -> Int) {
    for (field, value) in format.fields().iter().zip(values) {
        edit_value(value, field.is_length(), change);
    }
}

fn edit_value(value: &mut Value, is_length: bool, change: &mut dyn FnMut(Spot) -> Int) {
    let free = |number| Spot { number, is_length: false };
    match value {
        Value::Int(number) => *number = change(Spot { number: *number, is_length }),
        Value::Ints(list) => list.iter_mut().for_each(|number| *number = change(free(*number))),
        Value::Str(word) => {
            let respell = |letter: char| {
                let code = change(free(u32::from(letter).into()));
                u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(letter)
            };
            let letters: Vec<char> = word.chars().map(respell).collect();
            let length = change(Spot { number: letters.len() as Int, is_length: true });
            *word = letters.iter().cycle().take(length.max(0) as usize).collect();
        }
        Value::Rows(rows) => rows.iter_mut().flatten().for_each(|it| edit_value(it, false, change)),
        Value::Graph { edges, .. } => {
            let weights = edges.iter_mut().filter_map(|edge| edge.weight.as_deref_mut());
            weights.for_each(|weight| edit_value(weight, false, change));
        }
        _ => {}
    }
}

/// If `value` is a sequence of length `old`, pads it to length `new` with random items.
/// `Format::fit` would pad with equal numbers, and then `moved` could not tell which of them an
/// operand came from.
fn lengthen(value: &mut Value, old: usize, new: usize, dice: &mut Dice) {
    match value {
        Value::Ints(list) if list.len() == old => {
            let greatest = list.iter().copied().max().unwrap_or(0).max(4 * new as Int);
            list.resize_with(new, || dice.between(0, greatest));
        }
        Value::Rows(rows) if rows.len() == old && old > 0 => {
            while rows.len() < new {
                rows.push(rows[dice.below(old)].clone());
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Expr, Field, Tests};

    use super::*;

    #[test]
    fn a_comparison_with_a_huge_negative_number_makes_no_long_list() {
        let lines = [Field::int("n", 1, 99), Field::ints("a", Expr::field("n"), 0, 9)];
        let format = Format::new(Tests::Single, lines.map(|field| vec![field]).into()).unwrap();
        let (case, dice) = (&format.parse("2\n5 7\n").unwrap()[0], &mut Dice::seeded(1, 0));
        for _ in 0..200 {
            let draft = moved(&format, case, [(2, -1 << 60), (-1 << 60, 2)], 50, dice);
            assert!(draft.ints(1).len() <= 50);
        }
    }
}
