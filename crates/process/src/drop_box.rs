//! A file in memory, in which a child leaves something beside its output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use crate::server::path_of;
use crate::supervisor::nameless_file;

/// A file that a child can write and this process can read, with no work on a disk. It needs a
/// system on which [`Server::IS_SUPPORTED`](crate::Server::IS_SUPPORTED) holds.
#[derive(Debug)]
pub struct DropBox(File);

impl DropBox {
    /// Makes an empty file.
    pub fn new() -> io::Result<Self> {
        nameless_file(&std::env::temp_dir()).map(Self)
    }

    /// The path by which a child opens it.
    pub fn path(&self) -> io::Result<PathBuf> {
        path_of(&self.0)
    }

    /// Empties it, and returns the first `limit` bytes that it held.
    pub fn take(&mut self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(4096);
        (&self.0).take(limit).read_to_end(&mut bytes)?;
        self.0.set_len(0)?;
        self.0.rewind()?;
        Ok(bytes)
    }
}
