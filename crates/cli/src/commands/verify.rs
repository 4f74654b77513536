use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use boyi_catalog as catalog;
use boyi_engine::{Mistake, Shard, Verdict, VerifyOptions, grouped, verify};
use clap::Args;

use crate::exit::{self, Status};
use crate::game::{ChosenGame, PythonArg, loading_flags, suggestion};
use crate::options::seconds;
use crate::progress::Progress;
use crate::reports::{ReportArgs, command_line, keep_long_input};
use crate::samples::SamplesArg;

const EXAMPLES: &str = "\
Examples:
  boyi verify                                        every catalog game
  boyi verify stone-game --mistake ignores-triple    watch a wrong formula fall
  boyi verify game.py                                the `guess` of a rules file
  boyi verify --shard 1/4 --json --junit report.xml  a quarter of the work, in CI";

/// How long the guess of a rules file is verified, unless a flag says otherwise.
const GUESS_TIME: Duration = Duration::from_secs(5);

/// Hold formulas against an exact search of the rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Verify {
    /// Names from `boyi list`, or paths of rules files [default: the whole catalog]
    #[arg(value_name = "GAME")]
    games: Vec<PathBuf>,
    /// Check this known mistake in place of the formula
    #[arg(long, value_name = "NAME")]
    mistake: Option<String>,
    /// The seed of the drawn cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Run for this long in all [default: the fixed plan of a catalog game; 5 s for a rules file]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop after about this many cases of each game, which are the same on every machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cases: Option<u64>,
    /// Run part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(Shard, String)>,
    #[command(flatten)]
    python: PythonArg,
    #[command(flatten)]
    samples: SamplesArg,
    #[command(flatten)]
    report: ReportArgs,
}

fn shard(text: &str) -> Result<(Shard, String), String> {
    let shard = text
        .split_once('/')
        .and_then(|(nth, count)| Shard::new(nth.parse().ok()?, count.parse().ok()?));
    Ok((shard.ok_or("expected I/N with 1 <= I <= N, as in 1/4")?, text.to_owned()))
}

impl Verify {
    /// Each game, with the mistake to check in place of its formula.
    fn subjects(&self) -> anyhow::Result<Vec<(ChosenGame, Option<Mistake>)>> {
        ensure!(
            self.samples.folder.is_none() || self.games.len() == 1,
            "--samples needs one GAME, whose samples they are"
        );
        let mut games = self
            .games
            .iter()
            .map(|name| ChosenGame::load(name, &self.python, &self.samples))
            .collect::<Result<Vec<_>, _>>()?;
        if games.is_empty() {
            games.extend(catalog::games().iter().map(ChosenGame::Catalog));
        }
        for game in &games {
            let name = game.statement().name();
            ensure!(
                game.formula_evidence().is_some(),
                "{name} has no `guess` function to verify. Write one, or try `boyi guess`."
            );
        }
        let Some(name) = &self.mistake else {
            return Ok(games.into_iter().map(|game| (game, None)).collect());
        };
        let named =
            |game: &ChosenGame| game.known_mistakes().iter().find(|it| it.name() == name).copied();
        if self.games.is_empty() && games.iter().any(|game| named(game).is_some()) {
            games.retain(|game| named(game).is_some());
        }
        if let Some(lacking) = games.iter().find(|game| named(game).is_none()) {
            let hint = suggestion(
                name,
                games.iter().flat_map(|game| game.known_mistakes()).map(Mistake::name),
            );
            let owner =
                if self.games.is_empty() { "the catalog" } else { lacking.statement().name() };
            bail!("{owner} has no known mistake `{name}`.{hint} `boyi list` shows them.");
        }
        let mistakes = Vec::from_iter(games.iter().map(named));
        Ok(games.into_iter().zip(mistakes).collect())
    }

    /// The command that checks one game as this run does.
    fn command_for(&self, game: &str, time: Option<Duration>) -> String {
        let flags = [
            ("--mistake", self.mistake.clone()),
            ("--seed", Some(self.seed.to_string())),
            ("--shard", self.shard.as_ref().map(|shard| shard.1.clone())),
            ("--time", time.map(|time| time.as_secs_f64().to_string())),
            ("--max-cases", self.max_cases.map(|cases| cases.to_string())),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let mut words = vec!["verify".to_owned(), game.to_owned()];
        words.extend(flags.flatten());
        words.extend(loading_flags(&self.python, &self.samples));
        command_line(&words)
    }

    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let subjects = self.subjects()?;
        let shard = self.shard.as_ref().map(|(_, name)| name.as_str());
        let mut reporter = self.report.reporter("verify", shard)?;
        let mut options = VerifyOptions::default();
        options.seed = self.seed;
        options.max_cases = self.max_cases;
        let time = self.time.map(|time| time / subjects.len() as u32);
        options.shard = self.shard.as_ref().map_or(Shard::ALL, |shard| shard.0);
        let (mut cases, mut agreed) = (0, 0);
        for (game, mistake) in &subjects {
            let (progress, started) = (Progress::spinner(), Instant::now());
            progress.say(|| format!("verifying {}", game.statement().name()));
            options.time = time.or(matches!(game, ChosenGame::Rules(_)).then_some(GUESS_TIME));
            let mut report = verify(&**game, mistake.as_ref(), &options)?;
            report.reproduce = Some(self.command_for(&report.game, time));
            drop(progress);
            keep_long_input(&mut report);
            cases += report.cases();
            agreed += usize::from(report.verdict == Verdict::Agree);
            reporter.add(&report, started.elapsed())?;
        }
        if subjects.len() > 1 && !self.report.json {
            exit::print(&format!(
                "\n{agreed} of {} games agree; {} cases compared.\n",
                subjects.len(),
                grouped(cases)
            ))?;
        }
        reporter.finish()
    }
}
