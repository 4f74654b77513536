//! Short tuples and lists in a trace, which runs one round of a loop with polynomials in place of
//! integers. This covers moves such as `put(p, i, k)` and `p[:i] + (k,) + p[i + 1:]`.

use std::ops::Range;

use boyi_syntax::tree::Builtin;

use super::polynomial::Polynomial;
use super::trace::{Trace, Use};
use crate::code::{NO_REG, Op, Reg, Regs};
use crate::key::{self, Coding, WIDTHS};
use crate::runtime::library::{LIBRARY, SORT_NEW_LIST};
use crate::runtime::sequences::{plain_slice, position};
use crate::runtime::value::{PyValue, ValueKind};

/// The most items in a traced tuple. In the key of a longer one, each item has at most 6 bits, so a
/// loop over an item's values is too short to be worth tracing.
const LONGEST: usize = 7;

/// A tuple or a list, whose items are in `Tracer::items`. Registers that hold one list share its
/// items.
#[derive(Clone, Copy)]
pub(super) struct TracedSequence {
    kind: ValueKind,
    start: u32,
    end: u32,
}

impl TracedSequence {
    pub(super) const EMPTY: Self = Self { kind: ValueKind::TUPLE, start: 0, end: 0 };

    pub(super) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Where the item `index` is in `Tracer::items`.
    fn place(self, index: PyValue) -> Option<usize> {
        Some(self.start as usize + position(self.span().len(), index).ok()?)
    }
}

impl<const N: usize> Trace<'_, N> {
    /// The sequence of `tracer.items[start..]`. `None` if it has more than `LONGEST` items.
    #[inline(always)]
    fn since(&self, start: usize, kind: ValueKind) -> Option<TracedSequence> {
        let end = self.tracer.items.len();
        (end - start <= LONGEST).then_some(TracedSequence {
            kind,
            start: start as u32,
            end: end as u32,
        })
    }

    /// A new sequence with the items at `spans`.
    #[inline(always)]
    fn joined(&mut self, kind: ValueKind, spans: &[Range<usize>]) -> Option<TracedSequence> {
        let start = self.tracer.items.len();
        for span in spans {
            for index in span.clone() {
                self.tracer.items.push(self.tracer.items[index]);
            }
        }
        self.since(start, kind)
    }

    /// A new sequence with the integers in `regs`.
    #[inline(always)]
    pub(super) fn built(&mut self, kind: ValueKind, regs: Regs) -> Option<TracedSequence> {
        let start = self.tracer.items.len();
        for reg in regs.iter() {
            let item = self.integer(reg)?;
            self.tracer.items.push(item);
        }
        self.since(start, kind)
    }

    /// The sequence in `reg`, if this round has made it.
    pub(super) fn own_sequence(&self, reg: Reg) -> Option<TracedSequence> {
        let reg = usize::from(reg);
        (self.tracer.uses[reg] == Use::Sequence).then(|| self.tracer.sequences[reg])
    }

    /// Like `own_sequence`, but a sequence from before this round is copied into the trace.
    #[inline(always)]
    pub(super) fn sequence(&mut self, reg: Reg) -> Option<TracedSequence> {
        let Some(object) = self.value(reg) else { return self.own_sequence(reg) };
        let kind = Some(self.heap.kind(object)).filter(|&kind| kind <= ValueKind::LIST)?;
        let start = self.tracer.items.len();
        for item in self.heap.items(object).iter().take(LONGEST + 1) {
            let item = item.is_int().then(|| Polynomial::of(item.as_int()))?;
            self.tracer.round.require_small(item)?;
            self.tracer.items.push(item);
        }
        self.since(start, kind)
    }

    /// A new sequence with the items of the one in `reg`.
    #[inline(always)]
    fn copied(&mut self, reg: Reg, kind: ValueKind) -> Option<TracedSequence> {
        match self.own_sequence(reg) {
            Some(own) => self.joined(kind, &[own.span()]),
            None => self.sequence(reg).map(|copy| TracedSequence { kind, ..copy }),
        }
    }

    #[inline(always)]
    fn set_sequence(&mut self, reg: Reg, sequence: TracedSequence) -> Option<()> {
        self.tracer.sequences[usize::from(reg)] = sequence;
        self.mark_written(reg, Use::Sequence)
    }

    pub(super) fn set_tuple(
        &mut self,
        reg: Reg,
        items: impl Iterator<Item = Polynomial<N>>,
    ) -> Option<()> {
        let start = self.tracer.items.len();
        self.tracer.items.extend(items);
        self.set_sequence(reg, self.since(start, ValueKind::TUPLE)?)
    }

    pub(super) fn traced_item(&mut self, to: Reg, sequence: Reg, index: PyValue) -> Option<()> {
        let place = self.own_sequence(sequence)?.place(index)?;
        self.set_integer(to, self.tracer.items[place])
    }

    #[inline(always)]
    fn store(&mut self, sequence: TracedSequence, index: Reg, item: Reg) -> Option<()> {
        let place = sequence.place(self.value(index)?)?;
        (place >= self.tracer.first_changeable_item).then_some(())?;
        self.tracer.items[place] = self.integer(item)?;
        Some(())
    }

    /// The key that `key::short_naturals` gives, as a polynomial in the loop's offset `t`. Shrinks
    /// the range of `t` to where every item is a natural number that fits its bits of the key.
    #[inline(always)]
    pub(super) fn key_of_sequence(&mut self, sequence: TracedSequence) -> Option<Polynomial<N>> {
        let items = &self.tracer.items[sequence.span()];
        let (width, mut key) = (WIDTHS[items.len()], Polynomial::of(0));
        for &item in items {
            (item.constant >> width == 0).then_some(())?;
            if !item.is_constant() {
                self.tracer.round.require(item)?;
                self.tracer.round.require(Polynomial::of((1 << width) - 1).plus(-1, item))?;
            }
            key.constant = key.constant << width | item.constant;
            key.slope = (key.slope << width).wrapping_add(item.slope);
            key.square = (key.square << width).wrapping_add(item.square);
            for (weight, own) in key.weights.iter_mut().zip(item.weights) {
                *weight = (*weight << width).wrapping_add(own);
            }
        }
        key.constant |= key::header(ValueKind::TUPLE, Coding::Naturals, items.len()) as i64;
        Some(key)
    }

    /// Sorts the items by their values in the present round, and limits the trace to the rounds in
    /// which they keep that order.
    fn sort(&mut self, list: TracedSequence) -> Option<()> {
        let items = &mut self.tracer.items[list.span()];
        for next in 1..items.len() {
            let mut place = next;
            while place > 0 && items[place - 1].constant > items[place].constant {
                items.swap(place - 1, place);
                place -= 1;
            }
        }
        items.windows(2).try_for_each(|pair| self.tracer.round.require(pair[1].plus(-1, pair[0])))
    }

    #[inline(always)]
    fn call(&mut self, to: Reg, native: u8, arguments: Regs) -> Option<()> {
        let (native, [first, second, third, _]) = (&LIBRARY[usize::from(native)], arguments.regs);
        let result = match (native.builtin, arguments.count) {
            (Some(Builtin::Abs), 1) => {
                let integer = self.integer(first)?;
                let negated = Polynomial::of(0).plus(-1, integer);
                let [_, larger] = self.tracer.round.ordered(integer, negated)?;
                return self.set_integer(to, larger);
            }
            (Some(Builtin::List), 1) => self.copied(first, ValueKind::LIST)?,
            (Some(Builtin::Put), 3) => {
                let copy = self.copied(first, ValueKind::TUPLE)?;
                self.store(copy, second, third).map(|()| copy)?
            }
            (None, 1) if native.name == SORT_NEW_LIST => {
                let list = self.own_sequence(first)?;
                self.sort(list).map(|()| list)?
            }
            _ => return None,
        };
        self.set_sequence(to, result)
    }

    /// Runs an instruction that works on sequences.
    #[inline(always)]
    pub(super) fn sequence_step(&mut self, op: Op) -> Option<()> {
        let (to, result) = match op {
            Op::Native(to, native, arguments) => return self.call(to, native, arguments),
            Op::Store(list, index, item) => {
                let list = self.own_sequence(list).filter(|list| list.kind == ValueKind::LIST)?;
                return self.store(list, index, item);
            }
            Op::Settled(reg, is_new) => {
                return (self.own_sequence(reg)?.kind == ValueKind::TUPLE || is_new).then_some(());
            }
            Op::Copy(to, from) => (to, self.own_sequence(from)?),
            Op::Seal(list) => {
                (list, TracedSequence { kind: ValueKind::TUPLE, ..self.own_sequence(list)? })
            }
            Op::Build(to, kind @ (ValueKind::TUPLE | ValueKind::LIST), items) => {
                (to, self.built(kind, items)?)
            }
            Op::Add(to, a, b) => {
                let a = self.sequence(a)?;
                let b = self.sequence(b).filter(|b| b.kind == a.kind)?;
                (to, self.joined(a.kind, &[a.span(), b.span()])?)
            }
            Op::Slice(to, source, [start, stop, NO_REG]) => {
                let source = self.sequence(source)?;
                let mut end =
                    |reg| if reg == NO_REG { Some(PyValue::NONE) } else { self.value(reg) };
                let span = plain_slice(source.span(), [end(start)?, end(stop)?])?;
                (to, self.joined(source.kind, &[span])?)
            }
            _ => return None,
        };
        self.set_sequence(to, result)
    }
}
