//! The interpreter's loop over the instructions of one call.

use boyi_search::{Flow, Sink};

use super::perform::{Onward, perform};
use super::steps::Registers;
use super::{Machine, Outlet, WORK_PER_POLL};
use crate::code::{FEWEST_TO_SKIM, Op};
use crate::stop::Result;

/// Why the interpreter or machine code has stopped.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    /// The instruction just read is a call, return or yield, which `Machine::transfer` must run.
    Transfer,
    Poll,
    Paused(Flow),
    /// The instruction just read is a `Skim`, and its loop has enough rounds left to try skipping.
    Skim,
}

impl Machine {
    /// Runs until a call begins or ends, the solver asks for a pause, rounds of a loop may be
    /// skipped, or it is time to check the budget.
    #[inline(never)]
    pub(super) fn execute(&mut self, outlet: &mut Outlet<impl Sink<()>>) -> Result<Exit> {
        let (heap, keys, ops) = (&mut self.heap, &mut self.keys, &self.code.ops[..]);
        let profiles = &mut self.profiles[..ops.len()];
        let window =
            self.registers[self.base..].first_chunk_mut().expect("`open_window` leaves room");
        // `pc + lead` is the count of instructions run so far, so only a jump must update `lead`.
        let (mut pc, mut lead) = (self.pc, self.executed.wrapping_sub(self.pc as u64));
        let exit = loop {
            let (op, profile, r) = (&ops[pc], &mut profiles[pc], Registers(window));
            pc += 1;
            match *op {
                Op::Skim(_) if profile.is_resting => {}
                Op::Skim(step) => {
                    let left = match ops[usize::from(step)] {
                        Op::Next(_, cursor, _) => {
                            let taken = r[cursor.wrapping_add(1)].as_int();
                            heap.span(r[cursor]).len() as i64 - taken
                        }
                        Op::CountUp(_, cursor, _) | Op::CountBy(_, cursor, _) => {
                            (r[cursor.wrapping_add(1)].as_int() - r[cursor].as_int()).abs()
                        }
                        _ => 0,
                    };
                    if left >= FEWEST_TO_SKIM as i64 {
                        break Ok(Exit::Skim);
                    }
                }
                Op::Emit(_)
                | Op::EmitTuple(_)
                | Op::EmitSum(_)
                | Op::EmitGain(_)
                | Op::EmitAgain => {
                    if op.is_move() {
                        lead = lead.wrapping_add(self.move_work);
                    }
                    match outlet.emit(op, &r, heap, keys, &mut profile.tuple_len) {
                        Ok(Flow::Go) => {}
                        flow => break flow.map(Exit::Paused),
                    }
                }
                _ => {
                    match perform(op, r, heap, keys, &self.code.constants, &mut profile.is_mixed) {
                        Ok(Onward::Next) => {}
                        Ok(Onward::Jump(to)) => jump(&mut pc, &mut lead, to),
                        Ok(Onward::Loop(to)) => {
                            jump(&mut pc, &mut lead, to);
                            if lead.wrapping_add(pc as u64) + heap.work() >= WORK_PER_POLL {
                                break Ok(Exit::Poll);
                            }
                        }
                        Ok(Onward::Transfer) => break Ok(Exit::Transfer),
                        Err(stop) => break Err(stop),
                    }
                }
            }
        };
        (self.pc, self.executed) = (pc, lead.wrapping_add(pc as u64));
        exit
    }
}

#[inline(always)]
fn jump(pc: &mut usize, lead: &mut u64, to: u16) {
    // Stop the compiler from turning this branch into a conditional move, which the processor
    // cannot predict: every later instruction would wait for it.
    std::hint::black_box(());
    *lead = lead.wrapping_add(*pc as u64).wrapping_sub(to.into());
    *pc = to.into();
}
