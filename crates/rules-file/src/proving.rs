//! Proves the guess of a rules file. The prover works on the file's tree, and checks its reading of
//! that tree against real Python, which the worker runs.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use boyi_cases::Case;
use boyi_engine::{Comparison, Evidence, Failure, Halt, Judging, Report, VerifyOptions, verify};
use boyi_evaluator::{Became, ListedMove, Listing};
use boyi_game::{Ending, Turn};
use boyi_prove::{
    Allowance, Answers, Choices, Outcome, Proof, Python, Refutation, SmtSolvers, Step, Task,
};
use boyi_search::{Budget, Meter, Nimber};
use boyi_syntax::tree::Constant;
use serde::Serialize;

use crate::loaded::Loaded;
use crate::search::{Relist, Relisted, Searcher};
use crate::wire::SentCase;
use crate::worker::Request;
use crate::{RulesFile, inputs, output, program};

/// The time limit on one call of Python for the prover. The prover asks only for calls that it
/// expects to be short, so this limit is only a guard against an endless loop.
const CALL_TIME: Duration = Duration::from_secs(10);
/// The steps, about 50 ms, for a search that double-checks a counterexample from the prover.
const SEARCH_STEPS: u64 = 3_000_000;
/// How long a guess is tested against search before a proof is tried, which is enough to refute
/// most wrong guesses. The test also gets at most a tenth of the total time.
const VERIFY_TIME: Duration = Duration::from_millis(700);

/// `Ok` holds the prover's result, and the input at which the one-ply check failed, if it did.
/// `Err` holds the report of a search or a sample that refuted the guess before any proof.
type Settled = Result<(Proof, Option<String>), Box<Report>>;

impl RulesFile {
    /// Holds the guess against search for a moment, and then tries every route to a proof.
    pub fn settle_guess(&self, solvers: &SmtSolvers, time: Duration) -> Result<Settled, Failure> {
        let started = Instant::now();
        let mut options = VerifyOptions::default();
        options.time = Some(VERIFY_TIME.min(time / 10));
        let mut contradiction: Option<String> = None;
        match verify(self, None, &options) {
            Ok(report) => match &report.counterexample {
                // The one-ply check shows that the guess is wrong at this input or one move later,
                // but not at which. So the prover still runs, to find a definite counterexample.
                Some(example) if example.oracle == Some(Evidence::OnePly) => {
                    contradiction = Some(example.input.trim_end().chars().take(200).collect())
                }
                Some(_) => return Ok(Err(report.into())),
                None => {}
            },
            Err(failure) if failure.is_fatal() => return Err(failure),
            Err(_) => {}
        }
        let allowance = Allowance::of_time(time.saturating_sub(started.elapsed()));
        let proof = prove(&self.loaded, solvers, allowance, contradiction.as_deref(), &|| false)?;
        Ok(Ok((proof, contradiction)))
    }
}

/// Tries a proof within a fixed amount of work, and gives up soon after `halt` is due.
pub(crate) fn prove_until(file: &Loaded, halt: &Halt) -> boyi_engine::Proof {
    // Finding the SMT solvers runs each of them, and `guess` may ask for many proofs.
    static SOLVERS: LazyLock<SmtSolvers> = LazyLock::new(|| SmtSolvers::find().unwrap_or_default());
    let proof = prove(file, &SOLVERS, Allowance::BRIEF, None, &|| halt.is_due());
    match proof.map(|proof| proof.outcome) {
        Ok(Outcome::Proved) => boyi_engine::Proof::Proved,
        Ok(Outcome::Refuted(refutation)) => {
            boyi_engine::Proof::Refuted(refutation.case, refutation.expected)
        }
        Ok(Outcome::Unknown(_)) | Err(_) => boyi_engine::Proof::Unknown,
    }
}

/// Runs the prover. Fails if the audit has caught the evaluator differing from Python on this file.
pub(crate) fn prove(
    file: &Loaded,
    solvers: &SmtSolvers,
    allowance: Allowance,
    contradiction: Option<&str>,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Result<Proof, Failure> {
    file.evaluation.vouch_for(with_task(file, |task, python| {
        boyi_prove::prove(&Task { contradiction, ..*task }, python, solvers, allowance, must_stop)
    }))
}

/// Calls `work` with the prover's two views of the file: a `Task`, which holds its tree and input
/// format, and a `RealPython`, which runs its functions in the worker.
pub(crate) fn with_task<T>(
    file: &Loaded,
    work: impl FnOnce(&Task, &mut RealPython) -> T,
) -> Result<T, Failure> {
    let declaration = &file.declaration;
    let mut functions = boyi_prove::FUNCTIONS.to_vec();
    functions.retain(|&name| name != "output" || declaration.has_output);
    let task = Task {
        program: &program::program(file, &functions)?,
        format: file.statement.format(),
        play: declaration.play(),
        words: &declaration.words,
        is_same_output: match declaration.ignore_case {
            Some(true) => |expected, got| Comparison::IgnoreCase.accepts(expected, got),
            _ => |expected, got| Comparison::Tokens.accepts(expected, got),
        },
        answers: match declaration.judging() {
            Judging::Comparison => Answers::Compared,
            Judging::Play { is_searched: true, .. } => Answers::Played,
            Judging::Play { .. } => Answers::Heard,
            _ => Answers::Checked,
        },
        contradiction: None,
    };
    Ok(work(&task, &mut RealPython(Searcher::new(file))))
}

#[derive(Serialize)]
struct OutputFor<'a> {
    case: SentCase<'a>,
    value: i128,
}

impl Request for OutputFor<'_> {
    const OP: &'static str = "output_for";
    type Reply = String;
}

fn given<T>(reply: Option<Relisted<T>>) -> Result<T, String> {
    match reply {
        Some(Relisted::Gave(result)) => Ok(result),
        Some(Relisted::Raised(error)) => Err(error),
        _ => Err("it ran out of memory or of stack".to_owned()),
    }
}

/// Converts a move of `mover` to the prover's form. `became` is what the move leads to, and `gain`
/// the points that it scores.
fn step(became: Became, gain: i64, mover: Turn) -> Step {
    let (ending, parts) = match became {
        Became::Parts(parts) => (None, parts),
        Became::Ending(ending) => (Some(ending.into()), Vec::new()),
        Became::Score(points) => (Some(Ending::Score(points)), Vec::new()),
    };
    Step { gain: gain.into(), end: ending.map(|ending| ending.worth(mover)), parts }
}

pub(crate) struct RealPython<'a>(Searcher<'a>);

impl RealPython<'_> {
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Searcher, &mut Meter) -> Result<T, Failure>,
    ) -> Result<T, String> {
        let meter = &mut Budget::default().time(CALL_TIME).meter();
        call(&mut self.0, meter).map_err(|failure| failure.to_string())
    }
}

impl Python for RealPython<'_> {
    fn is_valid(&mut self, case: &Case) -> Result<bool, String> {
        self.call(|searcher, meter| inputs::is_valid_in_python(searcher, case, meter))
    }

    fn guess(&mut self, case: &Case) -> Result<String, String> {
        let cases = std::slice::from_ref(case);
        let answers = self.call(|searcher, meter| output::guesses(searcher, cases, meter))?;
        Ok(answers.iter().map(|answer| answer.text.as_ref() as &str).collect())
    }

    fn output(&mut self, case: &Case, value: i128) -> Result<String, String> {
        self.call(|searcher, meter| {
            searcher.call(&OutputFor { case: searcher.file.sent(case), value }, meter)
        })
    }

    fn search_briefly(&mut self, case: &Case) -> Option<String> {
        let meter = &mut Budget::default().steps(SEARCH_STEPS).time(CALL_TIME).meter();
        Some(output::answer(&mut self.0, case, meter).ok()?.text.to_string())
    }

    fn search(&mut self, cases: &[Case], time: Duration) -> Option<Vec<Refutation>> {
        let meter = &mut Budget::default().time(time).meter();
        let mut legal = Vec::new();
        for case in cases {
            legal.extend(inputs::is_valid(&mut self.0, case, meter).ok()?.then(|| case.clone()));
        }
        let guesses = output::guesses(&mut self.0, &legal, meter).ok()?;
        let answered = legal.into_iter().zip(guesses).map(|(case, guess)| {
            let expected = output::answer(&mut self.0, &case, meter).ok()?.text.to_string();
            Some(Refutation { case, expected, got: guess.text.to_string() })
        });
        answered.collect()
    }

    fn grundy(&mut self, case: &Case, time: Duration) -> Option<i128> {
        match self.0.grundy(case, &mut Budget::default().time(time).meter()).ok()? {
            Nimber::Pile(size) => Some(size.into()),
            Nimber::InstantWin | Nimber::InstantLoss => None,
        }
    }

    fn start(&mut self, case: &Case) -> Result<Vec<Constant>, String> {
        let request = Relist { case: self.0.file.sent(case), positions: Vec::new(), start: true };
        let (_, start) = self.call(|searcher, meter| searcher.call(&request, meter))?;
        Ok(step(given(Some(start))?, 0, Turn::First).parts)
    }

    fn choices(&mut self, case: &Case, part: &Constant, turn: u8) -> Result<Choices, String> {
        let positions = vec![(part.to_string(), turn)];
        let request = Relist { case: self.0.file.sent(case), positions, start: false };
        let (mut listings, _) = self.call(|searcher, meter| searcher.call(&request, meter))?;
        let mover = if turn == 0 { Turn::First } else { Turn::Second };
        let as_step = |listed: ListedMove| match listed.again {
            true => Err("`Again`".to_owned()),
            false => Ok(step(listed.became, listed.gain, mover)),
        };
        Ok(match given(listings.pop())? {
            Listing::Over(ending) => Choices::Over(step(ending, 0, mover).end.unwrap_or(0)),
            Listing::Moves(moves) => {
                Choices::Moves(moves.into_iter().map(as_step).collect::<Result<_, _>>()?)
            }
        })
    }
}
