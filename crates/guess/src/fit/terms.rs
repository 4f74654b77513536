//! Numbers that can be made of some seeds, cheapest first, each with its values on the sample.

use std::hash::{BuildHasher, Hash};

use boyi_cases::Int;
use hashbrown::HashSet;

use crate::expr::Expr;
use crate::span::Span;
use crate::vocabulary::numbers::REMAINDER;
use crate::vocabulary::{Binding, COMBINATIONS, Meaning, STEPS, Sort, Word};
use crate::work::Work;

pub(super) const FIELD_COST: u32 = 2;
/// No term is grown to cost more, however few there are.
pub(super) const MAX_COST: u32 = 18;
/// How many of the cheapest terms are tried in the last operation of a numeric answer.
const LAST_OPERANDS: usize = 40;

#[derive(Clone)]
pub(super) struct Term {
    pub(super) expr: Expr,
    pub(super) cost: u32,
    pub(super) sort: Sort,
    pub(super) span: Span,
    pub(super) values: Vec<i64>,
}

/// `None` if a value is missing or too large to hold.
pub(super) fn narrowed(values: impl Iterator<Item = Option<Int>>) -> Option<Vec<i64>> {
    let mut all = Vec::with_capacity(values.size_hint().0);
    for value in values {
        all.push(i64::try_from(value?).ok()?);
    }
    Some(all)
}

impl Term {
    /// The bits of such a term are no help to a reader.
    pub(super) fn is_ever_negative(&self) -> bool {
        self.values.iter().any(|&x| x < 0)
    }

    pub(super) fn number(
        expr: &Expr,
        cost: u32,
        span: Span,
        values: impl Iterator<Item = Option<Int>>,
    ) -> Option<Self> {
        Some(Self { expr: expr.clone(), cost, sort: Sort::Number, span, values: narrowed(values)? })
    }
}

/// Remembers what it has been shown, by a hash of 64 bits.
#[derive(Default)]
pub(super) struct Novelty(HashSet<u64>);

impl Novelty {
    pub(super) fn is_new(&mut self, thing: impl Hash) -> bool {
        let hash = self.0.hasher().hash_one(thing);
        self.0.insert(hash)
    }
}

/// The part of `terms`, which are in order of cost, that costs exactly `cost`.
pub(super) fn costing(terms: &[Term], cost: u32) -> &[Term] {
    let terms = &terms[terms.partition_point(|term| term.cost < cost)..];
    &terms[..terms.partition_point(|term| term.cost == cost)]
}

/// Each unordered pair of different terms whose costs add up to `cost`, the dearer first.
pub(super) fn pairs_costing(terms: &[Term], cost: u32) -> impl Iterator<Item = (&Term, &Term)> {
    (0..=cost / 2).flat_map(move |lesser| {
        let (cheap, dear) = (costing(terms, lesser), costing(terms, cost - lesser));
        dear.iter().enumerate().flat_map(move |(place, a)| {
            let skipped = if 2 * lesser == cost { place + 1 } else { 0 };
            cheap[skipped..].iter().map(move |b| (a, b))
        })
    })
}

/// A residue of a fixed residue can single out any set of cases, and says nothing to a reader.
fn is_numerology(word: &Word, a: &Term) -> bool {
    *word == REMAINDER
        && matches!(&a.expr, Expr::Apply(inner, sides)
            if **inner == REMAINDER && matches!(sides[1], Expr::Number(_)))
}

fn step(word: &'static Word, constant: Option<Int>, a: &Term, cost: u32) -> Option<Term> {
    let k = constant.unwrap_or(0);
    let span =
        (word.span)(a.span, Span::new(k, k)).filter(|_| !is_numerology(word, a))?.checked()?;
    let values = a.values.iter().map(|&x| Int::from(x));
    match word.meaning {
        Meaning::Unary(f) => Term::number(&Expr::apply(word, [&a.expr]), cost, span, values.map(f)),
        Meaning::Binary(f) => {
            let expr = Expr::apply(word, [&a.expr, &Expr::Number(k)]);
            Term::number(&expr, cost, span, values.map(|x| f(x, k)))
        }
        _ => None,
    }
}

fn combine(word: &'static Word, a: &Term, b: &Term, cost: u32) -> Option<Term> {
    let span = (word.span)(a.span, b.span).filter(|_| !is_numerology(word, a))?.checked()?;
    let Meaning::Binary(f) = word.meaning else { return None };
    if word.python.1 == Binding::Bitwise && (a.is_ever_negative() || b.is_ever_negative()) {
        return None;
    }
    let values = a.values.iter().zip(&b.values).map(|(&x, &y)| f(x.into(), y.into()));
    Term::number(&Expr::apply(word, [&a.expr, &b.expr]), cost, span, values)
}

/// Everything of one cost that can be made of cheaper `terms`.
fn made_of(terms: &[Term], cost: u32) -> impl Iterator<Item = Option<Term>> {
    let steps = STEPS.iter().filter(move |row| row.2 <= cost).flat_map(move |&(word, k, own)| {
        let numbers = costing(terms, cost - own).iter().filter(|a| a.sort == Sort::Number);
        numbers.map(move |a| step(word, k, a, cost))
    });
    let combinations = COMBINATIONS.iter().filter(move |row| row.2 <= cost).flat_map(
        move |&(word, ordered, own)| {
            pairs_costing(terms, cost - own)
                .filter(|(a, b)| a.sort == Sort::Number && b.sort == Sort::Number)
                .flat_map(move |(a, b)| [(a, b), (b, a)].into_iter().take(1 + usize::from(ordered)))
                .map(move |(a, b)| combine(word, a, b, cost))
        },
    );
    steps.chain(combinations)
}

/// The seeds and up to `max_count` terms made of them. Of those with equal values the cheapest stays.
pub(super) fn grow(
    mut seeds: Vec<Term>,
    max_cost: u32,
    max_count: usize,
    work: &mut Work,
) -> Vec<Term> {
    let cases = seeds.first().map_or(0, |seed| seed.values.len());
    let mut novelty = Novelty::default();
    let mut is_useful = |term: &Term| {
        term.values.iter().any(|&x| x != term.values[0])
            && novelty.is_new((term.sort, &term.values))
    };
    let (mut terms, mut room) = (Vec::new(), max_count);
    for cost in 0..=max_cost.min(MAX_COST) {
        terms.extend(seeds.extract_if(.., |seed| seed.cost == cost).filter(&mut is_useful));
        let affordable = made_of(&terms, cost).take_while(|_| {
            work.spend(cases);
            !work.is_over()
        });
        let made: Vec<Term> = affordable.flatten().filter(&mut is_useful).take(room).collect();
        room -= made.len();
        terms.extend(made);
    }
    terms
}

/// The cheapest way to combine one of `terms` with a cheap one that gives exactly `labels`. Nearly
/// every pair fails on its first cases, so this reaches far dearer terms than [`grow`] can keep.
pub(super) fn matching(terms: &[Term], labels: &[Int], work: &mut Work) -> Option<Term> {
    let numbers = || terms.iter().filter(|term| term.sort == Sort::Number);
    let pairs =
        numbers().take(LAST_OPERANDS).flat_map(|b| numbers().flat_map(move |a| [(a, b), (b, a)]));
    work.spend(LAST_OPERANDS * terms.len() * COMBINATIONS.len());
    let made = pairs.flat_map(|(a, b)| {
        COMBINATIONS.iter().filter_map(move |&(word, _, own)| {
            let Meaning::Binary(f) = word.meaning else { return None };
            // The last cases are the larger ones, on which a wrong term seldom agrees.
            let mut cases = a.values.iter().zip(&b.values).zip(labels).rev();
            let fits = cases.all(|((&x, &y), &label)| f(x.into(), y.into()) == Some(label));
            fits.then(|| combine(word, a, b, a.cost + b.cost + own))?
        })
    });
    made.min_by_key(|term| term.cost)
}
