//! The rules are held against the statement's samples before anything else.

use crate::fixture::Fixture;
use crate::rules_files::GAME;

const WRONG: &str = "the rules are wrong";

/// `GAME` with many large cases, and `more` at its end.
fn game(more: &str) -> Fixture {
    let source = GAME.replace("line(n=Int(0, 99))", "tests(9); line(n=Int(0, 10**18))");
    let boyi = Fixture::new();
    boyi.write("game.py", source + more).write("sol.py", RIGHT);
    boyi
}

const RIGHT: &str =
    "for _ in range(int(input())): print('First' if int(input()) % 3 else 'Second')\n";

#[test]
fn every_command_stops_at_a_sample_that_search_contradicts() {
    let boyi = game("sample('2 1 3', 'First First')\ndef guess(n): return n % 3 > 0");
    for command in [
        "solve game.py",
        "explain game.py",
        "table game.py",
        "verify game.py",
        "guess game.py",
        "hack game.py sol.py",
        "gen game.py --out tests",
    ] {
        boyi.feed(command, "1 1").fails(2, &[WRONG, "line 8", "Second"]);
    }
}

#[test]
fn a_sample_must_be_a_legal_input() {
    game("sample('1 -1', 'First')").run("table game.py").fails(2, &[WRONG, "line 8", "-1"]);
    game("sample('1 5', 'First')\ndef valid(n): return n != 5")
        .run("table game.py")
        .fails(2, &[WRONG, "`valid`"]);
    game("sample('1 5', None)").run("table game.py").fails(2, &["strings", "line 8"]);
}

#[test]
fn a_case_beyond_search_is_named_and_the_others_are_checked() {
    let run =
        game("sample('3 1 1000000000000 3', 'First First Second')").feed("solve game.py", "1 1");
    assert!(run.stderr.contains("beyond search") && run.stderr.contains("case 2"), "{run}");
    assert_eq!(run.exits(0), "First\n");
    game("sample('3 1 1000000000000 3', 'First First First')")
        .run("table game.py")
        .fails(2, &[WRONG]);
}

#[test]
fn a_folder_is_read_as_oj_writes_it() {
    let boyi = game("");
    boyi.write("p/test/sample-1.in", "2\r\n1\r\n3\r\n")
        .write("p/test/sample-1.out", "Yes\r\nNo\r\n");
    boyi.run("table game.py --samples p/test").fails(2, &[WRONG, "sample-1.in"]);
    assert_eq!(boyi.feed("solve game.py --samples p --words Yes,No", "1 3").exits(0), "No\n");
    boyi.write("nim/sample-1.in", "1 2").write("nim/sample-1.out", "1");
    boyi.run("table wythoff --samples nim").fails(2, &["sample-1.in", "another"]);
    boyi.write("p/test/sample-2.in", "1 1")
        .run("table game.py --samples p")
        .fails(2, &["sample-2.out"]);
    boyi.run("table game.py --samples .").fails(2, &["no samples"]);
    boyi.run("table game.py --samples nowhere").fails(2, &["nowhere"]);
}

#[test]
fn samples_lead_a_hunt_even_beyond_search() {
    let boyi = game("sample('1 987654321987', 'Second')");
    boyi.write(
        "sol.py",
        "for _ in range(int(input())):\n n = int(input()); print('First' if n % 3 or n == 987654321987 else 'Second')",
    );
    let report = boyi.run("hack game.py sol.py --json --time 600").json(1);
    assert_eq!(
        (&report["input"], &report["oracle"]),
        (&"1\n987654321987\n".into(), &"sample".into())
    );
}

#[test]
fn samples_are_those_of_a_test_set() {
    let boyi = game("sample('2 7 3', 'First Second')");
    boyi.write("test/sample-1.in", "1\n5\n").write("test/sample-1.out", "First\n");
    boyi.run("gen game.py --out set --samples test").exits(0);
    assert_eq!(boyi.read("set/01-sample.in"), "2\n7\n3\n");
    assert_eq!(boyi.read("set/01-sample.out"), "First\nSecond\n");
    assert_eq!(boyi.read("set/02-sample.in"), "1\n5\n");
}

#[test]
fn a_derived_formula_that_contradicts_a_sample_shows_that_the_rules_are_wrong() {
    let boyi = game("sample('1 987654321987', 'First')");
    for command in ["gen game.py --out set", "solve game.py --by formula"] {
        boyi.feed(command, "1 1").fails(2, &[WRONG, "987654321987", "derived from the rules"]);
    }
}

#[test]
fn a_sample_in_a_folder_refutes_a_guess_beyond_search() {
    let boyi = game("def guess(n): return n % 3 != 0 or n == 987654321987");
    boyi.write("test/1.in", "1\n987654321987\n").write("test/1.out", "Second\n");
    let report = boyi.run("verify game.py --samples test --max-cases 50 --json").json(1);
    assert_eq!(report["oracle"], "sample", "{report}");
}
