//! Tries to refute a formula with cases that it has not seen.
//!
//! There are three methods. Search solves more cases. Solved cases are edited to reach the
//! formula's rarest branches and their boundaries. On cases too large for search, the formula's
//! answer is checked against its own answers one move later.

use std::collections::BTreeMap;

use boyi_cases::{Case, Int};
use boyi_engine::{Answer, Failure, Ply, Probe};
use boyi_term::Datum;

use crate::fit::Example;
use crate::formula::Formula;
use crate::inquiry::Inquiry;
use crate::steer::{Branch, Steering};

/// The steps of one attempt to refute a formula, about 2.5 seconds. A short run gets fewer.
const ATTACK_STEPS: u64 = 160_000_000;
/// An attack is split into this many rounds. Each tries every method, so that a quick refutation by
/// any of them ends it.
const ROUNDS: u64 = 8;
/// A first round of this many steps refutes most wrong formulas.
const PROBE_STEPS: u64 = 4_000_000;
const COST_PER_HALF_ATTACK: u32 = 34;
const MAX_HALF_ATTACKS: u32 = 3;
/// Once this many new cases agree with the formula, an attack ends as soon as it has run its
/// minimum of rounds (see `was_thorough`).
const PLENTY: usize = 10_000;
const STEERED_PER_ROUND: usize = 300;
/// When a formula's answer contradicts its own answers one move later, search tries this many of
/// the cases involved, for this many steps each. If it finds which answer is wrong, the next fit
/// can learn from that case.
const PLY_CASES: usize = 24;
const PLY_STEPS: u64 = 4_000_000;

pub(crate) fn branch(formula: &Formula, data: &[Datum], is_numeric: bool) -> Option<Branch> {
    formula.decide(data).map(|(rule, label)| (rule, (!is_numeric).then_some(label)))
}

pub(crate) enum Refutation {
    Wrong(Case),
    /// The input of one of the statement's samples, which may lie beyond search.
    Sample(String),
    OnePly(Ply),
}

/// `formula` as a function from a case to its answer. `None` unless the formula gives the whole
/// output and reads only the case's fields.
fn on_cases<'f, 'a>(
    formula: &'f Formula,
    inquiry: &Inquiry<'_, 'a>,
) -> Option<impl Fn(&Case) -> Option<Answer> + use<'f, 'a>> {
    let (question, format) = (&inquiry.question, inquiry.study.format());
    let layout = question.layout.clone();
    let is_plain = layout.is_single() && question.reads_only_fields(formula);
    is_plain.then_some(move |case: &Case| Some(layout.answer(formula.label(&format.data(case))?)))
}

impl Refutation {
    /// Whether this is a failed one-ply check that refutes `formula` too. The other refutations are
    /// not checked here: a wrong case has become an example, and samples are checked separately.
    pub(crate) fn also_refutes(&self, formula: &Formula, inquiry: &Inquiry) -> bool {
        let (Self::OnePly(ply), Some(claim)) = (self, on_cases(formula, inquiry)) else {
            return false;
        };
        ply.is_consistent(inquiry.study.problem.statement(), &claim) == Some(false)
    }
}

pub(crate) struct Attack<'f> {
    formula: &'f Formula,
    /// The index of the first example that was solved after the formula was fitted.
    pub(crate) first_unseen: usize,
    solved_before: usize,
    checked: usize,
    /// For each branch of the formula, how often a case has been edited in order to reach it.
    attention: BTreeMap<Branch, usize>,
    /// The cases where the formula's answer agreed with its own answers one move later.
    pub(crate) plies: Vec<Case>,
    rounds: u64,
    /// Whether `push_census` has run without the budget running out.
    pub(crate) has_pushed_census: bool,
}

impl<'f> Attack<'f> {
    /// `formula` must be right on every example so far. If its last rule has a condition, it is a
    /// partial pattern, which is wrong only where it applies.
    pub(crate) fn new(formula: &'f Formula, inquiry: &Inquiry) -> Self {
        let is_numeric = inquiry.question.is_numeric();
        let branches =
            inquiry.examples.iter().filter_map(|one| branch(formula, &one.data, is_numeric));
        Self {
            formula,
            first_unseen: inquiry.examples.len(),
            solved_before: inquiry.study.survey.solved().len(),
            checked: inquiry.examples.len(),
            attention: branches.map(|branch| (branch, 0)).collect(),
            plies: Vec::new(),
            rounds: 0,
            has_pushed_census: false,
        }
    }

    pub(crate) fn unseen(&self, inquiry: &Inquiry) -> usize {
        inquiry.study.survey.solved().len() - self.solved_before
    }

    /// Whether the attack has run enough rounds for a formula of this length. A longer formula
    /// needs more, since it is likelier to fit only the small cases.
    pub(crate) fn was_thorough(&self) -> bool {
        let halves = (1 + self.formula.cost() / COST_PER_HALF_ATTACK).min(MAX_HALF_ATTACKS);
        self.rounds >= u64::from(halves) * ROUNDS / 2
    }

    pub(crate) fn has_time(&self, inquiry: &Inquiry) -> bool {
        let effort = inquiry.study.effort;
        !effort.is_over() && effort.left() > effort.share(ATTACK_STEPS)
    }

    /// Runs one short round of tests, which is enough to refute most wrong formulas.
    pub(crate) fn probe(&mut self, inquiry: &mut Inquiry) -> Result<Option<Refutation>, Failure> {
        self.round(inquiry, PROBE_STEPS)
    }

    pub(crate) fn run(&mut self, inquiry: &mut Inquiry) -> Result<Option<Refutation>, Failure> {
        self.run_for(ROUNDS, inquiry)
    }

    pub(crate) fn run_for(
        &mut self,
        rounds: u64,
        inquiry: &mut Inquiry,
    ) -> Result<Option<Refutation>, Failure> {
        for _ in 0..rounds {
            if inquiry.study.is_complete() || inquiry.study.effort.is_over() {
                break;
            }
            if let Some(refutation) = self.round(inquiry, ATTACK_STEPS / ROUNDS)? {
                return Ok(Some(refutation));
            }
            self.rounds += u64::from(!inquiry.study.effort.is_over());
            if self.was_thorough() && self.unseen(inquiry) >= PLENTY {
                break;
            }
        }
        Ok(None)
    }

    /// Extends the census with a whole attack's steps. This is for a game in which search has
    /// solved too few cases to test the formula.
    pub(crate) fn push_census(
        &mut self,
        inquiry: &mut Inquiry,
    ) -> Result<Option<Refutation>, Failure> {
        let steps = inquiry.study.effort.share(ATTACK_STEPS);
        inquiry.study.surveying(|survey| survey.extend_census(PLENTY, steps))?;
        self.has_pushed_census = !inquiry.study.effort.is_over();
        Ok(self.first_mistake(inquiry)?.map(Refutation::Wrong))
    }

    fn round(
        &mut self,
        inquiry: &mut Inquiry,
        full_steps: u64,
    ) -> Result<Option<Refutation>, Failure> {
        let tenth = inquiry.study.effort.share(full_steps) / 10;
        inquiry.study.surveying(|survey| survey.extend(7 * tenth))?;
        if let Some(case) = self.first_mistake(inquiry)? {
            return Ok(Some(Refutation::Wrong(case)));
        }
        if inquiry.study.is_complete() {
            return Ok(None);
        }
        self.steer(inquiry, 2 * tenth)?;
        if let Some(case) = self.first_mistake(inquiry)? {
            return Ok(Some(Refutation::Wrong(case)));
        }
        Ok(self.look_one_move_on(inquiry, tenth)?.map(Refutation::OnePly))
    }

    /// The smallest of the newly solved cases that the formula gets wrong.
    fn first_mistake(&mut self, inquiry: &mut Inquiry) -> Result<Option<Case>, Failure> {
        inquiry.read_solved()?;
        let last = &self.formula.rules[self.formula.rules.len() - 1];
        let is_claimed = |example: &&Example| last.applies(&example.data) != Some(false);
        let wrong = inquiry.task_from(self.checked).mistakes(self.formula);
        self.checked = inquiry.examples.len();
        let place = wrong.into_iter().filter(is_claimed).find_map(|example| example.place);
        Ok(place.map(|place| inquiry.study.survey.solved()[place].case.clone()))
    }

    fn steer(&mut self, inquiry: &mut Inquiry, steps: u64) -> Result<(), Failure> {
        let (formula, study) = (self.formula, &mut *inquiry.study);
        let (is_numeric, is_plain) =
            (inquiry.question.is_numeric(), inquiry.question.reads_only_fields(formula));
        if !is_plain {
            // The formula reads more than the fields, so its branch on a new case is not known.
            // Treat all cases as one branch.
            self.attention = BTreeMap::from([((0, None), 0)]);
        }
        let format = study.format();
        let branch_of = |case: &Case| {
            if is_plain {
                branch(formula, &format.data(case), is_numeric)
            } else {
                Some((0, None::<Int>))
            }
        };
        let solved = study.survey.solved();
        // The later cases are the larger ones.
        let mut pick = || {
            solved[study.dice.below(solved.len()).max(study.dice.below(solved.len()))].case.clone()
        };
        let starts = Vec::from_iter((0..STEERED_PER_ROUND / 4).map(|_| pick()));
        let mut steering = Steering::new(format, starts, &branch_of, &mut self.attention);
        study.surveying(|survey| survey.extend_from(&mut steering, STEERED_PER_ROUND, steps))
    }

    fn look_one_move_on(
        &mut self,
        inquiry: &mut Inquiry,
        steps: u64,
    ) -> Result<Option<Ply>, Failure> {
        let Some(claim) = on_cases(self.formula, inquiry) else { return Ok(None) };
        let found = inquiry.study.surveying(|survey| survey.look_ahead(&claim, None, steps))?;
        self.plies.extend(found.passed);
        let steps = inquiry.study.effort.share(PLY_STEPS);
        for case in found.contradiction.iter().flat_map(Ply::cases).take(PLY_CASES) {
            if inquiry.study.surveying(|survey| survey.ask(case, steps))? == Probe::TooHard {
                break;
            }
        }
        inquiry.read_solved()?;
        Ok(found.contradiction)
    }
}
