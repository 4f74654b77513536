//! The words that formulas are made of.
//!
//! A [`Word`] holds its meaning in Rust beside its spellings in Python and C++. To extend the
//! vocabulary, write one more and list it, with a cost, in a table below. A test runs every listed
//! word in all three languages.
//!
//! Costs are in bits, roughly: the rarer a word is in real solutions, the more it costs.

pub(crate) mod helpers;
pub(crate) mod lists;
pub(crate) mod numbers;

use boyi_cases::Int;

use crate::span::Span;
use lists::*;
use numbers::*;

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Number,
    Truth,
    Letter,
}

/// What a word computes. `None` is for arguments outside its span.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Unary(fn(Int) -> Option<Int>),
    Binary(fn(Int, Int) -> Option<Int>),
    Fold(fn(&[Int]) -> Option<Int>),
    View(fn(&[Int]) -> Vec<Int>),
}

/// How tightly a spelling holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Choice,
    Or,
    And,
    /// Python and C++ rank these differently, so they are bracketed inside and out.
    Bitwise,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// A template. `{0}` and `{1}` are operands, bracketed where they must be; `$0` and `$1` are
/// arguments, which never are; `@0` is an argument that may be a generator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling(pub(crate) &'static str, pub(crate) Binding);

const fn call(template: &'static str) -> Spelling {
    Spelling(template, Binding::Atom)
}

#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) meaning: Meaning,
    /// The span of the result, from those of the arguments; `None` where the word is not safe.
    pub(crate) span: fn(Span, Span) -> Option<Span>,
    /// The sort of the result, or `None` for that of the list's items.
    pub(crate) gives: Option<Sort>,
    pub(crate) python: Spelling,
    pub(crate) cpp: Spelling,
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.python.0 == other.python.0
    }
}

/// Words applied to one number, some with a constant for their second argument.
pub(crate) static STEPS: &[(&Word, Option<Int>, u32)] = &[
    (&REMAINDER, Some(2), 1),
    (&REMAINDER, Some(3), 2),
    (&REMAINDER, Some(4), 3),
    (&ADD, Some(1), 2),
    (&SUBTRACT, Some(1), 2),
    (&DIVIDE, Some(2), 3),
    (&MULTIPLY, Some(2), 4),
    (&REMAINDER, Some(5), 5),
    (&REMAINDER, Some(6), 5),
    (&ADD, Some(2), 4),
    (&DIVIDE, Some(3), 6),
    (&REMAINDER, Some(7), 6),
    (&REMAINDER, Some(8), 6),
    (&REMAINDER, Some(10), 7),
    (&GOLDEN, None, 4),
    (&ONE_BITS, None, 5),
    (&TWOS, None, 5),
    (&ODD_PART, None, 5),
    (&BIT_LENGTH, None, 5),
    (&PRIME_FACTORS, None, 5),
    (&PAIRS, None, 5),
    (&ROOT, None, 6),
    (&TRIANGULAR_ROOT, None, 7),
    (&DIGIT_SUM, None, 7),
];

/// Words applied to two numbers, with whether their order matters.
pub(crate) static COMBINATIONS: &[(&Word, bool, u32)] = &[
    (&ADD, false, 2),
    (&MIN, false, 2),
    (&MAX, false, 2),
    (&SUBTRACT, true, 2),
    (&DISTANCE, false, 2),
    (&REMAINDER, true, 2),
    (&MULTIPLY, false, 3),
    (&DIVIDE, true, 3),
    (&XOR, false, 3),
    (&GCD, false, 4),
    (&BIT_AND, false, 5),
];

/// Questions about one number.
pub(crate) static PROPERTIES: &[(&Word, u32)] =
    &[(&IS_POWER_OF_TWO, 4), (&IS_FIBONACCI, 5), (&IS_SQUARE, 6)];

const NUMBERS: &[Sort] = &[Sort::Number];
const TRUTHS: &[Sort] = &[Sort::Truth];
const ITEMS: &[Sort] = &[Sort::Number, Sort::Letter];

/// Words that make a list from a list, with the items they take.
pub(crate) static VIEWS: &[(&Word, &[Sort], u32)] = &[
    (&EVEN_PLACES, ITEMS, 2),
    (&ODD_PLACES, ITEMS, 2),
    (&SORTED, ITEMS, 1),
    (&EVEN_PLACES_FROM_END, ITEMS, 3),
    (&ODD_PLACES_FROM_END, ITEMS, 3),
    (&MULTIPLICITIES, ITEMS, 2),
    (&DISTINCT, ITEMS, 3),
    (&GAPS, NUMBERS, 3),
    (&RUN_LENGTHS, ITEMS, 4),
    (&WITHOUT_LAST, ITEMS, 4),
    (&WITHOUT_FIRST, ITEMS, 4),
];

/// Words that make one value from a list, with the items they take.
pub(crate) static FOLDS: &[(&Word, &[Sort], u32)] = &[
    (&LENGTH, ITEMS, 1),
    (&TOTAL, &[Sort::Number, Sort::Truth], 2),
    (&XOR_ALL, NUMBERS, 2),
    (&ANY, TRUTHS, 1),
    (&ALL, TRUTHS, 1),
    (&LEAST, ITEMS, 2),
    (&GREATEST, ITEMS, 2),
    (&FIRST, ITEMS, 3),
    (&LAST, ITEMS, 3),
    (&LEADING, TRUTHS, 3),
    (&MIDDLE, ITEMS, 4),
    (&IS_PALINDROME, ITEMS, 4),
    (&MIRROR_MISMATCHES, ITEMS, 5),
    (&GCD_ALL, NUMBERS, 5),
    (&PLACE_OF_LEAST, NUMBERS, 5),
    (&PLACE_OF_GREATEST, NUMBERS, 5),
];

/// The comparison that holds exactly when `word` does not.
pub(crate) fn opposite(word: &Word) -> Option<&'static Word> {
    let pairs = [(&EQUAL, &UNEQUAL), (&GREATER, &AT_MOST)];
    pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == word).map(|p| p.1)
}

/// The fold that fails on the opposite truths exactly when `word` holds.
pub(crate) fn dual(word: &Word) -> Option<&'static Word> {
    [(&ANY, &ALL), (&ALL, &ANY)].into_iter().find(|pair| pair.0 == word).map(|pair| pair.1)
}

/// The cost of naming a constant.
pub(crate) fn constant_cost(constant: Int) -> u32 {
    let bits = Int::BITS - constant.unsigned_abs().leading_zeros();
    2 * u32::from(constant < 0)
        + if bits < 3 { constant.unsigned_abs() as u32 } else { 2 * bits - 1 }
}
