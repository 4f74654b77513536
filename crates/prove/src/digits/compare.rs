//! Compares the guess with the automaton that gives the true answers: on all inputs if the guess
//! can be compiled to an automaton too, and otherwise by running it on samples.

use boyi_automata::{Compiler, Error, Steps, satisfy};
use boyi_cases::{Case, Dice};
use boyi_syntax::tree::Unsupported;
use boyi_term::{FoldOp, Model, Node, Ranges, Term, subterms};

use super::rules::OUTCOMES;
use super::solution::Solution;
use super::starts::{PartRows, StartValues};
use crate::checks::Subject;
use crate::proof::{Reason, Refutation};
use crate::stop::{Stepped, Stop};
use crate::task::{Python, Task};

/// The budget, in steps of `boyi_automata`, for compiling the guess to automata and comparing it.
const GUESS_STEPS: u64 = 1_500_000_000;
/// How many samples the guess is run on: inputs, or rows of a list if the start is a sum over rows.
/// Each outcome or Grundy value gets an equal share.
const DRAWS: usize = 1_500;
/// The longest list that is built around a row on which the guess may be wrong.
const MAX_LENGTH: i128 = 1_000;

/// Compares the guess with `answers` on every legal input. Returns an input, or one row of its
/// lists, at which the guess may be wrong, or `None` if it is always right.
pub(super) fn exactly(
    task: &Task,
    subject: &Subject,
    answers: &StartValues,
    compiler: &mut Compiler,
) -> Stepped<Option<Model>> {
    let steps = compiler.steps;
    // For each output of the automaton, the condition under which the guess disagrees with it.
    let forbidden: Box<dyn Fn(u64) -> Term> = match &answers.rows {
        None => Box::new(|output| {
            let value = OUTCOMES.iter().find(|pair| pair.0 == output);
            value.map_or(Term::truth(true), |pair| subject.is_wrong_if(task, pair.1.into()))
        }),
        Some(rows) => {
            let grundy = guessed_grundy_value(task, subject, rows, steps)?;
            Box::new(move |output| grundy.differs(i128::from(output.trailing_zeros())))
        }
    };
    steps.within(GUESS_STEPS, || {
        for (output, class) in &answers.classes {
            let wrong = compiler.set(forbidden(*output))?;
            // Automata read only natural numbers, and only the variables that `answers.legal` reads
            // are known not to be negative. So refuse a guess that reads any other variable.
            if !wrong.tracks().iter().all(|track| answers.legal.tracks().contains(track)) {
                return Err(Error::Unsupported("this guess").into());
            }
            if let Some(model) = class.within(&wrong, steps)?.example()? {
                return Ok(Some(model));
            }
        }
        Ok(None)
    })
}

/// The Grundy value that the guess gives one row: `g(x)` in `xor([g(x) for x in a]) != 0`. If that
/// value is right for every row, so is the guess.
///
/// Fails unless the guess takes the xor or the parity of the sum over all rows, and prints the
/// right answer for each possible total.
pub(crate) fn guessed_grundy_value(
    task: &Task,
    subject: &Subject,
    rows: &PartRows,
    steps: &Steps,
) -> Stepped<Term> {
    let [if_lost, if_won] = [-1, 1].map(|value| subject.is_wrong_if(task, Term::int(value)));
    let total = Term::variable("total");
    for term in subterms(&[if_lost, if_won], |term| !term.is_unknown()) {
        let Some(fold) = term.as_fold() else { continue };
        let row = fold.element(rows.index.variable).substitute(&rows.elements);
        let (grundy, is_lost) = match fold.op {
            FoldOp::Xor => (row, total.equals(0)),
            FoldOp::Sum => (row.remainder(2), total.remainder(2).equals(0)),
            _ => continue,
        };
        let covers_rows =
            (fold.from, fold.to) == (rows.index.from, rows.index.to) && fold.holes.is_empty();
        let is_wrong = is_lost.if_else(if_lost, if_won).replace(term, total);
        // A xor of Grundy values is not negative.
        let is_possible = total.at_least(0) | Term::truth(fold.op == FoldOp::Sum);
        if covers_rows && satisfy(is_wrong & is_possible, steps)?.is_none() {
            return Ok(grundy);
        }
    }
    Err(Stop::open(
        "the guess is not the xor of a value for each part",
        "Write it as `xor([g(x) for x in a]) != 0`.",
    ))
}

/// Short inputs whose lists have `suspect` as their first row, and `other` as every other row.
fn with_rows(subject: &Subject, rows: &PartRows, suspect: &Model, other: &Model) -> Vec<Model> {
    let shortest =
        Ranges::implied_by(subject.input.legal).of(rows.index.to).lo.clamp(1, MAX_LENGTH);
    let of_length = |length: i128| {
        let mut model =
            suspect.with(rows.index.to.symbols().into_iter().map(|field| (field, length)));
        let length = model.value(rows.index.to).filter(|&length| length <= MAX_LENGTH + 2)?;
        for &(element, variable) in &rows.elements {
            let Node::At(column, _) = *element.node() else { return None };
            let list =
                (0..length).map(|nth| if nth == 0 { suspect } else { other }.value(variable));
            model.lists.insert(column, list.collect::<Option<_>>()?);
        }
        Some(model)
    };
    [shortest, shortest + 1].into_iter().filter_map(of_length).collect()
}

/// Runs the guess in Python on `suspects`, and then on inputs of every size and outcome, smallest
/// first. Lost starts are often too rare to be met by chance, so the inputs are drawn from the
/// automaton. Returns a refutation if it finds one, and on how many inputs the guess was right.
pub(super) fn by_running(
    task: &Task,
    subject: &Subject,
    answers: &StartValues,
    suspects: Vec<Model>,
    python: &mut dyn Python,
    is_cancelled: &dyn Fn() -> bool,
) -> Stepped<(Option<Refutation>, usize)> {
    let (input, dice) = (&subject.input, &mut Dice::seeded(4, 0));
    let solution = Solution::new(task.format, input, answers)?;
    let share = DRAWS / answers.classes.len().max(1);
    let drawn: Vec<_> =
        answers.classes.iter().flat_map(|class| class.1.samples(share, dice)).collect();
    let others: Vec<_> =
        answers.classes.iter().filter_map(|class| class.1.example().ok()?).collect();
    let cases = |models: Vec<Model>| {
        let inputs = |model: &Model| match &answers.rows {
            Some(rows) => {
                others.iter().flat_map(|other| with_rows(subject, rows, model, other)).collect()
            }
            None => vec![model.clone()],
        };
        let mut cases: Vec<Case> =
            models.iter().flat_map(inputs).filter_map(|model| input.case(&model)).collect();
        cases.retain(|case| task.format.admits(case));
        cases.sort_by_cached_key(|case| (case.size(), case.clone()));
        cases.dedup();
        let stride = cases.len().div_ceil(2 * DRAWS).max(1);
        cases.into_iter().step_by(stride)
    };
    let mut tried = 0;
    for case in cases(suspects).chain(cases(drawn)).chain(subject.cases.iter().cloned()) {
        if is_cancelled() {
            return Err(Stop::Spent);
        }
        let model = input.model(&case);
        let value = solution.value(&case).filter(|_| model.holds(input.legal));
        let Some(value) = value.map(Term::int) else { continue };
        let Some(expected) = subject.printed(value).text(&model) else { continue };
        let got = python.guess(&case).map_err(|construct| {
            let place = format!("the input {}", task.format.inline(&case));
            let cause = Unsupported { construct, line: 0 };
            Stop::Open(Reason::MayRaise { function: "guess", place, cause })
        })?;
        if !(task.is_same_output)(&expected, &got) {
            return Ok((Some(subject.replay(task, python, value, &model)?), tried));
        }
        tried += 1;
    }
    Ok((None, tried))
}
