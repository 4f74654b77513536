//! What can be asked of terms, cheapest first, each with the cases where it holds.

use boyi_cases::Int;
use hashbrown::HashMap;

use super::bits::{Bits, bits_of_pairs, bits_where, everything, without};
use super::terms::{FIELD_COST, MAX_COST, Term, costing, pairs_costing};
use crate::expr::Expr;
use crate::vocabulary::numbers::{EQUAL, GREATER};
use crate::vocabulary::{Meaning, PROPERTIES, Sort, constant_cost};
use crate::work::Work;

const CONSTANT_COMPARISON_COST: u32 = 1;
const COMPARISON_COST: u32 = 2;
const MAX_EXCEPTION_COST: u32 = 5;
/// The greatest constant that a term is compared with, and that a plain field is.
const MAX_CONSTANT: i64 = 15;
const MAX_FIELD_CONSTANT: i64 = 63;
/// A term from 0 to this is compared with two constants at once.
const MAX_RESIDUE: i64 = 6;
const PAIR_COST: u32 = 4;
const MAX_COINCIDENCES: usize = 200;

pub(super) struct Condition {
    pub(super) expr: Expr,
    pub(super) cost: u32,
    pub(super) holds: Bits,
}

/// Conditions of which no two are the same or opposite on the sample.
pub(super) struct Conditions {
    all: Vec<Condition>,
    everything: Bits,
    /// The place in `all` of each set of cases, or of its complement if that lacks the first case.
    places: HashMap<Bits, usize>,
}

impl Conditions {
    pub(super) fn new(cases: usize) -> Self {
        Self { all: Vec::new(), everything: everything(cases), places: HashMap::new() }
    }

    pub(super) fn into_sorted(mut self) -> Vec<Condition> {
        self.all.sort_by_key(|condition| condition.cost);
        self.all
    }

    fn add(&mut self, cost: u32, holds: Bits, expr: impl FnOnce() -> Expr) {
        let first_holds = holds.first().is_some_and(|word| word & 1 == 1);
        let key = if first_holds { without(&self.everything, &holds) } else { holds.clone() };
        if key.iter().all(|&word| word == 0) {
            return;
        }
        let place = *self.places.entry(key).or_insert(self.all.len());
        match self.all.get_mut(place) {
            Some(known) if known.cost <= cost => {}
            Some(known) => *known = Condition { expr: expr(), cost, holds },
            None => self.all.push(Condition { expr: expr(), cost, holds }),
        }
    }

    fn compare_with(&mut self, term: &Term, constant: i64) {
        if !(term.span.lo..=term.span.hi).contains(&constant.into()) {
            return;
        }
        let mut cost = term.cost + CONSTANT_COMPARISON_COST + constant_cost(constant.into());
        if term.expr.children().is_empty() {
            // A plain exception reads better than arithmetic that happens to single out its cases.
            cost = cost.min(term.cost + MAX_EXCEPTION_COST);
        }
        let expr = |word| Expr::apply(word, [&term.expr, &Expr::Number(constant.into())]);
        self.add(cost, bits_where(&term.values, |&x| x == constant), || expr(&EQUAL));
        self.add(cost, bits_where(&term.values, |&x| x > constant), || expr(&GREATER));
    }

    fn compare_with_pairs(&mut self, term: &Term) {
        for pair in (0..=term.span.hi).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let holds = bits_where(&term.values, |&x| pair.contains(&x.into()));
            self.add(term.cost + PAIR_COST, holds, || {
                Expr::Among(term.expr.clone().into(), pair.into())
            });
        }
    }

    fn compare(&mut self, a: &Term, b: &Term) {
        let cost = a.cost + b.cost + COMPARISON_COST;
        let equal = bits_of_pairs(&a.values, &b.values, |x, y| x == y);
        let greater = bits_of_pairs(&a.values, &b.values, |x, y| x > y);
        let less = without(&without(&self.everything, &equal), &greater);
        self.add(cost, equal, || Expr::apply(&EQUAL, [&a.expr, &b.expr]));
        self.add(cost, greater, || Expr::apply(&GREATER, [&a.expr, &b.expr]));
        self.add(cost, less, || Expr::apply(&GREATER, [&b.expr, &a.expr]));
    }

    /// Asks what needs no second term and costs exactly `cost`. Returns how many things it asked.
    fn ask_of(&mut self, term: &Term, cost: u32) -> usize {
        let (before, extra) = (self.all.len(), cost - term.cost);
        match term.sort {
            Sort::Truth if extra == 0 => {
                self.add(cost, bits_where(&term.values, |&x| x != 0), || term.expr.clone());
            }
            Sort::Letter if extra == CONSTANT_COMPARISON_COST + 1 => {
                for code in (0..128u8).filter(|&code| term.values.contains(&code.into())) {
                    let expr = || Expr::apply(&EQUAL, [&term.expr, &Expr::Letter(code.into())]);
                    self.add(cost, bits_where(&term.values, |&x| x == code.into()), expr);
                }
            }
            Sort::Number => {
                let fits = |&c: &i64| CONSTANT_COMPARISON_COST + constant_cost(c.into()) == extra;
                (-1..=MAX_CONSTANT).filter(fits).for_each(|c| self.compare_with(term, c));
                // Of a small residue, a property would only be a riddle for a set of values.
                let is_small = term.span.lo == 0 && term.span.hi <= MAX_RESIDUE.into();
                if is_small && extra == PAIR_COST {
                    self.compare_with_pairs(term);
                }
                for &(word, _) in PROPERTIES.iter().filter(|row| row.1 == extra && !is_small) {
                    if let Meaning::Unary(f) = word.meaning
                        && (word.span)(term.span, term.span).is_some()
                    {
                        let holds = bits_where(&term.values, |&x| f(x.into()) == Some(1));
                        self.add(cost, holds, || Expr::apply(word, [&term.expr]));
                    }
                }
            }
            _ => {}
        }
        1 + self.all.len() - before
    }

    /// Adds conditions in order of cost, until there are `max_count`.
    pub(super) fn add_cheapest(
        &mut self,
        terms: &[Term],
        max_cost: u32,
        max_count: usize,
        work: &mut Work,
    ) {
        let steps = 16 * self.everything.len();
        for cost in 0..=max_cost.min(MAX_COST + COMPARISON_COST) {
            for term in terms.iter().take_while(|term| term.cost <= cost) {
                if self.all.len() >= max_count || work.is_over() {
                    return;
                }
                work.spend(steps * self.ask_of(term, cost));
            }
            let Some(rest) = cost.checked_sub(COMPARISON_COST) else { continue };
            for (a, b) in pairs_costing(terms, rest) {
                if self.all.len() >= max_count || work.is_over() {
                    return;
                }
                if a.sort == b.sort && a.sort != Sort::Truth {
                    self.compare(a, b);
                    work.spend(2 * steps);
                }
            }
        }
    }

    /// Compares the plain fields with larger constants, as exceptions need.
    pub(super) fn add_constants(&mut self, terms: &[Term]) {
        for term in costing(terms, FIELD_COST).iter().filter(|term| term.sort == Sort::Number) {
            (0..=MAX_FIELD_CONSTANT).for_each(|constant| self.compare_with(term, constant));
        }
    }

    /// Adds the equations, however dear, that hold on every case with some label. They are found by
    /// hashing, where trying every pair of terms would take too long.
    pub(super) fn add_coincidences(&mut self, terms: &[Term], labels: &[Int], work: &mut Work) {
        for label in [0, 1] {
            let cases: Vec<usize> = (0..labels.len()).filter(|&i| labels[i] == label).collect();
            let mut cheapest: HashMap<Vec<i64>, &Term> = HashMap::new();
            let full = self.all.len() + MAX_COINCIDENCES;
            for term in terms.iter().filter(|term| term.sort == Sort::Number) {
                let values: Vec<i64> = cases.iter().map(|&case| term.values[case]).collect();
                if self.all.len() >= full {
                    break;
                } else if values.iter().all(|&x| x == values[0]) {
                    if let Some(&constant) = values.first().filter(|x| x.abs() <= MAX_CONSTANT) {
                        self.compare_with(term, constant);
                    }
                } else if let Some(twin) = cheapest.get(&values) {
                    self.compare(twin, term);
                } else {
                    cheapest.insert(values, term);
                }
            }
            work.spend(terms.len() * cases.len() / 4);
        }
    }
}
