//! Memoised depth-first search, for the outcome or the score of a game without cycles.

use boyi_game::{Game, Outcome, Scored, Step};
use hashbrown::HashMap;

use crate::budget::move_cost;
use crate::packed::PackedOutcomes;
use crate::stack::{Frame, Stack, advance};
use crate::table::{Numbered, Table};
use crate::{Meter, SearchError, Solver};

/// Outcomes by memoised search. It stops at a position's first winning move.
pub struct Memo<G: Game>(Table<G, PackedOutcomes>);

impl<G: Game> Default for Memo<G> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<G: Game> Solver<G> for Memo<G> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        negamax(game, &mut self.0, position, meter)
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// Scores by memoised search.
pub struct Score<G: Game>(pub(crate) Table<G, HashMap<u64, i128>>);

impl<G: Game> Default for Score<G> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<G: Scored> Score<G> {
    /// The lead that the player to move can force from here on.
    pub fn lead(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<i128, SearchError> {
        negamax(game, &mut self.0, position, meter)
    }

    /// The memory that the table holds.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// What the player to move wants as much of as possible.
trait Value<G: Game>: Copy + Ord {
    /// A value that no other move can beat.
    const BEST: Option<Self>;
    fn without_moves(game: &G) -> Self;
    /// The value of a move that ends the game with `outcome`.
    fn ending(game: &G, position: &G::Position, choice: &G::Move, outcome: Outcome) -> Self;
    /// The value of a move after which the opponent gets `reply`.
    fn before(game: &G, position: &G::Position, choice: &G::Move, reply: Self) -> Self;
}

impl<G: Game> Value<G> for Outcome {
    const BEST: Option<Self> = Some(Self::Win);

    fn without_moves(game: &G) -> Self {
        game.without_moves()
    }

    fn ending(_: &G, _: &G::Position, _: &G::Move, outcome: Outcome) -> Self {
        outcome
    }

    fn before(_: &G, _: &G::Position, _: &G::Move, reply: Self) -> Self {
        reply.reversed()
    }
}

impl<G: Scored> Value<G> for i128 {
    const BEST: Option<Self> = None;

    fn without_moves(_: &G) -> Self {
        0
    }

    fn ending(game: &G, position: &G::Position, choice: &G::Move, _: Outcome) -> Self {
        game.points(position, choice)
    }

    fn before(game: &G, position: &G::Position, choice: &G::Move, reply: Self) -> Self {
        game.points(position, choice) - reply
    }
}

fn negamax<G: Game, N: Numbered<Value: Value<G>>>(
    game: &G,
    table: &mut Table<G, N>,
    start: &G::Position,
    meter: &mut Meter,
) -> Result<N::Value, SearchError> {
    let mut start = start.clone();
    game.normalise(&mut start);
    // The value of the position just left, which is the reply to the top frame's current move.
    let mut solved = table.get(game, &start);
    let mut stack = Stack::<G, Option<N::Value>>::new();
    if solved.is_none() {
        stack.push(game, start, None)?;
    }
    while let Some((Frame { position, tried, state: best }, stack_bytes)) = stack.top() {
        let cost = move_cost(game.heap_bytes(position));
        let mut unsolved = None;
        for choice in game.moves(position).skip(*tried as usize) {
            meter.spend(cost, || table.bytes() + stack_bytes)?;
            let before = |reply| Value::before(game, position, &choice, reply);
            let value = match solved.take() {
                Some(reply) => Some(before(reply)),
                None => match game.play(position, &choice) {
                    Some(Step::To(mut next)) => {
                        game.normalise(&mut next);
                        let Some(reply) = table.get(game, &next) else {
                            unsolved = Some(next);
                            break;
                        };
                        Some(before(reply))
                    }
                    Some(Step::End(end)) => Some(Value::ending(game, position, &choice, end)),
                    None => None,
                },
            };
            *best = (*best).max(value);
            if best.is_some() && *best == <N::Value as Value<G>>::BEST {
                break;
            }
            advance(tried)?;
        }
        if let Some(next) = unsolved {
            stack.push(game, next, None)?;
        } else if let Some(frame) = stack.pop(game) {
            let value = frame.state.unwrap_or_else(|| Value::without_moves(game));
            table.insert(game, frame.position, value);
            solved = Some(value);
        }
    }
    Ok(solved.expect("the start is solved last"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naive;
    use crate::testing::Exit::{End, To};
    use crate::testing::{HEAVY, Toy, assert_needs, bytes, meter, steps};

    #[test]
    fn outcomes_and_scores_agree_with_naive_search() {
        for (index, mut game) in Toy::assorted(false).enumerate() {
            game.unnumbered = index % 5 == 0;
            let (mut memo, mut score) = (Memo::default(), Score::default());
            for n in [3, 9, 0, 1, 2, 4] {
                assert_eq!(
                    memo.outcome(&game, &n, &mut meter()),
                    Ok(naive::outcome(&game, &n)),
                    "{game:?}"
                );
                assert_eq!(
                    score.lead(&game, &n, &mut meter()),
                    Ok(naive::score(&game, &n)),
                    "{game:?}"
                );
            }
        }
    }

    #[test]
    fn stops_at_the_first_winning_move() {
        let game = Toy::new(&[&[End(Outcome::Draw), End(Outcome::Win), To(0)]]);
        assert_eq!(Memo::default().outcome(&game, &0, &mut steps(2)), Ok(Outcome::Win));
    }

    #[test]
    fn a_position_is_solved_once() {
        for unnumbered in [false, true] {
            let game = Toy { unnumbered, ..Toy::subtraction(60, &[1, 2]) };
            let (mut memo, mut score) = (Memo::default(), Score::default());
            assert_eq!(memo.outcome(&game, &60, &mut steps(180)), Ok(Outcome::Loss));
            assert_eq!(memo.outcome(&game, &(61 + 31), &mut steps(0)), Ok(Outcome::Win));
            let lead = score.lead(&game, &60, &mut steps(180)).unwrap();
            assert_eq!(score.lead(&game, &60, &mut steps(0)), Ok(lead));
        }
    }

    #[test]
    fn the_table_is_still_right_after_an_error() {
        let game = Toy::subtraction(9, &[1, 2]);
        for limit in 0..20 {
            let mut memo = Memo::default();
            assert_eq!(memo.outcome(&game, &9, &mut steps(limit)), Err(SearchError::OutOfSteps));
            for n in 0..=9 {
                assert_eq!(
                    memo.outcome(&game, &n, &mut meter()),
                    Ok(Outcome::from_win(n % 3 != 0))
                );
            }
        }
    }

    #[test]
    fn a_cycle_is_an_error() {
        let game = Toy::new(&[&[To(1)], &[To(2)], &[To(1)]]);
        assert_eq!(Memo::default().outcome(&game, &0, &mut meter()), Err(SearchError::Cycle));
        assert_eq!(Score::default().lead(&game, &0, &mut meter()), Err(SearchError::Cycle));
    }

    #[test]
    fn the_line_and_the_table_count_as_memory() {
        let game = Toy::subtraction(4, &[1]).heavy();
        assert_needs(5 * HEAVY, 5 * HEAVY + 1000, |meter| {
            Memo::default().outcome(&game, &4, meter)
        });
        let (mut memo, mut score) = (Memo::default(), Score::default());
        memo.outcome(&game, &4, &mut bytes(usize::MAX)).unwrap();
        score.lead(&game, &4, &mut bytes(usize::MAX)).unwrap();
        assert_eq!([memo.bytes() / HEAVY, score.bytes() / HEAVY], [5, 5]);
    }
}
