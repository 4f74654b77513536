//! Python in a rules file means what its author takes it to mean, and moves have the judge's words.

use crate::fixture::Fixture;
use crate::rules_files::{GAME, MOVES, edited};

/// The answers for 1 to 4 stones, with `body` as that of `moves` and `helper` beside it.
fn with_generator(body: &str, helper: &str) -> crate::fixture::Run {
    let (from, to) = (format!("    return {MOVES}"), format!("{body}\n{helper}"));
    edited(&[(&from, &to), ("line(", "tests(9)\nline(")], "solve", "4 1 2 3 4")
}

const TAKE: &str = "    yield from (p - d for d in (1, 2) if d <= p)";
const MISERE: &str = "Second\nFirst\nFirst\nSecond\n";

#[test]
fn what_a_generator_returns_is_used() {
    let ends = format!("    if p == 0:\n        return WIN\n{TAKE}");
    let helper = format!("def helper(p):\n{ends}");
    assert_eq!(with_generator(&ends, "").exits(0), MISERE);
    assert_eq!(with_generator("    return helper(p)", &helper).exits(0), MISERE);
    assert_eq!(with_generator("    return (yield from helper(p))", &helper).exits(0), MISERE);
    let caught = "    found, moves = [], helper(p)\n    try:\n        while True: found.append(next(moves))\n    except StopIteration as stop:\n        return stop.value or found";
    assert_eq!(with_generator(caught, &helper).exits(0), MISERE);
    let rest = "    if p == 0: return []\n    yield p - 1\n    if p > 1: return [p - 2]";
    assert_eq!(with_generator(rest, "").exits(0), "First\nFirst\nSecond\nFirst\n");
}

#[test]
fn what_a_generator_returns_is_never_dropped() {
    let helper = format!("def helper(p):\n    if p == 0:\n        return WIN\n{TAKE}");
    for body in [
        "    yield from helper(p)",
        "    return list(helper(p))",
        "    for q in helper(p): yield q",
    ] {
        with_generator(body, &helper).fails(2, &["returns WIN", "line 10"]);
    }
    with_generator("    if p: yield 0\n    return WIN", "").fails(2, &["yield WIN", "line 8"]);
    with_generator("    if p == 0: return 0\n    yield 0", "").fails(2, &["returned 0"]);

    let boyi = Fixture::new();
    boyi.write("near.py", format!("from boyi import *\n{helper}"))
        .write("game.py", GAME.replace(MOVES, "list(__import__('near').helper(p))"))
        .feed("solve game.py", "1")
        .fails(2, &["returns WIN", "near.py\", line 4"]);
}

#[test]
fn equal_values_of_two_types_are_two_positions() {
    let types = "from collections import namedtuple\nfrom dataclasses import make_dataclass\nfrom enum import IntEnum\n\
        A, B, E = namedtuple('A', 'x'), namedtuple('B', 'x'), IntEnum('E', 'x')\n\
        D = make_dataclass('D', ['x'], frozen=True)\n";
    for pair in [
        "1, True",
        "(9, 0), (9, False)",
        "((1,),), ((1.0,),)",
        "frozenset([1]), frozenset([True])",
        "A(1), B(1)",
        "(1,), A(1)",
        "A(1), A(True)",
        "1, E.x",
        "D(1), D(True)",
    ] {
        // The first of the pair is lost and the second won, whichever is met first.
        let source = format!(
            "from boyi import *\n{types}PAIR = {pair}\ntests(9)\nline(n=Int(0, 3))\n\
             def start(n): return PAIR[n] if n < 2 else str(n)\n\
             def moves(p):\n    if isinstance(p, str): return [PAIR[int(p) - 2]]\n    \
             return WIN if repr(p) == repr(PAIR[1]) else LOSE\n\
             output = ('W', 'L')\n"
        );
        let boyi = Fixture::new();
        let run = boyi.write("game.py", source).feed("solve game.py", "4 0 3 1 2");
        assert_eq!(run.exits(0), "L\nL\nW\nW\n", "{pair}");
    }
}

#[test]
fn a_file_is_read_by_its_coding_line() {
    let (head, tail) = GAME.split_once("First").unwrap();
    let gbk = [head.as_bytes(), b"\xcf\xc8\xca\xd6", tail.as_bytes()].concat();
    let boyi = Fixture::new();
    boyi.write("game.py", [b"# coding: gbk\n", &gbk[..]].concat());
    assert_eq!(boyi.feed("solve game.py", "1").exits(0), "先手\n");
    boyi.write("game.py", gbk).feed("solve game.py", "1").fails(2, &["0xcf", "line 7", "coding"]);
}

#[test]
fn the_winning_moves_of_a_long_sum_are_found() {
    let boyi = Fixture::new();
    let input = format!("20001\n{}5\n", "7 ".repeat(20_000));
    let output = boyi.with("luoguP1247.py").feed("solve luoguP1247.py", &input).exits(0);
    assert!(output.starts_with("5 1\n2 7 7 "), "{}", &output[..20]);
    let why = boyi.feed("explain luoguP1247.py --json", &input).json(0);
    assert_eq!(why["best_move_count"], 20_001);
}

const NAMED: (&str, &str) = (MOVES, "[Move(('take', d), p - d) for d in (1, 2, 4) if d <= p]");
const WORDS: &str = "output = ('First', 'Second')";

#[test]
fn best_and_explain_give_the_words_of_a_move() {
    let best = (WORDS, "def output(best): return best or 'none'");
    assert_eq!(edited(&[NAMED, best], "solve", "4").exits(0), "take 1\ntake 4\n");
    assert_eq!(edited(&[NAMED, best], "solve", "3").exits(0), "none\n");
    edited(&[best], "solve", "4").fails(2, &["`best`", "Move(words, move)", "line 5"]);
    let why = edited(&[NAMED], "explain --json", "4").json(0);
    assert_eq!(
        why["best_moves"],
        serde_json::json!(["take 1  (move to 3)", "take 4  (move to 0)"])
    );
}

#[test]
fn a_line_of_play_is_shown_only_if_the_answer_rests_on_it() {
    let no_start = ("def start(n):\n    return n\n", "");
    let count = (WORDS, "def output(n, solve): return sum(solve(m) < 0 for m in range(n + 1))");
    for edits in [&[no_start, count][..], &[count]] {
        let why = edited(edits, "explain --json", "7").json(0);
        assert_eq!((&why["answer"], &why["line"]), (&"3".into(), &serde_json::json!([])));
    }
    let own = (WORDS, "def output(n, solve): return solve(n)");
    assert!(edited(&[own], "explain", "7").exits(0).contains("move to 6"));
    edited(&[no_start], "solve", "7").fails(2, &["`start` is missing"]);
}

#[test]
fn a_file_may_have_its_own_uses_of_boyis_names() {
    let source = "from boyi import *\nfrom random import sample\ndef Move(p): return [p - 1] if p else []\n\
        ignore_case = limits = features = [0]\nline(best=Int(0, 9), Grid=Int(0, 9))\n\
        def Graph(n): return sample([n], 1)[0]\ndef check(n): return n\nchecker = interactive = 3\n\
        def start(best): return check(Graph(best))\ndef moves(p): return Move(p)\n\
        def output(best, Grid, value): return best, Grid, value\n";
    let boyi = Fixture::new();
    assert_eq!(boyi.write("game.py", source).feed("solve game.py", "3 5").exits(0), "3 5 1\n");
    let own = (WORDS, "def output(value, best='own', **others): return best, *sorted(others)");
    assert_eq!(edited(&[own], "solve", "1").exits(0), "own n solve winning\n");
}

#[test]
fn a_score_is_no_win_loss_or_draw() {
    let points = [
        ("Int(0, 99)", "Int(0, 4)"),
        (MOVES, "[Gain(1, p - 1)] if p else []"),
        (WORDS, "play = 'score'\ndef guess(n): return n % 2"),
    ];
    let report = edited(&points, "verify", "").exits(0);
    assert!(report.contains("agree") && !report.contains("drawn") && !report.contains("won"));
}

#[test]
fn a_cached_function_recurses_as_deeply_as_the_docs_say() {
    let deep = "from functools import cache\n@cache\ndef depth(n): return n and 1 + depth(n - 1)\n\
        def output(): return depth(29_000), depth(9), depth.cache_info().hits";
    if cfg!(target_os = "linux") {
        assert_eq!(edited(&[(WORDS, deep)], "solve", "1").exits(0), "29000 9 1\n");
    }
}

#[test]
fn one_ply_refutes_a_guess_that_is_wrong_only_beyond_search() {
    let far = ("Int(0, 99)", "Int(1, 10**9)");
    let guess = |formula: &str| format!("{WORDS}\ndef guess(n): return {formula}");
    let (late, lazy) = (guess("n % 3 != 1 or n > 10**8"), guess("n < 10**8"));
    let points = "play = 'score'\ndef guess(n): return n % 2 * (5 if n < 10**8 else 4)";
    let shapes: [&[(&str, &str)]; 3] = [
        &[far, ("return n", "return n - 1"), (WORDS, &late)],
        &[far, (MOVES, "(q or WIN for q in range(p))"), (WORDS, &lazy)],
        &[far, (MOVES, "[Gain(5, p - 1)] if p else []"), (WORDS, points)],
    ];
    for edits in shapes {
        let report = edited(edits, "verify --json", "").json(1);
        let n: u64 = report["input"].as_str().unwrap().trim().parse().unwrap();
        assert!(n >= 100_000_000, "{report:#}");
    }
}

#[test]
fn a_difference_that_the_audit_sees_has_the_whole_command_done_again() {
    // The function's code is no longer that of its text, which is all that the evaluator reads.
    let rules = "from boyi import *\ntests(9)\nline(n=Int(0, 9))\ndef start(n): return n
def moves(p): return [p - 1] if p else []
other = lambda p: [p - d for d in (1, 2) if d <= p]
moves.__code__ = other.__code__.replace(co_name='moves', co_firstlineno=5)
output = ('W', 'L')\n";
    let boyi = Fixture::new();
    let run = boyi.write("game.py", rules).feed("solve game.py", "3 1 3 2");
    assert_eq!(run.stderr.matches("done again in Python").count(), 1, "{}", run.stderr);
    assert_eq!(run.exits(0), "W\nL\nW\n");
    assert_eq!(boyi.run("table game.py").exits(0), boyi.run("table game.py --no-native").exits(0));
}

#[test]
fn one_ply_follows_a_move_that_keeps_the_turn() {
    // Taking two stones keeps the turn, and every odd pile wins.
    let far = ("Int(0, 99)", "Int(0, 10**9)");
    let again = (MOVES, "[p - 1][:p] + [Again(p - 2)] * (p > 1)");
    let guess = format!("{WORDS}\ndef guess(n): return n % 2 == 1 and n < 10**8");
    let report = edited(&[far, again, (WORDS, &guess)], "verify --json", "").json(1);
    assert!(report["input"].as_str().unwrap().trim().parse::<u64>().unwrap() >= 100_000_000);
}

#[test]
fn a_sheet_that_is_cut_either_way_has_the_grundy_values_that_python_finds() {
    let rules = "from boyi import *\nline(w=Int(2, 99), h=Int(2, 99))\noutput = 'A', 'B'\n\
        def start(w, h): return w, h\ndef moves(p):\n    w, h = p\n    \
        for x in range(2, w - 1): yield Sum([(x, h), (w - x, h)])\n    \
        for y in range(1, h - 2): yield Sum([(w, y), (w, h - y)])\n";
    let boyi = Fixture::new();
    boyi.write("r.py", rules);
    let [native, python] = ["", "--no-native"].map(|flag| {
        boyi.run(&format!("table r.py w=70..72 h=2..40 --grundy --csv {flag}")).exits(0)
    });
    assert_eq!(native, python);
    assert_eq!(native.lines().count(), 1 + 3 * 39);
}
