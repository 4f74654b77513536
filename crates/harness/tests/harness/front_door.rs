//! The builder as another crate calls it, with no boxes.

use boyi_harness::cases::Case;
use boyi_harness::input::{int, list};
use boyi_harness::rules::{Game, Scored, Step};
use boyi_harness::{Claim, Counterexample, Differential, Evidence, Failure, Verdict};
use boyi_rules::bash::Bash;

use crate::seeded;
use crate::spoiled::assert_says;

/// Take 1 to `m` from a pile of up to a billion.
fn bash<C: Claim<boyi_harness::rules::Outcome>>(
    m: u64,
    formula: impl Fn(u64) -> C + Send + Sync + 'static,
) -> Differential<Bash> {
    let pile = int("n", 0..=1_000_000_000);
    Differential::new("bash", pile, move |n| (Bash { m }, n), move |_, &n| formula(n))
}

fn agrees(check: &Differential<Bash>, n: i128) -> bool {
    let case = Case::of_ints([n]);
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check.assert_agrees_on(&case))).is_ok()
}

#[track_caller]
fn found(report: Result<boyi_harness::Report, Failure>, verdict: Verdict) -> Counterexample {
    let report = report.unwrap();
    assert_eq!(report.verdict, verdict, "{report}");
    report.counterexample.unwrap()
}

#[test]
#[should_panic(expected = "input:\n    52\n  expected, by search:\n    Loss\n  got:\n    Win\n")]
fn a_wrong_formula_panics_with_the_smallest_case() {
    bash(3, |n| n % 4 != 0 || n > 50).assert_agrees();
}

#[test]
#[should_panic(expected = "the formula and search disagree on")]
fn a_table_is_refused_where_the_formula_differs() {
    bash(3, |n| n % 4 != 0 || n == 8).table(&[("n", 0, 9)]);
}

#[test]
fn a_win_whose_move_was_not_tried_is_no_counterexample() {
    let right = || bash(999, |n| n % 1000 != 0);
    assert!([0, 1, 256, 257, 999].iter().all(|extra| agrees(&right(), 900_000_000 + extra)));
    assert!(!agrees(&bash(999, |n| n % 1000 != 0 && n < 1 << 20), 900_000_000));

    // A formula that names its move has no such excuse.
    let all_won = || bash(999, |n| n % 1000 != 0 || n >= 1 << 20);
    let best = |_: &Bash, n: &u64| Some(n % 1000).filter(|&take| take > 0);
    assert!(agrees(&all_won(), 900_000_000));
    assert!(!agrees(&all_won().best_move(best), 900_000_000));
    assert!(agrees(&right().best_move(best), 900_000_999));

    let takes_one = right().best_move(|_, n| (n % 1000 > 0).then_some(1));
    let example = found(takes_one.verify(&seeded(1)), Verdict::WrongAnswer);
    assert_eq!(example.input, "2\n");
    assert_says(&example, "The formula's move (play 1)");
}

#[test]
fn a_claimed_loss_is_not_counted_where_no_move_has_an_answer() {
    // Only multiples of 4 are legal, and the formula knows no other pile.
    let fours = int("n", 0..=250_000_000);
    let lost = |_: &Bash, &n: &u64| (n % 4 == 0).then_some(false);
    let check = Differential::new("bash", fours, |n: u64| (Bash { m: 3 }, 4 * n), lost);
    let report = check.verify(&seeded(1)).unwrap();
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
    let by_one_ply = report.coverage.iter().filter(|part| part.evidence == Some(Evidence::OnePly));
    // The empty pile has no move, and so is the only one that one ply can judge.
    assert!(by_one_ply.map(|part| part.cases).sum::<u64>() <= 1, "{report}");
}

#[test]
fn a_formula_that_panics_or_has_no_answer_is_at_fault() {
    let partial = bash(3, |n| (n < 100_000_000).then_some(n % 4 != 0));
    let example = found(partial.verify(&seeded(1)), Verdict::RuntimeError);
    assert_eq!(example.input, "100000000\n");
    assert_says(&example, "gives no answer");

    let panics = bash(3, |n| if n == 9 { panic!("nine") } else { n % 4 != 0 });
    let example = found(panics.verify(&seeded(1)), Verdict::RuntimeError);
    assert_eq!((&*example.input, example.oracle), ("9\n", Some(Evidence::Search)));
    assert_says(&example, "The formula panicked: nine");
}

/// Take any one card, and score it. The rules panic on a card of the given value.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Cards(i64);

impl Game for Cards {
    type Position = Vec<i64>;
    type Move = usize;

    fn moves(&self, cards: &Vec<i64>) -> impl Iterator<Item = usize> {
        0..cards.len()
    }

    fn play(&self, cards: &Vec<i64>, &index: &usize) -> Option<Step<Vec<i64>>> {
        assert!(cards[index] != self.0, "that card");
        Some(Step::To([&cards[..index], &cards[index + 1..]].concat()))
    }
}

impl Scored for Cards {
    fn points(&self, cards: &Vec<i64>, &index: &usize) -> i128 {
        cards[index].into()
    }
}

fn cards(rules: Cards, lead: fn(Vec<i64>) -> i64) -> Differential<Cards> {
    let input = list("a", 1..=40, -1000..=1_000_000_000);
    Differential::scored("cards", input, move |a| (rules.clone(), a), move |_, a| lead(a.clone()))
}

fn greedy(mut cards: Vec<i64>) -> i64 {
    cards.sort_unstable();
    cards.iter().fold(0, |lead, card| card - lead)
}

#[test]
fn a_lead_is_checked_by_search_and_beyond_it() {
    let right = cards(Cards(i64::MAX), greedy);
    right.best_move(|_, a| (0..a.len()).max_by_key(|&index| a[index])).assert_agrees();

    let never_behind = cards(Cards(i64::MAX), |a| greedy(a).abs());
    let example = found(never_behind.verify(&seeded(1)), Verdict::WrongAnswer);
    assert_eq!((&*example.input, example.expected.as_deref()), ("1\n-1\n", Some("-1\n")));
    assert_says(&example, "come to -1");

    let wrong_if_long = cards(Cards(i64::MAX), |a| i64::from(a.len() > 35) + greedy(a));
    let example = found(wrong_if_long.verify(&seeded(1)), Verdict::WrongAnswer);
    assert_eq!(example.cases[0].int(0), 36);
}

#[test]
fn a_panic_in_the_rules_is_not_the_formulas() {
    let failure = cards(Cards(0), greedy).verify(&seeded(1)).unwrap_err().to_string();
    assert!(failure.starts_with("the rules or their search panicked on the case"), "{failure}");
    assert!(failure.ends_with("that card"), "{failure}");
}

#[test]
#[should_panic(expected = "a method for outcomes cannot find a lead")]
fn a_game_for_points_takes_no_second_method() {
    _ = cards(Cards(0), greedy).second_method(|_, _| boyi_harness::rules::Outcome::Win);
}
