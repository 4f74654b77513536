//! Running one round of a loop on polynomials in `t`, the distance of its item from the present one.

use std::ops::Range;

use smallvec::SmallVec;

use crate::code::{Code, Op, Reg, Regs, Test};
use crate::key::{self, WIDTHS};
use crate::machine::WINDOW;
use crate::machine::calls::reg_at;
use crate::machine::steps::on_words;
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};
use boyi_syntax::tree::{BinaryOp, CompareOp};

// Within these limits no value of a polynomial is beyond a small integer.
const FARTHEST: i64 = 1 << 30;
const FARTHEST_WITH_SQUARE: i64 = 1 << 20;
const LARGEST_CONSTANT: u64 = 1 << 60;
const LARGEST_SLOPE: u64 = 1 << 30;
const LARGEST_SQUARE: u64 = 1 << 20;

/// `constant + slope * t + square * t * t`.
#[derive(Clone, Copy, Default)]
pub(super) struct Polynomial {
    pub(super) constant: i64,
    pub(super) slope: i64,
    pub(super) square: i64,
}

impl Polynomial {
    #[inline(always)]
    fn of(constant: i64) -> Self {
        Self { constant, slope: 0, square: 0 }
    }

    /// A key fills all 64 bits, so this wraps.
    #[inline(always)]
    pub(super) fn at(&self, t: i64) -> i64 {
        self.constant
            .wrapping_add(self.slope.wrapping_add(self.square.wrapping_mul(t)).wrapping_mul(t))
    }

    #[inline(always)]
    fn is_constant(self) -> bool {
        self.slope | self.square == 0
    }

    /// `self + sign * other`, where both are small integers.
    #[inline(always)]
    fn plus(self, sign: i64, other: Self) -> Self {
        Self {
            constant: self.constant + sign * other.constant,
            slope: self.slope + sign * other.slope,
            square: self.square + sign * other.square,
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Option<Self> {
        let (a, b) = if self.is_constant() { (other, self) } else { (self, other) };
        if !b.is_constant() && a.square | b.square != 0 {
            return None;
        }
        let slope =
            a.slope.checked_mul(b.constant)?.checked_add(a.constant.checked_mul(b.slope)?)?;
        let square = a.square.checked_mul(b.constant)?.checked_add(a.slope * b.slope)?;
        Some(Self { constant: a.constant.checked_mul(b.constant)?, slope, square })
    }
}

/// The keys of the moves that one instruction makes, as the loop goes on.
pub(super) enum Strand {
    To(Polynomial),
    /// The two parts of a sum.
    Pair(Polynomial, Polynomial),
}

/// What a round does, for every `t` from `least` to `most`. Those include 0.
#[derive(Default)]
pub(super) struct Round {
    pub(super) strands: Vec<Strand>,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Round {
    /// Narrows the round to where `value` is not negative. It fails if that does not hold at `t = 0`.
    #[inline(always)]
    fn require(&mut self, value: Polynomial) -> Option<()> {
        let Polynomial { constant, slope, square } = value;
        if constant < 0 {
            return None;
        }
        if square != 0 {
            self.require_of_curve(value);
        } else if slope != 0 {
            let room = if slope.abs() == 1 { constant } else { constant / slope.abs() };
            if slope < 0 {
                self.most = self.most.min(room);
            } else {
                self.least = self.least.max(-room);
            }
        }
        Some(())
    }

    /// The same for a parabola, forwards only, and only as far as it keeps its direction.
    #[inline(never)]
    fn require_of_curve(&mut self, value: Polynomial) {
        let (slope, square) = (value.slope, value.square);
        (self.least, self.most) = (0, self.most.min(FARTHEST_WITH_SQUARE));
        if slope < 0 && square > 0 {
            self.most = self.most.min(-slope / (2 * square));
        }
        // From here on it turns negative at most once.
        let mut beyond = self.most + 1;
        if value.at(self.most) < 0 {
            (self.most, beyond) = (0, self.most);
        }
        while self.most + 1 < beyond {
            let middle = (self.most + beyond) / 2;
            if value.at(middle) < 0 { beyond = middle } else { self.most = middle }
        }
    }

    /// Narrows the round to where a comparison of `a` and `b` goes as it does now, and says if it jumps.
    #[inline(always)]
    fn compare(&mut self, test: Test, a: Polynomial, b: Polynomial) -> Option<bool> {
        let (gap, sign) = (a.plus(-1, b), (a.constant - b.constant).signum());
        let jumps_for = |sign: i64| test.jumps_for(PyValue::int(sign), PyValue::ZERO);
        if !gap.is_constant() {
            for side in [-1, 1] {
                // The nearest sign on this side at which the comparison goes the other way.
                let signs =
                    [sign + side, sign + 2 * side].into_iter().filter(|sign| sign.abs() <= 1);
                if let Some(other) =
                    signs.into_iter().find(|&other| jumps_for(other) != jumps_for(sign))
                {
                    self.require(Polynomial::of(side * other - 1).plus(-side, gap))?;
                }
            }
        }
        Some(jumps_for(sign))
    }
}

/// What the round has done to a register so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Untouched,
    /// It has been read as the last round left it, so it must not be written.
    Read,
    /// It has been given an integer, which is in `Tracer::integers`.
    Integer,
    /// It has been given another value, which is in `Tracer::objects`.
    Object,
}

pub(in crate::machine) struct Tracer {
    pub(super) round: Round,
    uses: [Use; WINDOW],
    integers: [Polynomial; WINDOW],
    objects: [PyValue; WINDOW],
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            round: Round::default(),
            uses: [Use::Untouched; WINDOW],
            integers: [Polynomial::default(); WINDOW],
            objects: [PyValue::UNSET; WINDOW],
        }
    }
}

/// A round that is being traced. Each method gives `None` for what a trace cannot do.
struct Trace<'a> {
    tracer: &'a mut Tracer,
    registers: &'a [PyValue],
}

impl Trace<'_> {
    /// The value of a register, if it is the same in every round.
    #[inline(always)]
    fn value(&mut self, reg: Reg) -> Option<PyValue> {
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
            Use::Object => Some(self.tracer.objects[reg]),
        }
    }

    #[inline(always)]
    fn integer(&mut self, reg: Reg) -> Option<Polynomial> {
        if self.tracer.uses[usize::from(reg)] == Use::Integer {
            return Some(self.tracer.integers[usize::from(reg)]);
        }
        self.value(reg).filter(|value| value.is_int()).map(|value| Polynomial::of(value.as_int()))
    }

    #[inline(always)]
    fn set_integer(&mut self, reg: Reg, integer: Polynomial) -> Option<()> {
        let fits = integer.constant.unsigned_abs() <= LARGEST_CONSTANT
            && integer.slope.unsigned_abs() <= LARGEST_SLOPE
            && integer.square.unsigned_abs() <= LARGEST_SQUARE;
        if integer.square != 0 {
            let round = &mut self.tracer.round;
            (round.least, round.most) = (0, round.most.min(FARTHEST_WITH_SQUARE));
        }
        self.tracer.integers[usize::from(reg)] = integer;
        self.mark_written(reg, Use::Integer).filter(|()| fits)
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
    fn mark_written(&mut self, reg: Reg, new: Use) -> Option<()> {
        (std::mem::replace(&mut self.tracer.uses[usize::from(reg)], new) != Use::Read).then_some(())
    }

    #[inline(always)]
    fn arithmetic(&mut self, op: BinaryOp, to: Reg, a: Reg, b: Polynomial) -> Option<()> {
        let a = self.integer(a)?;
        let result = match op {
            BinaryOp::Add => a.plus(1, b),
            BinaryOp::Sub => a.plus(-1, b),
            BinaryOp::Mult => a.times(b)?,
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

    fn index(&mut self, heap: &Heap, to: Reg, sequence: Reg, index: PyValue) -> Option<()> {
        let sequence = self.value(sequence).filter(|&value| heap.kind(value).is_sequence())?;
        let item = heap.items(sequence).get(index.as_index()).filter(|_| index.is_int())?;
        self.set(to, *item)
    }

    /// The key of the natural number in `reg`.
    #[inline(always)]
    fn natural(&mut self, reg: Reg) -> Option<Polynomial> {
        let integer = self.integer(reg)?;
        self.tracer.round.require(integer).map(|()| integer)
    }

    /// The key of a short tuple of natural numbers.
    #[inline(always)]
    fn tuple(&mut self, regs: Regs) -> Option<Polynomial> {
        let width = *WIDTHS.get(usize::from(regs.count))?;
        let (mut key, mut items) = (Polynomial::default(), SmallVec::<[PyValue; 8]>::new());
        for index in 0..regs.count.into() {
            let item = self.natural(reg_at(regs, index) as Reg)?;
            self.tracer.round.require(Polynomial::of((1 << width) - 1).plus(-1, item))?;
            items.push(PyValue::int(item.constant));
            key.slope = (key.slope << width).wrapping_add(item.slope);
            key.square = (key.square << width).wrapping_add(item.square);
        }
        Some(Polynomial { constant: key::short_naturals(ValueKind::TUPLE, &items)? as i64, ..key })
    }

    #[inline(always)]
    fn emit(&mut self, op: Op) -> Option<()> {
        let strand = match op {
            Op::Emit(reg) => Strand::To(self.natural(reg)?),
            Op::EmitTuple(items) => Strand::To(self.tuple(items)?),
            Op::EmitSum(Regs { count: 1, regs }) => Strand::To(self.natural(regs[0])?),
            Op::EmitSum(Regs { count: 2, regs }) => {
                Strand::Pair(self.natural(regs[0])?, self.natural(regs[1])?)
            }
            _ => return None,
        };
        self.tracer.round.strands.push(strand);
        Some(())
    }

    /// Runs one instruction, and gives the address that it jumps to, if it does.
    #[inline(always)]
    fn step(&mut self, op: Op, code: &Code, heap: &Heap) -> Option<Option<u16>> {
        let word = |word: i32| Polynomial::of(i64::from(word) >> 1);
        match op {
            Op::LoadK(to, word) => self.set(to, PyValue(word.into())),
            Op::Load(to, index) => self.set(to, code.constants[index as usize]),
            Op::Copy(to, from) => match self.value(from) {
                Some(value) => self.set(to, value),
                None => self.integer(from).and_then(|integer| self.set_integer(to, integer)),
            },
            Op::Check(reg) => (self.value(reg) != Some(PyValue::UNSET)).then_some(()),
            Op::Settled(reg, _) => self.integer(reg).map(drop),
            Op::Add(to, a, b) => self.binary(BinaryOp::Add, to, a, b),
            Op::Sub(to, a, b) => self.binary(BinaryOp::Sub, to, a, b),
            Op::Mult(to, a, b) => self.binary(BinaryOp::Mult, to, a, b),
            Op::FloorDiv(to, a, b) => self.binary(BinaryOp::FloorDiv, to, a, b),
            Op::Mod(to, a, b) => self.binary(BinaryOp::Mod, to, a, b),
            Op::Update(to, b, op) => self.binary(op, to, to, b),
            Op::AddK(to, a, b) => self.arithmetic(BinaryOp::Add, to, a, word(b)),
            Op::MultK(to, a, b) => self.arithmetic(BinaryOp::Mult, to, a, word(b)),
            Op::Halve(to, a, times) => {
                self.arithmetic(BinaryOp::RShift, to, a, Polynomial::of(times.into()))
            }
            Op::Extreme(to, a, b, is_max) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                let (larger, smaller) = if a.constant >= b.constant { (a, b) } else { (b, a) };
                self.tracer.round.require(larger.plus(-1, smaller))?;
                self.set_integer(to, if is_max { larger } else { smaller })
            }
            Op::Index(to, sequence, index)
            | Op::IndexTwice([to, sequence, index, ..])
            | Op::IndexTwiceK([to, sequence, index, _], _) => {
                let index = self.value(index)?;
                self.index(heap, to, sequence, index)
            }
            Op::IndexK(to, sequence, word) => {
                self.index(heap, to, sequence, PyValue(i64::from(word) & !1))
            }
            // Whether or not the register is set, it then holds this item of the position.
            Op::IndexUnlessSet(to, position, at) => {
                self.index(heap, to, position, PyValue::int(at.into()))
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

impl Tracer {
    /// Traces the instructions at `body` into `self.round`, for a loop whose item is in `item`.
    #[inline(always)]
    pub(super) fn trace(
        &mut self,
        code: &Code,
        body: Range<usize>,
        item: Reg,
        registers: &[PyValue],
        heap: &Heap,
    ) -> Option<()> {
        self.round.strands.clear();
        (self.round.least, self.round.most) = (-FARTHEST, FARTHEST);
        self.uses.fill(Use::Untouched);
        let present = Some(registers[usize::from(item)]).filter(|item| item.is_int())?;
        let mut trace = Trace { tracer: self, registers };
        trace.set_integer(item, Polynomial { constant: present.as_int(), slope: 1, square: 0 })?;
        let mut pc = body.start;
        while pc < body.end {
            let next = trace.step(code.ops[pc], code, heap)?.map_or(pc + 1, usize::from);
            pc = Some(next).filter(|&next| next > pc && next <= body.end)?;
        }
        Some(())
    }
}
