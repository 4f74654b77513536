//! Flags that several commands share.

use std::time::Duration;

use anyhow::{Context, ensure};
use boyi_cases::Tests;
use boyi_engine::{Failure, Statement};
use boyi_search::{Budget, Meter};
use clap::{Args, ValueEnum};

use crate::exit::{OverBudget, flag_for};

const LONGEST_SECS: f64 = 1e7;

/// A positive number of seconds.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=LONGEST_SECS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected seconds, from 0.001 to {LONGEST_SECS}"))
}

/// A number of MiB, as bytes.
pub(crate) fn mebibytes(text: &str) -> Result<u64, String> {
    let mebibytes = text.parse().ok().filter(|mebibytes: &u64| (16..=1 << 20).contains(mebibytes));
    mebibytes
        .map(|mebibytes| mebibytes << 20)
        .ok_or_else(|| format!("expected MiB, from 16 to {}", 1 << 20))
}

/// An integer, which may be written `1e9`, `10^9` or `1_000_000`.
pub(crate) fn integer(text: &str) -> Option<i128> {
    let text = text.trim().replace('_', "");
    if let Some((mantissa, exponent)) = text.split_once('e') {
        mantissa.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(exponent.parse().ok()?)?)
    } else if let Some((base, exponent)) = text.split_once('^') {
        i128::from(base.parse::<u64>().ok()?).checked_pow(exponent.parse().ok()?)
    } else {
        text.parse().ok()
    }
}

#[derive(Args)]
pub(crate) struct BudgetArgs {
    /// How long the search may take: in all, or for each move of `play`
    #[arg(long, alias = "time", value_name = "SECS", default_value = "10", value_parser = seconds)]
    budget_secs: Duration,
    /// How much memory the search may take
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    budget_mib: u64,
}

impl BudgetArgs {
    pub(crate) fn meter(&self) -> Meter {
        Budget::default()
            .time(self.budget_secs)
            .bytes(usize::try_from(self.budget_mib).unwrap_or(usize::MAX))
            .meter()
    }

    /// `failure` as an error, with the flag to raise if the budget ran out.
    pub(crate) fn explain(&self, failure: Failure) -> anyhow::Error {
        let Failure::OverBudget(cause, _) = failure else { return failure.into() };
        let (secs, mib) = (self.budget_secs.as_secs_f64(), self.budget_mib >> 20);
        OverBudget(format!(
            "{failure}\nThe budget is {secs} s and {mib} MiB; raise it with {}.",
            flag_for(cause)
        ))
        .into()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Joining {
    /// One case
    Single,
    /// The number of cases, then the cases
    Count,
    /// Cases until the end of the file
    Eof,
}

/// Adapts a game to another judge.
#[derive(Args)]
pub(crate) struct JudgeArgs {
    /// Another judge's words for a first player's win, loss and draw
    #[arg(long, value_name = "A,B[,C]")]
    pub(crate) words: Option<String>,
    /// How another judge joins cases into an input
    #[arg(long, value_name = "HOW")]
    tests: Option<Joining>,
    /// The most cases in an input [default: the game's own limit, or 100 if that is 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    max_tests: Option<u32>,
}

impl JudgeArgs {
    pub(crate) fn adapt(&self, statement: &Statement) -> anyhow::Result<Statement> {
        let mut statement = statement.clone();
        if let Some(words) = &self.words {
            let words: Vec<String> = words.split(',').map(|word| word.trim().to_owned()).collect();
            ensure!(
                !statement.words().is_empty(),
                "--words does not apply: the output of {} is not one of a few words",
                statement.name()
            );
            ensure!(
                (2..=3).contains(&words.len()) && words.iter().all(|word| !word.is_empty()),
                "--words takes two or three words with commas between, as in --words Alice,Bob"
            );
            ensure!(words[0] != words[1], "--words gives the same word for a win and for a loss");
            // New words mean another judge, which may treat letter case differently. So forget the
            // problem's own `ignore_case`.
            if !statement.words().starts_with(&words) {
                statement = statement.with_ignore_case(None);
            }
            statement = statement.with_words(&words);
        }
        let own = statement.format().tests().clone();
        let was_single = own == Tests::Single;
        let max =
            self.max_tests.map_or(if was_single { 100 } else { own.max() }, |max| max as usize);
        let tests = match (self.tests, own) {
            (None, _) if self.max_tests.is_none() => return Ok(statement),
            (Some(Joining::Single), _) => Tests::Single,
            (Some(Joining::Count), _) | (None, Tests::Count { .. }) => Tests::Count { max },
            (Some(Joining::Eof), _) | (None, Tests::Eof { .. }) => Tests::Eof { max },
            (None, Tests::Until { line, .. }) => Tests::Until { line, max },
            (None, _) => anyhow::bail!(
                "--max-tests needs --tests count or --tests eof, since an input holds one case"
            ),
        };
        if self.max_tests.is_some() || was_single {
            statement = statement.assuming_case_cap(self.max_tests.is_none());
        }
        statement.with_tests(tests).context("--tests")
    }
}
