//! The solvers against each other, on the graphs that the fuzz target also draws.

use std::cell::Cell;

use boyi_game::{Play, Turn};
use boyi_search::cross_check::searchers_agree;
use boyi_search::graph::{Edge, Graph, keyed};
use boyi_search::{AutoSolver, Budget, SearchError};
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

#[test]
fn a_short_cycle_is_noticed_soon_after_a_long_line() {
    const LINE: u32 = 3000;
    let mut graph = Graph::new(Play::Score, false);
    for node in 0..=LINE {
        let next = [node + 1].into_iter().filter(|_| node < LINE).chain((node == 0).then_some(0));
        graph.set_moves(node, Turn::First, next.map(|next| Edge::to(&[next]))).unwrap();
    }
    let meter = &mut Budget::default().steps(u64::from(LINE) + 50).meter();
    let found = AutoSolver::default().value(&mut &graph, &[keyed(&0)], Turn::First, meter);
    assert_eq!(found, Err(SearchError::Cycle));
}
