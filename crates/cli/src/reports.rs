//! The reports of `verify`, `hack` and `prove`: as text, JSON and JUnit XML.

pub(crate) mod advice;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::ensure;
use boyi_cases::Reach;
use boyi_engine::{Coverage, Explanation, LineEnd, Note, Peak, Report, Utterance, Verdict};
use boyi_game::{Outcome, Turn};
use clap::Args;
use serde_json::{Value, json};

use crate::exit::{self, Status};
use crate::files::{self, Existing};
use crate::junit::Junit;

#[derive(Args)]
pub(crate) struct ReportArgs {
    /// Print one JSON object per game, a line each
    #[arg(long)]
    pub(crate) json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// The result for one game, in each form that it may be shown in.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) status: Status,
    pub(crate) verdict: &'static str,
    pub(crate) text: String,
    pub(crate) json: Value,
}

/// Prints each report as it comes. At the end it writes them all to the file of `--junit`, if any.
pub(crate) struct Reporter<'a> {
    args: &'a ReportArgs,
    junit: Junit,
    status: Status,
}

impl ReportArgs {
    pub(crate) fn reporter(
        &self,
        command: &str,
        shard: Option<&str>,
    ) -> anyhow::Result<Reporter<'_>> {
        if let Some(path) = &self.junit {
            files::check_writable(path)?;
            // Refuse to overwrite anything but a report: a mistyped `--junit game.py` would destroy
            // the rules.
            let old = if path.is_file() { std::fs::read(path)? } else { Vec::new() };
            let is_report = path.extension().is_some_and(|extension| extension == "xml")
                || old.first().is_none_or(|&byte| byte == b'<');
            ensure!(
                is_report,
                "--junit would overwrite {}, which is not an XML report",
                path.display()
            );
        }
        Ok(Reporter { args: self, junit: Junit::new(command, shard), status: Status::Done })
    }
}

impl Reporter<'_> {
    pub(crate) fn add(&mut self, report: &Report, time: Duration) -> anyhow::Result<()> {
        let status = match report.verdict {
            Verdict::Agree => Status::Done,
            Verdict::Inconclusive => Status::NoAnswer,
            _ => Status::Counterexample,
        };
        let (name, verdict) = (report.game.clone(), report.verdict.name());
        let (text, json) = (advice::advised(report).to_string(), report_json(report));
        self.add_entry(Entry { name, status, verdict, text, json }, time)
    }

    pub(crate) fn add_entry(&mut self, entry: Entry, time: Duration) -> anyhow::Result<()> {
        let Entry { name, status, verdict, text, json } = entry;
        let colour = match status {
            Status::Done => AnsiColor::Green,
            Status::NoAnswer => AnsiColor::Yellow,
            Status::Counterexample => AnsiColor::Red,
        };
        self.status = self.status.max(status);
        self.junit.add(&name, status, verdict, &text, time);
        let (headline, rest) = text.split_once('\n').unwrap_or((&text, ""));
        if self.args.json {
            exit::print_json(&json)
        } else if exit::has_colour() {
            let style = colour.on_default().bold();
            exit::print(&format!("{style}{headline}{style:#}\n{rest}"))
        } else {
            exit::print(&text)
        }
    }

    pub(crate) fn finish(self) -> anyhow::Result<Status> {
        if let Some(path) = &self.args.junit {
            files::write(path, self.junit.into_xml()?.as_bytes(), Existing::Replace)?;
        }
        Ok(self.status)
    }
}

pub(crate) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "win",
        Outcome::Loss => "loss",
        Outcome::Draw => "draw",
    }
}

/// A number, or a string if it needs more than 64 bits.
pub(crate) fn integer_json(number: i128) -> Value {
    serde_json::to_value(number).unwrap_or_else(|_| number.to_string().into())
}

pub(crate) fn explanation_json(explanation: &Explanation) -> Value {
    let (end, repeats_from) = match explanation.end {
        LineEnd::Repeats(moves) => ("repeats", Some(moves + 1)),
        LineEnd::Cut => ("cut", None),
        _ => ("over", None),
    };
    let movers = explanation.turns[..explanation.line.len()].iter();
    let movers = movers.map(|&turn| if turn == Turn::First { "first" } else { "second" });
    json!({
        "outcome": outcome_name(explanation.outcome),
        "score": explanation.score.map(integer_json),
        "oracle": explanation.evidence.name(),
        "length": explanation.length,
        "best_moves": explanation.best_moves,
        "best_move_count": explanation.best_move_count,
        "line": explanation.line,
        "movers": movers.collect::<Vec<_>>(),
        "end": end,
        "repeats_from": repeats_from,
    })
}

fn coverage_json(part: &Coverage) -> Value {
    json!({
        "what": part.what,
        "oracle": part.evidence.map(|evidence| evidence.name()),
        "exhaustive": part.exhaustive,
        "cases": part.cases,
        "wins": part.wins,
        "losses": part.losses,
        "draws": part.draws,
    })
}

fn reach_json(reach: &Reach) -> Value {
    json!({
        "field": reach.name,
        "reached": integer_json(reach.reached),
        "limit": integer_json(reach.limit),
    })
}

fn utterance_json(line: &Utterance) -> Value {
    json!({
        "from": if line.is_programs { "program" } else { "judge" },
        "text": line.text,
        "better": line.better,
    })
}

fn report_json(report: &Report) -> Value {
    // Without a counterexample, the JSON names the strongest oracle that was used.
    let best_used = || report.coverage.iter().filter_map(|part| part.evidence).min();
    let oracle = report.counterexample.as_ref().map_or_else(best_used, |example| example.oracle);
    let by_outcome = report.reach_by_outcome.iter().map(|(outcome, reach)| {
        (outcome_name(*outcome).to_owned(), reach.iter().map(reach_json).collect())
    });
    let mut object = json!({
        "game": report.game,
        "verdict": report.verdict.name(),
        "cases": report.cases(),
        "skipped": report.skipped,
        "unjudged": report.unjudged(),
        "coverage": report.coverage.iter().map(coverage_json).collect::<Vec<_>>(),
        "reach": report.reach.iter().map(reach_json).collect::<Vec<_>>(),
        "reach_by_outcome": Value::Object(by_outcome.collect()),
        "unjudged_reach": report.unjudged_reach.iter().map(reach_json).collect::<Vec<_>>(),
        "notes": report.notes.iter().map(advice::worded).collect::<Vec<_>>(),
        "seed": report.seed,
        "oracle": oracle.map_or("none", |evidence| evidence.name()),
    });
    for note in &report.notes {
        match note {
            Note::UnreachedLines(lines) => object["unreached_lines"] = json!(lines),
            Note::Sanitizer { finding, input } => {
                object["sanitizer"] = json!({"finding": finding, "input": input});
            }
            _ => {}
        }
    }
    if let (Some(peaks), None) = (&report.peaks, &report.counterexample) {
        let input = |peak: &Peak| json!({"start": peak.input, "what": peak.lane});
        object["peak_seconds"] = json!(peaks.time.usage.time.as_secs_f64());
        object["peak_seconds_input"] = input(&peaks.time);
        object["peak_mib"] = json!(peaks.memory.usage.bytes.div_ceil(1 << 20));
        object["peak_mib_input"] = input(&peaks.memory);
    }
    if let Some(example) = &report.counterexample {
        let notes = example.notes.iter().map(advice::worded);
        object["input"] = json!(example.input);
        object["expected"] = json!(example.expected);
        object["got"] = json!(example.got);
        object["got_again"] = json!(example.got_again);
        object["details"] = example.details.iter().cloned().chain(notes).collect();
        object["explanation"] = json!(example.explanation.as_ref().map(explanation_json));
        if !example.other_runs.is_empty() {
            let run = |(input, got): &(String, String)| json!({"input": input, "got": got});
            object["other_runs"] = example.other_runs.iter().map(run).collect();
        }
        if !example.dialogue.is_empty() {
            object["dialogue"] = example.dialogue.iter().map(utterance_json).collect();
        }
        object["reproduce"] = json!(report.reproduce);
    }
    object
}

/// Saves an input that the report shows only in part, and adds a note that says where.
pub(crate) fn keep_long_input(report: &mut Report) {
    let Some(example) = report.counterexample.as_ref().filter(|example| example.is_long()) else {
        return;
    };
    // The name depends on the input alone, so that a repeated run gives the same report and no new file.
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&example.input);
    let path = std::env::temp_dir().join(format!("boyi-{hash:016x}.in"));
    let is_there = std::fs::read(&path).is_ok_and(|saved| saved == example.input.as_bytes());
    let saved = if is_there {
        Ok(())
    } else {
        files::write(&path, example.input.as_bytes(), Existing::Keep)
    };
    report.notes.push(Note::Text(match saved {
        Ok(()) => format!("saved: {}", path.display()),
        Err(error) => format!("The whole input is in --json; it was not saved: {error:#}"),
    }));
}

/// The command being run, quoted for a shell, with `--seed` added if it was left to its default.
pub(crate) fn this_command(seed: u64) -> String {
    let mut words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    if !words[..end].iter().any(|word| word == "--seed" || word.starts_with("--seed=")) {
        words.splice(end..end, ["--seed".to_owned(), seed.to_string()]);
    }
    command_line(&words)
}

/// `boyi` with these arguments, quoted for a shell.
pub(crate) fn command_line(arguments: &[String]) -> String {
    let words = ["boyi"].into_iter().chain(arguments.iter().map(String::as_str));
    shlex::try_join(words).expect("an argument cannot hold a NUL")
}
