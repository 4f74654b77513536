//! The fast paths for small integers: arithmetic, comparisons and counting loops.

use std::ops::RangeInclusive;

use boyi_syntax::tree::{BinaryOp, CompareOp, UnaryOp};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Operand, Translator};
use crate::code::{Address, Op, Reg, Test};
use crate::runtime::value::{FIXED_WORDS, PyValue};

impl Translator<'_> {
    /// Emits the fast path of `op`. Returns `false` if this module does not handle `op`.
    pub(super) fn on_numbers(&mut self, op: Op) -> bool {
        use BinaryOp::*;
        match op {
            Op::LoadK(to, word) => self.set_constant(to, PyValue(word.into())),
            Op::Load(to, index) => self.set_constant(to, self.code.constants[index as usize]),
            Op::Copy(to, from) => {
                let value = self.get(from);
                self.write(to, value, self.is_int(from));
            }
            Op::Check(reg) => {
                let value = self.get(reg);
                self.require(IntCC::NotEqual, value, PyValue::UNSET.0);
            }
            Op::Add(to, a, b) if self.profiles[self.pc].is_mixed => {
                let (a, b) = (self.int(a), self.int_or_bool(b));
                self.arithmetic(Add, to, a, b);
            }
            Op::Add(to, a, b) => self.binary(Add, to, a, b),
            Op::Sub(to, a, b) => self.binary(Sub, to, a, b),
            Op::Mult(to, a, b) => self.binary(Mult, to, a, b),
            Op::FloorDiv(to, a, b) => self.binary(FloorDiv, to, a, b),
            Op::Mod(to, a, b) => self.binary(Mod, to, a, b),
            Op::BitAnd(to, a, b) => self.binary(BitAnd, to, a, b),
            Op::BitOr(to, a, b) => self.binary(BitOr, to, a, b),
            Op::BitXor(to, a, b) => self.binary(BitXor, to, a, b),
            Op::LShift(to, a, b) => self.binary(LShift, to, a, b),
            Op::RShift(to, a, b) => self.binary(RShift, to, a, b),
            // Only a square has a fast path.
            Op::Binary(to, a, b, Pow) => {
                let exponent = self.get(b);
                self.require(IntCC::Equal, exponent, PyValue::int(2).0);
                self.binary(Mult, to, a, a);
            }
            Op::Update(to, b, op) if !matches!(op, Div | Pow) => self.binary(op, to, to, b),
            Op::AddK(to, a, word) => self.with_constant(Add, to, a, word.into()),
            Op::MultK(to, a, word) => self.with_constant(Mult, to, a, word.into()),
            Op::BitAndK(to, a, word) => self.with_constant(BitAnd, to, a, word.into()),
            Op::Halve(to, a, times) => self.with_constant(RShift, to, a, 2 * i64::from(times)),
            Op::LowBits(to, a, bits) => self.with_constant(BitAnd, to, a, (2 << bits) - 2),
            Op::Unary(to, a, UnaryOp::USub) => self.with_constant(Mult, to, a, -2),
            Op::Unary(to, a, UnaryOp::Invert) => self.with_constant(BitXor, to, a, -2),
            Op::Extreme(to, a, b, is_max) => {
                let (a, b) = (self.int(a), self.int(b));
                let result = if is_max { self.asm.max(a, b) } else { self.asm.min(a, b) };
                self.set_int(to, result);
            }
            Op::Commutes(reg, _) | Op::Settled(reg, _) => _ = self.int(reg),

            Op::Branch(a, b, test, to) if self.profiles[self.pc].is_mixed => {
                let (a, b) = (self.get(a), self.get(b));
                let tags = self.asm.or(a, b);
                let tags = self.asm.and(tags, 1);
                let has_object = self.asm.compare(IntCC::NotEqual, tags, 0);
                let others = [a, b].map(|word| self.is_no_letter(word));
                let has_other = self.asm.or(others[0], others[1]);
                let is_neither = self.asm.and(has_object, has_other);
                self.give_up_if(is_neither);
                self.branch_on(test, a, b, to);
            }
            Op::Branch(a, b, test, to) => {
                let (a, b) = (self.int(a), self.int(b));
                self.branch_on(test, a, b, to);
            }
            Op::BranchK(a, test, word, to) if PyValue(word.into()).is_int() => {
                let a = self.int(a);
                self.branch_on(test, a, i64::from(word), to);
            }
            Op::BranchK(a, test, word, to) if PyValue(word.into()).is_letter() => {
                let a = self.get(a);
                if !test.is_of_equality() {
                    let is_other = self.is_no_letter(a);
                    self.give_up_if(is_other);
                }
                self.branch_on(test, a, i64::from(word), to);
            }

            Op::BeginCount(cursor) => {
                let [_, _, step] = [0, 1, 2].map(|offset| self.int(cursor + offset));
                self.require(IntCC::NotEqual, step, 0);
            }
            Op::CountUp(item, cursor, body) => {
                let (next, stop) = (self.get(cursor), self.get(cursor + 1));
                let has_more = self.asm.compare(IntCC::SignedLessThan, next, stop);
                self.when(has_more, |this| {
                    let after = this.asm.add(next, 2);
                    this.next_round(item, next, (cursor, after), body);
                });
            }
            Op::CountBy(item, cursor, body) => {
                let [next, stop, step] = [0, 1, 2].map(|offset| self.get(cursor + offset));
                // Inverting all bits reverses the order, for a loop that counts down.
                let sign = self.asm.shr_signed(step, 63);
                let [low, high] = [next, stop].map(|word| self.asm.xor(word, sign));
                let has_more = self.asm.compare(IntCC::SignedLessThan, low, high);
                self.when(has_more, |this| {
                    let (after, overflows) = this.asm.builder.ins().sadd_overflow(next, step);
                    let after = this.asm.select(overflows, stop, after);
                    this.next_round(item, next, (cursor, after), body);
                });
            }
            Op::SkipBits(item, cursor, mask, skips_set) => {
                self.skip_bits(item, cursor, mask, skips_set);
            }
            _ => return false,
        }
        true
    }

    fn skip_bits(&mut self, item: Reg, cursor: Reg, mask: Reg, skips_set: bool) {
        let (mask, next, stop) = (self.int(mask), self.get(cursor), self.get(cursor + 1));
        self.require(IntCC::UnsignedLessThan, next, PyValue::int(64).0);
        let (bits, places) = (self.asm.shr_signed(mask, 1), self.asm.shr(next, 1));
        let wanted = self.asm.xor(bits, -i64::from(skips_set));
        let ahead = self.asm.shr_signed(wanted, places);
        let distance = self.asm.builder.ins().ctz(ahead);
        let distance = self.asm.shl(distance, 1);
        let found = self.asm.add(next, distance);
        let found = self.asm.min(found, stop);
        let has_skipped = self.asm.compare(IntCC::SignedGreaterThan, found, next);
        let (before, present) = (self.asm.sub(found, PyValue::int(1).0), self.get(item));
        let (last, next) =
            (self.asm.select(has_skipped, before, present), self.asm.max(found, next));
        self.set(item, last);
        self.set_int(cursor, next);
    }

    /// Emits the start of a round: stores `value` in `item`, and the loop's new position in the
    /// register of `progress`.
    pub(super) fn next_round(
        &mut self,
        item: Reg,
        value: Value,
        progress: (Reg, Value),
        body: Address,
    ) {
        self.set(item, value);
        self.set_int(progress.0, progress.1);
        self.jump_back(body);
    }

    /// The integer in `reg`, where a boolean counts as 0 or 1, as in `sum(x > 0 for x in piles)`.
    fn int_or_bool(&mut self, reg: Reg) -> Value {
        let mut word = self.get(reg);
        for (truth, int) in [(PyValue::FALSE, PyValue::ZERO), (PyValue::TRUE, PyValue::int(1))] {
            let is_it = self.asm.compare(IntCC::Equal, word, truth.0);
            word = self.asm.select(is_it, int.0, word);
        }
        let tag = self.asm.and(word, 1);
        self.give_up_if(tag);
        word
    }

    /// The distance in heap words from the first of `letters` to the object `word`, and a flag that
    /// is set if `word` is not one of `letters`.
    fn among_letters(&mut self, word: Value, letters: RangeInclusive<u8>) -> (Value, Value) {
        let (first, last) = (PyValue::letter(*letters.start()), PyValue::letter(*letters.end()));
        // For an integer the difference is odd. Rotating moves that bit to the top, so the range
        // check below rejects integers too.
        let distance = self.asm.sub(word, first.0);
        let distance = self.asm.rotate_right(distance, 1);
        (distance, self.asm.compare(IntCC::UnsignedGreaterThan, distance, (last.0 - first.0) / 2))
    }

    pub(super) fn is_no_letter(&mut self, word: Value) -> Value {
        self.among_letters(word, 0..=127).1
    }

    /// The index in `letters` of the letter in `reg`, as a Python integer, for `int` and `ord`.
    pub(super) fn rank_of_letter(&mut self, reg: Reg, letters: RangeInclusive<u8>) -> Value {
        let word = self.get(reg);
        let (distance, is_other) = self.among_letters(word, letters);
        self.give_up_if(is_other);
        let rank = self.asm.div(distance, FIXED_WORDS as i64);
        self.asm.shl(rank, 1)
    }

    fn branch_on(&mut self, test: Test, a: Value, b: impl Into<Operand>, to: Address) {
        let holds = match test.op {
            CompareOp::Lt => IntCC::SignedLessThan,
            CompareOp::LtE => IntCC::SignedLessThanOrEqual,
            CompareOp::Gt => IntCC::SignedGreaterThan,
            CompareOp::GtE => IntCC::SignedGreaterThanOrEqual,
            CompareOp::Eq => IntCC::Equal,
            CompareOp::NotEq => IntCC::NotEqual,
            _ => unreachable!("`in` and `is` have `BranchOther`"),
        };
        let jumps =
            self.asm.compare(if test.jumps_if() { holds } else { holds.complement() }, a, b);
        self.branch(jumps, to);
    }

    fn binary(&mut self, op: BinaryOp, to: Reg, a: Reg, b: Reg) {
        let (a, b) = (self.int(a), self.int(b));
        self.arithmetic(op, to, a, b);
    }

    fn with_constant(&mut self, op: BinaryOp, to: Reg, a: Reg, word: i64) {
        let (a, b) = (self.int(a), self.asm.value(word));
        self.arithmetic(op, to, a, b);
    }

    /// Emits the equivalent of `steps::on_words`. An integer `n` is the word `2 * n`.
    fn arithmetic(&mut self, op: BinaryOp, to: Reg, a: Value, b: Value) {
        let result = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mult => {
                let (result, overflows) = match op {
                    BinaryOp::Add => self.asm.builder.ins().sadd_overflow(a, b),
                    BinaryOp::Sub => self.asm.builder.ins().ssub_overflow(a, b),
                    _ => {
                        let factor = self.asm.shr_signed(b, 1);
                        self.asm.builder.ins().smul_overflow(a, factor)
                    }
                };
                self.give_up_if(overflows);
                result
            }
            BinaryOp::FloorDiv | BinaryOp::Mod => {
                self.require(IntCC::SignedGreaterThan, b, 0);
                // For a negative `a`, the quotient that is rounded down is `~(~a / b)`.
                let sign = self.asm.shr_signed(a, 63);
                let dividend = self.asm.xor(a, sign);
                let quotient = self.asm.div(dividend, b);
                let quotient = self.asm.xor(quotient, sign);
                if op == BinaryOp::FloorDiv {
                    self.asm.shl(quotient, 1)
                } else {
                    let whole = self.asm.mul(quotient, b);
                    self.asm.sub(a, whole)
                }
            }
            BinaryOp::BitAnd => self.asm.and(a, b),
            BinaryOp::BitOr => self.asm.or(a, b),
            BinaryOp::BitXor => self.asm.xor(a, b),
            BinaryOp::LShift | BinaryOp::RShift => {
                self.require(IntCC::UnsignedLessThan, b, 128);
                let places = self.asm.shr(b, 1);
                if op == BinaryOp::LShift {
                    let result = self.asm.shl(a, places);
                    let back = self.asm.shr_signed(result, places);
                    self.require(IntCC::Equal, back, a);
                    result
                } else {
                    let result = self.asm.shr_signed(a, places);
                    self.asm.and(result, !1)
                }
            }
            BinaryOp::Div | BinaryOp::Pow => unreachable!("these have no short path"),
        };
        self.set_int(to, result);
    }
}
