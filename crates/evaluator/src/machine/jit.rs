//! Machine code for the routines that the interpreter has spent long in.
//!
//! The code keeps every register where the interpreter keeps it, and counts the same work, so
//! either can go on where the other has stopped. It has its own paths only for small integers,
//! plain sequences and moves to solved positions. For anything else it calls `perform` or
//! `Outlet::emit`, which the interpreter runs too. Short helpers are inlined. For any other call
//! the code returns to the machine, so it needs one native stack frame however deep rules recurse.
//!
//! An instruction that has only met small integers is compiled to expect them, which spares the
//! following instructions their checks. If it meets something else, the interpreter takes over, and
//! the routine is compiled again after it has been interpreted for a while.
#![allow(unsafe_code, reason = "this is the hot loop of every search of a rules file")]

mod callbacks;
#[cfg(feature = "machine-code")]
mod translate;

use std::ptr;

use boyi_game::Play;
use boyi_search::{BoxShape, Coded, Flow, Key, Known, Sink};

use self::callbacks::{emit_one, take_key};
use super::calls::DEEPEST;
use super::execute::Exit;
use super::{Machine, Outlet};
use crate::code::{Address, Code, RoutineId};
use crate::runtime::value::PyValue;
use crate::stop::{Result, Stop};

/// A routine is compiled once it has been interpreted for about as long as compiling takes: this
/// much work, and `WORK_PER_OP` more for each of its instructions.
const WORK_TO_COMPILE: i64 = 200_000;
const WORK_PER_OP: i64 = 8_000;
/// The least work to interpret before compiling a routine again, even under `AtOnce`.
const LEAST_PRICE: i64 = 16;
/// The deepest nesting of calls that are inlined, or "run in place".
const DEEPEST_INLINING: usize = 3;

/// When the evaluator turns a routine into machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MachineCode {
    /// Everything is interpreted.
    Never,
    /// Once interpreting it has cost about as much as compiling it would.
    #[default]
    WhenHot,
    /// Before it first runs. This is for tests.
    AtOnce,
}

/// How an instruction has ended. Machine code continues after `Next` and `Jump`, and returns any
/// other status to the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Status {
    Next,
    Jump,
    Transfer,
    Pause,
    Enough,
    Repeat,
    /// The move to `Jit::last_key` leads to an unsolved position. The solver has not been given it
    /// yet.
    Unsolved,
    /// The instruction is a `Return` of `None`.
    ReturnsNone,
    Poll,
    Skim,
    /// The reason is in `Jit::failure`.
    Failed,
    /// The instruction has not run, since its operands are not the expected ones.
    Surprised,
}

/// What machine code returns: why and where it has stopped, in one word.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Departure(u64);

/// A routine's machine code. The last argument says where to begin, as an index into
/// `Compiled::entries`.
type MachineFunction = unsafe extern "C" fn(*mut Port, u32) -> Departure;

/// How [`Machine::sprint`] has ended. The explicit tag lets the compiler jump straight from where a
/// variant is made to where it is matched.
#[repr(u8)]
pub(crate) enum Sprint {
    /// A move leads to a position that must be solved first. The solver has taken its points too.
    Unsolved,
    /// The solver has asked for a pause.
    Paused,
    /// The position has no more moves that the solver needs.
    Done,
    /// The caller must go on with `Machine::run_from`, and pass it this value.
    Unfinished(Departure),
    /// No machine code has run, and the caller must go on with `Machine::run_from`.
    NotBegun,
}

/// A place at which machine code can begin.
#[derive(Clone, Copy)]
struct EntryPlace {
    function: MachineFunction,
    number: u16,
    /// The kind of solver table that the code was compiled to read.
    coded: Option<Coded>,
}

/// The machine code of one routine.
struct Compiled {
    function: MachineFunction,
    /// The addresses of the instructions at which the machine code can be entered.
    entries: Vec<usize>,
}

/// The pointers through which machine code reaches the machine and the solver's table.
struct Port {
    machine: *mut Machine,
    /// The registers of the running call.
    window: *mut PyValue,
    /// Points to an [`Outlet`]. Machine code touches only its first field, `perks` (the points and
    /// the extra turn of the next move), so the outlet's generic type does not matter.
    outlet: *mut (),
    /// The callbacks `take_key` and `emit_one`, instantiated for the outlet's generic type.
    take_key: *const (),
    emit_one: *const (),
    /// This field and the next four give the solver's table, as in [`Known`]. `pages` is null if
    /// the table has no pages.
    flat: *const u64,
    flat_len: usize,
    shape: *const BoxShape,
    boxed: *const u64,
    pages: *const u64,
    /// What the moves that machine code has looked up in the table add up to, such as the best
    /// outcome so far. [`Coded`] gives the format.
    summary: u64,
}

/// How near a routine is to being compiled.
#[derive(Clone, Copy)]
struct Heat {
    /// The work that the interpreter must still do in the routine before it is compiled.
    work_left: i64,
    /// The starting value of `work_left`. It doubles with each compilation.
    price: i64,
    /// Whether the routine has not been compiled yet, or its code has since been dropped.
    needs_code: bool,
}

pub(crate) struct Jit {
    pub(crate) policy: MachineCode,
    pub(crate) compilations: usize,
    #[cfg(feature = "machine-code")]
    compiler: Option<Box<translate::CodeModule>>,
    /// How near each routine is to being compiled.
    heats: Vec<Heat>,
    /// For each instruction, where machine code can begin at it. Empty until a routine is compiled.
    entries: Vec<Option<EntryPlace>>,
    /// Each entry is a chain of nested inlined calls, outermost first, with the address of each
    /// call and the routine that it calls. Entry 0 is empty, for code outside any inlined call.
    inlined: Vec<Vec<(Address, RoutineId)>>,
    /// For each inlined call that is running, the `Heap::fence` to restore when it returns.
    fences: [u32; DEEPEST_INLINING],
    /// The key of the last move that machine code has made.
    last_key: Key,
    failure: Stop,
}

impl Jit {
    pub(super) fn new(code: &Code) -> Self {
        let mut jit = Self {
            policy: MachineCode::default(),
            compilations: 0,
            #[cfg(feature = "machine-code")]
            compiler: None,
            heats: Vec::new(),
            entries: Vec::new(),
            inlined: vec![Vec::new()],
            fences: [0; DEEPEST_INLINING],
            last_key: 0,
            failure: Stop::Uncovered,
        };
        jit.set_policy(jit.policy, code);
        jit
    }

    pub(crate) fn set_policy(&mut self, policy: MachineCode, code: &Code) {
        let heat = |routine| {
            let price = match policy {
                MachineCode::Never => i64::MAX,
                MachineCode::WhenHot => {
                    WORK_TO_COMPILE + WORK_PER_OP * code.span(routine as RoutineId).len() as i64
                }
                MachineCode::AtOnce => 0,
            };
            Heat { work_left: price, price, needs_code: true }
        };
        (self.policy, self.heats) = (policy, (0..code.routines.len()).map(heat).collect());
        self.entries.clear();
    }
}

impl Machine {
    /// The fast path for starting or resuming `moves`: runs its machine code until the solver must
    /// take over.
    #[inline(always)]
    pub(crate) fn sprint<S: Sink<()>>(
        &mut self,
        outlet: &mut Outlet<S>,
        must_finish: bool,
    ) -> Sprint {
        if self.is_due() {
            return Sprint::NotBegun;
        }
        let Some(departure) = self.run_compiled(outlet) else { return Sprint::NotBegun };
        // These statuses never come from an inlined call: only `moves` itself hands over moves, and
        // an inlined call returns without leaving the machine code.
        let short_ways = [Status::Unsolved, Status::Pause, Status::Enough, Status::ReturnsNone];
        debug_assert!(!short_ways.contains(&departure.status()) || departure.inlined() == 0);
        if departure.is(Status::Unsolved) {
            outlet.take_unsolved(self.jit.last_key);
            self.pc = departure.pc();
            Sprint::Unsolved
        } else if departure.is(Status::ReturnsNone) || departure.is(Status::Enough) && !must_finish
        {
            Sprint::Done
        } else if departure.is(Status::Pause) {
            self.pc = departure.pc();
            Sprint::Paused
        } else {
            Sprint::Unfinished(departure)
        }
    }

    /// Like `execute`, but in machine code where there is some.
    #[inline(always)]
    pub(super) fn advance<S: Sink<()>>(&mut self, outlet: &mut Outlet<S>) -> Result<Exit> {
        // Inlined calls push no frame, so use machine code only if they cannot reach the depth
        // limit.
        let is_shallow =
            self.frames.len() + DEEPEST_INLINING < self.activation.frames as usize + DEEPEST;
        match is_shallow.then(|| self.run_compiled(outlet)).flatten() {
            Some(departure) => self.land(departure, outlet),
            None => self.interpret(outlet),
        }
    }

    /// Runs machine code from the present instruction. `None` if no machine code begins there.
    #[inline(always)]
    fn run_compiled<S: Sink<()>>(&mut self, outlet: &mut Outlet<S>) -> Option<Departure> {
        let entry = (*self.jit.entries.get(self.pc)?)?;
        let Known { flat, shape, boxed, pages, .. } = match outlet.sink.known() {
            Some(known) if Some(known.coded) != entry.coded => {
                // Keep the code: each case may try one solver briefly, and then need this one again.
                self.jit.heats[usize::from(self.code.places[self.pc].0)].needs_code = true;
                return None;
            }
            known => known.unwrap_or(Known::NOTHING),
        };
        let mut port = Port {
            window: self.registers.as_mut_ptr().wrapping_add(self.base),
            machine: self,
            take_key: take_key::<S> as *const (),
            emit_one: emit_one::<S> as *const (),
            flat: flat.as_ptr(),
            flat_len: flat.len(),
            shape,
            boxed: boxed.as_ptr(),
            pages: if pages.is_empty() { ptr::null() } else { pages.as_ptr() },
            outlet: ptr::from_mut(outlet).cast(),
            summary: 0,
        };
        // SAFETY: the code was made for this machine's instructions and for this address, and lives
        // as long as the machine. `open_window` has left room for its registers, and the arrays of
        // the table do not change while the sink takes moves.
        let departure = unsafe { (entry.function)(&mut port, entry.number.into()) };
        outlet.sink.take_summary(port.summary);
        Some(departure)
    }

    /// Updates the interpreter's state to the point at which machine code has returned.
    #[inline(always)]
    pub(super) fn land<S: Sink<()>>(
        &mut self,
        departure: Departure,
        outlet: &mut Outlet<S>,
    ) -> Result<Exit> {
        let (status, inlined, pc) = (departure.status(), departure.inlined(), departure.pc());
        if inlined != 0 || status == Status::Surprised {
            self.catch_up(status, inlined, pc);
        }
        self.pc = pc;
        match status {
            Status::Unsolved => {
                outlet.take_unsolved(self.jit.last_key);
                Ok(Exit::Paused(Flow::Pause))
            }
            Status::Pause => Ok(Exit::Paused(Flow::Pause)),
            Status::Enough => Ok(Exit::Paused(Flow::Enough)),
            Status::Repeat => Ok(Exit::Paused(Flow::Repeat)),
            Status::Transfer | Status::ReturnsNone => Ok(Exit::Transfer),
            Status::Poll => Ok(Exit::Poll),
            Status::Skim => Ok(Exit::Skim),
            Status::Failed => Err(self.jit.failure),
            Status::Surprised | Status::Next | Status::Jump => self.interpret(outlet),
        }
    }

    /// Pushes the frames of the inlined calls that were running when machine code returned. If the
    /// machine code met operands that it did not expect, this also discards that code.
    #[cold]
    fn catch_up(&mut self, status: Status, inlined: usize, pc: usize) {
        if status == Status::Surprised {
            self.profiles[pc].is_mixed = true;
            let routine = self.code.places[self.pc].0;
            self.jit.heats[usize::from(routine)].needs_code = true;
            self.jit.entries[self.code.span(routine)].fill(None);
        }
        for depth in 0..self.jit.inlined[inlined].len() {
            let (call, routine) = self.jit.inlined[inlined][depth];
            self.pc = usize::from(call) + 1;
            self.frames.push(self.frame(self.jit.fences[depth]));
            self.open_window(routine);
        }
    }

    /// Compiles the running routine if it is due, and else runs the interpreter.
    #[inline(never)]
    fn interpret<S: Sink<()>>(&mut self, outlet: &mut Outlet<S>) -> Result<Exit> {
        let (routine, before) = (self.code.places[self.pc].0, self.executed);
        let heat = &mut self.jit.heats[usize::from(routine)];
        if heat.work_left <= 0 && heat.needs_code {
            let price = heat.price.saturating_mul(2).max(LEAST_PRICE);
            *heat = Heat { work_left: price, price, needs_code: false };
            let coded = outlet.sink.known().map(|known| known.coded);
            // Machine code for a table of leads does not check that `Gain` is allowed, so such a
            // table must belong to a score game.
            assert!(outlet.play == Play::Score || !coded.is_some_and(Coded::is_lead));
            self.compile(routine, coded);
            return self.advance(outlet);
        }
        let exit = self.execute(outlet);
        self.jit.heats[usize::from(routine)].work_left -= (self.executed - before) as i64;
        exit
    }

    /// Makes machine code for `routine`. It does nothing on a host that cannot run generated code.
    #[cold]
    fn compile(&mut self, routine: RoutineId, coded: Option<Coded>) {
        let Some(Compiled { function, entries }) = self.translate(routine, coded) else { return };
        self.jit.compilations += 1;
        self.jit.entries.resize(self.code.ops.len(), None);
        for (number, pc) in (0..).zip(entries) {
            self.jit.entries[pc] = Some(EntryPlace { function, number, coded });
        }
    }

    #[cfg(not(feature = "machine-code"))]
    fn translate(&mut self, _: RoutineId, _: Option<Coded>) -> Option<Compiled> {
        None
    }
}

impl Departure {
    /// `inlined` gives the inlined calls that were running, as an index into `Jit::inlined`.
    #[cfg(feature = "machine-code")]
    fn new(status: Status, inlined: usize, pc: usize) -> Self {
        Self(status as u64 | (inlined as u64) << 16 | (pc as u64) << 32)
    }

    #[inline(always)]
    fn status(self) -> Status {
        // SAFETY: the lowest byte is a `Status`, from `new` or from a callback.
        unsafe { std::mem::transmute::<u8, Status>(self.0 as u8) }
    }

    #[inline(always)]
    fn is(self, status: Status) -> bool {
        self.0 as u8 == status as u8
    }

    #[inline(always)]
    fn inlined(self) -> usize {
        (self.0 >> 16) as u16 as usize
    }

    #[inline(always)]
    fn pc(self) -> usize {
        (self.0 >> 32) as usize
    }
}
