//! A sample of the problem's statement.

use boyi_cases::Case;

use crate::compare::Comparison;
use crate::failure::Failure;
use crate::statement::{Answer, Statement};

/// An input of the statement, with the output that the statement gives for it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Where it stands, for a message.
    pub(crate) name: String,
    pub(crate) cases: Vec<Case>,
    pub(crate) output: String,
    /// The output of each case, if that can be told without solving them.
    pub(crate) answers: Option<Vec<Answer>>,
}

impl Sample {
    /// Reads `input` in the format of `statement`. `name` is a phrase such as "the sample on line 5".
    pub fn new(
        statement: &Statement,
        name: &str,
        input: &str,
        output: &str,
    ) -> Result<Self, Failure> {
        let cases = statement.format().parse(input).map_err(|error| {
            Self::wrong_rules(
                statement,
                name,
                &format!("the declared format refuses its input: {error}"),
            )
        })?;
        let read = |comparison| statement.read_answers(output, cases.len(), comparison);
        let answers = read(Comparison::Tokens).or_else(|| read(Comparison::IgnoreCase));
        Ok(Self { name: name.to_owned(), cases, output: output.to_owned(), answers })
    }

    pub(crate) fn wrong_rules(statement: &Statement, name: &str, why: &str) -> Failure {
        Failure::Broken(format!(
            "{}: the rules are wrong, unless {name} is miscopied or of another problem: {why}",
            statement.name()
        ))
    }

    /// The output that the statement gives.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The cases of its input.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }
}
