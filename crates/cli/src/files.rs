//! Reading input within its limit, and writing files whole or not at all.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, ensure};
use boyi_cases::MAX_INPUT_BYTES;
use tempfile::{NamedTempFile, TempPath};

/// The text of a file, or of standard input.
pub(crate) fn read_text(file: Option<&Path>) -> anyhow::Result<Cow<'static, str>> {
    // A pipe cannot be read twice, and `main` may run a command a second time, so its bytes are
    // kept.
    static PIPED: Mutex<BTreeMap<Option<PathBuf>, &[u8]>> = Mutex::new(BTreeMap::new());
    let read = || {
        let source: Box<dyn Read> = match file {
            Some(file) => Box::new(File::open(file)?),
            None => Box::new(std::io::stdin()),
        };
        let mut bytes = Vec::new();
        source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    if file.is_some_and(|file| !is_stream(file)) {
        return Ok(boyi_cases::decode(&read()?)?.into_owned().into());
    }
    let mut piped = PIPED.lock().expect("no panic holds this lock");
    let bytes = match piped.entry(file.map(Path::to_owned)) {
        Entry::Occupied(kept) => *kept.get(),
        Entry::Vacant(place) => *place.insert(read()?.leak()),
    };
    Ok(boyi_cases::decode(bytes)?)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Replace,
    Keep,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `path`, to be renamed to it once it is complete.
fn draft_of(path: &Path) -> std::io::Result<NamedTempFile> {
    // A rename would replace even a read-only file, so check here that `path` may be written.
    let old = path.metadata().ok().map(|old| old.permissions());
    if let Some(old) = &old {
        if old.readonly() {
            return Err(std::io::Error::other("it is read-only"));
        }
        File::options().append(true).open(path)?;
    }
    let draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))
        // The error of `tempfile` would name a file that the user never asked for.
        .map_err(|error| std::io::Error::from(error.kind()))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old)?;
    }
    Ok(draft)
}

/// Whether `path` is a device or a pipe, such as `/dev/stdout`, which must be written in place.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Fails if `path` cannot be written. Commands call this first, so as not to fail after long work.
pub(crate) fn check_writable(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    ensure!(
        folder_of(path).is_dir(),
        "cannot write {}: there is no folder {}",
        path.display(),
        folder_of(path).display()
    );
    if !is_stream(path) {
        draft_of(path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Guards `boyi guess game.py >> game.py`. Fails if standard output is the file at `path`, and
/// printing `text` would leave that file in two encodings.
pub(crate) fn check_appendable(path: &Path, text: &str) -> anyhow::Result<()> {
    let identity = |file: File| file.metadata().map(|file| (file.dev(), file.ino()));
    let output = std::io::stdout().as_fd().try_clone_to_owned().map(File::from).and_then(identity);
    if output.ok() != Some(identity(File::open(path)?)?) {
        return Ok(());
    }
    let (source, path) = (std::fs::read(path)?, path.display());
    // Only UTF-16 puts zero bytes in a source.
    ensure!(
        !source.contains(&0),
        "nothing is appended to {path}: it is in UTF-16, which text in UTF-8 would ruin. Save it as UTF-8 first."
    );
    ensure!(
        text.is_ascii() || str::from_utf8(&source).is_ok(),
        "nothing is appended to {path}: it is not in UTF-8, and the text to add is. Save it as UTF-8 first."
    );
    Ok(())
}

pub(crate) fn write(path: &Path, contents: &[u8], existing: Existing) -> anyhow::Result<()> {
    if existing == Existing::Replace && is_stream(path) {
        let stream = File::options().append(true).open(path);
        return (stream.and_then(|mut stream| stream.write_all(contents)))
            .with_context(|| format!("cannot write {}", path.display()));
    }
    let mut batch = Batch::default();
    batch.add(path, contents, existing)?;
    batch.commit()
}

pub(crate) fn create_folder(path: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(path)
        .with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Files that are written all together, or not at all. Until [`commit`](Self::commit) they are
/// hidden drafts, and dropping the batch removes those and the folders that were made for them.
#[derive(Default)]
pub(crate) struct Batch {
    drafts: Vec<(TempPath, PathBuf, Existing)>,
    new_folders: Vec<PathBuf>,
}

impl Batch {
    pub(crate) fn create_folder(&mut self, path: &Path) -> anyhow::Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        create_folder(path)
    }

    /// Writes the draft of one file, and returns it so that the caller can set its permissions.
    pub(crate) fn add(
        &mut self,
        path: &Path,
        contents: &[u8],
        existing: Existing,
    ) -> anyhow::Result<File> {
        // If `path` is a symbolic link, write the file that it points to, and keep the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let write = || {
            ensure!(!target.is_dir(), "it is a folder");
            ensure!(existing == Existing::Replace || !target.exists(), "it already exists");
            let (mut file, draft) = draft_of(&target)?.into_parts();
            file.write_all(contents)?;
            Ok((file, draft))
        };
        let (file, draft) = write().with_context(|| format!("cannot write {}", path.display()))?;
        self.drafts.push((draft, target, existing));
        Ok(file)
    }

    /// Renames each temporary file to its final path. A full disk should have failed `add` already.
    pub(crate) fn commit(mut self) -> anyhow::Result<()> {
        for (draft, target, existing) in self.drafts.drain(..) {
            let renamed = match existing {
                Existing::Replace => draft.persist(&target),
                Existing::Keep => draft.persist_noclobber(&target),
            };
            (renamed.map_err(|failure| failure.error))
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.drafts.clear();
        for folder in self.new_folders.iter().rev() {
            let _ = std::fs::remove_dir(folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_batch_that_fails_leaves_the_folder_as_it_was() {
        let root = tempfile::tempdir().unwrap();
        let (old, new) = (root.path().join("old"), root.path().join("a/b"));
        fs::write(&old, "before").unwrap();
        let mut batch = Batch::default();
        batch.create_folder(&new).unwrap();
        batch.add(&new.join("1.in"), b"1", Existing::Keep).unwrap();
        batch.add(&old, b"after", Existing::Replace).unwrap();
        assert!(batch.add(&new, b"", Existing::Replace).is_err());
        drop(batch);
        assert_eq!(root.path().read_dir().unwrap().count(), 1);
        assert_eq!(fs::read_to_string(old).unwrap(), "before");
    }

    #[test]
    fn a_file_keeps_its_permissions_and_a_read_only_one_is_refused() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("private");
        fs::write(&path, "1").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        write(&path, b"2", Existing::Replace).unwrap();
        assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);

        fs::set_permissions(&path, Permissions::from_mode(0o400)).unwrap();
        for refusal in [check_writable(&path), write(&path, b"3", Existing::Replace)] {
            assert!(format!("{:#}", refusal.unwrap_err()).ends_with("it is read-only"));
        }
        assert_eq!(fs::read_to_string(path).unwrap(), "2");
    }
}
