//! Objects, in one array that grows and shrinks with the search.
//!
//! An object is two words of header and then its items. The first word holds its kind, its *birth*
//! (`Heap::clock` when it was made) and its length. The second holds where its items are, since a
//! list that grows moves them, and a *note*: the capacity of a list or a set, or the serial number
//! that `keys.rs` gave to an immutable object.

pub(crate) mod arena;

use std::cell::Cell;
use std::ops::Range;

use boyi_search::SearchError;

use self::arena::{Arena, FEW};
use super::value::{FIXED_OBJECTS, PyValue, ValueKind};
use crate::stop::{Result, Stop};

pub(crate) const HEADER: usize = 2;
const LATEST_BIRTH: u32 = (1 << 24) - 1;
/// Addresses and lengths are kept in 32 bits.
const MOST_WORDS: usize = 1 << 31;
/// One operation that takes more work than this goes to CPython, where the clock can interrupt it.
const LONGEST_OPERATION: u64 = 1 << 28;
/// The deepest nesting of objects that an operation follows.
const DEEPEST: u32 = 60;

pub(crate) struct Heap {
    pub(crate) words: Arena,
    /// The buffer into which the garbage collector copies live objects.
    spare: Vec<PyValue>,
    pub(crate) most_words: usize,
    /// A logical time, which advances when a loop over a set begins. Each new object is stamped
    /// with it, and the stamp is called the object's birth.
    pub(crate) clock: u32,
    /// An object born before this time must not change. Constants are born at 0, so they never do.
    /// A loop over a set moves the fence up to the present: its rounds then cannot change anything
    /// that another round sees, so it does not matter that CPython takes them in another order.
    pub(crate) fence: u32,
    /// Whether a set has been iterated, so that the order of results may differ from CPython's.
    pub(crate) has_shuffled: bool,
    /// Work done since the machine last took it, in units of about one instruction.
    pub(crate) work: Cell<u64>,
}

impl Heap {
    pub(crate) fn new() -> Self {
        let mut heap = Self {
            words: Arena::default(),
            spare: Vec::new(),
            most_words: MOST_WORDS,
            clock: 0,
            fence: 1,
            has_shuffled: false,
            work: Cell::new(0),
        };
        for number in 0..FIXED_OBJECTS {
            heap.object(PyValue::kind_of_fixed(number), &[PyValue::fixed(number)]);
        }
        heap
    }

    pub(crate) fn limit(&mut self, bytes: usize) {
        self.most_words = MOST_WORDS.min(bytes / size_of::<PyValue>());
    }

    /// The memory held, plus the buffer that garbage collection of `newest` words would need.
    pub(crate) fn bytes(&self, newest: usize) -> usize {
        (self.words.top + newest.max(self.spare.capacity())) * size_of::<PyValue>()
    }

    /// The address of the next object.
    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.words.top
    }

    /// Forgets every object from `top` on.
    #[inline]
    pub(crate) fn release(&mut self, top: usize) {
        self.words.top = self.words.top.min(top);
    }

    /// Returns unused memory to the allocator.
    pub(crate) fn shrink(&mut self) {
        self.words.shrink_to(1 << 16);
        self.spare = Vec::new();
    }

    #[inline]
    pub(crate) fn charge(&self, work: usize) {
        self.work.set(self.work.get().wrapping_add(work as u64));
    }

    /// Charges for visiting `items` at nesting `depth`, and returns the next depth. It fails if the
    /// walk is too deep or too long: repeating `t = (t, t)` makes a walk over `t` exponential.
    #[inline]
    pub(crate) fn descend(&self, items: usize, depth: u32) -> Result<u32> {
        self.charge(items + 1);
        if depth < DEEPEST && self.work.get() < LONGEST_OPERATION {
            Ok(depth + 1)
        } else {
            Err(Stop::TooDeep)
        }
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.work.get()
    }

    #[inline]
    pub(crate) fn take_work(&self) -> u64 {
        self.work.take()
    }

    #[inline]
    pub(crate) fn kind(&self, value: PyValue) -> ValueKind {
        if value.is_int() {
            ValueKind::INT
        } else {
            ValueKind(self.words[value.as_index()].0 as u8)
        }
    }

    /// The kind of an object, and the addresses of its items.
    #[inline]
    pub(crate) fn open(&self, object: PyValue) -> (ValueKind, Range<usize>) {
        // Addresses fit 32 bits. The cast tells the compiler so, and it then needs only one bounds
        // check for both words.
        let address = object.as_index() as u32 as usize;
        let (second, first) = (self.words[address + 1].0, self.words[address].0);
        let start = second as u32 as usize;
        (ValueKind(first as u8), start..start + (first as u64 >> 32) as usize)
    }

    #[inline]
    pub(crate) fn span(&self, object: PyValue) -> Range<usize> {
        self.open(object).1
    }

    #[inline]
    pub(crate) fn items(&self, object: PyValue) -> &[PyValue] {
        &self.words[self.span(object)]
    }

    #[inline]
    pub(crate) fn items_mut(&mut self, object: PyValue) -> &mut [PyValue] {
        let span = self.span(object);
        &mut self.words[span]
    }

    #[inline]
    pub(crate) fn word(&self, address: usize) -> PyValue {
        self.words[address]
    }

    #[inline]
    pub(crate) fn set_word(&mut self, address: usize, word: PyValue) {
        self.words[address] = word;
    }

    #[inline]
    pub(crate) fn words(&self, span: Range<usize>) -> &[PyValue] {
        &self.words[span]
    }

    #[inline]
    pub(crate) fn note(&self, object: PyValue) -> u32 {
        (self.words[object.as_index() + 1].0 >> 32) as u32
    }

    #[inline]
    pub(crate) fn set_note(&mut self, object: PyValue, note: u32) {
        let word = &mut self.words[object.as_index() + 1].0;
        *word = i64::from(*word as u32) | i64::from(note) << 32;
    }

    #[inline]
    pub(crate) fn set_kind(&mut self, object: PyValue, kind: ValueKind) {
        let word = &mut self.words[object.as_index()].0;
        *word = *word & !0xff | i64::from(kind.0);
    }

    /// Shortens an object, or lengthens it within its capacity.
    #[inline]
    pub(crate) fn set_len(&mut self, object: PyValue, len: usize) {
        let word = &mut self.words[object.as_index()].0;
        *word = i64::from(*word as u32) | (len as i64) << 32;
    }

    /// Leaves the case to CPython unless `object` may be changed. A constant or a cached result may
    /// not be, nor may an object that is older than a running loop over a set.
    #[inline]
    pub(crate) fn unlock(&self, object: PyValue) -> Result<()> {
        match self.words[object.as_index()].0 as u32 >> 8 {
            birth if birth >= self.fence => Ok(()),
            0 => Err(Stop::SharedChange),
            _ => Err(Stop::SetOrder),
        }
    }

    /// Whether `object` stands for one that outlives a call in CPython: a constant of the module,
    /// or a cached result.
    pub(crate) fn is_shared(&self, object: PyValue) -> bool {
        self.unlock(object) == Err(Stop::SharedChange)
    }

    pub(crate) fn make_shared(&mut self, object: PyValue) {
        self.words[object.as_index()].0 &= !(i64::from(LATEST_BIRTH) << 8);
    }

    /// Forbids changes to every object that exists so far. A loop over a set calls this first, so
    /// that the order of its rounds cannot matter.
    pub(crate) fn raise_fence(&mut self) -> Result<()> {
        if self.clock == LATEST_BIRTH {
            return Err(Stop::SetOrder);
        }
        self.clock += 1;
        (self.fence, self.has_shuffled) = (self.clock, true);
        Ok(())
    }

    /// Fails unless `words` more fit the budget. An operation whose result can be larger than its
    /// operands must call this first.
    #[inline]
    pub(crate) fn reserve(&self, words: usize) -> Result<()> {
        if self.words.top.saturating_add(words) <= self.most_words {
            Ok(())
        } else {
            Err(SearchError::OutOfMemory.into())
        }
    }

    pub(crate) const fn work_of_making(items: usize) -> usize {
        4 + items / 4
    }

    /// Begins an object. Its items are pushed, with no other object made meanwhile, until `finish`.
    #[inline]
    pub(crate) fn begin(&mut self) -> usize {
        let address = self.words.top;
        self.words.claim(HEADER);
        address
    }

    #[inline]
    pub(crate) fn push(&mut self, item: PyValue) {
        self.words.push(item);
    }

    /// Pushes `count` items, which the caller must write.
    #[inline(always)]
    pub(crate) fn push_blanks(&mut self, count: usize) -> &mut [PyValue] {
        self.words.claim(count)
    }

    #[inline(always)]
    pub(crate) fn push_span(&mut self, span: Range<usize>) {
        self.words.push_span(span);
    }

    #[inline(always)]
    fn header(&self, address: usize, kind: ValueKind, len: usize) -> [PyValue; HEADER] {
        let stamp = i64::from(self.clock << 8 | u32::from(kind.0));
        [PyValue(stamp | (len as i64) << 32), PyValue((address + HEADER) as i64)]
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, address: usize, kind: ValueKind) -> PyValue {
        let start = address + HEADER;
        let len = self.words.top - start;
        if kind == ValueKind::STR && len == 1 && address >= PyValue::fixed(FIXED_OBJECTS).as_index()
        {
            let letter = self.words[start];
            self.release(address);
            return letter;
        }
        self.charge(Self::work_of_making(len));
        let header = self.header(address, kind, len);
        self.words[address..start].copy_from_slice(&header);
        PyValue::at(address)
    }

    #[inline]
    pub(crate) fn object(&mut self, kind: ValueKind, items: &[PyValue]) -> PyValue {
        let address = self.begin();
        self.words.push_all(items);
        self.finish(address, kind)
    }

    /// Like `object`, for the first `len` of `items`. The fixed size avoids a loop.
    #[inline(always)]
    pub(crate) fn short_object(
        &mut self,
        kind: ValueKind,
        items: [PyValue; 4],
        len: usize,
    ) -> PyValue {
        if kind == ValueKind::STR {
            return self.object(kind, &items[..len]);
        }
        let ([a, b, c, d], address) = (items, self.top());
        let [first, second] = self.header(address, kind, len);
        self.words.push_all(&[first, second, a, b, c, d]);
        self.words.top = address + HEADER + len;
        self.charge(Self::work_of_making(len));
        PyValue::at(address)
    }

    /// A list with room for [`FEW`] items, since an empty one is nearly always filled next.
    #[inline]
    pub(crate) fn empty_list(&mut self) -> PyValue {
        let list = self.object(ValueKind::LIST, &[]);
        self.words.claim(FEW);
        self.set_note(list, FEW as u32);
        list
    }

    /// A new object with the items at `span`.
    #[inline(always)]
    pub(crate) fn copy(&mut self, kind: ValueKind, span: Range<usize>) -> Result<PyValue> {
        self.reserve(span.len())?;
        let address = self.begin();
        self.push_span(span);
        Ok(self.finish(address, kind))
    }

    /// A tuple or a string that shares the items at `span` with an older one.
    #[inline]
    pub(crate) fn view(&mut self, kind: ValueKind, span: Range<usize>) -> PyValue {
        let (address, [first, _]) = (self.top(), self.header(0, kind, span.len()));
        self.words.push_all(&[first, PyValue(span.start as i64)]);
        self.charge(Self::work_of_making(0));
        PyValue::at(address)
    }

    /// Adds an item at the end of a list, a set or a bag (a list of unknown order).
    #[inline(always)]
    pub(crate) fn append(&mut self, list: PyValue, item: PyValue) -> Result<()> {
        let mut span = self.span(list);
        if span.is_empty() && self.note(list) == 0 {
            // A list with no items and no spare room may as well begin at the top, and grow there.
            span = self.words.top..self.words.top;
            self.words[list.as_index() + 1] = PyValue(span.start as i64);
        }
        if span.end == self.words.top {
            self.words.push(item);
        } else {
            if span.len() >= self.note(list) as usize {
                span = self.relocate(list, span)?;
            }
            self.words[span.end] = item;
        }
        self.set_len(list, span.len() + 1);
        Ok(())
    }

    /// Takes the first item off a list, and moves none of the others.
    pub(crate) fn take_first(&mut self, list: PyValue) -> Option<PyValue> {
        let (first, span) = (*self.items(list).first()?, self.span(list));
        let capacity = self.note(list).saturating_sub(1);
        self.words[list.as_index() + 1] =
            PyValue((span.start + 1) as i64 | i64::from(capacity) << 32);
        self.set_len(list, span.len() - 1);
        Some(first)
    }

    /// Moves the items of a full list to the top of the heap, and doubles its capacity.
    #[inline(never)]
    fn relocate(&mut self, list: PyValue, span: Range<usize>) -> Result<Range<usize>> {
        let (start, len) = (self.words.top, span.len());
        let capacity = (2 * len).max(8);
        self.reserve(capacity)?;
        self.charge(4 + capacity / 4);
        if len > 0 {
            self.push_span(span);
        }
        self.words.claim(capacity - len);
        self.words[list.as_index() + 1] = PyValue(start as i64 | (capacity as i64) << 32);
        Ok(start..start + len)
    }

    /// Collects garbage from `floor` on, keeping what `roots` reach (Cheney's algorithm). No older
    /// object can refer to these, since a call of `moves` may change only objects that it made.
    pub(crate) fn collect(&mut self, floor: usize, roots: &mut [PyValue]) {
        let mut kept = std::mem::take(&mut self.spare);
        kept.clear();
        for root in roots.iter_mut() {
            *root = self.evacuate(*root, floor, &mut kept);
        }
        let mut next = 0;
        while next < kept.len() {
            let end = next + HEADER + (kept[next].0 as u64 >> 32) as usize;
            for index in next + HEADER..end {
                kept[index] = self.evacuate(kept[index], floor, &mut kept);
            }
            next = end;
        }
        self.charge(roots.len() + kept.len());
        self.release(floor);
        self.words.push_all(&kept);
        self.spare = kept;
    }

    #[inline]
    fn evacuate(&mut self, value: PyValue, floor: usize, kept: &mut Vec<PyValue>) -> PyValue {
        let address = value.as_index();
        if value.is_int() || address < floor {
            return value;
        }
        let (kind, span) = self.open(value);
        if kind != ValueKind::MOVED {
            let new = floor + kept.len();
            let has_capacity = matches!(kind, ValueKind::LIST | ValueKind::BAG | ValueKind::SET);
            let note = if has_capacity { 0 } else { i64::from(self.note(value)) };
            kept.extend([self.words[address], PyValue((new + HEADER) as i64 | note << 32)]);
            kept.extend_from_slice(&self.words[span]);
            self.set_kind(value, ValueKind::MOVED);
            self.words[address + 1] = PyValue::at(new);
        }
        self.words[address + 1]
    }
}
