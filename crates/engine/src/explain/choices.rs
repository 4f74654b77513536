//! Every move of a position with its worth, for a person who plays against the solver.

use boyi_game::Turn;

use super::Guide;
use crate::failure::Failure;

/// A move that a player may make.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The move in words.
    pub text: String,
    /// What it is worth to the mover: 1, 0 or -1, or in a score game the lead from here on.
    pub value: i128,
    /// The points that the mover gets for it.
    pub gain: i128,
}

/// A position in play.
#[derive(Clone, Debug)]
pub struct Choices {
    /// The position in words; empty once a move has ended the game.
    pub position: String,
    /// Who is to move.
    pub turn: Turn,
    /// What the position is worth to that player. If there are no moves, this is how the game ends.
    pub value: i128,
    /// Whether values are points.
    pub is_score: bool,
    /// The moves, always in the same order.
    pub moves: Vec<Choice>,
    /// The index in `moves` of the best move, if there is any move.
    pub best: Option<usize>,
    /// Whether `moves` holds every move of the position.
    pub is_complete: bool,
}

impl Choices {
    /// The position after the moves `path`, each an index into the moves of the position before it.
    /// `value` is what `start` is worth to the first player.
    pub fn after<G: Guide>(
        guide: &mut G,
        start: &G::Position,
        (mut value, is_score): (i128, bool),
        path: &[usize],
    ) -> Result<Self, Failure> {
        let (mut at, mut turn) = (Some(start.clone()), Turn::First);
        let (mut options, mut is_complete) = guide.options(start, None)?;
        for &index in path {
            let chosen = options.into_iter().nth(index);
            let chosen = chosen.ok_or_else(|| Failure::Broken(format!("no move {index}")))?;
            let reply = chosen.value - chosen.perks.gain;
            value = if chosen.perks.again { reply } else { -reply };
            turn = chosen.perks.next(turn);
            (options, is_complete) = match &chosen.next {
                Some(next) => guide.options(next, Some(&chosen.choice))?,
                None => (Vec::new(), true),
            };
            at = chosen.next;
        }
        let best = (0..options.len()).min_by_key(|&index| options[index].rank());
        let (mut position, mut moves) = (String::new(), Vec::new());
        if let Some(at) = &at {
            position = guide.show(at)?;
            for option in options {
                moves.push(Choice {
                    text: guide.describe(at, &option.choice)?,
                    value: option.value,
                    gain: option.perks.gain,
                });
            }
        }
        Ok(Self { position, turn, value, is_score, moves, best, is_complete })
    }
}
