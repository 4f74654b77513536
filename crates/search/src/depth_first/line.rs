//! The stack of the depth-first search: the line of play from the root to the position being
//! solved.

use boyi_game::Turn;

use crate::{Key, Keyed, Moves, Perks};

/// The most positions on the stack. A full stack is emptied, and the search comes back to those
/// positions later. A game of ten million moves then needs little memory, and opens each position
/// about twice.
const DEEPEST: usize = if cfg!(test) { 4 } else { 1 << 12 };

/// The memory that is charged for a position dropped from a full stack. It will need room in the
/// table, and an endless line of play must run out of memory even if the budget has no other limit.
const GIVEN_UP_BYTES: usize = 8;

/// A position that waits for the value of the next one, and how far its moves have been tried.
pub(super) struct Waiting<P, Tally> {
    pub(super) at: Keyed<P>,
    pub(super) turn: Turn,
    pub(super) tried: u64,
    pub(super) tally: Tally,
    /// The points and extra turn of the move to the next frame's position. `None` if the game will
    /// hand that move over again.
    pub(super) pending: Option<Perks>,
}

pub(super) struct Line<P, Tally> {
    frames: Vec<Waiting<P, Tally>>,
    /// How many positions of the line lie before the first frame, because a full stack was emptied.
    given_up: usize,
    /// Some of the positions dropped from a full stack, each with its depth. The last is solved
    /// first.
    postponed: Vec<(Keyed<P>, Turn, usize)>,
    /// The positions at the depths 0, 1, 3, 7 and so on, which `closes_cycle` compares against.
    checkpoints: Vec<(Key, Turn)>,
    /// The heap memory owned by the open positions, the postponed ones and the one being solved.
    pub(super) heap_bytes: usize,
}

impl<P, Tally> Default for Line<P, Tally> {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            given_up: 0,
            postponed: Vec::new(),
            checkpoints: Vec::new(),
            heap_bytes: 0,
        }
    }
}

impl<P, Tally> Line<P, Tally> {
    /// Whether the position that is about to be opened shows a cycle.
    ///
    /// A search that enters a cycle goes round it for ever. So it is enough to compare each new
    /// position with one saved position, the last one at a depth 2^k - 1 (Brent's method). The
    /// table then need not mark the positions that are on the stack.
    #[inline(always)]
    pub(super) fn closes_cycle(&mut self, key: Key, turn: Turn) -> bool {
        let depth = self.given_up + self.frames.len();
        if depth.checked_ilog2().is_some_and(|log| self.checkpoints[log as usize] == (key, turn)) {
            return true;
        }
        if depth & (depth + 1) == 0 {
            self.checkpoints.truncate((depth + 1).ilog2() as usize);
            self.checkpoints.push((key, turn));
        }
        false
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.frames.len() == DEEPEST
    }

    /// Empties the full stack. Its first and its middle position are kept, and the search starts
    /// again from each of them later.
    #[cold]
    pub(super) fn postpone(&mut self, moves: &mut impl Moves<Position = P>) {
        moves.close_all();
        for (index, frame) in self.frames.drain(..).enumerate() {
            if index % (DEEPEST / 2) == 0 {
                self.postponed.push((frame.at, frame.turn, self.given_up + index));
            } else {
                self.heap_bytes -= moves.heap_bytes(&frame.at.position);
            }
        }
        self.given_up += DEEPEST;
    }

    /// The position to go on with, once no frame is left.
    pub(super) fn take_postponed(
        &mut self,
        moves: &impl Moves<Position = P>,
    ) -> Option<(Keyed<P>, Turn)> {
        let (at, turn, depth) = self.postponed.pop()?;
        self.heap_bytes -= moves.heap_bytes(&at.position);
        self.given_up = depth;
        Some((at, turn))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, waiting: Waiting<P, Tally>) {
        self.frames.push(waiting);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Waiting<P, Tally>> {
        self.frames.pop()
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.frames[..]) + self.given_up * GIVEN_UP_BYTES + self.heap_bytes
    }
}
