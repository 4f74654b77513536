//! A sum of independent parts: guess the Grundy value of one part, and xor the values.
//!
//! The parts are those of the `Sum` that `start` returns. Failing that, they are the items of the
//! one list in the input, if small cases bear that out.

mod intervals;
mod one_part;

use boyi_cases::{Case, Int, Value};
use boyi_engine::{Datum as Position, Failure, StartPosition};
use boyi_term::{Datum, Extent, Sort, Subroutine, Written};

use crate::constants;
use crate::derived::{self, Derived, Path, numbers_of_parts};
use crate::fit::bench::View;
use crate::fit::{Example, views};
use crate::formula::{Formula, substituted};
use crate::inputs::{FormulaInput, Shape, extents};
use crate::inquiry::{Burden, Found, Inquiry};
use crate::layout::{OutputLayout, OutputSlot};
use crate::question::Question;
use crate::study::Study;
use one_part::{OnePart, PartShape};

const XOR_COST: u32 = 3;
/// The parts of the start are compared with lists made from the fields, such as the run lengths of
/// a word. This is the most bits that such a list may cost.
const MAX_VIEW_COST: u32 = 6;

/// Some solved cases, each split into the independent games whose sum it is.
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

    /// The simplest term that computes the list of parts from the fields, with bounds on their
    /// numbers. Its value may differ from the real list in order, and in parts of size 0.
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
        let is_part = |&place: &usize| {
            let is_among = |(one, parts): (&Example, &Vec<Int>)| {
                one.data[place].int().is_some_and(|x| x == 0 || parts.contains(&x))
            };
            examples.iter().zip(&wanted).all(is_among)
        };
        let piles =
            Written::list((0..fields.len()).filter(is_part).map(|place| fields[place].term));
        let are_all = |(one, parts): (&Example, &Vec<Int>)| {
            piles.evaluate(&one.data).as_ref().and_then(multiset).as_ref() == Some(parts)
        };
        if examples.iter().zip(&wanted).all(are_all) {
            return Some((piles, piles.extent(&extents(fields)).item()));
        }
        let task = study.task(fields, &examples);
        let is_same = |view: &View| {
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

/// The paths to the items that differ between `parts`. Each of those must be a number, or a run of
/// one repeated item, such as `"xxx"`, which counts as its length. Otherwise `None`.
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
    let splittings =
        [Splitting::of_starts(inquiry.study)?, Splitting::of_items(inquiry.study, &fields)];
    let with_source = |splitting: Splitting| (splitting.source(inquiry.study, &fields), splitting);
    let mut splittings = Vec::from_iter(splittings.into_iter().flatten().map(with_source));
    // Prefer parts that can be computed from the fields, since the formula then need not call
    // `start`.
    splittings.sort_by_key(|(source, _)| source.is_none());
    for (source, splitting) in splittings {
        let study = &mut *inquiry.study;
        let Splitting { cases, shape, numbers } = &splitting;
        if let Some(part) = OnePart::new(study.problem, cases, numbers, shape.clone(), source)
            && part.adds_up(study, cases, numbers)?
        {
            // `learn` tries parts that no real case has, and the rules may fail on those. So its
            // failure is not reported as an error.
            let effort = study.effort;
            let learnt = effort.within(effort.left() / 3 * 2, || learn(&part, study));
            let Ok(Some(grundy)) = learnt else { break };
            inquiry.has_learnt_parts = true;
            return try_parts(inquiry, &part, &grundy, source.map(|(term, _)| term));
        }
    }
    Ok(None)
}

/// Tests the formula "the xor of the parts' Grundy values is not 0". The list of parts is first
/// computed by the term `source`, and if that fails, by calling the rules' `start`.
fn try_parts(
    inquiry: &mut Inquiry,
    part: &OnePart,
    grundy: &GrundyFormula,
    source: Option<Written>,
) -> Found {
    let fields = Vec::from_iter(inquiry.question.inputs.iter().map(|input| input.term));
    let whole = |parts: Written| {
        let variables =
            Vec::from_iter(part.columns().map(|name| Written::local(name, Sort::INTEGER)));
        let read =
            part.fields().iter().map(|&place| fields[place]).chain(variables.iter().copied());
        Formula::of(
            parts.each(&variables, grundy.of(&Vec::from_iter(read))).xor_all().differs(0),
            XOR_COST,
        )
    };
    if let Some(parts) = source {
        let found = inquiry.challenge(&whole(parts), Burden::Full)?;
        if found.is_some() || (inquiry.awaits_proof() && !grundy.has_met_constants) {
            return Ok(found);
        }
    }
    let burden = if grundy.has_met_constants { Burden::Implied } else { Burden::Full };
    let PartShape::Position { paths, .. } = part.shape().clone() else { return Ok(None) };
    let values = part.extent();
    let input = derived::input_for_parts(inquiry.question.inputs.len(), paths.len(), values);
    let formula = whole(input.term);
    inquiry.adopt(vec![(Derived::Parts(paths), input)])?;
    inquiry.challenge(&formula, burden)
}

/// A formula for the Grundy value of one part.
struct GrundyFormula {
    inputs: Vec<Written>,
    names: Vec<String>,
    formula: Formula,
    /// Whether the single parts that search solved are large enough to show the effect of every
    /// constant in the rules.
    has_met_constants: bool,
}

fn learn(part: &OnePart, whole: &mut Study) -> Result<Option<GrundyFormula>, Failure> {
    let mut study = Study::begin(part, whole.seed, whole.effort)?;
    let question = Question::new(&mut study, OutputLayout::Number, OutputSlot::Main)?;
    let (inputs, names) =
        question.inputs.iter().map(|input| (input.term, input.name.clone())).unzip();
    let mut found = match &question.inputs[..] {
        [size] => intervals::fit(part, size, &study, whole)?,
        _ => None,
    };
    if found.is_none() {
        let mut inquiry = Inquiry::new(&mut study, question, None);
        inquiry.is_about_part = true;
        found = inquiry.run()?.map(|survivor| survivor.formula);
    }
    let Some(formula) = found else { return Ok(None) };
    let has_met_constants = study.is_complete() || constants::beyond_search(&mut study).is_none();
    Ok(Some(GrundyFormula { inputs, names, formula, has_met_constants }))
}

impl GrundyFormula {
    /// The term for the Grundy value of a part, given `arguments` for the formula's inputs.
    fn of(&self, arguments: &[Written]) -> Written {
        if self.formula.is_short() {
            let pairs = Vec::from_iter(self.inputs.iter().copied().zip(arguments.iter().copied()));
            return substituted(self.formula.rules[0].answer, &pairs);
        }
        let read = Vec::from_iter(
            (0..self.inputs.len()).filter(|&i| self.formula.mentions(self.inputs[i])),
        );
        let parameters =
            Vec::from_iter(read.iter().map(|&i| Written::local(&self.names[i], Sort::INTEGER)));
        let renaming =
            Vec::from_iter(read.iter().map(|&i| self.inputs[i]).zip(parameters.iter().copied()));
        let function = Subroutine::new("grundy", &parameters, Sort::INTEGER, |body, _| {
            self.formula.map(|term| substituted(term, &renaming)).write(body, false);
        });
        function.call(&Vec::from_iter(read.iter().map(|&i| arguments[i])))
    }
}
