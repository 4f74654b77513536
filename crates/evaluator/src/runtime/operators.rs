//! Python's operators, for operands of any type. The machine has its own paths for small integers.

use super::compare::{equal, order};
use super::heap::Heap;
use super::iteration::{collection, sequence};
use super::sequences::{self, Steps, position};
use super::value::{PyValue, ValueKind};
use super::{dicts, formatting, lists, numbers, queues, records, sets, strings};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::{BinaryOp, CompareOp};

pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, a: PyValue, b: PyValue) -> Result<PyValue> {
    match (op, heap.kind(a), heap.kind(b)) {
        (BinaryOp::Mod, ValueKind::STR, _) => formatting::percent(heap, a, b),
        (_, ValueKind::RECORD, _) | (_, _, ValueKind::RECORD) => {
            let (a, b) = (records::plain(heap, a)?, records::plain(heap, b)?);
            binary(heap, op, a, b)
        }
        (BinaryOp::Add, left, _) if left.is_collection() => sequences::concatenate(heap, a, b),
        (BinaryOp::Mult, left, _) if left.is_collection() => sequences::repeat(heap, a, b),
        (BinaryOp::Mult, _, right) if right.is_collection() => sequences::repeat(heap, b, a),
        (_, left, _) if left.is_set() => sets::combine(heap, op, a, b),
        _ => numbers::binary(heap, op, a, b),
    }
}

/// `a += b` and the like, which change a list or a set in place.
pub(crate) fn update(heap: &mut Heap, op: BinaryOp, a: PyValue, b: PyValue) -> Result<PyValue> {
    match (heap.kind(a), op) {
        (ValueKind::LIST | ValueKind::BAG, BinaryOp::Add) => {
            let items = collection(heap, b)?;
            heap.unlock(a)?;
            lists::extend(heap, a, items)?;
        }
        (ValueKind::LIST | ValueKind::BAG, _) => {
            let len = lists::unlock(heap, a)?;
            let result = binary(heap, op, a, b)?;
            let items = heap.items(result).to_vec();
            lists::splice(heap, a, 0..len, &items)?;
        }
        (ValueKind::SET, _) => sets::update(heap, op, a, b)?,
        _ => return binary(heap, op, a, b),
    }
    Ok(a)
}

pub(crate) fn compare(heap: &mut Heap, op: CompareOp, a: PyValue, b: PyValue) -> Result<bool> {
    use CompareOp::*;
    heap.charge(2);
    match op {
        Eq | NotEq => Ok(equal(heap, a, b)? == (op == Eq)),
        In | NotIn => Ok(contains(heap, b, a)? == (op == In)),
        Is | IsNot => Ok(is_same_object(heap, a, b)? == (op == Is)),
        _ if heap.kind(a).is_set() && heap.kind(b).is_set() => {
            let (part, whole) = if matches!(op, Lt | LtE) { (a, b) } else { (b, a) };
            let spare = usize::from(matches!(op, Lt | Gt));
            Ok(heap.span(part).len() + spare <= heap.span(whole).len()
                && sets::is_subset(heap, part, whole)?)
        }
        Lt => Ok(order(heap, a, b)?.is_lt()),
        LtE => Ok(order(heap, a, b)?.is_le()),
        Gt => Ok(order(heap, a, b)?.is_gt()),
        GtE => Ok(order(heap, a, b)?.is_ge()),
    }
}

fn is_same_object(heap: &Heap, a: PyValue, b: PyValue) -> Result<bool> {
    let is_singleton =
        |x| matches!(heap.kind(x), ValueKind::NONE | ValueKind::BOOL | ValueKind::ENDING);
    if is_singleton(a) || is_singleton(b) {
        return Ok(a == b);
    }
    // Whether equal numbers or tuples are the same object is an implementation detail of CPython,
    // so one operand must be mutable.
    let can_change = |x| matches!(heap.kind(x), ValueKind::LIST | ValueKind::SET | ValueKind::DICT);
    require(can_change(a) || can_change(b))?;
    // One CPython object may have two copies here, such as a list that two globals both hold. So
    // two equal constants at different addresses are refused.
    if a != b && !a.is_int() && !b.is_int() && heap.is_shared(a) && heap.is_shared(b) {
        require(heap.kind(a) != heap.kind(b) || !equal(heap, a, b)?)?;
    }
    Ok(a == b)
}

pub(crate) fn contains(heap: &mut Heap, container: PyValue, wanted: PyValue) -> Result<bool> {
    match heap.kind(container) {
        ValueKind::STR => strings::contains(heap, container, wanted),
        ValueKind::SET | ValueKind::FROZEN_SET => sets::contains(heap, container, wanted),
        ValueKind::RANGE => Ok(Steps::of_range(heap, container).contains(numbers::small(wanted)?)),
        ValueKind::DICT => Ok(dicts::get(heap, container, wanted)?.is_some()),
        ValueKind::VIEW if heap.items(container)[1] == dicts::OF_KEYS => {
            Ok(dicts::get(heap, heap.items(container)[0], wanted)?.is_some())
        }
        ValueKind::BYTES => contains(heap, queues::items(heap, container), queues::byte(wanted)?),
        ValueKind::VIEW if heap.items(container)[1] == dicts::OF_ITEMS => Err(Stop::Uncovered),
        _ => {
            let items = collection(heap, container)?;
            Ok(sequences::find(heap, heap.items(items), wanted)?.is_some())
        }
    }
}

pub(crate) fn len(heap: &Heap, value: PyValue) -> Result<usize> {
    match heap.kind(value) {
        kind if kind.is_collection() => Ok(heap.span(value).len()),
        ValueKind::RANGE => Some(Steps::of_range(heap, value).len)
            .filter(|len| *len < 1 << 62)
            .ok_or(Stop::Overflow),
        ValueKind::DICT => len(heap, dicts::keys(heap, value)),
        ValueKind::VIEW | ValueKind::DEQUE | ValueKind::BYTES => len(heap, heap.items(value)[0]),
        ValueKind::RECORD => Ok(records::open(heap, value).1.len()),
        _ => Err(Stop::Uncovered),
    }
}

pub(crate) fn index(heap: &mut Heap, container: PyValue, key: PyValue) -> Result<PyValue> {
    match heap.kind(container) {
        ValueKind::RANGE => {
            let range = Steps::of_range(heap, container);
            Ok(PyValue::int(range.get(position(range.len, key)?)))
        }
        ValueKind::DICT => dicts::index(heap, container, key),
        ValueKind::DEQUE | ValueKind::BYTES => index(heap, queues::items(heap, container), key),
        ValueKind::RECORD => {
            let fields = records::open(heap, container).1;
            Ok(fields[position(fields.len(), key)?])
        }
        _ => {
            let (_, span) = sequences::open(heap, container)?;
            Ok(heap.word(span.start + position(span.len(), key)?))
        }
    }
}

#[inline]
pub(crate) fn store(
    heap: &mut Heap,
    container: PyValue,
    key: PyValue,
    value: PyValue,
) -> Result<()> {
    let (container, value) = match heap.kind(container) {
        ValueKind::DICT => {
            heap.unlock(container)?;
            return dicts::set(heap, container, key, value);
        }
        ValueKind::DEQUE => (queues::items(heap, container), value),
        ValueKind::BYTES => (queues::items(heap, container), queues::byte(value)?),
        _ => (container, value),
    };
    let at = position(lists::unlock(heap, container)?, key)?;
    heap.items_mut(container)[at] = value;
    Ok(())
}

pub(crate) fn delete(heap: &mut Heap, container: PyValue, key: PyValue) -> Result<()> {
    match heap.kind(container) {
        ValueKind::DICT => require(dicts::remove(heap, container, key)?.is_some()),
        _ => lists::pop(heap, container, key).map(|_| ()),
    }
}

/// Spreads `source` over `targets`, of which the one at `starred` takes a list of what is left
/// over.
pub(crate) fn unpack(
    heap: &mut Heap,
    source: PyValue,
    targets: &mut [PyValue],
    starred: Option<usize>,
) -> Result<()> {
    let source = sequence(heap, source)?;
    let span = heap.span(source);
    let Some(starred) = starred else {
        require(span.len() == targets.len())?;
        targets.copy_from_slice(heap.words(span));
        return Ok(());
    };
    require(span.len() + 1 >= targets.len())?;
    let rest = span.start + starred..span.end - (targets.len() - starred - 1);
    targets[..starred].copy_from_slice(heap.words(span.start..rest.start));
    targets[starred + 1..].copy_from_slice(heap.words(rest.end..span.end));
    targets[starred] = heap.copy(ValueKind::LIST, rest)?;
    Ok(())
}
