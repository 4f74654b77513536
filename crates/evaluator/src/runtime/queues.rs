//! `deque`, `bytearray`, and the functions of `heapq`.
//!
//! A deque and a byte array each hold a list of their items, and a count of the changes to their
//! length: Python raises if a deque changes during a loop over it.

use super::compare::order;
use super::heap::Heap;
use super::iteration::sequence;
use super::lists::{self, splice};
use super::numbers::small;
use super::value::{Kind, Value};
use crate::stop::{Result, Stop, require};

pub(crate) fn items(heap: &Heap, container: Value) -> Value {
    heap.items(container)[0]
}

pub(crate) fn changes(heap: &Heap, container: Value) -> Value {
    heap.items(container)[1]
}

fn holding(heap: &mut Heap, kind: Kind, source: Option<Value>) -> Result<Value> {
    let span = match source {
        Some(source) => sequence(heap, source).map(|items| heap.span(items))?,
        None => 0..0,
    };
    let list = heap.copy(Kind::LIST, span)?;
    Ok(heap.object(kind, &[list, Value::ZERO]))
}

pub(crate) fn new_deque(heap: &mut Heap, arguments: &[Value]) -> Result<Value> {
    holding(heap, Kind::DEQUE, arguments.first().copied())
}

/// The list of a deque whose length is about to change.
fn unlock(heap: &mut Heap, deque: Value) -> Result<Value> {
    require(heap.kind(deque) == Kind::DEQUE)?;
    heap.unlock(deque)?;
    heap.items_mut(deque)[1].0 += Value::int(1).0;
    Ok(items(heap, deque))
}

pub(crate) fn push(heap: &mut Heap, deque: Value, item: Value, on_left: bool) -> Result<()> {
    let list = unlock(heap, deque)?;
    if on_left { splice(heap, list, 0..0, &[item]) } else { heap.append(list, item) }
}

pub(crate) fn extend(heap: &mut Heap, deque: Value, source: Value) -> Result<()> {
    let source = sequence(heap, source)?;
    heap.charge(heap.span(source).len());
    heap.span(source).try_for_each(|address| push(heap, deque, heap.word(address), false))
}

pub(crate) fn pop(heap: &mut Heap, deque: Value, on_left: bool) -> Result<Value> {
    let list = unlock(heap, deque)?;
    if on_left {
        heap.take_first(list).ok_or(Stop::Uncovered)
    } else {
        lists::pop(heap, list, Value::int(-1))
    }
}

pub(crate) fn rotate(heap: &mut Heap, deque: Value, steps: Value) -> Result<()> {
    let (list, steps) = (unlock(heap, deque)?, small(steps)?);
    let len = heap.span(list).len();
    heap.charge(len);
    heap.items_mut(list).rotate_right(steps.rem_euclid(len.max(1) as i64) as usize);
    Ok(())
}

/// What a byte array stores for `value`.
pub(crate) fn byte(value: Value) -> Result<Value> {
    let byte = small(value)?;
    require((0..256).contains(&byte)).map(|()| Value::int(byte))
}

pub(crate) fn bytes_of(heap: &mut Heap, bytes: impl ExactSizeIterator<Item = u8>) -> Result<Value> {
    heap.reserve(bytes.len()).map_err(|_| Stop::Uncovered)?;
    let address = heap.begin();
    for byte in bytes {
        heap.push(Value::int(byte.into()));
    }
    let list = heap.finish(address, Kind::LIST);
    Ok(heap.object(Kind::BYTES, &[list, Value::ZERO]))
}

/// `bytearray(length)` or `bytearray(numbers)`.
pub(crate) fn new_bytes(heap: &mut Heap, source: Value) -> Result<Value> {
    if let Ok(len) = small(source) {
        let len = usize::try_from(len).map_err(|_| Stop::Uncovered)?;
        return bytes_of(heap, std::iter::repeat_n(0, len));
    }
    require(heap.kind(source) != Kind::STR)?;
    let bytes = holding(heap, Kind::BYTES, Some(source))?;
    for item in heap.items_mut(items(heap, bytes)) {
        *item = byte(*item)?;
    }
    Ok(bytes)
}

// Code can see the order of the list under a heap, so these two move items just as CPython's do.

/// Moves the item at `at` towards `top` while it is less than its parent.
fn rise(heap: &mut Heap, list: Value, top: usize, mut at: usize) -> Result<()> {
    while at > top && order(heap, heap.items(list)[at], heap.items(list)[(at - 1) / 2])?.is_lt() {
        heap.charge(4);
        heap.items_mut(list).swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
    Ok(())
}

/// Moves the item at `top` down to a leaf along the lesser children, and lets it rise from there.
fn settle(heap: &mut Heap, list: Value, top: usize) -> Result<()> {
    let mut at = top;
    loop {
        let child = match heap.items(list).get(2 * at + 1..).unwrap_or_default() {
            [] => return rise(heap, list, top, at),
            &[left, right, ..] if !order(heap, left, right)?.is_lt() => 2 * at + 2,
            _ => 2 * at + 1,
        };
        heap.charge(4);
        heap.items_mut(list).swap(at, child);
        at = child;
    }
}

pub(crate) fn heapify(heap: &mut Heap, list: Value) -> Result<()> {
    (0..lists::unlock(heap, list)? / 2).rev().try_for_each(|top| settle(heap, list, top))
}

pub(crate) fn heap_push(heap: &mut Heap, list: Value, item: Value) -> Result<()> {
    let len = lists::unlock(heap, list)?;
    heap.append(list, item)?;
    rise(heap, list, 0, len)
}

pub(crate) fn heap_replace(heap: &mut Heap, list: Value, item: Value) -> Result<Value> {
    require(lists::unlock(heap, list)? > 0)?;
    let least = std::mem::replace(&mut heap.items_mut(list)[0], item);
    settle(heap, list, 0).map(|()| least)
}

pub(crate) fn heap_pop(heap: &mut Heap, list: Value) -> Result<Value> {
    let last = lists::pop(heap, list, Value::int(-1))?;
    if heap.span(list).is_empty() { Ok(last) } else { heap_replace(heap, list, last) }
}

pub(crate) fn heap_push_pop(heap: &mut Heap, list: Value, item: Value) -> Result<Value> {
    let passes =
        lists::unlock(heap, list)? == 0 || !order(heap, heap.items(list)[0], item)?.is_lt();
    if passes { Ok(item) } else { heap_replace(heap, list, item) }
}
