//! boyi plays against the program.

use serde_json::{Value, json};

use crate::fixture::{Fixture, Run};

/// Take one or two stones, and take the last. The program chooses its side.
const GAME: &str = "\
from boyi import *
line(n=Int(1, 9))
interactive(('First', 'Second'), won='0')
def start(n): return n
def moves(p): return [Move(d, p - d) for d in (1, 2) if d <= p]
";
const PLAYER: &str = "\
import sys
def say(*words): print(*words, flush=True)
def game(n):
    say('First' if n % 3 else 'Second')
    while True:
        if n % 3:
            take = n % 3
            say(take); n -= take
        reply = int(input())
        if reply == 0: return
        n -= reply
game(int(input()))
";

fn edit(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

fn hack(game: &[(&str, &str)], player: &[(&str, &str)], flags: &str) -> Run {
    Fixture::new()
        .write("game.py", edit(GAME, game))
        .write("sol.py", edit(PLAYER, player))
        .run(&format!("hack game.py --json --jobs 1 {flags} -- python3 -S sol.py"))
}

/// The dialogue in one line, with the judge's part in brackets and a star on the marked choice.
fn dialogue(report: &Value) -> String {
    let line = |line: &Value| {
        let (text, star) =
            (line["text"].as_str().unwrap(), ["*", ""][line["better"].is_null() as usize]);
        if line["from"] == "judge" { format!("[{text}]") } else { format!("{text}{star}") }
    };
    report["dialogue"].as_array().unwrap().iter().map(line).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_fails(run: Run, verdict: &str, lines: &str, words: &str) {
    let report = run.json(1);
    assert_eq!(
        (&report["verdict"], dialogue(&report)),
        (&json!(verdict), lines.into()),
        "{report:#}"
    );
    assert!(report["details"].to_string().contains(words), "{report:#}");
}

const FEW: (&str, &str) = ("Int(1, 9)", "Int(1, 4)");

#[test]
fn a_right_program_is_met_with_every_reply() {
    let report = hack(&[FEW], &[], "").json(0);
    assert_eq!(report["oracle"], "search");
    assert!(report["notes"].to_string().contains("Every line of replies was tried"), "{report:#}");
}

#[test]
fn the_choice_that_gave_up_the_win_is_marked() {
    let one_reply = ("take = n % 3", "take = 2 if n == 4 and 'reply' in locals() else n % 3");
    let run = hack(&[], &[one_reply], "");
    assert_fails(run, "wrong-answer", "[6] Second [2] 2* [2]", "has lost");
    let run = hack(
        &[],
        &[("'First' if n % 3", "'First' if n % 3 == 1"), ("if n % 3:", "if n % 3 == 1:")],
        "",
    );
    assert_fails(run, "wrong-answer", "[2] Second* [2]", "has lost");
}

#[test]
fn each_breach_of_the_protocol_gets_its_verdict() {
    let wrong = "wrong-answer";
    for (edit, verdict, lines, words) in [
        (("say(take)", "say(take + 2)"), wrong, "[1] First 3", "No legal move"),
        (("'First'", "'Alice'"), wrong, "[1] Alice", "`First` or `Second`"),
        (("say(take)", "sys.exit()"), wrong, "[1] First", "before the game is over"),
        (("0: return", "0: return say('bye')"), wrong, "[1] First 1 [0] bye", "after the end"),
        (("say(take)", "say(1 // 0)"), "runtime-error", "[1] First", "ZeroDivisionError"),
        (
            (
                "print(*words, flush=True)",
                "out.write('%s ' % words)\nout = open(1, 'w'); input = sys.stdin.readline",
            ),
            "time-limit",
            "[1]",
            "flush",
        ),
    ] {
        assert_fails(hack(&[FEW], &[edit], ""), verdict, lines, words);
    }
}

#[test]
fn a_program_that_floods_or_never_ends_is_stopped() {
    let one = ("Int(1, 9)", "Int(1, 1)");
    let flood = ("game(int(input()))", "while True: sys.stdout.write('x' * 65536)");
    assert_eq!(hack(&[one], &[flood], "").json(1)["verdict"], "output-limit");
    let spin = ("0: return", "0:\n            while True: pass");
    assert_fails(hack(&[one], &[spin], "--time-limit 0.3"), "time-limit", "[1] First 1 [0]", "CPU");
}

#[test]
fn cases_are_sent_one_game_at_a_time() {
    let count = ("game(int(input()))", "for _ in range(int(input())): game(int(input()))");
    let stale =
        ("def game(n):", "def game(n, games=[]):\n    games.append(n); n += len(games) > 1");
    let run = hack(&[FEW, ("line(", "tests(3); line(")], &[count, stale], "");
    assert_fails(run, "wrong-answer", "[2] [1] First 1 [0] [1] First 2", "No legal move");
    let until = ("game(int(input()))", "while n := int(input()): game(n)");
    let game = [("Int(1, 9)", "Int(1, 2)"), ("line(", "tests(until='0', max=2); line(")];
    Fixture::new()
        .write("game.py", edit(GAME, &game))
        .write("sol.py", edit(PLAYER, &[until]))
        .run("hack game.py --jobs 1 --max-inputs 6 -- python3 -S sol.py")
        .exits(0);
}

#[test]
fn a_case_that_the_programs_side_cannot_win_is_left_out() {
    let first = ("('First', 'Second')", "FIRST");
    let silent = ("say('First' if n % 3 else 'Second')", "pass");
    let report = hack(&[FEW, first], &[silent], "").json(0);
    assert!(report["notes"].to_string().contains("cannot win"), "{report:#}");
}

#[test]
fn a_draw_that_boyi_can_hold_ends_the_game() {
    // From 1 the mover can win, or pass into 0, where both pass for ever.
    let moves = "[Move('pass', 0)] + [Move('win', WIN)] * p";
    let game = [("Int(1, 9)", "Int(1, 1)"), ("[Move(d, p - d) for d in (1, 2) if d <= p]", moves)];
    let player = ("game(int(input()))", "say('First')\nwhile input(): say('pass')");
    assert_fails(hack(&game, &[player], ""), "wrong-answer", "[1] First pass* [pass] pass", "draw");
}

#[test]
fn hear_reads_moves_that_are_not_listed() {
    let hear = [
        ("won='0')", "won='0', hear=lambda got, p: p - got.int(1, min(p, 2)))"),
        ("for d in (1, 2)", "for d in (1,)"),
        FEW,
    ];
    assert_eq!(hack(&hear, &[], "").json(0)["oracle"], "play");
    let run = hack(&hear, &[("say(take)", "say(take + 2)")], "");
    assert_fails(run, "wrong-answer", "[1] First 3", "`3` is not from 1 to 1");
    let boyi = Fixture::new();
    boyi.write("game.py", edit(GAME, &hear)).feed("solve game.py", "1").fails(2, &["`hear`"]);
}

#[test]
fn faults_of_the_rules_are_not_the_programs() {
    for (edit, words) in [
        (("Move(d, p - d)", "p - d"), "needs words"),
        (("Move(d, p - d)", "Move((1,) * d, p - d)"), "first words"),
        (("Move(d, p - d)", "Move(1, p - d)"), "first words"),
        (("('First', 'Second')", "'First'"), "two different words"),
        (("def start", "play = 'score'\ndef start"), "score"),
        (("won='0'", "hear=lambda got, p: got.word() and None"), "`hear` must"),
    ] {
        hack(&[edit], &[], "").fails(2, &[words]);
    }
}

#[test]
fn other_commands_answer_with_the_side_or_refuse() {
    let boyi = Fixture::new();
    boyi.write("game.py", GAME).write("sol.py", PLAYER);
    assert_eq!(boyi.feed("solve game.py", "3").exits(0), "Second\n");
    boyi.run("gen game.py --out set").fails(2, &["interactive"]);
    boyi.run("hack game.py sol.py --against sol.py").fails(2, &["--against", "interactive"]);
    boyi.write("game.py", format!("{GAME}def guess(n): return n % 3 > 0"));
    boyi.run("verify game.py").exits(0);
}

#[test]
fn a_move_may_keep_the_turn() {
    let again = ("Move(d, p - d)", "Move(d, Again(p - d) if d == 2 else p - d)");
    let game = [FEW, ("('First', 'Second')", "FIRST"), again];
    let player = ("game(int(input()))", "n = int(input())\nsay(*[2] * (n // 2), 1)\ninput()");
    hack(&game, &[player], "").exits(0);
}

#[test]
fn a_fault_on_a_small_board_is_found_though_large_ones_are_too_long_to_play() {
    let board = [
        ("Int(1, 9)", "Int(1, 100)"),
        ("return n", "return '.' * n * n"),
        (
            "Move(d, p - d) for d in (1, 2) if d <= p",
            "Move(i, put(p, i, '#')) for i, c in enumerate(p) if c == '.'",
        ),
    ];
    let player = "n = int(input()); free = set(range(n * n)); mine = n % 2 == 1 and n < 7
say('First' if mine else 'Second')
while free:
    say(free.pop()) if mine else free.remove(int(input()))
    mine = not mine";
    assert_eq!(hack(&board, &[("game(int(input()))", player)], "").json(1)["input"], "7\n");
}

#[test]
fn a_saved_case_that_is_not_played_does_not_count_as_compared() {
    let boyi = Fixture::new();
    boyi.write("game.py", edit(GAME, &[FEW, ("('First', 'Second')", "FIRST")]))
        .write("sol.py", edit(PLAYER, &[("say('First' if n % 3 else 'Second')", "pass")]))
        .write("lost.in", "3\n")
        .write("won.in", "4\n");
    let report = boyi.run("hack game.py --json --save . -- python3 -S sol.py").json(0);
    let saved = &report["coverage"][0];
    assert_eq!((&saved["what"], &saved["cases"]), (&json!("saved cases"), &json!(1)), "{report:#}");
}
