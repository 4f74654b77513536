//! The runner's end of a supervisor: starts it, hands it runs, and shuts it down.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, hint};

use crate::cleanup::registry;
use crate::folder::TempFolder;
use crate::protocol::{self, Request, SUPERVISOR_VARIABLE};
use crate::{Cancel, Run, RunError, supervisor};

#[derive(Debug)]
pub(crate) struct Connection {
    supervisor_id: u32,
    socket: Arc<UnixStream>,
    replies: BufReader<UnixStream>,
    _folder: TempFolder,
}

impl Connection {
    pub(crate) fn open() -> io::Result<Self> {
        // Keeps the entry point linked. Should it not run all the same, refuse to multiply.
        hint::black_box(&supervisor::ENTRY_POINT);
        if env::var_os(SUPERVISOR_VARIABLE).is_some() {
            return Err(io::Error::other("this executable cannot act as a supervisor"));
        }
        let folder = TempFolder::new_in(&env::temp_dir(), "boyi-run-")?;
        // Taken before the sockets exist: macOS marks them close-on-exec only in a second step, so
        // a supervisor that another thread starts could inherit one.
        let mut registry = registry();
        let (socket, their_socket) = UnixStream::pair()?;
        let replies = BufReader::new(socket.try_clone()?);
        let supervisor = Command::new(own_executable()?)
            .arg0("boyi-supervisor")
            .env(SUPERVISOR_VARIABLE, folder.path())
            .env("TMPDIR", supervisor::scratch_folder(folder.path()))
            .stdin(OwnedFd::from(their_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the terminal's reach, so that it outlives a Ctrl-C and can clean up.
            .process_group(0)
            .spawn()?;
        let (supervisor_id, socket) = (supervisor.id(), Arc::new(socket));
        registry.supervisors.insert(supervisor_id, (supervisor, Arc::clone(&socket)));
        Ok(Self { supervisor_id, socket, replies, _folder: folder })
    }

    /// After any error but [`RunError::Cancelled`], the connection is of no further use.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        input: &[u8],
        cancel: Option<&Cancel>,
    ) -> Result<Run, RunError> {
        self.send(request, input)?;
        let mut receive = || receive(&mut self.replies, request);
        match cancel {
            Some(cancel) => cancel.covering(&self.socket, receive),
            None => receive(),
        }
    }

    fn send(&self, request: &Request, input: &[u8]) -> io::Result<()> {
        let mut writer = BufWriter::new(&*self.socket);
        protocol::write_frame(&mut writer, protocol::REQUEST, &serde_json::to_vec(request)?)?;
        protocol::write_frame(&mut writer, protocol::INPUT, input)?;
        writer.flush()
    }
}

fn receive(replies: &mut BufReader<UnixStream>, request: &Request) -> Result<Run, RunError> {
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
                let report = serde_json::from_slice(&last).map_err(io::Error::from)?;
                return Run::judge(request, &report, stdout, &stderr);
            }
            _ => {
                let program = request.launch.executable.clone().into();
                let reason = String::from_utf8_lossy(&last).into_owned();
                return Err(RunError::Start { program, reason });
            }
        }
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
    // This link still works after an upgrade has replaced the file.
    let link = Path::new("/proc/self/exe");
    if link.exists() { Ok(link.to_owned()) } else { env::current_exe() }
}
