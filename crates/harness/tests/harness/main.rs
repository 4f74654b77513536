//! The check itself under test: it passes what is right, and it refutes what is wrong.

mod explain;
mod generators;
mod mistakes;
mod outside;
mod properties;
mod samples;
mod spoiled;
mod targets;
mod verify;

use boyi_harness::cases::Case;
use boyi_harness::search::{Budget, Meter};
use boyi_harness::{Answer, CatalogGame, Problem, VerifyOptions, catalog};

fn game(name: &str) -> &'static CatalogGame {
    catalog::find(name).unwrap_or_else(|| panic!("there is no game {name}"))
}

fn meter() -> Meter {
    Budget::default().meter()
}

fn parse(game: &CatalogGame, input: &str) -> Vec<Case> {
    game.statement().format().parse(input).unwrap_or_else(|error| panic!("{input}: {error}"))
}

fn by_formula(game: &CatalogGame, cases: &[Case]) -> Vec<Answer> {
    game.open().unwrap().formula(cases, &mut meter()).unwrap()
}

fn seeded(seed: u64) -> VerifyOptions {
    let mut options = VerifyOptions::default();
    options.seed = seed;
    options
}
