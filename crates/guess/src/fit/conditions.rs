//! Lists tests on terms, such as `n % 2 == 0` or `a > b`, cheapest first. Each comes with the
//! examples where it holds.

use boyi_cases::Int;
use boyi_term::synthesis::{Candidate, pairs_costing};
use boyi_term::{Sort, Written};
use hashbrown::HashMap;

use super::MAX_TERM_COST;
use super::bits::{Bits, bits_of_pairs, bits_where, everything, without};
use super::grammar::{RIDDLE_COST, Vocabulary};
use crate::effort::Effort;
use crate::formula::{is_among, modulus};
use crate::inputs::NUMBER_COST;

const CONSTANT_COMPARISON_COST: u32 = 1;
pub(super) const COMPARISON_COST: u32 = 2;
const MAX_EXCEPTION_COST: u32 = 5;
/// Any term is compared with constants up to `MAX_CONSTANT`, and a bare input with those up to
/// `MAX_INPUT_CONSTANT`.
const MAX_CONSTANT: i64 = 15;
const MAX_INPUT_CONSTANT: i64 = 63;
/// A term whose values run from 0 to at most this is also tested against pairs, as in
/// `n % 5 in (0, 2)`.
const MAX_RESIDUE: Int = 6;
const PAIR_COST: u32 = 4;

pub(super) struct Condition {
    pub(super) term: Written,
    pub(super) cost: u32,
    pub(super) holds: Bits,
}

/// Conditions of which no two are the same or opposite on the examples.
pub(super) struct Conditions<'a> {
    all: Vec<Condition>,
    vocabulary: &'a Vocabulary,
    everything: Bits,
    /// The index in `all` of the condition for each set of examples. A set that has the first
    /// example is complemented first, so a condition and its opposite share a key.
    places: HashMap<Bits, usize>,
    changes: usize,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(examples: usize, vocabulary: &'a Vocabulary) -> Self {
        let everything = everything(examples);
        Self { all: Vec::new(), vocabulary, everything, places: HashMap::new(), changes: 0 }
    }

    /// All the conditions, cheapest first.
    pub(super) fn all(&self) -> Vec<&Condition> {
        let mut all = Vec::from_iter(&self.all);
        all.sort_by_key(|condition| condition.cost);
        all
    }

    /// How often a condition has been added, or replaced by a cheaper one.
    pub(super) fn changes(&self) -> usize {
        self.changes
    }

    pub(super) fn add(&mut self, cost: u32, holds: Bits, term: impl FnOnce() -> Written) {
        let first_holds = holds.first().is_some_and(|word| word & 1 == 1);
        let key = if first_holds { without(&self.everything, &holds) } else { holds.clone() };
        if key.iter().all(|&word| word == 0) {
            return;
        }
        let place = *self.places.entry(key).or_insert(self.all.len());
        match self.all.get_mut(place) {
            Some(known) if known.cost <= cost => return,
            Some(known) => *known = Condition { term: term(), cost, holds },
            None => self.all.push(Condition { term: term(), cost, holds }),
        }
        self.changes += 1;
    }

    pub(super) fn cost_with(&self, a: &Candidate, constant: i64) -> u32 {
        let own = CONSTANT_COMPARISON_COST + self.vocabulary.cost_of(constant.into());
        // Cap the cost of a test such as `n == 37`. It reads better than arithmetic that happens to
        // single out the same cases.
        a.cost + if a.cost <= NUMBER_COST { own.min(MAX_EXCEPTION_COST) } else { own }
    }

    /// Adds `a == constant` and `a > constant`.
    pub(super) fn compare_with(&mut self, a: &Candidate, constant: i64) {
        let (cost, wide) = (self.cost_with(a, constant), Int::from(constant));
        if (a.extent.values.lo..=a.extent.values.hi).contains(&wide) {
            self.add(cost, bits_where(&a.values, |&x| x == constant), || a.term.equals(wide));
            self.add(cost, bits_where(&a.values, |&x| x > constant), || a.term.above(wide));
        }
    }

    fn compare_with_pairs(&mut self, a: &Candidate) {
        for pair in (0..=a.extent.values.hi).flat_map(|high| (0..high).map(move |low| [low, high]))
        {
            let holds = bits_where(&a.values, |&x| pair.contains(&x.into()));
            self.add(a.cost + PAIR_COST, holds, || is_among(a.term, &pair));
        }
    }

    /// Adds `a == b`, `a > b` and `a < b`.
    pub(super) fn compare(&mut self, a: &Candidate, b: &Candidate) {
        let cost = a.cost + b.cost + COMPARISON_COST;
        let equal = bits_of_pairs(&a.values, &b.values, |x, y| x == y);
        let greater = bits_of_pairs(&a.values, &b.values, |x, y| x > y);
        let less = without(&without(&self.everything, &equal), &greater);
        // Charge extra for comparisons that puzzle a reader: `n % 3 > k`, or `n % 3 == k % 5`. An
        // equation with one modulus, such as `n % 3 == k % 3`, costs no extra.
        let riddle = |is_one: bool| if is_one { RIDDLE_COST } else { 0 };
        let order_cost = cost + riddle(a.is_fixed_residue() || b.is_fixed_residue());
        let cost = cost + riddle(modulus(a.term) != modulus(b.term));
        self.add(cost, equal, || a.term.equals(b.term));
        self.add(order_cost, greater, || a.term.above(b.term));
        self.add(order_cost, less, || a.term.below(b.term));
    }

    /// Adds the conditions on `a` alone that cost exactly `cost`. Returns a count of the work done.
    pub(super) fn ask_of(&mut self, a: &Candidate, cost: u32) -> usize {
        let (before, extra) = (self.all.len(), cost - a.cost);
        if a.is_integer() {
            self.ask_of_integer(a, cost);
        } else if a.term.sort() == Sort::TRUTH && extra == 0 {
            self.add(cost, bits_where(&a.values, |&x| x != 0), || a.term);
        } else if a.term.sort() == Sort::LETTER && extra == CONSTANT_COMPARISON_COST + 1 {
            for code in (0..128u8).filter(|&code| a.values.contains(&code.into())) {
                let holds = bits_where(&a.values, |&x| x == i64::from(code));
                self.add(cost, holds, || a.term.equals(Written::letter(code)));
            }
        }
        1 + self.all.len() - before
    }

    fn ask_of_integer(&mut self, a: &Candidate, cost: u32) {
        let (vocabulary, extra) = (self.vocabulary, cost - a.cost);
        let own = vocabulary.constants.iter().filter_map(|&constant| i64::try_from(constant).ok());
        for constant in (-1..=MAX_CONSTANT).chain(own) {
            if CONSTANT_COMPARISON_COST + vocabulary.cost_of(constant.into()) == extra {
                self.compare_with(a, constant);
            }
        }
        // A test such as "is a square" on a small residue would only be an obscure way to list its
        // values.
        if a.extent.values.lo == 0 && a.extent.values.hi <= MAX_RESIDUE {
            if extra == PAIR_COST {
                self.compare_with_pairs(a);
            }
            return;
        }
        for property in vocabulary.properties.iter().filter(|property| property.cost == extra) {
            if let Some(asked) = property.of(a) {
                self.add(cost, bits_where(&asked.values, |&x| x != 0), || asked.term);
            }
        }
    }

    /// Adds conditions in order of cost, until there are `max_count`.
    pub(super) fn add_cheapest(
        &mut self,
        terms: &[Candidate],
        max_cost: u32,
        max_count: usize,
        effort: &Effort,
    ) {
        let steps = 12 * self.everything.len();
        for cost in 0..=max_cost.min(MAX_TERM_COST + COMPARISON_COST) {
            for term in terms.iter().take_while(|term| term.cost <= cost) {
                if self.all.len() >= max_count || !effort.affords(steps * self.ask_of(term, cost)) {
                    return;
                }
            }
            let Some(rest) = cost.checked_sub(COMPARISON_COST) else { continue };
            let are_comparable = |(a, b): &(&Candidate, &Candidate)| {
                a.term.sort() == b.term.sort() && a.term.sort() != Sort::TRUTH
            };
            for (a, b) in pairs_costing(terms, rest).filter(are_comparable) {
                if self.all.len() >= max_count || !effort.affords(2 * steps) {
                    return;
                }
                self.compare(a, b);
            }
        }
    }

    /// Compares bare inputs with larger constants, for special cases such as `n == 37`.
    pub(super) fn add_exceptions(&mut self, terms: &[Candidate]) {
        for term in terms.iter().filter(|term| term.cost <= NUMBER_COST && term.is_integer()) {
            for constant in 0..=MAX_INPUT_CONSTANT {
                self.compare_with(term, constant);
            }
        }
    }
}
