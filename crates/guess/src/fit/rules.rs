//! A beam search for the cheapest list of rules that is right on the whole sample.
//!
//! A rule is added only if it is right on every case that it decides. A list is ranked by its cost
//! and by the bits it would still take to describe the undecided cases.

use boyi_cases::Int;
use boyi_term::Written;
use boyi_term::synthesis::Candidate;

use super::Task;
use super::bits::{
    BitMatrix, Bits, Novelty, bits_of_pairs, bits_where, both, count, count_both, everything,
    without,
};
use super::conditions::Condition;
use crate::effort::Effort;
use crate::formula::{Formula, Rule};
use crate::vocabulary::constant_cost;

const RULE_COST: u32 = 3;
const AND_COST: u32 = 1;
const MAX_RULES: usize = 7;
const BEAM_WIDTH: usize = 6;
/// How many of the best unfinished lists of each length are kept, to try completing each with an
/// unconditional last rule.
const FINISHED: usize = 60;
/// A rule is `if test: return answer`. Trying every pair is too slow, so the `SPLITS` cheapest tests
/// are tried with every answer, and the `NEAREST_ANSWERS` best-fitting answers with every test.
const SPLITS: usize = 160;
const NEAREST_ANSWERS: usize = 3;
/// How many tests are tried as the `a` of a rule `if a and b`.
const CONTEXTS: usize = 4;
const FIRST_RULES: usize = 10;
/// For the best `HINTED[n]` unfinished lists of n rules, the examples that no rule covers go to
/// `hints`, which looks for new terms and tests that suit them.
const HINTED: [usize; 5] = [1, 3, 2, 1, 1];
const CONSTANTS: usize = 5;
/// In ranking lists of rules, one bit of formula counts as this many bits of unexplained answers,
/// since examples resemble each other and are not independent evidence.
const COST_WEIGHT: f32 = 4.0;

#[derive(Clone, Copy)]
struct RuleParts {
    tests: [Option<usize>; 2],
    answer: usize,
}

#[derive(Clone)]
struct Partial {
    steps: Vec<RuleParts>,
    cost: u32,
    undecided: Bits,
}

/// A term, or its opposite. The opposite is built only if it ends up in a rule.
#[derive(Clone, Copy)]
struct Signed(Written, bool);

impl Signed {
    fn term(self) -> Written {
        if self.1 { self.0 } else { self.0.negated() }
    }
}

struct Beam {
    /// For each test the examples on which it holds, and for each answer those on which it is
    /// wrong.
    tests: BitMatrix,
    mistakes: BitMatrix,
    test_terms: Vec<Signed>,
    answer_terms: Vec<Signed>,
    constants: Vec<usize>,
    /// The most that a formula may cost. It falls as formulas are found.
    max_cost: u32,
    /// The binary logarithm of each count of cases.
    logarithms: Vec<f32>,
}

#[derive(Default)]
pub(super) struct Fitted {
    pub(super) formula: Option<Formula>,
    /// Rules that are each right about a part of the sample, the best first.
    pub(super) first_rules: Vec<Rule>,
    /// The examples that each of the best unfinished lists leaves undecided.
    pub(super) undecided: Vec<Bits>,
}

/// Looks for the cheapest list of rules, of at most `max_cost` bits, that fits `sample`. `answers`
/// are the terms that a rule may return, if the output is a number.
pub(super) fn search<'a>(
    sample: &Task,
    answers: impl Iterator<Item = &'a Candidate>,
    conditions: Vec<&Condition>,
    max_cost: u32,
) -> Fitted {
    let effort = sample.effort;
    let mut beam = Beam::new(sample, answers, &conditions, max_cost);
    effort.spend(30 * conditions.len());
    let mut fitted = Fitted::default();
    let mut lists =
        vec![Partial { steps: vec![], cost: 0, undecided: everything(sample.examples.len()) }];
    for length in 0..=MAX_RULES {
        for list in &lists {
            fitted.formula = beam.finish(list, effort).or(fitted.formula);
        }
        if length == 1 {
            let best = lists.iter().take(FIRST_RULES);
            fitted.first_rules = best.map(|list| beam.rule(list.steps[0])).collect();
        }
        let hinted = lists.iter().take(HINTED.get(length).copied().unwrap_or(0));
        fitted.undecided.extend(hinted.map(|list| list.undecided.clone()));
        let mut longer: Vec<(f32, Partial)> = Vec::new();
        for list in lists.iter().filter(|list| beam.room(list) > 0).take(BEAM_WIDTH) {
            if length < MAX_RULES && !effort.is_over() {
                longer.extend(beam.extensions(list, effort));
            }
        }
        longer.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut novelty = Novelty::default();
        let distinct = longer.into_iter().map(|x| x.1).filter(|x| novelty.is_new(&x.undecided));
        lists = distinct.take(FINISHED).collect();
    }
    fitted
}

/// The commonest answers, which are offered as constants for a rule to return.
fn common_labels(labels: &[Int]) -> Vec<Int> {
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    let mut groups: Vec<&[Int]> = sorted.chunk_by(Int::eq).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.iter().take(CONSTANTS).map(|group| group[0]).collect()
}

/// The `count` entries with the least scores, in order. Of equal ones the earlier come first.
fn least<T>(mut scored: Vec<(f32, T)>, count: usize) -> Vec<(f32, T)> {
    if scored.len() > count {
        let mut scores = Vec::from_iter(scored.iter().map(|entry| entry.0));
        let limit = *scores.select_nth_unstable_by(count, f32::total_cmp).1;
        scored.retain(|entry| entry.0 <= limit);
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.truncate(count);
    scored
}

impl Beam {
    fn new<'a>(
        sample: &Task,
        terms: impl Iterator<Item = &'a Candidate>,
        conditions: &[&Condition],
        max_cost: u32,
    ) -> Self {
        let (labels, cases) = (sample.labels(), sample.examples.len());
        let all = everything(cases);
        let wrong_if = |answer: Int| bits_where(&labels, |&label| label != answer);
        let (wrong_if_true, wrong_if_false) = (wrong_if(1), wrong_if(0));
        let mut answers: Vec<(u32, Signed, Bits)> = Vec::new();
        for label in common_labels(&labels) {
            let cost = if sample.is_numeric { constant_cost(label) } else { 0 };
            answers.push((cost, Signed(Written::int(label), true), wrong_if(label)));
        }
        let (mut tests, mut test_terms) = (BitMatrix::new(cases), Vec::new());
        for &Condition { term, cost, holds } in conditions {
            for (sign, holds) in [(true, holds), (false, &without(&all, holds))] {
                if !sample.is_numeric {
                    let wrong =
                        |i: usize| holds[i] & wrong_if_true[i] | !holds[i] & wrong_if_false[i];
                    answers.push((*cost, Signed(*term, sign), (0..all.len()).map(wrong).collect()));
                }
                tests.push(*cost, holds);
                test_terms.push(Signed(*term, sign));
            }
        }
        let narrow_labels = Vec::from_iter(labels.iter().map(|&label| label as i64));
        for one in terms.filter(|one| sample.is_numeric && one.is_integer()) {
            let wrong = bits_of_pairs(&one.values, &narrow_labels, |x, label| x != label);
            answers.push((one.cost, Signed(one.term, true), wrong));
        }
        answers.sort_by_key(|answer| answer.0);
        let mut mistakes = BitMatrix::new(cases);
        for (cost, _, wrong) in &answers {
            mistakes.push(*cost, wrong);
        }
        let answer_terms: Vec<Signed> = answers.into_iter().map(|answer| answer.1).collect();
        let is_constant = |&answer: &usize| answer_terms[answer].0.constant().is_some();
        let constants = (0..answer_terms.len()).filter(is_constant).collect();
        let logarithms = (0..=cases).map(|count| (count.max(1) as f32).log2()).collect();
        Self { tests, mistakes, test_terms, answer_terms, constants, max_cost, logarithms }
    }

    fn cost(&self, step: RuleParts) -> u32 {
        let tests = step.tests.iter().zip([RULE_COST, AND_COST]);
        let tests = tests.filter_map(|(&test, own)| Some(own + self.tests.cost(test?)));
        tests.sum::<u32>() + self.mistakes.cost(step.answer)
    }

    fn rule(&self, step: RuleParts) -> Rule {
        let conditions = step.tests.iter().flatten().map(|&test| self.test_terms[test].term());
        Rule::new(conditions, self.answer_terms[step.answer].term(), self.cost(step))
    }

    /// What the tests and answer of one more rule may cost.
    fn room(&self, list: &Partial) -> u32 {
        self.max_cost.saturating_sub(list.cost + RULE_COST)
    }

    /// Completes `list` with an unconditional last rule. `None` unless that gives the cheapest
    /// formula so far.
    fn finish(&mut self, list: &Partial, effort: &Effort) -> Option<Formula> {
        let room = self.max_cost.checked_sub(list.cost)?;
        effort.spend(self.mistakes.affordable(room) / 8);
        let answer = self.mistakes.avoiding(&list.undecided, room).next()?;
        let steps = list.steps.iter().copied().chain([RuleParts { tests: [None; 2], answer }]);
        let formula = Formula { rules: steps.map(|step| self.rule(step)).collect() };
        self.max_cost = formula.cost().saturating_sub(1);
        Some(formula)
    }

    /// The bits that it takes to say which `chosen` of `all` cases are meant.
    fn bits_to_choose(&self, chosen: u32, all: u32) -> f32 {
        let part = |size: u32| size as f32 * (self.log(all) - self.log(size));
        if 2 * chosen > all { 2.0 * chosen as f32 } else { part(chosen) + part(all - chosen) }
    }

    fn log(&self, count: u32) -> f32 {
        self.logarithms[count as usize]
    }

    /// The bits it takes to describe `cases` as `answer` with its mistakes listed.
    fn description(&self, answer: usize, cases: &[u64], size: u32) -> f32 {
        let wrong = count_both(self.mistakes.row(answer), cases);
        COST_WEIGHT * self.mistakes.cost(answer) as f32 + self.bits_to_choose(wrong, size)
    }

    /// The best ways to add a rule to `list`. Each has a score, an estimate of the bits of the
    /// finished description, so lower is better.
    fn extensions(&self, list: &Partial, effort: &Effort) -> Vec<(f32, Partial)> {
        let (cases, room, size) = (&list.undecided, self.room(list), count(&list.undecided));
        let answers = 0..self.mistakes.affordable(room);
        effort.spend(answers.len() * (4 * cases.len() + SPLITS / 8));
        let described = answers.map(|answer| (self.description(answer, cases, size), answer));
        let nearest = least(described.collect(), NEAREST_ANSWERS);
        let mut anchors: Vec<usize> = nearest.into_iter().map(|(_, answer)| answer).collect();
        anchors.extend(self.constants.iter().filter(|c| !anchors.contains(c)).collect::<Vec<_>>());

        let mut steps = self.splits(cases, room);
        for &answer in &anchors {
            let wrong = both(self.mistakes.row(answer), cases);
            let tests =
                self.tests.avoiding(&wrong, room.saturating_sub(self.mistakes.cost(answer)));
            steps.extend(tests.map(|test| RuleParts { tests: [Some(test), None], answer }));
        }
        for &answer in &self.constants {
            steps.extend(self.exceptions(cases, anchors[0], answer, room));
        }
        effort.spend(steps.len() * cases.len() * anchors.len() / 4);

        let rank = |step: RuleParts| {
            let undecided = self.undecided_after(step, cases);
            let left = count(&undecided);
            let rest = anchors.iter().map(|&answer| self.description(answer, &undecided, left));
            let cost = COST_WEIGHT * (list.cost + self.cost(step)) as f32;
            (0 < left && left < size).then(|| (cost + rest.fold(f32::MAX, f32::min), step))
        };
        let extend = |(rank, step)| {
            let (steps, cost) = ([&list.steps[..], &[step]].concat(), list.cost + self.cost(step));
            (rank, Partial { steps, cost, undecided: self.undecided_after(step, cases) })
        };
        least(steps.into_iter().filter_map(rank).collect(), 4 * FINISHED)
            .into_iter()
            .map(extend)
            .collect()
    }

    fn undecided_after(&self, step: RuleParts, cases: &[u64]) -> Bits {
        match step.tests.map(|test| test.map(|test| self.tests.row(test))) {
            [Some(first), Some(second)] => without(cases, &both(first, second)),
            [Some(only), _] => without(cases, only),
            _ => Vec::new(),
        }
    }

    /// Candidate rules that pair a cheap test with the cheapest answer that is right on all the
    /// `cases` where the test holds.
    fn splits(&self, cases: &[u64], room: u32) -> Vec<RuleParts> {
        let mut novelty = Novelty::default();
        (0..self.tests.affordable(room))
            .map(|test| (test, both(self.tests.row(test), cases)))
            .filter(|(_, part)| count(part) > 0 && novelty.is_new(part))
            .take(SPLITS)
            .filter_map(|(test, part)| {
                let answer = self.mistakes.avoiding(&part, room - self.tests.cost(test)).next()?;
                Some(RuleParts { tests: [Some(test), None], answer })
            })
            .collect()
    }

    /// Rules `if a and b` that give `answer` where the `usual` answer is wrong.
    fn exceptions(&self, cases: &[u64], usual: usize, answer: usize, room: u32) -> Vec<RuleParts> {
        let forbidden = both(self.mistakes.row(answer), cases);
        let wanted = without(&both(self.mistakes.row(usual), cases), &forbidden);
        let (all_wanted, all_forbidden) = (count(&wanted), count(&forbidden));
        if all_wanted == 0 {
            return Vec::new();
        }
        // Ranks a first test by its cost less its information gain on the `wanted` cases, as in the
        // rule learner FOIL (Quinlan, 1990).
        let rank = |test: usize| {
            let hits = count_both(self.tests.row(test), &wanted);
            let misses = (hits > 0).then(|| count_both(self.tests.row(test), &forbidden))?;
            let purity = |hits: u32, misses: u32| self.log(hits) - self.log(hits + misses);
            let gain = hits as f32 * (purity(hits, misses) - purity(all_wanted, all_forbidden));
            (misses > 0).then(|| (2.0 * self.tests.cost(test) as f32 - gain, test))
        };
        let mut steps = Vec::new();
        let ranked = (0..self.tests.affordable(room)).filter_map(rank).collect();
        for (_, first) in least(ranked, CONTEXTS) {
            let context = self.tests.row(first);
            let (forbidden, wanted) = (both(context, &forbidden), both(context, &wanted));
            let room = room.saturating_sub(self.tests.cost(first) + AND_COST);
            let mut most = 0;
            for second in self.tests.avoiding(&forbidden, room) {
                // A dearer test is of use only if it covers more.
                let covered = count_both(self.tests.row(second), &wanted);
                if covered > most {
                    most = covered;
                    steps.push(RuleParts { tests: [Some(first), Some(second)], answer });
                }
            }
        }
        steps
    }
}
