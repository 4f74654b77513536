//! The choice among the solvers. The fastest is tried first, and is dropped if it meets something
//! that it cannot handle, such as a cycle.
//!
//! | The game | Its solver |
//! |---|---|
//! | One position, and no cycle | Depth-first search, for outcomes or for points |
//! | One position, and a cycle | Retrograde analysis. In a score game it is an error. |
//! | A sum in normal play, with the same moves for both players | Depth-first search for Grundy values |
//! | Any other sum, or one with a draw, a cycle or a player who moves again | As one position |

mod rating;

use boyi_game::{Outcome, Turn};

pub use self::rating::Rating;
use crate::depth_first::{self, Goal, Leads, Nimbers, Outcomes, Total};
use crate::moves::{Attempt, Unfit};
use crate::retrograde::Backwards;
use crate::sums::{Nodes, Summed, Sums};
use crate::{BestPlay, Keyed, Meter, Moves, Nimber, SearchError};

/// What a position is worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Valuation {
    /// 1, 0 or -1; in a score game, the lead.
    pub value: i128,
    /// The length of best play, where the solver had to find it: in a game with cycles.
    pub length: Option<u32>,
}

impl Valuation {
    /// A value, with no length.
    pub fn of(value: i128) -> Self {
        Self { value, length: None }
    }

    /// The outcome, by the sign of the value.
    pub fn outcome(self) -> Outcome {
        Outcome::of_worth(self.value)
    }
}

/// The solvers for a position that is treated as a whole, and not as a sum of parts.
pub(crate) struct Whole<P> {
    /// The depth-first solver of outcomes. `None` once the game has shown a cycle.
    outcomes: Option<Outcomes>,
    leads: Option<Box<Leads>>,
    backwards: Option<Box<Backwards<P>>>,
}

impl<P> Default for Whole<P> {
    fn default() -> Self {
        Self { outcomes: Some(Outcomes::default()), leads: None, backwards: None }
    }
}

impl<P: Clone> Whole<P> {
    pub(crate) fn bytes(&self) -> usize {
        self.outcomes.as_ref().map_or(0, Outcomes::bytes)
            + self.leads.as_ref().map_or(0, |leads| size_of::<Leads>() + leads.bytes())
            + self.backwards.as_ref().map_or(0, |all| size_of::<Backwards<P>>() + all.bytes())
    }

    #[inline]
    pub(crate) fn outcome<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        root: &Keyed<P>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Attempt<Valuation, M> {
        if let Some(outcomes) = &mut self.outcomes {
            match depth_first::solve(outcomes, moves, root, turn, meter)? {
                Err(Unfit::Cycle) => self.outcomes = None,
                found => return Ok(found.map(|outcome| Valuation::of(outcome.worth()))),
            }
        }
        Ok(self.solution(moves, root, turn, meter)?.map(|solution| Valuation {
            value: solution.outcome.worth(),
            length: Some(solution.length),
        }))
    }

    pub(crate) fn solution<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        root: &Keyed<P>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Attempt<BestPlay, M> {
        let new = || Box::new(Backwards::new(moves.convention()));
        self.backwards.get_or_insert_with(new).solve(moves, root, turn, meter)
    }

    pub(crate) fn lead<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        root: &Keyed<P>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Attempt<i128, M> {
        depth_first::solve(&mut **self.leads.get_or_insert_default(), moves, root, turn, meter)
    }

    #[inline]
    fn value<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        root: &Keyed<P>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Attempt<Valuation, M> {
        if moves.convention().is_score {
            Ok(self.lead(moves, root, turn, meter)?.map(Valuation::of))
        } else {
            self.outcome(moves, root, turn, meter)
        }
    }
}

/// The tables of one game, which later positions of it reuse. They are still right after an error.
pub struct AutoSolver<P> {
    pub(crate) whole: Whole<P>,
    /// Whether some move has split a part into several.
    splits: bool,
    nimbers: Option<Box<Nimbers>>,
    lacks_grundy_values: bool,
    sums: Option<Box<(Sums<P>, Whole<Nodes>)>>,
}

impl<P> Default for AutoSolver<P> {
    fn default() -> Self {
        let whole = Whole::default();
        Self { whole, splits: false, nimbers: None, lacks_grundy_values: false, sums: None }
    }
}

impl<P: Clone> AutoSolver<P> {
    /// What the sum of `parts` is worth to `turn`, who is to move. A cycle in a score game is an
    /// error.
    #[inline]
    pub fn value<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        parts: &[Keyed<P>],
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Valuation, M::Error> {
        if let ([root], false) = (parts, self.splits) {
            let others = self.nimber_bytes() + self.sum_bytes();
            match meter.beside(others, |meter| self.whole.value(moves, root, turn, meter))? {
                Err(Unfit::Splits) => (self.whole, self.splits) = (Whole::default(), true),
                found => return Ok(found.map_err(SearchError::from)?),
            }
        }
        match self.total_if_any(moves, parts, meter)? {
            Some(total) => Ok(Valuation::of(total.outcome().worth())),
            None => self.as_one_position(moves, parts, turn, meter),
        }
    }

    /// The Grundy value of the sum of `parts`. It is an error if there is none.
    pub fn nimber<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        parts: &[Keyed<P>],
        meter: &mut Meter,
    ) -> Result<Nimber, M::Error> {
        let total = self.total(moves, parts, meter)?.map_err(SearchError::from)?;
        Ok(total.nimber()?)
    }

    /// The memory that the tables hold.
    pub fn bytes(&self) -> usize {
        self.whole.bytes() + self.nimber_bytes() + self.sum_bytes()
    }

    fn nimber_bytes(&self) -> usize {
        self.nimbers.as_ref().map_or(0, |nimbers| size_of::<Nimbers>() + nimbers.bytes())
    }

    fn sum_bytes(&self) -> usize {
        self.sums.as_ref().map_or(0, |sums| size_of_val(&**sums) + sums.0.bytes() + sums.1.bytes())
    }

    fn total<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        parts: &[Keyed<P>],
        meter: &mut Meter,
    ) -> Attempt<Total, M> {
        if !moves.convention().may_have_grundy_values() {
            return Ok(Err(Unfit::NoGrundyValues));
        }
        meter.beside(self.whole.bytes() + self.sum_bytes(), |meter| {
            let (nimbers, mut total) = (&mut **self.nimbers.get_or_insert_default(), Total::EMPTY);
            for part in parts {
                match depth_first::solve(nimbers, moves, part, Turn::First, meter)? {
                    Ok(more) => total = total.plus(more),
                    unfit => return Ok(unfit),
                }
            }
            Ok(Ok(total))
        })
    }

    /// Like `total`, but `None` once the game has been found to lack Grundy values.
    fn total_if_any<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        parts: &[Keyed<P>],
        meter: &mut Meter,
    ) -> Result<Option<Total>, M::Error> {
        if self.lacks_grundy_values {
            return Ok(None);
        }
        let total = self.total(moves, parts, meter)?.ok();
        if total.is_none() {
            (self.nimbers, self.lacks_grundy_values) = (None, true);
        }
        Ok(total)
    }

    fn as_one_position<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        parts: &[Keyed<P>],
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<Valuation, M::Error> {
        meter.beside(self.whole.bytes() + self.nimber_bytes(), |meter| {
            let new = || Box::new((Sums::new(moves.convention()), Whole::default()));
            let (sums, whole) = &mut **self.sums.get_or_insert_with(new);
            let mut summed = Summed { moves, sums };
            let root = summed.sum_of(parts, whole.bytes(), meter)?;
            Ok(whole.value(&mut summed, &root, turn, meter)?.map_err(SearchError::from)?)
        })
    }
}

#[cfg(test)]
mod tests;
