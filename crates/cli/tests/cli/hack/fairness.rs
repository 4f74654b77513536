//! No verdict rests on a failed reference, an unchecked guess or a limit that boyi chose, and a report
//! can be acted on.

use crate::fixture::{Fixture, has};

/// A hunt that ends after so many inputs, however slow the machine is.
fn counted(inputs: u32) -> String {
    format!("--max-inputs {inputs} --time 900 --json")
}

fn subtraction(most: &str, takes: &str, guess: &str) -> String {
    format!(
        "from boyi import *\nline(n=Int(0, {most}))\ndef start(n): return n\n\
         def moves(p): return [p - take for take in ({takes}) if take <= p]\n\
         output = ('First', 'Second')\n{guess}\n"
    )
}

#[test]
fn an_input_on_which_the_reference_fails_goes_unjudged() {
    if has("g++") {
        let boyi = Fixture::new();
        boyi.write("game.py", subtraction("10**18", "1, 2, 3", "")).with("take_three_right.cpp");
        for (reference, cause) in
            [("silent", "printed nothing"), ("aborts", "ended in runtime-error")]
        {
            let reference = format!("take_three_{reference}.cpp");
            let command = format!(
                "hack game.py take_three_right.cpp --against {reference} --jobs 1 {}",
                counted(120)
            );
            let report = boyi.with(&reference).run(&command).json(0);
            let said = format!(
                "failed on {} inputs, which went unjudged. It first {cause} on",
                report["unjudged"]
            );
            assert!(report["notes"].to_string().contains(&said), "{report}");
            assert_eq!(report["unjudged_reach"][0]["reached"], report["reach"][0]["limit"]);
        }
    }
}

#[test]
fn a_guess_that_fails_only_far_out_is_refuted_and_writes_no_answer() {
    let boyi = Fixture::new();
    boyi.write(
        "game.py",
        subtraction("10**9", "1, 2, 900000003", "def guess(n): return n % 3 != 0"),
    );
    let report = boyi.run("verify game.py --time 900 --json").json(1);
    assert_eq!(
        [&report["input"], &report["expected"], &report["oracle"]],
        ["900000003\n", "First\n", "one-ply"]
    );
    let suite = boyi.run("gen game.py --out t --trust-guess --json").json(0);
    assert!(suite["notes"].to_string().contains("guess was not used"), "{suite}");
    assert!(suite["tests"].as_array().unwrap().iter().all(|test| test["oracle"] == "search"));
}

#[test]
fn a_time_out_shrinks_to_the_case_that_causes_it() {
    if has("g++") {
        let command = "hack fibonacci fibonacci_spin.cpp --time-limit 0.4 --time 900 --json";
        let report = Fixture::new().with("fibonacci_spin.cpp").run(command).json(1);
        assert_eq!([&report["verdict"], &report["input"]], ["time-limit", "2147483647\n0\n"]);
    }
}

#[test]
fn too_many_cases_count_only_where_a_cap_is_stated() {
    if has("gcc") {
        let boyi = Fixture::new();
        let rules = subtraction("999", "1, 2, 3", "tests(EOF)");
        boyi.write("game.py", rules).write(
            "hog.c",
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar *volatile kept;\n\
             int main(void) { for (int n, t = 1; scanf(\"%d\", &n) == 1; t++) {\n\
             if (t == 101) memset(kept = malloc(64 << 20), 1, 64 << 20);\n\
             puts(n % 4 ? \"First\" : \"Second\"); } }\n",
        );
        let hack = |flags| {
            boyi.run(&format!(
                "hack game.py hog.c --memory-limit 32 --fresh {flags} {}",
                counted(12)
            ))
        };
        assert!(hack("").json(0)["notes"].to_string().contains("no cap on their number"));
        let report = hack("--max-tests 500").json(1);
        assert_eq!([&report["verdict"], &report["input"]], ["memory-limit", &"0\n".repeat(101)]);

        let note = report["notes"]
            .as_array()
            .unwrap()
            .iter()
            .find_map(|it| it.as_str()?.strip_prefix("saved: "));
        assert_eq!(std::fs::read_to_string(note.unwrap()).unwrap(), report["input"]);
        std::fs::remove_file(note.unwrap()).unwrap();
    }
}
