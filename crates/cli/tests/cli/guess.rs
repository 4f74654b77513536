use std::fs::File;

use insta::assert_snapshot;
use serde_json::Value;

use crate::fixture::{Fixture, Run, has, repository};

/// Time enough that steps decide and the clock never does, however busy the machine is.
const UNHURRIED: &str = "--time 600";

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_else(|| panic!("no {field} in {object}"))
}

/// The C++ must survive `hack`, which has the game's own formula for the largest cases. Then the
/// Python, appended to a rules file that lacks its last line break, must pass `verify`.
fn assert_right(folder: &Fixture, game: &str, found: &Value, seconds: f64) {
    if has("g++") {
        folder.write("sol.cpp", text(found, "cpp"));
        let hack = format!("hack {game} sol.cpp --time {seconds} --time-limit 30 --jobs 1 --json");
        assert_eq!(folder.run(&hack).json(0)["verdict"], "agree");
    }
    if game.ends_with(".py") {
        folder.write(game, folder.read(game).trim_end().to_owned() + text(found, "python"));
        let verify = format!("verify {game} --time {seconds} --json");
        assert_eq!(folder.run(&verify).json(0)["verdict"], "agree");
    }
}

/// The Python of a right formula, without the figures of its evidence, which move with the cost of search.
fn formula(game: &str) -> String {
    let folder = Fixture::new();
    if game.ends_with(".py") {
        folder.with(game);
    }
    let found = folder.run(&format!("guess {game} {UNHURRIED} --json")).json(0);
    assert_right(&folder, game, &found, 1.0);
    let (evidence, function) = text(&found, "python").split_once("def guess").unwrap();
    assert!(evidence.starts_with("\n\n# A conjecture"), "{evidence}");
    assert!(found["evidence"]["searched"].as_u64() > Some(500), "{found}");
    format!("def guess{function}")
}

macro_rules! formulas {
    ($($test:ident: $game:literal,)*) => {$(
        #[test]
        fn $test() {
            assert_snapshot!(formula($game));
        }
    )*};
}

formulas! {
    ervin_joker: "ervin-joker",
    one_two_k: "one-two-k",
    calendar: "calendar",
    bash: "bash",
    wythoff: "wythoff",
    fibonacci: "fibonacci",
    nim: "nim",
    misere_nim: "misere-nim",
    sticks: "cses1098.py",
    stairs: "cses1099.py",
    crosses: "cpalgo_crosses.py",
    palindrome: "cf276B.py",
}

/// So small that search covers every input at once.
const SMALL_GAME: &str = "from boyi import *
tests(10)
line(n=Int(0, 40), max=Int(1, 9))
def start(n): return n
def moves(p, max): return [p - d for d in range(1, max + 1) if d <= p]
output = ('first', 'second')";

#[test]
fn whole_outputs_in_both_languages() {
    let folder = Fixture::new();
    folder.write("g.py", SMALL_GAME);
    let run = |flags| folder.run(&format!("guess g.py {UNHURRIED} {flags}"));
    assert_snapshot!(format!("{}\n{}", run(""), run("--lang cpp")));
    assert_right(&folder, "g.py", &run("--json").json(0), 0.5);
}

#[test]
fn a_file_in_another_encoding_is_not_ruined_by_appending() {
    let utf16 = format!("\u{feff}{SMALL_GAME}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // The formula names the field, which has a letter beyond ASCII.
    let text = format!("# coding: latin-1\n{}", SMALL_GAME.replace("max", "m\u{e4}x"));
    let latin1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    for (source, words) in [(utf16, "UTF-16"), (latin1, "not in UTF-8")] {
        let folder = Fixture::new();
        let file = File::options().append(true).open(folder.write("g.py", &source).path("g.py"));
        let run = folder.command(&format!("guess g.py {UNHURRIED}")).stdout(file.unwrap()).output();
        Run::from(run.unwrap()).fails(2, &["nothing is appended", words]);
        assert_eq!(std::fs::read(folder.path("g.py")).unwrap(), source);
    }
}

#[test]
fn independent_parts_are_guessed_one_at_a_time() {
    let folder = own_game("lasker.py");
    let found = folder.run(&format!("guess lasker.py {UNHURRIED} --json")).json(0);
    assert_right(&folder, "lasker.py", &found, 1.0);
    assert!(text(&found, "python").contains("reduce(xor, "), "{found}");
}

#[test]
fn no_formula_for_grundys_game_whose_losses_come_late() {
    let folder = Fixture::new();
    folder.with("cses2207.py");
    // The shorter the time, the likelier the search is to end in a gap between losses.
    for seconds in [0.3, 1.0, 3.0] {
        let seen = folder.run(&format!("guess cses2207.py --time {seconds} --json")).json(3);
        assert_eq!((&seen["verdict"], &seen["python"]), (&"no-formula".into(), &Value::Null));
    }
}

#[test]
fn without_a_formula_only_comments_are_printed() {
    let folder = Fixture::new();
    let run = folder.with("abc206_f.py").run("guess abc206_f.py --time 4");
    assert!(run.stderr.contains("No formula found"), "{run}");
    let comments = run.exits(3);
    assert!(comments.lines().all(|line| line.is_empty() || line.starts_with("# ")), "{comments}");
    assert!(comments.contains("the first being: 2 / 1 2 / 2 3;"), "{comments}");
}

#[test]
fn bad_usage_and_broken_rules() {
    let folder = Fixture::new();
    folder.run("guess nim --lang cobol").fails(2, &["python", "cpp"]);
    folder.run("guess nimm").fails(2, &["`nim`"]);
    folder.write("g.py", SMALL_GAME.replace("p - d", "p // (p - 5)"));
    folder.run("guess g.py").fails(2, &["ZeroDivisionError"]);
}

fn own_game(name: &str) -> Fixture {
    let folder = Fixture::new();
    folder.write(name, std::fs::read(repository("corpus/guess").join(name)).unwrap());
    folder
}

/// Prints the figures of `docs/guess.md`, and fails on a wrong formula.
#[test]
#[ignore = "takes some fifteen minutes"]
fn no_rules_file_gets_a_wrong_formula() {
    for games in ["corpus/guess", "corpus/solve"] {
        let entries = std::fs::read_dir(repository(games)).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end == "py")) {
            let (folder, game) = (Fixture::new(), path.file_name().unwrap().to_str().unwrap());
            let run = folder
                .write(game, std::fs::read(path).unwrap())
                .run(&format!("guess {game} --json"));
            println!("{game}: {}", if run.code == 0 { "found" } else { "none" });
            if run.code != 3 {
                assert_right(&folder, game, &run.json(0), 5.0);
            }
        }
    }
}

#[test]
fn a_draw_that_shares_the_word_of_a_loss_is_not_listed_as_one() {
    let rules = "from boyi import *\nline(n=Int(0, 10**6))\ndef start(n): return n\n\
        def moves(p): return [LOSE if p * p * 7919 % 1009 % 2 else DRAW if p % 5 else WIN]\n\
        output = ('Yes', 'No', 'No')\n";
    let boyi = Fixture::new();
    let seen = boyi.write("game.py", rules).run("guess game.py --time 1 --json").json(3);
    let losses = seen["first_losses"].as_array().unwrap();
    let is_lost = |n: u64| n * n * 7919 % 1009 % 2 == 1;
    assert!(
        losses.len() > 3 && losses.iter().all(|n| is_lost(n.as_str().unwrap().parse().unwrap())),
        "{seen}"
    );
}

#[test]
fn a_word_with_question_marks_is_no_trigraph() {
    let rules = "from boyi import *\nline(n=Int(0, 20))\ndef start(n): return n\n\
        def moves(p): return [p - 1] if p else []\noutput = ('A??/', 'B???=')\n";
    let boyi = Fixture::new();
    let cpp = boyi.write("game.py", rules).run("guess game.py --lang cpp --time 600").exits(0);
    if has("g++") {
        let hack = "hack game.py sol.cpp --flags -std=c++11 --max-inputs 9 --time 600";
        boyi.write("sol.cpp", cpp).run(hack).exits(0);
    }
}
