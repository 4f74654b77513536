//! The smallest cases in order, and how far that order is complete.

use std::collections::VecDeque;

use boyi_cases::{Bands, Case, Format, Kind};

use crate::hunt::Oracle;
use crate::{Answer, Coverage, Failure, Shard};

pub(crate) const EVERY_CASE: &str = "every legal case";
/// After this many overruns the order has outgrown search.
const MOST_OVERRUNS: u32 = 3;
/// So many invalid cases in a row make an empty turn.
const MOST_INVALID: u32 = 2000;

pub(super) struct Smallest<'a> {
    bands: Bands<'a>,
    shard: Shard,
    listed: u64,
    /// The cases not yet handed out, each after its weight.
    waiting: VecDeque<(u128, Case)>,
    last_weight: u128,
    /// The least weight that no band has reached; `None` if the format has no more cases.
    next_band: Option<u128>,
    /// The weight of the first case that was skipped.
    first_gap: Option<u128>,
    overruns: u32,
    /// A tree is listed in only one order of its edges, so more cases always remain.
    has_tree: bool,
}

impl<'a> Smallest<'a> {
    pub(super) fn new(format: &'a Format, shard: Shard) -> Self {
        let waiting = VecDeque::new();
        Self {
            bands: format.bands(),
            shard,
            listed: 0,
            waiting,
            last_weight: 0,
            next_band: Some(0),
            first_gap: None,
            overruns: 0,
            has_tree: format
                .all_fields()
                .iter()
                .any(|field| matches!(field.kind(), Kind::Tree { .. })),
        }
    }

    fn pop(&mut self) -> Option<Case> {
        while self.waiting.is_empty() {
            let band = self.bands.next()?;
            self.next_band = (!band.is_last).then_some(band.weight + 1);
            let numbered = (self.listed..).zip(band.cases).inspect(|_| self.listed += 1);
            self.waiting.extend(
                numbered.filter(|(index, _)| self.shard.holds(*index)).map(|(_, case)| case),
            );
        }
        let (weight, case) = self.waiting.pop_front()?;
        self.last_weight = weight;
        Some(case)
    }

    pub(super) fn put_back(&mut self, case: Case) {
        self.waiting.push_front((self.last_weight, case));
    }

    /// The next valid case, with its answer if `search`.
    pub(super) fn next(
        &mut self,
        oracle: &mut Oracle,
        search: bool,
        skipped: &mut u64,
    ) -> Result<Option<(Case, Option<Answer>)>, Failure> {
        for _ in 0..MOST_INVALID {
            let Some(case) = (self.overruns < MOST_OVERRUNS).then(|| self.pop()).flatten() else {
                break;
            };
            if !search {
                return Ok(Some((case, None)));
            }
            match oracle.is_valid(&case)? {
                Some(false) => continue,
                Some(true) => {
                    if let Some(answer) = oracle.search(&case)? {
                        return Ok(Some((case, Some(answer))));
                    }
                }
                None => {}
            }
            self.first_gap.get_or_insert(self.last_weight);
            self.overruns += 1;
            *skipped += 1;
            break;
        }
        Ok(None)
    }

    /// The least weight of a case not yet handed out.
    fn frontier(&self) -> Option<u128> {
        self.first_gap.or(self.waiting.front().map(|next| next.0)).or(self.next_band)
    }

    pub(super) fn covers_everything(&self) -> bool {
        self.frontier().is_none() && !self.has_tree
    }

    pub(super) fn forget_completeness(&mut self) {
        self.first_gap = Some(0);
    }

    /// Says how far the cases handed out are complete. If `continued`, `coverage` is their last part.
    pub(super) fn describe(&self, coverage: &mut Coverage, continued: bool) {
        let whole = self.shard == Shard::ALL;
        coverage.exhaustive = whole && self.covers_everything() && !continued;
        let start = if continued { "the next smallest" } else { "the smallest inputs" };
        coverage.what = match self.frontier() {
            None if coverage.exhaustive => EVERY_CASE.to_owned(),
            None if whole => format!("{start}, which completes {EVERY_CASE}"),
            Some(frontier @ 2..) if whole => {
                format!("{start}, complete to {} steps above the least", frontier - 1)
            }
            _ => start.to_owned(),
        };
        if self.has_tree {
            coverage.what.push_str(", each tree in one edge order");
        }
    }
}
