//! Enumerative synthesis: lists the terms that can be built from some given terms, the *atoms*,
//! cheapest first.
//!
//! Each term comes with its values on a fixed set of examples. Of terms that agree on all of them
//! only the cheapest is kept, which is what keeps the list short. The caller then looks through the
//! list for a term that fits: a formula for a game, or a winning move for a proof.

use std::cell::RefCell;
use std::hash::BuildHasher;

use hashbrown::{HashMap, HashSet};

use crate::{Extent, Node, Operator, Sort, Written};

/// A term, with its cost and its value on each example.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The term.
    pub term: Written,
    /// How complex the term is: roughly the bits needed to write it down.
    pub cost: u32,
    /// Bounds on its value over all inputs, not only the examples.
    pub extent: Extent,
    /// Its value on each example.
    pub values: Vec<i64>,
}

impl Candidate {
    /// A candidate with these `values` on the examples. `None` if one is missing or exceeds `i64`.
    pub fn new(
        term: Written,
        cost: u32,
        extent: Extent,
        values: impl IntoIterator<Item = Option<i128>>,
    ) -> Option<Self> {
        Some(Self { term, cost, extent, values: narrowed(values)? })
    }

    /// Whether it is an integer, and not a truth value or a letter.
    pub fn is_integer(&self) -> bool {
        self.term.sort() == Sort::INTEGER
    }

    /// Whether it is negative on some example.
    pub fn is_ever_negative(&self) -> bool {
        self.values.iter().any(|&x| x < 0)
    }

    /// Whether the term's bounds allow only two consecutive values, as those of `n % 2` do.
    fn has_two_values(&self) -> bool {
        self.extent.values.hi.checked_sub(self.extent.values.lo) == Some(1)
    }

    /// Whether it is `x % c` for a constant `c`. A term such as `x % 7 % 3` is never built: chains
    /// of remainders can fit any examples by chance, and tell a reader nothing.
    pub fn is_fixed_residue(&self) -> bool {
        is_fixed_residue(self.term)
    }
}

fn is_fixed_residue(term: Written) -> bool {
    matches!(term.node(), Node::Apply(Operator::Remainder, sides) if sides[1].constant().is_some())
}

fn narrowed(values: impl IntoIterator<Item = Option<i128>>) -> Option<Vec<i64>> {
    let values = values.into_iter();
    let mut all = Vec::with_capacity(values.size_hint().0);
    for value in values {
        all.push(i64::try_from(value?).ok()?);
    }
    Some(all)
}

/// A function of one integer, such as `x % 2`.
pub struct Unary {
    template: Written,
    /// What it adds to the cost of its operand.
    pub cost: u32,
    greatest_operand: i64,
    /// Caches of its values: for operands from 0 up to `SMALL`, and for all others.
    small: RefCell<Vec<Option<i64>>>,
    large: RefCell<HashMap<i64, Option<i64>>>,
}

impl Unary {
    const SMALL: i64 = 512;

    fn operand() -> Written {
        Written::input(0, "operand", Sort::INTEGER)
    }

    /// The function that maps `x` to the term `build(x)`, as in `Unary::new(1, |x| x % 2)`.
    pub fn new(cost: u32, build: impl FnOnce(Written) -> Written) -> Self {
        Self {
            template: build(Self::operand()),
            cost,
            greatest_operand: i64::MAX,
            small: RefCell::default(),
            large: RefCell::default(),
        }
    }

    /// Limits the operand to `greatest_operand`, for a function that is slow on large numbers. It
    /// is not applied to a term with a greater value on some example.
    pub fn up_to(self, greatest_operand: i64) -> Self {
        Self { greatest_operand, ..self }
    }

    /// Its value at `x`.
    pub fn at(&self, x: i64) -> Option<i64> {
        let compute = |x: i64| i64::try_from(self.template.integer(&[i128::from(x)][..])?).ok();
        if (0..Self::SMALL).contains(&x) {
            let mut small = self.small.borrow_mut();
            while small.len() <= x as usize {
                let next = compute(small.len() as i64);
                small.push(next);
            }
            small[x as usize]
        } else if x <= self.greatest_operand {
            *self.large.borrow_mut().entry(x).or_insert_with(|| compute(x))
        } else {
            None
        }
    }

    /// The function applied to `a`, unless that could fail on some input.
    pub fn of(&self, a: &Candidate) -> Option<Candidate> {
        let (extent, values) = self.evaluate(a)?;
        Some(Candidate { term: self.term(a), cost: a.cost + self.cost, extent, values })
    }

    fn evaluate(&self, a: &Candidate) -> Option<(Extent, Vec<i64>)> {
        let extent = self.template.extent(&[a.extent]);
        if !extent.is_safe() || (is_fixed_residue(self.template) && a.is_fixed_residue()) {
            return None;
        }
        Some((extent, narrowed(a.values.iter().map(|&x| self.at(x).map(i128::from)))?))
    }

    fn term(&self, a: &Candidate) -> Written {
        Written(self.template.replace(*Self::operand(), *a.term))
    }
}

/// An operator on two integers, with what it adds to the costs of its operands.
#[derive(Clone, Copy, Debug)]
pub struct Binary(pub Operator, pub u32);

impl Binary {
    /// Whether the order of its operands matters.
    pub fn is_ordered(self) -> bool {
        matches!(self.0, Operator::Subtract | Operator::Divide | Operator::Remainder)
    }

    /// Whether applying it to `a` and `b` would be an `if` in disguise, because an operand has only
    /// two values. `min(n % 2, k)` is an example.
    pub fn hides_cases(self, a: &Candidate, b: &Candidate) -> bool {
        match self.0 {
            Operator::Remainder => b.has_two_values(),
            Operator::Min | Operator::Max | Operator::Divide | Operator::Gcd => {
                a.has_two_values() || b.has_two_values()
            }
            _ => false,
        }
    }

    /// The operator applied to `a` and `b`, unless that could fail on some input.
    pub fn of(self, a: &Candidate, b: &Candidate) -> Option<Candidate> {
        let (extent, values) = self.evaluate(a, b)?;
        Some(Candidate { term: self.term(a, b), cost: a.cost + b.cost + self.1, extent, values })
    }

    fn evaluate(self, a: &Candidate, b: &Candidate) -> Option<(Extent, Vec<i64>)> {
        let is_obscure = match self.0 {
            Operator::Remainder => a.is_fixed_residue(),
            // Bit operations on negative numbers are hard to read.
            Operator::BitXor | Operator::BitAnd => a.is_ever_negative() || b.is_ever_negative(),
            _ => false,
        };
        let extent = self.0.extent(&[a.extent, b.extent]);
        if is_obscure || !extent.is_safe() {
            return None;
        }
        let pairs = a.values.iter().zip(&b.values);
        Some((extent, narrowed(pairs.map(|(&x, &y)| self.0.on_integers(x.into(), y.into())))?))
    }

    fn term(self, a: &Candidate, b: &Candidate) -> Written {
        Written::apply(self.0, &[a.term, b.term])
    }
}

/// The ways to make one integer from others.
#[derive(Default)]
pub struct Grammar {
    /// Functions of one integer.
    pub unary: Vec<Unary>,
    /// Operators on two.
    pub binary: Vec<Binary>,
    /// Whether a term is kept although it has the same value on every example.
    pub keeps_constants: bool,
    /// Whether to leave out a term such as `min(n % 2, k)`, which is
    /// [an `if` in disguise](Binary::hides_cases) and so is hard for a person to read.
    pub shows_cases: bool,
}

/// The part of `candidates`, which are in order of cost, that costs exactly `cost`.
fn costing(candidates: &[Candidate], cost: u32) -> &[Candidate] {
    let rest = &candidates[candidates.partition_point(|one| one.cost < cost)..];
    &rest[..rest.partition_point(|one| one.cost == cost)]
}

/// Each unordered pair of different candidates whose costs add up to `cost`, with the costlier one
/// first. The candidates must be in order of cost.
pub fn pairs_costing(
    candidates: &[Candidate],
    cost: u32,
) -> impl Iterator<Item = (&Candidate, &Candidate)> {
    (0..=cost / 2).flat_map(move |lesser| {
        let (cheap, dear) = (costing(candidates, lesser), costing(candidates, cost - lesser));
        dear.iter().enumerate().flat_map(move |(place, a)| {
            let skipped = if 2 * lesser == cost { place + 1 } else { 0 };
            cheap[skipped..].iter().map(move |b| (a, b))
        })
    })
}

/// An operation and its operands, not yet built into a term. The term is built only if its values
/// on the examples differ from those of every earlier term.
enum Recipe<'a> {
    Unary(&'a Unary, &'a Candidate),
    Binary(Binary, &'a Candidate, &'a Candidate),
}

impl Recipe<'_> {
    fn evaluate(&self) -> Option<(Extent, Vec<i64>)> {
        match self {
            Self::Unary(function, a) => function.evaluate(a),
            Self::Binary(operator, a, b) => operator.evaluate(a, b),
        }
    }

    fn term(&self) -> Written {
        match self {
            Self::Unary(function, a) => function.term(a),
            Self::Binary(operator, a, b) => operator.term(a, b),
        }
    }
}

impl Grammar {
    /// The starting terms `atoms`, and up to `max_made` terms built from them, in order of cost. No
    /// term is built that costs more than `max_cost`, or could divide by zero or overflow.
    ///
    /// `spend` is told how many values are about to be computed, and returns false to stop building
    /// terms.
    pub fn enumerate(
        &self,
        mut atoms: Vec<Candidate>,
        max_cost: u32,
        max_made: usize,
        mut spend: impl FnMut(usize) -> bool,
    ) -> Vec<Candidate> {
        let examples = atoms.first().map_or(0, |atom| atom.values.len());
        let mut seen = HashSet::<u64>::new();
        let mut is_new = |sort: Sort, values: &[i64]| {
            let varies = values.iter().any(|&x| x != values[0]);
            (varies || self.keeps_constants) && seen.insert(seen.hasher().hash_one((sort, values)))
        };
        atoms.sort_by_key(|atom| atom.cost);
        let dearest = atoms.last().map_or(0, |atom| atom.cost).max(max_cost);
        let mut atoms = atoms.into_iter().peekable();
        let (mut all, mut room) = (Vec::new(), max_made);
        for cost in 0..=dearest {
            while let Some(atom) = atoms.next_if(|atom| atom.cost == cost) {
                if is_new(atom.term.sort(), &atom.values) {
                    all.push(atom);
                }
            }
            let mut made = Vec::new();
            for recipe in self.recipes(&all, cost) {
                if cost > max_cost || made.len() == room || !spend(examples) {
                    break;
                }
                if let Some((extent, values)) = recipe.evaluate()
                    && is_new(Sort::INTEGER, &values)
                {
                    made.push(Candidate { term: recipe.term(), cost, extent, values });
                }
            }
            room -= made.len();
            all.extend(made);
        }
        all
    }

    /// Every way to make a term of exactly `cost` from `cheaper` ones.
    fn recipes<'a>(
        &'a self,
        cheaper: &'a [Candidate],
        cost: u32,
    ) -> impl Iterator<Item = Recipe<'a>> {
        let functions = self.unary.iter().filter(move |function| function.cost <= cost);
        let unary = functions.flat_map(move |function| {
            let operands = costing(cheaper, cost - function.cost).iter().filter(|a| a.is_integer());
            operands.map(move |a| Recipe::Unary(function, a))
        });
        let operators = self.binary.iter().filter(move |operator| operator.1 <= cost);
        let binary = operators.flat_map(move |&operator| {
            let orders = 1 + usize::from(operator.is_ordered());
            pairs_costing(cheaper, cost - operator.1)
                .filter(|(a, b)| a.is_integer() && b.is_integer())
                .flat_map(move |(a, b)| [(a, b), (b, a)].into_iter().take(orders))
                .filter(move |(a, b)| !(self.shows_cases && operator.hides_cases(a, b)))
                .map(move |(a, b)| Recipe::Binary(operator, a, b))
        });
        unary.chain(binary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn atom(place: usize, name: &str, least: i128, values: [i64; 4]) -> Candidate {
        let term = Written::input(place, name, Sort::INTEGER);
        Candidate { term, cost: 2, extent: Extent::number(least, 1000), values: values.into() }
    }

    fn listed(least_k: i128, max_made: usize) -> Vec<Candidate> {
        let grammar = Grammar {
            unary: vec![Unary::new(1, |x| x % 2), Unary::new(2, |x| x + 1)],
            binary: vec![Binary(Operator::Add, 2), Binary(Operator::Remainder, 2)],
            ..Grammar::default()
        };
        let atoms = vec![atom(0, "n", 0, [7, 12, 30, 11]), atom(1, "k", least_k, [2, 5, 7, 4])];
        grammar.enumerate(atoms, 8, max_made, |_| true)
    }

    fn giving(candidates: &[Candidate], values: [i64; 4]) -> Vec<String> {
        let fitting = candidates.iter().filter(|one| one.values == values);
        fitting.map(|one| one.term.to_string()).collect()
    }

    #[test]
    fn only_the_cheapest_of_terms_with_equal_values_is_listed() {
        let all = listed(1, 1000);
        assert!(all.is_sorted_by_key(|one| one.cost));
        assert_eq!(giving(&all, [1, 0, 6, 1]), ["n % (k + 1)"]);
        assert_eq!(giving(&all, [9, 17, 37, 15]), ["n + k"]);
    }

    #[test]
    fn the_values_are_those_of_the_term() {
        for one in listed(1, 1000) {
            assert_eq!(one.term.integer(&[30i128, 7][..]), Some(one.values[2].into()));
        }
    }

    #[test]
    fn nothing_is_divided_by_what_may_be_zero_on_another_input() {
        assert_eq!(giving(&listed(1, 1000), [1, 2, 2, 3]), ["n % k"]);
        assert!(listed(0, 1000).iter().all(|one| !one.term.to_string().ends_with("% k")));
    }

    #[test]
    fn a_term_that_hides_cases_is_left_out_only_on_request() {
        let least_of_flag = |shows_cases| {
            let flag = Candidate { extent: Extent::number(0, 1), ..atom(1, "f", 0, [1, 0, 1, 1]) };
            let binary = vec![Binary(Operator::Min, 2)];
            let grammar = Grammar { binary, shows_cases, ..Grammar::default() };
            let atoms = vec![atom(0, "n", 0, [7, 12, 0, 11]), flag];
            giving(&grammar.enumerate(atoms, 8, 100, |_| true), [1, 0, 0, 1])
        };
        assert_eq!(least_of_flag(false), ["min(n, f)"]);
        assert!(least_of_flag(true).is_empty());
    }

    #[test]
    fn the_atoms_do_not_count_against_the_limit() {
        assert_eq!(listed(1, 3).len(), 5);
    }
}
