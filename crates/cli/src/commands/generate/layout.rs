//! Names the files of a test set, and writes them. If one cannot be written, none is.

use std::collections::BTreeSet;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use boyi_engine::{Suite, Test};
use clap::ValueEnum;

use super::kattis::{Package, Role, Sources, Version};
use crate::files::{Batch, Existing};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Layout {
    /// NAME.in and NAME.out
    Oj,
    /// A whole problem package in the legacy format, as problemtools checks it
    Kattis,
    /// The same in format 2025-09, as BAPCtools requires
    #[value(name = "kattis-2025-09", alias = "kattis-2025")]
    Kattis2025,
    /// tests/01 and tests/01.a
    Polygon,
}

impl Layout {
    /// The input and the answer file of the `nth` test, within the output folder.
    fn paths(self, nth: usize, test: &Test) -> [String; 2] {
        let name = format!("{nth:02}-{}", test.kind);
        match self {
            Self::Oj => [format!("{name}.in"), format!("{name}.out")],
            Self::Kattis | Self::Kattis2025 => {
                let group = if test.kind == "sample" { "sample" } else { "secret" };
                ["in", "ans"].map(|end| format!("data/{group}/{name}.{end}"))
            }
            Self::Polygon => [format!("tests/{nth:02}"), format!("tests/{nth:02}.a")],
        }
    }

    /// The files of tests that `out` already holds.
    fn existing_tests(self, out: &Path) -> BTreeSet<PathBuf> {
        let folders: &[&str] = match self {
            Self::Oj => &[""],
            Self::Kattis | Self::Kattis2025 => &["data/sample", "data/secret"],
            Self::Polygon => &["tests"],
        };
        let entries = folders.iter().filter_map(|folder| out.join(folder).read_dir().ok());
        let is_test = |path: &PathBuf| {
            let end = path.extension().unwrap_or_default();
            matches!(self, Self::Polygon) || end == "in" || end == "out" || end == "ans"
        };
        entries.flatten().flatten().map(|entry| entry.path()).filter(is_test).collect()
    }
}

/// The folder of `--out`, before anything is written to it.
pub(super) struct Folder<'a> {
    path: &'a Path,
    layout: Layout,
    existing: Existing,
    old_tests: BTreeSet<PathBuf>,
}

/// What was written, by paths within the folder.
pub(super) struct Written {
    /// The input and the answer of each test.
    pub(super) tests: Vec<[String; 2]>,
    pub(super) others: Vec<String>,
    pub(super) notes: Vec<String>,
}

impl<'a> Folder<'a> {
    /// Fails if the folder holds tests and `force` is off. Call this before the hunts, so as to
    /// fail early.
    pub(super) fn open(path: &'a Path, layout: Layout, force: bool) -> anyhow::Result<Self> {
        ensure!(path.is_dir() || !path.exists(), "--out {} is not a folder", path.display());
        let old_tests = layout.existing_tests(path);
        if let Some(test) = old_tests.first().filter(|_| !force) {
            bail!(
                "{} already exists. Choose another folder, or pass --force to overwrite.",
                test.display()
            );
        }
        let existing = if force { Existing::Replace } else { Existing::Keep };
        Ok(Self { path, layout, existing, old_tests })
    }

    /// Writes the tests, and the rest of the package if the layout has one. A package adds samples
    /// to a suite that has none.
    pub(super) fn write(mut self, suite: &mut Suite, sources: &Sources) -> anyhow::Result<Written> {
        let mut package = match self.layout {
            Layout::Kattis => Package::new(Version::Legacy, sources, suite)?,
            Layout::Kattis2025 => Package::new(Version::Of2025, sources, suite)?,
            Layout::Oj | Layout::Polygon => Package::default(),
        };
        package.keep_existing_files(self.path, self.existing);
        let tests: Vec<_> =
            (1..).zip(&suite.tests).map(|(nth, test)| self.layout.paths(nth, test)).collect();

        let mut batch = Batch::default();
        let mut add = |name: &str, contents: &str| {
            let path = self.path.join(name);
            batch.create_folder(path.parent().unwrap_or(self.path))?;
            self.old_tests.remove(&path);
            batch.add(&path, contents.as_bytes(), self.existing)
        };
        for (test, [input, answer]) in suite.tests.iter().zip(&tests) {
            add(input, &test.input)?;
            add(answer, &test.output)?;
        }
        for file in &package.files {
            let draft = add(&file.path, &file.text)?;
            if file.role == Role::Script {
                draft.set_permissions(Permissions::from_mode(0o755))?;
            }
        }
        batch.commit()?;

        let mut notes = package.notes;
        for old in &self.old_tests {
            notes.push(format!("{} is left from before, and is not of this set.", old.display()));
        }
        let others = package.files.into_iter().map(|file| file.path).collect();
        Ok(Written { tests, others, notes })
    }
}
