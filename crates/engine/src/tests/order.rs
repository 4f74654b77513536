//! Which inputs a hunt runs, and what it then claims.

use std::time::Duration;

use boyi_cases::{Case, Dice, Tests};

use super::toy::{
    BILLION, Sticks, ToyProgram, assert_found, assert_says, failing, options, printing, wins,
};
use crate::source::{Draft, Source};
use crate::{Evidence, HackOptions, Reply, Verdict};

#[test]
fn the_seed_alone_fixes_the_order() {
    let inputs = |program: ToyProgram, seed| {
        Sticks::guessing(wins).hack(&program, &HackOptions { seed, ..options(150) });
        program.inputs()
    };
    let slow = ToyProgram::new(|piles, _| {
        std::thread::sleep(Duration::from_millis(1));
        printing(piles, wins)
    });
    let first = inputs(ToyProgram::answering(wins), 1);
    assert_eq!(first.len(), 150);
    assert_eq!(first, inputs(slow.warm(), 1));
    assert_ne!(first, inputs(ToyProgram::answering(wins), 2));
}

#[test]
fn the_report_does_not_depend_on_the_threads() {
    // Many lanes find the second program's fault at once, and each finding may shrink to a
    // different input. So the report depends on which finding is taken.
    let faults: [fn(i128) -> bool; 3] =
        [|n| wins(n) != (n % 97 == 61), |n| wins(n) != (n > 5000 && n % 7 == 3), wins];
    for (answers, tests) in
        faults.into_iter().zip([Tests::Single, Tests::Count { max: 50 }, Tests::Single])
    {
        let report = |jobs| {
            let sticks = Sticks { guess: Some(wins), ..Sticks::new(tests.clone(), BILLION) };
            sticks
                .hack(&ToyProgram::answering(answers), &HackOptions { jobs, ..options(1500) })
                .to_string()
        };
        assert_eq!([report(2), report(8)], [report(1), report(1)]);
    }
}

#[test]
fn reach_is_given_for_an_outcome_that_only_small_cases_had() {
    let sticks = Sticks { valid: |n| n < 100 || wins(n), ..Sticks::guessing(wins) };
    let report = sticks.hack(&ToyProgram::answering(wins), &options(600));
    assert_says(&report, "Among them, lost cases reached only n = 96 of 1,000,000,000.");
    assert!(!report.to_string().contains("won cases"), "{report}");
}

#[test]
fn a_lane_of_the_subject_hears_each_reply_and_names_the_cause() {
    /// Draws the double of the last case for as long as the program answers.
    struct Doubling(i128);
    impl Source for Doubling {
        fn draw(&mut self, _: &mut Dice) -> Draft {
            Draft::Case(Case::of_ints([self.0]))
        }
        fn listens(&self) -> bool {
            true
        }
        fn hear_reply(&mut self, input: &[Case], reply: &Reply) {
            self.0 = if reply.fault.is_none() { 2 * input[0].int(0) } else { self.0 };
        }
        fn cause(&self, _: &[Case], _: Verdict) -> Option<String> {
            Some("It was doubled too often.".to_owned())
        }
    }
    let program = ToyProgram {
        source: Some(|| Box::new(Doubling(7777))),
        ..ToyProgram::new(|piles, _| {
            if piles == [7777 << 10] {
                failing(Verdict::RuntimeError)
            } else {
                printing(piles, wins)
            }
        })
    };
    let report = Sticks::guessing(wins).hack(&program, &HackOptions { jobs: 4, ..options(900) });
    assert_found(&report, Verdict::RuntimeError, "7963648\n");
    assert_says(&report, "It was doubled too often.");
}

#[test]
fn a_large_limit_makes_small_cases_no_rarer() {
    let small = |most| {
        let program = ToyProgram::answering(wins);
        Sticks::new(Tests::Single, most).hack(&program, &options(600));
        program.inputs().iter().filter(|input| input[0] <= 1000).count()
    };
    let counts = [BILLION, BILLION * BILLION].map(small);
    assert!(counts.iter().all(|&count| count >= 480), "{counts:?}");
}

#[test]
fn a_report_says_how_far_the_compared_and_the_other_inputs_reached() {
    let sticks = Sticks { lists_moves_up_to: -1, ..Sticks::new(Tests::Single, BILLION) };
    let report = sticks.hack(&ToyProgram::answering(wins), &options(2000));
    assert!(report.reach[0].reached < BILLION / 100 && report.unjudged() > 0, "{report}");
    assert_says(&report, " of 1,000,000,000.\n  Unjudged inputs reached the limit of n.");
    assert_says(&report, "the smallest inputs, complete to ");
    assert!(report.coverage.iter().all(|part| !part.exhaustive));
}

#[test]
fn every_legal_case_is_claimed_only_once_all_were_run() {
    let claims = |inputs| {
        let (sticks, program) = (Sticks::new(Tests::Single, 30), ToyProgram::answering(wins));
        let report = sticks.hack(&program, &options(inputs));
        let has_all = (0..=30).all(|n| program.inputs().contains(&vec![n]));
        assert!(has_all || !report.coverage[0].exhaustive, "{report}");
        (report.coverage[0].exhaustive, report.coverage[0].wins + report.coverage[0].losses)
    };
    assert_eq!([claims(8), claims(200)], [(false, 8), (true, 31)]);
}

#[test]
fn a_run_out_of_time_still_runs_one_input() {
    let no_time = HackOptions { time: Duration::ZERO, ..options(100) };
    let report = Sticks::new(Tests::Single, 30).hack(&ToyProgram::answering(wins), &no_time);
    assert_eq!((report.verdict, report.cases()), (Verdict::Agree, 1));
    assert_says(&report, "These are few cases");
}

#[test]
fn the_hard_cases_of_an_outside_problem_are_used() {
    let program = || ToyProgram::answering(|n| wins(n) != (n == 123_456_789));
    let sticks = Sticks { hard: Some(123_456_789), ..Sticks::guessing(wins) };
    let report = sticks.hack(&program(), &options(100));
    assert_found(&report, Verdict::WrongAnswer, "123456789\n");
    assert_eq!(Sticks::guessing(wins).hack(&program(), &options(100)).verdict, Verdict::Agree);
}

#[test]
fn no_invalid_case_is_run_even_while_shrinking() {
    let sticks = Sticks { valid: |n| n % 3 == 1, hard: Some(99), ..Sticks::guessing(wins) };
    let program = ToyProgram::answering(|n| wins(n) != (n > 5000));
    let report = sticks.hack(&program, &options(500));
    assert_eq!(report.counterexample.unwrap().oracle, Some(Evidence::Search));
    assert!(program.inputs().iter().all(|input| input[0] % 3 == 1));
}

#[test]
fn saved_inputs_come_first() {
    let (sticks, program) = (Sticks::new(Tests::Single, BILLION), ToyProgram::answering(wins));
    let saved = vec![sticks.statement.format().parse("777").unwrap()];
    let report = sticks.hack(&program, &HackOptions { saved, ..options(3) });
    assert_eq!(program.inputs(), [[777], [0], [1]]);
    assert_says(&report, "1  saved cases; by search (1 won, 0 lost)");
}
