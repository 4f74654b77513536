use std::path::Path;

use boyi_catalog::Entry;

/// Holds `text` against `snapshots/GAME/NAME.snap`.
pub(crate) fn assert_snapshot(game: &Entry, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => Path::new(env!("CARGO_MANIFEST_DIR")).join(game.name()),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}
