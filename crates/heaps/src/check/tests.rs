use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::rule::RuleKind;
use crate::sequence::HeapSolver;

/// The parts of the solver that a case runs through.
fn features(FuzzedRule { rule, heaps, most_listed }: FuzzedRule) -> Vec<&'static str> {
    let Sequence { table, solver, .. } =
        solve(&rule, heaps, Options { most_listed, ..Options::new() });
    let largest = (0..heaps).map(|heap| table.at(heap)).max().unwrap_or(0);
    let proved = crate::period(&rule, &Options::new().memory(heaps as u64 / 2)).is_ok();
    let features = match solver {
        HeapSolver::Subtraction(_) => {
            vec![("window proof", proved), ("wide window", largest > 255)]
        }
        HeapSolver::Splitting(solver) => {
            let space = solver.space();
            let rare_parts = !space.rare_parts(heaps, true)[0].is_empty();
            vec![
                ("Guy-Smith proof", proved),
                ("no mask, vector search", space.alternates().is_none() && heaps > 1000),
                ("steady mask", space.alternates() == Some(false) && rare_parts),
                ("alternating mask", space.alternates() == Some(true) && rare_parts),
                ("unequal parts", rule.0 == RuleKind::Grundy && rare_parts),
                ("two words, rare parts", (64..128).contains(&largest) && rare_parts),
                ("four words, rare parts", largest >= 128 && rare_parts),
                ("one register", (256..512).contains(&largest)),
                ("two registers", (512..1024).contains(&largest)),
            ]
        }
    };
    features.into_iter().filter_map(|(name, present)| present.then_some(name)).collect()
}

/// Runs `test` on the same bytes each time.
fn for_random_bytes(cases: u32, test: impl Fn(&[u8])) {
    let rng_seed = RngSeed::Fixed(1);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let bytes = prop::collection::vec(any::<u8>(), 0..300);
    let outcome = TestRunner::new(config).run(&bytes, |bytes| {
        test(&bytes);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn random_rules_agree() {
    for_random_bytes(150, |bytes| drop(fast_against_plain(bytes)));
}

#[test]
fn random_rules_reach_every_part_of_the_solver() {
    let seen = RefCell::new(BTreeSet::new());
    for_random_bytes(1500, |bytes| {
        seen.borrow_mut().extend(features(FuzzedRule::from_bytes(bytes)))
    });
    let seen = seen.into_inner();
    assert_eq!(seen.len(), 11, "reached only {seen:?}");
}

#[test]
fn every_code_of_three_digits_agrees() {
    for leading in [0, 4] {
        for code in 0..0o1000 {
            check_rule(&format!("{leading}.{code:03o}").parse().unwrap(), 400, code % 16);
        }
    }
}

#[test]
fn every_set_of_amounts_up_to_ten_agrees() {
    for members in 1..1 << 10 {
        let amounts = (1..=10).filter(|amount| members >> (amount - 1) & 1 == 1);
        check_rule(&Rule::subtraction(amounts).unwrap(), 300, 0);
    }
}

#[test]
fn rules_with_large_values_and_late_rare_heaps_agree() {
    for (rule, heaps) in [("0.6", 8_000), ("grundy", 8_000), ("0.06", 6_000), ("0.64", 6_000)] {
        check_rule(&rule.parse().unwrap(), heaps, 100);
    }
}

/// Grundy's game uses the second thread only at sizes too large for the plain solver. So this
/// compares the fast solver with itself, with and without the thread.
#[test]
fn a_second_thread_changes_no_value() {
    for rule in ["0.6", "grundy", "0.14"] {
        let values = |help, instructions| {
            let options = Options { help, instructions, ..Options::new() };
            let table = solve(&rule.parse().unwrap(), 60_000, options).table;
            (0..table.len()).map(|heap| table.at(heap)).collect::<Vec<_>>()
        };
        let alone = values(Help::None, Instructions::widest());
        for help in [Help::IfReady, Help::Awaited] {
            assert!(alone == values(help, Instructions::PORTABLE), "{rule}, {help:?}");
        }
    }
}

/// Grundy's game bars a split of `2 * h` into `h + h`. A batch of totals that starts at `2 * h`
/// must still use the rare heap `h` for its later totals, where `h` is a legal part.
#[test]
fn grundys_game_meets_its_definition_in_batches() {
    let options = Options { instructions: Instructions::PORTABLE, ..Options::new() };
    let table = solve(&"grundy".parse().unwrap(), 60_000, options).table;
    let values: Vec<_> = (0..table.len()).map(|heap| table.at(heap) as usize).collect();
    for heap in 3..values.len() {
        let mut is_reached = [false; 257];
        for part in 1..heap.div_ceil(2) {
            is_reached[values[part] ^ values[heap - part]] = true;
        }
        assert_eq!(is_reached.iter().position(|is| !is), Some(values[heap]), "heap {heap}");
    }
}

#[test]
fn values_that_fill_the_sieve_and_outgrow_it_agree() {
    let digits: String =
        (1..=256_u32).map(|k| if k.pow(3) % 251 < 100 { '7' } else { '3' }).collect();
    let rule = format!("0.{digits}").parse().unwrap();
    let values = check_rule(&rule, 1200, 100);
    assert!(values.iter().any(|&value| value >= 1024), "{:?}", values.iter().max());
}

#[test]
fn no_bytes_make_a_rule_too() {
    assert_eq!(fast_against_plain(&[]).rule.to_string(), "0.0");
}
