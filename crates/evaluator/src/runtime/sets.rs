//! Sets, as sorted arrays. That order is not CPython's, so no function here lets the rules see it.

use std::cmp::Ordering;

use super::compare::{canonical, require_hashable, sort_items};
use super::heap::Heap;
use super::lists::splice;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::BinaryOp;

/// The index among `len` sorted values at which `wanted` is, or else at which it would be.
#[inline]
pub(crate) fn locate(
    heap: &Heap,
    len: usize,
    value_at: impl Fn(usize) -> PyValue,
    wanted: PyValue,
) -> Result<std::result::Result<usize, usize>> {
    require_hashable(heap, wanted)?;
    heap.charge(2 * (len + 1).ilog2() as usize);
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = (low + high) / 2;
        match canonical(heap, value_at(middle), wanted)? {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(Ok(middle)),
            Ordering::Greater => high = middle,
        }
    }
    Ok(Err(low))
}

#[inline]
fn find(heap: &Heap, set: PyValue, wanted: PyValue) -> Result<std::result::Result<usize, usize>> {
    let items = heap.items(set);
    locate(heap, items.len(), |at| items[at], wanted)
}

pub(crate) fn contains(heap: &Heap, set: PyValue, wanted: PyValue) -> Result<bool> {
    Ok(find(heap, set, wanted)?.is_ok())
}

/// A new set of `kind` with the items of `collection`.
pub(crate) fn make(heap: &mut Heap, kind: ValueKind, collection: PyValue) -> Result<PyValue> {
    let (given, span) = heap.open(collection);
    let set = heap.copy(kind, span)?;
    if given.is_set() || matches!(heap.items(set), [only] if only.is_int()) {
        return Ok(set);
    }
    heap.items(set).iter().try_for_each(|&item| require_hashable(heap, item))?;
    sort_items(heap, set, canonical)?;
    let mut len = 0;
    for index in 0..heap.span(set).len() {
        let items = heap.items(set);
        let item = items[index];
        if len == 0 || canonical(heap, items[len - 1], item)?.is_ne() {
            heap.items_mut(set)[len] = item;
            len += 1;
        }
    }
    heap.set_len(set, len);
    Ok(set)
}

/// `a | b`, `a & b`, `a - b` or `a ^ b`.
pub(crate) fn combine(heap: &mut Heap, op: BinaryOp, a: PyValue, b: PyValue) -> Result<PyValue> {
    require(heap.kind(a).is_set() && heap.kind(b).is_set())?;
    let (keeps_left, keeps_shared, keeps_right) = match op {
        BinaryOp::BitOr => (true, true, true),
        BinaryOp::BitAnd => (false, true, false),
        BinaryOp::Sub => (true, false, false),
        BinaryOp::BitXor => (true, false, true),
        _ => return Err(Stop::Uncovered),
    };
    let ((kind, mut left), mut right) = (heap.open(a), heap.span(b));
    heap.reserve(left.len() + right.len())?;
    heap.charge(left.len() + right.len());
    // With one item on the right, as in `seen | {x}`, copy the items before and after its place
    // instead of merging.
    if keeps_left && let &[item] = heap.words(right.clone()) {
        let found = find(heap, a, item)?;
        let (Ok(at) | Err(at)) = found;
        let (address, at) = (heap.begin(), left.start + at);
        heap.push_span(left.start..at);
        if found.is_err() && keeps_right {
            heap.push(item);
        }
        heap.push_span(at + usize::from(found.is_ok() && !keeps_shared)..left.end);
        return Ok(heap.finish(address, kind));
    }
    let address = heap.begin();
    while !left.is_empty() && !right.is_empty() {
        let (x, y) = (heap.word(left.start), heap.word(right.start));
        let side = canonical(heap, x, y)?;
        match side {
            Ordering::Less if keeps_left => heap.push(x),
            Ordering::Equal if keeps_shared => heap.push(x),
            Ordering::Greater if keeps_right => heap.push(y),
            _ => {}
        }
        left.start += usize::from(side.is_le());
        right.start += usize::from(side.is_ge());
    }
    if keeps_left {
        heap.push_span(left);
    }
    if keeps_right {
        heap.push_span(right);
    }
    Ok(heap.finish(address, kind))
}

pub(crate) fn is_subset(heap: &Heap, part: PyValue, whole: PyValue) -> Result<bool> {
    for &item in heap.items(part) {
        if !contains(heap, whole, item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(crate) fn unlock(heap: &Heap, set: PyValue) -> Result<()> {
    require(heap.kind(set) == ValueKind::SET)?;
    heap.unlock(set)
}

/// `set |= other` and the like.
pub(crate) fn update(heap: &mut Heap, op: BinaryOp, set: PyValue, other: PyValue) -> Result<()> {
    unlock(heap, set)?;
    let result = combine(heap, op, set, other)?;
    heap.set_len(set, 0);
    heap.span(result).try_for_each(|address| heap.append(set, heap.word(address)))
}

/// `set.add(item)`. The caller must have checked that `set` may be changed.
pub(crate) fn add(heap: &mut Heap, set: PyValue, item: PyValue) -> Result<()> {
    match find(heap, set, item)? {
        Ok(_) => Ok(()),
        Err(at) => splice(heap, set, at..at, &[item]),
    }
}

/// `set.discard(item)`. Returns whether `item` was there.
pub(crate) fn discard(heap: &mut Heap, set: PyValue, item: PyValue) -> Result<bool> {
    unlock(heap, set)?;
    match find(heap, set, item)? {
        Ok(at) => splice(heap, set, at..at + 1, &[]).map(|()| true),
        Err(_) => Ok(false),
    }
}
