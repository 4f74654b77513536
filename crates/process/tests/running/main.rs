//! Runs real programs, from `corpus/running`.

mod cancelling;
mod common;
mod dialogues;
mod misbehaviour;

use std::path::Path;

use boyi_process::{Launch, Limits, Run, RunEnd, Runner};

/// Compiles `NAME.c` into Cargo's folder for tests.
fn compiled(name: &str) -> Option<Launch> {
    let gcc = common::has("gcc").then(|| Launch::find("gcc"))??;
    let folder = env!("CARGO_TARGET_TMPDIR");
    let built = tempfile::NamedTempFile::new_in(folder).unwrap().into_temp_path();
    let gcc = gcc.args(["-O2", "-o"]).arg(&built).arg(common::sample(&format!("{name}.c")));
    expect(&gcc, "", &Limits { memory: 1 << 30, ..common::limits() }, RunEnd::Finished);
    // Renamed into place whole, since another process of the tests may be running it.
    let executable = Path::new(folder).join(name);
    built.persist(&executable).unwrap();
    Some(Launch::new(executable))
}

#[track_caller]
fn expect(launch: &Launch, input: &str, limits: &Limits, ending: RunEnd) -> Run {
    common::ended(Runner::new().run(launch, input.as_bytes(), limits).unwrap(), ending, input)
}

fn shell(script: &str) -> Launch {
    Launch::new("sh").args(["-c", script])
}
