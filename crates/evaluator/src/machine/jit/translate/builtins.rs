//! Calls of the library, and the fast paths of the few functions that are simple for small values.

use std::mem::offset_of;

use boyi_syntax::tree::Builtin;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value, types};

use super::Translator;
use super::objects::TOP;
use crate::code::{Reg, Regs};
use crate::machine::Machine;
use crate::machine::jit::Status;
use crate::machine::jit::callbacks::{NO_VALUE, call_library};
use crate::machine::perform::LIBRARY_WORK;
use crate::runtime::formatting::MOST_DIGITS;
use crate::runtime::heap::arena::FEW;
use crate::runtime::heap::{HEADER, Heap};
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};

/// 2^64 divided by 10, 100 and so on, rounded up. For a number of 32 bits, the high word of its
/// product with one of these is the quotient.
static RECIPROCALS: [u64; 10] = {
    let (mut reciprocals, mut index) = ([0; 10], 0);
    while index < reciprocals.len() {
        reciprocals[index] = u64::MAX / 10u64.pow(index as u32 + 1) + 1;
        index += 1;
    }
    reciprocals
};

impl Translator<'_> {
    /// Calls a function of the library, or does the work of a few that are simple for small values.
    pub(super) fn native(&mut self, to: Reg, index: u8, arguments: Regs) {
        let (native, first) = (&LIBRARY[usize::from(index)], arguments.regs[0]);
        let result = match (native.builtin, native.name) {
            (Some(Builtin::Abs), _) | (_, ".bit_count") => {
                let word = self.int(first);
                self.require(IntCC::NotEqual, word, i64::MIN);
                let size = self.asm.builder.ins().iabs(word);
                let ones = self.asm.builder.ins().popcnt(size);
                if native.builtin.is_some() { size } else { self.asm.shl(ones, 1) }
            }
            (Some(Builtin::Int), _) if arguments.count == 1 => {
                self.rank_of_letter(first, b'0'..=b'9')
            }
            (Some(Builtin::Ord), _) => self.rank_of_letter(first, 0..=127),
            (Some(Builtin::Str), _) => return self.digits_of(to, first),
            (Some(Builtin::Put), _) => return self.put(to, arguments.regs),
            (Some(Builtin::List), _) if arguments.count == 1 => {
                let (source, kind) = (
                    self.object(first, ValueKind::STR),
                    self.asm.value(i64::from(ValueKind::LIST.0)),
                );
                let (list, _) = self.copy(kind, source);
                return self.set(to, list);
            }
            (Some(builtin @ (Builtin::Max | Builtin::Min)), _) if arguments.count == 1 => {
                self.extreme(first, builtin == Builtin::Max)
            }
            (_, "<integer>") => self.int(first),
            _ => return self.call_library(to, index, arguments),
        };
        self.asm.uncounted += LIBRARY_WORK as i64;
        self.set_int(to, result);
    }

    /// Emits `sequences::put`. The fast path needs an index that is not negative and, for a string,
    /// an item that is one letter.
    fn put(&mut self, to: Reg, [sequence, index, item, _]: [Reg; 4]) {
        let (source, index, item) =
            (self.object(sequence, ValueKind::STR), self.int(index), self.get(item));
        let (len, index) = (self.len(source), self.asm.shr_signed(index, 1));
        self.require(IntCC::UnsignedLessThan, index, len);
        self.require(IntCC::UnsignedGreaterThan, len, 1);
        // The result for a string is a string, and for a list or a tuple it is a tuple. Masking the
        // kind does that, since `TUPLE`, `LIST` and `STR` are 0, 1 and 2.
        let kind = self.asm.load_byte(source, 0);
        let kind = self.asm.and(kind, i64::from(ValueKind::STR.0));
        let is_other = self.is_no_letter(item);
        let is_unfit = self.asm.select(is_other, kind, 0);
        self.give_up_if(is_unfit);
        let (object, header) = self.copy(kind, source);
        let place = self.asm.element(header, index);
        self.asm.store(place, 8 * HEADER, item);
        self.set(to, object);
    }

    /// Emits `Heap::copy` for at most `FEW` items. Returns the copy and the address of its header.
    fn copy(&mut self, kind: Value, source: Value) -> (Value, Value) {
        let (len, items) = (self.len(source), self.items(source));
        self.require(IntCC::UnsignedLessThanOrEqual, len, FEW as i64);
        let top = self.asm.field(TOP);
        let (end, most) =
            (self.asm.add(top, len), self.asm.field(offset_of!(Machine, heap.most_words)));
        self.require(IntCC::UnsignedLessThanOrEqual, end, most);
        let (object, header) = self.allocate(kind, len, FEW);
        // Always copy `FEW` words, to avoid a loop. Reading past the last item stays in bounds,
        // since the new object lies above the source.
        for index in 0..FEW {
            let item = self.asm.load(items, 8 * index);
            self.asm.store(header, 8 * (HEADER + index), item);
        }
        let more_work = self.asm.shr(len, 2);
        self.asm.count(more_work);
        self.asm.uncounted += (LIBRARY_WORK + Heap::work_of_making(0)) as i64;
        (object, header)
    }

    /// Emits `formatting::digits_of`, for a number of two digits or more that fits 32 bits. Each
    /// round divides the whole number by a power of ten, and so need not wait for the round before.
    fn digits_of(&mut self, to: Reg, number: Reg) {
        let word = self.int(number);
        let number = self.asm.shr(word, 1);
        let above_nine = self.asm.sub(number, 10);
        self.require(IntCC::UnsignedLessThanOrEqual, above_nine, i64::from(u32::MAX - 10));
        let room = self.claim(MOST_DIGITS + HEADER);
        let address = self.asm.add(room, MOST_DIGITS as i64);
        let [round, after] = [(); 2].map(|()| self.asm.block());
        let [later, rest, reciprocal] =
            [(); 3].map(|()| self.asm.builder.append_block_param(round, types::I64));
        let (start, tenth) = (self.asm.heap_start(), self.asm.address_of(RECIPROCALS.as_ptr()));
        self.asm.builder.ins().jump(round, &[address, number, tenth].map(Into::into));

        self.asm.begin(round, self.asm.uncounted);
        let factor = self.asm.load(reciprocal, 0);
        let quotient = self.asm.builder.ins().umulhi(number, factor);
        let step = PyValue::letter(1).0 - PyValue::letter(0).0;
        let (distance, whole) = (self.asm.mul(rest, step), self.asm.mul(quotient, 10 * step));
        let letter = self.asm.add(distance, PyValue::letter(b'0').0);
        let (letter, first) = (self.asm.sub(letter, whole), self.asm.sub(later, 1));
        let place = self.asm.element(start, first);
        self.asm.store(place, 0, letter);
        let next = [first, quotient, self.asm.add(reciprocal, 8)].map(Into::into);
        self.asm.builder.ins().brif(quotient, round, &next, after, &[]);

        self.asm.begin(after, self.asm.uncounted + (LIBRARY_WORK + Heap::work_of_making(0)) as i64);
        let (kind, len) =
            (self.asm.value(i64::from(ValueKind::STR.0)), self.asm.sub(address, first));
        let (object, _) = self.write_header(address, kind, len, first);
        self.set(to, object);
    }

    /// Emits `math::extreme` for a collection of small integers that is not empty.
    fn extreme(&mut self, collection: Reg, is_max: bool) -> Value {
        let header = self.object(collection, ValueKind::BAG);
        let (len, items) = (self.len(header), self.items(header));
        self.require(IntCC::NotEqual, len, 0);
        let (first, end) = (self.asm.load(items, 0), self.asm.element(items, len));
        let [round, after] = [(); 2].map(|()| self.asm.block());
        let [address, best] =
            [(); 2].map(|()| self.asm.builder.append_block_param(round, types::I64));
        self.asm.builder.ins().jump(round, &[items.into(), first.into()]);

        self.asm.begin(round, self.asm.uncounted);
        let (item, next) = (self.asm.load(address, 0), self.asm.add(address, 8));
        let tag = self.asm.and(item, 1);
        self.give_up_if(tag);
        let best = if is_max { self.asm.max(best, item) } else { self.asm.min(best, item) };
        let has_more = self.asm.compare(IntCC::NotEqual, next, end);
        self.asm.builder.ins().brif(has_more, round, &[next.into(), best.into()], after, &[]);
        self.asm.begin(after, self.asm.uncounted);
        self.asm.count(len);
        best
    }

    fn call_library(&mut self, to: Reg, index: u8, arguments: Regs) {
        let slot = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * u32::from(arguments.count).max(1),
            3,
        );
        let slot = self.asm.builder.create_sized_stack_slot(slot);
        let values = self.asm.builder.ins().stack_addr(types::I64, slot, 0);
        for (place, reg) in arguments.iter().enumerate() {
            let value = self.get(reg);
            self.asm.store(values, 8 * place, value);
        }
        let [index, count] = [index, arguments.count].map(|x| self.asm.value(i64::from(x)));
        let function = self.asm.address_of(call_library as *const ());
        let machine = self.asm.machine();
        let result = self.asm.call(function, &[machine, index, values, count]);
        self.asm.uncounted += LIBRARY_WORK as i64;
        self.asm.count_heap_work();
        self.forget();
        self.drop_bookmarks();
        let has_failed = self.asm.compare(IntCC::Equal, result, NO_VALUE);
        let way = self.way(Status::Failed, self.pc + 1);
        self.asm.leave_if(has_failed, way);
        self.set(to, result);
    }
}
