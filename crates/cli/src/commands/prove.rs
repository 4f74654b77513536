use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use boyi_engine::{Evidence, Failure, Judging, Problem, Report, Verdict, VerifyOptions};
use boyi_engine::{counted, verify, verify_guess};
use boyi_prove::{Allowance, Outcome, Proof, Query, Reason, Solver, Unknown};
use boyi_rules_file::RulesFile;
use boyi_search::Budget;
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::game::{Game, GameArgs};
use crate::options::seconds;
use crate::progress::Progress;
use crate::reports::{Entry, ReportArgs, command_line};

const EXAMPLES: &str = "\
Examples:
  boyi prove game.py                    the `guess` of a rules file, for every legal input
  boyi prove game.py --out queries      keep the solver's queries, for another solver to check
  boyi prove calendar                   what `verify` establishes for a catalog game

Exit code 0 is `proved`, 1 is `wrong-answer` and 3 is `unknown`. A rules file needs an SMT solver:
`sudo apt install cvc5`, or `pip install z3-solver`.";

/// Search refutes most wrong guesses within this, and at most a tenth of the time goes to it.
const SEARCH_TIME: Duration = Duration::from_millis(700);
/// A catalog game with at most this many legal cases is searched whole.
const MAX_CASES: usize = 1 << 20;
/// How each saved query begins, which marks it as boyi's to replace.
const QUERY_MARK: &str = "; boyi prove:";

/// Prove that a guess is right for every legal input
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Prove {
    #[command(flatten)]
    game: GameArgs,
    /// Give up after this long
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    time: Duration,
    /// The SMT solver [default: cvc5 from the path, or else z3]
    #[arg(long, value_name = "PATH")]
    solver: Option<OsString>,
    /// Save the queries that the verdict rests on, as SMT-LIB files in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

/// A verdict, with the solver that reached it if one did.
struct Finding {
    proof: Proof,
    solver: Option<String>,
    notes: Vec<String>,
}

impl Prove {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (game, started) = (self.game.load()?, Instant::now());
        let name = game.statement().name();
        ensure!(
            game.formula_evidence().is_some(),
            "{name} has no `guess` function to prove. Write one, or try `boyi guess`."
        );
        let mut reporter = self.report.reporter("prove", None)?;
        let old_queries = self.out.as_deref().map(old_queries).transpose()?;
        let progress = Progress::spinner();
        progress.say(|| format!("proving {name}"));
        let found = match &game {
            Game::Catalog(game) => self.by_verifying(game)?,
            Game::Rules(file) => self.by_solver(file, started)?,
        };
        drop(progress);
        if let (Some(folder), Some(old)) = (&self.out, old_queries) {
            save(folder, &old, found.as_ref().map_or(&[], |finding| &finding.proof.queries))?;
        }
        match found {
            Ok(finding) => reporter.add_entry(finding.entry(&*game), started.elapsed())?,
            Err(refuted) => reporter.add(&refuted, started.elapsed())?,
        }
        reporter.finish()
    }

    /// The error is the report of a search that refutes the guess.
    fn by_solver(
        &self,
        file: &RulesFile,
        started: Instant,
    ) -> anyhow::Result<Result<Finding, Report>> {
        let solver = self.solver.as_deref().map_or_else(Solver::find, Solver::at)?;
        solver
            .warning()
            .into_iter()
            .for_each(|warning| exit::remark(format_args!("warning: {warning}")));
        let mut options = VerifyOptions::default();
        options.time = Some(SEARCH_TIME.min(self.time / 10));
        let mut notes = Vec::new();
        match verify_guess(file, &options) {
            Ok(mut report) => match &report.counterexample {
                Some(example) if example.oracle == Some(Evidence::Search) => {
                    report.reproduce = Some(command_line(&["verify".to_owned(), report.game.clone()]));
                    return Ok(Err(report));
                }
                // One ply shows that the guess is wrong at this input or at the next, but not at which.
                Some(example) => notes.push(format!(
                    "The guess contradicts itself one move on from the input {:?}; `boyi verify` shows how.",
                    example.input.trim_end().chars().take(200).collect::<String>()
                )),
                None if report.coverage.iter().any(is_exhaustive_search) && file.judging() == Judging::Comparison => {
                    notes.push(every_case_note(report.cases()));
                    let proof = file.prove(&solver, Allowance { time: self.time / 10, ..Allowance::BRIEF })?;
                    let is_proved = matches!(proof.outcome, Outcome::Proved);
                    return Ok(Ok(if is_proved { Finding::of(proof, &solver, notes) } else { Finding::by_search(notes) }));
                }
                None => {}
            },
            Err(failure @ Failure::Broken(_)) => return Err(failure.into()),
            Err(_) => {}
        }
        let mut proof =
            file.prove(&solver, Allowance::of_time(self.time.saturating_sub(started.elapsed())))?;
        match (&proof.outcome, notes.first()) {
            (Outcome::Proved, Some(contradiction)) => {
                proof = Reason::DiffersFromPython(contradiction.clone()).into();
                notes.clear();
            }
            (Outcome::Refuted(_), _) => notes.clear(),
            _ => {}
        }
        Ok(Ok(Finding::of(proof, &solver, notes)))
    }

    /// A catalog formula is Rust, which is not translated. It is proved where the legal inputs are
    /// few enough for search to cover them all.
    fn by_verifying(&self, game: &boyi_catalog::Entry) -> anyhow::Result<Result<Finding, Report>> {
        let meter = &mut Budget::default().time(self.time).meter();
        let report = verify(&**game, None, &VerifyOptions::default())?;
        if report.verdict != Verdict::Agree {
            return Ok(Err(report));
        }
        let mut notes = vec!["`boyi verify` holds the formula against the rules on:".to_owned()];
        notes.extend(report.coverage.iter().map(ToString::to_string).chain(report.notes.clone()));
        let (format, mut session) = (game.statement().format(), game.open()?);
        let count =
            (!format.has_sequences()).then(|| format.every_case().take(MAX_CASES + 1).count());
        let mut agrees = |case| {
            let searched = session.search(&case, meter).ok()?;
            Some(session.formula(&[case], meter).ok()?.first()?.text == searched.text)
        };
        if let Some(count @ ..=MAX_CASES) = count
            && format.every_case().all(|case| agrees(case) == Some(true))
        {
            return Ok(Ok(Finding::by_search(
                [vec![every_case_note(count as u64)], notes].concat(),
            )));
        }
        let reason = Reason::Unproved {
            obstacle: "the formula of a catalog game is Rust, which is not translated, and search does not reach every legal input".to_owned(),
            advice: "Write the game as a rules file with a `guess`, and prove that.".to_owned(),
        };
        Ok(Ok(Finding { proof: reason.into(), solver: None, notes }))
    }
}

fn is_exhaustive_search(part: &boyi_engine::Coverage) -> bool {
    part.exhaustive && part.evidence == Some(Evidence::Search)
}

fn every_case_note(cases: u64) -> String {
    format!("Search agrees on every legal input: {}.", counted(cases, "case"))
}

impl Finding {
    fn of(proof: Proof, solver: &Solver, notes: Vec<String>) -> Self {
        Self { proof, solver: Some(solver.name().to_owned()), notes }
    }

    fn by_search(notes: Vec<String>) -> Self {
        let proof =
            Proof { outcome: Outcome::Proved, argument: Default::default(), queries: Vec::new() };
        Self { proof, solver: None, notes }
    }

    fn entry(&self, game: &dyn Problem) -> Entry {
        let (statement, Proof { outcome, argument, queries }) = (game.statement(), &self.proof);
        let (name, by) = (statement.name(), self.solver.as_deref().unwrap_or("search"));
        let steps =
            argument.steps.iter().map(|(step, lines)| json!({ "step": step, "lines": lines }));
        let mut json = json!({
            "game": name,
            "verdict": null,
            "solver": self.solver,
            "queries": queries.len(),
            "proof": steps.collect::<Vec<_>>(),
            "notes": self.notes,
        });
        let (status, verdict, mut text) = match outcome {
            Outcome::Proved => {
                (Status::Done, "proved", format!(" for every legal input, by {by}\n"))
            }
            Outcome::Refuted(refutation) => {
                let input = statement.input(std::slice::from_ref(&refutation.case));
                let [expected, got] =
                    [&refutation.expected, &refutation.got].map(|text| format!("{text}\n"));
                let sections =
                    [("input", &input), ("expected, by proof", &expected), ("got", &got)];
                let text = sections.map(|(title, body)| section(title, body.lines())).concat();
                for (key, value) in [
                    ("input", input),
                    ("expected", expected),
                    ("got", got),
                    ("oracle", "proof".to_owned()),
                ] {
                    json[key] = json!(value);
                }
                (Status::Counterexample, Verdict::WrongAnswer.name(), format!(", by {by}\n{text}"))
            }
            Outcome::Unknown(Unknown { reason, proved_for }) => {
                let (advice, reason) = (reason.advice(), reason.to_string());
                (json["reason"], json["advice"], json["proved_for"]) =
                    (json!(reason), json!(advice), json!(proved_for));
                let proved = proved_for
                    .iter()
                    .map(|lengths| format!("  proved: every legal input with {lengths}\n"));
                (
                    Status::NoAnswer,
                    "unknown",
                    format!("\n  reason: {reason}\n  try: {advice}\n{}", String::from_iter(proved)),
                )
            }
        };
        json["verdict"] = json!(verdict);
        for (step, lines) in &argument.steps {
            text += &match &lines[..] {
                [only] => format!("  {step}: {only}\n"),
                _ => section(step, lines.iter().map(String::as_str)),
            };
        }
        text.extend(self.notes.iter().map(|note| format!("  {note}\n")));
        let shown = |c: char| {
            if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() }
        };
        let text = format!("{name}: {verdict}{text}").chars().map(shown).collect();
        Entry { name: name.to_owned(), status, verdict, text, json }
    }
}

fn section<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    lines.fold(format!("  {title}:\n"), |text, line| text + "    " + line + "\n")
}

/// The queries of an earlier run in `folder`. It is made now, so as to fail before the work.
fn old_queries(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    files::create_folder(folder)?;
    let mut old = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "smt2") {
            let is_ours =
                std::fs::read(&path).is_ok_and(|text| text.starts_with(QUERY_MARK.as_bytes()));
            ensure!(
                is_ours,
                "--out holds {}, which boyi did not write. Name another folder.",
                path.display()
            );
            old.push(path);
        }
    }
    Ok(old)
}

fn save(folder: &Path, old: &[PathBuf], queries: &[Query]) -> anyhow::Result<()> {
    for path in old {
        std::fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    queries.iter().zip(1..).try_for_each(|(Query { topic, script, .. }, number)| {
        let path = folder.join(format!("{number:04}-{}.smt2", topic.replace(' ', "-")));
        let text = format!("{QUERY_MARK} {topic}. The answer must be unsat.\n{script}");
        files::write(&path, text.as_bytes(), Existing::Keep)
    })
}
