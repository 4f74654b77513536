//! Empties a server's scratch folder between runs. The folder itself must stay, since it is the
//! server's working directory.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::remove_all;

/// A tidy folder is given this modification time. Making or removing a file changes the time, so
/// one `stat` tells whether the folder needs tidying.
const TIDY: SystemTime = SystemTime::UNIX_EPOCH;

#[derive(Debug)]
pub(super) struct Scratch {
    path: PathBuf,
    folder: File,
    /// Each name with its target.
    links: Vec<(OsString, OsString)>,
}

impl Scratch {
    pub(super) fn open(path: PathBuf, links: &[(OsString, OsString)]) -> io::Result<Self> {
        Ok(Self { folder: File::open(&path)?, path, links: links.to_vec() })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn tidy(&self) -> io::Result<()> {
        if self.folder.metadata()?.modified()? == TIDY {
            return Ok(());
        }
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if !self.links.iter().any(|(name, _)| *name == entry.file_name()) {
                remove_all(&entry.path())?;
            }
        }
        for (name, target) in &self.links {
            if fs::read_link(self.path.join(name))? != Path::new(target) {
                return Err(io::Error::other("a link was replaced"));
            }
        }
        self.folder.set_modified(TIDY)
    }
}
