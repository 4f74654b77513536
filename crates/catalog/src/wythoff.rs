//! Wythoff's game.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_formulas::wythoff as formula;
use boyi_game::Outcome;
use boyi_harness::Differential;
use boyi_rules::wythoff::Wythoff;

use crate::Entry;
use crate::common::{BILLION, hard_number, nudge, number};
use crate::fibonacci::golden_term;

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "POJ 1067, HDU 1527",
        rules: "Take any number from one of two piles, or the same number from both.",
        rules_file: include_str!("../rules/wythoff.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<Wythoff> {
    Differential::new(
        "wythoff",
        format(BILLION),
        |case| (Wythoff, [number(case, 0), number(case, 1)]),
        |_, &[a, b]| formula::first_wins(a, b),
    )
    .words(&["1", "0"])
    .sample("2 1\n8 4\n4 7\n", "0\n1\n0\n")
    .limits(1.0, 32)
    .ignore_case(false)
    .assumed_case_cap()
    .boxes(&[&[("a", 0, 450), ("b", 0, 450)]], &[&[("a", 0, 200), ("b", 0, 200)]])
    .usual_table(&[("a", 0, 30), ("b", 0, 30)])
    .also_holds_on(format(u64::MAX.into()))
    .best_move(|_, &[a, b]| formula::winning_move(a, b).map(Into::into))
    .any_move(any_move)
    .hard_case(hard_case)
    .case_of(|_, piles| Case::of_ints(piles.map(Int::from)))
    .describe(describe)
    .show(|[a, b]| format!("{a} {b}"))
    .mistake("unsorted", "Assumes a <= b", |case| {
        let (a, b) = (number(case, 0), number(case, 1));
        Outcome::from_win(a > b || formula::first_wins(a, b))
    })
    .mistake("double-phi", "Holds the golden ratio in an f64", |case| {
        with_ratio(case, (1.0 + 5f64.sqrt()) / 2.0)
    })
    .mistake("rounded-phi", "Takes the golden ratio to be 1.618", |case| {
        with_ratio(case, 1618.0 / 1000.0)
    })
}

fn format(limit: Int) -> Format {
    let line = vec![Field::int("a", 0, limit), Field::int("b", 0, limit)];
    Format::new(Tests::Eof { max: 100_000 }, vec![line]).expect("the format is well formed")
}

/// ⌊x / φ⌋ to within one, where the golden ratio φ is taken as a ratio of two Fibonacci numbers.
/// The result is used only to generate cases, so it need not be exact.
fn about_over_phi(x: Int) -> Int {
    x * 1_779_979_416_004_714_189 / 2_880_067_194_370_816_120
}

fn with_ratio(case: &Case, phi: f64) -> Outcome {
    let (a, b) = (case.int(0), case.int(1));
    Outcome::from_win(a.min(b) != ((a - b).abs() as f64 * phi) as Int)
}

/// A random move, which half of the time takes just one stone. A formula with a rounding error
/// calls a position lost that is one stone away from a real loss, and such a move exposes that.
fn any_move(_: &Wythoff, &[a, b]: &[u64; 2], dice: &mut Dice) -> Option<[u64; 2]> {
    let (x, y, most) = dice.pick(&[(1, 0, a), (0, 1, b), (1, 1, a.min(b))]);
    let take = if dice.one_in(2) { 1 } else { hard_number(dice, 1, most.into()) as u64 };
    Some([x * take, y * take])
}

/// A losing position or a neighbour of one. The losing positions are (⌊dφ⌋, ⌊dφ⌋ + d), where φ is
/// the golden ratio. Often d is chosen to make dφ nearly an integer, so that rounding errors show.
fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
    let widest = limit - about_over_phi(limit);
    let difference = if dice.one_in(3) {
        hard_number(dice, 0, widest)
    } else {
        golden_term(dice, widest.max(1), 20)
    };
    let small = difference + about_over_phi(difference) + nudge(dice);
    let large = small + difference + if dice.one_in(4) { nudge(dice) } else { 0 };
    Case::of_ints(if dice.one_in(2) { [large, small] } else { [small, large] })
}

fn describe(_: &Wythoff, take: &[u64; 2]) -> String {
    match *take {
        [count, 0] => format!("take {count} from pile 1"),
        [0, count] => format!("take {count} from pile 2"),
        [count, _] => format!("take {count} from both piles"),
    }
}
