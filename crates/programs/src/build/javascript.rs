//! JavaScript, for Node.js: checks the syntax. If possible, the original file is run rather than a
//! copy, so that Node.js finds the modules beside it.

use std::path::{Path, PathBuf};

use boyi_process::Launch;

use super::job::BuildJob;
use crate::runtime::Runtime;
use crate::{BuildError, Program};

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let node = Launch::new(job.compiler.clone()).args(job.flags(&[]));
    let check = |job: &mut BuildJob, script: &Path| {
        job.compile(node.clone().arg("--check").arg(script), script).map(|()| script.to_owned())
    };
    let checked_copy = |job: &mut BuildJob, name: &str| -> Result<PathBuf, BuildError> {
        job.cached(name, |job| check(job, &job.stage(name, &job.source.text)?).map(drop))
    };
    // Node.js reads only UTF-8, so a source in another encoding is run from a converted copy.
    let script = if job.source.bytes.ends_with(job.source.text.as_bytes()) {
        let source = job.source.absolute.clone();
        check(job, &source)
    } else {
        checked_copy(job, "source.cjs")
    };
    let script = match script {
        // Older versions of Node.js accept `import` and `export` only in a file that ends in
        // `.mjs`.
        Err(BuildError::Compile { message, .. }) if is_module(&message) => {
            checked_copy(job, "source.mjs")?
        }
        result => result?,
    };
    Ok(Program { runtime: Some(Runtime::Node), ..Program::new(node.arg(script)) })
}

fn is_module(message: &str) -> bool {
    ["outside a module", "top level bodies of modules", "Unexpected token 'export'"]
        .iter()
        .any(|words| message.contains(words))
}
