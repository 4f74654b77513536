//! Entering and leaving calls and generators.

use smallvec::SmallVec;

use super::{Event, Frame, Machine, WINDOW};
use crate::code::{Address, Op, Reg, Regs, RoutineId};
use crate::runtime::compare::{plainest_equal, require_hashable};
use crate::runtime::iteration::sequence;
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

/// The deepest nesting of Python calls inside one call of `moves`, `start` or the like. Deeper
/// recursion is left to CPython.
pub(super) const DEEPEST: usize = 20_000;
/// The work of a call, beside that of its instruction.
pub(super) const CALL_WORK: u64 = 6;
/// Markers that a generator holds in place of its resume address, while it runs and once it has
/// ended.
pub(super) const RUNNING: PyValue = PyValue::int(-1);
pub(super) const EXHAUSTED: PyValue = PyValue::int(-2);

/// Marks the cache entry for arguments such as `(1, 1)` once a call with `(True, 1)` has been
/// cached.
const TAKEN_BY_BOOLS: u64 = u64::MAX;

impl Machine {
    #[inline]
    fn register(&self, reg: Reg) -> PyValue {
        self.registers[self.base + usize::from(reg)]
    }

    /// Begins a call, and gives its registers.
    #[inline(always)]
    pub(super) fn enter(&mut self, routine: RoutineId) -> &mut [PyValue] {
        self.frames.push(self.frame(self.heap.fence));
        self.open_window(routine);
        self.clear_registers()
    }

    /// A frame from which the running call can resume. Resuming also sets `Heap::fence`, the limit
    /// on which objects may change, back to `fence`.
    #[inline(always)]
    pub(super) fn frame(&self, fence: u32) -> Frame {
        Frame { pc: self.pc as Address, base: self.base as u32, fence }
    }

    #[inline(always)]
    pub(super) fn clear_registers(&mut self) -> &mut [PyValue] {
        let count = self.top - self.base;
        let registers = &mut self.registers[self.base..][..WINDOW];
        // Always clear 16 registers: that is enough for most routines, and needs no loop.
        let (few, others) = registers.split_at_mut(16);
        few.fill(PyValue::UNSET);
        if count > few.len() {
            others[..count - few.len()].fill(PyValue::UNSET);
        }
        registers
    }

    /// Makes `routine` the running one, with its registers above all others.
    #[inline(always)]
    pub(super) fn open_window(&mut self, routine: RoutineId) {
        let routine = &self.code.routines[usize::from(routine)];
        (self.pc, self.base) = (routine.start.into(), self.top);
        self.top += routine.registers;
        // Leave room for `WINDOW` more registers, for the calls that machine code inlines.
        if self.registers.len() < self.base + 2 * WINDOW {
            self.registers.resize(self.base + 4 * WINDOW, PyValue::UNSET);
        }
    }

    #[inline]
    fn leave(&mut self) {
        if let Some(caller) = self.frames.pop() {
            self.top = self.base;
            self.go_back_to(caller);
        }
    }

    #[inline(always)]
    pub(super) fn go_back_to(&mut self, Frame { pc, base, fence }: Frame) {
        (self.pc, self.base, self.heap.fence) = (pc.into(), base as usize, fence);
    }

    #[inline]
    fn check_depth(&mut self) -> Result<()> {
        self.executed += CALL_WORK;
        let is_shallow = self.frames.len() < self.activation.frames as usize + DEEPEST;
        if is_shallow { Ok(()) } else { Err(Stop::TooDeep) }
    }

    #[inline]
    pub(super) fn transfer(&mut self) -> Result<Option<Event>> {
        match self.code.ops[self.pc - 1] {
            Op::Call(_, routine, arguments) => self.call(routine, arguments)?,
            Op::CallValue(_, function, arguments) => {
                if self.call_closure(self.register(function), arguments)? {
                    return Ok(None);
                }
                let arguments: SmallVec<[PyValue; 8]> =
                    arguments.iter().map(|reg| self.register(reg)).collect();
                return self.call_value(self.register(function), &arguments);
            }
            Op::CallSpread(_, function, arguments) => {
                let arguments = self.register(arguments);
                let arguments = sequence(&mut self.heap, arguments)?;
                let arguments = SmallVec::<[PyValue; 16]>::from_slice(self.heap.items(arguments));
                self.heap.charge(arguments.len());
                return self.call_value(self.register(function), &arguments);
            }
            Op::Return(result) => return Ok(self.give_back(self.register(result))),
            Op::Suspend => {
                let address = self.heap.begin();
                self.heap.push(PyValue::count(self.pc));
                self.registers[self.base..self.top].iter().for_each(|&value| self.heap.push(value));
                let generator = self.heap.finish(address, ValueKind::GENERATOR);
                return Ok(self.give_back(generator));
            }
            Op::Next(_, cursor, _) => self.resume(self.register(cursor))?,
            Op::Yield(item) => self.suspend(Some(self.register(item))),
            Op::Exhaust => self.suspend(None),
            Op::Recall(arguments) => return self.recall(arguments),
            Op::Remember(result, number) => self.remember(result, number)?,
            _ => unreachable!("`execute` runs every other instruction"),
        }
        Ok(None)
    }

    #[inline(always)]
    fn call(&mut self, routine: RoutineId, arguments: Regs) -> Result<()> {
        self.check_depth()?;
        let caller = self.base;
        self.enter(routine);
        for (index, reg) in arguments.iter().enumerate() {
            self.registers[self.base + index] = self.registers[caller + usize::from(reg)];
        }
        Ok(())
    }

    /// The fast path of `CallValue`, for a function in Python whose parameters `arguments` fill.
    /// Returns whether it applies.
    #[inline(always)]
    fn call_closure(&mut self, function: PyValue, arguments: Regs) -> Result<bool> {
        if self.heap.kind(function) != ValueKind::FUNCTION {
            return Ok(false);
        }
        let (items, count) = (self.heap.span(function), usize::from(arguments.count));
        let (id, cells) = (self.heap.word(items.start).as_index(), items.start + 1..items.end);
        let routine = &self.code.routines[id];
        if routine.positional != count || routine.defaults.len() != count {
            return Ok(false);
        }
        let profile = &mut self.profiles[self.pc - 1];
        (profile.callee, profile.cells) = (Some(id as RoutineId), cells.len() as u8);
        self.call(id as RoutineId, arguments)?;
        for (place, cell) in (self.base + count..).zip(cells) {
            self.registers[place] = self.heap.word(cell);
        }
        Ok(true)
    }

    #[inline]
    fn give_back(&mut self, result: PyValue) -> Option<Event> {
        if self.frames.len() == self.activation.frames as usize {
            return Some(Event::Returned(result));
        }
        self.leave();
        self.write_result(result);
        None
    }

    fn call_value(&mut self, function: PyValue, arguments: &[PyValue]) -> Result<Option<Event>> {
        self.check_depth()?;
        match (self.heap.kind(function), arguments) {
            (ValueKind::NATIVE, _) => {
                let native = &LIBRARY[self.heap.items(function)[0].as_index()];
                require(native.takes(arguments.len()))?;
                let result = (native.run)(&mut self.heap, arguments)?;
                self.write_result(result);
            }
            (ValueKind::FUNCTION, _) => self.call_function(function, arguments)?,
            (_, &[position]) if function == PyValue::SOLVE => {
                return Ok(Some(Event::Solve(position)));
            }
            _ => return Err(Stop::Uncovered),
        }
        Ok(None)
    }

    fn call_function(&mut self, function: PyValue, arguments: &[PyValue]) -> Result<()> {
        let id = self.heap.items(function)[0].as_index();
        let routine = &self.code.routines[id];
        let (given, rest) = arguments.split_at(arguments.len().min(routine.positional));
        let mut values = SmallVec::<[PyValue; 8]>::from_slice(given);
        values.extend_from_slice(&routine.defaults[given.len()..]);
        if routine.has_rest {
            values[routine.positional] = self.heap.object(ValueKind::TUPLE, rest);
        }
        require((routine.has_rest || rest.is_empty()) && !values.contains(&PyValue::UNSET))?;
        values.extend_from_slice(&self.heap.items(function)[1..]);
        self.enter(id as RoutineId)[..values.len()].copy_from_slice(&values);
        Ok(())
    }

    fn resume(&mut self, generator: PyValue) -> Result<()> {
        self.check_depth()?;
        self.heap.unlock(generator)?;
        let pc = self.heap.items(generator)[0];
        if pc != EXHAUSTED {
            require(pc != RUNNING)?;
            let routine = self.code.places[pc.as_index()].0;
            self.profiles[self.pc - 1].callee = Some(routine);
            self.enter(routine);
            let saved = self.heap.items_mut(generator);
            self.registers[self.base..self.top].copy_from_slice(&saved[1..]);
            (self.pc, saved[0]) = (pc.as_index(), RUNNING);
        }
        Ok(())
    }

    /// Goes back from a generator to the loop that resumed it, with an item or with none.
    fn suspend(&mut self, item: Option<PyValue>) {
        let (pc, registers) = (self.pc, self.base..self.top);
        self.leave();
        let Op::Next(to, cursor, body) = self.code.ops[self.pc - 1] else {
            unreachable!("only `Next` resumes a generator")
        };
        let generator = self.register(cursor);
        let saved = self.heap.items_mut(generator);
        saved[0] = EXHAUSTED;
        if let Some(item) = item {
            saved[0] = PyValue::count(pc);
            saved[1..].copy_from_slice(&self.registers[registers]);
            (self.registers[self.base + usize::from(to)], self.pc) = (item, body.into());
        }
    }

    fn recall(&mut self, reg: Reg) -> Result<Option<Event>> {
        let arguments = self.register(reg);
        require_hashable(&self.heap, arguments)?;
        let number = (self.keys.exact_code(&mut self.heap, arguments)? >> 2) as usize;
        self.registers[self.base + usize::from(reg)] = PyValue::count(number);
        match self.cache.get(number) {
            Some(&TAKEN_BY_BOOLS) => Err(Stop::SharedChange),
            Some(&known @ 1..) => self.shared(known - 1).map(|result| self.give_back(result)),
            _ => Ok(None),
        }
    }

    /// CPython's cache holds `True` and `1` to be one key, and gives whichever result came first.
    /// Search here may meet them in another order, so it stops if it meets both.
    fn take_equal_key(&mut self, arguments: PyValue) -> Result<()> {
        let plainest = plainest_equal(&mut self.heap, arguments, 0)?;
        if plainest == arguments {
            return Ok(());
        }
        let number = (self.keys.exact_code(&mut self.heap, plainest)? >> 2) as usize;
        match std::mem::replace(self.cache_entry(number), TAKEN_BY_BOOLS) {
            0 => Ok(()),
            _ => Err(Stop::SharedChange),
        }
    }

    fn cache_entry(&mut self, number: usize) -> &mut u64 {
        if self.cache.len() <= number {
            self.cache.resize(number + 1, 0);
        }
        &mut self.cache[number]
    }

    fn remember(&mut self, reg: Reg, number: Reg) -> Result<()> {
        let (result, number) = (self.register(reg), self.register(number).as_index());
        let arguments = self.keys.decode(&mut self.heap, (number as u64) << 2 | 3)?;
        self.take_equal_key(arguments)?;
        let code = self.keys.exact_code(&mut self.heap, result)?;
        if std::mem::replace(self.cache_entry(number), code + 1) == TAKEN_BY_BOOLS {
            return Err(Stop::SharedChange);
        }
        self.registers[self.base + usize::from(reg)] = self.shared(code)?;
        Ok(())
    }

    /// Decodes a cached result as an object that may not be changed. In CPython all callers share
    /// one object, so later calls would see a change.
    fn shared(&mut self, code: u64) -> Result<PyValue> {
        let clock = std::mem::take(&mut self.heap.clock);
        let result = self.keys.decode(&mut self.heap, code);
        self.heap.clock = clock;
        result
    }
}
