//! On what a program is called wrong, and an answer is written. The fixture has no SMT solver, so no
//! guess that needs one is proved.

use serde_json::Value;

use crate::fixture::{Fixture, Run, has, repository};

/// A hunt that ends only at a counterexample, and may look for a guess.
const UNBOUNDED: &str = "--time 900 --json";

fn crate_answers(input: &str) -> String {
    let piles = input.split_whitespace().skip(1).map(|pile| pile.parse::<u64>().unwrap());
    piles.map(|n| if n % 4 == u64::from(n >= 100_000_000) { "Bob\n" } else { "Alice\n" }).collect()
}

#[test]
fn a_right_program_is_only_disputed_by_a_wrong_guess() {
    if has("g++") {
        let boyi = Fixture::new();
        boyi.with("crate.py").with("crate_right.cpp");
        let report = boyi.run("hack crate.py crate_right.cpp --save found --json").json(1);
        assert_eq!([&report["verdict"], &report["oracle"]], ["disputed", "guess"]);
        assert_eq!([&report["expected"], &report["got"]], ["Bob\n", "Alice\n"]);
        assert!(boyi.path("found/hack-01.in").exists() && !boyi.path("found/hack-01.out").exists());
    }
}

#[test]
fn a_wrong_guess_writes_no_answer_unless_it_is_trusted() {
    let boyi = Fixture::new();
    boyi.with("crate.py").with("crate_right.cpp");
    let generate = |flags: &str| {
        let suite = boyi.run(&format!("gen crate.py --out t --force --json {flags}")).json(0);
        let is_right = |test: &Value| {
            let read = |file: &str| boyi.read(&format!("t/{}", test[file].as_str().unwrap()));
            crate_answers(&read("input")) == read("output")
        };
        (suite["tests"].as_array().unwrap().iter().all(is_right), suite)
    };
    let (is_right, suite) = generate("");
    assert!(is_right && suite["left_out"].to_string().contains("limit"), "{suite}");
    assert!(suite["notes"].to_string().contains("--trust-guess"), "{suite}");
    assert!(!generate("--trust-guess").0);
    if has("g++") {
        let (is_right, suite) = generate("--against crate_right.cpp");
        assert!(is_right && suite["notes"].to_string().contains("guess differ"), "{suite}");
    }
}

#[test]
fn a_wrong_answer_on_more_cases_than_any_statement_promises_is_a_note() {
    if has("g++") {
        let boyi = Fixture::new();
        let hack = "hack wythoff wythoff_buffer.cpp --max-inputs 40 --json";
        let report = boyi.with("wythoff_buffer.cpp").run(hack).json(0);
        assert!(
            report["notes"].to_string().contains("1,001 cases ended in wrong-answer"),
            "{report}"
        );
    }
}

#[test]
fn words_after_the_end_of_play_come_before_the_time_limit() {
    let boyi = Fixture::new();
    boyi.with("ls_int.py").with("int_extra_wait.py");
    let report = boyi.run("hack ls_int.py int_extra_wait.py --time-limit 0.3 --json").json(1);
    assert_eq!([&report["verdict"], &report["input"]], ["wrong-answer", "1 1\n"]);
}

#[test]
fn small_games_beyond_search_are_still_played() {
    let boyi = Fixture::new();
    let report = boyi
        .with("board.py")
        .with("board_wrong.py")
        .run("hack board.py board_wrong.py --json")
        .json(1);
    assert_eq!([&report["verdict"], &report["input"]], ["wrong-answer", "7\n"]);
    boyi.with("board_right.py").run("hack board.py board_right.py --max-inputs 7").exits(0);
}

#[test]
fn a_guess_is_found_for_the_hunt_and_shown() {
    if has("gcc") {
        let boyi = Fixture::new();
        // No formula is derived for a sum of a list, and no move leads to the start of a legal case.
        let rules = "from boyi import *
line(n=Int(1, 3))
line(a=Ints('n', 1, 10**12))
def start(a): return sum(a), 0
def moves(p): return [(p[0] - 1, 1)] if p[0] else []
output = ('A', 'B')
";
        let program = r#"#include <stdio.h>
int main(void) {
    long long n, a, sum = 0;
    for (scanf("%lld", &n); n--; sum += a >> 32 ? 0 : a) scanf("%lld", &a);
    puts(sum % 2 ? "A" : "B");
}
"#;
        boyi.write("game.py", rules).write("sol.c", program);
        for _ in ["found", "recalled"] {
            let report = boyi.run(&format!("hack game.py sol.c {UNBOUNDED}")).json(1);
            assert_eq!([&report["verdict"], &report["input"]], ["disputed", "1\n4294967297\n"]);
            assert!(report["notes"][0].as_str().unwrap().contains("def guess(a)"), "{report}");
        }
    }
}

#[test]
fn a_passing_report_gives_the_peaks_of_a_fresh_run() {
    if has("g++") {
        let boyi = Fixture::new();
        let hack = "hack stone-game stone_correct.cpp --max-inputs 80 --time 900 --json";
        let report =
            Run::from(boyi.with("stone_correct.cpp").command(hack).output().unwrap()).json(0);
        assert!(
            report["peak_seconds"].as_f64().unwrap() < 10.0
                && report["peak_mib"].as_u64() > Some(0)
        );
        assert!(report["peak_mib_input"]["what"].is_string(), "{report}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn faults_beyond_the_small_cases_fall_on_five_seeds() {
    assert!(has("g++"));
    for program in ["cf255E_threshold.cpp", "cf167C_int.cpp", "cf1695B_infinity.cpp"] {
        let rules = format!("{}.py", program.split('_').next().unwrap());
        for seed in 1..=5 {
            let mut command = Fixture::new().command(&format!("hack --seed {seed} {UNBOUNDED}"));
            command.current_dir(repository("corpus/evidence")).args([&rules, program]);
            let report = Run::from(command.output().unwrap()).json(1);
            assert!(["wrong-answer", "disputed"].contains(&report["verdict"].as_str().unwrap()));
        }
    }
}
