use boyi_cases::{Case, Dice, Format, FormatError, Int, Tests};
use boyi_formulas::nim as formula;
use boyi_game::Outcome;
use boyi_rules::Piles;
use boyi_rules::nim::{Nim, Take};
use boyi_search::Memo;

use crate::common::{
    BILLION, arrange, for_length, hard_number, pile_case, pile_lines, piles, show_piles,
};
use boyi_engine::{Entry, Mistake, Ranges};

pub(crate) struct NimEntry;

pub(crate) fn take(formula::Take { pile, count }: formula::Take) -> Take {
    Take { pile, count }
}

pub(crate) fn xor(case: &Case) -> Int {
    case.ints(1).iter().fold(0, |sum, size| sum ^ size)
}

/// Piles whose xor is 0, or a single bit, where the length allows.
pub(crate) fn balanced_piles(dice: &mut Dice, limit: Int, length: usize) -> Vec<Int> {
    let top = hard_number(dice, 3.min(limit), limit);
    let bits = (top + 1).ilog2();
    let mut piles = Vec::with_capacity(length);
    // Equal pairs cancel at any size; other piles stay below a power of two, so that their xor does.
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

impl Entry for NimEntry {
    type Game = Nim;
    /// Not Grundy values: their xor is the formula under test.
    type Solver = Memo<Nim>;

    const NAME: &str = "nim";
    const SOURCE: &str = "CSES 1730";
    const RULES: &str = "Take any number from one pile.";
    const WORDS: &[&str] = &["first", "second"];
    const SAMPLES: &[(&str, &str)] =
        &[("3\n4\n5 7 2 5\n2\n4 1\n3\n3 5 6\n", "first\nfirst\nsecond\n")];
    const LIMIT: Int = BILLION;
    const EXHAUSTIVE: &[Ranges] =
        &[&[("n", 1, 3), ("a", 1, 48)], &[("n", 4, 4), ("a", 1, 17)], &[("n", 5, 6), ("a", 1, 7)]];
    const SAMPLED: &[Ranges] = &[&[("n", 1, 2), ("a", 1, 140)], &[("n", 1, 9), ("a", 1, 8)]];
    const TABLE: Ranges = &[("n", 1, 3), ("a", 1, 7)];
    const MISTAKES: &[Mistake] = &[
        Mistake::new("sum-parity", "Uses the parity of the sum", |case| {
            Outcome::from_win(case.ints(1).iter().sum::<Int>() % 2 == 1)
        }),
        Mistake::new("xor-in-16-bits", "Keeps the xor in 16 bits", |case| {
            Outcome::from_win(xor(case) as u16 != 0)
        }),
    ];

    const NEEDLES: &[Mistake] = &[Mistake::new(
        "one-length",
        "Is wrong for 37 piles if the low 8 bits of the 21st are 0xA5",
        |case| {
            let piles = case.ints(1);
            let is_needle = piles.len() == 37 && piles[20] as u64 & 0xFF == 0xA5;
            Outcome::from_win((xor(case) != 0) != is_needle)
        },
    )];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(Tests::Count { max: 200_000 }, pile_lines(200_000, 1, limit))?
            .with_sum_cap("n", 200_000)
    }

    fn start(case: &Case) -> (Nim, Piles) {
        (Nim, piles(case))
    }

    fn formula(_: &Nim, piles: &Piles) -> Option<Outcome> {
        Some(Outcome::from_win(formula::first_wins(piles)))
    }

    fn best_move(_: &Nim, piles: &Piles) -> Option<Take> {
        formula::winning_move(piles).map(take)
    }

    fn any_move(_: &Nim, piles: &Piles, dice: &mut Dice) -> Option<Take> {
        let pile = dice.below(piles.len());
        Some(Take { pile, count: hard_number(dice, 1, (*piles.get(pile)?).into()) as u64 })
    }

    fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case {
        pile_case(for_length(dice, length, |dice| balanced_piles(dice, limit, length)))
    }

    fn case_of(_: &Nim, piles: &Piles) -> Option<Case> {
        Some(pile_case(piles.iter().filter(|&&size| size > 0).map(|&size| size.into()).collect()))
    }

    fn describe(_: &Nim, Take { pile, count }: &Take) -> String {
        format!("take {count} from pile {}", pile + 1)
    }

    fn show(piles: &Piles) -> String {
        show_piles(piles)
    }
}
