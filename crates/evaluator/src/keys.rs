//! Giving each position a key, and making the position again from its key.
//!
//! Each item of a position becomes a number, its *code*, and the codes are packed into the key with
//! the same number of bits each. A nested object gets a serial number, which equal objects share,
//! and that gives its code. So a tuple of five long tuples takes one word. Two values have one key
//! only if they are equal and of the same types throughout, except that a position's lists count as
//! tuples and its sets as frozen.

mod decode;
mod long;
mod slices;

use boyi_search::{Key, SearchError};
use hashbrown::HashMap;

use self::long::LongKeys;
use self::slices::Sliced;
use crate::key::{self, ALONE, CODE_BITS, Coding, SHORT, SLICE, WIDTHS, header, short_naturals};
use crate::runtime::heap::Heap;
use crate::runtime::iteration::{collection, sequence};
use crate::runtime::value::{FIXED_OBJECTS, PyValue, ValueKind};
use crate::stop::{Result, Stop, require};

pub(crate) struct Keys {
    /// A number, from 1, for each object that has been met inside another. `numbered` is the
    /// inverse.
    numbers: HashMap<Key, u32>,
    numbered: Vec<Key>,
    long: LongKeys,
    /// A number, from 1, for each *atom* met so far: a letter, a boolean, `None` or an ending. It
    /// is indexed by the atom's heap address. `atoms` is the inverse.
    atom_numbers: [u8; 3 * FIXED_OBJECTS],
    atoms: Vec<PyValue>,
    /// The long fields of the present case. A slice of one is keyed by its start and length.
    sliced: Vec<Sliced>,
    /// The codes of the objects that are being packed, the innermost last.
    codes: Vec<u64>,
    /// Whether lists and sets keep their kinds, as the results of a cached function must.
    is_exact: bool,
    /// Counts the mutable objects and slices met. `Keys::number` caches an object's serial number
    /// in its header only if this count did not rise while that object was packed.
    unsettled: u64,
}

impl Keys {
    pub(crate) fn new() -> Self {
        Self {
            numbers: HashMap::new(),
            numbered: Vec::new(),
            long: LongKeys::default(),
            atom_numbers: [0; 3 * FIXED_OBJECTS],
            atoms: Vec::new(),
            sliced: Vec::new(),
            codes: Vec::new(),
            is_exact: false,
            unsettled: 0,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let words = self.numbered.len() + self.codes.capacity();
        self.numbers.allocation_size() + self.long.bytes() + words * size_of::<u64>()
    }

    /// A fast path for the key of a tuple or a list of a few natural numbers. It refuses a longer
    /// one, which might be a slice of a field and so need another form of key.
    #[inline(always)]
    pub(crate) fn of_few_naturals(heap: &Heap, position: PyValue) -> Option<Key> {
        let (kind, span) = (!position.is_int()).then(|| heap.open(position))?;
        if kind > ValueKind::LIST || !(1..slices::SHORTEST).contains(&span.len()) {
            return None;
        }
        short_naturals(ValueKind::TUPLE, heap.words(span))
    }

    /// A fast path for the key of a tuple such as `(3, -1)` or `(3, True)`. The items must fit one
    /// word, and be integers, or letters, booleans and `None` that have been numbered already. At
    /// least one must be an integer, and at least one must not be a natural number.
    #[inline(always)]
    pub(crate) fn of_few_mixed(&self, items: &[PyValue]) -> Option<Key> {
        let width = *WIDTHS.get(items.len())?;
        let (mut all, mut codes, mut words, mut has_int) = (0, 0, PyValue::ZERO, false);
        for &item in items {
            let code = if item.is_int() {
                has_int = true;
                code_of_int(item)
            } else {
                let number =
                    may_stand_in_position(item).then(|| self.atom_numbers[item.as_index()])?;
                u64::from(number.checked_sub(1)?) << 2 | 1
            };
            (all, codes, words) = (all | code, codes << width | code, PyValue(words.0 | item.0));
        }
        let is_mixed = has_int && key::of_natural(words).is_none();
        (is_mixed && all >> width == 0)
            .then(|| header(ValueKind::TUPLE, Coding::Mixed, items.len()) | codes)
    }

    #[inline]
    pub(crate) fn of_position(&mut self, heap: &mut Heap, position: PyValue) -> Result<Key> {
        if let Some(key) = key::of_natural(position) {
            return Ok(key);
        }
        self.codes.clear();
        self.is_exact = false;
        self.key(heap, position, 0)
    }

    /// Encodes `value` as one number, from which `decode` makes a copy. Unlike a position's key, it
    /// tells a list from a tuple and a set from a frozenset.
    pub(crate) fn exact_code(&mut self, heap: &mut Heap, value: PyValue) -> Result<u64> {
        self.codes.clear();
        self.is_exact = true;
        self.code(heap, value, 0)
    }

    fn key(&mut self, heap: &mut Heap, value: PyValue, depth: u32) -> Result<Key> {
        if value.is_int() || (value.is_fixed() && !value.is_letter()) {
            let code = self.code(heap, value, depth)?;
            self.codes.push(code);
            return self.pack(heap, ALONE, Coding::Mixed, self.codes.len() - 1);
        }
        let (mut kind, mut span) = heap.open(value);
        if let Some(key) = self.slice_key(kind, &span).filter(|_| !self.is_exact) {
            self.unsettled += 1;
            return Ok(key);
        }
        if !matches!(
            kind,
            ValueKind::TUPLE
                | ValueKind::STR
                | ValueKind::FROZEN_SET
                | ValueKind::BIG
                | ValueKind::RECORD
        ) {
            self.unsettled += 1;
            (kind, span) = match kind {
                _ if self.is_exact && kind <= ValueKind::SCORE => (kind, span),
                ValueKind::LIST => (ValueKind::TUPLE, span),
                ValueKind::SET => (ValueKind::FROZEN_SET, span),
                ValueKind::BAG | ValueKind::RANGE => {
                    let items = sequence(heap, value)?;
                    (ValueKind::TUPLE, heap.span(items))
                }
                _ => return Err(Stop::Uncovered),
            };
        }
        let (items, first) = (heap.words(span.clone()), self.codes.len());
        let depth = heap.descend(items.len(), depth)?;
        let short = match items.first() {
            _ if kind.is_set() => mask(kind, items).or_else(|| short_naturals(kind, items)),
            Some(first) if !first.is_int() => self.short_atoms(kind, items),
            _ => short_naturals(kind, items),
        };
        if let Some(key) = short {
            return Ok(key);
        }
        heap.reserve(2 * items.len())?;
        let coding = if kind == ValueKind::STR || items.iter().all(|x| !x.is_int() && x.is_fixed())
        {
            for &item in items {
                let code = self.atom(item)?;
                self.codes.push(code);
            }
            Coding::Atoms
        } else if items.iter().all(|item| item.is_int() && item.0 >= 0) {
            self.codes.extend(items.iter().map(|item| item.as_int() as u64));
            Coding::Naturals
        } else {
            for address in span {
                let code = self.code(heap, heap.word(address), depth)?;
                self.codes.push(code);
            }
            Coding::Mixed
        };
        self.pack(heap, kind, coding, first)
    }

    /// A fast path for `pack`: the short key of letters, booleans and `None`, if each has a number
    /// already and all fit.
    #[inline]
    fn short_atoms(&self, kind: ValueKind, items: &[PyValue]) -> Option<Key> {
        let width = *WIDTHS.get(items.len())?;
        if kind != ValueKind::STR && !items.iter().all(|&item| may_stand_in_position(item)) {
            return None;
        }
        let (mut all, mut codes) = (0, 0);
        for item in items {
            let code = u64::from(self.atom_numbers[item.as_index()]).wrapping_sub(1);
            (all, codes) = (all | code, codes << width | code);
        }
        (all >> width == 0).then(|| header(kind, Coding::Atoms, items.len()) | codes)
    }

    #[inline]
    fn atom(&mut self, atom: PyValue) -> Result<u64> {
        if !may_stand_in_position(atom) {
            // The atom must be an ending. No position holds one, but a cached function may return
            // one.
            require(self.is_exact && atom > PyValue::TRUE)?;
            self.unsettled += 1;
        }
        let number = &mut self.atom_numbers[atom.as_index()];
        if *number == 0 {
            self.atoms.push(atom);
            *number = self.atoms.len() as u8;
        }
        Ok(u64::from(*number - 1))
    }

    #[inline(always)]
    fn code(&mut self, heap: &mut Heap, value: PyValue, depth: u32) -> Result<u64> {
        if value.is_int() {
            return Ok(code_of_int(value));
        }
        if value.is_fixed() {
            return Ok(self.atom(value)? << 2 | 1);
        }
        let number = match (heap.kind(value), heap.note(value)) {
            (ValueKind::TUPLE | ValueKind::STR | ValueKind::FROZEN_SET, number @ 1..)
                // Use the number cached in the header, unless the object is a whole long field
                // inside a position: that must be keyed as a slice, like the field's other slices.
                if self.is_exact || self.slice_key(heap.kind(value), &heap.span(value)).is_none() =>
            {
                number
            }
            _ => self.number(heap, value, depth)?,
        };
        Ok(u64::from(number - 1) << 2 | 3)
    }

    #[inline(never)]
    fn number(&mut self, heap: &mut Heap, object: PyValue, depth: u32) -> Result<u32> {
        let unsettled = self.unsettled;
        let key = self.key(heap, object, depth)?;
        heap.charge(8);
        let number = match self.numbers.get(&key) {
            Some(&number) => number,
            None => self.add_number(heap, key)?,
        };
        if self.unsettled == unsettled {
            heap.set_note(object, number);
        }
        Ok(number)
    }

    fn add_number(&mut self, heap: &Heap, key: Key) -> Result<u32> {
        if self.numbers.len() == self.numbers.capacity() {
            heap.reserve(2 * self.numbers.allocation_size() / size_of::<PyValue>())?;
        }
        let number =
            u32::try_from(self.numbered.len() + 1).map_err(|_| SearchError::OutOfMemory)?;
        self.numbers.insert(key, number);
        self.numbered.push(key);
        Ok(number)
    }

    /// Packs `self.codes[first..]` into a key, and removes those codes.
    #[inline]
    fn pack(&mut self, heap: &Heap, kind: ValueKind, coding: Coding, first: usize) -> Result<Key> {
        let codes = &self.codes[first..];
        let least_width = codes.iter().fold(1, |all, code| all | code).ilog2() + 1;
        let key = match WIDTHS.get(codes.len()).map(|&width| u32::from(width)) {
            Some(width) if least_width <= width => {
                header(kind, coding, codes.len()) | joined(codes, width)
            }
            _ => self.long.key(heap, kind, coding, codes, least_width)?,
        };
        self.codes.truncate(first);
        Ok(key)
    }

    /// The position of `key` as `moves` receives it, with tuples for lists and frozensets for sets.
    /// `made` is the object that the key was made from: reusing it is faster than decoding the key.
    #[inline]
    pub(crate) fn frozen(&self, heap: &mut Heap, key: Key, made: PyValue) -> Result<PyValue> {
        // A slice of a field is recognised by the address of its items. The garbage collector may
        // have copied them elsewhere, so make the slice again from the key.
        if key::form(key) == SLICE || !self.sliced.is_empty() && self.holds_slice(heap, made) {
            return self.value_of(heap, key);
        }
        // Such a key shows that the items are all numbers, so none is a list or a set to convert.
        let is_flat = key::form(key) == SHORT && key::read_header(key).1 == Coding::Naturals;
        if is_flat && heap.kind(made) == ValueKind::TUPLE { Ok(made) } else { frozen(heap, made) }
    }
}

/// The code of an integer under `Coding::Mixed`. The lowest bit is 0, and the next is the sign.
#[inline(always)]
fn code_of_int(value: PyValue) -> u64 {
    ((value.0 ^ value.0 >> 63) as u64) << 1
}

/// Packs `codes` into one word, `width` bits each, with the last in the lowest bits.
#[inline]
fn joined(codes: &[u64], width: u32) -> u64 {
    codes.iter().fold(0, |word: u64, code| word.wrapping_shl(width) | code)
}

/// Whether `item` is a letter, a boolean or `None`.
#[inline]
fn may_stand_in_position(item: PyValue) -> bool {
    item.is_letter() || (!item.is_int() && (PyValue::NONE..=PyValue::TRUE).contains(&item))
}

/// The key of a set, if its items are small natural numbers.
#[inline]
fn mask(kind: ValueKind, items: &[PyValue]) -> Option<Key> {
    let (mut all, mut mask) = (0, 0u64);
    for item in items {
        (all, mask) = (all | item.0 as u64, mask | 1u64.wrapping_shl(item.as_int() as u32));
    }
    (all & !(63 << 1) == 0 && mask >> CODE_BITS == 0).then(|| header(kind, Coding::Mask, 0) | mask)
}

/// `position` with tuples for its lists and ranges, and its sets frozen. The caller must have made
/// its key, which checks its types and its depth.
#[inline]
fn frozen(heap: &mut Heap, position: PyValue) -> Result<PyValue> {
    if position.is_int() { Ok(position) } else { frozen_object(heap, position) }
}

fn frozen_object(heap: &mut Heap, object: PyValue) -> Result<PyValue> {
    let mut result = match heap.open(object) {
        (ValueKind::TUPLE, _) if heap.note(object) == 0 => object,
        (ValueKind::LIST | ValueKind::BAG, span) => heap.copy(ValueKind::TUPLE, span)?,
        (ValueKind::SET, span) => return heap.copy(ValueKind::FROZEN_SET, span),
        (ValueKind::RANGE, _) => return collection(heap, object),
        _ => return Ok(object),
    };
    for (index, address) in heap.span(result).enumerate() {
        let item = heap.word(address);
        let frozen = frozen(heap, item)?;
        if frozen != item {
            if result == object {
                result = heap.copy(ValueKind::TUPLE, heap.span(object))?;
            }
            heap.items_mut(result)[index] = frozen;
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests;
