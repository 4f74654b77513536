//! Filling one input from one source, with the answers to its cases.

use std::hash::BuildHasher;
use std::slice;
use std::time::{Duration, Instant};

use boyi_cases::{Case, Dice, Pack};
use boyi_game::Outcome;
use hashbrown::{DefaultHashBuilder, HashSet};

use crate::examiner::{Fallback, Lineup, Trial, Truth};
use crate::failure::Failure;
use crate::finding::Expected;
use crate::judge::reference::Shape;
use crate::oracle::Oracle;
use crate::plan::lanes::{Basis, Lane, Supply};
use crate::plan::legal::Legality;
use crate::session::Probe;
use crate::source::{Draft, Fate};
use crate::statement::Answer;
use crate::tuning::{self, Allowance};
use crate::verdict::Evidence;

/// How many cases are remembered, so that they are not drawn twice.
const REMEMBERED: usize = 1 << 20;

/// A lane, and how it has fared.
pub(crate) struct Account<'a> {
    pub(crate) lane: Lane<'a>,
    /// Its counted work, and the time that this took.
    pub(crate) work: u64,
    time: Duration,
    /// How many inputs it has begun, which picks its dice.
    pub(crate) turns: u64,
    pub(crate) cases: u64,
    empty_turns: u32,
    pub(crate) has_ended: bool,
    pub(crate) was_too_hard: bool,
    /// Whether the formula has been too slow for one of its inputs, as it would be for the next.
    outgrew_formula: bool,
}

impl<'a> Account<'a> {
    pub(crate) fn new(lane: Lane<'a>) -> Self {
        Self {
            lane,
            work: 0,
            time: Duration::ZERO,
            turns: 0,
            cases: 0,
            empty_turns: 0,
            has_ended: false,
            was_too_hard: false,
            outgrew_formula: false,
        }
    }
}

/// What all the lanes of a run share.
pub(crate) struct Filler<'a> {
    pub(crate) lineup: Lineup<'a>,
    pub(crate) oracle: Oracle<'a>,
    /// What running one small input costs.
    run_steps: u64,
    /// The work so far, and the cases that got an answer or were left out as beyond the budget.
    pub(crate) work: u64,
    answered: u64,
    pub(crate) skipped: u64,
    /// Above 0 while a search of a whole large input is worth trying.
    search_credit: i64,
    patience: Duration,
    /// The lanes that the clock has ended.
    too_slow: Vec<Supply>,
    /// What the answers by search have had in common, which only the vetting of a reference asks.
    pub(crate) shape: Option<Shape>,
    legality: Legality,
    seen: HashSet<u64>,
    hasher: DefaultHashBuilder,
}

impl<'a> Filler<'a> {
    pub(crate) fn new(lineup: Lineup<'a>, run_steps: u64, patience: Duration) -> Self {
        Self {
            lineup,
            oracle: Oracle::new(lineup.problem).with_patience(patience),
            run_steps,
            work: 0,
            answered: 0,
            skipped: 0,
            search_credit: 2,
            patience,
            too_slow: Vec::new(),
            shape: None,
            legality: Legality::default(),
            seen: HashSet::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Until some case has an answer, each search may take as much as all before it.
    fn steps(&self, Allowance { floor, parts }: Allowance) -> u64 {
        let parts = if self.answered == 0 { 1 } else { parts };
        (self.work / parts).clamp(floor, tuning::MOST_SEARCH_STEPS)
    }

    /// A saved input or a sample, with the best answers to be had.
    pub(crate) fn given(
        &mut self,
        cases: Vec<Case>,
        stated: Option<Vec<Answer>>,
    ) -> Result<Trial, Failure> {
        let searched = self.oracle.search(&cases, tuning::THOROUGH_STEPS)?;
        let formula = self.lineup.fallback.formula();
        let needs_stated = searched.is_none()
            && self.lineup.arbiter.opponent().is_none()
            && self.lineup.problem.formula_evidence() != Some(Evidence::Formula);
        let stated = stated
            .filter(|_| needs_stated)
            .map(|answers| Expected { answers, evidence: Evidence::Sample });
        if let Some((formula, stated)) = formula.zip(stated.as_ref()) {
            formula.hold_against(&cases, stated, &mut self.oracle);
        }
        let expected = searched.or(stated).or_else(|| formula?.answers(&cases, &mut self.oracle));
        Ok(Trial {
            cases,
            truth: expected.map_or(Truth::Judges, Truth::Known),
            needs_fresh_run: true,
        })
    }

    /// The next input of a lane, of at most `most` cases; `None` if it has none this turn.
    pub(crate) fn fill(
        &mut self,
        account: &mut Account,
        dice: &mut Dice,
        most: usize,
    ) -> Result<Option<Trial>, Failure> {
        let (supply, overruns) = (account.lane.supply, self.oracle.overruns);
        let count = account.lane.source.begin_input(dice, most);
        let mut trial = self.fill_once(account, dice, count)?;
        // With one case a run, the outcomes take turns: a program that always loses hides among losses.
        let outcomes = &[Outcome::Win, Outcome::Loss, Outcome::Draw]
            [..self.lineup.statement.words().len().min(3)];
        let is_cheap =
            self.lineup.fallback.formula().is_some_and(|it| it.evidence == Evidence::Formula);
        if most == 1
            && is_cheap
            && matches!(supply, Supply::Hard | Supply::Largest)
            && !outcomes.is_empty()
        {
            let wanted = Some(outcomes[account.turns as usize % outcomes.len()]);
            for _ in 0..tuning::REDRAWS {
                match &trial {
                    Some(Trial { truth: Truth::Known(it), .. })
                        if it.answers[0].outcome != wanted =>
                    {
                        trial = self.fill_once(account, dice, count)?;
                    }
                    _ => break,
                }
            }
        }
        account.turns += 1;
        if let Some(trial) = &trial {
            (account.empty_turns, account.cases) = (0, account.cases + trial.cases.len() as u64);
            let steps = match self.lineup.arbiter.opponent() {
                Some(_) if !supply.stays_small() => tuning::LARGE_PLAY_STEPS,
                _ if trial.needs_fresh_run => tuning::FRESH_RUN_STEPS,
                _ => self.run_steps,
            };
            self.charge(account, steps, 1);
        } else if self.oracle.overruns == overruns {
            account.empty_turns += 1;
            account.has_ended |= account.empty_turns >= tuning::EMPTY_TURNS;
        }
        Ok(trial)
    }

    fn charge(&mut self, account: &mut Account, steps: u64, factor: u64) {
        self.work += steps;
        account.work += steps * factor;
    }

    fn fill_once(
        &mut self,
        account: &mut Account,
        dice: &mut Dice,
        most: usize,
    ) -> Result<Option<Trial>, Failure> {
        let Lane { supply, basis, .. } = account.lane;
        let is_largest = supply == Supply::Largest && matches!(basis, Basis::Best);
        let stop = if is_largest { u64::MAX } else { self.work + tuning::FILL_STEPS };
        let mut pack = Pack::new(self.lineup.statement.format());
        let (mut cases, mut known) = (Vec::new(), None::<Expected>);
        let (mut misses, mut clock) = (0, Instant::now());
        while pack.cases().len() + cases.len() < most
            && self.work < stop
            && misses < tuning::MISSES_PER_TURN
            && !account.has_ended
            && !self.oracle.is_late()
        {
            let fate = match self.draw(account, dice, misses)? {
                Probe::Found((case, expected)) => {
                    // A formula sees its cases one by one, so no limit on an input applies.
                    if matches!(self.lineup.fallback, Fallback::OnePly) {
                        cases.push(case);
                    } else if let Err(case) = pack.push(case) {
                        account.lane.source.put_back(case);
                        break;
                    }
                    if expected.is_none() && !matches!(basis, Basis::Best) {
                        // The formula has failed on it, and the trials will say so.
                        known = None;
                        break;
                    }
                    join(&mut known, expected);
                    Fate::Used
                }
                Probe::Illegal => Fate::Useless,
                Probe::TooHard => Fate::TooHard,
            };
            misses = if fate == Fate::Used { 0 } else { misses + 1 };
            let now = Instant::now();
            account.time += now - std::mem::replace(&mut clock, now);
            self.end_if_slow(account);
        }
        cases.extend(pack.into_cases());
        if cases.is_empty() {
            return Ok(None);
        }
        let truth = match known {
            Some(known) => {
                if let (Some(formula), Evidence::Search) =
                    (self.lineup.fallback.formula(), known.evidence)
                {
                    formula.hold_against(&cases, &known, &mut self.oracle);
                }
                Truth::Known(known)
            }
            None => self.answer_whole(account, &cases)?,
        };
        Ok(Some(Trial { cases, truth, needs_fresh_run: is_largest }))
    }

    /// A lane of growing cases whose time its steps do not account for would take the whole run.
    fn end_if_slow(&mut self, account: &mut Account) {
        let counted = Duration::from_nanos(account.work.saturating_mul(tuning::SLOWEST_STEP_NANOS));
        let stays_small = account.lane.supply.stays_small();
        if account.time > self.patience + counted && !stays_small && !account.has_ended {
            account.has_ended = true;
            self.too_slow.push(account.lane.supply);
        }
    }

    /// One case of a lane, with its answer unless its input is answered whole. The source hears the cost.
    fn draw(
        &mut self,
        account: &mut Account,
        dice: &mut Dice,
        misses: u32,
    ) -> Result<Probe<(Case, Option<Expected>)>, Failure> {
        let (Lane { supply, basis, .. }, before) = (&account.lane, self.oracle.spent);
        let (supply, basis, overruns) = (*supply, *basis, self.oracle.overruns);
        let allowed = self.steps(if let Basis::Search(allowance) = basis {
            allowance
        } else {
            tuning::GROWN_SEARCH
        });
        let draft = account.lane.source.draw(dice);
        account.has_ended |= draft == Draft::End;
        let mut values = if let Draft::Case(case) = &draft { case.size().values() } else { 0 };
        let is_old = matches!(&draft, Draft::Case(case) if self.is_old(case, supply, basis));
        let draft = if is_old { Draft::Miss } else { draft };
        let was_generated = matches!(draft, Draft::Generated(_));
        let drawn = match self.legality.case_of(
            draft,
            supply == Supply::Largest,
            dice,
            &mut self.oracle,
        )? {
            Probe::Found(case) if was_generated && self.is_old(&case, supply, basis) => {
                Probe::Illegal
            }
            Probe::Found(case) => {
                values = case.size().values();
                self.answer(case, basis, allowed)?
            }
            Probe::Illegal => Probe::Illegal,
            Probe::TooHard => Probe::TooHard,
        };
        let steps = tuning::steps_for(values) + self.oracle.spent - before;
        let (fate, factor, heard) = match drawn {
            // A case that has an input to itself costs a run too.
            Probe::Found(_) => (
                Fate::Used,
                1,
                steps + self.run_steps / self.lineup.statement.format().tests().max() as u64,
            ),
            // Each further miss in a row weighs more, so that a barren size soon gives way to the others.
            Probe::Illegal => (
                Fate::Useless,
                tuning::WASTE_FACTOR,
                (steps + self.run_steps) << (misses / 4).min(20),
            ),
            Probe::TooHard => (Fate::TooHard, tuning::WASTE_FACTOR, steps * tuning::WASTE_FACTOR),
        };
        account.lane.source.hear(fate, heard, allowed);
        account.was_too_hard |= fate == Fate::TooHard;
        self.charge(account, steps, factor);
        if self.oracle.overruns > overruns
            && matches!(basis, Basis::Search(_))
            && supply != Supply::Wide
            && !self.oracle.is_late()
        {
            self.skipped += 1;
            self.search_credit -= 1;
        }
        Ok(drawn)
    }

    /// Whether `case` has been answered in the same way before. The smallest leave nothing out.
    fn is_old(&mut self, case: &Case, supply: Supply, basis: Basis) -> bool {
        if self.seen.len() == REMEMBERED {
            self.seen.clear();
        }
        !matches!(basis, Basis::Best)
            && !self.seen.insert(self.hasher.hash_one((case, matches!(basis, Basis::OnePly))))
            && !matches!(supply, Supply::Smallest | Supply::Edges)
    }

    fn answer(
        &mut self,
        case: Case,
        basis: Basis,
        steps: u64,
    ) -> Result<Probe<(Case, Option<Expected>)>, Failure> {
        let input = slice::from_ref(&case);
        let expected = match basis {
            Basis::Best => return Ok(Probe::Found((case, None))),
            Basis::OnePly => match self.oracle.cross_check(&case) {
                Ok(Probe::Found(expected)) => Some(expected),
                Ok(Probe::Illegal) => return Ok(Probe::Illegal),
                Ok(Probe::TooHard) => None,
                // The trial will meet the same failure, and lay it at the formula's door.
                Err(Failure::FormulaFailed(_)) => return Ok(Probe::Found((case, None))),
                Err(failure) => return Err(failure),
            },
            Basis::Search(_) if self.lineup.problem.is_searchable(&case) == Some(false) => {
                let formula = self.lineup.fallback.formula().filter(|it| it.is_established());
                formula.and_then(|formula| formula.answers(input, &mut self.oracle))
            }
            Basis::Search(_) => self.oracle.search(input, steps)?,
        };
        if let Some((opponent, expected)) = self.lineup.arbiter.opponent().zip(expected.as_ref())
            && !opponent.is_fair(&expected.answers[0])
        {
            return Ok(Probe::Illegal);
        }
        self.answered += u64::from(expected.is_some());
        if let (Some(shape), Some(expected)) = (&mut self.shape, &expected) {
            shape.learn(self.lineup.statement.text(&expected.answers[0]));
        }
        Ok(expected.map_or(Probe::TooHard, |expected| Probe::Found((case, Some(expected)))))
    }

    /// Some games can be searched at full size, so search is tried for as long as it keeps succeeding.
    fn answer_whole(&mut self, account: &mut Account, cases: &[Case]) -> Result<Truth, Failure> {
        let (formula, mut before) = (self.lineup.fallback.formula(), self.oracle.spent);
        let mut expected = None;
        let is_verified = formula.is_some_and(|formula| formula.evidence == Evidence::Formula);
        if self.search_credit > 0 && !is_verified && matches!(account.lane.basis, Basis::Best) {
            expected = self.oracle.search(cases, self.steps(tuning::WHOLE_SEARCH))?;
            if expected.is_some() {
                self.search_credit += 1;
            } else {
                // The credit limits this waste. Charged to the lane, it would starve a short hunt of it.
                self.search_credit -= tuning::OVERRUN_DEBIT;
                self.charge(account, self.oracle.spent - before, 0);
                before = self.oracle.spent;
            }
        }
        match (formula, &expected) {
            (Some(formula), Some(searched)) => {
                formula.hold_against(cases, searched, &mut self.oracle)
            }
            (Some(formula), None) if !account.outgrew_formula => {
                expected = formula.answers(cases, &mut self.oracle);
                account.outgrew_formula = expected.is_none();
            }
            _ => {}
        }
        self.charge(account, self.oracle.spent - before, 1);
        Ok(match expected {
            Some(expected) => Truth::Known(expected),
            None if formula.is_some() => Truth::Unknown,
            None => Truth::Judges,
        })
    }

    /// What a reader must know about the inputs.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = self.legality.notes();
        if self.oracle.stopped_by_clock > 0 || !self.too_slow.is_empty() {
            let ended = self
                .too_slow
                .iter()
                .map(|supply| format!(" No more were drawn of: {}.", supply.name()));
            notes.push(format!(
                "The rules took seconds on some cases, in work that cannot be counted, and the clock stopped them. So this seed may not repeat the inputs after those.{}",
                String::from_iter(ended)
            ));
        }
        notes
    }
}

/// Adds the answer of one more case. An input is only as sure as its least sure answer.
fn join(known: &mut Option<Expected>, next: Option<Expected>) {
    match (known, next) {
        (Some(known), Some(next)) => {
            known.evidence = known.evidence.max(next.evidence);
            known.answers.extend(next.answers);
        }
        (known, Some(first)) => *known = Some(first),
        (_, None) => {}
    }
}
