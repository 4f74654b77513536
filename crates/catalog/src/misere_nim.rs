//! Misère Nim.

use boyi_cases::{Case, Dice, Format, Int, Tests};
use boyi_formulas::misere_nim as formula;
use boyi_game::Outcome;
use boyi_harness::Differential;
use boyi_rules::misere_nim::MisereNim;

use crate::Entry;
use crate::common::{for_length, pile_case, pile_lines, piles, show_piles};
use crate::nim::{any_move, balanced_piles, case_of, describe, take, xor};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "HDU 1907, POJ 3480",
        rules: "Nim, but whoever takes the last stone loses.",
        rules_file: include_str!("../rules/misere_nim.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<MisereNim> {
    Differential::new(
        "misere-nim",
        format(4747),
        |case| (MisereNim, piles(case)),
        |_, piles| formula::first_wins(piles),
    )
    .words(&["John", "Brother"])
    .sample("2\n3\n3 5 1\n1\n1\n", "John\nBrother\n")
    .limits(1.0, 32)
    .ignore_case(false)
    .boxes(
        &[&[("n", 1, 3), ("a", 1, 48)], &[("n", 4, 6), ("a", 1, 7)], &[("n", 7, 10), ("a", 1, 3)]],
        &[&[("n", 1, 2), ("a", 1, 140)], &[("n", 1, 12), ("a", 1, 5)]],
    )
    .usual_table(&[("n", 1, 3), ("a", 1, 7)])
    .also_holds_on(format(u64::MAX.into()))
    .best_move(|_, piles| formula::winning_move(piles).map(take))
    .any_move(any_move)
    .hard_case(hard_case)
    .case_of(case_of)
    .describe(describe)
    .show(show_piles)
    .mistake("normal-rule", "Uses the rule of normal Nim", |case| Outcome::from_win(xor(case) != 0))
    .mistake("inverted", "Reverses the rule of normal Nim everywhere", |case| {
        Outcome::from_win(xor(case) == 0)
    })
    .mistake(
        "last-pile-only",
        "Looks at the last pile to see whether all are single",
        |case| Outcome::from_win((xor(case) != 0) == (case.ints(1).last() != Some(&1))),
    )
}

fn format(limit: Int) -> Format {
    Format::new(Tests::Count { max: 474 }, pile_lines(47, 1, limit))
        .expect("the format is well formed")
}

/// Piles of one stone, mixed with 0, 1, 2 or 3 piles of any size; or only piles of any size. Misère
/// Nim differs from Nim when every pile has one stone, so mistakes show near that case.
fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case {
    pile_case(for_length(dice, length, |dice| {
        let larger = dice.pick(&[0, 1, 2, 3, length]).min(length);
        let mut piles = if larger > 0 { balanced_piles(dice, limit, larger) } else { Vec::new() };
        piles.resize(length, 1);
        dice.shuffle(&mut piles);
        piles
    }))
}
