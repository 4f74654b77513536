use boyi_rules::{Piles, nim::Nim};

use super::*;
use crate::naive;
use crate::testing::Exit::{End, Illegal, To};
use crate::testing::{HEAVY, Toy, assert_needs, bytes, meter, steps};

type Solve = GameSolver<Toy>;

fn nimber(game: &Toy, position: u64) -> Result<Nimber, SearchError> {
    Solve::default().nimber(game, &position, &mut meter())
}

#[test]
fn outcomes_scores_and_grundy_values_agree_with_naive_search() {
    for (index, mut game) in Toy::assorted(false).enumerate() {
        game.unnumbered = index % 5 == 0;
        let has_values = !game.misere && !game.exits.concat().contains(&End(Outcome::Draw));
        let mut solver = Solve::default();
        for n in [3, 9, 0, 1, 2, 4] {
            let (truth, meter) = (naive::outcome(&game, &n), &mut meter());
            assert_eq!(solver.outcome(&game, &n, meter), Ok(truth), "{game:?}");
            assert_eq!(solver.lead(&game, &n, meter), Ok(naive::score(&game, &n)), "{game:?}");
            if has_values {
                assert_eq!(solver.nimber(&game, &n, meter).map(Nimber::outcome), Ok(truth));
            }
        }
    }
}

#[test]
fn outcomes_and_lengths_agree_with_naive_search_where_play_has_cycles() {
    for game in Toy::assorted(true) {
        let mut solver = Solve::default();
        for n in [1, 8, 4, 0, 2] {
            let outcome = naive::outcome(&game, &n);
            let length = (0..=5).find(|&moves| {
                outcome == Outcome::Draw || naive::outcome_within(&game, &n, moves) == outcome
            });
            let truth =
                BestPlay { outcome, length: length.expect("five positions take five moves") };
            assert_eq!(solver.outcome(&game, &n, &mut meter()), Ok(outcome), "{n} in {game:?}");
            assert_eq!(solver.solution(&game, &n, &mut meter()), Ok(truth), "{n} in {game:?}");
            assert_eq!(solver.solution(&game, &n, &mut steps(0)), Ok(truth));
        }
    }
}

#[test]
fn every_cycle_is_noticed_however_long_the_line() {
    for (lead_in, length) in (0..20).flat_map(|lead_in| (1..20).map(move |n| (lead_in, n))) {
        let next = (1..lead_in + length).chain([lead_in]);
        let game = Toy { exits: next.map(|n| vec![To(n)]).collect(), ..Toy::default() };
        let meter = &mut steps(3 * (lead_in + length) + 4);
        assert_eq!(Solve::default().lead(&game, &0, meter), Err(SearchError::Cycle));
    }
}

#[test]
fn search_stops_at_the_first_winning_move() {
    let game = Toy::new(&[&[End(Outcome::Draw), End(Outcome::Win), To(0)]]);
    assert_eq!(Solve::default().outcome(&game, &0, &mut steps(2)), Ok(Outcome::Win));
    let solution = Solve::default().solution(&game, &0, &mut steps(2));
    assert_eq!(solution, Ok(BestPlay { outcome: Outcome::Win, length: 1 }));
}

#[test]
fn a_position_is_solved_once() {
    for unnumbered in [false, true] {
        let game = Toy { unnumbered, ..Toy::subtraction(60, &[1, 2]) };
        let mut solver = Solve::default();
        assert_eq!(solver.outcome(&game, &60, &mut steps(180)), Ok(Outcome::Loss));
        assert_eq!(solver.outcome(&game, &(61 + 31), &mut steps(0)), Ok(Outcome::Win));
        let lead = solver.lead(&game, &60, &mut steps(180)).unwrap();
        assert_eq!(solver.lead(&game, &60, &mut steps(0)), Ok(lead));
    }
}

#[test]
fn the_tables_are_still_right_after_an_error() {
    let game = Toy::subtraction(9, &[1, 2]);
    for limit in 0..15 {
        let (mut solver, spent) = (Solve::default(), Some(SearchError::OutOfSteps));
        assert_eq!(solver.outcome(&game, &9, &mut steps(limit)).err(), spent);
        assert_eq!(solver.nimber(&game, &9, &mut steps(limit)).err(), spent);
        assert_eq!(solver.solution(&game, &9, &mut steps(limit)).err(), spent);
        for n in 0..=9 {
            let (truth, meter) = (Outcome::from_win(n % 3 != 0), &mut meter());
            assert_eq!(solver.outcome(&game, &n, meter), Ok(truth));
            assert_eq!(solver.nimber(&game, &n, meter), Ok(Nimber::Pile(n as u32 % 3)));
            assert_eq!(solver.solution(&game, &n, meter).map(|found| found.outcome), Ok(truth));
        }
    }
}

#[test]
fn a_grundy_value_is_the_least_that_no_move_reaches() {
    let game = Toy::subtraction(13, &[1, 3, 4]);
    for (n, value) in (0..).zip([0, 1, 0, 1, 2, 3, 2].repeat(2)) {
        assert_eq!(nimber(&game, n), Ok(Nimber::Pile(value)));
    }
}

#[test]
fn the_values_of_parts_add_without_carry() {
    let piles = Piles::from_slice(&[3, 150, 64, 1]);
    let sum = GameSolver::default().nimber(&Nim, &piles, &mut steps(1 << 20));
    assert_eq!(sum, Ok(Nimber::Pile(3 ^ 150 ^ 64 ^ 1)));
}

#[test]
fn a_move_that_loses_or_offers_a_win_is_no_move() {
    let game = Toy::new(&[&[End(Outcome::Win), To(0)], &[To(0), End(Outcome::Loss), Illegal]]);
    assert_eq!([0, 1].map(|n| nimber(&game, n)), [Ok(Nimber::InstantWin), Ok(Nimber::Pile(0))]);
}

#[test]
fn misere_play_draws_and_cycles_have_no_grundy_values() {
    let misere = Toy { misere: true, ..Toy::new(&[&[]]) };
    assert_eq!(nimber(&misere, 0), Err(SearchError::NotNormalPlay));
    assert_eq!(nimber(&Toy::new(&[&[End(Outcome::Draw)]]), 0), Err(SearchError::NotNormalPlay));
    assert_eq!(nimber(&Toy::new(&[&[To(1)], &[To(0)]]), 0), Err(SearchError::Cycle));
}

#[test]
fn positions_count_as_memory_in_the_line_and_in_the_tables() {
    // At the last move, three positions are held twice each: in the map that gives them keys, and
    // by the search itself. That makes `6 * HEAVY` bytes.
    let game = Toy::subtraction(3, &[1]).heavy();
    assert_needs(6 * HEAVY, 7 * HEAVY, |meter| Solve::default().outcome(&game, &3, meter));
    assert_needs(6 * HEAVY, 7 * HEAVY, |meter| Solve::default().solution(&game, &3, meter));
    let mut solver = Solve::default();
    solver.outcome(&game, &3, &mut bytes(usize::MAX)).unwrap();
    assert_eq!(solver.bytes() / HEAVY, 4);
}
