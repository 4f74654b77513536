//! Sums of small multiples of terms: as inequalities, as equations, and as answers.
//!
//! Constants and coefficients are solved for from the examples where possible, which is far quicker
//! than listing every choice.

mod span;

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Extent, Node, Operator, Written};

use super::bits::bits_where;
use super::conditions::Conditions;
use super::grammar::RIDDLE_COST;
use super::hints::Undecided;
use crate::vocabulary::constant_cost;
use span::LinearSpan;

const MAX_CONSTANT: i64 = 20;
const MAX_PARTS: usize = 4;
/// How many of the cheapest terms are combined in inequalities, in how many ways at most, and how
/// many of those are kept.
const INEQUALITY_TERMS: usize = 64;
const MAX_INEQUALITIES: usize = 6_000;
const KEPT: usize = 40;
/// In ranking inequalities, one bit of length is worth this many more examples whose answer the
/// inequality settles.
const COST_WEIGHT: i64 = 2;
/// Values are cut off here while inequalities are ranked, so that their sums fit in 32 bits.
const CUT_OFF: i64 = 1 << 27;

/// Multiples of terms, plus a constant.
pub(super) struct Combination<'a> {
    parts: Vec<(i64, &'a Candidate)>,
    constant: i64,
}

fn part_cost(factor: i64, term: &Candidate) -> u32 {
    2 + term.cost + if factor.abs() == 1 { 0 } else { 1 + constant_cost(factor.abs().into()) }
}

impl<'a> Combination<'a> {
    /// The sum of `parts` minus a threshold t, so that the result is positive when the sum exceeds
    /// t. Of the values with `below <= t < above`, t is the nearest to 0. `None` if even that is
    /// too large.
    pub(super) fn exceeding(
        parts: Vec<(i64, &'a Candidate)>,
        below: i64,
        above: i64,
    ) -> Option<Self> {
        let threshold = 0.clamp(below, above - 1);
        (threshold.unsigned_abs() <= MAX_CONSTANT as u64)
            .then(|| Self { parts, constant: -threshold })
    }

    fn cost(&self) -> u32 {
        let parts: u32 = self.parts.iter().map(|&(factor, term)| part_cost(factor, term)).sum();
        parts - 2
            + if self.constant == 0 { 0 } else { 1 + constant_cost(self.constant.abs().into()) }
    }

    fn values(&self) -> Vec<Int> {
        let at = |place: usize| {
            let parts = self
                .parts
                .iter()
                .map(|&(factor, a)| Int::from(factor) * Int::from(a.values[place]));
            parts.sum::<Int>() + Int::from(self.constant)
        };
        (0..self.parts[0].1.values.len()).map(at).collect()
    }

    /// The parts whose factors have the sign `sign`, with those factors made positive. The constant
    /// comes last, if it has that sign too.
    fn side(&self, sign: i64) -> impl Iterator<Item = Written> {
        let multiple = |&(factor, a): &(i64, &Candidate)| match factor.abs() {
            1 => a.term,
            factor => Written::int(factor.into()) * a.term,
        };
        let parts = self.parts.iter().filter(move |part| part.0.signum() == sign).map(multiple);
        let constant =
            (self.constant.signum() == sign).then(|| Written::int(self.constant.abs().into()));
        parts.chain(constant)
    }

    fn sides(&self) -> [Written; 2] {
        [1, -1].map(|sign| self.side(sign).reduce(|a, b| a + b).unwrap_or(Written::int(0)))
    }

    /// Adds the condition that this combination is positive.
    pub(super) fn add_as_inequality(&self, conditions: &mut Conditions) {
        // Write `a + 1 > b` as `a >= b`.
        let is_weak = self.constant == 1;
        let shown =
            Self { parts: self.parts.clone(), constant: self.constant - i64::from(is_weak) };
        let is_riddle =
            self.parts.len() <= 2 && self.parts.iter().any(|part| part.1.is_fixed_residue());
        let cost =
            shown.cost() + u32::from(self.parts.len() == 1) + RIDDLE_COST * u32::from(is_riddle);
        conditions.add(cost, bits_where(&self.values(), |&x| x > 0), || {
            match (shown.sides(), is_weak) {
                ([left, right], true) if left.constant().is_some() => right.at_most(left),
                ([left, right], false) if left.constant().is_some() => right.below(left),
                ([left, right], true) => left.at_least(right),
                ([left, right], false) => left.above(right),
            }
        });
    }

    fn add_as_equation(&self, conditions: &mut Conditions) {
        conditions.add(self.cost() + 1, bits_where(&self.values(), |&x| x == 0), || {
            let [left, right] = self.sides();
            left.equals(right)
        });
    }

    fn divided_by(&self, divisor: i64) -> Option<Candidate> {
        let whole = self.side(-1).fold(self.sides()[0], |sum, part| sum - part);
        let (term, cost) = match divisor {
            1 => (whole, self.cost()),
            _ => (whole / Int::from(divisor), self.cost() + 1 + constant_cost(divisor.into())),
        };
        let values = self.values().into_iter().map(|x| Some(x.div_euclid(divisor.into())));
        Candidate::new(term, cost, Extent::UNKNOWN, values)
    }
}

/// Whether `a` is neither a sum, a difference nor a constant multiple. A combination can build
/// those itself, so they are useless as its parts.
fn is_primary(a: &&&Candidate) -> bool {
    match a.term.node() {
        Node::Apply(Operator::Add | Operator::Subtract, _) => false,
        Node::Apply(Operator::Multiply, sides) => sides[0].constant().is_none(),
        _ => true,
    }
}

/// Adds to `forms` each way to extend `start` with multiples of later terms that cost exactly
/// `cost` together. A form is a list of pairs `(factor, index in terms)`.
fn extend_forms(
    terms: &[&Candidate],
    start: &mut Vec<(i64, usize)>,
    cost: u32,
    forms: &mut Vec<Vec<(i64, usize)>>,
) {
    if cost == 0 && start.iter().any(|part| part.0.abs() == 1) {
        forms.push(start.clone());
    }
    if start.len() == MAX_PARTS || forms.len() >= MAX_INEQUALITIES {
        return;
    }
    // The caller also tries the negation of each form, so the first factor can be positive.
    let factors = if start.is_empty() { &[1, 2][..] } else { &[1, -1, 2, -2] };
    for place in start.last().map_or(0, |last| last.1 + 1)..terms.len() {
        if part_cost(1, terms[place]) > cost {
            break;
        }
        for &factor in factors {
            if let Some(rest) = cost.checked_sub(part_cost(factor, terms[place])) {
                start.push((factor, place));
                extend_forms(terms, start, rest, forms);
                start.pop();
            }
        }
    }
}

/// `sums` holds the values of each group in turn, with lengths `sizes`. Takes the group with the
/// greatest value, and returns how many of its values exceed all other groups', the least of those,
/// and the greatest value of the others.
fn top_of(sums: &[i32], sizes: &[usize]) -> Option<(usize, i32, i32)> {
    let mut rest = sums;
    let pieces = Vec::from_iter(sizes.iter().filter_map(|&size| rest.split_off(..size)));
    let mut tops =
        Vec::from_iter(pieces.iter().filter_map(|piece| Some((*piece.iter().max()?, *piece))));
    tops.sort_by_key(|top| top.0);
    let (&(_, piece), &(others, _)) = (tops.last()?, tops.iter().rev().nth(1)?);
    let beyond = piece.iter().copied().filter(|&x| x > others);
    Some((beyond.clone().count(), beyond.min()?, others))
}

/// Adds inequalities, such as `a + b > 2 * c`, that each hold on many examples with one answer and
/// on none with another.
pub(super) fn add_inequalities(
    open: &Undecided,
    terms: &[&Candidate],
    conditions: &mut Conditions,
) {
    let primary = Vec::from_iter(terms.iter().filter(is_primary).take(INEQUALITY_TERMS).copied());
    let mut forms = Vec::new();
    for cost in 1..=super::MAX_TERM_COST + 4 {
        if forms.len() < terms.len().min(MAX_INEQUALITIES) {
            extend_forms(&primary, &mut Vec::new(), cost, &mut forms);
        }
    }
    let (places, sizes) = (open.groups.concat(), Vec::from_iter(open.groups.iter().map(Vec::len)));
    let cut = |a: &&Candidate| {
        Vec::from_iter(places.iter().map(|&i| a.values[i].clamp(-CUT_OFF, CUT_OFF) as i32))
    };
    let columns: Vec<Vec<i32>> = primary.iter().map(cut).collect();
    open.task.effort.spend(forms.len() * places.len() / 2);
    let (mut ranked, mut sums) = (Vec::new(), vec![0; places.len()]);
    for form in forms {
        sums.fill(0);
        for &(factor, place) in &form {
            for (sum, x) in sums.iter_mut().zip(&columns[place]) {
                *sum += factor as i32 * x;
            }
        }
        for sign in [1, -1] {
            if let Some((decided, least, others)) = top_of(&sums, &sizes) {
                let parts =
                    form.iter().map(|&(factor, place)| (sign * factor, primary[place])).collect();
                let combination = Combination::exceeding(parts, others.into(), least.into());
                ranked.extend(
                    combination.map(|it| (COST_WEIGHT * i64::from(it.cost()) - decided as i64, it)),
                );
            }
            for sum in &mut sums {
                *sum = -*sum;
            }
        }
    }
    ranked.sort_by_key(|entry| entry.0);
    for (_, combination) in ranked.iter().take(KEPT) {
        combination.add_as_inequality(conditions);
    }
}

/// Adds linear equations, such as `a == 2 * b + 1`, that hold on the examples of `group`. Each
/// relates one of `terms` to a few cheap ones.
pub(super) fn add_equations<'a>(
    open: &Undecided,
    group: &[usize],
    terms: &[&'a Candidate],
    conditions: &mut Conditions,
) {
    let primary = Vec::from_iter(terms.iter().filter(is_primary).copied());
    let span = LinearSpan::new(group, &primary);
    open.task.effort.spend(primary.len() * span.size() / 2);
    let equation = |&a: &&'a Candidate| {
        let (divisor, mut combination) = span.express(&a.values)?;
        let is_itself = combination.parts.iter().any(|part| part.1.term == a.term);
        combination.parts.insert(0, (-divisor, a));
        (!is_itself).then_some(combination)
    };
    let within = primary.iter().filter(|a| span.distance(&a.values) == [0; 2]);
    for combination in within.take(8 * KEPT).filter_map(equation).take(KEPT) {
        combination.add_as_equation(conditions);
    }
}

/// Linear combinations that equal the answer on a sample of the examples in `open`. Each has a few
/// cheap terms and at most one costly one.
pub(super) fn answers(open: &Undecided, terms: &[&Candidate]) -> Vec<Candidate> {
    let primary = Vec::from_iter(terms.iter().filter(is_primary).copied());
    let places = Vec::from_iter(open.mixed.iter().map(|pair| pair.0));
    let span = LinearSpan::new(&places, &primary);
    open.task.effort.spend(primary.len() * span.size() / 2);
    let labels = Vec::from_iter(open.task.examples.iter().map(|example| example.label as i64));
    let wanted = span.distance(&labels);
    let solutions = if wanted == [0; 2] {
        Vec::from_iter(span.express(&labels))
    } else {
        let completing =
            primary.iter().filter(|a| span::are_parallel(span.distance(&a.values), wanted));
        completing.take(KEPT).filter_map(|a| span.clone().with(a).express(&labels)).collect()
    };
    let solutions = solutions.into_iter().filter(|(_, combination)| !combination.parts.is_empty());
    solutions.filter_map(|(divisor, combination)| combination.divided_by(divisor)).collect()
}
