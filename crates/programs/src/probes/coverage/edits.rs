//! Changes one number of a case. The results are drafts, which the format has yet to make legal.
//!
//! A case is seen as a row of places: its integers, its letters by their codes, and the length of
//! each word.

use boyi_cases::{Case, Dice, Format, Int, Value};

/// The longest sequence that an edit makes.
const LONGEST: Int = 1 << 20;
/// An operand that shares this many low bits with a number may have been masked out of it.
const SHARED_BITS: u32 = 4;

#[derive(Clone, Copy)]
struct Place {
    number: Int,
    is_length: bool,
}

/// `case` with a number changed so that, with luck, an operand goes `from` one value `to` another.
/// It makes one of the two `moves`, the more likely one whose `from` stands in the case.
pub(super) fn moved(format: &Format, case: &Case, moves: [(Int, Int); 2], dice: &mut Dice) -> Case {
    let places = places(format, case);
    let likeness = |place: Place, from: Int| match (place.number ^ from).trailing_zeros() {
        Int::BITS => Some(Int::BITS),
        // A guess at a length would mostly make a huge case.
        _ if place.is_length => None,
        bits => Some(if bits >= SHARED_BITS { bits } else { 0 }),
    };
    let mut choices = Vec::new();
    for (index, &place) in places.iter().enumerate() {
        choices.extend(
            moves.iter().filter_map(|&(from, to)| Some((likeness(place, from)?, index, from, to))),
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
    let old = places[index].number;
    let new = if dice.one_in(4) { old ^ from ^ to } else { old + (to - from) };
    with_number(format, case, index, new, dice)
}

/// `case` with one number changed at random.
pub(super) fn mutated(format: &Format, case: &Case, dice: &mut Dice) -> Case {
    let places = places(format, case);
    let index = dice.below(places.len());
    let Some(&Place { number, is_length }) = places.get(index) else { return case.clone() };
    let new = match dice.below(4) {
        _ if is_length => number + dice.between(-2, 2),
        0 => dice.pick(&places).number + dice.between(-1, 1),
        1 => number ^ (1 << dice.below(64)),
        2 => dice.any_magnitude(0, number.abs().saturating_mul(4).min(i64::MAX.into())),
        _ => number + dice.between(-4, 4),
    };
    with_number(format, case, index, new, dice)
}

/// `case` with one number that is no length changed a little.
pub(super) fn nudged(format: &Format, case: &Case, dice: &mut Dice) -> Case {
    let places = places(format, case);
    let index = dice.below(places.len());
    match places.get(index).filter(|place| !place.is_length) {
        Some(place) => {
            with_number(format, case, index, place.number + dice.pick(&[-1, 1, 2]), dice)
        }
        None => case.clone(),
    }
}

fn places(format: &Format, case: &Case) -> Vec<Place> {
    let mut places = Vec::new();
    edit(format, &mut case.values().to_vec(), &mut |place| {
        places.push(place);
        place.number
    });
    places
}

fn with_number(format: &Format, case: &Case, index: usize, new: Int, dice: &mut Dice) -> Case {
    let (mut values, mut count, mut old_length) = (case.values().to_vec(), 0, None);
    edit(format, &mut values, &mut |place| {
        count += 1;
        if count != index + 1 {
            return place.number;
        }
        old_length = place.is_length.then_some(place.number as usize);
        new
    });
    if let Some(old) = old_length {
        for value in &mut values {
            lengthen(value, old, new.clamp(0, LONGEST) as usize, &mut dice.fork());
        }
    }
    Case::new(values)
}

/// Replaces the number at each place with what `change` gives for it.
fn edit(format: &Format, values: &mut [Value], change: &mut dyn FnMut(Place) -> Int) {
    for (field, value) in format.fields().iter().zip(values) {
        edit_value(value, field.is_length(), change);
    }
}

fn edit_value(value: &mut Value, is_length: bool, change: &mut dyn FnMut(Place) -> Int) {
    let free = |number| Place { number, is_length: false };
    match value {
        Value::Int(number) => *number = change(Place { number: *number, is_length }),
        Value::Ints(list) => list.iter_mut().for_each(|number| *number = change(free(*number))),
        Value::Str(word) => {
            let respell = |letter: char| {
                let code = change(free(u32::from(letter).into()));
                u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(letter)
            };
            let letters: Vec<char> = word.chars().map(respell).collect();
            let length = change(Place { number: letters.len() as Int, is_length: true });
            *word = letters.iter().cycle().take(length.clamp(0, LONGEST) as usize).collect();
        }
        Value::Rows(rows) => rows.iter_mut().flatten().for_each(|it| edit_value(it, false, change)),
        Value::Graph { edges, .. } => {
            let weights = edges.iter_mut().filter_map(|edge| edge.weight.as_mut());
            weights.for_each(|weight| edit_value(weight, false, change));
        }
        _ => {}
    }
}

/// Takes a sequence of length `old` to length `new`. The format would pad it with equal numbers,
/// among which an operand could not be traced to its place.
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
