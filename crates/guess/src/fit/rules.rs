//! A beam search for the cheapest list of rules that is right on the whole sample.
//!
//! A rule is added only if it is right on every case that it decides. A list is ranked by its cost
//! and by the bits it would still take to describe the undecided cases.

use boyi_cases::Int;

use super::bits::{Bits, Table, bits_where, both, count, count_both, everything, without};
use super::conditions::Condition;
use super::terms::{Novelty, Term};
use super::{Fit, Sample};
use crate::expr::Expr;
use crate::formula::{Formula, Rule};
use crate::vocabulary::{Sort, constant_cost};
use crate::work::Work;

const RULE_COST: u32 = 3;
const AND_COST: u32 = 1;
const MAX_RULES: usize = 7;
const BEAM_WIDTH: usize = 6;
/// How many lists of each length are tried with a last rule.
const FINISHED: usize = 60;
/// How many tests are tried with every answer, and how many answers with every test.
const SPLITS: usize = 160;
const NEAREST_ANSWERS: usize = 3;
/// How many tests are tried as the first of two.
const CONTEXTS: usize = 4;
const PARTIAL: usize = 10;
const CONSTANTS: usize = 5;
/// A bit of formula weighs as much as this many bits of data, since cases come in like groups.
const COST_WEIGHT: f32 = 4.0;

#[derive(Clone, Copy)]
struct Step {
    tests: [Option<usize>; 2],
    answer: usize,
}

#[derive(Clone)]
struct List {
    steps: Vec<Step>,
    cost: u32,
    undecided: Bits,
}

struct Search {
    /// Where each test holds, and where each answer is wrong.
    tests: Table,
    mistakes: Table,
    test_exprs: Vec<Expr>,
    answer_exprs: Vec<Expr>,
    constants: Vec<usize>,
    /// The most that a formula may cost. It falls as formulas are found.
    max_cost: u32,
}

pub(super) fn search(
    sample: &Sample,
    terms: &[Term],
    conditions: &[Condition],
    max_cost: u32,
    work: &mut Work,
) -> Fit {
    let mut search = Search::new(sample, terms, conditions, max_cost);
    work.spend(60 * conditions.len());
    let mut fit = Fit::default();
    let mut lists =
        vec![List { steps: vec![], cost: 0, undecided: everything(sample.cases.len()) }];
    for length in 0..=MAX_RULES {
        for list in &lists {
            fit.formula = search.finish(list, work).or(fit.formula);
        }
        if length == 1 {
            fit.partial =
                lists.iter().take(PARTIAL).map(|list| search.rule(list.steps[0])).collect();
        }
        let mut longer: Vec<(f32, List)> = Vec::new();
        for list in lists.iter().filter(|list| search.room(list) > 0).take(BEAM_WIDTH) {
            if length < MAX_RULES && !work.is_over() {
                longer.extend(search.extensions(list, work));
            }
        }
        longer.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut novelty = Novelty::default();
        let distinct = longer.into_iter().map(|x| x.1).filter(|x| novelty.is_new(&x.undecided));
        lists = distinct.take(FINISHED).collect();
    }
    fit
}

/// The commonest labels.
fn common_labels(labels: &[Int]) -> Vec<Int> {
    let mut sorted = labels.to_vec();
    sorted.sort_unstable();
    let mut groups: Vec<&[Int]> = sorted.chunk_by(Int::eq).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.iter().take(CONSTANTS).map(|group| group[0]).collect()
}

/// The bits that it takes to say which `chosen` of `all` cases are meant.
fn bits_to_choose(chosen: u32, all: u32) -> f32 {
    let part = |size: u32| size as f32 * (all.max(1) as f32 / size.max(1) as f32).log2();
    if 2 * chosen > all { 2.0 * chosen as f32 } else { part(chosen) + part(all - chosen) }
}

fn least<T>(mut scored: Vec<(f32, T)>, count: usize) -> Vec<(f32, T)> {
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.truncate(count);
    scored
}

impl Search {
    fn new(sample: &Sample, terms: &[Term], conditions: &[Condition], max_cost: u32) -> Self {
        let (labels, cases) = (&sample.labels, sample.labels.len());
        let all = everything(cases);
        let wrong_if = |answer: Int| bits_where(labels, |&label| label != answer);
        let (wrong_if_true, wrong_if_false) = (wrong_if(1), wrong_if(0));
        let mut answers: Vec<(u32, Expr, Bits)> = Vec::new();
        for label in common_labels(labels) {
            let cost = if sample.is_numeric { constant_cost(label) } else { 0 };
            answers.push((cost, Expr::Number(label), wrong_if(label)));
        }
        let (mut tests, mut test_exprs) = (Table::new(cases), Vec::new());
        for Condition { expr, cost, holds } in conditions {
            for (expr, holds) in [(expr.clone(), holds), (expr.negated(), &without(&all, holds))] {
                if !sample.is_numeric {
                    let wrong =
                        |i: usize| holds[i] & wrong_if_true[i] | !holds[i] & wrong_if_false[i];
                    answers.push((*cost, expr.clone(), (0..all.len()).map(wrong).collect()));
                }
                tests.push(*cost, holds);
                test_exprs.push(expr);
            }
        }
        let places: Vec<usize> = (0..cases).collect();
        for term in terms.iter().filter(|term| sample.is_numeric && term.sort == Sort::Number) {
            let wrong = bits_where(&places, |&case| Int::from(term.values[case]) != labels[case]);
            answers.push((term.cost, term.expr.clone(), wrong));
        }
        answers.sort_by_key(|answer| answer.0);
        let mut mistakes = Table::new(cases);
        answers.iter().for_each(|(cost, _, wrong)| mistakes.push(*cost, wrong));
        let answer_exprs: Vec<Expr> = answers.into_iter().map(|answer| answer.1).collect();
        let is_constant = |&answer: &usize| matches!(answer_exprs[answer], Expr::Number(_));
        let constants = (0..answer_exprs.len()).filter(is_constant).collect();
        Self { tests, mistakes, test_exprs, answer_exprs, constants, max_cost }
    }

    fn cost(&self, step: Step) -> u32 {
        let tests = step.tests.iter().zip([RULE_COST, AND_COST]);
        let tests = tests.filter_map(|(&test, own)| Some(own + self.tests.cost(test?)));
        tests.sum::<u32>() + self.mistakes.cost(step.answer)
    }

    fn rule(&self, step: Step) -> Rule {
        let conditions = step.tests.iter().flatten().map(|&test| self.test_exprs[test].clone());
        Rule::new(conditions, self.answer_exprs[step.answer].clone(), self.cost(step))
    }

    /// What the tests and answer of one more rule may cost.
    fn room(&self, list: &List) -> u32 {
        self.max_cost.saturating_sub(list.cost + RULE_COST)
    }

    /// `list` and a last rule, if that makes a formula cheaper than any before.
    fn finish(&mut self, list: &List, work: &mut Work) -> Option<Formula> {
        let room = self.max_cost.checked_sub(list.cost)?;
        work.spend(self.mistakes.affordable(room) / 8);
        let answer = self.mistakes.avoiding(&list.undecided, room).next()?;
        let steps = list.steps.iter().copied().chain([Step { tests: [None; 2], answer }]);
        let formula = Formula { rules: steps.map(|step| self.rule(step)).collect() };
        self.max_cost = formula.cost().saturating_sub(1);
        Some(formula)
    }

    /// The bits it takes to describe `cases` as `answer` with its mistakes listed.
    fn description(&self, answer: usize, cases: &[u64], size: u32) -> f32 {
        let wrong = count_both(self.mistakes.row(answer), cases);
        COST_WEIGHT * self.mistakes.cost(answer) as f32 + bits_to_choose(wrong, size)
    }

    /// The best ways to add a rule to `list`, each with its rank.
    fn extensions(&self, list: &List, work: &mut Work) -> Vec<(f32, List)> {
        let (cases, room, size) = (&list.undecided, self.room(list), count(&list.undecided));
        let answers = 0..self.mistakes.affordable(room);
        work.spend(answers.len() * (4 * cases.len() + SPLITS / 8));
        let described = answers.map(|answer| (self.description(answer, cases, size), answer));
        let nearest = least(described.collect(), NEAREST_ANSWERS);
        let mut anchors: Vec<usize> = nearest.into_iter().map(|(_, answer)| answer).collect();
        anchors.extend(self.constants.iter().filter(|c| !anchors.contains(c)).collect::<Vec<_>>());

        let mut steps = self.splits(cases, room);
        for &answer in &anchors {
            let wrong = both(self.mistakes.row(answer), cases);
            let tests =
                self.tests.avoiding(&wrong, room.saturating_sub(self.mistakes.cost(answer)));
            steps.extend(tests.map(|test| Step { tests: [Some(test), None], answer }));
        }
        for &answer in &self.constants {
            steps.extend(self.exceptions(cases, anchors[0], answer, room));
        }
        work.spend(steps.len() * cases.len() * anchors.len() / 4);

        let rank = |step: Step| {
            let undecided = self.undecided_after(step, cases);
            let left = count(&undecided);
            let rest = anchors.iter().map(|&answer| self.description(answer, &undecided, left));
            let cost = COST_WEIGHT * (list.cost + self.cost(step)) as f32;
            (0 < left && left < size).then(|| (cost + rest.fold(f32::MAX, f32::min), step))
        };
        let extend = |(rank, step)| {
            let (steps, cost) = ([&list.steps[..], &[step]].concat(), list.cost + self.cost(step));
            (rank, List { steps, cost, undecided: self.undecided_after(step, cases) })
        };
        least(steps.into_iter().filter_map(rank).collect(), 4 * FINISHED)
            .into_iter()
            .map(extend)
            .collect()
    }

    fn undecided_after(&self, step: Step, cases: &[u64]) -> Bits {
        match step.tests.map(|test| test.map(|test| self.tests.row(test))) {
            [Some(first), Some(second)] => without(cases, &both(first, second)),
            [Some(only), _] => without(cases, only),
            _ => Vec::new(),
        }
    }

    /// Case splits: a cheap test, and whatever answer is right where it holds.
    fn splits(&self, cases: &[u64], room: u32) -> Vec<Step> {
        let mut novelty = Novelty::default();
        (0..self.tests.affordable(room))
            .map(|test| (test, both(self.tests.row(test), cases)))
            .filter(|(_, part)| count(part) > 0 && novelty.is_new(part))
            .take(SPLITS)
            .filter_map(|(test, part)| {
                let answer = self.mistakes.avoiding(&part, room - self.tests.cost(test)).next()?;
                Some(Step { tests: [Some(test), None], answer })
            })
            .collect()
    }

    /// Rules of two tests that give `answer` where the `usual` answer is wrong.
    fn exceptions(&self, cases: &[u64], usual: usize, answer: usize, room: u32) -> Vec<Step> {
        let forbidden = both(self.mistakes.row(answer), cases);
        let wanted = without(&both(self.mistakes.row(usual), cases), &forbidden);
        let (all_wanted, all_forbidden) = (count(&wanted) as f32, count(&forbidden) as f32);
        if all_wanted == 0.0 {
            return Vec::new();
        }
        // The information that a test gives about the wanted cases, as in FOIL (Quinlan, 1990).
        let rank = |test: usize| {
            let hits = count_both(self.tests.row(test), &wanted) as f32;
            let misses = (hits > 0.0).then(|| count_both(self.tests.row(test), &forbidden))? as f32;
            let lift = hits / (hits + misses) * (all_wanted + all_forbidden) / all_wanted;
            (misses > 0.0).then(|| (2.0 * self.tests.cost(test) as f32 - hits * lift.log2(), test))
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
                    steps.push(Step { tests: [Some(first), Some(second)], answer });
                }
            }
        }
        steps
    }
}
