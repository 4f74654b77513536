//! Which evidence is enough to call a program wrong, or to write an answer to a test set.

use std::sync::Mutex;

use boyi_cases::{Case, Int, Tests};

use super::toy::{BILLION, Sticks, ToyProgram, assert_found, assert_says, options, printing, wins};
use crate::{
    Evidence, Failure, GuessStore, HackOptions, Halt, Note, Problem, Proof, Reply, Sample,
    Standing, Suite, Verdict, test_suite,
};

const LARGE: Int = 100_000_000;

fn flipped_if_large(n: Int) -> bool {
    wins(n) != (n >= LARGE)
}

/// The toy game with `guess`. It lists no moves, so the one-ply check cannot apply.
fn opaque(guess: fn(Int) -> bool) -> Sticks {
    Sticks { lists_moves_up_to: -1, ..Sticks::guessing(guess) }
}

#[test]
fn an_unproved_guess_only_disputes_whichever_is_right() {
    let (right, wrong) = (wins as fn(Int) -> bool, flipped_if_large as fn(Int) -> bool);
    for (guess, program) in [(right, wrong), (wrong, right)] {
        let report = opaque(guess).hack(&ToyProgram::answering(program), &options(100));
        assert_found(&report, Verdict::Disputed, "100000000\n");
        assert_says(&report, "Either the program or the guess is wrong.");
    }
}

#[test]
fn a_proof_makes_it_a_wrong_answer_and_a_refutation_ends_it() {
    let hunt = |proof| {
        Sticks { proof, ..opaque(wins) }
            .hack(&ToyProgram::answering(flipped_if_large), &options(100))
    };
    let proved = hunt(Proof::Proved);
    assert_found(&proved, Verdict::WrongAnswer, "100000000\n");
    assert_eq!(proved.counterexample.unwrap().oracle, Some(Evidence::Proof));
    let refuted = hunt(Proof::Refuted(Case::of_ints([7]), "first".into()));
    assert_eq!(refuted.verdict, Verdict::Agree);
    assert_says(&refuted, "the prover refutes it on 7");
}

#[test]
fn an_output_that_is_no_answer_is_wrong_whatever_the_guess() {
    let program = ToyProgram::new(|piles, _| {
        if piles[0] < LARGE { printing(piles, wins) } else { Reply::printed("overflow".into()) }
    });
    let report = opaque(wins).hack(&program, &options(100));
    assert_found(&report, Verdict::WrongAnswer, "100000000\n");
    assert_eq!(report.counterexample.unwrap().expected, None);
}

#[test]
fn a_program_that_contradicts_itself_is_wrong_with_no_guess() {
    for tests in [Tests::Single, Tests::Count { max: 100 }] {
        let program = ToyProgram::answering(|n| wins(n) && n < LARGE);
        let report = Sticks::new(tests, BILLION).hack(&program, &options(2000));
        assert_says(&report, "These answers cannot all be right.");
        let example = report.counterexample.as_ref().unwrap();
        assert_eq!((report.verdict, &example.expected), (Verdict::WrongAnswer, &None));
        // One move is enough to show that a case is not lost.
        assert_eq!(example.cases.len() + example.other_runs.len(), 2, "{report}");
        assert_eq!(example.cases[0].int(0), LARGE + 1, "{report}");
    }
}

#[test]
fn a_right_program_is_compared_with_itself_far_beyond_search() {
    let report =
        Sticks::new(Tests::Single, BILLION).hack(&ToyProgram::answering(wins), &options(2000));
    assert!(report.verdict == Verdict::Agree && report.reach[0].reached > LARGE, "{report}");
    assert_says(&report, "by one-ply consistency");
}

fn suite(sticks: &Sticks, options: &HackOptions) -> (Suite, usize) {
    let suite = test_suite(sticks, &sticks.statement, &[], options).unwrap();
    let is_wrong = |test: &&crate::Test| {
        let cases = sticks.statement.format().parse(&test.input).unwrap();
        printing(&Vec::from_iter(cases.iter().map(|case| case.int(0))), wins).output != test.output
    };
    let wrong = suite.tests.iter().filter(is_wrong).count();
    (suite, wrong)
}

fn has_limit_tests(suite: &Suite) -> bool {
    suite.tests.iter().any(|test| test.kind == "limit")
}

#[test]
fn a_test_set_takes_an_unproved_guess_only_on_trust() {
    let (careful, wrong) = suite(&opaque(flipped_if_large), &options(9));
    assert!(wrong == 0 && !has_limit_tests(&careful));
    assert!(careful.notes.contains(&Note::UnprovedTestsLeftOut { kinds: vec!["random", "limit"] }));
    assert!(has_limit_tests(
        &suite(&opaque(wins), &HackOptions { trusts_guess: true, ..options(9) }).0
    ));
    assert!(has_limit_tests(
        &suite(&Sticks { proof: Proof::Proved, ..opaque(wins) }, &options(9)).0
    ));
}

#[test]
fn a_test_set_leaves_out_the_cases_on_which_reference_and_guess_differ() {
    let against = |guess, reference| {
        let sticks = Sticks {
            statement: Sticks::new(Tests::Count { max: 50 }, BILLION).statement,
            ..opaque(guess)
        };
        let reference = ToyProgram::answering(reference);
        let (suite, wrong) =
            suite(&sticks, &HackOptions { reference: Some(&reference), ..options(9) });
        let has_left_out =
            suite.notes.iter().any(|it| matches!(it, Note::DisputedCasesLeftOut { .. }));
        (wrong, has_left_out, has_limit_tests(&suite))
    };
    assert_eq!(against(wins, wins), (0, false, true));
    assert_eq!(against(wins, flipped_if_large), (0, true, true));
    assert_eq!(against(flipped_if_large, wins), (0, true, true));
}

/// A store that always finds the same guess, and remembers in memory how far it can be trusted.
struct Store {
    found: Sticks,
    kept: Mutex<Option<Standing>>,
    searches: Mutex<usize>,
}

impl GuessStore for Store {
    fn recall(&self) -> Option<(&dyn Problem, Standing)> {
        Some((&self.found, self.kept.lock().unwrap().clone()?))
    }

    fn keep(&self, standing: &Standing) {
        *self.kept.lock().unwrap() = Some(standing.clone());
    }

    fn find(&self, _: &Halt) -> Option<(&dyn Problem, bool)> {
        *self.searches.lock().unwrap() += 1;
        Some((&self.found, true))
    }
}

#[test]
fn a_guess_is_looked_for_once_and_only_after_the_small_cases() {
    let store = Store { found: opaque(wins), kept: Mutex::default(), searches: Mutex::default() };
    let hunt = |answers| {
        let sticks = Sticks { guess: None, ..opaque(wins) };
        let options = HackOptions { guesses: Some(&store), max_inputs: None, ..options(0) };
        (sticks.hack(&ToyProgram::answering(answers), &options), *store.searches.lock().unwrap())
    };
    assert_eq!(hunt(|n| wins(n) && n != 3).1, 0);
    for _ in 0..2 {
        let (report, searches) = hunt(flipped_if_large);
        assert_found(&report, Verdict::WrongAnswer, "100000000\n");
        assert_eq!(searches, 1);
    }
}

#[test]
fn a_guess_leads_a_hunt_and_a_test_set_to_large_losses() {
    let sticks = Sticks { proof: Proof::Proved, ..opaque(wins) };
    let report = sticks.hack(&ToyProgram::answering(wins), &options(400));
    let rare = report.coverage.iter().find(|part| part.what.contains("rarest")).unwrap();
    assert!(rare.losses > 0 && rare.losses == rare.cases, "{report}");
    let suite = test_suite(&sticks, &sticks.statement, &[], &options(100)).unwrap();
    let rare = suite.tests.iter().find(|test| test.kind == "rare").unwrap();
    assert!(rare.input.len() > 4 && rare.output == "second\n", "{rare:?}");
}

#[test]
fn a_sample_beyond_search_refutes_a_guess_or_the_rules_of_a_proved_one() {
    let tests_with = |proof| {
        let sticks = Sticks { proof, ..opaque(wins) };
        let sample = Sample::new(&sticks.statement, "the sample", "400000000", "first").unwrap();
        let options = HackOptions { samples: vec![sample], trusts_guess: true, ..options(100) };
        test_suite(&sticks, &sticks.statement, &[], &options)
    };
    assert!(matches!(tests_with(Proof::Proved), Err(Failure::WrongRules { .. })));
    let suite = tests_with(Proof::Unknown).unwrap();
    assert!(suite.tests.iter().all(|test| test.oracle != Evidence::Guess));
    assert!(suite.notes[0].to_string().contains("the sample refutes it"), "{:?}", suite.notes);
}
