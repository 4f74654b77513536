//! Something that can be run.

use std::sync::Arc;

use crate::folder::TempFolder;
use crate::language::Language;
use crate::limits::{Limits, MIB};
use crate::named_files::NamedFiles;
use crate::protocol::{Launch, Request};
use crate::runtime::Runtime;
use crate::server_kind::ServerKind;

/// A built source or a command, ready to be run any number of times, from any number of threads.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) launch: Launch,
    /// `None` for a command.
    pub(crate) language: Option<Language>,
    pub(crate) runtime: Option<Runtime>,
    /// If this is a build with sanitizers, the same source without them.
    pub(crate) unsanitized: Option<Box<Program>>,
    /// `None` unless it was built for warm reruns, and can have them.
    pub(crate) server: Option<ServerKind>,
    /// What had to be done to the source to build it, in a sentence.
    pub(crate) dialect: Option<String>,
    /// It calls functions of Python 2, and its interpreter has none of them.
    pub(crate) lacks_python_2: bool,
    /// The source without what the preprocessor drops; empty for a command.
    pub(crate) text: Arc<str>,
    /// Holds a build that is not in the cache.
    pub(crate) _folder: Option<Arc<TempFolder>>,
}

impl Program {
    pub(crate) fn new(launch: Launch) -> Self {
        Self {
            launch,
            language: None,
            runtime: None,
            unsanitized: None,
            server: None,
            dialect: None,
            lacks_python_2: false,
            text: Arc::default(),
            _folder: None,
        }
    }

    /// The same program, for a judge that passes the input and output in `files`.
    pub fn with_files(mut self, files: &NamedFiles) -> Self {
        // Writing through a link would change the user's own file of that name.
        self.launch.links.retain(|(name, _)| !files.has(name));
        self.launch.files = Some(files.clone());
        self.unsanitized = self.unsanitized.map(|plain| Box::new(plain.with_files(files)));
        self
    }

    /// Whether it was built with sanitizers.
    pub fn is_sanitized(&self) -> bool {
        self.unsanitized.is_some()
    }

    /// What a report should say about how it is built and run under `limits`, a sentence each.
    pub fn notes(&self, limits: &Limits) -> Vec<String> {
        let request = Request::new(Launch::default(), limits);
        let has_own_stack =
            self.runtime == Some(Runtime::Jvm) || self.language == Some(Language::Go);
        let stack = (request.granted_stack() < request.stack && !has_own_stack).then(|| {
            format!(
                "The stack could not be raised to {} MiB: `ulimit -Hs` holds it to {} KiB. Deep \
                 recursion may crash here and pass at a judge.",
                request.stack / MIB,
                request.granted_stack() >> 10
            )
        });
        self.dialect.iter().cloned().chain(stack).collect()
    }

    pub(crate) fn request(&self, limits: &Limits) -> Request {
        let mut request = Request::new(self.launch.clone(), limits);
        if let Some(runtime) = self.runtime {
            runtime.configure(&mut request);
        }
        if self.is_sanitized() {
            crate::sanitizer::make_room(&mut request);
        }
        request
    }
}
