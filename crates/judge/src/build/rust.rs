//! Rust.

use std::sync::Arc;

use super::job::{EXECUTABLE, Job};
use crate::protocol::Launch;
use crate::{BuildError, Program};

pub(super) fn build(mut job: Job) -> Result<Program, BuildError> {
    let mut flags = job.flags(&["-O", "--edition=2021", "-Cstrip=debuginfo"]);
    // Replacing the flags should not fall back to the edition of 2015.
    if !flags.iter().any(|flag| flag.starts_with("--edition")) {
        flags.push("--edition=2021".into());
    }
    let staged = job.staged(EXECUTABLE);
    let rustc = job.compiler()?.args(flags).args(["--crate-name=main", "-o"]).arg(&staged);
    // A backtrace would push the panic's own message out of the tail of standard error.
    let program = |executable| Program::new(Launch::new(executable).env("RUST_BACKTRACE", "0"));
    if reads_other_files(&job.source.text) {
        // The key cannot see those files, so this is built where it lies, every time.
        let source = job.source.absolute.clone();
        job.compile(rustc.arg(&source), &source)?;
        return Ok(Program { _folder: Some(Arc::new(job.cache.stage)), ..program(staged) });
    }
    job.key_by_version("--version")?;
    let executable = job.cached(EXECUTABLE, |job| {
        let copy = job.stage("main.rs", &job.source.text)?;
        // Panics then name `main.rs` rather than a folder that is gone.
        let remap = format!("--remap-path-prefix={}=", job.cache.stage.path().display());
        job.compile(rustc.arg(remap).arg(&copy), "main.rs".as_ref())
    })?;
    Ok(program(executable))
}

/// Errs towards yes, which costs only a rebuild.
fn reads_other_files(text: &str) -> bool {
    let declares_module = |rest: &str| {
        let after_name = rest
            .trim_start()
            .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '#');
        rest.starts_with(char::is_whitespace) && after_name.trim_start().starts_with(';')
    };
    text.split("mod").skip(1).any(declares_module)
        || ["include!", "include_str!", "include_bytes!"].iter().any(|name| text.contains(name))
}
