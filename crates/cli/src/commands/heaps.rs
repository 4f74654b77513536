use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use boyi_engine::grouped;
use boyi_heaps::{Error, Options, Period, PeriodProof, Rule, Values};
use clap::{ArgGroup, Args};
use serde_json::json;

use crate::exit::{self, OverBudget, Status};
use crate::files::{self, Existing};
use crate::options::{integer, mebibytes, seconds};
use crate::picture;
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  boyi heaps 0.77 --period                     Kayles repeats with period 12
  boyi heaps sub:1,2,7 --at 1e18
  boyi heaps grundy --upto 5000 --out plot.svg";

/// The default of `--time`, for the questions that look for a period: `--period` and `--at`.
const PERIOD_TIME: Duration = Duration::from_secs(40);

/// Grundy values and proved periods of subtraction and octal games
#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("question").required(true)))]
pub(crate) struct Heaps {
    /// An octal code (0.77, 4.72), a subtraction set (sub:1,2,7), or `grundy`
    rule: String,
    /// Print the Grundy values of heaps 0 to N, one a line
    #[arg(long, group = "question", value_name = "N", value_parser = heap)]
    upto: Option<u64>,
    /// Print the Grundy value of heap N
    #[arg(long, group = "question", value_name = "N", value_parser = heap)]
    at: Option<u64>,
    /// Find and prove the least period and preperiod
    #[arg(long, group = "question")]
    period: bool,
    /// Plot the values of --upto
    #[arg(long, value_name = "FILE.svg", conflicts_with_all = ["at", "period"])]
    out: Option<PathBuf>,
    /// Give up after this long [default: 40, but no limit for --upto]
    #[arg(long, alias = "budget-secs", value_name = "SECS", value_parser = seconds)]
    time: Option<Duration>,
    /// How much memory the values may take
    #[arg(long, value_name = "MIB", default_value = "2048", value_parser = mebibytes)]
    budget_mib: u64,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

fn heap(text: &str) -> Result<u64, String> {
    integer(text)
        .and_then(|n| n.try_into().ok())
        .ok_or_else(|| format!("expected a heap size from 0 to {}", u64::MAX))
}

fn period_json(rule: &Rule, proved: &Period) -> serde_json::Value {
    let proof =
        if proved.proof() == PeriodProof::GuySmith { "guy-smith" } else { "repeated-window" };
    json!({"rule": rule.to_string(), "preperiod": proved.preperiod(), "period": proved.period(), "proof": proof, "computed": proved.computed()})
}

impl Heaps {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let rule: Rule = self.rule.parse().with_context(|| format!("the rule `{}`", self.rule))?;
        if let Some(out) = &self.out {
            ensure!(
                out.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")),
                "--out must name an .svg file"
            );
            files::check_writable(out)?;
        }
        let progress = self.upto.map_or_else(Progress::spinner, Progress::bar);
        let tell = |computed| {
            progress.reach(computed);
            progress.say(|| format!("{} heaps", grouped(computed)));
        };
        let time =
            self.time.unwrap_or(if self.upto.is_some() { Duration::MAX } else { PERIOD_TIME });
        let options = Options::new().time(time).memory(self.budget_mib).progress(&tell);
        let fail = |error| self.failure(&rule, error);
        let (text, object) = if let Some(last) = self.upto {
            let values = boyi_heaps::values(&rule, last, &options).map_err(fail)?;
            drop(progress);
            return self.show(&rule, &values);
        } else if let Some(heap) = self.at {
            let answer = boyi_heaps::value_at(&rule, heap, &options).map_err(fail)?;
            let mut object = answer
                .period
                .map_or(json!({"rule": rule.to_string()}), |proved| period_json(&rule, &proved));
            (object["heap"], object["value"]) = (json!(heap), json!(answer.value));
            (answer.value.to_string(), object)
        } else {
            let proved = boyi_heaps::period(&rule, &options).map_err(fail)?;
            let (period, preperiod, last) =
                (proved.period(), proved.preperiod(), proved.computed() - 1);
            let text = format!(
                "period {period}, preperiod {preperiod}\nProved by {}, from heaps 0 to {last}.",
                proved.proof()
            );
            (text, period_json(&rule, &proved))
        };
        drop(progress);
        if self.json {
            exit::print_json(&object)?
        } else {
            exit::print(&(text + "\n"))?
        }
        Ok(Status::Done)
    }

    fn failure(&self, rule: &Rule, error: Error) -> anyhow::Error {
        let (computed, advice) = match error {
            Error::TooLarge { .. } => {
                return anyhow::anyhow!("{error}. --budget-mib raises the limit.");
            }
            Error::OutOfTime { computed, .. } => (computed, " Raise the budget with --time."),
            Error::OutOfMemory { computed, .. } => {
                (computed, " Raise the budget with --budget-mib.")
            }
            Error::NoTheorem => (0, ""),
        };
        if self.json
            && let Err(error) =
                exit::print_json(&json!({"rule": rule.to_string(), "computed": computed}))
        {
            return error;
        }
        OverBudget(format!("{error}.{advice}")).into()
    }

    fn show(&self, rule: &Rule, values: &Values) -> anyhow::Result<Status> {
        match &self.out {
            Some(out) => self.plot(rule, values, out)?,
            // Stream the JSON, since there may be a billion values.
            None if self.json => exit::print_with(|out| {
                let mut out = std::io::BufWriter::new(out);
                write!(out, r#"{{"rule":{},"values":["#, json!(rule.to_string()))?;
                values.iter().enumerate().try_for_each(|(heap, value)| {
                    write!(out, "{}{value}", if heap > 0 { "," } else { "" })
                })?;
                writeln!(out, "]}}").and_then(|()| out.flush())
            })?,
            None => exit::print_with(|out| values.write_lines(out))?,
        }
        Ok(Status::Done)
    }

    fn plot(&self, rule: &Rule, values: &Values, out: &Path) -> anyhow::Result<()> {
        let points = values
            .iter()
            .enumerate()
            .map(|(heap, value)| (heap as f64, f64::from(value), value == 0));
        let plot = picture::Plot::of_grundy_values(&format!("Grundy values of {rule}"), "heap");
        files::write(out, plot.draw(points)?.as_bytes(), Existing::Replace)?;
        if self.json {
            exit::print_json(
                &json!({"rule": rule.to_string(), "written": out.display().to_string()}),
            )?;
        }
        Ok(())
    }
}
