//! Retrograde analysis in a byte per position, for games that can number them all.

use boyi_rules::{Dense, Outcome, Step};

use crate::{Meter, Retrograde, SearchError, Solver};

/// Win, loss or draw for a game with cycles, storing no moves.
///
/// Every position starts as a draw, and the table is swept until no more are decided. That pays only
/// when play reaches much of the table, so [`Retrograde`] is tried first for a small share of the work.
pub struct Sweep<G: Dense> {
    sparse: Retrograde<G>,
    sparse_steps: u64,
    /// Empty until the whole table is solved.
    outcomes: Vec<Outcome>,
}

impl<G: Dense> Default for Sweep<G> {
    fn default() -> Self {
        Self { sparse: Retrograde::default(), sparse_steps: 0, outcomes: Vec::new() }
    }
}

#[inline]
fn index<G: Dense>(game: &G, mut position: G::Position) -> usize {
    game.normalise(&mut position);
    game.number(&position).expect("a dense game numbers every position") as usize
}

pub(crate) fn sweep<G: Dense>(game: &G, meter: &mut Meter) -> Result<Vec<Outcome>, SearchError> {
    let positions = usize::try_from(game.positions()).unwrap_or(usize::MAX);
    meter.check(positions)?;
    let mut outcomes = vec![Outcome::Draw; positions];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for number in 0..positions {
            if outcomes[number] != Outcome::Draw {
                continue;
            }
            let position = game.position(number as u64);
            // A bit for each outcome that some move gives: cheaper than a running maximum.
            let (reached, moves) =
                game.moves(&position).fold((0u8, 0), |(reached, moves), choice| {
                    let bit = match game.play(&position, &choice) {
                        Some(Step::To(next)) => 4 >> outcomes[index(game, next)] as u8,
                        Some(Step::End(outcome)) => 1 << outcome as u8,
                        None => 0,
                    };
                    (reached | bit, moves + 1)
                });
            meter.spend(moves, || positions)?;
            outcomes[number] = match reached {
                0 => game.without_moves(),
                1 => Outcome::Loss,
                2 | 3 => Outcome::Draw,
                _ => Outcome::Win,
            };
            changed |= outcomes[number] != Outcome::Draw;
        }
    }
    Ok(outcomes)
}

impl<G: Dense> Solver<G> for Sweep<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        if self.outcomes.is_empty() {
            if game.positions() > meter.max_bytes() as u64 {
                return self.sparse.outcome(game, position, meter);
            }
            let (before, share) =
                (meter.spent(), (game.positions() / 8).saturating_sub(self.sparse_steps));
            let result = meter.lend(share, |meter| self.sparse.outcome(game, position, meter));
            self.sparse_steps += meter.spent() - before;
            if result.is_ok() {
                return result;
            }
            self.sparse = Retrograde::default();
            self.outcomes = sweep(game, meter)?;
        }
        Ok(self.outcomes[index(game, position.clone())])
    }

    fn bytes(&self) -> usize {
        self.sparse.bytes() + self.outcomes.len()
    }
}
