//! What the tests of the rules share.

use crate::Piles;
use boyi_game::{Game, Step};

/// What each legal move leads to, in the order of [`Game::moves`].
pub(crate) fn steps<G: Game>(game: &G, position: &G::Position) -> Vec<Step<G::Position>> {
    game.moves(position).filter_map(|choice| game.play(position, &choice)).collect()
}

pub(crate) fn normalised<G: Game>(game: &G, mut position: G::Position) -> G::Position {
    game.normalise(&mut position);
    position
}

pub(crate) fn piles(sizes: &[u64]) -> Piles {
    Piles::from_slice(sizes)
}

pub(crate) fn to(sizes: &[u64]) -> Step<Piles> {
    Step::To(piles(sizes))
}

/// Asserts that the positions have numbers, no two the same.
pub(crate) fn assert_numbered<G: Game>(game: &G, positions: impl IntoIterator<Item = G::Position>) {
    let mut numbers = std::collections::BTreeSet::new();
    for position in positions {
        assert!(numbers.insert(game.number(&position).expect("it has a number")));
    }
    assert!(numbers.len() > 1);
}

/// Asserts that a game of piles numbers the small positions and counts the memory of the long ones.
pub(crate) fn assert_stores_piles(game: &impl Game<Position = Piles>) {
    assert_numbered(game, [&[][..], &[1], &[2], &[1, 1], &[1, 2], &[1, 1, 1]].map(piles));
    assert_eq!(game.number(&piles(&[u64::MAX; 2])), None);
    assert_eq!(game.heap_bytes(&piles(&[1; 8])), 0);
    assert_eq!(game.heap_bytes(&piles(&[1; 9])), 72);
}
