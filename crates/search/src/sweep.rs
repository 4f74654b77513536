//! Retrograde analysis in a byte per position, for games that can number them all.

use boyi_game::{Dense, Outcome, Step};

use crate::{GameSolver, Meter, SearchError, Solver};

/// Win, loss or draw for a game with cycles, storing no moves.
///
/// Every position starts as a draw, and passes over the whole table repeat until one decides no
/// more positions. That is worthwhile only when play reaches much of the table. So ordinary
/// retrograde analysis, which visits only reachable positions, goes first, until it has spent one
/// step per eight positions of the table.
pub struct Sweep<G: Dense> {
    sparse: GameSolver<G>,
    sparse_steps: u64,
    /// Empty until the whole table is solved.
    outcomes: Vec<Outcome>,
}

impl<G: Dense> Default for Sweep<G> {
    fn default() -> Self {
        Self { sparse: GameSolver::default(), sparse_steps: 0, outcomes: Vec::new() }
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
                return self.sparse.solution(game, position, meter).map(|found| found.outcome);
            }
            let (before, share) =
                (meter.spent(), (game.positions() / 8).saturating_sub(self.sparse_steps));
            let result = meter.lend(share, |meter| self.sparse.solution(game, position, meter));
            self.sparse_steps += meter.spent() - before;
            if let Ok(found) = result {
                return Ok(found.outcome);
            }
            self.sparse = GameSolver::default();
            self.outcomes = sweep(game, meter)?;
        }
        Ok(self.outcomes[index(game, position.clone())])
    }

    fn bytes(&self) -> usize {
        self.sparse.bytes() + self.outcomes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use crate::testing::{Toy, assert_needs, bytes, meter, steps};

    /// Take one stone, from a pile of up to 159: odd piles win. With 160 positions, [`Sweep`]
    /// allows retrograde analysis 160 / 8 = 20 steps before it sweeps.
    fn line() -> Toy {
        Toy::subtraction(159, &[1])
    }

    #[test]
    fn agrees_with_naive_search() {
        for game in Toy::assorted(true) {
            let truth: Vec<_> = (0..5).map(|n| naive::outcome(&game, &n)).collect();
            assert_eq!(sweep(&game, &mut meter()).as_ref(), Ok(&truth), "{game:?}");
            let mut solver = Sweep::default();
            for (n, &truth) in (5..).zip(&truth) {
                assert_eq!(solver.outcome(&game, &n, &mut meter()), Ok(truth), "{game:?}");
            }
        }
    }

    #[test]
    fn a_sweep_costs_a_step_a_move_and_a_byte_a_position() {
        let mut meter = meter();
        sweep(&line(), &mut meter).unwrap();
        assert_eq!(meter.spent(), 159);
        assert_needs(160, 160, |meter| sweep(&line(), meter));
    }

    #[test]
    fn sweeps_once_sparse_searches_have_had_their_share() {
        let (game, mut solver, mut meter) = (line(), Sweep::default(), meter());
        for n in [7, 12, 20] {
            assert_eq!(solver.outcome(&game, &n, &mut meter), Ok(Outcome::from_win(n % 2 == 1)));
            assert_eq!(meter.spent(), n);
            assert_eq!(solver.bytes(), solver.sparse.bytes());
        }
        assert_eq!(solver.outcome(&game, &21, &mut meter), Ok(Outcome::Win));
        assert_eq!(solver.bytes(), 160);
        assert_eq!(solver.outcome(&game, &158, &mut steps(0)), Ok(Outcome::Loss));
    }

    #[test]
    fn stays_sparse_if_the_table_would_not_fit() {
        for (budget, sweeps) in [(159, false), (160, true)] {
            let mut solver = Sweep::default();
            assert_eq!(solver.outcome(&line(), &31, &mut bytes(budget)), Ok(Outcome::Win));
            assert_eq!(solver.outcomes.is_empty(), !sweeps);
        }
    }

    #[test]
    fn a_sweep_cut_short_leaves_no_answers() {
        let mut solver = Sweep::default();
        assert_eq!(solver.outcome(&line(), &159, &mut steps(100)), Err(SearchError::OutOfSteps));
        assert_eq!(solver.outcome(&line(), &159, &mut meter()), Ok(Outcome::Win));
    }
}
