//! C and C++. A source that does not build as it stands is tried in other dialects.

mod code;
mod compiler;
mod diagnostics;
mod dialect;
mod library;
mod main_function;
mod names;
mod search;
mod windows;

use std::fs;

use boyi_process::Launch;

use super::job::{DIALECT, EXECUTABLE, Job};
use crate::warm::ServerKind;
use crate::{BuildError, Program, sanitizer};
use compiler::Compiler;

/// The build with sanitizers, kept beside the plain one.
const SANITIZED: &str = "sanitized";
/// The source and its own headers after the preprocessor, if they went through it separately.
const OWN_CODE: &str = "code.txt";

pub(super) fn build(job: &mut Job) -> Result<Program, BuildError> {
    let mut compiler = Compiler::new(job)?;
    let executable = job.cached(EXECUTABLE, |job| {
        compiler.precompile_header(job);
        let (dialect, built) = search::build_in_some_dialect(&compiler, job)?;
        if compiler.sanitizes() {
            compiler.sanitizing().build(job, &dialect, SANITIZED)?;
        }
        if let Some(note) = dialect.note(job.source.language, &built.rewrites) {
            job.stage(DIALECT, note)?;
        }
        if let Some(code) = &built.own_code {
            job.stage(OWN_CODE, code)?;
        }
        Ok(compiler::remove_inputs(job)?)
    })?;
    let beside = |name| fs::read_to_string(executable.with_file_name(name)).ok();
    let plain = Program {
        server: compiler.server.is_some().then_some(ServerKind::Native),
        dialect: beside(DIALECT),
        text: beside(OWN_CODE).unwrap_or_default().into(),
        ..Program::new(Launch::new(&executable))
    };
    if !compiler.sanitizes() {
        return Ok(plain);
    }
    let launch = sanitizer::with_options(Launch::new(executable.with_file_name(SANITIZED)));
    Ok(Program { launch, unsanitized: Some(Box::new(plain.clone())), ..plain })
}
