//! A source file, and what can be learnt from its text without building it.

pub(crate) mod constants;
mod local_files;
mod portable;
pub(crate) mod tokens;

use std::fs;
use std::path::{self, Path, PathBuf};

use encoding_rs::{GBK, UTF_8};

use crate::{BuildError, Language, advice};
pub use portable::portable;

/// The source of a program.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// As the user gave it, for messages.
    pub(crate) path: PathBuf,
    /// The language that its extension names.
    pub(crate) language: Language,
    /// Its text, without a byte-order mark.
    pub(crate) text: String,
    pub(crate) absolute: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl SourceFile {
    /// Reads the source at `path`.
    pub(crate) fn read(path: &Path) -> Result<Self, BuildError> {
        let unreadable = |cause| BuildError::Unreadable { path: path.into(), cause };
        fs::metadata(path).map_err(unreadable)?;
        let language = Language::of(path)
            .ok_or_else(|| BuildError::UnknownExtension(advice::for_unknown_extension(path)))?;
        let bytes = fs::read(path).map_err(unreadable)?;
        let absolute = path::absolute(path).map_err(unreadable)?;
        Ok(Self { path: path.into(), absolute, language, text: text_of(&bytes), bytes })
    }

    pub(crate) fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(&self.absolute)
    }
}

/// Decodes a source: as UTF-8 if it is valid, and otherwise as GBK, the default of Chinese Windows.
/// Replacing the invalid bytes would change the program. It would spoil names and printed words,
/// and a character whose second byte is a backslash would join the next line to a `//` comment.
fn text_of(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { GBK };
    encoding.decode(bytes).0.into_owned()
}
