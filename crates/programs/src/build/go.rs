//! Go.

use boyi_process::Launch;

use super::job::{BuildJob, EXECUTABLE};
use crate::{BuildError, Program};

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let flags = job.flags(&["-trimpath"]);
    job.key_by_version("version")?;
    let executable = job.cached(EXECUTABLE, |job| {
        // Go gives meaning to file names such as `a_test.go`, `a_windows.go` and `_a.go`.
        job.stage("main.go", &job.source.text)?;
        let mut launch = Launch::new(&job.compiler)
            .in_folder(job.cache.stage.path())
            .env("PWD", job.cache.stage.path())
            .env("GO111MODULE", "off")
            .env("CGO_ENABLED", "0")
            // Without this, a package other than `main` would "build", into an archive.
            .args(["build", "-buildmode=exe"])
            .args(flags)
            .args(["-o", EXECUTABLE, "main.go"]);
        if job.cache.is_fallback {
            // Go's own cache is likely to be unwritable too.
            launch = launch.env("GOCACHE", job.cache.root.join("go"));
        }
        job.compile(launch, "./main.go".as_ref())
    })?;
    Ok(Program::new(Launch::new(executable)))
}
