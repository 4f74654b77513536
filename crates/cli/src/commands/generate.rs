mod kattis;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use boyi_engine::{OpenSubject, Suite, Test, counted, test_suite};
use clap::{Args, ValueEnum};
use serde_json::json;

use self::kattis::{Judging, Package, Programs, Sources};
use crate::exit::{self, OverBudget, Status};
use crate::files::{self, Existing};
use crate::game::GameArgs;
use crate::program::HuntArgs;
use crate::progress::Progress;
use crate::setup::Setup;

const EXAMPLES: &str = "\
Examples:
  boyi gen stone-game --out tests
  boyi gen game.py --out problem --layout kattis --against right.cpp --kill greedy.cpp";

/// Write a test set that refutes the known mistakes and the programs given
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Generate {
    #[command(flatten)]
    game: GameArgs,
    /// The folder for the tests
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which files are written, and their names
    #[arg(long, default_value = "oj")]
    layout: Layout,
    /// A wrong program that some test must refute; may be repeated
    #[arg(long, value_name = "SOURCE")]
    kill: Vec<PathBuf>,
    /// Write among tests that are already there, over those of the same names
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    hunt: HuntArgs,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    /// NAME.in and NAME.out
    Oj,
    /// A whole problem package, with NAME.in and NAME.ans in data/sample/ and data/secret/
    Kattis,
    /// tests/01 and tests/01.a
    Polygon,
}

impl Layout {
    /// The input and the answer file of the `nth` test, within the output folder.
    fn paths(self, nth: usize, test: &Test) -> [String; 2] {
        let name = format!("{nth:02}-{}", test.kind);
        match self {
            Self::Oj => [format!("{name}.in"), format!("{name}.out")],
            Self::Kattis => ["in", "ans"].map(|end| {
                format!("{}/{name}.{end}", self.folders()[usize::from(test.kind != "sample")])
            }),
            Self::Polygon => [format!("tests/{nth:02}"), format!("tests/{nth:02}.a")],
        }
    }

    fn folders(self) -> &'static [&'static str] {
        match self {
            Self::Oj => &[""],
            Self::Kattis => &["data/sample", "data/secret"],
            Self::Polygon => &["tests"],
        }
    }

    /// The files of tests that `out` already holds.
    fn existing_tests(self, out: &Path) -> BTreeSet<PathBuf> {
        let entries =
            self.folders().iter().filter_map(|folder| out.join(folder).read_dir().ok()).flatten();
        let is_test = |path: &PathBuf| match (self, path.extension()) {
            (Self::Polygon, _) => true,
            (_, extension) => {
                extension.is_some_and(|end| end == "in" || end == "out" || end == "ans")
            }
        };
        entries.flatten().map(|entry| entry.path()).filter(is_test).collect()
    }
}

impl Generate {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        boyi_programs::clean_up_on_signals()?;
        let setup = Setup::new(&self.game, &self.hunt)?;
        let (game, statement) = (&setup.game, &setup.statement);
        ensure!(
            self.out.is_dir() || !self.out.exists(),
            "--out {} is not a folder",
            self.out.display()
        );
        let mut existing = self.layout.existing_tests(&self.out);
        if let Some(test) = existing.first().filter(|_| !self.force) {
            bail!(
                "{} already exists. Choose another folder, or pass --force to overwrite.",
                test.display()
            );
        }
        let contestants = self
            .kill
            .iter()
            .map(|source| self.hunt.build(source, &self.game.python))
            .collect::<Result<Vec<_>, _>>()?;
        let reference = self.hunt.reference(&self.game.python)?;

        let names: Vec<_> = self.kill.iter().map(|source| source.display().to_string()).collect();

        let programs: Vec<_> = names
            .iter()
            .zip(&contestants)
            .map(|(name, program)| (name.as_str(), program as &dyn OpenSubject))
            .collect();
        let mut suite = {
            let progress = Progress::spinner();
            let tell = |doing: &str, _| progress.say(|| doing.to_owned());
            let mut options = setup.options(&self.hunt, reference.as_ref());

            options.progress = &tell;
            test_suite(&**game, statement, &programs, &options)?
        };
        ensure!(!suite.tests.is_empty(), OverBudget(suite.notes.join("\n")));
        let overwriting = if self.force { Existing::Replace } else { Existing::Keep };
        let mut package = Package::default();
        if let Layout::Kattis = self.layout {
            let sources = Sources {
                game,
                statement,
                python: &self.game.python,
                programs: Programs {
                    accepted: (self.hunt.against.as_deref())
                        .zip(reference.as_ref().map(|program| program as &dyn OpenSubject)),
                    wrong: self
                        .kill
                        .iter()
                        .zip(&programs)
                        .map(|(path, p)| (&**path, p.1))
                        .collect(),
                },
                judging: match (game.judging(), &self.hunt.checker) {
                    (boyi_engine::Judging::Comparison, None) => {
                        Judging::Compare(self.hunt.options(None).comparison)
                    }
                    _ => Judging::Checker,
                },
                memory_limit: self.hunt.memory_limit,
            };
            package = Package::new(&sources, &mut suite)?;
            suite.notes.extend(package.make_room(&self.out, overwriting)?);
        }
        let paths: Vec<_> =
            (1..).zip(&suite.tests).map(|(nth, test)| self.layout.paths(nth, test)).collect();
        self.write(&suite, &paths, overwriting)?;
        package.write(&self.out, overwriting)?;
        existing.retain(|old| paths.iter().flatten().all(|new| *old != self.out.join(new)));
        suite.notes.extend(
            existing.iter().map(|old| {
                format!("{} is left from before, and is not of this set.", old.display())
            }),
        );
        exit::print(&if self.json {
            summary_json(statement.name(), &suite, &paths, &package.paths())
        } else {
            self.summary(&suite, &paths, &package.paths())?
        })?;
        Ok(Status::Done)
    }

    fn write(
        &self,
        suite: &Suite,
        paths: &[[String; 2]],
        existing: Existing,
    ) -> anyhow::Result<()> {
        self.layout
            .folders()
            .iter()
            .try_for_each(|folder| files::create_folder(&self.out.join(folder)))?;
        paths.iter().flatten().try_for_each(|path| files::check_writable(&self.out.join(path)))?;
        for (test, [input, output]) in suite.tests.iter().zip(paths) {
            files::write(&self.out.join(input), test.input.as_bytes(), existing)?;
            files::write(&self.out.join(output), test.output.as_bytes(), existing)?;
        }
        Ok(())
    }

    fn summary(
        &self,
        suite: &Suite,
        paths: &[[String; 2]],
        others: &[&str],
    ) -> anyhow::Result<String> {
        let mut text = format!(
            "Wrote {} to {} (seed {}).\n",
            counted(suite.tests.len() as u64, "test"),
            self.out.display(),
            self.hunt.seed
        );
        let width = paths.iter().map(|[input, _]| input.len()).max().unwrap_or(0);
        for (test, [input, _]) in suite.tests.iter().zip(paths) {
            write!(
                text,
                "  {input:width$}  {}, by {}",
                counted(test.cases as u64, "case"),
                test.oracle.phrase()
            )?;
            if !test.refutes.is_empty() {
                write!(text, "; refutes {}", test.refutes.join(", "))?;
            }
            text.push('\n');
        }
        if !others.is_empty() {
            text.push_str("Wrote the rest of the package; the statement is for you to fill in.\n");
            others.iter().try_for_each(|path| writeln!(text, "  {path}"))?;
        }
        suite.survivors.iter().try_for_each(|name| {
            writeln!(text, "Could not refute {name}: it passes every test.")
        })?;
        suite.notes.iter().try_for_each(|note| writeln!(text, "{note}"))?;
        Ok(text)
    }
}

fn summary_json(game: &str, suite: &Suite, paths: &[[String; 2]], others: &[&str]) -> String {
    let tests = suite.tests.iter().zip(paths).map(|(test, [input, output])| {
        json!({"input": input, "output": output, "kind": test.kind, "cases": test.cases, "oracle": test.oracle.name(), "refutes": test.refutes})
    });
    format!(
        "{}\n",
        json!({"game": game, "tests": tests.collect::<Vec<_>>(), "files": others, "survivors": suite.survivors, "notes": suite.notes})
    )
}
