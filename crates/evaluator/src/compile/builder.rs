//! One routine under construction: its instructions, labels, registers and variables.

use std::collections::HashMap;

use super::unit::{RoutinePlan, ScopedSlot, Unit};
use crate::code::{Address, NO_REG, Op, Reg, Regs, Routine, RoutineId};
use crate::runtime::library;
use crate::runtime::value::PyValue;
use crate::stop::Stop;
use boyi_syntax::tree::{Function, Slot, Unsupported};

pub(super) type Label = Address;

/// Where a variable is kept.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    pub(super) reg: Reg,
    /// Whether closures share the variable. The register then holds a *cell*: a heap object that
    /// contains the value.
    pub(super) is_cell: bool,
    pub(super) may_be_unset: bool,
    /// Whether `:=` binds it, so that it can change in the middle of an expression.
    pub(super) is_volatile: bool,
}

/// A loop statement that is being compiled.
#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    pub(super) next: Label,
    pub(super) exit: Label,
    /// A loop over a set forbids changes to older objects, by raising `Heap::fence`. If this loop
    /// may walk a set, the register here saves the old fence, to be restored after the loop.
    pub(super) fence: Option<Reg>,
}

/// The state of the compiler while it compiles `moves` to hand its moves to the search.
#[derive(Clone, Copy, Default)]
pub(super) struct Emission {
    pub(super) streams: bool,
    /// The list of moves that is never built: each element added to it goes straight to the solver.
    pub(super) list: Option<Slot>,
    /// Whether the rules might change a list or a set after it has been handed over in a move. If
    /// so, moves that are handed over early are checked with `Op::Settled`.
    pub(super) is_guarded: bool,
    /// A register that records whether a move has been made yet, if the code needs to know.
    pub(super) flag: Option<Reg>,
}

pub(super) struct Builder<'u, 'a> {
    pub(super) unit: &'u mut Unit<'a>,
    pub(super) job: RoutinePlan<'a>,
    pub(super) function: &'a Function,
    pub(super) signature: Routine,
    pub(super) places: HashMap<ScopedSlot, Storage>,
    /// The variables that closures capture, among the closures compiled so far.
    pub(super) cells: Vec<ScopedSlot>,
    pub(super) loops: Vec<OpenLoop>,
    /// The index of the top-level statement of the function's body that is being compiled.
    pub(super) outermost: usize,
    pub(super) emission: Option<Emission>,
    /// In a `functools.cache` function, the register with the cache index of the call's arguments.
    pub(super) cache_key: Option<Reg>,
    /// The registers that hold `p[0]`, `p[1]` and so on, where `p` is the position of `moves`.
    pub(super) position_items: Vec<Reg>,
    /// How many times the present code is compiled, since loops around it are unrolled.
    pub(super) copies: usize,
    pub(super) line: u32,
    ops: Vec<(Op, u32)>,
    labels: Vec<usize>,
    next_reg: usize,
}

impl<'u, 'a> Builder<'u, 'a> {
    pub(super) fn new(
        unit: &'u mut Unit<'a>,
        job: &RoutinePlan<'a>,
        cells: Vec<ScopedSlot>,
    ) -> Self {
        let function = &unit.program.functions[job.function];
        Self {
            unit,
            job: job.clone(),
            function,
            signature: Routine { function: job.function, ..Routine::default() },
            places: HashMap::new(),
            cells,
            loops: Vec::new(),
            outermost: 0,
            emission: None,
            cache_key: None,
            position_items: Vec::new(),
            copies: 1,
            line: function.line,
            ops: Vec::new(),
            labels: Vec::new(),
            next_reg: 0,
        }
    }

    /// Adds the routine to the program's code. `None` if that takes more registers, routines or
    /// instructions than an operand can number.
    pub(super) fn finish(self) -> Option<()> {
        let code = &mut self.unit.code;
        let (id, start) = (RoutineId::try_from(code.routines.len()).ok()?, code.ops.len());
        Address::try_from(start + self.ops.len() + self.labels.len()).ok()?;
        for (mut op, line) in self.ops {
            if let Some(address) = op.address_mut() {
                *address = (start + self.labels[usize::from(*address)]) as Address;
            }
            code.ops.push(op);
            code.places.push((id, line));
        }
        let fits = self.signature.registers < usize::from(NO_REG);
        code.routines.push(Routine { start: start as Address, ..self.signature });
        fits.then_some(())
    }

    pub(super) fn op(&mut self, op: Op) {
        self.ops.push((op, self.line));
    }

    /// The instructions from `label` to here.
    pub(super) fn ops_from(&self, label: Label) -> impl Iterator<Item = Op> {
        self.ops[self.labels[usize::from(label)]..].iter().map(|&(op, _)| op)
    }

    /// Whether `label` has been marked after the last instruction.
    pub(super) fn is_here(&self, label: Label) -> bool {
        self.labels[usize::from(label)] == self.ops.len()
    }

    /// Inserts a `Skim` at `label`, where the body of a loop over `item` begins, unless no round
    /// could ever be skipped. `next` is the label of the loop's step.
    pub(super) fn skim_if_useful(&mut self, label: Label, next: Label, item: Reg) {
        let index = self.labels[usize::from(label)];
        // Rounds are skipped only where their moves are polynomials in the item.
        let is_opaque = self.ops_from(label).take_while(|op| op.address().is_none()).any(|op| {
            use Op::{FloorDiv, Index, LShift, Mod, RShift};
            matches!(op, LShift(.., x) | RShift(.., x) | FloorDiv(.., x) | Mod(.., x) | Index(.., x) if x == item)
        });
        if !is_opaque && self.ops_from(label).any(Op::is_move) {
            self.ops.insert(index, (Op::Skim(next), self.line));
            // The labels that were made later, and are marked, lie inside the code that has moved.
            let later = self.labels[usize::from(label) + 1..].iter_mut();
            later.filter(|place| **place >= index).for_each(|place| *place += 1);
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        (self.labels.len() - 1) as Label
    }

    pub(super) fn mark(&mut self, label: Label) {
        self.labels[usize::from(label)] = self.ops.len();
    }

    /// The first of `count` registers in a row, which are free again when the enclosing `scoped`
    /// ends.
    pub(super) fn temporaries(&mut self, count: usize) -> Reg {
        let first = self.next_reg;
        self.next_reg += count;
        self.signature.registers = self.signature.registers.max(self.next_reg);
        if self.next_reg < usize::from(NO_REG) { first as Reg } else { 0 }
    }

    pub(super) fn temporary(&mut self) -> Reg {
        self.temporaries(1)
    }

    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (next_reg, line) = (self.next_reg, self.line);
        let result = work(self);
        (self.next_reg, self.line) = (next_reg, line);
        result
    }

    pub(super) fn copy(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.op(Op::Copy(to, from));
        }
    }

    pub(super) fn load(&mut self, to: Reg, value: PyValue) {
        match i32::try_from(value.0) {
            Ok(word) => self.op(Op::LoadK(to, word)),
            Err(_) => {
                self.op(Op::Load(to, self.unit.code.constants.len() as u32));
                self.unit.code.constants.push(value);
            }
        }
    }

    pub(super) fn loaded(&mut self, value: PyValue) -> Reg {
        let reg = self.temporary();
        self.load(reg, value);
        reg
    }

    /// `regs` as one operand. More than four are copied into consecutive registers, unless they are
    /// so already.
    pub(super) fn regs(&mut self, regs: &[Reg]) -> Regs {
        if regs.len() <= Regs::FEW {
            return Regs::of(regs);
        }
        if regs.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            return Regs::run(regs[0], regs.len());
        }
        let first = self.temporaries(regs.len());
        for (offset, &reg) in regs.iter().enumerate() {
            self.copy(first.wrapping_add(offset as Reg), reg);
        }
        Regs::run(first, regs.len())
    }

    pub(super) fn native(&mut self, to: Reg, name: &str, arguments: &[Reg]) {
        match library::find(name) {
            Some(index) if library::LIBRARY[usize::from(index)].takes(arguments.len()) => {
                let arguments = self.regs(arguments);
                self.op(Op::Native(to, index, arguments));
            }
            Some(_) => self.unsupported(&format!("`{name}` with these arguments")),
            None => self.unsupported(&format!("`{name}`")),
        }
    }

    /// Hands the case to CPython if the code gets here.
    pub(super) fn unsupported(&mut self, construct: &str) {
        let constructs = &mut self.unit.code.constructs;
        let index = constructs.len().min(u16::MAX.into()) as u16;
        constructs.push(Unsupported { construct: construct.to_owned(), line: self.line });
        self.op(Op::Stop(Stop::Construct(index)));
    }

    pub(super) fn local(&self, slot: Slot) -> Storage {
        self.places[&(self.job.level, slot)]
    }

    pub(super) fn outer(&self, levels: usize, slot: Slot) -> Storage {
        self.places[&(self.job.level - levels, slot)]
    }

    /// A register with the value of a variable. Where that is safe, no copy is made.
    pub(super) fn read(&mut self, place: Storage) -> Reg {
        if place.is_cell {
            let reg = self.temporary();
            self.op(Op::GetCell(reg, place.reg));
            return reg;
        }
        if place.may_be_unset {
            self.op(Op::Check(place.reg));
        }
        let reg = if place.is_volatile { self.temporary() } else { place.reg };
        self.copy(reg, place.reg);
        reg
    }

    pub(super) fn write(&mut self, place: Storage, from: Reg) {
        if place.is_cell {
            self.op(Op::SetCell(place.reg, from))
        } else {
            self.copy(place.reg, from)
        }
    }
}
