//! Temporary folders that go away on drop or on a signal, whatever a program did to them.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use crate::cleanup::registry;
pub(crate) use crate::removal::{PRIVATE, remove};

#[derive(Debug)]
pub(crate) struct TempFolder(PathBuf);

impl TempFolder {
    pub(crate) fn new_in(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut registry = registry();
        let path = tempfile::Builder::new()
            .prefix(prefix)
            .permissions(Permissions::from_mode(PRIVATE))
            .tempdir_in(path::absolute(parent)?)?
            .keep();
        registry.folders.insert(path.clone());
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let mut registry = registry();
        let _ = remove(&self.0);
        registry.folders.remove(&self.0);
    }
}
