//! Hints: conditions and terms that cost too much to be enumerated with the others, found from the
//! examples that no rule decides yet.
//!
//! The enumeration keeps every term with all its values, so it ends at a few thousand. Here one
//! more operation is tried on each of those terms. Nearly every try fails on its first few
//! examples, so millions are cheap.

use std::collections::BTreeMap;

use boyi_cases::Int;
use boyi_term::Operator;
use boyi_term::synthesis::{Binary, Candidate};
use hashbrown::HashMap;

use super::bits::{Bits, bits_of_pairs, bits_where, both, has, without};
use super::conditions::Conditions;
use super::grammar::Vocabulary;
use super::linear::{self, Combination};
use super::{Task, answers};
use crate::formula::is_among;
use crate::vocabulary::constant_cost;

/// If fewer examples than this are left for new rules to cover, no terms are sought for them:
/// nearly any would fit by chance.
const FEWEST_EXAMPLES: usize = 12;
/// Each term is combined with a few of the cheapest terms, its *partners*, as in `a % b`. About
/// this many such pairs are tried.
const PAIRS: usize = 100_000;
const MAX_PARTNERS: usize = 48;
const MAX_MODULUS: i64 = 12;
/// The most new tests or terms that each method of finding them may add.
pub(super) const MAX_HINTS: usize = 40;
const PARITY_COST: u32 = 2;
pub(super) const STEPS_PER_TRY: usize = 4;

/// For each integer among `terms`, the examples where it is odd.
pub(super) fn parities(terms: &[Candidate]) -> Vec<Bits> {
    let integers = terms.iter().filter(|term| term.is_integer());
    integers.map(|term| bits_where(&term.values, |x| x & 1 == 1)).collect()
}

/// The examples to which no rule of an unfinished formula applies.
pub(super) struct Undecided<'a> {
    pub(super) task: &'a Task<'a>,
    set: &'a Bits,
    /// The examples' indices in the sample, in one group for each answer.
    pub(super) groups: Vec<Vec<usize>>,
    /// Pairs of an index in the sample and its group. The groups are interleaved, and larger
    /// examples come first, so that a wrong candidate fails early.
    pub(super) mixed: Vec<(usize, usize)>,
}

impl<'a> Undecided<'a> {
    pub(super) fn new(task: &'a Task<'a>, set: &'a Bits) -> Self {
        let mut by_label: BTreeMap<Int, Vec<usize>> = BTreeMap::new();
        for place in (0..task.examples.len()).rev().filter(|&place| has(set, place)) {
            by_label.entry(task.examples[place].label).or_default().push(place);
        }
        let groups: Vec<Vec<usize>> = by_label.into_values().collect();
        let turns = groups.iter().map(Vec::len).max().unwrap_or(0);
        let mut mixed = Vec::new();
        for turn in 0..turns {
            let members = groups.iter().enumerate();
            mixed.extend(members.filter_map(|(group, places)| Some((*places.get(turn)?, group))));
        }
        Self { task, set, groups, mixed }
    }

    /// Adds conditions that separate the undecided examples by their answers. If those are numbers,
    /// it also returns terms that equal them. `parities` is what [`parities`] gives for `terms`.
    pub(super) fn hint(
        &self,
        terms: &[Candidate],
        parities: &[Bits],
        vocabulary: &Vocabulary,
        conditions: &mut Conditions,
    ) -> Vec<Candidate> {
        if self.mixed.len() < FEWEST_EXAMPLES || self.task.effort.is_over() {
            return Vec::new();
        }
        let integers = Vec::from_iter(terms.iter().filter(|term| term.is_integer()));
        let partners = (PAIRS / integers.len().max(1)).clamp(4, MAX_PARTNERS).min(integers.len());
        let partners = &integers[..partners];
        if self.groups.len() <= 3 {
            linear::add_inequalities(self, &integers, conditions);
            for group in &self.groups {
                linear::add_equations(self, group, &integers, conditions);
                self.add_coincidences(group, &integers, conditions);
            }
        }
        if self.groups.len() == 2 {
            self.add_residues(terms, vocabulary, conditions);
            self.add_parities_of_sums(&integers, parities, conditions);
            self.add_comparisons(&integers, partners, conditions);
            self.add_parities(&integers, partners, vocabulary, conditions);
        }
        if !self.task.is_numeric {
            return Vec::new();
        }
        let mut answers = answers::of_one_more_operation(self, &integers, partners, vocabulary);
        answers.extend(linear::answers(self, &integers));
        answers
    }

    /// For examples with just two different answers, and so two groups. `class` maps each example
    /// to a number from 0 to 63. If no number occurs in both groups, returns each group's as a bit
    /// set.
    fn classes(&self, class: impl Fn(usize) -> Option<i64>) -> Option<[u64; 2]> {
        let mut seen = [0u64; 2];
        for &(place, group) in &self.mixed {
            seen[group] |= 1 << class(place)?;
            if seen[0] & seen[1] != 0 {
                return None;
            }
        }
        Some(seen)
    }

    /// If a threshold on `value` separates the examples with one answer from those with the other,
    /// returns the least value of the upper group and the greatest value of the lower one.
    fn gap(&self, value: impl Fn(usize) -> i64) -> Option<(i64, i64)> {
        let (mut least, mut greatest) = ([i64::MAX; 2], [i64::MIN; 2]);
        for &(place, group) in &self.mixed {
            let x = value(place);
            (least[group], greatest[group]) = (least[group].min(x), greatest[group].max(x));
            if least[0] <= greatest[1] && least[1] <= greatest[0] {
                return None;
            }
        }
        let upper = usize::from(least[1] > greatest[0]);
        Some((least[upper], greatest[1 - upper]))
    }

    /// Adds each test of a single term that separates the examples with one answer from those with
    /// the other: the term's truth, a property such as "is a square", a threshold or a residue.
    fn add_residues(
        &self,
        terms: &[Candidate],
        vocabulary: &Vocabulary,
        conditions: &mut Conditions,
    ) {
        self.task.effort.spend(terms.len() * MAX_MODULUS as usize * STEPS_PER_TRY);
        for a in terms {
            if !a.is_integer() {
                if self.classes(|place| Some((a.values[place] != 0).into())).is_some() {
                    conditions.ask_of(a, a.cost);
                }
                continue;
            }
            if let Some((least, greatest)) = self.gap(|place| a.values[place]) {
                conditions.compare_with(a, 0.clamp(greatest, least - 1));
            }
            for property in &vocabulary.properties {
                if self.classes(|place| property.at(a.values[place])).is_some() {
                    conditions.ask_of(a, a.cost + property.cost);
                }
            }
            let residues = |modulus: i64| {
                let seen = self.classes(|place| Some(a.values[place].rem_euclid(modulus)))?;
                Some((modulus, seen.into_iter().min_by_key(|classes| classes.count_ones())?))
            };
            if let Some((modulus, set)) = (2..=MAX_MODULUS).find_map(residues)
                && !a.is_fixed_residue()
            {
                let listed =
                    Vec::from_iter((0..modulus.into()).filter(|&r: &Int| set >> r & 1 == 1));
                let cost = a.cost + constant_cost(modulus.into()) + 2 * listed.len() as u32 - 2;
                let holds = bits_where(&a.values, |x| set >> x.rem_euclid(modulus) & 1 == 1);
                conditions.add(cost, holds, || is_among(a.term % Int::from(modulus), &listed));
            }
        }
    }

    /// Finds two terms for which `(a + b) % 2` decides between the two answers. The answers and `a`
    /// fix the parities that `b` must have, so `b` is looked up in a hash table.
    fn add_parities_of_sums(
        &self,
        terms: &[&Candidate],
        parities: &[Bits],
        conditions: &mut Conditions,
    ) {
        self.task.effort.spend(terms.len() * self.task.examples.len() / 8);
        let first = self.mixed[0].0;
        let normal = |bits: Bits| if has(&bits, first) { without(self.set, &bits) } else { bits };
        let first_label = self.task.examples[first].label;
        let target = bits_where(&self.task.examples, |example| example.label != first_label);
        let target = both(&target, self.set);
        let (mut cheapest, mut found) = (HashMap::<Bits, &Candidate>::new(), 0);
        for (&a, odd) in terms.iter().zip(parities) {
            let odd = normal(both(odd, self.set));
            let needed: Bits = odd.iter().zip(&target).map(|(own, wanted)| own ^ wanted).collect();
            if let Some(b) = cheapest.get(&needed) {
                let holds = bits_of_pairs(&a.values, &b.values, |x, y| (x ^ y) & 1 == 0);
                let cost = a.cost + b.cost + 2 + PARITY_COST;
                conditions.add(cost, holds, || ((a.term + b.term) % 2).equals(0));
                found += 1;
            }
            cheapest.entry(odd).or_insert(a);
            if found == MAX_HINTS {
                return;
            }
        }
    }

    /// Adds inequalities such as `a > 2 * b + 3` that decide between the two answers. `a` is any
    /// term, and `b` is one of the cheap `partners`.
    fn add_comparisons(
        &self,
        terms: &[&Candidate],
        partners: &[&Candidate],
        conditions: &mut Conditions,
    ) {
        const FACTORS: [(i64, i64); 4] = [(1, -1), (1, 1), (2, -1), (1, -2)];
        self.task.effort.spend(terms.len() * partners.len() * FACTORS.len() * STEPS_PER_TRY);
        let pairs = terms.iter().flat_map(|&a| partners.iter().map(move |&b| (a, b)));
        let tries = pairs.flat_map(|(a, b)| FACTORS.map(|(p, q)| (p, a, q, b)));
        let separating = tries.filter_map(|(p, a, q, b)| {
            let value =
                |i: usize| a.values[i].wrapping_mul(p).wrapping_add(b.values[i].wrapping_mul(q));
            let (least, greatest) = self.gap(value)?;
            Combination::exceeding(vec![(p, a), (q, b)], greatest, least)
        });
        for combination in separating.take(MAX_HINTS) {
            combination.add_as_inequality(conditions);
        }
    }

    /// Tries tests such as `(a // b) % 2 == 0` and `a % b == 0`, where one operand is any term and
    /// the other is a cheap partner.
    fn add_parities(
        &self,
        terms: &[&Candidate],
        partners: &[&Candidate],
        vocabulary: &Vocabulary,
        conditions: &mut Conditions,
    ) {
        // Skip these operators: the parity of the result follows from the parities of the operands.
        let is_known = |one: &&Binary| {
            matches!(
                one.0,
                Operator::Add
                    | Operator::Subtract
                    | Operator::BitXor
                    | Operator::Multiply
                    | Operator::BitAnd
                    | Operator::BitOr
                    | Operator::Gcd
            )
        };
        let operators =
            Vec::from_iter(vocabulary.grammar.binary.iter().filter(|one| !is_known(one)).copied());
        let mut found = 0;
        for (operator, a, b) in self.operations(terms, partners, &operators) {
            let value = |i: usize| operator.0.on_integers(a.values[i].into(), b.values[i].into());
            let by_parity = self.classes(|i| Some((value(i)? & 1) as i64)).is_some();
            let by_zero = operator.0 == Operator::Remainder
                && self.classes(|i| Some((value(i)? == 0).into())).is_some();
            if (by_parity || by_zero)
                && !operator.hides_cases(a, b)
                && let Some(made) = operator.of(a, b)
            {
                conditions.compare_with(&made, 0);
                let holds = bits_where(&made.values, |x| x & 1 == 0);
                conditions.add(made.cost + PARITY_COST, holds, || (made.term % 2).equals(0));
                found += 1;
            }
            if found == MAX_HINTS {
                return;
            }
        }
    }

    /// Each operator with a term and a partner, in both orders where that matters.
    pub(super) fn operations<'t>(
        &self,
        terms: &'t [&'t Candidate],
        partners: &'t [&'t Candidate],
        operators: &'t [Binary],
    ) -> impl Iterator<Item = (Binary, &'t Candidate, &'t Candidate)> + use<'t> {
        self.task.effort.spend(terms.len() * partners.len() * operators.len() * STEPS_PER_TRY);
        let pairs = terms.iter().flat_map(move |&a| partners.iter().map(move |&b| (a, b)));
        pairs.flat_map(move |(a, b)| {
            let swapped =
                operators.iter().filter(|one| one.is_ordered()).map(move |&one| (one, b, a));
            operators.iter().map(move |&one| (one, a, b)).chain(swapped)
        })
    }

    /// Adds `a == b` for two terms of any cost that agree on a sample of `group`, and `a == c` for
    /// a term that is constant there.
    fn add_coincidences(&self, group: &[usize], terms: &[&Candidate], conditions: &mut Conditions) {
        let probes = Vec::from_iter(group.iter().copied().step_by(group.len().div_ceil(48)));
        self.task.effort.spend(terms.len() * probes.len() / 4);
        let (mut cheapest, mut found) = (HashMap::<Vec<i64>, &Candidate>::new(), 0);
        for &a in terms {
            let values = Vec::from_iter(probes.iter().map(|&place| a.values[place]));
            if values.iter().all(|&x| x == values[0]) {
                conditions.compare_with(a, values[0]);
            } else if let Some(twin) = cheapest.get(&values) {
                conditions.compare(twin, a);
            } else {
                cheapest.insert(values, a);
                continue;
            }
            found += 1;
            if found == 4 * MAX_HINTS {
                return;
            }
        }
    }
}
