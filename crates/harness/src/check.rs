//! The one differential check.
//!
//! Every driver ends in [`check`]: an oracle's answers, printed as the judge would print them, against
//! a subject's output. It is sound as long as the oracle is, and the oracle is always named.

use boyi_cases::Case;

use crate::{Answer, Comparison, Failure, Statement};

/// Where an expected answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Evidence {
    /// An exact search of the rules.
    Search,
    /// The proved period of a heap game.
    Period,
    /// A catalog formula, which `verify` holds against search.
    Formula,
    /// The formula's own answers one move on.
    OnePly,
    /// A second method, written apart from the formula.
    SecondMethod,
    /// The `guess` of a rules file.
    Guess,
    /// Another program.
    Reference,
}

impl Evidence {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Period => "period",
            Self::Formula => "formula",
            Self::OnePly => "one-ply",
            Self::SecondMethod => "second-method",
            Self::Guess => "guess",
            Self::Reference => "against",
        }
    }

    /// Its name after "by".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Period => "the proved period",
            Self::Formula => "the formula",
            Self::OnePly => "one-ply consistency",
            Self::SecondMethod => "a second method",
            Self::Guess => "the file's guess",
            Self::Reference => "the --against program",
        }
    }
}

/// The result of a whole run, or how one input failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every compared answer agreed.
    Agree,
    /// The output differs.
    WrongAnswer,
    /// The subject crashed.
    RuntimeError,
    /// The subject took too long.
    TimeLimit,
    /// The subject took too much memory.
    MemoryLimit,
    /// The subject printed too much.
    OutputLimit,
    /// The answer varies between runs.
    Unstable,
    /// No answer could be compared.
    Inconclusive,
}

impl Verdict {
    /// Its name in reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agree => "agree",
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::Unstable => "unstable",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// What a subject did with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// What it printed.
    pub output: String,
    /// How it failed whatever it printed, and the particulars.
    pub fault: Option<(Verdict, String)>,
}

impl Reply {
    /// A run that ended well.
    pub fn printed(output: String) -> Self {
        Self { output, fault: None }
    }

    /// The same run, failed.
    pub fn failing(self, verdict: Verdict, detail: String) -> Self {
        Self { fault: Some((verdict, detail)), ..self }
    }
}

/// Something whose answers are in doubt: a formula, a known mistake, or a program.
pub trait Subject: Send {
    /// Runs it on one whole input.
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure>;

    /// Asks for half as much again of every limit, so that an input is not shrunk to where it only
    /// just exceeds one.
    fn set_lenient(&mut self, _lenient: bool) {}

    /// How to find out whether its answer varies.
    fn repeatability(&self) -> Repeatability {
        Repeatability::Certain
    }
}

/// A subject that several threads can run.
pub trait OpenSubject: Sync {
    /// The subject, for one thread.
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure>;
}

/// Whether a subject gives the same output for the same input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeatability {
    /// It does.
    Certain,
    /// Running it again will tell.
    Unknown,
    /// It may be seeded by the clock: running it in another second will tell.
    ReadsClock,
}

/// The right answers to one input.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(crate) answers: Vec<Answer>,
    pub(crate) evidence: Evidence,
}

impl Expected {
    pub(crate) fn output(&self, statement: &Statement) -> String {
        match &self.answers[..] {
            // A program's output is already in the judge's words, and is not told apart by case.
            [whole] if self.evidence == Evidence::Reference => whole.text.to_string(),
            answers => statement.output(answers),
        }
    }
}

/// An input on which the subject fails.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) input: Vec<Case>,
    pub(crate) verdict: Verdict,
    pub(crate) expected: Option<Expected>,
    pub(crate) got: String,
    pub(crate) details: Vec<String>,
    /// The index of the first case whose answer is wrong.
    pub(crate) culprit: Option<usize>,
}

/// How `reply` fails on `input`, if it does. With nothing expected, only a fault can fail it.
pub(crate) fn check(
    statement: &Statement,
    comparison: Comparison,
    input: &[Case],
    expected: Option<&Expected>,
    reply: Reply,
) -> Option<Finding> {
    let Reply { output: got, fault } = reply;
    let mut culprit = None;
    let (verdict, details) = match (fault, expected) {
        (Some((verdict, detail)), _) => (verdict, vec![detail]),
        (None, None) => return None,
        (None, Some(expected)) => {
            let wanted = expected.output(statement);
            if comparison.accepts(&wanted, &got) {
                return None;
            }
            if let Some(token) = comparison.first_difference(&wanted, &got) {
                let mut tokens = 0;
                culprit = expected.answers.iter().position(|answer| {
                    tokens += statement.text(answer).split_ascii_whitespace().count();
                    tokens > token
                });
            }
            (
                Verdict::WrongAnswer,
                Vec::from_iter(comparison.hint(statement.words(), &wanted, &got)),
            )
        }
    };
    Some(Finding {
        input: input.to_vec(),
        verdict,
        expected: expected.cloned(),
        got,
        details,
        culprit,
    })
}
