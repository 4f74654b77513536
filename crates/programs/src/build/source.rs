//! Reads a source: its language, and its text whatever the encoding.

use std::fs;
use std::path::{self, Path, PathBuf};

use encoding_rs::{Encoding, GBK};

use crate::{BuildError, Language};

pub(super) struct Source {
    /// As the user gave it, for messages.
    pub(super) path: PathBuf,
    pub(super) absolute: PathBuf,
    pub(super) language: Language,
    pub(super) bytes: Vec<u8>,
    /// Without a byte-order mark.
    pub(super) text: String,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self, BuildError> {
        let unreadable = |cause| BuildError::Unreadable { path: path.into(), cause };
        fs::metadata(path).map_err(unreadable)?;
        let language =
            Language::of(path).ok_or_else(|| BuildError::UnknownExtension { path: path.into() })?;
        let bytes = fs::read(path).map_err(unreadable)?;
        let absolute = path::absolute(path).map_err(unreadable)?;
        Ok(Self { path: path.into(), absolute, language, text: decode(&bytes), bytes })
    }

    pub(super) fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(&self.absolute)
    }
}

/// Most compilers refuse GBK. A C compiler does worse: a character whose second byte is a
/// backslash, at the end of a `//` comment, silently swallows the next line.
fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let gbk = GBK.decode_without_bom_handling_and_without_replacement(bytes);
    gbk.unwrap_or_else(|| String::from_utf8_lossy(bytes)).into_owned()
}
