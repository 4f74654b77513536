//! The catalog under the check: it passes each formula, and refutes each known mistake.

mod explain;
mod generators;
mod mistakes;
mod properties;
mod rules_files;
mod samples;
mod solvers;
mod targets;

use boyi_cases::{Case, Format};
use boyi_catalog as catalog;
use boyi_catalog::Entry;
use boyi_engine::{Answer, VerifyOptions};
use boyi_search::{Budget, Meter};

fn game(name: &str) -> &'static Entry {
    catalog::find(name).unwrap_or_else(|| panic!("there is no game {name}"))
}

fn meter() -> Meter {
    Budget::default().meter()
}

fn parse(game: &Entry, input: &str) -> Vec<Case> {
    game.statement().format().parse(input).unwrap_or_else(|error| panic!("{input}: {error}"))
}

fn by_formula(game: &Entry, cases: &[Case]) -> Vec<Answer> {
    game.open().unwrap().formula(cases, &mut meter()).unwrap()
}

/// The cases of the game's usual table.
fn usual_cases(game: &Entry) -> Vec<Case> {
    let narrow = |format: Format, &(name, lo, hi)| format.narrowed(name, lo..=hi).unwrap();
    let whole = game.statement().format().clone();
    game.usual_table().unwrap().iter().fold(whole, narrow).every_case().collect()
}

fn seeded(seed: u64) -> VerifyOptions {
    let mut options = VerifyOptions::default();
    options.seed = seed;
    options
}
