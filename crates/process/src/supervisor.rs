//! The supervisor: a small process that starts and watches programs for one runner.
//!
//! It is a fresh copy of the current executable, taken over before `main`. The caller cannot do
//! this work itself:
//!
//! - The kernel starts a child's peak memory at its parent's. A program started by a large caller
//!   would wrongly seem to exceed the memory limit.
//! - Children inherit limits from the supervisor, so they can be started without a slow `fork`.
//! - On Linux it adopts orphans, so everything below it belongs to the current run.
//! - When the caller dies, even by SIGKILL, the socket closes and the supervisor cleans up.
//!
//! Input and output only stream through it, which keeps its own peak memory small.

mod host;
mod process_tree;
mod scratch;
mod state;
mod watch;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{env, process};

use rustix::process::Resource;

use crate::protocol::{self, Mode, Request, SUPERVISOR_VARIABLE};
use crate::{remove_all, system};
use state::{Supervisor, set_soft_limit};
use watch::Streams;

// SAFETY: the loader calls each function in these sections before `main`, and this one needs
// nothing that `main` sets up. A hook in `main` instead would not exist in test executables.
#[allow(unsafe_code)]
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
pub(crate) static ENTRY_POINT: extern "C" fn() = take_over_if_asked;

#[allow(unsafe_code)]
extern "C" fn take_over_if_asked() {
    let Some(home) = env::var_os(SUPERVISOR_VARIABLE).map(PathBuf::from) else { return };
    // SAFETY: there is only one thread before `main`. The program under test may link this crate
    // too, and must not turn into a supervisor.
    unsafe { env::remove_var(SUPERVISOR_VARIABLE) };
    let Ok(mut supervisor) = Supervisor::new(scratch_folder(&home)) else { process::exit(2) };
    // Serving ends with an error when the runner hangs up, and there is nobody left to tell.
    while supervisor.serve().is_ok() {}
    let _ = remove_all(&supervisor.scratch);
    let _ = std::fs::remove_dir(home);
    process::exit(0)
}

pub(crate) fn scratch_folder(home: &Path) -> PathBuf {
    home.join("scratch")
}

impl Supervisor {
    fn serve(&mut self) -> io::Result<()> {
        let (tag, length) = protocol::read_header(&mut self.requests)?;
        if tag == protocol::CANCEL {
            // The cancellation arrived after its run had ended.
            return Ok(());
        }
        let mut body = Vec::new();
        protocol::append_body(&mut self.requests, length, &mut body)?;
        let request: Request = serde_json::from_slice(&body)?;
        let (_, length) = protocol::read_header(&mut self.requests)?;
        let mut input = self.requests.by_ref().take(length);
        let file = scratch::reset(&self.scratch, &request.launch.links)
            .and_then(|()| input_file(&mut input, &self.scratch));
        // After a failure, some of the input is still in the socket.
        io::copy(&mut input, &mut io::sink())?;
        set_soft_limit(Resource::Stack, request.launch.stack.unwrap_or(request.limits.stack()));
        let report = match &request.mode {
            Mode::Batch => file.and_then(|mut input| {
                request.launch.files.provide(&mut input, &self.scratch)?;
                watch::run(self, &request, Streams { input, output: None })
            }),
            Mode::Dialogue => {
                let pipes = self.share_pipes()?;
                file.and_then(|_| watch::run(self, &request, pipes))
            }
            Mode::Server { input, output } => {
                file.and_then(|_| host::run(self, &request, input, output))
            }
        };
        let (tag, body) = match report {
            Ok(report) => (protocol::REPORT, serde_json::to_vec(&report)?),
            Err(error) => (protocol::FAILURE, error.to_string().into_bytes()),
        };
        protocol::write_frame(&mut self.replies, tag, &body)?;
        self.replies.flush()
    }

    /// Makes the pipes of a dialogue, sends the runner its ends, and returns the program's ends.
    fn share_pipes(&self) -> io::Result<Streams> {
        let ((input, to_input), (from_output, output)) = (io::pipe()?, io::pipe()?);
        protocol::send_pipes(self.replies.get_ref(), [to_input.as_fd(), from_output.as_fd()])?;
        Ok(Streams { input: OwnedFd::from(input).into(), output: Some(output) })
    }
}

/// Creates a file with no name: in memory if the system supports that, or else in `folder`.
pub(crate) fn nameless_file(folder: &Path) -> io::Result<File> {
    system::file_in_memory().map_or_else(|| tempfile::tempfile_in(folder), Ok)
}

/// Copies `input` to a new nameless file, so that a program that changes its input file cannot
/// affect the next run.
fn input_file(input: &mut impl io::BufRead, scratch: &Path) -> io::Result<File> {
    let mut file = nameless_file(scratch)?;
    // `io::copy` would first spend several system calls on looking for a faster way.
    while let chunk @ [_, ..] = input.fill_buf()? {
        file.write_all(chunk)?;
        let length = chunk.len();
        input.consume(length);
    }
    file.rewind()?;
    Ok(file)
}
