//! Fits answers that are eventually periodic, for a game in which only one number varies.

use boyi_cases::Int;
use boyi_term::Written;

use super::Task;
use crate::formula::{Formula, Rule, is_among, table};
use crate::vocabulary::constant_cost;

const MAX_PERIOD: Int = 200;
/// If the answers are words, at most this many cases may break the period. A win or a loss is only
/// one bit, so with more exceptions a period could fit by chance.
const MAX_EXCEPTIONS: usize = 8;
/// If the answers are numbers, the period may start this late, and all earlier values are listed.
/// Numbers are far less likely than wins and losses to repeat by chance.
const MAX_PREPERIOD: Int = 200;
/// The period and the exceptions must lie within the first `1 / EARLY_PART` of the sequence.
const EARLY_PART: usize = 4;

/// The value at x is `cycle[x % period] + rise * (x / period)`, but for the exceptions.
struct Pattern {
    cycle: Vec<Int>,
    rise: Int,
    exceptions: Vec<(Int, Int)>,
}

/// The formula with the least period, if the examples differ in one number only.
pub(crate) fn fit(task: &Task) -> Option<Formula> {
    let [place] = task.varying_numbers()[..] else { return None };
    if !task.has_only_numbers() {
        return None;
    }
    let counted = task.examples.iter().filter(|example| example.rank.is_some());
    let pairs = counted.map(|example| Some((example.data[place].int()?, example.label)));
    let mut sequence: Vec<(Int, Int)> = pairs.collect::<Option<_>>()?;
    sequence.sort_unstable();
    let x = &task.inputs[place];
    // The preperiod can be listed as a table indexed by `x` only if `x` is never negative.
    let may_list = task.is_numeric && x.extent.values.lo >= 0;
    let formula = of_sequence(x.term, &sequence, task.is_numeric, may_list)?;
    task.mistakes(&formula).is_empty().then_some(formula)
}

/// `sequence` pairs values of `x` with their answers, in ascending order.
fn of_sequence(
    x: Written,
    sequence: &[(Int, Int)],
    is_numeric: bool,
    may_list: bool,
) -> Option<Formula> {
    let early = &sequence[..sequence.len() / EARLY_PART];
    let (first, last_early) = (early.first()?.0, early.last()?.0);
    let pattern = (1..=MAX_PERIOD.min(last_early - first)).find_map(|period| {
        let pattern = Pattern::of(sequence, period, last_early, is_numeric)?;
        let is_short = if is_numeric {
            pattern.exceptions.iter().all(|&(x, _)| (0..MAX_PREPERIOD).contains(&x))
        } else {
            pattern.exceptions.len() <= MAX_EXCEPTIONS
        };
        is_short.then_some(pattern)
    })?;
    let mut rules = if may_list && pattern.exceptions.len() > 2 {
        vec![pattern.preperiod(x, sequence)?]
    } else {
        by_label(x, &pattern.exceptions)
    };
    rules.extend(if is_numeric { vec![pattern.lookup(x)] } else { pattern.residues(x) });
    Some(Formula { rules })
}

/// A rule such as `if x in (1, 4): return 0` for each answer in `pairs`, which holds `(x, answer)`.
/// The commonest answer comes last.
pub(super) fn by_label(x: Written, pairs: &[(Int, Int)]) -> Vec<Rule> {
    let mut pairs = pairs.to_vec();
    pairs.sort_by_key(|&(value, label)| (label, value));
    let mut groups: Vec<_> = pairs.chunk_by(|a, b| a.1 == b.1).collect();
    groups.sort_by_key(|group| group.len());
    let rule = |group: &[(Int, Int)]| {
        let values: Vec<Int> = group.iter().map(|pair| pair.0).collect();
        let cost = values.iter().map(|&value| 1 + constant_cost(value)).sum();
        Rule::new([is_among(x, &values)], Written::int(group[0].1), cost)
    };
    groups.into_iter().map(rule).collect()
}

impl Pattern {
    /// Reads a pattern with this `period` off the end of `sequence`. `None` if it has an exception
    /// after `last_early`.
    fn of(sequence: &[(Int, Int)], period: Int, last_early: Int, may_rise: bool) -> Option<Self> {
        let &(end, last) = sequence.last()?;
        let before = sequence.iter().rfind(|pair| pair.0 == end - period)?.1;
        let rise = if may_rise { last.checked_sub(before)? } else { 0 };
        let mut cycle = vec![None; period as usize];
        let mut exceptions = Vec::new();
        for &(x, label) in sequence.iter().rev() {
            let level = label.checked_sub(rise.checked_mul(x.div_euclid(period))?)?;
            if *cycle[x.rem_euclid(period) as usize].get_or_insert(level) != level {
                exceptions.push((x <= last_early).then_some((x, label))?);
            }
        }
        // A residue that no legal case has may take any value.
        let filler = if may_rise { 0 } else { last };
        let cycle = cycle.into_iter().map(|level| level.unwrap_or(filler)).collect();
        Some(Self { cycle, rise, exceptions })
    }

    fn period(&self) -> Int {
        self.cycle.len() as Int
    }

    fn residues(&self, x: Written) -> Vec<Rule> {
        let pairs: Vec<(Int, Int)> = (0..).zip(self.cycle.iter().copied()).collect();
        let mut rules = by_label(x % self.period(), &pairs);
        for rule in &mut rules {
            rule.cost = constant_cost(self.period()) + rule.cost.min(self.cycle.len() as u32);
        }
        if let Some(last) = rules.last_mut() {
            (last.condition, last.cost) = (None, 0);
        }
        rules
    }

    fn lookup(&self, x: Written) -> Rule {
        let period = self.period();
        let entry = |entries: &[Int]| match entries {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => Written::int(*first),
            _ => table(entries).at(x % period),
        };
        let answer = if self.rise == 0 {
            entry(&self.cycle)
        } else if self.rise == period {
            let offsets = self.cycle.iter().zip(0..).map(|(level, residue)| level - residue);
            x + entry(&Vec::from_iter(offsets))
        } else {
            x / period * self.rise + entry(&self.cycle)
        };
        Rule::new([], answer, 4 + 2 * period as u32)
    }

    fn preperiod(&self, x: Written, sequence: &[(Int, Int)]) -> Option<Rule> {
        let last = self.exceptions.iter().map(|pair| pair.0).max()?;
        let label = |x| sequence.iter().find(|pair| pair.0 == x).map_or(0, |pair| pair.1);
        let answer = table(&Vec::from_iter((0..=last).map(label))).at(x);
        let cost = self.exceptions.iter().map(|pair| 2 + constant_cost(pair.0)).sum();
        Some(Rule::new([x.at_most(last)], answer, cost))
    }
}
