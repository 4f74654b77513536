//! Keeps a server for warm reruns alive, until the runner is done with it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use super::process_tree::ProcessTree;
use super::state::Supervisor;
use crate::protocol::{Measured, Request, readable};

/// How often the server's memory is checked. This only stops runaway growth; each run reports its
/// own peak.
const SAMPLE_EVERY: Duration = Duration::from_millis(60);

/// Runs the server until it ends, passes its memory limit or is cancelled, and then kills all its
/// processes. The runner needs no measurements, so the result is empty.
pub(super) fn run(
    supervisor: &mut Supervisor,
    request: &Request,
    input: &Path,
    output: &Path,
) -> io::Result<Measured> {
    let streams = [
        File::open(input)?,
        File::options().write(true).open(output)?,
        File::options().write(true).open("/dev/null")?,
    ];
    let Supervisor { requests, child_ended, scratch, .. } = supervisor;
    let streams = streams.each_ref().map(File::as_fd);
    let mut processes = ProcessTree::spawn(&request.launch, scratch.as_os_str(), streams)?;
    // Any message from the runner, or the closing of its socket, means that the server must stop.
    while processes.wait_status.is_none() && requests.buffer().is_empty() {
        let [runner_spoke, has_child] = readable([requests.get_ref(), child_ended], SAMPLE_EVERY)?;
        if has_child {
            let _ = child_ended.read(&mut [0; 64])?;
        }
        if runner_spoke || processes.sample(request.limits.memory).memory > request.limits.memory {
            break;
        }
        processes.reap();
    }
    processes.kill()?;
    Ok(Measured::default())
}
