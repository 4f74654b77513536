//! From the instructions of a routine to Cranelift's, and so to machine code.
//!
//! This file has the flow of control. Its modules have the fast paths of single instructions, each
//! of which must do and count exactly what the interpreter does. Where a fast path does not apply,
//! the instruction takes its *long path*, through the interpreter.

mod assembler;
mod builtins;
mod calls;
mod compiler;
mod loops;
mod moves;
mod numbers;
mod objects;

use std::collections::BTreeMap;
use std::mem::offset_of;

use boyi_search::Coded;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value};
use cranelift_frontend::Variable;

use self::assembler::{Assembler, Operand};
use self::calls::Caller;
pub(super) use self::compiler::CodeModule;
use self::loops::Bookmark;
use super::callbacks::performer;
use super::{Departure, Port, Status};
use crate::code::{Address, Code, Op, Reg, RoutineId};
use crate::machine::{Machine, OpProfile, WINDOW, WORK_PER_POLL};
use crate::runtime::value::PyValue;

/// A call whose instructions are being translated: the routine itself, or a call inlined in it.
#[derive(Default)]
struct OpenCall {
    /// Where its registers begin and end, counted from the first register of the outermost routine.
    registers: std::ops::Range<usize>,
    /// The chain of inlined calls that leads here, as an index into `Translator::inlined`.
    inlined: usize,
    labels: BTreeMap<usize, Label>,
    /// How to return to the caller, if this call is inlined.
    caller: Option<Caller>,
}

/// An address that is jumped to.
struct Label {
    block: Block,
    /// What is known of each register on every jump to this label so far.
    held: Box<[Held; WINDOW]>,
    /// `Assembler::uncounted` on every jump to this label. The first jump chooses it, and so needs
    /// no addition.
    uncounted: i64,
}

/// An exit from the machine code. Exits are emitted last, to keep them out of the hot loops.
struct WayOut {
    block: Block,
    departure: Departure,
    /// A status that is only known when the code runs.
    status: Option<Value>,
    uncounted: i64,
}

/// What a register is known to hold.
#[derive(Clone, Copy, Default)]
struct Held {
    value: Option<Value>,
    is_int: bool,
    /// Whether it is a tuple, a list or a string.
    is_sequence: bool,
}

struct Translator<'a> {
    asm: Assembler<'a>,
    code: &'a Code,
    profiles: &'a [OpProfile],
    coded: Option<Coded>,
    inlined: &'a mut Vec<Vec<(Address, RoutineId)>>,
    inlining_left: usize,
    /// Whether a move of this routine may score points or give another turn.
    has_perks: bool,
    call: OpenCall,
    pc: usize,
    held: [Held; WINDOW],
    /// The registers that are also kept in Cranelift's variables, and so can stay in the
    /// processor's registers from one round of a loop to the next.
    variables: BTreeMap<usize, Variable>,
    /// A bookmark for each register whose object an innermost loop reads or fills.
    bookmarks: BTreeMap<usize, Bookmark>,
    /// The block that the present instruction jumps to if its fast path does not apply, and
    /// `Assembler::uncounted` there. Every such jump comes before the fast path changes anything.
    long_path: Option<(Block, i64)>,
    ways: Vec<WayOut>,
}

/// The addresses in a routine at which the machine may have to go on after it has stopped.
fn entries(code: &Code, routine: RoutineId) -> Vec<usize> {
    let span = code.span(routine);
    let mut entries = vec![span.start];
    for pc in span.clone() {
        match code.ops[pc] {
            Op::Loop(to) | Op::CountUp(.., to) | Op::CountBy(.., to) => entries.push(to.into()),
            Op::Next(.., to) => entries.extend([to.into(), pc + 1]),
            // The sink may ask for a move to a sum to be repeated.
            Op::Emit(_) | Op::EmitSum(_) => entries.extend([pc, pc + 1]),
            Op::EmitTuple(_) | Op::Skim(_) => entries.push(pc + 1),
            op if op.is_transfer() && !matches!(op, Op::Return(_) | Op::Exhaust) => {
                entries.push(pc + 1);
            }
            _ => {}
        }
    }
    entries.retain(|pc| span.contains(pc));
    entries.sort_unstable();
    entries.dedup();
    entries
}

impl<'a> Translator<'a> {
    /// Writes the function of `routine`, and gives the addresses at which it can begin.
    fn function(mut self, routine: RoutineId) -> (Assembler<'a>, Vec<usize>) {
        let entries = entries(self.code, routine);
        self.call.registers = 0..self.code.routines[usize::from(routine)].registers;
        self.declare_loop_variables(routine);
        let blocks: Vec<_> = entries.iter().map(|_| self.asm.block()).collect();
        // Most entries are at the start, and a branch is predicted better than a jump table.
        let is_start = self.asm.builder.ins().icmp_imm_u(IntCC::Equal, self.asm.entry_number, 0);
        self.asm.leave_if(is_start, blocks[0]);
        let pool = &mut self.asm.builder.func.dfg;
        let calls: Vec<_> = blocks.iter().map(|&block| pool.block_call(block, &[])).collect();
        let default = pool.block_call(blocks[0], &[]);
        let table = self.asm.builder.create_jump_table(JumpTableData::new(default, &calls));
        self.asm.builder.ins().br_table(self.asm.entry_number, table);
        for (&block, &pc) in blocks.iter().zip(&entries) {
            self.asm.begin(block, 0);
            self.load_variables();
            self.jump(pc);
        }
        self.routine(routine);

        let end = self.asm.block_with_value();
        for WayOut { block, departure, status, uncounted } in std::mem::take(&mut self.ways) {
            self.asm.begin(block, uncounted);
            if !matches!(
                departure.status(),
                Status::Unsolved | Status::Enough | Status::ReturnsNone
            ) {
                self.asm.builder.set_cold_block(block);
            }
            let word = self.asm.or(departure.0 as i64, status.map_or(0.into(), Operand::from));
            self.asm.count_all();
            self.asm.jump_with(end, word);
        }
        let word = self.asm.begin_with_value(end);
        let work = self.asm.work();
        self.asm.set_field(offset_of!(Machine, executed), work);
        self.asm.builder.ins().return_(&[word]);
        (self.asm, entries)
    }

    fn routine(&mut self, routine: RoutineId) {
        // Label the starts of loops and the other entry points first, assuming nothing about the
        // registers there: they are reached by jumps that the translator has not seen yet.
        self.forget();
        for pc in entries(self.code, routine) {
            self.merge_into_label(pc, 0);
        }
        for pc in self.code.span(routine) {
            if self.call.labels.contains_key(&pc) {
                self.join(pc);
            }
            if self.asm.is_open {
                self.pc = pc;
                self.instruction(self.code.ops[pc]);
            }
            // A call of a generator's routine only makes the generator.
            if matches!((self.code.ops[pc], self.call.caller), (Op::Suspend, Some(Caller::Call(_))))
            {
                break;
            }
        }
    }

    /// The block at `pc`. The work counter is made ready for a jump to it from here.
    fn label(&mut self, pc: usize) -> Block {
        let (block, uncounted) = self.merge_into_label(pc, self.asm.uncounted);
        self.asm.count_down_to(uncounted);
        block
    }

    /// Leaves the label at `pc` knowing no more of the registers than is known here. Gives its block
    /// and its `uncounted`, which is the given one if the label is new.
    fn merge_into_label(&mut self, pc: usize, uncounted: i64) -> (Block, i64) {
        let label = self.call.labels.entry(pc).or_insert_with(|| Label {
            block: self.asm.block(),
            held: Box::new(self.held),
            uncounted,
        });
        for (agreed, own) in label.held.iter_mut().zip(self.held) {
            agreed.value = agreed.value.filter(|_| agreed.value == own.value);
            agreed.is_int &= own.is_int;
            agreed.is_sequence &= own.is_sequence;
        }
        (label.block, label.uncounted)
    }

    /// Continues emitting code in the block of the label at `pc`. Earlier code falls through to it.
    fn join(&mut self, pc: usize) {
        if self.asm.is_open {
            self.jump(pc);
        }
        let Label { block, held, uncounted } = &self.call.labels[&pc];
        self.asm.begin(*block, *uncounted);
        self.held = **held;
    }

    fn jump(&mut self, pc: usize) {
        let label = self.label(pc);
        self.asm.jump(label);
    }

    /// Reads into `variables` the registers that other code may have written.
    fn load_variables(&mut self) {
        for (&place, &variable) in &self.variables {
            let value = self.asm.register(place);
            self.asm.builder.def_var(variable, value);
        }
        self.drop_bookmarks();
    }

    fn forget(&mut self) {
        self.held = [Held::default(); WINDOW];
    }

    fn instruction(&mut self, op: Op) {
        self.asm.uncounted += 1;
        match op {
            Op::Jump(to) => return self.jump(to.into()),
            Op::Loop(to) => return self.jump_back(to),
            _ if self.on_calls(op) => return,
            Op::Return(result) => {
                let result = self.get(result);
                let is_none = self.asm.compare(IntCC::Equal, result, PyValue::NONE.0);
                self.when(is_none, |this| this.leave(Status::ReturnsNone));
                return self.leave(Status::Transfer);
            }
            _ if op.is_transfer() => return self.leave(Status::Transfer),
            _ => {}
        }
        let has_short_path = self.on_numbers(op) || self.on_objects(op) || self.on_moves(op);
        match self.long_path.take() {
            _ if !has_short_path => self.run_in_rust(op),
            None => {}
            Some((block, uncounted)) if self.may_expect(op) => {
                let departure = self.departure(Status::Surprised, self.pc);
                self.ways.push(WayOut { block, departure, status: None, uncounted: uncounted - 1 });
            }
            Some((block, uncounted)) => {
                let (after, later) = (self.asm.block(), self.asm.uncounted);
                self.asm.jump(after);
                self.asm.begin(block, uncounted);
                self.asm.builder.set_cold_block(block);
                self.run_in_rust(op);
                self.asm.count_down_to(later);
                self.asm.jump(after);
                self.asm.begin(after, later);
                self.forget();
            }
        }
    }

    /// Whether machine code may return to the interpreter when the fast path of `op` fails. It may
    /// not if such failures are common, or if `perform` does not record them in the profile.
    fn may_expect(&self, op: Op) -> bool {
        use Op::*;
        let has_usual_long_path = op.is_move()
            || matches!(op, Build(..) | Append(..) | Store(..) | Begin(..) | Next(..) | JumpIf(..))
            || matches!(op, Native(..) | Settled(..) | Commutes(..));
        let is_with_letter =
            matches!(op, BranchK(_, _, word, _) if PyValue(word.into()).is_letter());
        !has_usual_long_path && !self.profiles[self.pc].is_mixed && !is_with_letter
    }

    /// Emits a call of the interpreter's Rust code for the present instruction.
    fn run_in_rust(&mut self, op: Op) {
        let (machine, window) = (self.asm.machine(), self.asm.window());
        let window = self.asm.add(window, 8 * self.call.registers.start as i64);
        let address = self.asm.address_of(&self.code.ops[self.pc]);
        let status = if op.is_move() || matches!(op, Op::EmitGain(_) | Op::EmitAgain) {
            let function = self.asm.load_from_port(offset_of!(Port, emit_one));
            let outlet = self.asm.load_from_port(assembler::OUTLET);
            self.asm.call(function, &[machine, window, address, outlet])
        } else {
            let function = self.asm.address_of(performer(op));
            self.asm.call(function, &[machine, window, address])
        };
        self.forget();
        self.asm.count_heap_work();
        self.load_variables();
        if let Some(to) = op.address() {
            let jumps = self.asm.compare(IntCC::Equal, status, Status::Jump as i64);
            match op {
                Op::Next(..) => self.when(jumps, |this| this.jump_back(to)),
                _ => self.branch(jumps, to),
            }
        }
        self.leave_with(status);
        if matches!(op, Op::Stop(_)) {
            self.leave(Status::Failed);
        }
    }

    /// Emits a return to the machine, which resumes after the present instruction.
    fn leave(&mut self, status: Status) {
        let way = self.way(status, self.pc + 1);
        self.asm.jump(way);
    }

    /// Like `leave`, for a `status` known only at run time. The code goes on if that is `Next`.
    fn leave_with(&mut self, status: Value) {
        let way = self.way(Status::Next, self.pc + 1);
        self.ways.last_mut().expect("it has just been added").status = Some(status);
        self.asm.leave_if(status, way);
    }

    fn departure(&self, status: Status, pc: usize) -> Departure {
        Departure::new(status, self.call.inlined, pc)
    }

    /// A block that returns to the machine, which then stands at `pc`.
    fn way(&mut self, status: Status, pc: usize) -> Block {
        let (block, departure) = (self.asm.block(), self.departure(status, pc));
        self.ways.push(WayOut { block, departure, status: None, uncounted: self.asm.uncounted });
        block
    }

    fn long_path(&mut self) -> Block {
        let (block, uncounted) =
            *self.long_path.get_or_insert_with(|| (self.asm.block(), self.asm.uncounted));
        debug_assert_eq!(uncounted, self.asm.uncounted);
        block
    }

    /// Emits a jump out of the instruction's fast path to the interpreter, if `condition` is not 0.
    fn give_up_if(&mut self, condition: Value) {
        let block = self.long_path();
        self.asm.leave_if(condition, block);
    }

    fn require(&mut self, holds: IntCC, a: Value, b: impl Into<Operand>) {
        let fails = self.asm.compare(holds.complement(), a, b);
        self.give_up_if(fails);
    }

    fn branch(&mut self, condition: Value, to: Address) {
        let label = self.label(to.into());
        self.asm.leave_if(condition, label);
    }

    /// Writes `body`, which must end with a jump, to run if `condition` is not 0.
    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.asm.block(), self.asm.block());
        let (before, uncounted) = (self.held, self.asm.uncounted);
        self.asm.builder.ins().brif(condition, inside, &[], after, &[]);
        self.asm.begin(inside, uncounted);
        body(self);
        self.asm.begin(after, uncounted);
        self.held = before;
    }

    fn jump_back(&mut self, to: Address) {
        self.poll(to.into());
        self.jump(to.into());
    }

    /// Emits a return to the machine at `pc`, taken if it is time to check the budget.
    fn poll(&mut self, pc: usize) {
        self.asm.count_all();
        let work = self.asm.work();
        let is_due =
            self.asm.compare(IntCC::UnsignedGreaterThanOrEqual, work, WORK_PER_POLL as i64);
        let way = self.way(Status::Poll, pc);
        self.asm.leave_if(is_due, way);
    }

    fn place(&self, reg: Reg) -> usize {
        self.call.registers.start + usize::from(reg)
    }

    fn is_int(&self, reg: Reg) -> bool {
        self.held[self.place(reg)].is_int
    }

    fn get(&mut self, reg: Reg) -> Value {
        let place = self.place(reg);
        *self.held[place].value.get_or_insert_with(|| match self.variables.get(&place) {
            Some(&variable) => self.asm.builder.use_var(variable),
            None => self.asm.register(place),
        })
    }

    /// The raw value in `reg`, with a check that leaves the fast path unless it is a small integer.
    fn int(&mut self, reg: Reg) -> Value {
        let (word, place) = (self.get(reg), self.place(reg));
        if !std::mem::replace(&mut self.held[place].is_int, true) {
            let tag = self.asm.and(word, 1);
            self.give_up_if(tag);
        }
        word
    }

    fn write(&mut self, reg: Reg, value: Value, is_int: bool) {
        let (place, window) = (self.place(reg), self.asm.window());
        self.asm.store(window, 8 * place, value);
        self.set_bookmark(reg, [0, 0]);
        if let Some(&variable) = self.variables.get(&place) {
            self.asm.builder.def_var(variable, value);
        }
        self.held[place] = Held { value: Some(value), is_int, is_sequence: false };
    }

    fn set(&mut self, reg: Reg, value: Value) {
        self.write(reg, value, false);
    }

    fn set_int(&mut self, reg: Reg, word: Value) {
        self.write(reg, word, true);
    }

    fn set_constant(&mut self, reg: Reg, constant: PyValue) {
        let value = self.asm.value(constant.0);
        self.write(reg, value, constant.is_int());
    }
}
