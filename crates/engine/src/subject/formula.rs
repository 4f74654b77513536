//! A problem's own formula or guess, as a subject.

use boyi_cases::Case;

use crate::failure::Failure;
use crate::metered::MeteredSession;
use crate::problem::Problem;
use crate::statement::Statement;
use crate::subject::{OpenSubject, Reply, Subject};

pub(crate) struct FormulaOf<'a>(pub(crate) &'a dyn Problem);

impl<'a> FormulaOf<'a> {
    pub(crate) fn subject(&self) -> Box<dyn Subject + 'a> {
        Box::new(RunningFormula(MeteredSession::new(self.0)))
    }
}

impl OpenSubject for FormulaOf<'_> {
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure> {
        Ok(self.subject())
    }
}

struct RunningFormula<'a>(MeteredSession<'a>);

impl Subject for RunningFormula<'_> {
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        Ok(Reply::printed(statement.output(&self.0.formula(input)?)))
    }
}
