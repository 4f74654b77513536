//! The proof by a search of every part: for a `Sum` with one part for each row of a list.
//!
//! The possible lists are far too many to search, but the values that one row can have are often
//! few. If the guess takes the xor of a value for each row, and that value is the Grundy value of
//! each possible row by search, then the guess is right by the Sprague-Grundy theorem. `moves` is
//! not translated.

use std::fmt::Write;
use std::time::Instant;

use boyi_automata::Steps;
use boyi_cases::Case;

use boyi_term::{Column, Model, Ranges, Term};

use crate::attempt::Attempt;
use crate::checks::Subject;
use crate::digits::{PartRows, at_indices, guessed_grundy_value};
use crate::input::Input;
use crate::position::written;
use crate::proof::{Argument, Document, Method, Proof};
use crate::stop::{Stepped, Stop};
use crate::task::{Answers, Play, Python, Task};
use crate::translate::{Machine, Piece, PyValue, Seq};
use crate::tuning;

/// The budget, in steps of `boyi_automata`, for proving that the guess is a xor over the rows.
const STEPS: u64 = 100_000_000;

/// A variable, its least value and its number of values.
type Span = (Term, i128, i128);

/// The inputs whose lists have exactly one row. Every part of every legal input also occurs in one
/// of these, so only these need to be searched.
struct OneRowInputs {
    rows: PartRows,
    /// The field that gives the number of rows.
    length: Term,
    /// For each element in `rows.elements`, the list that it belongs to.
    columns: Vec<Column>,
    /// The other integer fields that a part, or its moves, depend on.
    fields: Vec<Term>,
}

impl OneRowInputs {
    /// `None` unless the start is a sum in which each part depends on one row alone: not on the
    /// row's index, on other rows or on their number. The fields that `moves` asks for may not
    /// depend on those either.
    fn of(task: &Task, input: &Input, sample: &Model) -> Option<Self> {
        let mut machine = Machine::new(task.program);
        let start = machine.call_entry(*task.program.entries.get("start")?, &[], &input.fields);
        let (PyValue::Sum(parts), &[(_, length)]) = (start.ok()?, &input.lengths()[..]) else {
            return None;
        };
        let [piece] = &parts.pieces[..] else { return None };
        let (&index, inner) = piece.binders.split_first()?;
        let columns = Vec::from_iter(sample.lists.keys().copied());
        let element = |&column| (Term::at(column, index.variable), Term::variable("x"));
        let rows = PartRows { index, elements: columns.iter().map(element).collect() };
        let piece = Piece { binders: inner.to_vec(), ..piece.clone() };
        let part = PyValue::Seq(Seq::new(parts.kind, vec![piece], true));
        let part = part.map(&mut |term| term.substitute(&rows.elements));

        // A function that could not be read, such as a decorated one, shows no parameters at all.
        task.program.entry("moves")?.parameters.first()?;
        let is_read = |name: &str| task.moves_ask_for(name);
        let read =
            input.fields.iter().filter(|field| is_read(&field.0)).map(|field| field.1.clone());
        let all = PyValue::tuple(read.chain([part]));
        let mut fields = input.variables();
        fields.retain(|&field| all.mentions_any(&[field]));
        let inputs = Self { rows, length, columns, fields };
        let covers_rows = (index.from, index.to) == (Term::int(0), length.greatest(0));
        let is_by_row = covers_rows && !all.mentions_any(&inputs.beyond_a_row());
        (is_by_row && machine.faults.is_empty() && !is_read("turn")).then_some(inputs)
    }

    /// Whether Python's start for `case` has the same parts as its starts for each row alone.
    fn agrees_with_python(
        &self,
        input: &Input,
        python: &mut dyn Python,
        case: &Case,
    ) -> Option<bool> {
        let (model, mut parts) = (input.model(case), Vec::new());
        for row in 0..usize::try_from(model.value(self.length)?).ok()? {
            let mut alone = model.with([(self.length, 1)]);
            for list in alone.lists.values_mut() {
                *list = vec![*list.get(row)?];
            }
            parts.extend(python.start(&input.case(&alone)?).ok()?);
        }
        Some(written(&python.start(case).ok()?) == written(&parts))
    }

    /// The variables that a function of one row may not mention: the whole lists, their length and
    /// the row's index.
    fn beyond_a_row(&self) -> Vec<Term> {
        let lists = self.columns.iter().map(|column| column.0);
        lists.chain([self.length, self.rows.index.variable]).collect()
    }

    /// The range of each element of a row, and then of each field. `None` if some range is
    /// unbounded, or there are too many combinations to search.
    fn ranges(&self, legal: Term) -> Option<Vec<Span>> {
        let index = self.rows.index;
        let is_inside = index.range().conjuncts().into_iter();
        let is_inside =
            is_inside.flat_map(|fact| [(fact, Term::truth(true)), (!fact, Term::truth(false))]);
        let legal = at_indices(legal, &[index.variable]).substitute(&Vec::from_iter(is_inside));
        let mut ranges = Ranges::implied_by(legal.substitute(&self.rows.elements));
        let variables =
            self.rows.elements.iter().map(|element| element.1).chain(self.fields.clone());
        let range = |x: Term| {
            let least = ranges.of(x).least()?;
            Some((x, least, ranges.of(x).greatest()?.checked_sub(least)?.checked_add(1)?))
        };
        let all = variables.map(range).collect::<Option<Vec<_>>>()?;
        let count = all.iter().try_fold(1i128, |count, range| count.checked_mul(range.2))?;
        (count <= tuning::MAX_SWEPT_PARTS).then_some(all)
    }

    /// The input with one row for each of `numbers`. A number encodes a row and the fields in mixed
    /// radix, with one digit for each of `ranges`; all must encode the same fields. Other fields
    /// are as in `sample`.
    fn of_rows(&self, numbers: &[i128], ranges: &[Span], sample: &Model) -> Model {
        let mut model = sample.with([(self.length, numbers.len() as i128)]);
        model.lists.values_mut().for_each(Vec::clear);
        for mut number in numbers.iter().copied() {
            for &(variable, least, count) in ranges {
                model.values.insert(variable, least + number % count);
                number /= count;
            }
            for (&column, element) in self.columns.iter().zip(&self.rows.elements) {
                model.lists.entry(column).or_default().push(model.values[&element.1]);
            }
        }
        model
    }
}

/// Gives up on this route. The user never sees this text, because the reason why the automata
/// failed is reported instead.
fn unsuited() -> Stop {
    Stop::open("the parts cannot all be searched", "")
}

impl Attempt<'_> {
    /// Proves or refutes the guess by searching every possible part. Fails with [`Stop::Open`] if
    /// this route does not apply, or does not finish in its share of the time.
    pub(crate) fn by_searching_parts(&mut self) -> Stepped<Proof> {
        let (task, allowance) = (self.task, self.decider.left);
        let suits =
            task.has_lengths() && task.play == Play::Normal && task.answers == Answers::Compared;
        if !suits || !allowance.is_thorough {
            return Err(unsuited());
        }
        let deadline = Instant::now() + (allowance.time / 2).min(tuning::LONGEST_SWEEP);
        self.decider.topic = "input".to_owned();
        let input = Input::read(task.format, None)?;
        let subject = Subject::read(task, input, self.python, &mut self.decider)?;
        let (input, sample) = (&subject.input, subject.input.model(&subject.cases[0]));
        let mut inputs = OneRowInputs::of(task, input, &sample).ok_or_else(unsuited)?;
        let is_cancelled = || self.decider.check_time().is_err();
        let steps = Steps::new(STEPS, &is_cancelled);
        let guessed = guessed_grundy_value(task, &subject, &inputs.rows, &steps)?;
        let mut missing = input.variables_in(&[guessed]);
        missing.retain(|field| !inputs.fields.contains(field));
        inputs.fields.extend(missing);
        let ranges = inputs.ranges(input.legal).ok_or_else(unsuited)?;
        let agrees = |case| inputs.agrees_with_python(input, self.python, case) == Some(true);
        if guessed.mentions_any(&inputs.beyond_a_row()) || !subject.cases.iter().all(agrees) {
            return Err(unsuited());
        }

        self.decider.topic = "parts".to_owned();
        let search = |own: &mut Self, numbers: &[i128]| {
            own.decider.check_time()?;
            let model = inputs.of_rows(numbers, &ranges, &sample);
            let (case, time) =
                (input.case(&model).ok_or_else(unsuited)?, own.decider.time_until(deadline));
            let grundy = own.python.grundy(&case, time).filter(|_| !time.is_zero());
            Stepped::Ok((model, case, grundy.ok_or_else(unsuited)?))
        };
        let count_of = |ranges: &[Span]| ranges.iter().map(|range| range.2).product::<i128>();
        let (count, rows) = (count_of(&ranges), count_of(&ranges[..inputs.columns.len()]));
        let mut table = String::new();
        // Each number below `count` encodes a row and values of the fields (see `of_rows`). This
        // loop takes one choice of the fields at a time; its rows have consecutive numbers.
        for first in (0..count).step_by(rows as usize) {
            let (mut lost, mut won) = (Vec::new(), None);
            for number in first..first + rows {
                let (model, case, grundy) = search(self, &[number])?;
                if model.value(guessed) != Some(grundy) {
                    // The guess's number for this row is not its Grundy value, but the guess may
                    // just label the Grundy values differently. Refute it only if its output for
                    // this row is wrong.
                    let value = Term::int(if grundy == 0 { -1 } else { 1 });
                    if !model.holds(input.legal & subject.is_wrong_if(task, value)) {
                        return Err(unsuited());
                    }
                    let refutation = subject.replay(task, self.python, value, &model)?;
                    return Ok(Proof::refuted(refutation, Method::Search));
                }
                if grundy == 0 {
                    lost.push(number)
                } else {
                    won = Some(number)
                }
                let _ = writeln!(table, "{}\t{grundy}", task.format.inline(&case));
            }
            // Search also gives 0 for a part where `moves` returns `LOSE`, but such a part loses
            // the whole sum, which a true Grundy value of 0 does not. To detect one, add all the
            // lost parts to a won part: the sum must still be won.
            if let Some(won) = won
                && search(self, &[lost, vec![won]].concat())?.2 == 0
            {
                return Err(unsuited());
            }
        }
        let parts = format!("search finds the Grundy value of each of the {count} possible rows");
        let guess = "it takes the xor of those values over the rows".to_owned();
        Ok(Proof::proved(Argument {
            method: Method::Search,
            steps: vec![("parts", vec![parts]), ("guess", vec![guess])],
            document: Some(Document { topic: "Grundy values by search", text: table }),
            proved_for: None,
        }))
    }
}
