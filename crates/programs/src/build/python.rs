//! Python: checks the syntax, and runs a copy of the source.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use boyi_process::{Launch, RunEnd, RunError, Runner};
use serde::Deserialize;

use super::job::{BuildJob, UTF8_LOCALE, find_compiler, run_tool};
use crate::probes::{Site, Traced};
use crate::setup::python::{PYTHON_2, calls_python_2, looks_like_python_2};
use crate::warm::ServerKind;
use crate::{BuildError, Language, Program};

const COPY: &str = "source.py";

/// A script that checks the syntax. Its arguments are the copy of the source, and the name to show
/// in errors.
const CHECK: &str = "\
import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[2], 'exec')";

/// A script that runs the program. Its arguments are the copy, the source, the source's folder, and
/// then the program's own arguments. The source's folder goes last on `sys.path`, so local modules
/// are found but a local `random.py` does not hide the standard one. The script leaves no global
/// name defined; otherwise a program that forgot to import `sys` would pass.
///
/// The program can recurse exactly as deep as if it were run directly. The script calls it as a
/// function, because that costs one stack frame in every version of Python, unlike `exec`. The
/// script then adds one to every recursion limit.
const START: &str = "\
def start():
    import sys
    copy, name, own_folder = sys.argv[1:4]
    sys.argv[:4] = [name]
    sys.path[:] = [folder for folder in sys.path if folder] + [own_folder]
    globals()['__file__'] = name
    with open(copy, 'rb') as source:
        code = compile(source.read(), name, 'exec')
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    sys.getrecursionlimit = lambda: get_limit() - 1
    sys.setrecursionlimit = lambda limit: set_limit(limit + (0 < limit < 2**31 - 1))
    sys.setrecursionlimit(get_limit())
    return type(globals().pop('start'))(code, globals())
start()()";

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let first_line = job.source.text.lines().next().unwrap_or_default();
    // Refuse a source that asks for Python 2. Python 3 might run it and silently give other results
    // for `/`.
    let asks_for_2 = first_line.starts_with("#!")
        && (first_line.contains("python2") || first_line.contains("pypy2"));
    if asks_for_2 && !job.is_compiler_chosen {
        return Err(job.refusal(&format!("By its first line, {PYTHON_2}")));
    }
    let flags = job.flags(&[]);
    job.compiler = real_interpreter(&mut job.runner, &job.compiler)?;
    job.key.add(job.compiler.as_os_str().as_encoded_bytes());
    let python = launch(job.compiler.clone()).env("LC_ALL", UTF8_LOCALE).args(flags).arg("-c");
    let copy = job.cached(COPY, |job| {
        let source = &job.source;
        let text = if declared_encoding(&source.bytes).is_some() {
            &source.bytes
        } else {
            source.text.as_bytes()
        };
        let copy = job.stage(COPY, text)?;
        match job.compile(python.clone().arg(CHECK).arg(&copy).arg(&job.source.path), &copy) {
            Err(BuildError::Compile { message, .. }) if looks_like_python_2(&job.source.text) => {
                Err(job.refusal(&format!("{message}\nIt seems that {PYTHON_2}")))
            }
            result => result,
        }
    })?;
    let needs_python_2 = calls_python_2(&job.source.text)
        && run_tool(&mut job.runner, python.clone().arg("raw_input"))?.ending != RunEnd::Finished;
    // Keep Numba's cache in the build's folder. By default Numba writes it beside the source.
    let python = python.env("NUMBA_CACHE_DIR", copy.with_file_name("numba"));
    let launch = python.arg(START).arg(copy).arg(&job.source.absolute).arg(job.source.folder());
    let server = job.wants_server().then_some(ServerKind::Python);
    Ok(Program { needs_python_2, server, ..Program::new(launch) })
}

/// Builds a copy of the source in which every statement and comparison is recorded.
pub(super) fn build_traced(job: &mut BuildJob) -> Option<Traced> {
    #[derive(Deserialize)]
    struct Instrumented {
        source: String,
        sites: Vec<Site>,
    }
    let original = job.stage("original.py", &job.source.text).ok()?;
    let python =
        job.compiler().ok()?.args(["-I", "-c", include_str!("../../tracers/instrument.py")]);
    let python = python.arg(original).arg(include_str!("../../tracers/recorder.py"));
    let run = run_tool(&mut job.runner, python).ok()?;
    let Instrumented { source, sites } = serde_json::from_slice(&run.stdout).ok()?;
    job.key.add(&source);
    job.source.bytes = source.clone().into_bytes();
    job.source.text = source;
    Some(Traced { program: build(job).ok()?, sites })
}

/// A launch of `executable` with the environment variables that Python should have. They also reach
/// any Python that `executable` starts.
pub(crate) fn launch(executable: PathBuf) -> Launch {
    Launch::new(executable)
        .env("PYTHONDONTWRITEBYTECODE", "1")
        // PyPy sizes its area for new objects by the CPU's cache. On a server, that area alone can
        // exceed the memory limit.
        .env("PYPY_GC_NURSERY", "4M")
        // Clear these two, as at a judge. If the user had set them, the first would hide a missing
        // flush, and the second would hide that the output depends on the order of a set.
        .env("PYTHONUNBUFFERED", "")
        .env("PYTHONHASHSEED", "")
        // boyi parses tracebacks, so they must have no colour codes.
        .env("PYTHON_COLORS", "0")
}

/// The path of the real interpreter. `python` may be a shim, such as pyenv's, that takes longer to
/// start than Python itself.
pub(crate) fn real_interpreter(runner: &mut Runner, python: &Path) -> Result<PathBuf, BuildError> {
    let launch = Launch::new(python).args(["-B", "-c", "import sys; print(sys.executable)"]);
    let run = run_tool(runner, launch.in_folder(env::current_dir()?))?;
    if run.ending != RunEnd::Finished {
        // A shim for a version that is not installed would fail on every input. Report that now, so
        // that the program is not blamed.
        let reason = format!("it does not work as Python\n{}", run.stderr_tail).trim_end().into();
        return Err(RunError::Start { program: python.into(), reason }.into());
    }
    let real = Path::new(str::from_utf8(&run.stdout).unwrap_or_default().trim());
    Ok(if real.is_absolute() && real.is_file() { real } else { python }.to_owned())
}

/// The index of the line that names the encoding of a Python source, and that name, as in PEP 263.
pub(crate) fn coding_line(text: &str) -> Option<(usize, &str)> {
    let lines = text.lines().take(2).map(str::trim_start);
    let comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
    comments.enumerate().find_map(|(index, line)| {
        let rests = line.split("coding").skip(1).filter_map(|rest| rest.strip_prefix([':', '=']));
        let is_end = |letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter);
        let mut names = rests.filter_map(|rest| rest.trim_start().split(is_end).next());
        Some((index, names.find(|name| !name.is_empty())?))
    })
}

/// The encoding that a Python source declares, unless that is UTF-8. boyi leaves the decoding of
/// such a source to Python.
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let name = coding_line(&String::from_utf8_lossy(bytes))?.1.to_ascii_lowercase();
    (!name.replace(['-', '_'], "").starts_with("utf8")).then_some(name)
}

/// The text of the Python file at `path`, as `python` decodes it. `None` if the file declares UTF-8
/// or no encoding.
pub(crate) fn declared_text(
    path: &Path,
    python: Option<&OsStr>,
) -> Result<Option<String>, BuildError> {
    const DECODE: &str = "\
import sys
text = open(sys.argv[1], 'rb').read().decode(sys.argv[2])
sys.stdout.buffer.write(text.encode('utf-8'))";
    let Some(encoding) = declared_encoding(&fs::read(path)?) else { return Ok(None) };
    let launch =
        Launch::new(find_compiler(Language::Python, python)?).in_folder(env::current_dir()?);
    let launch = launch.args(["-I", "-B", "-c", DECODE]).arg(path).arg(encoding);
    let run = run_tool(&mut Runner::new(), launch)?;
    if run.ending != RunEnd::Finished {
        return Err(BuildError::Compile { path: path.into(), message: run.stderr_tail });
    }
    Ok(Some(String::from_utf8_lossy(&run.stdout).into_owned()))
}
