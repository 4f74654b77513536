//! Hunts on rules files whose shape makes a fault hard to reach, or a claim easy to overstate.

use crate::fixture::{Fixture, has};

const WORDS: &str = "output = ('First', 'Second')\n";
/// Rules under which the first player loses at once.
const NO_MOVES: &str =
    "def start(): return 0\ndef moves(p): return []\noutput = ('First', 'Second')\n";
/// Takes one stone at a time from `n`.
const ONE_BY_ONE: &str = "def start(n): return n\ndef moves(p): return [p - 1] if p else []\n";

fn with_rules(parts: &[&str]) -> Fixture {
    let boyi = Fixture::new();
    boyi.write("game.py", format!("from boyi import *\n{}", parts.concat()));
    boyi
}

#[test]
fn a_field_that_costs_nothing_grows_past_one_that_does() {
    let boyi = with_rules(&["line(n=Int(1, 10**9), x=Int(1, 10**9))
play = 'score'
def start(n): return n
def moves(p, x): return [Gain(d * x, p - d) for d in range(1, p + 1)]
def guess(n, x): return n * x % 2**31
"]);
    assert_eq!(boyi.run("verify game.py --json").json(1)["oracle"], "search");
}

#[test]
fn rows_with_dead_ends_and_large_grids_reach_their_limits() {
    let edges = "line(n=Int(2, 10**5), m=Int(1, 10**5))\nline(e=Rows('m', u=Int(1, 'n'), v=Int('u + 1', 'n')))\n";
    let grid = "line(n=Int(1, 2000), m=Int(1, 2000))\nline(g=Rows('n', row=Str('m', '.#')))\n";
    for (format, limits) in [(edges, "100000 100000\n"), (grid, "2000 2000\n")] {
        let boyi = with_rules(&[format, NO_MOVES]);
        let suite = boyi.run("gen game.py --out t --json").json(0);
        let mut inputs = suite["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| boyi.read(&format!("t/{}", test["input"].as_str().unwrap())));
        assert!(inputs.any(|input| input.starts_with(limits)), "{suite}");
    }
}

#[test]
fn limits_that_are_not_reached_are_named() {
    let valid = "def valid(a): return len(a) < 50\n";
    let boyi = with_rules(&["line(n=Int(1, 1000))\nline(a=Ints('n', 0, 9))\n", NO_MOVES, valid]);
    let summary = boyi.run("gen game.py --out t").exits(0);
    assert!(
        summary.contains("reached only n = ") && summary.contains("Define `generate"),
        "{summary}"
    );
}

#[test]
fn a_guess_that_recurses_too_deeply_is_skipped() {
    let guess = "def wins(n): return n > 0 and not wins(n - 1)\ndef guess(n): return wins(n if n < 9 else 10**9 + n)\n";
    let report = with_rules(&["line(n=Int(1, 10))\n", ONE_BY_ONE, WORDS, guess])
        .run("verify game.py --json --max-cases 12")
        .json(0);
    assert!(
        report["skipped"].as_u64().unwrap() > 0
            && report["notes"].to_string().contains("RecursionError"),
        "{report}"
    );
    assert!(!report["coverage"].to_string().contains("every legal case"), "{report}");
}

#[test]
fn a_generator_may_fail_beyond_the_limits() {
    if has("gcc") {
        let generator =
            "def generate(rng, size): return {'n': size, 'a': rng.sample(range(100), size)}\n";
        let boyi =
            with_rules(&["line(n=Int(1, 100))\nline(a=Ints('n', 0, 99))\n", NO_MOVES, generator]);
        boyi.write("sol.c", "#include <stdio.h>\nint main(void) { puts(\"Second\"); }\n");
        boyi.run("hack game.py sol.c --max-inputs 300").exits(0);
    }
}

#[test]
fn trees_are_also_tried_in_other_edge_orders() {
    let guess = "def guess(adj): return any(list(near) != sorted(near) for near in adj)\n";
    with_rules(&["line(n=Int(2, 4))\nline(adj=Tree('n'))\n", NO_MOVES, guess])
        .run("verify game.py")
        .exits(1);
}

#[test]
fn the_sum_of_a_list_is_that_of_its_numbers() {
    let boyi = with_rules(&[
        "tests(10, sum_a=20)\nline(n=Int(1, 9))\nline(a=Ints('n', 1, 20))\n",
        NO_MOVES,
    ]);
    assert_eq!(boyi.feed("solve game.py", "2\n1\n9\n2\n5 6\n").exits(0), "Second\nSecond\n");
    boyi.feed("solve game.py", "2\n1\n9\n2\n6 6\n").fails(2, &["line 4", "sum of a reaches 21"]);
}

#[test]
fn a_move_is_taken_as_it_was_when_yielded() {
    let boyi = with_rules(&["line(a=Ints(3, 0, 9))
def start(a): return a
def moves(p):
    piles = list(p)
    for i in range(3):
        for piles[i] in range(p[i]):
            yield piles
        piles[i] = p[i]
def output(winning): return winning[0][1]
"]);
    assert_eq!(boyi.feed("solve game.py", "3 6 9").exits(0), "3 6 5\n");
}

#[test]
fn a_draw_follows_the_word_that_it_shares() {
    let run = Fixture::new()
        .with("cf1848A.py")
        .feed("solve cf1848A.py --words Free,Caught", "1\n2 2 1\n1 1\n1 2\n");
    assert_eq!(run.exits(0), "Free\n");
}

#[test]
fn a_fault_that_needs_large_numbers_is_found_with_no_guess() {
    let euclid = "tests(1000)\nline(a=Int(1, 2**31 - 1), b=Int(1, 2**31 - 1))
def start(a, b): return sorted((a, b))
def moves(p): return [sorted((p[0], x)) for x in range(p[1] - p[0], -1, -p[0])] if p[0] else []
";
    // It doubles the smaller number in 32 bits.
    let program = "for _ in range(int(input())):
    (a, b), wins = sorted(map(int, input().split())), True
    while b % a and b <= (2 * a + 2**31) % 2**32 - 2**31: a, b, wins = b - a, a, not wins
    print('First' if wins else 'Second')
";
    let boyi = with_rules(&[euclid, WORDS]);
    let hack = "hack game.py sol.py --max-inputs 1500 --json";
    assert_eq!(boyi.write("sol.py", program).run(hack).json(1)["verdict"], "wrong-answer");
}

#[test]
fn rules_that_read_a_global_of_starts_accuse_nobody() {
    let rules = "tests(10)\nline(n=Int(1, 99), k=Int(1, 99))
def start(n, k):\n    global K\n    K = k\n    return n
def moves(p): return range(max(0, p - K), p)
";
    let program = "for _ in range(int(input())):
    n, k = map(int, input().split())
    print('First' if n % (k + 1) else 'Second')
";
    with_rules(&[rules, WORDS])
        .write("sol.py", program)
        .run("hack game.py sol.py --max-inputs 60")
        .exits(0);
}

#[test]
fn slips_that_are_legal_python_are_named() {
    for (declarations, note) in [
        ("line(n=Int(1, 10^9))\n", "line 2 has `^` in a limit"),
        ("line(n=Int(1, 9))\nmisere = True\n", "does not read `misere`"),
        ("line(n=Int(1, 9))\ndef valid(n): assert n\n", "`valid` on line 3 has no `return`"),
    ] {
        let run = with_rules(&[declarations, ONE_BY_ONE, WORDS]).feed("solve game.py", "2");
        assert!(run.stderr.contains(note), "{}", run.stderr);
    }
}

#[test]
fn a_guess_in_another_spelling_answers_in_the_judges_words() {
    let guess = "ignore_case = True\ndef guess(n): return 'FIRST ' if n % 2 else 'second'\n";
    let boyi = with_rules(&["line(n=Int(0, 10**18))\n", ONE_BY_ONE, WORDS, guess]);
    let suite = boyi.run("gen game.py --out t --words Yes,No --trust-guess --json").json(0);
    let tests = suite["tests"].as_array().unwrap();
    assert!(tests.iter().any(|test| test["oracle"] != "search"), "{suite}");
    for test in tests {
        let output = boyi.read(&format!("t/{}", test["output"].as_str().unwrap()));
        assert!(output == "Yes\n" || output == "No\n", "{output:?}");
    }
}

#[test]
fn a_guess_of_free_text_is_not_used_where_spacing_counts() {
    let output = "def output(value): return f'{value} 7'\n";
    let guess = "def guess(n): return '1   7' if n % 2 else '-1   7'\n";
    let boyi = with_rules(&["line(n=Int(0, 10**18))\n", ONE_BY_ONE, output, guess]);
    boyi.write("sol.py", "print('1 7' if int(input()) % 2 else '-1 7')");
    let report = boyi.run("hack game.py sol.py --strict --max-inputs 120 --time 600").exits(0);
    assert!(report.contains("The guess was not used: its spacing"), "{report}");
}
