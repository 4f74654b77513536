//! Learns a claim from solved positions, where the guess says too little about them.
//!
//! A guess gives the value of start positions only. Later in play it may be the other player's
//! turn, a pile may be empty, or a flag may be set. The value there is most often made of the
//! subterms of the guess, so the claim is sought as a few cases, `x if test else y`, built from
//! those subterms.

use boyi_cases::Dice;
use boyi_term::synthesis::{Binary, Candidate, Grammar, Unary};
use boyi_term::{Extent, FoldOp, Model, Node, Operator, Sort, Term, Written, subterms};
use hashbrown::HashSet;

use super::solved::small_positions;

use crate::game::View;
use crate::obligations::Claim;
use crate::setting::Setting;
use crate::solver::Decider;
use crate::stop::Stepped;
use crate::task::Play;

/// The most solved positions of one kind that the claim is fitted to. They are called *examples*.
const MAX_EXAMPLES: usize = 512;
/// The most *atoms*: integer terms, such as `n` or `max(a)`, from which formulas are built.
const MAX_ATOMS: usize = 24;
/// The greatest cost of a formula. An atom, such as `a`, costs 2 or 3, and an operator 1 or 2. So
/// this allows for `(a + b) % 2` or `min(a, b - c)`.
const MAX_COST: u32 = 10;
const MAX_FORMULAS: usize = 3_000;
/// Values are clamped to this size, because the maximum of an empty list is represented as -2^122,
/// which `boyi_term::synthesis` cannot hold.
const HUGE: i128 = 1 << 40;
/// A formula whose value is always below this, such as `n % 4`, gives a test for each of its
/// values: `n % 4 == 0`, `n % 4 == 1` and so on.
const MAX_MODULUS: i128 = 8;
/// How many conditions, cheapest first, are tried as the `test` in `x if test else y`.
const MAX_TESTS: usize = 600;
const MAX_CASES: usize = 5;
/// Added to the cost of each `x if test` in a claim, so that a cheap one which covers few examples
/// is not preferred.
const CASE_COST: u32 = 6;

/// A set of solved positions, with one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Examples([u64; MAX_EXAMPLES / 64]);

impl Examples {
    fn passing(verdicts: impl Iterator<Item = bool>) -> Self {
        let mut set = Self::default();
        for (nth, passes) in verdicts.enumerate() {
            set.0[nth / 64] |= u64::from(passes) << (nth % 64);
        }
        set
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// A term and the solved positions that it fits: those at which a test is true, or at which a
/// formula gives the right value.
#[derive(Clone, Copy)]
struct Fit {
    term: Term,
    cost: u32,
    examples: Examples,
}

/// A claim that is right at many small positions, if a short one is found. `readings` are the
/// claims that the guess suggests. Play must be known to end.
pub(crate) fn learn(
    setting: &Setting,
    decider: &Decider,
    readings: &[Claim],
) -> Stepped<Option<Claim>> {
    let mut values = Vec::new();
    for (kind, mut solved) in small_positions(setting).into_iter().enumerate() {
        decider.check_time()?;
        // The smallest positions are few, and are where the exceptions lie, so all of them are
        // kept.
        let own = &setting.game.kinds[kind].variables;
        let sizes = own.numbers.iter().chain(own.lists.iter().map(|list| &list.1));
        let size = Term::sum(sizes.map(|x| x.abs()));
        solved.sort_by_cached_key(|example| example.0.value(size));
        let smallest = solved.len().min(MAX_EXAMPLES / 4);
        Dice::seeded(6, 0).shuffle(&mut solved[smallest..]);
        solved.truncate(MAX_EXAMPLES);
        let readings = Vec::from_iter(readings.iter().map(|claim| claim.0[kind]));
        let Some(value) = learn_kind(setting, kind, &readings, &solved) else { return Ok(None) };
        values.push(value);
    }
    Ok(Some(Claim(values)).filter(|claim| claim.is_a_function_of_the_position(setting)))
}

/// The numbers and the conditions that a claim may be made of, the plainest first.
fn ingredients(setting: &Setting, kind: usize, readings: &[Term]) -> (Vec<Term>, Vec<Term>) {
    let (game, own) = (&setting.game, &setting.game.kinds[kind]);
    let mut terms = own.variables.numbers.clone();
    terms.extend(own.variables.lists.iter().map(|list| list.1.greatest(0)));
    let guards = own.moves.iter().filter(|step| step.binders.is_empty()).map(|step| step.guard);
    let roots = Vec::from_iter(readings.iter().copied().chain(guards));
    let mut parts = subterms(&roots, |term| !term.is_unknown());
    parts.sort_by_key(|part| !part.is_unknown());
    terms.extend(parts);
    if !own.shape.is_of_letters() {
        let totals = [(FoldOp::Max, -1), (FoldOp::Max, 1), (FoldOp::Sum, 1)];
        let totals =
            totals.into_iter().flat_map(|(op, sign)| own.list_folds(op, move |x| x * sign));
        terms.splice(own.variables.numbers.len()..own.variables.numbers.len(), totals);
    }

    // If the rules sort or filter a list, its order after a move is unknown. So keep only the terms
    // that can be evaluated after every move.
    let moves = game.arrivals().filter(|&(source, _, part)| source.is_some() && part.kind == kind);
    let parts = Vec::from_iter(moves.map(|(_, _, part)| part));
    let mut seen = HashSet::new();
    terms.retain(|&term| {
        // A constant, or a mere multiple or shift of another term, adds nothing.
        !matches!(term.node(), Node::Linear(_, parts) if parts.len() < 2)
            && seen.insert(term)
            && parts.iter().all(|part| game.at(part, term).is_ok())
    });
    terms.into_iter().partition(|term| !term.is_condition())
}

fn learn_kind(
    setting: &Setting,
    kind: usize,
    readings: &[Term],
    solved: &[(Model, i128)],
) -> Option<Term> {
    let is_outcome = setting.game.view == View::Whole && setting.game.play != Play::Score;
    let values = |term: Term| solved.iter().map(move |example| example.0.value(term));
    let is_right = |values: &mut dyn Iterator<Item = Option<i128>>| {
        Examples::passing(values.zip(solved).map(|(value, example)| value == Some(example.1)))
    };
    let all = Examples::passing(solved.iter().map(|_| true));
    let plain = readings.iter().copied().chain([0, 1, -1].map(Term::int));
    // The shortest of the claims that the guess suggests costs 1. One that has special cases added
    // for some positions is longer, and costs more.
    let shortest = readings.iter().map(|term| term.parts().len()).min().unwrap_or(0);
    let cost = |term: Term| 1 + term.parts().len().saturating_sub(shortest) as u32;
    let answer = |term| Fit { term, cost: cost(term), examples: is_right(&mut values(term)) };
    let mut answers = Vec::from_iter(plain.map(answer));
    if let Some(known) = answers.iter().find(|answer| answer.examples == all && answer.cost == 1) {
        return Some(known.term);
    }

    let (numbers, conditions) = ingredients(setting, kind, readings);
    let passing = |test| Examples::passing(values(test).map(|value| value == Some(1)));
    let test = |term| Fit { term, cost: 3, examples: passing(term) };
    let mut tests = Vec::from_iter(conditions.into_iter().map(test));
    let atom = |(place, &number): (usize, &Term)| {
        let (term, cost) =
            (Written::input(place, "atom", Sort::INTEGER), 3 - u32::from(number.is_unknown()));
        let values = values(number).map(|x| Some(x?.clamp(-HUGE, HUGE)));
        Candidate::new(term, cost, Extent::number(-2, 2), values)
    };
    let atoms = numbers.iter().enumerate().take(MAX_ATOMS).filter_map(atom).collect();
    for formula in grammar(is_outcome).enumerate(atoms, MAX_COST, MAX_FORMULAS, |_| true) {
        let Some(term) = formula.term.simplified(&numbers) else { continue };
        let (cost, values) = (formula.cost, formula.values.iter());
        // A formula with few values, such as `n % 4`, is compared with each of them, and any other
        // with 0.
        let greatest = Some(term.bounds().hi).filter(|&hi| hi < MAX_MODULUS).unwrap_or(0);
        for k in 0..=greatest.max(0) {
            let passing = |test: &dyn Fn(i128) -> bool| {
                Examples::passing(values.clone().map(|&x| test(x.into())))
            };
            tests.push(Fit { term: term.above(k), cost, examples: passing(&|x| x > k) });
            tests.push(Fit { term: term.equals(k), cost, examples: passing(&|x| x == k) });
        }
        if !is_outcome {
            let examples = is_right(&mut values.map(|&x| Some(x.into())));
            answers.push(Fit { term, cost, examples });
        }
    }
    let opposite =
        |test: Fit| Fit { term: !test.term, examples: all.without(test.examples), ..test };
    let mut tests =
        cheapest_of_each(tests.into_iter().flat_map(|test| [test, opposite(test)]).collect());
    if is_outcome {
        let [won, lost] = [1, -1].map(|value| is_right(&mut values(Term::int(value))));
        answers.extend(tests.iter().map(|test| {
            let wrong = [test.examples.without(won), opposite(*test).examples.without(lost)];
            let examples = all.without(wrong[0]).without(wrong[1]);
            Fit { term: test.term.if_else(1, -1), cost: test.cost, examples }
        }));
    }
    tests.truncate(MAX_TESTS);
    let answers = cheapest_of_each(answers);
    let within = |examples| by_cases(examples, &tests, &answers, MAX_CASES);
    // If no one chain of `x if test else y` fits, split on a 0/1 number of the position, and find a
    // chain for each of its two values.
    let by_flag = |&flag: &Term| {
        let (test, is_set) = (flag.above(0), passing(flag.above(0)));
        let is_flag = values(flag).all(|value| matches!(value, Some(0 | 1)));
        Some(test.if_else(is_flag.then(|| within(is_set))??, within(all.without(is_set))?))
    };
    within(all).or_else(|| setting.game.kinds[kind].variables.numbers.iter().find_map(by_flag))
}

fn grammar(is_outcome: bool) -> Grammar {
    let unary = vec![Unary::new(1, |x| x % 2), Unary::new(1, |x| -x), Unary::new(2, |x| x - 1)];
    let mut binary = vec![Binary(Operator::Subtract, 1), Binary(Operator::Add, 1)];
    if !is_outcome {
        binary.extend([Binary(Operator::Min, 2), Binary(Operator::Max, 2)]);
    }
    Grammar { unary, binary, ..Grammar::default() }
}

/// `fits` in order of cost, without those that have the same examples as a cheaper one.
fn cheapest_of_each(mut fits: Vec<Fit>) -> Vec<Fit> {
    let mut seen = HashSet::new();
    fits.sort_by_key(|fit| fit.cost);
    fits.retain(|fit| seen.insert(fit.examples));
    fits
}

/// A chain `x if test else y if ...` with at most `cases` branches, which gives the right value at
/// each solved position in `open`.
fn by_cases(open: Examples, tests: &[Fit], answers: &[Fit], cases: usize) -> Option<Term> {
    let answer_for =
        |examples: Examples| answers.iter().find(|one| examples.is_within(&one.examples));
    if let Some(answer) = answer_for(open) {
        return Some(answer.term);
    }
    let rule = |test: &Fit| {
        let rest = open.without(test.examples);
        let covered = open.without(rest);
        let answer = answer_for(covered).filter(|_| covered.count() > 0)?;
        let cost = test.cost + answer.cost + CASE_COST;
        // Prefer a case after which a single answer fits all remaining examples. Otherwise prefer
        // the case that covers the most examples for its cost.
        let merit = match answer_for(rest) {
            Some(last) => u32::MAX - cost - last.cost,
            None => covered.count() * 100 / cost,
        };
        Some((merit, test.term, answer.term, rest))
    };
    let rules = tests.iter().filter(|_| cases > 1).filter_map(rule);
    let (_, test, answer, rest) = rules.rev().max_by_key(|rule| rule.0)?;
    Some(test.if_else(answer, by_cases(rest, tests, answers, cases - 1)?))
}
