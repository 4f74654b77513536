//! A sample of the problem's statement.

use std::fmt::{self, Display, Formatter};

use boyi_cases::Case;

use crate::compare::Comparison;
use crate::failure::Failure;
use crate::statement::{Answer, Statement};
use crate::verdict::Evidence;
use crate::wording::one_line;

/// How the rules fail a sample.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SampleFault {
    /// The declared format refuses its input, for this reason.
    Malformed(String),
    /// `valid` refuses this case of it.
    Invalid(String),
    /// On `input` the sample has `stated`, but the oracle `by` gives `right`.
    Contradicted {
        input: String,
        stated: String,
        by: Evidence,
        right: String,
        details: Vec<String>,
    },
}

impl Display for SampleFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Malformed(why) => write!(f, "the declared format refuses its input: {why}"),
            Self::Invalid(case) => write!(f, "`valid` refuses its case {}", one_line(case)),
            Self::Contradicted { input, stated, by, right, details } => {
                write!(f, "they contradict it\n  on: {}", one_line(input))?;
                write!(f, "\n  the sample says: {}", one_line(stated))?;
                write!(f, "\n  {} gives: {}", by.phrase(), one_line(right))?;
                details.iter().try_for_each(|detail| write!(f, "\n  {detail}"))
            }
        }
    }
}

/// An input of the statement, with the output that the statement gives for it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// How a message refers to the sample, such as "the sample on line 5".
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
            Self::wrong_rules(statement, name, SampleFault::Malformed(error.to_string()))
        })?;
        let read = |comparison| statement.read_answers(output, cases.len(), comparison);
        let answers = read(Comparison::Tokens).or_else(|| read(Comparison::IgnoreCase));
        Ok(Self { name: name.to_owned(), cases, output: output.to_owned(), answers })
    }

    pub(crate) fn wrong_rules(statement: &Statement, name: &str, fault: SampleFault) -> Failure {
        let (game, sample) = (statement.name().to_owned(), name.to_owned());
        Failure::WrongRules { game, sample, fault: Box::new(fault) }
    }

    /// Each case with its stated answer. There are none if the output cannot be split by case.
    pub fn answered(&self) -> impl Iterator<Item = (&Case, &Answer)> {
        self.cases.iter().zip(self.answers.iter().flatten())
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
