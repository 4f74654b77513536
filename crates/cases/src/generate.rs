//! Random cases that favour the corners: limits, word sizes, and values that meet earlier ones.

use crate::domain::Domain;
use crate::fit::{fit_list, fit_word};
use crate::walk::{Filler, List, Word};
use crate::{Case, Dice, Field, Flaw, Format, Int};

/// Sequences longer than this draw from forked dice.
const LONG: usize = 24;
const ATTEMPTS: usize = 64;

/// How large a generated case may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    length: u128,
    value: u128,
    longest: bool,
    /// A bit for each slot whose numbers are limited by `raised_value` instead.
    raised: u64,
    raised_value: u128,
}

impl Scale {
    /// Lengths at most `length` above their least, and other numbers anywhere within their limits.
    pub fn lengths(length: u128) -> Self {
        Self { length, value: u128::MAX, longest: false, raised: 0, raised_value: 0 }
    }

    /// Keeps the other numbers among their `value + 1` simplest.
    pub fn values(self, value: u128) -> Self {
        Self { value, ..self }
    }

    /// Lets the numbers of `field`, and of every field raised before, be among their `value + 1` simplest.
    pub fn raising(self, field: &Field, value: u128) -> Self {
        Self { raised: self.raised | 1 << (field.slot % 64), raised_value: value, ..self }
    }

    /// The greatest rank for each of `count` numbers of `field`.
    fn ranks(self, field: &Field, count: usize) -> u128 {
        let ranks =
            if self.raised >> (field.slot % 64) & 1 == 1 { self.raised_value } else { self.value };
        field.sum_cap.map_or(ranks, |cap| {
            ranks.min((cap.unsigned_abs() / count.max(1) as u128).saturating_sub(1))
        })
    }

    /// Makes every sequence as long, and its range as wide, as the scale allows.
    pub fn longest(self) -> Self {
        Self { longest: true, ..self }
    }
}

impl Format {
    /// A random legal case. The error is the last dead end, if every attempt met one.
    pub fn generate(&self, dice: &mut Dice, mut scale: Scale) -> Result<Case, Flaw> {
        let mut case = self.build(&mut Random { dice, scale, earlier: Vec::new() });
        for attempt in 1..ATTEMPTS {
            if case.is_ok() {
                break;
            }
            // The dead end may be a case too large to hold, or a scale too small for the limits.
            scale.length =
                if scale.length > 64 { scale.length.min(1 << 21) / 2 } else { scale.length + 1 };
            scale.value = scale.value.saturating_add(scale.value / 2 + 1);
            scale.longest &= attempt < ATTEMPTS / 2;
            let mut dice = Dice::seeded(dice.below(1 << 16) as u64, attempt as u64);
            case = self.build(&mut Random { dice: &mut dice, scale, earlier: Vec::new() });
        }
        case
    }
}

struct Random<'a, 'b> {
    dice: &'a mut Dice<'b>,
    scale: Scale,
    /// The integer fields so far.
    earlier: Vec<Int>,
}

fn uniform(dice: &mut Dice, domain: Domain) -> Int {
    domain.lo + dice.between(0, domain.count() as Int - 1) * domain.step
}

fn any_magnitude(dice: &mut Dice, domain: Domain) -> Int {
    domain.nth(dice.any_magnitude(0, domain.count() as Int - 1) as u128)
}

/// A member of `domain`, often one at a corner or in some relation to an `earlier` number.
fn interesting(dice: &mut Dice, domain: Domain, earlier: &[Int]) -> Int {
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
    // A relation that misses the domain by far would otherwise pile up at its ends.
    if domain.clamp(x).abs_diff(x) > 2 * domain.step as u128 {
        uniform(dice, domain)
    } else {
        domain.clamp(x)
    }
}

fn random_list(
    dice: &mut Dice,
    list: &List,
    scale: Scale,
    earlier: &[Int],
) -> Result<Vec<Int>, Flaw> {
    let ranks =
        scale.ranks(list.field, list.len).max(if list.distinct { list.len as u128 } else { 0 });
    let pattern = dice.below(8);
    let spread = dice.any_magnitude(1, 1 << 64).max(list.len.min(3) as Int) as u128;
    let mut values: Vec<Int> = Vec::with_capacity(list.len);
    for index in 0..list.len {
        let domain = list.domain(index)?.simplest(ranks);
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
    let mut values = fit_list(list, &values)?;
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

fn random_word(dice: &mut Dice, len: usize, alphabet: &[char]) -> String {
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

fn random_tree(dice: &mut Dice, vertices: usize) -> Vec<(usize, usize)> {
    let shape = dice.below(6);
    let mut labels: Vec<usize> = (1..=vertices).collect();
    let scrambled = dice.one_in(2);
    if scrambled {
        dice.shuffle(&mut labels);
    }
    let mut edges = Vec::with_capacity(vertices);
    for child in 1..vertices {
        let parent = match shape {
            0 => child - 1,
            1 => 0,
            2 => (child - 1) / 2,
            3 => child - 1 - dice.below(child.min(3)),
            _ => dice.below(child),
        };
        let (u, v) = (labels[parent], labels[child]);
        edges.push(if scrambled && dice.one_in(2) { (v, u) } else { (u, v) });
    }
    if scrambled {
        dice.shuffle(&mut edges);
    }
    edges
}

impl Random<'_, '_> {
    fn length(&mut self, domain: Domain) -> Int {
        let domain = domain.simplest(self.scale.length);
        match self.dice.below(3) {
            _ if self.scale.longest => domain.hi,
            0 => any_magnitude(self.dice, domain),
            _ => uniform(self.dice, domain),
        }
    }

    fn sequence<T>(&mut self, len: usize, draw: impl FnOnce(&mut Dice, &[Int]) -> T) -> T {
        if len > LONG {
            draw(&mut self.dice.fork(), &self.earlier)
        } else {
            draw(self.dice, &self.earlier)
        }
    }
}

impl Filler for Random<'_, '_> {
    const ROW_ATTEMPTS: usize = 40;

    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        let x = if field.is_length {
            self.length(
                field.sum_cap.and_then(|cap| domain.within(domain.lo, cap)).unwrap_or(domain),
            )
        } else if field.is_extent && self.scale.longest {
            domain.simplest(self.scale.ranks(field, 1)).hi
        } else {
            interesting(self.dice, domain.simplest(self.scale.ranks(field, 1)), &self.earlier)
        };
        self.earlier.push(x);
        Ok(x)
    }

    fn list(&mut self, list: &List) -> Result<Vec<Int>, Flaw> {
        let scale = self.scale;
        self.sequence(list.len, |dice, earlier| random_list(dice, list, scale, earlier))
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let len = self.length(word.lengths) as usize;
        let letters = self.scale.value.saturating_add(1).clamp(2, u32::MAX.into()) as usize;
        let alphabet = &word.alphabet[..letters.min(word.alphabet.len())];
        Ok(fit_word(word, &self.sequence(len, |dice, _| random_word(dice, len, alphabet))))
    }

    fn tree(&mut self, _: &Field, vertices: usize) -> Result<Vec<(usize, usize)>, Flaw> {
        Ok(self.sequence(vertices, |dice, _| random_tree(dice, vertices)))
    }
}
