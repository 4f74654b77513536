//! Random legal cases, with a [`Scale`] to limit their lengths and numbers.

use crate::domain::Domain;
use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word};
use crate::fit::fit_word;
use crate::graph::random::{random_graph, random_parents};
use crate::patterns::{
    any_magnitude, interesting, random_letter_grid, random_list, random_word, uniform,
};
use crate::{Case, Dice, Edge, Field, Flaw, Format, Int, Value};

/// A sequence longer than this is drawn from its own seeded generator ([`Dice::fork`]). When the
/// choices come from a fuzzer's bytes, a long sequence would otherwise use them all up.
const LONG: usize = 24;
/// Generation gives up after this many attempts in which some field had no legal value left.
const ATTEMPTS: usize = 64;
/// A count of edges gets this many times the limit that a [`Scale`] puts on other lengths, so that
/// small graphs can be dense.
const EDGES_PER_LENGTH: u128 = 4;

/// How large a generated case may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    length: u128,
    value: u128,
    longest: bool,
}

impl Scale {
    /// Each length is at most `length` above its lower limit. Other numbers may take any legal
    /// value.
    pub fn lengths(length: u128) -> Self {
        Self { length, value: u128::MAX, longest: false }
    }

    /// Also limits each number that is not a length to the `value + 1` legal values nearest to
    /// zero.
    pub fn values(self, value: u128) -> Self {
        Self { value, ..self }
    }

    /// The limit set by [`values`](Self::values), for a list of `count` numbers of `field`. If the
    /// field's sum is capped, the limit is lowered to about `cap / count`, so that the list fits.
    fn ranks(self, field: &Field, count: usize) -> u128 {
        field.sum_cap.map_or(self.value, |cap| {
            self.value.min((cap.unsigned_abs() / count.max(1) as u128).saturating_sub(1))
        })
    }

    /// Makes every sequence as long, and its range as wide, as the scale allows.
    pub fn longest(self) -> Self {
        Self { longest: true, ..self }
    }
}

impl Format {
    /// A random legal case. If every attempt fails, the error says why the last one did.
    pub fn generate(&self, dice: &mut Dice, scale: Scale) -> Result<Case, Flaw> {
        self.generate_pinned(dice, scale, &[])
    }

    /// As [`generate`](Self::generate), with some values fixed. Each pin is a [`Field::slot`] and a
    /// number: that integer field, or that word's length, gets the legal value nearest the number.
    pub(crate) fn generate_pinned(
        &self,
        dice: &mut Dice,
        mut scale: Scale,
        pins: &[(usize, Int)],
    ) -> Result<Case, Flaw> {
        let mut case = self.build(&mut Random::new(dice, scale, pins));
        // With fixed values, give up sooner: one of them may be what makes every attempt fail, and
        // a large fixed length makes each attempt slow.
        let attempts = if pins.is_empty() { ATTEMPTS } else { 3 };
        for attempt in 1..attempts {
            if case.is_ok() {
                break;
            }
            // The case may have been too large to hold, or the scale too small for the limits. So
            // halve a large length and raise a small one.
            scale.length =
                if scale.length > 64 { scale.length.min(1 << 21) / 2 } else { scale.length + 1 };
            scale.value = scale.value.saturating_add(scale.value / 2 + 1);
            scale.longest &= attempt < ATTEMPTS / 2;
            let mut dice = Dice::seeded(dice.below(1 << 16) as u64, attempt as u64);
            case = self.build(&mut Random::new(&mut dice, scale, pins));
        }
        case
    }
}

struct Random<'a, 'b> {
    dice: &'a mut Dice<'b>,
    scale: Scale,
    pins: &'a [(usize, Int)],
    /// The values drawn so far for integer fields. Later numbers are often drawn close to these.
    earlier: Vec<Int>,
    /// How the tags of the rows being drawn are mixed.
    mix: TagMix,
}

#[derive(Clone, Copy)]
enum TagMix {
    Even,
    /// Rows have the tag `variant`, except for about one in `odds`.
    Mostly {
        variant: usize,
        odds: usize,
    },
    /// A run of each tag in turn, as when all the updates come before the queries.
    Runs {
        first: usize,
    },
}

impl<'a, 'b> Random<'a, 'b> {
    fn new(dice: &'a mut Dice<'b>, scale: Scale, pins: &'a [(usize, Int)]) -> Self {
        Self { dice, scale, pins, earlier: Vec::new(), mix: TagMix::Even }
    }

    fn pinned(&self, field: &Field, domain: Domain) -> Option<Int> {
        let pin = self.pins.iter().find(|pin| pin.0 == field.slot)?;
        Some(field.within_cap(domain).clamp(pin.1))
    }

    /// A random count of edges, often near the fewest allowed (as in a tree) or at the most.
    fn edge_count(&mut self, domain: Domain) -> Int {
        let domain = domain.simplest(self.scale.length.saturating_mul(EDGES_PER_LENGTH));
        match self.dice.below(8) {
            _ if self.scale.longest => domain.hi,
            0 => domain.hi,
            1..=3 => any_magnitude(self.dice, domain),
            _ => uniform(self.dice, domain),
        }
    }

    /// How many of the first letters of `alphabet` a word may use: as many as the values that
    /// [`Scale::values`] allows a number, but at least two if the alphabet has them.
    fn letters(&self, alphabet: &[char]) -> usize {
        self.scale.value.saturating_add(1).max(2).min(alphabet.len() as u128) as usize
    }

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
        let x = if let Some(pinned) = self.pinned(field, domain) {
            pinned
        } else if field.counts_edges {
            self.edge_count(field.within_cap(domain))
        } else if field.is_length {
            self.length(field.within_cap(domain))
        } else if field.bounds_a_sequence && self.scale.longest {
            domain.simplest(self.scale.ranks(field, 1)).hi
        } else {
            interesting(self.dice, domain.simplest(self.scale.ranks(field, 1)), &self.earlier)
        };
        self.earlier.push(x);
        Ok(x)
    }

    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw> {
        let ranks = self.scale.ranks(list.field, list.len);
        self.sequence(list.len, |dice, earlier| random_list(dice, list, ranks, earlier))
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let pinned = self.pinned(word.field, word.lengths);
        let len =
            pinned.unwrap_or_else(|| self.length(word.field.within_cap(word.lengths))) as usize;
        let alphabet = &word.alphabet[..self.letters(word.alphabet)];
        Ok(fit_word(word, &self.sequence(len, |dice, _| random_word(dice, len, alphabet))))
    }

    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw> {
        let shape = graph.shape;
        let ends = self.sequence(shape.vertices + shape.edges, |dice, _| random_graph(dice, shape));
        let Some(weight) = graph.weight.filter(|weight| weight.is_int()) else {
            // Some graphs use only the first few letters, so that many weights are equal.
            let whole = self.scale;
            self.scale.value = whole.value.min(self.dice.pick(&[1, 3, u128::MAX, u128::MAX]));
            let edges = self.weighed(graph, ends);
            self.scale = whole;
            return edges;
        };
        let weights = self.list(&ListLimits::plain(weight, shape.edges, graph.slots)?)?;
        let edge = |((u, v), weight)| Edge { u, v, weight: Some(Box::new(Value::Int(weight))) };
        Ok(ends.into_iter().zip(weights).map(edge).collect())
    }

    fn parents(&mut self, _: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw> {
        Ok(self.sequence(vertices, |dice, _| random_parents(dice, vertices, ordered)))
    }

    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw> {
        let Some(alphabet) = grid.alphabet.filter(|_| !grid.cells.distinct) else {
            return self.list(&grid.cells);
        };
        let letters = self.letters(alphabet);
        Ok(self.sequence(grid.cells.len, |dice, _| random_letter_grid(dice, grid, letters)))
    }

    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw> {
        let count = tag.variants.len();
        if tag.row == 1 {
            let variant = self.dice.below(count);
            let odds = self.dice.any_magnitude(2, 2 * tag.rows as Int) as usize;
            let (mostly, runs) =
                (TagMix::Mostly { variant, odds }, TagMix::Runs { first: variant });
            self.mix = self.dice.pick(&[TagMix::Even, TagMix::Even, mostly, runs]);
        }
        Ok(match self.mix {
            TagMix::Mostly { variant, odds } if !self.dice.one_in(odds) => variant % count,
            TagMix::Runs { first } => (first + (tag.row - 1) * count / tag.rows) % count,
            TagMix::Even | TagMix::Mostly { .. } => self.dice.below(count),
        })
    }
}
