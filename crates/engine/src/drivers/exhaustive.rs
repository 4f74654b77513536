//! Every case of a small format, for a game and a formula that cannot leave their thread.
//!
//! The engine's threads need a [`Problem`](crate::Problem) that is `Sync`, which these arguments need
//! not be. So this one function compares by itself; it neither draws nor shrinks.

use std::hash::Hash;
use std::slice;

use boyi_cases::{Case, Format};
use boyi_game::{Game, Outcome};
use boyi_search::{Budget, Retrograde, Solver, Tables};

use crate::finding::{Expected, Finding};
use crate::report::Counterexample;
use crate::statement::{Answer, Statement};
use crate::verdict::{Evidence, Verdict};

/// Asserts that `formula` agrees with a search of the rules on every case of `format`, and returns how
/// many there are. `start` gives the rules and the first position of a case.
///
/// # Panics
///
/// With the smallest case on which they differ; or if the format has no case, or a search needs over
/// 1 GiB. Keep the format's limits small enough to search; the harness's `Differential` takes any.
///
/// ```
/// use boyi_cases::{Field, Format, Tests};
/// use boyi_game::Outcome;
/// use boyi_rules::bash::Bash;
///
/// let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 99)]]).unwrap();
/// let cases = boyi_engine::assert_agrees(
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
    let (mut tables, mut cases) = (Tables::<G, Retrograde<G>>::default(), 0);
    let wrong = format.every_case().filter_map(|case| {
        cases += 1;
        let (game, position) = start(&case);
        let truth = tables.outcome(&game, &position, &mut Budget::default().meter());
        let truth = truth.unwrap_or_else(|error| panic!("{error} on {}", format.inline(&case)));
        Some((formula(&case), truth, case)).filter(|(claim, ..)| *claim != truth)
    });
    if let Some((claim, truth, case)) = wrong.min_by(|a, b| a.2.cmp(&b.2)) {
        let answers = vec![Answer::new(format!("{truth:?}"), Some(truth))];
        let expected = Expected { answers, evidence: Evidence::Search };
        let finding = Finding::new(slice::from_ref(&case), Verdict::WrongAnswer, Some(&expected));
        let finding = Finding { got: format!("{claim:?}\n"), ..finding };
        let example =
            Counterexample::new(&Statement::new("", format.clone(), Vec::new()), finding, None);
        panic!("the formula and the rules disagree\n{example:#}");
    }
    assert!(cases > 0, "the format has no case, so nothing was checked");
    cases
}
