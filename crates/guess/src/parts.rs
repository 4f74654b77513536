//! A sum of independent parts: guess the Grundy value of one part, and xor the values.
//!
//! The parts are those of the `Sum` that `start` returns. Failing that, they are the items of the one
//! list in the input, if small cases bear that out.

mod intervals;
mod one_part;

use boyi_cases::{Case, Int, Value};
use boyi_engine::{Datum as Position, Failure, StartPosition};
use boyi_term::{Datum, Extent, Sort, Subroutine, Written};

use crate::derived::{self, Derived, Path, numbers_of_parts};
use crate::fit::{Example, Task, views};
use crate::formula::{Formula, substituted};
use crate::inputs::{FormulaInput, Shape};
use crate::inquiry::{Burden, Found, Inquiry};
use crate::layout::{OutputLayout, OutputSlot};
use crate::question::Question;
use crate::study::Study;
use crate::vocabulary::magnitude;
use one_part::{OnePart, PartShape};

const XOR_COST: u32 = 3;
/// The dearest view that is compared with the parts of the start.
const MAX_VIEW_COST: u32 = 6;
/// Nothing bounds a part that only `start` computes, so it is taken to be no larger than this.
const LARGEST_PART: Int = Int::pow(10, 18);

/// The parts of some solved cases.
struct Splitting {
    cases: Vec<Case>,
    shape: PartShape,
    /// The numbers of the parts of each case: a list if a part has one number, and else rows.
    numbers: Vec<Datum>,
}

impl Splitting {
    fn of_starts(study: &mut Study) -> Result<Option<Self>, Failure> {
        let (cases, mut sums) = (derived::shown_cases(study), Vec::new());
        for case in &cases {
            let Some(StartPosition::Sum(parts)) = derived::start_of(study, case)? else {
                return Ok(None);
            };
            sums.push(parts);
        }
        let parts: Vec<&Position> = sums.iter().flatten().collect();
        let (Some(&model), Some(paths)) = (parts.iter().max(), varying_paths(&parts)) else {
            return Ok(None);
        };
        let numbers: Option<Vec<Datum>> =
            sums.iter().map(|sum| numbers_of_parts(&paths, sum)).collect();
        let shape = PartShape::Position { model: model.clone(), paths };
        Ok(numbers.map(|numbers| Self { cases, shape, numbers }))
    }

    fn of_items(study: &Study, fields: &[FormulaInput]) -> Option<Self> {
        let sequences =
            Vec::from_iter((0..fields.len()).filter(|&place| !fields[place].is_number()));
        let [list] = sequences[..] else { return None };
        let has_numbers =
            fields[list].term.sort() == Sort::LIST || matches!(fields[list].shape, Shape::Rows(_));
        let cases = derived::shown_cases(study);
        let numbers =
            Vec::from_iter(cases.iter().map(|case| study.format().data(case).swap_remove(list)));
        let is_length = |&place: &usize| {
            let agrees = |(case, items): (&Case, &Datum)| {
                case.values()[place] == Value::Int(items.length().unwrap_or(0) as Int)
            };
            study.format().fields()[place].is_length() && cases.iter().zip(&numbers).all(agrees)
        };
        let length = (0..fields.len()).find(is_length).filter(|_| has_numbers)?;
        Some(Self { cases, shape: PartShape::Item { list, length }, numbers })
    }

    /// The plainest term that gives the parts from the fields, with the extent of their numbers. Parts
    /// of size 0 may be left out.
    fn source(&self, study: &Study, fields: &[FormulaInput]) -> Option<(Written, Extent)> {
        let examples =
            Vec::from_iter(self.cases.iter().map(|case| Example::unlabelled(study.format(), case)));
        let is_rows = |&(place, input): &(usize, &FormulaInput)| {
            input.term.sort() == Sort::TABLE
                && examples.iter().zip(&self.numbers).all(|(one, own)| one.data[place] == *own)
        };
        if let Some((_, rows)) = fields.iter().enumerate().find(is_rows) {
            return Some((rows.term, rows.extent.item().item()));
        }
        let multiset = |datum: &Datum| {
            let mut numbers = Vec::from_iter(datum.list()?.iter().copied().filter(|&x| x != 0));
            numbers.sort_unstable();
            Some(numbers)
        };
        let wanted: Vec<Vec<Int>> = self.numbers.iter().map(multiset).collect::<Option<_>>()?;
        let (constants, effort) = (&[][..], study.effort);
        let task = Task {
            inputs: fields,
            examples: examples.iter().collect(),
            is_numeric: false,
            constants,
            effort,
        };
        let is_same = |view: &views::View| {
            view.term.sort() == Sort::LIST
                && view
                    .data
                    .iter()
                    .zip(&wanted)
                    .all(|(own, parts)| multiset(own).as_ref() == Some(parts))
        };
        let view = views::of_task(&task, MAX_VIEW_COST).into_iter().find(is_same)?;
        Some((view.term, view.extent.item()))
    }
}

/// The paths to all that differs between `parts`, if that is only numbers, and words of one repeated
/// letter, which count as their lengths.
fn varying_paths(parts: &[&Position]) -> Option<Vec<Path>> {
    let mut paths = Path::through(parts, Vec::new());
    paths.retain(|path| parts.iter().any(|part| path.follow(part) != path.follow(parts[0])));
    for path in &mut paths {
        let letters = parts
            .iter()
            .filter_map(|part| path.read(part))
            .flat_map(|own| own.list().unwrap_or(&[]).to_vec());
        let letters = std::collections::BTreeSet::from_iter(letters);
        path.is_length = letters.len() == 1;
        if !parts.iter().all(|part| path.read(part).is_some_and(|own| own.int().is_some())) {
            return None;
        }
    }
    (!paths.is_empty()).then_some(paths)
}

pub(crate) fn try_sum(inquiry: &mut Inquiry) -> Found {
    let is_again = std::mem::replace(&mut inquiry.has_tried_parts, true);
    if is_again || !matches!(&inquiry.question.layout, OutputLayout::Outcomes(_)) {
        return Ok(None);
    }
    let fields = inquiry.question.inputs[..inquiry.question.fields].to_vec();
    let study = &mut *inquiry.study;
    for splitting in
        [Splitting::of_starts(study)?, Splitting::of_items(study, &fields)].into_iter().flatten()
    {
        let Splitting { cases, shape, numbers } = &splitting;
        let source = splitting.source(study, &fields);
        let largest = source.map_or(LARGEST_PART, |(_, values)| magnitude(values));
        if let Some(part) = OnePart::new(study.problem, cases, numbers, shape.clone(), largest)
            && part.adds_up(study, cases, numbers)?
        {
            return try_parts(
                inquiry,
                &part,
                source.map(|(term, _)| term),
                splitting.shape,
                largest,
            );
        }
    }
    Ok(None)
}

/// Learns the value of one `part`, and challenges the xor of those over `source`, or else over the parts
/// as `start` gives them.
fn try_parts(
    inquiry: &mut Inquiry,
    part: &OnePart,
    source: Option<Written>,
    shape: PartShape,
    largest: Int,
) -> Found {
    let fields = Vec::from_iter(inquiry.question.inputs.iter().map(|input| input.term));
    // The parts that were made up may be such that the rules break on them.
    let Ok(Some(grundy)) = learn(part, inquiry.study) else { return Ok(None) };
    let whole = |parts: Written| {
        let variables =
            Vec::from_iter(part.columns().map(|name| Written::local(name, Sort::INTEGER)));
        let read =
            part.fields().iter().map(|&place| fields[place]).chain(variables.iter().copied());
        Formula::of(
            parts.each(&variables, grundy(Vec::from_iter(read))).xor_all().differs(0),
            XOR_COST,
        )
    };
    if let Some(parts) = source
        && let Some(survivor) = inquiry.challenge(&whole(parts), Burden::Full)?
    {
        return Ok(Some(survivor));
    }
    let PartShape::Position { paths, .. } = shape else { return Ok(None) };
    let values = Extent::number(part.least(), largest);
    let input = derived::input_for_parts(inquiry.question.inputs.len(), paths.len(), values);
    let formula = whole(input.term);
    inquiry.adopt(vec![(Derived::Parts(paths), input)])?;
    inquiry.challenge(&formula, Burden::Implied)
}

/// The Grundy value of a part, as a function from terms for the fields of `part` to a term.
fn learn(
    part: &OnePart,
    whole: &mut Study,
) -> Result<Option<impl Fn(Vec<Written>) -> Written + use<>>, Failure> {
    let mut study = Study::begin(part, whole.seed, whole.effort)?;
    let question = Question::new(&mut study, OutputLayout::Number, OutputSlot::Main)?;
    let inputs = question.inputs.clone();
    let mut found = match &inputs[..] {
        [size] => intervals::fit(part, size, &study, whole)?,
        _ => None,
    };
    if found.is_none() {
        found = Inquiry::new(&mut study, question, None).run()?.map(|survivor| survivor.formula);
    }
    let Some(formula) = found else { return Ok(None) };
    Ok(Some(move |arguments: Vec<Written>| {
        let pairs = Vec::from_iter(inputs.iter().map(|input| input.term).zip(arguments));
        if let [only] = &formula.rules[..]
            && formula.is_short()
        {
            return substituted(only.answer, &pairs);
        }
        let read = Vec::from_iter(
            inputs.iter().zip(pairs).filter(|(input, _)| formula.mentions(input.term)),
        );
        let parameters = Vec::from_iter(
            read.iter().map(|(input, _)| Written::local(&input.name, Sort::INTEGER)),
        );
        let renaming = Vec::from_iter(
            read.iter().map(|(input, _)| input.term).zip(parameters.iter().copied()),
        );
        let function = Subroutine::new("grundy", &parameters, Sort::INTEGER, |body, _| {
            formula.map(|term| substituted(term, &renaming)).write(body, false);
        });
        function.call(&Vec::from_iter(read.iter().map(|(_, pair)| pair.1)))
    }))
}
