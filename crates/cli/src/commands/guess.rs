use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use boyi_cases::Int;
use boyi_guess::{Conjecture, Evidence, Finding, Options, Ruling, Seen};
use boyi_prove::{Allowance, Outcome, Solver};
use boyi_rules_file::RulesFile;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use crate::exit::{self, Status};
use crate::files;
use crate::game::{Game, NotesAtEnd, PythonArg};
use crate::options::seconds;
use crate::progress::Progress;
use crate::samples::SamplesArg;

const EXAMPLES: &str = "\
Examples:
  boyi guess one-two-k
  boyi guess game.py >> game.py                then `boyi prove game.py` shows why it holds
  boyi guess game.py --lang cpp > sol.cpp

With an SMT solver installed, the formula of a rules file is proved where it can be. Any other is a
conjecture: tested, not proved. Without a formula, the exit code is 3.";

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    /// A `def guess(...)` to append to the rules file
    Python,
    /// A whole solution that reads the judge's input
    #[value(alias = "c++")]
    Cpp,
}

/// Find a formula from the rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Guess {
    /// A name from `boyi list`, or the path of a rules file
    game: PathBuf,
    /// What to print the formula as
    #[arg(long, value_name = "LANGUAGE", default_value = "python")]
    lang: Language,
    /// Give up after this long
    #[arg(long, value_name = "SECS", default_value = "20", value_parser = seconds)]
    time: Duration,
    /// Seeds the random cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    python: PythonArg,
    #[command(flatten)]
    samples: SamplesArg,
}

fn greatest_json(greatest: &[(String, Int)]) -> Value {
    let number = |x: Int| i64::try_from(x).map_or_else(|_| json!(x.to_string()), Value::from);
    greatest.iter().map(|(name, x)| (name.clone(), number(*x))).collect()
}

fn evidence_json(evidence: &Evidence) -> Value {
    json!({
        "searched": evidence.searched,
        "unseen": evidence.unseen,
        "smallest": evidence.smallest,
        "exhaustive": evidence.is_exhaustive,
        "searched_up_to": greatest_json(&evidence.searched_up_to),
        "one_ply": evidence.one_ply,
        "one_ply_up_to": greatest_json(&evidence.one_ply_up_to),
    })
}

/// What the prover makes of `file` once the formula `python` is appended to it.
fn ruling(file: &RulesFile, python: &str, solver: &Solver, allowance: Allowance) -> Ruling {
    let proof = file.with_appended(python).and_then(|file| file.prove(solver, allowance));
    match proof.map(|proof| proof.outcome) {
        Ok(Outcome::Proved) => Ruling::Proved,
        Ok(Outcome::Refuted(refutation)) => Ruling::Refuted(refutation.case, refutation.expected),
        Ok(Outcome::Unknown(_)) | Err(_) => Ruling::Unknown,
    }
}

impl Guess {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let game = Game::load(&self.game, &self.python, &self.samples)?;
        let _notes = NotesAtEnd(&game);
        let mut options = Options::new().time(self.time).seed(self.seed);
        if let Game::Rules(_) = game {
            let source =
                std::fs::read(&self.game).with_context(|| self.game.display().to_string())?;
            let text = boyi_cases::decode(&source);
            options =
                options.appended_to(text.as_deref().unwrap_or(&String::from_utf8_lossy(&source)));
            files::check_appendable(&self.game, "")?;
        }
        let progress = Progress::timed(self.time);
        let tell = |activity: &str| progress.say_in_time(|| activity.to_owned());
        let prover = match &game {
            Game::Rules(file) => Solver::find().ok().map(|solver| {
                let allowance = Allowance { time: self.time, ..Allowance::BRIEF };
                move |python: &str| ruling(file, python, &solver, allowance)
            }),
            Game::Catalog(_) => None,
        };
        let prover = prover.as_ref().map(|prover| prover as &dyn Fn(&str) -> Ruling);
        let finding = boyi_guess::guess_and_prove(&*game, &options, tell, prover)?;
        drop(progress);
        let name = game.statement().name();
        match (&game, &finding) {
            (Game::Catalog(_), _) => {}
            (_, Finding::Conjecture(found)) => files::check_appendable(&self.game, &found.python)?,
            (_, Finding::Nothing(seen)) => files::check_appendable(&self.game, &seen.to_string())?,
            _ => {}
        }
        match finding {
            Finding::Conjecture(conjecture) => self.show(name, &conjecture).map(|()| Status::Done),
            Finding::Nothing(seen) => self.show_seen(name, &seen).map(|()| Status::NoAnswer),
            _ => Ok(Status::NoAnswer),
        }
    }

    fn show(&self, name: &str, conjecture: &Conjecture) -> anyhow::Result<()> {
        let Conjecture { python, cpp, evidence, .. } = conjecture;
        match (self.lang, cpp) {
            _ if self.json => exit::print_json(&json!({
                "game": name,
                "verdict": "conjecture",
                "proved": evidence.is_proved,
                "seed": self.seed,
                "python": python,
                "cpp": cpp,
                "evidence": evidence_json(evidence),
            })),
            (Language::Python, _) => exit::print(python),
            (Language::Cpp, Some(cpp)) => exit::print(cpp),
            (Language::Cpp, None) => bail!(
                "there is a formula, but no C++ for an input that cannot be read token by token, \
                 such as one with a word that may be empty. Use --lang python."
            ),
        }
    }

    /// Standard output may be on its way into a source file, so it gets only comments.
    fn show_seen(&self, name: &str, seen: &Seen) -> anyhow::Result<()> {
        if self.json {
            return exit::print_json(&json!({
                "game": name,
                "verdict": "no-formula",
                "proved": false,
                "seed": self.seed,
                "python": null,
                "cpp": null,
                "searched": seen.searched,
                "first_losses": seen.first_losses,
                "seen": seen.to_string(),
            }));
        }
        exit::print(&match self.lang {
            Language::Python => format!("\n{}", seen.as_comment("#")),
            Language::Cpp => seen.as_comment("//"),
        })?;
        exit::remark(format_args!("No formula found for {name}."));
        Ok(())
    }
}
