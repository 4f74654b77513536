//! The updates that a loop may apply to its accumulator `d` at each item `x`, such as
//! `d = max(d, x - d)`. An update is called a *step*, and may also read a number `k` of the input.

use std::sync::LazyLock;

use boyi_cases::{Dice, Int};
use boyi_term::synthesis::{Binary, Candidate, Grammar, Unary};
use boyi_term::{Extent, Node, Operator, Sort, Subroutine, Written};

use crate::fit::bits::Novelty;
use crate::vocabulary::lists::OR_ZERO;
use crate::vocabulary::{longest, magnitude};

const MAX_PLAIN_COST: u32 = 8;
/// An update of `d` that has an `if` costs at most `MAX_BRANCHING_COST` bits. Each branch, and each
/// side of its test, costs at most `MAX_PART_COST`.
const MAX_BRANCHING_COST: u32 = 11;
const MAX_PART_COST: u32 = 4;
/// The most bits that a loop's update, its initial value and its list may cost together.
const MAX_LOOP_COST: u32 = 16;
/// Two updates that agree on this many random triples `(d, x, k)` are taken to be the same.
const POINTS: usize = 100;
const CACHE_SLOTS: usize = 512;

/// What a loop may return, each with its cost: the last value of its accumulator `d`, the greatest,
/// the least, or how often `d` changed.
pub(super) const RESULTS: [(u32, &str); 4] = [(0, "d"), (2, "high"), (2, "low"), (2, "count")];

/// The accumulator `d`, the current item `x`, and a number `k` of the input.
fn variables() -> [Written; 3] {
    ["d", "x", "k"].map(|name| Written::local(name, Sort::INTEGER))
}

/// A term in `d`, `x` and `k`, compiled to a small tree that evaluates several times faster than a
/// `Written`.
enum Code {
    Variable(usize),
    Constant(i64),
    Apply(Operator, Vec<Code>),
}

impl Code {
    fn of(term: Written) -> Self {
        match (term.node(), variables().iter().position(|&variable| variable == term)) {
            (Node::Apply(operator, operands), _) => {
                Self::Apply(*operator, operands.iter().map(|&one| Self::of(Written(one))).collect())
            }
            (_, Some(place)) => Self::Variable(place),
            _ => Self::Constant(term.constant().unwrap_or(0) as i64),
        }
    }

    #[inline]
    fn at(&self, point: &[i64; 3]) -> i64 {
        match self {
            Self::Variable(place) => point[*place],
            Self::Constant(value) => *value,
            Self::Apply(operator, operands) => Self::applied(*operator, operands, point),
        }
    }

    fn applied(operator: Operator, operands: &[Self], point: &[i64; 3]) -> i64 {
        let a = operands[0].at(point);
        let b = || operands[1].at(point);
        match operator {
            Operator::Add => a + b(),
            Operator::Subtract => a - b(),
            Operator::Min => a.min(b()),
            Operator::Max => a.max(b()),
            Operator::Divide => a.div_euclid(b()),
            Operator::Abs => a.abs(),
            Operator::Above => (a > b()).into(),
            Operator::AtLeast => (a >= b()).into(),
            Operator::Equal => (a == b()).into(),
            Operator::Choose => operands[if a != 0 { 1 } else { 2 }].at(point),
            _ => unreachable!("no step has {operator:?}"),
        }
    }
}

/// The body of a loop: a term for the next value of the accumulator `d`, such as `max(d, x - d)`.
pub(super) struct ScanStep {
    term: Written,
    cost: u32,
    code: Code,
    reads_parameter: bool,
}

/// The terms without an `if`, in order of cost.
fn plain_terms(points: &[[i64; 3]]) -> Vec<Candidate> {
    let atom = |(term, cost): (Written, u32)| {
        let code = Code::of(term);
        let values = points.iter().map(|point| code.at(point)).collect();
        Candidate { term, cost, extent: Extent::number(-9, 9), values }
    };
    let [d, x, k] = variables();
    let grammar = Grammar {
        unary: vec![
            Unary::new(1, |x| x.abs()),
            Unary::new(2, |x| x.greatest(0)),
            Unary::new(2, |x| x + 1),
            Unary::new(2, |x| x - 1),
            Unary::new(3, |x| x / 2),
        ],
        binary: [Operator::Add, Operator::Subtract, Operator::Min, Operator::Max]
            .map(|operator| Binary(operator, 2))
            .into(),
        ..Grammar::default()
    };
    let atoms = [(d, 1), (x, 1), (k, 1)].map(atom).into();
    let mut all = grammar.enumerate(atoms, MAX_PLAIN_COST, usize::MAX, |_| true);
    all.extend([(0.into(), 1), (1.into(), 2), (x + x, 4)].map(atom));
    all.sort_by_key(|one| one.cost);
    all
}

/// The comparisons of two `parts`, in order of cost. No two agree on all the random test points.
fn tests(parts: &[Candidate]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (a, b) in parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b))) {
        for (cost, operator) in [(2, Operator::Above), (2, Operator::AtLeast), (3, Operator::Equal)]
        {
            all.extend(Binary(operator, cost).of(a, b).filter(|_| a.term.constant().is_none()));
        }
    }
    all.sort_by_key(|test| test.cost);
    let mut novelty = Novelty::default();
    all.retain(|test| {
        novelty.is_new(&test.values) && test.values.contains(&0) && test.values.contains(&1)
    });
    all
}

/// Every update that reads both the accumulator `d` and the item `x`, in order of cost. No two
/// agree on all of `POINTS` random inputs.
pub(super) static STEPS: LazyLock<Vec<ScanStep>> = LazyLock::new(|| {
    let mut dice = Dice::seeded(0, 0);
    let mut point = || [-3, -3, 0].map(|least| least + dice.below(10) as i64);
    let points = Vec::from_iter((0..POINTS).map(|_| point()));
    let (plain, [d, x, k]) = (plain_terms(&points), variables());
    let parts = &plain[..plain.partition_point(|one| one.cost <= MAX_PART_COST)];
    // Leaving `d` as it is costs nothing.
    let price = |part: &Candidate| if part.term == d { 0 } else { part.cost };
    let branches = Vec::from_iter(parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b))));
    let (tests, mut novelty, mut steps) = (tests(parts), Novelty::default(), Vec::new());
    let mut add = |term: Written, cost: u32| {
        if term.mentions(*d) && term.mentions(*x) {
            steps.push(ScanStep {
                term,
                cost,
                code: Code::of(term),
                reads_parameter: term.mentions(*k),
            });
        }
    };
    for cost in 0..=MAX_BRANCHING_COST {
        for one in plain.iter().filter(|one| one.cost == cost) {
            // Leave out an update that can double a large `d`, which would overflow on a long list.
            let code = Code::of(one.term);
            let is_slow = [999, -999].iter().all(|&far| code.at(&[far, 0, 0]).abs() < 1010);
            if novelty.is_new(&one.values) && is_slow {
                add(one.term, cost);
            }
        }
        for &(a, b) in &branches {
            let Some(room) = cost.checked_sub(price(a) + price(b)) else { continue };
            for test in tests.iter().take_while(|test| test.cost <= room).filter(|x| x.cost == room)
            {
                let chosen = |i: usize| if test.values[i] == 1 { a.values[i] } else { b.values[i] };
                if novelty.is_new(Vec::from_iter((0..POINTS).map(chosen))) {
                    add(test.term.if_else(a.term, b.term), cost);
                }
            }
        }
    }
    steps
});

/// The initial value of a loop's accumulator `d`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Zero,
    /// The first item, after which the loop takes the others.
    FirstItem,
    Parameter,
}

impl Start {
    pub(super) const ALL: [Self; 3] = [Self::Zero, Self::FirstItem, Self::Parameter];
}

/// A direct-mapped cache from `[d, x, k]` to the next `d`, for one loop body. Small cases repeat
/// the same few triples.
pub(super) struct StepCache(Vec<([i64; 3], i64)>);

impl StepCache {
    pub(super) fn new() -> Self {
        Self(vec![([i64::MIN; 3], 0); CACHE_SLOTS])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub(super) step: &'static ScanStep,
    pub(super) start: Start,
}

impl Loop {
    pub(super) fn reads_parameter(self) -> bool {
        self.step.reads_parameter || self.start == Start::Parameter
    }

    pub(super) fn cost(self) -> u32 {
        self.step.cost + if self.start == Start::Zero { 0 } else { 2 }
    }

    pub(super) fn can_afford(self, view_cost: u32) -> bool {
        self.cost() + view_cost <= MAX_LOOP_COST
    }

    /// Runs the loop over `items`, and returns each of [`RESULTS`]. The `cache` must not have been
    /// used with another loop body.
    pub(super) fn run(self, items: &[i64], k: i64, cache: &mut StepCache) -> [i64; 4] {
        let (mut d, rest) = match (self.start, items) {
            (Start::FirstItem, [first, rest @ ..]) => (*first, rest),
            (Start::Parameter, _) => (k, items),
            _ => (0, items),
        };
        let (mut high, mut low, mut count) = (d, d, 0);
        for &x in rest {
            let slot = &mut cache.0[(d + 37 * x + 331 * k) as usize % CACHE_SLOTS];
            if slot.0 != [d, x, k] {
                *slot = ([d, x, k], self.step.code.at(&[d, x, k]));
            }
            let next = slot.1;
            count += i64::from(next != d);
            (d, high, low) = (next, high.max(next), low.min(next));
        }
        [d, high, low, count]
    }

    /// A term that runs this loop over `list`, and gives the entry of [`RESULTS`] at index
    /// `result`.
    pub(super) fn call(self, result: usize, list: Written, parameter: Option<Written>) -> Written {
        let ([d, x, k], items) = (variables(), Written::local("items", Sort::LIST));
        let (start, rest) = match self.start {
            Start::Zero => (0.into(), items),
            Start::FirstItem => (OR_ZERO.of(items).at(0), items.skip(1)),
            Start::Parameter => (k, items),
        };
        let parameters = Vec::from_iter([items].into_iter().chain(parameter.map(|_| k)));
        let (name, step) = (RESULTS[result].1, self.step.term);
        let function = Subroutine::new("scan", &parameters, Sort::INTEGER, |body, _| {
            body.local("d", start);
            let kept = match name {
                "d" => d,
                "count" => body.local(name, 0),
                _ => body.local(name, d),
            };
            body.for_each(&[x], rest, |body| {
                let before = if name == "count" { body.local("before", d) } else { d };
                match step.node() {
                    Node::Apply(Operator::Choose, parts) if parts[2] == *d => {
                        body.when(Written(parts[0]), |body| body.assign(d, parts[1]));
                    }
                    Node::Apply(Operator::Choose, parts) if parts[1] == *d => {
                        body.when(Written(parts[0]).negated(), |body| body.assign(d, parts[2]));
                    }
                    _ => body.assign(d, step),
                }
                match name {
                    "high" => body.assign(kept, kept.greatest(d)),
                    "low" => body.assign(kept, kept.least(d)),
                    "count" => body.when(d.differs(before), |body| body.assign(kept, kept + 1)),
                    _ => {}
                }
            });
            body.give(kept);
        });
        function.bounded_by(reach).call(&Vec::from_iter([list].into_iter().chain(parameter)))
    }
}

/// Bounds the result of a loop. One iteration is assumed to grow the accumulator `|d|` by at most
/// 16 times the largest item or parameter, since updates that multiply `d` are left out.
fn reach(arguments: &[Extent]) -> Extent {
    let greatest = arguments.iter().map(|&argument| magnitude(argument)).fold(1, Int::max);
    let most = greatest.saturating_mul(16).saturating_mul(longest(arguments[0]).saturating_add(1));
    Extent::number(-most, most)
}

#[cfg(test)]
mod tests {
    use boyi_term::Datum;

    use super::*;

    #[test]
    fn a_loop_gives_what_its_term_does_and_keeps_within_its_extent() {
        let items = [3, -1, 4, 4, 0, 9, -5, 2, 9, 9];
        let data: [Datum; 2] = [Vec::from_iter(items.map(Int::from)).into(), Datum::Int(3)];
        let extents = [Extent::number(-9, 9).sequence(10, 10), Extent::number(3, 3)];
        let (list, k) = (Written::input(0, "a", Sort::LIST), Written::input(1, "k", Sort::INTEGER));
        for (nth, step) in STEPS.iter().enumerate() {
            let (scan, result) = (Loop { step, start: Start::ALL[nth % 3] }, nth % RESULTS.len());
            let term = scan.call(result, list, Some(k));
            let value = Int::from(scan.run(&items, 3, &mut StepCache::new())[result]);
            assert_eq!(term.integer(&data), Some(value), "{}", step.term);
            assert!(value.abs() <= term.extent(&extents).values.hi, "{}", step.term);
        }
    }
}
