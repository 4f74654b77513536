//! A formula that calls itself on a smaller case, such as `f(n // 2)` or Euclid's `f(b % a, a)`.
//!
//! The answer to the smaller case is known from search, so it can be one more input of an ordinary
//! fit.

use std::collections::BTreeMap;

use boyi_cases::Int;
use boyi_term::{Datum, Extent, Sort, Subroutine, Written};
use hashbrown::HashMap;

use super::{Example, STAGES, Stage, Task, direct, symmetry};
use crate::formula::{Formula, Rule, substituted, value};
use crate::inputs::FormulaInput;
use crate::vocabulary::{constant_cost, magnitude};

const MAX_DIVISOR: Int = 20;
/// The recursion may need base cases for values of its shrinking argument up to this.
const MAX_BASE: Int = 40;
/// How many forms of recursive call, such as `f(n // 2)`, get a formula fitted. Those whose smaller
/// case best predicts the answer are taken.
const TRIED: usize = 3;
const RECURSION_COST: u32 = 6;

/// One way to predict a case's answer. It takes `x % 12`, where `x` is the shrinking argument, then
/// the smaller case's answer and this case's. It returns a key to group cases by, and a value that
/// is constant within each group if the prediction works.
type Classify = fn(Int, Int, Int) -> ((Int, Int), Int);

/// The arguments of a recursive call, such as `n // 2` or `(b % a, a)`.
struct Descent {
    /// The index of the input that shrinks.
    place: usize,
    /// The value of each input in the smaller case.
    arguments: Vec<Written>,
    cost: u32,
}

/// The examples, with a table to look up the answer to a smaller case. If there is a `pair`, its
/// two numbers are sorted in each example.
struct Known<'a> {
    task: &'a Task<'a>,
    /// Two numbers whose order does not matter, and which are passed in ascending order.
    pair: Option<[usize; 2]>,
    examples: Vec<Example>,
    labels: HashMap<Vec<Datum>, Int>,
}

pub(crate) fn fit(task: &Task, stage: &Stage) -> Option<Formula> {
    let numbers = task.varying_numbers();
    let has_draws = !task.is_numeric && task.examples.iter().any(|example| example.label > 1);
    if !task.has_only_numbers() || numbers.len() > 2 || has_draws {
        return None;
    }
    let known = Known::new(task);
    let rank = |descent: Descent| Some((known.gain(&descent)?, descent));
    let mut ranked = Vec::from_iter(known.descents(&numbers).into_iter().filter_map(rank));
    ranked.sort_by_key(|(gain, descent)| (std::cmp::Reverse(*gain), descent.cost));
    ranked.iter().take(TRIED).find_map(|(_, descent)| known.fit(descent, stage))
}

impl<'a> Known<'a> {
    fn new(task: &'a Task<'a>) -> Self {
        let pair: Option<[usize; 2]> = symmetry::interchangeable(&task.sample()).try_into().ok();
        let (mut examples, mut labels) = (Vec::new(), HashMap::new());
        for &example in &task.examples {
            let mut data = example.data.clone();
            if let Some([a, b]) = pair.filter(|&[a, b]| data[a] > data[b]) {
                data.swap(a, b);
            }
            if labels.insert(data.clone(), example.label).is_none() {
                examples.push(Example { data, ..example.clone() });
            }
        }
        Self { task, pair, examples, labels }
    }

    fn descents(&self, numbers: &[usize]) -> Vec<Descent> {
        let inputs = Vec::from_iter(self.task.inputs.iter().map(|input| input.term));
        let changing = |place: usize, changes: &[(usize, Written)], cost: u32| {
            let mut arguments = inputs.clone();
            for &(changed, term) in changes {
                arguments[changed] = term;
            }
            Descent { place, arguments, cost }
        };
        let mut all = Vec::new();
        if let Some([a, b]) = self.pair {
            let (x, y) = (inputs[a], inputs[b]);
            all.push(changing(a, &[(a, y % x), (b, x)], 2));
            all.push(changing(b, &[(a, x / 2), (b, y / 2)], 2));
            return all;
        }
        for &place in numbers {
            let x = inputs[place];
            for divisor in 2..=MAX_DIVISOR {
                let cost = constant_cost(divisor);
                all.push(changing(place, &[(place, x / divisor)], cost));
                all.push(changing(place, &[(place, (x + (divisor - 1)) / divisor)], cost + 2));
            }
            for &other in
                numbers.iter().filter(|&&other| self.task.inputs[other].extent.values.lo > 1)
            {
                all.extend(
                    (other != place).then(|| changing(place, &[(place, x / inputs[other])], 2)),
                );
            }
        }
        all
    }

    /// The arguments of the recursive call from `data`; `None` if they are no smaller, or fall
    /// below the format's limits.
    fn smaller(&self, descent: &Descent, data: &[Datum]) -> Option<Vec<Datum>> {
        let legal = |(&argument, input): (&Written, &FormulaInput)| {
            value(argument, data).filter(|&x| x >= input.extent.values.lo).map(Datum::Int)
        };
        let smaller: Vec<Datum> =
            descent.arguments.iter().zip(self.task.inputs).map(legal).collect::<Option<_>>()?;
        (smaller[descent.place] < data[descent.place]).then_some(smaller)
    }

    /// Scores `descent`: how many more answers can be predicted from `x % 12` and the smaller
    /// case's answer than from `x % 12` alone, where `x` is the number that shrinks. `None` if the
    /// gain is small.
    fn gain(&self, descent: &Descent) -> Option<usize> {
        let probes = &self.examples[..self.examples.len().min(2_000)];
        self.task.effort.spend(20 * probes.len());
        let observed = probes.iter().filter_map(|example| {
            let before = *self.labels.get(&self.smaller(descent, &example.data)?)?;
            let x = example.data[descent.place].int().filter(|&x| x > 8)?;
            Some((x % 12, before, example.label))
        });
        let observed: Vec<(Int, Int, Int)> = observed.collect();
        // Counts the examples in classes of two or more whose members all have the same value.
        let predicted = |classify: Classify| {
            let mut classes: BTreeMap<(Int, Int), Vec<Int>> = BTreeMap::new();
            for &(residue, before, label) in &observed {
                let (class, prediction) = classify(residue, before, label);
                classes.entry(class).or_default().push(prediction);
            }
            let is_uniform =
                |members: &&Vec<Int>| members.len() > 1 && members.iter().all(|&x| x == members[0]);
            classes.values().filter(is_uniform).map(Vec::len).sum::<usize>()
        };
        let by_label = predicted(|residue, before, label| ((residue, before), label));
        let by_difference = predicted(|residue, before, label| ((residue, 0), label - before));
        let without = predicted(|residue, _, label| ((residue, 0), label));
        let gain = by_label.max(by_difference).saturating_sub(without);
        (gain * 16 > observed.len()).then_some(gain)
    }

    fn fit(&self, descent: &Descent, stage: &Stage) -> Option<Formula> {
        let (task, place) = (self.task, descent.place);
        let stuck = self.examples.iter().filter(|one| self.smaller(descent, &one.data).is_none());
        let last_base =
            stuck.map(|example| example.data[place].int()).max()?.filter(|&x| x <= MAX_BASE)?;
        let (bases, others): (Vec<&Example>, _) =
            self.examples.iter().partition(|example| example.data[place].int() <= Some(last_base));
        let base = direct(&task.on(bases), &STAGES[0], None)?;

        let with_smaller = |example: &&Example| {
            let before = *self.labels.get(&self.smaller(descent, &example.data)?)?;
            Some(Example {
                data: [&example.data[..], &[before.into()]].concat(),
                ..(*example).clone()
            })
        };
        let examples: Vec<Example> = others.iter().filter_map(with_smaller).collect();
        let mut inputs = task.inputs.to_vec();
        inputs[place] = inputs[place].starting_at(last_base + 1);
        let (sort, extent) = if task.is_numeric {
            (Sort::INTEGER, Extent::number(0, magnitude(inputs[place].extent)))
        } else {
            (Sort::TRUTH, Extent::TRUTH)
        };
        let before = FormulaInput::new(inputs.len(), "before", sort, extent);
        inputs.push(before.clone());
        let step = direct(&Task { inputs: &inputs, ..task.on(&examples) }, stage, None)?;
        let formula = self.joined(descent, last_base, &base, &step, before.term);
        (step.mentions(before.term) && task.mistakes(&formula).is_empty()).then_some(formula)
    }

    /// Builds the recursive function, and returns a formula that calls it. The function uses `base`
    /// while the shrinking number is at most `last_base`, and otherwise `step`, with the recursive
    /// call in place of `before`.
    fn joined(
        &self,
        descent: &Descent,
        last_base: Int,
        base: &Formula,
        step: &Formula,
        before: Written,
    ) -> Formula {
        let inputs = self.task.inputs;
        let shrinking = &inputs[descent.place];
        let is_base = match shrinking.extent.values.lo == last_base {
            true => shrinking.term.equals(last_base),
            false => shrinking.term.at_most(last_base),
        };
        let is_read = |&place: &usize| {
            let input = inputs[place].term;
            base.mentions(input)
                || step.mentions(input)
                || descent.arguments.iter().any(|x| *x != input && x.mentions(*input))
                || descent.arguments[place] != input
        };
        let read = Vec::from_iter((0..inputs.len()).filter(is_read));
        let parameters =
            Vec::from_iter(read.iter().map(|&i| Written::local(&inputs[i].name, Sort::INTEGER)));
        let renaming =
            Vec::from_iter(read.iter().map(|&i| inputs[i].term).zip(parameters.iter().copied()));
        let as_truth = !self.task.is_numeric;
        let name = if as_truth { "wins" } else { "value" };
        let function = Subroutine::new(name, &parameters, before.sort(), |body, this| {
            let call = this.call(&Vec::from_iter(read.iter().map(|&i| descent.arguments[i])));
            let mut rules = Vec::from_iter(
                base.rules.iter().map(|rule| Rule { within: Some(is_base), ..rule.clone() }),
            );
            let step = step.map(|term| substituted(term, &[(before, call)]));
            rules.extend(step.rules);
            Formula { rules }.map(|term| substituted(term, &renaming)).write(body, as_truth);
        });
        let function = match as_truth {
            true => function.bounded_by(|of| Extent::TRUTH.after(&[squared(of)])),
            false => function.bounded_by(squared),
        };
        let mut arguments = Vec::from_iter(inputs.iter().map(|input| input.term));
        if let Some([a, b]) = self.pair {
            (arguments[a], arguments[b]) =
                (arguments[a].least(arguments[b]), arguments[a].greatest(arguments[b]));
        }
        let call = function.call(&Vec::from_iter(read.iter().map(|&i| arguments[i])));
        Formula::of(call, RECURSION_COST + descent.cost + base.cost() + step.cost())
    }
}

/// The bound that is assumed for every number in the recursive function: 8 times the square of its
/// greatest argument, enough for the product of two arguments.
///
/// This is not proved, since interval arithmetic cannot follow a recursion. `doubt` also runs the
/// formula on large random cases, and rejects it if it overflows 128 bits there.
fn squared(arguments: &[Extent]) -> Extent {
    let most = arguments.iter().map(|&argument| magnitude(argument)).max().unwrap_or(0);
    let most = most.saturating_mul(most).saturating_mul(8);
    Extent::number(-most, most)
}
