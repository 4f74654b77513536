//! Ervin and Joker.

use boyi_cases::{Case, Dice, Field, Format, Int, Tests};
use boyi_formulas::ervin_joker as formula;
use boyi_game::Outcome;
use boyi_harness::{Differential, Mistake};
use boyi_rules::Piles;
use boyi_rules::ervin_joker::{Cut, ErvinJoker};
use boyi_search::Grundy;

use crate::Entry;
use crate::common::{BILLION, abridged, hard_number, in_period, nudge, number};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "Beijing Institute of Technology monthly contest; ICPC Nanjing 2018 A",
        rules: "Take 1 to k adjacent cards from a row of n. Gaps do not close.",
        rules_file: include_str!("../rules/ervin_joker.py"),
        needles: vec![Mistake::new("one-width", "Is wrong for k = 987,654,321 alone", |case| {
            let (n, k) = (number(case, 0), number(case, 1));
            Outcome::from_win(k != 987_654_321 && formula::first_wins(n, k))
        })],
        problem: Box::new(game()),
    }
}

fn game() -> Differential<ErvinJoker> {
    Differential::new("ervin-joker", format(BILLION), start, outcome)
        .words(&["Ervin", "Joker"])
        .sample("1 1\n", "Ervin\n")
        .sample("9 3\n", "Ervin\n")
        .limits(1.0, 512)
        .ignore_case(false)
        .boxes(
            &[&[("k", 1, 40), ("n", 0, 100)], &[("k", 1, 3), ("n", 101, 600)]],
            &[&[("k", 1, 60), ("n", 0, 50)]],
        )
        .usual_table(&[("n", 0, 30), ("k", 1, 6)])
        .also_holds_on(format(u64::MAX.into()))
        .solver::<Grundy<ErvinJoker>>()
        .best_move(best_move)
        .any_move(any_move)
        .hard_case(hard_case)
        .describe(describe)
        .show(show)
        .mistake("ignores-empty-row", "Calls every row won when k > 1", |case| {
            Outcome::from_win(case.int(1) > 1 || case.int(0) % 2 == 1)
        })
        .mistake("ignores-k-one", "Calls every non-empty row won", |case| {
            Outcome::from_win(case.int(0) > 0)
        })
        .mistake("bash-rule", "Calls multiples of k + 1 lost", |case| {
            Outcome::from_win(case.int(0) % (case.int(1) + 1) != 0)
        })
}

fn format(limit: Int) -> Format {
    Format::new(Tests::Single, vec![vec![Field::int("n", 0, limit), Field::int("k", 1, limit)]])
        .expect("the format is well formed")
}

/// Pairs up rows of equal length, and gives the indices of the rows left over, the longest last. A
/// pair does not affect who wins, since a move in one of its rows can be copied in the other.
fn unpaired(rows: &[u64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rows.len()).filter(|&row| rows[row] > 0).collect();
    order.sort_by_key(|&row| rows[row]);
    order
        .chunk_by(|&a, &b| rows[a] == rows[b])
        .filter(|twins| twins.len() % 2 == 1)
        .map(|twins| twins[0])
        .collect()
}

fn start(case: &Case) -> (ErvinJoker, Piles) {
    (ErvinJoker { k: number(case, 1) }, Piles::from_slice(&[number(case, 0)]))
}

/// The formula, extended from one row to the positions of several rows that `best_move` leads to.
/// With k = 1 only the parity of the number of cards counts. Otherwise two equal rows cancel.
/// `None` for a position that these rules do not decide.
fn outcome(game: &ErvinJoker, rows: &Piles) -> Option<Outcome> {
    match (&rows[..], game.k) {
        (&[n], k) => Some(Outcome::from_win(formula::first_wins(n, k))),
        (_, 1) => Some(Outcome::from_win(rows.iter().filter(|&n| n % 2 == 1).count() % 2 == 1)),
        _ if unpaired(rows).is_empty() => Some(Outcome::Loss),
        _ => best_move(game, rows).map(|_| Outcome::Win),
    }
}

fn best_move(game: &ErvinJoker, rows: &Piles) -> Option<Cut> {
    let halve = |row: usize| {
        formula::winning_move(rows[row], game.k).map(|cut| Cut {
            row,
            left: cut.left,
            take: cut.take,
        })
    };
    match unpaired(rows).split_last()? {
        (&row, []) => halve(row),
        _ if game.k == 1 => {
            (0..rows.len()).find_map(halve).filter(|_| outcome(game, rows) == Some(Outcome::Win))
        }
        (&row, pieces @ ([_] | [_, _])) => {
            let take =
                pieces.iter().try_fold(rows[row], |rest, &piece| rest.checked_sub(rows[piece]))?;
            (1..=game.k).contains(&take).then_some(Cut { row, left: rows[pieces[0]], take })
        }
        _ => None,
    }
}

fn any_move(game: &ErvinJoker, rows: &Piles, dice: &mut Dice) -> Option<Cut> {
    let row = dice.below(rows.len());
    let take = hard_number(dice, 1, game.k.min(*rows.get(row)?).into()) as u64;
    Some(Cut { row, left: hard_number(dice, 0, rows[row].checked_sub(take)?.into()) as u64, take })
}

fn hard_case(dice: &mut Dice, limit: Int, _: usize) -> Case {
    let any = hard_number(dice, 1, limit);
    let k = dice.pick(&[1, any, 2, any]);
    let shapes = [hard_number(dice, 0, limit), in_period(dice, k + 1, 0, limit), k, 0];
    Case::of_ints([dice.pick(&shapes) + nudge(dice), k])
}

fn describe(_: &ErvinJoker, &Cut { row, left, take }: &Cut) -> String {
    match take {
        1 => format!("take card {} of row {}", left.saturating_add(1), row + 1),
        _ => format!(
            "take cards {}-{} of row {}",
            left.saturating_add(1),
            left.saturating_add(take),
            row + 1
        ),
    }
}

fn show(rows: &Piles) -> String {
    if rows.is_empty() { "no cards".to_owned() } else { abridged(rows, " | ", 12) }
}
