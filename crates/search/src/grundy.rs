//! Grundy values, which solve a sum of games one part at a time (the Sprague-Grundy theorem).
//!
//! A move may end the whole sum. A part in which the mover can do that and win decides the sum at
//! once, so a move that offers the opponent such a part counts as no move, like one that loses.

use boyi_game::{Game, Outcome, Step};
use hashbrown::HashMap;

use crate::budget::move_cost;
use crate::stack::{Frame, Stack, advance};
use crate::table::Table;
use crate::{Meter, SearchError, Solver};

/// What a position is worth as a part of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nimber {
    /// It plays like a Nim pile of this size: its Grundy value.
    Pile(u32),
    /// The player to move can end the whole game with a win.
    InstantWin,
}

impl Nimber {
    /// The worth of two positions side by side.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Pile(a), Self::Pile(b)) => Self::Pile(a ^ b),
            _ => Self::InstantWin,
        }
    }

    /// The outcome for the player to move.
    pub fn outcome(self) -> Outcome {
        Outcome::from_win(self != Self::Pile(0))
    }
}

/// Grundy values of a game in normal play, with no cycles, where both players have the same moves.
pub struct Grundy<G: Game>(Table<G, HashMap<u64, Nimber>>);

impl<G: Game> Default for Grundy<G> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<G: Game> Grundy<G> {
    /// The worth of a position: the sum of those of its parts.
    pub fn nimber(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Nimber, SearchError> {
        if game.without_moves() != Outcome::Loss {
            return Err(SearchError::NotNormalPlay);
        }
        game.parts(position).try_fold(Nimber::Pile(0), |sum, part| {
            loop {
                match self.known(game, &part) {
                    Ok(nimber) => return Ok(sum.plus(nimber)),
                    Err(unsolved) => self.solve(game, unsolved, meter)?,
                }
            }
        })
    }

    /// The worth of a position, or else its first part that is not solved yet.
    fn known(&self, game: &G, position: &G::Position) -> Result<Nimber, G::Position> {
        game.parts(position).try_fold(Nimber::Pile(0), |sum, mut part| {
            game.normalise(&mut part);
            self.0.get(game, &part).map(|nimber| sum.plus(nimber)).ok_or(part)
        })
    }

    fn solve(&mut self, game: &G, part: G::Position, meter: &mut Meter) -> Result<(), SearchError> {
        // The values of the moves tried so far; each frame holds where its own begin.
        let mut reached: Vec<u32> = Vec::new();
        let mut stack = Stack::<G, usize>::new();
        stack.push(game, part, 0)?;
        while let Some((Frame { position, tried, .. }, stack_bytes)) = stack.top() {
            let cost = move_cost(game.heap_bytes(position));
            let (mut unsolved, mut wins_at_once) = (None, false);
            for choice in game.moves(position).skip(*tried as usize) {
                meter.spend(cost, || self.0.bytes() + stack_bytes + size_of_val(&reached[..]))?;
                match game.play(position, &choice) {
                    Some(Step::To(next)) => match self.known(game, &next) {
                        Ok(Nimber::Pile(size)) => reached.push(size),
                        Ok(Nimber::InstantWin) => {}
                        Err(part) => unsolved = Some(part),
                    },
                    Some(Step::End(Outcome::Win)) => wins_at_once = true,
                    Some(Step::End(Outcome::Draw)) => return Err(SearchError::NotNormalPlay),
                    Some(Step::End(Outcome::Loss)) | None => {}
                }
                if wins_at_once || unsolved.is_some() {
                    break;
                }
                advance(tried)?;
            }
            if let Some(part) = unsolved {
                stack.push(game, part, reached.len())?;
            } else if let Some(Frame { position, state: first, .. }) = stack.pop(game) {
                let nimber = if wins_at_once {
                    Nimber::InstantWin
                } else {
                    Nimber::Pile(mex(&reached[first..]))
                };
                reached.truncate(first);
                self.0.insert(game, position, nimber);
            }
        }
        Ok(())
    }
}

/// The least value that is missing.
fn mex(values: &[u32]) -> u32 {
    let mut present = smallvec::SmallVec::<[bool; 64]>::from_elem(false, values.len());
    for &value in values {
        if let Some(mark) = present.get_mut(value as usize) {
            *mark = true;
        }
    }
    present.iter().take_while(|&&mark| mark).count() as u32
}

impl<G: Game> Solver<G> for Grundy<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        self.nimber(game, position, meter).map(Nimber::outcome)
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[cfg(test)]
mod tests {
    use boyi_rules::{Piles, nim::Nim};

    use super::*;
    use crate::naive;
    use crate::testing::Exit::{End, Illegal, To};
    use crate::testing::{HEAVY, Toy, assert_needs, bytes, meter, steps};

    fn nimber(game: &Toy, position: u64) -> Result<Nimber, SearchError> {
        Grundy::default().nimber(game, &position, &mut meter())
    }

    #[test]
    fn agrees_with_naive_search_where_there_are_values() {
        let draws = |game: &Toy| game.exits.concat().contains(&End(Outcome::Draw));
        for game in Toy::assorted(false).filter(|game| !game.misere && !draws(game)) {
            let mut grundy = Grundy::default();
            for n in [3, 9, 0, 1, 2, 4] {
                assert_eq!(
                    grundy.outcome(&game, &n, &mut meter()),
                    Ok(naive::outcome(&game, &n)),
                    "{game:?}"
                );
            }
        }
    }

    #[test]
    fn a_value_is_the_least_that_no_move_reaches() {
        assert_eq!([&[][..], &[1], &[0, 0], &[2, 0, 1], &[9, 0, 2]].map(mex), [0, 0, 1, 3, 1]);
        let game = Toy::subtraction(13, &[1, 3, 4]);
        for (n, value) in (0..).zip([0, 1, 0, 1, 2, 3, 2].repeat(2)) {
            assert_eq!(nimber(&game, n), Ok(Nimber::Pile(value)));
        }
    }

    #[test]
    fn the_values_of_parts_add_without_carry() {
        let sum = Grundy::default().nimber(&Nim, &Piles::from_slice(&[3, 6, 1]), &mut meter());
        assert_eq!(sum, Ok(Nimber::Pile(4)));
        assert_eq!(Nimber::Pile(1).plus(Nimber::InstantWin), Nimber::InstantWin);
        assert_eq!(Nimber::InstantWin.plus(Nimber::InstantWin), Nimber::InstantWin);
    }

    #[test]
    fn a_move_that_loses_or_offers_a_win_is_no_move() {
        let game = Toy::new(&[&[End(Outcome::Win), To(0)], &[To(0), End(Outcome::Loss), Illegal]]);
        assert_eq!(nimber(&game, 0), Ok(Nimber::InstantWin));
        assert_eq!(nimber(&game, 1), Ok(Nimber::Pile(0)));
    }

    #[test]
    fn misere_play_draws_and_cycles_have_no_values() {
        assert_eq!(
            nimber(&Toy { misere: true, ..Toy::new(&[&[]]) }, 0),
            Err(SearchError::NotNormalPlay)
        );
        assert_eq!(nimber(&Toy::new(&[&[End(Outcome::Draw)]]), 0), Err(SearchError::NotNormalPlay));
        assert_eq!(nimber(&Toy::new(&[&[To(1)], &[To(0)]]), 0), Err(SearchError::Cycle));
    }

    #[test]
    fn the_table_is_still_right_after_an_error() {
        let game = Toy::subtraction(9, &[1, 2]);
        for limit in 0..20 {
            let mut grundy = Grundy::default();
            assert_eq!(grundy.nimber(&game, &9, &mut steps(limit)), Err(SearchError::OutOfSteps));
            for n in 0..=9 {
                assert_eq!(grundy.nimber(&game, &n, &mut meter()), Ok(Nimber::Pile(n as u32 % 3)));
            }
        }
    }

    #[test]
    fn the_line_and_the_table_count_as_memory() {
        let game = Toy::subtraction(4, &[1]).heavy();
        assert_needs(5 * HEAVY, 5 * HEAVY + 1000, |meter| {
            Grundy::default().nimber(&game, &4, meter)
        });
        let mut grundy = Grundy::default();
        grundy.nimber(&game, &4, &mut bytes(usize::MAX)).unwrap();
        assert_eq!(grundy.bytes() / HEAVY, 5);
    }

    #[test]
    fn the_values_reached_count_as_memory() {
        let game = Toy::new(&[&[], &[To(0); 300]]).heavy();
        let least = 2 * HEAVY + 299 * size_of::<u32>();
        assert_needs(least, least + 500, |meter| Grundy::default().nimber(&game, &1, meter));
    }
}
