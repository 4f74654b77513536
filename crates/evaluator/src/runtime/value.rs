//! A Python value in one word.

use boyi_syntax::tree::Ending;

/// An even word is twice an integer. An odd word holds the address of an object in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct PyValue(pub(crate) i64);

/// The type of a value. An object is a list of items, and its kind says what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ValueKind(pub(crate) u8);

impl ValueKind {
    pub(crate) const TUPLE: Self = Self(0);
    pub(crate) const LIST: Self = Self(1);
    /// Its items are *letters*: strings of length 1. Each letter exists only once, at a fixed
    /// address.
    pub(crate) const STR: Self = Self(2);
    /// The items of a set stand in `compare::canonical` order.
    pub(crate) const FROZEN_SET: Self = Self(3);
    pub(crate) const SET: Self = Self(4);
    /// A list that was filled from a set. Only CPython knows its order, so it may be sorted, summed
    /// or taken as moves, but not indexed.
    pub(crate) const BAG: Self = Self(5);
    /// An integer beyond 63 bits, as four pieces of 32.
    pub(crate) const BIG: Self = Self(6);
    /// The bits of a float, as two pieces of 32.
    pub(crate) const FLOAT: Self = Self(7);
    /// Start, stop and step.
    pub(crate) const RANGE: Self = Self(8);
    /// A dict, a `Counter` or a `defaultdict`. Its layout is in `dicts.rs`.
    pub(crate) const DICT: Self = Self(9);
    /// boyi's `Sum`. Its one item is a `TUPLE` of the parts, or a `BAG` if they came from a set.
    pub(crate) const SUM: Self = Self(10);
    /// `Gain(points, move)`. Its items are the points and the move.
    pub(crate) const GAIN: Self = Self(11);
    /// `Move(words, move)`: the words that name a move in the output, and then the move.
    pub(crate) const MOVE: Self = Self(12);
    /// `Score(points)`. Its one item is the points.
    pub(crate) const SCORE: Self = Self(13);
    /// A named tuple: the name of its class, and then its fields.
    pub(crate) const RECORD: Self = Self(14);
    /// The result of `keys()`, `values()` or `items()`: the dict, and which of the three it is.
    pub(crate) const VIEW: Self = Self(16);
    /// An iterator such as `itertools.product` or `combinations`. Its layout is in `iteration.rs`.
    pub(crate) const ARRANGEMENTS: Self = Self(17);
    /// Its items are the address of the instruction at which it resumes, and its saved registers.
    pub(crate) const GENERATOR: Self = Self(18);
    /// Its items are the index of its compiled code, and a `CELL` for each captured variable.
    pub(crate) const FUNCTION: Self = Self(19);
    /// A builtin that is written in Rust. Its one item is an index into `library::LIBRARY`.
    pub(crate) const NATIVE: Self = Self(20);
    /// A variable that a closure shares.
    pub(crate) const CELL: Self = Self(21);
    pub(crate) const INT: Self = Self(22);
    pub(crate) const BOOL: Self = Self(23);
    pub(crate) const NONE: Self = Self(24);
    pub(crate) const ENDING: Self = Self(25);
    /// [`PyValue::UNSET`] and [`PyValue::SOLVE`].
    pub(crate) const MARKER: Self = Self(26);
    /// `Again(move)`: the same player moves again. Its one item is the move.
    pub(crate) const AGAIN: Self = Self(28);
    /// The layouts of a deque and of a byte array are in `queues.rs`.
    pub(crate) const DEQUE: Self = Self(29);
    pub(crate) const BYTES: Self = Self(30);
    /// An object that the garbage collector has copied. Its header points to the copy.
    pub(crate) const MOVED: Self = Self(27);

    /// Whether it is a tuple, a list or a string.
    #[inline]
    pub(crate) fn is_sequence(self) -> bool {
        self <= Self::STR
    }

    /// Whether the object stores its elements directly, as a tuple does and a range does not.
    #[inline]
    pub(crate) fn is_collection(self) -> bool {
        self <= Self::BAG
    }

    #[inline]
    pub(crate) fn is_iterator(self) -> bool {
        matches!(self, Self::GENERATOR | Self::ARRANGEMENTS)
    }

    pub(crate) fn is_set(self) -> bool {
        matches!(self, Self::SET | Self::FROZEN_SET)
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::INT | Self::BOOL | Self::BIG | Self::FLOAT)
    }
}

/// The size in words of a fixed object: two of header and one item. Fixed objects, such as `None`
/// and the letters, are made once at the start of the heap.
pub(crate) const FIXED_WORDS: usize = 3;
const FIRST_ENDING: usize = 5;
const FIRST_LETTER: usize = 10;
/// How many fixed objects there are. The last 128 are the ASCII letters; no others are supported.
pub(crate) const FIXED_OBJECTS: usize = FIRST_LETTER + 128;
const ENDINGS: [Ending; 5] =
    [Ending::Win, Ending::Lose, Ending::Draw, Ending::First, Ending::Second];

impl PyValue {
    /// What a variable holds before it is bound.
    pub(crate) const UNSET: Self = Self::fixed(0);
    /// The `solve` that an `output` function is given.
    pub(crate) const SOLVE: Self = Self::fixed(1);
    pub(crate) const NONE: Self = Self::fixed(2);
    pub(crate) const FALSE: Self = Self::fixed(3);
    pub(crate) const TRUE: Self = Self::fixed(4);
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) const fn fixed(number: usize) -> Self {
        Self::at(FIXED_WORDS * number)
    }

    pub(crate) fn kind_of_fixed(number: usize) -> ValueKind {
        match number {
            0 | 1 => ValueKind::MARKER,
            2 => ValueKind::NONE,
            3 | 4 => ValueKind::BOOL,
            FIRST_ENDING..FIRST_LETTER => ValueKind::ENDING,
            _ => ValueKind::STR,
        }
    }

    #[inline]
    pub(crate) const fn at(address: usize) -> Self {
        Self((address as i64) << 1 | 1)
    }

    /// An integer that is known to fit 63 bits.
    #[inline]
    pub(crate) const fn int(x: i64) -> Self {
        Self(x << 1)
    }

    #[inline]
    pub(crate) const fn count(count: usize) -> Self {
        Self::int(count as i64)
    }

    #[inline]
    pub(crate) const fn bool(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub(crate) fn letter(ascii: u8) -> Self {
        Self::fixed(FIRST_LETTER + usize::from(ascii))
    }

    pub(crate) fn ending(ending: Ending) -> Self {
        Self::fixed(FIRST_ENDING + ending as usize)
    }

    #[inline]
    pub(crate) fn is_int(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub(crate) fn are_ints(self, other: Self) -> bool {
        (self.0 | other.0) & 1 == 0
    }

    /// The value as an integer. The caller must know that `is_int` holds.
    #[inline]
    pub(crate) fn as_int(self) -> i64 {
        self.0 >> 1
    }

    /// The address of an object, or an integer that is known not to be negative.
    #[inline]
    pub(crate) fn as_index(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether an object is one of those made once at the start of the heap, such as `None` or a
    /// letter. The answer means nothing for an integer.
    #[inline]
    pub(crate) fn is_fixed(self) -> bool {
        self.0 < Self::fixed(FIXED_OBJECTS).0
    }

    #[inline]
    pub(crate) fn is_letter(self) -> bool {
        !self.is_int() && self.is_fixed() && self.0 >= Self::fixed(FIRST_LETTER).0
    }

    pub(crate) fn as_letter(self) -> u8 {
        (self.as_index() / FIXED_WORDS - FIRST_LETTER) as u8
    }

    pub(crate) fn as_ending(self) -> Ending {
        ENDINGS[self.as_index() / FIXED_WORDS - FIRST_ENDING]
    }
}
