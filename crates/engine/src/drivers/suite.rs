//! A compact test set for a problem setter.

mod cover;

use std::time::Instant;

use boyi_cases::{Case, Maxima};

use crate::drivers::hack::Hunt;
use crate::drivers::lineups;
use crate::drivers::options::HackOptions;
use crate::drivers::verify::{VerifyOptions, verify};
use crate::drivers::vetting::{Formulas, Standing, join_reference};
use crate::examiner::{Examiner, Lineup, Way};
use crate::failure::{Failure, Lack, within_budget};
use crate::finding::Expected;
use crate::halt::Halt;
use crate::judging::Judging;
use crate::mistake::Mistake;
use crate::note::Note;
use crate::problem::Problem;
use crate::statement::Statement;
use crate::subject::OpenSubject;
use crate::tuning;
use crate::verdict::Evidence;

/// One input with its answer.
#[derive(Clone, Debug)]
pub struct Test {
    /// What it is for: `sample`, `small`, `corner`, `rare`, `random`, `limit` or `hack`.
    pub kind: &'static str,
    /// The whole input.
    pub input: String,
    /// The whole output.
    pub output: String,
    /// How many cases it holds.
    pub cases: usize,
    /// Where the output came from.
    pub oracle: Evidence,
    /// The known mistakes and the programs that fail it.
    pub refutes: Vec<String>,
}

/// A test set.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The tests, samples first.
    pub tests: Vec<Test>,
    /// The mistakes and programs that pass every test.
    pub survivors: Vec<String>,
    /// What else the setter must know.
    pub notes: Vec<Note>,
}

/// A test before it is printed.
struct Planned {
    kind: &'static str,
    cases: Vec<Case>,
    expected: Expected,
}

/// A known mistake or a wrong program, which some test should refute.
struct WrongSubject<'a> {
    name: &'a str,
    subject: &'a dyn OpenSubject,
    mistake: Option<&'a Mistake>,
    /// Whether it fails each of the tests that it has been run on.
    fails: Vec<bool>,
}

struct SuiteBuilder<'a, 'o> {
    lineup: Lineup<'a>,
    options: &'o HackOptions<'a>,
    /// The problem with the guess, if that guess has passed its tests but is not proved.
    conjecture: Option<&'a dyn Problem>,
    planned: Vec<Planned>,
    notes: Vec<Note>,
}

/// Tests that cover each outcome, the corners and the limits, and refute every known mistake and, if a
/// hunt can, each of the named `programs`. The same seed gives the same tests.
///
/// No answer rests on an unproved guess alone, unless `options` trust it.
pub fn test_suite<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    programs: &[(&'a str, &'a dyn OpenSubject)],
    options: &HackOptions<'a>,
) -> Result<Suite, Failure> {
    if let Judging::Play { .. } = problem.judging() {
        return Err(Lack::FixedOutput(statement.name().to_owned()).into());
    }
    let mut builder = SuiteBuilder::new(lineups::of_program(problem, statement, options), options)?;
    builder.cover()?;
    let target =
        |name, subject, mistake| WrongSubject { name, subject, mistake, fails: Vec::new() };
    let mistakes = problem.known_mistakes().iter().map(|it| target(it.name(), it as _, Some(it)));
    let programs = programs.iter().map(|&(name, program)| target(name, program, None));
    let mut targets = Vec::from_iter(mistakes.chain(programs));
    for target in &mut targets {
        builder.run(target)?;
        // Failing a test that an unproved guess has answered does not count, since the guess may be
        // the one at fault. Such a target is still hunted.
        let is_sure = |test: &Planned| test.expected.evidence != Evidence::Guess;
        if !builder.planned.iter().zip(&target.fails).any(|(test, &fails)| fails && is_sure(test)) {
            builder.hunt(target)?;
        }
    }
    if builder.drop_doubtful()? {
        targets.iter_mut().for_each(|target| target.fails.clear());
    }
    let mut tests = Vec::from_iter(builder.planned.iter().map(|test| test.finish(statement)));
    let mut survivors = Vec::new();
    for target in &mut targets {
        builder.run(target)?;
        for (test, _) in tests.iter_mut().zip(&target.fails).filter(|(_, fails)| **fails) {
            test.refutes.push(target.name.to_owned());
        }
        survivors.extend((!target.fails.contains(&true)).then(|| target.name.to_owned()));
    }
    Ok(Suite { tests, survivors, notes: builder.into_notes() })
}

impl Planned {
    fn finish(&self, statement: &Statement) -> Test {
        let mut output = self.expected.output(statement).replace("\r\n", "\n");
        if !output.ends_with('\n') {
            output.push('\n');
        }
        Test {
            kind: self.kind,
            input: statement.input(&self.cases),
            output,
            cases: self.cases.len(),
            oracle: self.expected.evidence,
            refutes: Vec::new(),
        }
    }
}

impl<'a, 'o> SuiteBuilder<'a, 'o> {
    /// Chooses the oracles. It prefers a verified or proved formula, then a reference, then a guess
    /// that the user trusts.
    fn new(mut lineup: Lineup<'a>, options: &'o HackOptions<'a>) -> Result<Self, Failure> {
        let (mut notes, mut conjecture) = (Vec::new(), None);
        if !lineup.oracles.has(Evidence::Formula) {
            (options.progress)("checking the guess", 0);
            let halt = Halt::after(tuning::SUITE_GUESS_TIME);
            let formulas = Formulas::establish(lineup.problem, options.guesses, &halt);
            let guessed = formulas.guess.as_ref().map(|(problem, _)| *problem);
            let takes_unproved = options.trusts_guess && options.reference.is_none();
            notes = formulas.join(&mut lineup, options, takes_unproved)?;
            let is_tested = |note: &Note| matches!(note, Note::Guess(Standing::Tested { .. }));
            conjecture = guessed.filter(|_| notes.iter().any(is_tested));
        }
        if let Some(program) = options.reference {
            notes.push(join_reference(&mut lineup, program, options)?);
        }
        lineup.oracles.become_careful();
        notes.extend((!lineup.acceptor.is_equality()).then_some(Note::NeedsChecker));
        Ok(Self { lineup, options, conjecture, planned: Vec::new(), notes })
    }

    fn add(&mut self, kind: &'static str, cases: Vec<Case>, expected: Expected) {
        if self.planned.iter().all(|test| test.cases != cases) {
            self.planned.push(Planned { kind, cases, expected });
        }
    }

    /// Stops using a guess that has been refuted. `drop_doubtful` later removes the tests that it answered.
    fn drop_guess(&mut self, standing: Note) {
        self.notes.retain(|note| !matches!(note, Note::Guess(_)));
        self.notes.insert(0, standing);
        self.lineup.oracles = self.lineup.oracles.without(Evidence::Guess).without(Evidence::Proof);
        self.conjecture = None;
    }

    /// Runs `target` on the tests that it has not been run on yet.
    fn run(&self, target: &mut WrongSubject) -> Result<(), Failure> {
        let mut examiner = Examiner::new(self.lineup.clone(), target.subject.open()?);
        for Planned { cases, expected, .. } in &self.planned[target.fails.len()..] {
            let finding = within_budget(examiner.attempt(cases, Some(expected), Way::Fresh))?;
            target.fails.push(finding.flatten().is_some());
        }
        Ok(())
    }

    /// Adds a test that `target` fails, if one can be found.
    fn hunt(&mut self, target: &WrongSubject<'a>) -> Result<(), Failure> {
        let report = if let Some(mistake) = target.mistake {
            let options = VerifyOptions { seed: self.options.seed, ..VerifyOptions::default() };
            verify(self.lineup.problem, Some(mistake), &options)?
        } else {
            let lineup = self.lineup.clone();
            let mut hunt =
                Hunt::new(lineup, target.subject, self.options, Instant::now(), Vec::new());
            hunt.run(false)?;
            if let Some(standing) = hunt.unfit_guess() {
                self.drop_guess(standing.clone());
            }
            hunt.into_report(false)
        };
        let Some(example) = report.counterexample else { return Ok(()) };
        match example.answers {
            Some(expected) => self.add("hack", example.cases, expected),
            None => self.notes.push(Note::NoAnswerForTest {
                program: target.name.to_owned(),
                verdict: report.verdict,
            }),
        }
        Ok(())
    }

    fn into_notes(self) -> Vec<Note> {
        let (mut notes, format) = (self.notes, self.lineup.statement.format());
        if self.planned.iter().any(|test| test.kind == "limit") {
            let mut maxima = Maxima::default();
            for case in self.planned.iter().flat_map(|test| &test.cases) {
                maxima.record(format, case);
            }
            let mut short = maxima.reach(format);
            short
                .retain(|field| field.is_length && field.reached < field.limit - field.limit / 100);
            notes.extend((!short.is_empty()).then_some(Note::TestsReachedOnly(short)));
        } else if !notes.iter().any(|note| matches!(note, Note::UnprovedTestsLeftOut { .. })) {
            notes.push(Note::NoTestAtLimits);
        }
        notes.extend(self.lineup.oracles.notes());
        notes.extend(self.lineup.problem.notes().into_iter().map(Note::Text));
        notes
    }
}
