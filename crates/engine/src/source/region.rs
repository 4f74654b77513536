//! Boxes of cases of a game in Rust, to list whole or to draw from.

use std::sync::{Arc, OnceLock};

use arbitrary::Unstructured;
use boyi_cases::{ByteLayout, Case, Dice, Format, Int, Kind, Scale, Value};

use crate::source::periodic::Periodic;
use crate::tuning::SHORT;

/// A box of cases: for some fields, the least and the greatest value.
pub type Ranges = &'static [(&'static str, Int, Int)];

type DraftHardCase = Arc<dyn Fn(&mut Dice, Int, usize) -> Case + Send + Sync>;

/// What the author of a game says about its cases. [`Regions`] are made from it.
#[derive(Clone, Default)]
pub struct Boxes {
    /// Boxes in which every case is searched. They must not overlap.
    pub exhaustive: &'static [Ranges],
    /// Boxes with too many cases to list, from which random ones are searched.
    pub sampled: &'static [Ranges],
    /// The format with limits beyond the judge's, on all of which the formula must hold.
    pub widest: Option<Format>,
    /// For a subtraction game: what is needed to prove the formula for every heap size from the
    /// game's period.
    pub periodic: Option<Periodic>,
    /// Makes a case on which solutions often fail, given the greatest value and the length of its
    /// lists. The result is then adjusted to fit the format.
    pub hard_case: Option<DraftHardCase>,
}

/// The cases of a format that lie in a box.
pub(crate) struct Region {
    pub(crate) format: Format,
    pub(crate) ranges: Ranges,
    /// The greatest value and the greatest length in it.
    pub(crate) limit: Int,
    longest: usize,
    draft_hard_case: Option<DraftHardCase>,
    layout: OnceLock<ByteLayout>,
}

impl Region {
    fn new(whole: &Format, ranges: Ranges, draft_hard_case: Option<DraftHardCase>) -> Self {
        let limits = whole.all_fields().into_iter().filter_map(|field| match field.kind() {
            Kind::Int { hi, .. } | Kind::Ints { hi, .. } => hi.constant(),
            _ => None,
        });
        let limit = limits.max().unwrap_or(1);
        let narrow = |format: Format, &(name, lo, hi)| {
            format.narrowed(name, lo..=hi).unwrap_or_else(|error| panic!("{error}"))
        };
        let mut region = Self {
            format: ranges.iter().fold(whole.clone(), narrow),
            ranges,
            limit: 0,
            longest: 1,
            draft_hard_case,
            layout: OnceLock::new(),
        };
        for field in whole.fields() {
            let range_end =
                ranges.iter().find(|range| range.0 == field.name()).map(|range| range.2);
            match field.kind() {
                Kind::Int { hi, .. } if field.is_length() => {
                    region.longest = range_end.or(hi.constant()).unwrap_or(1).max(1) as usize
                }
                Kind::Str { longest, .. } if longest.constant().is_some() => {
                    region.longest = range_end.or(longest.constant()).unwrap_or(1).max(1) as usize
                }
                _ => region.limit = region.limit.max(range_end.unwrap_or(limit)),
            }
        }
        region
    }

    /// Whether a legal case lies in the box.
    pub(crate) fn holds(&self, case: &Case) -> bool {
        self.format.fields().iter().zip(case.values()).all(|(field, value)| {
            let Some(&(_, lo, hi)) = self.ranges.iter().find(|range| range.0 == field.name())
            else {
                return true;
            };
            match value {
                Value::Int(x) => (lo..=hi).contains(x),
                Value::Ints(list) => list.iter().all(|x| (lo..=hi).contains(x)),
                Value::Str(word) => (lo..=hi).contains(&(word.len() as Int)),
                _ => false,
            }
        })
    }

    pub(crate) fn describe(&self) -> String {
        let one = |&(name, lo, hi): &(&str, Int, Int)| {
            if lo == hi { format!("{name}={lo}") } else { format!("{name}={lo}..{hi}") }
        };
        self.ranges.iter().map(one).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn hard_case(&self, dice: &mut Dice, length: usize) -> Option<Case> {
        let draft = self.draft_hard_case.as_ref()?(dice, self.limit, length.clamp(1, self.longest));
        self.format.fit(&draft).ok()
    }

    /// A random case, or one from the game's `hard_case`. Its lists have up to `length` items, or
    /// exactly that many if `longest` and the limits allow it.
    pub(crate) fn draw(&self, dice: &mut Dice, length: usize, longest: bool) -> Case {
        let case = if self.draft_hard_case.is_none() {
            self.random(dice, length, longest)
        } else if dice.one_in(3) {
            self.random(dice, length.min(self.longest), longest)
        } else {
            let length = length.min(self.longest);
            let length = if longest { length } else { 1 + dice.below(length) };
            self.hard_case(dice, length)
        };
        case.or_else(|| self.format.every_case().next()).expect("a range holds a case")
    }

    /// The case whose values are read directly from a fuzzer's `bytes`, with lists of up to
    /// `length` items.
    pub(crate) fn spelt_out(&self, bytes: &mut Unstructured, length: usize) -> Option<Case> {
        self.layout.get_or_init(|| ByteLayout::new(&self.format)).case(bytes, length).ok()
    }

    fn random(&self, dice: &mut Dice, length: usize, longest: bool) -> Option<Case> {
        let scale = Scale::lengths(length as u128);
        self.format.generate(dice, if longest { scale.longest() } else { scale }).ok()
    }
}

/// The [`Boxes`] of one game, each made into a format of its own.
pub struct Regions {
    pub(crate) exhaustive: Vec<Region>,
    pub(crate) sampled: Vec<Region>,
    /// All the cases within the judge's limits.
    pub(crate) judged: Region,
    /// All the cases with values up to `u64::MAX`, if the formula must hold beyond the judge's
    /// limits.
    pub(crate) widened: Option<Region>,
    pub(crate) periodic: Option<Periodic>,
}

impl Regions {
    /// Panics if a box names a field that `format` lacks, or if two exhaustive boxes overlap, since
    /// a report would then count some cases twice.
    pub fn new(format: &Format, boxes: &Boxes) -> Self {
        for (index, a) in boxes.exhaustive.iter().enumerate() {
            for b in &boxes.exhaustive[..index] {
                let is_apart = |&(name, lo, hi): &(&str, Int, Int)| {
                    b.iter().any(|other| other.0 == name && (other.2 < lo || hi < other.1))
                };
                assert!(a.iter().any(is_apart), "the boxes {a:?} and {b:?} overlap");
            }
        }
        let region = |format, ranges| Region::new(format, ranges, boxes.hard_case.clone());
        let regions =
            |boxes: &[Ranges]| boxes.iter().map(|ranges| region(format, ranges)).collect();
        Self {
            exhaustive: regions(boxes.exhaustive),
            sampled: regions(boxes.sampled),
            judged: region(format, &[]),
            widened: boxes.widest.as_ref().map(|widest| region(widest, &[])),
            periodic: boxes.periodic,
        }
    }

    /// A legal case on which solutions often fail, with lists of `length` items if the limits allow
    /// that.
    pub fn hard_case(&self, dice: &mut Dice, length: usize) -> Option<Case> {
        self.judged.hard_case(dice, length)
    }

    /// All the cases that the formula must get right.
    pub(crate) fn widest(&self) -> &Region {
        self.widened.as_ref().unwrap_or(&self.judged)
    }

    /// A random case: from a sampled box, from within the judge's limits, or, if `widens`, with
    /// values up to `u64::MAX`. If `long`, its lists and words are as long as the judge allows.
    pub(crate) fn draw(&self, dice: &mut Dice, widens: bool, long: bool) -> Case {
        // One case in 16 may be three times as long. In a game on words, search has already covered
        // every short case.
        let length = if long {
            usize::MAX
        } else if dice.one_in(16) {
            3 * SHORT
        } else {
            SHORT
        };
        let region = match dice.below(3) {
            0 if !long && !self.sampled.is_empty() => &self.sampled[dice.below(self.sampled.len())],
            2 if widens => self.widest(),
            _ => &self.judged,
        };
        region.draw(dice, length, long)
    }

    /// Whether `case` lies in a box that is quick to search.
    pub fn is_searchable(&self, case: &Case) -> bool {
        self.exhaustive.iter().chain(&self.sampled).any(|region| region.holds(case))
    }
}
