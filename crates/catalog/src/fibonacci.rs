use boyi_cases::{Case, Dice, Field, Format, FormatError, Int, Tests};
use boyi_formulas::fibonacci as formula;
use boyi_game::Outcome;
use boyi_rules::fibonacci::{Fibonacci, Pile};
use boyi_search::Memo;

use crate::common::{hard_number, nudge, number};
use boyi_engine::{Entry, Mistake, Ranges};

pub(crate) struct FibonacciEntry;

/// The terms from `a, b` on of a sequence in which each is the sum of the two before, modulo 2^64.
fn recurrence(a: u64, b: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some((a, b)), |&(a, b)| Some((b, a.wrapping_add(b)))).map(|pair| pair.0)
}

/// A term up to `limit` of such a sequence with a small start. The ratio of two neighbours is as
/// close to the golden ratio as integers come, which is where floating point fails.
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

impl Entry for FibonacciEntry {
    type Game = Fibonacci;
    type Solver = Memo<Fibonacci>;

    const NAME: &str = "fibonacci";
    const SOURCE: &str = "HDU 2516";
    const RULES: &str =
        "First take any number but not all; after that, at most twice what was last taken.";
    const WORDS: &[&str] = &["First win", "Second win"];
    const SAMPLES: &[(&str, &str)] =
        &[("2\n13\n10000\n0\n", "Second win\nSecond win\nFirst win\n")];
    const LIMIT: Int = (1 << 31) - 1;
    const EXHAUSTIVE: &[Ranges] = &[&[("n", 2, 20_000)]];
    const SAMPLED: &[Ranges] = &[&[("n", 2, 30_000)]];
    const TABLE: Ranges = &[("n", 2, 100)];
    const STATES_CASE_CAP: bool = false;
    const MISTAKES: &[Mistake] = &[
        Mistake::new("wrapped-table", "Keeps 48 Fibonacci numbers in 32 bits", |case| {
            table_rule(case, 48)
        }),
        Mistake::new("short-table", "Keeps 44 Fibonacci numbers, one too few", |case| {
            table_rule(case, 44)
        }),
    ];

    const NEEDLES: &[Mistake] =
        &[Mistake::new("one-value", "Is wrong for n = 123,456,789 alone", |case| {
            let n = number(case, 0);
            Outcome::from_win(n != 123_456_789 && formula::first_wins(n))
        })];

    fn format(limit: Int) -> Result<Format, FormatError> {
        Format::new(
            Tests::Until { line: "0".into(), max: 100_000 },
            vec![vec![Field::int("n", 2, limit)]],
        )
    }

    fn start(case: &Case) -> (Fibonacci, Pile) {
        (Fibonacci, Pile::start(number(case, 0)))
    }

    fn formula(game: &Fibonacci, pile: &Pile) -> Option<Outcome> {
        let is_start = *pile == Pile::start(pile.stones);
        Some(Outcome::from_win(if is_start {
            formula::first_wins(pile.stones)
        } else {
            Self::best_move(game, pile).is_some()
        }))
    }

    fn best_move(_: &Fibonacci, pile: &Pile) -> Option<u64> {
        formula::winning_move(pile.stones, pile.limit)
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
            // What a table holds once it outgrows its word, read as unsigned or by magnitude.
            _ => {
                let term = recurrence(1, 2).nth(dice.any_magnitude(20, 200) as usize).unwrap_or(0);
                let bits = dice.pick(&[32, 32, 31, 16, 64]);
                let wrapped = Int::from(term) % (1 << bits);
                if dice.one_in(4) { (1 << bits) - wrapped } else { wrapped }
            }
        };
        Case::of_ints([n + nudge(dice)])
    }

    fn describe(_: &Fibonacci, take: &u64) -> String {
        format!("take {take}")
    }

    fn show(pile: &Pile) -> String {
        match pile.stones {
            0 => "0 left".to_owned(),
            stones => format!("{stones} left, at most {} to take", pile.limit),
        }
    }
}
