//! The runner's end of a supervisor: starts it, hands it runs, and shuts it down.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, hint};

use rustix::process::Pid;

use crate::cancel::send_cancel;
use crate::cleanup::registry;
use crate::folder::TempFolder;
use crate::idleness::Activity;
use crate::protocol::{self, Measured, Request, SUPERVISOR_VARIABLE};
use crate::{Cancel, Run, RunError, supervisor, system};

#[derive(Debug)]
pub(crate) struct Connection {
    supervisor_id: u32,
    socket: Arc<UnixStream>,
    replies: BufReader<UnixStream>,
    folder: TempFolder,
}

/// What the supervisor says of a run.
pub(crate) struct Ended {
    pub(crate) usage: Measured,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

impl Connection {
    pub(crate) fn open() -> io::Result<Self> {
        // A supervisor is a copy of this executable, which `ENTRY_POINT` takes over before `main`.
        // Naming it here keeps the linker from dropping it. If it were dropped all the same, each
        // copy would run `main`, come here and start another copy. The check below stops that.
        hint::black_box(&supervisor::ENTRY_POINT);
        if env::var_os(SUPERVISOR_VARIABLE).is_some() {
            return Err(io::Error::other("this executable cannot act as a supervisor"));
        }
        let folder = TempFolder::new_in(&env::temp_dir(), "boyi-run-")?;
        // Lock before making the sockets. macOS marks them close-on-exec in a separate step, and a
        // supervisor started by another thread in between would inherit one.
        let mut registry = registry();
        let (socket, their_socket) = UnixStream::pair()?;
        let replies = BufReader::new(socket.try_clone()?);
        let supervisor = Command::new(own_executable()?)
            .arg0("boyi-supervisor")
            .env(SUPERVISOR_VARIABLE, folder.path())
            .env("TMPDIR", supervisor::scratch_folder(folder.path()))
            // Every program and compiler inherits this variable.
            .env("ONLINE_JUDGE", "1")
            .stdin(OwnedFd::from(their_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // In a process group of its own, the supervisor survives a Ctrl-C and can clean up.
            .process_group(0)
            .spawn()?;
        let (supervisor_id, socket) = (supervisor.id(), Arc::new(socket));
        registry.supervisors.insert(supervisor_id, (supervisor, Arc::clone(&socket)));
        Ok(Self { supervisor_id, socket, replies, folder })
    }

    /// After any error but [`RunError::Cancelled`], the connection is of no further use.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        input: &[u8],
        cancel: Option<&Cancel>,
    ) -> Result<Run, RunError> {
        self.send(request, input)?;
        let Ended { usage, stdout, stderr } = match cancel {
            Some(cancel) => cancel.covering(&Arc::clone(&self.socket), || self.receive(request)),
            None => self.receive(request),
        }?;
        let written = request.launch.files.read_output(&self.scratch(), request.limits.output)?;
        Run::new(&request.limits, &usage, written.unwrap_or(stdout), &stderr)
    }

    /// The folder in which programs run. It stays as the last one left it until the next starts.
    pub(crate) fn scratch(&self) -> PathBuf {
        supervisor::scratch_folder(self.folder.path())
    }

    /// Starts a program, and gives the pipes to its input and from its output.
    pub(crate) fn start_dialogue(&mut self, request: &Request) -> io::Result<[OwnedFd; 2]> {
        self.send(request, &[])?;
        protocol::receive_pipes(&self.socket)
    }

    /// What the program of a dialogue is doing. `input_inode` identifies the pipe of its standard
    /// input.
    pub(crate) fn activity(&self, input_inode: u64) -> Activity {
        self.supervisor().map_or(Activity::Working, |id| system::activity(id, input_inode))
    }

    pub(crate) fn supervisor(&self) -> Option<Pid> {
        Pid::from_raw(self.supervisor_id as i32)
    }

    pub(crate) fn cancel(&self) {
        send_cancel(&self.socket);
    }

    /// Waits for the end of the run that has been sent.
    pub(crate) fn receive(&mut self, request: &Request) -> Result<Ended, RunError> {
        let replies = &mut self.replies;
        let (mut stdout, mut stderr, mut last) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let (tag, length) = protocol::read_header(replies)
                .map_err(|cause| io::Error::new(cause.kind(), "the supervising process died"))?;
            let body = match tag {
                protocol::STDOUT => &mut stdout,
                protocol::STDERR => &mut stderr,
                _ => &mut last,
            };
            protocol::append_body(replies, length, body)?;
            match tag {
                protocol::STDOUT | protocol::STDERR => {}
                protocol::REPORT => {
                    let usage = serde_json::from_slice(&last).map_err(io::Error::from)?;
                    return Ok(Ended { usage, stdout, stderr });
                }
                _ => {
                    let program = request.launch.executable.clone().into();
                    let reason = String::from_utf8_lossy(&last).into_owned();
                    return Err(RunError::Start { program, reason });
                }
            }
        }
    }

    pub(crate) fn send(&self, request: &Request, input: &[u8]) -> io::Result<()> {
        let mut writer = BufWriter::new(&*self.socket);
        protocol::write_frame(&mut writer, protocol::REQUEST, &serde_json::to_vec(request)?)?;
        protocol::write_frame(&mut writer, protocol::INPUT, input)?;
        writer.flush()
    }
}

/// Becomes readable when the run has ended.
impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut registry = registry();
        let _ = self.socket.shutdown(Shutdown::Both);
        if let Some((mut supervisor, _)) = registry.supervisors.remove(&self.supervisor_id) {
            let _ = supervisor.wait();
        }
    }
}

fn own_executable() -> io::Result<PathBuf> {
    // This link still works if an upgrade replaces boyi's executable while boyi is running.
    let link = Path::new("/proc/self/exe");
    if link.exists() { Ok(link.to_owned()) } else { env::current_exe() }
}
