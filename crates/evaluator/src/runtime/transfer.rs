//! Copying constants and a case's fields into the heap, and results out of it.

use super::heap::Heap;
use super::numbers::{Number, make_float, make_int, number};
use super::value::{PyValue, ValueKind};
use super::{dicts, formatting, queues, records, sets, strings};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::Constant;

/// A field of a case as the rules see it. A long list of numbers is borrowed, not copied.
#[derive(Clone, Debug)]
pub enum FieldValue<'a> {
    /// An integer.
    Int(i128),
    /// A tuple of integers.
    Ints(&'a [i128]),
    /// A string.
    Text(&'a str),
    /// Any other tuple.
    Tuple(Vec<FieldValue<'a>>),
    /// A tuple with the neighbours of each vertex, in the order of the arcs.
    Neighbours {
        /// The last vertex. The first is 0.
        last: usize,
        /// The vertex that each arc leaves, and the one that it enters.
        arcs: Vec<(u32, u32)>,
        /// The weight of each arc, if they have any. A neighbour is then a pair `(vertex, weight)`.
        weights: Vec<FieldValue<'a>>,
    },
}

/// A tuple of zeros, to be filled in.
fn blank(heap: &mut Heap, len: usize) -> Result<PyValue> {
    heap.reserve(len)?;
    let address = heap.begin();
    heap.push_blanks(len).fill(PyValue::ZERO);
    Ok(heap.finish(address, ValueKind::TUPLE))
}

fn import_neighbours(
    heap: &mut Heap,
    last: usize,
    arcs: &[(u32, u32)],
    weights: &[FieldValue],
) -> Result<PyValue> {
    let mut degrees = vec![0u32; last + 1];
    for &(from, _) in arcs {
        degrees[from as usize] += 1;
    }
    // The loop below turns each degree into the heap address for that vertex's next neighbour.
    let (graph, mut addresses) = (blank(heap, last + 1)?, degrees);
    for (vertex, degree) in addresses.iter_mut().enumerate() {
        let neighbours = blank(heap, *degree as usize)?;
        heap.items_mut(graph)[vertex] = neighbours;
        *degree = heap.span(neighbours).start as u32;
    }
    for (index, &(from, to)) in arcs.iter().enumerate() {
        let mut neighbour = PyValue::int(to.into());
        if let Some(weight) = weights.get(index) {
            let weight = import_field(heap, weight)?;
            neighbour = heap.object(ValueKind::TUPLE, &[neighbour, weight]);
        }
        heap.set_word(addresses[from as usize] as usize, neighbour);
        addresses[from as usize] += 1;
    }
    Ok(graph)
}

pub(crate) fn import_field(heap: &mut Heap, field: &FieldValue) -> Result<PyValue> {
    match field {
        FieldValue::Int(x) => Ok(make_int(heap, *x)),
        FieldValue::Text(text) => strings::make(heap, text),
        FieldValue::Ints(numbers) => tuple_of(heap, numbers, |heap, &x| Ok(make_int(heap, x))),
        FieldValue::Tuple(items) => tuple_of(heap, items, import_field),
        FieldValue::Neighbours { last, arcs, weights } => {
            import_neighbours(heap, *last, arcs, weights)
        }
    }
}

fn tuple_of<T>(
    heap: &mut Heap,
    items: &[T],
    import: impl Fn(&mut Heap, &T) -> Result<PyValue>,
) -> Result<PyValue> {
    let tuple = blank(heap, items.len())?;
    for (address, item) in heap.span(tuple).zip(items) {
        let item = import(heap, item)?;
        heap.set_word(address, item);
    }
    Ok(tuple)
}

pub(crate) fn import(heap: &mut Heap, constant: &Constant) -> Result<PyValue> {
    let all = |heap: &mut Heap, kind, items: &[Constant]| -> Result<PyValue> {
        let items = items.iter().map(|item| import(heap, item));
        let items = items.collect::<Result<smallvec::SmallVec<[PyValue; 16]>>>()?;
        heap.reserve(items.len())?;
        Ok(heap.object(kind, &items))
    };
    match constant {
        Constant::None => Ok(PyValue::NONE),
        Constant::Bool(truth) => Ok(PyValue::bool(*truth)),
        Constant::Int(x) => Ok(make_int(heap, *x)),
        Constant::Float(x) => make_float(heap, *x),
        Constant::Str(text) => strings::make(heap, text),
        Constant::Tuple(items) => all(heap, ValueKind::TUPLE, items),
        Constant::List(items) => all(heap, ValueKind::LIST, items),
        Constant::Set(items) | Constant::FrozenSet(items) => {
            let kind = if matches!(constant, Constant::Set(_)) {
                ValueKind::SET
            } else {
                ValueKind::FROZEN_SET
            };
            let items = all(heap, ValueKind::TUPLE, items)?;
            sets::make(heap, kind, items)
        }
        Constant::Bytes(bytes) => queues::bytes_of(heap, bytes.iter().copied()),
        Constant::Record(class, fields) => {
            let mut items = vec![strings::make(heap, class)?];
            for field in fields {
                items.push(import(heap, field)?);
            }
            records::make(heap, &items)
        }
        Constant::Dict(entries) | Constant::DefaultDict(_, entries) => {
            let dict = match constant {
                Constant::DefaultDict(Some(default), _) => {
                    let default = import(heap, default)?;
                    dicts::with_default(heap, default)
                }
                Constant::DefaultDict(None, _) => dicts::empty(heap, dicts::COUNTER),
                _ => dicts::empty(heap, dicts::PLAIN),
            };
            for (key, value) in entries {
                let (key, value) = (import(heap, key)?, import(heap, value)?);
                dicts::set(heap, dict, key, value)?;
            }
            Ok(dict)
        }
        &Constant::Range(start, stop, step) => {
            Ok(heap.object(ValueKind::RANGE, &[start, stop, step].map(PyValue::int)))
        }
        Constant::Ending(ending) => Ok(PyValue::ending(*ending)),
    }
}

pub(crate) fn export(heap: &Heap, value: PyValue, depth: u32) -> Result<Constant> {
    let all = || -> Result<Vec<Constant>> {
        let depth = heap.descend(8 * heap.span(value).len(), depth)?;
        heap.items(value).iter().map(|&item| export(heap, item, depth)).collect()
    };
    Ok(match heap.kind(value) {
        ValueKind::NONE => Constant::None,
        ValueKind::BOOL => Constant::Bool(value == PyValue::TRUE),
        ValueKind::STR => Constant::Str(strings::text(heap, value)?),
        ValueKind::TUPLE => Constant::Tuple(all()?),
        ValueKind::LIST => Constant::List(all()?),
        ValueKind::SET => Constant::Set(all()?),
        ValueKind::FROZEN_SET => Constant::FrozenSet(all()?),
        ValueKind::RECORD => {
            Constant::Record(strings::text(heap, heap.items(value)[0])?, all()?.split_off(1))
        }
        ValueKind::BAG => return Err(Stop::SetOrder),
        _ => match number(heap, value)? {
            Number::Int(x) => Constant::Int(x),
            Number::Float(x) => Constant::Float(x),
        },
    })
}

/// An output as text, as the worker's `render` writes it.
pub(crate) fn render(heap: &mut Heap, output: PyValue, depth: u32) -> Result<String> {
    let is_sequence =
        |heap: &Heap, value| matches!(heap.kind(value), ValueKind::TUPLE | ValueKind::LIST);
    if !is_sequence(heap, output) {
        require(output != PyValue::NONE)?;
        let string = formatting::string_of(heap, output)?;
        return Ok(strings::text(heap, string)?.trim_end_matches('\n').to_owned());
    }
    let depth = heap.descend(heap.span(output).len(), depth)?;
    let has_lines = heap.items(output).iter().any(|&item| is_sequence(heap, item));
    let texts = heap.span(output).map(|address| render(heap, heap.word(address), depth));
    Ok(texts.collect::<Result<Vec<_>>>()?.join(if has_lines { "\n" } else { " " }))
}
