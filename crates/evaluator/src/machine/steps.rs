//! The parts of `perform` that need more than a line. Small integers and plain indices are handled
//! here, and all else is left to `runtime`.

use smallvec::SmallVec;

use super::WINDOW;
use crate::code::{NO_REG, Reg, Regs, Test, Walk};
use crate::runtime::heap::Heap;
use crate::runtime::library::LIBRARY;
use crate::runtime::value::{PyValue, ValueKind};
use crate::runtime::{iteration, operators, sequences, sets};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::{BinaryOp, CompareOp};

pub(super) struct Registers<'a>(pub(super) &'a mut [PyValue; WINDOW]);

impl std::ops::Index<Reg> for Registers<'_> {
    type Output = PyValue;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &PyValue {
        &self.0[usize::from(reg)]
    }
}

impl std::ops::IndexMut<Reg> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut PyValue {
        &mut self.0[usize::from(reg)]
    }
}

impl Registers<'_> {
    #[inline(always)]
    pub(super) fn with<T>(&self, regs: Regs, work: impl FnOnce(&[PyValue]) -> T) -> T {
        let (few, count) = (regs.regs.map(|reg| self[reg]), usize::from(regs.count));
        work(if count <= Regs::FEW {
            &few[..count]
        } else {
            &self.0[regs.regs[0].into()..][..count]
        })
    }
}

/// `a op b` for two small integers, where an integer `n` is given and returned as `2 * n`. `None`
/// if the result overflows, or the case needs the general code, as a negative divisor does.
#[inline(always)]
pub(super) fn on_words(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mult => a.checked_mul(b >> 1),
        BinaryOp::FloorDiv if b == 2 => Some(a),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b) << 1),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Pow => (a >> 1).checked_pow((b >> 1).try_into().ok()?)?.checked_mul(2),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        BinaryOp::LShift if (0..128).contains(&b) => {
            Some(a << (b >> 1)).filter(|x| x >> (b >> 1) == a)
        }
        BinaryOp::RShift if (0..128).contains(&b) => Some(a >> (b >> 1) & !1),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn arithmetic(
    heap: &mut Heap,
    is_mixed: &mut bool,
    op: BinaryOp,
    a: PyValue,
    b: PyValue,
) -> Result<PyValue> {
    match a.are_ints(b).then(|| on_words(op, a.0, b.0)).flatten() {
        Some(word) => Ok(PyValue(word)),
        None => {
            *is_mixed = true;
            operators::binary(heap, op, a, b)
        }
    }
}

#[inline(always)]
pub(super) fn jumps(
    heap: &mut Heap,
    is_mixed: &mut bool,
    test: Test,
    a: PyValue,
    b: PyValue,
) -> Result<bool> {
    if a.are_ints(b) {
        return Ok(test.jumps_for(a, b));
    }
    *is_mixed = true;
    // Each letter exists only once, so nothing else is equal to it.
    if b.is_letter() && (a.is_letter() || test.is_of_equality()) {
        return Ok(test.jumps_for(a, b));
    }
    jumps_for_objects(heap, test, a, b)
}

#[inline(never)]
fn jumps_for_objects(heap: &mut Heap, test: Test, a: PyValue, b: PyValue) -> Result<bool> {
    // Two strings or two tuples are ordered as their first items that differ, or else as their
    // lengths. Items with different words may still be equal, unless they are letters or integers.
    let kind = heap.kind(a);
    if matches!(kind, ValueKind::STR | ValueKind::TUPLE) && heap.kind(b) == kind {
        let (left, right) = (heap.items(a), heap.items(b));
        heap.charge(2 + left.len().min(right.len()) / 2);
        let lengths = (&PyValue::count(left.len()), &PyValue::count(right.len()));
        let (a, b) = left.iter().zip(right).find(|(a, b)| a != b).unwrap_or(lengths);
        if kind == ValueKind::STR || a.are_ints(*b) {
            return Ok(test.jumps_for(*a, *b));
        }
    }
    Ok(operators::compare(heap, test.op, a, b)? == test.jumps_if())
}

/// `a in b`, `a is b` and their negations, with a fast path for an integer among integers.
#[inline(always)]
pub(super) fn compare(heap: &mut Heap, op: CompareOp, a: PyValue, b: PyValue) -> Result<bool> {
    let kind = heap.kind(b);
    let is_membership = matches!(op, CompareOp::In | CompareOp::NotIn);
    if is_membership && a.is_int() && kind.is_collection() && kind != ValueKind::STR {
        let items = heap.items(b);
        let found = if kind.is_set() { bisect(items, a) } else { scan(items, a) };
        if let Some(is_there) = found {
            heap.charge(2 + items.len().min(32) / 4);
            return Ok(is_there == (op == CompareOp::In));
        }
    }
    operators::compare(heap, op, a, b)
}

/// Whether the integer `wanted` is in `items`. `None` unless `items` is at most 32 small integers.
#[inline(always)]
fn scan(items: &[PyValue], wanted: PyValue) -> Option<bool> {
    if items.len() > 32 {
        return None;
    }
    let (mut tags, mut is_there) = (0, false);
    for item in items {
        (tags, is_there) = (tags | item.0, is_there | (*item == wanted));
    }
    PyValue(tags).is_int().then_some(is_there)
}

/// Like `scan`, by binary search in the sorted items of a set. `None` if it meets a non-integer.
#[inline(always)]
fn bisect(items: &[PyValue], wanted: PyValue) -> Option<bool> {
    let (mut first, mut len, mut tags) = (0, items.len(), 0);
    while len > 1 {
        let middle = first + len / 2;
        first = std::hint::select_unpredictable(items[middle] <= wanted, middle, first);
        (len, tags) = (len - len / 2, tags | items[middle].0);
    }
    let Some(&nearest) = items.get(first) else { return Some(false) };
    nearest.are_ints(PyValue(tags)).then_some(nearest == wanted)
}

#[inline(never)]
pub(super) fn slice_equals(
    heap: &mut Heap,
    object: PyValue,
    ends: [PyValue; 2],
    other: PyValue,
) -> Result<bool> {
    if (heap.kind(object), heap.kind(other)) == (ValueKind::STR, ValueKind::STR)
        && let Some(span) = sequences::plain_slice(heap.span(object), ends)
    {
        let (letters, others) = (heap.words(span), heap.items(other));
        heap.charge(2 + others.len() / 2);
        return Ok(letters.len() == others.len() && letters.iter().zip(others).all(|(a, b)| a == b));
    }
    let slice = sequences::slice(heap, object, [ends[0], ends[1], PyValue::NONE])?;
    operators::compare(heap, CompareOp::Eq, slice, other)
}

#[inline(always)]
pub(super) fn index(
    heap: &mut Heap,
    is_mixed: &mut bool,
    object: PyValue,
    key: PyValue,
) -> Result<PyValue> {
    if !object.is_int() && key.is_int() {
        let (kind, span) = heap.open(object);
        // Negative indices get a branch of their own, so that the usual load does not depend on the
        // length.
        if kind.is_sequence() && key.as_index() < span.len() {
            return Ok(heap.word(span.start + key.as_index()));
        }
        let from_end = key.as_index().wrapping_add(span.len());
        if kind.is_sequence() && from_end < span.len() {
            *is_mixed = true;
            return Ok(heap.word(span.start + from_end));
        }
    }
    *is_mixed = true;
    operators::index(heap, object, key)
}

#[inline(always)]
pub(super) fn begin(
    heap: &mut Heap,
    source: PyValue,
    walk: Walk,
    list: Option<PyValue>,
) -> Result<iteration::Cursor> {
    if walk.last_plain_kind().is_some_and(|last| heap.kind(source) <= last) {
        return Ok([source, PyValue::ZERO, PyValue::ZERO]);
    }
    begin_any(heap, source, walk, list)
}

#[inline(never)]
fn begin_any(
    heap: &mut Heap,
    source: PyValue,
    walk: Walk,
    list: Option<PyValue>,
) -> Result<iteration::Cursor> {
    let kind = heap.kind(source);
    match walk {
        Walk::Iterator => require(kind.is_iterator())?,
        Walk::Moves => require(!matches!(kind, ValueKind::STR | ValueKind::SUM))?,
        _ => {}
    }
    let (cursor, is_shuffled) = iteration::begin(heap, source, walk != Walk::InOrder)?;
    if let Some(list) = list.filter(|_| is_shuffled) {
        heap.set_kind(list, ValueKind::BAG);
    }
    Ok(cursor)
}

#[inline(never)]
pub(super) fn spread(heap: &mut Heap, index: u8, arguments: PyValue) -> Result<PyValue> {
    let (native, arguments) = (&LIBRARY[usize::from(index)], iteration::sequence(heap, arguments)?);
    let arguments = SmallVec::<[PyValue; 8]>::from_slice(heap.items(arguments));
    heap.charge(4 + arguments.len());
    require(native.takes(arguments.len()))?;
    (native.run)(heap, &arguments)
}

#[inline]
pub(super) fn seal(heap: &mut Heap, list: PyValue) -> Result<()> {
    if heap.kind(list) == ValueKind::BAG && heap.span(list).len() > 1 {
        return Err(Stop::SetOrder);
    }
    heap.set_kind(list, ValueKind::TUPLE);
    heap.set_note(list, 0);
    Ok(())
}

#[inline(always)]
pub(super) fn unpack(
    heap: &mut Heap,
    r: &mut Registers,
    targets: Regs,
    source: Reg,
    starred: u8,
) -> Result<()> {
    let (source, count) = (r[source], usize::from(targets.count));
    if !source.is_int()
        && starred == NO_REG
        && let (kind, span) = heap.open(source)
        && kind.is_sequence()
        && span.len() == count
    {
        let [a, b, c, d] = targets.regs;
        match *heap.words(span) {
            [x, y] => (r[a], r[b]) = (x, y),
            [x, y, z] => (r[a], r[b], r[c]) = (x, y, z),
            [x, y, z, w] => (r[a], r[b], r[c], r[d]) = (x, y, z, w),
            _ => return unpack_any(heap, r, targets, source, starred),
        }
        return Ok(());
    }
    unpack_any(heap, r, targets, source, starred)
}

#[inline(never)]
fn unpack_any(
    heap: &mut Heap,
    r: &mut Registers,
    targets: Regs,
    source: PyValue,
    starred: u8,
) -> Result<()> {
    let mut items = SmallVec::<[PyValue; 8]>::from_elem(PyValue::ZERO, targets.count.into());
    operators::unpack(
        heap,
        source,
        &mut items,
        (starred != NO_REG).then_some(usize::from(starred)),
    )?;
    targets.iter().zip(items).for_each(|(target, item)| r[target] = item);
    Ok(())
}

#[inline(never)]
pub(super) fn gather(
    heap: &mut Heap,
    collection: PyValue,
    item: PyValue,
    kind: ValueKind,
) -> Result<()> {
    match (kind, heap.kind(collection)) {
        (ValueKind::SET, ValueKind::SET) => sets::add(heap, collection, item),
        (ValueKind::LIST, ValueKind::LIST | ValueKind::BAG) => {
            if heap.unlock(collection).is_err() {
                heap.set_kind(collection, ValueKind::BAG);
            }
            heap.append(collection, item)
        }
        _ => Err(Stop::Uncovered),
    }
}

#[inline]
pub(super) fn settled(heap: &Heap, value: PyValue, is_new: bool, depth: u32) -> Result<()> {
    match heap.kind(value) {
        ValueKind::LIST | ValueKind::BAG | ValueKind::SET if !is_new => Err(Stop::UnsettledMove),
        ValueKind::TUPLE
        | ValueKind::LIST
        | ValueKind::BAG
        | ValueKind::SUM
        | ValueKind::GAIN
        | ValueKind::MOVE
        | ValueKind::AGAIN => {
            let (items, is_sum) = (heap.items(value), heap.kind(value) == ValueKind::SUM);
            let depth = heap.descend(items.len(), depth)?;
            let mut objects = items.iter().filter(|item| !item.is_int());
            objects.try_for_each(|&item| settled(heap, item, is_sum, depth))
        }
        _ => Ok(()),
    }
}
