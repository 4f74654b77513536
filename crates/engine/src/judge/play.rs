//! The judge of interactive problems: it plays each input against the subject, several times.
//!
//! Only what happens in play fails a subject, so a finding needs no answer to stand on. The one
//! exception is a game that the subject's side cannot win, in which nothing that it does says anything.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use boyi_cases::{Case, Dice, Format, Tests};
use boyi_game::Outcome;
use boyi_search::SearchError;

use super::lines::Lines;
use crate::compare::Comparison;
use crate::failure::Failure;
use crate::finding::{Expected, Finding};
use crate::judging::{GameEnd, Tactics, Utterance};
use crate::oracle::Oracle;
use crate::statement::{Answer, Statement};
use crate::subject::{Dialogue, Reply, Subject};
use crate::tuning;
use crate::verdict::{Evidence, Verdict};
use crate::wording::{counted, cut, grouped};

/// The most characters of what follows the end of play that a dialogue shows.
const SHOWN_REST: usize = 100;

/// What the threads of a hunt share.
pub(crate) struct Opponent {
    /// The statement's format, with one case to an input.
    one_case: Format,
    /// Whether the subject moves first; `None` if it chooses.
    moves_first: Option<bool>,
    ignore_case: bool,
    seed: u64,
    /// How often an input is played.
    runs: usize,
    has_met_unwinnable: AtomicBool,
    /// The cases played, and those of them in which every line of replies was.
    cases: AtomicU64,
    exhausted: AtomicU64,
}

impl Opponent {
    pub(crate) fn new(
        statement: &Statement,
        moves_first: Option<bool>,
        comparison: Comparison,
        seed: u64,
    ) -> Self {
        let format = statement.format();
        let inputs = format.every_case().take(tuning::PLAYS_OF_ALL_INPUTS).count();
        Self {
            one_case: format.clone().with_tests(Tests::Single).expect("one case can stand alone"),
            moves_first,
            ignore_case: comparison == Comparison::IgnoreCase,
            seed,
            runs: (tuning::PLAYS_OF_ALL_INPUTS / inputs.max(1)).max(tuning::PLAYS),
            has_met_unwinnable: AtomicBool::new(false),
            cases: AtomicU64::new(0),
            exhausted: AtomicU64::new(0),
        }
    }

    /// Whether a case with this answer can be asked of the subject: its side must be able to win.
    pub(crate) fn is_fair(&self, answer: &Answer) -> bool {
        let is_fair = answer.outcome.is_none_or(|outcome| match self.moves_first {
            Some(first) => outcome == Outcome::from_win(first),
            None => outcome != Outcome::Draw,
        });
        self.has_met_unwinnable.fetch_or(!is_fair, Relaxed);
        is_fair
    }

    /// Whether cases that search has not looked into may be unfair, as some others have been.
    fn doubts(&self, expected: &Expected) -> bool {
        expected.evidence != Evidence::Search && self.has_met_unwinnable.load(Relaxed)
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let (cases, exhausted) = (self.cases.load(Relaxed), self.exhausted.load(Relaxed));
        let lines = (cases > 0).then(|| match cases - exhausted {
            0 => "Every line of replies was tried in each case.".to_owned(),
            _ if exhausted == 0 => "Only some lines of replies were tried in each case.".to_owned(),
            others => format!(
                "Every line of replies was tried in {}, and only some in the other {}.",
                counted(exhausted, "case"),
                grouped(others)
            ),
        });
        let unfair = self.has_met_unwinnable.load(Relaxed).then(|| {
            "Cases that the program's side cannot win were left out, and so were those beyond search. If the statement promises a win, say so in `valid`.".to_owned()
        });
        lines.into_iter().chain(unfair).collect()
    }
}

/// One thread's seat across from the subject.
pub(crate) struct Match<'m, 'a> {
    pub(crate) opponent: &'m Opponent,
    pub(crate) statement: &'m Statement,
    pub(crate) subject: &'m mut (dyn Subject + 'a),
    pub(crate) oracle: &'m mut Oracle<'a>,
    /// After this, an input is played only once.
    pub(crate) deadline: Option<Instant>,
}

/// One input being played.
struct Fixture {
    cases: Vec<Case>,
    expected: Expected,
    lines: Vec<Lines>,
    /// The moves listed so far.
    listed: u64,
}

impl Match<'_, '_> {
    /// Plays `input` until the subject fails or has been met often enough.
    pub(crate) fn attempt(
        &mut self,
        input: &[Case],
        expected: Option<&Expected>,
    ) -> Result<Option<Finding>, Failure> {
        let searched = match expected.filter(|it| it.evidence == Evidence::Search) {
            Some(known) => Some(known.clone()),
            None => self.oracle.search(input, tuning::USUAL_STEPS)?,
        };
        let mut fixture = self.fixture(input, searched);
        if self.opponent.doubts(&fixture.expected) {
            return Err(unjudged("the program's side may have no win"));
        }
        let mut finding = None;
        for run in 0.. {
            let is_worth_more =
                |lines: &Lines| lines.has_more() && (run < self.opponent.runs || lines.seem_few());
            let is_done = !fixture.lines.iter().any(is_worth_more);
            if finding.is_some() || is_done || (run > 0 && self.is_spent(&fixture)) {
                break;
            }
            finding = self.run(&mut fixture, run)?;
        }
        let exhausted = fixture.lines.iter().filter(|lines| !lines.has_more()).count();
        self.opponent.cases.fetch_add(fixture.cases.len() as u64, Relaxed);
        self.opponent.exhausted.fetch_add(exhausted as u64, Relaxed);
        Ok(finding)
    }

    /// The shortest dialogue in which the subject fails on the input of `finding` as it did there.
    /// `None` if that turns out to be no fault of the subject's.
    pub(crate) fn shortest(&mut self, finding: Finding) -> Result<Option<Finding>, Failure> {
        let searched = self.oracle.try_search(&finding.input, tuning::THOROUGH_STEPS)?;
        let mut fixture = self.fixture(&finding.input, searched);
        let is_searched = |it: &Finding| it.evidence() == Some(Evidence::Search);
        if self.opponent.doubts(&fixture.expected) && !is_searched(&finding) {
            return Ok(None);
        }
        let is_void = fixture.cases != finding.input;
        let (verdict, mut best) = (finding.verdict, (!is_void).then_some(finding));
        // A run that passes a limit takes seconds.
        for run in 0..if verdict.is_limit() { 0 } else { tuning::MOST_PLAYS } {
            if !fixture.lines.iter().any(Lines::has_more) || self.is_spent(&fixture) {
                break;
            }
            let found = match self.run(&mut fixture, run) {
                Err(failure) if failure.is_overrun() => break,
                found => found?.filter(|found| found.verdict == verdict),
            };
            best = best
                .into_iter()
                .chain(found)
                .min_by_key(|it| (!is_searched(it), it.dialogue.len()));
        }
        Ok(best)
    }

    fn is_spent(&self, fixture: &Fixture) -> bool {
        fixture.listed >= tuning::LISTED_IN_REPLAYS
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn fixture(&self, input: &[Case], searched: Option<Expected>) -> Fixture {
        let Expected { answers, evidence } = searched.unwrap_or_else(|| Expected::by_play(input));
        let fair =
            input.iter().cloned().zip(answers).filter(|(_, answer)| self.opponent.is_fair(answer));
        let (cases, answers): (Vec<_>, _) = fair.unzip();
        let lines = cases
            .iter()
            .map(|_| Lines::new(self.opponent.runs.max(tuning::MOST_PLAYS), tuning::MOST_PLAYS))
            .collect();
        Fixture { cases, expected: Expected { answers, evidence }, lines, listed: 0 }
    }

    /// Starts the subject and plays each case once. Even runs take untried lines, and odd ones drawn
    /// lines, unless there are so few that all can be tried.
    fn run(&mut self, fixture: &mut Fixture, run: usize) -> Result<Option<Finding>, Failure> {
        let Fixture { cases, expected, lines, listed } = fixture;
        let (opponent, tests) = (self.opponent, self.statement.format().tests());
        let is_searched = expected.evidence == Evidence::Search;
        let mut dice = Dice::seeded(opponent.seed, run as u64);
        let mut record = Record { dialogue: self.subject.converse()?, lines: Vec::new() };
        if let Tests::Count { .. } = tests {
            record.say(&cases.len().to_string());
        }
        let (mut end, mut culprit, most_listed) =
            (GameEnd::Won, None, *listed + tuning::LISTED_IN_A_RUN);
        for (index, (case, lines)) in cases.iter().zip(lines).enumerate() {
            let line = if run.is_multiple_of(2) || lines.seem_few() { lines.take() } else { None };
            let tactics = Tactics {
                is_searched,
                line: line.as_deref().unwrap_or_default(),
                seed: line.is_none().then(|| dice.below(1 << 30) as u64),
                ignore_case: opponent.ignore_case,
                most_listed: most_listed.saturating_sub(*listed),
            };
            record.say(&opponent.one_case.print(std::slice::from_ref(case)));
            let played = self.oracle.play(case, &tactics, &mut *record.dialogue)?;
            line.iter().for_each(|line| lines.learn(line, &played.widths));
            *listed += played.listed;
            record.lines.extend(played.lines);
            end = played.end;
            if !matches!(end, GameEnd::Won) {
                culprit = Some(index);
                break;
            }
        }

        let (verdict, detail) = match end {
            GameEnd::TooLong => return Err(unjudged("its games have too many moves to list")),

            GameEnd::Failed(reason) => (Verdict::WrongAnswer, reason),
            GameEnd::Silent => record.dialogue.finish()?.fault.unwrap_or_else(|| {
                (Verdict::WrongAnswer, "The program ends before the game is over.".to_owned())
            }),
            GameEnd::Won => {
                if let Tests::Until { line, .. } = tests {
                    record.say(line);
                }
                let Reply { output, fault, .. } = record.dialogue.finish()?;
                let rest = output.trim_ascii().lines().next();
                record.lines.extend(rest.map(|rest| Utterance::new(true, cut(rest, SHOWN_REST))));
                let excess = rest.map(|_| {
                    (
                        Verdict::WrongAnswer,
                        "The program prints more after the end of play.".to_owned(),
                    )
                });
                let Some(fault) = fault.or(excess) else { return Ok(None) };
                fault
            }
        };
        let said = record.lines.iter().filter(|line| line.is_programs);
        Ok(Some(Finding {
            got: said.map(|line| format!("{}\n", line.text)).collect(),
            details: vec![detail],
            dialogue: record.lines,
            culprit,

            ..Finding::new(cases, verdict, Some(expected))
        }))
    }
}

fn unjudged(why: &str) -> Failure {
    Failure::OverBudget(SearchError::OutOfSteps, format!(": {why}"))
}

/// A dialogue, and what has been said in it.
struct Record<'a> {
    dialogue: Box<dyn Dialogue + 'a>,
    lines: Vec<Utterance>,
}

impl Record<'_> {
    fn say(&mut self, text: &str) {
        self.dialogue.send(text);
        self.lines.extend(text.lines().map(|line| Utterance::new(false, line.to_owned())));
    }
}
