//! Evaluates terms on the examples of a task. A term with a single value, such as `max(a)`, gives
//! an *atom*, and one with a sequence, such as `sorted(a)`, gives a *view*.

use boyi_cases::Int;
use boyi_term::synthesis::Candidate;
use boyi_term::{Datum, Extent, Sort, Written};

use super::Task;
use super::memo::Handle;
use crate::inputs::{FormulaInput, extents};

/// A sequence made from an input, such as `sorted(a)`, with its items on each example.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) term: Written,
    pub(crate) cost: u32,
    pub(crate) extent: Extent,
    pub(crate) data: Vec<Datum>,
    pub(super) handles: Vec<Handle>,
    /// The index of the input that this view is made from.
    pub(super) source: usize,
    /// Whether the items are in the input's order. If not, as after sorting, tests such as "is a
    /// palindrome" are not tried.
    pub(super) keeps_order: bool,
}

impl View {
    pub(super) fn has_numbers(&self) -> bool {
        self.term.sort() == Sort::LIST
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = &[Int]> {
        self.data.iter().map(|datum| datum.list().unwrap_or(&[]))
    }
}

pub(super) struct Bench<'a> {
    pub(super) task: &'a Task<'a>,
    /// The values of each input on the examples. One spare column at the end is for `hold`.
    columns: Vec<Vec<Handle>>,
    extents: Vec<Extent>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(task: &'a Task<'a>) -> Self {
        task.memo.trim();
        let column = |place: usize| {
            task.memo.handles(task.examples.iter().map(|example| example.data[place].clone()))
        };
        Self {
            task,
            columns: (0..task.inputs.len()).map(column).chain([Vec::new()]).collect(),
            extents: [extents(task.inputs), vec![Extent::TRUTH]].concat(),
        }
    }

    /// Stores `view` in the spare column, and returns a variable that reads it. Terms built on that
    /// variable are evaluated without computing the view again.
    pub(super) fn hold(&mut self, view: &View) -> Written {
        let spare = self.extents.len() - 1;
        self.extents[spare] = view.extent;
        self.columns[spare].clone_from(&view.handles);
        Written::input(spare, "items", view.term.sort())
    }

    /// Bounds on the value of `term`; `None` if it could fail on some legal input.
    pub(super) fn safe_extent(&self, term: Written) -> Option<Extent> {
        Some(term.extent(&self.extents)).filter(|extent| extent.is_safe())
    }

    /// The values of `term` on every `step`th example.
    pub(super) fn evaluate(&self, term: Written, step: usize) -> Option<Vec<Handle>> {
        self.task.memo.evaluate(term, &self.columns, step, self.task.effort)
    }

    /// Like `atom`, for a term that the caller knows never fails and lies within `extent`.
    pub(super) fn trusted(&self, term: Written, cost: u32, extent: Extent) -> Option<Candidate> {
        let values = self.task.memo.read(&self.evaluate(term, 1)?, Datum::int);
        Candidate::new(term, cost, extent, values)
    }

    pub(super) fn atom(&self, term: Written, cost: u32) -> Option<Candidate> {
        self.trusted(term, cost, self.safe_extent(term)?)
    }

    pub(super) fn view(&self, term: Written, cost: u32, source: usize) -> Option<View> {
        let (extent, handles) = (self.safe_extent(term)?, self.evaluate(term, 1)?);
        let data = self.task.memo.read(&handles, Datum::clone);
        let keeps_order = self.task.inputs[source].has_order;
        Some(View { term, cost, extent, data, handles, source, keeps_order })
    }

    /// The numeric inputs that are never negative, and so could be a length or an index.
    pub(super) fn counts(&self) -> impl Iterator<Item = &'a FormulaInput> + use<'a> {
        self.task.inputs.iter().filter(|input| input.is_number() && input.extent.values.lo >= 0)
    }
}
