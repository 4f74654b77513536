//! Problems with several right outputs: `@checker` and `--checker`.

use boyi_engine::Problem;
use boyi_rules_file::RulesFile;
use boyi_search::Budget;

use crate::fixture::{Fixture, Run, has};

/// Take 1, 2 or 4 stones, and print any winning take, or 0.
const GAME: &str = "\
from boyi import *
tests(20)
line(n=Int(0, 9))
def start(n): return n
def moves(p): return [Move(d, p - d) for d in (1, 2, 4) if d <= p]
def output(best): return best[0] if best else 0
@checker
def check(got, best):
    return got.int(0, 4) in (best or [0]) or 'it does not win'
";
/// Right, and not what `output` gives.
const OTHER: &str = "4 if n > 3 and n % 3 == 1 else n % 3";
const RULING: &str = "got.int(0, 4) in (best or [0]) or 'it does not win'";

fn fixture(game: &str, answer: &str) -> Fixture {
    let boyi = Fixture::new();
    let program = format!("for _ in range(int(input())):\n n = int(input()); print({answer})");
    boyi.write("game.py", game).write("sol.py", program);
    boyi
}

fn hack(game: &str, answer: &str, flags: &str) -> Run {
    fixture(game, answer).run(&format!("hack game.py --json --jobs 1 {flags} -- python3 -S sol.py"))
}

#[test]
fn any_right_output_passes() {
    let report = hack(GAME, OTHER, "--max-inputs 5").json(0);
    assert!(report["cases"].as_u64() > Some(0));
}

#[test]
fn a_wrong_output_is_refused_with_the_reason() {
    let report = hack(GAME, "min(n % 3, 1)", "").json(1);
    assert_eq!((&report["verdict"], &report["input"]), (&"wrong-answer".into(), &"1\n2\n".into()));
    assert!(report["details"].to_string().contains("it does not win"), "{report:#}");
}

#[test]
fn the_reader_refuses_a_word_that_does_not_fit() {
    let boyi = Fixture::new();
    let long = "got.word('YES', 'no', 'Ok') and got.ints(50, 0, 9) == (7,) * 50";
    let sevens = " 7".repeat(50);
    let source = GAME.replace(RULING, long).replace("best[0] if best else 0", "['Ok'] + [7] * 50");
    boyi.write("game.py", source);
    let game = RulesFile::load(&boyi.path("game.py"), "python3".as_ref()).unwrap();
    let (mut session, input) =
        (game.open().unwrap(), game.statement().format().parse("2 1 1").unwrap());
    let mut ruling = |second: &str, ignore_case| {
        let output = format!("YES{sevens}\n{second}");
        let objection = session.check(&input, &output, ignore_case, &mut Budget::default().meter());
        objection.unwrap().map(|it| (it.culprit, it.details.concat()))
    };
    assert_eq!(ruling(&format!("OK{sevens}"), true), None);
    for (second, culprit, reason) in [
        ("OK", Some(1), "`OK` stands where `YES`, `no` or `Ok`"),
        ("no 10", Some(1), "`10` is not from 0 to 9"),
        ("no +7", Some(1), "`+7` stands where an integer"),
        ("no 07", Some(1), "`07` stands where an integer"),
        ("no 7", Some(1), "ends where an integer"),
        (&format!("no{sevens} 7"), None, "after the last case"),
    ] {
        let (index, details) = ruling(second, false).unwrap();
        assert!(index == culprit && details.contains(reason), "{second}: {details}");
    }
}

#[test]
fn a_faulty_checker_accuses_nobody() {
    for (ruling, words) in [
        ("got.int(0, 4) == 0", "refuses the answer of `output`"),
        ("True", "refuses the answer of `output`"),
        ("got.word() and None", "returned None"),
    ] {
        fixture(&GAME.replace(RULING, ruling), OTHER)
            .feed("solve game.py", "1 1")
            .fails(2, &[words]);
    }
    let partial = GAME.replace(RULING, "{0: True, 1: True, 2: True}[got.int(0, 4)]");
    hack(&partial, OTHER, "").fails(2, &["KeyError"]);
}

#[test]
fn samples_guesses_and_test_sets_go_through_the_checker() {
    let more = format!("{GAME}sample('2 4 3', '4 0')\ndef guess(n): return {OTHER}\n");
    let boyi = fixture(&more, OTHER);
    boyi.run("verify game.py").exits(0);
    let set = boyi.run("gen game.py --out set --kill sol.py --max-inputs 5 --json").json(0);
    assert_eq!(set["survivors"], serde_json::json!(["sol.py"]));
    assert!(set["notes"].to_string().contains("checker"), "{set:#}");
    boyi.write("game.py", more.replace("'4 0'", "'2 0'"));
    boyi.run("table game.py").fails(2, &["the rules are wrong", "it does not win"]);
}

/// A checker by testlib's protocol. `ENDING` is what it does where the output is wrong.
const CHECKER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **names) {
    FILE *in = fopen(names[1], "r"), *out = fopen(names[2], "r"), *ans = fopen(names[3], "r");
    int n, got, right;
    for (fscanf(in, "%*d"); fscanf(in, "%d", &n) == 1;) {
        fscanf(out, "%d", &got), fscanf(ans, "%d", &right);
        if (right ? !got || (n - got) % 3 : got) fprintf(stderr, "no win from %d", n), ENDING;
    }
    return 0;
}
"#;

#[test]
fn a_checker_program_stands_in_for_the_comparison() {
    if !has("gcc") {
        return;
    }
    let plain = GAME.split("@checker").next().unwrap();
    let run = |answer: &str, checker: &str, inputs: u32| {
        fixture(plain, answer).write("check.c", checker).run(&format!(
            "hack game.py --json --jobs 1 --checker check.c --max-inputs {inputs} -- python3 -S sol.py"
        ))
    };
    let ending = |ending| CHECKER.replace("ENDING", ending);
    run(OTHER, &ending("exit(1)"), 5).exits(0);
    let report = run("min(n % 3, 1)", &ending("exit(1)"), 2000).json(1);
    assert_eq!(report["input"], "1\n2\n");
    assert!(report["details"].to_string().contains("no win from 2"));
    run("1", &ending("exit(3)"), 2000).fails(2, &["checker", "no win from"]);
    run("1", &ending("abort()"), 2000).fails(2, &["checker", "SIGABRT"]);
    run(OTHER, "int main() { return 1; }", 2000).fails(2, &["checker", "right answer"]);
}

#[test]
fn a_program_that_picks_a_right_move_at_random_is_accused_only_where_it_is_wrong() {
    let game = GAME.replace("tests(20)\n", "").replace("Int(0, 9)", "Int(0, 20)");
    // Both moves of the second list win. From 13 on, the program takes one of two that lose.
    let program = "import os\nn = int(input())\ncoin = os.urandom(1)[0] % 2\n\
        print(n % 3 if n % 3 != 1 or n < 4 else [2, 3][coin] if n >= 13 else [1, 4][coin])\n";
    let boyi = Fixture::new();
    boyi.write("game.py", game).write("sol.py", program);
    let report = boyi.run("hack game.py --json --time 900 -- python3 -S sol.py").json(1);
    let n: u32 = report["input"].as_str().unwrap().trim().parse().unwrap();
    assert!(n >= 13 && report["details"].to_string().contains("it does not win"), "{report:#}");
}
