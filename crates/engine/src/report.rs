//! What a run found, and on what evidence.

mod text;

use boyi_cases::{Case, Reach};
use boyi_game::Outcome;

use crate::explain::Explanation;
use crate::finding::{Expected, Finding};
use crate::judging::Utterance;
use crate::note::Note;
use crate::statement::Statement;
use crate::subject::Usage;
use crate::verdict::{Evidence, Verdict};

/// One kind of input that was run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Which inputs.
    pub what: String,
    /// Where their answers came from; `None` if they were run only for crashes and time-outs.
    pub evidence: Option<Evidence>,
    /// Whether every case that `what` names was run.
    pub exhaustive: bool,
    /// How many cases.
    pub cases: u64,
    /// How many of the cases the first player wins.
    pub wins: u64,
    /// How many of the cases the first player loses.
    pub losses: u64,
    /// How many of the cases are drawn.
    pub draws: u64,
}

impl Coverage {
    pub(crate) fn new(evidence: Option<Evidence>) -> Self {
        Self {
            what: String::new(),
            evidence,
            exhaustive: false,
            cases: 0,
            wins: 0,
            losses: 0,
            draws: 0,
        }
    }

    pub(crate) fn count(&mut self, outcome: Option<Outcome>) {
        self.cases += 1;
        match outcome {
            Some(Outcome::Win) => self.wins += 1,
            Some(Outcome::Loss) => self.losses += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.cases += other.cases;
        self.wins += other.wins;
        self.losses += other.losses;
        self.draws += other.draws;
    }
}

/// An input on which the subject fails. It is shown with a long input cut short, or whole with `{:#}`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// A whole input, as the judge would give it.
    pub input: String,
    /// The cases in it.
    pub cases: Vec<Case>,
    /// The right output, unless no oracle reaches this input.
    pub expected: Option<String>,
    /// Where the right output came from.
    pub oracle: Option<Evidence>,
    /// What the subject printed.
    pub got: String,
    /// What it printed on another run, if its answer varies.
    pub got_again: Option<String>,
    /// Further inputs with its outputs, if it has contradicted itself over several runs.
    pub other_runs: Vec<(String, String)>,
    /// The particulars of a crash, a limit or a contradiction.
    pub details: Vec<String>,
    /// What else a reader must know about it.
    pub notes: Vec<Note>,
    /// Why the right output is right.
    pub explanation: Option<Explanation>,
    /// What was said, in interactive play. `got` is then the program's part of it.
    pub dialogue: Vec<Utterance>,
    /// What `expected` is made from.
    pub(crate) answers: Option<Expected>,
    /// Whether the fault is a wrong output, and not a crash or a limit.
    differs: bool,
}

impl Counterexample {
    pub(crate) fn new(statement: &Statement, finding: Finding) -> Self {
        let oracle = finding.evidence();
        let answers = finding.expected.filter(|it| it.has_output() && finding.dialogue.is_empty());
        let mut runs = finding.contradiction.into_iter();
        let (cases, got) = runs.next().unwrap_or((finding.input, finding.got));
        Self {
            input: statement.input(&cases),
            cases,
            expected: answers.as_ref().map(|expected| expected.output(statement)),
            oracle,
            got,
            got_again: finding.got_again,
            other_runs: runs.map(|(input, got)| (statement.input(&input), got)).collect(),
            details: finding.details,
            notes: Vec::new(),
            explanation: None,
            dialogue: finding.dialogue,
            answers,
            differs: matches!(finding.verdict, Verdict::WrongAnswer | Verdict::Disputed),
        }
    }
}

/// The fresh run that took the most time, or the most memory.
#[derive(Clone, Debug)]
pub struct Peak {
    /// What it took.
    pub usage: Usage,
    /// The start of its input.
    pub input: String,
    /// The kind of that input, as in [`Coverage::what`].
    pub lane: String,
}

/// The greatest demands that a program made in a fresh process.
#[derive(Clone, Debug)]
pub struct Peaks {
    /// The run that took the most CPU time.
    pub time: Peak,
    /// The run that took the most memory.
    pub memory: Peak,
}

/// The result of checking one subject on one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The name of the game.
    pub game: String,
    /// The result.
    pub verdict: Verdict,
    /// The seed of the random choices.
    pub seed: u64,
    /// What was run.
    pub coverage: Vec<Coverage>,
    /// How near the declared limits the compared cases came; empty where `coverage` gives the ranges.
    pub reach: Vec<Reach>,
    /// Like `reach`, but for wins, losses and draws apart. It is empty unless the outcome of every
    /// compared case is known.
    pub reach_by_outcome: Vec<(Outcome, Vec<Reach>)>,
    /// Like `reach`, but for the cases that were run only for crashes and time-outs.
    pub unjudged_reach: Vec<Reach>,
    /// The most time and memory that a fresh run took.
    pub peaks: Option<Peaks>,
    /// Cases left out because their answer was beyond the budget.
    pub skipped: u64,
    /// What else a reader must know to weigh the verdict.
    pub notes: Vec<Note>,
    /// The failing input, if there is one.
    pub counterexample: Option<Counterexample>,
    /// A command that finds the counterexample again, if the caller has supplied one.
    pub reproduce: Option<String>,
}

impl Report {
    pub(crate) fn new(statement: &Statement, seed: u64) -> Self {
        Self {
            game: statement.name().to_owned(),
            verdict: Verdict::Inconclusive,
            seed,
            coverage: Vec::new(),
            reach: Vec::new(),
            reach_by_outcome: Vec::new(),
            unjudged_reach: Vec::new(),
            peaks: None,
            skipped: 0,
            notes: Vec::new(),
            counterexample: None,
            reproduce: None,
        }
    }

    /// Sets the final verdict. A run that compared no answers is never reported as agreeing.
    pub(crate) fn conclude(mut self, failure: Option<(Verdict, Counterexample)>) -> Self {
        let clean = if self.cases() > 0 { Verdict::Agree } else { Verdict::Inconclusive };
        (self.verdict, self.counterexample) =
            failure.map_or((clean, None), |(verdict, example)| (verdict, Some(example)));
        self
    }

    /// How many answers were compared.
    pub fn cases(&self) -> u64 {
        self.coverage.iter().filter(|part| part.evidence.is_some()).map(|part| part.cases).sum()
    }

    /// How many cases were run only for crashes and time-outs.
    pub fn unjudged(&self) -> u64 {
        self.coverage.iter().filter(|part| part.evidence.is_none()).map(|part| part.cases).sum()
    }
}
