//! The cache folder, and temporary folders that go away on drop or on a signal, whatever a program
//! did to them.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use rustix::process::geteuid;

use crate::cleanup::registry;

pub(crate) const PRIVATE: u32 = 0o700;

/// A folder that only this user can enter. Dropping it removes it, and so does a signal.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    /// Makes one in `parent`, with a name that starts with `prefix`.
    pub fn new_in(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut registry = registry();
        let path = tempfile::Builder::new()
            .prefix(prefix)
            .permissions(Permissions::from_mode(PRIVATE))
            .tempdir_in(path::absolute(parent)?)?
            .keep();
        registry.folders.insert(path.clone());
        Ok(Self(path))
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let mut registry = registry();
        let _ = remove_all(&self.0);
        registry.folders.remove(&self.0);
    }
}

/// `BOYI_CACHE_DIR`, or else boyi's folder among the user's caches. It need not exist or be
/// writable.
pub fn users_cache_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("BOYI_CACHE_DIR").or_else(|| {
        let under_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let caches = variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        Some(caches.or_else(|| Some(env::home_dir()?.join(under_home)))?.join("boyi"))
    })
}

/// The folder `PREFIX-UID` in the system's temporary folder, which is made if needed and never
/// removed. `None` if another user could write to it.
pub fn private_temporary_folder(prefix: &str) -> Option<PathBuf> {
    let user = geteuid().as_raw();
    let path = env::temp_dir().join(format!("{prefix}-{user}"));
    let _ = DirBuilder::new().mode(PRIVATE).create(&path);
    let found = fs::symlink_metadata(&path).ok()?;
    (found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0).then_some(path)
}

/// Removes a file, link or folder, if it exists, whatever its permissions. Follows no link.
pub fn remove_all(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            unlock(path);
            fs::remove_dir_all(path)
        }),
        _ => fs::remove_file(path),
    }
}

/// Gives the owner back the rights to every folder under `root`.
fn unlock(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(PRIVATE));
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(entry.path());
            }
        }
    }
}
