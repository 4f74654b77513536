//! The fast paths for tuples, lists and strings. `runtime::heap` describes their layout.

use std::mem::offset_of;

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;

use super::Translator;
use crate::code::{Address, NO_REG, Op, Reg, Regs};
use crate::machine::Machine;
use crate::runtime::heap::{HEADER, Heap};
use crate::runtime::value::{PyValue, ValueKind};

pub(super) const TOP: usize = offset_of!(Machine, heap.words.top);
const ROOM: usize = offset_of!(Machine, heap.words.room);
pub(super) const FENCE: usize = offset_of!(Machine, heap.fence);
/// Where the fields of an object's header lie, in bytes.
const LEN: usize = 4;
pub(super) const ITEMS: usize = 8;
pub(super) const CAPACITY: usize = 12;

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
                let before = self.held;
                self.asm.leave_if(is_set, after);
                let key = self.asm.value(PyValue::int(at.into()).0);
                self.index(to, object, key, false);
                self.asm.jump(after);
                self.asm.begin(after, self.asm.uncounted);
                self.held = before;
                self.held[self.place(to)] = Default::default();
            }
            Op::Unpack(targets, source, NO_REG) => {
                let items = self.items_of(source, ValueKind::STR, targets.count);
                targets.iter().zip(items).for_each(|(target, item)| self.set(target, item));
            }
            Op::Store(list, key, from) => self.store(list, key, from),
            Op::Build(to, ValueKind::LIST, Regs { count: 0, .. }) => self.empty_list(to),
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
                self.begin_loop(cursor, source, last);
            }
            Op::Next(to, cursor, body) => self.next(to, cursor, body),
            Op::SaveFence(to) => {
                let fence = self.asm.half_field(FENCE);
                let fence = self.asm.shl(fence, 1);
                self.set_int(to, fence);
            }
            Op::RestoreFence(from) => {
                let fence = self.get(from);
                let fence = self.asm.shr(fence, 1);
                self.asm.set_half_field(FENCE, fence);
            }
            _ => return false,
        }
        true
    }

    /// The address of the header of what is known to be an object.
    pub(super) fn header(&mut self, object: Value) -> Value {
        // The word of an object is twice the index of its header, plus one.
        let (start, offset) = (self.asm.heap_start(), self.asm.shl(object, 2));
        let address = self.asm.add(start, offset);
        self.asm.add(address, -4)
    }

    pub(super) fn len(&mut self, header: Value) -> Value {
        self.asm.load_half(header, LEN)
    }

    pub(super) fn require_kind(&mut self, header: Value, last: ValueKind) {
        let kind = self.asm.load_byte(header, 0);
        self.require(IntCC::UnsignedLessThanOrEqual, kind, i64::from(last.0));
    }

    /// The address of the header of the object in `reg`. The code leaves the fast path if `reg`
    /// holds an integer, or an object whose kind is numbered above `last`.
    pub(super) fn object(&mut self, reg: Reg, last: ValueKind) -> Value {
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

    /// Like `object`, for an object of exactly this kind.
    pub(super) fn object_of_kind(&mut self, reg: Reg, kind: ValueKind) -> Value {
        let header = self.object(reg, kind);
        let own = self.asm.load_byte(header, 0);
        self.require(IntCC::Equal, own, i64::from(kind.0));
        header
    }

    pub(super) fn items(&mut self, header: Value) -> Value {
        let (start, first) = (self.asm.heap_start(), self.asm.load_half(header, ITEMS));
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
        let (birth, fence) = (self.asm.shr(stamp, 8), self.asm.half_field(FENCE));
        self.require(IntCC::UnsignedGreaterThanOrEqual, birth, fence);
    }

    fn store(&mut self, list: Reg, key: Reg, from: Reg) {
        let (header, key) = (self.object_of_kind(list, ValueKind::LIST), self.int(key));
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

    /// The start and the end of the heap's next `count` words, if it has room for them.
    fn room_for(&mut self, count: usize) -> (Value, Value) {
        let (address, room) = (self.asm.field(TOP), self.asm.field(ROOM));
        let end = self.asm.add(address, count as i64);
        self.require(IntCC::UnsignedLessThanOrEqual, end, room);
        (address, end)
    }

    /// Takes `count` words of the heap, if it has room for them, and gives their address.
    pub(super) fn claim(&mut self, count: usize) -> Value {
        let (address, top) = self.room_for(count);
        self.asm.set_field(TOP, top);
        address
    }

    /// A new object of `len` items and the address of its header, if there is room for `most`
    /// items.
    pub(super) fn allocate(&mut self, kind: Value, len: Value, most: usize) -> (Value, Value) {
        let (address, _) = self.room_for(HEADER + most);
        let items = self.asm.add(address, HEADER as i64);
        let top = self.asm.add(items, len);
        self.asm.set_field(TOP, top);
        self.write_header(address, kind, len, items)
    }

    /// Makes an object of the words at `address`. Returns it and the address of its header.
    pub(super) fn write_header(
        &mut self,
        address: Value,
        kind: Value,
        len: Value,
        items: Value,
    ) -> (Value, Value) {
        let start = self.asm.heap_start();
        let header = self.asm.element(start, address);
        let clock = self.asm.half_field(offset_of!(Machine, heap.clock));
        let (birth, len) = (self.asm.shl(clock, 8), self.asm.shl(len, 32));
        let known = self.asm.or(len, kind);
        let first = self.asm.or(birth, known);
        self.asm.store(header, 0, first);
        self.asm.store(header, ITEMS, items);
        let doubled = self.asm.shl(address, 1);
        (self.asm.or(doubled, 1), header)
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
        let truth = self.asm.begin_with_value(decided);
        let jumps = self.asm.compare(test, truth, 0);
        self.branch(jumps, to);
    }
}
