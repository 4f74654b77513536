//! The check itself under test: it passes what is right, and it refutes what is wrong.

mod front_door;
mod spoiled;
mod verify;

use boyi_harness::VerifyOptions;

fn seeded(seed: u64) -> VerifyOptions {
    let mut options = VerifyOptions::default();
    options.seed = seed;
    options
}
