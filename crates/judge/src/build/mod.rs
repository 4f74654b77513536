//! From a source file to a program: one module per language, and what they share.

mod c;
mod cache;
mod go;
pub(crate) mod java;
mod job;
pub(crate) mod python;
mod rust;
mod source;
mod tokens;
mod windows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{BuildError, Program};
use job::Job;
use source::{Language, Source};

/// How to build a source. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Replaces the compiler's default flags, one word each. For Python, the interpreter's flags.
    pub flags: Option<Vec<String>>,
    /// The name or path of the compiler, instead of the language's usual one. Python ignores it.
    pub compiler: Option<OsString>,
    /// The name or path of the Python interpreter, instead of `python3`.
    pub python: Option<OsString>,
    /// Where to keep builds, instead of `BOYI_CACHE_DIR` or the user's cache folder.
    pub cache_dir: Option<PathBuf>,
}

pub(crate) fn build(path: &Path, options: &BuildOptions) -> Result<Program, BuildError> {
    let job = Job::new(Source::read(path)?, options)?;
    match job.source.language {
        Language::C | Language::Cpp => c::build(job),
        Language::Python => python::build(job),
        Language::Java => java::build(job),
        Language::Rust => rust::build(job),
        Language::Go => go::build(job),
    }
}
