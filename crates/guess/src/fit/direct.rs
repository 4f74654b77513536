//! The usual way to fit a formula: as a list of rules `if test: return answer`. They are built from
//! all the enumerated terms, or from a few that `focus` finds to determine the answer.

use std::cell::OnceCell;

use boyi_term::Written;
use boyi_term::synthesis::Candidate;
use hashbrown::HashSet;

use super::conditions::Conditions;
use super::grammar::{self, Vocabulary};
use super::{MAX_TERM_COST, PLAIN_COST, Patterns, STAGES, Stage, Task, atoms, focus, hints, rules};
use crate::formula::Formula;

/// If a formula costs at most this many bits, `hints` is not asked for further terms and tests that
/// might give a cheaper one.
const PLAINEST_COST: u32 = 9;
/// A formula without bit operations, roots or named functions is preferred even if it costs this
/// many bits more.
const PLAINNESS_WORTH: u32 = 16;
/// If a formula costs more than `UNFOCUSED_COST` bits, `focus` also fits one to just a few terms
/// that determine the answer. That reads better, so it may cost up to `FOCUS_WORTH` bits more.
const UNFOCUSED_COST: u32 = 16;
const FOCUS_WORTH: u32 = 6;
/// A formula with this many rules is long only because it has many cases, and reads well already.
/// So a formula from `focus` replaces it only if it costs no more.
const MANY_RULES: usize = 4;
/// How often the fit is repeated with *hints*: extra terms and tests that suit the examples to
/// which the best rules so far do not apply.
const HINT_ROUNDS: usize = 2;

/// The cheapest formula for `task` that is found within the limits of `stage`. Promising single
/// rules are added to `patterns`.
pub(crate) fn direct(task: &Task, stage: &Stage, patterns: Option<&Patterns>) -> Option<Formula> {
    let with = |vocabulary: Vocabulary, stage: &Stage, patterns| {
        let mut fitter = Fitter { task, stage, vocabulary, patterns, has_listing_failed: false };
        task.fit_all(|sample| fitter.fit(sample))
    };
    let formula = with(Vocabulary::new(task.constants), stage, patterns)?;
    if !task.has_only_numbers() || formula.terms().all(grammar::is_arithmetic) {
        return Some(formula);
    }
    // Prefer plain arithmetic. A function such as `floor(x * phi)` can single out two small cases
    // more cheaply than naming them, but it misleads the reader.
    let longer = Stage { formula_cost: formula.cost() + PLAINNESS_WORTH, ..*stage };
    let plain = with(Vocabulary::of_arithmetic(task.constants), &longer, None);
    plain.filter(|plain| plain.terms().all(grammar::is_arithmetic)).or(Some(formula))
}

/// The state that is kept while a formula is fitted to successive samples of a task's examples.
struct Fitter<'a> {
    task: &'a Task<'a>,
    stage: &'a Stage,
    vocabulary: Vocabulary,
    patterns: Option<&'a Patterns>,
    /// Whether fitting with all the enumerated terms has failed. It would fail on a later sample
    /// too, so only `focus` is tried from then on.
    has_listing_failed: bool,
}

impl Fitter<'_> {
    /// Enumerates terms, cheapest first, with their values on `sample`. Also returns the atoms: the
    /// terms such as `n` or `max(a)` from which the others are built.
    fn terms(&self, sample: &Task) -> (Vec<Candidate>, HashSet<Written>) {
        let atoms = atoms::of_inputs(sample, self.stage, &self.vocabulary);
        let names: HashSet<Written> = atoms.iter().map(|atom| atom.term).collect();
        let spend = |work| sample.effort.affords(work);
        let mut terms =
            self.vocabulary.grammar.enumerate(atoms, MAX_TERM_COST, self.stage.terms, spend);
        for made in terms.iter_mut().filter(|one| !names.contains(&one.term)) {
            made.cost += grammar::cost_of_riddles(made.term);
        }
        terms.sort_by_key(|one| one.cost);
        (terms, names)
    }

    fn fit(&mut self, sample: &Task) -> Option<Formula> {
        let (terms, atoms) = self.terms(sample);
        let listed = (!self.has_listing_failed)
            .then(|| fit_terms(sample, &terms, self.stage, &self.vocabulary, self.patterns))
            .flatten();
        self.has_listing_failed = listed.is_none();
        if self.stage.focusings == 0
            || listed.as_ref().is_some_and(|one| one.cost() <= UNFOCUSED_COST)
        {
            return listed;
        }
        let worth = |one: &Formula| if one.rules.len() < MANY_RULES { FOCUS_WORTH } else { 0 };
        let max_cost = listed.as_ref().map_or(u32::MAX, |one| one.cost() + worth(one));
        let fit_numbers = |numbers: &Task| self.fit_numbers(numbers, max_cost);
        let hard = || self.task.examples.iter().filter(|one| one.is_hard.get()).count();
        let (hard_before, is_thorough) = (hard(), self.stage.focusings > 1);
        let mut focused = focus::fit(self.task, sample, &terms, &atoms, is_thorough, fit_numbers);
        if focused.is_none() && listed.is_none() && hard() > hard_before && is_thorough {
            // `focus` found examples that its chosen terms cannot tell apart, and marked them for
            // the next sample. Try again on that sample, where other terms may win.
            drop(terms);
            let sample = self.task.sample();
            let (terms, atoms) = self.terms(&sample);
            focused = focus::fit(self.task, &sample, &terms, &atoms, false, fit_numbers);
        }
        focused.filter(|one| one.cost() <= max_cost).or(listed)
    }

    /// Fits `numbers`, a smaller task whose only inputs are the few terms that [`focus`] picked.
    fn fit_numbers(&self, numbers: &Task, max_cost: u32) -> Option<Formula> {
        let max_cost = max_cost.min((numbers.bits_of_labels() / 2).max(PLAIN_COST));
        let may_focus = !self.task.has_only_numbers();
        STAGES[..2].iter().filter(|stage| stage.terms <= self.stage.terms).find_map(|stage| {
            let focusings = u32::from(may_focus && stage.focusings > 1);
            let formula_cost = max_cost.min(stage.formula_cost);
            direct(numbers, &Stage { focusings, formula_cost, atom_cost: 0, ..*stage }, None)
        })
    }
}

/// The cheapest list of rules that is made of `terms`, and of the costlier terms and tests that
/// `hints` finds for the examples that those rules leave undecided.
fn fit_terms(
    sample: &Task,
    terms: &[Candidate],
    stage: &Stage,
    vocabulary: &Vocabulary,
    patterns: Option<&Patterns>,
) -> Option<Formula> {
    let effort = sample.effort;
    let mut conditions = Conditions::new(sample.examples.len(), vocabulary);
    conditions.add_cheapest(terms, u32::MAX, stage.conditions, effort);
    conditions.add_exceptions(terms);
    let (mut best, mut hinted_answers, mut hinted) = (None::<Formula>, Vec::new(), Vec::new());
    let parities = OnceCell::new();
    for round in 0..=HINT_ROUNDS {
        let max_cost = best.as_ref().map_or(stage.formula_cost, |formula| formula.cost() - 1);
        let answers = terms.iter().chain(&hinted_answers);
        let found = rules::search(sample, answers, conditions.all(), max_cost);
        best = found.formula.or(best);
        if let Some(patterns) = patterns {
            patterns.borrow_mut().extend(found.first_rules);
        }
        let is_plain = best.as_ref().is_some_and(|formula| formula.cost() <= PLAINEST_COST);
        let new: Vec<_> = found.undecided.into_iter().filter(|set| !hinted.contains(set)).collect();
        if is_plain || new.is_empty() || round == HINT_ROUNDS || effort.is_over() {
            break;
        }
        let known = (conditions.changes(), hinted_answers.len());
        // Once there is a formula, only a shorter one with few rules can beat it. So seek new terms
        // for only the first two sets of undecided examples, which the shortest lists leave.
        for undecided in new.into_iter().take(if best.is_some() { 2 } else { usize::MAX }) {
            let open = hints::Undecided::new(sample, &undecided);
            let parities = parities.get_or_init(|| hints::parities(terms));
            hinted_answers.extend(open.hint(terms, parities, vocabulary, &mut conditions));
            hinted.push(undecided);
        }
        if known == (conditions.changes(), hinted_answers.len()) {
            break;
        }
    }
    Some(pruned(best?, sample))
}

/// `formula` without the rules that later ones have made needless. Adjacent rules with the same
/// answer are sorted by cost, so that the cheap test runs first.
fn pruned(mut formula: Formula, sample: &Task) -> Formula {
    for place in (0..formula.rules.len() - 1).rev() {
        let mut shorter = formula.clone();
        shorter.rules.remove(place);
        if sample.examples.iter().all(|one| shorter.label(&one.data) == Some(one.label)) {
            formula = shorter;
        }
    }
    let last = formula.rules.len() - 1;
    for alike in formula.rules[..last].chunk_by_mut(|a, b| a.answer == b.answer) {
        alike.sort_by_key(|rule| rule.cost);
    }
    formula
}
