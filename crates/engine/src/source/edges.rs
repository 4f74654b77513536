//! Picks the few small cases that are the most likely to catch a wrong program.
//!
//! If an input holds one case, a slow program sees only a few hundred cases, and the very smallest
//! are much alike. An off-by-one error tends to show at an *edge*: two cases with different
//! outcomes that differ by 1 in one value, near either end of a list or word.

use std::collections::{BTreeSet, HashMap, HashSet};

use boyi_cases::{Case, Format, Int, Value};
use boyi_game::Outcome;

use crate::mistake::Mistake;
use crate::source::smallest::smallest_cases;

/// How many of the smallest cases are candidates.
const CANDIDATES: usize = 4000;
/// Only changes to this many items at each end of a list or word are looked at.
const NEAR_END: usize = 3;

#[derive(PartialEq, Eq, Hash)]
enum OutcomeEdge {
    /// Subtracting 1 from item `place` of `field` changes the outcome. A negative place counts from the end.
    Between { field: usize, place: isize, outcomes: (Outcome, Outcome) },
    /// These known mistakes, and no others, give a wrong outcome.
    Refutes(Vec<bool>),
}

pub(crate) fn candidates(format: &Format) -> Vec<Case> {
    smallest_cases(format).take(CANDIDATES).collect()
}

fn numbers(case: &Case) -> Vec<Vec<Int>> {
    let of_value = |value: &Value| match value {
        Value::Int(x) => vec![*x],
        Value::Ints(list) => list.clone(),
        Value::Str(word) => word.bytes().map(Int::from).collect(),
        _ => Vec::new(),
    };
    case.values().iter().map(of_value).collect()
}

/// Picks from `cases`, whose outcomes are `outcomes`, the first examples of each distinct
/// [`OutcomeEdge`].
pub(crate) fn choose(cases: &[Case], outcomes: &[Outcome], mistakes: &[Mistake]) -> Vec<Case> {
    let (mut earlier, mut edges, mut chosen) = (HashMap::new(), HashSet::new(), BTreeSet::new());
    for (index, (case, &outcome)) in cases.iter().zip(outcomes).enumerate() {
        let refuted = mistakes.iter().map(|mistake| (mistake.answer)(case) != outcome);
        if edges.insert(OutcomeEdge::Refutes(refuted.collect())) {
            chosen.insert(index);
        }
        let mut numbers = numbers(case);
        for field in 0..numbers.len() {
            let length = numbers[field].len();
            for at in 0..length {
                numbers[field][at] -= 1;
                let lower: Option<usize> = earlier.get(&numbers).copied();
                numbers[field][at] += 1;
                let Some(lower) = lower.filter(|&lower| outcomes[lower] != outcome) else {
                    continue;
                };
                let (near_start, near_end) = (at < NEAR_END, length - at <= NEAR_END);
                let places = [(near_start, at as isize), (near_end, at as isize - length as isize)];
                for (_, place) in places.into_iter().filter(|place| place.0) {
                    if edges.insert(OutcomeEdge::Between {
                        field,
                        place,
                        outcomes: (outcomes[lower], outcome),
                    }) {
                        chosen.extend([lower, index]);
                    }
                }
            }
        }
        earlier.insert(numbers, index);
    }
    chosen.into_iter().map(|index| cases[index].clone()).collect()
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Expr, Field, Tests};

    use super::*;

    #[test]
    fn few_cases_show_what_each_end_of_a_word_and_each_mistake_changes() {
        let lines = vec![vec![
            Field::int("n", 5, 9),
            Field::word("s", Expr::field("n"), Expr::field("n"), "01"),
        ]];
        let format = Format::new(Tests::Single, lines).unwrap();
        let cases = candidates(&format);
        let outcome = |case: &Case| Outcome::from_win(case.word(1).ends_with("100"));
        let outcomes: Vec<_> = cases.iter().map(outcome).collect();
        let mistake = Mistake::new("", "", |case| {
            Outcome::from_win(case.word(1).ends_with("100") && case.word(1) != "1111100")
        });
        let chosen = choose(&cases, &outcomes, &[mistake]);
        let words: Vec<_> = chosen.iter().map(|case| case.word(1)).collect();
        assert!(words.len() < 20, "{words:?}");
        assert!(
            ["00000", "00100", "00101", "00110", "1111100"].iter().all(|w| words.contains(w)),
            "{words:?}"
        );
    }
}
