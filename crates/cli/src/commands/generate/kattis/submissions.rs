//! The programs of a package, each in the folder of the verdict that the judge will give it.

use std::path::Path;

use boyi_engine::{Suite, Verdict};
use boyi_programs::Language;

use super::{Package, Role, Sources, Submission, Version};

impl Package {
    /// Adds each program under its verdict, or a note on why it cannot be added. The first
    /// `new_tests` tests are samples that no program has run on yet; `suite` is updated with the
    /// programs that they refute.
    pub(super) fn add_submissions(
        &mut self,
        version: Version,
        sources: &Sources,
        suite: &mut Suite,
        new_tests: usize,
    ) -> anyhow::Result<()> {
        if let Some(program) = sources.accepted {
            self.place("accepted", program.0, sources)?;
            if let Some((nth, verdict)) = failures(sources, program, suite, usize::MAX)?.first() {
                self.notes.push(format!(
                    "{} ends in {} on test {}, so the judge will not accept it. Put a right and fast program in submissions/accepted/.",
                    program.0.display(), verdict.name(), nth + 1
                ));
            }
        } else {
            self.notes.push(
                "The package lacks an accepted submission. Pass --against, or put a right program in submissions/accepted/."
                    .to_owned(),
            );
        }
        for &program in &sources.wrong {
            let name = program.0.display().to_string();
            let failures = failures(sources, program, suite, new_tests)?;
            for &(nth, _) in &failures {
                if !suite.tests[nth].refutes.contains(&name) {
                    suite.tests[nth].refutes.push(name.clone());
                    suite.survivors.retain(|survivor| *survivor != name);
                }
            }
            let verdicts: Vec<_> = failures.into_iter().map(|(_, verdict)| verdict).collect();
            match folder_for(version, &verdicts) {
                Ok(folder) => self.place(folder, program.0, sources)?,
                Err(why) => {
                    self.notes.push(format!("{name} is not among the submissions, since {why}."))
                }
            }
        }
        Ok(())
    }

    /// Adds the program at `source`, under a name that the format allows and no other program has.
    fn place(&mut self, verdict: &str, source: &Path, sources: &Sources) -> anyhow::Result<()> {
        let mut files = boyi_programs::portable(source, sources.python.for_programs().as_deref())?;
        if let Some((outside, _)) = files.iter().find(|(name, _)| name.starts_with("..")) {
            let source = source.display();
            self.notes.push(format!(
                "{source} is not among the submissions, since it needs {outside}, which lies outside its folder."
            ));
            return Ok(());
        }
        let is_taken = |name: &String| {
            let stem = format!("submissions/{verdict}/{name}");
            let mut rests = self.files.iter().filter_map(|file| file.path.strip_prefix(&stem));
            rests.any(|rest| rest.starts_with(['.', '/']))
        };
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let mut names = [stem.clone()].into_iter().chain((2..).map(|nth| format!("{stem}_{nth}")));
        let name = names.find(|name| !is_taken(name)).expect("the numbers do not run out");

        let entry = &mut files[0].0;
        let extension = Path::new(entry).extension().unwrap_or_default().display().to_string();
        // The judge starts the class that the file is named after, or else the file called `main`.
        if Language::of(source) != Some(Language::Java) {
            *entry = format!("main.{extension}");
            if let [(_, text)] = &files[..] {
                self.add(
                    format!("submissions/{verdict}/{name}.{extension}"),
                    text,
                    Role::Generated,
                );
                return Ok(());
            }
        }
        for (file, text) in files {
            self.add(format!("submissions/{verdict}/{name}/{file}"), text, Role::Generated);
        }
        Ok(())
    }
}

/// The folder for a program with these verdicts. In the legacy format the first failed test
/// decides; in 2025-09 all of them do.
fn folder_for(version: Version, verdicts: &[Verdict]) -> Result<&'static str, String> {
    let folder = |verdict: &Verdict| match verdict {
        Verdict::WrongAnswer => Some("wrong_answer"),
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        // The judge refuses the memory, and the program then crashes.
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("run_time_error"),
        _ => None,
    };
    let first = verdicts.first().ok_or("no test refutes it")?;
    match version {
        Version::Legacy => {
            folder(first).ok_or_else(|| format!("the format has no folder for {}", first.name()))
        }
        Version::Of2025 => {
            let is_always_the_same = verdicts.iter().all(|other| folder(other) == folder(first));
            Ok(folder(first).filter(|_| is_always_the_same).unwrap_or("rejected"))
        }
    }
}

/// The index and verdict of each test that a program fails. The first `unknown_tests` tests are all
/// run. A later test is run only if it is already known to refute the program.
fn failures(
    sources: &Sources,
    (source, program): Submission,
    suite: &Suite,
    unknown_tests: usize,
) -> anyhow::Result<Vec<(usize, Verdict)>> {
    let (name, statement) = (source.display().to_string(), sources.statement);
    let mut subject = program.open()?;
    let mut failures = Vec::new();
    for (nth, test) in suite.tests.iter().enumerate() {
        let is_refuted = test.refutes.contains(&name);
        if nth >= unknown_tests && !is_refuted {
            continue;
        }
        let reply = subject.reply(statement, &statement.format().parse(&test.input)?)?;
        let is_wrong = match sources.has_checker() {
            true => is_refuted,
            false => !sources.comparison.accepts(&test.output, &reply.output),
        };
        let fault = reply.fault.map(|(verdict, _)| verdict);
        let verdict = fault.or(is_wrong.then_some(Verdict::WrongAnswer));
        failures.extend(verdict.map(|verdict| (nth, verdict)));
    }
    Ok(failures)
}
