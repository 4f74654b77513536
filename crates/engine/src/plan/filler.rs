//! One turn of a lane: drawing legal cases until an input is full. The module `answers` gets their
//! right answers.

mod answers;

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Pack};
use boyi_game::Outcome;
use hashbrown::{DefaultHashBuilder, HashSet};

use super::legal::Legality;
use super::track::{Repeats, Track};
use crate::examiner::{Lineup, SubjectKind, Trial};
use crate::failure::Failure;
use crate::finding::Expected;
use crate::metered::MeteredSession;
use crate::session::Probe;
use crate::shard::Shard;
use crate::source::{CaseSize, Draft, Fate};
use crate::tally::Ticket;
use crate::tuning::{self, Allowance};

/// What one turn has made.
pub(crate) struct FilledTurn {
    pub(crate) ticket: Ticket,
    /// The cases, in one trial for each kind of evidence.
    pub(crate) trials: Vec<Trial>,
    pub(crate) steps: u64,
    /// The small cases that were left out as beyond search.
    pub(crate) skipped: Vec<Case>,
    /// Whether the lane has now yielded every legal case.
    pub(crate) is_complete: bool,
}

/// Fills the inputs of all the lanes of one strand, and counts the work that this takes.
pub(crate) struct Filler<'a> {
    lineup: Lineup<'a>,
    seed: u64,
    shard: Shard,
    /// The most cases in one input.
    pub(crate) cap: usize,
    pub(crate) legality: Legality,
    /// The steps of all its lanes so far.
    work: u64,
    /// Whether an oracle has answered any case yet.
    has_answered: bool,
    /// Rises when search answers a whole large input, and falls when search fails to. At 0, large
    /// inputs are no longer searched.
    search_credit: i64,
    /// The names of the lanes that were ended because their cases took too long on the clock.
    pub(super) too_slow: Vec<String>,
    seen: HashSet<u64>,
    hasher: DefaultHashBuilder,
}

/// A legal case with its right answer. That is `None` if it is unknown, or is found later for the whole input.
type Drawn = (Case, Option<Expected>);

impl<'a> Filler<'a> {
    pub(crate) fn new(lineup: &Lineup<'a>, seed: u64, shard: Shard) -> Self {
        let cap = match lineup.kind {
            SubjectKind::Program => lineup.statement.format().tests().max(),
            SubjectKind::Formula | SubjectKind::Mistake => tuning::FORMULA_BATCH,
        };
        Self {
            lineup: lineup.clone(),
            seed,
            shard,
            cap,
            legality: Legality::default(),
            work: 0,
            has_answered: false,
            search_credit: 2,
            too_slow: Vec::new(),
            seen: HashSet::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// The most cases in the next input of `track`. Except for largest inputs, it starts at 2 and
    /// grows fourfold with each turn, so that even slow rules fill some inputs before the time is
    /// up.
    pub(super) fn most_cases(&self, track: &Track) -> usize {
        match (track.case_size, self.lineup.kind) {
            (CaseSize::Largest, SubjectKind::Program) => self.cap,
            (CaseSize::Largest, _) => 1,
            _ => self.cap.min(2 << (2 * track.turns).min(24)),
        }
    }

    /// The budget of the next search. Until some case has been answered, the budget is all the work so
    /// far. So it doubles with each failure, and even a game whose smallest case is hard gets an answer.
    fn steps(&self, Allowance { floor, parts }: Allowance) -> u64 {
        // `parts` divides the work of the whole run, of which one strand does about half.
        let steps = if self.has_answered { 2 * self.work / parts } else { self.work };
        steps.min(tuning::MOST_SEARCH_STEPS).max(floor)
    }

    /// What one run of the subject is taken to cost. A formula's work is counted by its session.
    fn run_steps(&self, case_size: CaseSize) -> u64 {
        if self.lineup.kind == SubjectKind::Program {
            self.lineup.acceptor.steps(case_size)
        } else {
            0
        }
    }

    fn charge(&mut self, track: &mut Track, steps: u64, factor: u64) {
        self.work += steps;
        track.work += steps * factor;
    }

    /// Takes one turn of `track`: draws at most `most` cases, and gets their answers.
    pub(crate) fn fill(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        most: usize,
    ) -> Result<FilledTurn, Failure> {
        let (work_before, own_before, overruns) = (self.work, track.work, session.overruns);
        let ticket = Ticket { row: track.row, mark: track.source.mark() };
        let dice = &mut Dice::seeded(self.seed, (self.shard.index() << 48) + track.stream());
        let (mut trials, mut skipped) = (Vec::new(), Vec::new());
        if most > 0 {
            let count = track.source.begin_input(dice, most);
            // A lane may aim at wins, losses and draws in turn. If nearly all its cases were lost,
            // it would not catch a program that always says "lost".
            let outcomes = self.lineup.statement.words().len().min(3);
            let wanted = (track.balances_outcomes && most == 1 && outcomes > 0).then(|| {
                [Outcome::Win, Outcome::Loss, Outcome::Draw][track.turns as usize % outcomes]
            });
            for _ in 0..=if wanted.is_some() { tuning::REDRAWS } else { 0 } {
                let drawn = self.gather(track, session, dice, count, &mut skipped)?;
                trials = self.trials(track, session, drawn)?;
                let answer = trials.first().and_then(|it| it.expected.as_ref()?.answers.first());
                if answer.is_none_or(|answer| answer.outcome == wanted) {
                    break;
                }
            }
        }
        let runs: usize = trials.iter().map(|trial| self.runs(trial)).sum();
        let idle_steps = if most == 0 { tuning::FILL_STEPS } else { 0 };
        track.work += idle_steps;
        self.charge(track, runs as u64 * self.run_steps(track.case_size), 1);
        track.cases += trials.iter().map(|trial| trial.cases.len() as u64).sum::<u64>();
        if !trials.is_empty() {
            track.empty_turns = 0;
        } else if most > 0 && session.overruns == overruns && !track.is_list {
            track.empty_turns += 1;
            track.has_ended |= track.empty_turns >= tuning::EMPTY_TURNS;
        }
        track.advance(track.work - own_before);
        // A formula is fully checked once it has seen every case. A program is not: it may still fail
        // when cases share an input, or on another run.
        let is_settled = self.lineup.kind != SubjectKind::Program
            || (self.lineup.acceptor.exhausts_an_input() && self.cap == 1);
        let is_complete = is_settled && track.source.covers_everything();
        Ok(FilledTurn { ticket, trials, steps: self.work - work_before, skipped, is_complete })
    }

    /// About how often the subject is run for `trial`.
    fn runs(&self, trial: &Trial) -> usize {
        trial.expected.as_ref().map_or(1, cases_to_run).div_ceil(self.lineup.statement.known_cap())
    }

    /// Up to `most` cases that fit into one input.
    fn gather(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        dice: &mut Dice,
        most: usize,
        skipped: &mut Vec<Case>,
    ) -> Result<(Vec<Case>, Vec<Option<Expected>>), Failure> {
        let is_bounded =
            track.case_size != CaseSize::Largest || self.lineup.kind != SubjectKind::Program;
        let stop = if is_bounded { self.work + tuning::FILL_STEPS } else { u64::MAX };
        // Only a program's cases must fit together into one legal input. A formula sees its cases
        // one by one, so limits such as one on the sum of `n` do not apply.
        let format = self.lineup.statement.format();
        let mut pack = (self.lineup.kind == SubjectKind::Program).then(|| Pack::new(format));
        let room = most.min(tuning::FORMULA_BATCH);
        let (mut loose, mut answers) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let (mut count, mut misses) = (0, 0);
        while count < most && self.work < stop && misses < tuning::MISSES_PER_TURN {
            if track.has_ended || session.halt.is_due() {
                break;
            }
            let is_variant = track.pending.is_some();
            let drawn = self.draw(track, session, dice, misses, skipped)?;
            misses = if drawn.is_some() { 0 } else { misses + 1 };
            if let Some((case, expected)) = drawn {
                let Some(pack) = &mut pack else {
                    loose.push(case);
                    count += 1;
                    answers.push(expected);
                    continue;
                };
                if let Err(case) = pack.push(case) {
                    if is_variant {
                        track.pending = Some(case);
                    } else {
                        track.source.put_back(case);
                    }
                    break;
                }
                count += expected.as_ref().map_or(1, cases_to_run);
                answers.push(expected);
            }
        }
        Ok((pack.map_or(loose, Pack::into_cases), answers))
    }

    /// Ends a lane that has taken far longer on the clock than its steps explain. Python can compute for
    /// seconds between two moves, where no step is counted, so one lane could use up the whole run.
    fn end_if_slow(&mut self, track: &mut Track, patience: Duration) {
        let counted = Duration::from_nanos(track.work.saturating_mul(tuning::SLOWEST_STEP_NANOS));
        let may_end = !track.is_list && track.repeats != Repeats::Kept && !track.has_ended;
        if may_end && track.elapsed > patience + counted {
            track.has_ended = true;
            self.too_slow.push(track.name.clone());
        }
    }

    /// The next case of a lane, if its next draft gives one. The source hears what became of the draft.
    fn draw(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        dice: &mut Dice,
        misses: u32,
        skipped: &mut Vec<Case>,
    ) -> Result<Option<Drawn>, Failure> {
        let variant = track.pending.take();
        let is_variant = variant.is_some();
        let draft = variant.map_or_else(|| track.source.draw(dice), Draft::Case);
        let clock = session.patience.map(|patience| (Instant::now(), patience));
        track.has_ended |= draft == Draft::End;
        let (before, allowed) = (session.spent, self.steps(track.allowance));
        let mut values = 0;
        let drawn = match self.legal_case(draft, track, session, dice, &mut values)? {
            Probe::Found(case) => self.answer(case, track, session, allowed, skipped)?,
            Probe::Inapplicable => Probe::Inapplicable,
            Probe::TooHard => Probe::TooHard,
        };
        let fate = drawn.fate();
        if let (Probe::Found((case, expected)), false) = (&drawn, is_variant) {
            track.pending = self.other_outcome(case, expected, track, session, dice)?;
        }
        let steps = tuning::steps_for(values) + session.spent - before;
        let run_steps = self.run_steps(CaseSize::Small);
        let (factor, heard) = match fate {
            // A case also costs its share of one run of the subject.
            Fate::Used => (1, steps + run_steps / self.cap as u64),
            // The reported cost doubles with every four misses in a row. A source draws from the size
            // that has cost least, so it soon leaves a size that has no new legal cases.
            Fate::Useless => (tuning::WASTE_FACTOR, (steps + run_steps) << (misses / 4).min(20)),
            Fate::TooHard => (tuning::WASTE_FACTOR, steps * tuning::WASTE_FACTOR),
        };
        if !is_variant {
            track.source.hear(fate, heard, allowed);
        }
        track.was_too_hard |= fate == Fate::TooHard;
        self.charge(track, steps, factor);
        let own_work = track.source.take_own_work();
        self.charge(track, own_work, 1);
        if let Some((started, patience)) = clock {
            track.elapsed += started.elapsed();
            self.end_if_slow(track, patience);
        }
        Ok(drawn.found())
    }

    /// The legal and new case that `draft` stands for. `values` is set to its number of values.
    fn legal_case(
        &mut self,
        draft: Draft,
        track: &Track,
        session: &mut MeteredSession,
        dice: &mut Dice,
        values: &mut usize,
    ) -> Result<Probe<Case>, Failure> {
        let is_generated = matches!(draft, Draft::Generated(_));
        if let Draft::Case(case) = &draft {
            *values = case.value_count();
            if self.is_skipped(case, track.repeats) {
                return Ok(Probe::Inapplicable);
            }
        }
        let case =
            self.legality.case_of(draft, track.case_size == CaseSize::Largest, dice, session)?;
        if let (Probe::Found(case), true) = (&case, is_generated) {
            *values = case.value_count();
            if self.is_skipped(case, track.repeats) {
                return Ok(Probe::Inapplicable);
            }
        }
        Ok(case)
    }

    fn is_skipped(&mut self, case: &Case, repeats: Repeats) -> bool {
        if self.seen.len() == tuning::REMEMBERED_CASES {
            self.seen.clear();
        }
        let is_old = repeats != Repeats::Unnoticed && !self.seen.insert(self.hasher.hash_one(case));
        is_old && repeats == Repeats::Skipped
    }
}

/// How many cases the subject is asked about, to compare it with `expected`.
fn cases_to_run(expected: &Expected) -> usize {
    expected.plies.iter().map(|ply| ply.cases().count()).sum::<usize>().max(1)
}
