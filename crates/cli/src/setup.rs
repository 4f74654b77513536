//! What `hack` and `gen` share: their flags, and loading the problem as those flags adapt it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use boyi_engine::{
    Comparison, HackOptions, Judging, OpenSubject, OutputChecker, Sample, Statement,
};
use boyi_programs::{CheckerProgram, Contestant};
use clap::Args;

use crate::game::{ChosenGame, GameArgs};
use crate::options::{JudgeArgs, seconds};
use crate::program::{ProgramArgs, build_checker};

/// How programs are hunted and judged.
#[derive(Args)]
pub(crate) struct HuntArgs {
    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// How long to hunt
    #[arg(long, value_name = "SECS", default_value = "10", value_parser = seconds)]
    pub(crate) time: Duration,
    /// Stop a hunt after this many inputs, which are the same on every machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) max_inputs: Option<u64>,
    /// How many inputs to run at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    #[command(flatten)]
    pub(crate) program: ProgramArgs,
    #[command(flatten)]
    judge: JudgeArgs,
    /// A second program, to give the answers where neither search nor a formula reaches
    #[arg(long, value_name = "SOURCE")]
    pub(crate) against: Option<PathBuf>,
    /// A testlib checker, to judge the output where several are right
    #[arg(long, value_name = "SOURCE")]
    pub(crate) checker: Option<PathBuf>,
    /// Compare outputs byte for byte
    #[arg(long, conflicts_with = "ignore_case")]
    strict: bool,
    /// Accept an output in any letter case, whatever the problem says
    #[arg(long, conflicts_with = "match_case")]
    ignore_case: bool,
    /// Make letter case count, whatever the problem says
    #[arg(long)]
    match_case: bool,
}

impl HuntArgs {
    /// The flags that were given, among those that affect how an output is obtained or compared.
    fn flags_on_outputs(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--against", self.against.is_some()),
            ("--checker", self.checker.is_some()),
            ("--files", self.program.files.is_some()),
            ("--ignore-case", self.ignore_case),
            ("--match-case", self.match_case),
            ("--strict", self.strict),
            ("--words", self.judge.words.is_some()),
        ];
        flags.into_iter().filter(|(_, is_given)| *is_given).map(|(flag, _)| flag)
    }

    /// The statement of `game`, changed by flags such as `--words` and `--ignore-case`. Fails if a
    /// flag does not apply to the game.
    fn statement(&self, game: &ChosenGame) -> anyhow::Result<Statement> {
        let statement = self.judge.adapt(game.statement())?;
        let (unfit, why): (&[&str], _) = match (game.judging(), &self.checker) {
            (Judging::Play { .. }, _) => {
                (&["--against", "--checker", "--files", "--strict", "--words"], "is interactive")
            }
            (_, Some(_)) => {
                (&["--ignore-case", "--match-case", "--strict"], "is judged by --checker")
            }
            (Judging::Checker, None) => (&["--strict", "--words"], "has a checker"),
            _ => (&[], ""),
        };
        if let Some(flag) = self.flags_on_outputs().find(|flag| unfit.contains(flag)) {
            bail!("{flag} does not apply: {} {why}", statement.name());
        }
        let is_settled = self.ignore_case || self.match_case || self.strict;
        Ok(if is_settled { statement.with_ignore_case(Some(self.ignore_case)) } else { statement })
    }
}

/// A problem whose rules have passed the samples, with the checker and the flags for judging a
/// program on it.
pub(crate) struct Setup<'a> {
    args: &'a GameArgs,
    hunt: &'a HuntArgs,
    pub(crate) game: ChosenGame,
    pub(crate) statement: Statement,
    samples: Vec<Sample>,
    checker: Option<CheckerProgram>,
}

impl<'a> Setup<'a> {
    pub(crate) fn new(args: &'a GameArgs, hunt: &'a HuntArgs) -> anyhow::Result<Self> {
        let game = args.load_unchecked()?;
        let statement = hunt.statement(&game)?;
        let checker = hunt.checker.as_deref().map(|source| build_checker(source, &args.python));
        let checker = checker.transpose()?;
        let mut setup = Self { args, hunt, game, statement, samples: Vec::new(), checker };
        setup.samples = args.samples.check(&*setup.game, &setup.statement, setup.options(None))?;
        Ok(setup)
    }

    pub(crate) fn build(&self, source: &Path) -> anyhow::Result<Contestant> {
        self.hunt.program.build(source, &self.args.python, self.statement.limits())
    }

    /// The program of `--against`.
    pub(crate) fn reference(&self) -> anyhow::Result<Option<Contestant>> {
        let build = |source| {
            self.hunt.program.reference(source, &self.args.python, self.statement.limits())
        };
        self.hunt.against.as_deref().map(build).transpose()
    }

    pub(crate) fn comparison(&self) -> Comparison {
        if self.hunt.strict {
            Comparison::Strict
        } else {
            Comparison::Tokens.under(&self.statement)
        }
    }

    pub(crate) fn options<'o>(&'o self, reference: Option<&'o Contestant>) -> HackOptions<'o> {
        let usual = HackOptions::default();
        HackOptions {
            seed: self.hunt.seed,
            time: self.hunt.time,
            max_inputs: self.hunt.max_inputs,
            jobs: self.hunt.jobs.map_or(usual.jobs, usize::from),
            comparison: self.comparison(),
            reference: reference.map(|program| program as &dyn OpenSubject),
            samples: self.samples.clone(),
            checker: self.checker.as_ref().map(|checker| checker as &dyn OutputChecker),
            ..usual
        }
    }
}
