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
    /// The number of frames at which the search must next call `closes_cycle`.
    next_look: usize,
    /// The heap memory owned by the open positions, the postponed ones and the one being solved.
    pub(super) heap_bytes: usize,
}

impl<P, Tally> Default for Line<P, Tally> {
    fn default() -> Self {
        Self { frames: Vec::new(), given_up: 0, postponed: Vec::new(), next_look: 4, heap_bytes: 0 }
    }
}

impl<P, Tally> Line<P, Tally> {
    /// Whether the stack has grown so much that `closes_cycle` and `is_full` must be asked.
    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.frames.len() == self.next_look
    }

    /// Looks for a repeat in the line that goes on to `key`, and sets the time of the next look.
    ///
    /// A search that enters a cycle goes round it for ever. So it is enough to look each time that
    /// the stack has doubled or is full, and the table need not mark the positions on the stack.
    /// For a cycle longer than the stack, the frames are compared with one postponed position,
    /// which is replaced each time that the postponed ones double (Brent's method).
    #[cold]
    pub(super) fn closes_cycle(&mut self, key: Key, turn: Turn) -> bool {
        self.next_look = DEEPEST.min(2 * self.next_look);
        let is_open = |key, turn| self.frames.iter().any(|it| (it.at.key, it.turn) == (key, turn));
        let earlier =
            self.postponed.len().checked_ilog2().map(|log| &self.postponed[(1 << log) - 1]);
        is_open(key, turn) || earlier.is_some_and(|(at, turn, _)| is_open(at.key, *turn))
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
        self.next_look = self.next_look.min(2 * self.frames.len() + 4);
        self.frames.pop()
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.frames[..]) + self.given_up * GIVEN_UP_BYTES + self.heap_bytes
    }
}
