//! A game whose formula is spoiled in one way at a time. Each way needs another part of the check.

use boyi_harness::cases::Case;
use boyi_harness::input::{Input, int};
use boyi_harness::{Counterexample, Differential, Evidence, Periodic, Verdict};
use boyi_rules::bash::Bash;

use crate::seeded;

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    None,
    /// Wrong on one case that is searched.
    OneCase,
    /// Wrong, in answer and move alike, from a million on.
    Large,
    /// The same, but only beyond the judge's limits.
    Beyond,
    /// Wrong for one `m` that only the proof of the period reaches.
    OneParameter,
    LosingMove,
    LosingMoveIfLarge,
    IllegalMove,
    NoMove,
    Panic,
    /// Calls every large pile lost, so that no winning move gives it away.
    AllLost,
    AllWon,
}

/// The stones above the last losing pile.
fn excess(fault: Fault, n: u64, m: u64) -> u64 {
    let wrapped = |modulus: u128| (u128::from(n) % modulus % (u128::from(m) + 1)) as u64;
    match fault {
        Fault::OneCase if (n, m) == (37, 5) => 0,
        Fault::Large => wrapped(1 << 20),
        Fault::Beyond => wrapped(1 << 40),
        Fault::OneParameter if (n, m) == (700, 345) => 0,
        Fault::AllLost if n > 1 << 20 => 0,
        Fault::AllWon if n > 1 << 20 => wrapped(1 << 64).max(1),
        Fault::Panic if n > 20 && n % 7 == m => panic!("spoiled on purpose"),
        _ => wrapped(1 << 64),
    }
}

fn best_move(fault: Fault, n: u64, m: u64) -> Option<u64> {
    let take = Some(excess(fault, n, m)).filter(|&take| take > 0)?;
    match fault {
        Fault::LosingMove => Some(1),
        Fault::LosingMoveIfLarge if n > 1 << 20 => Some(1),
        // It reaches a losing pile, but takes too many.
        Fault::IllegalMove => Some(n),
        Fault::NoMove => None,
        _ => Some(take),
    }
}

/// Take 1 to `m` from a pile.
pub(crate) fn spoiled(fault: Fault) -> Differential<Bash> {
    let input = |limit| (int("n", 0..=limit), int("m", 1..=limit));
    Differential::new(
        "spoiled",
        input(1_000_000_000),
        |(n, m)| (Bash { m }, n),
        move |game, &n| excess(fault, n, game.m) > 0,
    )
    .words(&["first", "second"])
    .boxes(
        &[&[("m", 1, 6), ("n", 0, 99)], &[("m", 7, 50), ("n", 0, 9)]],
        &[&[("m", 1, 20), ("n", 0, 200)]],
    )
    .also_holds_on(input(u64::MAX).into_format())
    .periodic(Periodic::new((340, 350), |m| (1..=m).collect(), |m| Some(3 * (m + 1))))
    .best_move(move |game, &n| best_move(fault, n, game.m))
    .hard_case(|dice, limit, _| Case::of_ints([0, 1].map(|lo| dice.any_magnitude(lo, limit))))
    .describe(|_, take| format!("take {take}"))
}

#[track_caller]
fn caught(fault: Fault, verdict: Verdict) -> Counterexample {
    let report = spoiled(fault).verify(&seeded(1)).unwrap();
    assert_eq!(report.verdict, verdict, "{report}");
    report.counterexample.unwrap()
}

#[track_caller]
pub(crate) fn assert_says(found: &Counterexample, words: &str) {
    assert!(found.to_string().contains(words), "{found}");
}

#[test]
fn the_sound_formula_agrees() {
    let report = spoiled(Fault::None).verify(&seeded(1)).unwrap();
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
}

#[test]
fn one_wrong_case_is_found_by_search() {
    let found = caught(Fault::OneCase, Verdict::WrongAnswer);
    assert_eq!((&*found.input, found.oracle), ("37 5\n", Some(Evidence::Search)));
    assert_eq!((found.expected.as_deref(), &*found.got), (Some("first\n"), "second\n"));
}

#[test]
fn a_fault_at_large_scale_is_found_by_one_ply() {
    let faults = [Fault::Large, Fault::AllLost, Fault::AllWon];
    for found in faults.map(|fault| caught(fault, Verdict::WrongAnswer)) {
        assert_eq!(found.oracle, Some(Evidence::OnePly));
        assert!(((1 << 20)..=1_000_000_000).contains(&found.cases[0].int(0)), "{found}");
        assert_says(&found, "contradicts itself");
    }
}

#[test]
fn a_fault_beyond_the_judges_limits_is_found_and_named_so() {
    let found = caught(Fault::Beyond, Verdict::WrongAnswer);
    assert!(found.cases[0].int(0) >= 1 << 40, "{found}");
    assert_says(&found, "beyond the judge's limits");
}

#[test]
fn one_wrong_case_beyond_search_is_found_by_the_period() {
    let found = caught(Fault::OneParameter, Verdict::WrongAnswer);
    assert_eq!((&*found.input, found.oracle), ("700 345\n", Some(Evidence::Period)));
}

#[test]
fn a_right_answer_with_a_wrong_move_is_caught() {
    let found = caught(Fault::LosingMove, Verdict::WrongAnswer);
    assert_eq!(found.input, "2 2\n");
    assert_says(&found, "The formula's move (take 1)");
    assert_says(&caught(Fault::IllegalMove, Verdict::WrongAnswer), "The formula's move (take 3)");
    assert_says(&caught(Fault::NoMove, Verdict::WrongAnswer), "gives no move");
    assert!(caught(Fault::LosingMoveIfLarge, Verdict::WrongAnswer).cases[0].int(0) > 1 << 20);
}

#[test]
fn a_panic_is_a_runtime_error_with_its_input() {
    let found = caught(Fault::Panic, Verdict::RuntimeError);
    assert_eq!(found.input, "22 1\n");
    assert_says(&found, "spoiled on purpose");
}
