//! The inputs of a hunt, in a fixed order.
//!
//! The stages take turns, so that each gets its share however slow the program is. Turns go by a count
//! of work and not by the clock, which makes the order the same on every run.

mod draw;
mod edges;
mod small;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Pack, Size};

use self::draw::Rejections;
use self::small::Smallest;
use super::ladder::Ladders;
use super::{Beyond, Oracle, Scope, one_line};
use crate::check::Expected;
use crate::{Answer, Coverage, Evidence, Failure, Problem, Report, Statement};

pub(super) use small::EVERY_CASE;

/// Work is counted in runs of a quick program, about a millisecond each.
const STEPS_PER_RUN: u64 = 60_000;
const VALUES_PER_RUN: usize = 600;
const MOST_RUNS_FOR_VALUES: usize = 160;
/// The work that the smallest inputs get before any other stage starts.
const HEAD_START: u64 = 16;
/// For this many inputs, or this much work, the stages take strict turns: a slow program may not see
/// many more.
const STRICT_TURNS: usize = 48;
const STRICT_COST: u64 = 5000;
/// No more cases join an input once their answers have taken this many steps.
const FILL_STEPS: u64 = 10_000_000;
/// One search of a large input that overruns undoes this many that succeed.
const OVERRUN_DEBIT: i64 = 4;
const LONGEST_SLICE: Duration = Duration::from_secs(3);
/// A stage that comes up empty this often in a row has ended.
const EMPTY_TURNS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Saved,
    Samples,
    Smallest,
    Hard,
    Largest,
    Random,
}

impl Stage {
    pub(crate) fn describe(self, problem: &dyn Problem) -> &'static str {
        match self {
            Self::Saved => "saved cases",
            Self::Samples => "samples",
            Self::Smallest => "the smallest inputs",
            Self::Hard if problem.as_catalog_game().is_some() => "hard cases",
            Self::Hard => "random, grown until search became slow",
            Self::Largest => "the largest inputs",
            Self::Random => "random inputs",
        }
    }
}

/// One input to run.
pub(crate) struct Trial {
    pub(crate) stage: Stage,
    pub(crate) cases: Vec<Case>,
    pub(crate) expected: Option<Expected>,
}

struct Lane {
    stage: Stage,
    share: u64,
    cost: u64,
    empty_turns: u32,
}

pub(crate) struct Supply<'a> {
    statement: &'a Statement,
    oracle: Oracle<'a>,
    seed: u64,
    scope: Scope,
    /// The most cases in one input.
    pub(crate) most_cases: usize,
    first: VecDeque<(Stage, Vec<Case>)>,
    /// The hard cases that come before any is drawn.
    edges: VecDeque<Case>,
    lanes: Vec<Lane>,
    issued: usize,
    strict_turns: usize,
    /// How many inputs each stage has made, which picks its dice.
    made: [u64; 6],
    /// For each stage: how many more overruns search is allowed, and whether a formula still answers.
    search_credit: [i64; 6],
    is_answered: [bool; 6],
    smallest: Smallest<'a>,
    ladders: Ladders<'a>,
    /// True until the game turns out to have no generator of its own.
    may_have_generator: bool,
    rejections: Rejections,
    skipped: u64,
    /// How long making one input may take, and when the current one began. Steps do not see slow user code.
    slice: Duration,
    slice_start: Instant,
}

impl<'a> Supply<'a> {
    pub(crate) fn new(
        statement: &'a Statement,
        oracle: Oracle<'a>,
        seed: u64,
        scope: Scope,
    ) -> Self {
        let large_share = if oracle.beyond == Beyond::Nothing { 1 } else { 2 };
        let shares = [
            (Stage::Smallest, 3),
            (Stage::Hard, 4),
            (Stage::Largest, large_share),
            (Stage::Random, large_share),
        ];
        let lanes = shares.map(|(stage, share)| Lane { stage, share, cost: 0, empty_turns: 0 });
        let lanes_used = match oracle.problem.as_catalog_game() {
            Some(_) if scope.search_only => 1,
            None if scope.search_only => 2,
            _ => lanes.len(),
        };
        Self {
            statement,
            seed,
            scope,
            most_cases: statement.format().tests().max(),
            first: VecDeque::new(),
            edges: VecDeque::new(),
            lanes: lanes.into_iter().take(lanes_used).collect(),
            issued: 0,
            strict_turns: 0,
            made: [0; 6],
            search_credit: [OVERRUN_DEBIT; 6],
            is_answered: [true; 6],
            smallest: Smallest::new(statement.format(), scope.shard),
            ladders: Ladders::new(statement.format()),
            may_have_generator: true,
            rejections: Rejections::default(),
            skipped: 0,
            slice: LONGEST_SLICE,
            slice_start: Instant::now(),
            oracle,
        }
    }

    /// Puts `saved` and then the samples first.
    pub(crate) fn with_inputs(mut self, saved: &[Vec<Case>]) -> Self {
        self.first.extend(saved.iter().map(|input| (Stage::Saved, input.clone())));
        for sample in self.oracle.problem.samples() {
            self.first.extend(
                sample.chunks(self.most_cases).map(|input| (Stage::Samples, input.to_vec())),
            );
        }
        self
    }

    /// Starts the hard cases with those on the edges between outcomes, if a run holds only one.
    pub(super) fn with_edges(mut self) -> Result<Self, Failure> {
        let game = self.oracle.problem.as_catalog_game();
        let Some(game) = game.filter(|_| self.most_cases == 1 && !self.scope.search_only) else {
            return Ok(self);
        };
        let cases = edges::candidates(self.statement.format());
        let answers =
            self.oracle.beyond_search(&cases)?.into_iter().flat_map(|known| known.answers);
        let outcomes: Vec<_> = answers.map_while(|answer| answer.outcome).collect();
        self.edges = edges::choose(&cases, &outcomes, game.mistakes()).into();
        Ok(self)
    }

    /// Keeps any one input from taking much of `time`.
    pub(super) fn in_time(self, time: Duration) -> Self {
        Self { slice: (time / 6).clamp(Duration::from_millis(200), LONGEST_SLICE), ..self }
    }

    /// Takes back an input that the subject gave no answer to.
    pub(super) fn discount(&mut self, stage: Stage, cases: u64, overrun: Failure) {
        self.skipped += cases;
        self.oracle.guess_failure = Some(overrun.clone());
        self.oracle.last_overrun = Some(overrun);
        if stage == Stage::Smallest {
            self.smallest.forget_completeness();
        }
    }

    pub(super) fn issued(&self) -> usize {
        self.issued
    }

    pub(super) fn into_oracle(self) -> Oracle<'a> {
        self.oracle
    }

    /// The next input, unless there are no more or `time_used`, a fraction, reaches 1.
    pub(super) fn next(&mut self, time_used: &dyn Fn() -> f64) -> Result<Option<Trial>, Failure> {
        // For a very slow program, what comes first must leave time for the other stages.
        let in_a_hurry = || time_used() > 0.3;
        let mut trial = None;
        if self.first.front().is_some_and(|first| first.0 == Stage::Saved || !in_a_hurry()) {
            trial = self.make_first()?;
        }
        while trial.is_none() && (self.issued == 0 || time_used() < 1.0) {
            self.lanes.retain(|lane| lane.empty_turns < EMPTY_TURNS);
            let cost: u64 = self.lanes.iter().map(|lane| lane.cost).sum();
            let is_done = self.scope.search_only && self.smallest.covers_everything();
            if self.lanes.is_empty()
                || is_done
                || self.scope.max_cost.is_some_and(|most| cost >= most)
            {
                return Ok(None);
            }
            let index = match &self.lanes[0] {
                Lane { stage: Stage::Smallest, cost, .. }
                    if *cost < HEAD_START && !in_a_hurry() =>
                {
                    0
                }
                _ if !self.edges.is_empty() && !in_a_hurry() => 1,
                _ if self.strict_turns < STRICT_TURNS && cost < STRICT_COST => {
                    self.strict_turns += 1;
                    self.strict_turns % self.lanes.len()
                }
                _ => (0..self.lanes.len())
                    .min_by_key(|&i| self.lanes[i].cost / self.lanes[i].share)
                    .unwrap_or(0),
            };
            let before = self.oracle.spent;
            trial = self.make(self.lanes[index].stage)?;
            let values = trial.as_ref().map_or(0, |trial| Size::of(&trial.cases).values());
            let lane = &mut self.lanes[index];
            lane.cost += 1
                + (values / VALUES_PER_RUN).min(MOST_RUNS_FOR_VALUES) as u64
                + (self.oracle.spent - before) / STEPS_PER_RUN;
            lane.empty_turns = if trial.is_some() { 0 } else { lane.empty_turns + 1 };
            if trial.is_none() && time_used() >= 1.0 {
                break;
            }
        }
        self.issued += 1;
        Ok(trial)
    }

    /// The next saved input or sample.
    pub(crate) fn make_first(&mut self) -> Result<Option<Trial>, Failure> {
        let Some((stage, cases)) = self.first.pop_front() else { return Ok(None) };
        let expected = match self.oracle.by_search(&cases, true)? {
            None => self.oracle.beyond_search(&cases)?,
            found => found,
        };
        Ok(Some(Trial { stage, cases, expected }))
    }

    /// The next input of a stage, filled as far as the format allows; `None` if it has none this turn.
    pub(crate) fn make(&mut self, stage: Stage) -> Result<Option<Trial>, Failure> {
        let nth = self.made[stage as usize];
        self.made[stage as usize] += 1;
        let mut dice = Dice::seeded(
            self.seed,
            (self.scope.shard.index() << 44) + ((stage as u64) << 40) + nth,
        );
        // A game that cannot tell what is searchable is searched a case at a time, leaving out overruns.
        let searches_each = self.oracle.problem.as_catalog_game().is_none() && stage <= Stage::Hard;
        let most = match stage {
            Stage::Random if dice.one_in(3) => dice.any_magnitude(1, self.most_cases as _) as usize,
            _ => self.most_cases,
        };
        let (mut pack, mut answers) = (Pack::new(self.statement.format()), Vec::new());
        let stop = self.oracle.spent + FILL_STEPS;
        self.slice_start = Instant::now();
        while pack.cases().len() < most && self.oracle.spent < stop && !self.is_slice_over() {
            let drawn: Option<(Case, Option<Answer>)> = match stage {
                Stage::Smallest => {
                    self.smallest.next(&mut self.oracle, searches_each, &mut self.skipped)?
                }
                Stage::Hard if searches_each => self.climb(&mut dice)?,
                Stage::Hard if let Some(case) = self.edges.pop_front() => Some((case, None)),
                _ => self.draw(stage, nth, &mut dice)?.map(|case| (case, None)),
            };
            let Some((case, answer)) = drawn else { break };
            if let Err(case) = pack.push(case) {
                if stage == Stage::Smallest {
                    self.smallest.put_back(case);
                }
                break;
            }
            answers.extend(answer);
        }
        let cases = pack.into_cases();
        let expected = match stage {
            _ if cases.is_empty() => return Ok(None),
            _ if searches_each => {
                let searched = Expected { answers, evidence: Evidence::Search };
                self.oracle.test_guess(self.statement, &cases, &searched)?;
                Some(searched)
            }
            Stage::Smallest => self.oracle.expect(&cases)?,
            _ => self.answer_large(stage, &cases)?,
        };
        if expected.is_none() && self.scope.search_only {
            return Ok(None);
        }
        Ok(Some(Trial { stage, cases, expected }))
    }

    fn is_slice_over(&self) -> bool {
        self.oracle.problem.as_catalog_game().is_none() && self.slice_start.elapsed() > self.slice
    }

    /// Some games can be searched at full size, so search is tried for as long as it keeps succeeding.
    fn answer_large(&mut self, stage: Stage, cases: &[Case]) -> Result<Option<Expected>, Failure> {
        let credit = &mut self.search_credit[stage as usize];
        if *credit > 0 && self.oracle.problem.as_catalog_game().is_none() {
            if let Some(searched) = self.oracle.by_search(cases, false)? {
                *credit += 1;
                self.oracle.test_guess(self.statement, cases, &searched)?;
                return Ok(Some(searched));
            }
            *credit -= OVERRUN_DEBIT;
        }
        // A guess that was too slow for one input of a stage would be for the next.
        let is_answered = &mut self.is_answered[stage as usize];
        let expected = if *is_answered { self.oracle.beyond_search(cases)? } else { None };
        *is_answered = expected.is_some();
        Ok(expected)
    }

    /// An input on which the guess has been found out since the hunt began.
    pub(crate) fn guess_refuted_on(&self) -> Option<&String> {
        self.oracle.guess_refuted_on.as_ref()
    }

    /// Writes what was run, and what could not be, into `report`.
    pub(super) fn account(
        &self,
        report: &mut Report,
        runs: impl Iterator<Item = (Stage, Coverage)>,
    ) {
        let mut totals = BTreeMap::new();
        for (stage, run) in runs {
            let total = totals.entry((stage, run.evidence.is_none(), run.evidence));
            total
                .or_insert_with(|| Coverage::new(stage.describe(self.oracle.problem), None))
                .absorb(&run);
        }
        let mut smallest: Vec<_> = totals
            .iter_mut()
            .filter(|(key, _)| key.0 == Stage::Smallest)
            .map(|entry| entry.1)
            .collect();
        if let Some((last, earlier)) = smallest.split_last_mut() {
            self.smallest.describe(last, !earlier.is_empty());
        }
        report.coverage = totals.into_values().collect();
        report.skipped = self.skipped;
        report.notes.extend(self.notes(report.cases() == 0));
    }

    /// What a reader must know about the inputs.
    pub(crate) fn notes(&self, nothing_compared: bool) -> Vec<String> {
        let mut notes = self.rejections.notes(self.statement.format());
        notes.extend(
            self.oracle.guess_failure.iter().map(|failure| {
                format!("The file's guess gave no answer to some inputs: {failure}")
            }),
        );
        notes.extend(self.guess_refuted_on().map(|input| {
            format!("The file's guess was then dropped: search refutes it on {}", one_line(input))
        }));
        if nothing_compared {
            let cause = self
                .oracle
                .last_overrun
                .as_ref()
                .map_or("no legal input was found".to_owned(), Failure::to_string);
            notes.push(format!("No answer could be compared: {cause}"));
        }
        notes
    }
}
