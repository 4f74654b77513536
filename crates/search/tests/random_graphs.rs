//! The solvers against each other, on the graphs that the fuzz target also draws.

use std::cell::Cell;

use boyi_search::cross_check::searchers_agree;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[test]
fn every_solver_agrees_with_the_naive_one() {
    let config = Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let totals = Cell::new([0; 6]);
    let check = |bytes: Vec<u8>| {
        let run = searchers_agree(&bytes);
        let counts =
            [run.positions, run.draws, run.sums_by_grundy, run.scores, run.cycles, run.extra_turns];
        totals.set(std::array::from_fn(|kind| totals.get()[kind] + counts[kind]));
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), 160), check).unwrap();
    assert!(totals.get().iter().all(|&count| count > 500), "some kind of game is rare: {totals:?}");
}
