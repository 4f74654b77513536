//! An answer that is the greatest k for which some test holds, such as "k items are at least k".
//!
//! The test holds for each k up to the answer and fails beyond it, so one solved case gives several
//! examples of the test.

use boyi_cases::Int;
use boyi_term::{Extent, Sort, Subroutine, Written};

use super::{Example, STAGES, Stage, Task, direct};
use crate::formula::{Formula, substituted, value};
use crate::inputs::{FormulaInput, extents};
use crate::vocabulary::magnitude;

const SEARCH_COST: u32 = 8;

/// The test is a short formula, but it may need costly terms, such as folds that compare each item
/// with its index.
const STAGE: Stage =
    Stage { focusings: 0, atoms: 20_000, atom_cost: 11, item_terms: 10, ..STAGES[0] };

pub(crate) fn fit(task: &Task) -> Option<Formula> {
    if !task.is_numeric || task.examples.iter().any(|example| example.label < 0) {
        return None;
    }
    let limit = limit(task)?;
    let most = limit.extent(&extents(task.inputs)).values.hi;
    let k = FormulaInput {
        cost: 1,
        ..FormulaInput::new(task.inputs.len(), "k", Sort::INTEGER, Extent::number(1, most))
    };
    let mut examples = Vec::new();
    for &example in &task.examples {
        let (answer, limit) = (example.label, value(limit, &example.data)?);
        let mut tried = vec![answer / 2, answer, answer + 1, (answer + limit + 2) / 2];
        tried.dedup();
        for k in tried.into_iter().filter(|k| (1..=limit).contains(k)) {
            let data = [&example.data[..], &[k.into()]].concat();
            examples.push(Example { data, label: (k <= answer).into(), ..example.clone() });
        }
    }
    let inputs = [task.inputs, std::slice::from_ref(&k)].concat();
    let test =
        direct(&Task { inputs: &inputs, is_numeric: false, ..task.on(&examples) }, &STAGE, None)?;
    let formula = Formula::of(bisection(task, &test, k.term, limit), SEARCH_COST + test.cost());
    task.mistakes(&formula).is_empty().then_some(formula)
}

/// The first number of the input, or length of a sequence, that no answer exceeds.
fn limit(task: &Task) -> Option<Written> {
    let numbers = task.inputs.iter().filter(|input| input.is_number()).map(|input| input.term);
    let lengths =
        task.inputs.iter().filter(|input| input.is_sequence()).map(|input| input.term.length());
    let is_limit =
        |&term: &Written| task.examples.iter().all(|one| value(term, &one.data) >= Some(one.label));
    numbers.chain(lengths).find(is_limit)
}

/// `wish`, with underscores added until no input has that name.
fn unused_name(wish: &str, inputs: &[&FormulaInput]) -> String {
    let is_taken = inputs.iter().any(|input| input.name == wish);
    if is_taken { unused_name(&format!("{wish}_"), inputs) } else { wish.to_owned() }
}

/// The greatest `k` from 1 to `limit` that passes `test`, or 0.
fn bisection(task: &Task, test: &Formula, k: Written, limit: Written) -> Written {
    let read = Vec::from_iter(task.inputs.iter().filter(|input| test.mentions(input.term)));
    let local = |input: &&FormulaInput| Written::local(&input.name, input.term.sort());
    let mut parameters: Vec<Written> = read.iter().map(local).collect();
    let mut renaming = Vec::from_iter(read.iter().map(|input| input.term).zip(parameters.clone()));
    let [low, high, tried] = ["low", "high", "tried"].map(|name| unused_name(name, &read));
    let [high, middle] = [&high, &tried].map(|name| Written::local(name, Sort::INTEGER));
    renaming.push((k, middle));
    let passes = Subroutine::new(
        "passes",
        &[&parameters[..], &[middle]].concat(),
        Sort::TRUTH,
        |body, _| {
            test.map(|term| substituted(term, &renaming)).write(body, true);
        },
    );
    let is_passed = passes.call(&[&parameters[..], &[middle]].concat());
    parameters.push(high);
    let greatest = Subroutine::new("greatest_passing", &parameters, Sort::INTEGER, |body, _| {
        let low = body.local(&low, 0);
        body.repeat_while(low.below(high), |body| {
            body.local(&tried, (low + high + 1) / 2);
            body.either(
                is_passed,
                |body| body.assign(low, middle),
                |body| body.assign(high, middle - 1),
            );
        });
        body.give(low);
    })
    .bounded_by(|of| {
        // The test may multiply and sum its inputs. Claim intermediate values up to 10^36, so that
        // the C++ uses 128-bit integers.
        let limit = of.last().map_or(0, |&limit| magnitude(limit));
        Extent { peak: Int::pow(10, 36), ..Extent::number(0, limit) }
    });
    greatest.call(&Vec::from_iter(read.iter().map(|input| input.term).chain([limit])))
}
