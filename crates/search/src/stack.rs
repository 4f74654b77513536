//! The line of play that a depth-first search is on.

use boyi_game::Game;

use crate::SearchError;

/// A position being solved, and how far its moves have been tried.
pub(crate) struct Frame<Position, State> {
    pub(crate) position: Position,
    pub(crate) tried: u32,
    pub(crate) state: State,
}

/// A stack on the heap, which notices cycles.
pub(crate) struct Stack<G: Game, State> {
    frames: Vec<Frame<G::Position, State>>,
    heap_bytes: usize,
}

impl<G: Game, State> Stack<G, State> {
    pub(crate) fn new() -> Self {
        Self { frames: Vec::new(), heap_bytes: 0 }
    }

    /// A search that enters a cycle goes round it for ever. So it is enough to compare each new
    /// position with the one at the last power of two (Brent's method), and no table needs marks.
    #[inline]
    pub(crate) fn push(
        &mut self,
        game: &G,
        position: G::Position,
        state: State,
    ) -> Result<(), SearchError> {
        let checkpoint = self.frames.len().checked_ilog2().map(|log| (1 << log) - 1);
        if checkpoint.is_some_and(|depth| self.frames[depth].position == position) {
            return Err(SearchError::Cycle);
        }
        self.heap_bytes += game.heap_bytes(&position);
        self.frames.push(Frame { position, tried: 0, state });
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self, game: &G) -> Option<Frame<G::Position, State>> {
        self.frames.pop().inspect(|frame| self.heap_bytes -= game.heap_bytes(&frame.position))
    }

    /// The top frame, and the memory that the whole stack holds.
    #[inline]
    pub(crate) fn top(&mut self) -> Option<(&mut Frame<G::Position, State>, usize)> {
        let bytes = size_of_val(&self.frames[..]) + self.heap_bytes;
        self.frames.last_mut().map(|frame| (frame, bytes))
    }
}

/// Counts one more move of a frame as tried.
#[inline]
pub(crate) fn advance(tried: &mut u32) -> Result<(), SearchError> {
    *tried = tried.checked_add(1).ok_or(SearchError::OutOfSteps)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Toy;

    #[test]
    fn notices_any_cycle_within_three_times_its_reach() {
        let game = Toy::default();
        for (lead_in, length) in (0..10).flat_map(|lead_in| (1..10).map(move |n| (lead_in, n))) {
            let line = (0..lead_in).chain((lead_in..lead_in + length).cycle());
            let mut stack = Stack::<Toy, ()>::new();
            let mut pushes =
                line.take(3 * (lead_in + length) as usize).map(|n| stack.push(&game, n, ()));
            assert!(pushes.by_ref().take((lead_in + length) as usize).all(|push| push.is_ok()));
            assert_eq!(pushes.find_map(Result::err), Some(SearchError::Cycle));
        }
    }

    #[test]
    fn counts_the_memory_of_its_frames() {
        let game = Toy { heap_bytes: 100, ..Toy::default() };
        let mut stack = Stack::<Toy, ()>::new();
        (0..3).for_each(|n| stack.push(&game, n, ()).unwrap());
        for n in (0..3).rev() {
            let bytes = (n as usize + 1) * (100 + size_of::<Frame<u64, ()>>());
            assert_eq!(stack.top().map(|(frame, bytes)| (frame.position, bytes)), Some((n, bytes)));
            assert_eq!(stack.pop(&game).map(|frame| frame.position), Some(n));
        }
        assert!(stack.top().is_none());
    }

    #[test]
    fn too_many_moves_to_count_are_an_error() {
        let mut tried = u32::MAX - 1;
        assert_eq!([(); 2].map(|()| advance(&mut tried)), [Ok(()), Err(SearchError::OutOfSteps)]);
    }
}
