//! The guess of a rules file as the subject of a hunt.

use std::time::Duration;

use boyi_cases::Case;
use boyi_search::Budget;

use super::{Beyond, HackOptions, Hunt, Scope, supply};
use crate::{
    Failure, OpenSubject, Problem, Reply, Report, Session, Statement, Subject, Verdict,
    VerifyOptions,
};

/// How long a guess is verified unless told otherwise.
const GUESS_TIME: Duration = Duration::from_secs(5);
/// How long one batch of guesses may take.
const GUESS_PATIENCE: Duration = Duration::from_secs(3);

/// Holds the guess of a rules file against search, on ever larger cases.
pub fn verify_guess(problem: &dyn Problem, options: &VerifyOptions) -> Result<Report, Failure> {
    let scope = Scope { search_only: true, shard: options.shard, max_cost: None };
    let mut report = hunt_guess(problem, options.seed, options.time.unwrap_or(GUESS_TIME), scope)?;
    report.notes.extend(
        (report.verdict == Verdict::Agree
            && !report.coverage.iter().any(|part| part.what == supply::EVERY_CASE))
        .then(|| "The guess was not tested beyond the reach of search.".to_owned()),
    );
    Ok(report)
}

pub(super) fn hunt_guess(
    problem: &dyn Problem,
    seed: u64,
    time: Duration,
    scope: Scope,
) -> Result<Report, Failure> {
    if problem.formula_evidence().is_none() {
        return Err(Failure::Unavailable(format!(
            "{} has no `guess` function to verify",
            problem.statement().name()
        )));
    }
    let subject = GuessOf(problem);
    let options = HackOptions { seed, jobs: 2, ..HackOptions::default() };
    let hunt = Hunt {
        problem,
        statement: problem.statement(),
        subject: &subject,
        options: &options,
        beyond: Beyond::Nothing,
        scope,
    };
    Ok(hunt.run(time)?.expect("search does not contradict itself"))
}

struct GuessOf<'a>(&'a dyn Problem);

impl OpenSubject for GuessOf<'_> {
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure> {
        Ok(Box::new(Guess(self.0.open()?)))
    }
}

struct Guess<'a>(Box<dyn Session + 'a>);

impl Subject for Guess<'_> {
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        let answers = self.0.formula(input, &mut Budget::default().time(GUESS_PATIENCE).meter())?;
        Ok(Reply::printed(statement.output(&answers)))
    }
}
