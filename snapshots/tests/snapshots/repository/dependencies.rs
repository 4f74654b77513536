//! The oracle is independent: agreement would mean nothing if search could reach a formula.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{list, packages};

/// What `start` depends on at any depth, and in any way: to build, to test, or under a feature.
fn reach<'a>(packages: &'a [Value], start: &'a str) -> BTreeSet<&'a str> {
    assert!(packages.iter().any(|package| package["name"] == start), "no package {start}");
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(name) = pending.pop() {
        let own = packages.iter().filter(|package| package["name"] == name);
        let next = own.flat_map(|package| list(&package["dependencies"]));
        pending.extend(next.map(|d| d["name"].as_str().unwrap()).filter(|&d| reached.insert(d)));
    }
    reached
}

#[test]
fn rules_and_search_do_not_reach_the_formulas() {
    let packages = packages();
    for name in ["boyi-rules", "boyi-search"] {
        assert!(!reach(&packages, name).contains("boyi-formulas"), "{name} reaches the formulas");
    }
}

#[test]
fn the_formulas_reach_neither_rules_nor_search() {
    let packages = packages();
    for name in ["boyi-rules", "boyi-search"] {
        assert!(!reach(&packages, "boyi-formulas").contains(name), "the formulas reach {name}");
    }
}

#[test]
fn a_users_crate_gets_neither_the_catalog_nor_the_formulas() {
    let packages = packages();
    let reached = reach(&packages, "boyi-harness");
    assert!(!reached.contains("boyi-catalog") && !reached.contains("boyi-formulas"));
    assert!(reach(&packages, "boyi-game").is_empty());
}

#[test]
fn a_dependency_is_seen_through_a_test_and_another_crate() {
    // This package names only the catalog, and only as a dev-dependency.
    assert!(reach(&packages(), "boyi-snapshots").contains("boyi-formulas"));
}
