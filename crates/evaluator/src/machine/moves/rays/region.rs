//! The positions for which one trace of `moves` holds: those whose numbers meet some linear
//! conditions. Each number is measured from its value at the traced position, the *centre*.

use boyi_search::Key;

use super::call::{Symbolic, UNKNOWNS};
use super::polynomial::FARTHEST_SHIFT;
use crate::key::{self, CODE_BITS, Coding, WIDTHS};
use crate::runtime::value::ValueKind;

/// Each position is tested against all the conditions, even if its first move wins. So with more
/// than this, running `moves` may be faster.
const MOST_CONDITIONS: usize = 16;

/// How far each number of a position lies above that of the centre.
#[derive(Clone, Copy)]
pub(super) struct Shifts([i64; UNKNOWNS]);

impl Shifts {
    /// The sum of the shifts times `weights`. The arithmetic wraps, since a key uses all 64 bits.
    #[inline(always)]
    pub(super) fn weighed(self, weights: [i64; UNKNOWNS]) -> i64 {
        let products = self.0.into_iter().zip(weights).map(|(a, b)| a.wrapping_mul(b));
        products.fold(0, i64::wrapping_add)
    }

    #[inline(always)]
    pub(super) fn value_of(self, formula: &Symbolic) -> i64 {
        formula.constant + self.weighed(formula.weights)
    }
}

pub(super) struct Region {
    /// The bits of a key that hold no number, and their value in every key of the region.
    header: (Key, Key),
    /// How many numbers a position has.
    len: usize,
    /// For each number: its lowest bit in a key, and a mask of its width. Unused masks are 0.
    fields: [(u32, Key); UNKNOWNS],
    centre: [i64; UNKNOWNS],
    /// The least and the greatest shift of each number.
    bounds: [(i64, i64); UNKNOWNS],
    /// The conditions on two or more numbers. None may be negative.
    conditions: Vec<Symbolic>,
}

impl Region {
    /// The widest region with the centre `key`. `None` unless that is the key of a natural number,
    /// or of a tuple of up to `UNKNOWNS` of them.
    pub(super) fn around(key: Key) -> Option<Self> {
        let (len, width, header_mask) = if key::form(key) == 0 {
            (1, key::LONG.trailing_zeros(), key::LONG)
        } else {
            let len = key::read_header(key).2;
            let header = key::header(ValueKind::TUPLE, Coding::Naturals, len);
            ((1..=UNKNOWNS).contains(&len) && (key ^ header) >> CODE_BITS == 0).then_some(())?;
            (len, WIDTHS[len].into(), Key::MAX << CODE_BITS)
        };
        let field = |index: usize| match len.checked_sub(index + 1) {
            Some(later) => (later as u32 * width, (1 << width) - 1),
            None => (0, 0),
        };
        let fields: [(u32, Key); UNKNOWNS] = std::array::from_fn(field);
        let centre = fields.map(|(lowest, mask)| (key >> lowest & mask) as i64);
        let bounds = std::array::from_fn(|index| {
            let (number, most) = (centre[index], fields[index].1 as i64);
            (-number.min(FARTHEST_SHIFT), (most - number).min(FARTHEST_SHIFT))
        });
        let header = (header_mask, key & header_mask);
        Some(Self { header, len, fields, centre, bounds, conditions: Vec::new() })
    }

    /// The numbers of the traced position.
    pub(super) fn centre(&self) -> &[i64] {
        &self.centre[..self.len]
    }

    pub(super) fn is_of_tuples(&self) -> bool {
        self.header.1 != 0
    }

    /// Keeps only the positions at which `condition` is not negative. The centre must be one.
    /// `None` if the region now has too many conditions.
    pub(super) fn restrict(&mut self, condition: Symbolic) -> Option<()> {
        let Symbolic { constant, weights, .. } = condition;
        let mut used = weights.iter().zip(&mut self.bounds).filter(|(weight, _)| **weight != 0);
        match (used.next(), used.next()) {
            (None, _) => {}
            (Some((&weight, (_, most))), None) if weight < 0 => {
                *most = (constant / -weight).min(*most)
            }
            (Some((&weight, (least, _))), None) => *least = (-constant / weight).max(*least),
            _ => match self.conditions.iter_mut().find(|other| other.weights == weights) {
                Some(other) => other.constant = constant.min(other.constant),
                None => self.conditions.push(condition),
            },
        }
        (self.conditions.len() <= MOST_CONDITIONS).then_some(())
    }

    /// An upper bound on the number of its positions.
    pub(super) fn size(&self) -> u64 {
        let sides = self.bounds.iter().map(|(least, most)| (most - least + 1) as u64);
        sides.fold(1, u64::saturating_mul)
    }

    #[inline(always)]
    pub(super) fn shifts(&self, key: Key) -> Shifts {
        Shifts(std::array::from_fn(|index| {
            let (lowest, mask) = self.fields[index];
            (key >> lowest & mask) as i64 - self.centre[index]
        }))
    }

    #[inline(always)]
    pub(super) fn contains(&self, key: Key) -> bool {
        let shifts = self.shifts(key);
        let is_within =
            |(shift, (least, most)): (&i64, &(i64, i64))| least <= shift && shift <= most;
        key & self.header.0 == self.header.1
            && shifts.0.iter().zip(&self.bounds).all(is_within)
            && self.conditions.iter().all(|condition| shifts.value_of(condition) >= 0)
    }
}
