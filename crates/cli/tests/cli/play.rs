//! `boyi play`, with the moves on standard input.

use crate::fixture::Fixture;

fn play(game: &str, input: &str, typed: &str) -> String {
    let boyi = Fixture::new();
    boyi.write("input", input).write("cards.py", CARDS);
    boyi.feed(&format!("play {game} input --budget-secs 600"), typed).exits(0)
}

/// Score the next card. A 1 lets its taker move again, and a 9 may be passed over.
const CARDS: &str = "from boyi import *
line(a=Ints(3, 1, 9))
play = 'score'
def start(a): return a
def moves(p):
    if p:
        yield Gain(p[0], Again(p[1:]) if p[0] == 1 else p[1:])
        yield p[1:]
";

#[test]
fn a_slip_is_punished_and_can_be_undone() {
    insta::assert_snapshot!(play("bash", "1\n5 3\n", "undo\n7\n2\nhint\nundo\nhint\n1\nhint\n3\n"));
}

#[test]
fn points_add_up_when_a_player_moves_again() {
    insta::assert_snapshot!(play("cards.py", "1 5 3\n", "hint\n1\n1\nquit\n"));
}

#[test]
fn boyi_can_move_first_even_beyond_search() {
    let shown = play("nim --second --case 2", "2\n1\n1\n2\n1000000000 1\n", "1\n");
    assert!(shown.contains("boyi: take 999999999 from pile 1: 1 1\n"), "{shown}");
    assert!(shown.contains("The game is over. You lose.\n"), "{shown}");
}

#[test]
fn a_case_that_the_input_lacks_is_refused() {
    let boyi = Fixture::new();
    boyi.write("input", "9 3\n").run("play ervin-joker input --case 2").fails(2, &["no case 2"]);
}
