//! The one word that stands for a position in a table, and the layout of its bits.

use boyi_search::SearchError;
use boyi_search::graph::Turn;

use crate::runtime::value::{Kind, Value};
use crate::stop::Result;

/// Bits 0 and 1 say which form it has, and bit 2 who is to move. The rest are an integer; or a kind, a
/// coding, a length and the codes; or, of a long key, a hash and where its words are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) u64);

const INTEGER: u64 = 1;
pub(crate) const SHORT: u64 = 2;
pub(crate) const LONG: u64 = 3;
pub(crate) const KIND_AT: u32 = 3;
pub(crate) const CODING_AT: u32 = 7;
pub(crate) const LEN_AT: u32 = 9;
pub(crate) const CODES_AT: u32 = 15;
pub(crate) const CODE_BITS: usize = 64 - CODES_AT as usize;
/// The kind in the key of a value that has no items: it is its own one item.
pub(crate) const ALONE: Kind = Kind(15);
pub(crate) const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The items are integers from 0 up, and stand for themselves.
pub(crate) const NATURALS: u64 = 0;
/// The items are letters, booleans or `None`, numbered as they are first met.
pub(crate) const ATOMS: u64 = 1;
/// The low bits of each code say what it is.
pub(crate) const MIXED: u64 = 2;
/// A set of small integers, with a bit for each.
pub(crate) const MASK: u64 = 3;

/// The bits that each of so many codes gets in a short key.
pub(crate) const WIDTHS: [u8; CODE_BITS + 1] = {
    let (mut widths, mut len) = ([1; CODE_BITS + 1], 1);
    while len <= CODE_BITS {
        widths[len] = (CODE_BITS / len) as u8;
        len += 1;
    }
    widths
};

impl Key {
    #[inline]
    pub(crate) fn of_natural(value: Value) -> Option<Self> {
        (value.0 as u64 & (3 << 62 | 1) == 0).then_some(Self((value.0 as u64) << 2 | INTEGER))
    }

    #[inline]
    pub(crate) fn with_turn(self, turn: Turn) -> Self {
        Self(self.0 ^ (turn as u64) << 2)
    }

    #[inline]
    pub(crate) fn is_long(self) -> bool {
        self.0 & 3 == LONG
    }

    pub(crate) fn is_short(self) -> bool {
        self.0 & 3 == SHORT
    }

    pub(crate) fn is_integer(self) -> bool {
        self.0 & 3 == INTEGER
    }

    /// Twice the integer, plus the turn. Any other key gives a number beyond every array.
    #[inline]
    pub(crate) fn integer_index(self) -> usize {
        (self.0 ^ INTEGER).rotate_right(2) as usize
    }

    #[inline]
    pub(crate) fn hash(self) -> u64 {
        let word = if self.is_long() { self.0 << 32 >> 32 } else { self.0 };
        (word ^ word >> 29).wrapping_mul(SPREAD)
    }

    #[inline]
    pub(crate) fn offset(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub(crate) fn stored_at(self, offset: usize) -> Result<Self> {
        let offset = u32::try_from(offset).map_err(|_| SearchError::OutOfMemory)?;
        Ok(Self(self.0 | u64::from(offset) << 32))
    }
}

/// A key to look up, with its words if it is long.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub(crate) key: Key,
    pub(crate) words: &'a [u64],
}

#[inline]
pub(crate) fn header(kind: Kind, coding: u64) -> u64 {
    u64::from(kind.0) << KIND_AT | coding << CODING_AT
}

/// The key of the integers `items`, if it is a short one. This is the path of most games.
#[inline(always)]
pub(crate) fn short_naturals(kind: Kind, items: &[Value]) -> Option<Key> {
    let width = *WIDTHS.get(items.len())?;
    let (mut all, mut codes) = (0, 0);
    for item in items {
        all |= item.0 as u64;
        codes = codes << width | item.0 as u64;
    }
    // Each word is twice its integer, so the codes stand one bit too high.
    let key =
        SHORT | header(kind, NATURALS) | (items.len() as u64) << LEN_AT | codes << (CODES_AT - 1);
    (all & 1 == 0 && all >> width >> 1 == 0).then_some(Key(key))
}
