//! Detects a program that uses a file such as `input.txt`, when boyi was not told of that file.
//!
//! The source alone does not show this, since many programs open a file only if it exists. So a
//! program is suspected only if it left standard input unread or printed nothing. It is then run
//! again with the input in each file that its source names. The fault is reported only if one of
//! those files changes what the program does.

use std::fs;
use std::path::Path;

use boyi_process::{Limits, NamedFiles, Run, RunEnd, RunError, Runner};

use super::literals::Literals;
use crate::{Language, Program};

/// The most file names that are tried. Each costs a run, which may last until the time limit.
const MOST_CANDIDATES: usize = 12;

pub(super) fn fault(
    runner: &mut Runner,
    program: &Program,
    input: &[u8],
    limits: &Limits,
    run: &Run,
) -> Result<Option<String>, RunError> {
    let given = program.launch.files.clone();
    let has_printed = !run.stdout.trim_ascii().is_empty();
    let is_written = || runner.scratch().and_then(|folder| given.output_length(&folder)).is_some();
    if let Some(name) = given.output.as_ref().filter(|_| !given.is_optional)
        && has_printed
        && run.ending == RunEnd::Finished
        && !is_written()
    {
        return Ok(Some(format!(
            "the program prints to standard output and does not create {name}, so a judge that \
             reads that file would find no answer. Have it write the file, or change `--files`."
        )));
    }
    if has_printed && !run.left_input_unread {
        return Ok(None);
    }
    let written = written_file(runner, &given);
    if !has_printed && !given.is_optional && given.input.is_some() && given.output.is_some() {
        let (input_name, output_name) = (given.output.clone(), given.input.clone());
        let swapped = NamedFiles { input: input_name, output: output_name, is_optional: false };
        let run = program.clone().with_files(&swapped).run(runner, input, limits)?;
        if run.ending == RunEnd::Finished && !run.stdout.trim_ascii().is_empty() {
            return Ok(Some(advice(swapped.input.as_deref(), swapped.output.as_deref())));
        }
    }
    if run.left_input_unread {
        let literals = Literals::of(&program.text, program.language.unwrap_or(Language::C));
        let mut candidates = literals.candidates();
        let is_given = given.input.as_ref().is_some_and(|name| {
            candidates.contains(name) || literals.opened.is_empty() && has_printed
        });
        if !is_given {
            candidates.truncate(MOST_CANDIDATES);
            let trial = FileTrial { program, input, limits, output: given.output.clone() };
            if let Some((read, written)) = trial.file_that_matters(runner, candidates)? {
                return Ok(Some(advice(Some(&read), written.or(given.output).as_deref())));
            }
            if let Some(fault) = unreachable_file(program, &literals, run) {
                return Ok(Some(fault));
            }
        }
    }
    let Some((name, length)) = written.filter(|_| !has_printed) else { return Ok(None) };
    Ok(if length > 0 && run.ending == RunEnd::Finished {
        Some(advice(given.input.as_deref(), Some(&name)))
    } else if run.left_input_unread && given.input.is_none() && program.language.is_none() {
        Some(format!(
            "the program writes {name}, and does not read standard input. If its judge uses named \
             files, pass `--files IN,{name}`."
        ))
    } else {
        None
    })
}

struct FileTrial<'a> {
    program: &'a Program,
    input: &'a [u8],
    limits: &'a Limits,
    output: Option<String>,
}

impl FileTrial<'_> {
    /// The first of `candidates` that changes the run when it holds the input. The second name is
    /// the file that the program then writes instead of printing, if any.
    fn file_that_matters(
        &self,
        runner: &mut Runner,
        candidates: Vec<String>,
    ) -> Result<Option<(String, Option<String>)>, RunError> {
        if candidates.is_empty() {
            return Ok(None);
        }
        let without = self.behaviour(runner, None)?;
        for name in candidates.into_iter().filter(|name| Some(name) != self.output.as_ref()) {
            let with = self.behaviour(runner, Some(name.clone()))?;
            // If `name` is the file that the program writes, supplying it changes the run too. That
            // does not make it the input file.
            let is_output = without.2.as_ref().is_some_and(|(written, _)| *written == name);
            if with != without && !is_output {
                let is_silent = with.1.trim_ascii().is_empty();
                return Ok(Some((name, with.2.filter(|_| is_silent).map(|(written, _)| written))));
            }
        }
        Ok(None)
    }

    fn behaviour(&self, runner: &mut Runner, input: Option<String>) -> Result<Behaviour, RunError> {
        let files = NamedFiles { input, output: self.output.clone(), is_optional: true };
        let run = self.program.clone().with_files(&files).run(runner, self.input, self.limits)?;
        // Ignore the output of a run that failed. How much a program prints before it is stopped
        // varies, and would make two runs differ by chance.
        let stdout = if run.ending == RunEnd::Finished { run.stdout } else { Vec::new() };
        let written = written_file(runner, &files);
        let written = written
            .map(|(name, length)| (name, if run.ending == RunEnd::Finished { length } else { 0 }));
        Ok((run.ending, stdout, written))
    }
}

/// How a run ended, what it printed, and the name and length of a file that it wrote.
type Behaviour = (RunEnd, Vec<u8>, Option<(String, u64)>);

/// The longest file that the last run left in its folder, other than those that it was given.
fn written_file(runner: &Runner, given: &NamedFiles) -> Option<(String, u64)> {
    let entries = fs::read_dir(runner.scratch()?).ok()?.flatten();
    let files = entries.filter(|entry| !given.has(&entry.file_name())).filter_map(|entry| {
        let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((file.len(), entry.file_name().into_string().ok()?))
    });
    files.max().map(|(length, name)| (name, length))
}

/// A message for the user, if the program opens a file that boyi cannot supply because the file is
/// in another folder or its name is unknown.
fn unreachable_file(program: &Program, literals: &Literals, run: &Run) -> Option<String> {
    let advice = "Have it read standard input when ONLINE_JUDGE is set, or, if the judge uses \
                  named files, pass `--files IN,OUT`.";
    // In C and C++, the preprocessor has removed the code that ONLINE_JUDGE turns off. In other
    // languages, a path may be in code that never runs.
    let is_live = matches!(program.language, Some(Language::C | Language::Cpp));
    let path = literals.opened.iter().find(|name| {
        let exists = name.starts_with('/') && Path::new(name).is_file();
        name.contains('/') && !name.starts_with("/dev/") && (is_live || exists)
    });
    if let Some(path) = path {
        return Some(format!(
            "the program opens {path}, and does not read standard input. {advice}"
        ));
    }
    let line = run.stderr_tail.lines().find(|line| {
        line.to_ascii_lowercase().contains("no such file or directory")
            || line.contains("NoSuchFileException")
    });
    line.filter(|_| run.ending != RunEnd::Finished).map(|line| {
        format!("the program opens a file that is not there, and does not read standard input. {advice}\n  {line}")
    })
}

fn advice(input: Option<&str>, output: Option<&str>) -> String {
    let uses =
        [input.map(|name| format!("reads {name}")), output.map(|name| format!("writes {name}"))];
    let uses = uses.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let files = format!("{},{}", input.unwrap_or("-"), output.unwrap_or("-"));
    let files = if files.contains([' ', '\\']) { format!("'{files}'") } else { files };
    format!(
        "the program {uses}. If its judge uses named files, pass `--files {files}`. If not, have it \
         use standard input and output when ONLINE_JUDGE is set."
    )
}
