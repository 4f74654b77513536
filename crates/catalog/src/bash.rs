//! The Bash game.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_formulas::bash as formula;
use boyi_game::Outcome;
use boyi_harness::{Differential, Periodic};
use boyi_rules::bash::Bash;

use crate::Entry;
use crate::common::{hard_number, in_period, nudge, number};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "HDU 1846",
        rules: "Take 1 to m from a pile of n.",
        rules_file: include_str!("../rules/bash.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<Bash> {
    Differential::new(
        "bash",
        format(1000),
        |case| (Bash { m: number(case, 1) }, number(case, 0)),
        |game, &pile| formula::first_wins(pile, game.m),
    )
    .words(&["first", "second"])
    .sample("2\n23 2\n4 3\n", "first\nsecond\n")
    .limits(1.0, 32)
    .ignore_case(false)
    .boxes(&[&[("m", 1, 150), ("n", 1, 1000)]], &[&[("m", 1, 200), ("n", 1, 1000)]])
    .usual_table(&[("n", 1, 40), ("m", 1, 8)])
    .also_holds_on(format(u64::MAX.into()))
    .periodic(Periodic::new((1, 1000), |m| (1..=m).collect(), formula::period))
    .best_move(|game, &pile| formula::winning_move(pile, game.m))
    .any_move(|game, &pile, dice| Some(hard_number(dice, 1, pile.min(game.m).into()) as u64))
    .hard_case(hard_case)
    .case_of(|game, &pile| Case::of_ints([pile.into(), game.m.into()]))
    .describe(|_, take| format!("take {take}"))
    .show(|pile| format!("{pile} left"))
    .mistake("modulo-m", "Reduces modulo m instead of m + 1", |case| {
        Outcome::from_win(case.int(0) % case.int(1) != 0)
    })
    .mistake("one-round", "Calls only n = m + 1 lost", |case| {
        Outcome::from_win(case.int(0) != case.int(1) + 1)
    })
}

fn format(limit: Int) -> Format {
    let line = vec![Field::int("n", 1, limit), Field::int("m", 1, limit)];
    Format::new(Tests::Count { max: 100 }, vec![line]).expect("the format is well formed")
}

fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
    let m = hard_number(dice, 1, limit);
    Case::of_ints([in_period(dice, m + 1, 0, limit) + nudge(dice), m])
}
