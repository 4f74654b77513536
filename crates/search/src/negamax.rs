//! Memoised depth-first search, for the outcome or the score of a game without cycles.

use boyi_rules::{Game, Outcome, Scored, Step};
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
pub struct Score<G: Scored>(Table<G, HashMap<u64, i128>>);

impl<G: Scored> Default for Score<G> {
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
