//! The GAME argument, and its input.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use boyi_cases::Case;
use boyi_catalog as catalog;
use boyi_engine::{HackOptions, Problem, Session, Statement};
use boyi_programs::Language;
use boyi_rules_file::RulesFile;
use clap::Args;

use crate::options::{BudgetArgs, JudgeArgs};
use crate::samples::SamplesArg;
use crate::{exit, files};

#[derive(Args)]
pub(crate) struct PythonArg {
    /// The Python that runs rules files and Python programs [default: python3; for rules files, that of
    /// boyi's own virtual environment comes first]
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) python: Option<OsString>,
    /// Search a rules file in Python alone, without boyi's own evaluator
    #[arg(long)]
    no_native: bool,
}

/// The flags that make another command read a game as `python` and `samples` say.
pub(crate) fn loading_flags(python: &PythonArg, samples: &SamplesArg) -> Vec<String> {
    let folder = samples.folder.as_ref().map(|folder| folder.as_os_str());
    let mut words = Vec::from_iter(python.no_native.then(|| "--no-native".to_owned()));
    for (flag, value) in [("--python", python.python.as_deref()), ("--samples", folder)] {
        if let Some(value) = value {
            words.extend([flag.to_owned(), value.to_string_lossy().into_owned()]);
        }
    }
    words
}

#[derive(Args)]
pub(crate) struct GameArgs {
    /// A name from `boyi list`, or the path of a rules file
    game: PathBuf,
    #[command(flatten)]
    pub(crate) python: PythonArg,
    #[command(flatten)]
    pub(crate) samples: SamplesArg,
}

impl GameArgs {
    pub(crate) fn load(&self) -> anyhow::Result<ChosenGame> {
        ChosenGame::load(&self.game, &self.python, &self.samples)
    }

    /// The game, and its statement as the flags in `judge` change it. The samples are checked.
    pub(crate) fn load_for(&self, judge: &JudgeArgs) -> anyhow::Result<(ChosenGame, Statement)> {
        let game = self.load_unchecked()?;
        let statement = judge.adapt(game.statement())?;
        self.samples.check(&*game, &statement, HackOptions::default())?;
        Ok((game, statement))
    }

    /// Loads the game without checking its samples. The caller must do that.
    pub(crate) fn load_unchecked(&self) -> anyhow::Result<ChosenGame> {
        ChosenGame::find(&self.game, &self.python)
    }
}

pub(crate) enum ChosenGame {
    Catalog(&'static catalog::Entry),
    Rules(Box<RulesFile>),
}

impl ChosenGame {
    /// Loads the game called `name`, and checks that its rules give the samples' outputs.
    pub(crate) fn load(
        name: &Path,
        python: &PythonArg,
        samples: &SamplesArg,
    ) -> anyhow::Result<Self> {
        let mut game = Self::find(name, python)?;
        let samples = samples.check(&*game, game.statement(), HackOptions::default())?;
        // Keep the samples of `--samples`: one too large to search can still refute a guess.
        if let Self::Rules(file) = &mut game {
            file.add_samples(samples);
        }
        Ok(game)
    }

    fn find(name: &Path, python: &PythonArg) -> anyhow::Result<Self> {
        let text = name.to_string_lossy();
        if let Some(game) = catalog::find(&text) {
            return Ok(Self::Catalog(game));
        }
        ensure!(
            name.is_file() || !Path::new(&format!("{text}.py")).is_file(),
            "there is no game `{text}`. Did you mean `{text}.py`?"
        );
        ensure!(
            name.is_file() || name.extension().is_some() || name.components().count() > 1,
            "there is no game `{text}`.{} `boyi list` shows the catalog.",
            suggestion(&text, catalog::games().iter().map(catalog::Entry::name))
        );
        ensure!(
            matches!(Language::of(name), None | Some(Language::Python)),
            "`{text}` is a program, not a game. The game comes first: a name from `boyi list`, or a rules file in Python."
        );
        let file = RulesFile::load(name, &python.for_rules())?;
        Ok(Self::Rules(Box::new(if python.no_native { file.without_evaluator() } else { file })))
    }
}

/// Prints a game's notes when it is dropped, however the command ends.
pub(crate) struct NotesAtEnd<'a>(pub(crate) &'a ChosenGame);

impl Drop for NotesAtEnd<'_> {
    fn drop(&mut self) {
        self.0.notes().iter().for_each(|note| exit::remark(format_args!("note: {note}")));
    }
}

impl Deref for ChosenGame {
    type Target = dyn Problem;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Catalog(game) => &***game,
            Self::Rules(file) => &**file,
        }
    }
}

/// A "Did you mean" sentence for the name most like `typed`, with a leading space.
pub(crate) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let likeness =
        |name: &&str| strsim::jaro_winkler(&typed, name) + strsim::sorensen_dice(&typed, name);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default()
}

/// The legal cases in `file`, or in standard input, each with the line on which it starts.
pub(crate) fn read_cases(
    file: Option<&Path>,
    statement: &Statement,
    session: &mut dyn Session,
    budget: &BudgetArgs,
) -> anyhow::Result<Vec<(usize, Case)>> {
    let file = file.filter(|file| *file != Path::new("-"));
    if file.is_none() && std::io::stdin().is_terminal() {
        exit::remark("Reading the judge's input; end it with Ctrl-D.");
    }
    let mut read = || {
        let cases = statement.format().parse_located(&files::read_text(file)?)?;
        let mut meter = budget.meter();
        for (line, case) in &cases {
            if !session.is_valid(case, &mut meter).map_err(|failure| budget.explain(failure))? {
                return Err(anyhow!(
                    "line {line}: the case breaks the constraint in `valid` of {}",
                    statement.name()
                ));
            }
        }
        Ok(cases)
    };
    read().with_context(|| {
        file.map_or("standard input".to_owned(), |file| file.display().to_string())
    })
}
