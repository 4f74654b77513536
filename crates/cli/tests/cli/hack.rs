mod evidence;
mod fairness;

use insta::assert_snapshot;

use crate::fixture::{Fixture, has, repository};

/// Long enough for any machine: a hunt stops at its first finding.
const PATIENT: &str = "--time 300";

fn has_compiler_for(program: &str) -> bool {
    has(match program.rsplit('.').next().unwrap() {
        "c" => "gcc",
        "cpp" => "g++",
        "java" => "javac",
        _ => "python3",
    })
}

/// Hacks each program of `expected.tsv` that `is_chosen`, by its name and its verdict.
fn assert_verdicts(flags: &str, mut is_chosen: impl FnMut(&str, &str) -> bool) {
    let table = std::fs::read_to_string(repository("corpus/programs/expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [program, game, verdict, input] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        if !is_chosen(program, verdict) || !has_compiler_for(program) {
            continue;
        }
        let boyi = Fixture::new();
        let limit = if verdict == "time-limit" { "--time-limit 0.5" } else { "" };
        let report = boyi
            .with(program)
            .run(&format!("hack {game} {program} --json {flags} {limit}"))
            .json(i32::from(verdict != "agree"));
        assert_eq!(report["verdict"], verdict, "{program}");
        if let Some(found) = report["input"].as_str() {
            assert_eq!(
                boyi.feed(&format!("solve {game}"), found).exits(0),
                report["expected"],
                "{program}"
            );
            let tokens = |text: &str| text.replace("\\n", " ").split_whitespace().count();
            let is_finished = !report["details"].to_string().contains("Shrinking stopped");
            assert!(
                input.is_empty() || !is_finished || tokens(found) <= tokens(input),
                "{program} fails on {found}"
            );
        }
    }
}

#[test]
fn a_wrong_program_of_each_verdict_and_language_gets_its_verdict() {
    let mut seen = std::collections::HashSet::new();
    assert_verdicts(PATIENT, |program, verdict| {
        let language = program.rsplit('.').next().unwrap();
        verdict != "agree" && (seen.insert(verdict.to_owned()) | seen.insert(language.to_owned()))
    });
}

#[test]
#[ignore = "takes minutes"]
fn every_wrong_program_gets_its_verdict() {
    assert_verdicts(PATIENT, |_, verdict| verdict != "agree");
}

#[test]
fn no_correct_program_is_accused() {
    assert_verdicts("--max-inputs 60 --time-limit 10", |_, verdict| verdict == "agree");
}

#[test]
fn reports_show_the_smallest_input_and_why() {
    if has("g++") {
        let hack = |game, program| {
            Fixture::new().with(program).run(&format!("hack {game} {program} {PATIENT}")).exits(1)
        };
        assert_snapshot!(
            [hack("stone-game", "stone_unsigned.cpp"), hack("nim", "nim_stale.cpp")].join("\n")
        );
    }
}

#[test]
fn the_counterexample_does_not_depend_on_the_threads() {
    if has("gcc") {
        let hack = |jobs| {
            let run = Fixture::new().with("ervin_narrow.c").run(&format!(
                "hack ervin-joker ervin_narrow.c --json --seed 3 --jobs {jobs} {PATIENT}"
            ));
            let report = run.json(1);
            (report["input"].clone(), report["cases"].clone())
        };
        assert_eq!(hack(1), hack(5));
    }
}

#[test]
fn another_judges_words_and_layout() {
    if has("gcc") {
        let boyi = Fixture::new();
        assert!(
            boyi.with("adrien.c")
                .run("hack ervin-joker adrien.c")
                .exits(1)
                .contains("pass --words")
        );
        let report = boyi
            .run("hack ervin-joker adrien.c --words Adrien,Austin --tests eof --max-inputs 12 --json")
            .json(0);
        assert!(report["cases"].as_u64().unwrap() > 0);
        let hack =
            |flags| boyi.run(&format!("hack ervin-joker adrien.c --words adrien,austin {flags}"));
        hack("").fails(2, &["only in letter case", "--ignore-case", "--match-case"]);
        assert!(hack("--match-case").exits(1).contains("Only the letter case differs"));
        hack("--ignore-case --max-inputs 12").exits(0);
    }
}

#[test]
fn saved_cases_are_tried_first() {
    if has("gcc") {
        let boyi = Fixture::new();
        boyi.with("ervin_narrow.c").write("found/notes.in", "not a case");
        let hack =
            || boyi.run(&format!("hack ervin-joker ervin_narrow.c --save found --json {PATIENT}"));
        assert!(hack().json(1)["cases"].as_u64().unwrap() > 1);
        assert_eq!(
            [boyi.read("found/hack-01.in"), boyi.read("found/hack-01.out")],
            ["2 65537\n", "Ervin\n"]
        );
        let again = hack();
        assert!(again.stderr.contains("notes.in is left out"), "{again}");
        assert_eq!(again.json(1)["cases"], 1);
        assert_eq!(boyi.path("found").read_dir().unwrap().count(), 3);
    }
}

#[test]
fn a_program_that_does_not_build_is_bad_input() {
    let boyi = Fixture::new();
    boyi.write("sol.cpp", "int main() { return nothing; }");
    boyi.run("hack nim sol.cpp --compiler no-such-compiler").fails(2, &["no-such-compiler"]);
    boyi.run("hack nim missing.cpp").fails(2, &["missing.cpp"]);
    boyi.run("hack nim -- no-such-command").fails(2, &["no-such-command"]);
    if has("g++") {
        boyi.run("hack nim sol.cpp").fails(2, &["nothing", "error"]);
    }
}

/// Sticks, 1 to 3 at a time; wrong from a million on if `fault` is.
fn sticks(fault: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int t, n, a; for (scanf(\"%d\", &t); t--;) {{ int x = 0;\n\
         for (scanf(\"%d\", &n); n--;) scanf(\"%d\", &a), x ^= {fault} ? 1 : a % 4;\n\
         puts(x ? \"first\" : \"second\"); }} }}\n"
    )
}

#[test]
fn beyond_search_the_report_says_what_judged_the_answers() {
    if !has("gcc") {
        return;
    }
    let boyi = Fixture::new();
    let rules = boyi.with("cses1098.py").read("cses1098.py");
    boyi.write("bare.py", rules.split("def guess").next().unwrap())
        .write("spoiled.py", rules.replace("% 4", "% 5"));
    boyi.write("right.c", sticks("0"))
        .write("large.c", sticks("a >= 100000000"))
        .write("small.c", sticks("a == 4"));

    let report = boyi.run(&format!("hack cses1098.py large.c --json {PATIENT}")).json(1);
    assert_eq!([&report["oracle"], &report["input"]], ["proof", "1\n1\n100000000\n"]);
    let report =
        boyi.run(&format!("hack bare.py large.c --against right.c --json {PATIENT}")).json(1);
    assert_eq!((&report["oracle"], &report["expected"]), (&"against".into(), &"second\n".into()));
    boyi.run("hack bare.py right.c --against small.c").fails(2, &["is not fit", "--against"]);

    let report = boyi.run("hack spoiled.py right.c --max-inputs 40 --json").json(0);
    assert!(report["notes"].to_string().contains("guess was not used"), "{report}");
    assert!(report["coverage"].as_array().unwrap().iter().all(|part| part["oracle"] != "guess"));
}

#[test]
fn a_program_in_place_of_the_game_is_named() {
    Fixture::new().run("hack sol.cpp duel").fails(2, &["`sol.cpp` is a program", "comes first"]);
}

#[test]
fn a_run_of_few_cases_says_so() {
    if has("g++") {
        let boyi = Fixture::new();
        let report =
            boyi.with("stone_correct.cpp").run("hack stone-game stone_correct.cpp --max-inputs 3");
        assert!(report.exits(0).contains("These are few cases. A longer --time"));
    }
}
