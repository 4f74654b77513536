//! Games on a list in which it does not matter what the winner does, as long as a move exists.
//!
//! No formula need name that move. It is enough that a position with no move is claimed to be lost,
//! and that is shown by induction on the length of the list.

use boyi_term::{Model, Term};

use super::Strategy;
use crate::samples::listed_moves;
use crate::solver::Decider;
use crate::stop::Stepped;
use crate::translate::Binder;

/// The induction on a list's length assumes its statement for the prefixes that are shorter by each
/// of these amounts. Shortening by 2 covers a claim that depends on the parity of the length.
const SHORTER_BY: [i128; 2] = [1, 2];

impl Strategy<'_> {
    /// Whether it can be proved that each position of `region` which needs a winning (or best) move
    /// has a move, and that any move will do.
    pub(super) fn prove_any_move_good(&self, decider: &mut Decider, region: Term) -> Stepped<bool> {
        let kind = &self.setting.game.kinds[self.kind];
        let (&[(_, length)], None) = (&kind.variables.lists[..], self.obligations.target) else {
            return Ok(false);
        };
        let good = &self.obligations.good;
        let has_a_bad_move = |example: &Model| {
            let moves = listed_moves(&kind.moves, example).unwrap_or_default();
            moves.iter().any(|(nth, made)| !made.holds(good[*nth]))
        };
        let has_loops = kind.moves.iter().any(|step| !step.binders.is_empty());
        if !has_loops || self.witnesses.examples.iter().any(has_a_bad_move) {
            return Ok(false);
        }
        let need = region & Term::any(self.obligations.needs.clone());
        let counts = kind.moves.iter().map(|step| Binder::tally(&step.binders, step.guard));
        let is_stuck = self.in_play(need & Term::all(counts.map(|count| count.at_most(0))));
        // Consider a shortest list that needs a good move but has no move. Its prefixes are not
        // such lists, which gives the induction hypothesis.
        let is_shortest = Term::all(SHORTER_BY.map(|fewer| {
            length.at_least(fewer).implies(!is_stuck.replace(length, length - fewer))
        }));
        let bad_moves = kind.moves.iter().zip(good).map(|(step, &good)| step.is_allowed() & !good);
        let mark = decider.settled.len();
        for failure in [is_stuck & is_shortest].into_iter().chain(bad_moves.map(|bad| need & bad)) {
            let failure = self.relations.strengthen(self.setting.domain[self.kind] & failure);
            if !self.setting.excludes(decider, failure)? {
                decider.settled.truncate(mark);
                return Ok(false);
            }
        }
        Ok(true)
    }
}
