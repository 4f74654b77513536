//! What a two-player game is, and what each ending is worth.

mod ending;

use std::hash::Hash;

pub use ending::{Ending, Outcome, Play, Turn};

/// What a legal move leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
// Without `repr(C)`, the compiler copies a large position at unaligned offsets, which slows a
// search.
#[repr(C)]
pub enum Step<Position> {
    /// The opponent moves next, from this position.
    To(Position),
    /// The game ends, with this outcome for the mover.
    End(Outcome),
}

/// The rules of a game in which two players alternate. Endless play is a draw.
///
/// Only [`moves`](Self::moves) and [`play`](Self::play) are required. A value of the type holds
/// what stays fixed during play, such as the `m` of "take 1 to `m` stones". Cases with equal values
/// share one search table.
pub trait Game {
    /// All that changes during play. If the players have different moves, that includes the turn.
    type Position: Clone + Eq + Hash;
    /// One choice of the player to move.
    type Move: Clone;

    /// Every legal move, always in the same order. It may hold moves that `play` refuses.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// What `choice` leads to, or `None` if it is not legal.
    fn play(&self, position: &Self::Position, choice: &Self::Move) -> Option<Step<Self::Position>>;

    /// The outcome for a player who has no legal move.
    fn without_moves(&self) -> Outcome {
        Outcome::Loss
    }

    /// Rewrites a position in a canonical form, for example by sorting its piles, so that positions
    /// which differ only by a symmetry of the rules are solved once.
    fn normalise(&self, _position: &mut Self::Position) {}

    /// The independent parts of a position: each move changes exactly one.
    fn parts(&self, position: &Self::Position) -> impl Iterator<Item = Self::Position> {
        std::iter::once(position.clone())
    }

    /// A number for a normalised position, which no other has. A solver uses it as an index, so its
    /// table is small when the numbers lie close together.
    fn number(&self, _position: &Self::Position) -> Option<u64> {
        None
    }

    /// The memory that a position owns on the heap, for a search's budget.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// A game whose positions are numbered from 0 without gaps.
pub trait Dense: Game {
    /// How many positions there are.
    fn positions(&self) -> u64;

    /// The inverse of [`Game::number`].
    fn position(&self, number: u64) -> Self::Position;
}

/// A game played for points. The outcome in a [`Step::End`] plays no part.
pub trait Scored: Game {
    /// What a legal move adds to the mover's lead.
    fn points(&self, position: &Self::Position, choice: &Self::Move) -> i128;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A game with only the required methods.
    struct Bare;

    impl Game for Bare {
        type Position = Vec<u8>;
        type Move = ();

        fn moves(&self, _: &Vec<u8>) -> impl Iterator<Item = ()> {
            std::iter::empty()
        }

        fn play(&self, _: &Vec<u8>, (): &()) -> Option<Step<Vec<u8>>> {
            None
        }
    }

    #[test]
    fn by_default_play_is_normal_and_a_position_is_opaque() {
        let mut position = vec![2, 1];
        Bare.normalise(&mut position);
        assert_eq!(Vec::from_iter(Bare.parts(&position)), [[2, 1]]);
        assert_eq!(Bare.without_moves(), Outcome::Loss);
        assert_eq!((Bare.number(&position), Bare.heap_bytes(&position)), (None, 0));
    }
}
