//! Changing a list in place.

use std::ops::Range;

use super::compare::{order, require_alike, sort_items};
use super::heap::Heap;
use super::numbers::small;
use super::sequences::{Steps, find, position};
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

/// Stops unless `list` is a list that may be changed, and returns its length.
#[inline]
pub(crate) fn unlock(heap: &Heap, list: PyValue) -> Result<usize> {
    match heap.kind(list) {
        ValueKind::LIST => heap.unlock(list).map(|()| heap.span(list).len()),
        ValueKind::BAG => Err(Stop::SetOrder),
        _ => Err(Stop::Uncovered),
    }
}

/// Like `unlock`, but it also accepts a bag (a list of unknown order). It is for changes such as
/// `append` and `sort`, which need no index.
#[inline]
pub(crate) fn unlock_any_order(heap: &Heap, list: PyValue) -> Result<()> {
    require(matches!(heap.kind(list), ValueKind::LIST | ValueKind::BAG))?;
    heap.unlock(list)
}

/// Puts `new` in place of the items at the indices `old`.
pub(crate) fn splice(
    heap: &mut Heap,
    list: PyValue,
    old: Range<usize>,
    new: &[PyValue],
) -> Result<()> {
    let len = heap.span(list).len();
    for _ in old.len()..new.len() {
        heap.append(list, PyValue::ZERO)?;
    }
    let items = heap.items_mut(list);
    items.copy_within(old.end..len, old.start + new.len());
    items[old.start..][..new.len()].copy_from_slice(new);
    heap.set_len(list, len - old.len() + new.len());
    heap.charge(2 + new.len() + (len - old.end) / 8);
    Ok(())
}

/// Adds the items of `collection`. If their order is unknown, so is that of the list from now on.
pub(crate) fn extend(heap: &mut Heap, list: PyValue, collection: PyValue) -> Result<()> {
    let (kind, span) = heap.open(collection);
    if !kind.is_sequence() && span.len() > 1 {
        heap.set_kind(list, ValueKind::BAG);
        heap.has_shuffled = true;
    }
    heap.reserve(span.len())?;
    heap.charge(span.len());
    span.into_iter().try_for_each(|address| heap.append(list, heap.word(address)))
}

pub(crate) fn insert(heap: &mut Heap, list: PyValue, index: PyValue, item: PyValue) -> Result<()> {
    let len = unlock(heap, list)? as i64;
    let index = small(index)?;
    let at = if index < 0 { (index + len).max(0) } else { index.min(len) } as usize;
    splice(heap, list, at..at, &[item])
}

pub(crate) fn pop(heap: &mut Heap, list: PyValue, index: PyValue) -> Result<PyValue> {
    let at = position(unlock(heap, list)?, index)?;
    let item = heap.items(list)[at];
    splice(heap, list, at..at + 1, &[]).map(|()| item)
}

pub(crate) fn remove(heap: &mut Heap, list: PyValue, item: PyValue) -> Result<()> {
    unlock(heap, list)?;
    let at = find(heap, heap.items(list), item)?.ok_or(Stop::Uncovered)?;
    splice(heap, list, at..at + 1, &[])
}

/// `list[start:stop:step] = new`, or `del` of that slice if there is no `new`.
pub(crate) fn assign_slice(
    heap: &mut Heap,
    list: PyValue,
    ends: [PyValue; 3],
    new: Option<&[PyValue]>,
) -> Result<()> {
    let picked = Steps::of_slice(unlock(heap, list)?, ends)?;
    if picked.step == 1 {
        let start = picked.start as usize;
        return splice(heap, list, start..start + picked.len, new.unwrap_or_default());
    }
    heap.charge(heap.span(list).len());
    let Some(new) = new else {
        let items = (0..).zip(heap.items(list));
        let kept: Vec<_> = items.filter(|(at, _)| !picked.contains(*at)).map(|(_, x)| *x).collect();
        return splice(heap, list, 0..heap.span(list).len(), &kept);
    };
    require(new.len() == picked.len)?;
    for (index, &item) in new.iter().enumerate() {
        heap.items_mut(list)[picked.get(index) as usize] = item;
    }
    Ok(())
}

/// Sorts a list in place. A bag (a list of unknown order) becomes an ordinary list.
pub(crate) fn sort(heap: &mut Heap, list: PyValue, descending: bool) -> Result<()> {
    // Reverse before and after sorting, so that equal items keep their order, as in Python.
    if descending {
        heap.items_mut(list).reverse();
    }
    sort_items(heap, list, order)?;
    if descending {
        heap.items_mut(list).reverse();
    }
    if heap.kind(list) == ValueKind::BAG {
        for pair in heap.items(list).windows(2) {
            if order(heap, pair[0], pair[1])?.is_eq() {
                require_alike(heap, pair[0], pair[1])?;
            }
        }
        heap.set_kind(list, ValueKind::LIST);
    }
    Ok(())
}

/// `bisect_left`, or `bisect_right` if `after_equals`.
pub(crate) fn bisect(heap: &Heap, arguments: &[PyValue], after_equals: bool) -> Result<PyValue> {
    let &[sequence, wanted, ref ends @ ..] = arguments else { return Err(Stop::Uncovered) };
    let items = heap.words(super::sequences::open(heap, sequence)?.1);
    let end = |which: usize, default| ends.get(which).map_or(Ok(default), |&end| small(end));
    let (mut low, mut high) = (end(0, 0)?, end(1, items.len() as i64)?);
    require(ends.len() <= 2 && low >= 0 && (0..=items.len() as i64).contains(&high))?;
    while low < high {
        let middle = (low + high) / 2;
        let side = order(heap, items[middle as usize], wanted)?;
        heap.charge(2);
        if side.is_lt() || (after_equals && side.is_eq()) {
            low = middle + 1
        } else {
            high = middle
        }
    }
    Ok(PyValue::int(low))
}
