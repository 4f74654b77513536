//! The functions that machine code calls. Each gives a [`Status`], unless it says otherwise.

use boyi_search::{Flow, Key, Sink};

use super::Status;
use crate::code::Op;
use crate::machine::perform::{Onward, perform};
use crate::machine::steps::Registers;
use crate::machine::{Machine, Outlet, WINDOW};
use crate::runtime::library::LIBRARY;
use crate::runtime::value::PyValue;
use crate::stop::Stop;

impl Machine {
    fn fail(&mut self, stop: Stop) -> Status {
        self.jit.failure = stop;
        Status::Failed
    }
}

impl From<Flow> for Status {
    #[inline(always)]
    fn from(flow: Flow) -> Self {
        match flow {
            Flow::Go => Self::Next,
            Flow::Pause => Self::Pause,
            Flow::Repeat => Self::Repeat,
            Flow::Enough => Self::Enough,
        }
    }
}

/// The function that runs `op`. Each common instruction has its own copy of `perform`, which the
/// Rust compiler specialises, so that no `match` on the instruction is left at run time.
pub(super) fn performer(op: Op) -> *const () {
    macro_rules! copies_for {
        ($($pattern:pat),*) => {
            match op {$(
                $pattern => {
                    extern "C" fn copy(machine: &mut Machine, window: &mut [PyValue; WINDOW], op: &Op) -> u64 {
                        assert!(matches!(*op, $pattern));
                        perform_one(machine, window, op) as u64
                    }
                    copy as *const ()
                }
            )*}
        };
    }
    copies_for!(
        Op::Add(..),
        Op::Native(..),
        Op::Slice(..),
        Op::Sub(..),
        Op::BitOr(..),
        Op::Binary(..),
        Op::Branch(..),
        Op::BranchOther(..),
        Op::BranchSlice(..),
        _
    )
}

#[inline(always)]
fn perform_one(machine: &mut Machine, window: &mut [PyValue; WINDOW], op: &Op) -> Status {
    let Machine { heap, keys, code, .. } = machine;
    match perform(op, Registers(window), heap, keys, &code.constants, &mut false) {
        Ok(Onward::Next) => Status::Next,
        Ok(Onward::Jump(_) | Onward::Loop(_)) => Status::Jump,
        Ok(Onward::Transfer) => Status::Transfer,
        Err(stop) => machine.fail(stop),
    }
}

pub(super) extern "C" fn emit_one<S: Sink<()>>(
    machine: &mut Machine,
    window: &mut [PyValue; WINDOW],
    op: &Op,
    outlet: &mut Outlet<S>,
) -> u64 {
    let Machine { heap, keys, .. } = machine;
    let flow = outlet.emit(op, &Registers(window), heap, keys, &mut None);
    flow.map_or_else(|stop| machine.fail(stop), Status::from) as u64
}

pub(super) extern "C" fn take_key<S: Sink<()>>(outlet: &mut Outlet<S>, key: Key) -> u64 {
    Status::from(outlet.to(key)) as u64
}

/// What `call_library` gives after a failure. No object has a negative address.
pub(super) const NO_VALUE: i64 = -1;

/// Calls `LIBRARY[index]`, and returns the bits of the resulting `PyValue`, or `NO_VALUE` if it
/// fails. `arguments` must point to `count` values.
pub(super) unsafe extern "C" fn call_library(
    machine: &mut Machine,
    index: usize,
    arguments: *const PyValue,
    count: usize,
) -> i64 {
    // SAFETY: the caller has written that many arguments there.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, count) };
    match (LIBRARY[index].run)(&mut machine.heap, arguments) {
        Ok(result) => result.0,
        Err(stop) => {
            machine.fail(stop);
            NO_VALUE
        }
    }
}
