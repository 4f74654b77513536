//! The functions of a rules file as the tree of `boyi_evaluator`.

use boyi_engine::Failure;
use boyi_evaluator::{Evaluator, MODELS, MODELS_PATH};
use boyi_syntax::tree::{Builtin, Program};
use serde::Serialize;

use crate::loaded::Loaded;
use crate::worker::Request;

#[derive(Serialize)]
struct Lower<'a> {
    names: &'a [&'a str],
    builtins: Vec<&'static str>,
    models: Option<[&'static str; 2]>,
}

impl Request for Lower<'_> {
    const OP: &'static str = "lower";
    type Reply = String;
}

/// The tree as the JSON that [`Program::from_json`] reads.
pub(crate) fn json(file: &Loaded, names: &[&str], with_models: bool) -> Result<String, Failure> {
    let builtins = Builtin::ALL.iter().map(|builtin| builtin.as_str()).collect();
    let models = with_models.then_some([MODELS_PATH, MODELS]);
    file.ask_unused_worker(&Lower { names, builtins, models })
}

fn parse(json: &str) -> Result<Program, Failure> {
    Program::from_json(json)
        .map_err(|error| Failure::Broken(format!("Python gave no syntax tree: {error}")))
}

/// The functions that the file calls `names`, and all that they reach.
pub(crate) fn program(file: &Loaded, names: &[&str]) -> Result<Program, Failure> {
    parse(&json(file, names, false)?)
}

pub(crate) fn for_evaluator(file: &Loaded, with_models: bool) -> Result<Program, Failure> {
    parse(&json(file, &Evaluator::ENTRIES, with_models)?)
}
