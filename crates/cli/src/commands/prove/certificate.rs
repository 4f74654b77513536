//! Saves a proof's certificate, such as its SMT queries, in the folder of `boyi prove --out`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use boyi_prove::{Document, Proof, Query};

use crate::files::{self, Batch, Existing};

/// What follows the comment sign on the first line of each saved file, and marks it as boyi's.
const MARK: &str = " boyi prove:";
/// The extension of a saved SMT query. The folder may hold no such file that boyi did not write,
/// since someone who checks `*.smt2` would take it for part of the proof.
const QUERY_EXTENSION: &str = "smt2";

pub(super) struct Folder<'a> {
    path: &'a Path,
    /// The files of an earlier run.
    old: Vec<PathBuf>,
}

fn is_marked(path: &Path) -> bool {
    let mut head = [0; 1 + MARK.len()];
    let read = || std::fs::File::open(path)?.read_exact(&mut head);
    path.is_file() && { read }().is_ok() && head[1..] == *MARK.as_bytes()
}

impl<'a> Folder<'a> {
    /// Creates and checks the folder. Call this before proving, so that a bad `--out` fails early.
    pub(super) fn open(path: &'a Path) -> anyhow::Result<Self> {
        files::create_folder(path)?;
        let mut old = Vec::new();
        for entry in std::fs::read_dir(path).with_context(|| path.display().to_string())? {
            let file = entry?.path();
            if is_marked(&file) {
                old.push(file);
                continue;
            }
            ensure!(
                file.extension().is_none_or(|extension| extension != QUERY_EXTENSION),
                "--out holds {}, which boyi did not write. Name another folder.",
                file.display()
            );
        }
        Ok(Self { path, old })
    }

    /// Saves the finished parts of a proof whose verdict is `unknown`. If the folder holds an
    /// earlier certificate, this saves nothing, and returns a note that says so.
    pub(super) fn save_part(self, proof: &Proof) -> anyhow::Result<Option<String>> {
        if self.old.is_empty() {
            return self.save(proof).map(|()| None);
        }
        Ok(Some(format!("The earlier certificate in {} is left as it was.", self.path.display())))
    }

    /// Writes the certificate whole, and only then removes what is left of an earlier one.
    pub(super) fn save(mut self, proof: &Proof) -> anyhow::Result<()> {
        let queries = proof.queries.iter().map(|Query { topic, script, .. }| {
            let text = format!(";{MARK} {topic}. The answer must be unsat.\n{script}");
            (topic.as_str(), QUERY_EXTENSION, text)
        });
        let documents =
            proof.argument.document.iter().map(|Document { topic, text }| {
                (*topic, "txt", format!("#{MARK} {topic}.\n{text}"))
            });
        let mut batch = Batch::default();
        for ((topic, extension, text), number) in queries.chain(documents).zip(1..) {
            let path =
                self.path.join(format!("{number:04}-{}.{extension}", topic.replace(' ', "-")));
            let existing =
                if self.old.contains(&path) { Existing::Replace } else { Existing::Keep };
            batch.add(&path, text.as_bytes(), existing)?;
            self.old.retain(|old| *old != path);
        }
        batch.commit()?;
        self.old.iter().try_for_each(|path| {
            std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
        })
    }
}
