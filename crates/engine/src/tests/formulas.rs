//! A formula against the rules: by search, and by one ply.

use boyi_cases::{Case, Field, Format, Tests};
use boyi_game::{Game, Outcome, Step};
use boyi_rules::bash::Bash;
use boyi_search::Memo;

use super::toy::{BILLION, Sticks, assert_found, assert_says, wins};
use crate::drivers::verify::verify_within;
use crate::{
    About, Checker, Definition, Evidence, Failure, Problem, Report, RustGame, Statement, Verdict,
    VerifyOptions,
};

fn verified(problem: &dyn Problem) -> Result<Report, Failure> {
    verify_within(problem, None, &VerifyOptions::default(), 10_000_000)
}

#[test]
fn a_guess_is_checked_at_the_declared_limit() {
    let report = verified(&Sticks::guessing(wins)).unwrap();
    assert_eq!(
        (report.verdict, report.reach[0].reached, report.notes.len()),
        (Verdict::Agree, BILLION, 0)
    );
    let report = verified(&Sticks::guessing(|n| wins(n) || n >= 500_000_000)).unwrap();
    assert_found(&report, Verdict::WrongAnswer, "500000000\n");
    assert_says(&report, "expected, by one-ply consistency:\n    second\n");
}

#[test]
fn a_contradiction_is_followed_to_the_case_that_is_wrong() {
    let report = verified(&Sticks::guessing(|n| wins(n) && n != BILLION - 1)).unwrap();
    assert_found(&report, Verdict::WrongAnswer, "999999999\n");
    let report =
        verified(&Sticks::guessing(|n| wins(n) && !(200_000..BILLION).contains(&n))).unwrap();
    assert_found(&report, Verdict::WrongAnswer, "200001\n");
    assert_says(&report, "expected, by search");
}

#[test]
fn a_guess_that_one_ply_cannot_reach_says_so() {
    let report = verified(&Sticks {
        lists_moves: false,
        ..Sticks::guessing(|n| wins(n) || n >= 500_000_000)
    })
    .unwrap();
    assert_eq!(report.verdict, Verdict::Agree);
    assert_says(&report, "not tested beyond the reach of search");
}

#[test]
fn a_word_that_stands_for_two_outcomes_contradicts_nothing() {
    let sticks = Sticks::guessing(|n| wins(n) || n >= 500_000_000);
    let words = ["first", "second", "first"].map(String::from).to_vec();
    let statement = Statement::new("", sticks.statement.format().clone(), words);
    assert_eq!(verified(&Sticks { statement, ..sticks }).unwrap().verdict, Verdict::Agree);
}

#[test]
fn a_small_game_is_covered_whole_and_the_run_ends() {
    let sticks = Sticks { guess: Some(wins), ..Sticks::new(Tests::Count { max: 3 }, 20) };
    let report = verify_within(&sticks, None, &VerifyOptions::default(), u64::MAX).unwrap();
    assert_says(&report, "21  every legal case; by search (15 won, 6 lost)");
}

type Formula<G> = fn(&G, &u64) -> Option<Outcome>;

fn in_rust<G>(
    start: fn(&Case) -> (G, u64),
    formula: Formula<G>,
    best_move: Option<fn(&G, &u64) -> Option<u64>>,
) -> RustGame
where
    G: Game<Position = u64, Move = u64> + Clone + Eq + std::hash::Hash + Send + 'static,
{
    let definition = Definition {
        start,
        formula,
        best_move,
        any_move: |_, _, _| None,
        second_method: |_, _| None,
        symmetric: |_| Vec::new(),
        case_of: |_, _| None,
        describe: |_, take| format!("take {take}"),
        show: u64::to_string,
    };
    let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, BILLION)]]).unwrap();
    let about = About { name: "bash", words: &["first", "second"], ..About::default() };
    RustGame::new::<G, Memo<G>>(format, BILLION, about, definition)
}

fn agrees(game: &RustGame, n: i128) -> bool {
    Checker::new(game, None).agrees(&Case::of_ints([n])).unwrap()
}

#[test]
fn a_win_whose_move_was_not_listed_is_no_counterexample() {
    let start = |case: &Case| (Bash { m: 999 }, case.int(0) as u64);
    let right: Formula<Bash> = |_, n| Some(Outcome::from_win(n % 1000 != 0));
    assert!(
        [0, 1, 256, 257, 999]
            .iter()
            .all(|extra| agrees(&in_rust(start, right, None), 900_000_000 + extra))
    );
    let all_lost: Formula<Bash> = |_, n| Some(Outcome::from_win(n % 1000 != 0 && *n < 1 << 20));
    assert!(!agrees(&in_rust(start, all_lost, None), 900_000_000));

    // A formula that names its move has no such excuse.
    let all_won: Formula<Bash> = |_, n| Some(Outcome::from_win(n % 1000 != 0 || *n >= 1 << 20));
    assert!(agrees(&in_rust(start, all_won, None), 900_000_000));
    assert!(!agrees(
        &in_rust(start, all_won, Some(|_, n| Some(n % 1000).filter(|&it| it > 0))),
        900_000_000
    ));
    assert!(agrees(
        &in_rust(start, right, Some(|_, n| Some(n % 1000).filter(|&it| it > 0))),
        900_000_999
    ));
    let report =
        verified(&in_rust(start, right, Some(|_, n| (n % 1000 > 0).then_some(1)))).unwrap();
    assert_found(&report, Verdict::WrongAnswer, "2\n");
    assert_says(&report, "The formula's move (take 1)");
    assert_says(&report, "1. first:  take 2: 0");
}

#[test]
fn a_formula_that_panics_or_has_no_answer_is_at_fault() {
    let start = |case: &Case| (Bash { m: 3 }, case.int(0) as u64);
    let report = verified(&in_rust(
        start,
        |_, &n| (n < 100_000_000).then(|| Outcome::from_win(n % 4 != 0)),
        None,
    ))
    .unwrap();
    assert_found(&report, Verdict::RuntimeError, "100000000\n");
    assert_says(&report, "gives no answer");
    let panics: Formula<Bash> =
        |_, &n| if n == 9 { panic!("nine") } else { Some(Outcome::from_win(n % 4 != 0)) };
    let report = verified(&in_rust(start, panics, None)).unwrap();
    assert_found(&report, Verdict::RuntimeError, "9\n");
    assert_says(&report, "The formula panicked: nine");
    assert_eq!(report.counterexample.unwrap().oracle, Some(Evidence::Search));
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Faulty;

impl Game for Faulty {
    type Position = u64;
    type Move = u64;

    fn moves(&self, _: &u64) -> impl Iterator<Item = u64> {
        1..=1
    }

    fn play(&self, &pile: &u64, take: &u64) -> Option<Step<u64>> {
        assert!(pile != 7, "seven");
        pile.checked_sub(*take).map(Step::To)
    }
}

#[test]
fn a_panic_in_the_rules_is_not_the_formulas() {
    let game = in_rust(
        |case| (Faulty, case.int(0) as u64),
        |_, n| Some(Outcome::from_win(n % 2 == 1)),
        None,
    );
    let broken = Failure::Broken("the rules or their search panicked on the case 7: seven".into());
    assert_eq!(verified(&game).unwrap_err(), broken);
    assert_eq!(Checker::new(&game, None).agrees(&Case::of_ints([7])), Err(broken));
}
