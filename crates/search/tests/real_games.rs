//! The solvers on real rules, whose symmetries and numbering they rely on, and at real sizes.

use std::fmt::Debug;

use boyi_game::{Game, Outcome, Step};
use boyi_rules::Piles;
use boyi_rules::duel::Duel;
use boyi_rules::ervin_joker::ErvinJoker;
use boyi_rules::fibonacci::{Fibonacci, Pile};
use boyi_rules::misere_nim::MisereNim;
use boyi_rules::nim::Nim;
use boyi_rules::one_two_k::OneTwoK;
use boyi_rules::stone_game::StoneGame;
use boyi_rules::wythoff::Wythoff;
use boyi_search::{Budget, GameSolver, Grundy, SearchError, Solver, Sweep, naive};

fn outcome<G: Game>(solver: &mut impl Solver<G>, game: &G, position: &G::Position) -> Outcome {
    solver.outcome(game, position, &mut Budget::default().meter()).unwrap()
}

fn assert_agrees<G: Game<Position: Debug>>(
    mut solver: impl Solver<G>,
    game: &G,
    positions: impl Iterator<Item = G::Position>,
) {
    for position in positions {
        let truth = naive::outcome(game, &position);
        assert_eq!(outcome(&mut solver, game, &position), truth, "{position:?}");
    }
}

fn triples(bound: u64) -> impl Iterator<Item = Piles> {
    (0..bound.pow(3)).map(move |code| (0..3).map(|i| code / bound.pow(i) % bound).collect())
}

#[test]
fn agree_with_naive_search() {
    assert_agrees(GameSolver::default(), &StoneGame, triples(6));
    assert_agrees(GameSolver::default(), &MisereNim, triples(4));
    assert_agrees(GameSolver::default(), &Wythoff, (0..36).map(|code| [code / 6, code % 6]));
    assert_agrees(GameSolver::default(), &Fibonacci, (0..15).map(Pile::start));
    assert_agrees(Grundy::default(), &Nim, triples(4));
    assert_agrees(Grundy::default(), &ErvinJoker { k: 2 }, triples(3));
    for (n, k) in [(3, 1), (4, 2), (4, 3)] {
        let (duel, _) = Duel::new(n, k).packed(&[]).unwrap();
        assert_agrees(Sweep::default(), &duel, 0..1 << n);
    }
}

/// The same rules, with every position kept by value.
struct Unnumbered<G>(G);

impl<G: Game> Game for Unnumbered<G> {
    type Position = G::Position;
    type Move = G::Move;

    fn moves(&self, position: &G::Position) -> impl Iterator<Item = G::Move> {
        self.0.moves(position)
    }

    fn play(&self, position: &G::Position, choice: &G::Move) -> Option<Step<G::Position>> {
        self.0.play(position, choice)
    }

    fn without_moves(&self) -> Outcome {
        self.0.without_moves()
    }

    fn normalise(&self, position: &mut G::Position) {
        self.0.normalise(position);
    }
}

/// Two positions that shared a key would show here.
#[test]
fn one_search_may_meet_piles_with_and_without_numbers() {
    let starts = [vec![0, 1, 2, 3, 5, 9, 270], [vec![1; 60], vec![2, 3]].concat()];
    let [few, many] = starts.map(Piles::from_vec);
    assert_eq!((StoneGame.number(&few), MisereNim.number(&many)), (None, None));
    let (mut memo, mut by_value) = (GameSolver::default(), GameSolver::default());
    for last in (10..=few[6]).rev() {
        let piles = few[..6].iter().copied().chain([last]).collect();
        assert_eq!(
            outcome(&mut memo, &StoneGame, &piles),
            outcome(&mut by_value, &Unnumbered(StoneGame), &piles)
        );
    }
    let (mut memo, mut by_value) = (GameSolver::default(), GameSolver::default());
    for first in 0..many.len() {
        let piles = Piles::from_slice(&many[first..]);
        assert_eq!(
            outcome(&mut memo, &MisereNim, &piles),
            outcome(&mut by_value, &Unnumbered(MisereNim), &piles)
        );
    }
}

#[test]
fn a_line_may_be_deeper_than_any_call_stack() {
    let game = OneTwoK { k: 4 };
    assert_eq!(outcome(&mut GameSolver::default(), &game, &600_000), Outcome::Loss);
    assert_eq!(outcome(&mut Grundy::default(), &game, &600_000), Outcome::Loss);
    let solution = GameSolver::default().solution(&game, &600_001, &mut Budget::default().meter());
    assert_eq!(solution.map(|solution| solution.outcome), Ok(Outcome::Win));
}

#[test]
fn a_game_too_large_runs_out_of_memory() {
    let (game, start, meter) =
        (OneTwoK { k: 4 }, u64::MAX, || Budget::default().bytes(1 << 19).meter());
    let results = [
        GameSolver::default().solution(&game, &start, &mut meter()).map(|found| found.outcome),
        Grundy::default().outcome(&game, &start, &mut meter()),
        GameSolver::default().outcome(&game, &start, &mut meter()),
    ];
    assert_eq!(results, [Err(SearchError::OutOfMemory); 3]);
}
