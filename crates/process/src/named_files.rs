//! Judges that pass the input and the output in files with fixed names.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The files in its own folder from which a program reads and to which it writes.
///
/// Parsed from `IN,OUT`, where `-` stands for the standard stream. The input is on standard input
/// as well. The default names no file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFiles {
    /// The file that holds the input.
    pub input: Option<String>,
    /// The file that holds the output, in place of standard output.
    pub output: Option<String>,
    /// Whether the program may as well answer on standard output.
    pub is_optional: bool,
}

/// The error for a string that cannot be parsed as `IN,OUT`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseNamedFilesError(&'static str);

impl FromStr for NamedFiles {
    type Err = ParseNamedFilesError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let [input, output] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(ParseNamedFilesError("expected two names, as in `game.in,game.out`"));
        };
        if ![input, output].into_iter().all(Self::is_plain_name) {
            return Err(ParseNamedFilesError("each must be the name of a file, without a folder"));
        }
        if input == output {
            return Err(ParseNamedFilesError("the two names must differ"));
        }
        let file = |name: &str| (name != "-").then(|| name.to_owned());
        Ok(Self { input: file(input), output: file(output), is_optional: false })
    }
}

impl NamedFiles {
    /// Whether `name` is a bare file name, such as `input.txt`, with no folder.
    pub fn is_plain_name(name: &str) -> bool {
        !matches!(name, "" | "." | "..") && name.len() < 256 && !name.contains(['/', ',', '\0'])
    }

    /// Whether `name` is the name of the input file or of the output file.
    pub fn has(&self, name: &OsStr) -> bool {
        self.input.iter().chain(&self.output).any(|own| name == &**own)
    }

    /// If an input file is named, creates it in `folder` as a copy of `input`, and rewinds `input`.
    pub(crate) fn provide(&self, input: &mut File, folder: &Path) -> io::Result<()> {
        let Some(name) = &self.input else { return Ok(()) };
        io::copy(input, &mut File::create_new(folder.join(name))?)?;
        input.rewind()
    }

    /// The length of the output file, if the program has made one in `folder`.
    pub fn output_length(&self, folder: &Path) -> Option<u64> {
        let file = fs::symlink_metadata(folder.join(self.output.as_ref()?)).ok()?;
        file.is_file().then_some(file.len())
    }

    /// The first `limit` bytes of the output file, if the program has made one.
    pub(crate) fn read_output(&self, folder: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let (Some(name), Some(_)) = (&self.output, self.output_length(folder)) else {
            return Ok(None);
        };
        let mut output = Vec::new();
        File::open(folder.join(name))?.take(limit).read_to_end(&mut output)?;
        Ok(Some(output))
    }
}
