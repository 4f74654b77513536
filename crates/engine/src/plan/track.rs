//! A lane in a running plan: how its cases get their answers, and its counts so far.

use std::time::Duration;

use boyi_cases::Case;

use crate::oracle::Oracles;
use crate::source::{CaseSize, Lane, Source};
use crate::tuning::{self, Allowance};

/// How the cases of a lane are put to its oracles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asking {
    /// One by one. A case that none answers is left out.
    Each,
    /// One by one, but a case that none answers is still run, for crashes and time-outs.
    EachOrUnjudged,
    /// The whole input at once.
    Whole,
    /// The whole input at once, but search is no longer tried once it has mostly failed.
    WholeOnCredit,
}

/// What a lane does with a case that its strand has already produced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// The repeated case is used. The lane's cases are not remembered at all.
    Unnoticed,
    /// The repeated case is used, since the lane must leave none out. The lane's cases are
    /// remembered, so that other lanes can skip them.
    Kept,
    /// The repeated case is dropped.
    Skipped,
}

/// What a lane must wait for, even when its turn has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gate {
    Open,
    /// The lane waits until the strand's first lane, whose cases grow, has produced
    /// `FAR_BEFORE_LARGEST` cases and none was too hard.
    AfterGrowth,
}

pub(crate) struct Track<'a> {
    pub(crate) name: String,
    pub(crate) source: Box<dyn Source + 'a>,
    pub(crate) case_size: CaseSize,
    pub(crate) share: u64,
    pub(crate) oracles: Oracles<'a>,
    pub(crate) asking: Asking,
    pub(crate) allowance: Allowance,
    pub(crate) repeats: Repeats,
    pub(crate) gate: Gate,
    /// Whether its cases are a fixed list. Its time then never advances, so the list is run in one go.
    pub(crate) is_list: bool,
    /// Whether inputs of a single case are redrawn so that wins, losses and draws alternate.
    pub(crate) balances_outcomes: bool,
    /// `(turns, distance)`: the lane's first `turns` turns are `distance` apart in `time`, whatever
    /// they cost. That lets a costly lane make several inputs early. A lane of largest inputs pays
    /// for them afterwards.
    pub(crate) opening: (u64, u64),

    /// Its row in the report.
    pub(crate) row: usize,
    /// Its work divided by its share. The lane with the least goes next.
    pub(crate) time: u64,
    pub(crate) turns: u64,
    pub(crate) cases: u64,
    /// Its steps so far, and how long they took on the clock.
    pub(crate) work: u64,
    pub(crate) elapsed: Duration,
    pub(crate) empty_turns: u32,
    pub(crate) has_ended: bool,
    pub(crate) was_too_hard: bool,
    /// A case like the last one but with another outcome (see `Source::variants`), which is to be
    /// used next.
    pub(crate) pending: Option<Case>,
}

impl<'a> Track<'a> {
    /// A lane whose cases are answered one by one.
    pub(crate) fn new(lane: Lane<'a>, oracles: Oracles<'a>) -> Self {
        Self {
            name: lane.name.to_owned(),
            source: lane.source,
            case_size: lane.case_size,
            share: lane.share.max(1),
            oracles,
            asking: Asking::Each,
            allowance: tuning::GROWN_SEARCH,
            repeats: Repeats::Unnoticed,
            gate: Gate::Open,
            is_list: false,
            balances_outcomes: false,
            opening: (0, 0),
            row: 0,
            time: 0,
            turns: 0,
            cases: 0,
            work: 0,
            elapsed: Duration::ZERO,
            empty_turns: 0,
            has_ended: false,
            was_too_hard: false,
            pending: None,
        }
    }

    /// Counts a turn that cost `work` steps, and advances the lane's time in the plan.
    pub(crate) fn advance(&mut self, work: u64) {
        self.turns += 1;
        let (turns, distance) = self.opening;
        if self.is_list {
            return;
        }
        self.time += if self.turns < turns { distance } else { 1 + work / self.share };
        if self.turns == turns && self.case_size == CaseSize::Largest {
            // The early inputs were only a loan. The lane now waits until its share has paid for them.
            self.time = self.time.max(self.work / self.share);
        }
    }

    /// Which random stream its next turn uses. It is made from the lane's name, so that adding another
    /// lane does not change this one's cases.
    pub(crate) fn stream(&self) -> u64 {
        let tag = self.name.bytes().fold(0_u16, |tag, byte| tag.wrapping_mul(31) ^ u16::from(byte));
        (u64::from(tag) << 32) + self.turns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::given::Listed;

    /// The lane's time after each of four turns of 1,000 steps, of which three are early.
    fn times(case_size: CaseSize) -> [u64; 4] {
        let source = Box::new(Listed(std::iter::empty()));
        let lane = Lane { name: "", share: 4, case_size, source };
        let mut track = Track { opening: (3, 10), ..Track::new(lane, Oracles::default()) };
        [1000; 4].map(|work| {
            track.work += work;
            track.advance(work);
            track.time
        })
    }

    #[test]
    fn early_inputs_are_paid_for_later_only_if_they_are_the_largest() {
        assert_eq!(times(CaseSize::Largest), [10, 20, 750, 1001]);
        assert_eq!(times(CaseSize::Small), [10, 20, 271, 522]);
    }
}
