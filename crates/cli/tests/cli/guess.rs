use std::fs::File;

use serde_json::Value;

use crate::fixture::{Fixture, Run, has, repository};

/// Time enough that steps decide and the clock never does, however busy the machine is.
const UNHURRIED: &str = "--time 600";

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_else(|| panic!("no {field} in {object}"))
}

/// The Python, appended to a rules file that lacks its last line break, must pass `verify`, and the C++
/// must then survive `hack`.
fn assert_right(folder: &Fixture, game: &str, found: &Value) {
    folder.write(game, folder.read(game).trim_end().to_owned() + text(found, "python"));
    assert_eq!(
        folder.run(&format!("verify {game} --max-cases 500 --json")).json(0)["verdict"],
        "agree"
    );
    if has("g++") && !found["cpp"].is_null() {
        folder.write("sol.cpp", text(found, "cpp"));
        let hack = format!("hack {game} sol.cpp --max-inputs 30 --time-limit 30 --jobs 1 --json");
        assert_eq!(folder.run(&hack).json(0)["verdict"], "agree");
    }
}

/// A folder with the rules file at `path` in it as `g.py`, without its known answer.
fn without_answer(path: &str) -> Fixture {
    let (folder, source) = (Fixture::new(), std::fs::read_to_string(repository(path)).unwrap());
    folder.write("g.py", source.split("\ndef guess(").next().unwrap());
    folder
}

/// The formula for the rules file at `path`, which must be right and hold `piece`.
fn assert_found(path: &str, piece: &str) -> Value {
    let folder = without_answer(path);
    let found = folder.run(&format!("guess g.py {UNHURRIED} --json")).json(0);
    assert!(text(&found, "python").contains(piece), "{}", text(&found, "python"));
    assert_right(&folder, "g.py", &found);
    found
}

#[test]
fn the_grundy_value_of_one_part_is_learnt() {
    assert_found("corpus/guess/halving.py", "odd_part(x + 1) // 2 for x in a");
}

#[test]
fn a_tree_is_measured() {
    assert_found("corpus/guess/cut_branches.py", "return branch_nimbers(children, 1)[0] != 0");
}

#[test]
fn an_output_for_each_place_is_guessed() {
    assert_found("corpus/codeforces/cf705B.py", "= prefix_sums(a)");
}

#[test]
fn the_features_of_the_file_are_used() {
    let found = assert_found("corpus/guess/hunch.py", "features(n)[\"squares\"]");
    assert_eq!(found["cpp"], Value::Null);
}

#[test]
#[ignore = "takes some fifteen seconds"]
fn a_formula_that_calls_start_is_translated_with_it() {
    let rules = "from boyi import *\nline(n=Int(1, 10**6))\n\
        def start(n): return (n * n * n // (n // 2 + 3) + n * n // 3) // 3 % 3\n\
        def moves(p): return [p - 1] if p else []\noutput = ('first', 'second')\n";
    let folder = Fixture::new();
    let cpp =
        folder.write("g.py", rules).run(&format!("guess g.py {UNHURRIED} --lang cpp")).exits(0);
    assert!(cpp.contains("start("), "{cpp}");
    if has("g++") {
        folder.write("sol.cpp", cpp).run("hack g.py sol.cpp --max-inputs 30 --time 600").exits(0);
    }
}

/// The formula for the rules file at `path`, with an SMT solver to prove it.
fn assert_proved(path: &str, piece: &str) {
    if has("cvc5") {
        let folder = without_answer(path);
        let mut command = folder.command(&format!("guess g.py {UNHURRIED} --json"));
        let found = Run::from(command.env_remove("BOYI_SOLVER").output().unwrap()).json(0);
        assert!(found["proved"] == true && text(&found, "python").contains(piece), "{found}");
    }
}

#[test]
fn a_constant_beyond_search_gives_a_proved_formula() {
    assert_proved("corpus/guess/fixed_limit.py", "n % 100001");
}

#[test]
fn a_large_constant_in_the_moves_of_a_part_is_learnt_from_small_ones() {
    assert_proved("corpus/guess/limited_piles.py", "x % 100001 for x in a");
}

#[test]
fn a_constant_above_every_limit_is_harmless_only_if_play_cannot_reach_it() {
    assert_found("corpus/codeforces/cf1102C.py", "return n\n");
    let folder = without_answer("corpus/guess/capped_total.py");
    let seen = folder.run(&format!("guess g.py {UNHURRIED} --json")).json(3);
    assert!(text(&seen, "seen").contains("9,876,543,210"), "{seen}");
}

#[test]
fn grundy_values_that_are_constant_on_intervals_are_followed_beyond_search() {
    // The values change after 3, 15, 81, 6,723 and 50,625, as the editorial of Codeforces 255E says.
    assert_found(
        "corpus/guess/roots.py",
        "if x <= 50625:\n            return 3\n        return 1\n",
    );
}

/// Nearly every graph that search solves is one cycle under other labels. A formula for one cycle once
/// passed for the whole answer.
#[test]
fn a_formula_for_one_shape_of_graph_is_not_taken_for_all() {
    let folder = without_answer("corpus/guess/cycles.py");
    let found = folder.run(&format!("guess g.py {UNHURRIED} --json")).json(0);
    // Cycles of 3 and 4, from which 2 to 3 vertices are taken: each alone is won, and so is their sum.
    // Two cycles of 3 are lost.
    let samples = "sample('7 2 3  1 2 2 3 3 1 4 5 5 6 6 7 7 4', 'Alice')\n\
        sample('6 2 3  1 2 2 3 3 1 4 5 5 6 6 4', 'Bob')\n\
        sample('9 1 3  1 2 2 3 3 1 4 5 5 6 6 4 7 8 8 9 9 7', 'Alice')\n";
    folder.write("g.py", folder.read("g.py") + samples + text(&found, "python"));
    assert_eq!(folder.run("verify g.py --max-cases 50 --json").json(0)["verdict"], "agree");
}

#[test]
fn the_guess_of_the_file_is_translated_unless_it_is_wrong() {
    let folder = Fixture::new();
    let own = "\ndef guess(n, max):\n    def rest(x):\n        while x > max:\n            x -= max + 1\n        return x\n    return rest(n) > 0\n";
    let cpp = folder
        .write("g.py", SMALL_GAME.to_owned() + own)
        .run(&format!("guess g.py {UNHURRIED} --lang cpp"))
        .exits(0);
    assert!(
        cpp.starts_with("// The `guess` of the rules file") && cpp.contains("Int rest("),
        "{cpp}"
    );
    if has("g++") {
        folder.write("sol.cpp", cpp).run("hack g.py sol.cpp --max-inputs 30").exits(0);
    }
    folder.write("g.py", SMALL_GAME.to_owned() + &own.replace("> 0", "> 1"));
    let run = folder.run(&format!("guess g.py {UNHURRIED} --lang cpp"));
    assert!(run.stderr.contains("not translated, since it is wrong for 1 "), "{run}");
    assert!(run.exits(0).contains("n % (max + 1) != 0"));
}

#[test]
fn a_translated_index_may_be_negative_unless_it_counts_a_loop() {
    let own = "\ndef guess(n, max):\n    wins = [True] * (max + 1)\n    \
        for i in range(max + 1):\n        wins[i] = i > 0\n        \
        wins[0] = any([wins[i] for i in [-max - 1]]) and i == 0\n    \
        for j in range(n % (max + 1) + 1):\n        j -= max + 1\n        \
        if j == n % (max + 1) - max - 1:\n            return wins[j]\n";
    let folder = Fixture::new();
    folder.write("g.py", SMALL_GAME.to_owned() + own);
    let cpp = folder.run(&format!("guess g.py {UNHURRIED} --lang cpp")).exits(0);
    assert!(
        cpp.starts_with("// The `guess` of the rules file") && cpp.contains("wins[i]"),
        "{cpp}"
    );
    if has("g++") {
        folder.write("sol.cpp", cpp).run("hack g.py sol.cpp --max-inputs 30").exits(0);
    }
}

/// So small that search covers every input at once.
const SMALL_GAME: &str = "from boyi import *
tests(10)
line(n=Int(0, 40), max=Int(1, 9))
def start(n): return n
def moves(p, max): return [p - d for d in range(1, max + 1) if d <= p]
output = ('first', 'second')";

#[test]
fn searching_every_input_is_a_proof() {
    let folder = Fixture::new();
    let found =
        folder.write("g.py", SMALL_GAME).run(&format!("guess g.py {UNHURRIED} --json")).json(0);
    let python = "\n\n# Proved for every legal input: it agrees with search on all 369 cases.\n\
        def guess(n, max):\n    max_ = max\n\n    return n % (max_ + 1) != 0\n";
    assert_eq!((text(&found, "python"), &found["proved"]), (python, &true.into()));
    assert_right(&folder, "g.py", &found);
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
fn no_formula_for_grundys_game_whose_losses_come_late() {
    let folder = Fixture::new();
    folder.with("cses2207.py");
    // The shorter the time, the likelier the search is to end in a gap between losses.
    for seconds in [0.3, 1.0] {
        let seen = folder.run(&format!("guess cses2207.py --time {seconds} --json")).json(3);
        assert_eq!((&seen["verdict"], &seen["python"]), (&"no-formula".into(), &Value::Null));
    }
}

#[test]
fn without_a_formula_only_comments_are_printed() {
    let folder = Fixture::new();
    let run = folder.with("abc206_f.py").run("guess abc206_f.py --time 2");
    assert!(run.stderr.contains("No formula found"), "{run}");
    let comments = run.exits(3);
    assert!(comments.lines().all(|line| line.is_empty() || line.starts_with("# ")), "{comments}");
    assert!(comments.contains("# No formula found."), "{comments}");
}

#[test]
fn bad_usage_and_broken_rules() {
    let folder = Fixture::new();
    folder.run("guess nim --lang cobol").fails(2, &["python", "cpp"]);
    folder.run("guess nimm").fails(2, &["`nim`"]);
    folder.write("g.py", SMALL_GAME.replace("p - d", "p // (p - 5)"));
    folder.run("guess g.py").fails(2, &["ZeroDivisionError"]);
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
