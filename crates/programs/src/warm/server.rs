//! A running server, and the protocol that it speaks.
//!
//! A supervisor starts the server and will end it, but inputs go straight to it. Its standard input
//! is a regular file that is rewritten for each run, and its standard output is a pipe. Two more
//! pipes are named by `BOYI_WARM_REQUESTS` and `BOYI_WARM_REPLIES`.
//!
//! A request is one byte, the [`Way`]. A reply is two 32-bit numbers. The first reply is a greeting:
//! the fastest way that the server offers, and 1 if the program may depend on the hash seed. Each
//! later one ends a run: one of the codes below, and the peak memory in KiB.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, Instant};

use super::scratch::Scratch;
use super::tuning::{HEAD_START, SEEDED_SERVER_LIFE, START_TIME};
use crate::connection::Connection;
use crate::protocol::{Mode, Request, readable};

const FINISHED: u32 = 0;
const UNSUPPORTED: u32 = 2;
/// The run ended well, but the server cannot make another.
const FINISHED_LAST: u32 = 3;

/// How a program is run again, from the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Way {
    /// In a new process.
    Fresh = 0,
    /// In a copy of a process that has started up.
    Fork = b'f' as isize,
    /// In the same process, which is put back as it was.
    Rewind = b'r' as isize,
}

/// How a warm run ended.
pub(super) enum Outcome {
    Finished(Finished),
    /// With a signal or an exit code other than 0.
    Failed,
    /// The program did something that this way cannot serve.
    Unsupported,
    /// It is still running.
    Overdue,
    /// It printed too much or left out its output file, or the server died.
    Lost,
}

pub(super) struct Finished {
    pub(super) stdout: Vec<u8>,
    pub(super) time: Duration,
    pub(super) peak_memory: u64,
    /// It cost the server.
    pub(super) was_last: bool,
}

#[derive(Debug)]
pub(super) struct Server {
    connection: Connection,
    request: Request,
    way: Way,
    runs_left: u64,
    input: File,
    output: PipeReader,
    requests: PipeWriter,
    replies: PipeReader,
    /// The server opens its ends through ours. While they are open, no pipe reports a hang-up.
    _far_ends: (PipeWriter, PipeReader, PipeWriter),
    scratch: Option<Scratch>,
}

impl Server {
    /// Starts a server for `life` runs, in the fastest way that it offers up to `way`.
    pub(super) fn start(
        connection: Connection,
        mut request: Request,
        way: Way,
        life: u64,
    ) -> io::Result<Self> {
        let input = crate::supervisor::nameless_file(&std::env::temp_dir())?;
        let (output, far_output) = io::pipe()?;
        let (far_requests, requests) = io::pipe()?;
        let (replies, far_replies) = io::pipe()?;
        rustix::io::ioctl_fionbio(&output, true)?;
        let own_files = Path::new("/proc").join(fs::read_link("/proc/self")?).join("fd");
        let path = |file: &dyn AsRawFd| own_files.join(file.as_raw_fd().to_string());
        request.mode = Mode::Server { input: path(&input), output: path(&far_output) };
        request.launch = (request.launch.env("BOYI_WARM_REQUESTS", path(&far_requests)))
            .env("BOYI_WARM_REPLIES", path(&far_replies));
        connection.send(&request, &[])?;
        let mut server = Self {
            connection,
            request,
            way,
            runs_left: life,
            input,
            output,
            requests,
            replies,
            _far_ends: (far_output, far_requests, far_replies),
            scratch: None,
        };
        // What a library prints on import is lost here, and the first check finds it missing.
        let [offer, sees_seed] = server.await_reply(&mut Vec::new(), START_TIME)?;
        server.way = way.min(if offer == Way::Rewind as u32 { Way::Rewind } else { Way::Fork });
        server.runs_left = if sees_seed == 0 { life } else { life.min(SEEDED_SERVER_LIFE) };
        let links = &server.request.launch.links;
        server.scratch = Some(Scratch::open(server.connection.scratch(), links)?);
        Ok(server)
    }

    pub(super) fn way(&self) -> Way {
        self.way
    }

    pub(super) fn is_spent(&self) -> bool {
        self.runs_left == 0
    }

    /// Kills all of its processes, and gives the supervisor for the next.
    pub(super) fn stop(mut self) -> Option<Connection> {
        self.connection.cancel();
        self.connection.receive(&self.request).ok().map(|_| self.connection)
    }

    pub(super) fn run(&mut self, input: &[u8], patience: Duration) -> Outcome {
        self.runs_left -= 1;
        self.exchange(input, patience).unwrap_or_else(|error| {
            self.runs_left = 0;
            if error.kind() == io::ErrorKind::TimedOut { Outcome::Overdue } else { Outcome::Lost }
        })
    }

    fn exchange(&mut self, input: &[u8], patience: Duration) -> io::Result<Outcome> {
        let scratch = self.scratch.as_ref().expect("it is opened at the start");
        scratch.tidy()?;
        self.input.write_all_at(input, 0)?;
        self.input.set_len(input.len() as u64)?;
        if let Some(files) = &self.request.launch.files {
            files.provide(&mut self.input, scratch.path())?;
        }
        let (started, mut stdout) = (Instant::now(), Vec::new());
        (&self.requests).write_all(&[self.way as u8])?;
        let [code, peak_kib] = self.await_reply(&mut stdout, patience)?;
        let time = started.elapsed();
        if let Some(files) = &self.request.launch.files {
            let length = files.output_length(scratch.path());
            if length > Some(self.request.output) {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if length.is_none() && files.output.is_some() && !files.is_optional {
                return Err(io::ErrorKind::NotFound.into());
            }
            stdout = files.read_output(scratch.path(), self.request.output)?.unwrap_or(stdout);
        }
        let (peak_memory, was_last) = (u64::from(peak_kib) << 10, code == FINISHED_LAST);
        if was_last {
            self.runs_left = 0;
        }
        Ok(match code {
            FINISHED | FINISHED_LAST => {
                Outcome::Finished(Finished { stdout, time, peak_memory, was_last })
            }
            UNSUPPORTED => Outcome::Unsupported,
            _ => Outcome::Failed,
        })
    }

    /// Collects the output until the server replies.
    fn await_reply(&self, stdout: &mut Vec<u8>, patience: Duration) -> io::Result<[u32; 2]> {
        let started = Instant::now();
        let [mut has_replied] = readable([&self.replies], HEAD_START.min(patience))?;
        while !has_replied {
            self.read_output(stdout)?;
            let left = patience.checked_sub(started.elapsed()).ok_or(io::ErrorKind::TimedOut)?;
            let sources: [&dyn AsFd; 3] = [&self.replies, &self.output, &self.connection];
            let [replied, _, has_ended] = readable(sources, left)?;
            if has_ended {
                return Err(io::Error::other("it ended"));
            }
            has_replied = replied;
        }
        self.read_output(stdout)?;
        let mut reply = [[0; 4]; 2];
        (&self.replies).read_exact(reply.as_flattened_mut())?;
        Ok(reply.map(u32::from_ne_bytes))
    }

    /// Takes what is in the pipe.
    fn read_output(&self, stdout: &mut Vec<u8>) -> io::Result<()> {
        let mut chunk = [0; 4096];
        loop {
            let length = match (&self.output).read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                result => result?,
            };
            stdout.extend_from_slice(&chunk[..length]);
            if stdout.len() as u64 > self.request.output {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if length < chunk.len() {
                return Ok(());
            }
        }
    }
}
