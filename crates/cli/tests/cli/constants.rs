//! Faults that show only at a number which the program's source names.

use crate::fixture::{Fixture, has, repository};

/// The input that a hunt of `game` finds against a program of `corpus/constants`.
fn counterexample(game: &str, program: &str) -> String {
    let boyi = Fixture::new();
    boyi.write(program, std::fs::read(repository("corpus/constants").join(program)).unwrap());
    let report = boyi.run(&format!("hack {game} {program} --json")).json(1);
    assert_eq!(report["verdict"], "wrong-answer");
    report["input"].as_str().unwrap().to_owned()
}

#[test]
fn the_modulus_of_a_template_becomes_the_xor_of_the_piles() {
    if has("g++") {
        assert_eq!(counterexample("nim", "nim_modulus.cpp"), "1\n1\n998244353\n");
    }
}

#[test]
fn the_size_of_a_table_fills_both_fields() {
    if has("g++") {
        let input = counterexample("one-two-k", "one_two_k_table_edge.cpp");
        assert!(input.starts_with("1\n54321 "), "{input}");
    }
}
