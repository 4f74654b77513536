//! Rebuilding a value from its key, or from its *code*: the number that stands for it as an item of
//! another object.

use boyi_search::Key;
use smallvec::SmallVec;

use super::Keys;
use super::long::Packed;
use crate::key::{self, ALONE, CODE_BITS, Coding, LONG, SLICE, WIDTHS};
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Result;

impl Keys {
    /// The position that a key stands for, with tuples for its lists and frozensets for its sets.
    #[inline(always)]
    pub(crate) fn value_of(&self, heap: &mut Heap, key: Key) -> Result<PyValue> {
        if key::form(key) == 0 {
            Ok(PyValue::int(key as i64))
        } else if let Some(items) = key::naturals_of::<2>(key) {
            Ok(heap.short_object(ValueKind::TUPLE, items, 2))
        } else if let Some(items) = key::naturals_of::<3>(key) {
            Ok(heap.short_object(ValueKind::TUPLE, items, 3))
        } else if let Some(items) = key::naturals_of::<4>(key) {
            Ok(heap.short_object(ValueKind::TUPLE, items, 4))
        } else if let Some(items) = self.few_mixed::<2>(key) {
            Ok(heap.short_object(ValueKind::TUPLE, items, 2))
        } else if let Some(items) = self.few_mixed::<3>(key) {
            Ok(heap.short_object(ValueKind::TUPLE, items, 3))
        } else {
            self.object_of(heap, key)
        }
    }

    /// If `key` is that of a tuple of `LEN` items such as `(3, -1)` or `(3, True)`, with nothing
    /// nested, its items, padded with zeros.
    #[inline(always)]
    fn few_mixed<const LEN: usize>(&self, key: Key) -> Option<[PyValue; 4]> {
        if key >> CODE_BITS != key::header(ValueKind::TUPLE, Coding::Mixed, LEN) >> CODE_BITS {
            return None;
        }
        let (width, mut items) = (usize::from(WIDTHS[LEN]), [PyValue::ZERO; 4]);
        for (place, item) in items[..LEN].iter_mut().rev().enumerate() {
            *item = self.plain_value((key >> (place * width)) % (1 << width))?;
        }
        Some(items)
    }

    /// The value of a code that stands for an integer or for an atom, such as a letter or `True`.
    /// `None` if it stands for a nested object, such as a tuple.
    #[inline(always)]
    fn plain_value(&self, code: u64) -> Option<PyValue> {
        match code & 3 {
            1 => Some(self.atoms[(code >> 2) as usize]),
            3 => None,
            _ => Some(PyValue((code >> 1) as i64 ^ -((code >> 1 & 1) as i64))),
        }
    }

    fn object_of(&self, heap: &mut Heap, key: Key) -> Result<PyValue> {
        match key::form(key) {
            SLICE => self.slice_of(heap, key),
            LONG => self.unpack(heap, self.long.packed(key)),
            _ => self.short_value(heap, key),
        }
    }

    /// The value that a code stands for.
    pub(crate) fn decode(&self, heap: &mut Heap, code: u64) -> Result<PyValue> {
        self.plain_value(code)
            .map_or_else(|| self.value_of(heap, self.numbered[(code >> 2) as usize]), Ok)
    }

    #[inline]
    fn short_value(&self, heap: &mut Heap, key: Key) -> Result<PyValue> {
        let (kind, coding, len) = key::read_header(key);
        let (width, codes) = (u32::from(WIDTHS[len]), key % (1 << CODE_BITS));
        if !matches!(coding, Coding::Naturals | Coding::Mask) {
            return self.unpack(heap, Packed { kind, coding, len, width, words: &[codes] });
        }
        let address = heap.begin();
        for place in (0..len as u32).rev() {
            heap.push(PyValue::int((codes >> (place * width)) as i64 & ((1 << width) - 1)));
        }
        let mut members = if coding == Coding::Mask { codes } else { 0 };
        while members != 0 {
            heap.push(PyValue::int(members.trailing_zeros().into()));
            members &= members - 1;
        }
        Ok(heap.finish(address, kind))
    }

    fn unpack(&self, heap: &mut Heap, packed: Packed) -> Result<PyValue> {
        let Packed { kind, coding, len, width, words } = packed;
        heap.reserve(2 * len)?;
        heap.charge(4 + len);
        let per_word = (64 / width) as usize;
        let mut items = SmallVec::<[PyValue; 16]>::new();
        for (word, start) in words.iter().zip((0..len).step_by(per_word)) {
            for place in (0..per_word.min(len - start) as u32).rev() {
                let code = word >> (place * width) & u64::MAX >> (64 - width);
                items.push(match coding {
                    Coding::Naturals => PyValue::int(code as i64),
                    Coding::Atoms => self.atoms[code as usize],
                    _ => self.item(heap, code)?,
                });
            }
        }
        Ok(if kind == ALONE { items[0] } else { heap.object(kind, &items) })
    }

    /// Like `decode`, but writes a string's serial number into its header, so that the next key
    /// that holds the string need not pack its letters again.
    fn item(&self, heap: &mut Heap, code: u64) -> Result<PyValue> {
        let item = self.decode(heap, code)?;
        let is_slice = || key::form(self.numbered[(code >> 2) as usize]) == SLICE;
        if code & 3 == 3 && heap.kind(item) == ValueKind::STR && !is_slice() {
            heap.set_note(item, (code >> 2) as u32 + 1);
        }
        Ok(item)
    }
}
