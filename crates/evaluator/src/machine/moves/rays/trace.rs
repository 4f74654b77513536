//! Tracing: running one round of a loop with each integer held as a polynomial in `t`, where the
//! loop's variable is its present value plus `t`. One trace then describes many rounds.

use std::ops::Range;

use super::polynomial::{MoveKey, Polynomial, Round};
use super::sequences::TracedSequence;
use crate::code::{Code, NO_REG, Op, Reg, Regs, Test};
use crate::machine::WINDOW;
use crate::machine::steps::on_words;
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};
use boyi_syntax::tree::{BinaryOp, CompareOp, UnaryOp};

/// What the round has done to a register so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Untouched,
    /// The round has read a value from before it began. A write would now carry state from round to
    /// round, so it is not allowed.
    Read,
    /// It has been given an integer, which is in `Tracer::integers`.
    Integer,
    /// It has been given a tuple or a list of integers, which is in `Tracer::sequences`.
    Sequence,
    /// It has been given another value, which is in `Tracer::objects`.
    Object,
    /// It was written in a loop whose number of rounds is unknown, so its value is unknown too.
    Unreadable,
}

pub(in crate::machine) struct Tracer<const N: usize = 0> {
    pub(super) round: Round<N>,
    pub(super) uses: [Use; WINDOW],
    integers: [Polynomial<N>; WINDOW],
    pub(super) sequences: [TracedSequence; WINDOW],
    /// The items of all of `sequences`, one sequence after another.
    pub(super) items: Vec<Polynomial<N>>,
    /// The items before this index must not change, since they belong to lists from before the
    /// loop that is being traced.
    pub(super) first_changeable_item: usize,
    objects: [PyValue; WINDOW],
    /// In the trace of a whole call, the registers that have been written lately.
    pub(super) written: Vec<Reg>,
}

impl<const N: usize> Default for Tracer<N> {
    fn default() -> Self {
        Self {
            round: Round::default(),
            uses: [Use::Untouched; WINDOW],
            integers: [Polynomial::of(0); WINDOW],
            sequences: [TracedSequence::EMPTY; WINDOW],
            items: Vec::new(),
            first_changeable_item: 0,
            objects: [PyValue::UNSET; WINDOW],
            written: Vec::new(),
        }
    }
}

/// A round that is being traced. Each method gives `None` for what a trace cannot do.
pub(super) struct Trace<'a, const N: usize> {
    pub(super) tracer: &'a mut Tracer<N>,
    pub(super) heap: &'a Heap,
    registers: &'a [PyValue],
}

impl<const N: usize> Trace<'_, N> {
    /// The value of a register, if it is the same in every round.
    #[inline(always)]
    pub(super) fn value(&mut self, reg: Reg) -> Option<PyValue> {
        let reg = usize::from(reg);
        match self.tracer.uses[reg] {
            Use::Untouched | Use::Read => {
                self.tracer.uses[reg] = Use::Read;
                Some(self.registers[reg])
            }
            Use::Integer => {
                let integer = self.tracer.integers[reg];
                integer.is_constant().then(|| PyValue::int(integer.constant))
            }
            Use::Sequence | Use::Unreadable => None,
            Use::Object => Some(self.tracer.objects[reg]),
        }
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, reg: Reg) -> Option<Polynomial<N>> {
        if self.tracer.uses[usize::from(reg)] == Use::Integer {
            return Some(self.tracer.integers[usize::from(reg)]);
        }
        self.value(reg).filter(|value| value.is_int()).map(|value| Polynomial::of(value.as_int()))
    }

    #[inline(always)]
    pub(super) fn set_integer(&mut self, reg: Reg, integer: Polynomial<N>) -> Option<()> {
        self.tracer.round.require_small(integer)?;
        self.tracer.integers[usize::from(reg)] = integer;
        self.mark_written(reg, Use::Integer)
    }

    #[inline(always)]
    fn set(&mut self, reg: Reg, value: PyValue) -> Option<()> {
        if value.is_int() {
            return self.set_integer(reg, Polynomial::of(value.as_int()));
        }
        self.tracer.objects[usize::from(reg)] = value;
        self.mark_written(reg, Use::Object)
    }

    #[inline(always)]
    pub(super) fn mark_written(&mut self, reg: Reg, new: Use) -> Option<()> {
        if N > 0 {
            self.tracer.written.push(reg);
        }
        (std::mem::replace(&mut self.tracer.uses[usize::from(reg)], new) != Use::Read).then_some(())
    }

    #[inline(always)]
    fn arithmetic(&mut self, op: BinaryOp, to: Reg, a: Reg, b: Polynomial<N>) -> Option<()> {
        let a = self.integer(a)?;
        let result = match op {
            BinaryOp::Add => a.plus(1, b),
            BinaryOp::Sub => a.plus(-1, b),
            BinaryOp::Mult => a.times(b)?,
            BinaryOp::Pow if b.is_constant() && b.constant == 2 => a.times(a)?,
            _ if a.is_constant() && b.is_constant() => {
                Polynomial::of(on_words(op, 2 * a.constant, 2 * b.constant)? >> 1)
            }
            _ => return None,
        };
        self.set_integer(to, result)
    }

    #[inline(always)]
    fn binary(&mut self, op: BinaryOp, to: Reg, a: Reg, b: Reg) -> Option<()> {
        let b = self.integer(b)?;
        self.arithmetic(op, to, a, b)
    }

    #[inline(always)]
    fn index(&mut self, to: Reg, sequence: Reg, index: PyValue) -> Option<()> {
        let Some(sequence) = self.value(sequence) else {
            return self.traced_item(to, sequence, index);
        };
        let is_plain = self.heap.kind(sequence).is_sequence() && index.is_int();
        let items = is_plain.then(|| self.heap.items(sequence))?;
        self.set(to, *items.get(index.as_index())?)
    }

    /// The length of the sequence in `reg`, if its kind is numbered at most `last`.
    pub(super) fn len_of(&mut self, reg: Reg, last: ValueKind) -> Option<usize> {
        match self.value(reg) {
            Some(object) => (self.heap.kind(object) <= last).then(|| self.heap.items(object).len()),
            None => Some(self.own_sequence(reg)?.span().len()),
        }
    }

    #[inline(never)]
    fn unpack(&mut self, targets: Regs, source: Reg) -> Option<()> {
        let fits = self.len_of(source, ValueKind::LIST)? == usize::from(targets.count);
        (fits && targets.iter().all(|target| target != source)).then_some(())?;
        let mut targets = targets.iter().enumerate();
        targets.try_for_each(|(index, target)| self.index(target, source, PyValue::count(index)))
    }

    /// The key of the natural number in `reg`, or of a short tuple or list of natural numbers.
    #[inline(always)]
    fn key(&mut self, reg: Reg) -> Option<Polynomial<N>> {
        match self.integer(reg) {
            Some(integer) => self.tracer.round.require(integer).map(|()| integer),
            None => {
                let sequence = self.sequence(reg)?;
                self.key_of_sequence(sequence)
            }
        }
    }

    #[inline(always)]
    fn emit(&mut self, op: Op) -> Option<()> {
        let key = match op {
            Op::Emit(reg) | Op::EmitSum(Regs { count: 1, regs: [reg, ..] }) => {
                MoveKey::To(self.key(reg)?)
            }
            Op::EmitTuple(items) => {
                let tuple = self.built(ValueKind::TUPLE, items)?;
                MoveKey::To(self.key_of_sequence(tuple)?)
            }
            Op::EmitSum(Regs { count: 2, regs }) => {
                MoveKey::Pair(self.key(regs[0])?, self.key(regs[1])?)
            }
            other => return self.sequence_step(other),
        };
        self.tracer.round.keys.push(key);
        Some(())
    }

    /// Runs one instruction, and gives the address that it jumps to, if it does.
    #[inline(always)]
    pub(super) fn step(&mut self, op: Op, code: &Code) -> Option<Option<u16>> {
        let word = |word: i32| Polynomial::of(i64::from(word) >> 1);
        match op {
            Op::LoadK(to, word) => self.set(to, PyValue(word.into())),
            Op::Load(to, index) => self.set(to, code.constants[index as usize]),
            Op::Copy(_, from) | Op::Settled(from, _) | Op::Add(_, from, _)
                if self.integer(from).is_none() && self.sequence_step(op).is_some() =>
            {
                Some(())
            }
            Op::Copy(to, from) => match self.value(from) {
                Some(value) => self.set(to, value),
                None => self.integer(from).and_then(|integer| self.set_integer(to, integer)),
            },
            Op::Check(reg) | Op::JumpIfStored(reg, _)
                if self.tracer.uses[usize::from(reg)] == Use::Unreadable =>
            {
                None
            }
            Op::Check(reg) => (self.value(reg) != Some(PyValue::UNSET)).then_some(()),
            Op::Settled(reg, _) => self.integer(reg).map(drop),
            Op::Add(to, a, b) => self.binary(BinaryOp::Add, to, a, b),
            Op::Sub(to, a, b) => self.binary(BinaryOp::Sub, to, a, b),
            Op::Mult(to, a, b) => self.binary(BinaryOp::Mult, to, a, b),
            Op::FloorDiv(to, a, b) => self.binary(BinaryOp::FloorDiv, to, a, b),
            Op::Mod(to, a, b) => self.binary(BinaryOp::Mod, to, a, b),
            Op::Binary(to, a, b, op) => self.binary(op, to, a, b),
            Op::Update(to, b, op) => self.binary(op, to, to, b),
            Op::AddK(to, a, b) => self.arithmetic(BinaryOp::Add, to, a, word(b)),
            Op::MultK(to, a, b) => self.arithmetic(BinaryOp::Mult, to, a, word(b)),
            Op::Unary(to, a, UnaryOp::USub) => self.arithmetic(BinaryOp::Mult, to, a, word(-2)),
            Op::Halve(to, a, times) => {
                self.arithmetic(BinaryOp::RShift, to, a, Polynomial::of(times.into()))
            }
            Op::Extreme(to, a, b, is_max) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                let [smaller, larger] = self.tracer.round.ordered(a, b)?;
                self.set_integer(to, if is_max { larger } else { smaller })
            }
            Op::Len(to, sequence) => {
                let len = self.len_of(sequence, ValueKind::STR)?;
                self.set(to, PyValue::count(len))
            }
            Op::Unpack(targets, source, NO_REG) => self.unpack(targets, source),
            Op::Index(to, sequence, index) => {
                let index = self.value(index)?;
                self.index(to, sequence, index)
            }
            Op::IndexK(to, sequence, word) => {
                self.index(to, sequence, PyValue(i64::from(word) & !1))
            }
            // This instruction caches `position[at]` in `to`. Loading it afresh gives the same.
            Op::IndexUnlessSet(to, position, at) => {
                self.index(to, position, PyValue::int(at.into()))
            }
            Op::JumpIfStored(reg, to) => {
                // What varies with the round is an integer or a sequence, and so is no iterator.
                let is_iterator = self.value(reg).is_some_and(|x| self.heap.kind(x).is_iterator());
                return Some((!is_iterator).then_some(to));
            }
            Op::Jump(to) => return Some(Some(to)),
            Op::JumpIf(reg, wanted, to) => {
                let (a, test) = (self.integer(reg)?, Test::new(CompareOp::NotEq, wanted));
                return Some(self.tracer.round.compare(test, a, Polynomial::of(0))?.then_some(to));
            }
            Op::Branch(a, b, test, to) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                return Some(self.tracer.round.compare(test, a, b)?.then_some(to));
            }
            Op::BranchK(a, test, b, to) => {
                let (a, b) = (self.integer(a)?, Some(b).filter(|&b| PyValue(b.into()).is_int())?);
                return Some(self.tracer.round.compare(test, a, word(b.into()))?.then_some(to));
            }
            other => self.emit(other),
        }
        .map(|()| None)
    }
}

impl<const N: usize> Tracer<N> {
    /// Begins a trace of code whose registers hold `registers`.
    #[inline(always)]
    pub(super) fn begin<'a>(
        &'a mut self,
        registers: &'a [PyValue],
        heap: &'a Heap,
    ) -> Trace<'a, N> {
        self.round.reset();
        self.items.clear();
        self.uses.fill(Use::Untouched);
        Trace { tracer: self, heap, registers }
    }
}

impl Tracer {
    /// Traces the instructions at `body` into `self.round`, for a loop whose item is in `item`.
    /// No later item exceeds the present one by more than `farthest`.
    #[inline(always)]
    pub(super) fn trace(
        &mut self,
        code: &Code,
        body: Range<usize>,
        item: Reg,
        registers: &[PyValue],
        heap: &Heap,
        farthest: i64,
    ) -> Option<()> {
        let present = Some(registers[usize::from(item)]).filter(|value| value.is_int())?;
        let mut trace = self.begin(registers, heap);
        trace.tracer.round.most = trace.tracer.round.most.min(farthest);
        trace.set_integer(item, Polynomial { slope: 1, ..Polynomial::of(present.as_int()) })?;
        let mut pc = body.start;
        while pc < body.end {
            let next = trace.step(code.ops[pc], code)?.map_or(pc + 1, usize::from);
            pc = Some(next).filter(|&next| next > pc && next <= body.end)?;
        }
        Some(())
    }
}
