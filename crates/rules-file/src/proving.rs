//! Proving the guess of a rules file, with the worker as the real Python.

use std::time::Duration;

use boyi_cases::Case;
use boyi_engine::{Comparison, Failure, Judging};
use boyi_prove::{
    Allowance, Choices, Outcome, Play, Position, Proof, Python, Reason, Refutation, Solver, Task,
};
use boyi_search::{Budget, Meter, graph};
use boyi_syntax::tree::Unsupported;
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
    let obstacle = match file.declaration.judging() {
        Judging::Comparison | Judging::Play { is_searched: true, .. } => None,
        Judging::Play { .. } => Some("a game with `hear`, whose `moves` lists only some moves"),
        _ => Some("a checker"),
    };
    if let Some(construct) = obstacle {
        let construct = construct.to_owned();
        return Ok(Reason::Untranslated(Unsupported { construct, line: 0 }).into());
    }
    with_task(file, |task, python| {
        let proof = boyi_prove::prove(task, python, solver, allowance);
        if let Outcome::Refuted(Refutation { case, expected, .. }) = &proof.outcome
            && let meter = &mut Budget::default().steps(SEARCH_STEPS).time(CALL_TIME).meter()
            && let Ok(searched) = output::answer(&mut python.0, case, meter)
            && !(task.is_same_output)(&searched.text, expected)
        {
            let input = task.format.inline(case);
            let difference =
                format!("the prover's answer differs from search at the input {input}");
            return Reason::DiffersFromPython(difference).into();
        }
        proof
    })
}

/// Runs `work` on the file as the prover sees it, and as Python runs it.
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
        play: match declaration.play() {
            graph::Play::Misere => Play::Misere,
            graph::Play::Score => Play::Score,
            _ => Play::Normal,
        },
        words: &declaration.words,
        is_same_output: |expected, got| Comparison::Tokens.accepts(expected, got),
    };
    Ok(work(&task, &mut RealPython(Searcher::new(file)?)))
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
        self.call(|searcher, meter| searcher.call(&OutputFor { case: case.into(), value }, meter))
    }

    fn start(&mut self, case: &Case) -> Result<Vec<Position>, String> {
        self.call(|searcher, meter| searcher.call(&StartParts { case: case.into() }, meter))
    }

    fn choices(&mut self, case: &Case, parts: &[Position], turn: u8) -> Result<Choices, String> {
        let request = ChoicesAt { case: case.into(), parts, turn };
        self.call(|searcher, meter| searcher.call(&request, meter))
    }
}
