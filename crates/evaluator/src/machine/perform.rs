//! What each instruction does, apart from those that hand over a move. The interpreter and machine
//! code both rely on this one definition.

use std::cmp::Ordering;

use boyi_syntax::tree::BinaryOp;

use super::steps::{
    Registers, arithmetic, begin, compare, gather, index, jumps, on_words, seal, settled,
    slice_equals, spread, unpack,
};
use crate::code::{Address, NO_REG, Op, Regs, Walk};
use crate::keys::Keys;
use crate::runtime::compare::truth;
use crate::runtime::heap::Heap;
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};
use crate::runtime::{iteration, math, numbers, operators};
use crate::stop::{Result, Stop, require};

/// The work of calling a function of the library, beside that of the instruction.
pub(super) const LIBRARY_WORK: usize = 3;

/// What follows an instruction.
pub(super) enum Onward {
    Next,
    Jump(Address),
    /// A jump that may close a loop, so that the budget must be looked at.
    Loop(Address),
    /// The instruction is a call, a return or the like, which `Machine::transfer` must run.
    Transfer,
}

/// Runs `op`. It sets `is_mixed` if the operands are not the small integers or the plain sequence
/// that machine code would expect.
#[inline(always)]
pub(super) fn perform(
    op: &Op,
    mut r: Registers,
    heap: &mut Heap,
    keys: &Keys,
    constants: &[PyValue],
    is_mixed: &mut bool,
) -> Result<Onward> {
    macro_rules! binary {
        ($op:ident, $to:expr, $a:expr, $b:expr) => {
            r[$to] = arithmetic(heap, is_mixed, BinaryOp::$op, r[$a], $b)?
        };
    }
    match *op {
        Op::LoadK(to, word) => r[to] = PyValue(word.into()),
        Op::Load(to, index) => r[to] = constants[index as usize],
        Op::Copy(to, from) => r[to] = r[from],
        Op::Check(reg) => require(r[reg] != PyValue::UNSET)?,
        Op::GetCell(to, cell) => {
            r[to] = heap.items(r[cell])[0];
            require(r[to] != PyValue::UNSET)?;
        }
        Op::SetCell(cell, from) => {
            heap.unlock(r[cell])?;
            heap.items_mut(r[cell])[0] = r[from];
        }

        Op::Add(to, a, b) if r[a].are_ints(r[b]) => binary!(Add, to, a, r[b]),
        // A fast path for an integer plus a boolean, as in `sum(x > 0 for x in piles)`.
        Op::Add(to, a, b) if r[a].is_int() && matches!(r[b], PyValue::FALSE | PyValue::TRUE) => {
            *is_mixed = true;
            binary!(Add, to, a, PyValue::int((r[b] == PyValue::TRUE).into()))
        }
        Op::Add(to, a, b) => binary!(Add, to, a, r[b]),
        Op::Sub(to, a, b) => binary!(Sub, to, a, r[b]),
        Op::Mult(to, a, b) => binary!(Mult, to, a, r[b]),
        Op::FloorDiv(to, a, b) => binary!(FloorDiv, to, a, r[b]),
        Op::Mod(to, a, b) => binary!(Mod, to, a, r[b]),
        Op::BitAnd(to, a, b) => binary!(BitAnd, to, a, r[b]),
        Op::BitOr(to, a, b) => binary!(BitOr, to, a, r[b]),
        Op::BitXor(to, a, b) => binary!(BitXor, to, a, r[b]),
        Op::LShift(to, a, b) => binary!(LShift, to, a, r[b]),
        Op::RShift(to, a, b) => binary!(RShift, to, a, r[b]),
        Op::AddK(to, a, word) => binary!(Add, to, a, PyValue(i64::from(word) & !1)),
        Op::MultK(to, a, word) => binary!(Mult, to, a, PyValue(i64::from(word) & !1)),
        Op::BitAndK(to, a, word) => binary!(BitAnd, to, a, PyValue(i64::from(word) & !1)),
        Op::Halve(to, a, times) if r[a].is_int() => r[to] = PyValue(r[a].0 >> times & !1),
        Op::Halve(to, a, times) => binary!(FloorDiv, to, a, PyValue::int(1 << times)),
        Op::LowBits(to, a, bits) if r[a].is_int() => r[to] = PyValue(r[a].0 & ((2 << bits) - 1)),
        Op::LowBits(to, a, bits) => binary!(Mod, to, a, PyValue::int(1 << bits)),
        Op::Binary(to, a, b, BinaryOp::Pow) => {
            *is_mixed |= r[b] != PyValue::int(2);
            binary!(Pow, to, a, r[b])
        }
        Op::Binary(to, a, b, op) => r[to] = operators::binary(heap, op, r[a], r[b])?,
        Op::Update(to, b, op) => {
            let word = r[to].are_ints(r[b]).then(|| on_words(op, r[to].0, r[b].0)).flatten();
            *is_mixed |= word.is_none();
            r[to] =
                word.map_or_else(|| operators::update(heap, op, r[to], r[b]), |x| Ok(PyValue(x)))?;
        }
        Op::Unary(to, a, op) => {
            *is_mixed |= !r[a].is_int();
            r[to] = numbers::unary(heap, op, r[a])?
        }
        Op::Extreme(to, a, b, is_max) if r[a].are_ints(r[b]) => {
            r[to] = if is_max { r[a].max(r[b]) } else { r[a].min(r[b]) };
        }
        Op::Extreme(to, a, b, is_max) => {
            *is_mixed = true;
            let wanted = if is_max { Ordering::Greater } else { Ordering::Less };
            r[to] = math::extreme(heap, &[r[a], r[b]], wanted)?;
        }

        Op::Len(to, object) => {
            *is_mixed |= !heap.kind(r[object]).is_collection();
            r[to] = PyValue::count(operators::len(heap, r[object])?)
        }
        Op::Index(to, object, key) => r[to] = index(heap, is_mixed, r[object], r[key])?,
        Op::IndexK(to, object, word) => {
            r[to] = index(heap, is_mixed, r[object], PyValue(i64::from(word) & !1))?;
        }
        Op::IndexUnlessSet(to, ..) if r[to] != PyValue::UNSET => {}
        Op::IndexUnlessSet(to, object, at) => {
            r[to] = index(heap, is_mixed, r[object], PyValue::int(at.into()))?;
        }
        Op::Slice(to, object, ends) => {
            let ends = ends.map(|end| if end == NO_REG { PyValue::NONE } else { r[end] });
            r[to] = keys.slice(heap, r[object], ends)?;
        }
        Op::Store(object, key, from) => operators::store(heap, r[object], r[key], r[from])?,
        Op::Build(to, ValueKind::LIST, Regs { count: 0, .. }) => r[to] = heap.empty_list(),
        Op::Build(to, kind, Regs { count: count @ ..=4, regs }) => {
            r[to] = heap.short_object(kind, regs.map(|reg| r[reg]), count.into())
        }
        Op::Build(to, kind, items) => r[to] = r.with(items, |items| heap.object(kind, items)),
        Op::Seal(list) => seal(heap, r[list])?,
        Op::Unpack(targets, source, starred) => unpack(heap, &mut r, targets, source, starred)?,
        Op::Append(list, item) => heap.append(r[list], r[item])?,
        Op::Gather(collection, item, kind) => gather(heap, r[collection], r[item], kind)?,
        Op::Native(to, index, arguments) => {
            heap.charge(LIBRARY_WORK);
            r[to] = r.with(arguments, |values| (LIBRARY[usize::from(index)].run)(heap, values))?;
        }

        Op::NativeSpread(to, index, arguments) => {
            r[to] = spread(heap, index, r[arguments])?;
        }

        Op::Jump(to) => return Ok(Onward::Jump(to)),
        Op::Loop(to) => return Ok(Onward::Loop(to)),
        Op::JumpIf(reg, wanted, to) => {
            if truth(heap, r[reg])? == wanted {
                return Ok(Onward::Jump(to));
            }
        }
        Op::Branch(a, b, test, to) => {
            if jumps(heap, is_mixed, test, r[a], r[b])? {
                return Ok(Onward::Jump(to));
            }
        }
        Op::BranchK(a, test, word, to) => {
            if jumps(heap, is_mixed, test, r[a], PyValue(word.into()))? {
                return Ok(Onward::Jump(to));
            }
        }
        Op::BranchSlice([object, start, stop], other, wanted, to) => {
            let ends = [r[start], r[stop]];
            if slice_equals(heap, r[object], ends, r[other])? == wanted {
                return Ok(Onward::Jump(to));
            }
        }
        Op::BranchOther(a, b, test, to) => {
            if compare(heap, test.op, r[a], r[b])? == test.jumps_if() {
                return Ok(Onward::Jump(to));
            }
        }
        Op::JumpIfStored(reg, to) => {
            if !heap.kind(r[reg]).is_iterator() {
                return Ok(Onward::Jump(to));
            }
        }
        Op::JumpUnlessEnding(reg, to) => {
            if !matches!(heap.kind(r[reg]), ValueKind::ENDING | ValueKind::SCORE) {
                return Ok(Onward::Jump(to));
            }
        }

        Op::BeginCount(cursor) => {
            for reg in [0, 1, 2].map(|offset| cursor.wrapping_add(offset)) {
                r[reg] = PyValue::int(numbers::small(r[reg])?);
            }
            require(r[cursor.wrapping_add(2)] != PyValue::ZERO)?;
        }
        Op::CountUp(item, cursor, body) => {
            let next = r[cursor];
            if next < r[cursor.wrapping_add(1)] {
                (r[item], r[cursor]) = (next, PyValue(next.0 + 2));
                return Ok(Onward::Loop(body));
            }
        }
        Op::CountBy(item, cursor, body) => {
            let [next, stop, step] = [0, 1, 2].map(|offset| r[cursor.wrapping_add(offset)]);
            if if step.0 > 0 { next < stop } else { next > stop } {
                (r[item], r[cursor]) = (next, next.0.checked_add(step.0).map_or(stop, PyValue));
                return Ok(Onward::Loop(body));
            }
        }
        Op::SkipBits(item, cursor, mask, skips_set) => {
            let (next, stop) = (r[cursor].as_int(), r[cursor.wrapping_add(1)].as_int());
            if !r[mask].is_int() || !(0..64).contains(&next) {
                *is_mixed = true;
                return Ok(Onward::Next);
            }
            let wanted = if skips_set { !r[mask].as_int() } else { r[mask].as_int() };
            let found = stop.min(next + i64::from((wanted >> next).trailing_zeros()));
            if found > next {
                (r[item], r[cursor]) = (PyValue::int(found - 1), PyValue::int(found));
            }
        }
        Op::Begin(cursor, source, walk) => {
            let list = if let Walk::Filling(list) = walk { Some(r[list]) } else { None };
            let state = begin(heap, r[source], walk, list)?;
            for (offset, value) in (0..).zip(state) {
                r[cursor.wrapping_add(offset)] = value;
            }
        }
        Op::Next(to, cursor, body) => {
            let (source, count) = (r[cursor], r[cursor.wrapping_add(1)]);
            let item = match heap.open(source) {
                (kind, span) if kind.is_collection() => {
                    let address = span.start + count.as_index();
                    (address < span.end).then(|| heap.word(address))
                }
                (ValueKind::GENERATOR, _) => return Ok(Onward::Transfer),
                _ => iteration::next(heap, [source, count, r[cursor.wrapping_add(2)]])?,
            };
            if let Some(item) = item {
                (r[to], r[cursor.wrapping_add(1)]) = (item, PyValue(count.0 + 2));
                return Ok(Onward::Loop(body));
            }
        }
        Op::SaveFence(to) => r[to] = PyValue::int(heap.fence.into()),
        Op::RestoreFence(from) => heap.fence = r[from].as_int() as u32,
        Op::Commutes(total, fence) => {
            let is_whole =
                matches!(heap.kind(r[total]), ValueKind::INT | ValueKind::BOOL | ValueKind::BIG);
            if !is_whole && r[fence].as_int() != i64::from(heap.fence) {
                return Err(Stop::SetOrder);
            }
        }

        Op::Stop(stop) => return Err(stop),
        Op::Settled(reg, is_new) => settled(heap, r[reg], is_new, 0)?,
        Op::Call(..)
        | Op::CallValue(..)
        | Op::CallSpread(..)
        | Op::Return(_)
        | Op::Suspend
        | Op::Yield(_)
        | Op::Exhaust
        | Op::Recall(_)
        | Op::Remember(..) => return Ok(Onward::Transfer),
        Op::Skim(_)
        | Op::Emit(_)
        | Op::EmitTuple(_)
        | Op::EmitSum(_)
        | Op::EmitGain(_)
        | Op::EmitAgain => {
            unreachable!("the caller runs the instructions that deal with the solver")
        }
    }
    Ok(Onward::Next)
}
