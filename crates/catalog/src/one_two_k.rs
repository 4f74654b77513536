use boyi_cases::{Case, Dice, Field, Format, FormatError, Int, Tests};
use boyi_formulas::one_two_k as formula;
use boyi_game::Outcome;
use boyi_rules::one_two_k::OneTwoK;
use boyi_search::Memo;

use crate::common::{BILLION, hard_number, in_period, nudge, number};
use boyi_engine::{Entry, Mistake, Periodic, Ranges};

pub(crate) struct OneTwoKEntry;

/// The formula, with the cell reduced modulo `period`.
fn with_period(n: Int, k: Int, period: Int) -> Outcome {
    Outcome::from_win(n % period % 3 != 0 || n % period == k)
}

impl Entry for OneTwoKEntry {
    type Game = OneTwoK;
    type Solver = Memo<OneTwoK>;

    const NAME: &str = "one-two-k";
    const SOURCE: &str = "Codeforces 1194D";
    const RULES: &str = "Move a chip from cell n left by 1, 2 or k, never below 0.";
    const WORDS: &[&str] = &["Alice", "Bob"];
    const SAMPLES: &[(&str, &str)] = &[("4\n0 3\n3 3\n3 4\n4 4\n", "Bob\nAlice\nBob\nAlice\n")];
    const LIMIT: Int = BILLION;
    const EXHAUSTIVE: &[Ranges] = &[&[("k", 3, 300), ("n", 0, 2000)]];
    const SAMPLED: &[Ranges] = &[&[("k", 3, 600), ("n", 0, 4000)]];
    const TABLE: Ranges = &[("n", 0, 40), ("k", 3, 12)];
    const PERIODIC: Option<Periodic> =
        Some(Periodic::new((3, 1000), |k| vec![1, 2, k], formula::period));
    const MISTAKES: &[Mistake] = &[
        Mistake::new("ignores-k", "Calls every multiple of 3 lost", |case| {
            Outcome::from_win(case.int(0) % 3 != 0)
        }),
        Mistake::new(
            "period-k",
            "Reduces n modulo k instead of k + 1, with n = k still won",
            |case| match (case.int(0), case.int(1)) {
                (n, k) if k % 3 != 0 => Outcome::from_win(n % 3 != 0),
                (n, k) => Outcome::from_win(n == k || n % k % 3 != 0),
            },
        ),
        Mistake::new(
            "always-reduces",
            "Reduces modulo k + 1 even when 3 does not divide k",
            |case| with_period(case.int(0), case.int(1), case.int(1) + 1),
        ),
        Mistake::new(
            "first-period-only",
            "Calls cell k won in the first period only",
            |case| match (case.int(0), case.int(1)) {
                (n, k) if k % 3 != 0 => Outcome::from_win(n % 3 != 0),
                (n, k) => Outcome::from_win(n == k || n % (k + 1) % 3 != 0),
            },
        ),
    ];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(
            Tests::Count { max: 100 },
            vec![vec![Field::int("n", 0, limit), Field::int("k", 3, limit)]],
        )
    }

    fn start(case: &Case) -> (OneTwoK, u64) {
        (OneTwoK { k: number(case, 1) }, number(case, 0))
    }

    fn formula(game: &OneTwoK, &cell: &u64) -> Option<Outcome> {
        Some(Outcome::from_win(formula::first_wins(cell, game.k)))
    }

    fn best_move(game: &OneTwoK, &cell: &u64) -> Option<u64> {
        formula::winning_move(cell, game.k)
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

    fn case_of(game: &OneTwoK, &cell: &u64) -> Option<Case> {
        Some(Case::of_ints([cell.into(), game.k.into()]))
    }

    fn describe(_: &OneTwoK, step: &u64) -> String {
        format!("move left by {step}")
    }

    fn show(cell: &u64) -> String {
        format!("cell {cell}")
    }
}
