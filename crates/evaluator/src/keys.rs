//! Positions as keys: one word where they fit, and else a few.
//!
//! Each item becomes a code, and the codes are packed at one width. An object inside another is
//! numbered, once for all its copies, and its number is its code. So a tuple of five long tuples takes
//! one word. Two values have one key only if they are equal and of the same types throughout, except
//! that a position's lists count as tuples and its sets as frozen.

use boyi_search::SearchError;

use crate::key::{
    ALONE, ATOMS, CODE_BITS, CODES_AT, CODING_AT, KIND_AT, Key, LEN_AT, LONG, MASK, MIXED,
    NATURALS, Probe, SHORT, SPREAD, WIDTHS, header, short_naturals,
};
use crate::key_map::{ABSENT, KeyMap};
use crate::runtime::heap::Heap;
use crate::runtime::iteration::{collection, sequence};
use crate::runtime::value::{FIXED_OBJECTS, Kind, Value};
use crate::stop::{Result, Stop, require};

pub(crate) struct Keys {
    numbers: KeyMap,
    /// The key of each object that has a number, from 1.
    numbered: Vec<Key>,
    /// The number of each fixed object, from 1, and the other way round.
    atom_numbers: [u8; 3 * FIXED_OBJECTS],
    atoms: Vec<Value>,
    /// The codes of the objects that are being packed, the innermost last.
    codes: Vec<u64>,
    /// The words of the last key, if it was long.
    words: Vec<u64>,
    /// Whether lists and sets keep their kinds, as the results of a cached function must.
    is_exact: bool,
    /// How many objects that can change have been met.
    changeable: u64,
}

impl Keys {
    pub(crate) fn new() -> Self {
        Self {
            numbers: KeyMap::new(false),
            numbered: Vec::new(),
            atom_numbers: [0; 3 * FIXED_OBJECTS],
            atoms: Vec::new(),
            codes: Vec::new(),
            words: Vec::new(),
            is_exact: false,
            changeable: 0,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let words = self.numbered.len() + self.codes.capacity() + self.words.capacity();
        self.numbers.bytes() + words * size_of::<u64>()
    }

    /// `key` must be the last one made.
    #[inline]
    pub(crate) fn probe(&self, key: Key) -> Probe<'_> {
        Probe { key, words: &self.words }
    }

    #[inline]
    pub(crate) fn of_position(&mut self, heap: &mut Heap, position: Value) -> Result<Key> {
        self.codes.clear();
        self.is_exact = false;
        if let Some(key) = Key::of_natural(position) {
            return Ok(key);
        }
        self.key(heap, position, 0)
    }

    /// The code of any plain data, from which `decode` makes a copy of the same types.
    pub(crate) fn exact_code(&mut self, heap: &mut Heap, value: Value) -> Result<u64> {
        self.codes.clear();
        self.is_exact = true;
        self.code(heap, value, 0)
    }

    #[inline]
    fn key(&mut self, heap: &mut Heap, value: Value, depth: u32) -> Result<Key> {
        if value.is_int() || (value.is_fixed() && !value.is_letter()) {
            let code = self.code(heap, value, depth)?;
            self.codes.push(code);
            return Ok(self.pack(ALONE, MIXED, self.codes.len() - 1));
        }
        let (mut kind, mut span) = heap.open(value);
        if !matches!(kind, Kind::TUPLE | Kind::STR | Kind::FROZEN_SET | Kind::BIG) {
            self.changeable += 1;
            (kind, span) = match kind {
                _ if self.is_exact && kind <= Kind::SCORE => (kind, span),
                Kind::LIST => (Kind::TUPLE, span),
                Kind::SET => (Kind::FROZEN_SET, span),
                Kind::BAG | Kind::RANGE => {
                    let items = sequence(heap, value)?;
                    (Kind::TUPLE, heap.span(items))
                }
                _ => return Err(Stop::Uncovered),
            };
        }
        let (items, first) = (heap.words(span.clone()), self.codes.len());
        let depth = heap.descend(items.len(), depth)?;
        if kind.is_set() && items.iter().all(|item| item.is_int() && item.as_index() < CODE_BITS) {
            let mask = items.iter().fold(0, |mask, item| mask | 1 << item.as_index());
            return Ok(Key(SHORT | header(kind, MASK) | mask << CODES_AT));
        }
        let short = match items.first() {
            Some(first) if !first.is_int() => self.short_string(kind, items),
            _ => short_naturals(kind, items),
        };
        if let Some(key) = short {
            return Ok(key);
        }
        heap.reserve(2 * items.len())?;
        let coding = if kind == Kind::STR || items.iter().all(|x| !x.is_int() && x.is_fixed()) {
            for &item in items {
                let code = self.atom(item)?;
                self.codes.push(code);
            }
            ATOMS
        } else if items.iter().all(|item| item.is_int() && item.0 >= 0) {
            self.codes.extend(items.iter().map(|item| item.as_int() as u64));
            NATURALS
        } else {
            for address in span {
                let code = self.code(heap, heap.word(address), depth)?;
                self.codes.push(code);
            }
            MIXED
        };
        Ok(self.pack(kind, coding, first))
    }

    /// What `pack` makes of a string, if its letters have all been met and it fits a short key.
    #[inline]
    fn short_string(&self, kind: Kind, letters: &[Value]) -> Option<Key> {
        let width = *WIDTHS.get(letters.len()).filter(|_| kind == Kind::STR)?;
        let (mut all, mut codes) = (0, 0);
        for letter in letters {
            let code = u64::from(self.atom_numbers[letter.as_index()]).wrapping_sub(1);
            (all, codes) = (all | code, codes << width | code);
        }
        let key =
            SHORT | header(kind, ATOMS) | (letters.len() as u64) << LEN_AT | codes << CODES_AT;
        (all >> width == 0).then_some(Key(key))
    }

    #[inline]
    fn atom(&mut self, atom: Value) -> Result<u64> {
        if atom < Value::NONE || (atom > Value::TRUE && !atom.is_letter()) {
            // An ending cannot stand in a position.
            require(self.is_exact && atom > Value::TRUE)?;
            self.changeable += 1;
        }
        let number = &mut self.atom_numbers[atom.as_index()];
        if *number == 0 {
            self.atoms.push(atom);
            *number = self.atoms.len() as u8;
        }
        Ok(u64::from(*number - 1))
    }

    #[inline]
    fn code(&mut self, heap: &mut Heap, value: Value, depth: u32) -> Result<u64> {
        if value.is_int() {
            return Ok(((value.0 ^ value.0 >> 63) as u64) << 1);
        }
        if value.is_fixed() {
            return Ok(self.atom(value)? << 2 | 1);
        }
        let number = match (heap.kind(value), heap.note(value)) {
            (Kind::TUPLE | Kind::STR | Kind::FROZEN_SET, number @ 1..) => number,
            _ => self.number(heap, value, depth)?,
        };
        Ok(u64::from(number - 1) << 2 | 3)
    }

    #[inline(never)]
    fn number(&mut self, heap: &mut Heap, object: Value, depth: u32) -> Result<u32> {
        let changeable = self.changeable;
        let key = self.key(heap, object, depth)?;
        let probe = Probe { key, words: &self.words };
        heap.charge(self.numbers.cost() as usize);
        let mut number = self.numbers.get(probe);
        if number == ABSENT {
            number = self.numbered.len() as i64 + 1;
            self.numbered.push(self.numbers.insert(probe, number, heap)?);
        }
        let number = u32::try_from(number).map_err(|_| SearchError::OutOfMemory)?;
        if self.changeable == changeable {
            heap.set_note(object, number);
        }
        Ok(number)
    }

    /// The key of the codes from `first` on, which it takes off the stack.
    #[inline]
    fn pack(&mut self, kind: Kind, coding: u64, first: usize) -> Key {
        let (codes, header) = (&self.codes[first..], header(kind, coding));
        let joined = |codes: &[u64], width| {
            codes.iter().fold(0, |word: u64, code| word.wrapping_shl(width) | code)
        };
        let least_width = codes.iter().fold(1, |all, code| all | code).ilog2() + 1;
        let key = match WIDTHS.get(codes.len()).map(|&width| u32::from(width)) {
            Some(width) if least_width <= width => {
                SHORT | header | (codes.len() as u64) << LEN_AT | joined(codes, width) << CODES_AT
            }
            _ => {
                self.words.clear();
                self.words
                    .push(header | u64::from(least_width) << LEN_AT | (codes.len() as u64) << 32);
                let chunks = codes.chunks((64 / least_width) as usize);
                self.words.extend(chunks.map(|chunk| joined(chunk, least_width)));
                let mix =
                    |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(SPREAD);
                self.words.iter().fold(0, mix) >> 32 | LONG
            }
        };
        self.codes.truncate(first);
        Key(key)
    }

    /// The value that a key stands for, whatever its turn. `map` stores the key.
    pub(crate) fn value_of(&self, heap: &mut Heap, key: Key, map: &KeyMap) -> Result<Value> {
        if key.is_integer() {
            return Ok(Value::int((key.0 >> 3) as i64));
        }
        let stored = map.words_of(key);
        let first = stored.first().copied().unwrap_or(key.0);
        let (kind, coding) = (Kind((first >> KIND_AT) as u8 & 15), first >> CODING_AT & 3);
        let short_len = (key.0 >> LEN_AT & 63) as usize;
        let (len, width, words) = match stored {
            [] => (short_len, u32::from(WIDTHS[short_len]), &[key.0 >> CODES_AT][..]),
            _ => ((first >> 32) as usize, (first >> LEN_AT & 127) as u32, &stored[1..]),
        };
        heap.reserve(2 * len)?;
        heap.charge(4 + len);
        let per_word = if key.is_long() { (64 / width) as usize } else { len };
        let mut items = smallvec::SmallVec::<[Value; 16]>::new();
        for (word, start) in words.iter().zip((0..len).step_by(per_word.max(1))) {
            for place in (0..per_word.min(len - start) as u32).rev() {
                let code = word >> (place * width) & u64::MAX >> (64 - width);
                items.push(match coding {
                    NATURALS => Value::int(code as i64),
                    ATOMS => self.atoms[code as usize],
                    _ => self.decode(heap, code)?,
                });
            }
        }
        if coding == MASK {
            items.extend((0..CODE_BITS).filter(|bit| words[0] >> bit & 1 == 1).map(Value::count));
        }
        Ok(if kind == ALONE { items[0] } else { heap.object(kind, &items) })
    }

    pub(crate) fn decode(&self, heap: &mut Heap, code: u64) -> Result<Value> {
        match code & 3 {
            1 => Ok(self.atoms[(code >> 2) as usize]),
            3 => self.value_of(heap, self.numbered[(code >> 2) as usize], &self.numbers),
            _ => Ok(Value((code >> 1) as i64 ^ -((code >> 1 & 1) as i64))),
        }
    }
}

/// `position` with tuples for its lists and ranges, and its sets frozen. It has been given a key.
#[inline]
pub(crate) fn frozen(heap: &mut Heap, position: Value) -> Result<Value> {
    if position.is_int() { Ok(position) } else { frozen_object(heap, position) }
}

fn frozen_object(heap: &mut Heap, object: Value) -> Result<Value> {
    let mut result = match heap.open(object) {
        (Kind::TUPLE, _) if heap.note(object) == 0 => object,
        (Kind::LIST | Kind::BAG, span) => heap.copy(Kind::TUPLE, span)?,
        (Kind::SET, span) => return heap.copy(Kind::FROZEN_SET, span),
        (Kind::RANGE, _) => return collection(heap, object),
        _ => return Ok(object),
    };
    for (index, address) in heap.span(result).enumerate() {
        let item = heap.word(address);
        let frozen = frozen(heap, item)?;
        if frozen != item {
            if result == object {
                result = heap.copy(Kind::TUPLE, heap.span(object))?;
            }
            heap.items_mut(result)[index] = frozen;
        }
    }
    Ok(result)
}
