//! Holding the rules against the statement's samples.

use std::slice;

use boyi_cases::Case;

use crate::acceptor::{self, Acceptor};
use crate::compare::Comparison;
use crate::drivers::options::HackOptions;
use crate::failure::{Failure, within_budget};
use crate::finding::Expected;
use crate::formula::Formula;
use crate::judging::Judging;
use crate::metered::MeteredSession;
use crate::oracle::{BySearch, Derived, Oracles, OwnFormula, SearchEffort};
use crate::problem::Problem;
use crate::sample::{Sample, SampleFault};
use crate::statement::Statement;
use crate::tuning;
use crate::verdict::Evidence;

/// Checks the rules against the problem's own samples, and against those of `options`, which are in
/// the format and words of `statement`. Returns a remark on each sample that has a case beyond
/// search.
pub fn check_samples(
    problem: &dyn Problem,
    statement: &Statement,
    options: &HackOptions,
) -> Result<Vec<String>, Failure> {
    let mut oracles = match problem.judging() {
        Judging::Play { is_searched: false, .. } => Oracles::default(),
        _ => Oracles::of(BySearch { heeds_regions: true }),
    };
    if problem.formula_evidence() == Some(Evidence::Formula) {
        oracles = oracles.then(OwnFormula::new(Evidence::Formula));
    }
    check_by(&oracles, problem, statement, options)
}

/// Checks a `formula` that was derived from the rules against the same samples as
/// [`check_samples`], including those beyond search. The formula is proved to match the rules, so a
/// sample that it fails shows that the rules are wrong.
pub fn check_derived(
    formula: &dyn Formula,
    problem: &dyn Problem,
    statement: &Statement,
    options: &HackOptions,
) -> Result<(), Failure> {
    let oracle = Derived(Box::new(|case: &Case| formula.answer(case)));
    check_by(&Oracles::of(oracle), problem, statement, options).map(drop)
}

/// Fails if `oracles` contradict a sample. Returns a remark on each sample that they do not wholly reach.
pub(super) fn check_by(
    oracles: &Oracles,
    problem: &dyn Problem,
    statement: &Statement,
    options: &HackOptions,
) -> Result<Vec<String>, Failure> {
    let (mut session, mut remarks) = (MeteredSession::new(problem), Vec::new());
    // The problem's own samples use its own output words, even if the user has named another
    // judge's. The user's choice on letter case applies to them all the same.
    let ignores_case = statement.ignores_case().or(problem.statement().ignores_case());
    let own_statement = problem.statement().clone().with_ignore_case(ignores_case);
    let own = problem.stated_samples().iter().map(|sample| (sample, &own_statement));
    for (sample, statement) in own.chain(options.samples.iter().map(|sample| (sample, statement))) {
        // Spacing is ignored, since a sample is pasted from a web page with whatever white space
        // that had.
        let comparison = options.comparison.of_words().under(statement);
        let acceptor = &*acceptor::of_outputs(problem, statement, comparison, options.checker);
        let check =
            Check { sample, statement, comparison, oracles, acceptor, session: &mut session };
        let unchecked = check.run()?;
        let which = match &unchecked[..] {
            [] => continue,
            _ if unchecked.len() == sample.cases.len() => format!("{} is", sample.name),
            [index] => format!("case {} of {} is", index + 1, sample.name),
            [index, ..] => format!(
                "{} cases of {}, from case {} on, are",
                unchecked.len(),
                sample.name,
                index + 1
            ),
        };
        remarks.push(format!("{which} beyond search, and so not checked"));
    }
    Ok(remarks)
}

struct Check<'c, 'a, 'o> {
    sample: &'c Sample,
    statement: &'c Statement,
    comparison: Comparison,
    oracles: &'c Oracles<'o>,
    acceptor: &'c dyn Acceptor,
    session: &'c mut MeteredSession<'a>,
}

impl Check<'_, '_, '_> {
    /// Checks the sample, and returns the indices of the cases that could not be checked.
    fn run(mut self) -> Result<Vec<usize>, Failure> {
        let (sample, statement) = (self.sample, self.statement);
        let mut found = Vec::new();
        for case in &sample.cases {
            if self.session.is_valid(case)? == Some(false) {
                return Err(self.wrong(SampleFault::Invalid(statement.format().inline(case))));
            }
            // After one case is beyond search, more probably are. So each later one gets a smaller budget.
            let steps = match found.iter().filter(|it: &&Option<_>| it.is_none()).count() {
                0 => tuning::THOROUGH_STEPS,
                missed => tuning::USUAL_STEPS / missed as u64,
            };
            found.push(self.oracles.expect(
                slice::from_ref(case),
                self.session,
                SearchEffort::Steps(steps),
            )?);
        }
        let mut unchecked = Vec::new();
        if let Some(all) = found.iter().cloned().collect::<Option<Vec<_>>>() {
            let evidence = all.iter().map(|it| it.evidence).max().unwrap_or(Evidence::Search);
            let expected =
                Expected::new(all.into_iter().flat_map(|it| it.answers).collect(), evidence);
            if !self.compare(&sample.cases, &expected, &sample.output)? {
                unchecked.extend(0..sample.cases.len());
            }
            return Ok(unchecked);
        }
        // If the sample's output could not be split by case, each right answer says how many of its words
        // belong to that case. This works only up to the first case that is beyond search.
        let mut words =
            Some(sample.output.split_ascii_whitespace()).filter(|_| self.acceptor.is_equality());
        for (index, (case, expected)) in sample.cases.iter().zip(&found).enumerate() {
            words = words.filter(|_| expected.is_some());
            let stated = match (&sample.answers, &mut words, expected) {
                (Some(answers), ..) => Some(statement.output(&answers[index..=index])),
                (None, Some(words), Some(expected)) => {
                    let count = expected.output(statement).split_ascii_whitespace().count();
                    Some(Vec::from_iter(words.take(count)).join(" "))
                }
                _ => None,
            };
            match (expected, stated) {
                (Some(expected), Some(stated))
                    if self.compare(slice::from_ref(case), expected, &stated)? => {}
                _ => unchecked.push(index),
            }
        }
        Ok(unchecked)
    }

    /// Judges the sample's output, `stated`. Returns true if it is right, false if the acceptor ran
    /// out of budget, and an error if it is wrong.
    fn compare(
        &mut self,
        cases: &[Case],
        expected: &Expected,
        stated: &str,
    ) -> Result<bool, Failure> {
        let statement = self.statement;
        let Some(ruling) =
            within_budget(self.acceptor.object(cases, expected, stated, self.session))?
        else {
            return Ok(false);
        };
        let Some(objection) = ruling else { return Ok(true) };
        let (mut input, mut right, mut stated) =
            (statement.input(cases), expected.output(statement), stated);
        if let [case] = cases {
            input = statement.format().inline(case);
        } else if let Some((index, answers)) = objection.culprit.zip(self.sample.answers.as_ref()) {
            input = statement.format().inline(&cases[index]);
            (right, stated) = (
                statement.text(&expected.answers[index]).to_owned(),
                statement.text(&answers[index]),
            );
        }
        let hint = self.comparison.hint(statement.words(), &right, stated);
        let hint = hint.filter(|_| self.acceptor.is_equality()).map(|hint| hint.to_string());
        Err(self.wrong(SampleFault::Contradicted {
            input,
            stated: stated.to_owned(),
            by: expected.evidence,
            right,
            details: objection.details.into_iter().chain(hint).collect(),
        }))
    }

    fn wrong(&self, fault: SampleFault) -> Failure {
        Sample::wrong_rules(self.statement, &self.sample.name, fault)
    }
}
