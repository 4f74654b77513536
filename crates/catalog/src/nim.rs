//! Nim.

use boyi_cases::{Case, Dice, Format, Int, Tests};
use boyi_formulas::nim as formula;
use boyi_game::Outcome;
use boyi_harness::{Differential, Mistake};
use boyi_rules::Piles;
use boyi_rules::nim::{Nim, Take};

use crate::Entry;
use crate::common::{
    BILLION, arrange, for_length, hard_number, pile_case, pile_lines, piles, show_piles,
};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "CSES 1730",
        rules: "Take any number from one pile.",
        rules_file: include_str!("../rules/nim.py"),
        needles: vec![Mistake::new(
            "one-length",
            "Is wrong for 37 piles if the low 8 bits of the 21st are 0xA5",
            |case| {
                let piles = case.ints(1);
                let is_needle = piles.len() == 37 && piles[20] as u64 & 0xFF == 0xA5;
                Outcome::from_win((xor(case) != 0) != is_needle)
            },
        )],
        problem: Box::new(game()),
    }
}

/// The search uses no Grundy values, since their xor is the formula under test.
fn game() -> Differential<Nim> {
    Differential::new(
        "nim",
        format(BILLION),
        |case| (Nim, piles(case)),
        |_, piles| formula::first_wins(piles),
    )
    .words(&["first", "second"])
    .sample("3\n4\n5 7 2 5\n2\n4 1\n3\n3 5 6\n", "first\nfirst\nsecond\n")
    .limits(1.0, 512)
    .ignore_case(false)
    .boxes(
        &[&[("n", 1, 3), ("a", 1, 48)], &[("n", 4, 4), ("a", 1, 17)], &[("n", 5, 6), ("a", 1, 7)]],
        &[&[("n", 1, 2), ("a", 1, 140)], &[("n", 1, 9), ("a", 1, 8)]],
    )
    .usual_table(&[("n", 1, 3), ("a", 1, 7)])
    .also_holds_on(format(u64::MAX.into()))
    .best_move(|_, piles| formula::winning_move(piles).map(take))
    .any_move(any_move)
    .hard_case(hard_case)
    .case_of(case_of)
    .describe(describe)
    .show(show_piles)
    .mistake("sum-parity", "Uses the parity of the sum", |case| {
        Outcome::from_win(case.ints(1).iter().sum::<Int>() % 2 == 1)
    })
    .mistake("xor-in-16-bits", "Keeps the xor in 16 bits", |case| {
        Outcome::from_win(xor(case) as u16 != 0)
    })
}

fn format(limit: Int) -> Format {
    Format::new(Tests::Count { max: 200_000 }, pile_lines(200_000, 1, limit))
        .and_then(|format| format.with_sum_cap("n", 200_000))
        .expect("the format is well formed")
}

pub(crate) fn take(formula::Take { pile, count }: formula::Take) -> Take {
    Take { pile, count }
}

pub(crate) fn xor(case: &Case) -> Int {
    case.ints(1).iter().fold(0, |sum, size| sum ^ size)
}

/// `length` random piles whose xor is 0 or a power of two, if that many piles can have such a xor.
/// Plain random piles would almost never be a lost position, or one bit away from it.
pub(crate) fn balanced_piles(dice: &mut Dice, limit: Int, length: usize) -> Vec<Int> {
    let top = hard_number(dice, 3.min(limit), limit);
    let bits = (top + 1).ilog2();
    let mut piles = Vec::with_capacity(length);
    // Two equal piles cancel in the xor, so a pair may have any size up to `top`. The other piles
    // stay below 2^bits, so that the last pile, which is set to their xor, does not exceed `top`.
    let pairs = dice.below(length / 2 + 1);
    let crowded = dice.one_in(2);
    for _ in 0..pairs {
        piles.extend([if crowded { top } else { dice.between(1, top) }; 2]);
    }
    piles.resize_with(length, || dice.between(1, (1 << bits) - 1));
    let mut rest = piles[..length - 1].iter().fold(0, |sum, size| sum ^ size);
    if rest == 0 && length > 2 {
        rest = if piles[length - 2] == 1 { 2 } else { 1 };
        piles[length - 2] ^= rest;
    }
    piles[length - 1] = if dice.one_in(2) { rest ^ (1 << dice.below(bits as usize)) } else { rest };
    if dice.one_in(2) {
        arrange(dice, &mut piles);
    }
    piles
}

pub(crate) fn any_move<G>(_: &G, piles: &Piles, dice: &mut Dice) -> Option<Take> {
    let pile = dice.below(piles.len());
    Some(Take { pile, count: hard_number(dice, 1, (*piles.get(pile)?).into()) as u64 })
}

fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case {
    pile_case(for_length(dice, length, |dice| balanced_piles(dice, limit, length)))
}

pub(crate) fn case_of<G>(_: &G, piles: &Piles) -> Case {
    pile_case(piles.iter().filter(|&&size| size > 0).map(|&size| size.into()).collect())
}

pub(crate) fn describe<G>(_: &G, Take { pile, count }: &Take) -> String {
    format!("take {count} from pile {}", pile + 1)
}
