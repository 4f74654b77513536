//! The machine that runs compiled code. It keeps calls in vectors and not on the native stack, so a
//! search may be as deep as the memory budget allows.

mod calls;
mod execute;
mod jit;
mod moves;
mod perform;
mod steps;

use boyi_search::{Flow, Meter, Sink};

use self::execute::Exit;
use self::jit::Jit;
pub use self::jit::MachineCode;
pub(crate) use self::jit::{Departure, Sprint};
pub(crate) use self::moves::{Outlet, Parts, StencilId, add_parts, ending};
use self::moves::{Stencils, Tracer};
use crate::code::{Address, Code, Op, RoutineId};
use crate::keys::Keys;
use crate::runtime::heap::Heap;
use crate::runtime::value::PyValue;
use crate::stop::Result;

/// A step of the meter is some 15 ns, and a unit of work about one instruction.
pub(crate) const WORK_PER_STEP: u64 = 10;
/// The budget is looked at after this much work.
const WORK_PER_POLL: u64 = 8192;
/// How many words of garbage a call may hold before a collection: while it runs, and while it waits
/// for a deeper position to be solved.
const RUNNING_GARBAGE: usize = 4096;
const WAITING_GARBAGE: usize = 256;
/// Every call has a *window* of this many registers, so that any `u8` indexes it with no bounds
/// check.
const WINDOW: usize = 256;

/// Why the machine has stopped running.
pub(crate) enum Event {
    Returned(PyValue),
    /// The solver was handed a move and gave this reply, so the machine must wait.
    Paused(Flow),
    /// The code has called `solve`, and waits for `Machine::answer`.
    Solve(PyValue),
}

/// Where to go on when a call returns.
#[derive(Clone, Copy, Default)]
struct Frame {
    pc: Address,
    base: u32,
    fence: u32,
}

/// One call of a Python function from Rust, such as that of `moves` for one position. Activations
/// form a stack, since a call pauses while a deeper position is searched.
#[derive(Clone, Copy, Default)]
struct Activation {
    /// How many frames and registers lie below it, and where its objects begin.
    frames: u32,
    registers: u32,
    floor: u32,
    /// How many words survived its last garbage collection.
    live: u32,
    /// The heap's clock in the activation below.
    outer_clock: u32,
    /// Where the activation below goes on.
    caller: Frame,
}

/// What running an instruction has shown so far.
#[derive(Clone, Copy, Default)]
struct OpProfile {
    /// Whether it has met operands other than those that machine code would expect.
    is_mixed: bool,
    /// For a `Next` or a `CallValue`: the routine of the generator or the function that it last ran.
    callee: Option<RoutineId>,
    /// For a `CallValue`: how many variables that function shares with those around it.
    cells: u8,
    /// For an `Emit` or an `EmitSum`: the length of the last move, or of each of its parts, if that
    /// was a tuple of a few natural numbers.
    tuple_len: Option<u8>,
    /// For a `Skim`, which tries to skip rounds of a loop: whether it is switched off because the
    /// attempts cost more than they saved. `profit` is its net saving, in rounds of the loop.
    is_resting: bool,
    profit: i32,
}

pub(crate) struct Machine {
    pub(crate) code: Code,
    pub(crate) heap: Heap,
    pub(crate) keys: Keys,
    /// Memory held outside the machine, such as solver tables, that counts against its budget.
    pub(crate) other_bytes: usize,
    /// All the work that has been charged to a meter.
    pub(crate) work_done: u64,
    pub(crate) jit: Jit,
    /// One for each instruction.
    profiles: Box<[OpProfile]>,
    registers: Vec<PyValue>,
    tracer: Box<Tracer>,
    /// For each player, cached formulas that give the moves of integer positions without running
    /// `moves`: see `moves::rays::stencil`.
    stencils: [Stencils; 2],
    /// The addresses of the `Skim` instructions that are switched off because they skipped too few
    /// rounds of their loops. They are switched on again when `work_done` reaches `end_of_rest`.
    resting: Vec<usize>,
    end_of_rest: u64,
    /// The work that a move counts for, which grows as the tables outgrow the processor's caches.
    move_work: u64,
    frames: Vec<Frame>,
    activation: Activation,
    outer: Vec<Activation>,
    /// The results of cached functions, indexed by the serial number that `keys` gives to the tuple
    /// of arguments. An entry is the result's `Keys::exact_code` plus one, or 0 if there is none.
    cache: Vec<u64>,
    pc: usize,
    /// The running call owns `registers[base..top]`.
    base: usize,
    top: usize,
    /// Instructions run since the last poll.
    executed: u64,
    /// `work_done` when a call from Rust, such as one of `moves`, last began or ended. It is
    /// accurate only to the last `poll`.
    work_at_change: u64,
}

impl Machine {
    pub(crate) fn new(code: Code, heap: Heap) -> Self {
        Self {
            jit: Jit::new(&code),
            profiles: vec![OpProfile::default(); code.ops.len()].into(),
            code,
            activation: Activation { floor: heap.top() as u32, ..Activation::default() },
            heap,
            keys: Keys::new(),
            other_bytes: 0,
            work_done: 0,
            registers: vec![PyValue::UNSET; WINDOW],
            tracer: Box::default(),
            stencils: Default::default(),
            resting: Vec::new(),
            end_of_rest: 0,
            move_work: 4,
            frames: Vec::new(),
            outer: Vec::new(),
            cache: Vec::new(),
            pc: 0,
            base: 0,
            top: 0,
            executed: 0,
            work_at_change: 0,
        }
    }

    /// The memory held apart from the heap.
    pub(crate) fn bytes(&self) -> usize {
        self.top * size_of::<PyValue>()
            + size_of_val(&self.frames[..])
            + size_of_val(&self.outer[..])
            + size_of_val(&self.cache[..])
            + self.keys.bytes()
    }

    /// Whether one call of the user's code has run for long without search opening or closing a
    /// position, as in an endless loop.
    pub(crate) fn is_stalled(&self) -> bool {
        self.work_done - self.work_at_change > 100 * WORK_PER_POLL
    }

    /// How many calls begun by `activate` have not ended yet.
    pub(crate) fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Begins a call of `routine` from Rust, an *activation*. The call that was running waits until
    /// `deactivate`.
    #[inline(always)]
    pub(crate) fn activate(
        &mut self,
        routine: RoutineId,
        first: Option<PyValue>,
        others: &[PyValue],
    ) {
        self.outer.push(self.activation);
        self.activation = Activation {
            frames: self.frames.len() as u32,
            registers: self.top as u32,
            floor: self.heap.top() as u32,
            live: 0,
            outer_clock: self.heap.clock,
            caller: self.frame(self.heap.fence),
        };
        self.open_window(routine);
        let arguments = self.clear_registers();
        arguments[0] = first.unwrap_or(PyValue::UNSET);
        for (register, value) in arguments[usize::from(first.is_some())..].iter_mut().zip(others) {
            *register = *value;
            // Stop the compiler from turning this loop into `memcpy`, which is slower for so few
            // items.
            std::hint::black_box(());
        }
        (self.heap.clock, self.heap.fence) = (1, 1);
        self.executed += 16;
        self.work_at_change = self.work_done;
    }

    /// Ends the call that `activate` last began. Its objects are kept only if `keeps_objects`.
    #[inline(always)]
    pub(crate) fn deactivate(&mut self, keeps_objects: bool) {
        let Activation { frames, registers, floor, outer_clock, caller, .. } = self.activation;
        self.frames.truncate(frames as usize);
        self.go_back_to(caller);
        (self.top, self.heap.clock) = (registers as usize, outer_clock);
        if !keeps_objects {
            self.heap.release(floor as usize);
        }
        self.activation = self.outer.pop().expect("every activation has saved the one below it");
        self.work_at_change = self.work_done;
    }

    /// Ends activations until `depth` are left.
    pub(crate) fn unwind(&mut self, depth: usize) {
        while self.depth() > depth {
            self.deactivate(false);
        }
    }

    /// Gives back the memory of stacks that are empty now.
    pub(crate) fn shrink(&mut self) {
        if self.registers.len() > 1 << 16 {
            self.registers = vec![PyValue::UNSET; WINDOW];
            (self.frames, self.outer) = (Vec::new(), Vec::new());
        }
        self.heap.shrink();
    }

    /// Runs the call that `activate` last began, until it returns or must wait.
    pub(crate) fn run(
        &mut self,
        outlet: &mut Outlet<impl Sink<()>>,
        meter: &mut Meter,
    ) -> Result<Event> {
        self.run_from(None, outlet, meter)
    }

    /// Like `run`. If machine code has just run, `departure` says where it stopped.
    #[inline(always)]
    pub(crate) fn run_from(
        &mut self,
        mut departure: Option<Departure>,
        outlet: &mut Outlet<impl Sink<()>>,
        meter: &mut Meter,
    ) -> Result<Event> {
        loop {
            let exit = if let Some(departure) = departure.take() {
                self.land(departure, outlet)?
            } else {
                if self.is_due() {
                    self.collect(RUNNING_GARBAGE, PyValue::ZERO);
                    self.poll(outlet.sink.bytes(), meter)?;
                }
                self.advance(outlet)?
            };
            match exit {
                Exit::Paused(flow) => {
                    self.pc -= usize::from(flow == Flow::Repeat);
                    return Ok(Event::Paused(flow));
                }
                Exit::Transfer
                    if self.frames.len() == self.activation.frames as usize
                        && let Op::Return(result) = self.code.ops[self.pc - 1] =>
                {
                    return Ok(Event::Returned(self.registers[self.base + usize::from(result)]));
                }
                Exit::Skim => self.skim(outlet.sink),
                Exit::Poll => {}
                Exit::Transfer => {
                    if let Some(event) = self.transfer()? {
                        return Ok(event);
                    }
                }
            }
        }
    }

    /// Whether it is time to `poll`.
    #[inline]
    fn is_due(&self) -> bool {
        self.executed + self.heap.work() >= WORK_PER_POLL
    }

    /// Charges the work done so far, and tells the heap what is left of the memory.
    #[cold]
    pub(crate) fn poll(&mut self, sink_bytes: usize, meter: &mut Meter) -> Result<()> {
        let work = std::mem::take(&mut self.executed) + self.heap.take_work();
        self.executed = work % WORK_PER_STEP;
        self.work_done += work - self.executed;
        if self.work_done >= self.end_of_rest {
            self.wake_skims();
        }
        let beside = self.other_bytes + sink_bytes + self.bytes();
        self.heap.limit(meter.bytes_left().saturating_sub(beside));
        self.move_work = match sink_bytes >> 20 {
            0 => 4,
            1..16 => 12,
            _ => 30,
        };
        let newest = if self.outer.is_empty() {
            0
        } else {
            self.heap.top() - self.activation.floor as usize
        };
        Ok(meter.spend(work / WORK_PER_STEP, || beside + self.heap.bytes(newest))?)
    }

    /// Collects the garbage of a call of `moves`, if it has much, before it waits for the position
    /// `kept` to be searched. Returns `kept`, which may have moved.
    #[inline(always)]
    pub(crate) fn tidy(&mut self, kept: PyValue) -> PyValue {
        self.collect(WAITING_GARBAGE, kept)
    }

    #[inline(always)]
    fn collect(&mut self, allowance: usize, kept: PyValue) -> PyValue {
        let Activation { registers, floor, live, .. } = self.activation;
        let used = self.heap.top() - floor as usize;
        let is_worthwhile = used > allowance
            && used > 2 * live as usize + self.top - registers as usize + allowance;
        if is_worthwhile { self.collect_now(kept) } else { kept }
    }

    #[inline(never)]
    fn collect_now(&mut self, kept: PyValue) -> PyValue {
        let Activation { registers, floor, .. } = self.activation;
        self.registers[self.top] = kept;
        self.heap.collect(floor as usize, &mut self.registers[registers as usize..=self.top]);
        self.activation.live = self.heap.top() as u32 - floor;
        self.registers[self.top]
    }

    /// Gives the result of the call of `solve` that the code waits for.
    pub(crate) fn answer(&mut self, result: PyValue) {
        self.write_result(result);
    }

    #[inline]
    fn write_result(&mut self, result: PyValue) {
        if let Op::Call(to, ..) | Op::CallValue(to, ..) | Op::CallSpread(to, ..) =
            self.code.ops[self.pc - 1]
        {
            self.registers[self.base + usize::from(to)] = result;
        }
    }

    /// The function and the line of each open Python call since the last `activate`, innermost
    /// first.
    pub(crate) fn backtrace(&self) -> impl Iterator<Item = (usize, u32)> {
        let callers = self.frames[self.activation.frames as usize..].iter().rev();
        let pcs = [self.pc].into_iter().chain(callers.map(|frame| frame.pc as usize));
        pcs.filter(|_| self.depth() > 0).map(|pc| {
            // `pc` is normally one past the running instruction, except in a call that has just
            // begun.
            let is_start =
                self.code.routines.iter().any(|routine| usize::from(routine.start) == pc);
            let (routine, line) = self.code.places[if is_start { pc } else { pc - 1 }];
            (self.code.routines[usize::from(routine)].function, line)
        })
    }
}
