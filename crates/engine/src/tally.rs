//! The counts and the findings of one turn, or of a whole run.

use boyi_cases::{Case, Format, Maxima, Reach};
use boyi_game::Outcome;

use crate::examiner::Examined;
use crate::failure::Failure;
use crate::finding::Finding;
use crate::oracle::reference::AnswerShape;
use crate::report::Coverage;
use crate::statement::Statement;
use crate::subject::Usage;
use crate::verdict::Evidence;
use crate::wording::{counted, cut};

/// The most characters of an input's first case that a report shows in its "Peak time" and "Peak
/// memory" lines.
const PEAK_WIDTH: usize = 40;

/// The greatest values of the fields are recorded apart for each of these outcomes. `None` stands
/// for cases whose outcome is not known.
const OUTCOMES: [Option<Outcome>; 4] =
    [Some(Outcome::Win), Some(Outcome::Loss), Some(Outcome::Draw), None];

/// Which lane made a turn, and how far that lane's source had come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ticket {
    /// The lane's row in the report.
    pub(crate) row: usize,
    /// How far its source had come: see [`Source::mark`](crate::source::Source::mark).
    pub(crate) mark: u128,
}

/// What a tally records about the cases, apart from counting them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measures {
    Nothing,
    /// How near the cases came to the limits of the format.
    Reach,
    /// What the right answers look like, so that a reference's answer can later be told from an
    /// error message.
    Shape,
}

/// The cases of one row that have one kind of evidence.
struct RowPart {
    row: usize,
    coverage: Coverage,
    /// The greatest values, for each of [`OUTCOMES`].
    maxima: [Maxima; 4],
}

/// The fresh run that took the most time, or the most memory.
#[derive(Clone)]
pub(crate) struct PeakRun {
    pub(crate) usage: Usage,
    pub(crate) row: usize,
    /// The input, in a few words.
    pub(crate) input: String,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// Which lane made the turn, if this is the tally of a single turn.
    pub(crate) ticket: Option<Ticket>,
    parts: Vec<RowPart>,
    /// The inputs and the cases that were run, compared or not, and the work of making them.
    pub(crate) inputs: u64,
    pub(crate) cases: u64,
    pub(crate) steps: u64,
    /// Whether nothing is left to try.
    pub(crate) is_complete: bool,
    /// How many cases were left out because a budget ran out, and the error for the latest of them.
    pub(crate) skipped: u64,
    pub(crate) last_overrun: Option<Failure>,
    /// For each row of the report, the earliest turn whose cases were not all compared. The report
    /// must not say that the lane covered every case beyond that turn.
    pub(crate) lost: Vec<Ticket>,
    /// The smallest failing input.
    pub(crate) finding: Option<(Ticket, Finding)>,
    pub(crate) was_near_time_limit: bool,
    pub(crate) slowest: Option<PeakRun>,
    pub(crate) hungriest: Option<PeakRun>,
    pub(crate) shape: AnswerShape,
}

impl Tally {
    pub(crate) fn lose(&mut self, ticket: Ticket) {
        if self.lost.iter().all(|earlier| earlier.row != ticket.row) {
            self.lost.push(ticket);
        }
    }

    fn part(&mut self, row: usize, evidence: Option<Evidence>) -> &mut RowPart {
        let is_it = |part: &RowPart| part.row == row && part.coverage.evidence == evidence;
        let index = self.parts.iter().position(is_it).unwrap_or_else(|| {
            let coverage = Coverage::new(evidence);
            self.parts.push(RowPart { row, coverage, maxima: Default::default() });
            self.parts.len() - 1
        });
        &mut self.parts[index]
    }

    /// Adds the result of one trial.
    pub(crate) fn record(
        &mut self,
        ticket: Ticket,
        Examined { cases, compared, finding, was_near_time_limit }: Examined,
        statement: &Statement,
        measures: Measures,
    ) {
        let answers = compared.as_ref().map_or(&[][..], |expected| &expected.answers);
        let part = self.part(ticket.row, compared.as_ref().map(|expected| expected.evidence));
        for (index, case) in cases.iter().enumerate() {
            let outcome = answers.get(index).and_then(|answer| answer.result());
            part.coverage.count(outcome);
            if measures == Measures::Reach {
                let kind = OUTCOMES.iter().position(|&own| own == outcome).unwrap_or_default();
                part.maxima[kind].record(statement.format(), case);
            }
        }
        if measures == Measures::Shape {
            answers.iter().for_each(|answer| self.shape.learn(statement.text(answer)));
        }
        self.cases += cases.len() as u64;
        self.was_near_time_limit |= was_near_time_limit;
        if let Some(finding) = finding {
            self.lose(ticket);
            self.keep_lesser(ticket, finding);
        }
    }

    /// Records the time and memory of a fresh run on `input`, if either is the greatest so far.
    pub(crate) fn record_usage(
        &mut self,
        row: usize,
        usage: Usage,
        input: &[Case],
        format: &Format,
    ) {
        let Some((first, others)) = input.split_first() else { return };
        let mut input = cut(&format.inline(first), PEAK_WIDTH);
        if !others.is_empty() {
            input = format!("{input} and {}", counted(others.len() as u64, "more case"));
        }
        let run = PeakRun { usage, row, input };
        self.keep_peaks(Some(run.clone()), Some(run));
    }

    fn keep_peaks(&mut self, slowest: Option<PeakRun>, hungriest: Option<PeakRun>) {
        let runs = slowest.into_iter().chain(self.slowest.take());
        self.slowest = runs.max_by_key(|run| run.usage.time);
        let runs = hungriest.into_iter().chain(self.hungriest.take());
        self.hungriest = runs.max_by_key(|run| run.usage.bytes);
    }

    fn keep_lesser(&mut self, ticket: Ticket, finding: Finding) {
        if self.finding.as_ref().is_none_or(|(_, least)| finding.input < least.input) {
            self.finding = Some((ticket, finding));
        }
    }

    fn add(&mut self, evidence: Option<Evidence>, other: &RowPart) {
        let own = self.part(other.row, evidence);
        own.coverage.absorb(&other.coverage);
        for (own, other) in own.maxima.iter_mut().zip(&other.maxima) {
            own.merge(other);
        }
    }

    pub(crate) fn absorb(&mut self, later: Self) {
        later.parts.iter().for_each(|part| self.add(part.coverage.evidence, part));
        later.lost.into_iter().for_each(|ticket| self.lose(ticket));
        self.inputs += later.inputs;
        self.cases += later.cases;
        self.steps += later.steps;
        self.skipped += later.skipped;
        self.is_complete |= later.is_complete;
        self.last_overrun = later.last_overrun.or(self.last_overrun.take());
        self.was_near_time_limit |= later.was_near_time_limit;
        self.keep_peaks(later.slowest, later.hungriest);
        self.shape.merge(later.shape);
        if let Some((ticket, finding)) = later.finding {
            self.keep_lesser(ticket, finding);
        }
    }

    /// Counts the cases that were compared on `evidence` as not compared, since it has proved false.
    pub(crate) fn discredit(&mut self, evidence: Evidence) {
        let is_false = |part: &mut RowPart| part.coverage.evidence == Some(evidence);
        for part in Vec::from_iter(self.parts.extract_if(.., is_false)) {
            let coverage = Coverage { wins: 0, losses: 0, draws: 0, ..part.coverage };
            self.add(None, &RowPart { coverage, ..part });
        }
    }

    /// Whether some case of `row` was run and not compared.
    pub(crate) fn has_unjudged(&self, row: usize) -> bool {
        self.parts.iter().any(|part| part.row == row && part.coverage.evidence.is_none())
    }

    /// Drops the cases of `row`, which are to be run again.
    pub(crate) fn forget(&mut self, row: usize) {
        self.parts.retain(|part| part.row != row);
    }

    /// How many answers were compared.
    pub(crate) fn compared(&self) -> u64 {
        let compared = self.parts.iter().filter(|part| part.coverage.evidence.is_some());
        compared.map(|part| part.coverage.cases).sum()
    }

    /// The coverage of one row, the strongest evidence first.
    pub(crate) fn of_row(&self, row: usize, name: &str) -> Vec<Coverage> {
        let own = self.parts.iter().filter(|part| part.row == row && part.coverage.cases > 0);
        let named = |part: &RowPart| Coverage { what: name.to_owned(), ..part.coverage.clone() };
        let mut parts = Vec::from_iter(own.map(named));
        parts.sort_by_key(|part| (part.evidence.is_none(), part.evidence));
        parts
    }

    /// How near the limits those cases came whose evidence and outcome `are_wanted`. A case that was
    /// not compared has no evidence.
    pub(crate) fn reach(
        &self,
        format: &Format,
        are_wanted: impl Fn(Option<Evidence>, Option<Outcome>) -> bool,
    ) -> Vec<Reach> {
        let mut all = Maxima::default();
        for part in &self.parts {
            for (maxima, outcome) in part.maxima.iter().zip(OUTCOMES) {
                if are_wanted(part.coverage.evidence, outcome) {
                    all.merge(maxima);
                }
            }
        }
        all.reach(format)
    }
}
