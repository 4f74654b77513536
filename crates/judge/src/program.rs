//! Something that can be run.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::folder::TempFolder;
use crate::protocol::{Launch, Request};
use crate::{BuildError, BuildOptions, Limits, build, command};

/// A built source or a command, ready to be run any number of times, from any number of threads.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) launch: Launch,
    /// The JVM has to be told the memory limit.
    pub(crate) on_jvm: bool,
    /// Holds a build that is not in the cache.
    pub(crate) _folder: Option<Arc<TempFolder>>,
}

impl Program {
    /// Builds a C, C++, Python, Java, Rust or Go source, going by its extension, or finds it in
    /// the cache. Nothing is written beside the source.
    pub fn build(source: impl AsRef<Path>, options: &BuildOptions) -> Result<Self, BuildError> {
        build::build(source.as_ref(), options)
    }

    /// Any command, as its words. It runs in a scratch folder, but the files that it names
    /// relative to the current folder are still found.
    pub fn command(argv: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, BuildError> {
        command::resolve(argv.into_iter().map(Into::into))
    }

    pub(crate) fn new(launch: Launch) -> Self {
        Self { launch, on_jvm: false, _folder: None }
    }

    pub(crate) fn request(&self, limits: &Limits) -> Request {
        let mut request = Request::new(self.launch.clone(), limits);
        if self.on_jvm {
            build::java::configure_jvm(&mut request);
        }
        request
    }
}
