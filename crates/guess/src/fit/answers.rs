//! Looks for a numeric answer that takes one more operation than the enumerated terms, such as
//! `a + b` for two enumerated terms `a` and `b`.

use boyi_cases::Int;
use boyi_term::Operator;
use boyi_term::synthesis::{Binary, Candidate};
use hashbrown::HashMap;

use super::bits::{Bits, are_disjoint, bits_where};
use super::grammar::Vocabulary;
use super::hints::{MAX_HINTS, STEPS_PER_TRY, Undecided};

/// Terms are looked up by their values on this many examples.
const PROBES: usize = 24;
/// How many terms that bound the answer from above or below are tried in pairs under `min` or
/// `max`, cheapest first.
const BOUNDS: usize = 400;

/// New terms, each one operation on `terms`, that equal the answer on every example in `open`.
/// `partners` are the cheapest of `terms`, and are tried as the other operand of every operator.
pub(super) fn of_one_more_operation(
    open: &Undecided,
    terms: &[&Candidate],
    partners: &[&Candidate],
    vocabulary: &Vocabulary,
) -> Vec<Candidate> {
    // Check an example with the greatest answer first, since a wrong term is least likely to match
    // that by chance.
    let greatest = open.groups[open.groups.len() - 1].iter().take(1);
    let places = greatest.chain(open.mixed.iter().map(|pair| &pair.0));
    let labels = Vec::from_iter(places.map(|&i| (i, Some(open.task.examples[i].label))));
    let functions = &vocabulary.grammar.unary;
    open.task.effort.spend(terms.len() * functions.len() * STEPS_PER_TRY);
    let applied = terms.iter().flat_map(|&a| functions.iter().map(move |function| (function, a)));
    let by_function = applied
        .filter(|(function, a)| {
            labels.iter().all(|&(i, label)| function.at(a.values[i]).map(Int::from) == label)
        })
        .filter_map(|(function, a)| function.of(a));
    let operators = &vocabulary.grammar.binary;
    open.task.effort.spend(4 * terms.len() * PROBES);
    let prints = Vec::from_iter(terms.iter().map(|a| Fingerprint::of(open, |i| a.values[i])));
    let of_any_two = operators.iter().flat_map(|&operator| {
        pairs_for(operator.0, open, terms, &prints).into_iter().map(move |(a, b)| (operator, a, b))
    });
    let by_operator = open
        .operations(terms, partners, operators)
        .chain(of_any_two)
        .filter(|(Binary(operator, _), a, b)| {
            labels.iter().all(|&(i, label)| {
                operator.on_integers(a.values[i].into(), b.values[i].into()) == label
            })
        })
        .filter(|(operator, a, b)| !operator.hides_cases(a, b))
        .filter_map(|(operator, a, b)| operator.of(a, b));
    by_function.take(MAX_HINTS).chain(by_operator.take(MAX_HINTS)).collect()
}

/// The pairs of `terms`, of any cost, that probably give the answers when joined by `operator`.
fn pairs_for<'t>(
    operator: Operator,
    open: &Undecided,
    terms: &[&'t Candidate],
    prints: &[Fingerprint],
) -> Vec<(&'t Candidate, &'t Candidate)> {
    let labels = Fingerprint::of(open, |i| open.task.examples[i].label as i64);
    // If `a + b` is the label, then `a` is `label - b`. So for each `b`, look up `a` by its
    // fingerprint rather than try all pairs. Subtraction and xor work alike.
    let complementary = |own: fn(&Fingerprint) -> i64, wanted: fn(i64, i64) -> i64| {
        let all = || prints.iter().map(own).zip(terms.iter().copied());
        let cheapest: HashMap<i64, &Candidate> = all().rev().collect();
        let pair = |(print, b)| Some((*cheapest.get(&wanted(own(&labels), print))?, b));
        all().filter_map(pair).collect()
    };
    match operator {
        Operator::Add => complementary(|print| print.sum, i64::wrapping_sub),
        Operator::Subtract => complementary(|print| print.sum, i64::wrapping_add),
        Operator::BitXor => complementary(|print| print.xor, |labels, b| labels ^ b),
        Operator::Min => covering(open, terms, |x, label| x >= label),
        Operator::Max => covering(open, terms, |x, label| x <= label),
        _ => Vec::new(),
    }
}

/// Two linear hashes of a term's values on a few examples. The `sum` of `a + b` is the sum of those
/// of `a` and `b`, and likewise the `xor` of `a ^ b`.
struct Fingerprint {
    sum: i64,
    xor: i64,
}

impl Fingerprint {
    fn of(open: &Undecided, value: impl Fn(usize) -> i64) -> Self {
        open.mixed.iter().take(PROBES).fold(Self { sum: 0, xor: 0 }, |print, &(i, _)| Self {
            sum: print.sum.wrapping_mul(1_000_003).wrapping_add(value(i)),
            xor: print.xor.rotate_left(7) ^ value(i),
        })
    }
}

/// Pairs of terms that both bound the answer, and of which one or the other equals it on each
/// example. Their `min` or `max` is then the answer.
fn covering<'t>(
    open: &Undecided,
    terms: &[&'t Candidate],
    is_bound: fn(Int, Int) -> bool,
) -> Vec<(&'t Candidate, &'t Candidate)> {
    let label = |i: usize| open.task.examples[i].label;
    let bounds = terms
        .iter()
        .filter(|a| open.mixed.iter().all(|&(i, _)| is_bound(a.values[i].into(), label(i))));
    let inexact = |a: &Candidate| bits_where(&open.mixed, |&(i, _)| label(i) != a.values[i].into());
    let bounds: Vec<(&Candidate, Bits)> = bounds.take(BOUNDS).map(|&a| (a, inexact(a))).collect();
    open.task.effort.spend(bounds.len() * (bounds.len() + open.mixed.len()));
    let mut pairs = Vec::new();
    for (nth, (b, b_inexact)) in bounds.iter().enumerate() {
        let partners = bounds[..nth].iter().filter(|a| are_disjoint(&a.1, b_inexact));
        pairs.extend(partners.map(|a| (a.0, *b)));
    }
    pairs
}
