//! Go.

use boyi_process::Launch;

use super::job::{BuildJob, EXECUTABLE};
use crate::{BuildError, Program};

pub(super) fn build(job: &mut BuildJob) -> Result<Program, BuildError> {
    let flags = job.flags(&["-trimpath"]);
    job.key_by_version("version")?;
    let executable = job.cached(EXECUTABLE, |job| {
        // Build a copy named `main.go`, since Go treats names such as `a_test.go`, `a_windows.go`
        // and `_a.go` specially.
        job.stage("main.go", &job.source.text)?;
        let mut launch = Launch::new(&job.compiler)
            .in_folder(job.cache.stage.path())
            .env("PWD", job.cache.stage.path())
            .env("GO111MODULE", "off")
            .env("CGO_ENABLED", "0")
            // Without `-buildmode=exe`, a package other than `main` would build without an error,
            // into an archive that cannot be run.
            .args(["build", "-buildmode=exe"])
            .args(flags)
            .args(["-o", EXECUTABLE, "main.go"]);
        if job.cache.is_fallback {
            // boyi could not write to the user's cache folder, so Go probably cannot either.
            launch = launch.env("GOCACHE", job.cache.root.join("go"));
        }
        job.compile(launch, "./main.go".as_ref())
    })?;
    Ok(Program::new(Launch::new(executable)))
}
