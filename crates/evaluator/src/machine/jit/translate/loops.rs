//! The fast paths for loops that read a collection or fill a list.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Value, types};
use cranelift_frontend::Variable;

use super::objects::{CAPACITY, ITEMS, TOP};
use super::{Operand, Translator};
use crate::code::{Address, Op, Reg, RoutineId};
use crate::runtime::heap::arena::FEW;
use crate::runtime::heap::{HEADER, Heap};
use crate::runtime::value::{PyValue, ValueKind};

/// Each register that is kept in a variable is loaded whenever the code is entered, so few are.
const MOST_VARIABLES: usize = 6;

/// Two variables that spare a loop from reading an object's header in each round. For a collection
/// that it reads, they are the address of the items, and the length as a [`PyValue`] word. For a
/// list that it fills, they are the addresses at which the spare room begins and ends.
///
/// Only code in Rust moves items or shortens a collection. So both are set to 0 after such code,
/// and whenever the register is written, which makes the loop read the header again.
pub(super) type Bookmark = [Variable; 2];

impl Translator<'_> {
    /// Declares variables for what the first few innermost loops use in every round.
    pub(super) fn declare_loop_variables(&mut self, routine: RoutineId) {
        let mut last_step = 0;
        for pc in self.code.span(routine) {
            let (changed, read, body) = match self.code.ops[pc] {
                Op::CountUp(item, cursor, body) | Op::CountBy(item, cursor, body) => {
                    ([item, cursor], None, body)
                }
                Op::Next(item, cursor, body) => ([item, cursor + 1], Some(cursor), body),
                _ => continue,
            };
            // A loop ends with its step, so one that holds no other loop begins after the last step.
            let is_innermost = std::mem::replace(&mut last_step, pc) < usize::from(body);
            if !is_innermost || self.variables.len() >= MOST_VARIABLES {
                continue;
            }
            let filled = (body.into()..pc).find_map(|inside| match self.code.ops[inside] {
                Op::Append(list, _) => Some(list),
                _ => None,
            });
            let mut variable = || self.asm.builder.declare_var(types::I64);
            for reg in changed {
                self.variables.insert(reg.into(), variable());
            }
            for reg in read.into_iter().chain(filled) {
                self.bookmarks.insert(reg.into(), [variable(), variable()]);
            }
        }
    }

    fn bookmark(&mut self, reg: Reg) -> Option<[Value; 2]> {
        let variables = self.bookmarks.get(&self.place(reg))?;
        Some(variables.map(|variable| self.asm.builder.use_var(variable)))
    }

    /// Sets the bookmark of `reg`, if it has one.
    pub(super) fn set_bookmark(&mut self, reg: Reg, words: [impl Into<Operand>; 2]) {
        let variables = self.bookmarks.get(&self.place(reg)).into_iter().flatten();
        for (&variable, word) in variables.zip(words) {
            let word = self.asm.value(word);
            self.asm.builder.def_var(variable, word);
        }
    }

    pub(super) fn drop_bookmarks(&mut self) {
        for &variable in self.bookmarks.values().flatten() {
            let zero = self.asm.value(0);
            self.asm.builder.def_var(variable, zero);
        }
    }

    /// Emits `steps::begin`, for an object whose kind is numbered at most `last`.
    pub(super) fn begin_loop(&mut self, cursor: Reg, source: Reg, last: ValueKind) {
        let (header, source) = (self.object(source, last), self.get(source));
        self.set(cursor, source);
        self.set_constant(cursor + 1, PyValue::ZERO);
        self.set_constant(cursor + 2, PyValue::ZERO);
        if self.bookmark(cursor).is_some() {
            self.mark_items(cursor, header);
        }
    }

    pub(super) fn next(&mut self, to: Reg, cursor: Reg, body: Address) {
        if let Some(bookmark) = self.bookmark(cursor) {
            self.take_item(bookmark, [to, cursor], body);
        }
        let source = self.get(cursor);
        let header = self.header(source);
        self.require_kind(header, ValueKind::BAG);
        let bookmark = self.mark_items(cursor, header);
        self.take_item(bookmark, [to, cursor], body);
    }

    /// Reads the values of a loop's bookmark from the `header` of its collection, and sets it.
    fn mark_items(&mut self, cursor: Reg, header: Value) -> [Value; 2] {
        let (items, len) = (self.items(header), self.len(header));
        let bookmark = [items, self.asm.shl(len, 1)];
        self.set_bookmark(cursor, bookmark);
        bookmark
    }

    /// Begins another round, if the loop has not yet taken all of `items`.
    fn take_item(&mut self, [items, len]: [Value; 2], [to, cursor]: [Reg; 2], body: Address) {
        let count = self.get(cursor + 1);
        let has_more = self.asm.compare(IntCC::UnsignedLessThan, count, len);
        self.when(has_more, |this| {
            let offset = this.asm.shl(count, 2);
            let address = this.asm.add(items, offset);
            let (item, count) = (this.asm.load(address, 0), this.asm.add(count, 2));
            this.next_round(to, item, (cursor + 1, count), body);
        });
    }

    /// Emits `Heap::empty_list`.
    pub(super) fn empty_list(&mut self, to: Reg) {
        let address = self.claim(HEADER + FEW);
        let [kind, len] = [ValueKind::LIST.0.into(), 0].map(|x| self.asm.value(x));
        let items_and_capacity = self.asm.add(address, (HEADER + (FEW << 32)) as i64);
        let (list, header) = self.write_header(address, kind, len, items_and_capacity);
        self.set(to, list);
        let room = [HEADER, HEADER + FEW].map(|words| self.asm.add(header, 8 * words as i64));
        self.set_bookmark(to, room);
        self.asm.uncounted += Heap::work_of_making(0) as i64;
    }

    /// Emits `Heap::append` for a list that has spare room, or that ends at the top of the heap and
    /// so can grow there.
    pub(super) fn append(&mut self, list: Reg, item: Reg) {
        let (object, item) = (self.get(list), self.get(item));
        let (header, uncounted) = (self.header(object), self.asm.uncounted);
        let (first_word, has_place) = (self.asm.load(header, 0), self.asm.block_with_value());
        let go_on_if_spare = |this: &mut Self, [place, end]: [Value; 2]| {
            let is_spare = this.asm.compare(IntCC::UnsignedLessThan, place, end);
            this.when(is_spare, |this| this.asm.jump_with(has_place, place));
        };
        if let Some(room) = self.bookmark(list) {
            go_on_if_spare(self, room);
        }
        let (first, len) = (self.asm.load_half(header, ITEMS), self.asm.shr(first_word, 32));
        let (capacity, start) = (self.asm.load_half(header, CAPACITY), self.asm.heap_start());
        let ends = [len, capacity].map(|count| self.asm.add(first, count));
        let room = ends.map(|end| self.asm.element(start, end));
        self.set_bookmark(list, room);
        go_on_if_spare(self, room);
        let top = self.asm.field(TOP);
        self.require(IntCC::Equal, ends[0], top);
        self.claim(1);
        self.asm.jump_with(has_place, room[0]);

        let place = self.asm.begin_with_value(has_place);
        self.asm.uncounted = uncounted;
        self.asm.store(place, 0, item);
        if let Some([_, end]) = self.bookmark(list) {
            let next = self.asm.add(place, 8);
            self.set_bookmark(list, [next, end]);
        }
        // Write the whole header word, not only its length half: a later 64-bit load would stall
        // the processor after a 32-bit store.
        let longer = self.asm.add(first_word, 1 << 32);
        self.asm.store(header, 0, longer);
    }
}
