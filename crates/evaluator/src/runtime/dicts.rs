//! Dicts, with `Counter` and `defaultdict`.
//!
//! A dict is a heap object of five items: its keys and its values, as two lists in the order of
//! insertion; a list of their indices, sorted by key; a count of the changes to its keys; and what
//! a missing key gives.

use super::heap::Heap;
use super::lists::splice;
use super::numbers::{make_int, small};
use super::sets::locate;
use super::value::{PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

const KEYS: usize = 0;
const VALUES: usize = 1;
const BY_KEY: usize = 2;
const CHANGES: usize = 3;
const MISSING: usize = 4;

/// The `MISSING` item of a plain dict, which raises for a missing key.
pub(crate) const PLAIN: PyValue = PyValue::NONE;
/// The `MISSING` item of a `Counter`, which gives 0 for a missing key. That of a `defaultdict` is
/// `[default]`, or `(default,)` after `stop_adding_keys`.
pub(crate) const COUNTER: PyValue = PyValue::ZERO;

/// Which view of a dict is meant: `keys()`, `values()` or `items()`.
pub(crate) const OF_KEYS: PyValue = PyValue::int(0);
pub(crate) const OF_VALUES: PyValue = PyValue::int(1);
pub(crate) const OF_ITEMS: PyValue = PyValue::int(2);

pub(crate) fn empty(heap: &mut Heap, missing: PyValue) -> PyValue {
    let [keys, values, by_key] = [(); 3].map(|()| heap.object(ValueKind::LIST, &[]));
    heap.object(ValueKind::DICT, &[keys, values, by_key, PyValue::ZERO, missing])
}

/// A new `defaultdict`. `default` must be immutable, or else an empty list, set or dict, of which
/// each missing key gets a fresh one.
pub(crate) fn with_default(heap: &mut Heap, default: PyValue) -> PyValue {
    let missing = heap.object(ValueKind::LIST, &[default]);
    empty(heap, missing)
}

/// Makes a global `defaultdict` give its default without inserting the key, since the evaluator may
/// not change a global. That matches Python only if no code reads the dict's keys or length.
pub(crate) fn stop_adding_keys(heap: &mut Heap, dict: PyValue) {
    let default = heap.items(missing(heap, dict))[0];
    heap.items_mut(dict)[MISSING] = heap.object(ValueKind::TUPLE, &[default]);
}

/// `dict[key]`.
pub(crate) fn index(heap: &mut Heap, dict: PyValue, key: PyValue) -> Result<PyValue> {
    match (get(heap, dict, key)?, missing(heap, dict)) {
        (Some(value), _) => Ok(value),
        (None, PLAIN) => Err(Stop::Uncovered),
        (None, COUNTER) => Ok(PyValue::ZERO),
        (None, kept) => {
            let default = heap.items(kept)[0];
            let fresh = match heap.kind(default) {
                kind @ (ValueKind::LIST | ValueKind::SET) => heap.object(kind, &[]),
                ValueKind::DICT => empty(heap, PLAIN),
                _ => default,
            };
            if heap.kind(kept) == ValueKind::LIST {
                heap.unlock(dict)?;
                set(heap, dict, key, fresh)?;
            } else if fresh != default {
                // In Python the global dict would keep it, so it must not be changed here.
                heap.make_shared(fresh);
            }
            Ok(fresh)
        }
    }
}

fn part(heap: &Heap, dict: PyValue, which: usize) -> PyValue {
    heap.items(dict)[which]
}

pub(crate) fn keys(heap: &Heap, dict: PyValue) -> PyValue {
    part(heap, dict, KEYS)
}

pub(crate) fn changes(heap: &Heap, dict: PyValue) -> PyValue {
    part(heap, dict, CHANGES)
}

pub(crate) fn missing(heap: &Heap, dict: PyValue) -> PyValue {
    part(heap, dict, MISSING)
}

/// The place of `key` in the sorted list of indices.
fn rank(heap: &Heap, dict: PyValue, key: PyValue) -> Result<std::result::Result<usize, usize>> {
    require(heap.kind(dict) == ValueKind::DICT)?;
    let (keys, by_key) = (heap.items(keys(heap, dict)), heap.items(part(heap, dict, BY_KEY)));
    locate(heap, keys.len(), |rank| keys[by_key[rank].as_index()], key)
}

fn index_at(heap: &Heap, dict: PyValue, rank: usize) -> usize {
    heap.items(part(heap, dict, BY_KEY))[rank].as_index()
}

pub(crate) fn get(heap: &Heap, dict: PyValue, key: PyValue) -> Result<Option<PyValue>> {
    let rank = rank(heap, dict, key)?.ok();
    Ok(rank.map(|rank| heap.items(part(heap, dict, VALUES))[index_at(heap, dict, rank)]))
}

pub(crate) fn set(heap: &mut Heap, dict: PyValue, key: PyValue, value: PyValue) -> Result<()> {
    let (rank, values) = (rank(heap, dict, key)?, part(heap, dict, VALUES));
    match rank {
        Ok(rank) => {
            let index = index_at(heap, dict, rank);
            heap.items_mut(values)[index] = value;
            Ok(())
        }
        Err(rank) => {
            let index = PyValue::count(heap.span(values).len());
            heap.items_mut(dict)[CHANGES].0 += PyValue::int(1).0;
            heap.append(keys(heap, dict), key)?;
            heap.append(values, value)?;
            splice(heap, part(heap, dict, BY_KEY), rank..rank, &[index])
        }
    }
}

pub(crate) fn unlock(heap: &Heap, dict: PyValue) -> Result<()> {
    require(heap.kind(dict) == ValueKind::DICT)?;
    heap.unlock(dict)
}

pub(crate) fn remove(heap: &mut Heap, dict: PyValue, key: PyValue) -> Result<Option<PyValue>> {
    unlock(heap, dict)?;
    let Ok(rank) = rank(heap, dict, key)? else { return Ok(None) };
    let (index, by_key) = (index_at(heap, dict, rank), part(heap, dict, BY_KEY));
    let value = heap.items(part(heap, dict, VALUES))[index];
    heap.items_mut(dict)[CHANGES].0 += PyValue::int(1).0;
    splice(heap, keys(heap, dict), index..index + 1, &[])?;
    splice(heap, part(heap, dict, VALUES), index..index + 1, &[])?;
    splice(heap, by_key, rank..rank + 1, &[])?;
    heap.charge(heap.span(by_key).len());
    for later in heap.items_mut(by_key).iter_mut().filter(|other| other.as_index() > index) {
        *later = PyValue::count(later.as_index() - 1);
    }
    Ok(Some(value))
}

/// Element `index` of the keys, values or items of `dict`, as `view` says. `None` past the end.
pub(crate) fn entry(
    heap: &mut Heap,
    dict: PyValue,
    view: PyValue,
    index: usize,
) -> Option<PyValue> {
    let key = *heap.items(keys(heap, dict)).get(index)?;
    let value = heap.items(part(heap, dict, VALUES))[index];
    Some(match view {
        OF_KEYS => key,
        OF_VALUES => value,
        _ => heap.object(ValueKind::TUPLE, &[key, value]),
    })
}

/// Sets the entries of `source`, which is a dict or a sequence of pairs.
pub(crate) fn update(heap: &mut Heap, dict: PyValue, source: PyValue) -> Result<()> {
    let pair = |heap: &Heap, index: usize| match heap.kind(source) {
        ValueKind::DICT => {
            let [keys, values] = [KEYS, VALUES].map(|which| heap.items(part(heap, source, which)));
            Ok(keys.get(index).map(|&key| [key, values[index]]))
        }
        ValueKind::TUPLE | ValueKind::LIST => {
            let read = |&pair: &PyValue| {
                require(heap.kind(pair).is_sequence())?;
                heap.items(pair).try_into().map_err(|_| Stop::Uncovered)
            };
            heap.items(source).get(index).map(read).transpose()
        }
        ValueKind::BAG | ValueKind::SET | ValueKind::FROZEN_SET => Err(Stop::SetOrder),
        _ => Err(Stop::Uncovered),
    };
    let mut index = 0;
    while let Some([key, value]) = pair(heap, index)? {
        heap.descend(4, 0)?;
        set(heap, dict, key, value)?;
        index += 1;
    }
    Ok(())
}

/// Adds the items of a sequence to a `Counter`.
pub(crate) fn tally(heap: &mut Heap, counter: PyValue, sequence: PyValue) -> Result<()> {
    for address in super::sequences::open(heap, sequence)?.1 {
        let key = heap.word(address);
        let count = get(heap, counter, key)?.map_or(Ok(0), small)?;
        heap.descend(4, 0)?;
        let count = make_int(heap, i128::from(count) + 1);
        set(heap, counter, key, count)?;
    }
    Ok(())
}
