//! Lists every case from small to large, and tracks up to what size none has been left out.

use std::collections::VecDeque;

use boyi_cases::{Bands, Case, Dice, Format};

use crate::report::Coverage;
use crate::shard::Shard;
use crate::source::{Draft, Fate, Source};

/// The source ends once search has failed on this many of its cases, since the later ones are larger.
const MOST_GAPS: u32 = 3;

/// The cases of a format, from the smallest up.
pub(crate) fn smallest_cases(format: &Format) -> impl Iterator<Item = Case> {
    format.bands().flat_map(|band| band.cases).map(|(_, case)| case)
}

/// The source of every case, in order of [weight](Self::weight). The format yields the cases in
/// *bands*, each of which covers a range of weights.
pub(crate) struct Smallest<'a> {
    bands: Bands<'a>,
    shard: Shard,
    listed: u64,
    /// The weights and the cases of the current band that are not yet handed out.
    waiting: VecDeque<(u128, Case)>,
    last_weight: u128,
    /// The weight at which the next band starts; `None` if the format has no more cases.
    next_band: Option<u128>,
    /// The [weight](Self::weight) of the first case that was left out, as when search could not
    /// solve it.
    first_gap: Option<u128>,
    gaps: u32,
    /// False for graphs, whose edges are listed in only one order. The source then never covers everything.
    lists_every_case: bool,
}

impl<'a> Smallest<'a> {
    /// A source of those cases of `format` that belong to `shard`.
    pub(crate) fn new(format: &'a Format, shard: Shard) -> Self {
        Self {
            bands: format.bands(),
            shard,
            listed: 0,
            waiting: VecDeque::new(),
            last_weight: 0,
            next_band: Some(0),
            first_gap: None,
            gaps: 0,
            lists_every_case: format.lists_every_case(),
        }
    }

    /// The weight of the last case drawn: the sum of how far each value is above its simplest.
    /// Piles of 3 and 1, each at least 1, add 2 + 0.
    pub(crate) fn weight(&self) -> u128 {
        self.last_weight
    }

    /// The least weight of a case that was left out or is still to come; `None` if there is no such
    /// case.
    fn frontier(&self) -> Option<u128> {
        self.first_gap.or(self.waiting.front().map(|next| next.0)).or(self.next_band)
    }
}

impl Source for Smallest<'_> {
    fn draw(&mut self, _: &mut Dice) -> Draft {
        while self.waiting.is_empty() {
            let Some(band) = self.bands.next() else { return Draft::End };
            self.next_band = (!band.is_last).then_some(band.weight + 1);
            let numbered = (self.listed..).zip(band.cases).inspect(|_| self.listed += 1);
            let own = numbered.filter(|(index, _)| self.shard.holds(*index));
            self.waiting.extend(own.map(|(_, case)| case));
        }
        let Some((weight, case)) = self.waiting.pop_front_if(|_| self.gaps < MOST_GAPS) else {
            return Draft::End;
        };
        self.last_weight = weight;
        Draft::Case(case)
    }

    fn hear(&mut self, fate: Fate, _: u64, _: u64) {
        if fate == Fate::TooHard {
            self.lose(self.last_weight);
            self.gaps += 1;
        }
    }

    fn put_back(&mut self, case: Case) {
        self.waiting.push_front((self.last_weight, case));
    }

    fn mark(&self) -> u128 {
        self.frontier().unwrap_or(self.last_weight)
    }

    fn lose(&mut self, mark: u128) {
        self.first_gap = Some(self.first_gap.map_or(mark, |gap| gap.min(mark)));
    }

    fn covers_everything(&self) -> bool {
        self.frontier().is_none() && self.lists_every_case
    }

    fn describe(&self, parts: &mut [Coverage]) {
        let Some((last, earlier)) = parts.split_last_mut() else { return };
        let is_whole = self.shard == Shard::ALL;
        let is_everything = is_whole && self.covers_everything();
        let start = if earlier.is_empty() { "the smallest inputs" } else { "the next smallest" };
        last.exhaustive = is_everything && earlier.is_empty();
        last.what = match self.frontier() {
            None if last.exhaustive => "every legal case".to_owned(),
            None if is_everything => format!("{start}, which completes every legal case"),
            None if is_whole => format!("{start}, complete"),
            Some(frontier @ 2..) if is_whole => {
                format!("{start}, complete to {} steps above the least", frontier - 1)
            }
            _ => start.to_owned(),
        };
        if !self.lists_every_case {
            last.what.push_str(", with edges in one order");
        }
    }
}
