//! Contest problems with graphs, queries, checkers and interactive play. Each has a right program, a
//! wrong one and, unless it is interactive, answers recorded from a third.

use std::path::PathBuf;

use boyi_engine::Problem;
use boyi_rules_file::RulesFile;
use boyi_search::Budget;
use serde_json::Value;

use crate::fixture::{Fixture, has, repository};

/// Each problem, and the most words in a shrunk input that refutes its wrong program.
const PROBLEMS: [(&str, usize); 11] = [
    ("abc278_g", 3),
    ("abc369_g", 13),
    ("cf1076G", 24),
    ("cf1147F", 6),
    ("cf1375F", 3),
    ("cf138D", 6),
    ("cf150A", 1),
    ("cf1511G", 8),
    ("cf277C", 11),
    ("cf812E", 10),
    ("cf917B", 14),
];

fn file(name: &str, ending: &str) -> PathBuf {
    repository("corpus/wider").join(format!("{name}.{ending}"))
}

fn hack(name: &str, program: &str, flags: &str) -> Value {
    let sources = ["py", "cpp"].map(|language| file(name, &format!("{program}.{language}")));
    let source = sources.into_iter().find(|source| source.exists()).unwrap();
    let boyi = Fixture::new();
    let mut command = boyi.command(&format!("hack --json {flags}"));
    let run = command.args([file(name, "py"), source]).output().unwrap();
    serde_json::from_slice(&run.stdout).unwrap_or_else(|_| panic!("{name}: {run:?}"))
}

fn assert_refuted((name, most_words): (&str, usize), seed: u64) {
    let report = hack(name, "wrong", &format!("--time 600 --time-limit 20 --seed {seed}"));
    assert_eq!(report["verdict"], "wrong-answer", "{report:#}");
    let words = report["input"].as_str().unwrap().split_whitespace().count();
    assert!(words <= most_words, "{report:#}");
}

#[test]
fn search_gives_the_recorded_answers() {
    let mut count = 0;
    for (name, _) in PROBLEMS {
        let Ok(records) = std::fs::read_to_string(file(name, "jsonl")) else { continue };
        let game = RulesFile::load(&file(name, "py"), "python3".as_ref()).unwrap();
        let (statement, mut session) = (game.statement(), game.open().unwrap());
        for line in records.lines() {
            let record: Value = serde_json::from_str(line).unwrap();
            let cases = statement.format().parse(record["input"].as_str().unwrap()).unwrap();
            let meter = &mut Budget::default().meter();
            assert!(session.is_valid(&cases[0], meter).unwrap());
            let answer = session.search(&cases[0], meter).unwrap();
            assert_eq!(statement.output(&[answer]), record["output"], "{name} on {line}");
            count += 1;
        }
    }
    assert_eq!(count, 60);
}

#[test]
fn a_wrong_program_of_each_kind_is_refuted() {
    let quick = ["abc278_g", "cf150A", "cf917B"];
    PROBLEMS
        .into_iter()
        .filter(|(name, _)| quick.contains(name))
        .for_each(|p| assert_refuted(p, 1));
}

#[test]
#[ignore = "takes some fifteen minutes"]
fn every_program_gets_its_verdict_on_five_seeds() {
    assert!(has("g++"));
    for (problem, seed) in PROBLEMS.into_iter().flat_map(|p| (1..=5).map(move |seed| (p, seed))) {
        assert_refuted(problem, seed);
        // Some are too slow at the full limits.
        let report = hack(problem.0, "right", &format!("--seed {seed}"));
        let verdict = report["verdict"].as_str().unwrap();
        assert!(["agree", "time-limit", "memory-limit"].contains(&verdict), "{report:#}");
    }
}
