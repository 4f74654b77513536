//! The methods that several types have. Each takes the object first.

use super::heap::Heap;
use super::iteration::collection;
use super::value::{PyValue, ValueKind};
use super::{dicts, lists, operators, queues, sequences, sets, strings};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::BinaryOp;

fn is_list_or_set(heap: &Heap, object: PyValue) -> bool {
    matches!(heap.kind(object), ValueKind::LIST | ValueKind::BAG | ValueKind::SET)
}

pub(crate) fn append(heap: &mut Heap, object: PyValue, item: PyValue) -> Result<()> {
    if heap.kind(object) == ValueKind::DEQUE {
        return queues::push(heap, object, item, false);
    }
    lists::unlock_any_order(heap, object)?;
    heap.append(object, item)
}

pub(crate) fn extend(heap: &mut Heap, object: PyValue, source: PyValue) -> Result<()> {
    if heap.kind(object) == ValueKind::DEQUE {
        return queues::extend(heap, object, source);
    }
    lists::unlock_any_order(heap, object)?;
    operators::update(heap, BinaryOp::Add, object, source).map(|_| ())
}

pub(crate) fn clear(heap: &mut Heap, object: PyValue) -> Result<()> {
    require(is_list_or_set(heap, object))?;
    heap.unlock(object).map(|()| heap.set_len(object, 0))
}

pub(crate) fn copy(heap: &mut Heap, object: PyValue) -> Result<PyValue> {
    match heap.kind(object) {
        ValueKind::DICT => {
            let copy = dicts::empty(heap, dicts::missing(heap, object));
            dicts::update(heap, copy, object).map(|()| copy)
        }
        ValueKind::FROZEN_SET => Ok(object),
        kind => {
            require(is_list_or_set(heap, object)).and_then(|()| heap.copy(kind, heap.span(object)))
        }
    }
}

pub(crate) fn count(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    match *arguments {
        [object, ..] if heap.kind(object) == ValueKind::STR => strings::count(heap, arguments),
        [object, wanted] => sequences::count(heap, object, wanted),
        _ => Err(Stop::Uncovered),
    }
}

pub(crate) fn index(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    match heap.kind(arguments[0]) {
        ValueKind::STR => strings::find(heap, arguments, false)?.ok_or(Stop::Uncovered),
        _ => sequences::index_of(heap, arguments[0], arguments[1], &arguments[2..]),
    }
}

pub(crate) fn pop(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    match (heap.kind(arguments[0]), arguments) {
        (ValueKind::DICT, &[dict, key, ref default @ ..]) => {
            dicts::remove(heap, dict, key)?.or(default.first().copied()).ok_or(Stop::Uncovered)
        }
        (ValueKind::SET, &[set]) if let [only] = *heap.items(set) => {
            sets::discard(heap, set, only).map(|_| only)
        }
        (ValueKind::SET, _) => Err(Stop::SetOrder),
        (ValueKind::DEQUE, &[deque]) => queues::pop(heap, deque, false),
        (_, &[list]) => lists::pop(heap, list, PyValue::int(-1)),
        (_, &[list, index]) => lists::pop(heap, list, index),
        _ => Err(Stop::Uncovered),
    }
}

pub(crate) fn remove(heap: &mut Heap, object: PyValue, item: PyValue) -> Result<()> {
    match heap.kind(object) {
        ValueKind::SET => require(sets::discard(heap, object, item)?),
        _ => lists::remove(heap, object, item),
    }
}

fn as_set(heap: &mut Heap, source: PyValue) -> Result<PyValue> {
    let source = collection(heap, source)?;
    if heap.kind(source).is_set() { Ok(source) } else { sets::make(heap, ValueKind::SET, source) }
}

/// `union` and the like, which take any iterables.
pub(crate) fn combine(heap: &mut Heap, op: BinaryOp, arguments: &[PyValue]) -> Result<PyValue> {
    require(heap.kind(arguments[0]).is_set())?;
    if let &[set] = arguments {
        return copy(heap, set);
    }
    arguments[1..].iter().try_fold(arguments[0], |result, &other| {
        let other = as_set(heap, other)?;
        sets::combine(heap, op, result, other)
    })
}

pub(crate) fn combine_in_place(heap: &mut Heap, op: BinaryOp, arguments: &[PyValue]) -> Result<()> {
    if op == BinaryOp::BitOr
        && heap.kind(arguments[1]) == ValueKind::LIST
        && let [item] = *heap.items(arguments[1])
    {
        // `set.update(iterator)` is compiled to one call per item, each with a list of that item.
        // Insert it directly, since a merge would copy the whole set each time.
        return sets::unlock(heap, arguments[0]).and_then(|()| sets::add(heap, arguments[0], item));
    }
    let other = as_set(heap, arguments[1])?;
    sets::update(heap, op, arguments[0], other)
}

pub(crate) fn update(heap: &mut Heap, arguments: &[PyValue]) -> Result<()> {
    let (object, source) = (arguments[0], arguments[1]);
    if heap.kind(object) != ValueKind::DICT {
        return combine_in_place(heap, BinaryOp::BitOr, arguments);
    }
    heap.unlock(object)?;
    match dicts::missing(heap, object) {
        dicts::COUNTER => dicts::tally(heap, object, source),
        _ => dicts::update(heap, object, source),
    }
}

pub(crate) fn view(heap: &mut Heap, dict: PyValue, which: PyValue) -> Result<PyValue> {
    require(heap.kind(dict) == ValueKind::DICT)?;
    Ok(heap.object(ValueKind::VIEW, &[dict, which]))
}

pub(crate) fn set_default(
    heap: &mut Heap,
    dict: PyValue,
    key: PyValue,
    value: PyValue,
) -> Result<PyValue> {
    if let Some(present) = dicts::get(heap, dict, key)? {
        return Ok(present);
    }
    heap.unlock(dict)?;
    dicts::set(heap, dict, key, value).map(|()| value)
}
