//! When a failing run counts as a counterexample, and what it is shrunk to.

use std::sync::atomic::Ordering::Relaxed;

use boyi_cases::Tests;

use super::toy::{
    BILLION, Sticks, ToyProgram, assert_found, assert_says, failing, options, printing, wins,
};
use crate::{Failure, Reply, Verdict, hack};

fn many(most: usize) -> Sticks {
    Sticks { guess: Some(wins), ..Sticks::new(Tests::Eof { max: most }, BILLION) }
}

fn uncapped() -> Sticks {
    let sticks = many(5000);
    Sticks { statement: sticks.statement.clone().assuming_case_cap(true), ..sticks }
}

#[test]
fn a_failure_of_warm_reruns_alone_ends_them() {
    let program =
        ToyProgram::new(|piles, how| printing(piles, |n| wins(n) != (how.is_warm && n == 5)))
            .warm();
    assert_eq!(Sticks::guessing(wins).hack(&program, &options(50)).verdict, Verdict::Agree);
    assert!(!program.has_warm_reruns.load(Relaxed));
}

#[test]
fn shrinking_is_warm_and_its_result_is_run_fresh() {
    let program = ToyProgram::answering(|n| wins(n) != (n >= 3_000_000)).warm();
    assert_found(
        &Sticks::guessing(wins).hack(&program, &options(500)),
        Verdict::WrongAnswer,
        "3000000\n",
    );
    let log = program.log.lock().unwrap();
    let fresh: Vec<_> = log.iter().filter(|run| !run.1.is_warm).collect();
    assert!(fresh.len() < 40 && fresh.iter().any(|run| run.0 == [3_000_000]), "{fresh:?}");
    assert!(program.has_warm_reruns.load(Relaxed));
}

#[test]
fn a_smaller_input_that_fails_only_when_warm_is_not_reported() {
    let is_wrong = |n, is_warm| n >= if is_warm { 2_000_000 } else { 3_000_000 };
    let program =
        ToyProgram::new(move |piles, how| printing(piles, |n| wins(n) != is_wrong(n, how.is_warm)))
            .warm();
    let sticks = Sticks { hard: Some(BILLION), ..Sticks::guessing(wins) };
    assert_found(&sticks.hack(&program, &options(500)), Verdict::WrongAnswer, "3000000\n");
}

#[test]
fn a_time_out_counts_only_when_it_repeats() {
    for has_warm_reruns in [false, true] {
        let slow_on = move |is_slow: fn(i128, usize) -> bool| {
            let program = ToyProgram::new(move |piles, how| {
                if is_slow(piles[0], how.nth) {
                    failing(Verdict::TimeLimit)
                } else {
                    printing(piles, wins)
                }
            });
            program.has_warm_reruns.store(has_warm_reruns, Relaxed);
            (
                Sticks::guessing(wins).hack(&program, &options(40)),
                program.has_warm_reruns.into_inner(),
            )
        };
        let (once, is_still_warm) = slow_on(|_, nth| nth == 3);
        assert_eq!(
            (once.verdict, once.cases(), is_still_warm),
            (Verdict::Agree, 40, has_warm_reruns)
        );
        assert_says(&once, "exceeded the time limit once");
        assert_found(&slow_on(|n, _| n == 6).0, Verdict::TimeLimit, "6\n");
    }
}

#[test]
fn a_time_out_shrinks_to_its_case_in_few_full_runs() {
    for sticks in [many(5000), uncapped()] {
        let is_slow = |piles: &[i128]| piles.contains(&700);
        let program = ToyProgram::new(move |piles, _| {
            if is_slow(piles) { failing(Verdict::TimeLimit) } else { printing(piles, wins) }
        });
        assert_found(&sticks.hack(&program, &options(500)), Verdict::TimeLimit, "700\n");
        let log = program.log.lock().unwrap();
        assert!(log.iter().filter(|run| is_slow(&run.0) && !run.1.is_impatient).count() <= 5);
    }
}

#[test]
fn no_verdict_rests_on_a_cap_that_the_statement_does_not_give() {
    let failing_beyond = |most: usize, verdict| {
        ToyProgram::new(move |piles, _| match verdict {
            _ if piles.len() <= most => printing(piles, wins),
            Verdict::WrongAnswer => printing(&piles[..most], wins),
            _ => failing(verdict),
        })
    };
    let verdicts =
        [Verdict::WrongAnswer, Verdict::RuntimeError, Verdict::TimeLimit, Verdict::MemoryLimit];
    for verdict in verdicts {
        for most in [10, 64, 300] {
            let report = uncapped().hack(&failing_beyond(most, verdict), &options(60));
            assert_eq!(report.verdict, Verdict::Agree, "{report}");
            assert_says(
                &report,
                &format!("ended in {}, but the statement gives no cap", verdict.name()),
            );
        }
        assert_found(
            &uncapped().hack(&failing_beyond(3, verdict), &options(60)),
            verdict,
            &"0\n".repeat(4),
        );
        let capped = many(5000).hack(&failing_beyond(100, verdict), &options(60));
        assert_found(&capped, verdict, &"0\n".repeat(101));
        assert_says(&capped, "input, in part (202 bytes in all):");
        assert!(format!("{capped:#}").contains(&"    0\n".repeat(101)));
    }
}

#[test]
fn one_wrong_case_among_too_many_is_still_found() {
    let program = ToyProgram::answering(|n| wins(n) != (n == 300));
    assert_found(&uncapped().hack(&program, &options(200)), Verdict::WrongAnswer, "300\n");
}

#[test]
fn letter_case_counts_or_not_as_the_problem_says_and_else_is_an_error() {
    let shouting =
        ToyProgram::new(|piles, _| Reply::printed(printing(piles, wins).output.to_uppercase()));
    let hunt = |ignores_case| {
        let sticks = Sticks::new(Tests::Single, 9);
        hack(
            &sticks,
            &sticks.statement.clone().with_ignore_case(ignores_case),
            &shouting,
            &options(9),
        )
    };
    assert_eq!(hunt(Some(true)).unwrap().verdict, Verdict::Agree);
    assert_found(&hunt(Some(false)).unwrap(), Verdict::WrongAnswer, "0\n");
    assert_eq!(hunt(None).unwrap_err(), Failure::LetterCase("SECOND".into()));
}

#[test]
fn state_left_over_keeps_both_cases() {
    let program = ToyProgram::new(|piles, _| {
        let mut sum = 0;
        printing(&Vec::from_iter(piles.iter().map(|n| (sum += n, sum).1)), wins)
    });
    let report = many(100).hack(&program, &options(40));
    assert_found(&report, Verdict::WrongAnswer, "1\n0\n");
    assert_says(&report, "that of case 2. State may be left over");
}

#[test]
fn an_answer_that_varies_is_shown_twice() {
    let program = ToyProgram::new(|piles, how| {
        printing(piles, |n| if n >= 5 { how.nth % 2 == 0 } else { wins(n) })
    });
    let report = Sticks::guessing(wins).hack(&program, &options(40));
    assert_found(&report, Verdict::Unstable, "5\n");
    assert_says(&report, "and on another run:");
    let example = report.counterexample.unwrap();
    assert!(example.got_again.is_some_and(|again| again != example.got));
    assert_eq!(example.expected.as_deref(), Some("first\n"));
}

#[test]
fn a_crash_is_found_where_no_answer_is_known_and_compares_nothing() {
    let program = ToyProgram::new(|piles, _| {
        if piles[0] >= 1 << 25 { failing(Verdict::RuntimeError) } else { printing(piles, wins) }
    });
    let report = Sticks::new(Tests::Single, BILLION).hack(&program, &options(2000));
    assert_found(&report, Verdict::RuntimeError, "33554432\n");
    assert_eq!(report.counterexample.unwrap().expected, None);
    let report = Sticks::new(Tests::Single, 9)
        .hack(&ToyProgram::new(|_, _| failing(Verdict::RuntimeError)), &options(9));
    assert_eq!(
        (report.cases(), report.counterexample.unwrap().expected),
        (0, Some("second\n".into()))
    );
}

#[test]
fn a_byte_order_mark_is_shown() {
    let program = ToyProgram::new(|piles, _| {
        Reply::printed(format!("\u{feff}{}", printing(piles, wins).output))
    });
    let report = Sticks::new(Tests::Single, 9).hack(&program, &options(9));
    assert_says(&report, "\\u{feff}second\n  Only a byte-order mark differs");
}
