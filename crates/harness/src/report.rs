//! What a run found, and on what evidence.

use std::fmt::{self, Display, Formatter};

use boyi_cases::Case;
use boyi_rules::Outcome;

use crate::check::Finding;
use crate::{Answer, Evidence, Explanation, Statement, Verdict};

/// The most lines, and characters a line, of an output that a report shows. An input is shown whole.
const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 200;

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
    /// Those that the first player wins.
    pub wins: u64,
    /// Those that the first player loses.
    pub losses: u64,
    /// Those that are drawn.
    pub draws: u64,
}

impl Coverage {
    pub(crate) fn new(what: impl Into<String>, evidence: Option<Evidence>) -> Self {
        Self {
            what: what.into(),
            evidence,
            exhaustive: false,
            cases: 0,
            wins: 0,
            losses: 0,
            draws: 0,
        }
    }

    pub(crate) fn count(&mut self, answer: &Answer) {
        self.cases += 1;
        match answer.outcome {
            Some(Outcome::Win) => self.wins += 1,
            Some(Outcome::Loss) => self.losses += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.evidence = self.evidence.or(other.evidence);
        self.cases += other.cases;
        self.wins += other.wins;
        self.losses += other.losses;
        self.draws += other.draws;
    }
}

/// An input on which the subject fails.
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
    /// The particulars of a crash or a limit, and advice.
    pub details: Vec<String>,
    /// Why the right output is right.
    pub explanation: Option<Explanation>,
    pub(crate) answers: Vec<Answer>,
}

impl Counterexample {
    pub(crate) fn new(
        statement: &Statement,
        finding: Finding,
        explanation: Option<Explanation>,
    ) -> Self {
        Self {
            input: statement.input(&finding.input),
            cases: finding.input,
            expected: finding.expected.as_ref().map(|expected| expected.output(statement)),
            oracle: finding.expected.as_ref().map(|expected| expected.evidence),
            answers: finding.expected.map_or(Vec::new(), |expected| expected.answers),
            got: finding.got,
            details: finding.details,
            explanation,
        }
    }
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
    /// Cases left out because their answer was beyond the budget.
    pub skipped: u64,
    /// What else a reader must know to weigh the verdict.
    pub notes: Vec<String>,
    /// The failing input, if there is one.
    pub counterexample: Option<Counterexample>,
    /// A command that finds it again.
    pub reproduce: Option<String>,
}

impl Report {
    pub(crate) fn new(statement: &Statement, seed: u64) -> Self {
        Self {
            game: statement.name().to_owned(),
            verdict: Verdict::Inconclusive,
            seed,
            coverage: Vec::new(),
            skipped: 0,
            notes: Vec::new(),
            counterexample: None,
            reproduce: None,
        }
    }

    /// Settles the verdict. A run that compared nothing does not agree.
    pub(crate) fn conclude(mut self, failure: Option<(Verdict, Counterexample)>) -> Self {
        self.coverage.retain(|coverage| coverage.cases > 0);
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

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Text from a subject, made safe for a terminal and cut to a screen.
fn write_excerpt(f: &mut Formatter, text: &str) -> fmt::Result {
    if text.trim().is_empty() {
        return writeln!(f, "    (nothing)");
    }
    for line in text.lines().take(SHOWN_LINES) {
        let shown: String = line.chars().take(SHOWN_WIDTH).collect();
        writeln!(
            f,
            "    {}{}",
            printable(&shown),
            if shown.len() < line.len() { "..." } else { "" }
        )?;
    }
    match text.lines().count().saturating_sub(SHOWN_LINES) {
        0 => Ok(()),
        more => writeln!(f, "    ... and {}", counted(more as u64, "more line")),
    }
}

fn printable(line: &str) -> String {
    let escape = |c: char| {
        if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() }
    };
    line.chars().map(escape).collect()
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "  input:")?;
        self.input.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        if let (Some(expected), Some(oracle)) = (&self.expected, self.oracle) {
            writeln!(f, "  expected, by {}:", oracle.phrase())?;
            write_excerpt(f, expected)?;
        }
        writeln!(f, "  got:")?;
        write_excerpt(f, &self.got)?;
        for line in self.details.iter().flat_map(|detail| detail.lines()) {
            writeln!(f, "  {}", printable(line))?;
        }
        if let Some(explanation) = &self.explanation {
            writeln!(f, "  why:")?;
            explanation
                .brief()
                .to_string()
                .lines()
                .try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        Ok(())
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{:>11}  {}", grouped(self.cases), self.what)?;
        let Some(evidence) = self.evidence else {
            return write!(f, "; only for crashes and time-outs, as no answer is known");
        };
        write!(f, "; by {}", evidence.phrase())?;
        if self.wins + self.losses + self.draws == self.cases {
            write!(f, " ({} won, {} lost", grouped(self.wins), grouped(self.losses))?;
            if self.draws > 0 {
                write!(f, ", {} drawn", grouped(self.draws))?;
            }
            write!(f, ")")?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (game, verdict, cases) =
            (&self.game, self.verdict.name(), counted(self.cases(), "case"));
        if let Some(counterexample) = &self.counterexample {
            write!(
                f,
                "{game}: {verdict} (seed {}, {cases} compared)\n{counterexample}",
                self.seed
            )?;
        } else {
            writeln!(f, "{game}: {verdict} on {cases} (seed {})", self.seed)?;
            self.coverage.iter().try_for_each(|coverage| writeln!(f, "{coverage}"))?;
            if self.skipped > 0 {
                writeln!(f, "{:>11}  skipped, as beyond the budget", grouped(self.skipped))?;
            }
        }
        self.notes
            .iter()
            .flat_map(|note| note.lines())
            .try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
        match &self.reproduce {
            Some(command) if self.counterexample.is_some() => writeln!(f, "  reproduce: {command}"),
            _ => Ok(()),
        }
    }
}
