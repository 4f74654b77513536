//! The solver of each game against the naive one, and the duel's second method against search.

use boyi_cases::Case;
use boyi_engine::{Evidence, Probe};
use boyi_game::{Game, Step};
use boyi_rules::Piles;
use boyi_rules::bash::Bash;
use boyi_rules::calendar::{Calendar, Date};
use boyi_rules::duel::Duel;
use boyi_rules::ervin_joker::ErvinJoker;
use boyi_rules::fibonacci::{Fibonacci, Pile};
use boyi_rules::misere_nim::MisereNim;
use boyi_rules::nim::Nim;
use boyi_rules::one_two_k::OneTwoK;
use boyi_rules::stone_game::StoneGame;
use boyi_rules::wythoff::Wythoff;
use boyi_search::naive;

use crate::{game, meter, usual_cases};

/// The most positions that a naive search may visit; larger trees are passed over.
const MAX_TREE: u32 = 1500;

/// Whether the naive search of `line`'s last position fits in `room`.
fn is_small<G: Game>(game: &G, line: &mut Vec<G::Position>, room: &mut u32) -> bool {
    let position = line[line.len() - 1].clone();
    game.moves(&position).all(|choice| match game.play(&position, &choice) {
        _ if *room == 0 || line.len() > 30 => false,
        Some(Step::To(next)) if !line.contains(&next) => {
            *room -= 1;
            line.push(next);
            let fits = is_small(game, line, room);
            line.pop();
            fits
        }
        _ => true,
    })
}

fn assert_naive_agrees<G: Game>(name: &str, start: impl Fn(&Case) -> (G, G::Position)) {
    let (mut session, mut compared) = (game(name).open().unwrap(), 0);
    for case in usual_cases(game(name)) {
        let (rules, start) = start(&case);
        if is_small(&rules, &mut vec![start.clone()], &mut { MAX_TREE }) {
            let searched = session.search(&case, &mut meter()).unwrap().outcome;
            assert_eq!(searched, Some(naive::outcome(&rules, &start)), "{name} {case:?}");
            compared += 1;
        }
    }
    assert!(compared >= 10, "{name}: only {compared} cases are small enough");
}

#[test]
fn every_games_solver_agrees_with_the_naive_one() {
    let int = |case: &Case, field| case.int(field) as u64;
    let piles = |case: &Case| Piles::from_iter(case.ints(1).iter().map(|&size| size as u64));
    assert_naive_agrees("bash", |case| (Bash { m: int(case, 1) }, int(case, 0)));
    assert_naive_agrees("one-two-k", |case| (OneTwoK { k: int(case, 1) }, int(case, 0)));
    assert_naive_agrees("wythoff", |case| (Wythoff, [int(case, 0), int(case, 1)]));
    assert_naive_agrees("fibonacci", |case| (Fibonacci, Pile::start(int(case, 0))));
    assert_naive_agrees("nim", |case| (Nim, piles(case)));
    assert_naive_agrees("misere-nim", |case| (MisereNim, piles(case)));
    assert_naive_agrees("stone-game", |case| (StoneGame, piles(case)));
    assert_naive_agrees("ervin-joker", |case| {
        (ErvinJoker { k: int(case, 1) }, Piles::from_slice(&[int(case, 0)]))
    });
    assert_naive_agrees("calendar", |case| {
        (Calendar, Date::constant(case.int(0) as i16, case.int(1) as i8, case.int(2) as i8))
    });
    assert_naive_agrees("duel", |case| {
        let row = case.word(2).bytes().map(|card| card == b'1').collect();
        (Duel::new(case.int(0) as usize, case.int(1) as usize), row)
    });
}

/// Beyond search the second method is the oracle, so it must be held against search itself.
#[test]
fn the_duels_second_method_agrees_with_search() {
    let (duel, meter) = (game("duel"), &mut meter());
    let mut session = duel.open().unwrap();
    let format = duel.statement().format().clone().narrowed("n", 1..=10).unwrap();
    for case in format.every_case() {
        let searched = session.search(&case, meter).unwrap();
        let second = session.cross_check(duel.statement(), &case, meter).unwrap();
        assert_eq!(second, Probe::Found((searched, Evidence::SecondMethod)), "{case:?}");
    }
}
