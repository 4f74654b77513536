//! Coverage-guided fuzzing: proposes cases that try to reach new branches of the program.
//!
//! Each case is first run on the traced build. A case is kept and mutated if it reaches a new
//! block, or gives a comparison a new result (less, equal or greater). A comparison that still
//! lacks a result is a goal: if the program compared 5 with 918273645, then a 5 in the case is
//! changed to 918273645. An operand such as a sum or a remainder may equal no number in the case.
//! Then some number is changed by the difference between the operands.

mod edits;

use std::collections::BTreeMap;
use std::mem;

use boyi_cases::{Case, Dice, Format, Int, Scale};
use boyi_engine::Statement;
use boyi_engine::source::{CaseSize, Draft, Lane, Source};

use super::Probes;
use super::tracer::{EQUAL, GREATER, LESS, SiteRecord, Tracer};
use crate::{Language, locked};

/// This lane's share of a hunt. The shares of the engine's own lanes add up to about 30.
const SHARE: u64 = 4;
/// The lane reports this much work before its first case. That makes the plan run other lanes
/// first, so easy faults are found without waiting for the traced build.
const DELAY_STEPS: u64 = 8_000_000;
/// The steps charged for a traced run, and for each number in its input. A Python program is
/// charged `PYTHON_FACTOR` times as many.
const RUN_STEPS: u64 = 6000;
const VALUE_STEPS: u64 = 60;
const PYTHON_FACTOR: u64 = 5;

/// A case of more than `LARGE` numbers is never mutated. Such cases together may use
/// `1 / LARGE_PART` of this lane's steps.
const LARGE: usize = 2000;
const LARGE_PART: i64 = 4;
/// The greatest length aimed for when a list or a word is grown to change a comparison's result.
const LONGEST: Int = 1 << 20;
/// If this many edits of a `Goal`'s case have not brought the compared values closer, a random case
/// replaces it. The values can be close and yet never meet, as when one is even and the other odd.
const MOST_VAIN_TRIES: u32 = 32;
/// When a case reaches a new block or a new result of a comparison, this many slightly changed
/// copies of it are proposed too.
const VARIANTS: usize = 8;

pub(super) fn lane<'a>(probes: &'a Probes, statement: &'a Statement) -> Lane<'a> {
    let source = Explorer {
        probes,
        statement,
        tracer: None,
        has_waited: false,
        steps: 0,
        large_credit: 0,
        seen: BTreeMap::new(),
        goals: BTreeMap::new(),
        kept: Vec::new(),
        is_last_new: false,
    };
    Lane { name: "coverage", share: SHARE, case_size: CaseSize::Any, source: Box::new(source) }
}

struct Explorer<'a> {
    probes: &'a Probes,
    statement: &'a Statement,
    tracer: Option<Tracer<'a>>,
    has_waited: bool,
    steps: u64,
    /// The steps left for large cases. A goal may grow a length beyond `LARGE` only while this is
    /// positive.
    large_credit: i64,
    /// For each site, the results seen so far, as bits `LESS`, `EQUAL` and `GREATER`.
    seen: BTreeMap<usize, u8>,
    goals: BTreeMap<usize, Goal>,
    /// The cases that reached a new block or a new result of a comparison, the oldest first.
    kept: Vec<Case>,
    /// Whether the case drawn last showed something new, and so is the last of `kept`.
    is_last_new: bool,
}

/// A comparison in the program that has not yet come out all three ways (less, equal and greater),
/// and the case that brought its operands closest.
struct Goal {
    case: Case,
    operands: [Int; 2],
    /// Grows each time that this goal is tried. The goal with the least effort is tried next.
    effort: u64,
    /// The tries since the operands last came closer.
    vain_tries: u32,
}

impl Explorer<'_> {
    fn format(&self) -> &Format {
        self.statement.format()
    }

    fn random_case(&self, dice: &mut Dice) -> Option<Case> {
        let scale = Scale::lengths(1 << dice.below(7));
        let scale = if dice.one_in(2) { scale.values(1 << dice.below(12)) } else { scale };
        self.format().generate(dice, scale).ok()
    }

    fn edited_case(&mut self, dice: &mut Dice) -> Option<Case> {
        let draft = if self.goals.is_empty() || dice.one_in(4) {
            // Favour recent cases: a branch that was found late is a rare one.
            let age = dice.any_magnitude(0, self.kept.len() as Int - 1) as usize;
            edits::mutated(self.format(), &self.kept[self.kept.len() - 1 - age], dice)
        } else {
            self.towards_a_goal(dice)?
        };
        self.format().fit(&draft).ok()
    }

    fn towards_a_goal(&mut self, dice: &mut Dice) -> Option<Case> {
        let (site, goal) = self.goals.iter_mut().min_by_key(|(_, goal)| goal.effort)?;
        let seen = self.seen[site];
        // Aim for "equal" eight times as often as for "less" or "greater", which are often
        // impossible: in the loop `i < n`, `i` is never greater.
        let (excess, effort) = match (seen & EQUAL, seen & LESS) {
            (0, _) => (0, 1),
            (_, 0) => (-1, 8),
            _ => (1, 8),
        };
        goal.effort += effort;
        goal.vain_tries += 1;
        let [left, right] = goal.operands;
        let moves = [(left, right + excess), (right, left - excess)];
        let longest = if self.large_credit > 0 { LONGEST } else { LARGE as Int };
        Some(edits::moved(self.statement.format(), &goal.case, moves, longest, dice))
    }

    /// Updates `seen` and `goals` from the trace of `case`. Returns whether the trace has a new
    /// block or a new result of a comparison.
    fn learn(&mut self, case: &Case, trace: &[SiteRecord], is_random: bool) -> bool {
        let sites = self.tracer.as_ref().map_or(&[][..], |tracer| &tracer.traced.sites);
        let distance = |[left, right]: [Int; 2]| left.abs_diff(right);
        let values = case.value_count();
        let mut is_new = false;
        for &SiteRecord { site, relations, operands } in trace {
            let seen = self.seen.entry(site).or_default();
            is_new |= relations & !*seen != 0;
            *seen |= relations;
            if *seen == LESS | EQUAL | GREATER || !sites[site].lines.is_empty() {
                self.goals.remove(&site);
            } else if values <= LARGE {
                let new = || Goal { case: case.clone(), operands, effort: 0, vain_tries: 0 };
                let goal = self.goals.entry(site).or_insert_with(new);
                let is_closer = distance(operands) < distance(goal.operands);
                // If the operands are no closer and no further, keep the newer case. The number
                // that was edited had no effect, and with its new value it is unlikely to be picked
                // again.
                let is_tied = distance(operands) == distance(goal.operands);
                if is_closer || is_random && goal.vain_tries > MOST_VAIN_TRIES {
                    *goal = Goal { effort: goal.effort, ..new() };
                } else if is_tied && values <= goal.case.value_count() {
                    (goal.case, goal.operands) = (case.clone(), operands);
                }
            }
        }
        is_new
    }

    /// Records the sites that `case` reached. They count as covered only once the hunt has checked
    /// the program's answer to `case`.
    fn note_reach(&self, case: &Case, trace: &[SiteRecord]) {
        /// Cases that no oracle can answer would wait for ever, so the list is cleared at this
        /// size.
        const MOST_WAITING: usize = 4096;
        let mut reach = locked(&self.probes.reach);
        reach.tries += 1;
        let sites = trace.iter().map(|record| record.site);
        let sites: Vec<_> = sites.filter(|site| !reach.compared.contains(site)).collect();
        if !sites.is_empty() {
            if reach.waiting.len() == MOST_WAITING {
                reach.waiting.clear();
            }
            reach.waiting.insert(case.clone(), sites);
        }
    }
}

impl Source for Explorer<'_> {
    fn draw(&mut self, dice: &mut Dice) -> Draft {
        self.is_last_new = false;
        if !mem::replace(&mut self.has_waited, true) {
            self.steps += DELAY_STEPS;
            return Draft::Miss;
        }
        if self.tracer.is_none() {
            self.tracer = self.probes.tracer();
        }
        if self.tracer.as_ref().is_none_or(Tracer::is_hopeless) {
            return Draft::End;
        }
        let is_random = self.kept.is_empty() || dice.one_in(8);
        let case = if is_random { self.random_case(dice) } else { self.edited_case(dice) };
        let Some(case) = case else { return Draft::Miss };
        let values = case.value_count();
        let is_large = values > LARGE;
        let is_python = self.probes.builds.recipe.source.language == Language::Python;
        let factor = if is_python { PYTHON_FACTOR } else { 1 };
        let steps = factor * (RUN_STEPS + VALUE_STEPS * values as u64);
        self.steps += steps;
        self.large_credit += steps as i64 / LARGE_PART - if is_large { steps as i64 } else { 0 };
        let input = self.statement.input(std::slice::from_ref(&case));
        if let Some(trace) = self.tracer.as_mut().and_then(|tracer| tracer.trace(&input)) {
            self.note_reach(&case, &trace);
            if self.learn(&case, &trace, is_random) && !is_large {
                self.kept.push(case.clone());
                self.is_last_new = true;
            }
        }
        Draft::Case(case)
    }

    fn variants(&mut self, dice: &mut Dice) -> Vec<Case> {
        let Some(case) = self.kept.last().filter(|_| self.is_last_new) else { return Vec::new() };
        let drafts = (0..VARIANTS).map(|_| edits::nudged(self.format(), case, dice));
        drafts.filter_map(|draft| self.format().fit(&draft).ok()).collect()
    }

    fn take_own_work(&mut self) -> u64 {
        mem::take(&mut self.steps)
    }

    fn begin_input(&mut self, _dice: &mut Dice, _most: usize) -> usize {
        1
    }
}
