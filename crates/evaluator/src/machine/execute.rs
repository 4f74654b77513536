//! The loop over the instructions of one call.

pub(super) mod fusing;

use std::cmp::Ordering;

use boyi_search::{Flow, Sink};

use super::steps::{
    Registers, arithmetic, begin, gather, index, jumps, on_words, seal, settled, slice_equals,
    spread, unpack,
};
use super::{Machine, Outlet, WORK_PER_POLL};
use crate::code::{Address, FEWEST_TO_SKIM, NO_REG, Op, Regs, Walk};
use crate::runtime::compare::truth;
use crate::runtime::heap::Heap;
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};
use crate::runtime::{iteration, math, numbers, operators};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::{BinaryOp, CompareOp};

/// Why `execute` has left its loop.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    /// The last instruction changes which call is running.
    Transfer,
    /// The call from outside has returned this.
    Finished(PyValue),
    Poll,
    Paused(Flow),
    /// A round begins, of the loop whose step has this address.
    Skim(Address),
}

impl Machine {
    /// Runs until another call must run, the sink pauses, or it is time to look at the budget.
    #[inline(never)]
    pub(super) fn execute(&mut self, outlet: &mut Outlet<impl Sink<()>>) -> Result<Exit> {
        let (heap, keys, ops) = (&mut self.heap, &mut self.keys, &self.code.ops[..]);
        let window = self.registers[self.base..].first_chunk_mut().expect("`enter` leaves room");
        let mut r = Registers(window);
        // The instructions run so far are `pc + lead`, so only a jump has to count.
        let (mut pc, mut lead) = (self.pc, self.executed.wrapping_sub(self.pc as u64));
        let exit = 'run: loop {
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(stop) => break 'run Err(stop),
                    }
                };
            }
            macro_rules! jump {
                ($to:expr) => {{
                    lead = lead.wrapping_add(pc as u64).wrapping_sub(u64::from($to));
                    pc = taken($to);
                }};
            }
            macro_rules! jump_back {
                ($to:expr) => {{
                    jump!($to);
                    if lead.wrapping_add(pc as u64) + heap.work() >= WORK_PER_POLL {
                        break 'run Ok(Exit::Poll);
                    }
                }};
            }
            macro_rules! hand_over {
                ($flow:expr) => {{
                    lead = lead.wrapping_add(self.move_work);
                    let flow = attempt!($flow);
                    if flow != Flow::Go {
                        pc -= usize::from(flow == Flow::Repeat);
                        break 'run Ok(Exit::Paused(flow));
                    }
                }};
            }
            macro_rules! binary {
                ($op:ident, $to:expr, $a:expr, $b:expr) => {
                    r[$to] = attempt!(arithmetic(heap, BinaryOp::$op, r[$a], $b))
                };
            }
            macro_rules! branch_bit {
                ($regs:expr, $wanted:expr, $to:expr) => {{
                    let [shifted, word, place, bit] = $regs;
                    r[shifted] = PyValue::int(r[word].as_int() >> r[place].as_int());
                    r[bit] = PyValue::int(r[shifted].as_int() & 1);
                    pc += 2;
                    if (r[bit] != PyValue::ZERO) == $wanted {
                        jump!($to);
                    }
                }};
            }
            let op = &ops[pc];
            pc += 1;
            match *op {
                Op::LoadK(to, word) => r[to] = PyValue(word.into()),
                Op::Load(to, index) => r[to] = self.code.constants[index as usize],
                Op::Copy(to, from) => r[to] = r[from],
                Op::Check(reg) => attempt!(require(r[reg] != PyValue::UNSET)),
                Op::GetCell(to, cell) => {
                    r[to] = heap.items(r[cell])[0];
                    attempt!(require(r[to] != PyValue::UNSET));
                }
                Op::SetCell(cell, from) => {
                    attempt!(heap.unlock(r[cell]));
                    heap.items_mut(r[cell])[0] = r[from];
                }

                Op::Add(to, a, b) if r[a].are_ints(r[b]) => binary!(Add, to, a, r[b]),
                // As in `sum(x > 0 for x in piles)`.
                Op::Add(to, a, b)
                    if r[a].is_int() && matches!(r[b], PyValue::FALSE | PyValue::TRUE) =>
                {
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
                Op::LowBits(to, a, bits) if r[a].is_int() => {
                    r[to] = PyValue(r[a].0 & ((2 << bits) - 1))
                }
                Op::LowBits(to, a, bits) => binary!(Mod, to, a, PyValue::int(1 << bits)),
                Op::Binary(to, a, b, op) => {
                    r[to] = attempt!(operators::binary(heap, op, r[a], r[b]))
                }
                Op::Update(to, b, BinaryOp::Add) if r[to].are_ints(r[b]) => {
                    binary!(Add, to, to, r[b])
                }
                Op::Update(to, b, op) => {
                    let word =
                        r[to].are_ints(r[b]).then(|| on_words(op, r[to].0, r[b].0)).flatten();
                    r[to] = attempt!(word.map_or_else(
                        || operators::update(heap, op, r[to], r[b]),
                        |x| Ok(PyValue(x))
                    ));
                }
                Op::Unary(to, a, op) => r[to] = attempt!(numbers::unary(heap, op, r[a])),
                Op::Extreme(to, a, b, is_max) if r[a].are_ints(r[b]) => {
                    r[to] = if is_max { r[a].max(r[b]) } else { r[a].min(r[b]) };
                }
                Op::Extreme(to, a, b, is_max) => {
                    let wanted = if is_max { Ordering::Greater } else { Ordering::Less };
                    r[to] = attempt!(math::extreme(heap, &[r[a], r[b]], wanted));
                }

                Op::Len(to, object) => {
                    r[to] = PyValue::count(attempt!(operators::len(heap, r[object])))
                }
                Op::Index(to, object, key) => r[to] = attempt!(index(heap, r[object], r[key])),
                Op::IndexK(to, object, word) => {
                    r[to] = attempt!(index(heap, r[object], PyValue(i64::from(word) & !1)));
                }
                Op::IndexUnlessSet(to, ..) if r[to] != PyValue::UNSET => {}
                Op::IndexUnlessSet(to, object, at) => {
                    r[to] = attempt!(index(heap, r[object], PyValue::int(at.into())));
                }
                Op::Slice(to, object, ends) => {
                    let ends = ends.map(|end| if end == NO_REG { PyValue::NONE } else { r[end] });
                    r[to] = attempt!(keys.slice(heap, r[object], ends));
                }
                Op::Store(object, key, from) => {
                    attempt!(operators::store(heap, r[object], r[key], r[from]))
                }
                Op::Build(to, kind, Regs { count: count @ ..=4, regs }) => {
                    r[to] = heap.short_object(kind, regs.map(|reg| r[reg]), count.into())
                }
                Op::Build(to, kind, items) => {
                    r[to] = r.with(items, |items| heap.object(kind, items))
                }
                Op::Seal(list) => attempt!(seal(heap, r[list])),
                Op::Unpack(targets, source, starred) => {
                    attempt!(unpack(heap, &mut r, targets, source, starred))
                }
                Op::Append(list, item) => attempt!(heap.append(r[list], r[item])),
                Op::Gather(collection, item, kind) => {
                    attempt!(gather(heap, r[collection], r[item], kind))
                }
                Op::Native(to, index, arguments) => {
                    lead = lead.wrapping_add(3);
                    r[to] = attempt!(
                        r.with(arguments, |values| (LIBRARY[usize::from(index)].run)(heap, values))
                    );
                }

                Op::NativeSpread(to, index, arguments) => {
                    r[to] = attempt!(spread(heap, index, r[arguments]));
                }

                Op::Jump(to) => jump!(to),
                Op::Loop(to) => jump_back!(to),
                Op::JumpIf(reg, wanted, to) => {
                    if attempt!(truth(heap, r[reg])) == wanted {
                        jump!(to);
                    }
                }
                Op::Branch(a, b, test, to) => {
                    if attempt!(jumps(heap, test, r[a], r[b])) {
                        jump!(to);
                    }
                }
                Op::BranchK(a, test, word, to) => {
                    if attempt!(jumps(heap, test, r[a], PyValue(word.into()))) {
                        jump!(to);
                    }
                }
                Op::BranchSlice([object, start, stop], other, wanted, to) => {
                    let ends = [r[start], r[stop]];
                    if attempt!(slice_equals(heap, r[object], ends, r[other])) == wanted {
                        jump!(to);
                    }
                }
                Op::BranchOther(a, b, test, to) => {
                    if attempt!(compare(heap, test.op, r[a], r[b])) == test.jumps_if() {
                        jump!(to);
                    }
                }
                Op::JumpIfStored(reg, to) => {
                    if !heap.kind(r[reg]).is_iterator() {
                        jump!(to);
                    }
                }
                Op::JumpUnlessEnding(reg, to) => {
                    if !matches!(heap.kind(r[reg]), ValueKind::ENDING | ValueKind::SCORE) {
                        jump!(to);
                    }
                }

                Op::BeginCount(cursor) => {
                    for reg in [0, 1, 2].map(|offset| cursor.wrapping_add(offset)) {
                        r[reg] = PyValue::int(attempt!(numbers::small(r[reg])));
                    }
                    attempt!(require(r[cursor.wrapping_add(2)] != PyValue::ZERO));
                }
                Op::CountUp(item, cursor, body) => {
                    let next = r[cursor];
                    if next < r[cursor.wrapping_add(1)] {
                        (r[item], r[cursor]) = (next, PyValue(next.0 + 2));
                        jump_back!(body);
                    }
                }
                Op::CountBy(item, cursor, body) => {
                    let [next, stop, step] = [0, 1, 2].map(|offset| r[cursor.wrapping_add(offset)]);
                    if if step.0 > 0 { next < stop } else { next > stop } {
                        (r[item], r[cursor]) =
                            (next, next.0.checked_add(step.0).map_or(stop, PyValue));
                        jump_back!(body);
                    }
                }
                Op::Begin(cursor, source, walk) => {
                    let list = if let Walk::Filling(list) = walk { Some(r[list]) } else { None };
                    let state = attempt!(begin(heap, r[source], walk, list));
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
                        (ValueKind::GENERATOR, _) => break Ok(Exit::Transfer),
                        _ => attempt!(iteration::next(
                            heap,
                            [source, count, r[cursor.wrapping_add(2)]]
                        )),
                    };
                    if let Some(item) = item {
                        (r[to], r[cursor.wrapping_add(1)]) = (item, PyValue(count.0 + 2));
                        jump_back!(body);
                    }
                }
                Op::SaveFence(to) => r[to] = PyValue::int(heap.fence.into()),
                Op::RestoreFence(from) => heap.fence = r[from].as_int() as u32,
                Op::Commutes(total, fence) => {
                    let is_whole = matches!(
                        heap.kind(r[total]),
                        ValueKind::INT | ValueKind::BOOL | ValueKind::BIG
                    );
                    if !is_whole && r[fence].as_int() != i64::from(heap.fence) {
                        break Err(Stop::SetOrder);
                    }
                }

                Op::Skim(step, _) => {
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
                        break Ok(Exit::Skim(step));
                    }
                }
                Op::Emit(reg) => hand_over!(outlet.take(heap, keys, r[reg])),
                // Where the length is known, packing the key takes no loop.
                Op::EmitTuple(Regs { count: 2, regs: [a, b, ..] }) => {
                    hand_over!(outlet.take_tuple(heap, keys, &[r[a], r[b]]))
                }
                Op::EmitTuple(Regs { count: 3, regs: [a, b, c, _] }) => {
                    hand_over!(outlet.take_tuple(heap, keys, &[r[a], r[b], r[c]]))
                }
                Op::EmitTuple(items) => {
                    hand_over!(r.with(items, |items| outlet.take_tuple(heap, keys, items)))
                }
                Op::EmitSum(parts) => {
                    hand_over!(r.with(parts, |parts| outlet.take_sum(heap, keys, parts)))
                }
                Op::EmitGain(points) => attempt!(outlet.gain(r[points])),
                Op::EmitAgain => outlet.again(),
                Op::Settled(reg, is_new) => attempt!(settled(heap, r[reg], is_new, 0)),
                Op::Stop(stop) => break Err(stop),

                Op::SeekBit([_, word, place, _], ..) | Op::BranchBit([_, word, place, _], ..)
                    if !r[word].are_ints(r[place]) || r[place].as_index() >= 62 =>
                {
                    if let Op::SeekBit([shifted, ..], ..) | Op::BranchBit([shifted, ..], ..) = *op {
                        binary!(RShift, shifted, word, r[place]);
                    }
                }
                Op::SeekBit(regs @ [_, word, place, _], wanted, to) => {
                    if let Op::CountUp(_, cursor, _) = ops[usize::from(to)] {
                        // `place` still matches the loop's cursor, unless the body has assigned to
                        // it.
                        let is_round = r[cursor].0 == r[place].0 + 2;
                        let stays = (r[word].as_int() ^ -i64::from(wanted)) >> r[place].as_int();
                        let last = (r[cursor.wrapping_add(1)].as_int() - 1).min(61);
                        let next =
                            (r[place].as_int() + i64::from(stays.trailing_zeros())).min(last);
                        if is_round {
                            (r[place], r[cursor]) = (PyValue::int(next), PyValue::int(next + 1));
                        }
                    }
                    branch_bit!(regs, wanted, to);
                }
                Op::BranchBit(regs, wanted, to) => branch_bit!(regs, wanted, to),
                Op::BranchAnd([both, a, b], wanted, to) if r[a].are_ints(r[b]) => {
                    r[both] = PyValue(r[a].0 & r[b].0);
                    pc += 1;
                    if (r[both] != PyValue::ZERO) == wanted {
                        jump!(to);
                    }
                }
                Op::BranchAnd([both, a, b], ..) => binary!(BitAnd, both, a, r[b]),
                Op::Bit(to, one, place) => {
                    r[one] = PyValue::int(1);
                    if r[place].is_int() && r[place].as_index() < 62 {
                        r[to] = PyValue::int(1 << r[place].as_int());
                        pc += 1;
                    }
                }
                Op::IndexTwice([row, table, first, to, second]) => {
                    r[row] = attempt!(index(heap, r[table], r[first]));
                    pc += 1;
                    r[to] = attempt!(index(heap, r[row], r[second]));
                }
                Op::IndexTwiceK([row, table, first, to], word) => {
                    r[row] = attempt!(index(heap, r[table], r[first]));
                    pc += 1;
                    r[to] = attempt!(index(heap, r[row], PyValue(i64::from(word) & !1)));
                }

                Op::Return(result) if self.frames.len() == self.activation.frames as usize => {
                    break Ok(Exit::Finished(r[result]));
                }
                Op::Call(..)
                | Op::CallValue(..)
                | Op::CallSpread(..)
                | Op::Return(_)
                | Op::Suspend
                | Op::Yield(_)
                | Op::Exhaust
                | Op::Recall(_)
                | Op::Remember(..) => break Ok(Exit::Transfer),
            }
        };
        (self.pc, self.executed) = (pc, lead.wrapping_add(pc as u64));
        exit
    }
}

/// `a in b` and the like, with a short cut for an integer among a few others.
#[inline(never)]
fn compare(heap: &mut Heap, op: CompareOp, a: PyValue, b: PyValue) -> Result<bool> {
    let kind = heap.kind(b);
    let is_membership = matches!(op, CompareOp::In | CompareOp::NotIn);
    if is_membership && a.is_int() && kind.is_collection() && kind != ValueKind::STR {
        let items = heap.items(b);
        if items.len() <= 32 {
            let (mut tags, mut is_there) = (0, false);
            for item in items {
                (tags, is_there) = (tags | item.0, is_there | (*item == a));
            }
            heap.charge(2 + items.len() / 4);
            if PyValue(tags).is_int() {
                return Ok(is_there == (op == CompareOp::In));
            }
        }
    }
    operators::compare(heap, op, a, b)
}

/// Keeps a jump a real branch. As a conditional move it would hold up every later instruction.
#[inline(always)]
fn taken(to: u16) -> usize {
    std::hint::black_box(());
    to.into()
}
