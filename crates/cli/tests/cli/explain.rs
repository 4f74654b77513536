use insta::assert_snapshot;

use crate::fixture::{Fixture, repository};

#[test]
fn wins_losses_and_draws() {
    let cases = [
        ("stone-game", "3 0 2 2"),
        ("duel", "4 2 0101"),
        ("duel", "6 1 010101"),
        ("one-two-k", "2 0 3 7 6"),
        ("calendar", "1 2001 9 30"),
    ];
    assert_snapshot!(
        cases
            .map(|(game, input)| Fixture::new().feed(&format!("explain {game}"), input).exits(0))
            .join("\n")
    );
}

#[test]
fn rules_files_of_each_kind() {
    let boyi = Fixture::new();
    let cases = [
        ("cses1098.py", "1 2 3 1"),
        ("dp_l.py", "3 10 100 10"),
        ("cf1190C.py", "4 1 0011"),
        ("cf276B.py", "aba"),
        ("cf549C.py", "3 1 1 2 1"),
    ];
    assert_snapshot!(
        cases
            .map(|(file, input)| boyi.with(file).feed(&format!("explain {file}"), input).exits(0))
            .join("\n")
    );
}

#[test]
fn long_lines_are_cut_short() {
    let explanation = Fixture::new().feed("explain one-two-k --json", "1 1000000000 7").json(0);
    assert_eq!((&explanation["oracle"], &explanation["end"]), (&"formula".into(), &"cut".into()));
    assert_eq!(explanation["line"][0], "move left by 1: cell 999999999");
}

#[test]
fn a_draw_at_full_length_shows_its_cycle() {
    let input = format!("100000 3\n{}\n", "0110".repeat(25_000));
    let explanation = Fixture::new().feed("explain duel --json", input).json(0);
    assert_eq!(
        (&explanation["answer"], &explanation["end"]),
        (&"once again".into(), &"repeats".into())
    );
}

#[test]
fn having_no_move_is_said_to_win_in_misere_play() {
    let ending = |game: &str| Fixture::new().feed(&format!("explain {game}"), "1 2 1 1").exits(0);
    assert!(ending("misere-nim").ends_with("The first player has no move, and so wins.\n"));
    assert!(ending("nim").ends_with("The first player has no move.\n"));
}

#[test]
fn a_player_who_moves_again_is_named_again() {
    let rules = "from boyi import *\nline(n=Int(0, 99))\noutput = ('First', 'Second')\n\
        def start(n):\n    return n\n\
        def moves(p):\n    return [Again(p - d) if p - d == 3 else p - d for d in (1, 2) if d <= p]\n";
    let expected = "4  ->  Second\nThe second player wins, by search.\n  \
        1. first:  move to 3, and move again\n  2. first:  move to 2\n  3. second: move to 0\n\
        The first player has no move.\n";
    for flags in ["", "--no-native"] {
        let run = Fixture::new().write("r.py", rules).feed(&format!("explain r.py {flags}"), "4");
        assert_eq!(run.exits(0), expected);
    }
}

#[test]
fn the_winning_moves_of_equal_parts_are_all_counted() {
    let boyi = Fixture::new();
    boyi.write("nim.py", std::fs::read(repository("examples/nim_move.py")).unwrap());
    let text = boyi.feed("explain nim.py", format!("1003\n{}2 2\n", "5 ".repeat(1001))).exits(0);
    assert!(text.contains("turn part 10 from 5 into 0") && text.contains("and 991 more"), "{text}");
}

#[test]
fn a_start_with_thousands_of_moves_is_explained_as_python_would() {
    let head = "from boyi import *\nline(n=Int(0, 5000))\ndef start(n): return n\n";
    let wins = "output = 'A', 'B'\n\
        def moves(p): return range(p - 1, -1, -1) if p > 2500 else [p - 1] * (p % 4 == 1)\n";
    let scores = "play = 'score'\n\
        def moves(p): return [Gain(q % 7, q) for q in range(p)] if p == 3000 else []\n";
    let loses = "output = 'A', 'B'\n\
        def moves(p): return [LOSE] * p + [1] * (p % 2) if p > 2000 else [0] * p\n";
    for (rules, input, expected) in [
        (wins, "2501", "and 1866 more"),
        (scores, "3000", "and 418 more"),
        (loses, "3001", "first:  move to 1"),
        (loses, "3000", "in 1 move"),
    ] {
        let boyi = Fixture::new();
        boyi.write("r.py", head.to_owned() + rules);
        let text = boyi.feed("explain r.py", input).exits(0);
        assert!(text.contains(expected), "{text}");
        assert_eq!(boyi.feed("explain r.py --no-native", input).exits(0), text);
    }
}
