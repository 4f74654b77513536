//! What the search finds and what the check reports, as text to read in a diff: a folder and a module
//! of tests for each game. It is one binary with the tests of the whole repository, so that no failure
//! keeps a changed snapshot from being written.

mod reports;
mod repository;
mod snapshot;
mod tables;

use boyi_catalog as catalog;
use boyi_catalog::Entry;

/// A module of tests for each game: those that every game has, and those named after it.
macro_rules! games {
    ($($module:ident: $($table:ident),*;)*) => {
        const MODULES: &[&str] = &[$(stringify!($module)),*];
        $(mod $module {
            games!(@tests $module: reports::verify, reports::mistakes, tables::outcomes $(, tables::$table)*);
        })*
    };
    (@tests $module:ident: $($file:ident::$test:ident),*) => {
        $(#[test]
        fn $test() {
            crate::$file::$test(crate::game(stringify!($module)));
        })*
    };
}

games! {
    ervin_joker: grundy;
    stone_game: hacks;
    duel: rows;
    one_two_k: grundy;
    calendar: ;
    bash: grundy;
    wythoff: grundy;
    fibonacci: grundy;
    nim: ;
    misere_nim: ;
}

fn game(module: &str) -> &'static Entry {
    catalog::find(&module.replace('_', "-")).unwrap_or_else(|| panic!("there is no game {module}"))
}

#[test]
fn every_game_has_its_module() {
    let named: Vec<_> = MODULES.iter().map(|module| game(module).name()).collect();
    assert_eq!(named, Vec::from_iter(catalog::games().iter().map(Entry::name)));
}
