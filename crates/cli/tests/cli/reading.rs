//! Faults that only a hunt which reads the program finds, from `corpus/reading`.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::fixture::{Fixture, has, repository};

/// The report of a hunt that must fail, unless the program's compiler is missing.
fn refuted(game: &str, program: &str, flags: &str) -> Option<Value> {
    let boyi = has(if program.ends_with(".py") { "python3" } else { "g++" }).then(Fixture::new)?;
    boyi.write(program, std::fs::read(repository("corpus/reading").join(program)).unwrap());
    Some(boyi.run(&format!("hack {game} {program} --json --max-inputs 200000 {flags}")).json(1))
}

fn assert_needles_fall(extension: &str, seed: u64) {
    for (game, name, needle) in [
        ("ervin-joker", "ervin_joker_needle", "987654321"),
        ("fibonacci", "fibonacci_needle", "123456789"),
        ("nim", "nim_needle", "\n37\n"),
    ] {
        let Some(report) = refuted(game, &format!("{name}.{extension}"), &format!("--seed {seed}"))
        else {
            return;
        };
        assert!(report["input"].as_str().unwrap().contains(needle), "{report}");
    }
}

#[test]
fn a_needle_behind_a_length_and_a_mask_falls() {
    if let Some(report) = refuted("nim", "nim_needle.cpp", "") {
        assert!(report["input"].as_str().unwrap().starts_with("1\n37\n"), "{report}");
    }
}

#[test]
fn a_slow_hash_table_is_named_with_its_cure() {
    if let Some(report) = refuted("stone-game", "stone_hash_map.cpp", "--time-limit 0.3") {
        assert_eq!(report["verdict"], "time-limit");
        assert!(report.to_string().contains("splitmix64"), "{}", report["details"]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_program_falls_on_five_seeds() {
    for seed in 1..=5 {
        assert_needles_fall("cpp", seed);
        assert_needles_fall("py", seed);
        for program in ["stone_counter.py", "stone_hash_map.cpp", "stone_patched_test.cpp"] {
            refuted("stone-game", program, &format!("--seed {seed}"));
        }
    }
}
