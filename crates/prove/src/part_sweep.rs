//! The proof by a search of every part: for a `Sum` with one part for each row of a list.
//!
//! Such lists are far too many to search, but the values that one row can have are often few. If the
//! guess takes the xor of a value for each row, and that value is the Grundy value of each possible
//! row by search, then the guess is right by the Sprague-Grundy theorem. `moves` is not translated.

use std::fmt::Write;
use std::time::Instant;

use boyi_automata::Steps;
use boyi_cases::Case;
use boyi_term::{Column, Model, Ranges, Term};

use crate::attempt::{Attempt, Settlement};
use crate::checks::Subject;
use crate::digits::{PartRows, at_indices, guessed_grundy_value};
use crate::input::Input;
use crate::proof::{Argument, Document, Method};
use crate::setting::Stepped;
use crate::task::{Answers, Play, Python, Task};
use crate::translate::{Machine, Piece, PyValue, Seq};
use crate::tuning;

/// The steps for seeing that the guess is a xor over the rows.
const STEPS: u64 = 100_000_000;

/// The inputs of one row, between which every part of every legal input occurs.
struct OneRowInputs {
    rows: PartRows,
    /// The field that gives the number of rows.
    length: Term,
    /// The list of each of `rows.elements`.
    columns: Vec<Column>,
    /// The other integer fields that a part, or its moves, depend on.
    fields: Vec<Term>,
}

impl OneRowInputs {
    /// `None` unless the start is a sum whose parts each depend on one row, and not on where it
    /// stands or how many there are; and likewise the moves.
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
        let (_, asked) = task.program.entry("moves")?.parameters.split_first()?;
        let is_read = |name: &str| asked.iter().any(|own| own.name == name);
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
        let mut whole = python.start(case).ok()?;
        whole.sort();
        parts.sort();
        Some(whole == parts)
    }

    /// The symbols that speak of more than one row.
    fn beyond_a_row(&self) -> Vec<Term> {
        let lists = self.columns.iter().map(|column| column.0);
        lists.chain([self.length, self.rows.index.variable]).collect()
    }

    /// Each variable with its least value and its number of values. `None` if they are too many.
    fn ranges(&self, legal: Term) -> Option<Vec<(Term, i128, i128)>> {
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

    /// The input with this number, counting through `ranges`, and the rest as in `sample`.
    fn nth(&self, mut number: i128, ranges: &[(Term, i128, i128)], sample: &Model) -> Model {
        let mut model = sample.with([(self.length, 1)]);
        for &(variable, least, count) in ranges {
            model.values.insert(variable, least + number % count);
            number /= count;
        }
        for (&column, element) in self.columns.iter().zip(&self.rows.elements) {
            model.lists.insert(column, vec![model.values[&element.1]]);
        }
        model
    }
}

impl Attempt<'_, '_> {
    /// `None` if this route does not apply, or does not finish in its share of the time.
    pub(crate) fn by_searching_parts(&mut self) -> Stepped<Option<Settlement>> {
        let (task, allowance) = (self.task, self.decider.left);
        let has_lengths = task.format.fields().iter().any(|field| field.is_length());
        let suits = has_lengths && task.play == Play::Normal && task.answers == Answers::Compared;
        if !suits || !allowance.is_thorough {
            return Ok(None);
        }
        let deadline = Instant::now() + (allowance.time / 2).min(tuning::LONGEST_SWEEP);
        self.decider.topic = "input".to_owned();
        let input = Input::read(task.format, None)?;
        let Some(subject) = Subject::read(task, input, self.python, self.decider)? else {
            return Ok(None);
        };
        let (input, sample) = (&subject.input, subject.input.model(&subject.cases[0]));
        let Some(mut inputs) = OneRowInputs::of(task, input, &sample) else { return Ok(None) };
        let is_cancelled = || self.decider.check_time().is_err();
        let steps = Steps::new(STEPS, &is_cancelled);
        let guessed = guessed_grundy_value(task, &subject, &inputs.rows, &steps)?;
        let is_missing = |field: &Term| guessed.mentions(*field) && !inputs.fields.contains(field);
        let missing = Vec::from_iter(input.variables().into_iter().filter(is_missing));
        inputs.fields.extend(missing);
        let is_of_a_row = !guessed.mentions_any(&inputs.beyond_a_row());
        let Some(ranges) = inputs.ranges(input.legal).filter(|_| is_of_a_row) else {
            return Ok(None);
        };

        let agrees = |case| inputs.agrees_with_python(input, self.python, case) == Some(true);
        if !subject.cases.iter().all(agrees) {
            return Ok(None);
        }

        self.decider.topic = "parts".to_owned();
        let (count, mut table) = (ranges.iter().map(|range| range.2).product(), String::new());
        for number in 0..count {
            self.decider.check_time()?;
            let model = inputs.nth(number, &ranges, &sample);
            let Some(case) = input.case(&model) else { return Ok(None) };
            let time = self.decider.time_until(deadline);
            let Some(grundy) = self.python.grundy(&case, time).filter(|_| !time.is_zero()) else {
                return Ok(None);
            };
            if model.value(guessed) != Some(grundy) {
                // The guess may only number its values otherwise, so this row alone must refute it.
                let value = Term::int(if grundy == 0 { -1 } else { 1 });
                let refutes = model.holds(input.legal & subject.is_wrong_if(task, value));
                let refutation = refutes.then(|| subject.replay(task, self.python, value, &model));
                return Ok(refutation.transpose()?.map(Settlement::Refuted));
            }
            let _ = writeln!(table, "{}\t{grundy}", task.format.inline(&case));
        }
        let steps = vec![
            (
                "parts",
                vec![format!("search finds the Grundy value of each of the {count} possible rows")],
            ),
            ("guess", vec!["it takes the xor of those values over the rows".to_owned()]),
        ];
        let topic = "Grundy values by search".to_owned();
        let documents = vec![Document { topic, extension: "txt", text: table }];
        Ok(Some(Settlement::Proved(Argument { method: Method::Search, steps, documents })))
    }
}
