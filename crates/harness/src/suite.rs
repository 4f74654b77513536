//! A compact test set for a problem setter.

use std::collections::HashMap;

use boyi_cases::Case;

use crate::check::{Expected, check};
use crate::hunt::{Oracle, Stage, Supply, Trial, by_reference, choose_beyond};
use crate::{
    Answer, Evidence, Failure, HackOptions, Mistake, OpenSubject, Problem, Reply, Statement,
    VerifyOptions, hack, verify,
};

/// The most cases in a test that is not meant to reach the limits.
const COMPACT_CASES: usize = 200;

/// For each stage: the name of its tests, the inputs looked through, how many are kept for each
/// outcome, and how many at most.
const PLAN: [(Stage, &str, usize, usize, usize); 4] = [
    (Stage::Smallest, "small", 400, 1, 4),
    (Stage::Hard, "corner", 60, 2, 6),
    (Stage::Random, "random", 8, 1, 2),
    (Stage::Largest, "limit", 24, 1, 4),
];

/// One input with its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    /// What it is for: `sample`, `small`, `corner`, `random`, `limit` or `hack`.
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
#[non_exhaustive]
pub struct Suite {
    /// The tests, samples first.
    pub tests: Vec<Test>,
    /// The mistakes and programs that pass every test.
    pub survivors: Vec<String>,
    /// What else the setter must know.
    pub notes: Vec<String>,
}

struct Draft {
    kind: &'static str,
    cases: Vec<Case>,
    expected: Expected,
}

/// What is to be refuted.
enum Target<'a> {
    Mistake(&'a Mistake),
    Program(&'a str, &'a dyn OpenSubject),
}

struct Builder<'a, 'b> {
    problem: &'a dyn Problem,
    statement: &'a Statement,
    options: &'b HackOptions<'a>,
    drafts: Vec<Draft>,
}

/// Tests that cover each outcome, the corners and the limits, and refute every known mistake and, if a
/// hunt can, each of the named `programs`. The same seed gives the same tests.
pub fn test_suite<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    programs: &[(&'a str, &'a dyn OpenSubject)],
    options: &HackOptions<'a>,
) -> Result<Suite, Failure> {
    let mut builder = Builder { problem, statement, options, drafts: Vec::new() };
    let mut notes = builder.cover()?;
    let mistakes = problem.as_catalog_game().map_or(&[][..], |game| game.mistakes());
    let targets: Vec<_> = mistakes
        .iter()
        .map(Target::Mistake)
        .chain(programs.iter().map(|&(name, open)| Target::Program(name, open)))
        .collect();
    // For each target, whether it fails each of the tests that it has been run on.
    let mut failures = vec![Vec::new(); targets.len()];
    for (target, failed) in targets.iter().zip(&mut failures) {
        builder.run(target, failed)?;
        if !failed.contains(&true) {
            notes.extend(builder.hunt(target)?);
        }
    }
    let mut tests: Vec<_> = builder.drafts.iter().map(|draft| draft.finish(statement)).collect();
    let mut survivors = Vec::new();
    for (target, failed) in targets.iter().zip(&mut failures) {
        builder.run(target, failed)?;
        tests
            .iter_mut()
            .zip(&*failed)
            .filter(|(_, failed)| **failed)
            .for_each(|(test, _)| test.refutes.push(target.name().to_owned()));
        survivors.extend((!failed.contains(&true)).then(|| target.name().to_owned()));
    }
    Ok(Suite { tests, survivors, notes })
}

impl Draft {
    fn finish(&self, statement: &Statement) -> Test {
        let (input, mut output) =
            (statement.input(&self.cases), self.expected.output(statement).replace("\r\n", "\n"));
        if !output.ends_with('\n') {
            output.push('\n');
        }
        Test {
            kind: self.kind,
            input,
            output,
            cases: self.cases.len(),
            oracle: self.expected.evidence,
            refutes: Vec::new(),
        }
    }
}

impl Target<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Mistake(mistake) => mistake.name(),
            Self::Program(name, _) => name,
        }
    }
}

impl<'a> Builder<'a, '_> {
    fn add(&mut self, kind: &'static str, cases: Vec<Case>, expected: Expected) {
        if self.drafts.iter().all(|draft| draft.cases != cases) {
            self.drafts.push(Draft { kind, cases, expected });
        }
    }

    /// Adds the tests that every set has, and returns notes on them.
    fn cover(&mut self) -> Result<Vec<String>, Failure> {
        let (beyond, mut notes) = choose_beyond(self.problem, self.statement, self.options)?;
        let oracle = Oracle::new(self.problem, beyond)?;
        let mut supply = Supply::new(self.statement, oracle, self.options.seed, Default::default())
            .with_inputs(&[]);
        while let Some(Trial { cases, expected, .. }) = supply.make_first()? {
            expected.into_iter().for_each(|expected| self.add("sample", cases.clone(), expected));
        }
        let mut reference = self.options.open_reference(beyond)?;
        let most_cases = supply.most_cases;
        for (stage, kind, looked_through, per_outcome, most) in PLAN {
            (self.options.progress)(stage.describe(self.problem), 0);
            supply.most_cases =
                if stage == Stage::Largest { most_cases } else { most_cases.min(COMPACT_CASES) };
            // Inputs of many cases each hold every outcome, and are slow to make.
            let is_grown = stage == Stage::Hard && self.problem.as_catalog_game().is_none();
            let looked_through = match (most_cases > 1, is_grown) {
                (true, _) => looked_through.min(4),
                (false, true) => 8 * looked_through,
                (false, false) => looked_through,
            };
            let (mut kept, mut seen) = (0, HashMap::new());
            for nth in 0..looked_through {
                let Some(trial) = supply.make(stage)? else { continue };
                let expected = if trial.expected.is_some() {
                    trial.expected
                } else {
                    by_reference(&mut reference, self.statement, &trial.cases)?
                };
                let Some(expected) = expected else { break };
                let kind_of = |answer: &Answer| {
                    answer
                        .outcome
                        .filter(|_| !self.statement.words().is_empty())
                        .ok_or_else(|| answer.text.clone())
                };
                let kinds: std::collections::HashSet<_> =
                    expected.answers.iter().map(kind_of).collect();
                let is_new =
                    kinds.iter().any(|kind| seen.get(kind).copied().unwrap_or(0) < per_outcome);
                // The first largest inputs differ in which limits they reach. Grown cases start small.
                let is_early = is_grown && nth < looked_through / 2;
                if kept < most
                    && !is_early
                    && (is_new
                        || (stage == Stage::Largest && (nth < 2 || (most_cases > 1 && nth == 3))))
                {
                    kinds.into_iter().for_each(|kind| *seen.entry(kind).or_insert(0) += 1);
                    kept += 1;
                    self.add(kind, trial.cases, expected);
                }
            }
        }
        if supply.guess_refuted_on().is_some() {
            self.drafts.retain(|draft| draft.expected.evidence != Evidence::Guess);
        }
        if self.drafts.iter().all(|draft| draft.kind != "limit") {
            notes.push("No test reaches the limits, since no answer is known there. Add a right `guess`, or pass --against.".to_owned());
        }
        notes.extend(supply.notes(self.drafts.is_empty()));
        Ok(notes)
    }

    /// Runs `target` on the tests that `failed` does not cover yet.
    fn run(&self, target: &Target<'a>, failed: &mut Vec<bool>) -> Result<(), Failure> {
        let mut program =
            if let Target::Program(_, open) = target { Some(open.open()?) } else { None };
        for Draft { cases, expected, .. } in &self.drafts[failed.len()..] {
            let reply = match (target, &mut program, self.problem.as_catalog_game()) {
                (Target::Mistake(mistake), _, Some(game)) => {
                    let answers: Vec<_> =
                        cases.iter().map(|case| game.answer((mistake.answer)(case))).collect();
                    Reply::printed(self.statement.output(&answers))
                }
                (_, Some(program), _) => program.reply(self.statement, cases)?,
                _ => unreachable!("only a catalog game has mistakes"),
            };
            failed.push(
                check(self.statement, self.options.comparison, cases, Some(expected), reply)
                    .is_some(),
            );
        }
        Ok(())
    }

    /// Adds a test that `target` fails, if one can be found; and perhaps returns a note.
    fn hunt(&mut self, target: &Target<'a>) -> Result<Option<String>, Failure> {
        let report = match (target, self.problem.as_catalog_game()) {
            (Target::Mistake(mistake), Some(game)) => verify(
                game,
                Some(mistake),
                &VerifyOptions { seed: self.options.seed, ..VerifyOptions::default() },
            )?,
            (Target::Program(_, open), _) => {
                hack(self.problem, self.statement, *open, self.options)?
            }
            _ => unreachable!("only a catalog game has mistakes"),
        };
        let Some(example) = report.counterexample else { return Ok(None) };
        let Some(evidence) = example.oracle else {
            return Ok(Some(format!(
                "{} ends in {} on an input whose answer is not known, so that is no test.",
                target.name(),
                report.verdict.name()
            )));
        };
        self.add("hack", example.cases, Expected { answers: example.answers, evidence });
        Ok(None)
    }
}
