//! The check as another crate calls it.

use boyi_harness::assert_agrees;
use boyi_harness::cases::{Field, Format, Tests};
use boyi_harness::rules::Outcome;
use boyi_rules::bash::Bash;

fn piles() -> Format {
    Format::new(Tests::Single, vec![vec![Field::int("n", 0, 99)]]).unwrap()
}

fn check(format: &Format, wins: fn(i128) -> bool) -> usize {
    assert_agrees(
        format,
        |case| (Bash { m: 3 }, case.int(0) as u64),
        |case| Outcome::from_win(wins(case.int(0))),
    )
}

#[test]
#[should_panic(expected = "input:\n    52\n  expected, by search:\n    Loss\n  got:\n    Win\n")]
fn a_wrong_formula_panics_with_the_smallest_case() {
    check(&piles(), |n| n % 4 != 0 || n > 50);
}

#[test]
#[should_panic(expected = "nothing was checked")]
fn a_format_with_no_case_is_refused() {
    check(&piles().narrowed("n", 200..=300).unwrap(), |n| n % 4 != 0);
}
