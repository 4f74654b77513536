//! The check, for a game and a formula in another crate's tests.

use std::hash::Hash;
use std::slice;

use boyi_cases::{Case, Format};
use boyi_rules::{Game, Outcome};
use boyi_search::{Budget, Retrograde, Solver, Tables};

use crate::check::{Expected, check};
use crate::{Answer, Comparison, Counterexample, Evidence, Reply, Statement};

/// Asserts that `formula` agrees with a search of the rules on every case of `format`, and returns how
/// many there are. `start` gives the rules and the first position of a case.
///
/// # Panics
///
/// With the smallest case on which they differ; or if the format has no case, or a search needs over
/// 1 GiB. Keep the format's limits small enough to search.
///
/// ```
/// use boyi_harness::cases::{Field, Format, Tests};
/// use boyi_harness::rules::{Outcome, bash::Bash};
///
/// let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 99)]]).unwrap();
/// let cases = boyi_harness::assert_agrees(
///     &format,
///     |case| (Bash { m: 3 }, case.int(0) as u64),
///     |case| Outcome::from_win(case.int(0) % 4 != 0),
/// );
/// assert_eq!(cases, 100);
/// ```
#[track_caller]
pub fn assert_agrees<G: Game + Clone + Eq + Hash>(
    format: &Format,
    start: impl Fn(&Case) -> (G, G::Position),
    formula: impl Fn(&Case) -> Outcome,
) -> usize {
    let statement = Statement::new("", format.clone(), Vec::new());
    let answer = |outcome| Answer::new(format!("{outcome:?}"), Some(outcome));
    let mut tables = Tables::<G, Retrograde<G>>::default();
    let mut cases = 0;
    let findings = format.every_case().filter_map(|case| {
        cases += 1;
        let (game, position) = start(&case);
        let truth = tables.outcome(&game, &position, &mut Budget::default().meter());
        let truth = truth.unwrap_or_else(|error| panic!("{error} on {}", format.inline(&case)));
        let expected = Expected { answers: vec![answer(truth)], evidence: Evidence::Search };
        let reply = Reply::printed(statement.output(&[answer(formula(&case))]));
        check(&statement, Comparison::Strict, slice::from_ref(&case), Some(&expected), reply)
    });
    if let Some(least) = findings.min_by(|a, b| a.input.cmp(&b.input)) {
        panic!(
            "the formula and the rules disagree\n{}",
            Counterexample::new(&statement, least, None)
        );
    }
    assert!(cases > 0, "the format has no case, so nothing was checked");
    cases
}
