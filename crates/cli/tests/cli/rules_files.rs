//! `boyi new`, the meaning of a rules file, and the mistakes that people make in one.

use std::process::{Command, Stdio};
use std::time::Duration;

use insta::assert_snapshot;

use crate::fixture::{Fixture, Run, repository};

pub(crate) const GAME: &str = "\
from boyi import *
line(n=Int(0, 99))
def start(n):
    return n
def moves(p):
    return [p - d for d in (1, 2) if d <= p]
output = ('First', 'Second')
";
pub(crate) const MOVES: &str = "[p - d for d in (1, 2) if d <= p]";

/// Runs `command` on `GAME` with each `from` replaced by its `to`.
pub(crate) fn edited(edits: &[(&str, &str)], command: &str, input: &str) -> Run {
    let source = edits.iter().fold(GAME.to_owned(), |source, (from, to)| {
        assert!(source.contains(from), "{from}");
        source.replace(from, to)
    });
    Fixture::new().write("game.py", source).feed(&format!("{command} game.py"), input)
}

#[test]
fn a_new_file_runs_as_it_is() {
    let boyi = Fixture::new();
    boyi.run("new game.py").exits(0);
    assert!(boyi.read("boyi.pyi").contains("class Ints"));
    assert_eq!(boyi.feed("solve game.py", "2\n4 3\n5 3\n").exits(0), "Second\nFirst\n");
    boyi.run("verify game.py --max-cases 200").exits(0);
    boyi.write("game.py", "mine").run("new game.py").fails(2, &["already exists"]);
    assert_eq!(boyi.read("game.py"), "mine");
}

#[test]
fn the_examples_are_the_tested_files() {
    let contents = |folder: &str| -> Vec<_> {
        repository(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|end| end == "py"))
            .map(|path| std::fs::read(path).unwrap())
            .collect()
    };
    let examples = contents("examples");
    let tested = ["corpus/solve", "corpus/prove"].map(contents).concat();
    let page = std::fs::read_to_string(repository("docs/checkers.md")).unwrap();
    let is_in_page = |example: &[u8]| {
        let text = String::from_utf8_lossy(example);
        text.split_once("\n\n").is_some_and(|(_, code)| page.contains(code))
    };
    assert!(examples.len() >= 5);
    // `just proofs` reads this one where it lies.
    let tested =
        [tested, vec![std::fs::read(repository("examples/stone_game.py")).unwrap()]].concat();
    assert!(examples.iter().all(|example| tested.contains(example) || is_in_page(example)));
}

#[test]
fn mistakes_are_told_in_terms_of_the_file() {
    let mistakes = [
        ("def moves(p):", "def moves(p)"),
        (MOVES, "[p - 1] if 1 // (p - 3) + 2 else []"),
        ("def start(n)", "def start(m)"),
        (MOVES, "[{'left': p}]"),
        (MOVES, "[reversed([p])]"),
        (MOVES, "p - 1"),
        (MOVES, "None"),
        (MOVES, "[Gain(1, 0)]"),
        (MOVES, "[p]"),
        ("Int(0, 99)", "Int(9, 0)"),
        ("Int(0, 99)", "Int(0, 'm')"),
        ("Int(0, 99)", "Int(0, 2.5)"),
        ("Int(0, 99)", "Int(0, 9), k=Int(0, 'n / 2')"),
        ("Int(0, 99)", "Int(0, 9), k=Int('n + 1', 'n')"),
        ("def moves", "def move"),
        ("output =", "outputs ="),
        ("output =", "play = 'misère'\noutput ="),
        ("output =", "def valid(n): return n < 5\noutput ="),
    ];
    let told = mistakes.map(|edit| {
        // Python's own wording differs between versions.
        let run =
            edited(&[edit], "solve", "5").to_string().replace("invalid syntax", "expected ':'");
        format!(
            "{} => {}\n{}",
            edit.0,
            edit.1,
            run.replace("integer division or modulo by zero", "division by zero")
        )
    });
    assert_snapshot!(told.join("\n"));
}

#[test]
fn print_goes_to_standard_error() {
    let run = edited(
        &[("    return n", "    print('from', n); import os; os.write(1, b'raw'); return n")],
        "solve",
        "3",
    );
    assert_eq!((run.stderr.as_str(), run.stdout.as_str()), ("from 3\nraw", "Second\n"));
}

#[test]
fn endless_work_stops_at_the_budget() {
    let endless_loop = ("    return [p", "    while True: pass\n    return [p");
    edited(&[endless_loop], "solve --budget-secs 0.5", "5")
        .fails(3, &["line 6", "position 5", "--budget-secs"]);
    edited(&[(MOVES, "[sum(__import__('itertools').count())]")], "solve --budget-secs 0.3", "5")
        .fails(3, &["--budget-secs"]);
    edited(&[(MOVES, "[p + 1]")], "solve --budget-secs 0.5", "5").fails(3, &["--budget-secs"]);
    edited(&[(MOVES, "[p + 1]")], "solve --budget-mib 16 --budget-secs 99", "5")
        .fails(3, &["--budget-mib"]);
    let report = edited(
        &[endless_loop, ("output =", "def guess(n): return True\noutput =")],
        "verify --json --time 0.5",
        "",
    )
    .json(3);
    assert_eq!(report["verdict"], "inconclusive");
}

#[test]
fn a_missing_python_is_explained() {
    edited(&[], "solve --python no-such-python", "5")
        .fails(2, &["no-such-python", "3.9", "--python"]);
    edited(&[], "solve --python false", "5").fails(2, &["3.9"]);
}

#[test]
fn no_worker_outlives_a_killed_command() {
    let boyi = Fixture::new();
    let busy = "    import itertools, os; print(os.getpid(), file=open('id', 'w'), flush=True); sum(itertools.count())\n    return [p";
    boyi.write("game.py", GAME.replace("    return [p", busy)).write("id", "").write("in", "5");
    let mut child =
        boyi.command("solve game.py in --budget-secs 600").stdout(Stdio::null()).spawn().unwrap();
    let wait_until = |done: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            done() || {
                std::thread::sleep(Duration::from_millis(20));
                false
            }
        })
    };
    assert!(wait_until(&|| boyi.read("id").ends_with('\n')));
    child.kill().and_then(|()| child.wait()).unwrap();
    let state = || {
        Command::new("ps")
            .args(["-o", "stat=", "-p", boyi.read("id").trim()])
            .output()
            .unwrap()
            .stdout
    };
    assert!(wait_until(&|| state().trim_ascii().first().is_none_or(|&state| state == b'Z')));
}

#[test]
fn sums_are_played_whole_where_grundy_values_are_not_valid() {
    let solve = |edits: &[(&str, &str)], n: &str| edited(edits, "solve", n).exits(0);
    let twins = ("    return n", "    return Sum([n, n])");
    // Equal parts cancel in normal play only.
    assert_eq!(solve(&[twins], "1"), "Second\n");
    assert_eq!(solve(&[twins, ("output =", "play = 'misere'\noutput =")], "1"), "First\n");
    // The first player takes one, the second two.
    let partisan = [twins, ("moves(p)", "moves(p, turn)"), ("(1, 2)", "[1 + turn]")];
    assert_eq!(solve(&partisan, "1"), "First\n");
    // A part that can be kept going for ever.
    assert_eq!(
        solve(&[twins, (MOVES, "[p, 0] if p else []"), ("'Second'", "'Second', 'Draw'")], "1"),
        "Draw\n"
    );
    // Whoever empties either part wins at once.
    assert_eq!(solve(&[twins, (MOVES, "[p - 1] if p else LOSE")], "1"), "First\n");
    edited(&[(MOVES, "[Gain(1, p)]"), ("output =", "play = 'score'\noutput =")], "solve", "1")
        .fails(2, &["cycle"]);
}

#[test]
fn a_generator_supplies_what_valid_would_refuse() {
    let guess = "def guess(n): return n % 3 != 0 if n < 4900 else 'wrong'\ndef valid(n): return n % 700 == 0\noutput =";
    let wide = ("Int(0, 99)", "Int(0, 10**6)");
    let generator = (
        "def start",
        "def generate(rng, size): return {'n': 700 * rng.randint(0, size)}\ndef start",
    );
    assert_eq!(
        edited(&[wide, ("output =", guess), generator], "verify --json", "").json(1)["input"],
        "4900\n"
    );
    let illegal = ("def start", "def generate(rng, size): return {'n': -1}\ndef start");
    let guess = ("output =", "def guess(n): return n % 3 != 0\noutput =");
    edited(&[wide, guess, illegal], "verify", "").fails(2, &["`generate`", "n = -1"]);
}
