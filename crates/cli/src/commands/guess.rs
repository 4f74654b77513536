use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use boyi_cases::Int;
use boyi_engine::{Halt, Problem, Proof};
use boyi_guess::{
    Conclusion, Conjecture, FileNames, Mismatch, Options, Proven, Prover, Seen, Support,
    Translation, Written,
};
use boyi_rules_file::RulesFile;
use boyi_search::Budget;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use crate::exit::{self, Status};
use crate::files;
use crate::game::{ChosenGame, NotesAtEnd, PythonArg};
use crate::options::seconds;
use crate::progress::Progress;
use crate::samples::SamplesArg;

/// The fraction of `--time` that is kept back for checking the printed formula, and for the report.
const RESERVE: f64 = 0.05;

/// One proof may take this fraction of `--time`, so that time is left to test a formula which is
/// hard to prove.
const PROOF_PART: f64 = 0.5;

const AUTOMATON_STEPS: u64 = 200_000_000;
const TRANSLATED: &str =
    "The `guess` of the rules file, translated. `boyi prove` tells whether it is proved.";

const EXAMPLES: &str = "\
Examples:
  boyi guess one-two-k
  boyi guess game.py >> game.py                then `boyi prove game.py` shows why it holds
  boyi guess game.py --lang cpp > sol.cpp      translates the file's guess, if it has one

The formula of a rules file is proved where it can be. Any other is a conjecture: tested, not
proved. Without a formula, the exit code is 3.";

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

fn evidence_json(support: &Support) -> Value {
    json!({
        "searched": support.searched,
        "unseen": support.unseen,
        "smallest": support.smallest,
        "exhaustive": support.proof == Some(Proven::BySearch),
        "searched_up_to": greatest_json(&support.searched_up_to),
        "one_ply": support.one_ply,
        "one_ply_up_to": greatest_json(&support.one_ply_up_to),
    })
}

/// Proves a candidate formula by appending its Python to the rules file, as that file's `guess`.
struct FileProver<'a> {
    file: &'a RulesFile,
    options: &'a Options,
}

impl Prover for FileProver<'_> {
    fn prove_text(&self, python: &str) -> Proof {
        let halt = self.options.halt.or_after(self.options.time.mul_f64(PROOF_PART));
        self.file.with_appended(python).map_or(Proof::Unknown, |file| file.prove_guess(&halt))
    }

    fn automaton(&self) -> Option<Written> {
        let budget = Budget::default().steps(AUTOMATON_STEPS);
        let budget = self.options.halt.time_left().map_or(budget, |left| budget.time(left));
        self.file.solution(&mut budget.meter())?.wins()
    }
}

/// Appends the Python of `found` to the rules file, and checks its answers there. They could be
/// wrong if the file redefines a name that the formula uses, such as `max`.
fn check_in_file(file: &RulesFile, found: &Conjecture) -> anyhow::Result<()> {
    let appended = file.with_appended(&found.python)?;
    let cases = Vec::from_iter(found.checks.iter().map(|(case, _)| case.clone()));
    let answers = appended.open()?.formula(&cases, &mut Budget::default().meter())?;
    for (answer, (case, expected)) in answers.iter().zip(&found.checks) {
        ensure!(
            answer.text.split_whitespace().eq(expected.split_whitespace()),
            "a formula was found, but within this file its Python is wrong for {}:{}",
            file.statement().format().inline(case),
            found.python
        );
    }
    Ok(())
}

fn guess_for_file(
    file: &RulesFile,
    options: Options,
    progress: &dyn Fn(&str),
) -> anyhow::Result<Conclusion> {
    let parameters = |function| file.parameters(function).unwrap_or_default().to_vec();
    let names = FileNames {
        own_names: file.own_names().to_vec(),
        start_parameters: parameters("start"),
        features_parameters: parameters("features"),
    };
    let options = Options { file: names, ..options };
    let prover = FileProver { file, options: &options };
    Ok(boyi_guess::guess(file, &options, Some(&prover), progress)?)
}

/// A formula for a rules file.
pub(crate) struct Found {
    /// Its `def guess(...)`, to append to the file.
    pub(crate) python: String,
    pub(crate) is_proved: bool,
}

/// Looks for a formula until `halt` is due, and prints nothing.
pub(crate) fn find(file: &RulesFile, seed: u64, halt: &Halt) -> Option<Found> {
    // With a short `Options::time`, each formula would be tested less thoroughly. So pass at least
    // the default time, and let `halt` stop the work early.
    let usual = Options::default();
    let time = halt.time_left().map_or(usual.time, |left| left.max(usual.time));
    let options = Options { time, halt: halt.clone(), seed, ..usual };
    match guess_for_file(file, options, &|_| {}).ok()? {
        Conclusion::Formula(found) => {
            check_in_file(file, &found).ok()?;
            Some(Found { is_proved: found.support.proof.is_some(), python: found.python })
        }
        Conclusion::Nothing(_) => None,
    }
}

/// Translates the `guess` of `file` to a C++ program. The inner `Err` says why that cannot be done.
fn translated(
    file: &RulesFile,
    comment: &str,
    halt: &Halt,
) -> anyhow::Result<Result<String, String>> {
    let statement = file.statement();
    let translation = match Translation::of(&file.program(&["guess"])?, statement) {
        Ok(translation) => translation,
        Err(unsupported) => return Ok(Err(format!("because of {unsupported}"))),
    };
    let show = |case| statement.format().inline(&case);
    Ok(match translation.mismatch(file, halt)? {
        Some(Mismatch::WrongGuess(case)) => Err(format!("since it is wrong for {}", show(case))),
        Some(Mismatch::Unfaithful(case)) => {
            Err(format!("since C++ would differ for {}", show(case)))
        }
        None => (translation.program(comment))
            .ok_or_else(|| "since the input cannot be read token by token".to_owned()),
    })
}

impl Guess {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let end = Halt::after(self.time);
        let halt = Halt::after(self.time.mul_f64(1.0 - RESERVE));
        let game = ChosenGame::load(&self.game, &self.python, &self.samples)?;
        let _notes = NotesAtEnd(&game);
        let options = Options { time: self.time, halt, seed: self.seed, ..Options::default() };
        let prints_cpp = matches!(self.lang, Language::Cpp) && !self.json;
        if let (ChosenGame::Rules(file), true) = (&game, prints_cpp)
            && file.formula_evidence().is_some()
        {
            match translated(file, TRANSLATED, &options.halt)? {
                Ok(cpp) => return exit::print(&cpp).map(|()| Status::Done),
                Err(reason) => exit::remark(format_args!(
                    "The file's own guess is not translated, {reason}. Looking for a formula instead."
                )),
            }
        }
        let progress = Progress::timed(self.time);
        let tell = |activity: &str| progress.say_in_time(|| activity.to_owned());
        let conclusion = match &game {
            ChosenGame::Catalog(_) => boyi_guess::guess(&*game, &options, None, &tell)?,
            ChosenGame::Rules(file) => {
                files::check_appendable(&self.game, "")?;
                let mut conclusion = guess_for_file(file, options, &tell)?;
                match &mut conclusion {
                    Conclusion::Formula(found) => {
                        files::check_appendable(&self.game, &found.python)?;
                        check_in_file(file, found)?;
                        if found.cpp.is_none() && prints_cpp {
                            // The formula may call the file's `start` or `features`. Translating
                            // the whole file gives C++ for those functions too.
                            let appended = file.with_appended(&found.python)?;
                            found.cpp =
                                translated(&appended, &found.support.to_string(), &end)?.ok();
                        }
                    }
                    Conclusion::Nothing(seen) => {
                        files::check_appendable(&self.game, &seen.to_string())?
                    }
                }
                conclusion
            }
        };
        drop(progress);
        let name = game.statement().name();
        match conclusion {
            Conclusion::Formula(found) => self.show(name, &found).map(|()| Status::Done),
            Conclusion::Nothing(seen) => self.show_seen(name, &seen).map(|()| Status::NoAnswer),
        }
    }

    fn show(&self, name: &str, conjecture: &Conjecture) -> anyhow::Result<()> {
        let Conjecture { python, cpp, support, .. } = conjecture;
        match (self.lang, cpp) {
            _ if self.json => exit::print_json(&json!({
                "game": name,
                "verdict": "conjecture",
                "proved": support.proof.is_some(),
                "seed": self.seed,
                "python": python,
                "cpp": cpp,
                "evidence": evidence_json(support),
            })),
            (Language::Python, _) => exit::print(python),
            (Language::Cpp, Some(cpp)) => exit::print(cpp),
            (Language::Cpp, None) => bail!(
                "there is a formula, but no C++ for it: it calls a `start` or `features` that cannot be \
                 translated, or the input cannot be read token by token, as when a word may be empty. \
                 Use --lang python."
            ),
        }
    }

    /// Reports what search saw, when no formula was found. The text is printed as source comments,
    /// since the user may have run `boyi guess game.py >> game.py`.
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
