//! What is trusted beyond search, and when it stops being trusted.

use boyi_cases::Tests;

use super::toy::{
    BILLION, Sticks, ToyProgram, assert_found, assert_says, failing, options, printing, wins,
};
use crate::{Evidence, Failure, HackOptions, Reply, Report, Verdict, hack, test_suite};

fn against(reference: &ToyProgram, program: &ToyProgram) -> Result<Report, Failure> {
    let sticks = Sticks::new(Tests::Single, BILLION);
    hack(
        &sticks,
        &sticks.statement,
        program,
        &HackOptions { reference: Some(reference), ..options(300) },
    )
}

fn wrong_if_large() -> ToyProgram {
    ToyProgram::answering(|n| wins(n) != (n >= 100_000_000))
}

#[test]
fn a_reference_judges_what_search_cannot() {
    let report = against(&ToyProgram::answering(wins), &wrong_if_large()).unwrap();
    assert_found(&report, Verdict::WrongAnswer, "100000000\n");
    assert_says(&report, "expected, by the reference program:\n    second\n");
}

#[test]
fn an_input_on_which_the_reference_fails_goes_unjudged() {
    let faults = [
        (failing(Verdict::RuntimeError), "first ended in runtime-error on: "),
        (failing(Verdict::TimeLimit), "first ended in time-limit on: "),
        (Reply::printed("\n".into()), "first printed nothing on: "),
        (Reply::printed("-1\n".into()), "first printed `-1`, which is not the shape of an answer"),
    ];
    // The reference fails above `most`. With 500, it fails on cases that search still reaches.
    for most in [50_000_000, 500] {
        for (fault, words) in faults.clone() {
            let reference = ToyProgram::new(move |piles, _| {
                if piles[0] > most { fault.clone() } else { printing(piles, wins) }
            });
            let report = against(&reference, &ToyProgram::answering(wins)).unwrap();
            assert!(report.verdict == Verdict::Agree && report.unjudged() > 0, "{report}");
            assert_says(
                &report,
                &format!("failed on {} inputs, which went unjudged", report.unjudged()),
            );
            assert_says(&report, words);
        }
    }
}

#[test]
fn a_wrong_reference_is_refused() {
    let refusal =
        |reference| against(&reference, &ToyProgram::answering(wins)).unwrap_err().to_string();
    assert!(refusal(ToyProgram::answering(|n| wins(n) || n == 40)).contains("is not fit"));
    assert!(
        refusal(ToyProgram::new(|_, _| failing(Verdict::RuntimeError))).contains("runtime-error")
    );
    // This reference passes vetting. Search refutes it only once a difference from the program has
    // been shrunk.
    assert!(
        refusal(ToyProgram::answering(|n| wins(n) != (n >= 300_000)))
            .contains("disagrees with search")
    );
}

#[test]
fn an_answer_of_a_warm_reference_is_never_shown() {
    let reference = ToyProgram::new(|piles, how| {
        printing(piles, |n| wins(n) != (how.is_warm && n >= 100_000_000))
    });
    assert_eq!(
        against(&reference.warm(), &ToyProgram::answering(wins)).unwrap().verdict,
        Verdict::Agree
    );
}

#[test]
fn a_guess_that_one_ply_refutes_is_not_used() {
    let sticks = Sticks::guessing(|n| wins(n) || n > 100_000_000);
    let report = sticks.hack(&ToyProgram::answering(wins), &options(100));
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
    assert_says(&report, "was not used: one-ply consistency refutes it on 100000004");
    let suite = test_suite(&sticks, &sticks.statement, &[], &options(100)).unwrap();
    assert!(suite.tests.iter().all(|test| test.oracle == Evidence::Search));
}

#[test]
fn a_guess_that_passed_is_dropped_once_it_is_found_out() {
    let with_hard = |guess, lists_moves: bool| Sticks {
        lists_moves_up_to: if lists_moves { BILLION } else { -1 },
        ..Sticks::guessing(guess)
    };
    // The guess passes vetting, but its difference from the program shrinks to an input that search
    // reaches.
    let sticks = with_hard(|n| wins(n) != (n >= 300_000), false);
    let report = sticks.hack(&ToyProgram::answering(wins), &options(100));
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
    assert_says(&report, "was not used: search refutes it on 300000");
    let right = ToyProgram::answering(wins);
    let trusting = HackOptions { trusts_guess: true, ..options(100) };
    let suite = test_suite(&sticks, &sticks.statement, &[("right", &right)], &trusting).unwrap();
    assert!(
        suite.survivors == ["right"]
            && suite.tests.iter().all(|test| test.oracle == Evidence::Search)
    );

    // This guess is wrong on one saved input beyond search, where the one-ply check refutes it.
    let sticks = with_hard(|n| wins(n) != (n == 123_456_789), true);
    let saved = vec![sticks.statement.format().parse("123456789").unwrap()];
    let report = sticks.hack(&ToyProgram::answering(wins), &HackOptions { saved, ..options(20) });
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
}
