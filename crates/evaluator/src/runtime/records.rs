//! Named tuples. The first item of one is the name of its class, and the others are its fields.

use super::compare::{equal, require_hashable};
use super::heap::Heap;
use super::value::{Kind, Value};
use crate::stop::{Result, Stop, require};

/// `items` are the name and the fields. A list among them would make it no position in CPython.
pub(crate) fn make(heap: &mut Heap, items: &[Value]) -> Result<Value> {
    items.iter().try_for_each(|&item| require_hashable(heap, item))?;
    Ok(heap.object(Kind::RECORD, items))
}

/// The kind and the items of an object, where a named tuple counts as a plain one.
#[inline]
pub(crate) fn open(heap: &Heap, object: Value) -> (Kind, &[Value]) {
    match heap.open(object) {
        (Kind::RECORD, span) => (Kind::TUPLE, &heap.words(span)[1..]),
        (kind, span) => (kind, heap.words(span)),
    }
}

/// The same kind, for any value.
#[inline]
pub(crate) fn kind(heap: &Heap, value: Value) -> Kind {
    match heap.kind(value) {
        Kind::RECORD => Kind::TUPLE,
        other => other,
    }
}

/// A plain tuple for a named one, and any other value as it is.
pub(crate) fn plain(heap: &mut Heap, value: Value) -> Result<Value> {
    if heap.kind(value) != Kind::RECORD {
        return Ok(value);
    }
    let span = heap.span(value);
    heap.copy(Kind::TUPLE, span.start + 1..span.end)
}

/// Which item of `record` a field is. `places` holds, for each class that has the field, the name
/// of the class and then that index.
fn place(heap: &Heap, record: Value, places: Value) -> Result<usize> {
    require(heap.kind(record) == Kind::RECORD)?;
    for &[class, index] in heap.items(places).as_chunks().0 {
        if equal(heap, class, heap.items(record)[0])? {
            return Ok(index.as_index());
        }
    }
    Err(Stop::Uncovered)
}

pub(crate) fn field(heap: &Heap, record: Value, places: Value) -> Result<Value> {
    place(heap, record, places).map(|index| heap.items(record)[index])
}

/// `record._replace(field=new)`.
pub(crate) fn replace(heap: &mut Heap, record: Value, places: Value, new: Value) -> Result<Value> {
    let index = place(heap, record, places)?;
    require_hashable(heap, new)?;
    let copy = heap.copy(Kind::RECORD, heap.span(record))?;
    heap.items_mut(copy)[index] = new;
    Ok(copy)
}
