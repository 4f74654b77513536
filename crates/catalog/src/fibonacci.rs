//! Fibonacci Nim.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_formulas::fibonacci as formula;
use boyi_game::Outcome;
use boyi_harness::{Differential, Mistake};
use boyi_rules::fibonacci::{Fibonacci, Pile};

use crate::Entry;
use crate::common::{hard_number, nudge, number};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "HDU 2516",
        rules: "First take any number but not all; after that, at most twice what was last taken.",
        rules_file: include_str!("../rules/fibonacci.py"),
        needles: vec![Mistake::new("one-value", "Is wrong for n = 123,456,789 alone", |case| {
            let n = number(case, 0);
            Outcome::from_win(n != 123_456_789 && formula::first_wins(n))
        })],
        problem: Box::new(game()),
    }
}

fn game() -> Differential<Fibonacci> {
    Differential::new(
        "fibonacci",
        format((1 << 31) - 1),
        |case| (Fibonacci, Pile::start(number(case, 0))),
        first_wins,
    )
    .words(&["First win", "Second win"])
    .sample("2\n13\n10000\n0\n", "Second win\nSecond win\nFirst win\n")
    .limits(1.0, 32)
    .ignore_case(false)
    .assumed_case_cap()
    .boxes(&[&[("n", 2, 20_000)]], &[&[("n", 2, 30_000)]])
    .usual_table(&[("n", 2, 100)])
    .also_holds_on(format(u64::MAX.into()))
    .best_move(|_, pile| formula::winning_move(pile.stones, pile.limit))
    .any_move(any_move)
    .hard_case(hard_case)
    .describe(|_, take| format!("take {take}"))
    .show(show)
    .mistake("wrapped-table", "Keeps 48 Fibonacci numbers in 32 bits", |case| table_rule(case, 48))
    .mistake("short-table", "Keeps 44 Fibonacci numbers, one too few", |case| table_rule(case, 44))
}

fn format(limit: Int) -> Format {
    let tests = Tests::Until { line: "0".into(), max: 100_000 };
    Format::new(tests, vec![vec![Field::int("n", 2, limit)]]).expect("the format is well formed")
}

fn first_wins(_: &Fibonacci, pile: &Pile) -> bool {
    if *pile == Pile::start(pile.stones) {
        formula::first_wins(pile.stones)
    } else {
        formula::winning_move(pile.stones, pile.limit).is_some()
    }
}

/// The terms from `a, b` on of a sequence in which each is the sum of the two before, modulo 2^64.
fn recurrence(a: u64, b: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some((a, b)), |&(a, b)| Some((b, a.wrapping_add(b)))).map(|pair| pair.0)
}

/// A random term, up to `limit`, of a Fibonacci-like sequence whose first two terms are at most
/// `start_limit`. Such a term times the golden ratio is almost an integer, so a program that
/// computes the product in floating point may round it the wrong way.
pub(crate) fn golden_term(dice: &mut Dice, limit: Int, start_limit: Int) -> Int {
    let (mut a, mut b) =
        (dice.any_magnitude(0, start_limit), dice.any_magnitude(1, start_limit.max(1)));
    let ceiling = hard_number(dice, 1, limit);
    while a + b <= ceiling {
        (a, b) = (b, a + b);
    }
    b
}

fn table_rule(case: &Case, terms: usize) -> Outcome {
    Outcome::from_win(!recurrence(1, 2).take(terms).any(|term| term as u32 == case.int(0) as u32))
}

fn any_move(_: &Fibonacci, pile: &Pile, dice: &mut Dice) -> Option<u64> {
    let limit = pile.limit.into();
    Some(if dice.one_in(2) { golden_term(dice, limit, 1) } else { hard_number(dice, 1, limit) }
        as u64)
}

fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
    let n = match dice.below(6) {
        0 | 1 => golden_term(dice, limit, 1),
        2 => golden_term(dice, limit, 30),
        3 => golden_term(dice, limit, 1) + golden_term(dice, limit / 3 + 1, 1),
        // A Fibonacci number cut to 16, 31, 32 or 64 bits. If a program's table of Fibonacci
        // numbers overflows, it holds such a value and wrongly calls that pile lost.
        _ => {
            let term = recurrence(1, 2).nth(dice.any_magnitude(20, 200) as usize).unwrap_or(0);
            let bits = dice.pick(&[32, 32, 31, 16, 64]);
            let wrapped = Int::from(term) % (1 << bits);
            if dice.one_in(4) { (1 << bits) - wrapped } else { wrapped }
        }
    };
    Case::of_ints([n + nudge(dice)])
}

fn show(pile: &Pile) -> String {
    match pile.stones {
        0 => "0 left".to_owned(),
        stones => format!("{stones} left, at most {} to take", pile.limit),
    }
}
