//! Operations where it matters whether two names refer to one object: storing in a *memo* (a global
//! dict or list in which the rules keep results), and `copy.deepcopy`.

use super::compare::{plainest_equal, require_hashable};
use super::heap::Heap;
use super::numbers::small;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

/// The key under which the machine caches `memo[key]`. `number` says which global `memo` is.
pub(crate) fn memo_key(
    heap: &mut Heap,
    memo: PyValue,
    key: PyValue,
    number: PyValue,
) -> Result<PyValue> {
    let key = match heap.kind(memo) {
        ValueKind::LIST => PyValue::count(super::sequences::position(heap.span(memo).len(), key)?),
        ValueKind::DICT if small(key).is_ok() => PyValue::int(small(key)?),
        ValueKind::DICT => {
            require_hashable(heap, key).and_then(|()| plainest_equal(heap, key, 0))?
        }
        _ => return Err(Stop::Uncovered),
    };
    Ok(heap.object(ValueKind::TUPLE, &[key, number]))
}

/// Checks `memo[key] = given`, where `kept` is the copy that the machine's cache has for that key.
/// It fails unless the two match exactly. Then it forbids changes to `given`: in CPython the memo
/// would see them, but the copy would not.
pub(crate) fn share(heap: &mut Heap, given: PyValue, kept: PyValue, depth: u32) -> Result<()> {
    if given == kept {
        return Ok(());
    }
    let is_object = |value: PyValue| !value.is_int() && !value.is_fixed();
    if !is_object(given)
        || heap.kind(given) != heap.kind(kept)
        || heap.span(given).len() != heap.span(kept).len()
    {
        return Err(Stop::SharedChange);
    }
    heap.make_shared(given);
    let depth = heap.descend(heap.span(given).len(), depth)?;
    let mut pairs = heap.span(given).zip(heap.span(kept));
    pairs.try_for_each(|(given, kept)| share(heap, heap.word(given), heap.word(kept), depth))
}

/// `copy.deepcopy`, of tuples, lists and sets.
pub(crate) fn deep_copy(heap: &mut Heap, value: PyValue) -> Result<PyValue> {
    let mut originals = Vec::new();
    let copy = copy_all(heap, value, &mut originals, 0)?;
    // `deepcopy` copies a list only once even if it occurs twice, so stop if one does. Stop for two
    // constants too, since they may be one object in CPython.
    originals.sort_unstable();
    let shared = originals.iter().filter(|&&original| heap.is_shared(original)).count();
    require(shared <= 1 && originals.windows(2).all(|pair| pair[0] != pair[1])).map(|()| copy)
}

fn copy_all(
    heap: &mut Heap,
    value: PyValue,
    originals: &mut Vec<PyValue>,
    depth: u32,
) -> Result<PyValue> {
    let kind = heap.kind(value);
    if !matches!(kind, ValueKind::TUPLE | ValueKind::LIST | ValueKind::SET) {
        return require_hashable(heap, value).map(|()| value);
    }
    if kind != ValueKind::TUPLE {
        originals.push(value);
    }
    let depth = heap.descend(heap.span(value).len(), depth)?;
    let copy = heap.copy(kind, heap.span(value))?;
    for (index, address) in heap.span(value).enumerate() {
        heap.items_mut(copy)[index] = copy_all(heap, heap.word(address), originals, depth)?;
    }
    Ok(copy)
}
