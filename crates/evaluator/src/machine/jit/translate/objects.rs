//! The fast paths for tuples, lists and strings. `runtime::heap` describes their layout.

use std::mem::offset_of;

use boyi_syntax::tree::Builtin;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value, types};

use super::Translator;
use super::assembler::MACHINE;
use crate::code::{Address, NO_REG, Op, Reg, Regs};
use crate::machine::Machine;
use crate::machine::jit::Status;
use crate::machine::jit::callbacks::{NO_VALUE, call_library};
use crate::machine::perform::LIBRARY_WORK;
use crate::runtime::heap::arena::FEW;
use crate::runtime::heap::{HEADER, Heap};
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};

const TOP: usize = offset_of!(Machine, heap.words.top);
const ROOM: usize = offset_of!(Machine, heap.words.room);
pub(super) const FENCE: usize = offset_of!(Machine, heap.fence);
/// Where the fields of an object's header lie, in bytes.
const LEN: usize = 4;
const ITEMS: usize = 8;
const CAPACITY: usize = 12;

impl Translator<'_> {
    /// Emits the fast path of `op`. Returns `false` if this module does not handle `op`.
    pub(super) fn on_objects(&mut self, op: Op) -> bool {
        match op {
            Op::GetCell(to, cell) => {
                let (cell, first) = (self.get(cell), self.asm.value(0));
                let header = self.header(cell);
                let value = self.item(header, first);
                self.require(IntCC::NotEqual, value, PyValue::UNSET.0);
                self.set(to, value);
            }
            Op::Len(to, object) => {
                let header = self.object(object, ValueKind::BAG);
                let len = self.asm.load_half(header, LEN);
                let len = self.asm.shl(len, 1);
                self.set_int(to, len);
            }
            Op::Index(to, object, key) => {
                let key = self.int(key);
                self.index(to, object, key, self.profiles[self.pc].is_mixed);
            }
            Op::IndexK(to, object, word) => {
                let key = self.asm.value(i64::from(word));
                self.index(to, object, key, word < 0);
            }
            Op::IndexUnlessSet(to, object, at) => {
                let (value, after) = (self.get(to), self.asm.block());
                let is_set = self.asm.compare(IntCC::NotEqual, value, PyValue::UNSET.0);
                let before = (self.held, self.heap_start);
                self.asm.leave_if(is_set, after);
                let key = self.asm.value(PyValue::int(at.into()).0);
                self.index(to, object, key, false);
                self.asm.jump(after);
                self.asm.begin(after, self.asm.uncounted);
                (self.held, self.heap_start) = before;
                self.held[self.place(to)] = Default::default();
            }
            Op::Unpack(targets, source, NO_REG) => {
                let items = self.items_of(source, ValueKind::STR, targets.count);
                targets.iter().zip(items).for_each(|(target, item)| self.set(target, item));
            }
            Op::Store(list, key, from) => self.store(list, key, from),
            Op::Build(to, kind, items) if kind != ValueKind::STR => self.build(to, kind, items),
            Op::Seal(list) => {
                let header = self.object(list, ValueKind::LIST);
                let (first, second) = (self.asm.load(header, 0), self.asm.load_half(header, ITEMS));
                // Clearing the low byte sets the kind to `TUPLE`. The list's capacity is cleared
                // too, since a tuple keeps a cached key number there.
                let first = self.asm.and(first, !0xff);
                self.asm.store(header, 0, first);
                self.asm.store(header, ITEMS, second);
            }
            Op::Append(list, item) => self.append(list, item),
            Op::Native(to, index, arguments) => self.native(to, index, arguments),

            Op::JumpIf(reg, wanted, to) => self.jump_if(reg, wanted, to),
            Op::JumpIfStored(reg, to) if !self.profiles[self.pc].is_mixed => {
                let value = self.get(reg);
                let tag = self.asm.and(value, 1);
                let is_int = self.asm.compare(IntCC::Equal, tag, 0);
                self.branch(is_int, to);
                let header = self.header(value);
                self.require_kind(header, ValueKind::VIEW);
                self.jump(to.into());
            }
            Op::Begin(cursor, source, walk) if let Some(last) = walk.last_plain_kind() => {
                self.object(source, last);
                let source = self.get(source);
                self.set(cursor, source);
                self.set_constant(cursor + 1, PyValue::ZERO);
                self.set_constant(cursor + 2, PyValue::ZERO);
            }
            Op::Next(to, cursor, body) => {
                let (source, count) = (self.get(cursor), self.get(cursor + 1));
                let header = self.header(source);
                self.require_kind(header, ValueKind::BAG);
                let (len, index) = (self.asm.load_half(header, LEN), self.asm.shr(count, 1));
                let has_more = self.asm.compare(IntCC::UnsignedLessThan, index, len);
                self.when(has_more, |this| {
                    let (item, count) = (this.item(header, index), this.asm.add(count, 2));
                    this.next_round(to, item, (cursor + 1, count), body);
                });
            }
            Op::SaveFence(to) => {
                let fence = self.asm.load_half(self.asm.machine, FENCE);
                let fence = self.asm.shl(fence, 1);
                self.set_int(to, fence);
            }
            Op::RestoreFence(from) => {
                let fence = self.get(from);
                let fence = self.asm.shr(fence, 1);
                self.asm.store_half(self.asm.machine, FENCE, fence);
            }
            _ => return false,
        }
        true
    }

    fn heap_start(&mut self) -> Value {
        let start = offset_of!(Machine, heap.words.start);
        *self.heap_start.get_or_insert_with(|| self.asm.load(self.asm.machine, start))
    }

    /// The address of the header of what is known to be an object.
    pub(super) fn header(&mut self, object: Value) -> Value {
        // The word of an object is twice the index of its header, plus one.
        let (start, offset) = (self.heap_start(), self.asm.shl(object, 2));
        let address = self.asm.add(start, offset);
        self.asm.add(address, -4)
    }

    pub(super) fn len(&mut self, header: Value) -> Value {
        self.asm.load_half(header, LEN)
    }

    fn require_kind(&mut self, header: Value, last: ValueKind) {
        let kind = self.asm.load_byte(header, 0);
        self.require(IntCC::UnsignedLessThanOrEqual, kind, i64::from(last.0));
    }

    /// The address of the header of the object in `reg`. The code leaves the fast path if `reg`
    /// holds an integer, or an object whose kind is numbered above `last`.
    fn object(&mut self, reg: Reg, last: ValueKind) -> Value {
        let (object, place) = (self.get(reg), self.place(reg));
        if self.held[place].is_sequence && last >= ValueKind::STR {
            return self.header(object);
        }
        self.held[place].is_sequence |= last <= ValueKind::STR;
        let tag = self.asm.and(object, 1);
        self.require(IntCC::NotEqual, tag, 0);
        let header = self.header(object);
        self.require_kind(header, last);
        header
    }

    pub(super) fn items(&mut self, header: Value) -> Value {
        let (start, first) = (self.heap_start(), self.asm.load_half(header, ITEMS));
        self.asm.element(start, first)
    }

    /// Loads all the items of the object in `reg`. The code leaves the fast path unless there are
    /// exactly `len`, and the object's kind is numbered at most `last`.
    pub(super) fn items_of(&mut self, reg: Reg, last: ValueKind, len: u8) -> Vec<Value> {
        let header = self.object(reg, last);
        let own_len = self.len(header);
        self.require(IntCC::Equal, own_len, i64::from(len));
        let items = self.items(header);
        (0..usize::from(len)).map(|index| self.asm.load(items, 8 * index)).collect()
    }

    fn item(&mut self, header: Value, index: Value) -> Value {
        let items = self.items(header);
        self.asm.load_element(items, index)
    }

    /// The address of the item that the integer `key` picks.
    fn item_address(&mut self, header: Value, key: Value, may_be_negative: bool) -> Value {
        let (len, mut index) = (self.len(header), self.asm.shr_signed(key, 1));
        if may_be_negative {
            let sign = self.asm.shr_signed(key, 63);
            let wrap = self.asm.and(sign, len);
            index = self.asm.add(index, wrap);
        }
        self.require(IntCC::UnsignedLessThan, index, len);
        let items = self.items(header);
        self.asm.element(items, index)
    }

    fn index(&mut self, to: Reg, object: Reg, key: Value, may_be_negative: bool) {
        let header = self.object(object, ValueKind::STR);
        let address = self.item_address(header, key, may_be_negative);
        let item = self.asm.load(address, 0);
        self.set(to, item);
    }

    /// Emits the check of `Heap::unlock`: leaves the fast path unless the object may be changed.
    pub(super) fn require_unlocked(&mut self, header: Value) {
        let stamp = self.asm.load_half(header, 0);
        let (birth, fence) = (self.asm.shr(stamp, 8), self.asm.load_half(self.asm.machine, FENCE));
        self.require(IntCC::UnsignedGreaterThanOrEqual, birth, fence);
    }

    fn store(&mut self, list: Reg, key: Reg, from: Reg) {
        let (header, key) = (self.object(list, ValueKind::LIST), self.int(key));
        let kind = self.asm.load_byte(header, 0);
        self.require(IntCC::Equal, kind, i64::from(ValueKind::LIST.0));
        self.require_unlocked(header);
        let (address, value) = (self.item_address(header, key, true), self.get(from));
        self.asm.store(address, 0, value);
    }

    fn build(&mut self, to: Reg, kind: ValueKind, items: Regs) {
        let (len, kind) =
            (self.asm.value(i64::from(items.count)), self.asm.value(i64::from(kind.0)));
        let (object, header) = self.allocate(kind, len, items.count.into());
        for (index, reg) in items.iter().enumerate() {
            let item = self.get(reg);
            self.asm.store(header, 8 * (HEADER + index), item);
        }
        self.set(to, object);
        self.asm.uncounted += Heap::work_of_making(items.count.into()) as i64;
    }

    /// A new object of `len` items and the address of its header, if there is room for `most`
    /// items.
    pub(super) fn allocate(&mut self, kind: Value, len: Value, most: usize) -> (Value, Value) {
        let machine = self.asm.machine;
        let (address, room) = (self.asm.load(machine, TOP), self.asm.load(machine, ROOM));
        let last = self.asm.add(address, (HEADER + most) as i64);
        self.require(IntCC::UnsignedLessThanOrEqual, last, room);
        let (items, start) = (self.asm.add(address, HEADER as i64), self.heap_start());
        let (top, header) = (self.asm.add(items, len), self.asm.element(start, address));
        self.asm.store(machine, TOP, top);
        let clock = self.asm.load_half(machine, offset_of!(Machine, heap.clock));
        let (birth, len) = (self.asm.shl(clock, 8), self.asm.shl(len, 32));
        let known = self.asm.or(len, kind);
        let first = self.asm.or(birth, known);
        self.asm.store(header, 0, first);
        self.asm.store(header, ITEMS, items);
        let doubled = self.asm.shl(address, 1);
        (self.asm.or(doubled, 1), header)
    }

    /// Emits `Heap::copy` for at most `FEW` items. Returns the copy and the address of its header.
    fn copy(&mut self, kind: Value, source: Value) -> (Value, Value) {
        let (machine, len, items) = (self.asm.machine, self.len(source), self.items(source));
        self.require(IntCC::UnsignedLessThanOrEqual, len, FEW as i64);
        let top = self.asm.load(machine, TOP);
        let (end, most) =
            (self.asm.add(top, len), self.asm.load(machine, offset_of!(Machine, heap.most_words)));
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

    /// Emits `Heap::append` for three kinds of list. One that ends at the top of the heap grows
    /// there (`at_top`). One with no items and no room is first moved there (`unplaced`). Any other
    /// must have spare room (`inside`).
    fn append(&mut self, list: Reg, item: Reg) {
        let (machine, list, item) = (self.asm.machine, self.get(list), self.get(item));
        let header = self.header(list);
        let (first_word, first) = (self.asm.load(header, 0), self.asm.load_half(header, ITEMS));
        let len = self.asm.shr(first_word, 32);
        let (top, room) = (self.asm.load(machine, TOP), self.asm.load(machine, ROOM));
        self.require(IntCC::UnsignedLessThan, top, room);
        let (start, end) = (self.heap_start(), self.asm.add(first, len));
        let [at_top, elsewhere, unplaced, inside, stored] = [(); 5].map(|()| self.asm.block());
        let uncounted = self.asm.uncounted;
        let is_last = self.asm.compare(IntCC::Equal, end, top);
        self.asm.builder.ins().brif(is_last, at_top, &[], elsewhere, &[]);

        self.asm.begin(elsewhere, uncounted);
        let capacity = self.asm.load_half(header, CAPACITY);
        let has_place = self.asm.or(len, capacity);
        self.asm.builder.ins().brif(has_place, inside, &[], unplaced, &[]);
        self.asm.begin(inside, uncounted);
        self.require(IntCC::UnsignedLessThan, len, capacity);
        let address = self.asm.element(start, end);
        self.asm.store(address, 0, item);
        self.asm.jump(stored);
        self.asm.begin(unplaced, uncounted);
        self.asm.store(header, ITEMS, top);
        self.asm.jump(at_top);

        self.asm.begin(at_top, uncounted);
        let (address, top) = (self.asm.element(start, top), self.asm.add(top, 1));
        self.asm.store(address, 0, item);
        self.asm.store(machine, TOP, top);
        self.asm.jump(stored);
        self.asm.begin(stored, uncounted);
        // Write the whole header word, not only its length half: a later 64-bit load would stall
        // the processor after a 32-bit store.
        let longer = self.asm.add(first_word, 1 << 32);
        self.asm.store(header, 0, longer);
    }

    fn jump_if(&mut self, reg: Reg, wanted: bool, to: Address) {
        let test = if wanted { IntCC::NotEqual } else { IntCC::Equal };
        let (value, decided) = (self.get(reg), self.asm.block_with_value());
        if self.is_int(reg) {
            let jumps = self.asm.compare(test, value, 0);
            return self.branch(jumps, to);
        }
        self.asm.count_all();
        let tag = self.asm.and(value, 1);
        let is_int = self.asm.compare(IntCC::Equal, tag, 0);
        self.when(is_int, |this| this.asm.jump_with(decided, value));
        let truth = self.asm.sub(value, PyValue::FALSE.0);
        let is_bool = self.asm.compare(
            IntCC::UnsignedLessThanOrEqual,
            truth,
            PyValue::TRUE.0 - PyValue::FALSE.0,
        );
        self.when(is_bool, |this| this.asm.jump_with(decided, truth));
        let header = self.header(value);
        self.require_kind(header, ValueKind::BAG);
        let len = self.len(header);
        self.asm.jump_with(decided, len);
        self.heap_start = None;
        let truth = self.asm.begin_with_value(decided);
        let jumps = self.asm.compare(test, truth, 0);
        self.branch(jumps, to);
    }

    /// Calls a function of the library, or does the work of a few that are simple for small values.
    fn native(&mut self, to: Reg, index: u8, arguments: Regs) {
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
        let machine = self.asm.load_from_port(MACHINE);
        let result = self.asm.call(function, &[machine, index, values, count]);
        self.asm.uncounted += LIBRARY_WORK as i64;
        self.asm.count_heap_work();
        self.forget();
        let has_failed = self.asm.compare(IntCC::Equal, result, NO_VALUE);
        let way = self.way(Status::Failed, self.pc + 1);
        self.asm.leave_if(has_failed, way);
        self.set(to, result);
    }
}
