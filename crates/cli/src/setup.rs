//! The problem of a hunt, as its judge poses it, once the rules have passed the samples.

use anyhow::bail;
use boyi_engine::{HackOptions, Judging, OutputChecker, Sample, Statement};

use crate::checker::CheckerProgram;
use crate::game::{Game, GameArgs};
use crate::program::{Contestant, HuntArgs};

pub(crate) struct Setup {
    pub(crate) game: Game,
    pub(crate) statement: Statement,
    samples: Vec<Sample>,
    checker: Option<CheckerProgram>,
}

impl Setup {
    pub(crate) fn new(args: &GameArgs, hunt: &HuntArgs) -> anyhow::Result<Self> {
        let game = args.load_unchecked()?;
        let statement = hunt.judge.adapt(game.statement())?;
        let (unfit, why): (&[&str], _) = match (game.judging(), &hunt.checker) {
            (Judging::Play { .. }, _) => {
                (&["--against", "--checker", "--files", "--strict", "--words"], "is interactive")
            }
            (_, Some(_)) => (&["--ignore-case", "--strict"], "is judged by --checker"),
            (Judging::Checker, None) => (&["--strict", "--words"], "has a checker"),
            _ => (&[], ""),
        };
        if let Some(flag) = hunt.flags_on_outputs().find(|flag| unfit.contains(flag)) {
            bail!("{flag} does not apply: {} {why}", statement.name());
        }
        let checker =
            hunt.checker.as_deref().map(|source| CheckerProgram::build(source, &args.python));
        let mut setup =
            Self { game, statement, samples: Vec::new(), checker: checker.transpose()? };
        setup.samples =
            args.samples.check(&*setup.game, &setup.statement, setup.options(hunt, None))?;
        Ok(setup)
    }

    pub(crate) fn options<'a>(
        &'a self,
        hunt: &HuntArgs,
        reference: Option<&'a Contestant>,
    ) -> HackOptions<'a> {
        let mut options = hunt.options(reference);
        options.samples.clone_from(&self.samples);
        options.checker = self.checker.as_ref().map(|checker| checker as &dyn OutputChecker);
        options
    }
}
