//! Holding a guess or a reference program against search, before it is trusted beyond it.

use std::time::Duration;

use super::guess::hunt_guess;
use super::{Beyond, HackOptions, Hunt, Scope, one_line};
use crate::{Evidence, Failure, Problem, Report, Shard, Statement, Verdict};

/// The work, in about milliseconds, with which a guess or a reference is vetted before it is trusted.
const VETTING_COST: u64 = 1200;

/// What will give the answers beyond search, once it has passed the small cases; and notes on that.
pub(crate) fn choose_beyond<'a>(
    problem: &'a dyn Problem,
    statement: &'a Statement,
    options: &HackOptions<'a>,
) -> Result<(Beyond, Vec<String>), Failure> {
    let scope = Scope { search_only: true, shard: Shard::ALL, max_cost: Some(VETTING_COST) };
    let time = (options.time / 4).max(Duration::from_millis(500));
    let mut notes = Vec::new();
    if let Some(reference) = options.reference {
        let vetting = HackOptions { saved: Vec::new(), reference: None, ..options.clone() };
        let hunt = Hunt {
            problem,
            statement,
            subject: reference,
            options: &vetting,
            beyond: Beyond::Nothing,
            scope,
        };
        let report = hunt.run(time)?.expect("search does not contradict itself");
        if report.verdict != Verdict::Agree {
            return Err(Failure::Broken(format!(
                "the --against program cannot be the reference:\n{report}"
            )));
        }
        notes.push(format!(
            "The --against program first agreed with search on {}.",
            crate::counted(report.cases(), "small case")
        ));
    }
    let beyond = match problem.formula_evidence() {
        Some(Evidence::Formula) => {
            notes.iter_mut().for_each(|note| {
                note.push_str(" It was not needed: the formula reaches every input.")
            });
            Beyond::Formula
        }
        _ if options.reference.is_some() => Beyond::Reference,
        None => Beyond::Nothing,
        Some(_) => {
            (options.progress)("checking the guess", 0);
            let (beyond, note) = match hunt_guess(problem, options.seed, time, scope) {
                Ok(report) if report.verdict == Verdict::Agree => (
                    Beyond::Guess,
                    format!(
                        "first agreed with search on {}; beyond those it is a conjecture.",
                        crate::counted(report.cases(), "small case")
                    ),
                ),
                Ok(Report { counterexample: Some(example), .. }) => (
                    Beyond::Nothing,
                    format!("was not used: search refutes it on {}", one_line(&example.input)),
                ),
                Ok(_) => (
                    Beyond::Nothing,
                    "was not used: no case could be searched to check it.".to_owned(),
                ),
                // If the rules themselves are at fault, the hunt will say so.
                Err(failure) => (Beyond::Nothing, format!("was not used: {failure}")),
            };
            notes.push(format!("The file's guess {note}"));
            beyond
        }
    };
    Ok((beyond, notes))
}
