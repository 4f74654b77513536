//! The proved answers of a game, for use outside a proof: as an oracle, and as a program.

use boyi_automata::{Automaton, Error, LOST, Steps};
use boyi_cases::{Case, Format};
use boyi_term::{Sort, Written};

use super::decide::ByAutomata;
use super::rules::{self, OUTCOMES};
use super::starts::{PartRows, StartValues};
use super::{read_input, read_without_guess, with_answers};
use crate::input::Input;
use crate::plan::on_large_stack;
use crate::stop::Stepped;
use crate::task::{Python, Task};
use crate::translate::PyValue;

/// An automaton with more transitions than this is too large to print as a program.
const MAX_PRINTED_TRANSITIONS: usize = 4_000;

/// Who wins each legal input. It is proved from the rules, and owes nothing to a guess.
pub struct Solution {
    format: Format,
    /// Gives the outcome of an input. If `rows` is set, it gives the Grundy value of one row
    /// instead.
    automaton: Automaton,
    /// For each number that the automaton reads, its place in the input, such as `n` or `a[i]`. The
    /// index `i` is [`row`].
    arguments: Vec<Written>,
    /// The range of row indices, if the start is a sum with one part for each row of the input's
    /// lists.
    rows: Option<Written>,
}

/// The index of the row that is being read.
fn row() -> Written {
    Written::local("i", Sort::INTEGER)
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
        (Solution::find(task, python, &budget).ok(), steps - budget.left())
    };
    on_large_stack(work).unwrap_or((None, 0))
}

impl Solution {
    fn find(task: &Task, python: &mut dyn Python, steps: &Steps) -> Stepped<Self> {
        rules::translate(task, &read_input(task)?)?;
        let subject = read_without_guess(task, python, &mut ByAutomata(steps))?;
        with_answers(task, &subject, python, steps, |_, answers, _| {
            Self::new(task.format, &subject.input, &answers)
        })
    }

    pub(super) fn new(format: &Format, input: &Input, answers: &StartValues) -> Stepped<Self> {
        Ok(Self::located(format, input, answers)
            .ok_or(Error::Unsupported("this part of the input"))?)
    }

    /// Finds the place in the input of each number that `answers` reads.
    fn located(format: &Format, input: &Input, answers: &StartValues) -> Option<Self> {
        let rows = answers.rows.as_ref();
        let mut numbers = Vec::from_iter(rows.map(|rows| (rows.index.variable, row())));
        let fields = input.fields.iter().zip(format.inputs());
        let mut left = Vec::from_iter(fields.filter_map(|(own, at)| Some((own.1.clone(), at?.0))));
        let mut indices = None;
        while let Some((value, place)) = left.pop() {
            match (value, rows) {
                (PyValue::Int(x), None) => numbers.push((x, place)),
                (PyValue::Int(x), Some(rows)) => {
                    numbers.push((x.substitute(&rows.elements), place))
                }
                (PyValue::Seq(seq), _) if !seq.is_long() => {
                    let places = (0..).map(|nth| place.at(Written::int(nth)));
                    left.extend(seq.items()?.into_iter().zip(places));
                }
                (PyValue::Seq(seq), Some(&PartRows { index, .. })) => {
                    let [piece] = &seq.pieces[..] else { continue };
                    let [own] = piece.binders[..] else { continue };
                    if (own.from, own.to) == (index.from, index.to) {
                        let item =
                            piece.value.map(&mut |x| x.replace(own.variable, index.variable));
                        left.push((item, place.at(row())));
                        indices = Some(Written::range(0, place.length()));
                    }
                }
                _ => {}
            }
        }
        let automaton = answers.automaton.clone();
        let place = |&track| Some(numbers.iter().find(|number| number.0 == track)?.1);
        let arguments = automaton.tracks().iter().map(place).collect::<Option<_>>()?;
        let rows = if rows.is_some() { Some(indices?) } else { None };
        Some(Self { format: format.clone(), automaton, arguments, rows })
    }

    /// What a legal `case` is worth to the first player: 1 for a win, 0 for a draw, -1 for a loss.
    pub fn value(&self, case: &Case) -> Option<i128> {
        let (data, indices) = (self.format.data(case), self.rows.unwrap_or(Written::range(0, 1)));
        let column = |&number: &Written| indices.each(&[row()], number).evaluate(&data);
        let columns = self.arguments.iter().map(column).collect::<Option<Vec<_>>>()?;
        let output = |row| {
            let numbers = columns.iter().map(|column| column.item(row)?.int());
            Some(self.automaton.output(&numbers.collect::<Option<Vec<_>>>()?))
                .filter(|&output| output != 0)
        };
        let Some(rows) = &self.rows else {
            let outcome = output(0)?;
            return OUTCOMES.iter().find(|pair| pair.0 == outcome).map(|pair| pair.1);
        };
        let mut rows = 0..rows.evaluate(&data)?.length()?;
        let sum = rows.try_fold(0, |sum, row| Some(sum ^ output(row)?.trailing_zeros()))?;
        Some(if sum == 0 { -1 } else { 1 })
    }

    /// Whether the first player wins, as a term over [`Format::inputs`] that can be printed.
    /// `None` if the game has draws, or the automaton is too large to show.
    pub fn wins(&self) -> Option<Written> {
        // The automaton outputs 0 for digits that spell no position, which no legal input gives. So
        // the commonest output can become 0 too, which merges states and makes the printed table
        // smaller.
        let steps = Steps::new(u64::MAX, &|| false);
        let usual = if self.rows.is_some() { LOST } else { boyi_automata::WON };
        let short = self.automaton.map(|output| output & !usual, &steps).ok()?;
        if short.transitions() > MAX_PRINTED_TRANSITIONS {
            return None;
        }
        let Some(rows) = &self.rows else {
            let is_lost = short.subroutine("is_lost", |output| (output == LOST).into());
            return (short.all_outputs() & !LOST == 0)
                .then(|| is_lost.call(&self.arguments).equals(0));
        };
        let grundy = short.subroutine("grundy", |output| output.max(1).trailing_zeros().into());
        Some(rows.each(&[row()], grundy.call(&self.arguments)).xor_all().differs(0))
    }
}
