//! Proving the guess of a rules file, with the worker as the real Python.

use std::time::Duration;

use boyi_cases::Case;
use boyi_engine::{Comparison, Failure, Judging};
use boyi_prove::{
    Allowance, Choices, Outcome, Play, Position, Proof, Python, Refutation, Solver, Task, Unknown,
};
use boyi_search::{Budget, Meter, graph};
use serde::Serialize;

use crate::loaded::Loaded;
use crate::search::Searcher;
use crate::wire::SentCase;
use crate::worker::Request;
use crate::{inputs, output, program};

/// Each call is one that the prover has worked out to be short, so this stops only a runaway.
const CALL_TIME: Duration = Duration::from_secs(10);
/// The search that a counterexample is held against, where that reaches it: some 50 ms.
const SEARCH_STEPS: u64 = 3_000_000;

/// A short try, if there is a solver.
pub(crate) fn prove_briefly(file: &Loaded) -> boyi_engine::Proof {
    let proof = Solver::find().ok().and_then(|solver| prove(file, &solver, Allowance::BRIEF).ok());
    match proof.map(|proof| proof.outcome) {
        Some(Outcome::Proved) => boyi_engine::Proof::Proved,
        Some(Outcome::Refuted(refutation)) => {
            boyi_engine::Proof::Refuted(file.statement.input(&[refutation.case]))
        }
        Some(Outcome::Unknown(_)) | None => boyi_engine::Proof::Unknown,
    }
}

pub(crate) fn prove(
    file: &Loaded,
    solver: &Solver,
    allowance: Allowance,
) -> Result<Proof, Failure> {
    let declaration = &file.declaration;
    let obstacle = match declaration.judging() {
        _ if declaration.has_output => Some("the prover cannot translate an `output` function"),
        Judging::Comparison | Judging::Play { is_searched: true, .. } => None,
        Judging::Play { .. } => Some("with `hear`, `moves` lists only some of the moves"),
        _ => Some("the prover cannot translate a checker"),
    };
    if let Some(reason) = obstacle {
        let advice = "Prove a copy of the file that lists all moves and prints only who wins, with \
                      output = (\"First\", \"Second\").";
        return Ok(Proof::unknown(Unknown::new(reason, advice)));
    }
    let task = Task {
        program: &program::program(file, &boyi_prove::FUNCTIONS)?,
        format: file.statement.format(),
        play: match declaration.play() {
            graph::Play::Misere => Play::Misere,
            graph::Play::Score => Play::Score,
            _ => Play::Normal,
        },
        words: &declaration.words,
        is_same_output: |expected, got| Comparison::Tokens.accepts(expected, got),
    };
    let mut python = RealPython(Searcher::new(file)?);
    let proof = boyi_prove::prove(&task, &mut python, solver, allowance);
    if let Outcome::Refuted(Refutation { case, expected, .. }) = &proof.outcome
        && let meter = &mut Budget::default().steps(SEARCH_STEPS).time(CALL_TIME).meter()
        && let Ok(searched) = output::answer(&mut python.0, case, meter)
        && !(task.is_same_output)(&searched.text, expected)
    {
        let input = task.format.inline(case);
        return Ok(Proof::unknown(Unknown::new(
            format!("the prover's answer differs from Python's search at the input {input}"),
            "Unless the file's functions depend on more than their parameters, this is a fault in boyi.",
        )));
    }
    Ok(proof)
}

#[derive(Serialize)]
struct StartParts<'a> {
    case: SentCase<'a>,
}

impl Request for StartParts<'_> {
    const OP: &'static str = "start_parts";
    type Reply = Vec<Position>;
}

#[derive(Serialize)]
struct ChoicesAt<'a> {
    case: SentCase<'a>,
    parts: &'a [Position],
    turn: u8,
}

impl Request for ChoicesAt<'_> {
    const OP: &'static str = "choices";
    type Reply = Choices;
}

struct RealPython<'a>(Searcher<'a>);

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

    fn start(&mut self, case: &Case) -> Result<Vec<Position>, String> {
        self.call(|searcher, meter| searcher.call(&StartParts { case: case.into() }, meter))
    }

    fn choices(&mut self, case: &Case, parts: &[Position], turn: u8) -> Result<Choices, String> {
        let request = ChoicesAt { case: case.into(), parts, turn };
        self.call(|searcher, meter| searcher.call(&request, meter))
    }
}
