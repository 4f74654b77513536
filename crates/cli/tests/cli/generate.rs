mod kattis;

use std::collections::BTreeSet;

use boyi_catalog as catalog;
use insta::assert_snapshot;

use crate::fixture::{Fixture, has};

#[test]
fn every_game_gets_right_answers_of_each_outcome_and_no_mistake_survives() {
    for game in catalog::games() {
        let boyi = Fixture::new();
        let suite = boyi.run(&format!("gen {} --out t --json", game.name())).json(0);
        assert_eq!(suite["survivors"], serde_json::json!([]), "{}", game.name());
        let tests = suite["tests"].as_array().unwrap();
        assert!(tests.len() < 30 && tests.iter().any(|test| test["kind"] == "limit"));
        let mut words = BTreeSet::new();
        for test in tests {
            let [input, output] =
                ["input", "output"].map(|file| format!("t/{}", test[file].as_str().unwrap()));
            assert_eq!(
                boyi.run(&format!("solve {} {input}", game.name())).exits(0),
                boyi.read(&output)
            );
            words.extend(boyi.read(&output).lines().map(str::to_owned));
        }
        assert_eq!(words, game.statement().words().iter().cloned().collect());
    }
}

#[test]
fn says_which_test_refutes_which_and_who_survives() {
    if has("gcc") {
        let boyi = Fixture::new();
        boyi.with("adrien.c").write(
            "narrow.c",
            boyi.with("ervin_narrow.c")
                .read("ervin_narrow.c")
                .replace("Ervin", "Adrien")
                .replace("Joker", "Austin"),
        );
        assert_snapshot!(boyi.run("gen ervin-joker --out p --layout kattis --words Adrien,Austin --kill narrow.c --kill adrien.c --max-inputs 3000"));
        assert_eq!(boyi.read("p/data/sample/01-sample.ans"), "Adrien\n");
    }
}

#[test]
fn the_same_seed_gives_the_same_tests_and_nothing_is_overwritten_unasked() {
    let boyi = Fixture::new();
    let generate = |flags| boyi.run(&format!("gen one-two-k --layout polygon {flags}"));
    let contents = |folder: &str| {
        (1..=5).map(|nth| boyi.read(&format!("{folder}/tests/{nth:02}"))).collect::<Vec<_>>()
    };
    for flags in ["--out a", "--out b", "--out c --seed 2"] {
        generate(flags).exits(0);
    }
    assert_eq!(contents("a"), contents("b"));
    assert_ne!(contents("a"), contents("c"));
    generate("--out a --seed 2").fails(2, &["--force"]);
    assert_eq!(contents("a"), contents("b"));
    generate("--out a --seed 2 --force").exits(0);
    assert_eq!(contents("a"), contents("c"));
}

#[test]
fn a_rules_file_without_a_guess_says_that_the_limits_are_not_reached() {
    let boyi = Fixture::new();
    let summary = boyi.with("luoguP1247.py").run("gen luoguP1247.py --out t").exits(0);
    assert!(summary.contains("No test reaches the limits"), "{summary}");
    assert_eq!([boyi.read("t/01-small.in"), boyi.read("t/01-small.out")], ["1\n1\n", "1 1\n0\n"]);
}

#[test]
fn a_guess_that_overflows_does_not_reach_the_answer_files() {
    let rules = "from boyi import *
line(n=Int(1, 200))
line(a=Ints('n', -10**9, 10**9))
play = 'score'
def start(): return 0
def moves(i, a): return [Gain(x, i + 1) for x in a[i : i + 1]]
def guess(a): return (sum(a[::2]) - sum(a[1::2]) + 2**31) % 2**32 - 2**31
";
    let suite = Fixture::new()
        .write("game.py", rules)
        .run("gen game.py --out t --trust-guess --json")
        .json(0);
    let tests = suite["tests"].as_array().unwrap();
    assert!(tests.iter().all(|test| test["oracle"] == "search"), "{suite}");
    assert!(tests.iter().any(|test| test["kind"] == "limit"), "{suite}");
}
