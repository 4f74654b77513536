//! Programs as people wrote them for their judges, from `corpus/dialects`.

use std::fs;

use crate::fixture::{Fixture, Run, has, repository};

/// The rows that show what the tests of `boyi-programs` do not: the flags, the report, and Kotlin.
const IN_THE_GATE: [&str; 6] = [
    "bash_kotlin.kt",
    "bash_missing_module.py",
    "bash_named_files.cpp",
    "bash_node.js",
    "bash_visual_studio.cpp",
    "deep_recursion.py",
];

/// A folder that holds `program`, if its compiler is installed.
fn holding(program: &str) -> Option<Fixture> {
    let tool = match program.rsplit('.').next().unwrap() {
        "cpp" => "g++",
        "js" => "node",
        "kt" => "kotlinc",
        "rs" => "rustc",
        _ => "python3",
    };
    let boyi = has(tool).then(Fixture::new)?;
    boyi.write(program, fs::read(repository("corpus/dialects").join(program)).unwrap());
    Some(boyi)
}

fn assert_rows(is_chosen: impl Fn(&str) -> bool, inputs_to_agree: u32) {
    let table = fs::read_to_string(repository("corpus/dialects/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [program, game, options, verdict, words] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let Some(boyi) = is_chosen(program).then(|| holding(program)).flatten() else { continue };
        // A hunt stops at its first finding.
        let inputs = if verdict == "agree" { inputs_to_agree } else { 100_000 };
        let run =
            boyi.run(&format!("hack {game} {program} {options} --json --max-inputs {inputs}"));
        if verdict == "refused" {
            run.fails(2, &[words]);
        } else {
            let report = run.json(i32::from(verdict != "agree"));
            assert!(
                report["verdict"] == verdict && report.to_string().contains(words),
                "{row}\n{report}"
            );
        }
    }
}

#[test]
fn some_rows_of_the_table() {
    assert_rows(|program| IN_THE_GATE.contains(&program), 3);
}

#[test]
#[ignore = "builds every program; `just dialects` runs it"]
fn every_row_of_the_table() {
    assert_rows(|_| true, 500);
}

#[test]
#[ignore = "builds a program in each old dialect; `just dialects` runs it"]
fn a_wrong_program_in_each_old_dialect_is_refuted() {
    for (program, game, right, wrong) in [
        ("nim_no_header.cpp", "nim", "odd |=", "odd ^="),
        ("bash_gets.cpp", "bash", "(m + 1)", "(m + 2)"),
        ("fibonacci_void_main.cpp", "fibonacci", "b = 2;", "b = 3;"),
        ("nim_global_names.cpp", "nim", "next ^=", "next |="),
        ("calendar_shifted_read.cpp", "calendar", "m == 9 ||", ""),
    ] {
        let Some(boyi) = holding(program) else { continue };
        boyi.write(program, boyi.read(program).replace(right, wrong));
        let report = boyi.run(&format!("hack {game} {program} --json")).json(1);
        assert_eq!(report["verdict"], "wrong-answer", "{report}");
        assert!(report["notes"].to_string().contains("an older dialect"), "{report}");
    }
}

#[test]
fn a_fault_of_the_set_up_that_shows_late_is_no_counterexample() {
    if has("python3") {
        let program = "n, k = map(int, input().split())\n\
            if n > 20: import absent_helpers\n\
            print('Joker' if n == 0 or (k == 1 and n % 2 == 0) else 'Ervin')";
        let run = Fixture::new().write("sol.py", program).run("hack ervin-joker sol.py");
        run.fails(2, &["sol.py", "absent_helpers"]);
    }
}

#[test]
fn a_sanitizers_finding_is_a_runtime_error_with_its_line() {
    if has("gcc") {
        let program =
            "int main(int count, char **words) {\nvolatile int n = 2147483647; return n + count; }";
        let run = Fixture::new().write("sol.c", program).run("hack ervin-joker sol.c --sanitize");
        let report = run.exits(1);
        assert!(report.contains("runtime-error") && report.contains("sol.c:2:"), "{report}");
    }
}

#[test]
fn a_stack_that_cannot_be_raised_is_reported() {
    let boyi = Fixture::new();
    let script = "ulimit -s 4096 && exec \"$0\" hack ervin-joker --memory-limit 256 --time 600 -- echo Ervin";
    let run = boyi.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_boyi")]).output().unwrap();
    let report = Run::from(run).exits(1);
    assert!(report.contains("The stack could not be raised to 256 MiB"), "{report}");
}

#[test]
fn bad_usage_is_named() {
    let boyi = Fixture::new();
    boyi.write("sol.rb", "").write("sol.py", "");
    boyi.run("hack nim sol.rb").fails(2, &["-- ruby sol.rb"]);
    boyi.run("hack nim sol.py --files a.in").fails(2, &["--files", "two names"]);
    boyi.run("hack nim sol.py --sanitize").fails(2, &["C and C++"]);
    boyi.run("hack nim --sanitize -- true").fails(2, &["--sanitize"]);
    boyi.run("hack sol.kt nim").fails(2, &["`sol.kt` is a program"]);
}

#[test]
fn named_files_in_the_wrong_order_accuse_nobody() {
    let program =
        "out = open('a.out', 'w')\nwords = open('a.in').read().split()\nprint(words, file=out)\n";
    Fixture::new()
        .write("sol.py", program)
        .run("hack bash sol.py --files a.out,a.in")
        .fails(2, &["--files a.in,a.out"]);
}
