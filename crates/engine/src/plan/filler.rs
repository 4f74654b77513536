//! One turn of a lane: drawing legal cases until an input is full, and finding their answers.

use std::hash::BuildHasher;
use std::slice;
use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Pack};
use boyi_game::Outcome;
use hashbrown::{DefaultHashBuilder, HashSet};

use super::legal::Legality;
use super::track::{Asking, Repeats, Track};
use crate::examiner::{Lineup, SubjectKind, Trial, Way};
use crate::failure::Failure;
use crate::finding::Expected;
use crate::metered::MeteredSession;
use crate::oracle::SearchEffort;
use crate::session::Probe;
use crate::shard::Shard;
use crate::source::{Draft, Extent, Fate};
use crate::tally::Ticket;
use crate::tuning::{self, Allowance};
use crate::verdict::Evidence;

/// What one turn has made.
pub(crate) struct Turn {
    pub(crate) ticket: Ticket,
    /// The cases, in one trial for each kind of evidence.
    pub(crate) trials: Vec<Trial>,
    pub(crate) steps: u64,
    /// The small cases that were left out as beyond search.
    pub(crate) skipped: Vec<Case>,
    /// Whether the lane has now yielded every legal case.
    pub(crate) is_complete: bool,
}

/// What the lanes of a strand have in common.
pub(crate) struct Filler<'a> {
    lineup: Lineup<'a>,
    seed: u64,
    shard: Shard,
    /// The most cases in one input.
    pub(crate) cap: usize,
    pub(crate) legality: Legality,
    /// The work so far, and whether any case has been answered.
    work: u64,
    has_answered: bool,
    /// Above 0 while a search of a whole large input is worth trying.
    search_credit: i64,
    /// The lanes that the clock has ended.
    pub(super) too_slow: Vec<String>,
    seen: HashSet<u64>,
    hasher: DefaultHashBuilder,
}

/// A legal case, and what is expected on it if it has been asked about alone.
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

    /// The first inputs of a lane hold few cases, so that slow rules yield some before the time is up.
    pub(super) fn most_cases(&self, track: &Track) -> usize {
        match (track.extent, self.lineup.kind) {
            (Extent::Largest, SubjectKind::Program) => self.cap,
            (Extent::Largest, _) => 1,
            _ => self.cap.min(2 << (2 * track.turns).min(24)),
        }
    }

    /// The steps for one search. Until some case has an answer, it may take as much as all before it.
    fn steps(&self, Allowance { floor, parts }: Allowance) -> u64 {
        // A strand does about half of the work of a run.
        let steps = if self.has_answered { 2 * self.work / parts } else { self.work };
        steps.min(tuning::MOST_SEARCH_STEPS).max(floor)
    }

    /// What one run of the subject is taken to cost. A formula's work is counted by its session.
    fn run_steps(&self, extent: Extent) -> u64 {
        if self.lineup.kind == SubjectKind::Program {
            self.lineup.acceptor.steps(extent)
        } else {
            0
        }
    }

    fn charge(&mut self, track: &mut Track, steps: u64, factor: u64) {
        self.work += steps;
        track.work += steps * factor;
    }

    /// A turn of `track`, with at most `most` cases.
    pub(crate) fn fill(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        most: usize,
    ) -> Result<Turn, Failure> {
        let (work_before, own_before, overruns) = (self.work, track.work, session.overruns);
        let ticket = Ticket { row: track.row, mark: track.source.mark() };
        let dice = &mut Dice::seeded(self.seed, (self.shard.index() << 48) + track.stream());
        let (mut trials, mut skipped) = (Vec::new(), Vec::new());
        if most > 0 {
            let count = track.source.begin_input(dice, most);
            // A program that always says "lost" would hide among cases that are mostly lost.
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
        self.charge(track, runs as u64 * self.run_steps(track.extent), 1);
        track.cases += trials.iter().map(|trial| trial.cases.len() as u64).sum::<u64>();
        if !trials.is_empty() {
            track.empty_turns = 0;
        } else if most > 0 && session.overruns == overruns && !track.is_list {
            track.empty_turns += 1;
            track.has_ended |= track.empty_turns >= tuning::EMPTY_TURNS;
        }
        track.advance(track.work - own_before);
        // A program may yet fail on cases in company, or on another run.
        let is_settled = self.lineup.kind != SubjectKind::Program
            || (self.lineup.acceptor.exhausts_an_input() && self.cap == 1);
        let is_complete = is_settled && track.source.covers_everything();
        Ok(Turn { ticket, trials, steps: self.work - work_before, skipped, is_complete })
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
            track.extent != Extent::Largest || self.lineup.kind != SubjectKind::Program;
        let stop = if is_bounded { self.work + tuning::FILL_STEPS } else { u64::MAX };
        // A formula sees its cases one by one, so no limit on an input applies.
        let format = self.lineup.statement.format();
        let mut pack = (self.lineup.kind == SubjectKind::Program).then(|| Pack::new(format));
        let (mut loose, mut answers) = (Vec::new(), Vec::new());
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

    /// Rules can compute for seconds between two moves, where no step is counted. A lane of ever larger
    /// cases would then take the whole run.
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
            Probe::Illegal => Probe::Illegal,
            Probe::TooHard => Probe::TooHard,
        };
        let fate = drawn.fate();
        if let (Probe::Found((case, expected)), false) = (&drawn, is_variant) {
            track.pending = self.other_outcome(case, expected, track, session, dice)?;
        }
        let steps = tuning::steps_for(values) + session.spent - before;
        let run_steps = self.run_steps(Extent::Small);
        let (factor, heard) = match fate {
            // A case that has an input to itself costs a run too.
            Fate::Used => (1, steps + run_steps / self.cap as u64),
            // Each further miss in a row weighs more. So a size at which there are no new legal cases
            // soon loses its turns to the source's other sizes.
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
            *values = case.size().values();
            if self.is_skipped(case, track.repeats) {
                return Ok(Probe::Illegal);
            }
        }
        let case = self.legality.case_of(draft, track.extent == Extent::Largest, dice, session)?;
        if let (Probe::Found(case), true) = (&case, is_generated) {
            *values = case.size().values();
            if self.is_skipped(case, track.repeats) {
                return Ok(Probe::Illegal);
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

    fn answer(
        &mut self,
        case: Case,
        track: &Track,
        session: &mut MeteredSession,
        steps: u64,
        skipped: &mut Vec<Case>,
    ) -> Result<Probe<Drawn>, Failure> {
        // Where a case is of use without search, it is not worth many searches in vain.
        let needs_search = !track.oracles.any(|evidence| evidence != Evidence::Search);
        let effort = match track.asking {
            Asking::Whole | Asking::WholeOnCredit => return Ok(Probe::Found((case, None))),
            Asking::Each if needs_search => SearchEffort::Steps(steps),
            Asking::Each | Asking::EachOrUnjudged => SearchEffort::Wary(steps),
        };
        let overruns = session.overruns;
        let expected = match track.oracles.probe(slice::from_ref(&case), session, effort) {
            // The trial will meet the same failure, and blame the formula for it.
            Err(Failure::FormulaFailed(_)) => return Ok(Probe::Found((case, None))),
            expected => expected?,
        };
        Ok(match expected {
            Probe::Found(expected) => {
                self.has_answered = true;
                let is_fair = expected.answers.iter().all(|it| self.lineup.acceptor.is_fair(it));
                if is_fair { Probe::Found((case, Some(expected))) } else { Probe::Illegal }
            }
            _ if track.asking == Asking::EachOrUnjudged => Probe::Found((case, None)),
            Probe::Illegal => Probe::Illegal,
            Probe::TooHard => {
                let has_overrun = session.overruns > overruns && !session.halt.is_due();
                if has_overrun && track.extent == Extent::Small {
                    skipped.push(case);
                }
                Probe::TooHard
            }
        })
    }

    /// The first of the source's variants of `case` whose answer is another.
    fn other_outcome(
        &mut self,
        case: &Case,
        expected: &Option<Expected>,
        track: &mut Track,
        session: &mut MeteredSession,
        dice: &mut Dice,
    ) -> Result<Option<Case>, Failure> {
        let variants = track.source.variants(dice);
        if variants.is_empty() {
            return Ok(None);
        }
        let oracles = match expected {
            Some(_) => track.oracles.without(Evidence::OnePly),
            None => track.oracles.only(Evidence::is_formula),
        };
        let effort = SearchEffort::Wary(self.steps(track.allowance));
        let answer = |case: &Case, session: &mut MeteredSession| {
            let expected = oracles.expect(slice::from_ref(case), session, effort)?;
            Ok::<_, Failure>(expected.map(|expected| expected.answers))
        };
        let own = answer(case, session)?;
        for variant in variants {
            // With no answer to go by, any variant may be the one.
            if session.is_valid(&variant)? == Some(true)
                && (own.is_none() || answer(&variant, session)?.is_some_and(|it| Some(it) != own))
            {
                return Ok(Some(variant));
            }
        }
        Ok(None)
    }

    /// The gathered cases as trials, apart for each kind of evidence.
    fn trials(
        &mut self,
        track: &mut Track,
        session: &mut MeteredSession,
        (cases, answers): (Vec<Case>, Vec<Option<Expected>>),
    ) -> Result<Vec<Trial>, Failure> {
        let way = if track.extent == Extent::Largest { Way::Fresh } else { Way::Quick };
        if matches!(track.asking, Asking::Whole | Asking::WholeOnCredit) && !cases.is_empty() {
            let expected = self.answer_whole(&cases, track, session)?;
            return Ok(vec![Trial { cases, expected, way }]);
        }
        let mut trials = Vec::<Trial>::new();
        let evidence = |expected: &Option<Expected>| expected.as_ref().map(|it| it.evidence);
        for (case, expected) in cases.into_iter().zip(answers) {
            let alike = trials.iter_mut().find(|it| evidence(&it.expected) == evidence(&expected));
            let Some(trial) = alike else {
                trials.push(Trial { cases: vec![case], expected, way });
                continue;
            };
            trial.cases.push(case);
            if let Some((all, own)) = trial.expected.as_mut().zip(expected) {
                all.answers.extend(own.answers);
                all.plies.extend(own.plies);
            }
        }
        Ok(trials)
    }

    /// Some games can be searched at full size, so search is tried for as long as it keeps succeeding.
    fn answer_whole(
        &mut self,
        cases: &[Case],
        track: &mut Track,
        session: &mut MeteredSession,
    ) -> Result<Option<Expected>, Failure> {
        let is_on_credit = track.asking == Asking::WholeOnCredit;
        let searches =
            track.oracles.has(Evidence::Search) && (self.search_credit > 0 || !is_on_credit);
        let steps = self.steps(track.allowance);
        let effort = if searches { SearchEffort::Steps(steps) } else { SearchEffort::NoSearch };
        let (before, overruns) = (session.spent, session.overruns);
        let expected = track.oracles.expect(cases, session, effort)?;
        let evidence = expected.as_ref().map(|expected| expected.evidence);
        let mut spent = session.spent - before;
        if searches && is_on_credit {
            if evidence == Some(Evidence::Search) {
                self.search_credit += 1;
            } else {
                // The credit limits this waste. Charged to the lane, it would starve a short hunt of it.
                self.search_credit -= tuning::OVERRUN_DEBIT;
                self.charge(track, steps.min(spent), 0);
                spent -= steps.min(spent);
            }
        }
        if expected.is_none() && session.overruns > overruns + u64::from(searches) {
            // A guess that is too slow for this input would be so for the lane's next one too.
            track.oracles = track.oracles.only(|evidence| !evidence.is_formula());
        }
        self.charge(track, spent, 1);
        Ok(expected)
    }
}

/// How many cases the subject is asked about, to compare it with `expected`.
fn cases_to_run(expected: &Expected) -> usize {
    expected.plies.iter().map(|ply| ply.cases().count()).sum::<usize>().max(1)
}
