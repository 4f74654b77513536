//! From a source file to a program: one module per language, and what they share.

mod c;
mod cache;
mod go;
pub(crate) mod java;
mod javascript;
mod job;
mod kotlin;
mod options;
pub(crate) mod python;
mod rust;
mod servers;
mod source;

use std::path::Path;

use crate::{BuildError, Language, Program};
use job::Job;
pub use options::BuildOptions;
use source::Source;

/// The most of a compiler's message that is shown.
const LONGEST_MESSAGE: usize = 16 << 10;

impl Program {
    /// Builds a source in any [`Language`], going by its extension, or finds it in the cache.
    /// Nothing is written beside the source.
    pub fn build(source: impl AsRef<Path>, options: &BuildOptions) -> Result<Self, BuildError> {
        match Self::build_once(source.as_ref(), options) {
            // Flags such as `-m32` make a program that the server does not fit.
            Err(error) if options.warm && servers::is_to_blame(&error) => {
                Self::build_once(source.as_ref(), &BuildOptions { warm: false, ..options.clone() })
            }
            result => result,
        }
        .map_err(shorten)
    }

    fn build_once(source: &Path, options: &BuildOptions) -> Result<Self, BuildError> {
        let mut job = Job::new(Source::read(source)?, options)?;
        let linked_server = servers::link_into(&mut job, options);
        let (language, text) = (job.source.language, job.source.text.as_str().into());
        let mut program = match language {
            Language::C | Language::Cpp => c::build(job),
            Language::Python => python::build(job),
            Language::Java => java::build(job),
            Language::Kotlin => kotlin::build(job),
            Language::JavaScript => javascript::build(job),
            Language::Rust => rust::build(job),
            Language::Go => go::build(job),
        }?;
        program.language = Some(language);
        program.server = linked_server.or_else(|| servers::beside(&program, options));
        if program.text.is_empty() {
            program.text = text;
        }
        Ok(program)
    }
}

fn shorten(mut error: BuildError) -> BuildError {
    if let BuildError::Compile { message, .. } = &mut error {
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
    }
    error
}
