//! Long slices of a case's fields, made and keyed in constant time.
//!
//! In a game such as "take a number from either end", every position is a slice of the input. Such
//! a slice shares the field's items, and its key says only where it lies. Equal slices at two
//! places would get two keys, so only slices too long to occur twice in the field are keyed so.

use std::ops::Range;

use boyi_search::Key;
use hashbrown::HashSet;

use super::Keys;
use crate::key::SLICE;
use crate::runtime::heap::Heap;
use crate::runtime::sequences;
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Result;

/// The shortest slice that is shared with its field. A shorter one is just as quick to copy and
/// pack.
pub(super) const SHORTEST: usize = 8;
/// A slice's key has three parts of this many bits each: the field's number, the start, the length.
const BITS: u32 = 20;
/// The lengths of the fields whose slices are keyed by place. A shorter field has too few slices to
/// matter, and a longer one too many to be searched.
const FIELD_LENS: Range<usize> = 64..1 << 16;

/// A field that is a long string, or a long tuple of integers.
pub(super) struct Sliced {
    kind: ValueKind,
    span: Range<usize>,
    /// The serial number that `Keys` gave to its contents. An equal field of another case has the
    /// same one.
    number: u64,
    /// No slice of this length occurs twice in it.
    unique_len: usize,
}

/// Whether some run of `len` items occurs twice. A hash collision can give a false `true`.
fn has_repeat(items: &[PyValue], len: usize) -> bool {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut seen, mut hash) = (HashSet::with_capacity(items.len()), 0u64);
    let oldest_weight = BASE.wrapping_pow(len as u32);
    items.iter().enumerate().any(|(index, item)| {
        let oldest = index.checked_sub(len).map_or(0, |oldest| items[oldest].0 as u64);
        hash = hash.wrapping_mul(BASE).wrapping_add(item.0 as u64);
        hash = hash.wrapping_sub(oldest.wrapping_mul(oldest_weight));
        index + 1 >= len && !seen.insert(hash)
    })
}

impl Keys {
    /// Sets the fields of the present case. They must not move in the heap until the next call.
    pub(crate) fn set_fields(&mut self, heap: &mut Heap, fields: &[PyValue]) -> Result<()> {
        self.sliced.clear();
        for &field in fields.iter().filter(|field| !field.is_int()) {
            let (kind, span) = heap.open(field);
            let items = heap.items(field);
            let is_flat = || {
                kind == ValueKind::STR
                    || (kind == ValueKind::TUPLE && items.iter().all(|x| x.is_int()))
            };
            if !FIELD_LENS.contains(&items.len()) || !is_flat() {
                continue;
            }
            let lens = (0..).map(|doublings| SHORTEST << doublings);
            let mut lens = lens.take_while(|&len| len < items.len());
            let Some(unique_len) = lens.find(|&len| !has_repeat(items, len)) else { continue };
            heap.charge(10 * items.len());
            let number = self.exact_code(heap, field)? >> 2;
            if number < 1 << BITS {
                self.sliced.push(Sliced { kind, span, number, unique_len });
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn slice_key(&self, kind: ValueKind, span: &Range<usize>) -> Option<Key> {
        let field = self.sliced.iter().find(|field| field.span.contains(&span.start))?;
        let (start, len) = ((span.start - field.span.start) as u64, span.len() as u64);
        let key = SLICE | field.number << (2 * BITS) | start << BITS | len;
        (kind == field.kind && span.len() >= field.unique_len).then_some(key)
    }

    /// Whether `position` is a slice that shares a field's items, or has one as an item.
    pub(super) fn holds_slice(&self, heap: &Heap, position: PyValue) -> bool {
        let is_slice = |value: &PyValue| {
            !value.is_int() && self.slice_key(heap.kind(*value), &heap.span(*value)).is_some()
        };
        !position.is_int() && (is_slice(&position) || heap.items(position).iter().any(is_slice))
    }

    /// `sequence[start:stop:step]`.
    #[inline]
    pub(crate) fn slice(
        &self,
        heap: &mut Heap,
        sequence: PyValue,
        ends: [PyValue; 3],
    ) -> Result<PyValue> {
        if !self.sliced.is_empty()
            && let [start, stop, PyValue::NONE] = ends
            && let Ok((kind, span)) = sequences::open(heap, sequence)
            && let Some(span) = sequences::plain_slice(span, [start, stop])
            && self.slice_key(kind, &span).is_some()
        {
            return Ok(heap.view(kind, span));
        }
        sequences::slice(heap, sequence, ends)
    }

    pub(super) fn slice_of(&self, heap: &mut Heap, key: Key) -> Result<PyValue> {
        let [number, start, len] = [2, 1, 0].map(|place| (key >> (place * BITS)) % (1 << BITS));
        let (kind, span) = match self.sliced.iter().find(|field| field.number == number) {
            Some(field) => (field.kind, field.span.clone()),
            // The key was stored in an earlier case.
            None => self.decode(heap, number << 2 | 3).map(|field| heap.open(field))?,
        };
        let start = span.start + start as usize;
        Ok(heap.view(kind, start..start + len as usize))
    }

    /// Replaces a copy of part of a field by a slice of that field, in `position` or in its items.
    /// Slicing a copy gives another copy, so a search from one would pack every position in full.
    pub(crate) fn with_slices(&self, heap: &mut Heap, position: PyValue) -> PyValue {
        if self.sliced.is_empty()
            || !matches!(heap.kind(position), ValueKind::TUPLE | ValueKind::LIST | ValueKind::STR)
        {
            return position;
        }
        if let Some(slice) = self.as_slice(heap, position) {
            return slice;
        }
        if heap.kind(position) == ValueKind::STR || heap.span(position).len() >= SHORTEST {
            return position;
        }
        let mut items = heap.items(position).to_vec();
        for item in &mut items {
            *item = self.as_slice(heap, *item).unwrap_or(*item);
        }
        heap.object(ValueKind::TUPLE, &items)
    }

    fn as_slice(&self, heap: &mut Heap, copy: PyValue) -> Option<PyValue> {
        let (kind, span) = sequences::open(heap, copy).ok()?;
        let kind = if kind == ValueKind::LIST { ValueKind::TUPLE } else { kind };
        if self.slice_key(kind, &span).is_some() {
            return Some(copy);
        }
        let items = heap.words(span);
        let candidates =
            self.sliced.iter().filter(|x| x.kind == kind && items.len() >= x.unique_len);
        let start = candidates.into_iter().find_map(|field| {
            heap.charge(field.span.len());
            let mut runs = heap.words(field.span.clone()).windows(items.len());
            Some(field.span.start + runs.position(|run| run == items)?)
        })?;
        Some(heap.view(kind, start..start + items.len()))
    }
}
