//! Truth, equality and order.

use std::cmp::Ordering;

use super::heap::Heap;
use super::numbers::{Number, number};
use super::value::{PyValue, ValueKind};
use super::{dicts, records};
use crate::stop::{Result, Stop, require};

#[inline]
pub(crate) fn truth(heap: &Heap, value: PyValue) -> Result<bool> {
    match value {
        _ if value.is_int() => Ok(value != PyValue::ZERO),
        PyValue::TRUE => Ok(true),
        PyValue::FALSE | PyValue::NONE => Ok(false),
        _ => truth_of_object(heap, value),
    }
}

fn truth_of_object(heap: &Heap, object: PyValue) -> Result<bool> {
    match (heap.kind(object), heap.items(object)) {
        (kind, items) if kind.is_collection() => Ok(!items.is_empty()),
        // The first item of each of these is a list, or the dict of a view.
        (ValueKind::DICT | ValueKind::VIEW | ValueKind::DEQUE | ValueKind::BYTES, items) => {
            truth_of_object(heap, items[0])
        }
        (ValueKind::RANGE, &[start, stop, step]) => Ok(stop.0.cmp(&start.0) == step.0.cmp(&0)),
        (ValueKind::FLOAT, _) => Ok(number(heap, object)?.to_float() != 0.0),
        (ValueKind::MARKER | ValueKind::CELL, _) => Err(Stop::Uncovered),
        _ => Ok(true),
    }
}

#[inline]
pub(crate) fn equal(heap: &Heap, a: PyValue, b: PyValue) -> Result<bool> {
    equal_at(heap, a, b, 0)
}

#[inline]
fn equal_at(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<bool> {
    if a == b || a.are_ints(b) || (a.is_letter() && b.is_letter()) {
        Ok(a == b)
    } else {
        equal_objects(heap, a, b, depth)
    }
}

fn equal_objects(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<bool> {
    let kinds = (records::kind(heap, a), records::kind(heap, b));
    let is_plain = |kind: ValueKind| {
        kind.is_collection()
            || kind.is_number()
            || matches!(kind, ValueKind::NONE | ValueKind::ENDING)
    };
    match kinds {
        (x, y) if x.is_number() && y.is_number() => {
            Ok(number(heap, a)?.order(number(heap, b)?)?.is_eq())
        }
        (x, y) if (x == y && x.is_sequence()) || (x.is_set() && y.is_set()) => {
            let (left, right) = (records::open(heap, a).1, records::open(heap, b).1);
            if left.len() != right.len() {
                return Ok(false);
            }
            let depth = heap.descend(left.len(), depth)?;
            for (&a, &b) in left.iter().zip(right) {
                if !equal_at(heap, a, b, depth)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (ValueKind::BAG | ValueKind::LIST, ValueKind::BAG | ValueKind::LIST) => {
            if heap.items(a).len() == heap.items(b).len() { Err(Stop::SetOrder) } else { Ok(false) }
        }
        (ValueKind::DICT, ValueKind::DICT) => equal_dicts(heap, a, b, depth),
        (ValueKind::NONE, _) | (_, ValueKind::NONE) => Ok(false),
        (x, y) => require(is_plain(x) && is_plain(y)).map(|()| false),
    }
}

fn equal_dicts(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<bool> {
    // Refuse two `Counter`s: whether `Counter(a=0) == Counter()` depends on the version of Python.
    require([a, b].iter().any(|&dict| dicts::missing(heap, dict) != dicts::COUNTER))?;
    let keys = heap.items(dicts::keys(heap, a));
    let depth = heap.descend(keys.len(), depth)?;
    if keys.len() != heap.span(dicts::keys(heap, b)).len() {
        return Ok(false);
    }
    for &key in keys {
        match (dicts::get(heap, a, key)?, dicts::get(heap, b, key)?) {
            (Some(left), Some(right)) if equal_at(heap, left, right, depth)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Python's `<`, for the values that it orders totally.
#[inline]
pub(crate) fn order(heap: &Heap, a: PyValue, b: PyValue) -> Result<Ordering> {
    if a.are_ints(b) || (a.is_letter() && b.is_letter()) {
        Ok(a.0.cmp(&b.0))
    } else {
        order_objects(heap, a, b, 0)
    }
}

fn order_objects(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<Ordering> {
    let kind = records::kind(heap, a);
    if kind.is_number() {
        return number(heap, a)?.order(number(heap, b)?);
    }
    require(kind.is_sequence() && kind == records::kind(heap, b))?;
    let (left, right) = (records::open(heap, a).1, records::open(heap, b).1);
    let depth = heap.descend(left.len().min(right.len()), depth)?;
    for (&a, &b) in left.iter().zip(right) {
        if a != b && (a.are_ints(b) || kind == ValueKind::STR) {
            return Ok(a.0.cmp(&b.0));
        }
        if !equal_at(heap, a, b, depth)? {
            return order_objects(heap, a, b, depth);
        }
    }
    Ok(left.len().cmp(&right.len()))
}

/// Leaves the case to CPython if two equal values can be told apart, as `1` and `True` can. Only
/// CPython knows which of them a set would keep, or would yield first.
pub(crate) fn require_alike(heap: &Heap, a: PyValue, b: PyValue) -> Result<()> {
    fn alike(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<()> {
        if a == b {
            return Ok(());
        }
        let kind = heap.kind(a);
        if kind != heap.kind(b)
            || a.is_int()
            || !matches!(
                kind,
                ValueKind::TUPLE
                    | ValueKind::STR
                    | ValueKind::FROZEN_SET
                    | ValueKind::BIG
                    | ValueKind::FLOAT
                    | ValueKind::RECORD
            )
            || heap.span(a).len() != heap.span(b).len()
            || (a.is_fixed() && b.is_fixed())
        {
            return Err(Stop::SetOrder);
        }
        let depth = heap.descend(heap.items(a).len(), depth)?;
        heap.items(a).iter().zip(heap.items(b)).try_for_each(|(&a, &b)| alike(heap, a, b, depth))
    }
    alike(heap, a, b, 0)
}

/// Stops unless `value` may be in a set or be the key of a dict.
#[inline]
pub(crate) fn require_hashable(heap: &Heap, value: PyValue) -> Result<()> {
    fn object(heap: &Heap, value: PyValue, depth: u32) -> Result<()> {
        match heap.kind(value) {
            ValueKind::STR
            | ValueKind::FROZEN_SET
            | ValueKind::BIG
            | ValueKind::BOOL
            | ValueKind::NONE
            | ValueKind::RECORD => Ok(()),
            // Only a tuple that holds nothing mutable is given a serial number.
            ValueKind::TUPLE if heap.note(value) != 0 => Ok(()),
            ValueKind::TUPLE => {
                let depth = heap.descend(heap.items(value).len(), depth)?;
                let mut objects = heap.items(value).iter().filter(|item| !item.is_int());
                objects.try_for_each(|&item| object(heap, item, depth))
            }
            _ => Err(Stop::Uncovered),
        }
    }
    if value.is_int() { Ok(()) } else { object(heap, value, 0) }
}

/// `value` with booleans replaced by integers and named tuples by plain ones, at every depth. For
/// example, `(True, 2)` becomes `(1, 2)`.
pub(crate) fn plainest_equal(heap: &mut Heap, value: PyValue, depth: u32) -> Result<PyValue> {
    let value = records::plain(heap, value)?;
    let kind = heap.kind(value);
    if kind == ValueKind::BOOL {
        return Ok(PyValue::int((value == PyValue::TRUE).into()));
    }
    if !matches!(kind, ValueKind::TUPLE | ValueKind::FROZEN_SET) {
        return Ok(value);
    }
    let (depth, mut result) = (heap.descend(heap.span(value).len(), depth)?, value);
    for (index, address) in heap.span(value).enumerate() {
        let item = plainest_equal(heap, heap.word(address), depth)?;
        if item != heap.word(address) {
            if result == value {
                result = heap.copy(kind, heap.span(value))?;
            }
            heap.items_mut(result)[index] = item;
        }
    }
    Ok(result)
}

/// A total order on hashable values, by which the evaluator sorts the elements of a set and the
/// keys of a dict. It gives `Equal` only where Python's `==` holds.
#[inline(always)]
pub(crate) fn canonical(heap: &Heap, a: PyValue, b: PyValue) -> Result<Ordering> {
    if a.are_ints(b) {
        Ok(a.0.cmp(&b.0))
    } else if heap.kind(a) == ValueKind::STR && heap.kind(b) == ValueKind::STR {
        let (left, right) = (heap.items(a), heap.items(b));
        heap.charge(1 + left.len().min(right.len()));
        Ok(left.cmp(right))
    } else {
        canonical_objects(heap, a, b, 0)
    }
}

fn canonical_objects(heap: &Heap, a: PyValue, b: PyValue, depth: u32) -> Result<Ordering> {
    let class = |value| Some(records::kind(heap, value)).filter(|kind| !kind.is_number());
    match (class(a), class(b)) {
        _ if a == b => Ok(Ordering::Equal),
        (None, None) => match (number(heap, a)?, number(heap, b)?) {
            (Number::Int(x), Number::Int(y)) if x != y || heap.kind(a) == heap.kind(b) => {
                Ok(x.cmp(&y))
            }
            _ => Err(Stop::SetOrder),
        },
        (x, y) if x != y => Ok(x.cmp(&y)),
        (kind, _) => {
            let (left, right) = (records::open(heap, a).1, records::open(heap, b).1);
            let depth = heap.descend(left.len().min(right.len()), depth)?;
            for (&a, &b) in left.iter().zip(right).filter(|(a, b)| a != b) {
                if a.are_ints(b) || kind == Some(ValueKind::STR) {
                    return Ok(a.0.cmp(&b.0));
                }
                match canonical_objects(heap, a, b, depth)? {
                    Ordering::Equal => {}
                    unequal => return Ok(unequal),
                }
            }
            if left.len() == right.len()
                && [a, b].iter().any(|&x| heap.kind(x) == ValueKind::RECORD)
            {
                require_alike(heap, a, b)?;
            }
            Ok(left.len().cmp(&right.len()))
        }
    }
}

/// A stable sort by a comparison that may fail. The standard library's sort cannot pass an error
/// on, and may panic if it is given a made-up ordering instead.
pub(crate) fn sort_by<T: Copy>(
    items: &mut [T],
    compare: &impl Fn(T, T) -> Result<Ordering>,
) -> Result<()> {
    if items.len() <= 12 {
        for end in 1..items.len() {
            let mut at = end;
            while at > 0 && compare(items[at], items[at - 1])?.is_lt() {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return Ok(());
    }
    let middle = items.len() / 2;
    let mut left = items[..middle].to_vec();
    sort_by(&mut left, compare)?;
    sort_by(&mut items[middle..], compare)?;
    let (mut next, mut right) = (0, middle);
    for item in left {
        while right < items.len() && compare(items[right], item)?.is_lt() {
            items[next] = items[right];
            (next, right) = (next + 1, right + 1);
        }
        items[next] = item;
        next += 1;
    }
    Ok(())
}

/// Sorts the items of `object` in place.
pub(crate) fn sort_items(
    heap: &mut Heap,
    object: PyValue,
    compare: impl Fn(&Heap, PyValue, PyValue) -> Result<Ordering>,
) -> Result<()> {
    let items = heap.items_mut(object);
    let len = items.len();
    if items.iter().all(|item| item.is_int()) || items.iter().all(|item| item.is_letter()) {
        items.sort_unstable_by_key(|item| item.0);
    } else {
        let mut sorted = smallvec::SmallVec::<[PyValue; 16]>::from_slice(items);
        sort_by(&mut sorted, &|a, b| compare(heap, a, b))?;
        heap.items_mut(object).copy_from_slice(&sorted);
    }
    heap.charge(len * (len + 1).ilog2() as usize);
    Ok(())
}
