//! The proved answers of a game, for use outside a proof: as an oracle, and as a program.

use boyi_automata::{Automaton, Error, LOST, Steps};
use boyi_cases::{Case, Format};
use boyi_term::{Datum, Sort, Term, Written};

use super::decide::ByAutomata;
use super::rules::{self, OUTCOMES};
use super::starts::StartValues;
use super::{read_input, read_without_guess, with_answers};
use crate::input::Input;
use crate::plan::on_large_stack;
use crate::setting::Stepped;
use crate::task::{Python, Task};
use crate::translate::PyValue;

/// An automaton with more transitions than this is too large to print as a program.
const MAX_PRINTED_TRANSITIONS: usize = 4_000;

/// Where a number of the input is.
#[derive(Clone)]
enum InputPath {
    Field(usize),
    /// The number of the row that is being read, from 0.
    Row,
    /// An item of a sequence, at a constant index or else at that row.
    Item(Box<InputPath>, Option<usize>),
}

impl InputPath {
    fn read(&self, data: &[Datum], row: usize) -> Option<Datum> {
        match self {
            Self::Field(nth) => data.get(*nth).cloned(),
            Self::Row => Some(Datum::Int(row as i128)),
            Self::Item(items, index) => items.read(data, row)?.item(index.unwrap_or(row)),
        }
    }

    fn written(&self, inputs: &[Option<Written>], row: Written) -> Option<Written> {
        match self {
            Self::Field(nth) => inputs[*nth],
            Self::Row => Some(row),
            Self::Item(items, index) => Some(
                items
                    .written(inputs, row)?
                    .at(index.map_or(row, |index| Written::int(index as i128))),
            ),
        }
    }
}

/// Who wins each legal input. It is proved from the rules, and owes nothing to a guess.
pub struct Solution {
    format: Format,
    /// The outcome of an input. With `rows`, the Grundy value of one row.
    automaton: Automaton,
    /// For each track of the automaton, the number of the input that it reads.
    places: Vec<InputPath>,
    /// A list with an item for each part of the start, if that is a sum of any length.
    rows: Option<InputPath>,
}

/// Looks for an automaton that solves the game of `task`, within `steps` of some 3 ns each.
/// Also says how many of them it used.
pub fn solve(
    task: &Task,
    python: &mut dyn Python,
    steps: u64,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> (Option<Solution>, u64) {
    let work = || {
        let budget = Steps::new(steps, is_cancelled);
        (Solution::find(task, python, &budget).ok().flatten(), steps - budget.left())
    };
    on_large_stack(work).unwrap_or((None, 0))
}

impl Solution {
    fn find(task: &Task, python: &mut dyn Python, steps: &Steps) -> Stepped<Option<Self>> {
        rules::translate(task, &read_input(task)?)?;
        let Some(subject) = read_without_guess(task, python, &mut ByAutomata(steps))? else {
            return Ok(None);
        };
        with_answers(task, &subject, python, steps, |_, answers, _| {
            Self::new(task.format, &subject.input, &answers).map(Some)
        })
    }

    pub(super) fn new(format: &Format, input: &Input, answers: &StartValues) -> Stepped<Self> {
        Ok(Self::located(format, input, answers)
            .ok_or(Error::Unsupported("this part of the input"))?)
    }

    /// Finds the place in the input of each number that `answers` reads.
    fn located(format: &Format, input: &Input, answers: &StartValues) -> Option<Self> {
        let mut numbers: Vec<(Term, InputPath)> =
            Vec::from_iter(answers.rows.iter().map(|rows| (rows.index.variable, InputPath::Row)));
        let mut left: Vec<_> = input
            .fields
            .iter()
            .zip(0..)
            .map(|(field, nth)| (field.1.clone(), InputPath::Field(nth)))
            .collect();
        let mut list = None;
        while let Some((value, place)) = left.pop() {
            let item = |index| InputPath::Item(Box::new(place.clone()), index);
            match (value, &answers.rows) {
                (PyValue::Int(x), None) => numbers.push((x, place)),
                (PyValue::Int(x), Some(rows)) => {
                    numbers.push((x.substitute(&rows.elements), place))
                }
                (PyValue::Seq(seq), _) if !seq.is_long() => {
                    left.extend(
                        seq.items()?
                            .into_iter()
                            .zip(0..)
                            .map(|(value, nth)| (value, item(Some(nth)))),
                    );
                }
                (PyValue::Seq(seq), Some(rows)) => {
                    let [piece] = &seq.pieces[..] else { continue };
                    let [own] = piece.binders[..] else { continue };
                    if (own.from, own.to) == (rows.index.from, rows.index.to) {
                        let row = piece
                            .value
                            .map(&mut |term| term.replace(own.variable, rows.index.variable));
                        left.push((row, item(None)));
                        list = Some(place);
                    }
                }
                _ => {}
            }
        }
        let place =
            |track: &Term| Some(numbers.iter().find(|number| number.0 == *track)?.1.clone());
        let places = answers.automaton.tracks().iter().map(place).collect::<Option<_>>()?;
        let rows = if answers.rows.is_some() { Some(list?) } else { None };
        Some(Self { format: format.clone(), automaton: answers.automaton.clone(), places, rows })
    }

    /// What a legal `case` is worth to the first player: 1 for a win, 0 for a draw, -1 for a loss.
    pub fn value(&self, case: &Case) -> Option<i128> {
        let data = self.format.data(case);
        let output = |row| {
            let numbers = self.places.iter().map(|place| place.read(&data, row)?.int());
            Some(self.automaton.output(&numbers.collect::<Option<Vec<_>>>()?))
                .filter(|&output| output != 0)
        };
        let Some(rows) = &self.rows else {
            let outcome = output(0)?;
            return OUTCOMES.iter().find(|pair| pair.0 == outcome).map(|pair| pair.1);
        };
        let mut rows = 0..rows.read(&data, 0)?.length()?;
        let sum = rows.try_fold(0, |sum, row| Some(sum ^ output(row)?.trailing_zeros()))?;
        Some(if sum == 0 { -1 } else { 1 })
    }

    /// Whether the first player wins, as a term over [`Format::inputs`] that can be printed.
    /// `None` if the game has draws, or the automaton is too large to show.
    pub fn wins(&self) -> Option<Written> {
        let inputs = Vec::from_iter(self.format.inputs().into_iter().map(|input| Some(input?.0)));
        let row = Written::local("i", Sort::INTEGER);
        let arguments = self
            .places
            .iter()
            .map(|place| place.written(&inputs, row))
            .collect::<Option<Vec<_>>>()?;
        // The automaton outputs 0 for digits that are no position. Mapping the commonest value to 0
        // too merges the states that only tell those two apart.
        let steps = Steps::new(u64::MAX, &|| false);
        let usual = if self.rows.is_some() { LOST } else { boyi_automata::WON };
        let short = self.automaton.map(|output| output & !usual, &steps).ok()?;
        if short.transitions() > MAX_PRINTED_TRANSITIONS {
            return None;
        }
        let Some(rows) = &self.rows else {
            let is_lost = short.subroutine("is_lost", |output| (output == LOST).into());
            return (short.all_outputs() & !LOST == 0).then(|| is_lost.call(&arguments).equals(0));
        };
        let grundy = short.subroutine("grundy", |output| output.max(1).trailing_zeros().into());
        let places = Written::range(0, rows.written(&inputs, row)?.length());
        Some(places.each(&[row], grundy.call(&arguments)).xor_all().differs(0))
    }
}
