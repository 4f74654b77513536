//! The functions of a rules file as the tree of `boyi_evaluator`.

use boyi_engine::Failure;
use boyi_evaluator::{Evaluator, MODELS, MODELS_PATH};
use boyi_syntax::tree::Program;
use serde::Serialize;

use crate::loaded::Loaded;
use crate::worker::Request;

#[derive(Serialize)]
struct Lower<'a> {
    names: &'a [&'a str],
    models: Option<[&'static str; 2]>,
}

impl Request for Lower<'_> {
    const OP: &'static str = "lower";
    type Reply = String;
}

fn lower(file: &Loaded, request: &Lower) -> Result<Program, Failure> {
    Program::from_json(&file.ask_unused_worker(request)?)
        .map_err(|error| Failure::Broken(format!("Python gave no syntax tree: {error}")))
}

/// The functions that the file calls `names`, and all that they reach.
pub(crate) fn program(file: &Loaded, names: &[&str]) -> Result<Program, Failure> {
    lower(file, &Lower { names, models: None })
}

pub(crate) fn for_evaluator(file: &Loaded, with_models: bool) -> Result<Program, Failure> {
    let models = with_models.then_some([MODELS_PATH, MODELS]);
    lower(file, &Lower { names: &Evaluator::ENTRIES, models })
}
