//! Tracing a whole call of `moves`, with the position's numbers as unknowns. The result is the
//! moves of every position at which the call takes the same branches: see `stencil`.
//!
//! A loop whose number of rounds is the same for all those positions is unrolled. For any other
//! `range`, such as `range(1, a + 1)`, one round is traced with `t` as the number of the round.

use std::ops::Range;

use super::polynomial::{FARTHEST, Polynomial};
use super::trace::{Trace, Tracer, Use};
use crate::code::{Code, Op, Reg, Walk};
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};

/// The most numbers in a position whose call can be traced.
pub(super) const UNKNOWNS: usize = 4;
/// The most instructions in the trace of a call.
const LONGEST_TRACE: u64 = 20_000;

/// An integer as a function of the position, and within a loop also of the round.
pub(super) type Symbolic = Polynomial<UNKNOWNS>;

/// A loop whose number of rounds depends on the position.
pub(super) struct VaryingLoop {
    pub(super) rounds: Symbolic,
    /// The moves of one round, as indices into `Round::keys`.
    pub(super) keys: Range<usize>,
}

pub(super) struct CallTrace<'a> {
    trace: Trace<'a, UNKNOWNS>,
    code: &'a Code,
    is_in_varying_loop: bool,
    pub(super) loops: Vec<VaryingLoop>,
    /// How many instructions have been traced.
    pub(super) length: u64,
}

impl<'a> CallTrace<'a> {
    /// `registers` are those of a call that has just begun.
    pub(super) fn new(
        tracer: &'a mut Tracer<UNKNOWNS>,
        code: &'a Code,
        registers: &'a [PyValue],
        heap: &'a Heap,
    ) -> Self {
        let trace = tracer.begin(registers, heap);
        Self { trace, code, is_in_varying_loop: false, loops: Vec::new(), length: 0 }
    }

    /// Traces the call from its first instruction, at `start`. Its position consists of `numbers`.
    pub(super) fn call(&mut self, start: usize, numbers: &[i64], is_tuple: bool) -> Option<()> {
        let mut unknowns = numbers.iter().enumerate().map(|(index, &number)| {
            let mut unknown = Symbolic::of(number);
            unknown.weights[index] = 1;
            unknown
        });
        if is_tuple {
            self.trace.set_tuple(0, unknowns)?;
        } else {
            self.trace.set_integer(0, unknowns.next()?)?;
        }
        let mut pc = start;
        loop {
            if let Op::Return(result) = self.code.ops[pc] {
                return (self.trace.value(result)? == PyValue::NONE).then_some(());
            }
            pc = self.after(pc)?;
        }
    }

    /// Traces the instruction at `pc`, and gives the address of the next.
    fn after(&mut self, pc: usize) -> Option<usize> {
        self.length += 1;
        (self.length < LONGEST_TRACE).then_some(())?;
        let (trace, code) = (&mut self.trace, self.code);
        let jump = match code.ops[pc] {
            // The fence only guards changes to objects during a loop over a set, and a trace does
            // neither. `Skim` and `SkipBits` only save time.
            Op::Skim(..) | Op::SkipBits(..) | Op::SaveFence(_) | Op::RestoreFence(_) => None,
            Op::Loop(to) => Some(to),
            Op::JumpIf(reg, wanted, to)
                if let Some(flag @ (PyValue::TRUE | PyValue::FALSE)) = trace.value(reg) =>
            {
                (flag == PyValue::bool(wanted)).then_some(to)
            }
            Op::BeginCount(cursor) => {
                self.range_at(cursor)?;
                None
            }
            Op::CountUp(item, cursor, body) | Op::CountBy(item, cursor, body) => {
                self.count(item, cursor, usize::from(body)..pc)?.then_some(body)
            }
            Op::Begin(cursor, source, walk) if walk != Walk::Iterator => {
                trace.step(Op::Copy(cursor, source), code)?;
                trace.set_integer(cursor + 1, Symbolic::of(0))?;
                None
            }
            Op::Next(item, cursor, body) => self.next_item(item, cursor)?.then_some(body),
            other => trace.step(other, code)?,
        };
        Some(jump.map_or(pc + 1, usize::from))
    }

    /// The integer in `reg`, if it does not depend on the position.
    fn fixed_integer(&mut self, reg: Reg) -> Option<i64> {
        let integer = self.trace.integer(reg)?;
        integer.is_constant().then_some(integer.constant)
    }

    /// The next item, the stop and the step of a `range` loop.
    fn range_at(&mut self, cursor: Reg) -> Option<(Symbolic, Symbolic, i64)> {
        let by = self.fixed_integer(cursor + 2).filter(|&by| by != 0)?;
        Some((self.trace.integer(cursor)?, self.trace.integer(cursor + 1)?, by))
    }

    /// Advances a loop over a tuple or a list. Returns whether it has another round.
    fn next_item(&mut self, item: Reg, cursor: Reg) -> Option<bool> {
        let len = self.trace.len_of(cursor, ValueKind::LIST)?;
        let taken = self.fixed_integer(cursor + 1)?;
        if taken >= len as i64 {
            return Some(false);
        }
        self.trace.step(Op::Index(item, cursor, cursor + 1), self.code)?;
        self.trace.set_integer(cursor + 1, Symbolic::of(taken + 1))?;
        Some(true)
    }

    /// Advances a `range` loop. Returns whether a round of `body` is to be traced next.
    fn count(&mut self, item: Reg, cursor: Reg, body: Range<usize>) -> Option<bool> {
        let (next, stop, by) = self.range_at(cursor)?;
        let left = Symbolic::of(0).plus(by.signum(), stop.plus(-1, next));
        if left.constant <= 0 {
            self.trace.tracer.round.require(Symbolic::of(0).plus(-1, left))?;
            return Some(false);
        }
        if left.is_constant() {
            self.trace.set_integer(item, next)?;
            self.trace.set_integer(cursor, next.plus(1, Symbolic::of(by)))?;
            return Some(true);
        }
        // With a longer step, the number of rounds is a quotient, which is not linear. The first
        // range of a `zip` jumps forward, and so has an empty `body`.
        if by.abs() != 1 || body.is_empty() || self.is_in_varying_loop {
            return None;
        }
        self.varying_loop(item, Symbolic { slope: by, ..next }, left, body).map(|()| false)
    }

    /// Traces all the `rounds` of a loop at once. Its item, in the register `item`, is `value`.
    fn varying_loop(
        &mut self,
        item: Reg,
        value: Symbolic,
        rounds: Symbolic,
        body: Range<usize>,
    ) -> Option<()> {
        let tracer = &mut *self.trace.tracer;
        let last = rounds.plus(-1, Symbolic::of(1));
        tracer.round.require_small(last)?;
        tracer.round.require(last)?;
        tracer.round.require(Symbolic::of(FARTHEST).plus(-1, rounds))?;
        let (first_key, first_condition) = (tracer.round.keys.len(), tracer.round.conditions.len());
        tracer.first_changeable_item = tracer.items.len();
        tracer.written.clear();
        self.is_in_varying_loop = true;
        // The first trace shows which registers a round writes. These are then unreadable, so the
        // second trace fails if a round uses a value from the round before.
        for _ in 0..2 {
            self.trace.tracer.round.keys.truncate(first_key);
            self.trace.tracer.round.conditions.truncate(first_condition);
            self.trace.set_integer(item, value)?;
            let mut pc = body.start;
            while pc != body.end {
                pc = self.after(pc).filter(|next| (body.start..=body.end).contains(next))?;
            }
            let Tracer { written, uses, .. } = self.trace.tracer;
            written.drain(..).for_each(|reg| uses[usize::from(reg)] = Use::Unreadable);
        }
        self.is_in_varying_loop = false;

        // A linear condition holds in every round if it holds in the first and in the last.
        let Tracer { round, first_changeable_item, .. } = self.trace.tracer;
        *first_changeable_item = 0;
        for condition in round.conditions.split_off(first_condition) {
            round.require_small(condition).filter(|()| condition.square == 0)?;
            let at_first = Symbolic { slope: 0, ..condition };
            let change = last.times(Symbolic::of(condition.slope))?;
            round.require_small(change)?;
            round.require(at_first)?;
            round.require(at_first.plus(1, change))?;
        }
        self.loops.push(VaryingLoop { rounds, keys: first_key..round.keys.len() });
        Some(())
    }
}
