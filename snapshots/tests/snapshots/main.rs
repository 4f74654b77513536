//! What the search finds and what the check reports, as text to read in a diff. A folder per game.

mod reports;
mod tables;

use std::path::Path;

use boyi_harness::{CatalogGame, catalog};

fn game(name: &str) -> &'static CatalogGame {
    catalog::find(name).unwrap_or_else(|| panic!("there is no game {name}"))
}

/// Holds `text` against `snapshots/GAME/NAME.snap`.
fn assert_snapshot(game: &CatalogGame, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => Path::new(env!("CARGO_MANIFEST_DIR")).join(game.name()),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}
