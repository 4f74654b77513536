//! The 1-2-K game.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_formulas::one_two_k as formula;
use boyi_game::Outcome;
use boyi_harness::{Differential, Periodic};
use boyi_rules::one_two_k::OneTwoK;

use crate::Entry;
use crate::common::{BILLION, hard_number, in_period, nudge, number};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "Codeforces 1194D",
        rules: "Move a chip from cell n left by 1, 2 or k, never below 0.",
        rules_file: include_str!("../rules/one_two_k.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<OneTwoK> {
    Differential::new(
        "one-two-k",
        format(BILLION),
        |case| (OneTwoK { k: number(case, 1) }, number(case, 0)),
        |game, &cell| formula::first_wins(cell, game.k),
    )
    .words(&["Alice", "Bob"])
    .sample("4\n0 3\n3 3\n3 4\n4 4\n", "Bob\nAlice\nBob\nAlice\n")
    .limits(2.0, 256)
    .ignore_case(false)
    .boxes(&[&[("k", 3, 300), ("n", 0, 2000)]], &[&[("k", 3, 600), ("n", 0, 4000)]])
    .usual_table(&[("n", 0, 40), ("k", 3, 12)])
    .also_holds_on(format(u64::MAX.into()))
    .periodic(Periodic::new((3, 1000), |k| vec![1, 2, k], formula::period))
    .best_move(|game, &cell| formula::winning_move(cell, game.k))
    .hard_case(hard_case)
    .case_of(|game, &cell| Case::of_ints([cell.into(), game.k.into()]))
    .describe(|_, step| format!("move left by {step}"))
    .show(|cell| format!("cell {cell}"))
    .mistake("ignores-k", "Calls every multiple of 3 lost", |case| {
        Outcome::from_win(case.int(0) % 3 != 0)
    })
    .mistake(
        "period-k",
        "Reduces n modulo k instead of k + 1, with n = k still won",
        |case| match (case.int(0), case.int(1)) {
            (n, k) if k % 3 != 0 => Outcome::from_win(n % 3 != 0),
            (n, k) => Outcome::from_win(n == k || n % k % 3 != 0),
        },
    )
    .mistake("always-reduces", "Reduces modulo k + 1 even when 3 does not divide k", |case| {
        with_period(case.int(0), case.int(1), case.int(1) + 1)
    })
    .mistake("first-period-only", "Calls cell k won in the first period only", |case| {
        match (case.int(0), case.int(1)) {
            (n, k) if k % 3 != 0 => Outcome::from_win(n % 3 != 0),
            (n, k) => Outcome::from_win(n == k || n % (k + 1) % 3 != 0),
        }
    })
}

fn format(limit: Int) -> Format {
    let line = vec![Field::int("n", 0, limit), Field::int("k", 3, limit)];
    Format::new(Tests::Count { max: 100 }, vec![line]).expect("the format is well formed")
}

/// The formula, with the cell reduced modulo `period`.
fn with_period(n: Int, k: Int, period: Int) -> Outcome {
    Outcome::from_win(n % period % 3 != 0 || n % period == k)
}

fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
    let k = if dice.one_in(3) {
        hard_number(dice, 3, limit)
    } else {
        3 * hard_number(dice, 1, limit / 3)
    };
    let inside = 3 * hard_number(dice, 0, k / 3);
    let remainder = dice.pick(&[0, k, inside]);
    Case::of_ints([in_period(dice, k + 1, remainder, limit) + nudge(dice), k])
}
