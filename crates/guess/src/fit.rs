//! Finds the cheapest formula that fits a set of labelled examples.
//!
//! A *label* is the answer that the formula must give. A *cost* is the length of a description,
//! roughly in bits. A *view* is a sequence made from an input, such as `sorted(a)`. An *atom* is a
//! single value read off an input or a view, such as `n` or `max(a)`, and a function such as `max`
//! is called a *measure*.
//!
//! The usual way is [`direct()`]: [`atoms`] lists the atoms, the synthesiser combines them into
//! terms, [`conditions`] lists tests on those terms, and [`rules`] joins tests and terms into a
//! formula. Where that fails, [`hints`] looks for costlier tests and terms that suit the examples
//! still undecided, and [`focus`] starts again from a few terms that determine the label.
//!
//! [`reduction`] replaces a sequence by a view that still determines the label. [`period`],
//! [`slices`], [`recursion`], [`scans`], [`greatest`] and [`lookup`] each fit one shape of formula.

mod answers;
mod atoms;
pub(crate) mod bench;
mod bits;
mod conditions;
mod direct;
mod focus;
mod folds;
mod grammar;
pub(crate) mod greatest;
mod hints;
mod linear;
pub(crate) mod lookup;
mod memo;
pub(crate) mod period;
mod projection;
pub(crate) mod recursion;
pub(crate) mod reduction;
mod rules;
pub(crate) mod scans;
pub(crate) mod slices;
mod symmetry;
#[cfg(test)]
mod tests;
pub(crate) mod views;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use boyi_cases::{Case, Dice, Format, Int};
use boyi_term::{Datum, Written};

use crate::effort::Effort;
use crate::formula::{Formula, Rule};
use crate::inputs::{FormulaInput, greatest_number};
pub(crate) use direct::direct;
pub(crate) use memo::Memo;

/// A formula is fitted to a sample of the examples: this many of the smallest, and this many
/// others.
const SAMPLE_SMALLEST: usize = 160;
const SAMPLE_OTHERS: usize = 416;
/// Those other examples hold at most this many numbers each.
const SAMPLE_MAX_SIZE: usize = 40;
/// At most `FED_BACK` counterexamples join the sample after each fit, for at most `MAX_FITS` fits.
const FED_BACK: usize = 24;
const MAX_FITS: usize = 8;
/// Terms are enumerated cheapest first, and never beyond this cost in bits.
const MAX_TERM_COST: u32 = 18;
/// A formula of at most this many bits counts as short. A periodic one, such as `n % 4 != 0`, is
/// then taken without trying the slower fits.
pub(crate) const PLAIN_COST: u32 = 20;

/// The limits of one attempt at fitting: how many terms are tried, and how long a formula may be.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    /// How hard the fit looks for a few terms that alone determine the answer (see [`focus`]): 0 is
    /// not at all, 1 is once, and 2 is thoroughly.
    focusings: u32,
    /// The most atoms (numbers read off the inputs), terms (made from atoms) and conditions (on
    /// terms).
    atoms: usize,
    terms: usize,
    conditions: usize,
    /// The most bits that a value read off a sequence, such as `max(a)`, may cost. `item_terms`
    /// scales how many expressions in one item, such as `x % 2`, are tried inside folds.
    atom_cost: u32,
    item_terms: usize,
    formula_cost: u32,
}

/// The stages, in order. An early stage accepts only a short formula, since a later stage, which
/// tries more terms, may find something better than a long one.
pub(crate) const STAGES: [Stage; 3] = [
    Stage {
        focusings: 1,
        atoms: 4_000,
        terms: 300,
        conditions: 2_000,
        atom_cost: 7,
        item_terms: 30,
        formula_cost: 26,
    },
    Stage {
        focusings: 2,
        atoms: 14_000,
        terms: 2_000,
        conditions: 12_000,
        atom_cost: 9,
        item_terms: 120,
        formula_cost: 60,
    },
    Stage {
        focusings: 2,
        atoms: 36_000,
        terms: 6_000,
        conditions: 36_000,
        atom_cost: 12,
        item_terms: 320,
        formula_cost: 110,
    },
];

impl Stage {
    /// The same stage, for formulas of at most `cost`.
    pub(crate) fn up_to(self, cost: u32) -> Self {
        Self { formula_cost: self.formula_cost.min(cost), ..self }
    }

    /// The same stage without the search in [`focus`]. It then fails several times sooner.
    pub(crate) const fn unfocused(self) -> Self {
        Self { focusings: 0, ..self }
    }
}

/// One case to fit: the values of the inputs, and the label (the answer, coded as a number) that a
/// formula must give for them.
#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) data: Vec<Datum>,
    pub(crate) label: Int,
    /// The index of its case among the solved cases; `None` if the label came from the prover or
    /// from a sample of the statement.
    pub(crate) place: Option<usize>,
    /// If its case is in the census: how many cases come before it, and its weight. The weight sums
    /// how far each value of the case is from the simplest legal one.
    pub(crate) rank: Option<(usize, u128)>,
    /// How many numbers its case holds.
    pub(crate) size: usize,
    /// Whether this example has refuted a formula, and so belongs in every later sample.
    pub(crate) is_hard: Cell<bool>,
}

impl Example {
    /// An example for the fields of `case`, whose label is not needed.
    pub(crate) fn unlabelled(format: &Format, case: &Case) -> Self {
        let size = case.value_count();
        Self {
            data: format.data(case),
            label: 0,
            place: None,
            rank: None,
            size,
            is_hard: Cell::new(false),
        }
    }
}

/// A problem to fit: the examples, and the inputs and constants that a formula may use.
#[derive(Clone)]
pub(crate) struct Task<'a> {
    pub(crate) inputs: &'a [FormulaInput],
    pub(crate) examples: Vec<&'a Example>,
    /// Whether labels are numbers, rather than codes of words.
    pub(crate) is_numeric: bool,
    /// The constants in the game's rules. A formula pays less for these than for other constants.
    pub(crate) constants: &'a [Int],
    /// Likely ingredients, which a formula may use as cheaply as an input. One example is the
    /// formula for an earlier number of the output.
    pub(crate) hunches: &'a [Written],
    pub(crate) effort: &'a Effort<'a>,
    pub(crate) memo: &'a Memo,
}

impl<'a> Task<'a> {
    /// The same task on other examples.
    pub(crate) fn on(&self, examples: impl IntoIterator<Item = &'a Example>) -> Self {
        Self { examples: examples.into_iter().collect(), ..*self }
    }

    pub(crate) fn labels(&self) -> Vec<Int> {
        self.examples.iter().map(|example| example.label).collect()
    }

    /// The bits that it would take simply to list the examples' answers. A formula that is as long
    /// as that list is no evidence of a pattern.
    pub(crate) fn bits_of_labels(&self) -> u32 {
        let mut labels = self.labels();
        labels.sort_unstable();
        let bits =
            |alike: &[Int]| alike.len() as f64 * (labels.len() as f64 / alike.len() as f64).log2();
        labels.chunk_by(Int::eq).map(bits).sum::<f64>() as u32
    }

    /// The indices of the inputs that are numbers and differ between examples.
    pub(crate) fn varying_numbers(&self) -> Vec<usize> {
        let varies = |&place: &usize| {
            self.inputs[place].is_number()
                && self.examples.iter().any(|one| one.data[place] != self.examples[0].data[place])
        };
        (0..self.inputs.len()).filter(varies).collect()
    }

    pub(crate) fn has_only_numbers(&self) -> bool {
        self.inputs.iter().all(|input| !input.term.sort().is_sequence())
    }

    /// The examples that `formula` gets wrong, smallest first.
    pub(crate) fn mistakes(&self, formula: &Formula) -> Vec<&'a Example> {
        let is_wrong = |example: &&Example| {
            self.effort.spend(60 + 16 * example.size);
            formula.label(&example.data) != Some(example.label)
        };
        let mut wrong: Vec<&Example> = self.examples.iter().copied().filter(is_wrong).collect();
        wrong.sort_by_key(|example| (example.size, example.rank.is_none(), example.rank));
        wrong
    }

    /// A sample to fit on: the smallest examples, those that have refuted a formula, and a random
    /// choice of others. That choice is balanced between answers. It is also balanced between the
    /// census and other cases, since the census is mostly corner cases.
    pub(crate) fn sample(&self) -> Self {
        let (smallest, rest) = self.examples.split_at(self.examples.len().min(SAMPLE_SMALLEST));
        let mut others: Vec<&Example> = rest.to_vec();
        others.retain(|example| {
            let is_small = |datum| greatest_number(datum) < grammar::MOST_FACTORED.into();
            example.size <= SAMPLE_MAX_SIZE
                && example.data.iter().all(is_small)
                && !example.is_hard.get()
        });
        Dice::seeded(0, 0).shuffle(&mut others);
        let mut taken = BTreeMap::new();
        others.sort_by_cached_key(|example| {
            *taken
                .entry((example.label, example.rank.is_some()))
                .and_modify(|count| *count += 1)
                .or_insert(0)
        });
        let hard = Vec::from_iter(rest.iter().copied().filter(|example| example.is_hard.get()));
        others.truncate(SAMPLE_OTHERS - hard.len().min(SAMPLE_OTHERS / 2));
        self.on(smallest.iter().copied().chain(others).chain(hard))
    }

    /// Calls `fit_sample` on a sample until its formula fits every example. Each time the formula
    /// is wrong outside the sample, some counterexamples join the sample.
    fn fit_all(&self, mut fit_sample: impl FnMut(&Self) -> Option<Formula>) -> Option<Formula> {
        for _ in 0..MAX_FITS {
            if self.examples.is_empty() || self.effort.is_over() {
                break;
            }
            let formula = fit_sample(&self.sample())?;
            let mut wrong = self.mistakes(&formula);
            if wrong.is_empty() {
                return Some(formula);
            }
            wrong.retain(|example| !example.is_hard.get());
            if wrong.is_empty() {
                break;
            }
            mark_as_hard(&wrong);
        }
        None
    }
}

/// Marks some of the `wrong` examples as hard, so that later samples include them. `wrong` is in
/// order of size. The smallest are taken since they are simplest, and evenly spaced larger ones for
/// variety.
pub(crate) fn mark_as_hard(wrong: &[&Example]) {
    let (smallest, larger) = wrong.split_at(wrong.len().min(FED_BACK / 2));
    let spread = larger.iter().step_by((larger.len() / FED_BACK).max(1));
    for example in smallest.iter().chain(spread).take(FED_BACK) {
        example.is_hard.set(true);
    }
}

/// Single rules, such as `if n % 2 == 1: win`, that were right wherever they applied in a sample.
/// The best is shown to the user if no whole formula is found.
pub(crate) type Patterns = RefCell<Vec<Rule>>;
