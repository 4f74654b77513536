//! The acceptors of problems with several right outputs.

use boyi_cases::Case;

use crate::acceptor::Acceptor;
use crate::compare::Comparison;
use crate::failure::Failure;
use crate::finding::Expected;
use crate::judging::{Objection, OutputChecker};
use crate::metered::MeteredSession;
use crate::statement::Statement;
use crate::tuning;
use crate::verdict::Evidence;
use crate::wording::one_line;

/// Asks the `check` function of the rules file. The session has already made sure that `check` accepts
/// search's own answer, so an output equal to that answer passes at once.
pub(crate) struct OwnChecker<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) comparison: Comparison,
}

impl Acceptor for OwnChecker<'_> {
    fn object(
        &self,
        input: &[Case],
        expected: &Expected,
        output: &str,
        session: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure> {
        if expected
            .output(self.statement)
            .split_ascii_whitespace()
            .eq(output.split_ascii_whitespace())
        {
            return Ok(None);
        }
        let is_in_reach = expected.evidence == Evidence::Search;
        let steps = if is_in_reach { tuning::MOST_SEARCH_STEPS } else { tuning::USUAL_STEPS };
        let mut check = |ignore_case| {
            session
                .metered(steps, |session, meter| session.check(input, output, ignore_case, meter))
        };
        let objection = check(self.comparison == Comparison::IgnoreCase)?;
        if objection.is_some()
            && self.comparison.leaves_case_open(self.statement)
            && check(true)?.is_none()
        {
            return Err(Failure::LetterCase(one_line(output)));
        }
        Ok(objection)
    }

    /// `check` does its own searches, and is never given an answer to compare with.
    fn uses_outside_answers(&self) -> bool {
        false
    }
}

/// Asks a checker program that the user has named. On each input it must first accept the right answer.
/// If it does not, the checker is reported as broken and the subject is not accused.
pub(crate) struct OutsideChecker<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) checker: &'a dyn OutputChecker,
}

impl Acceptor for OutsideChecker<'_> {
    fn object(
        &self,
        input: &[Case],
        expected: &Expected,
        output: &str,
        _: &mut MeteredSession,
    ) -> Result<Option<Objection>, Failure> {
        let (input, answer) = (self.statement.input(input), expected.output(self.statement));
        let at_fault = |problem: String, output: &str| Failure::UnfitChecker {
            problem,
            input: input.clone(),
            output: output.to_owned(),
            by: expected.evidence,
            answer: answer.clone(),
        };
        let refusal = |output: &str| {
            let ruling = self.checker.refusal(&input, output, &answer);
            ruling.map_err(|failure| at_fault(failure.to_string(), output))
        };
        if let Some(reason) = refusal(&answer)? {
            return Err(at_fault(
                format!("the checker refuses the right answer: {reason}"),
                &answer,
            ));
        }
        let reason = if output == answer { None } else { refusal(output)? };
        Ok(reason.map(|reason| Objection {
            details: vec![format!("The checker refuses the output: {reason}")],
            culprit: None,
        }))
    }
}
