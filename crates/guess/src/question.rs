//! Which part of the output one formula must give, and which inputs it may read.

use boyi_cases::{Case, Int};
use boyi_engine::Failure;
use boyi_term::{Datum, Extent, Sort, Written};

use crate::derived::{self, Derived};
use crate::fit::bench::View;
use crate::fit::{Example, views};
use crate::formula::{Formula, substituted, value};
use crate::inputs::{FormulaInput, NUMBER_COST, extents, inputs_of};
use crate::layout::{OutputLayout, OutputSlot};
use crate::study::Study;
use crate::vocabulary::lists::{PREFIX_MAXIMA, PREFIX_MINIMA, PREFIX_SUMS, PREFIX_XORS};

/// Where the output has an answer for each index i, a formula may read item i of a list made from
/// the input, such as `sorted(a)[i]`. This is the most that such a list may cost, in bits.
const COLUMN_VIEW_COST: u32 = 3;

/// Lists of 0s and 1s whose prefix sums are useful inputs, such as "how many odd items so far".
/// There is one for each item of a small alphabet or range, or else one for oddness.
fn tallied(view: &View, inputs: &[FormulaInput]) -> Vec<Written> {
    let flags = |wanted: Written| views::mapped(view.term, |x| x.equals(wanted).if_else(1, 0));
    match &views::few_items(view, inputs)[..] {
        [] if view.term.sort() == Sort::LIST => vec![views::mapped(view.term, |x| x % 2)],
        few => few.iter().copied().map(flags).collect(),
    }
}

#[derive(Clone)]
pub(crate) struct Question {
    pub(crate) layout: OutputLayout,
    pub(crate) slot: OutputSlot,
    /// What the formula may read: an input for each field, then for each of `derived`, then for
    /// each of `columns`.
    pub(crate) inputs: Vec<FormulaInput>,
    pub(crate) fields: usize,
    pub(crate) derived: Vec<Derived>,
    /// Likely ingredients of the formula, which it may use as cheaply as a field: the formulas for
    /// earlier numbers of the output, or `max(a)` and the like if each item of `a` has an answer.
    pub(crate) hunches: Vec<Written>,
    /// If the output has an answer for each index i: the lists whose item i the formula may read.
    columns: Vec<Written>,
}

impl Question {
    pub(crate) fn new(
        study: &mut Study,
        layout: OutputLayout,
        slot: OutputSlot,
    ) -> Result<Self, Failure> {
        let inputs = inputs_of(study.format());
        let fields = inputs.len();
        let (derived, hunches, columns) = (Vec::new(), Vec::new(), Vec::new());
        let mut question = Self { layout, slot, inputs, fields, derived, hunches, columns };
        question.add_derived(derived::features(study, fields)?);
        if let OutputLayout::EachPlace { count, .. } = question.layout {
            question.add_columns(count, study);
        }
        Ok(question)
    }

    /// Appends `more` to the inputs. Their terms must be numbered on from `self.inputs.len()`.
    pub(crate) fn add_derived(&mut self, more: Vec<(Derived, FormulaInput)>) {
        for (derived, input) in more {
            self.derived.push(derived);
            self.inputs.push(input);
        }
    }

    /// For an output with an answer for each index i: stops formulas from reading whole sequences,
    /// and adds scalar inputs that depend on i, such as `a[i]`, `a[i - 1]` and `max(a[:i + 1])`.
    fn add_columns(&mut self, count: Written, study: &Study) {
        let examples = Vec::from_iter(
            derived::shown_cases(study)
                .iter()
                .map(|case| Example::unlabelled(study.format(), case)),
        );
        let inputs = &self.inputs[..self.fields];
        let task = study.task(inputs, &examples);
        let is_as_long = |view: &View| {
            let lengths = view.data.iter().map(|datum| Some(datum.length()? as Int));
            lengths.eq(examples.iter().map(|example| value(count, &example.data)))
        };
        let mut columns = vec![(0, Written::range(0, count))];
        for view in views::of_task(&task, COLUMN_VIEW_COST).into_iter().filter(is_as_long) {
            columns.push((view.cost, view.term));
            let scans = [&PREFIX_MINIMA, &PREFIX_MAXIMA, &PREFIX_SUMS, &PREFIX_XORS];
            let apt = if view.term.sort() == Sort::LIST { &scans[..] } else { &scans[..2] };
            if view.cost > 0 {
                continue;
            }
            let tallied = tallied(&view, inputs).into_iter().map(|flags| (&PREFIX_SUMS, 1, flags));
            for (scan, cost, items) in apt.iter().map(|&scan| (scan, 0, view.term)).chain(tallied) {
                columns.push((cost + 1, scan.of(items)));
                columns.push((cost + 2, scan.of(items.reversed()).reversed()));
            }
            if view.term.sort() == Sort::LIST {
                let (a, zero) = (view.term, Written::list([0]));
                columns.extend([(2, zero.concat(a).take(-1)), (2, a.concat(zero).skip(1))]);
                self.hunches.extend([a.maximum(), a.minimum(), a.sum(), a.xor_all()]);
            }
        }
        let (all, alphabet) =
            (extents(inputs), Vec::from_iter(inputs.iter().flat_map(|one| one.alphabet.clone())));
        for input in self.inputs.iter_mut().filter(|input| input.term.sort().is_sequence()) {
            *input = input.hidden();
        }
        for (cost, column) in columns {
            let (sort, extent) =
                (column.sort().item().unwrap_or(Sort::INTEGER), column.extent(&all).item());
            let input = FormulaInput::new(
                self.inputs.len(),
                "item",
                sort,
                Extent { may_fail: false, ..extent },
            );
            self.inputs.push(FormulaInput {
                cost: NUMBER_COST + cost,
                alphabet: alphabet.clone(),
                ..input
            });
            self.columns.push(column);
        }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.layout.is_numeric(self.slot)
    }

    /// Whether `formula` reads nothing but fields, so that the rules need not be asked for its
    /// inputs.
    pub(crate) fn reads_only_fields(&self, formula: &Formula) -> bool {
        !self.inputs[self.fields..].iter().any(|input| formula.mentions(input.term))
    }

    /// The values of the inputs on `case`: one row, or a row for each index if the output is a list
    /// of answers. `None` if some input cannot be computed.
    pub(crate) fn rows(
        &self,
        case: &Case,
        study: &mut Study,
    ) -> Result<Option<Vec<Vec<Datum>>>, Failure> {
        let mut data = study.format().data(case);
        if !self.derived.is_empty() {
            let Some(values) = derived::values(&self.derived, study, case)? else {
                return Ok(None);
            };
            data.extend(values);
        }
        if self.columns.is_empty() {
            return Ok(Some(vec![data]));
        }
        let lists: Option<Vec<Datum>> =
            self.columns.iter().map(|column| column.evaluate(&data)).collect();
        Ok(lists.and_then(|lists| {
            let row = |place: usize| {
                data.iter()
                    .cloned()
                    .map(Some)
                    .chain(lists.iter().map(|list| list.item(place)))
                    .collect()
            };
            (0..lists[0].length()?).map(row).collect()
        }))
    }

    /// Turns `value`, a term for the answer at index i, into the comprehension that lists all the
    /// answers.
    pub(crate) fn at_every_place(&self, value: Written) -> Written {
        let i = Written::local("i", Sort::INTEGER);
        let inputs =
            self.inputs[self.inputs.len() - self.columns.len()..].iter().map(|input| input.term);
        let items = [i].into_iter().chain(self.columns[1..].iter().map(|column| column.at(i)));
        self.columns[0].each(&[i], substituted(value, &Vec::from_iter(inputs.zip(items))))
    }
}
