//! What a Kattis package holds besides its tests.

mod configuration;
mod samples;
mod statement;
mod submissions;
mod validators;

use std::path::Path;
use std::time::Duration;

use boyi_engine::{Comparison, Judging, OpenSubject, Statement, Suite};

use crate::files::Existing;
use crate::game::{ChosenGame, PythonArg};

/// A version of the problem package format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    /// `2025-09`
    Of2025,
}

/// A program's source, and the program built from it.
type Submission<'a> = (&'a Path, &'a dyn OpenSubject);

/// What a package is made from.
pub(super) struct Sources<'a> {
    pub(super) game: &'a ChosenGame,
    pub(super) statement: &'a Statement,
    pub(super) python: &'a PythonArg,
    pub(super) accepted: Option<Submission<'a>>,
    pub(super) wrong: Vec<Submission<'a>>,
    /// How outputs are compared, unless a checker judges them.
    pub(super) comparison: Comparison,
    /// The source of a testlib checker.
    pub(super) checker: Option<&'a Path>,
    /// The limits under which the programs were judged; the memory is in bytes.
    pub(super) time_limit: Duration,
    pub(super) memory_limit: u64,
}

impl Sources<'_> {
    fn has_checker(&self) -> bool {
        self.checker.is_some() || !matches!(self.game.judging(), Judging::Comparison)
    }

    fn name(&self) -> String {
        let name = Path::new(self.statement.name()).file_stem().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Generated,
    /// Generated, and executable.
    Script,
    /// The problem's author is meant to edit the file, so even `--force` does not overwrite it.
    Outline,
}

pub(super) struct PackageFile {
    pub(super) path: String,
    pub(super) text: String,
    pub(super) role: Role,
}

/// Every file of a Kattis package except the tests, and notes on what the package lacks.
#[derive(Default)]
pub(super) struct Package {
    pub(super) files: Vec<PackageFile>,
    pub(super) notes: Vec<String>,
}

impl Package {
    /// Builds the package. If `suite` has no samples, this adds some short ones to it.
    pub(super) fn new(
        version: Version,
        sources: &Sources,
        suite: &mut Suite,
    ) -> anyhow::Result<Self> {
        let new_samples = samples::add_if_none(&**sources.game, sources.statement, suite)?;
        let mut package = Self::default();
        package.add_configuration(version, sources, suite);
        let folder = if version == Version::Legacy { "problem_statement" } else { "statement" };
        let outline = statement::outline(version, &sources.name(), sources.statement);
        package.add(format!("{folder}/problem.en.tex"), outline, Role::Outline);
        package.add_input_validator(sources, suite)?;
        package.add_output_validator(version, sources, suite)?;
        if version == Version::Of2025 && !sources.has_checker() {
            package.add_answer_validator(suite);
        }
        package.add_submissions(version, sources, suite, new_samples)?;
        Ok(package)
    }

    fn add(&mut self, path: impl Into<String>, text: impl Into<String>, role: Role) {
        self.files.push(PackageFile { path: path.into(), text: text.into(), role });
    }

    /// Removes from the package each file whose copy in the folder `out` must not be overwritten.
    /// Adds a note if that copy differs from the new text, or if Kattis refuses the folder's name.
    pub(super) fn keep_existing_files(&mut self, out: &Path, existing: Existing) {
        let folder = std::path::absolute(out).unwrap_or_else(|_| out.to_owned());
        let folder = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_legal = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
        if !self.files.is_empty() && !folder.chars().all(is_legal) {
            self.notes.push(format!(
                "Rename the folder `{folder}`: the name of a Kattis package holds only a-z and 0-9."
            ));
        }
        self.files.retain(|file| {
            let path = out.join(&file.path);
            let is_kept =
                path.exists() && (file.role == Role::Outline || existing == Existing::Keep);
            if is_kept && std::fs::read_to_string(&path).ok().as_ref() != Some(&file.text) {
                let path = path.display();
                self.notes.push(format!("{path} is kept as it was. Remove it to get a new one."));
            }
            !is_kept
        });
    }
}
