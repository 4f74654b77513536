//! Dicts, with `Counter` and `defaultdict`.
//!
//! A dict's items are its keys and its values, as lists in the order of insertion; a list of their
//! indices, sorted by key; a count of the changes to its keys; and what a missing key gives.

use boyi_syntax::tree::Missing;

use super::heap::Heap;
use super::lists::splice;
use super::sets::locate;
use super::value::{Kind, Value};
use crate::stop::{Result, Stop, require};

const KEYS: usize = 0;
const VALUES: usize = 1;
const BY_KEY: usize = 2;
const CHANGES: usize = 3;
const MISSING: usize = 4;

/// A plain dict raises for a missing key.
pub(crate) const PLAIN: Value = Value::NONE;
/// A `Counter` gives 0. A `defaultdict` holds what [`sample`] gives in this place.
pub(crate) const COUNTER: Value = Value::ZERO;

/// The views of a dict.
pub(crate) const OF_KEYS: Value = Value::int(0);
pub(crate) const OF_VALUES: Value = Value::int(1);
pub(crate) const OF_ITEMS: Value = Value::int(2);

pub(crate) fn empty(heap: &mut Heap, missing: Value) -> Value {
    let [keys, values, by_key] = [(); 3].map(|()| heap.object(Kind::LIST, &[]));
    heap.object(Kind::DICT, &[keys, values, by_key, Value::ZERO, missing])
}

/// What a dict holds to say what a missing key gives: `False` for 0, or an empty list or set.
pub(crate) fn sample(heap: &mut Heap, missing: Missing) -> Value {
    match missing {
        Missing::Counter => COUNTER,
        Missing::Int => Value::FALSE,
        Missing::List => heap.object(Kind::LIST, &[]),
        Missing::Set => heap.object(Kind::SET, &[]),
    }
}

/// Lets a constant `defaultdict` give its default without adding the key, which it could not.
/// That is right only for a dict of which no code asks the keys or the length.
pub(crate) fn stop_adding_keys(heap: &mut Heap, dict: Value) {
    let sample = missing(heap, dict);
    let default = if sample == Value::FALSE { Value::ZERO } else { sample };
    heap.items_mut(dict)[MISSING] = heap.object(Kind::TUPLE, &[default]);
}

fn part(heap: &Heap, dict: Value, which: usize) -> Value {
    heap.items(dict)[which]
}

pub(crate) fn keys(heap: &Heap, dict: Value) -> Value {
    part(heap, dict, KEYS)
}

pub(crate) fn changes(heap: &Heap, dict: Value) -> Value {
    part(heap, dict, CHANGES)
}

pub(crate) fn missing(heap: &Heap, dict: Value) -> Value {
    part(heap, dict, MISSING)
}

/// The place of `key` in the sorted list of indices.
fn rank(heap: &Heap, dict: Value, key: Value) -> Result<std::result::Result<usize, usize>> {
    require(heap.kind(dict) == Kind::DICT)?;
    let (keys, by_key) = (heap.items(keys(heap, dict)), heap.items(part(heap, dict, BY_KEY)));
    locate(heap, keys.len(), |rank| keys[by_key[rank].as_index()], key)
}

fn index_at(heap: &Heap, dict: Value, rank: usize) -> usize {
    heap.items(part(heap, dict, BY_KEY))[rank].as_index()
}

pub(crate) fn get(heap: &Heap, dict: Value, key: Value) -> Result<Option<Value>> {
    let rank = rank(heap, dict, key)?.ok();
    Ok(rank.map(|rank| heap.items(part(heap, dict, VALUES))[index_at(heap, dict, rank)]))
}

pub(crate) fn set(heap: &mut Heap, dict: Value, key: Value, value: Value) -> Result<()> {
    let (rank, values) = (rank(heap, dict, key)?, part(heap, dict, VALUES));
    match rank {
        Ok(rank) => {
            let index = index_at(heap, dict, rank);
            heap.items_mut(values)[index] = value;
            Ok(())
        }
        Err(rank) => {
            let index = Value::count(heap.span(values).len());
            heap.items_mut(dict)[CHANGES].0 += Value::int(1).0;
            heap.append(keys(heap, dict), key)?;
            heap.append(values, value)?;
            splice(heap, part(heap, dict, BY_KEY), rank..rank, &[index])
        }
    }
}

pub(crate) fn unlock(heap: &Heap, dict: Value) -> Result<()> {
    require(heap.kind(dict) == Kind::DICT)?;
    heap.unlock(dict)
}

pub(crate) fn remove(heap: &mut Heap, dict: Value, key: Value) -> Result<Option<Value>> {
    unlock(heap, dict)?;
    let Ok(rank) = rank(heap, dict, key)? else { return Ok(None) };
    let (index, by_key) = (index_at(heap, dict, rank), part(heap, dict, BY_KEY));
    let value = heap.items(part(heap, dict, VALUES))[index];
    heap.items_mut(dict)[CHANGES].0 += Value::int(1).0;
    splice(heap, keys(heap, dict), index..index + 1, &[])?;
    splice(heap, part(heap, dict, VALUES), index..index + 1, &[])?;
    splice(heap, by_key, rank..rank + 1, &[])?;
    heap.charge(heap.span(by_key).len());
    for later in heap.items_mut(by_key).iter_mut().filter(|other| other.as_index() > index) {
        *later = Value::count(later.as_index() - 1);
    }
    Ok(Some(value))
}

/// Entry `index` of a view of `dict`, if there are so many.
pub(crate) fn entry(heap: &mut Heap, dict: Value, view: Value, index: usize) -> Option<Value> {
    let key = *heap.items(keys(heap, dict)).get(index)?;
    let value = heap.items(part(heap, dict, VALUES))[index];
    Some(match view {
        OF_KEYS => key,
        OF_VALUES => value,
        _ => heap.object(Kind::TUPLE, &[key, value]),
    })
}

/// Sets the entries of `source`, which is a dict or a sequence of pairs.
pub(crate) fn update(heap: &mut Heap, dict: Value, source: Value) -> Result<()> {
    let pair = |heap: &Heap, index: usize| match heap.kind(source) {
        Kind::DICT => {
            let [keys, values] = [KEYS, VALUES].map(|which| heap.items(part(heap, source, which)));
            Ok(keys.get(index).map(|&key| [key, values[index]]))
        }
        Kind::TUPLE | Kind::LIST => {
            let read = |&pair: &Value| {
                require(heap.kind(pair).is_sequence())?;
                heap.items(pair).try_into().map_err(|_| Stop::Uncovered)
            };
            heap.items(source).get(index).map(read).transpose()
        }
        Kind::BAG | Kind::SET | Kind::FROZEN_SET => Err(Stop::SetOrder),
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

/// A `Counter` of the items of a sequence.
pub(crate) fn tally(heap: &mut Heap, sequence: Value) -> Result<Value> {
    let counter = empty(heap, COUNTER);
    for address in super::sequences::open(heap, sequence)?.1 {
        let key = heap.word(address);
        let count = get(heap, counter, key)?.map_or(0, Value::as_int);
        heap.descend(4, 0)?;
        set(heap, counter, key, Value::int(count + 1))?;
    }
    Ok(counter)
}
