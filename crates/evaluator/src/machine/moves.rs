//! Handing the moves that the code makes to a solver, as keys.

mod rays;

use boyi_game::{Ending, Play};
use boyi_search::{Flow, Key, Keyed, Perks, Sink};
use smallvec::SmallVec;

pub(crate) use self::rays::StencilId;
pub(super) use self::rays::{Stencils, Tracer};
use super::steps::Registers;
use crate::code::{Op, Regs};
use crate::key;
use crate::keys::Keys;
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

/// The parts of a position.
pub(crate) type Parts = SmallVec<[Keyed<()>; 4]>;

/// The bit of [`Outlet::perks`] that says that the mover moves again.
pub(super) const AGAIN: i64 = 1;

/// The work of packing a short tuple.
pub(super) const FEW_ITEMS_WORK: usize = 5;

/// Where the `Emit` instructions put their moves.
#[repr(C)]
pub(crate) struct Outlet<'a, S> {
    /// The points and the extra turn of the move being made: the points as a [`PyValue`] word, with
    /// the bit [`AGAIN`]. This field is first, so that machine code finds it whatever `S` is.
    pub(crate) perks: i64,
    pub(crate) sink: &'a mut S,
    pub(super) play: Play,
    /// If the solver has paused at a position that exists as an object: its key and that object.
    pub(crate) last_made: Option<(Key, PyValue)>,
    /// The `words` of the first `Move(words, ...)` handed over, which name the move in the output.
    pub(crate) words: Option<PyValue>,
}

impl<'a, S> Outlet<'a, S> {
    #[inline(always)]
    pub(crate) fn new(sink: &'a mut S, play: Play) -> Self {
        Self { perks: 0, sink, play, last_made: None, words: None }
    }
}

impl<S: Sink<()>> Outlet<'_, S> {
    /// Runs one of the `Emit` instructions. If the move, or each part of it, is an object that holds
    /// a few natural numbers, their count goes to `tuple_len`, so that machine code can expect as many.
    #[inline(always)]
    pub(super) fn emit(
        &mut self,
        op: &Op,
        r: &Registers,
        heap: &mut Heap,
        keys: &mut Keys,
        tuple_len: &mut Option<u8>,
    ) -> Result<Flow> {
        match *op {
            Op::Emit(reg) => self.take(heap, keys, r[reg], tuple_len),
            // Where the length is known, packing the key takes no loop.
            Op::EmitTuple(Regs { count: 2, regs: [a, b, ..] }) => {
                self.take_tuple(heap, keys, &[r[a], r[b]])
            }
            Op::EmitTuple(Regs { count: 3, regs: [a, b, c, _] }) => {
                self.take_tuple(heap, keys, &[r[a], r[b], r[c]])
            }
            Op::EmitTuple(items) => r.with(items, |items| self.take_tuple(heap, keys, items)),
            Op::EmitSum(parts) => {
                r.with(parts, |parts| self.take_sum(heap, keys, parts, tuple_len))
            }
            Op::EmitGain(points) => self.gain(r[points]).map(|()| Flow::Go),
            _ => {
                self.again();
                Ok(Flow::Go)
            }
        }
    }

    #[inline(always)]
    fn gain(&mut self, points: PyValue) -> Result<()> {
        require(self.play == Play::Score)?;
        let perks = self.perks.checked_add(points.0).filter(|_| points.is_int());
        self.perks = perks.ok_or(Stop::UnusualPoints)?;
        Ok(())
    }

    #[inline(always)]
    fn again(&mut self) {
        self.perks |= AGAIN;
    }

    #[inline(always)]
    fn take_perks(&mut self) -> Perks {
        let word = std::mem::take(&mut self.perks);
        Perks { gain: PyValue(word).as_int().into(), again: word & AGAIN != 0 }
    }

    #[inline(always)]
    pub(super) fn to(&mut self, key: Key) -> Flow {
        let perks = self.take_perks();
        self.sink.to(key.into(), perks)
    }

    #[inline(always)]
    pub(super) fn take_unsolved(&mut self, key: Key) {
        let perks = self.take_perks();
        self.sink.take_unsolved(key.into(), perks);
    }

    /// Hands over any move.
    #[inline(always)]
    fn take(
        &mut self,
        heap: &mut Heap,
        keys: &mut Keys,
        any_move: PyValue,
        tuple_len: &mut Option<u8>,
    ) -> Result<Flow> {
        if let Some(key) = key::of_natural(any_move) {
            return Ok(self.to(key));
        }
        let Some(key) = Keys::of_few_naturals(heap, any_move) else {
            return self.take_object(heap, keys, any_move);
        };
        heap.charge(FEW_ITEMS_WORK);
        let len = heap.span(any_move).len();
        if len > Regs::FEW {
            return Ok(self.take_made(key, any_move));
        }
        *tuple_len = Some(len as u8);
        Ok(self.to(key))
    }

    /// Like `to`, for a position that exists as the object `made`.
    #[inline(always)]
    fn take_made(&mut self, key: Key, made: PyValue) -> Flow {
        let flow = self.to(key);
        if flow == Flow::Pause {
            self.last_made = Some((key, made));
        }
        flow
    }

    /// Hands over the move to the tuple of `items`.
    #[inline(always)]
    fn take_tuple(&mut self, heap: &mut Heap, keys: &mut Keys, items: &[PyValue]) -> Result<Flow> {
        if let Some(key) = key::short_naturals(ValueKind::TUPLE, items) {
            return Ok(self.to(key));
        }
        if let Some(key) = keys.of_few_mixed(items) {
            heap.charge(FEW_ITEMS_WORK);
            return Ok(self.to(key));
        }
        let position = heap.object(ValueKind::TUPLE, items);
        self.take_object(heap, keys, position)
    }

    /// Hands over the move to the sum of `parts`.
    #[inline(always)]
    fn take_sum(
        &mut self,
        heap: &mut Heap,
        keys: &mut Keys,
        parts: &[PyValue],
        tuple_len: &mut Option<u8>,
    ) -> Result<Flow> {
        if let (&[a, b], 0) = (parts, self.perks)
            && let (Some(a), Some(b)) = (plain_key(heap, a), plain_key(heap, b))
        {
            *tuple_len = (key::form(a & b) != 0).then_some(2);
            return Ok(self.sink.split(&[a.into(), b.into()], Perks::default()));
        }
        self.take_parts(heap, keys, parts, self.perks)
    }

    #[inline(never)]
    fn take_object(
        &mut self,
        heap: &mut Heap,
        keys: &mut Keys,
        mut any_move: PyValue,
    ) -> Result<Flow> {
        let written_perks = self.perks;
        loop {
            match heap.kind(any_move) {
                ValueKind::GAIN => self.gain(heap.items(any_move)[0])?,
                ValueKind::AGAIN => self.again(),
                ValueKind::MOVE => _ = self.words.get_or_insert(heap.items(any_move)[0]),
                ValueKind::ENDING | ValueKind::SCORE => {
                    let gain = self.take_perks().gain;
                    return Ok(self.sink.end(ending(heap, any_move, self.play)?, gain));
                }
                ValueKind::SUM => return self.take_parts(heap, keys, &[any_move], written_perks),
                _ => return Ok(self.take_made(keys.of_position(heap, any_move)?, any_move)),
            }
            any_move = *heap.items(any_move).last().ok_or(Stop::Uncovered)?;
        }
    }

    /// Hands over a move to a sum. The solver may ask for it again once a part is solved. Only the
    /// present instruction then runs again, so `written_perks`, the points and the extra turn that
    /// earlier instructions set, are put back.
    #[inline(never)]
    fn take_parts(
        &mut self,
        heap: &mut Heap,
        keys: &mut Keys,
        positions: &[PyValue],
        written_perks: i64,
    ) -> Result<Flow> {
        let mut parts = Parts::new();
        for &position in positions {
            add_parts(heap, keys, position, &mut parts, 0)?;
        }
        let perks = self.take_perks();
        let flow = self.sink.split(&parts, perks);
        if flow == Flow::Repeat {
            self.perks = written_perks;
        }
        Ok(flow)
    }
}

/// The key of a natural number, or of a pair of them: the usual parts of a sum.
#[inline(always)]
fn plain_key(heap: &Heap, part: PyValue) -> Option<Key> {
    match heap.kind(part) {
        ValueKind::TUPLE if let &[a, b] = heap.items(part) => {
            key::short_naturals(ValueKind::TUPLE, &[a, b])
        }
        _ => key::of_natural(part),
    }
}

/// Adds the parts of `position`, through any depth of `Sum`.
pub(crate) fn add_parts(
    heap: &mut Heap,
    keys: &mut Keys,
    position: PyValue,
    parts: &mut Parts,
    depth: u32,
) -> Result<()> {
    if heap.kind(position) != ValueKind::SUM {
        parts.push(keys.of_position(heap, position)?.into());
        return Ok(());
    }
    let span = heap.span(heap.items(position)[0]);
    let depth = heap.descend(4 * span.len(), depth)?;
    heap.reserve(parts.len() + span.len())?;
    parts.reserve(span.len());
    span.into_iter().try_for_each(|address| add_parts(heap, keys, heap.word(address), parts, depth))
}

/// The ending that `value` stands for. A score game has only `Score`, which no other game has.
pub(crate) fn ending(heap: &Heap, value: PyValue, play: Play) -> Result<Ending> {
    require((heap.kind(value) == ValueKind::SCORE) == (play == Play::Score))?;
    if play == Play::Score {
        let points = heap.items(value)[0];
        return points.is_int().then(|| Ending::Score(points.as_int())).ok_or(Stop::UnusualPoints);
    }
    Ok(value.as_ending().into())
}
