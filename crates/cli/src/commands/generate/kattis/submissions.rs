//! The programs of a package, each in the folder of the verdict that the judge will give it.

use std::path::Path;

use anyhow::Context;
use boyi_engine::{Comparison, OpenSubject, Statement, Suite, Test, Verdict};

/// A program's source, and the program built from it.
type Program<'a> = (&'a Path, &'a dyn OpenSubject);

pub(in crate::commands::generate) struct Programs<'a> {
    pub(in crate::commands::generate) accepted: Option<Program<'a>>,
    pub(in crate::commands::generate) wrong: Vec<Program<'a>>,
}

pub(super) struct Submission {
    /// Where it goes in the package.
    pub(super) path: String,
    pub(super) source: Vec<u8>,
    pub(super) exceeds_memory: bool,
}

/// Places each program, and notes in `suite` those that have no place. The first `new_tests` tests
/// have not been run yet. There is no `comparison` where more than one output is right.
pub(super) fn sort(
    programs: &Programs,
    statement: &Statement,
    comparison: Option<Comparison>,
    suite: &mut Suite,
    new_tests: usize,
) -> anyhow::Result<Vec<Submission>> {
    let judge = Judge { statement, comparison };
    let mut submissions = Vec::new();
    if let Some(program) = programs.accepted {
        place(&mut submissions, "accepted", program.0, false)?;
        if let Some((nth, verdict)) = judge.first_failure(program, &suite.tests, |_| true)? {
            suite.notes.push(format!(
                "{} ends in {} on test {}, so the judge will not accept it. Put a right and fast program in submissions/accepted/.",
                program.0.display(), verdict.name(), nth + 1
            ));
        }
    } else {
        suite.notes.push(
            "The package lacks an accepted submission. Pass --against, or put a right program in submissions/accepted/."
                .to_owned(),
        );
    }
    for &program in &programs.wrong {
        let name = program.0.display().to_string();
        let may_fail = |nth: usize| nth < new_tests || suite.tests[nth].refutes.contains(&name);
        let failure = judge.first_failure(program, &suite.tests, may_fail)?;
        if let Some((nth, _)) =
            failure.filter(|&(nth, _)| !suite.tests[nth].refutes.contains(&name))
        {
            suite.tests[nth].refutes.push(name.clone());
            suite.survivors.retain(|survivor| *survivor != name);
        }
        let verdict = failure.map(|(_, verdict)| verdict);
        let folder = match verdict {
            Some(Verdict::WrongAnswer) => "wrong_answer",
            Some(Verdict::TimeLimit) => "time_limit_exceeded",
            // The judge refuses the memory, and the program then crashes.
            Some(Verdict::RuntimeError | Verdict::MemoryLimit) => "run_time_error",
            _ => {
                let why = verdict.map_or("no test refutes it".to_owned(), |verdict| {
                    format!("the format has no folder for {}", verdict.name())
                });
                suite.notes.push(format!("{name} is not among the submissions, since {why}."));
                continue;
            }
        };
        place(&mut submissions, folder, program.0, verdict == Some(Verdict::MemoryLimit))?;
    }
    Ok(submissions)
}

/// Adds the program at `source`, under a name that the format allows and no other program has.
fn place(
    submissions: &mut Vec<Submission>,
    folder: &str,
    source: &Path,
    exceeds_memory: bool,
) -> anyhow::Result<()> {
    let allowed = |part: Option<&std::ffi::OsStr>| {
        let part = part.unwrap_or_default().to_string_lossy();
        part.trim_start_matches(['-', '.'])
            .replace(|letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter), "_")
    };
    let (stem, extension) = (allowed(source.file_stem()), allowed(source.extension()));
    let path = (1..)
        .map(|nth| if nth == 1 { String::new() } else { format!("_{nth}") })
        .map(|suffix| format!("submissions/{folder}/{stem}{suffix}.{extension}"))
        .find(|path| submissions.iter().all(|other| other.path != *path))
        .expect("the numbers do not run out");
    let source =
        std::fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
    submissions.push(Submission { path, source, exceeds_memory });
    Ok(())
}

struct Judge<'a> {
    statement: &'a Statement,
    comparison: Option<Comparison>,
}

impl Judge<'_> {
    /// The first test that the program fails, which is where the judge stops, and how it fails.
    fn first_failure(
        &self,
        (source, program): Program,
        tests: &[Test],
        may_fail: impl Fn(usize) -> bool,
    ) -> anyhow::Result<Option<(usize, Verdict)>> {
        let mut subject = program.open()?;
        for (nth, test) in tests.iter().enumerate().filter(|&(nth, _)| may_fail(nth)) {
            let cases = self.statement.format().parse(&test.input)?;
            let reply = subject.reply(self.statement, &cases)?;
            let is_wrong = match self.comparison {
                Some(comparison) => !comparison.accepts(&test.output, &reply.output),
                None => test.refutes.contains(&source.display().to_string()),
            };
            let fault = reply.fault.map(|(verdict, _)| verdict);
            if let Some(verdict) = fault.or(is_wrong.then_some(Verdict::WrongAnswer)) {
                return Ok(Some((nth, verdict)));
            }
        }
        Ok(None)
    }
}
