//! One ply: a formula held against its own answers one move on.
//!
//! The true outcome of a position is the best that one of its moves achieves, with or without cycles.
//! So a formula that differs from the best of its own answers one move on is wrong somewhere among
//! those positions, however large they are. Where every game ends, one that never differs is right.

pub(crate) mod moves;

use boyi_cases::Case;
use boyi_game::Outcome;

/// Where one move from a case leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// To the start of this legal case, with the opponent as its first player.
    Case(Case),
    /// To the start of this legal case, with the same player to move again.
    Again(Case),
    /// To the end of the game, with this outcome for the mover.
    End(Outcome),
    /// To a position that no legal case starts from.
    Other,
}

/// The value that moves of these `worths` give the mover. A move whose worth is unknown may be the
/// best, so then only a value that reaches the formula's own `claim` can be told.
pub fn implied<V: Ord>(claim: V, worths: impl IntoIterator<Item = Option<V>>) -> Option<V> {
    let mut is_complete = true;
    let best = worths.into_iter().inspect(|worth| is_complete &= worth.is_some()).max()??;
    (is_complete || best >= claim).then_some(best)
}

/// The first moves of a case, as far as they are followed. The rest are one [`Next::Other`].
pub struct FirstMoves {
    /// Where each leads.
    pub next: Vec<Next>,
    /// The points of each, if the answer to a case is the first player's lead.
    pub gains: Option<Vec<i128>>,
}

/// A case, and where its first moves lead.
#[derive(Clone, Debug)]
pub struct Ply {
    /// The case.
    pub case: Case,
    /// Where each move leads.
    pub next: Vec<Next>,
}

impl Ply {
    /// The case, and then the cases that its moves lead to.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        let next = self.next.iter().filter_map(|next| match next {
            Next::Case(case) | Next::Again(case) => Some(case),
            Next::End(_) | Next::Other => None,
        });
        [&self.case].into_iter().chain(next)
    }

    /// The outcome of the case, if a formula's `claims` for [`cases`](Self::cases) imply one.
    pub fn implied_by(&self, mut claims: impl Iterator<Item = Option<Outcome>>) -> Option<Outcome> {
        let claim = claims.next()??;
        let worth = |next: &Next| match next {
            Next::Case(_) => claims.next()?.map(Outcome::reversed),
            Next::Again(_) => claims.next()?,
            Next::End(outcome) => Some(*outcome),
            Next::Other => None,
        };
        implied(claim, self.next.iter().map(worth))
    }
}

#[cfg(test)]
mod tests {
    use boyi_game::Outcome::{Draw, Loss, Win};

    use super::*;

    #[test]
    fn all_moves_known_give_the_best_of_them() {
        assert_eq!(implied(Win, [Some(Loss), Some(Draw)]), Some(Draw));
        assert_eq!(implied(Loss, [Some(Loss), Some(Win)]), Some(Win));
    }

    #[test]
    fn an_unknown_move_may_be_the_one_that_wins() {
        assert_eq!(implied(Win, [Some(Loss), None]), None);
        assert_eq!(implied(Win, [None, Some(Win)]), Some(Win));
        assert_eq!(implied(Loss, [None, Some(Win)]), Some(Win));
        assert_eq!(implied(Loss, [None]), None);
    }
}
