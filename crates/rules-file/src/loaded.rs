//! Loading a rules file.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use boyi_cases::{Dice, Scale};
use boyi_engine::{Failure, Sample, Statement};
use boyi_search::Budget;
use serde::Serialize;

use crate::declaration::Declaration;
use crate::evaluation::Evaluation;
use crate::worker::{IdleWorkers, LONGEST_START, Request, Worker};

/// How long the top level of a rules file may run.
const LOAD_TIME: Duration = Duration::from_secs(10);

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Serialize)]
struct Ready;

impl Request for Ready {
    const OP: &'static str = "ready";
    type Reply = ();
}

#[derive(Serialize)]
struct Load {
    path: String,
    source: Vec<u8>,
}

impl Request for Load {
    const OP: &'static str = "load";
    type Reply = Declaration;
}

/// What a file declares, and the means to start workers on it.
pub(crate) struct Loaded {
    pub(crate) declaration: Declaration,
    pub(crate) statement: Statement,
    pub(crate) evaluation: Evaluation,
    pub(crate) samples: Vec<Sample>,
    /// Why the file's `features` is ignored. It is set when the first call of it fails.
    pub(crate) flaw_of_features: OnceLock<String>,
    /// The request that loads the file into a worker. The file is read once, so every worker gets
    /// the same text.
    load: Load,
    python: OsString,
    /// The worker that first loaded the file, kept until a session takes it.
    spare: Mutex<Option<Worker>>,
    pub(crate) idle_workers: IdleWorkers,
}

impl Loaded {
    /// Runs the file at `path` in `python`, a program name or path, and checks what it declares.
    pub(crate) fn new(path: &Path, python: &OsStr) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let in_file = |problem: &dyn std::fmt::Display| in_file(&name, problem);
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        if file.map_err(|error| in_file(&error))? as u64 > MAX_FILE_BYTES {
            return Err(in_file(&"a rules file may hold at most 1 MiB"));
        }
        // Python cannot read UTF-16, which Windows tools write, so that is converted. Bytes that
        // are not Unicode go to Python unchanged, to be read by the file's `coding` line.
        let source = boyi_cases::decode(&bytes).map(String::from).map_or(bytes, String::into_bytes);
        Self::of_source(name, source, python)
    }

    /// Loads another text under the same name, with the same Python and the same choice of
    /// evaluator.
    pub(crate) fn with_source(&self, source: Vec<u8>) -> Result<Self, Failure> {
        let other = Self::of_source(self.load.path.clone(), source, &self.python)?;
        if self.evaluation.is_off() {
            other.evaluation.turn_off();
        }
        Ok(other)
    }

    pub(crate) fn of_source(
        name: String,
        source: Vec<u8>,
        python: &OsStr,
    ) -> Result<Self, Failure> {
        let in_file = |problem: &dyn std::fmt::Display| in_file(&name, problem);
        let load = Load { path: name.clone(), source };
        let mut worker = Worker::spawn(python)?;
        let declaration = load_into(&mut worker, &load).map_err(|failure| match failure {
            Failure::Broken(problem) | Failure::TooDeep(problem) => in_file(&problem),
            other => other,
        })?;
        let format = declaration.format().map_err(|problem| in_file(&problem))?;
        let attempts = [4, 1 << 10]
            .map(|length| format.generate(&mut Dice::seeded(0, 0), Scale::lengths(length)));
        if let [Err(flaw), Err(_)] = attempts
            && format.bands().take(12).all(|band| band.cases.is_empty())
        {
            return Err(in_file(&format_args!("no input is legal: field {flaw}")));
        }
        let statement = Statement::new(&name, format, declaration.words.clone())
            .assuming_case_cap(declaration.assumes_case_cap())
            .with_limits(declaration.limits())
            .with_ignore_case(declaration.ignore_case);
        let samples = declaration.samples.iter().map(|sample| {
            let name = format!("the sample on line {}", sample.place.1);
            Sample::new(&statement, &name, &sample.input, &sample.output)
        });
        Ok(Self {
            samples: samples.collect::<Result<_, _>>()?,
            statement,
            python: if declaration.python.is_empty() {
                python.to_owned()
            } else {
                declaration.python.clone().into()
            },
            declaration,
            evaluation: Evaluation::new(&name),
            flaw_of_features: OnceLock::new(),
            load,
            spare: Mutex::new(Some(worker)),
            idle_workers: IdleWorkers::default(),
        })
    }

    /// The file's text, as Python is given it.
    pub(crate) fn source(&self) -> &[u8] {
        &self.load.source
    }

    /// Sends `request` to a worker that has only loaded the file, and keeps that worker for reuse.
    /// The request must run none of the user's code, which could change the worker's state.
    pub(crate) fn ask_unused_worker<R: Request>(&self, request: &R) -> Result<R::Reply, Failure> {
        let mut worker = self.fresh_worker()?;
        let reply = worker.call(request, &mut Budget::default().time(LOAD_TIME).meter())?;
        if let Ok(mut spare) = self.spare.lock() {
            *spare = Some(worker);
        }
        Ok(reply)
    }

    /// A worker that has loaded the file and done nothing else.
    pub(crate) fn fresh_worker(&self) -> Result<Worker, Failure> {
        if let Some(worker) = self.spare.lock().ok().and_then(|mut spare| spare.take()) {
            return Ok(worker);
        }
        let mut worker = Worker::spawn(&self.python)?;
        load_into(&mut worker, &self.load)?;
        Ok(worker)
    }
}

fn in_file(name: &str, problem: &dyn std::fmt::Display) -> Failure {
    Failure::Broken(format!("{name}: {problem}"))
}

fn load_into(worker: &mut Worker, load: &Load) -> Result<Declaration, Failure> {
    worker.call(&Ready, &mut Budget::default().time(LONGEST_START).meter())?;
    let reply = worker.call(load, &mut Budget::default().time(LOAD_TIME).meter());
    reply.map_err(|failure| match failure {
        Failure::OverBudget(cause, place) => Failure::OverBudget(
            cause,
            format!(
                " while loading the file, which may take {} s and 1 GiB{place}",
                LOAD_TIME.as_secs()
            ),
        ),
        other => other,
    })
}
