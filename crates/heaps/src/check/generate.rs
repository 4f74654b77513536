//! Makes a rule and a number of heaps from any bytes.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

use crate::rule::{LEAVES_TWO_HEAPS, Rule, RuleKind};

/// The most moves that the plain solver tries in all. A heap of `n` has `n / 2` splits, so if one
/// octal digit allows splitting, this is reached at 5,792 heaps.
const MOST_MOVES: usize = 1 << 23;

pub(super) struct FuzzedRule {
    pub(super) rule: Rule,
    pub(super) heaps: usize,
    /// The value for `Options::most_listed`.
    pub(super) most_listed: usize,
}

impl FuzzedRule {
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let source = &mut Unstructured::new(bytes);
        // Most cases are small, so that a fuzzer gets through many.
        let moves = MOST_MOVES >> pick(source, 0..=8);
        let spared = pick(source, 0..=255);
        let most_listed = pick(source, 0..=255) >> pick(source, 0..=3);
        let rule = match pick(source, 0..=15) {
            // Short octal codes tend to have periods, and to suit the solver's shortcut for rare
            // heaps. Long codes soon reach large Grundy values. Both need testing.
            0..=8 => octal(source, 4),
            9..=10 => octal(source, 12),
            11 => octal(source, 256),
            12..=13 => subtraction(source, 40, 1),
            14 => subtraction(source, 300, 400),
            _ => Rule(RuleKind::Grundy),
        };
        let ways_to_split = match &rule.0 {
            RuleKind::Octal(digits) => {
                digits.iter().filter(|&digit| digit & LEAVES_TWO_HEAPS != 0).count()
            }
            _ => 1,
        };
        let heaps = (4 * moves / ways_to_split.max(1)).isqrt();
        Self { rule, heaps: heaps - heaps * spared / 512, most_listed }
    }
}

fn octal(source: &mut Unstructured<'_>, most_digits: usize) -> Rule {
    let mut digits = vec![if pick(source, 0..=3) == 3 { LEAVES_TWO_HEAPS } else { 0 }];
    for _ in 0..pick(source, 1..=most_digits) {
        digits.push(pick(source, 0..=7) as u8);
    }
    Rule::from_digits(digits)
}

fn subtraction(source: &mut Unstructured<'_>, latest_start: usize, longest_run: usize) -> Rule {
    let mut amounts = Vec::new();
    for _ in 0..pick(source, 1..=6) {
        let start = pick(source, 1..=latest_start);
        amounts.extend(start..start + pick(source, 1..=longest_run));
    }
    // Add small amounts too: without them the Grundy values stay small.
    if longest_run > 1 {
        amounts.extend(1..pick(source, 1..=longest_run));
    }
    Rule::from_amounts(amounts)
}

/// A number in `range`, chosen by the next bytes. Once they run out, it is the start of `range`.
fn pick(source: &mut Unstructured<'_>, range: RangeInclusive<usize>) -> usize {
    source.int_in_range(range.clone()).unwrap_or(*range.start())
}
