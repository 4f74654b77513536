//! Random numbers, lists, words and grids that favour corner cases: the limits, powers of two and
//! ten, runs, and values equal or close to earlier ones.

use crate::domain::Domain;
use crate::filler::{Grid, ListLimits};
use crate::fit::fit_list;
use crate::{Dice, Flaw, Int};

pub(crate) fn uniform(dice: &mut Dice, domain: Domain) -> Int {
    domain.lo + dice.between(0, domain.count() as Int - 1) * domain.step
}

pub(crate) fn any_magnitude(dice: &mut Dice, domain: Domain) -> Int {
    domain.nth(dice.any_magnitude(0, domain.count() as Int - 1) as u128)
}

/// A random member of `domain`. It is often close to a limit, to a power of two or ten, or to an
/// `earlier` number, its half or its double.
pub(crate) fn interesting(dice: &mut Dice, domain: Domain, earlier: &[Int]) -> Int {
    let nudge = |dice: &mut Dice| dice.pick(&[0, 0, 1, -1, 2, -2]) * domain.step;
    let reach = domain.hi.abs().max(domain.lo.abs()).max(1);
    let x = match dice.below(10) {
        0 | 1 => return any_magnitude(dice, domain),
        2..=4 => return uniform(dice, domain),
        5 => domain.lo + nudge(dice),
        6 => domain.hi + nudge(dice),
        7 if dice.one_in(4) => {
            Int::pow(10, dice.below(reach.ilog10() as usize + 1) as u32) + nudge(dice)
        }
        7 => (1 << dice.below(reach.ilog2() as usize + 1)) + nudge(dice),
        _ if earlier.is_empty() => return uniform(dice, domain),
        _ => {
            let other = dice.pick(earlier);
            dice.pick(&[other, other, other / 2, other * 2]) + nudge(dice)
        }
    };
    // A value far outside the domain is drawn again. Clamping it would make the two ends too
    // common.
    if domain.clamp(x).abs_diff(x) > 2 * domain.step as u128 {
        uniform(dice, domain)
    } else {
        domain.clamp(x)
    }
}

/// A random list whose elements are among the `ranks + 1` legal values nearest to zero. A list of
/// distinct values may use more.
pub(crate) fn random_list(
    dice: &mut Dice,
    list: &ListLimits,
    ranks: u128,
    earlier: &[Int],
) -> Result<Vec<Int>, Flaw> {
    let ranks = ranks.max(if list.distinct { list.len as u128 } else { 0 });
    let pattern = dice.below(8);
    let spread = dice.any_magnitude(1, 1 << 64).max(list.len.min(3) as Int) as u128;
    let mut values: Vec<Int> = Vec::with_capacity(list.len);
    let shared = list.shared.map(|domain| domain.simplest(ranks));
    for index in 0..list.len {
        let domain = match shared {
            Some(domain) => domain,
            None => list.domain(index)?.simplest(ranks),
        };
        let x = match (pattern, values.last()) {
            (0 | 1, _) => uniform(dice, domain),
            (2, _) => uniform(dice, domain.simplest(spread)),
            (3, Some(_)) => interesting(dice, domain, &values),
            (4, Some(&last)) if !dice.one_in(list.len) => last,
            (5, Some(&last)) => last + dice.pick(&[1, 1, 1, 2]) * domain.step,
            (6, Some(_)) if index > 2 => dice.pick(&values[..3]),
            (7, _) => domain.hi - dice.between(0, list.len as Int) * domain.step,
            _ => interesting(dice, domain, earlier),
        };
        values.push(domain.clamp(x));
    }
    let mut values = fit_list(list, values)?;
    if !list.sorted && list.shared.is_some() {
        match dice.below(8) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|a, b| b.cmp(a)),
            2 => {}
            _ => dice.shuffle(&mut values),
        }
    }
    Ok(values)
}

pub(crate) fn random_word(dice: &mut Dice, len: usize, alphabet: &[char]) -> String {
    let alphabet =
        if dice.one_in(2) { &alphabet[..1 + dice.below(alphabet.len())] } else { alphabet };
    let run = if dice.one_in(2) { dice.any_magnitude(1, len as Int) as usize } else { 1 };
    let mut letters = vec![dice.pick(alphabet)];
    while letters.len() < len {
        letters.push(if dice.one_in(run) {
            dice.pick(alphabet)
        } else {
            letters[letters.len() - 1]
        });
    }
    letters.truncate(len);
    match dice.below(8) {
        5 => (0..len / 2).for_each(|index| letters[len - 1 - index] = letters[index]),
        6 => {
            let period = 2 + dice.below(3);
            (period..len).for_each(|index| letters[index] = letters[index - period]);
        }
        _ => {}
    }
    if len > 0 && dice.one_in(4) {
        letters[dice.below(len)] = dice.pick(alphabet);
    }
    letters.into_iter().collect()
}

/// The cells of a random grid that uses the first `letters` letters of its alphabet. They are all
/// random, or else one letter, a chessboard or stripes, with some random cells among them.
pub(crate) fn random_letter_grid(dice: &mut Dice, grid: &Grid, letters: usize) -> Vec<Int> {
    let pattern = dice.below(8);
    let pair = [dice.below(letters), dice.below(letters)];
    let noise = dice.any_magnitude(2, 2 * grid.cells.len as Int) as usize;
    let cell = |index: usize| {
        let (row, column) = (index / grid.width, index % grid.width);
        (match pattern {
            _ if pattern < 3 || dice.one_in(noise) => dice.below(letters),
            3 | 4 => pair[0],
            5 => pair[(row + column) % 2],
            6 => pair[row % 2],
            _ => pair[column % 2],
        }) as Int
    };
    (0..grid.cells.len).map(cell).collect()
}
