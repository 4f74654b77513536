//! How `verify` divides its work: among threads, among shards, and in time.

use std::time::Duration;

use boyi_engine::Coverage;
use boyi_harness::{Differential, Report, Shard, Verdict};
use boyi_rules::bash::Bash;

use crate::seeded;
use crate::spoiled::{Fault, spoiled};

fn on_threads(threads: usize, fault: Fault) -> String {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let report = pool.install(|| spoiled(fault).verify(&seeded(7))).unwrap();
    report.counterexample.unwrap().to_string()
}

#[test]
fn the_counterexample_is_the_same_on_any_number_of_threads() {
    for fault in [Fault::Large, Fault::Panic, Fault::OneParameter] {
        let alone = on_threads(1, fault);
        for threads in [2, 8] {
            assert_eq!(on_threads(threads, fault), alone);
        }
    }
}

fn shards(game: &Differential<Bash>, count: u64) -> Vec<Report> {
    let run = |nth| {
        let mut options = seeded(1);
        options.shard = Shard::new(nth, count).unwrap();
        game.verify(&options).unwrap()
    };
    (1..=count).map(run).collect()
}

#[test]
fn shards_add_up_to_the_whole() {
    let totals = |reports: &[Report]| {
        let stage = |stage: usize| {
            let sum = |count: fn(&Coverage) -> u64| -> u64 {
                reports.iter().map(|report| count(&report.coverage[stage])).sum()
            };
            (sum(|part| part.cases), sum(|part| part.wins), sum(|part| part.losses))
        };
        (0..reports[0].coverage.len()).map(stage).collect::<Vec<_>>()
    };
    let game = &spoiled(Fault::None);
    let (whole, parts) = (shards(game, 1), shards(game, 3));
    assert_eq!(totals(&parts), totals(&whole));
    assert!(whole[0].coverage[0].exhaustive);
    assert!(parts.iter().flat_map(|part| &part.coverage).all(|part| !part.exhaustive));
}

#[test]
fn one_wrong_case_is_enumerated_by_exactly_one_shard() {
    let reports = shards(&spoiled(Fault::OneCase), 5);
    let in_first_stage = |report: &&Report| report.coverage.len() == 1;
    let finders: Vec<_> = reports.iter().filter(in_first_stage).collect();
    assert_eq!(finders.len(), 1);
    assert_eq!(finders[0].verdict, Verdict::WrongAnswer);
}

#[test]
fn a_shard_must_be_one_of_its_count() {
    assert_eq!([Shard::new(0, 3), Shard::new(4, 3), Shard::new(0, 0)], [None; 3]);
    assert_eq!(Shard::new(1, 1), Some(Shard::ALL));
}

#[test]
fn the_seed_chooses_the_drawn_cases_only() {
    let [one, two] = [1, 2].map(|seed| spoiled(Fault::None).verify(&seeded(seed)).unwrap());
    assert_eq!(one.coverage[..2], two.coverage[..2]);
    assert_ne!(one.coverage[2..], two.coverage[2..]);
}

#[test]
fn a_run_with_no_time_checks_nothing_and_does_not_agree() {
    let mut options = seeded(1);
    options.time = Some(Duration::ZERO);
    let report = spoiled(Fault::None).verify(&options).unwrap();
    assert_eq!((report.verdict, report.cases()), (Verdict::Inconclusive, 0));
}
