//! What each move of a position is worth.

use boyi_search::Meter;
use boyi_search::graph::{Play, Turn};
use serde::Serialize;

use super::{Evaluator, Root};
use crate::halt::Halt;
use crate::listed::{Became, Listing};
use crate::runtime::transfer::import;
use crate::runtime::value::Value;
use crate::search::Context;
use crate::search::solved::Total;
use crate::search::table::Table;
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::Constant;

/// What a move is worth to the mover, the length of best play with it where that is known, and
/// whether it ends the game.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rating(pub i128, pub Option<u32>, pub bool);

impl Evaluator {
    /// Rates the moves of `parts`, given the listing of each. A game that is over has none.
    pub fn rate(
        &mut self,
        parts: &[Constant],
        turn: Turn,
        listings: &[&Listing],
        meter: &mut Meter,
    ) -> std::result::Result<Vec<Rating>, Halt> {
        let moves = listings.iter().map(|listing| match listing {
            Listing::Moves(moves) => Some(&moves[..]),
            Listing::Over(_) => None,
        });
        let Some(moves) = moves.collect::<Option<Vec<_>>>() else { return Ok(Vec::new()) };
        self.guarded(meter, |this, meter| {
            let (parts, _) = this.parts(Root::Parts(parts, turn), meter)?;
            this.with_table(meter, |table, context| {
                let mut rater = Rater { table, context, parts: &parts, turn, moves: &moves };
                if parts.len() > 1 {
                    match rater.part_by_part() {
                        Err(Stop::NeedsGraph) => {}
                        ratings => return ratings,
                    }
                }
                let ratings = rater.whole()?;
                // Meeting a cycle makes the search start to give lengths, so the moves are rated again.
                if ratings.iter().any(|rating| rating.1 > Some(1)) {
                    rater.whole()
                } else {
                    Ok(ratings)
                }
            })
        })
    }
}

struct Rater<'a, 'c> {
    table: &'a mut Table,
    context: &'a mut Context<'c>,
    parts: &'a [Value],
    turn: Turn,
    moves: &'a [&'a [(i64, Became)]],
}

impl Rater<'_, '_> {
    /// Rates each move by `reply`, which takes the index of a part and what became of it.
    fn each(
        &mut self,
        mut reply: impl FnMut(&mut Self, usize, &[Value]) -> Result<Rating>,
    ) -> Result<Vec<Rating>> {
        let (mut ratings, floor) = (Vec::new(), self.context.machine.heap.top());
        let is_score = self.context.game.play == Play::Score;
        for (index, moves) in self.moves.iter().enumerate() {
            for (gain, became) in *moves {
                let Rating(value, length, ends) = match became.read() {
                    Ok(ending) => {
                        require(is_score == matches!(became, Became::Score(_)))?;
                        Rating(ending.worth(self.turn), Some(1), true)
                    }
                    Err(parts) => {
                        let parts =
                            parts.iter().map(|part| import(&mut self.context.machine.heap, part));
                        let parts = parts.collect::<Result<Vec<_>>>()?;
                        let Rating(value, length, ends) = reply(self, index, &parts)?;
                        Rating(-value, length.map(|length| length + 1), ends)
                    }
                };
                ratings.push(Rating(i128::from(*gain) + value, length, ends));
                let machine = &mut *self.context.machine;
                machine.heap.release(floor);
                machine.heap.charge(60);
                if machine.is_due() {
                    machine
                        .poll(self.table.bytes() + size_of_val(&ratings[..]), self.context.meter)?;
                }
            }
        }
        Ok(ratings)
    }

    fn whole(&mut self) -> Result<Vec<Rating>> {
        self.each(|rater, index, became| {
            let next = [&rater.parts[..index], became, &rater.parts[index + 1..]].concat();
            let (reply, is_over) = rater.table.worth(rater.context, &next, rater.turn.other())?;
            Ok(Rating(reply.value, reply.length, is_over))
        })
    }

    fn total(&mut self, parts: &[Value]) -> Result<Total> {
        self.table.total(self.context, parts)?.ok_or(Stop::NeedsGraph)
    }

    /// By Grundy values, so that a move costs the same however many parts there are.
    fn part_by_part(&mut self) -> Result<Vec<Rating>> {
        let totals =
            self.parts.iter().map(|&part| self.total(&[part])).collect::<Result<Vec<_>>>()?;
        let running =
            |total: &mut Total, part: &Total| Some(std::mem::replace(total, total.plus(*part)));
        let earlier: Vec<_> = totals.iter().scan(Total::default(), running).collect();
        let later: Vec<_> = totals.iter().rev().scan(Total::default(), running).collect();
        self.each(|rater, index, became| {
            let total =
                rater.total(became)?.plus(earlier[index]).plus(later[later.len() - 1 - index]);
            Ok(Rating(total.worth().into(), total.over.map(|_| 0), total.over.is_some()))
        })
    }
}
