//! Checks formulas against the samples of the statement, which may be far too large for search.

use boyi_cases::Case;
use boyi_engine::{Failure, HackOptions, Judging, Sample, SampleFault, check_derived};
use hashbrown::HashMap;

use crate::print::WholeFormula;
use crate::study::Study;

/// A part of a sample on which a formula is wrong.
pub(crate) struct Contradiction {
    /// The input of that part, on one line.
    pub(crate) input: String,
    /// The case and its stated output. `None` if the sample has several cases, and its output
    /// cannot be split among them.
    pub(crate) answered: Option<(Case, String)>,
}

/// The first sample that `whole` gets wrong. Nothing is checked if the judge accepts more than one
/// output, since a different answer may be right too.
pub(crate) fn contradiction(
    whole: &WholeFormula,
    study: &mut Study,
) -> Result<Option<Contradiction>, Failure> {
    let (problem, format) = (study.problem, study.format());
    let cases = || problem.stated_samples().iter().flat_map(Sample::cases);
    if problem.stated_samples().is_empty() || problem.judging() != Judging::Comparison {
        return Ok(None);
    }
    let mut answers = HashMap::new();
    for case in cases() {
        let mut labels = Vec::new();
        for &(question, formula) in &whole.slots {
            let rows = match whole.layout.is_single() && question.reads_only_fields(formula) {
                true => Some(vec![format.data(case)]),
                false => question.rows(case, study)?,
            };
            let own = rows.and_then(|rows| rows.iter().map(|row| formula.label(row)).collect());
            labels.push((question.slot, own));
        }
        let answer = whole.layout.output(|slot| labels.iter().find(|own| own.0 == slot)?.1.clone());
        // A formula that fails on this case counts as wrong, so give an answer that cannot match.
        answers.insert(case, answer.unwrap_or_else(|| boyi_engine::Answer::new("nothing", None)));
    }
    let formula = |case: &Case| answers.get(case).cloned();
    // Ignore letter case: a formula that says `YES` is right where the sample says `Yes`.
    let statement = problem.statement().clone().with_ignore_case(Some(true));
    match check_derived(&formula, problem, &statement, &HackOptions::default()) {
        Err(Failure::WrongRules { ref fault, .. })
            if let SampleFault::Contradicted { input, stated, .. } = &**fault =>
        {
            let case = cases().find(|case| format.inline(case) == *input);
            let answered = case.map(|case| (case.clone(), whole.layout.respelt(stated)));
            Ok(Some(Contradiction { input: input.clone(), answered }))
        }
        other => other.map(|()| None),
    }
}
