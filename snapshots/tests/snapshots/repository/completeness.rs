//! A game cannot be left half added.

use std::fs;

use boyi_catalog as catalog;
use boyi_catalog::Entry;

use super::{entries, list, packages, root};

/// The name and the source of each fuzz target.
fn fuzz_targets() -> Vec<(String, String)> {
    let packages = packages();
    let fuzz = packages.iter().find(|package| package["name"] == "boyi-fuzz").unwrap();
    let read = |target: &serde_json::Value| {
        let source = fs::read_to_string(target["src_path"].as_str().unwrap()).unwrap();
        (target["name"].as_str().unwrap().to_owned(), source)
    };
    list(&fuzz["targets"]).iter().map(read).collect()
}

fn lacking(game: &Entry, targets: &[(String, String)]) -> Vec<String> {
    let (name, target) = (game.name(), game.name().replace('-', "_"));
    let call = format!("boyi_catalog::{target}::entry");
    let has_target = targets.iter().any(|(own, source)| *own == target && source.contains(&call));
    let trust = fs::read_to_string(root().join("docs/trust.md")).unwrap();
    let mut needs = vec![
        (!game.stated_samples().is_empty(), "a sample".to_owned()),
        (!game.known_mistakes().is_empty(), "a known mistake".to_owned()),
        (has_target, format!("the fuzz target {target}")),
        (trust.contains(&format!("| `{name}` |")), "a row in docs/trust.md".to_owned()),
    ];
    let mistakes =
        game.known_mistakes().iter().map(|mistake| format!("mistake-{}", mistake.name()));
    for snapshot in mistakes.chain(["outcomes", "verify"].map(String::from)) {
        let path = format!("snapshots/{name}/{snapshot}.snap");
        needs.push((root().join(&path).is_file(), path));
    }
    needs.into_iter().filter(|(has, _)| !has).map(|(_, what)| what).collect()
}

#[test]
fn every_game_has_its_target_snapshots_samples_and_a_mistake() {
    let targets = fuzz_targets();
    for game in catalog::games() {
        let lacking = lacking(game, &targets);
        assert!(lacking.is_empty(), "{} lacks {}", game.name(), lacking.join(", "));
    }
}

#[test]
fn every_needle_is_listed_for_the_fuzzer() {
    let lines = |game: &'static Entry| {
        game.needles.iter().map(move |needle| format!("{}/{}\n", game.name(), needle.name()))
    };
    let listed = fs::read_to_string(root().join("fuzz/needles.txt")).unwrap();
    assert_eq!(listed, String::from_iter(catalog::games().iter().flat_map(lines)));
}

#[test]
fn the_readme_shows_the_example_as_it_is() {
    let read = |path| fs::read_to_string(root().join(path)).unwrap();
    let files = ["check/src/lib.rs", "check/tests/coins.rs", "fuzz/fuzz_targets/coins.rs"];
    let example = files.map(|file| read(format!("examples/own-game/{file}"))).concat();
    let readme = read("README.md".to_owned());
    let shown = readme.split("```rust\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    shown.lines().for_each(|line| assert!(example.contains(line.trim()), "{line}"));
}

#[test]
fn every_fuzz_target_has_seeds() {
    for (target, _) in fuzz_targets() {
        let folder = root().join("fuzz/seeds").join(&target);
        assert!(folder.is_dir() && !entries(&folder).is_empty(), "run `just seeds {target}`");
    }
}
