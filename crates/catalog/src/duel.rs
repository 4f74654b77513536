//! The duel of cards.

use boyi_cases::{Case, Dice, Expr, Field, Format, Int, Tests, Value};
use boyi_formulas::duel::{self as formula, Winner};
use boyi_game::Outcome;
use boyi_harness::Differential;
use boyi_rules::duel::{Duel, Window};
use boyi_search::{GameSolver, Meter, SearchError, Solver, Sweep};

use crate::Entry;
use crate::common::{abridged, for_length, hard_number, nudge};

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "Codeforces 1191E, 1190C",
        rules: "Set k adjacent cards all to 0 or all to 1. Whoever leaves the row uniform wins; endless play draws.",
        rules_file: include_str!("../rules/duel.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<Duel> {
    Differential::new("duel", format(), start, |game, row| outcome(row, game.k()))
        .words(&["tokitsukaze", "quailty", "once again"])
        .sample("4 2\n0101\n", "quailty\n")
        .sample("6 1\n010101\n", "once again\n")
        .sample("6 5\n010101\n", "tokitsukaze\n")
        .sample("4 1\n0011\n", "once again\n")
        .limits(1.0, 256)
        .ignore_case(false)
        .boxes(
            &[&[("k", 1, 10), ("n", 1, 10)], &[("k", 1, 16), ("n", 11, 16)]],
            &[&[("k", 1, 12), ("n", 1, 12)]],
        )
        .usual_table(&[("n", 1, 8)])
        .solver::<RowSolver>()
        .best_move(|game, row| best_move(game, row))
        .second_method(|game, row| by_counting(row, game.k()))
        .symmetric(|row| symmetric(row))
        .hard_case(hard_case)
        .case_of(|game, row| row_case(game.k(), row))
        .describe(describe)
        .show(|row| abridged(&Vec::from_iter(row.iter().map(|&card| u8::from(card))), "", 48))
        .mistake("never-second", "Calls a win for the second player a draw", |case| {
            confusing(case, Outcome::Loss, Outcome::Draw)
        })
        .mistake("never-draw", "Calls a draw a win for the second player", |case| {
            confusing(case, Outcome::Draw, Outcome::Loss)
        })
        .mistake(
            "half-is-enough",
            "Gives the second player every row with 2k >= n that is not won at once",
            |case| {
                let wide = 2 * case.int(1) >= case.int(0);
                confusing(case, Outcome::Draw, if wide { Outcome::Loss } else { Outcome::Draw })
            },
        )
}

fn format() -> Format {
    let n = || Expr::field("n");
    let sizes = vec![Field::int("n", 1, 100_000), Field::int("k", 1, n())];
    Format::new(Tests::Single, vec![sizes, vec![Field::word("s", n(), n(), "01")]])
        .expect("the format is well formed")
}

/// Retrograde analysis, on rows packed into a word where they fit.
#[derive(Default)]
struct RowSolver {
    packed: Sweep<Duel<u64>>,
    long: GameSolver<Duel>,
}

impl Solver<Duel> for RowSolver {
    fn outcome(
        &mut self,
        game: &Duel,
        row: &Vec<bool>,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        match game.packed(row) {
            Some((game, bits)) => self.packed.outcome(&game, &bits, meter),
            None => self.long.outcome(game, row, meter),
        }
    }

    fn bytes(&self) -> usize {
        self.packed.bytes() + self.long.bytes()
    }
}

fn outcome(row: &[bool], k: usize) -> Outcome {
    match formula::winner(row, k) {
        Winner::First => Outcome::Win,
        Winner::Second => Outcome::Loss,
        Winner::Nobody => Outcome::Draw,
    }
}

/// A known mistake: answers `to` where the right outcome is `from`, and is right elsewhere.
fn confusing(case: &Case, from: Outcome, to: Outcome) -> Outcome {
    let (game, row) = start(case);
    Some(outcome(&row, game.k())).filter(|&right| right != from).unwrap_or(to)
}

/// The outcome by a second method: tries every move, and checks by prefix sums whether the opponent
/// could then make all cards equal in one move. Like the formula, it assumes that a player wins on
/// their first move or never, since the opponent could repeat each move and so hold a draw.
fn by_counting(row: &[bool], k: usize) -> Outcome {
    let n = row.len();
    let mut ones = vec![0; n + 1];
    row.iter().enumerate().for_each(|(i, &card)| ones[i + 1] = ones[i] + usize::from(card));
    let count = |face: bool, from: usize, to: usize| {
        let ones = ones[to] - ones[from];
        if face { ones } else { to - from - ones }
    };
    let ends = [false, true]
        .map(|face| row.iter().position(|&c| c == face).zip(row.iter().rposition(|&c| c == face)));
    let mut best = Outcome::Loss;
    for (at, face) in (0..=n - k).flat_map(|at| [(at, false), (at, true)]) {
        let (before, after) = (count(!face, 0, at), count(!face, at + k, n));
        let Some((first, last)) = ends[usize::from(!face)].filter(|_| before + after > 0) else {
            return Outcome::Win;
        };
        let can_be_finished = match (before, after) {
            (_, 0) => count(!face, first, at.min(first + k)) == before,
            (0, _) => count(!face, (at + k).max((last + 1).saturating_sub(k)), last + 1) == after,
            _ => false,
        };
        if !can_be_finished {
            best = Outcome::Draw;
        }
    }
    best
}

/// A random `k` and a row of `n` cards, chosen so that a small change is likely to alter who wins.
fn hard_row(dice: &mut Dice, n: usize) -> (usize, Vec<bool>) {
    let mut near = |x: usize| (x as Int + nudge(dice)).clamp(1, n as Int) as usize;
    let half = near(n / 2);
    let any = hard_number(dice, 1, n as Int) as usize;
    let wide = dice.between(half as Int, n as Int) as usize;
    let shape = dice.below(5);
    // The second player can win only where a move covers half the row.
    let free = if matches!(shape, 2 | 3) { wide } else { any };
    let k = dice.pick(&[free, half, free, half.max(n - any)]);
    let noise = dice.pick(&[2, 2, 1, n + 1]);
    let mut row: Vec<bool> = (0..n).map(|_| dice.one_in(noise)).collect();
    let mut near = |x: usize| (x as Int + nudge(dice)).clamp(0, n as Int) as usize;
    let run = (n - k).saturating_sub(1);
    let (span, off) = (near(k + 1).max(1), near(run));
    let (left, right) = dice.pick(&[(run, run), (off, run), (off, off)]);
    match shape {
        // The ones lie just within, or just beyond, the reach of one move.
        0 | 1 => {
            let inside = dice.below(n - span + 1);
            let from = dice.pick(&[inside, 0, n - span]);
            (0..n).for_each(|i| {
                row[i] = (row[i] && (from..from + span).contains(&i))
                    || i == from
                    || i == from + span - 1
            });
        }
        // Runs at both ends just long enough, or just too short, for the second player to win.
        2 | 3 => {
            row[left.min(n - 1)] = true;
            row[(n - right).saturating_sub(1)] = false;
            row[..left].fill(false);
            row[n - right..].fill(!dice.one_in(6));
        }
        _ => {}
    }
    if dice.one_in(6) {
        let card = hard_number(dice, 0, n as Int - 1) as usize;
        row[card] = !row[card];
    }
    let twins = symmetric(&row);
    (k, twins.into_iter().nth(dice.below(4)).unwrap_or(row))
}

fn row_case(k: usize, row: &[bool]) -> Case {
    let cards = row.iter().map(|&card| if card { '1' } else { '0' }).collect();
    Case::new(vec![Value::Int(row.len() as Int), Value::Int(k as Int), Value::Str(cards)])
}

fn start(case: &Case) -> (Duel, Vec<bool>) {
    let row = case.word(2).bytes().map(|card| card == b'1').collect();
    (Duel::new(case.int(0) as usize, case.int(1) as usize), row)
}

fn best_move(game: &Duel, row: &[bool]) -> Option<Window> {
    let window =
        formula::winning_move(row, game.k()).or_else(|| formula::drawing_move(row, game.k()))?;
    Some(Window { at: window.at, face: window.face })
}

fn symmetric(row: &[bool]) -> Vec<Vec<bool>> {
    let flipped: Vec<bool> = row.iter().map(|card| !card).collect();
    vec![row.iter().rev().copied().collect(), flipped.iter().rev().copied().collect(), flipped]
}

fn hard_case(dice: &mut Dice, _: Int, length: usize) -> Case {
    let (k, row) = for_length(dice, length, |dice| hard_row(dice, length));
    row_case(k, &row)
}

fn describe(game: &Duel, &Window { at, face }: &Window) -> String {
    match game.k() {
        1 => format!("set card {} to {}", at + 1, u8::from(face)),
        k => format!("set cards {}-{} to {}", at + 1, at + k, u8::from(face)),
    }
}
