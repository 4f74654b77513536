//! Inlining of calls and generators. These "run in place", with the same effect as in
//! `machine::calls`.
//!
//! An inlined call has its registers where `Machine::enter` would put them, but gets a frame only
//! if the machine code exits in the middle of it. The interpreter checks the budget whenever a call
//! begins or resumes, so inlined code does too.

use std::collections::BTreeMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Value};

use super::objects::FENCE;
use super::{OpenCall, Translator, WayOut};
use crate::code::{Address, Op, Reg, RoutineId};
use crate::machine::calls::{CALL_WORK, EXHAUSTED, RUNNING};
use crate::machine::jit::{DEEPEST_INLINING, Status};
use crate::machine::{Machine, WINDOW};
use crate::runtime::heap::{HEADER, Heap};
use crate::runtime::value::{PyValue, ValueKind};

/// The most instructions that may be inlined into one routine.
pub(super) const MOST_INLINED: usize = 400;

#[derive(Clone, Copy)]
pub(super) enum Caller {
    /// A `Call`, with the block that takes the result.
    Call(Block),
    /// A `Next`, with the index of the register that holds its generator, and the blocks to go to
    /// when the generator yields an item and when it ends.
    Next { generator: usize, item: Block, end: Block },
}

impl Translator<'_> {
    /// Translates `op` if it begins or ends an inlined call. For `Next` it handles only generators,
    /// and returns `false` so that the caller handles other iterables.
    pub(super) fn on_calls(&mut self, op: Op) -> bool {
        match (op, self.call.caller) {
            (Op::Call(to, routine, arguments), _) if self.may_inline(routine) => {
                let arguments = Vec::from_iter(arguments.iter().map(|reg| self.get(reg)));
                self.call_in_place(to, routine, &arguments);
            }
            (Op::CallValue(to, function, arguments), _)
                if let Some(routine) = self.profiles[self.pc].callee
                    && self.may_inline(routine) =>
            {
                let cells = self.cells_of(function, routine);
                let arguments =
                    Vec::from_iter(arguments.iter().map(|reg| self.get(reg)).chain(cells));
                self.call_in_place(to, routine, &arguments);
            }
            (Op::Return(result), Some(Caller::Call(after))) => {
                let result = self.get(result);
                self.give(after, result);
            }
            (Op::Suspend, Some(Caller::Call(after))) => {
                let len = 1 + self.call.registers.len();
                let [kind, count] =
                    [ValueKind::GENERATOR.0.into(), len as i64].map(|x| self.asm.value(x));
                let (generator, header) = self.allocate(kind, count, len);
                self.transfer_on_long_path();
                let items = self.asm.add(header, 8 * HEADER as i64);
                self.save_in(items);
                self.asm.uncounted += Heap::work_of_making(len) as i64;
                self.give(after, generator);
            }
            (Op::Yield(reg), Some(Caller::Next { generator, item, .. })) => {
                let (items, value) = (self.items_at(generator), self.get(reg));
                self.save_in(items);
                self.give(item, value);
            }
            (Op::Exhaust, Some(Caller::Next { generator, end, .. })) => {
                let (items, exhausted) = (self.items_at(generator), self.asm.value(EXHAUSTED.0));
                self.asm.store(items, 0, exhausted);
                self.give(end, exhausted);
            }
            (Op::Next(to, cursor, body), _)
                if let Some(routine) = self.profiles[self.pc].callee
                    && self.may_inline(routine) =>
            {
                let source = self.get(cursor);
                let header = self.header(source);
                let kind = self.asm.load_byte(header, 0);
                let is_generator =
                    self.asm.compare(IntCC::Equal, kind, i64::from(ValueKind::GENERATOR.0));
                self.when(is_generator, |this| {
                    this.resume_in_place(routine, header, [to, cursor], body)
                });
                return false;
            }
            _ => return false,
        }
        true
    }

    fn may_inline(&self, routine: RoutineId) -> bool {
        let (span, chain) = (self.code.span(routine), &self.inlined[self.call.inlined]);
        let registers = self.code.routines[usize::from(routine)].registers;
        chain.len() < DEEPEST_INLINING
            && span.len() <= self.inlining_left
            && self.call.registers.end + registers <= WINDOW
            && self.inlined.len() < u16::MAX.into()
            && !span.contains(&self.pc)
            && !self.code.ops[span].iter().any(|op| matches!(op, Op::Recall(_) | Op::Remember(..)))
    }

    /// Loads the variables that the closure in `function` shares. The interpreter takes over unless
    /// it is a closure of `routine`.
    fn cells_of(&mut self, function: Reg, routine: RoutineId) -> Vec<Value> {
        let header = self.object_of_kind(function, ValueKind::FUNCTION);
        let items = self.items(header);
        let id = self.asm.load(items, 0);
        self.require(IntCC::Equal, id, PyValue::count(routine.into()).0);
        self.transfer_on_long_path();
        let count = usize::from(self.profiles[self.pc].cells);
        (1..=count).map(|index| self.asm.load(items, 8 * index)).collect()
    }

    fn call_in_place(&mut self, to: Reg, routine: RoutineId, arguments: &[Value]) {
        let after = self.asm.block_with_value();
        self.in_place(routine, Caller::Call(after), |this| {
            let unset = this.asm.value(PyValue::UNSET.0);
            for reg in 0..this.call.registers.len() {
                this.set(reg as Reg, arguments.get(reg).copied().unwrap_or(unset));
            }
            this.poll(this.code.span(routine).start);
        });
        let result = self.come_back(after);
        self.set(to, result);
        self.poll(self.pc + 1);
    }

    /// Emits an inlined resumption of the generator at `header`. The interpreter takes over unless
    /// the generator is paused inside `routine` and may be changed.
    fn resume_in_place(
        &mut self,
        routine: RoutineId,
        header: Value,
        [to, cursor]: [Reg; 2],
        body: Address,
    ) {
        let (items, span) = (self.items(header), self.code.span(routine));
        let stands_at = self.asm.load(items, 0);
        let offset = self.asm.sub(stands_at, PyValue::count(span.start).0);
        self.require(IntCC::UnsignedLessThan, offset, PyValue::count(span.len()).0);
        self.require_unlocked(header);
        self.transfer_on_long_path();

        let [item, end] = [(); 2].map(|()| self.asm.block_with_value());
        self.in_place(routine, Caller::Next { generator: self.place(cursor), item, end }, |this| {
            for reg in 0..this.call.registers.len() {
                let saved = this.asm.load(items, 8 * (1 + reg));
                this.set(reg as Reg, saved);
            }
            this.asm.store(items, 0, RUNNING.0);
            let ops = &this.code.ops;
            let stops: Vec<_> =
                span.filter(|&pc| matches!(ops[pc], Op::Suspend | Op::Yield(_))).collect();
            for &stop in &stops[1..] {
                let next = stop + 1;
                let is_there = this.asm.compare(IntCC::Equal, stands_at, PyValue::count(next).0);
                this.when(is_there, |this| this.jump_back(next as Address));
            }
            this.jump_back(stops[0] as Address + 1);
        });
        let item = self.come_back(item);
        self.set(to, item);
        self.jump_back(body);
        self.come_back(end);
        self.jump_back(self.pc as Address + 1);
    }

    /// Inlines `routine`. `begin` emits the code that sets up its registers.
    fn in_place(&mut self, routine: RoutineId, caller: Caller, begin: impl FnOnce(&mut Self)) {
        let (pc, first) = (self.pc, self.call.registers.end);
        self.inlining_left -= self.code.span(routine).len();
        let fence = self.asm.half_field(FENCE);
        self.asm.set_half_field(self.saved_fence(), fence);
        self.inlined
            .push([&self.inlined[self.call.inlined][..], &[(pc as Address, routine)]].concat());
        let callee = OpenCall {
            registers: first..first + self.code.routines[usize::from(routine)].registers,
            inlined: self.inlined.len() - 1,
            labels: BTreeMap::new(),
            caller: Some(caller),
        };
        let outer = std::mem::replace(&mut self.call, callee);
        self.asm.uncounted += CALL_WORK as i64;
        begin(self);
        self.routine(routine);
        (self.call, self.pc) = (outer, pc);
    }

    /// The offset in `Machine` at which the caller's `Heap::fence` is saved during an inlined call.
    fn saved_fence(&self) -> usize {
        offset_of!(Machine, jit.fences) + size_of::<u32>() * self.inlined[self.call.inlined].len()
    }

    fn give(&mut self, block: Block, value: Value) {
        self.asm.count_all();
        self.asm.jump_with(block, value);
    }

    /// Continues the calling routine in `block`, and returns the result of the inlined call.
    fn come_back(&mut self, block: Block) -> Value {
        let value = self.asm.begin_with_value(block);
        self.forget();
        let fence = self.asm.half_field(self.saved_fence());
        self.asm.set_half_field(FENCE, fence);
        value
    }

    /// Makes each failed check in the present instruction's fast path exit from the machine code,
    /// so that `Machine::transfer` runs the instruction.
    fn transfer_on_long_path(&mut self) {
        if let Some((block, uncounted)) = self.long_path.take() {
            let departure = self.departure(Status::Transfer, self.pc + 1);
            self.ways.push(WayOut { block, departure, status: None, uncounted });
        }
    }

    fn items_at(&mut self, place: usize) -> Value {
        let object = self.asm.register(place);
        let header = self.header(object);
        self.items(header)
    }

    /// Saves a generator's resume address and registers in its object, whose items are at `items`.
    fn save_in(&mut self, items: Value) {
        self.asm.store(items, 0, PyValue::count(self.pc + 1).0);
        for reg in 0..self.call.registers.len() {
            let value = self.get(reg as Reg);
            self.asm.store(items, 8 * (1 + reg), value);
        }
    }
}
