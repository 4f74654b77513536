//! Rust.

use std::fs;
use std::path::Path;

use boyi_process::Launch;

use super::job::{BuildJob, DIALECT, EXECUTABLE};
use crate::{BuildError, Program, advice};

const USUAL_EDITION: &str = "--edition=2021";
/// The editions to try if the usual one fails. The second string goes into the note "which an older
/// judge would refuse".
const OTHER_EDITIONS: [(&str, &str); 3] =
    [("2024", "an older"), ("2018", "a newer"), ("2015", "a newer")];

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let mut flags = job.flags(&["-O", "-Cstrip=debuginfo"]);
    flags.extend(["--cfg=ONLINE_JUDGE", "--crate-name=main"].map(String::from));
    job.key.add(format!("{flags:?}"));
    let rustc = job.compiler()?.args(flags).arg("-o").arg(job.staged(EXECUTABLE));
    job.key_by_version("--version")?;
    let is_alone = !reads_other_files(&job.source.text);
    job.is_reusable &= is_alone;
    let executable = job.cached(EXECUTABLE, |job| {
        if !is_alone {
            let source = job.source.absolute.clone();
            return compile(job, rustc.arg(&source), &source);
        }
        let copy = job.stage("main.rs", &job.source.text)?;
        // Strip the build's temporary folder from paths, so that a panic message says `main.rs`.
        let remap = format!("--remap-path-prefix={}=", job.cache.stage.path().display());
        compile(job, rustc.arg(remap).arg(&copy), "main.rs".as_ref())
    })?;
    Ok(program(&executable))
}

fn program(executable: &Path) -> Program {
    // A backtrace would push the panic's own message out of the tail of standard error.
    let launch = Launch::new(executable).env("RUST_BACKTRACE", "0");
    let dialect = fs::read_to_string(executable.with_file_name(DIALECT)).ok();
    Program { dialect, ..Program::new(launch) }
}

/// Compiles in the edition that the user chose, or else in the first that will do.
fn compile(job: &mut BuildJob, rustc: Launch, copy: &Path) -> Result<(), BuildError> {
    if job.has_flag("--edition") {
        return job.compile(rustc, copy);
    }
    let message = match job.compile(rustc.clone().arg(USUAL_EDITION), copy) {
        Err(BuildError::Compile { message, .. }) => message,
        result => return result,
    };
    for (edition, judge) in OTHER_EDITIONS {
        if job.compile(rustc.clone().arg(format!("--edition={edition}")), copy).is_ok() {
            let note = format!(
                "The source builds only as Rust {edition}, which {judge} judge would refuse."
            );
            return job.stage(DIALECT, note).map(drop);
        }
    }
    // Look for a `Cargo.toml` up to four folders above, which is enough for `src/bin/a/main.rs`.
    let folders = job.source.absolute.ancestors().skip(1).take(4);
    let mut folders = folders.filter(|_| message.contains("crate"));
    Err(match folders.find_map(|it| advice::cargo_command(it, Some(&job.source.absolute))) {
        Some(command) => {
            job.refusal(&format!("{message}\nIt is part of a Cargo project. {command}"))
        }
        None => job.refusal(&message),
    })
}

/// Whether the source may load other files, through `mod a;` or `include!`. A false positive only
/// means that the build is not cached.
fn reads_other_files(text: &str) -> bool {
    let declares_module = |rest: &str| {
        let after_name = rest
            .trim_start()
            .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '#');
        rest.starts_with(char::is_whitespace) && after_name.trim_start().starts_with(';')
    };
    text.split("mod").skip(1).any(declares_module)
        || ["include!", "include_str!", "include_bytes!"].iter().any(|name| text.contains(name))
}
