//! The cases that a fuzzer's bytes stand for.
//!
//! libFuzzer learns a constant, such as that of `n == 123_456_789`, from a comparison, and writes
//! it into a later input. Values are read directly from the input's bytes, so the constant can
//! become the value of `n`. But libFuzzer mostly writes it at a random place, or with its bytes
//! reversed, and hits `n` about once in a million runs. So every new number near the start of the
//! bytes is also tried in each field.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use arbitrary::Unstructured;
use boyi_cases::{Case, Dice, Format, Int, Value};

use crate::source::region::{Region, Regions};
use crate::tuning::{FUZZED_LENGTH, LONG_ODDS};

/// How many bytes at the start of a fuzzer's input are scanned for numbers.
const SCANNED_BYTES: usize = 48;
/// A smaller number fits in one byte, which a fuzzer finds without help.
const LEAST_SOUGHT: u64 = 256;
/// A case with more values is too slow to be run again for each number.
const MOST_VARIED: usize = 1000;
/// The hash table of the numbers lately tried has 2 to the power of this many places.
const TRIED_BITS: u32 = 16;

/// Decodes `bytes` into a case. The first byte picks the method. Three times in four, each value is
/// read directly from the bytes, within the judge's limits or, if `widens`, perhaps those of `u64`.
/// Otherwise the bytes are the random choices of the game's generators.
pub(crate) fn case_of(regions: &Regions, widens: bool, bytes: &mut Unstructured) -> Case {
    let first = bytes.arbitrary::<u8>().unwrap_or(0);
    let rest = bytes.peek_bytes(bytes.len()).unwrap_or_default();
    // A hash decides which cases have the greatest length. If a byte did, the fuzzer would learn to set
    // it, and spend its time on long and slow cases.
    let is_long =
        BuildHasherDefault::<DefaultHasher>::default().hash_one(rest) % LONG_ODDS == LONG_ODDS - 1;
    let region: Option<&Region> = match first % 4 {
        _ if is_long => None,
        0 | 1 if widens => Some(regions.widest()),
        3 => None,
        _ => Some(&regions.judged),
    };
    let spelt_out = region.and_then(|region| region.spelt_out(bytes, FUZZED_LENGTH));
    spelt_out.unwrap_or_else(|| regions.draw(&mut Dice::from_bytes(rest), widens, is_long))
}

/// The numbers that were tried lately, and need not be again. A saved crash is replayed with an empty
/// table, so the replay tries every number that the original run did.
#[derive(Default)]
pub(crate) struct Numbers(Vec<u64>);

impl Numbers {
    /// Copies of `case`, each with one value replaced by a number that is spelt in `bytes`, is at
    /// most `limit`, and has not been tried lately.
    pub(crate) fn variants(
        &mut self,
        format: &Format,
        limit: Int,
        case: &Case,
        bytes: &[u8],
    ) -> Vec<Case> {
        if case.value_count() > MOST_VARIED {
            return Vec::new();
        }
        self.0.resize(1 << TRIED_BITS, 0);
        let sought = LEAST_SOUGHT..=u64::try_from(limit).unwrap_or(u64::MAX);
        let (mut window, mut variants) = (0, Vec::new());
        for &byte in bytes.iter().take(SCANNED_BYTES) {
            window = window << 8 | u64::from(byte);
            for number in [window, window.swap_bytes()].into_iter().filter(|it| sought.contains(it))
            {
                let place = number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - TRIED_BITS);
                if std::mem::replace(&mut self.0[place as usize], number) != number {
                    variants.extend(with_number(format, case, number));
                }
            }
        }
        variants
    }
}

/// `case` with `number` in each field that is not a length, in turn.
fn with_number(format: &Format, case: &Case, number: u64) -> impl Iterator<Item = Case> {
    let free = format.fields().iter().enumerate().filter(|(_, field)| !field.is_length());
    free.filter_map(move |(index, _)| {
        let mut values = case.values().to_vec();
        match &mut values[index] {
            Value::Int(x) => *x = number.into(),
            Value::Ints(list) => {
                let at = (case.value_count() ^ number as usize).checked_rem(list.len())?;
                list[at] = number.into();
            }
            _ => return None,
        }
        format.fit(&Case::new(values)).ok()
    })
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Field, Tests};

    use super::*;

    #[test]
    fn a_number_is_tried_in_each_field_wherever_it_stands_but_only_once() {
        let line = vec![Field::int("n", 0, 1_000_000_000), Field::int("k", 0, 1_000_000_000)];
        let format = Format::new(Tests::Single, vec![line]).unwrap();
        let needle: u64 = 123_456_789;
        for word in [needle.to_le_bytes(), needle.to_be_bytes()] {
            let (bytes, mut numbers) = ([&[9, 9, 9], &word[..], &[9]].concat(), Numbers::default());
            let mut variants =
                || numbers.variants(&format, 1_000_000_000, &Case::of_ints([5, 6]), &bytes);
            let found = variants();
            assert!(
                [[needle.into(), 6], [5, needle.into()]]
                    .iter()
                    .all(|&it| found.contains(&Case::of_ints(it)))
            );
            assert_eq!(variants(), []);
        }
    }
}
