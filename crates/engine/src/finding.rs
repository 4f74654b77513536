//! What is expected on an input, and an input on which a subject fails.

use boyi_cases::Case;

use crate::judging::Utterance;
use crate::ply::Ply;
use crate::statement::{Answer, Statement};
use crate::verdict::{Evidence, Verdict};

/// What an oracle expects of a subject on one input.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(crate) evidence: Evidence,
    /// The answer to each case; empty if they are not known one by one.
    pub(crate) answers: Vec<Answer>,
    /// The whole output exactly as a reference printed it. It is `None` for other oracles, and if
    /// the output could be read as one of the judge's words, such as `YES`, for each case.
    pub(crate) verbatim: Option<String>,
    /// Used in place of `answers` where none is known: for each case, the cases one move on.
    pub(crate) plies: Vec<Ply>,
}

impl Expected {
    pub(crate) fn new(answers: Vec<Answer>, evidence: Evidence) -> Self {
        Self { evidence, answers, verbatim: None, plies: Vec::new() }
    }

    pub(crate) fn fitting(plies: Vec<Ply>) -> Self {
        Self { plies, ..Self::new(Vec::new(), Evidence::OnePly) }
    }

    /// Stands for the answers to an input that is judged only by what happens in play.
    pub(crate) fn by_play(input: &[Case]) -> Self {
        Self::new(vec![Answer::new("", None); input.len()], Evidence::Play)
    }

    /// Whether it says what the output is.
    pub(crate) fn has_output(&self) -> bool {
        self.plies.is_empty() && self.evidence != Evidence::Play
    }

    pub(crate) fn output(&self, statement: &Statement) -> String {
        self.verbatim.clone().unwrap_or_else(|| statement.output(&self.answers))
    }

    /// What is expected on the case at `index` alone.
    pub(crate) fn of_case(&self, index: usize) -> Option<Self> {
        Some(Self::new(vec![self.answers.get(index)?.clone()], self.evidence))
    }
}

/// One input, and what a subject printed for it.
pub(crate) type Exchange = (Vec<Case>, String);

/// An input on which the subject fails.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) input: Vec<Case>,
    pub(crate) verdict: Verdict,
    pub(crate) expected: Option<Expected>,
    pub(crate) got: String,
    /// What another run printed, if the answer varies.
    pub(crate) got_again: Option<String>,
    pub(crate) details: Vec<String>,
    /// The index of the first case whose answer is wrong.
    pub(crate) culprit: Option<usize>,
    /// What was said, in interactive play.
    pub(crate) dialogue: Vec<Utterance>,
    /// The runs whose answers cannot all be right, if the subject has contradicted itself.
    pub(crate) contradiction: Vec<Exchange>,
    /// Whether it comes from a warm rerun, so that a fresh process has to repeat it.
    pub(crate) was_warm: bool,
}

impl Finding {
    pub(crate) fn new(input: &[Case], verdict: Verdict, expected: Option<&Expected>) -> Self {
        Self {
            input: input.to_vec(),
            verdict,
            expected: expected.cloned(),
            got: String::new(),
            got_again: None,
            details: Vec::new(),
            culprit: None,
            dialogue: Vec::new(),
            contradiction: Vec::new(),
            was_warm: false,
        }
    }

    pub(crate) fn evidence(&self) -> Option<Evidence> {
        self.expected.as_ref().map(|expected| expected.evidence)
    }

    /// The index of the case that is known to be answered wrongly.
    pub(crate) fn wrong_case(&self) -> Option<usize> {
        self.culprit.or((self.input.len() == 1).then_some(0))
    }
}
