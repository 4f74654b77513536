use boyi_cases::{Case, Dice, Format, FormatError, Int, Tests};
use boyi_formulas::misere_nim as formula;
use boyi_game::Outcome;
use boyi_rules::Piles;
use boyi_rules::misere_nim::MisereNim;
use boyi_rules::nim::{Nim, Take};
use boyi_search::Memo;

use crate::common::{for_length, pile_case, pile_lines, piles, show_piles};
use crate::nim::{NimEntry, balanced_piles, take, xor};
use boyi_engine::{Entry, Mistake, Ranges};

pub(crate) struct MisereNimEntry;

impl Entry for MisereNimEntry {
    type Game = MisereNim;
    type Solver = Memo<MisereNim>;

    const NAME: &str = "misere-nim";
    const SOURCE: &str = "HDU 1907, POJ 3480";
    const RULES: &str = "Nim, but whoever takes the last stone loses.";
    const WORDS: &[&str] = &["John", "Brother"];
    const SAMPLES: &[(&str, &str)] = &[("2\n3\n3 5 1\n1\n1\n", "John\nBrother\n")];
    const LIMIT: Int = 4747;
    const EXHAUSTIVE: &[Ranges] =
        &[&[("n", 1, 3), ("a", 1, 48)], &[("n", 4, 6), ("a", 1, 7)], &[("n", 7, 10), ("a", 1, 3)]];
    const SAMPLED: &[Ranges] = &[&[("n", 1, 2), ("a", 1, 140)], &[("n", 1, 12), ("a", 1, 5)]];
    const TABLE: Ranges = NimEntry::TABLE;
    const MISTAKES: &[Mistake] = &[
        Mistake::new("normal-rule", "Uses the rule of normal Nim", |case| {
            Outcome::from_win(xor(case) != 0)
        }),
        Mistake::new("inverted", "Reverses the rule of normal Nim everywhere", |case| {
            Outcome::from_win(xor(case) == 0)
        }),
        Mistake::new(
            "last-pile-only",
            "Looks at the last pile to see whether all are single",
            |case| Outcome::from_win((xor(case) != 0) == (case.ints(1).last() != Some(&1))),
        ),
    ];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(Tests::Count { max: 474 }, pile_lines(47, 1, limit))
    }

    fn start(case: &Case) -> (MisereNim, Piles) {
        (MisereNim, piles(case))
    }

    fn formula(_: &MisereNim, piles: &Piles) -> Option<Outcome> {
        Some(Outcome::from_win(formula::first_wins(piles)))
    }

    fn best_move(_: &MisereNim, piles: &Piles) -> Option<Take> {
        formula::winning_move(piles).map(take)
    }

    fn any_move(_: &MisereNim, piles: &Piles, dice: &mut Dice) -> Option<Take> {
        NimEntry::any_move(&Nim, piles, dice)
    }

    /// Single stones, beside none, a few or only larger piles.
    fn hard_case(dice: &mut Dice, limit: Int, length: usize) -> Case {
        pile_case(for_length(dice, length, |dice| {
            let larger = dice.pick(&[0, 1, 2, 3, length]).min(length);
            let mut piles =
                if larger > 0 { balanced_piles(dice, limit, larger) } else { Vec::new() };
            piles.resize(length, 1);
            dice.shuffle(&mut piles);
            piles
        }))
    }

    fn case_of(_: &MisereNim, piles: &Piles) -> Option<Case> {
        NimEntry::case_of(&Nim, piles)
    }

    fn describe(_: &MisereNim, choice: &Take) -> String {
        NimEntry::describe(&Nim, choice)
    }

    fn show(piles: &Piles) -> String {
        show_piles(piles)
    }
}
