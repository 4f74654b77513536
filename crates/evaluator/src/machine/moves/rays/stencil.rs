//! The moves of a whole range of integer positions, from one trace of `moves`.
//!
//! `[p - x for x in a if x <= p]` takes the same branches for every `p` from `max(a)` up. So a
//! whole call is traced, with its loops unrolled and `t` as the distance of the position from the
//! present one. That gives each move as a linear function of the position, and the range of
//! positions for which this holds. Search then takes their moves from that *stencil*, and runs no
//! code. The audit lists moves from the stencil too, so it checks the stencil against CPython.

use std::ops::RangeInclusive;

use boyi_game::Turn;
use boyi_search::{Key, Meter, Perks, Progress, Sink};

use super::polynomial::{Polynomial, Round, Strand};
use super::trace::Trace;
use crate::code::{Code, Op, Reg, Walk};
use crate::key;
use crate::machine::Machine;
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Result;

/// `moves` is traced once this many calls have found no stencil, and again each time that count
/// doubles.
const FIRST_TRACED_CALL: u64 = 64;
/// The most instructions in the trace of a call.
const LONGEST_TRACE: u64 = 20_000;
/// The work of beginning a scan of a stencil.
const SCAN_WORK: u64 = 6;

struct Stencil {
    positions: RangeInclusive<Key>,
    /// The key of each move, as `(offset, slope)` for `offset + slope * position`.
    moves: Vec<(Key, Key)>,
}

impl Stencil {
    /// The stencil for a traced call of `moves` at `position`. `None` if a move leads to a sum, or
    /// if its key is not a linear function of the position.
    fn new(position: Key, call: &Round) -> Option<Self> {
        let linear = |strand: &Strand| match *strand {
            Strand::To(next) if next.square == 0 => {
                Some((next.at(-(position as i64)) as Key, next.slope as Key))
            }
            _ => None,
        };
        let first = position.saturating_add_signed(call.least);
        let last = position.saturating_add_signed(call.most);
        let moves = call.strands.iter().map(linear).collect::<Option<_>>()?;
        Some(Self { positions: first..=last, moves })
    }
}

/// The stencils of one player's moves, for one choice of the fields that `moves` reads.
#[derive(Default)]
pub(in crate::machine) struct Stencils {
    known: Vec<Stencil>,
    /// The calls at integer positions that had no stencil.
    calls: u64,
}

/// Identifies a stencil: the player to move, and an index into that player's `Stencils::known`.
#[derive(Clone, Copy)]
pub(crate) struct StencilId(Turn, u8);

impl Trace<'_> {
    /// The integer in `reg`, if it does not depend on the position.
    fn fixed_integer(&mut self, reg: Reg) -> Option<i64> {
        self.integer(reg).filter(|integer| integer.is_constant()).map(|integer| integer.constant)
    }

    /// The next item, the stop and the step of a `range` loop, if none depends on the position.
    fn count_at(&mut self, cursor: Reg) -> Option<[i64; 3]> {
        let [next, stop, by] = [0, 1, 2].map(|offset| self.fixed_integer(cursor + offset));
        Some([next?, stop?, by.filter(|&by| by != 0)?])
    }

    /// Like `step`, but it also runs loops whose number of rounds does not depend on the position.
    fn step_of_call(&mut self, op: Op, code: &Code) -> Option<Option<u16>> {
        match op {
            // The fence only guards changes to objects during a loop over a set, and a trace does
            // neither. `Skim` only saves time.
            Op::Skim(..) | Op::SaveFence(_) | Op::RestoreFence(_) => {}
            Op::Loop(to) => return Some(Some(to)),
            Op::JumpIf(reg, wanted, to)
                if let Some(flag @ (PyValue::TRUE | PyValue::FALSE)) = self.value(reg) =>
            {
                return Some((flag == PyValue::bool(wanted)).then_some(to));
            }
            Op::BeginCount(cursor) => _ = self.count_at(cursor)?,
            Op::CountUp(item, cursor, body) | Op::CountBy(item, cursor, body) => {
                let [next, stop, by] = self.count_at(cursor)?;
                if if by > 0 { next < stop } else { next > stop } {
                    self.set_integer(item, Polynomial::of(next))?;
                    self.set_integer(cursor, Polynomial::of(next + by))?;
                    return Some(Some(body));
                }
            }
            Op::Begin(cursor, source, walk) if walk != Walk::Iterator => {
                self.step(Op::Copy(cursor, source), code)?;
                self.set_integer(cursor + 1, Polynomial::of(0))?;
            }
            Op::Next(item, cursor, body) => {
                let len = match self.value(cursor) {
                    Some(source) if self.heap.kind(source) > ValueKind::LIST => return None,
                    Some(source) => self.heap.items(source).len(),
                    None => self.own_sequence(cursor)?.span().len(),
                };
                let taken = self.fixed_integer(cursor + 1)?;
                if taken < len as i64 {
                    self.step(Op::Index(item, cursor, cursor + 1), code)?;
                    self.set_integer(cursor + 1, Polynomial::of(taken + 1))?;
                    return Some(Some(body));
                }
            }
            other => return self.step(other, code),
        }
        Some(None)
    }
}

impl Machine {
    /// The cached formulas (the stencil) that give the moves of the position `key`, if any do.
    #[inline(always)]
    pub(crate) fn stencil_for(&self, key: Key, turn: Turn) -> Option<StencilId> {
        let known = &self.stencils[turn as usize].known;
        let index = known.iter().rposition(|stencil| stencil.positions.contains(&key))?;
        Some(StencilId(turn, index as u8))
    }

    /// Drops all cached formulas for moves. Call it when the fields that `moves` reads change.
    pub(crate) fn forget_stencils(&mut self) {
        self.stencils = Default::default();
    }

    /// Counts the call of `moves` that has just begun, if its position is a natural number. Each
    /// time the count doubles, it tries to derive formulas for the moves (a stencil) from the call.
    #[inline(always)]
    pub(crate) fn note_call(&mut self, position: PyValue, turn: Turn) {
        let Some(position) = key::of_natural(position) else { return };
        let calls = &mut self.stencils[turn as usize].calls;
        *calls += 1;
        if *calls & (*calls - 1) == 0 && *calls >= FIRST_TRACED_CALL {
            self.add_stencil(position, turn);
        }
    }

    /// Traces this call and stores its stencil. A stencil that covers few positions is dropped,
    /// since every later call must search the list.
    #[cold]
    fn add_stencil(&mut self, position: Key, turn: Turn) {
        let stencil = self.trace_call().and_then(|()| Stencil::new(position, &self.tracer.round));
        let Stencils { known, calls } = &mut self.stencils[turn as usize];
        known.extend(stencil.filter(|new| new.positions.end() - new.positions.start() >= *calls));
    }

    /// Traces the call that has just been activated into `self.tracer.round`.
    fn trace_call(&mut self) -> Option<()> {
        let mut trace = self.tracer.begin(0, &self.registers[self.base..], &self.heap)?;
        let mut pc = self.pc;
        for _ in 0..LONGEST_TRACE {
            self.executed += 4;
            pc = match self.code.ops[pc] {
                Op::Return(result) => return (trace.value(result)? == PyValue::NONE).then_some(()),
                op => trace.step_of_call(op, &self.code)?.map_or(pc + 1, usize::from),
            };
        }
        None
    }

    /// Hands the solver the moves of `position`, after the first `tried`. They come from the
    /// stencil's formulas, and `moves` is not run.
    #[inline(always)]
    pub(crate) fn scan(
        &mut self,
        StencilId(turn, index): StencilId,
        position: Key,
        tried: &mut u64,
        sink: &mut impl Sink<()>,
        meter: &mut Meter,
    ) -> Result<Progress> {
        let key =
            move |&(offset, slope): &(Key, Key)| offset.wrapping_add(slope.wrapping_mul(position));
        loop {
            if self.is_due() {
                self.work_at_change = self.work_done;
                self.poll(sink.bytes(), meter)?;
            }
            let moves = &self.stencils[turn as usize].known[usize::from(index)].moves;
            let left = &moves[*tried as usize..];
            let passed = sink.skim(left.iter().map(move |next| [key(next)]));
            sink.passed(passed);
            self.executed += SCAN_WORK + passed as u64 + self.move_work;
            let Some(next) = left.get(passed) else { return Ok(Progress::Done) };
            *tried += passed as u64;
            let flow = sink.to(key(next).into(), Perks::default());
            if let Some(progress) = flow.count(tried) {
                return Ok(progress);
            }
        }
    }
}
