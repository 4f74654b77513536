//! The plain search that the tests hold each formula against.

use std::collections::BTreeMap;

/// A game without cycles, given by the positions that follow each position.
pub(crate) struct Twin<P, F> {
    moves: F,
    wins_without_moves: bool,
    known: BTreeMap<P, bool>,
}

impl<P: Clone + Ord + std::fmt::Debug, F: Fn(&P) -> Vec<P>> Twin<P, F> {
    pub(crate) fn normal(moves: F) -> Self {
        Self { moves, wins_without_moves: false, known: BTreeMap::new() }
    }

    pub(crate) fn misere(moves: F) -> Self {
        Self { wins_without_moves: true, ..Self::normal(moves) }
    }

    fn wins(&mut self, position: &P) -> bool {
        if let Some(&wins) = self.known.get(position) {
            return wins;
        }
        let moves = (self.moves)(position);
        let wins = moves.iter().any(|next| !self.wins(next))
            || (moves.is_empty() && self.wins_without_moves);
        self.known.insert(position.clone(), wins);
        wins
    }

    /// Asserts that `wins` is right, and that the winning move, which leads to `after`, is legal, wins,
    /// and is given whenever there is one.
    pub(crate) fn check(&mut self, position: &P, wins: bool, after: Option<P>) {
        assert_eq!(wins, self.wins(position), "who wins {position:?}");
        let mut winning = (self.moves)(position);
        winning.retain(|next| !self.wins(next));
        match after {
            Some(next) => assert!(winning.contains(&next), "{position:?} to {next:?} does not win"),
            None => assert_eq!(winning, [], "the winning moves of {position:?}"),
        }
    }
}

/// Every list of up to `longest` values below `bound`, the shortest first.
pub(crate) fn lists(longest: u32, bound: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..=longest).flat_map(move |length| {
        let digits = move |code| (0..length).map(|i| code / bound.pow(i) % bound).collect();
        (0..bound.pow(length)).map(digits)
    })
}

/// `piles` with `count` stones gone from one of them.
pub(crate) fn taken(piles: &[u64], pile: usize, count: u64) -> Vec<u64> {
    let mut next = piles.to_vec();
    next[pile] -= count;
    next
}

/// The positions after each move of Nim.
pub(crate) fn nim_moves(piles: &[u64]) -> Vec<Vec<u64>> {
    let from = |pile| (1..=piles[pile]).map(move |count| taken(piles, pile, count));
    (0..piles.len()).flat_map(from).collect()
}
