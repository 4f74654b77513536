//! What each move of a position is worth.

use boyi_game::Turn;

use super::{AutoSolver, Valuation};
use crate::budget::move_cost;
use crate::depth_first::Total;
use crate::graph::{Destination, Edge};
use crate::{Keyed, Meter, Moves, Quota};

/// What a move is worth to the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    /// 1, 0 or -1; in a score game, the lead.
    pub value: i128,
    /// The length of best play, this move included, where it is known.
    pub length: Option<u32>,
    /// Whether the game is over after it.
    pub ends_game: bool,
}

/// A move of a sum: the index of a part, and the move in that part.
type Offer<P> = (usize, Edge<Keyed<P>>);

struct Rater<'a, M: Moves> {
    solver: &'a mut AutoSolver<M::Position>,
    moves: &'a mut M,
    parts: &'a [Keyed<M::Position>],
    turn: Turn,
    /// For each part, the combined Grundy value of all the others, if they have one. Rating a move
    /// then costs the same however many parts there are.
    others: Option<Vec<Total>>,
    /// The indices of the parts that end the whole game as soon as it is the opponent's turn.
    fatal: Vec<usize>,
}

impl<M: Moves> Rater<'_, M> {
    fn prepare(&mut self, meter: &mut Meter) -> Result<(), M::Error> {
        if self.parts.len() < 2 {
            return Ok(());
        }
        if self.moves.convention().is_sided {
            for (index, part) in self.parts.iter().enumerate() {
                if self.is_over(part, self.turn.other(), meter)? {
                    self.fatal.push(index);
                }
            }
        }
        let mut totals = Vec::new();
        for part in self.parts.chunks(1) {
            let Some(total) = self.solver.total_if_any(self.moves, part, meter)? else {
                return Ok(());
            };
            totals.push(total);
        }
        let before = |sum: &mut Total, part: &Total| Some(std::mem::replace(sum, sum.plus(*part)));
        let later: Vec<_> = totals.iter().rev().scan(Total::EMPTY, before).collect();
        let pairs = totals.iter().scan(Total::EMPTY, before).zip(later.into_iter().rev());
        self.others = Some(pairs.map(|(earlier, later)| earlier.plus(later)).collect());
        Ok(())
    }

    fn is_over(
        &mut self,
        part: &Keyed<M::Position>,
        turn: Turn,
        meter: &mut Meter,
    ) -> Result<bool, M::Error> {
        Ok(self.moves.list(part, turn, &mut Quota::new(0), meter)?.is_some())
    }

    /// The value for `next` of the sum in which part `index` is replaced by `became`.
    fn reply(
        &mut self,
        index: usize,
        became: &[Keyed<M::Position>],
        next: Turn,
        meter: &mut Meter,
    ) -> Result<Valuation, M::Error> {
        if let Some(others) = &self.others
            && let Some(total) = self.solver.total_if_any(self.moves, became, meter)?
        {
            return Ok(Valuation::of(total.plus(others[index]).outcome().worth()));
        }
        let left = [&self.parts[..index], became, &self.parts[index + 1..]].concat();
        meter.spend(move_cost(size_of_val(&left[..])), || self.solver.bytes())?;
        self.solver.value(self.moves, &left, next, meter)
    }

    fn rate(&mut self, offer: &Offer<M::Position>, meter: &mut Meter) -> Result<Rating, M::Error> {
        let (index, edge) = offer;
        let (perks, next) = (edge.perks(), edge.perks().next(self.turn));
        let became = match &edge.target {
            Destination::Parts(became) => became,
            Destination::End(ending) => {
                let value = perks.gain + ending.worth(self.turn);
                return Ok(Rating { value, length: Some(1), ends_game: true });
            }
        };
        let reply = self.reply(*index, became, next, meter)?;
        let mut ends_game = next != self.turn && self.fatal.iter().any(|other| other != index);
        for part in became {
            ends_game = ends_game || self.is_over(part, next, meter)?;
        }
        let length = if ends_game { Some(1) } else { reply.length.map(|length| length + 1) };
        Ok(Rating { value: perks.worth(reply.value), length, ends_game })
    }

    /// Like `rate`, paid from the `spare` steps. `None` if they do not suffice.
    fn rate_within(
        &mut self,
        offer: &Offer<M::Position>,
        spare: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<Rating>, M::Error> {
        if *spare == 0 && matches!(offer.1.target, Destination::Parts(_)) {
            return Ok(None);
        }
        let before = meter.spent();
        let rating = meter.lend(*spare, |meter| self.rate(offer, meter));
        let left = spare.checked_sub(meter.spent() - before);
        *spare = left.unwrap_or(0);
        if rating.is_err() && left.is_none() {
            self.moves.close_all();
            meter.check(0)?;
            return Ok(None);
        }
        rating.map(Some)
    }
}

impl<P: Clone> AutoSolver<P> {
    /// Rates the moves `offers` from the sum of `parts`, where the game must not be over. Each
    /// offer is the index of a part and a move in that part.
    ///
    /// Rating every move can cost far more than solving the position, since search stops at the
    /// first winning move. So if `spare_steps` is given, then once a best move is found the later
    /// moves may use only that many steps in all. A move that they do not cover gets `None`.
    pub fn rate<M: Moves<Position = P>>(
        &mut self,
        moves: &mut M,
        (parts, turn): (&[Keyed<P>], Turn),
        offers: &[Offer<P>],
        mut spare_steps: Option<&mut u64>,
        meter: &mut Meter,
    ) -> Result<Vec<Option<Rating>>, M::Error> {
        let worth = self.value(moves, parts, turn, meter)?;
        let is_lost = worth.value < 0 && !moves.convention().is_score;
        let mut rater = Rater { solver: self, moves, parts, turn, others: None, fatal: Vec::new() };
        rater.prepare(meter)?;
        let (mut ratings, mut has_best) = (Vec::with_capacity(offers.len()), false);
        for offer in offers {
            let rating = match spare_steps.as_deref_mut() {
                // In a game with cycles, best play is the quickest win or the slowest loss, so
                // every move must be rated.
                Some(spare) if has_best && worth.length.is_none() => {
                    rater.rate_within(offer, spare, meter)?
                }
                _ => Some(rater.rate(offer, meter)?),
            };
            // The loser delays, so its best move does not end the game if another can be made.
            has_best |=
                rating.is_some_and(|it| it.value == worth.value && !(is_lost && it.ends_game));
            ratings.push(rating);
        }
        // The solver gives lengths only once it has met a cycle, so rate the earlier moves again.
        if ratings.iter().flatten().any(|rating| rating.length.is_some() && !rating.ends_game) {
            for (rating, offer) in ratings.iter_mut().zip(offers) {
                if rating.is_none_or(|rating| rating.length.is_none()) {
                    *rating = Some(rater.rate(offer, meter)?);
                }
            }
        }
        Ok(ratings)
    }
}
