//! The acceptors of problems with one right output.

use boyi_cases::Case;

use crate::acceptor::Acceptor;
use crate::compare::Comparison;
use crate::failure::{Failure, within_budget};
use crate::finding::Expected;
use crate::judging::Objection;
use crate::metered::MeteredSession;
use crate::statement::Statement;
use crate::tuning;
use crate::verdict::Evidence;

/// Objects to an output that differs from the right answers, printed as the judge would print them.
pub(crate) struct Equal<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) comparison: Comparison,
}

impl Acceptor for Equal<'_> {
    fn object(
        &self,
        _: &[Case],
        expected: &Expected,
        output: &str,
        _: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure> {
        let Self { statement, comparison } = *self;
        let wanted = expected.output(statement);
        if comparison.accepts(&wanted, output) {
            return Ok(None);
        }
        let mut token = comparison.first_difference(&wanted, output);
        if comparison.leaves_case_open(statement) {
            let in_substance = Comparison::IgnoreCase.first_difference(&wanted, output);
            if let (Some(token), None) = (token, in_substance) {
                let word = output.split_ascii_whitespace().nth(token).unwrap_or_default();
                return Err(Failure::LetterCase(word.to_owned()));
            }
            token = in_substance;
        }
        let culprit = token.and_then(|token| {
            let mut tokens = 0;
            expected.answers.iter().position(|answer| {
                tokens += statement.text(answer).split_ascii_whitespace().count();
                tokens > token
            })
        });
        Ok(Some(Objection { details: Vec::new(), culprit }))
    }

    fn is_equality(&self) -> bool {
        true
    }
}

/// [`Equal`] for a formula in Rust, whose winning moves and symmetries are checked too.
pub(crate) struct EqualWithMoves<'a>(pub(crate) Equal<'a>);

impl Acceptor for EqualWithMoves<'_> {
    fn object(
        &self,
        input: &[Case],
        expected: &Expected,
        output: &str,
        session: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure> {
        if let Some(objection) = self.0.object(input, expected, output, session)? {
            return Ok(Some(objection));
        }
        let by_search = expected.evidence == Evidence::Search;
        let flaw = session.metered(tuning::MOST_SEARCH_STEPS, |session, meter| {
            let mut flaws = input.iter().map(|case| session.flaw(case, by_search, meter));
            flaws.find_map(Result::transpose).transpose()
        });
        let flaw = within_budget(flaw)?.flatten();
        Ok(flaw.map(|flaw| Objection { details: vec![flaw], culprit: None }))
    }

    fn is_equality(&self) -> bool {
        true
    }
}
