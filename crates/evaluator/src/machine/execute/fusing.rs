//! Fuses sequences of instructions that are common in `moves` into single instructions.
//!
//! A fused instruction takes the place of the first of its run, writes every register that the run
//! would, and steps over the others. They stay where they are, for a jump into the middle of the
//! run and for operands that the fused instruction leaves to them.

use crate::code::{Op, Reg};
use crate::runtime::value::PyValue;

const ONE: i32 = PyValue::int(1).0 as i32;

pub(in crate::machine) fn fuse(ops: &mut [Op]) {
    for at in 0..ops.len() {
        ops[at] = match ops[at..] {
            [
                Op::RShift(shifted, word, place),
                Op::BitAndK(bit, a, ONE),
                Op::JumpIf(b, wanted, to),
                ..,
            ] if (a, b) == (shifted, bit) => {
                let regs = [shifted, word, place, bit];
                match heads_loop_over_bits(ops, at, regs, to.into()) {
                    true => Op::SeekBit(regs, wanted, to),
                    false => Op::BranchBit(regs, wanted, to),
                }
            }
            [Op::BitAnd(both, a, b), Op::JumpIf(tested, wanted, to), ..] if tested == both => {
                Op::BranchAnd([both, a, b], wanted, to)
            }
            [Op::LoadK(one, ONE), Op::LShift(to, a, place), ..] if a == one && place != one => {
                Op::Bit(to, one, place)
            }
            [Op::Index(row, table, first), Op::Index(to, a, second), ..] if a == row => {
                Op::IndexTwice([row, table, first, to, second])
            }
            [Op::Index(row, table, first), Op::IndexK(to, a, word @ 0..256), ..] if a == row => {
                Op::IndexTwiceK([row, table, first, to], word as u8)
            }
            _ => continue,
        };
    }
}

/// Whether the test of a bit at `at` is the first thing in a loop over its place, and jumps to the
/// step.
fn heads_loop_over_bits(ops: &[Op], at: usize, regs: [Reg; 4], to: usize) -> bool {
    let [shifted, word, place, bit] = regs;
    let Op::CountUp(item, _, body) = ops[to] else { return false };
    let body = usize::from(body) + usize::from(matches!(ops[usize::from(body)], Op::Skim(..)));
    let keeps_operands = [shifted, bit].iter().all(|written| ![word, place].contains(written));
    item == place && body == at && word != place && keeps_operands
}
