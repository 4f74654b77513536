mod guesses;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use boyi_cases::Case;
use boyi_engine::{
    Counterexample, Evidence, GuessStore, HackOptions, Note, Problem, Statement, Verdict, grouped,
    hack,
};
use boyi_search::Budget;
use clap::Args;

use self::guesses::KeptGuesses;
use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::game::{ChosenGame, GameArgs};
use crate::progress::Progress;
use crate::reports::{ReportArgs, keep_long_input, this_command};
use crate::setup::{HuntArgs, Setup};

const EXAMPLES: &str = "\
Examples:
  boyi hack stone-game sol.cpp
  boyi hack ervin-joker sol.py --words Adrien,Austin --save found
  boyi hack game.py sol.cpp --against slow.cpp --time 30
  boyi hack nim -- ruby sol.rb

The program runs with your rights: this is no sandbox.";

/// Find the smallest input that breaks a program
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "boyi hack [OPTIONS] <GAME> (<SOURCE> | -- <COMMAND>...)")]
pub(crate) struct Hack {
    #[command(flatten)]
    game: GameArgs,
    /// A C, C++, Python, Java, Kotlin, JavaScript, Rust or Go source file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Any command, in place of a source file
    #[arg(last = true, conflicts_with_all = ["flags", "compiler"])]
    command: Vec<OsString>,
    /// Write the failing input and its answer here, and first try the inputs already here
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    hunt: HuntArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Hack {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        boyi_process::clean_up_on_signals()?;
        let setup = Setup::new(&self.game, &self.hunt)?;
        let (game, statement) = (&setup.game, &setup.statement);
        let mut reporter = self.report.reporter("hack", None)?;
        let saved = self
            .save
            .as_deref()
            .map(|folder| read_saved(folder, &**game, statement))
            .transpose()?;
        let contestant = match &self.source {
            Some(source) => setup.build(source)?,
            None => self.hunt.program.command(&self.command, statement.limits())?,
        };
        let reference = setup.reference()?;

        let guesses = match game {
            // `--max-inputs` promises the same inputs on every machine. So no guess is looked for
            // then, since the moment at which it is found would change the later inputs.
            ChosenGame::Rules(file) => Some(KeptGuesses::new(file, self.hunt.max_inputs.is_none())),
            ChosenGame::Catalog(_) => None,
        };

        let started = Instant::now();
        let mut report = {
            let progress = Progress::timed(self.hunt.time);
            let tell = |doing: &str, cases| {
                progress.say_in_time(|| format!("{} cases; {doing}", grouped(cases)))
            };
            let options = HackOptions {
                saved: saved.unwrap_or_default(),
                guesses: guesses.as_ref().map(|store| store as &dyn GuessStore),
                progress: &tell,
                ..setup.options(reference.as_ref())
            };
            hack(&**game, statement, &contestant, &options)?
        };
        report.notes.splice(0..0, guesses.and_then(|store| store.note()));
        report.reproduce = Some(this_command(self.hunt.seed));
        if report.verdict == Verdict::Agree {
            let caution =
                "No fault was found on these inputs. That does not prove the program right.";
            report.notes.push(Note::Text(caution.to_owned()));
        }
        // The counterexample is reported even if it cannot be saved.
        let saving = self
            .save
            .as_deref()
            .zip(report.counterexample.as_ref())
            .map(|(folder, example)| save(folder, example));
        if let Some(Ok(path)) = &saving {
            report.notes.push(format!("saved: {}", path.display()).into());
        } else {
            keep_long_input(&mut report);
        }
        reporter.add(&report, started.elapsed())?;
        let status = reporter.finish()?;
        saving.transpose()?;
        Ok(status)
    }
}

/// The legal inputs among the `.in` files of `folder`, in name order. A file that is not a legal
/// input is skipped, with a warning.
fn read_saved(
    folder: &Path,
    game: &dyn Problem,
    statement: &Statement,
) -> anyhow::Result<Vec<Vec<Case>>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = folder.read_dir().with_context(|| format!("--save {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "in") && path.is_file()
    });
    paths.sort();
    let mut session = game.open()?;
    let mut read = |path: &Path| {
        let cases = statement.format().parse(&files::read_text(Some(path))?)?;
        let mut meter = Budget::default().time(Duration::from_secs(10)).meter();
        for case in &cases {
            anyhow::ensure!(session.is_valid(case, &mut meter)?, "`valid` refuses it");
        }
        Ok(cases)
    };
    let leave_out = |path: &Path, error| {
        exit::remark(format_args!("warning: {} is left out: {error:#}", path.display()))
    };
    Ok(paths
        .iter()
        .filter_map(|path| read(path).map_err(|error| leave_out(path, error)).ok())
        .collect())
}

/// Writes `hack-N.in` and `hack-N.out` under the first free number, unless the input is there already.
fn save(folder: &Path, example: &Counterexample) -> anyhow::Result<PathBuf> {
    files::create_folder(folder)?;
    for number in 1.. {
        let input = folder.join(format!("hack-{number:02}.in"));
        let output = input.with_extension("out");
        if std::fs::read(&input).is_ok_and(|saved| saved == example.input.as_bytes()) {
            return Ok(input);
        }
        if [&input, &output].iter().all(|path| path.symlink_metadata().is_err()) {
            files::write(&input, example.input.as_bytes(), Existing::Keep)?;
            // Users treat the `.out` files as correct, so write none from an unproved guess.
            let is_sure = example.oracle != Some(Evidence::Guess);
            if let Some(expected) = example.expected.as_ref().filter(|_| is_sure) {
                files::write(&output, expected.as_bytes(), Existing::Keep)?;
            }
            return Ok(input);
        }
    }
    unreachable!("some number is free")
}
