use boyi_cases::{Case, Dice, Field, Format, FormatError, Int, Tests};
use boyi_formulas::bash as formula;
use boyi_game::Outcome;
use boyi_rules::bash::Bash;
use boyi_search::Memo;

use crate::common::{hard_number, in_period, nudge, number};
use boyi_engine::{Entry, Mistake, Periodic, Ranges};

pub(crate) struct BashEntry;

impl Entry for BashEntry {
    type Game = Bash;
    type Solver = Memo<Bash>;

    const NAME: &str = "bash";
    const SOURCE: &str = "HDU 1846";
    const RULES: &str = "Take 1 to m from a pile of n.";
    const WORDS: &[&str] = &["first", "second"];
    const SAMPLES: &[(&str, &str)] = &[("2\n23 2\n4 3\n", "first\nsecond\n")];
    const LIMIT: Int = 1000;
    const EXHAUSTIVE: &[Ranges] = &[&[("m", 1, 150), ("n", 1, 1000)]];
    const SAMPLED: &[Ranges] = &[&[("m", 1, 200), ("n", 1, 1000)]];
    const TABLE: Ranges = &[("n", 1, 40), ("m", 1, 8)];
    const PERIODIC: Option<Periodic> =
        Some(Periodic::new((1, 1000), |m| (1..=m).collect(), formula::period));
    const MISTAKES: &[Mistake] = &[
        Mistake::new("modulo-m", "Reduces modulo m instead of m + 1", |case| {
            Outcome::from_win(case.int(0) % case.int(1) != 0)
        }),
        Mistake::new("one-round", "Calls only n = m + 1 lost", |case| {
            Outcome::from_win(case.int(0) != case.int(1) + 1)
        }),
    ];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(
            Tests::Count { max: 100 },
            vec![vec![Field::int("n", 1, limit), Field::int("m", 1, limit)]],
        )
    }

    fn start(case: &Case) -> (Bash, u64) {
        (Bash { m: number(case, 1) }, number(case, 0))
    }

    fn formula(game: &Bash, &pile: &u64) -> Option<Outcome> {
        Some(Outcome::from_win(formula::first_wins(pile, game.m)))
    }

    fn best_move(game: &Bash, &pile: &u64) -> Option<u64> {
        formula::winning_move(pile, game.m)
    }

    fn any_move(game: &Bash, &pile: &u64, dice: &mut Dice) -> Option<u64> {
        Some(hard_number(dice, 1, pile.min(game.m).into()) as u64)
    }

    fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
        let m = hard_number(dice, 1, limit);
        Case::of_ints([in_period(dice, m + 1, 0, limit) + nudge(dice), m])
    }

    fn case_of(game: &Bash, &pile: &u64) -> Option<Case> {
        Some(Case::of_ints([pile.into(), game.m.into()]))
    }

    fn describe(_: &Bash, take: &u64) -> String {
        format!("take {take}")
    }

    fn show(pile: &u64) -> String {
        format!("{pile} left")
    }
}
