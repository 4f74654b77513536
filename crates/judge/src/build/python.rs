//! Python: checks the syntax, and runs a copy of the source.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::job::{Job, UTF8_LOCALE, run_tool};
use crate::protocol::Launch;
use crate::{BuildError, Ending, Program, RunError, Runner};

const COPY: &str = "source.py";

/// Arguments: the copy, and the name to show for it.
const CHECK: &str = "\
import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[2], 'exec')";

/// Arguments: the copy, the source, and its folder. That folder is searched last, so that local
/// modules are found but a `random.py` does not hide the standard one. `sys` is unbound again, or a
/// program that forgot to import it would pass.
const START: &str = "\
import sys
sys.path[:] = [folder for folder in sys.path if folder] + [sys.argv.pop()]
__file__ = sys.argv[0] = sys.argv.pop()
del sys
exec(compile(open(__import__('sys').argv.pop(), 'rb').read(), __file__, 'exec'))";

pub(super) fn build(mut job: Job) -> Result<Program, BuildError> {
    let flags = job.flags(&[]);
    job.compiler = real_interpreter(&mut job.runner, &job.compiler)?;
    job.key.add(job.compiler.as_os_str().as_bytes());
    let python = launch(job.compiler.clone()).env("LC_ALL", UTF8_LOCALE).args(flags).arg("-c");
    let copy = job.cached(COPY, |job| {
        let source = &job.source;
        let text =
            if declares_encoding(&source.bytes) { &source.bytes } else { source.text.as_bytes() };
        let copy = job.stage(COPY, text)?;
        job.compile(python.clone().arg(CHECK).arg(&copy).arg(&job.source.path), &copy)
    })?;
    let source = &job.source;
    Ok(Program::new(python.arg(START).arg(copy).arg(&source.absolute).arg(source.folder())))
}

/// Starts `executable` with the environment that any Python in or below it should have.
pub(crate) fn launch(executable: PathBuf) -> Launch {
    // PyPy sizes its nursery by the processor's cache, which on a server passes the memory limit.
    Launch::new(executable).env("PYTHONDONTWRITEBYTECODE", "1").env("PYPY_GC_NURSERY", "4M")
}

/// The interpreter behind `python`, which may be a shim that takes longer to start than Python.
pub(crate) fn real_interpreter(runner: &mut Runner, python: &Path) -> Result<PathBuf, BuildError> {
    let launch = Launch::new(python).args(["-B", "-c", "import sys; print(sys.executable)"]);
    let run = run_tool(runner, launch.in_folder(env::current_dir()?))?;
    if run.ending != Ending::Finished {
        // A shim for a version that is not installed fails on every input, which is no verdict.
        let reason = format!("it does not work as Python\n{}", run.stderr_tail).trim_end().into();
        return Err(RunError::Start { program: python.into(), reason }.into());
    }
    let real = Path::new(OsStr::from_bytes(run.stdout.trim_ascii()));
    Ok(if real.is_absolute() && real.is_file() { real } else { python }.to_owned())
}

/// Such a source must keep its bytes, because Python will decode them as declared.
fn declares_encoding(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).lines().take(2).any(|line| {
        line.trim_start().starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.to_ascii_lowercase().contains("utf")
    })
}
