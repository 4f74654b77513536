//! Explanations, in each game's own terms.

use boyi_catalog as catalog;
use boyi_engine::{Evidence, Explanation, LineEnd};
use boyi_game::Outcome;

use crate::{by_formula, game, meter, parse, usual_cases};

fn explain(name: &str, input: &str) -> Explanation {
    let game = game(name);
    game.open().unwrap().explain(&parse(game, input)[0], &mut meter()).unwrap()
}

#[test]
fn a_win_shows_its_moves_and_a_line_to_the_end() {
    let expected = "\
The first player wins in 2 moves, by search.
Winning moves:
  take one from pile 2: 0 1 2
  take one from pile 3: 0 2 1
Best play:
  1. first:  take one from pile 2: 0 1 2
  2. second: take one from pile 2, which loses at once
";
    assert_eq!(explain("stone-game", "3\n0 2 2").to_string(), expected);
}

#[test]
fn a_loser_has_no_best_move_and_holds_out_longest() {
    let why = explain("wythoff", "3 5");
    assert_eq!((why.outcome, why.length, why.end), (Outcome::Loss, Some(4), LineEnd::NoMove));
    assert_eq!((why.best_moves.len(), why.line.len()), (0, 4));
    assert!(why.line[1].ends_with(": 2 1") || why.line[1].ends_with(": 1 2"), "{why}");
}

#[test]
fn every_winning_move_is_listed() {
    let why = explain("nim", "1\n3\n3 5 7");
    let moves = ["1: 2 5 7", "2: 3 4 7", "3: 3 5 6"].map(|end| format!("take 1 from pile {end}"));
    assert_eq!((why.best_moves, why.best_move_count), (moves.into(), Some(3)));
}

#[test]
fn a_draw_shows_its_cycle() {
    let long = format!("1000 3\n{}", "01".repeat(500));
    for (input, evidence) in [("4 1\n0011", Evidence::Search), (&long, Evidence::Formula)] {
        let why = explain("duel", input);
        assert_eq!((why.outcome, why.evidence), (Outcome::Draw, evidence));
        assert!(matches!(why.end, LineEnd::Repeats(_)), "{why}");
        assert!(why.to_string().ends_with("then repeat for ever.\n"), "{why}");
    }
}

#[test]
fn a_case_beyond_search_is_explained_by_the_formula_and_cut_short() {
    let why = explain("one-two-k", "1\n1000000000 4");
    assert_eq!(
        (why.outcome, why.evidence, why.end),
        (Outcome::Win, Evidence::Formula, LineEnd::Cut)
    );
    assert_eq!(
        why.best_moves,
        ["move left by 1: cell 999999999", "move left by 4: cell 999999996"]
    );
}

#[test]
fn a_start_with_no_move_says_so() {
    let expected = "The second player wins, by search.\nThe first player has no move.\n";
    assert_eq!(explain("ervin-joker", "0 2").to_string(), expected);
}

#[test]
fn a_whole_line_ends_with_the_winner_that_it_names() {
    let mut lines = 0;
    for game in catalog::games() {
        let (format, cases) = (game.statement().format(), usual_cases(game));
        let cases: Vec<_> = cases.iter().rev().step_by(cases.len() / 30).cloned().collect();
        let mut session = game.open().unwrap();
        for (case, answer) in cases.iter().zip(by_formula(game, &cases)) {
            let why = session.explain(case, &mut meter()).unwrap();
            let which = format!("{} {}\n{why}", game.name(), format.inline(case));
            assert_eq!(Some(why.outcome), answer.outcome, "{which}");
            let last_mover_wins = match why.end {
                LineEnd::NoMove => game.name() != "misere-nim",
                LineEnd::Decided => why.line.last().unwrap().ends_with("wins at once"),
                _ => continue,
            };
            let first_moved_last = why.line.len() % 2 == 1;
            assert_eq!(
                why.outcome,
                Outcome::from_win(first_moved_last == last_mover_wins),
                "{which}"
            );
            assert!(why.length.is_none_or(|length| length as usize == why.line.len()), "{which}");
            lines += 1;
        }
    }
    assert!(lines > 200, "only {lines} lines ran to their end");
}
