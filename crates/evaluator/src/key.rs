//! The one word that stands for a position in a table, and the layout of its bits.
//!
//! | Top bits | The rest |
//! |---|---|
//! | `00` | A natural number |
//! | `01` | A slice of a field: the field's number, where the slice starts, and its length |
//! | `10` | A short object: its kind, its coding, its length, and the codes of its items |
//! | `11` | A long object: the order in which it was first met |
//!
//! A *code* is the number that stands for one item, and the [`Coding`] says how to read the codes.
//! The last item of a tuple has the lowest bits, so that neighbouring positions have neighbouring
//! keys.

use boyi_search::Key;

use crate::runtime::value::{PyValue, ValueKind};

pub(crate) const SLICE: Key = 1 << 62;
pub(crate) const SHORT: Key = 2 << 62;
pub(crate) const LONG: Key = 3 << 62;
pub(crate) const CODE_BITS: usize = 50;
const CODING_AT: u32 = 56;
const KIND_AT: u32 = 58;
/// The kind in the key of a non-container such as `None`, which is packed as a single item.
pub(crate) const ALONE: ValueKind = ValueKind(15);

/// What the codes of an object's items mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coding {
    /// The items are integers from 0 up, and stand for themselves.
    Naturals,
    /// The items are letters, booleans or `None`, numbered as they are first met.
    Atoms,
    /// The items are of several types, and the low bits of each code give the type.
    Mixed,
    /// A set of small integers, with a bit for each.
    Mask,
}

/// `WIDTHS[n]` is the number of bits per item in the short key of an object with `n` items.
pub(crate) const WIDTHS: [u8; CODE_BITS + 1] = {
    let (mut widths, mut len) = ([1; CODE_BITS + 1], 1);
    while len <= CODE_BITS {
        widths[len] = (CODE_BITS / len) as u8;
        len += 1;
    }
    widths
};

/// The top two bits of a key: 0 for a natural number, or else `SLICE`, `SHORT` or `LONG`.
#[inline]
pub(crate) fn form(key: Key) -> Key {
    key & LONG
}

#[inline]
pub(crate) fn of_natural(value: PyValue) -> Option<Key> {
    (value.0 as u64 & (1 << 63 | 1) == 0).then_some(value.0 as u64 >> 1)
}

/// The top bits of a short key: all but the codes of the items. `LongKeys` uses the same layout for
/// a long object, with the bits per code, less one, in place of `len`.
#[inline]
pub(crate) fn header(kind: ValueKind, coding: Coding, len: usize) -> Key {
    SHORT | u64::from(kind.0) << KIND_AT | (coding as u64) << CODING_AT | (len as u64) << CODE_BITS
}

/// The inverse of [`header`].
#[inline]
pub(crate) fn read_header(key: Key) -> (ValueKind, Coding, usize) {
    let codings = [Coding::Naturals, Coding::Atoms, Coding::Mixed, Coding::Mask];
    let coding = codings[(key >> CODING_AT & 3) as usize];
    (ValueKind((key >> KIND_AT) as u8 & 15), coding, (key >> CODE_BITS & 63) as usize)
}

/// The short key of `items`, if all are natural numbers that fit. Most games need only this.
#[inline(always)]
pub(crate) fn short_naturals(kind: ValueKind, items: &[PyValue]) -> Option<Key> {
    let width = *WIDTHS.get(items.len())?;
    let (mut all, mut codes) = (0, 0);
    for item in items {
        all |= item.0 as u64;
        codes = codes << width | item.0 as u64;
    }
    // An integer `n` is stored as the word `2 * n`, so shift the packed codes down by one bit.
    let key = header(kind, Coding::Naturals, items.len()) | codes >> 1;
    (all & 1 == 0 && all >> width >> 1 == 0).then_some(key)
}

/// If `key` is the short key of a tuple of `LEN` natural numbers, its items, padded with zeros.
#[inline(always)]
pub(crate) fn naturals_of<const LEN: usize>(key: Key) -> Option<[PyValue; 4]> {
    let width = usize::from(WIDTHS[LEN]);
    let item = |index: usize| match LEN.checked_sub(index + 1) {
        Some(place) => PyValue::int((key >> (place * width)) as i64 & ((1 << width) - 1)),
        None => PyValue::ZERO,
    };
    let is_such = key >> CODE_BITS == header(ValueKind::TUPLE, Coding::Naturals, LEN) >> CODE_BITS;
    is_such.then(|| [item(0), item(1), item(2), item(3)])
}
