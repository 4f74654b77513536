//! Loops over the bits of a mask, such as `for i in range(n): if mask >> i & 1: ...`.
//!
//! The processor cannot predict that test. So the loop jumps straight to the next round that passes
//! it.

use boyi_syntax::tree::CompareOp;

use super::builder::{Builder, Label};
use crate::code::{Op, Reg};
use crate::runtime::value::PyValue;

const ONE: i32 = PyValue::int(1).0 as i32;

/// Instructions that pick one bit of a mask.
struct PickedBit<'a> {
    mask: Reg,
    /// The register that is 0 if the bit is clear.
    result: Reg,
    /// Whether `result` is 1 if the bit is set.
    is_lowest: bool,
    later: &'a [Op],
}

/// Reads `mask >> item & 1` or `mask & 1 << item` from the start of `ops`. They may write only the
/// registers from `first_temporary` on, since no variable must change in a round that is skipped.
fn picked_bit(ops: &[Op], item: Reg, first_temporary: Reg) -> Option<PickedBit<'_>> {
    let (picked, written) = match *ops {
        [Op::RShift(shifted, mask, index), Op::BitAndK(result, from, ONE), ref later @ ..]
            if index == item && from == shifted =>
        {
            (PickedBit { mask, result, is_lowest: true, later }, shifted.min(result))
        }
        [
            Op::LoadK(one, ONE),
            Op::LShift(bit, from, index),
            Op::BitAnd(result, a, b),
            ref later @ ..,
        ] if index == item && from == one && (a == bit || b == bit) => {
            let mask = if a == bit { b } else { a };
            (PickedBit { mask, result, is_lowest: false, later }, one.min(bit).min(result))
        }
        _ => return None,
    };
    let is_harmless = written >= first_temporary && picked.mask.max(item) < first_temporary;
    (is_harmless && picked.mask != item).then_some(picked)
}

impl PickedBit<'_> {
    /// If the next instruction tests the bit: the value at which it jumps, and where to.
    fn jump(&self) -> Option<(bool, Label)> {
        match *self.later.first()? {
            Op::JumpIf(reg, wanted, label) if reg == self.result => Some((wanted, label)),
            Op::BranchK(reg, test, word, label)
                if reg == self.result
                    && matches!(test.op, CompareOp::Eq | CompareOp::NotEq)
                    && (word == 0 || (i32::from(word) == ONE && self.is_lowest)) =>
            {
                Some((test.jumps_for(PyValue::int(1), PyValue(word.into())), label))
            }
            _ => None,
        }
    }
}

impl Builder<'_, '_> {
    /// The `SkipBits` for a loop over a range by ones, if its body does nothing for one value of a
    /// bit. The body runs from `start` to here, and `next` is the label of the loop's step.
    pub(super) fn bit_skip(&self, [start, next]: [Label; 2], item: Reg, cursor: Reg) -> Option<Op> {
        let body = Vec::from_iter(self.ops_from(start));
        let picked = picked_bit(&body, item, cursor.checked_add(3)?)?;
        let (jumps_if_set, label) = picked.jump()?;
        let skips_set = match picked.later.get(1) {
            _ if label == next || self.is_here(label) => jumps_if_set,
            // This is `if test: continue`.
            Some(&Op::Loop(to)) if to == next => !jumps_if_set,
            _ => return None,
        };
        Some(Op::SkipBits(item, cursor, picked.mask, skips_set))
    }
}
